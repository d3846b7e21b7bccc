//! The one place where permission is checked, for REST and the socket alike.
//!
//! Who may use which route stands in the table in `routes/mod.rs`.

use std::sync::Arc;
use std::time::SystemTime;

use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;

use super::site;
use crate::access::{Identity, Role};
use crate::class_id::ClassId;
use crate::http::App;
use crate::http::classes::no_class;
use crate::http::extract::WorldPath;
use crate::http::policy::{Access, Policies, Policy};
use crate::names;
use crate::refusal::{Code, Refusal, Result};
use crate::store::unix_time;
use crate::timeline::Origin;

/// Whether the caller may pass links on, and sign people up. A personal key outlasts **Replace link**, so it may not.
pub fn may_invite(identity: &Identity) -> bool {
    identity.player.is_none()
}

/// Whether the caller may see a species' source, errors, log and fields.
pub fn may_read(identity: &Identity, owner: Option<&String>) -> bool {
    identity.role == Role::Host || (owner.is_some() && identity.player.as_ref() == owner)
}

/// Refuses a caller who lacks this access. `owner` gives the player whose practice world the request is about.
fn check(identity: &Identity, access: Access, owner: impl FnOnce() -> Option<String>) -> Result<()> {
    let Some(least) = access.least_role().filter(|&least| identity.role < least) else { return Ok(()) };
    match (access, &identity.player) {
        (Access::PersonalKey, Some(_)) => Ok(()),
        (Access::Owner, Some(_)) if owner() == identity.player => Ok(()),
        (Access::PersonalKey, None) => {
            Err(Code::Forbidden.because("This takes a personal key. POST /api/players trades the player key for one."))
        }
        _ => {
            let (needed, held) = (least.name(), identity.role.name());
            Err(Code::Forbidden.because(format!("This takes the {needed} key, and yours is the {held} key.")))
        }
    }
}

/// Whether others are shown this role's pointer. A pointer on everyone's screen is as good as drawing.
pub fn may_point(role: Role) -> bool {
    role >= Role::Player
}

/// Refuses a request that is not allowed. Attaches the caller's [`Identity`] and the route's queue to any other.
pub async fn guard(
    State((app, policies)): State<(App, Arc<Policies>)>,
    named: std::result::Result<Path<WorldPath>, PathRejection>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    site::check(&app, &request)?;
    let Policy { access, queue } = policies.of(&request);
    let world = || app.worlds.get(&named.as_ref().ok()?.name).ok();
    if access == Access::Public {
        let is_own_class = request.extensions().get::<ClassId>().is_none_or(|&named| named == app.class);
        // A world that is not there gets the same answer, so that no name can be guessed.
        world().filter(|world| is_own_class && world.is_public()).ok_or_else(not_public)?;
    } else if access != Access::Anyone {
        let identity = identify(&app, request.headers())?;
        check_class(&app, &identity, &request)?;
        check(&identity, access, || world()?.owner())?;
        request.extensions_mut().insert(identity);
    }
    request.extensions_mut().insert(queue);
    Ok(next.run(request).await)
}

fn identify(app: &App, headers: &HeaderMap) -> Result<Identity> {
    let Some(keys) = &app.keys else { return Ok(Identity { role: Role::Host, player: None, ended: app.stop.clone() }) };
    let offered = offered_key(headers).ok_or_else(|| {
        Code::Unauthorized.because(
            "This server needs a key. Send it in the header Authorization: Bearer KEY, never in a query or a cookie.",
        )
    })?;
    keys.identify(offered).ok_or_else(invalid_key)
}

/// Refuses a request to a class that does not exist. Only the host is told that this is why.
fn check_class(app: &App, identity: &Identity, request: &Request) -> Result<()> {
    match request.extensions().get::<ClassId>() {
        Some(&named) if named != app.class && identity.role == Role::Host => Err(no_class(named)),
        Some(&named) if named != app.class => Err(invalid_key()),
        _ => Ok(()),
    }
}

fn not_public() -> Refusal {
    Code::Unauthorized.because("There is no public world of this name. Its host can make it public, under Share.")
}

fn invalid_key() -> Refusal {
    Code::Unauthorized.because(
        "This key is not valid here. It may have been replaced, or be for another class: ask the host for a new link.",
    )
}

/// Returns the key that a request carries. A browser's socket cannot send `Authorization`, so it names the key as a
/// subprotocol.
pub fn offered_key(headers: &HeaderMap) -> Option<&str> {
    let bearer = || {
        let (scheme, key) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
    };
    bearer().or_else(|| subprotocols(headers).find_map(|name| name.strip_prefix("key.")))
}

/// Returns the WebSocket subprotocols that a request offers.
pub fn subprotocols(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let lists = headers.get_all(header::SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

impl FromRequestParts<App> for Identity {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        parts.extensions.get().cloned().ok_or_else(|| Code::Internal.because("This route has no guard."))
    }
}

/// An extractor for who is asking, as the edit log records it.
pub struct Author(pub Origin);

impl FromRequestParts<App> for Author {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Identity { role, player, .. } = Identity::from_request_parts(parts, app).await?;
        let author = player.as_deref().map_or(role.name(), names::of_player).to_owned();
        let time = unix_time(SystemTime::now());
        Ok(Self(Origin { author, is_guest: role != Role::Host, player, time, ..Origin::default() }))
    }
}
