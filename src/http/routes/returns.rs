//! Coming back as a player, with the host's approval.

use std::time::Instant;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::players::{PlayerName, check_may_sign_up};
use super::sharing::keys_of;
use crate::access::{Identity, Key, ReturnRequest};
use crate::http::App;
use crate::http::extract::{Arguments, InQuery, Nothing};
use crate::http::middleware::rates::Caller;
use crate::names;
use crate::refusal::{Code, Result};

/// A request to come back, as the one who made it gets it.
#[derive(Serialize, ToSchema)]
pub struct ReturnTicket {
    /// The host sees it beside the name.
    number: u32,
    /// The secret with which to claim the key.
    #[schema(value_type = String)]
    ticket: Key,
}

/// Asks the host to be let back in as a player, after losing the personal key
#[utoipa::path(post, path = "/api/returns", tag = "sharing", operation_id = "ask_to_return", request_body = PlayerName,
    responses((status = CREATED, description = "The request waits for the host", body = ReturnTicket)))]
pub async fn ask(
    State(app): State<App>,
    caller: Caller,
    identity: Identity,
    Arguments(PlayerName { name }): Arguments<PlayerName>,
) -> Result<(StatusCode, Json<ReturnTicket>)> {
    check_may_sign_up(&identity)?;
    let keys = keys_of(&app)?;
    app.rates.sign_up(&caller)?;
    let ReturnRequest { number, ticket, .. } =
        app.returns.lock().ask(keys.id_of(&name)?, caller.address, Instant::now())?;
    Ok((StatusCode::CREATED, Json(ReturnTicket { number, ticket })))
}

/// The ticket of a request to come back.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"ticket": "TICKET"}))]
pub struct ReturnClaim {
    ticket: String,
}

/// What has become of a request to come back.
#[derive(Serialize, ToSchema)]
pub struct ReturnOutcome {
    /// The player's personal key, or null while the host has not decided.
    #[schema(required, value_type = Option<String>)]
    key: Option<Key>,
}

/// Trades a ticket for the player's key, once the host has approved. A request lapses after two minutes without this call
#[utoipa::path(post, path = "/api/returns/claim", tag = "sharing", operation_id = "claim_return", request_body = ReturnClaim,
    responses((status = OK, description = "The key, or none yet", body = ReturnOutcome)))]
pub async fn claim(State(app): State<App>, Arguments(claim): Arguments<ReturnClaim>) -> Result<Json<ReturnOutcome>> {
    let (keys, player) = (keys_of(&app)?, app.returns.lock().claim(&claim.ticket, Instant::now())?);
    let removed = || Code::NotFound.because("The host has removed this player.");
    Ok(Json(ReturnOutcome { key: player.map(|id| keys.personal_key(&id).ok_or_else(removed)).transpose()? }))
}

/// A request to come back, as the host sees it.
#[derive(Serialize, ToSchema)]
pub struct ListedReturn {
    number: u32,
    name: String,
    /// Where it came from.
    address: String,
}

/// Lists the requests to come back that wait for the host
#[utoipa::path(get, path = "/api/returns", tag = "sharing", operation_id = "list_returns",
    responses((status = OK, description = "Oldest first", body = [ListedReturn])))]
pub async fn list(State(app): State<App>, _: InQuery<Nothing>) -> Json<Vec<ListedReturn>> {
    let listed = |ReturnRequest { number, player, address, .. }| ListedReturn {
        number,
        name: names::of_player(&player).to_owned(),
        address: address.to_string(),
    };
    Json(app.returns.lock().waiting(Instant::now()).into_iter().map(listed).collect())
}

/// The host's answer to requests to come back, by their numbers.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"approve": [4821]}))]
pub struct ReturnDecision {
    #[serde(default)]
    approve: Vec<u32>,
    #[serde(default)]
    refuse: Vec<u32>,
}

/// Approves or refuses requests to come back
#[utoipa::path(patch, path = "/api/returns", tag = "sharing", operation_id = "decide_returns", request_body = ReturnDecision,
    responses((status = NO_CONTENT, description = "They are decided")))]
pub async fn decide(State(app): State<App>, Arguments(decision): Arguments<ReturnDecision>) -> StatusCode {
    app.returns.lock().decide(&decision.approve, &decision.refuse);
    StatusCode::NO_CONTENT
}
