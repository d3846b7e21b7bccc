//! One viewer's socket: its incoming messages, its pings, and its closing. It reads only the world's feed.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Weak};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::Data;
use tokio_util::sync::CancellationToken;

use super::handshake::{SocketReader, TcpWriter};
use super::writer::SocketWriter;
use super::{SocketGrant, StreamFormat};
use crate::access::Role;
use crate::http::middleware::guard;
use crate::http::slots::Slot;
use crate::http::{ServerState, body};
use crate::limits::LIMITS;
use crate::live::{Listener, Person, Viewer};
use crate::printable::is_unprintable;
use crate::protocol::{ClientMessage, ServerMessage};
use crate::stream::{BinaryCursor, Frame, JsonCursor, Tiles};

/// A close code and its reason.
type Reason = (u16, &'static str);

const STOPPING: Reason = (1001, "The server is stopping.");
const KEY_REPLACED: Reason = (4401, "The key was replaced. Ask the host for a new link.");
const NOT_PUBLIC: Reason = (4401, "The world is no longer public.");
const WORLD_DELETED: Reason = (4404, "The world was deleted.");
const NOT_UNDERSTOOD: Reason = (1008, "The message was not understood.");
const SILENT: Reason = (1008, "No ping was answered for a minute.");
const TOO_CHATTY: Reason = (1008, "A socket may send 200 messages a second.");
const TOO_LONG: Reason = (1009, "A message must be well formed, and at most 4 KiB.");
const NO_MEMORY: Reason = (1013, "The memory for transfers is taken. Ask for a smaller view, or try in 10 s.");
const CROWDED: Reason = (1013, "Too many parts of this world are being watched. Try again later.");

/// Whether a session goes on. An error ends it: with a reason, or with `None` if nobody is left to tell.
type Flow = Result<(), Option<Reason>>;

/// The state of one open socket, which a task of its own drives.
pub struct Session {
    state: Arc<ServerState>,
    reader: SocketReader,
    writer: Arc<SocketWriter>,
    viewer: Viewer,
    /// The cursor for the JSON form. A page's frames go from the feed to the writer without waking its session.
    script: Option<Box<JsonCursor>>,
    /// The viewer's role, or `None` for the public.
    role: Option<Role>,
    /// When the viewer last showed a sign of life.
    last_heard: Instant,
    /// The number of messages since the last ping.
    messages: u32,
}

impl Session {
    pub fn new(
        state: Arc<ServerState>,
        (reader, tcp): (SocketReader, TcpWriter),
        SocketGrant { view, form, role, .. }: SocketGrant,
        join: impl FnOnce(Tiles, Option<Weak<dyn Listener>>) -> Viewer,
    ) -> Box<Self> {
        let (page, script) = match form {
            _ if role.is_none() => (Some(BinaryCursor::for_public(view.tiles())), None),
            StreamFormat::Binary => (Some(BinaryCursor::new(view.tiles())), None),
            StreamFormat::Json => (None, Some(Box::new(JsonCursor::new(view)))),
        };
        let writer = Arc::new(SocketWriter::new(state.clone(), tcp, page));
        let viewer = join(view.tiles(), script.is_none().then(|| Arc::downgrade(&writer) as _));
        Box::new(Self { state, reader, writer, viewer, script, role, last_heard: Instant::now(), messages: 0 })
    }

    /// Serves the socket until it ends, its key is replaced or its world is deleted, and then closes it.
    pub async fn run(mut self: Box<Self>, key_ended: CancellationToken, world_ended: CancellationToken, slot: Slot) {
        let reason = tokio::select! {
            flow = self.exchange_messages() => flow.err().flatten(),
            () = key_ended.cancelled() => Some(KEY_REPLACED),
            () = world_ended.cancelled() => Some(WORLD_DELETED),
        };
        drop(slot);
        let reason = if self.state.stop.is_cancelled() { Some(STOPPING) } else { reason };
        let _ = timeout(LIMITS.shutdown / 6, Box::pin(self.close(reason))).await;
    }

    async fn exchange_messages(&mut self) -> Flow {
        self.check_room()?;
        let mut alarm = pin!(sleep(LIMITS.ping_interval));
        loop {
            let wants_frame = self.script.is_some() && self.writer.lock().is_free();
            tokio::select! {
                frame = self.viewer.next_frame(), if wants_frame => {
                    Box::pin(self.send_json(frame.ok_or(WORLD_DELETED)?)).await?;
                }
                drained = poll_fn(|context| self.writer.lock().poll_drained(context)) => {
                    drained.map_err(|_| None)?;
                    self.last_heard = Instant::now();
                    self.catch_up();
                }
                message = self.reader.next() => self.receive(message.ok_or(None)?.map_err(|_| TOO_LONG)?).await?,
                () = &mut alarm => alarm.as_mut().reset(Box::pin(self.ping()).await?),
            }
        }
    }

    /// Offers the newest frame. A page that was skipped must not wait for the next one, since a paused world has none.
    fn catch_up(&self) {
        if let Some(frame) = self.viewer.newest() {
            self.writer.offer(&frame);
        }
    }

    async fn receive(&mut self, message: Message) -> Flow {
        (self.last_heard, self.messages) = (Instant::now(), self.messages + 1);
        if u64::from(self.messages) > u64::from(LIMITS.incoming_messages_per_second) * LIMITS.ping_interval.as_secs() {
            return Err(Some(TOO_CHATTY));
        }
        match message {
            Message::Close(_) => return Err(None),
            Message::Ping(_) => {
                // Pongs must not pile up for someone who reads nothing.
                let pong = self.take_output().await;
                if self.writer.lock().is_free() {
                    self.writer.lock().send(pong);
                }
            }
            Message::Text(text) if self.script.is_none() => self.handle_text(&text)?,
            _ => {}
        }
        Ok(())
    }

    /// Acts on a [`ClientMessage`].
    fn handle_text(&mut self, text: &str) -> Result<(), Reason> {
        match serde_json::from_str(text).map_err(|_| NOT_UNDERSTOOD)? {
            ClientMessage::Ack(weight) => {
                let was_skipped = self.writer.lock().page.as_mut().ok_or(NOT_UNDERSTOOD)?.acknowledge(weight);
                if was_skipped {
                    self.catch_up();
                }
            }
            ClientMessage::View(view) => {
                let tiles = view.is_allowed().then(|| view.tiles()).ok_or(NOT_UNDERSTOOD)?;
                self.writer.lock().page.as_mut().ok_or(NOT_UNDERSTOOD)?.look_at(tiles);
                self.viewer.watch(tiles);
                self.check_room()?;
            }
            ClientMessage::Hello { id, name } => self.tell(|person, role| {
                (person.profile.id, person.profile.role) = (id, role.name().to_owned());
                person.profile.name =
                    name.replace(is_unprintable, "").trim().chars().take(LIMITS.nickname_chars).collect();
            })?,
            ClientMessage::Pointer(cell) => self.tell(|person, role| {
                (person.pointer, person.is_guest) = (cell.filter(|_| guard::may_point(role)), role != Role::Host);
            })?,
            ClientMessage::Follow(id) => self.tell(|person, _| person.follows = id)?,
            ClientMessage::Ping(_) => {
                self.check_still_public()?;
                self.writer.lock().send_text_if_free(ServerMessage::Pong.encode());
            }
        }
        Ok(())
    }

    /// Changes what the others are told of this viewer. The public can tell them nothing.
    fn tell(&self, change: impl FnOnce(&mut Person, Role)) -> Result<(), Reason> {
        let role = self.role.ok_or(NOT_UNDERSTOOD)?;
        self.viewer.tell(|person| change(person, role));
        Ok(())
    }

    /// Turns the public away from a world that is no longer theirs to see. Their frames have stopped already.
    fn check_still_public(&self) -> Result<(), Reason> {
        let is_private = self.viewer.newest().is_some_and(|frame| !frame.heading.is_public());
        if self.role.is_none() && is_private { Err(NOT_PUBLIC) } else { Ok(()) }
    }

    /// Turns away a guest whose view is more than the world has room for.
    fn check_room(&self) -> Result<(), Reason> {
        if self.role != Some(Role::Host) && self.viewer.is_crowded() { Err(CROWDED) } else { Ok(()) }
    }

    /// Pings the viewer, or fails if it has been silent for too long. Returns when to check again.
    async fn ping(&mut self) -> Result<Instant, Reason> {
        self.messages = 0;
        self.check_still_public()?;
        // A viewer cannot answer a ping that waits behind a long frame. The writer gives up if that frame does not
        // move.
        if !self.writer.lock().is_free() {
            return Ok(Instant::now() + LIMITS.ping_interval);
        }
        if self.last_heard.elapsed() >= LIMITS.silent_socket {
            return Err(SILENT);
        }
        self.send(Message::Ping(Bytes::new())).await;
        Ok((Instant::now() + LIMITS.ping_interval).min(self.last_heard + LIMITS.silent_socket))
    }

    async fn send(&mut self, message: Message) {
        let _ = self.reader.feed(message).await;
        let output = self.take_output().await;
        self.writer.lock().send(output);
    }

    /// Takes the bytes that tungstenite has written. It writes to memory, so it can fail only by being closed.
    async fn take_output(&mut self) -> Bytes {
        let _ = self.reader.flush().await;
        std::mem::take(self.reader.get_mut().writer_mut()).into()
    }

    /// Sends a frame as JSON. Comparing and encoding up to a million cells is too slow for a socket's thread, so a
    /// blocking thread does it.
    async fn send_json(&mut self, frame: Arc<Frame>) -> Flow {
        let (mut cursor, queues) = (self.script.take().ok_or(None)?, &self.state.queues);
        let place = if cursor.is_large(&frame) { &queues.large_frames } else { &queues.small_frames }.enter().await;
        let written = tokio::task::spawn_blocking(move || (cursor.catch_up(&frame), cursor, drop(place)));
        let (text, cursor, ()) = written.await.map_err(|_| None)?;
        self.script = Some(cursor);
        let (Some(text), mut claim) = (text, self.state.transfers.claim()) else { return Ok(()) };
        if text.len() > body::SMALL && !claim.grow_to(text.len(), self.state.guests_transfers()) {
            return Err(Some(NO_MEMORY));
        }
        self.writer.lock().send_frame(Data::Text, &[body::claimed(text, claim)]);
        Ok(())
    }

    async fn close(mut self: Box<Self>, reason: Option<Reason>) {
        self.writer.lock().page = None;
        let frame = reason.map(|(code, reason)| CloseFrame { code: code.into(), reason: reason.into() });
        self.send(Message::Close(frame)).await;
        drop(self.viewer);
        let _ = poll_fn(|context| self.writer.lock().poll_flush(context)).await;
        // Reading on completes the closing handshake, whichever side began it.
        while let Some(Ok(_)) = self.reader.next().await {}
    }
}
