//! An endless plane of bytes, in square tiles that exist only where there are live cells.

use std::collections::BTreeMap;

use super::patch::{Patch, Patches};
use super::rect::Rect;
use super::{Census, Stepper};
use crate::sim::life::COLORS;

/// The side of the blocks in which cells come and go.
const BLOCK: i64 = 32;
/// About how many nanoseconds it takes to find a tile's neighbors, and to move a thousand cells in and out of a patch.
const TILE_COST: u64 = 300;
const MOVING_COST: u64 = 300;

/// A tile's column and row.
type Place = (i64, i64);

/// An endless plane of bytes, for one rule whose empty space stays empty.
///
/// A tick works only near the cells that changed in the one before, so every tick must be played by the same rule.
pub struct ByteTiles {
    side: i64,
    tiles: BTreeMap<Place, Tile>,
    /// The boxes of the cells that have changed since the last tick began. Each lies in one tile, which may be gone.
    changes: Vec<Rect>,
    population: Census,
    patches: Patches,
}

struct Tile {
    cells: Box<[u8]>,
    /// The box of its live cells, on the plane.
    live: Rect,
}

impl Tile {
    fn new(square: Rect) -> Self {
        Self { cells: vec![0; square.area()].into(), live: Rect::EMPTY }
    }
}

impl ByteTiles {
    /// Makes an empty plane. Tiles grow with the rule's reach, so that their margins stay a small part of the work.
    pub fn new(reach: u32) -> Self {
        let side = (16 * reach).next_power_of_two().clamp(64, 2048).into();
        let (tiles, changes, population, patches) = Default::default();
        Self { side, tiles, changes, population, patches }
    }

    /// Replaces a block of 32 x 32 cells, which is addressed in blocks.
    pub fn insert(&mut self, block: (i64, i64), cells: &[u8; 1024]) {
        let rect = Rect::new((block.0 * BLOCK, block.1 * BLOCK), (BLOCK, BLOCK));
        let place = (rect.left.div_euclid(self.side), rect.top.div_euclid(self.side));
        let (square, mut old) = (self.square(place), [0; 1024]);
        let tile = self.tiles.entry(place).or_insert_with(|| Tile::new(square));
        rect.copy((square, &tile.cells), (rect, &mut old));
        rect.copy((rect, cells), (square, &mut tile.cells));
        tile.live = tile.live.joined(rect.trimmed(rect, cells));
        self.population.replace(Census::of(&old, 0), Census::of(cells, 0));
        self.changes.push(rect);
        if old != [0; 1024] || tile.live.is_empty() {
            self.trim(place);
        }
    }

    /// The blocks that are not empty, tile by tile.
    pub fn blocks(&self) -> impl Iterator<Item = ((i64, i64), [u8; 1024])> {
        let blocks = self.tiles.iter().flat_map(|(&place, tile)| {
            let square = self.square(place);
            places(tile.live, BLOCK).map(move |block| {
                let (rect, mut cells) = (Rect::new((block.0 * BLOCK, block.1 * BLOCK), (BLOCK, BLOCK)), [0; 1024]);
                rect.copy((square, &tile.cells), (rect, &mut cells));
                (block, cells)
            })
        });
        blocks.filter(|(_, cells)| *cells != [0; 1024])
    }

    /// How many cells are not empty. It is kept up to date, and costs nothing.
    pub fn population(&self) -> u64 {
        self.population.total
    }

    /// Counts the cells, and the first `states` states one by one. For any state it takes a pass over the live cells.
    pub fn census(&self, states: usize) -> Census {
        let mut census = Census::default();
        for (&place, tile) in self.tiles.iter().filter(|_| states > 0) {
            let square = self.square(place);
            let start = (tile.live.top - square.top) as usize * square.width();
            let rows = &tile.cells[start..][..tile.live.height() * square.width()];
            census.replace(Census::default(), Census::of(rows, states.min(COLORS.len())));
        }
        Census { total: self.population(), ..census }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.tiles.len() * ((self.side * self.side) as usize + 2 * size_of::<Tile>()) + self.patches.bytes()
    }

    /// Plays one tick. Returns the work that it took, in about nanoseconds.
    pub fn step(&mut self, stepper: &mut Stepper) -> u64 {
        let (mut made, mut work) = (Vec::new(), 0);
        self.patches.clear();
        for (place, stirred) in self.take_stirred(stepper.reach) {
            let patch = self.make_patch(stirred, stepper);
            let cells = patch.map_or(0, |patch| patch.rect.grown(stepper.reach).area());
            work += TILE_COST + stepper.cost(cells) + cells as u64 * MOVING_COST / 1000;
            made.extend(patch.map(|patch| (place, patch)));
        }
        made.into_iter().for_each(|(place, patch)| self.lay(place, patch));
        work
    }

    /// For each tile, the box of its cells that can see a change.
    fn take_stirred(&mut self, reach: usize) -> BTreeMap<Place, Rect> {
        let mut stirred = BTreeMap::<Place, Rect>::new();
        for seen in std::mem::take(&mut self.changes).into_iter().map(|change| change.grown(reach)) {
            for place in places(seen, self.side) {
                let rect = stirred.entry(place).or_default();
                *rect = rect.joined(seen.within(self.square(place)));
            }
        }
        stirred
    }

    /// Works out those of a tile's stirred cells that are near enough to live ones, if there are any.
    fn make_patch(&mut self, stirred: Rect, stepper: &mut Stepper) -> Option<Patch> {
        let spread = stepper.spread.expect("empty space stays empty");
        let mut near = smallvec::SmallVec::<[(Rect, &Tile); 9]>::new();
        for place in places(stirred.grown(stepper.reach), self.side) {
            near.extend(self.tiles.get(&place).map(|tile| (self.square(place), tile)));
        }
        // Cells of several tiles may bring about a birth together, so it is their common box that spreads.
        let in_sight = near.iter().map(|(_, tile)| tile.live.within(stirred.grown(stepper.reach)));
        let rect = in_sight.fold(Rect::EMPTY, Rect::joined).grown(spread).within(stirred);
        let gather = |around: Rect, block: &mut [u8]| {
            for &(square, tile) in &near {
                tile.live.within(around).copy((square, &tile.cells), (around, block));
            }
        };
        (!rect.is_empty()).then(|| self.patches.make(rect, stepper, gather))
    }

    fn lay(&mut self, place: Place, patch: Patch) {
        if !self.tiles.contains_key(&place) && self.patches.is_blank(patch) {
            return;
        }
        let square = self.square(place);
        let tile = self.tiles.entry(place).or_insert_with(|| Tile::new(square));
        let change = self.patches.lay(patch, (square, &mut tile.cells), &mut self.population, 0);
        if !change.is_empty() {
            tile.live = tile.live.joined(change);
            self.changes.push(change);
            self.trim(place);
        }
    }

    /// Fits a tile's box to its live cells, and frees it if it has none.
    fn trim(&mut self, place: Place) {
        let square = self.square(place);
        let tile = self.tiles.get_mut(&place).expect("it has just been written to");
        tile.live = tile.live.trimmed(square, &tile.cells);
        if tile.live.is_empty() {
            self.tiles.remove(&place);
        }
    }

    fn square(&self, place: Place) -> Rect {
        Rect::new((place.0 * self.side, place.1 * self.side), (self.side, self.side))
    }
}

/// The squares with this side that a rectangle touches. It must not be empty, and the side is a power of two.
fn places(rect: Rect, side: i64) -> impl Iterator<Item = Place> {
    let span = move |first: i64, end: i64| first >> side.ilog2()..((end - 1) >> side.ilog2()) + 1;
    span(rect.top, rect.bottom).flat_map(move |row| span(rect.left, rect.right).map(move |column| (column, row)))
}
