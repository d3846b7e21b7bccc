//! Accepts connections until told to stop.
//!
//! `axum::serve` is not used: it has no limit on sending a request's head, so a half-sent request
//! would stay open for good.

use std::convert::Infallible;
use std::future::ready;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, header};
use axum::response::{IntoResponse, Response};
use futures_util::future::Either;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioTimer;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};

use super::places::Place;
use super::rates::Peer;
use super::{App, router, wire};
use crate::limits::LIMITS;
use crate::refusal::Code;

/// Returns when the server is told to stop. Open connections finish as `app.tasks`.
pub async fn serve(listener: TcpListener, app: App) {
    let router = router(app.clone());
    while let Some(accepted) = app.stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                // Taken here, so that places go in the order of arrival.
                let place = app.connections.take();
                app.tasks.spawn(converse(stream, peer, place, router.clone(), app.clone()));
            }
            Err(error) => {
                // Most likely out of file descriptors, which trying again at once does not mend.
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn converse(stream: TcpStream, peer: SocketAddr, place: Option<Place>, router: Router, app: App) {
    let is_welcome = place.is_some();
    let Some(_place) = place.or_else(|| app.connections.take_spare()) else { return };
    let routes = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<_>| {
        request.extensions_mut().insert(Peer(peer));
        if is_welcome { Either::Left(routes.call(request)) } else { Either::Right(ready(turn_away(&app))) }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(LIMITS.request_head).max_buf_size(LIMITS.request_head_bytes);
    // Boxed, because a task's memory outlives it for as long as a stream remembers who last waited for it.
    let mut connection = Box::pin(builder.serve_connection(wire::prepare(stream), service).with_upgrades());
    let ended = match app.stop.run_until_cancelled(connection.as_mut()).await {
        Some(ended) => ended,
        None => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!("a connection ended: {error}");
    }
}

fn turn_away(app: &App) -> Result<Response, Infallible> {
    let detail = format!("This server takes {} connections at once (--max-connections).", app.connections.count);
    let refusal = Code::TooManyConnections.because(detail).retry_in(LIMITS.request_head);
    let response = ([(header::CONNECTION, "close")], refusal).into_response();
    app.metrics.notice(&response);
    Ok(response)
}
