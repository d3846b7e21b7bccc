//! The reader's side of the binary form: a copy of the watched tiles. It trusts none of what it is sent.

use std::collections::BTreeMap;

use bytes::Buf;
use serde_json::Value;

use super::binary::VERSION;
use super::patch::{Patch, counted};
use super::{TileKey, Tiles};
use crate::refusal::{Code, Result};
use crate::sim::{Grid, Position};

/// What a block shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mirrored {
    /// An index of the palette.
    pub ground: u8,
    /// A row of the legend.
    pub figure: Option<u16>,
}

/// One decoded tile.
struct MirroredTile {
    version: u32,
    ground: Grid,
    figures: Grid<Option<u16>>,
}

/// A client's copy of the watched tiles, which binary frames keep up to date.
#[derive(Default)]
pub struct Mirror {
    /// The last frame's status.
    pub status: Value,
    /// A block is 2 to this power cells a side.
    level: u8,
    epoch: u32,
    tiles: BTreeMap<TileKey, MirroredTile>,
}

impl Mirror {
    pub fn receive(&mut self, frame: &[u8]) -> Result<()> {
        self.apply(frame)
            .ok_or_else(|| Code::BadRequest.because("The stream cannot be read. Is the server another version?"))
    }

    pub fn holds(&self, tiles: Tiles) -> bool {
        tiles.keys().all(|key| self.tiles.contains_key(&key))
    }

    /// Returns what a block shows, which is nothing where no tile is held.
    pub fn block(&self, block: Position) -> Mirrored {
        let (key, at) = TileKey::of_block(block, self.level);
        let tile = self.tiles.get(&key).filter(|tile| at.x < tile.ground.size().0 && at.y < tile.ground.size().1);
        tile.map(|tile| Mirrored { ground: tile.ground[at], figure: tile.figures[at] }).unwrap_or_default()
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
        let patch = Patch::read(frame)?;
        let Patch { key, base, version, .. } = patch;
        // No diff will come for a tile that is not in the same view as this one.
        self.tiles.retain(|held, _| held.is_near(key));
        self.level = key.level;
        let view = patch.apply(self.tiles.remove(&key).filter(|tile| tile.version == base).map(|tile| tile.ground))?;
        let mut figures = Grid::new(view.ground.size());
        for figure in view.figures {
            figures[key.block_of(figure.at)] = Some(figure.thing);
        }
        self.tiles.insert(key, MirroredTile { version, ground: view.ground, figures });
        Some(())
    }
}
