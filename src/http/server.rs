//! Accepts connections until told to stop.
//!
//! `axum::serve` is not used: it has no limit on sending a request's head, so a half-sent request
//! would stay open for good.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::{App, router};
use crate::limits::LIMITS;

/// Returns when `app.stop` is cancelled. Open connections finish as `app.tasks`.
pub async fn serve(listener: TcpListener, app: App) {
    let router = router(app.clone());
    while let Some(accepted) = app.stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, _)) => drop(app.tasks.spawn(converse(stream, router.clone(), app.stop.clone()))),
            Err(error) => {
                // Most likely out of file descriptors, which trying again at once does not mend.
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn converse(stream: TcpStream, router: Router, stop: CancellationToken) {
    // Frames are small, and must not wait to fill a packet.
    if let Err(error) = stream.set_nodelay(true) {
        tracing::debug!("cannot set NODELAY: {error}");
    }
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(LIMITS.request_head);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)).with_upgrades());
    let ended = match stop.run_until_cancelled(connection.as_mut()).await {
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
