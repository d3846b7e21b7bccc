//! Listing, making, changing and deleting worlds.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::files::rules_for;
use super::models::only_critters;
use super::players::players_of;
use crate::access::Identity;
use crate::engine::{Engine, ModelFindings, declare, fresh_seed, try_model};
use crate::formats::preset::Preset;
use crate::formats::script;
use crate::http::extract::{Arguments, InPath, InQuery, NamedWorld, Nothing, Tick, WorldPath};
use crate::http::middleware::guard::{Author, may_read};
use crate::http::{App, blocking, run_to_completion};
use crate::live::{Change, Control, Playback, Summary, WorldName, WorldRequest, check_practice};
use crate::names;
use crate::protocol::{Fps, Leap};
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Footprint, ModelName, Params};
use crate::timeline::{Origin, Timeline};

/// A preset as the list shows it.
#[derive(Serialize, ToSchema)]
pub struct PresetInfo {
    name: &'static str,
    title: &'static str,
    description: &'static str,
    model: ModelName,
}

/// Lists the presets
#[utoipa::path(get, path = "/api/presets", tag = "worlds", operation_id = "list_presets",
    responses((status = OK, description = "The presets", body = [PresetInfo])))]
pub async fn presets(_: InQuery<Nothing>) -> Json<Vec<PresetInfo>> {
    let info = |preset: &'static Preset| PresetInfo {
        name: &preset.name,
        title: &preset.title,
        description: &preset.description,
        model: preset.model,
    };
    Json(Preset::all().iter().map(info).collect())
}

/// Lists the worlds. Only the host sees other people's practice worlds
#[utoipa::path(get, path = "/api/worlds", tag = "worlds", operation_id = "list_worlds",
    responses((status = OK, description = "Their summaries, oldest first", body = [Summary])))]
pub async fn list(State(app): State<App>, identity: Identity, _: InQuery<Nothing>) -> Json<Vec<Summary>> {
    let is_listed = |world: &Summary| world.owner.is_none() || may_read(&identity, world.owner.as_ref());
    Json(app.worlds.list().into_iter().filter(is_listed).collect())
}

/// A request to create a world.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "demo", "preset": "pasture", "seed": 1, "params": {"wolves": 60}}))]
pub struct NewWorld {
    /// 1 to 64 letters, digits, - or _, with spaces, ' or . between them. A practice world gets one if it is left out.
    name: Option<String>,
    /// "life" if left out, or "critters" for practice.
    preset: Option<String>,
    /// The text of a model's file, in place of a preset. Only the host may send one.
    source: Option<String>,
    /// A whole number below 2^53. A new one if left out.
    seed: Option<u64>,
    /// Parameters that differ from the preset's.
    #[serde(default)]
    #[schema(value_type = Object)]
    params: Params,
    #[serde(default)]
    running: bool,
    /// 0.1 to 1000 ticks a second, or "max".
    #[serde(default)]
    fps: Fps,
    /// Players may not draw. As the model has it if left out.
    locked: Option<bool>,
    /// It is the caller's one practice world: small, and ticking only while it is watched. A player's always is.
    #[serde(default)]
    practice: bool,
}

/// Creates a world
#[utoipa::path(post, path = "/api/worlds", tag = "worlds", operation_id = "create_world", request_body = NewWorld,
    responses((status = CREATED, description = "The new world", body = Summary)))]
pub async fn create(
    State(app): State<App>,
    Author(origin): Author,
    Arguments(new): Arguments<NewWorld>,
) -> Result<Created> {
    let name = name_for(&app, &new, &origin)?;
    let owner = (new.practice || origin.is_guest).then_some(origin.player.unwrap_or(origin.author));
    if new.source.is_some() && new.preset.is_some() {
        return Err(Code::BadRequest.because("Give a preset or a source, not both."));
    }
    let preset = Preset::named(new.preset.as_deref().unwrap_or(if owner.is_some() { "critters" } else { "life" }))?;
    match new.source.as_deref().map(Arc::from).or_else(|| preset.source.clone()) {
        None => blocking(move || create_built_in(&app, &name, new, preset, owner)).await,
        Some(_) if owner.is_some() => Err(only_critters()),
        Some(source) => {
            let turn = app.queues.trial(None).await?;
            blocking(move || (create_from_source(&app, &name, &new, &source), turn).0).await
        }
    }
}

impl NewWorld {
    fn playback(&self) -> Playback {
        Playback { running: self.running, fps: self.fps, locked: self.locked, ..Playback::default() }
    }
}

fn create_built_in(
    app: &App,
    name: &WorldName,
    mut new: NewWorld,
    preset: &Preset,
    owner: Option<String>,
) -> Result<Created> {
    let (seed, playback) = (new.seed.unwrap_or_else(fresh_seed), new.playback());
    let plain = Engine::start(preset, &[], seed)?;
    let footprint = Footprint::after_restart(plain.world(), &new.params);
    if owner.is_some() {
        plain.world().description().takes_scripts.then_some(()).ok_or_else(only_critters)?;
        check_practice(footprint, Control { fps: Some(new.fps), ..Control::default() })?;
    }
    let _room = app.worlds.make_room_for(name, footprint.bytes())?;
    app.rules.complete_params(&mut new.params)?;
    let mut timeline = app.worlds.timeline(Engine::start(preset, &[Edit::SetParams(new.params)], seed)?)?;
    timeline.sources.owner = owner;
    add(app, name, timeline, playback)
}

/// Creates a world from a model's file. One that was sent goes through a trial first.
fn create_from_source(app: &App, name: &WorldName, new: &NewWorld, source: &str) -> Result<Created> {
    let file = declare(script::read(source.as_bytes())?.value)?;
    let room = app.worlds.make_room_for(name, Footprint::of_model(&file, &new.params).bytes())?;
    let findings = new.source.is_some().then(|| try_model(&file, &new.params, Some(room.most()))).transpose()?;
    let engine = Engine::start_model(&file, &new.params, new.seed.unwrap_or_else(fresh_seed), Some(room.most()))?;
    let mut created = add(app, name, app.worlds.timeline(engine)?, new.playback())?;
    created.summary.notes.extend(findings.iter().flat_map(ModelFindings::notes));
    Ok(created)
}

/// Chooses the new world's name. Each player's usual name for a practice world is kept for that player.
fn name_for(app: &App, new: &NewWorld, origin: &Origin) -> Result<WorldName> {
    let usual = |player: &str| format!("{player}-practice");
    let Some(name) = &new.name else {
        let missing = || Code::BadRequest.because("The JSON body cannot be used: missing field `name`.");
        return (new.practice || origin.is_guest)
            .then(|| app.worlds.free_name(&usual(&origin.author)))
            .ok_or_else(missing);
    };
    let players = players_of(app).into_iter().filter(|_| origin.is_guest);
    let mut others = players.map(|player| player.id).filter(|id| Some(id) != origin.player.as_ref());
    match others.find(|id| names::are_alike(name, &usual(names::of_player(id)))) {
        Some(id) => {
            Err(Code::NameTaken.because(format!("{name} is kept for {}. Choose another name.", names::of_player(&id))))
        }
        None => WorldName::new(name),
    }
}

/// The answer to a request that made a world.
pub struct Created {
    pub summary: Summary,
    location: String,
}

impl Created {
    pub fn new(app: &App, summary: Summary) -> Self {
        Self { location: format!("{}/api/worlds/{}", app.root(), names::for_url(&summary.name)), summary }
    }
}

impl IntoResponse for Created {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, [(header::LOCATION, self.location)], Json(self.summary)).into_response()
    }
}

/// Adds a world to the registry, and blocks until it is stored.
pub fn add(app: &App, name: &WorldName, timeline: Timeline, playback: Playback) -> Result<Created> {
    Ok(Created::new(app, app.worlds.add(name, timeline, playback)?))
}

/// Shows a world's summary
#[utoipa::path(get, path = "/api/worlds/{name}", tag = "worlds", operation_id = "show_world", params(WorldPath),
    responses((status = OK, description = "The summary", body = Summary)))]
pub async fn show(NamedWorld(world): NamedWorld, _: InQuery<Nothing>) -> Result<(Tick, Json<Summary>)> {
    let summary = world.request(WorldRequest::Summarize).await?;
    Ok((Tick(summary.tick), Json(summary)))
}

/// A change to a world's playback, locks or parameters.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"running": true, "fps": 30, "params": {"border": "open"}}))]
pub struct WorldPatch {
    running: Option<bool>,
    /// 0.1 to 1000 ticks a second, or "max".
    fps: Option<Fps>,
    /// The ticks in one frame: a power of two up to 2^40. `fps` then counts leaps.
    leap: Option<Leap>,
    /// Players may not draw.
    locked: Option<bool>,
    /// Players may not enter, change or remove their species.
    entries_closed: Option<bool>,
    /// While it runs, it starts again once it has died or settled.
    auto_restart: Option<bool>,
    /// Anyone may watch it with no key, at `watch.html?world=NAME`.
    public: Option<bool>,
    /// Only the parameters to change.
    #[serde(default)]
    #[schema(value_type = Object)]
    params: Params,
}

/// Plays, pauses, locks drawing, closes entries, makes it public, or sets the tick rate or parameters
#[utoipa::path(patch, path = "/api/worlds/{name}", tag = "worlds", operation_id = "change_world", params(WorldPath),
    request_body = WorldPatch, responses((status = OK, description = "The changed world", body = Summary)))]
pub async fn change(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    Author(origin): Author,
    Arguments(patch): Arguments<WorldPatch>,
) -> Result<Json<Summary>> {
    let WorldPatch { running, fps, leap, locked, entries_closed, auto_restart, public, mut params } = patch;
    let control = Control { running, fps, leap, locked, entries_closed, auto_restart, public };
    if params.is_empty() {
        return world.request(WorldRequest::Control(control)).await.map(Json);
    }
    if params.contains_key("rule") && app.rules.is_given() {
        let rules = rules_for(&app, &world).await?;
        params = blocking(move || rules.complete_params(&mut params).map(|()| params)).await?;
    }
    world.change(Change::new(Edit::SetParams(params), origin, control)).await.map(Json)
}

/// Moves a world to the trash
#[utoipa::path(delete, path = "/api/worlds/{name}", tag = "worlds", operation_id = "delete_world", params(WorldPath),
    responses((status = NO_CONTENT, description = "It is there, under the id in `Biotope-Trash`")))]
pub async fn delete(
    State(app): State<App>,
    InPath(named): InPath<WorldPath>,
    Author(origin): Author,
    _: Arguments<Nothing>,
) -> Result<Response> {
    let id = run_to_completion(async move { app.worlds.delete(&named.name, origin).await }).await?;
    Ok((StatusCode::NO_CONTENT, [("biotope-trash", id.to_string())]).into_response())
}
