//! One viewer's socket. It reads only the world's feed, and queues nothing.

use std::pin::pin;
use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use futures_util::SinkExt;
use serde::Deserialize;
use tokio::time::{Instant, sleep, timeout};

use super::places::Place;
use super::{App, body};
use crate::access::Pass;
use crate::limits::LIMITS;
use crate::live::{Claim, Viewer};
use crate::stream::{BinaryCursor, Frame, JsonCursor, Rectangle};

/// A close code and its reason.
type Reason = (u16, &'static str);

const STOPPING: Reason = (close_code::AWAY, "The server is stopping.");
const KEY_REPLACED: Reason = (4401, "The key was replaced. Ask the host for a new link.");
const WORLD_DELETED: Reason = (4404, "The world was deleted.");
const NOT_UNDERSTOOD: Reason = (close_code::POLICY, "The message was not understood.");
const SILENT: Reason = (close_code::POLICY, "No ping was answered for a minute.");
const TOO_CHATTY: Reason = (close_code::POLICY, "A socket may send 200 messages a second.");
const TOO_LONG: Reason = (close_code::SIZE, "A message must be well formed, and at most 4 KiB.");
const NO_MEMORY: Reason =
    (close_code::AGAIN, "The memory for transfers is taken. Ask for a smaller view, or try in 10 s.");

/// Fails when the session ends: with a reason, or with nobody left to tell.
type Flow = Result<(), Option<Reason>>;

/// What the page says.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    /// It has dealt with this many more frames.
    Ack(u32),
    View(Rectangle),
}

pub enum Cursor {
    Binary(BinaryCursor),
    /// The cursor is None while it is lent out. The claim is for the socket's buffer, which never shrinks.
    Json(Option<Box<JsonCursor>>, Claim),
}

impl Cursor {
    pub fn binary() -> Self {
        Self::Binary(BinaryCursor::default())
    }

    pub fn json(view: Rectangle, app: &App) -> Self {
        Self::Json(Some(Box::new(JsonCursor::new(view))), app.transfers.claim())
    }
}

pub struct Session {
    app: App,
    socket: WebSocket,
    viewer: Viewer,
    cursor: Cursor,
    heard: Instant,
    /// Since the last ping.
    messages: u32,
}

impl Session {
    pub fn new(app: App, socket: WebSocket, viewer: Viewer, cursor: Cursor) -> Box<Self> {
        Box::new(Self { app, socket, viewer, cursor, heard: Instant::now(), messages: 0 })
    }

    pub async fn run(mut self: Box<Self>, pass: Pass, seat: Place) {
        // A token of its own, or every frame to every viewer would take one and the same lock.
        let reason = match pass.ended.child_token().run_until_cancelled(self.stream()).await {
            _ if self.app.stop.is_cancelled() => Some(STOPPING),
            Some(flow) => flow.err().flatten(),
            None => Some(KEY_REPLACED),
        };
        drop((self.viewer, seat));
        let _ = timeout(LIMITS.shutdown / 6, Box::pin(close(self.socket, reason))).await;
    }

    async fn stream(&mut self) -> Flow {
        let mut alarm = pin!(sleep(LIMITS.ping_interval));
        loop {
            let is_ready = !matches!(&self.cursor, Cursor::Binary(cursor) if !cursor.is_ready());
            tokio::select! {
                frame = self.viewer.next_frame(), if is_ready => self.show(frame.ok_or(WORLD_DELETED)?).await?,
                message = self.socket.recv() => self.hear(message.ok_or(None)?.map_err(|_| TOO_LONG)?)?,
                () = &mut alarm => {
                    self.ping().await?;
                    alarm.as_mut().reset((Instant::now() + LIMITS.ping_interval).min(self.heard + LIMITS.silent_socket));
                }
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
            Cursor::Json(cursor, claim) => match Box::pin(spell_out(&self.app, cursor, claim, frame)).await? {
                Some(text) => vec![Message::text(text)],
                None => return Ok(()),
            },
        };
        for message in messages {
            self.app.metrics.frame_bytes.inc_by(message.clone().into_data().len() as u64);
            self.send(message).await?;
        }
        self.app.metrics.frames.inc();
        Ok(())
    }

    fn hear(&mut self, message: Message) -> Flow {
        (self.heard, self.messages) = (Instant::now(), self.messages + 1);
        if u64::from(self.messages) > u64::from(LIMITS.incoming_messages_per_second) * LIMITS.ping_interval.as_secs() {
            return Err(Some(TOO_CHATTY));
        }
        match (message, &mut self.cursor) {
            (Message::Close(_), _) => return Err(None),
            (Message::Text(text), Cursor::Binary(cursor)) => match serde_json::from_str(&text) {
                Ok(Request::Ack(frames)) => cursor.acknowledge(frames),
                Ok(Request::View(view)) => {
                    self.viewer.watch(view.check(LIMITS.binary_view_side).map_err(|_| NOT_UNDERSTOOD)?.tiles());
                }
                Err(_) => return Err(Some(NOT_UNDERSTOOD)),
            },
            _ => {}
        }
        Ok(())
    }

    async fn ping(&mut self) -> Flow {
        if self.heard.elapsed() >= LIMITS.silent_socket {
            return Err(Some(SILENT));
        }
        self.messages = 0;
        self.send(Message::Ping(Default::default())).await
    }

    /// The stream itself gives up on a reader who takes nothing.
    async fn send(&mut self, message: Message) -> Flow {
        SinkExt::send(&mut self.socket, message).await.map_err(|_| None)
    }
}

/// Comparing and spelling out up to a million cells is too slow for a socket's thread.
async fn spell_out(
    app: &App,
    home: &mut Option<Box<JsonCursor>>,
    claim: &mut Claim,
    frame: Arc<Frame>,
) -> Result<Option<String>, Option<Reason>> {
    let mut cursor = home.take().ok_or(None)?;
    let place = if cursor.is_large(&frame) { &app.lanes.large_frames } else { &app.lanes.small_frames }.enter().await;
    let written = tokio::task::spawn_blocking(move || (cursor.catch_up(&frame), cursor, drop(place)));
    let (text, cursor, ()) = written.await.map_err(|_| None)?;
    *home = Some(cursor);
    let length = text.as_ref().map_or(0, String::len);
    if length > body::SMALL && !claim.grow_to(length, app.guests_transfers()) {
        return Err(Some(NO_MEMORY));
    }
    Ok(text)
}

async fn close(mut socket: WebSocket, reason: Option<Reason>) -> Option<()> {
    if let Some((code, reason)) = reason {
        socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await.ok()?;
    }
    // Reading on completes the closing handshake, whichever side began it.
    while socket.recv().await?.is_ok() {}
    Some(())
}
