//! A relay's routes. It has the page and the sockets, and passes all else to the owner, who alone knows the keys.

pub mod owner;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::uri::PathAndQuery;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Extension, Router, middleware};
use owner::{CALL, RelayedRequest, RelayedResponse};
use tokio::net::TcpListener;

use super::middleware::class_path::take_class;
use super::middleware::guard::offered_key;
use super::middleware::rates::Peer;
use super::routes::{health, page};
use super::ws::{self, FrameSource, SocketGrant};
use super::{ServerState, add_usual_headers, problem, server};
use crate::class_id::ClassId;
use crate::limits::LIMITS;
use crate::nats::{Bus, CallError};
use crate::refusal::{Code, Refusal, Result};
use crate::relay::Imports;

/// The state that a relay's routes share.
struct Relay {
    state: Arc<ServerState>,
    bus: Bus,
    imports: Imports,
    is_exposed: bool,
}

/// Serves as a relay until it is told to stop.
pub async fn relay(listener: TcpListener, state: Arc<ServerState>, bus: Bus) {
    let is_exposed = !listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
    let relay = Relay { state: state.clone(), imports: Imports::new(bus.clone(), state.stop.clone()), bus, is_exposed };
    let routes = Router::new()
        .route("/api/{*route}", any(pass_on))
        .route("/metrics", any(pass_on))
        .route("/healthz", get(health))
        .merge(page::routes())
        .method_not_allowed_fallback(problem::wrong_method)
        .with_state(Arc::new(relay));
    // Only a layer around the routes can change the path before one of them is chosen.
    let routes = Router::new()
        .fallback_service(routes)
        .layer(middleware::from_fn(take_class))
        .layer(middleware::map_response(add_usual_headers));
    server::serve(listener, routes, state).await;
}

/// Passes a request to the owner, and returns its answer or opens the socket that it grants.
async fn pass_on(
    State(relay): State<Arc<Relay>>,
    Extension(Peer(peer)): Extension<Peer>,
    Extension(class): Extension<ClassId>,
    request: Request,
) -> Result<Response> {
    let (parts, body) = request.into_parts();
    let uri = class.path() + parts.uri.path_and_query().map_or("/", PathAndQuery::as_str);
    let (method, headers) = (parts.method.to_string(), (&parts.headers).into());
    let asked = RelayedRequest { method, uri, headers, peer, is_exposed: relay.is_exposed };
    let (RelayedResponse { status, headers, admission }, body) =
        relay.bus.call(CALL, &asked, body).await.map_err(no_owner)?;
    match admission {
        Some(admission) => open_socket(&relay, admission, Request::from_parts(parts, Body::empty())),
        None => {
            let mut response = Response::new(body);
            (*response.status_mut(), *response.headers_mut()) =
                (StatusCode::from_u16(status).map_err(|_| problem::panicked())?, headers.into());
            Ok(response.into_response())
        }
    }
}

fn open_socket(relay: &Relay, admission: SocketGrant, request: Request) -> Result<Response> {
    let mut lease = relay.imports.lease(&admission.world);
    if admission.role.is_some() {
        lease.tie_to_key(offered_key(request.headers()).map(str::to_owned));
    }
    let (key_ended, world_ended) = (lease.key_ended(), lease.world_ended());
    ws::open(
        relay.state.clone(),
        admission,
        request,
        FrameSource { source: lease, key_ended, world_ended },
        |lease, tiles, listener| lease.feed().join(tiles, listener),
    )
}

fn no_owner(failure: CallError) -> Refusal {
    let detail = match failure {
        CallError::Body => {
            return Code::BadRequest.because("The body broke off, or came too slowly. Send it again, whole.");
        }
        CallError::Unsent => "This relay has lost NATS, and so the server that owns the worlds.",
        CallError::Nobody => "The server that owns the worlds is away.",
        CallError::Silence => "The server that owns the worlds fell silent. It may have carried this out.",
    };
    Code::Unavailable.because(detail).retry_in(LIMITS.nats_beat)
}
