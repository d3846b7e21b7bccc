//! The routes, a file for each topic, and the one table that says who may use each.

pub mod actions;
pub mod backup;
pub mod classes;
pub mod drafts;
pub mod events;
pub mod exports;
pub mod files;
pub mod gradebook;
pub mod hand_ins;
pub mod history;
pub mod jobs;
pub mod models;
pub mod page;
pub mod patterns;
pub mod pictures;
pub mod players;
mod reference;
pub mod returns;
pub mod sharing;
pub mod species;
pub mod step;
pub mod trash;
pub mod workshop;
pub mod worlds;

use axum::Router;
use axum::http::Method;
use utoipa::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};
use utoipa_axum::routes;

use super::middleware::metrics;
use super::policy::{Access, Policies, Policy, Queue};
use super::{App, problem, ws};
use crate::protocol::{ClientMessage, FrameStatus, ServerMessage};

/// The part of the OpenAPI file that belongs to no route.
#[derive(OpenApi)]
#[openapi(
    info(
        title = "biotope",
        description = "Living grid worlds. Bodies are JSON or a file's own bytes, whatever the Content-Type says."
    ),
    components(schemas(
        problem::Problem,
        crate::lab::Means,
        crate::lab::Standings,
        ServerMessage,
        ClientMessage,
        FrameStatus
    ))
)]
struct Api;

/// Every route, with who may use it and where a guest's request waits. Its method and path stand at its handler.
fn table() -> Vec<Route> {
    use Access::{Anyone, Host, Owner, PersonalKey, Player, Public, Viewer};
    use Queue::{File, Free, Look, Replay};

    vec![
        Route::new(routes!(worlds::presets), Viewer, Free),
        Route::new(routes!(pictures::of_preset), Host, Free),
        Route::new(routes!(pictures::film_of_preset), Host, Free),
        Route::new(routes!(worlds::list), Viewer, Free),
        Route::new(routes!(worlds::create), PersonalKey, Free),
        Route::new(routes!(worlds::show), Viewer, Look),
        Route::new(routes!(worlds::change), Owner, Look),
        Route::new(routes!(worlds::delete), Owner, Look),
        Route::new(routes!(step::step), Owner, Free),
        Route::new(routes!(actions::restart), Owner, File),
        Route::new(routes!(actions::randomize), Owner, File),
        Route::new(routes!(actions::clear), Owner, File),
        Route::new(routes!(actions::paint), Player, Look),
        Route::new(routes!(actions::change_agent), Owner, Look),
        Route::new(routes!(actions::remove_agent), Owner, Look),
        Route::new(routes!(actions::inspect), Viewer, Look),
        Route::new(routes!(events::events), Viewer, Replay),
        Route::new(routes!(files::save_grid), Viewer, File),
        Route::new(routes!(files::load_grid), Host, Free),
        Route::new(routes!(files::stamp), Player, File),
        Route::new(routes!(files::save_rule), Viewer, Look),
        Route::new(routes!(files::load_rule), Host, Free),
        Route::new(routes!(files::save_agents), Viewer, File),
        Route::new(routes!(files::replace_agents), Host, Free),
        Route::new(routes!(files::add_agents), Host, Free),
        Route::new(routes!(files::stats), Viewer, File),
        Route::new(routes!(pictures::of_world), Viewer, File),
        Route::new(routes!(models::source), Host, Free),
        Route::new(routes!(models::replace), Host, Free),
        Route::new(routes!(models::log), Host, Free),
        Route::new(routes!(models::of_preset), Host, Free),
        Route::new(routes!(patterns::list), Viewer, Free),
        Route::new(routes!(patterns::preview), Player, File),
        Route::new(routes!(history::save_snapshot), Host, Free),
        Route::new(routes!(history::load_snapshot), Host, Free),
        Route::new(routes!(history::seek), Owner, Free),
        Route::new(routes!(history::edits), Owner, File),
        Route::new(routes!(history::undo), Owner, File),
        Route::new(routes!(history::redo), Owner, File),
        Route::new(routes!(history::fork), Host, Free),
        Route::new(routes!(trash::list), Host, Free),
        Route::new(routes!(trash::restore), Host, Free),
        Route::new(routes!(trash::remove), Host, Free),
        Route::new(routes!(backup::backup), Host, Free),
        Route::new(routes!(species::list), Viewer, File),
        Route::new(routes!(species::source), PersonalKey, Free),
        Route::new(routes!(species::enter), PersonalKey, Free),
        Route::new(routes!(species::remove), PersonalKey, Free),
        Route::new(routes!(species::bench), Host, Free),
        Route::new(routes!(species::sources), Host, Free),
        Route::new(routes!(species::all_sources), Host, Free),
        Route::new(routes!(workshop::examples), Viewer, Free),
        Route::new(routes!(workshop::check), PersonalKey, Free),
        Route::new(routes!(hand_ins::assignment), PersonalKey, Free),
        Route::new(routes!(hand_ins::set_assignment), Host, Free),
        Route::new(routes!(hand_ins::hand_in), PersonalKey, Free),
        Route::new(routes!(hand_ins::list), PersonalKey, Free),
        Route::new(routes!(hand_ins::erase), Host, Free),
        Route::new(routes!(hand_ins::source), PersonalKey, Free),
        Route::new(routes!(hand_ins::all), Host, Free),
        Route::new(routes!(gradebook::show), PersonalKey, Free),
        Route::new(routes!(gradebook::csv), Host, Free),
        Route::new(routes!(gradebook::feedback), Host, Free),
        Route::new(routes!(jobs::list), Host, Free),
        Route::new(routes!(jobs::start), Host, Free),
        Route::new(routes!(jobs::show), Host, Free),
        Route::new(routes!(jobs::change), Host, Free),
        Route::new(routes!(jobs::delete), Host, Free),
        Route::new(routes!(jobs::results), Host, Free),
        Route::new(routes!(jobs::resume), Host, Free),
        Route::new(routes!(jobs::study), Host, Free),
        Route::new(routes!(jobs::figure), Host, Free),
        Route::new(routes!(jobs::inputs), Host, Free),
        Route::new(routes!(jobs::open), Host, Free),
        Route::new(routes!(jobs::standings), Viewer, File),
        Route::new(routes!(jobs::suggest), Host, Free),
        Route::new(routes!(exports::list), Host, Free),
        Route::new(routes!(exports::add), Host, Free),
        Route::new(routes!(exports::show), Host, Free),
        Route::new(routes!(exports::grade), Host, Free),
        Route::new(routes!(exports::gradebook), Host, Free),
        Route::new(routes!(exports::feedback), Host, Free),
        Route::new(routes!(exports::delete), Host, Free),
        Route::new(routes!(ws::live), Viewer, Free),
        Route::new(routes!(ws::watch), Public, Free),
        Route::new(routes!(sharing::access), Viewer, Free),
        Route::new(routes!(sharing::invitations), Viewer, Free),
        Route::new(routes!(sharing::join), Anyone, Free),
        Route::new(routes!(sharing::replace_key), Host, Free),
        Route::new(routes!(players::list), Host, Free),
        Route::new(routes!(players::add), Player, Free),
        Route::new(routes!(players::clear), Host, Free),
        Route::new(routes!(players::replace_key), Host, Free),
        Route::new(routes!(players::remove), Host, Free),
        Route::new(routes!(returns::ask), Player, Free),
        Route::new(routes!(returns::claim), Player, Free),
        Route::new(routes!(returns::list), Host, Free),
        Route::new(routes!(returns::decide), Host, Free),
        Route::new(routes!(drafts::list), PersonalKey, Free),
        Route::new(routes!(drafts::keep), PersonalKey, Free),
        Route::new(routes!(classes::list), Host, Free),
        Route::new(routes!(classes::create), Host, Free),
        Route::new(routes!(classes::change), Host, Free),
        Route::new(routes!(classes::delete), Host, Free),
        Route::new(routes!(metrics::metrics), Host, Free),
        Route::new(routes!(health), Anyone, Free),
    ]
}

/// The manual and the reference, which are not in the OpenAPI file. Anyone may read them.
const PUBLIC_PAGES: [&str; 4] = ["/docs", "/api/openapi.json", "/api/docs", "/api/docs/"];

/// A row of the table.
struct Route {
    handler: UtoipaMethodRouter<App>,
    policy: Policy,
}

impl Route {
    fn new(handler: UtoipaMethodRouter<App>, access: Access, queue: Queue) -> Self {
        Self { handler, policy: Policy { access, queue } }
    }
}

/// Returns all routes, and the policy of each. `root` is the path in front of them, as callers see it.
pub fn all(root: &str) -> (Router<App>, Policies) {
    let (mut api, mut policies) = (OpenApiRouter::with_openapi(Api::openapi()), Policies::default());
    for Route { mut handler, policy } in table() {
        for (method, path, operation) in reference::operations(&mut handler.1) {
            policies.insert(method, path, policy);
            reference::complete_operation(operation, policy.access);
        }
        api = api.routes(handler);
    }
    for path in PUBLIC_PAGES {
        policies.insert(Method::GET, path, Policy { access: Access::Anyone, queue: Queue::Free });
    }
    let (api, openapi) = api.split_for_parts();
    (api.merge(reference::routes(openapi, root)).merge(page::routes()), policies)
}

/// Says that the server is up
#[utoipa::path(get, path = "/healthz", tag = "server", responses((status = OK, description = "It is", body = str)))]
pub async fn health() -> &'static str {
    "ok\n"
}
