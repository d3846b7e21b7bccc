//! REST, the socket and the page. Translation only: nothing here knows a model.

mod app;
mod body;
mod classes;
mod extract;
mod middleware;
mod policy;
mod problem;
mod relay;
mod routes;
mod server;
mod slots;
mod state;
mod ws;

use std::any::Any;
use std::sync::Arc;

use app::App;
pub use app::Shared;
use axum::Router;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
pub use classes::Classes;
use middleware::{guard, metrics, queues};
pub use relay::owner::serve_relays;
pub use relay::relay;
pub use state::ServerState;
use tower_http::catch_panic::CatchPanicLayer;

use crate::refusal::Result;

/// The content policy of every page: nothing inline runs, and nothing loads from elsewhere. A page that adds nothing to
/// it may be framed by other sites.
macro_rules! content_policy {
    ($($more:literal)?) => {
        concat!("default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'", $($more)?)
    };
}

/// The content policy of the one page that may be framed.
const FRAMED_POLICY: &str = content_policy!();

/// The headers of every answer that has none of its own.
const USUAL_HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, content_policy!("; frame-ancestors 'none'")),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Returns one class's routes.
fn class_router(app: App) -> Router {
    let (routes, policies) = routes::all(&app.root());
    // A request meets the layers from the last to the first.
    routes
        .method_not_allowed_fallback(problem::wrong_method)
        .layer(from_fn_with_state(app.clone(), queues::take_turns))
        .layer(from_fn_with_state((app.clone(), Arc::new(policies)), guard::guard))
        .layer(CatchPanicLayer::custom(|_| problem::panicked().into_response()))
        .layer(from_fn_with_state(app.clone(), metrics::observe))
        .with_state(app)
}

async fn add_usual_headers(mut response: Response) -> Response {
    for (name, value) in USUAL_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Runs slow work, such as reading a large file, where it does not hold up the sockets.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    // Tokio's tasks are compiled again for each type of work and of result, so it gets one of each.
    let work: Box<dyn FnOnce() -> Box<dyn Any + Send> + Send> = Box::new(|| Box::new(work()));
    let done = tokio::task::spawn_blocking(work).await.map_err(|_| problem::panicked())?;
    *done.downcast().expect("it is the work's own result")
}

/// Runs work in a task of its own, so that a hang-up cannot stop it halfway.
async fn run_to_completion<T: Send + 'static>(work: impl Future<Output = Result<T>> + Send + 'static) -> Result<T> {
    tokio::spawn(work).await.unwrap_or_else(|_| Err(problem::panicked()))
}
