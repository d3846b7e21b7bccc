//! A frame: one moment of a world, as far as anyone watches it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::tile::Tile;
use super::{TileKey, Tiles, binary};
use crate::protocol::FrameStatus;
use crate::sim::{Border, ModelName, Name, Shape, Stat, View};

const TEXTS: usize = 4;
/// The place of the public's message among a heading's texts.
pub(super) const PUBLIC_TEXT: usize = TEXTS - 1;

/// The part of a frame that seldom changes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub shape: Shape,
    pub model: ModelName,
    /// The cell's value for each index of the palette, and the name for each row of the legend.
    pub values: Vec<u8>,
    pub things: Vec<Name>,
    pub stats: Vec<Stat>,
    /// The messages that tell the page about the world, its curve, and who else is there. The last is all that the
    /// public is told, and is empty unless the world is public.
    pub texts: [Bytes; TEXTS],
}

impl Heading {
    pub fn is_public(&self) -> bool {
        !self.texts[PUBLIC_TEXT].is_empty()
    }

    /// Whether the tiles that were made under one heading are of use under the other.
    fn has_tiles_like(&self, other: &Self) -> bool {
        let outline = |Self { shape, model, values, .. }: &Self| {
            (shape.size(), shape.border == Border::Endless, *model, values.len())
        };
        outline(self) == outline(other)
    }
}

/// One moment of a world, with the tiles that are watched. It is identified by its epoch and sequence, since edits and
/// restarts can repeat a tick.
pub struct Frame {
    /// A number that rises when the world's size, model or palette changes, which makes all earlier tiles useless.
    pub epoch: u32,
    pub sequence: u32,
    pub heading: Heading,
    pub status: FrameStatus,
    /// The start of the frame's binary message.
    pub(super) head: Bytes,
    /// The sequence numbers of the frames in which the heading's texts last changed.
    pub(super) text_versions: [u32; TEXTS],
    tiles: BTreeMap<TileKey, Arc<Tile>>,
}

impl Frame {
    /// Whether the frame has all of these tiles that lie in the world, as it does if it was made after they were asked
    /// for.
    pub fn covers(&self, tiles: Tiles) -> bool {
        tiles.keys().all(|key| self.tiles.contains_key(&key) || !key.is_in(self.heading.shape))
    }

    pub(super) fn tiles(&self, tiles: Tiles) -> impl Iterator<Item = (TileKey, &Arc<Tile>)> {
        tiles.keys().filter_map(|key| Some((key, self.tiles.get(&key)?)))
    }

    pub(super) fn all_tiles(&self) -> &BTreeMap<TileKey, Arc<Tile>> {
        &self.tiles
    }

    /// Returns the bytes that the frame costs a viewer who watches everything and has kept up.
    pub fn diff_bytes(&self) -> usize {
        self.tiles.values().filter(|tile| tile.version == self.sequence).map(|tile| tile.diff_bytes()).sum()
    }
}

/// Makes a world's frames, and keeps the tiles that have not changed.
#[derive(Default)]
pub struct Publisher {
    epoch: u32,
    sequence: u32,
    last: Option<Arc<Frame>>,
}

impl Publisher {
    /// Makes the next frame of the `watched` tiles. `look` gives the views of those that the world has. Unless the
    /// world `has_changed` since the last frame, it is asked only for tiles that were not in that.
    pub fn publish(
        &mut self,
        heading: Heading,
        status: FrameStatus,
        watched: &[TileKey],
        has_changed: bool,
        look: impl FnOnce(&[TileKey]) -> Vec<View>,
    ) -> Arc<Frame> {
        // 0 stands for "no base" on the wire.
        self.sequence = self.sequence.wrapping_add(1).max(1);
        let last = self.last.take().filter(|last| last.heading.has_tiles_like(&heading) && self.sequence > 1);
        self.epoch += u32::from(last.is_none());

        let last_of = |key: &TileKey| last.as_ref()?.tiles.get(key);
        let (mut tiles, mut stale) = (BTreeMap::new(), Vec::new());
        for &key in watched.iter().filter(|key| key.is_in(heading.shape)) {
            match last_of(&key) {
                Some(tile) if !has_changed => drop(tiles.insert(key, tile.clone())),
                _ => stale.push(key),
            }
        }
        tiles.extend(stale.iter().zip(look(&stale)).map(|(&key, view)| match last_of(&key) {
            Some(before) if before.view == view => (key, before.clone()),
            before => (key, Arc::new(Tile::new(key, view, self.sequence, before.map(Arc::as_ref)))),
        }));
        let text_versions = std::array::from_fn(|text| match &last {
            Some(last) if last.heading.texts[text] == heading.texts[text] => last.text_versions[text],
            _ => self.sequence,
        });
        let (epoch, sequence, head) = (self.epoch, self.sequence, binary::head(self.epoch, &status));
        let frame = Frame { epoch, sequence, heading, status, head, text_versions, tiles };
        self.last.insert(Arc::new(frame)).clone()
    }

    /// Frees the tiles, once nobody watches.
    pub fn forget(&mut self) {
        self.last = None;
    }
}
