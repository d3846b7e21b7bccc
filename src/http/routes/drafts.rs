//! A player's draft and its versions, which follow them to another browser or address. Nobody else can read them.

use std::time::SystemTime;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::hand_ins::cannot_use;
use crate::access::Identity;
use crate::http::extract::{InQuery, Nothing, Upload};
use crate::http::{App, blocking};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::store::{DRAFTS_FILE, DraftRecord, unix_time};

/// A text that a player has written.
#[derive(Serialize, ToSchema)]
pub struct StoredDraft {
    /// The species' name, as it was typed.
    name: String,
    /// Why this version was kept. Null for the text in the editor.
    #[schema(required)]
    occasion: Option<String>,
    /// In seconds since 1970.
    time: u64,
    source: String,
}

/// Lists the caller's draft and its versions
#[utoipa::path(get, path = "/api/drafts", tag = "sharing", operation_id = "list_drafts",
    responses((status = OK, description = "Newest first", body = [StoredDraft])))]
pub async fn list(State(app): State<App>, identity: Identity, _: InQuery<Nothing>) -> Result<Json<Vec<StoredDraft>>> {
    let player = player_of(identity)?;
    app.rates.draft(&player)?;
    let records = blocking(move || app.drafts.list(&player).map_err(|why| cannot_use(DRAFTS_FILE, &why))).await?;
    let listed =
        |DraftRecord { species, occasion, time, source }| StoredDraft { name: species, occasion, time, source };
    Ok(Json(records.into_iter().map(listed).collect()))
}

/// The query that says what a text is.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DraftQuery {
    /// The species' name, if it has one yet.
    #[serde(default)]
    name: String,
    /// Keeps the text as a version, for this reason. Without one, it replaces the draft.
    occasion: Option<String>,
}

/// Stores the caller's draft, or a version of it
#[utoipa::path(post, path = "/api/drafts", tag = "sharing", operation_id = "keep_draft", params(DraftQuery),
    request_body(content = String, content_type = "text/plain", example = "class Bird extends Critter {"),
    responses((status = NO_CONTENT, description = "It is stored")))]
pub async fn keep(
    State(app): State<App>,
    identity: Identity,
    InQuery(DraftQuery { name, occasion }): InQuery<DraftQuery>,
    upload: Upload,
) -> Result<StatusCode> {
    let (player, most) = (player_of(identity)?, LIMITS.name_chars);
    app.rates.draft(&player)?;
    if occasion.iter().chain([&name]).any(|text| text.chars().count() > most) {
        return Err(Code::BadRequest.because(format!("A name and an occasion have at most {most} characters.")));
    }
    let source = String::from_utf8(upload.bytes.into()).map_err(|_| Code::BadFile.because("A draft must be UTF-8."))?;
    let record = DraftRecord { species: name, occasion, time: unix_time(SystemTime::now()), source };
    blocking(move || app.drafts.keep(&player, &record).map_err(|why| cannot_use(DRAFTS_FILE, &why))).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn player_of(identity: Identity) -> Result<String> {
    identity.player.ok_or_else(|| Code::Forbidden.because("Only a player with a personal key has drafts here."))
}

/// Erases the drafts of players who have been removed, since no key leads to them any more. It blocks.
pub fn erase(app: &App, players: &[String]) {
    if let Err(why) = app.drafts.erase(players) {
        tracing::warn!("removed players' drafts stay in {DRAFTS_FILE}: {why}");
    }
}
