//! The owner's side of relays: it hears what they watch, and publishes each frame once, however many watch it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio::time::{Instant, interval};

use super::WorldId;
use crate::limits::LIMITS;
use crate::live::{RelayAudience, RelaySubscription, WorldHandle};
use crate::nats::{Bus, pack};
use crate::stream::{Frame, RelayEncoder};

/// What a relay tells the owner about one world: when its viewers change, and at each beat.
#[derive(Serialize, Deserialize)]
pub struct Interest {
    pub relay: u64,
    pub world: WorldId,
    pub crowd: RelayAudience,
    /// The keys that its viewers came with. `None` stands for no key.
    pub keys: Vec<Option<String>>,
    /// The last message that the relay could use.
    pub held: Option<MessageId>,
}

/// The owner's answer to an [`Interest`].
#[derive(Serialize, Deserialize)]
pub struct InterestReply {
    pub is_deleted: bool,
    /// Whether each of the keys is still valid.
    pub valid: Vec<bool>,
}

/// The number of a frame's message. Each export counts from a random number, so none is mistaken for another's.
pub type MessageId = u64;

/// The header before each piece of a message.
pub struct PieceHeader {
    pub id: MessageId,
    pub piece: u32,
    pub pieces: u32,
}

/// The owner's exports: a task for each world that a relay watches.
pub struct Exports {
    bus: Bus,
    /// The mailbox of each running export, by its world.
    running: Mutex<BTreeMap<WorldId, mpsc::Sender<Interest>>>,
}

impl Exports {
    pub fn new(bus: Bus) -> Self {
        Self { bus, running: Mutex::default() }
    }

    /// Passes an interest to its world's export, which is started if need be. One that is too busy gets the next
    /// beat's.
    pub fn receive(&self, interest: Interest, world: WorldHandle) {
        let mut running = self.running.lock();
        if running.get(&interest.world).is_none_or(mpsc::Sender::is_closed) {
            running.retain(|_, export| !export.is_closed());
            let ((sender, interests), subject) =
                (mpsc::channel(256), self.bus.frames_subject(interest.world.class, &interest.world.name));
            running.insert(interest.world.clone(), sender);
            tokio::spawn(Export::new(self.bus.clone(), subject, world).run(interests));
        }
        let _ = running[&interest.world].try_send(interest);
    }
}

/// The task that publishes one world's frames to relays.
struct Export {
    bus: Bus,
    subject: String,
    world: WorldHandle,
    /// The relays by their ids, each with when it was last heard.
    relays: BTreeMap<u64, (RelaySubscription, Instant)>,
    encoder: RelayEncoder,
    /// The id of the last message.
    id: MessageId,
    /// When the last message went out, and the last one with keyframes.
    sent: Instant,
    sent_whole: Option<Instant>,
}

impl Export {
    fn new(bus: Bus, subject: String, world: WorldHandle) -> Self {
        let (relays, encoder, sent_whole) = Default::default();
        Self {
            bus,
            subject,
            world,
            relays,
            encoder,
            id: u64::from(rand::random::<u32>()) << 31,
            sent: Instant::now(),
            sent_whole,
        }
    }

    /// Publishes frames until the world ends, or no relay has been heard for a while.
    async fn run(mut self, mut interests: mpsc::Receiver<Interest>) {
        let (mut frames, ended, mut beat) = (self.world.frames(), self.world.ended(), interval(LIMITS.nats_beat));
        beat.reset();
        // Whether a frame could not be sent.
        let mut is_behind = false;
        loop {
            tokio::select! {
                () = ended.cancelled() => return,
                changed = frames.changed() => if changed.is_err() { return },
                Some(interest) = interests.recv() => if !self.receive(interest) { continue },
                _ = beat.tick() => {
                    self.relays.retain(|_, (_, heard)| heard.elapsed() < LIMITS.nats_silence);
                    if self.relays.is_empty() { return } else if !is_behind { continue }
                }
            }
            let newest = frames.borrow_and_update().clone();
            is_behind = !self.bus.is_connected();
            if let Some(frame) = newest.filter(|_| !is_behind) {
                self.send(frame).await;
            }
        }
    }

    /// Records a relay's interest, and says whether that relay needs keyframes now.
    fn receive(&mut self, Interest { relay, crowd, held, .. }: Interest) -> bool {
        if crowd.viewers == 0 {
            self.relays.remove(&relay);
            return false;
        }
        let (subscription, heard) =
            self.relays.entry(relay).or_insert_with(|| (self.world.subscription(), Instant::now()));
        subscription.update(crowd);
        *heard = Instant::now();
        // A relay notices a gap at the next message, but after the last one before a pause there is none.
        let is_lost = held.is_none() || (held != Some(self.id) && self.sent.elapsed() > LIMITS.nats_beat);
        let is_due = is_lost && self.sent_whole.is_none_or(|sent| sent.elapsed() > LIMITS.nats_beat / 10);
        if is_due {
            (self.encoder, self.sent_whole) = (RelayEncoder::default(), Some(Instant::now()));
        }
        is_due
    }

    async fn send(&mut self, frame: Arc<Frame>) {
        let tiles = BTreeSet::from_iter(self.relays.values().flat_map(|(subscription, _)| subscription.tiles()));
        let mut encoder = std::mem::take(&mut self.encoder);
        // Keyframes may have to be encoded.
        let encode = move || (pack(&encoder.encode(&frame, &tiles)), encoder);
        let Ok((message, encoder)) = tokio::task::spawn_blocking(encode).await else { return };
        (self.encoder, self.id, self.sent) = (encoder, self.id + 1, Instant::now());
        let pieces = message.chunks(self.bus.piece_bytes());
        for (piece, bytes) in (0..).zip(pieces.clone()) {
            let header = PieceHeader { id: self.id, piece, pieces: pieces.len() as u32 };
            let _ = self.bus.client.publish(self.subject.clone(), header.prefix_to(bytes)).await;
        }
        // While this waits, frames are skipped and not queued.
        let _ = self.bus.client.flush().await;
    }
}

impl PieceHeader {
    /// Returns the piece with this header in front.
    fn prefix_to(&self, piece: &[u8]) -> Bytes {
        let mut message = Vec::with_capacity(16 + piece.len());
        message.put_u64(self.id);
        message.put_u32(self.piece);
        message.put_u32(self.pieces);
        message.put_slice(piece);
        message.into()
    }

    /// Reads the header off the front of a message, which leaves the piece.
    pub fn take_from(message: &mut Bytes) -> Option<Self> {
        Some(Self {
            id: message.try_get_u64().ok()?,
            piece: message.try_get_u32().ok()?,
            pieces: message.try_get_u32().ok()?,
        })
    }
}
