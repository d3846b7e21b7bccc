//! A relay's side: a feed for each world that is watched here, filled from NATS.
//!
//! The relay keeps the tiles' cells, and makes frames of its own from them. So its viewers need not know of a lost
//! message, nor of an owner that has started again.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::task::unconstrained;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::WorldId;
use super::export::{Interest, InterestReply, MessageId, PieceHeader};
use crate::limits::LIMITS;
use crate::live::{Feed, LatestFrame};
use crate::nats::{Bus, unpack};
use crate::stream::RelayDecoder;

/// The owner hears of pointers and newcomers at most this often.
const INTEREST_INTERVAL: Duration = Duration::from_millis(30);

/// A relay's imports: one for each world that is watched here.
pub struct Imports {
    bus: Bus,
    id: u64,
    stop: CancellationToken,
    worlds: Mutex<BTreeMap<WorldId, Weak<Import>>>,
}

/// One world's feed on a relay, shared by its viewers there.
struct Import {
    feed: Arc<Feed>,
    /// A token that is cancelled when the world is deleted, or the last lease is dropped.
    ended: CancellationToken,
    /// A token for each key in use, which is cancelled when the owner no longer takes that key.
    keys: Mutex<BTreeMap<Option<String>, Arc<CancellationToken>>>,
}

/// A viewer's hold on an import, which keeps it going while the viewer watches.
pub struct ImportLease {
    import: Arc<Import>,
    key_ended: Arc<CancellationToken>,
}

impl ImportLease {
    pub fn feed(&self) -> &Arc<Feed> {
        &self.import.feed
    }

    /// Makes the lease end when the owner no longer takes the key with which its viewer was let in.
    pub fn tie_to_key(&mut self, key: Option<String>) {
        self.key_ended = self.import.keys.lock().entry(key).or_default().clone();
    }

    pub fn key_ended(&self) -> CancellationToken {
        (*self.key_ended).clone()
    }

    pub fn world_ended(&self) -> CancellationToken {
        self.import.ended.clone()
    }
}

impl Drop for Import {
    fn drop(&mut self) {
        self.ended.cancel();
    }
}

impl Imports {
    pub fn new(bus: Bus, stop: CancellationToken) -> Self {
        Self { bus, id: rand::random(), stop, worlds: Mutex::default() }
    }

    /// Gives a lease to a viewer whom the owner has let in, and starts the import if need be.
    pub fn lease(&self, world: &WorldId) -> ImportLease {
        let mut worlds = self.worlds.lock();
        let import =
            worlds.get(world).and_then(Weak::upgrade).filter(|import| !import.ended.is_cancelled()).unwrap_or_else(
                || {
                    let import = self.begin(world);
                    worlds.retain(|_, import| import.strong_count() > 0);
                    worlds.insert(world.clone(), Arc::downgrade(&import));
                    import
                },
            );
        ImportLease { import, key_ended: Arc::default() }
    }

    fn begin(&self, world: &WorldId) -> Arc<Import> {
        let ((frames, feed), ended) = (Feed::new(), self.stop.child_token());
        let import = Arc::new(Import { feed: feed.clone(), ended: ended.clone(), keys: Mutex::default() });
        let (bus, world, held, gap) = (self.bus.clone(), world.clone(), Mutex::default(), Notify::new());
        let task = ImportTask { bus, relay: self.id, world, feed, import: Arc::downgrade(&import), held, gap };
        tokio::spawn(async move {
            ended.run_until_cancelled(task.run(frames)).await;
            let _ = task.send_interest(Interest { crowd: Default::default(), ..task.interest(Vec::new()) }).await;
        });
        import
    }
}

/// The task that fills an import's feed from NATS, and tells the owner what is watched.
struct ImportTask {
    bus: Bus,
    relay: u64,
    world: WorldId,
    feed: Arc<Feed>,
    import: Weak<Import>,
    held: Mutex<Option<MessageId>>,
    /// A signal that a message is missing.
    gap: Notify,
}

impl ImportTask {
    async fn run(&self, frames: watch::Sender<LatestFrame>) {
        // Subscribing comes first, so that no frame is asked for before it can arrive.
        if let Ok(pieces) = self.bus.client.subscribe(self.bus.frames_subject(self.world.class, &self.world.name)).await
        {
            tokio::join!(self.listen(pieces, frames), self.keep_sending_interest());
        }
    }

    async fn listen(&self, mut pieces: async_nats::Subscriber, frames: watch::Sender<LatestFrame>) {
        let (mut decoder, mut message, mut awaited, mut late) = (RelayDecoder::default(), Vec::new(), None, 0);
        loop {
            let waiting = unconstrained(pieces.next()).now_or_never();
            late = if waiting.is_some() { late } else { 0 };
            let next = if let Some(next) = waiting { next } else { pieces.next().await };
            let Some(async_nats::Message { payload: mut bytes, .. }) = next else { return };
            let Some(PieceHeader { id, piece, pieces }) = PieceHeader::take_from(&mut bytes) else { continue };
            if piece == 0 {
                message.clear();
            } else if awaited != Some((id, piece)) {
                continue;
            }
            message.extend_from_slice(&bytes);
            awaited = Some((id, piece + 1));
            late += u32::from(piece + 1 == pieces);
            // A relay that cannot keep up skips to the present, and then finds the gap.
            if piece + 1 < pieces || late > LIMITS.frames_per_second {
                continue;
            }
            let (follows, watched) = (*self.held.lock() == Some(id.wrapping_sub(1)), self.feed.watched());
            let frame = tokio::task::block_in_place(|| decoder.apply(unpack(&message)?, follows, &watched));
            *self.held.lock() = frame.is_some().then_some(id);
            match frame {
                Some(frame) => drop(frames.send_replace(Some(frame))),
                None => self.gap.notify_one(),
            }
        }
    }

    /// Sends the owner this relay's interest, again and again. While the owner is away, the viewers keep their last
    /// frame.
    async fn keep_sending_interest(&self) -> Option<()> {
        loop {
            let (keys, tokens) = self.keys_in_use()?;
            if let Some(InterestReply { is_deleted, valid }) = self.send_interest(self.interest(keys)).await {
                tokens.iter().zip(valid).filter(|(_, is_valid)| !is_valid).for_each(|(token, _)| token.cancel());
                if is_deleted {
                    self.import.upgrade()?.ended.cancel();
                }
            }
            sleep(INTEREST_INTERVAL).await;
            let news = async {
                tokio::select! {
                    () = self.feed.audience_changed() => {}
                    () = self.gap.notified() => {}
                }
            };
            // It asks sooner until the first frame is here, since the owner sends keyframes only so often.
            let _ = timeout(LIMITS.nats_beat / if self.held.lock().is_some() { 1 } else { 8 }, news).await;
        }
    }

    fn keys_in_use(&self) -> Option<(Vec<Option<String>>, Vec<CancellationToken>)> {
        let import = self.import.upgrade()?;
        let mut keys = import.keys.lock();
        keys.retain(|_, token| Arc::strong_count(token) > 1 && !token.is_cancelled());
        Some(keys.iter().map(|(key, token)| (key.clone(), (**token).clone())).unzip())
    }

    fn interest(&self, keys: Vec<Option<String>>) -> Interest {
        Interest {
            relay: self.relay,
            world: self.world.clone(),
            crowd: self.feed.own_audience(),
            keys,
            held: *self.held.lock(),
        }
    }

    async fn send_interest(&self, interest: Interest) -> Option<InterestReply> {
        self.bus.ask("interest", &interest).await.ok()
    }
}
