//! The writing end of a socket. It never waits, so one loop can write a frame to many.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use bytes::{Buf, Bytes};
use parking_lot::{Mutex, MutexGuard};
use tokio::io::AsyncWrite;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::handshake::TcpWriter;
use crate::http::ServerState;
use crate::live::Listener;
use crate::stream::{BinaryCursor, Frame};

/// Up to this size, copying a message's parts together costs less than writing each.
const SMALL_BYTES: usize = 16 * 1024;
const HEADER_BYTES: usize = 10;

/// The writing end of a socket, which its session shares with the feed's fanout.
pub struct SocketWriter(Mutex<WriterState>);

/// What a [`SocketWriter`] holds behind its lock.
pub struct WriterState {
    state: Arc<ServerState>,
    writer: TcpWriter,
    /// The page's cursor. It is `None` for the JSON form, whose session makes its frames.
    pub page: Option<BinaryCursor>,
    /// What the kernel has not taken yet. No frame is added until it has.
    unsent: VecDeque<Bytes>,
    /// The waker of the session, which writes what is left unsent.
    session: Waker,
}

impl SocketWriter {
    pub fn new(state: Arc<ServerState>, writer: TcpWriter, page: Option<BinaryCursor>) -> Self {
        Self(Mutex::new(WriterState { state, writer, page, unsent: VecDeque::new(), session: Waker::noop().clone() }))
    }

    pub fn lock(&self) -> MutexGuard<'_, WriterState> {
        self.0.lock()
    }
}

impl Listener for SocketWriter {
    fn offer(&self, frame: &Frame) -> bool {
        let mut open = self.lock();
        if !open.is_free() || open.page.as_ref().is_some_and(BinaryCursor::is_behind) {
            return false;
        }
        if let Some(update) = open.page.as_mut().and_then(|page| page.catch_up(frame)) {
            update.texts.into_iter().for_each(|text| open.send_message(Data::Text, &[text]));
            open.send_frame(Data::Binary, &update.parts);
        }
        true
    }
}

impl WriterState {
    /// Whether the kernel has taken all that was sent.
    pub fn is_free(&self) -> bool {
        self.unsent.is_empty()
    }

    pub fn send_frame(&mut self, kind: Data, parts: &[Bytes]) {
        self.state.metrics.frames.inc();
        self.send_message(kind, parts);
    }

    /// Sends a text, unless other bytes are still waiting. Nothing must pile up for someone who reads nothing.
    pub fn send_text_if_free(&mut self, text: Bytes) {
        if self.is_free() {
            self.send_message(Data::Text, &[text]);
        }
    }

    fn send_message(&mut self, kind: Data, parts: &[Bytes]) {
        let length: usize = parts.iter().map(Bytes::len).sum();
        self.state.metrics.frame_bytes.inc_by(length as u64);
        let (copied, shared) = if length <= SMALL_BYTES { (parts, &[][..]) } else { (&[][..], parts) };
        let mut first = Vec::with_capacity(HEADER_BYTES + if shared.is_empty() { length } else { 0 });
        let header = FrameHeader { opcode: OpCode::Data(kind), ..FrameHeader::default() };
        header.format(length as u64, &mut first).expect("memory can be written to");
        copied.iter().for_each(|part| first.extend_from_slice(part));
        self.send(first.into());
        shared.iter().for_each(|part| self.send(part.clone()));
    }

    /// Writes what the kernel takes at once, and keeps the rest. An error is left for the session to meet again.
    pub fn send(&mut self, mut bytes: Bytes) {
        if self.is_free() {
            bytes.advance(self.writer.get_ref().try_write(&bytes).unwrap_or(0));
        }
        if !bytes.is_empty() {
            self.unsent.push_back(bytes);
            self.session.wake_by_ref();
        }
    }

    /// Writes what was left unsent. It is ready only when there was something, and now all is out.
    pub fn poll_drained(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        self.session.clone_from(context.waker());
        if self.is_free() { Poll::Pending } else { self.poll_flush(context) }
    }

    pub fn poll_flush(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        while let Some(bytes) = self.unsent.front_mut() {
            match ready!(self.writer.as_mut().poll_write(context, bytes))? {
                0 => return Poll::Ready(Err(ErrorKind::WriteZero.into())),
                written if written < bytes.len() => bytes.advance(written),
                _ => drop(self.unsent.pop_front()),
            }
        }
        Poll::Ready(Ok(()))
    }
}
