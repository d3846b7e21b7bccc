//! Players: those who have traded the player key for one of their own.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::extract::{Arguments, InPath, InQuery, Nothing};
use super::rates::Caller;
use super::sharing::keys_of;
use super::{App, blocking};
use crate::access::Key;
use crate::refusal::Result;

#[derive(Serialize, Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Path)]
pub struct Player {
    /// 1 to 64 letters, digits, - or _.
    #[schema(example = "Anna")]
    name: String,
}

#[derive(Serialize, ToSchema)]
pub struct PersonalKey {
    name: String,
    #[schema(value_type = String)]
    key: Key,
}

/// Trades the player key for a personal one
#[utoipa::path(post, path = "/api/players", tag = "sharing", operation_id = "add_player", request_body = Player,
    responses((status = CREATED, description = "The key. It is not shown again.", body = PersonalKey)))]
pub async fn add(
    State(app): State<App>,
    caller: Caller,
    Arguments(Player { name }): Arguments<Player>,
) -> Result<(StatusCode, Json<PersonalKey>)> {
    let keys = keys_of(&app)?;
    app.rates.sign_up(&caller)?;
    Ok((StatusCode::CREATED, Json(blocking(move || Ok(PersonalKey { key: keys.add_player(&name)?, name })).await?)))
}

/// Lists the players
#[utoipa::path(get, path = "/api/players", tag = "sharing", operation_id = "list_players",
    responses((status = OK, description = "In the order in which they joined", body = [Player])))]
pub async fn list(State(app): State<App>, _: InQuery<Nothing>) -> Json<Vec<Player>> {
    Json(app.keys.iter().flat_map(|keys| keys.players()).map(|name| Player { name }).collect())
}

/// Replaces a lost key, and closes the sockets that used it
#[utoipa::path(post, path = "/api/players/{name}/key", tag = "sharing", operation_id = "replace_personal_key", params(Player),
    responses((status = OK, description = "The new key", body = PersonalKey)))]
pub async fn replace_key(
    State(app): State<App>,
    InPath(Player { name }): InPath<Player>,
    _: Arguments<Nothing>,
) -> Result<Json<PersonalKey>> {
    let keys = keys_of(&app)?;
    blocking(move || Ok(PersonalKey { key: keys.replace_personal(&name)?, name })).await.map(Json)
}

/// Takes a player's key away, and frees the name. Their species and practice world stay
#[utoipa::path(delete, path = "/api/players/{name}", tag = "sharing", operation_id = "remove_player", params(Player),
    responses((status = NO_CONTENT, description = "The player is gone")))]
pub async fn remove(
    State(app): State<App>,
    InPath(Player { name }): InPath<Player>,
    _: Arguments<Nothing>,
) -> Result<StatusCode> {
    let keys = keys_of(&app)?;
    blocking(move || keys.remove_player(&name)).await.map(|()| StatusCode::NO_CONTENT)
}
