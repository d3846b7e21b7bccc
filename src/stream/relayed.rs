//! Frames on their way to a relay: each tile's diff or keyframe, as pages get them, and the heading when it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::patch::Patch;
use super::{Frame, Heading, Publisher, TileKey};
use crate::protocol::FrameStatus;
use crate::sim::View;

/// One frame, encoded for a relay that has had the one before it.
#[derive(Serialize, Deserialize)]
pub struct RelayFrame {
    /// Whether the frame builds on no earlier one.
    is_whole: bool,
    heading: Option<Heading>,
    status: FrameStatus,
    /// All tiles that are watched, each with what has changed.
    tiles: Vec<(TileKey, Option<Bytes>)>,
}

/// The owner's encoder of frames for relays. A new one starts with keyframes.
#[derive(Default)]
pub struct RelayEncoder {
    /// The last frame, and which of its tiles were sent, in order.
    sent: Option<(Arc<Frame>, Vec<TileKey>)>,
}

impl RelayEncoder {
    pub fn encode(&mut self, frame: &Arc<Frame>, watched: &BTreeSet<TileKey>) -> RelayFrame {
        let sent = self.sent.take().filter(|(before, _)| before.epoch == frame.epoch);
        let held = |key: &TileKey| {
            sent.as_ref().filter(|(_, keys)| keys.binary_search(key).is_ok()).map_or(0, |(before, _)| before.sequence)
        };
        let wanted = frame.all_tiles().iter().filter(|(key, _)| watched.contains(key));
        let tiles = Vec::from_iter(wanted.map(|(key, tile)| (*key, tile.update_from(held(key)).cloned())));
        let is_known = sent.as_ref().is_some_and(|(before, _)| before.heading == frame.heading);
        self.sent = Some((frame.clone(), tiles.iter().map(|(key, _)| *key).collect()));
        RelayFrame {
            is_whole: sent.is_none(),
            heading: (!is_known).then(|| frame.heading.clone()),
            status: frame.status.clone(),
            tiles,
        }
    }
}

/// A relay's decoder, which keeps the tiles' cells and makes frames of its own from them.
#[derive(Default)]
pub struct RelayDecoder {
    heading: Option<Heading>,
    views: BTreeMap<TileKey, View>,
    publisher: Publisher,
}

impl RelayDecoder {
    /// Makes a frame of the `watched` tiles. Returns `None` if `relayed` builds on a frame that is missing.
    pub fn apply(&mut self, relayed: RelayFrame, follows_the_last: bool, watched: &[TileKey]) -> Option<Arc<Frame>> {
        let RelayFrame { is_whole, heading, mut status, tiles } = relayed;
        (is_whole || follows_the_last).then_some(())?;
        self.heading = heading.or(self.heading.take());
        let (heading, mut before) = (self.heading.clone()?, std::mem::take(&mut self.views));
        status.counts.resize(heading.stats.len(), 0.0);
        for (key, change) in tiles {
            let view = match change {
                Some(change) => Patch::read(&mut &change[..])?.apply(before.remove(&key).map(|view| view.ground))?,
                None => before.remove(&key)?,
            };
            self.views.insert(key, view);
        }
        let here = Vec::from_iter(watched.iter().copied().filter(|key| self.views.contains_key(key)));
        let look = |keys: &[TileKey]| keys.iter().map(|key| self.views[key].clone()).collect();
        Some(self.publisher.publish(heading, status, &here, true, look))
    }
}
