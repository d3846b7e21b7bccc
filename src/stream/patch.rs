//! Reading a tile's diff or keyframe, the reverse of `tile.rs`. It trusts none of what it is given.

use std::io::Read;

use bytes::Buf;
use flate2::read::DeflateDecoder;

use super::tiling::SIDE;
use super::{COARSEST_LEVEL, TileKey, varint};
use crate::sim::{Figure, Grid, Looks, Point, View};

/// Far more than a full tile of figures takes.
const MOST_BYTES: u64 = 16 << 20;

/// One tile's diff or keyframe, decoded.
pub struct Patch {
    pub key: TileKey,
    /// The version that the patch builds on, or 0 for a keyframe.
    pub base: u32,
    pub version: u32,
    /// The tile's view, with its ground XORed with the base's. Each figure is on the first cell of its block.
    changes: View,
}

impl Patch {
    /// Reads a patch off the front of `bytes`.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (column, row) = (varint::unzigzag(varint::read(bytes)?), varint::unzigzag(varint::read(bytes)?));
        let key = TileKey { level: varint::read(bytes)?, row, column };
        let (width, height, bits): (u32, u32, usize) =
            (varint::read(bytes)?, varint::read(bytes)?, varint::read(bytes)?);
        let (base, version, length) = (varint::read(bytes)?, varint::read(bytes)?, varint::read::<usize>(bytes)?);
        (width.max(height) <= SIDE && key.level <= COARSEST_LEVEL && matches!(bits, 1 | 2 | 4 | 8)).then_some(())?;
        let mut body = Vec::new();
        if length > 0 {
            DeflateDecoder::new(bytes.split_off(..length)?).take(MOST_BYTES).read_to_end(&mut body).ok()?;
        }

        let blocks = (width * height) as usize;
        let (packed, figures) = body.split_at_checked((blocks * bits).div_ceil(8))?;
        let change = |place: usize| (packed[place * bits / 8] >> (place * bits % 8)) & (0xff >> (8 - bits));
        let mut ground = Grid::new((width, height));
        ground.cells_mut().iter_mut().enumerate().for_each(|(place, block)| *block = change(place));
        let cell_of = |x: u32, y: u32| {
            let cell = (x < width && y < height).then(|| key.cell_of(Point { x, y }))?;
            Some(Point { x: cell.x.try_into().ok()?, y: cell.y.try_into().ok()? })
        };
        let figures = if figures.is_empty() { Vec::new() } else { read_figures(figures, cell_of)? };
        Some(Self { key, base, version, changes: View { ground, figures } })
    }

    /// Returns the tile's new view. `before` is the base's ground.
    pub fn apply(self, before: Option<Grid>) -> Option<View> {
        let mut view = self.changes;
        if self.base != 0 {
            let before = before.filter(|before| before.size() == view.ground.size())?;
            view.ground.cells_mut().iter_mut().zip(before.cells()).for_each(|(change, before)| *change ^= before);
        }
        Some(view)
    }
}

fn read_figures(mut bytes: &[u8], cell_of: impl Fn(u32, u32) -> Option<Point>) -> Option<Vec<Figure>> {
    let styles: Vec<(u16, Option<Looks>)> = serde_json::from_slice(counted(&mut bytes)?).ok()?;
    let count = bytes.len() / 4;
    let (xs, ys) = (bytes.split_off(..count)?, bytes.split_off(..count)?);
    let figure = |(&x, &y): (&u8, &u8)| {
        let (thing, looks) = styles.get(usize::from(bytes.get_u16_le()))?.clone();
        Some(Figure { at: cell_of(x.into(), y.into())?, thing, looks })
    };
    xs.iter().zip(ys).map(figure).collect()
}

/// Reads a length off the front of `bytes`, and then that many bytes.
pub fn counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = bytes.try_get_u32_le().ok()?;
    bytes.split_off(..length as usize)
}
