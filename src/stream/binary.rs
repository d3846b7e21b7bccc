//! The page's form of the stream. The layout is described in the manual, under "The binary form".

use bytes::{BufMut, Bytes};

use super::frame::PUBLIC_TEXT;
use super::{Frame, Tiles};
use crate::limits::LIMITS;
use crate::protocol::FrameStatus;

/// The version of the layout. It rises when the layout changes, so that an open page knows to load itself again.
pub(super) const VERSION: u8 = 2;

/// A frame weighs one, and one more for each time this many bytes. So fewer large ones can be on their way.
const HEAVY_BYTES: usize = 8192;

/// Encodes the start of a frame's binary message.
pub(super) fn head(epoch: u32, status: &FrameStatus) -> Bytes {
    let status = serde_json::to_vec(status).expect("numbers are valid JSON");
    let mut head = vec![VERSION];
    head.put_u32_le(epoch);
    head.put_u32_le(status.len() as u32);
    head.put_slice(&status);
    head.into()
}

/// One page's position in the stream: which tiles it holds, and which it wants.
pub struct BinaryCursor {
    wanted: Tiles,
    /// The tiles that the page holds, as the frame numbered `sequence` had them.
    held: Tiles,
    sequence: Option<u32>,
    unacknowledged: u32,
    /// Whether the page came with no key. It then gets other texts, and frames only while the world is public.
    is_public: bool,
}

/// The messages that bring a page up to a frame. All their bytes are shared with the other pages.
pub struct FrameUpdate {
    /// The text messages.
    pub texts: Vec<Bytes>,
    /// The parts of the one binary message.
    pub parts: Vec<Bytes>,
}

impl BinaryCursor {
    pub fn new(wanted: Tiles) -> Self {
        Self { wanted, held: Tiles::default(), sequence: None, unacknowledged: 0, is_public: false }
    }

    pub fn for_public(wanted: Tiles) -> Self {
        Self { is_public: true, ..Self::new(wanted) }
    }

    pub fn look_at(&mut self, tiles: Tiles) {
        self.wanted = tiles;
    }

    /// Counts frames of this weight as dealt with, and says whether the page had been behind.
    pub fn acknowledge(&mut self, weight: u32) -> bool {
        let was_behind = self.is_behind();
        self.unacknowledged = self.unacknowledged.saturating_sub(weight);
        was_behind
    }

    /// Whether too much is unacknowledged. Such a page is skipped: nothing queues for it, and it gets keyframes later.
    pub fn is_behind(&self) -> bool {
        self.unacknowledged >= LIMITS.unacknowledged_weight
    }

    /// Returns what brings the page up to this frame, or `None` if the page is behind or the frame is of no use to it.
    pub fn catch_up(&mut self, frame: &Frame) -> Option<FrameUpdate> {
        // The numbers start again after some years, with a new epoch, in which all is new.
        let is_old = self.sequence.is_some_and(|held| frame.sequence.wrapping_sub(held).cast_signed() <= 0);
        if is_old || self.is_behind() || !frame.covers(self.wanted) || self.is_public && !frame.heading.is_public() {
            return None;
        }
        let held = self.sequence.filter(|&held| held < frame.sequence).unwrap_or(0);
        let held_of = |key| if self.held.contains(key) { held } else { 0 };
        let texts = if self.is_public { PUBLIC_TEXT..PUBLIC_TEXT + 1 } else { 0..PUBLIC_TEXT };
        let texts = texts.filter(|&text| frame.text_versions[text] > held);
        let changes = frame.tiles(self.wanted).filter_map(|(key, tile)| tile.update_from(held_of(key)));
        let update = FrameUpdate {
            texts: texts.map(|text| frame.heading.texts[text].clone()).collect(),
            parts: [&frame.head].into_iter().chain(changes).cloned().collect(),
        };
        (self.held, self.sequence) = (self.wanted, Some(frame.sequence));
        self.unacknowledged += 1 + (update.parts.iter().map(Bytes::len).sum::<usize>() / HEAVY_BYTES) as u32;
        Some(update)
    }
}
