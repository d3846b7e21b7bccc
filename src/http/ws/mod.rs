//! Opening the live socket.

pub mod handshake;
pub mod session;
pub mod writer;

use std::sync::{Arc, Weak};

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use session::Session;
use tokio_util::sync::CancellationToken;
use utoipa::{IntoParams, ToSchema};

use super::extract::{InPath, InQuery, NamedWorld, Nothing, Tick, WorldPath, read_view};
use super::relay::owner::Relayed;
use super::{App, ServerState};
use crate::access::{Identity, Role};
use crate::limits::LIMITS;
use crate::live::{Listener, Viewer, WorldHandle};
use crate::protocol::Rectangle;
use crate::refusal::{Code, Result};
use crate::relay::WorldId;
use crate::stream::Tiles;

/// Permission to open one socket, with what it is to show. The owner sends it to a relay once the guard has agreed.
#[derive(Clone, Serialize, Deserialize)]
pub struct SocketGrant {
    pub world: WorldId,
    tick: u64,
    pub view: Rectangle,
    pub form: StreamFormat,
    /// The viewer's role, or `None` for the public.
    pub role: Option<Role>,
}

/// Where a socket's frames come from, and what ends it. The source is kept for as long as the socket is open.
pub struct FrameSource<Source> {
    pub source: Source,
    pub key_ended: CancellationToken,
    pub world_ended: CancellationToken,
}

/// The form of a socket's frames.
#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum StreamFormat {
    #[default]
    Binary,
    Json,
}

/// The query for opening a socket.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LiveQuery {
    /// Scripts use "json". The binary form is the page's own.
    #[serde(default)]
    #[param(inline)]
    format: StreamFormat,
    /// x,y,width,height, at most 1,024 a side. The 256 x 256 cells from (0, 0) on if left out.
    view: Option<String>,
}

/// Streams the world over a WebSocket: the whole view first, then only what changed
#[utoipa::path(get, path = "/api/worlds/{name}/live", tag = "worlds", params(WorldPath, LiveQuery),
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")))]
pub async fn live(
    State(app): State<App>,
    identity: Identity,
    NamedWorld(world): NamedWorld,
    InPath(WorldPath { name }): InPath<WorldPath>,
    InQuery(query): InQuery<LiveQuery>,
    request: Request,
) -> Result<Response> {
    let view = match &query.view {
        Some(text) => view_of(&world, text).await?,
        None => Rectangle::default(),
    };
    let id = WorldId { class: app.class, name };
    let grant = SocketGrant { world: id, tick: world.tick(), view, form: query.format, role: Some(identity.role) };
    grant_socket(&app, world, grant, identity.ended, request)
}

/// Streams a public world to `watch.html`, in the page's own form and without anyone's name
#[utoipa::path(get, path = "/api/worlds/{name}/watch", tag = "sharing", params(WorldPath),
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")))]
pub async fn watch(
    State(app): State<App>,
    NamedWorld(world): NamedWorld,
    InPath(WorldPath { name }): InPath<WorldPath>,
    _: InQuery<Nothing>,
    request: Request,
) -> Result<Response> {
    let (id, view) = (WorldId { class: app.class, name }, Rectangle::default());
    let grant = SocketGrant { world: id, tick: world.tick(), view, form: StreamFormat::Binary, role: None };
    grant_socket(&app, world, grant, CancellationToken::new(), request)
}

/// Opens a socket here, or lets the relay that the request came through open it.
fn grant_socket(
    app: &App,
    world: WorldHandle,
    grant: SocketGrant,
    key_ended: CancellationToken,
    request: Request,
) -> Result<Response> {
    if request.extensions().get::<Relayed>().is_some() {
        return Ok(Extension(grant).into_response());
    }
    let source = FrameSource { key_ended, world_ended: world.ended(), source: world };
    open(app.state.clone(), grant, request, source, WorldHandle::join)
}

/// Reads the view that a socket asks for. One of a bounded world must start where that world could grow to.
async fn view_of(world: &WorldHandle, text: &str) -> Result<Rectangle> {
    let (cells, side) = (read_view(text, LIMITS.json_view_side.into())?, LIMITS.life_side);
    let is_on_a_board = [cells.x, cells.y].iter().all(|start| (0..side.into()).contains(start));
    if is_on_a_board || world.query(|timeline| Ok(timeline.engine().world().is_endless())).await?.1 {
        return Ok(Rectangle::around(cells, 0));
    }
    Err(Code::BadRequest.because(format!("In a bounded world, a view's corner must be from 0 to {}.", side - 1)))
}

/// Accepts a socket and starts its session. `join` adds the viewer to the source's feed.
pub fn open<Source: Send + 'static>(
    state: Arc<ServerState>,
    grant: SocketGrant,
    request: Request,
    FrameSource { source, key_ended, world_ended }: FrameSource<Source>,
    join: fn(&Source, Tiles, Option<Weak<dyn Listener>>) -> Viewer,
) -> Result<Response> {
    // The slot comes first, since a browser hides why a socket was refused, and the page asks again without one.
    let (slot, tick) = (state.take_viewer_slot(grant.role)?, Tick(grant.tick));
    let (response, upgrade) = handshake::accept(request)?;
    tokio::spawn(async move {
        let (Some(socket), tasks) = (handshake::open(upgrade).await, state.tasks.clone()) else { return };
        let session = Session::new(state, socket, grant, |tiles, listener| join(&source, tiles, listener));
        // The session gets a task of its own, so that the one that made the upgrade is freed.
        tasks.spawn(session.run(key_ended, world_ended, slot).map(move |()| drop(source)));
    });
    Ok((tick, response).into_response())
}
