//! An endless plane of bytes, in square tiles that exist only where there are live cells.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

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
    /// Scratch space, kept so that a tick allocates nothing: what is stirred in each tile, and what was made of that.
    stirred: Vec<(Place, Rect)>,
    made: Vec<(Place, Patch)>,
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
        let (tiles, changes, population, patches, stirred, made) = Default::default();
        Self { side, tiles, changes, population, patches, stirred, made }
    }

    /// Replaces a block of 32 x 32 cells, which is addressed in blocks.
    pub fn insert(&mut self, block: (i64, i64), cells: &[u8; 1024]) {
        let rect = Rect::new((block.0 * BLOCK, block.1 * BLOCK), (BLOCK, BLOCK));
        let place = (tile_along(rect.left, self.side), tile_along(rect.top, self.side));
        let (square, mut old) = (self.square(place), [0; 1024]);
        let tile = self.tiles.entry(place).or_insert_with(|| Tile::new(square));
        rect.copy((square, &tile.cells), (rect, &mut old));
        rect.copy((rect, cells), (square, &mut tile.cells));
        tile.live = tile.live.joined(rect.trimmed(rect, cells));
        self.population.replace(Census::of(&old, 0), Census::of(cells, 0));
        self.changes.push(rect);
        if old != [0; 1024] {
            tile.live = tile.live.trimmed(square, &tile.cells);
        }
        if tile.live.is_empty() {
            self.tiles.remove(&place);
        }
    }

    /// The blocks that are not empty, tile by tile.
    pub fn blocks(&self) -> impl Iterator<Item = ((i64, i64), [u8; 1024])> {
        let blocks = self.tiles.iter().flat_map(|(&place, tile)| {
            let square = self.square(place);
            blocks_touched(tile.live).map(move |block| {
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
        let mut work = 0;
        self.patches.clear();
        self.list_stirred(stepper.reach);
        while let Some((place, stirred)) = self.stirred.pop() {
            let patch = self.make_patch(place, stirred, stepper);
            let cells = patch.map_or(0, |patch| patch.rect.grown(stepper.reach).area());
            work += TILE_COST + stepper.cost(cells) + cells as u64 * MOVING_COST / 1000;
            self.made.extend(patch.map(|patch| (place, patch)));
        }
        while let Some((place, patch)) = self.made.pop() {
            self.lay(place, patch);
        }
        work
    }

    /// Lists for each tile the box of its cells that can see a change.
    fn list_stirred(&mut self, reach: usize) {
        while let Some(seen) = self.changes.pop().map(|change| change.grown(reach)) {
            for place in places(seen, self.side) {
                self.stirred.push((place, seen.within(self.square(place))));
            }
        }
        self.stirred.sort_unstable_by_key(|&(place, _)| place);
        self.stirred.dedup_by(|(place, rect), (kept_place, kept)| {
            if place == kept_place {
                *kept = kept.joined(*rect);
            }
            place == kept_place
        });
    }

    /// Works out those of a tile's stirred cells that are near enough to live ones, if there are any.
    fn make_patch(&mut self, place: Place, stirred: Rect, stepper: &mut Stepper) -> Option<Patch> {
        let (spread, reach) = (stepper.spread.expect("empty space stays empty"), stepper.reach);
        let (square, side, tiles) = (self.square(place), self.side, &self.tiles);
        // Cells of several tiles may bring about a birth together, so it is their common box that spreads.
        let (sight, mut in_sight) = (stirred.grown(reach), Rect::EMPTY);
        for tile in places(sight, side).filter_map(|place| tiles.get(&place)) {
            in_sight = in_sight.joined(tile.live.within(sight));
        }
        let rect = in_sight.grown(spread).within(stirred);
        let gather = |around: Rect, block: &mut [u8]| {
            for (place, tile) in places(around, side).filter_map(|place| Some((place, tiles.get(&place)?))) {
                tile.live.within(around).copy((square_at(place, side), &tile.cells), (around, block));
            }
        };
        (!rect.is_empty()).then(|| self.patches.make(rect.in_whole_words(square), stepper, gather))
    }

    fn lay(&mut self, place: Place, patch: Patch) {
        let square = self.square(place);
        let tile = match self.tiles.entry(place) {
            Entry::Vacant(_) if self.patches.is_blank(patch) => return,
            entry => entry.or_insert_with(|| Tile::new(square)),
        };
        let change = self.patches.lay(patch, (square, &mut tile.cells), &mut self.population, 0);
        if !change.is_empty() {
            self.changes.push(change);
            tile.live = tile.live.joined(change).trimmed(square, &tile.cells);
            if tile.live.is_empty() {
                self.tiles.remove(&place);
            }
        }
    }

    fn square(&self, place: Place) -> Rect {
        square_at(place, self.side)
    }
}

/// A tile's cells. The origin is in the middle of a tile, since small patterns start there and would else lie on four.
fn square_at((column, row): Place, side: i64) -> Rect {
    Rect::new((column * side - side / 2, row * side - side / 2), (side, side))
}

/// The column of tiles that has an x, or the row that has a y. The side is a power of two.
#[inline(always)]
fn tile_along(at: i64, side: i64) -> i64 {
    (at + side / 2) >> side.ilog2()
}

/// The tiles that a rectangle touches. It must not be empty.
#[inline(always)]
fn places(rect: Rect, side: i64) -> impl Iterator<Item = Place> {
    squares_touched(rect, move |at| tile_along(at, side))
}

fn blocks_touched(rect: Rect) -> impl Iterator<Item = Place> {
    squares_touched(rect, |at| at.div_euclid(BLOCK))
}

/// The squares of some grid that a rectangle touches. `along` tells a coordinate's column or row.
#[inline(always)]
fn squares_touched(rect: Rect, along: impl Fn(i64) -> i64) -> impl Iterator<Item = Place> {
    let [left, top, right, bottom] = [rect.left, rect.top, rect.right - 1, rect.bottom - 1].map(along);
    let next = move |&(column, row): &Place| match column < right {
        true => Some((column + 1, row)),
        false => (row < bottom).then_some((left, row + 1)),
    };
    std::iter::successors(Some((left, top)), next)
}
