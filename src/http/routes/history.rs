//! Snapshots, seeking, undoing and forking.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::ToSchema;

use super::files::{JSON, download};
use super::worlds::{self, Created};
use crate::engine::Engine;
use crate::formats::{Loaded, snapshot};
use crate::http::extract::{Arguments, InPath, InQuery, NamedWorld, Nothing, Upload, WorldPath};
use crate::http::middleware::guard::Author;
use crate::http::{App, blocking};
use crate::live::{Change, Control, Playback, Summary, WorldName, WorldRequest};
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Footprint, Params};
use crate::timeline::{Destination, ListedEdit, Timeline};

/// Saves everything that decides the world's future
#[utoipa::path(get, path = "/api/worlds/{name}/snapshot", tag = "history", params(WorldPath),
    responses((status = OK, description = "A snapshot", body = Object)))]
pub async fn save_snapshot(NamedWorld(world): NamedWorld, _: InQuery<Nothing>) -> Result<Response> {
    let (tick, state) = world.query(|timeline| timeline.engine().save()).await?;
    download(tick, JSON, move || snapshot::write(&state)).await
}

/// Loads a snapshot, paused, and creates the world if need be
#[utoipa::path(put, path = "/api/worlds/{name}/snapshot", tag = "history", params(WorldPath), request_body = Object,
    responses((status = OK, description = "The changed world", body = Summary),
        (status = CREATED, description = "The new world", body = Summary)))]
pub async fn load_snapshot(
    State(app): State<App>,
    InPath(WorldPath { name }): InPath<WorldPath>,
    Author(origin): Author,
    _: InQuery<Nothing>,
    upload: Upload,
) -> Result<Response> {
    let name = WorldName::new(&name)?;
    let Loaded { value: state, notes, .. } = blocking(move || snapshot::read(&upload.bytes)).await?;
    if let Ok(world) = app.worlds.get(&name) {
        let summary = world.change(Change::new(Edit::Restore(Arc::new(state)), origin, Control::PAUSE)).await?;
        return Ok(Json(Summary { notes: [notes, summary.notes].concat(), ..summary }).into_response());
    }
    let add = move || {
        let _room = app.worlds.make_room_for(&name, Footprint::of_state(&state, &Params::new()).bytes())?;
        worlds::add(&app, &name, app.worlds.timeline(Engine::open(&state)?)?, Playback::default())
    };
    let mut created = blocking(add).await?;
    created.summary.notes = notes;
    Ok(created.into_response())
}

/// A request to go to a tick.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Seek {
    /// From the summary's `history.first` to its `history.last`.
    tick: u64,
}

/// Pauses and goes to a tick that the history holds, backward or forward
#[utoipa::path(post, path = "/api/worlds/{name}/seek", tag = "history", params(WorldPath), request_body = Seek,
    responses((status = OK, description = "The world at that tick, with the edits made at it", body = Summary)))]
pub async fn seek(NamedWorld(world): NamedWorld, Arguments(seek): Arguments<Seek>) -> Result<Json<Summary>> {
    world.request(WorldRequest::Travel(Destination::Tick(seek.tick))).await.map(Json)
}

/// Lists the edits that the history holds, oldest first
#[utoipa::path(get, path = "/api/worlds/{name}/edits", tag = "history", params(WorldPath),
    responses((status = OK, description = "The edits", body = [ListedEdit])))]
pub async fn edits(NamedWorld(world): NamedWorld, _: InQuery<Nothing>) -> Result<Response> {
    let (tick, edits) = world.query(|timeline| Ok(timeline.history().edits(timeline.now()))).await?;
    download(tick, JSON, move || Ok(serde_json::to_vec(&edits).expect("edits are valid JSON"))).await
}

/// A request to go to just after an edit.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({}))]
pub struct Redo {
    /// The nearest edit if left out.
    id: Option<u64>,
}

/// A request to go to just before an edit.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({}))]
pub struct Undo {
    /// The latest edit if left out.
    id: Option<u64>,
    /// In place of one edit, the latest burst of guests' edits: those with no pause of 15 s between them.
    #[serde(default)]
    burst: bool,
}

/// Pauses and goes to just before an edit. Destroys nothing
#[utoipa::path(post, path = "/api/worlds/{name}/undo", tag = "history", params(WorldPath), request_body = Option<Undo>,
    responses((status = OK, description = "The world before the edit", body = Summary)))]
pub async fn undo(NamedWorld(world): NamedWorld, Arguments(undo): Arguments<Undo>) -> Result<Json<Summary>> {
    let destination = match undo {
        Undo { id, burst: false } => Destination::Undo(id),
        Undo { id: None, burst: true } => Destination::UndoBurst,
        Undo { .. } => return Err(Code::BadRequest.because("Give id or burst, not both.")),
    };
    world.request(WorldRequest::Travel(destination)).await.map(Json)
}

/// Pauses and goes to just after an edit
#[utoipa::path(post, path = "/api/worlds/{name}/redo", tag = "history", params(WorldPath), request_body = Option<Redo>,
    responses((status = OK, description = "The world after the edit", body = Summary)))]
pub async fn redo(NamedWorld(world): NamedWorld, Arguments(edit): Arguments<Redo>) -> Result<Json<Summary>> {
    world.request(WorldRequest::Travel(Destination::Redo(edit.id))).await.map(Json)
}

/// A request to copy a world.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "copy"}))]
pub struct Fork {
    /// The copy's name.
    name: String,
}

/// Copies the world as it is now, with its past, paused
#[utoipa::path(post, path = "/api/worlds/{name}/fork", tag = "history", params(WorldPath), request_body = Fork,
    responses((status = CREATED, description = "The copy", body = Summary)))]
pub async fn fork(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    Arguments(fork): Arguments<Fork>,
) -> Result<Created> {
    let name = WorldName::new(&fork.name)?;
    let (_, bytes) =
        world.query(|timeline| Ok(timeline.engine().footprint().bytes() + timeline.history().bytes())).await?;
    let _room = app.worlds.make_room_for(&name, bytes)?;
    let (_, timeline) = world.query(Timeline::fork).await?;
    let playback = world.latest_summary().playback().for_copy();
    blocking(move || worlds::add(&app, &name, timeline, playback)).await
}
