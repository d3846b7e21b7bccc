//! The reader's side of the binary form: a copy of the watched tiles. It trusts none of what it is sent.

use std::collections::BTreeMap;
use std::io::Read;

use bytes::Buf;
use flate2::read::DeflateDecoder;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::binary::VERSION;
use super::tile::SIDE;
use crate::refusal::{Code, Result};
use crate::sim::Point;

/// Far more than a full tile of figures takes.
const MOST_TILE_BYTES: u64 = 16 << 20;

/// What a block shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mirrored {
    /// An index of the palette.
    pub ground: u8,
    /// A row of the legend.
    pub figure: Option<u16>,
}

#[derive(Default)]
struct Tile {
    version: u32,
    width: u32,
    blocks: Vec<Mirrored>,
}

#[derive(Default)]
pub struct Mirror {
    /// The last frame's.
    pub status: Value,
    /// A block is 2 to this power cells a side.
    pub level: u8,
    epoch: u32,
    /// By column and row.
    tiles: BTreeMap<(u32, u32), Tile>,
}

impl Mirror {
    pub fn receive(&mut self, frame: &[u8]) -> Result<()> {
        self.apply(frame)
            .ok_or_else(|| Code::BadRequest.because("The stream cannot be read. Is the server another version?"))
    }

    /// Empty where no tile is held.
    pub fn block(&self, at: Point) -> Mirrored {
        let tile = self.tiles.get(&(at.x / SIDE, at.y / SIDE)).filter(|tile| at.x % SIDE < tile.width);
        let block = tile.and_then(|tile| tile.blocks.get((at.y % SIDE * tile.width + at.x % SIDE) as usize));
        block.copied().unwrap_or_default()
    }

    fn apply(&mut self, mut frame: &[u8]) -> Option<()> {
        frame.try_get_u8().ok().filter(|&version| version == VERSION)?;
        let epoch = frame.try_get_u32_le().ok()?;
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.tiles.clear();
        }
        self.status = serde_json::from_slice(counted(&mut frame)?).ok()?;
        while !frame.is_empty() {
            self.apply_tile(&mut frame)?;
        }
        Some(())
    }

    fn apply_tile(&mut self, frame: &mut &[u8]) -> Option<()> {
        let mut head = frame.split_off(..18)?;
        let [x, y, width, height] = [(); 4].map(|()| u32::from(head.get_u16_le()));
        let (level, bits) = (head.get_u8(), usize::from(head.get_u8()));
        let (base, version) = (head.get_u32_le(), head.get_u32_le());
        (width.max(height) <= SIDE && level < 16 && matches!(bits, 1 | 2 | 4 | 8)).then_some(())?;
        let mut body = Vec::new();
        DeflateDecoder::new(counted(frame)?).take(MOST_TILE_BYTES).read_to_end(&mut body).ok()?;

        if std::mem::replace(&mut self.level, level) != level {
            self.tiles.clear();
        }
        let tile = self.tiles.entry(((x >> level) / SIDE, (y >> level) / SIDE)).or_default();
        if base == 0 {
            *tile = Tile { version: 0, width, blocks: vec![Mirrored::default(); (width * height) as usize] };
        }
        (std::mem::replace(&mut tile.version, version) == base).then_some(())?;
        let (changes, figures) = body.split_at_checked((tile.blocks.len() * bits).div_ceil(8))?;
        for (place, block) in tile.blocks.iter_mut().enumerate() {
            let change = (changes[place * bits / 8] >> (place * bits % 8)) & (0xff >> (8 - bits));
            *block = Mirrored { ground: block.ground ^ change, figure: None };
        }
        if figures.is_empty() { Some(()) } else { tile.place_figures(figures) }
    }
}

impl Tile {
    fn place_figures(&mut self, mut bytes: &[u8]) -> Option<()> {
        let styles: Vec<(u16, IgnoredAny)> = serde_json::from_slice(counted(&mut bytes)?).ok()?;
        let count = bytes.len() / 4;
        let (xs, ys) = (bytes.split_off(..count)?, bytes.split_off(..count)?);
        for (&x, &y) in xs.iter().zip(ys) {
            let block = self.blocks.get_mut(usize::from(y) * self.width as usize + usize::from(x))?;
            block.figure = Some(styles.get(usize::from(bytes.get_u16_le()))?.0);
        }
        Some(())
    }
}

/// Bytes that follow their length.
fn counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = bytes.try_get_u32_le().ok()?;
    bytes.split_off(..length as usize)
}
