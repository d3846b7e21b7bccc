//! A tile's versions, each encoded once however many viewers watch it.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::OnceLock;

use bytes::{BufMut, Bytes};
use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::{TileKey, varint};
use crate::sim::View;

const USUAL_HEADER_BYTES: usize = 32;

/// One version of a tile, with its diff. Its keyframe is encoded when a viewer first needs it.
pub struct Tile {
    pub key: TileKey,
    pub view: View,
    /// The sequence number of the frame in which it last changed.
    pub version: u32,
    /// The version before, and the way from there to this one.
    diff: Option<(u32, Bytes)>,
    keyframe: OnceLock<Bytes>,
}

impl Tile {
    pub fn new(key: TileKey, view: View, version: u32, before: Option<&Self>) -> Self {
        let mut tile = Self { key, view, version, diff: None, keyframe: OnceLock::new() };
        // A tile of the plane changes its size when it empties, or gets its first cell.
        let before = before.filter(|before| before.view.ground.size() == tile.view.ground.size());
        tile.diff = before.map(|before| (before.version, tile.encode(Some(before))));
        tile
    }

    pub fn diff_bytes(&self) -> usize {
        self.diff.as_ref().map_or(0, |(_, diff)| diff.len())
    }

    /// Returns the diff or keyframe for a viewer who holds this tile as the frame numbered `held` had it, where 0 is no
    /// frame. Returns `None` if the viewer is up to date.
    pub fn update_from(&self, held: u32) -> Option<&Bytes> {
        match &self.diff {
            _ if held >= self.version => None,
            Some((base, diff)) if held >= *base => Some(diff),
            _ => Some(self.keyframe.get_or_init(|| self.encode(None))),
        }
    }

    /// Encodes a diff from `base`, or else a keyframe. The layout is described in the manual, under "The binary form".
    fn encode(&self, base: Option<&Self>) -> Bytes {
        let mut changes = self.view.ground.cells().to_vec();
        if let Some(base) = base {
            changes.iter_mut().zip(base.view.ground.cells()).for_each(|(now, before)| *now ^= before);
        }
        let used = changes.iter().fold(1, |used, change| used | change);
        let bits = (used.ilog2() + 1).next_power_of_two() as usize;
        let mut body = pack(&changes, bits);
        self.append_figures(&mut body);
        let body = if body.is_empty() { body } else { deflate(&body) };

        let (TileKey { level, row, column }, (width, height)) = (self.key, self.view.ground.size());
        let base = base.map_or(0, |base| base.version);
        let mut out = Vec::with_capacity(USUAL_HEADER_BYTES + body.len());
        for number in [column, row] {
            varint::write(&mut out, varint::zigzag(number));
        }
        for number in [level.into(), width, height, bits as u32, base, self.version, body.len() as u32] {
            varint::write(&mut out, number.into());
        }
        out.put_slice(&body);
        out.into()
    }

    /// Appends a table of the different appearances, then the figures in columns, which deflate best.
    fn append_figures(&self, out: &mut Vec<u8>) {
        let figures = &self.view.figures;
        if figures.is_empty() {
            return;
        }
        let (mut styles, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut number_of = |style| {
            *numbers.entry(style).or_insert_with(|| {
                styles.push(style);
                (styles.len() - 1) as u16
            })
        };
        let used: Vec<u16> = figures.iter().map(|figure| number_of((figure.thing, &figure.looks))).collect();
        let styles = serde_json::to_vec(&styles).expect("looks are valid JSON");
        out.put_u32_le(styles.len() as u32);
        out.put_slice(&styles);
        out.extend(figures.iter().map(|figure| self.key.block_of(figure.at).x as u8));
        out.extend(figures.iter().map(|figure| self.key.block_of(figure.at).y as u8));
        out.extend(used.iter().flat_map(|number| number.to_le_bytes()));
    }
}

/// Packs values at `bits` each, with the first in the lowest bits of a byte.
fn pack(values: &[u8], bits: usize) -> Vec<u8> {
    let byte = |values: &[u8]| values.iter().enumerate().fold(0, |byte, (place, value)| byte | value << (place * bits));
    values.chunks(8 / bits).map(byte).collect()
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    // Higher levels take much longer and gain little on cells, so only a small tile gets one.
    let level = if bytes.len() <= 2048 { 8 } else { 2 };
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(level));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written to")
}
