//! Opening the live socket.

use std::time::Duration;

use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::extract::{InQuery, Named, Tick, World, read_view};
use super::places::Place;
use super::session::Session;
use super::{App, wire};
use crate::access::{Pass, Role};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    #[default]
    Binary,
    Json,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LiveQuery {
    /// Scripts use "json". The binary form is the page's own.
    #[serde(default)]
    #[param(inline)]
    format: Form,
    /// x,y,width,height, at most 1,024 a side. The top-left 256 x 256 cells if left out.
    view: Option<String>,
}

/// Streams the world over a WebSocket: the whole view first, then only what changed
#[utoipa::path(get, path = "/api/worlds/{name}/live", tag = "worlds", params(Named, LiveQuery),
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")))]
pub async fn live(
    State(app): State<App>,
    pass: Pass,
    World(world): World,
    InQuery(query): InQuery<LiveQuery>,
    request: Request,
) -> Result<Response> {
    let view =
        query.view.as_deref().map(|view| read_view(view, LIMITS.json_view_side)).transpose()?.unwrap_or_default();
    // First, since a browser hides why a socket was refused, and the page asks again without one.
    let seat = take_seat(&app, pass.role)?;
    let (response, upgrade) = wire::accept(request)?;
    let tick = Tick(world.tick());
    tokio::spawn(async move {
        let (Some(socket), tasks) = (wire::open(upgrade).await, app.tasks.clone()) else { return };
        let session = Session::new(app, socket, &world, view, query.format, pass.role);
        // A task of its own, so that the one that made the upgrade is freed.
        tasks.spawn(session.run(pass.ended, world.ended(), seat));
    });
    Ok((tick, response).into_response())
}

fn take_seat(app: &App, role: Role) -> Result<Place> {
    app.seats.take().or_else(|| app.seats.take_spare().filter(|_| role == Role::Host)).ok_or_else(|| {
        let detail = format!("This server is full: it takes {} viewers (--max-viewers).", app.seats.count);
        Code::TooManyViewers.because(detail).retry_in(Duration::from_secs(10))
    })
}
