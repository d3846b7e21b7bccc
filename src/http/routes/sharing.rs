//! Joining, inviting, and replacing a key.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::drafts;
use crate::access::{Identity, Invitation, JoinCode, Key, Keys, Role};
use crate::class_id::ClassId;
use crate::http::extract::{Arguments, InPath, InQuery, Nothing};
use crate::http::middleware::guard::may_invite;
use crate::http::middleware::rates::Caller;
use crate::http::middleware::site::Host;
use crate::http::{App, Classes, blocking};
use crate::live::{WorldHandle, WorldName};
use crate::names;
use crate::refusal::{Code, Result};

/// The caller's role, and whether the server has keys.
#[derive(Serialize, ToSchema)]
pub struct CallerAccess {
    role: Role,
    /// Without keys, every request is the host's.
    keys: bool,
    /// Whose personal key it is, or null.
    #[schema(required)]
    player: Option<String>,
    /// The name of this class. Null while the server has no other.
    #[schema(required)]
    class_name: Option<String>,
}

/// Says which role the caller has
#[utoipa::path(get, path = "/api/access", tag = "sharing",
    responses((status = OK, description = "The role", body = CallerAccess)))]
pub async fn access(
    State(app): State<App>,
    Extension(classes): Extension<Arc<Classes>>,
    identity: Identity,
    _: InQuery<Nothing>,
) -> Json<CallerAccess> {
    Json(CallerAccess {
        role: identity.role,
        keys: app.keys.is_some(),
        player: identity.player.map(|id| names::of_player(&id).to_owned()),
        class_name: (classes.list().len() > 1).then(|| app.record().name),
    })
}

/// The query that says where invitations lead.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct InvitationQuery {
    /// The world that the links open. The first if left out.
    world: Option<String>,
    /// The place in it, as in the page's address: x,y,cells across.
    at: Option<String>,
}

/// Lists the links that the caller may pass on, which never include the host's
#[utoipa::path(get, path = "/api/invitations", tag = "sharing", params(InvitationQuery),
    responses((status = OK, description = "The player's, then the viewer's. None without keys, or for a personal key.", body = [Invitation])))]
pub async fn invitations(
    State(app): State<App>,
    identity: Identity,
    headers: HeaderMap,
    InQuery(query): InQuery<InvitationQuery>,
) -> Result<Json<Vec<Invitation>>> {
    let world = query.world.as_deref().map(WorldName::new).transpose()?;
    let is_place =
        |at: &&String| at.len() <= 32 && at.chars().all(|symbol| symbol.is_ascii_digit() || ",.".contains(symbol));
    let at = query.at.as_ref().filter(is_place).map(|at| format!("&at={at}")).unwrap_or_default();
    // The page opens the first world by itself.
    let mut later_worlds = app.worlds.all().into_iter().skip(1);
    let number = later_worlds.find(|(_, name, _)| Some(name.as_str()) == world.as_deref()).map(|(number, ..)| number);
    let place = world.map(|name| format!("?world={}{at}", names::for_url(&name))).unwrap_or_default();
    let Some(keys) = app.keys.clone().filter(|_| may_invite(&identity)) else { return Ok(Json(Vec::new())) };
    let invite = move || {
        let page = page_for_others(&app, &headers);
        let roles = [Role::Player, Role::Viewer].into_iter().filter(|&role| role <= identity.role);
        Ok(roles.map(|role| Invitation::new(&page, &place, role, &keys.key(role)).with_world_number(number)).collect())
    };
    blocking(invite).await.map(Json)
}

/// Returns the class's page for invitations. The address that the caller came by is known to work, unless it means
/// "this machine".
pub fn page_for_others(app: &App, headers: &HeaderMap) -> String {
    let works_elsewhere = |host: &&header::HeaderValue| match Host::of(host) {
        Some(Host::Name) => true,
        Some(Host::Address(address)) => !address.is_loopback() && !address.is_unspecified(),
        Some(Host::Localhost) | None => false,
    };
    let host = headers.get(header::HOST).filter(|host| app.address.public.is_none() && works_elsewhere(host));
    match host.and_then(|host| host.to_str().ok()) {
        Some(host) => format!("http://{host}{}/", app.class.path()),
        None => app.address.page(app.class),
    }
}

/// A request to trade the join code for the player key.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"code": "K7M-4QX"}))]
pub struct Join {
    /// Case, spaces and hyphens do not matter.
    code: String,
}

/// A key, and the role that it gives.
#[derive(Serialize, ToSchema)]
pub struct Granted {
    role: Role,
    #[schema(value_type = String)]
    key: Key,
    /// The world that a join code names, if it names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    world: Option<String>,
    /// The class that a join code is for, if that is not the one in the request's path.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u64>, nullable = false)]
    class: Option<ClassId>,
}

/// Trades any class's join code for its player key
#[utoipa::path(post, path = "/api/join", tag = "sharing", request_body = Join,
    responses((status = OK, description = "The player key", body = Granted)))]
pub async fn join(
    Extension(classes): Extension<Arc<Classes>>,
    Extension(named): Extension<ClassId>,
    caller: Caller,
    Arguments(join): Arguments<Join>,
) -> Result<Json<Granted>> {
    // A try is at the codes of all classes, so all tries count against one limit.
    let first = classes.first();
    keys_of(&first)?;
    first.rates.join(&caller)?;
    let wrong = || Code::Unauthorized.because("That is not the join code. Check it, or ask the host.");
    let code = JoinCode::read(&join.code).ok_or_else(wrong)?;
    let redeem = |app: App| Some((app.keys.as_ref()?.redeem(&code)?, app));
    let (key, app) = classes.list().into_iter().find_map(redeem).ok_or_else(wrong)?;
    let is_named =
        |(number, _, world): &(u64, String, WorldHandle)| Some(*number) == code.world && world.owner().is_none();
    let world = app.worlds.all().into_iter().find(is_named).map(|(_, name, _)| name);
    Ok(Json(Granted { role: Role::Player, key, world, class: Some(app.class).filter(|&class| class != named) }))
}

/// The path parameter that names a shared key by its role.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct KeyPath {
    #[param(inline)]
    role: Role,
}

/// The options for replacing a shared key.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({}))]
pub struct KeyReplacement {
    /// Takes all personal keys away too. The players' species stay.
    #[serde(default)]
    remove_players: bool,
}

/// Replaces a key, and closes the sockets that used it. The player key takes the join code with it
#[utoipa::path(post, path = "/api/keys/{role}", tag = "sharing", params(KeyPath), request_body = Option<KeyReplacement>,
    responses((status = OK, description = "The new key", body = Granted)))]
pub async fn replace_key(
    State(app): State<App>,
    InPath(KeyPath { role }): InPath<KeyPath>,
    Arguments(KeyReplacement { remove_players }): Arguments<KeyReplacement>,
) -> Result<Json<Granted>> {
    let keys = keys_of(&app)?;
    let removed = Vec::from_iter(keys.players().into_iter().filter(|_| remove_players).map(|player| player.id));
    let key = blocking(move || keys.replace(role, remove_players).inspect(|_| drafts::erase(&app, &removed))).await?;
    Ok(Json(Granted { role, key, world: None, class: None }))
}

/// Returns the class's keys, or refuses if the server has none.
pub fn keys_of(app: &App) -> Result<Arc<Keys>> {
    app.keys
        .clone()
        .ok_or_else(|| Code::NotFound.because("This server has no keys. Start it with --share to get some."))
}
