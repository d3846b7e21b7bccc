//! Players: those who have traded the player key for one of their own.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::drafts;
use super::sharing::keys_of;
use crate::access::{Identity, Key, Player};
use crate::http::extract::{Arguments, InPath, InQuery, Nothing};
use crate::http::middleware::guard::{Author, may_invite};
use crate::http::middleware::rates::Caller;
use crate::http::{App, blocking, run_to_completion};
use crate::live::WorldHandle;
use crate::names;
use crate::refusal::{Code, Result};
use crate::sim::Edit;
use crate::timeline::{Origin, Timeline};

/// A player's name.
#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Path)]
pub struct PlayerName {
    /// 1 to 64 letters, digits, - or _, with spaces, ' or . between them.
    #[schema(example = "Anna")]
    #[param(example = "Anna")]
    pub name: String,
}

/// A player as the host's list shows them.
#[derive(Serialize, ToSchema)]
pub struct ListedPlayer {
    name: String,
    /// Where they signed up from. Null after a restart.
    #[schema(required)]
    address: Option<String>,
}

/// A player's name with their personal key.
#[derive(Serialize, ToSchema)]
pub struct PersonalKey {
    name: String,
    #[schema(value_type = String)]
    key: Key,
}

/// Trades the player key for a personal one
#[utoipa::path(post, path = "/api/players", tag = "sharing", operation_id = "add_player", request_body = PlayerName,
    responses((status = CREATED, description = "The key. It is not shown again.", body = PersonalKey)))]
pub async fn add(
    State(app): State<App>,
    caller: Caller,
    identity: Identity,
    Arguments(PlayerName { name }): Arguments<PlayerName>,
) -> Result<(StatusCode, Json<PersonalKey>)> {
    let (keys, name) = (keys_of(&app)?, names::tidy(&name));
    check_may_sign_up(&identity)?;
    app.rates.sign_up(&caller)?;
    let add = move || Ok(PersonalKey { key: keys.add_player(&name, caller.address)?, name });
    Ok((StatusCode::CREATED, Json(blocking(add).await?)))
}

pub fn check_may_sign_up(identity: &Identity) -> Result<()> {
    let refuse =
        || Code::Forbidden.because("A personal key signs nobody up. That takes the player link or the join code.");
    may_invite(identity).then_some(()).ok_or_else(refuse)
}

/// Lists the players
#[utoipa::path(get, path = "/api/players", tag = "sharing", operation_id = "list_players",
    responses((status = OK, description = "In the order in which they joined", body = [ListedPlayer])))]
pub async fn list(State(app): State<App>, _: InQuery<Nothing>) -> Json<Vec<ListedPlayer>> {
    let listed = |Player { id, address }| ListedPlayer {
        name: names::of_player(&id).to_owned(),
        address: address.map(|address| address.to_string()),
    };
    Json(players_of(&app).into_iter().map(listed).collect())
}

/// Replaces a lost key, and closes the sockets that used it
#[utoipa::path(post, path = "/api/players/{name}/key", tag = "sharing", operation_id = "replace_personal_key", params(PlayerName),
    responses((status = OK, description = "The new key", body = PersonalKey)))]
pub async fn replace_key(
    State(app): State<App>,
    InPath(PlayerName { name }): InPath<PlayerName>,
    _: Arguments<Nothing>,
) -> Result<Json<PersonalKey>> {
    let keys = keys_of(&app)?;
    blocking(move || Ok(PersonalKey { key: keys.replace_personal(&name)?, name })).await.map(Json)
}

/// Takes a player's key away, and frees the name. Their species and practice world stay, and are not the next such player's
#[utoipa::path(delete, path = "/api/players/{name}", tag = "sharing", operation_id = "remove_player", params(PlayerName),
    responses((status = NO_CONTENT, description = "The player is gone")))]
pub async fn remove(
    State(app): State<App>,
    InPath(PlayerName { name }): InPath<PlayerName>,
    _: Arguments<Nothing>,
) -> Result<StatusCode> {
    let keys = keys_of(&app)?;
    blocking(move || keys.remove_players(&[name]).inspect(|ids| drafts::erase(&app, ids)))
        .await
        .map(|_| StatusCode::NO_CONTENT)
}

/// A request to remove some players.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"names": ["Anna"]}))]
pub struct PlayerRemoval {
    names: Vec<String>,
}

/// The numbers of players, species and worlds that were removed.
#[derive(Default, Serialize, ToSchema)]
pub struct Removed {
    players: usize,
    species: usize,
    worlds: usize,
}

/// Removes players, and moves their species in all worlds and their practice worlds to the trash
#[utoipa::path(delete, path = "/api/players", tag = "sharing", operation_id = "clear_players", request_body = PlayerRemoval,
    responses((status = OK, description = "What was removed", body = Removed)))]
pub async fn clear(
    State(app): State<App>,
    Author(origin): Author,
    Arguments(PlayerRemoval { names }): Arguments<PlayerRemoval>,
) -> Result<Json<Removed>> {
    let keys = keys_of(&app)?;
    let clear = async move {
        // The keys go first, so that nothing new comes in meanwhile.
        let class = app.clone();
        let players = blocking(move || keys.remove_players(&names).inspect(|ids| drafts::erase(&class, ids))).await?;
        let mut cleared = Removed { players: players.len(), ..Removed::default() };
        for (_, name, world) in app.worlds.all() {
            if world.owner().is_some_and(|owner| players.contains(&owner)) {
                app.worlds.delete(&name, origin.clone()).await?;
                cleared.worlds += 1;
            } else {
                cleared.species += remove_species_of(&players, &world, &origin).await?;
            }
        }
        Ok(Json(cleared))
    };
    run_to_completion(clear).await
}

/// Removes these players' species from a world, and returns how many there were. They go as one edit, which one undo
/// takes back.
async fn remove_species_of(players: &[String], world: &WorldHandle, origin: &Origin) -> Result<usize> {
    let (_, mut scripts) = world.query(Timeline::scripts).await?;
    scripts.retain(|script| script.owner.as_ref().is_some_and(|owner| players.contains(owner)));
    let origin = Origin { stroke: Some(format!("clearing {:x}", rand::random::<u64>())), ..origin.clone() };
    let removals = scripts.into_iter().map(|script| world.edit(Edit::Remove { species: script.name }, origin.clone()));
    join_all(removals).await.into_iter().collect::<Result<Vec<_>>>().map(|removed| removed.len())
}

/// Returns the name under which the owner of a species is shown. `players` are those that the server has now.
pub fn shown_owner(id: &str, players: &[Player]) -> String {
    let name = names::of_player(id);
    let is_namesake = |player: &Player| player.id != id && names::are_alike(names::of_player(&player.id), name);
    if players.iter().any(is_namesake) { format!("{name} (removed)") } else { name.to_owned() }
}

/// Returns all who have a personal key.
pub fn players_of(app: &App) -> Vec<Player> {
    app.keys.as_ref().map(|keys| keys.players()).unwrap_or_default()
}
