//! The live socket. It reads only the world's feed, and queues nothing.

use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, WebSocketUpgrade, close_code};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::time::{Instant, interval_at, timeout};
use tokio_util::sync::CancellationToken;
use utoipa::{IntoParams, ToSchema};

use super::App;
use super::extract::{InQuery, Named, Tick, World};
use crate::limits::LIMITS;
use crate::live::Viewer;
use crate::refusal::{Code, Result, quoted};
use crate::stream::{BinaryCursor, Frame, JsonCursor, Rectangle};

/// The close code for a world that was deleted.
const GONE: u16 = 4404;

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
    World(world): World,
    InQuery(query): InQuery<LiveQuery>,
    upgrade: std::result::Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let view = query.view.as_deref().map(read_view).transpose()?.unwrap_or_default();
    let upgrade = upgrade.map_err(|why| Code::BadRequest.because(format!("Open this as a WebSocket. {why}.")))?;
    let cursor = match query.format {
        Form::Binary => Cursor::Binary(BinaryCursor::default()),
        Form::Json => Cursor::Json(Some(JsonCursor::new(view))),
    };
    let tick = Tick(world.glance().tick);
    // The default buffers would cost 136 KiB a viewer.
    let upgrade = upgrade
        .protocols(["biotope"])
        .read_buffer_size(1024)
        .write_buffer_size(0)
        .max_message_size(LIMITS.incoming_message_bytes)
        .max_frame_size(LIMITS.incoming_message_bytes);
    let response = upgrade.on_upgrade(move |socket| {
        let session = Session { socket, viewer: world.join(view.tiles()), cursor, heard: Instant::now() };
        app.tasks.track_future(session.run(app.stop.clone()))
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

/// What the page says.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    /// It has dealt with this many more frames.
    Ack(u32),
    View(Rectangle),
}

enum Cursor {
    Binary(BinaryCursor),
    /// None while it is lent to the blocking pool.
    Json(Option<JsonCursor>),
}

struct Session {
    socket: WebSocket,
    viewer: Viewer,
    cursor: Cursor,
    heard: Instant,
}

/// Why a session ends: with a close code and its reason, or with nobody left to tell.
type Ending = Option<(u16, &'static str)>;
type Flow = std::result::Result<(), Ending>;

impl Session {
    async fn run(mut self, stop: CancellationToken) {
        let ending = stop.run_until_cancelled(self.stream()).await;
        let ending = match ending {
            Some(Err(ending)) if !stop.is_cancelled() => ending,
            _ => Some((close_code::AWAY, "The server is stopping.")),
        };
        let Self { mut socket, viewer, .. } = self;
        drop(viewer);
        let goodbye = async {
            if let Some((code, reason)) = ending {
                socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await.ok()?;
            }
            // Reading on completes the closing handshake, whichever side began it.
            while socket.recv().await?.is_ok() {}
            Some(())
        };
        let _ = timeout(LIMITS.shutdown / 6, goodbye).await;
    }

    async fn stream(&mut self) -> Flow {
        let mut pings = interval_at(Instant::now() + LIMITS.ping_interval, LIMITS.ping_interval);
        pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            let is_ready = !matches!(&self.cursor, Cursor::Binary(cursor) if !cursor.is_ready());
            tokio::select! {
                frame = self.viewer.next_frame(), if is_ready => {
                    self.show(frame.ok_or(Some((GONE, "The world was deleted.")))?).await?;
                }
                message = self.socket.recv() => self.hear(message.and_then(|message| message.ok()).ok_or(None)?)?,
                _ = pings.tick() => self.ping().await?,
            }
        }
    }

    async fn show(&mut self, frame: Arc<Frame>) -> Flow {
        let messages: Vec<Message> = match &mut self.cursor {
            Cursor::Binary(cursor) => {
                let texts = cursor.new_texts(&frame).into_iter().filter_map(|text| Utf8Bytes::try_from(text).ok());
                let pieces = cursor.catch_up(&frame, self.viewer.tiles());
                texts.map(Message::Text).chain(pieces.into_iter().map(Message::Binary)).collect()
            }
            // Comparing and spelling out up to a million cells is too slow for this thread.
            Cursor::Json(home) => {
                let mut cursor = home.take().ok_or(None)?;
                let written = tokio::task::spawn_blocking(move || (cursor.catch_up(&frame), cursor));
                let (text, cursor) = written.await.map_err(|_| None)?;
                *home = Some(cursor);
                text.into_iter().map(Message::text).collect()
            }
        };
        for message in messages {
            self.send(message).await?;
        }
        Ok(())
    }

    fn hear(&mut self, message: Message) -> Flow {
        self.heard = Instant::now();
        let not_understood = Some((close_code::POLICY, "The message was not understood."));
        match (message, &mut self.cursor) {
            (Message::Close(_), _) => return Err(None),
            (Message::Text(text), Cursor::Binary(cursor)) => {
                match serde_json::from_str(&text).map_err(|_| not_understood)? {
                    Request::Ack(frames) => cursor.acknowledge(frames),
                    Request::View(view) => {
                        self.viewer.watch(view.check(LIMITS.binary_view_side).map_err(|_| not_understood)?.tiles());
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    async fn ping(&mut self) -> Flow {
        if self.heard.elapsed() >= LIMITS.silent_socket {
            return Err(Some((close_code::POLICY, "No ping was answered for a minute.")));
        }
        self.send(Message::Ping(Default::default())).await
    }

    async fn send(&mut self, message: Message) -> Flow {
        timeout(LIMITS.silent_socket, self.socket.send(message)).await.ok().and_then(|sent| sent.ok()).ok_or(None)
    }
}
