//! The page's form of the stream. The layout is described in the manual, under "The binary form".

use std::collections::BTreeMap;

use bytes::{BufMut, Bytes};

use super::{Frame, TileKey};
use crate::limits::LIMITS;

/// Rises when the layout changes, so that an open page knows to load itself again.
pub(super) const VERSION: u8 = 1;

/// What one page holds.
#[derive(Default)]
pub struct BinaryCursor {
    texts: [Bytes; 2],
    versions: BTreeMap<TileKey, u32>,
    unacknowledged: u32,
}

impl BinaryCursor {
    /// A page that is behind is skipped. Nothing queues for it, and it gets keyframes later.
    pub fn is_ready(&self) -> bool {
        self.unacknowledged < LIMITS.unacknowledged_frames
    }

    pub fn acknowledge(&mut self, frames: u32) {
        self.unacknowledged = self.unacknowledged.saturating_sub(frames);
    }

    /// Those of the heading's messages that the page does not have yet.
    pub fn new_texts(&mut self, frame: &Frame) -> Vec<Bytes> {
        let held = std::mem::replace(&mut self.texts, frame.heading.texts.clone());
        self.texts.iter().zip(held).filter(|(text, held)| *text != held).map(|(text, _)| text.clone()).collect()
    }

    /// The messages that bring the page to this frame.
    pub fn catch_up(&mut self, frame: &Frame, keys: &[TileKey]) -> Vec<Bytes> {
        let mut out = vec![VERSION];
        out.put_u32_le(frame.epoch);
        out.put_u32_le(frame.status_text.len() as u32);
        out.put_slice(&frame.status_text);
        // Versions are never used twice, so one from an earlier epoch simply gets a keyframe.
        let held = std::mem::take(&mut self.versions);
        for (key, tile) in frame.tiles(keys) {
            out.put_slice(tile.update_from(held.get(&key).copied()).map_or(&[], |update| update));
            self.versions.insert(key, tile.version);
        }
        self.unacknowledged += 1;

        let pieces = out.chunks(LIMITS.outgoing_message_bytes - 1);
        let last = pieces.len() - 1;
        pieces.enumerate().map(|(number, piece)| [&[u8::from(number < last)], piece].concat().into()).collect()
    }
}
