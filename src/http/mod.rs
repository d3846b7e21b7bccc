//! REST, the socket and the page. Translation only: nothing here knows a model.

mod actions;
mod extract;
mod files;
mod guard;
mod history;
mod page;
mod problem;
mod server;
mod socket;
mod worlds;

use std::sync::Arc;

use axum::http::{HeaderValue, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Router, middleware};
pub use server::serve;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::trace::TraceLayer;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::live::Registry;
use crate::refusal::Result;

/// What every request can reach.
#[derive(Clone)]
pub struct App {
    pub worlds: Arc<Registry>,
    /// A stopping server waits for these.
    pub tasks: TaskTracker,
    pub stop: CancellationToken,
}

#[derive(OpenApi)]
#[openapi(
    info(
        title = "biotope",
        description = "Living grid worlds. Bodies are JSON or a file's own bytes, whatever the Content-Type says."
    ),
    components(schemas(problem::Problem))
)]
struct Api;

fn router(app: App) -> Router {
    let (api, mut openapi) = OpenApiRouter::with_openapi(Api::openapi())
        .routes(routes!(worlds::presets))
        .routes(routes!(worlds::list, worlds::create))
        .routes(routes!(worlds::show, worlds::change, worlds::delete))
        .routes(routes!(actions::step))
        .routes(routes!(actions::restart))
        .routes(routes!(actions::randomize))
        .routes(routes!(actions::clear))
        .routes(routes!(actions::paint))
        .routes(routes!(actions::inspect))
        .routes(routes!(files::save_grid, files::load_grid))
        .routes(routes!(files::save_rule, files::load_rule))
        .routes(routes!(files::save_agents, files::replace_agents, files::add_agents))
        .routes(routes!(files::stats))
        .routes(routes!(history::save_snapshot, history::load_snapshot))
        .routes(routes!(history::seek))
        .routes(routes!(history::edits))
        .routes(routes!(history::undo))
        .routes(routes!(history::redo))
        .routes(routes!(history::fork))
        .routes(routes!(socket::live))
        .routes(routes!(health))
        .split_for_parts();
    problem::describe_everywhere(&mut openapi);
    openapi.info.license = None;
    // The validator would send the description to another host.
    let settings = Config::from("../openapi.json").validator_url("none");
    let reference = SwaggerUi::new("/api/docs").url("/api/openapi.json", openapi).config(settings);

    api.merge(reference)
        .merge(page::routes())
        .method_not_allowed_fallback(problem::wrong_method)
        .fallback_service(get(page::file).fallback(problem::no_route))
        .layer(middleware::from_fn(guard::own_site_only))
        .layer(CatchPanicLayer::custom(|_| problem::panicked().into_response()))
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")))
        // Failures are logged where they happen, once.
        .layer(TraceLayer::new_for_http().on_failure(()))
        .with_state(app)
}

/// Says that the server is up
#[utoipa::path(get, path = "/healthz", tag = "server", responses((status = OK, description = "It is", body = str)))]
async fn health() -> &'static str {
    "ok\n"
}

/// Runs slow work, such as reading a large file, where it does not hold up the sockets.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err(problem::panicked()))
}
