//! The feed: all that sockets know of a world. Viewers say what they watch, and get the newest frame.

pub mod broadcast;
mod budget;
pub mod fanout;
pub mod presence;
pub mod relayed;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use fanout::{FanoutGroup, Listener};
use parking_lot::{Mutex, MutexGuard};
use presence::{Person, Presence, shown_people};
use relayed::RelayAudience;
use tokio::sync::{Notify, watch};

use crate::limits::LIMITS;
use crate::stream::{Frame, TileKey, Tiles};

/// A world's newest frame, or `None` while nobody watches.
pub type LatestFrame = Option<Arc<Frame>>;

/// The meeting point of a world and its viewers. It holds the newest frame, and who watches what.
pub struct Feed {
    frames: watch::Receiver<LatestFrame>,
    audience: Mutex<Audience>,
    audience_changed: Notify,
}

/// All who watch a world, here and behind relays.
#[derive(Default)]
struct Audience {
    viewers: usize,
    /// How many watch each tile.
    tiles: BTreeMap<TileKey, usize>,
    groups: Vec<Weak<FanoutGroup>>,
    /// Those who have said something of themselves, by viewer id.
    people: BTreeMap<u64, Person>,
    /// The viewers behind each relay, by the id of its subscription.
    relays: BTreeMap<u64, RelayAudience>,
    last_id: u64,
    /// How often a viewer has asked for tiles.
    looks: u64,
}

impl Feed {
    /// Makes a feed, and the sender of its frames. The feed ends when the sender is dropped.
    pub fn new() -> (watch::Sender<LatestFrame>, Arc<Self>) {
        let (sender, frames) = watch::channel(None);
        (sender, Arc::new(Self { frames, audience: Mutex::default(), audience_changed: Notify::new() }))
    }

    /// Adds a viewer of these tiles. A listener is offered each frame. Without one, the viewer asks for them.
    pub fn join(self: &Arc<Self>, tiles: Tiles, listener: Option<Weak<dyn Listener>>) -> Viewer {
        // The present frame may be stale. Joining makes the actor send a new one.
        let mut frames = self.frames.clone();
        frames.mark_unchanged();
        let group = listener.map(|listener| {
            let group = FanoutGroup::with_room(&mut self.audience().groups, &frames);
            group.add(listener);
            group
        });
        self.audience().viewers += 1;
        let id = self.next_id();
        let mut viewer = Viewer { feed: self.clone(), id, frames, tiles: Tiles::default(), _group: group };
        viewer.watch(tiles);
        viewer
    }

    pub(super) fn next_id(&self) -> u64 {
        let mut audience = self.audience();
        audience.last_id += 1;
        audience.last_id
    }

    /// Sets or removes one relay's viewers.
    pub(super) fn set_relay_audience(&self, id: u64, relayed: Option<RelayAudience>) {
        let relays = &mut self.audience().relays;
        if relays.remove(&id) != relayed {
            self.audience_changed.notify_one();
        }
        relays.extend(relayed.map(|relayed| (id, relayed)));
    }

    pub(super) fn tiles_of_relay(&self, id: u64) -> Vec<TileKey> {
        self.audience().relays.get(&id).map(|relayed| relayed.tiles.clone()).unwrap_or_default()
    }

    /// Returns this feed's own viewers, for a relay to tell the owner of.
    pub fn own_audience(&self) -> RelayAudience {
        let Audience { viewers, tiles, people, looks, .. } = &*self.audience();
        RelayAudience {
            viewers: *viewers,
            tiles: tiles.keys().copied().collect(),
            people: shown_people(people.values()),
            looks: *looks,
        }
    }

    pub(super) fn frames(&self) -> watch::Receiver<LatestFrame> {
        self.frames.clone()
    }

    pub fn viewers(&self) -> usize {
        let audience = self.audience();
        audience.viewers + audience.relays.values().map(|relayed| relayed.viewers).sum::<usize>()
    }

    /// Whether no page has skipped a frame since this was last asked. That is not known of those behind a relay.
    fn did_all_keep_up(&self) -> bool {
        let audience = self.audience();
        let lagging = audience.groups.iter().filter_map(Weak::upgrade).filter(|group| group.take_lag()).count();
        lagging == 0 && audience.relays.is_empty()
    }

    /// Returns every tile that someone watches, here or behind a relay.
    pub fn watched(&self) -> Vec<TileKey> {
        let audience = self.audience();
        let relayed = audience.relays.values().flat_map(|relayed| &relayed.tiles);
        BTreeSet::from_iter(audience.tiles.keys().chain(relayed)).into_iter().copied().collect()
    }

    pub(super) fn presence(&self, is_locked: bool) -> Presence {
        let audience = self.audience();
        Presence::of(
            audience.people.values().chain(audience.relays.values().flat_map(|relayed| &relayed.people)),
            is_locked,
        )
    }

    /// Waits until someone joins, leaves or looks elsewhere.
    pub async fn audience_changed(&self) {
        self.audience_changed.notified().await;
    }

    fn audience(&self) -> MutexGuard<'_, Audience> {
        self.audience.lock()
    }
}

/// One viewer's membership of a feed, which ends when it is dropped.
pub struct Viewer {
    feed: Arc<Feed>,
    id: u64,
    frames: watch::Receiver<LatestFrame>,
    tiles: Tiles,
    _group: Option<Arc<FanoutGroup>>,
}

impl Viewer {
    pub fn newest(&self) -> LatestFrame {
        self.frames.borrow().clone()
    }

    /// Changes what the others are told of this viewer.
    pub fn tell(&self, change: impl FnOnce(&mut Person)) {
        change(self.feed.audience().people.entry(self.id).or_default());
        self.feed.audience_changed.notify_one();
    }

    /// Replaces the tiles that this viewer watches.
    pub fn watch(&mut self, tiles: Tiles) {
        let mut audience = self.feed.audience();
        audience.looks += 1;
        for key in tiles.keys() {
            *audience.tiles.entry(key).or_default() += 1;
        }
        for key in std::mem::replace(&mut self.tiles, tiles).keys() {
            if let Some(watchers) = audience.tiles.remove(&key).filter(|&watchers| watchers > 1) {
                audience.tiles.insert(key, watchers - 1);
            }
        }
        self.feed.audience_changed.notify_one();
    }

    /// Whether this world's viewers watch more different tiles than they may. Only the plane has so many.
    pub fn is_crowded(&self) -> bool {
        self.feed.audience().tiles.len() > LIMITS.watched_tiles
    }

    /// Waits for the newest frame that this viewer has not had. Returns `None` once the world is gone.
    pub async fn next_frame(&mut self) -> Option<Arc<Frame>> {
        loop {
            self.frames.changed().await.ok()?;
            let newest = self.frames.borrow_and_update().clone();
            if let Some(frame) = newest.filter(|frame| frame.covers(self.tiles)) {
                return Some(frame);
            }
        }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.feed.audience().viewers -= 1;
        self.feed.audience().people.remove(&self.id);
        self.watch(Tiles::default());
    }
}
