//! Opening the live socket.

use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::App;
use super::extract::{InQuery, Named, Tick, World};
use super::places::Place;
use super::session::{Cursor, Session};
use crate::access::{Pass, Role};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result, quoted};
use crate::stream::Rectangle;

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Form {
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
    upgrade: std::result::Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let view = query.view.as_deref().map(read_view).transpose()?.unwrap_or_default();
    // First, since a browser hides why a socket was refused, and the page asks again without one.
    let seat = take_seat(&app, pass.role)?;
    let upgrade = upgrade.map_err(|why| Code::BadRequest.because(format!("Open this as a WebSocket. {why}.")))?;
    let cursor = match query.format {
        Form::Binary => Cursor::binary(),
        Form::Json => Cursor::json(view, &app),
    };
    let tick = Tick(world.tick());
    // The default buffers would cost 136 KiB a viewer.
    let upgrade = upgrade
        .protocols(["biotope"])
        .read_buffer_size(1024)
        .write_buffer_size(0)
        .max_message_size(LIMITS.incoming_message_bytes)
        .max_frame_size(LIMITS.incoming_message_bytes);
    let response = upgrade.on_upgrade(move |socket| async move {
        let tasks = app.tasks.clone();
        // A task of its own, so that the larger one that made the upgrade is freed.
        tasks.spawn(Session::new(app, socket, world.join(view.tiles()), cursor).run(pass, seat));
    });
    Ok((tick, response).into_response())
}

fn read_view(text: &str) -> Result<Rectangle> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, width, height]) => Rectangle { x, y, width, height, level: 0 }.check(LIMITS.json_view_side),
        _ => Err(Code::BadRequest.because(format!("view must be x,y,width,height, not {}.", quoted(text)))),
    }
}

fn take_seat(app: &App, role: Role) -> Result<Place> {
    app.seats.take().or_else(|| app.seats.take_spare().filter(|_| role == Role::Host)).ok_or_else(|| {
        let detail = format!("This server is full: it takes {} viewers (--max-viewers).", app.seats.count);
        Code::TooManyViewers.because(detail).retry_in(Duration::from_secs(10))
    })
}
