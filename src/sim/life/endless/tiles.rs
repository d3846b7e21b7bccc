//! Cells of two states in tiles of 64 x 64, played tick by tick on the dense board's kernel.
//!
//! Each tile has its cells at the last even tick and at the last odd one. If nothing in or around it differs from two
//! ticks ago, its next tick is there already. So still lifes and blinkers cost nothing.
//!
//! Looking for changes costs as much as playing, so it is done only now and then, in a survey. A change moves one cell
//! a tick at most, so a survey can wake every tile that one may reach before the next.

use std::array::from_fn;

use super::stripes::{ByStripe, LINES, Stripes};
use crate::sim::Vectors;
use crate::sim::grid::EIGHT_NEIGHBORS;
use crate::sim::life::Neighbors;
use crate::sim::life::dense::band::count;
use crate::sim::life::dense::conway::Conway;
use crate::sim::life::dense::kernel::Kernel;
use crate::sim::life::dense::logic::Logic;
use crate::sim::neighbors::set_bits;
use crate::sim::quadtree::{BlockPlace, Id, Memo, Nodes, Quadtree};
use crate::sim::simd::{Simd, Vector, VectorWork};

/// The tile that stands for all that are missing. It stays empty.
const NONE: u32 = 0;
/// How many blocks into its tile the origin lies. Small patterns start there, and at a corner would keep four tiles awake.
const ORIGIN: i64 = 1;
/// Places in [`EIGHT_NEIGHBORS`]. The opposite of each is 7 minus it.
const NORTH: usize = 1;
const WEST: usize = 3;
const EAST: usize = 4;
const SOUTH: usize = 6;

/// The ticks from one survey to the next. A change outside a tile's first and last stripe cannot leave it in that time.
const SURVEY_INTERVAL: u64 = LINES as u64;

/// What a tile has beside its cells.
#[derive(Clone, Copy, Default)]
struct Tile {
    /// Its column and row, in tiles.
    place: (i64, i64),
    neighbors: [u32; 8],
    /// A bit for each neighbor that is [`NONE`].
    missing: u8,
}

/// An endless plane of bits.
pub struct BitTiles {
    tiles: Vec<Tile>,
    /// Each tile's cells now, and a tick ago.
    cells: Vec<Stripes>,
    past: Vec<Stripes>,
    numbers: Memo<(i64, i64), u32>,
    /// The tiles that are played until the next survey.
    awake: Vec<u32>,
    /// For each tile, whether a survey under way has found a change in it or near it.
    stirred: Vec<bool>,
    /// The tiles whose changes may reach a missing neighbor, each with a bit for the neighbors that they reach.
    spreading: Vec<(u32, u8)>,
    /// How many ticks have been played. Before the first, `past` means nothing.
    ticks: u64,
    /// How many tiles there may be before the empty ones are dropped.
    most_tiles: usize,
}

impl BitTiles {
    pub const BYTES_PER_TILE: usize = 2 * size_of::<Stripes>() + size_of::<Tile>() + 64;

    fn empty() -> Self {
        let (cells, past) = (vec![Stripes::EMPTY], vec![Stripes::EMPTY]);
        let (tiles, stirred, (numbers, awake, spreading)) = (vec![Tile::default()], vec![false], Default::default());
        Self { tiles, cells, past, numbers, awake, stirred, spreading, ticks: 0, most_tiles: 0 }
    }

    /// Takes the cells of a tree of bits.
    pub fn of(tree: &Quadtree) -> Self {
        let (mut tiles, mut blocks) = (Self::empty(), tree.blocks());
        // In reading order, a tile's neighbors to the west and the east are in the cache when it is played.
        blocks.sort_unstable_by_key(|&((x, y), _)| (y, x));
        // Room costs nothing until it is used, while growing copies all the cells.
        tiles.cells.reserve(blocks.len());
        tiles.past.reserve(blocks.len());
        for ((x, y), leaf) in blocks {
            let (x, y) = (x + ORIGIN, y + ORIGIN);
            let number = tiles.at((x >> 1, y >> 1));
            for (row, &cells) in ((y & 1) as usize * 32..).zip(tree.nodes.rows(leaf)) {
                tiles.cells[number as usize].add_to_row(row, u64::from(u32::from_le_bytes(cells)) << ((x & 1) * 32));
            }
        }
        for number in 1..tiles.tiles.len() as u32 {
            tiles.spread(number, reached_by(tiles.cells[number as usize].live_columns()));
        }
        tiles.most_tiles = 2 * tiles.tiles.len();
        tiles.wake_the_stirred();
        tiles
    }

    /// Enters the cells into a store of bits, and lists their blocks.
    pub fn blocks(&self, nodes: &mut Nodes) -> Vec<(BlockPlace, Id)> {
        let mut blocks = Vec::with_capacity(4 * self.tiles.len());
        nodes.expect_leaves(blocks.capacity());
        for (Tile { place: (x, y), .. }, words) in self.tiles.iter().zip(&self.cells).skip(1) {
            for (east, south) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let rows: [_; 32] = from_fn(|y| ((words.row(32 * south + y) >> (32 * east)) as u32).to_le_bytes());
                blocks.push(((2 * x + east as i64 - ORIGIN, 2 * y + south as i64 - ORIGIN), nodes.leaf(&rows)));
            }
        }
        blocks
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * Self::BYTES_PER_TILE
    }

    pub fn population(&self) -> u64 {
        Vectors::chosen().widen(
            #[inline(always)]
            || {
                let mut population = 0;
                for [first, others] in self.cells.iter().map(Stripes::words) {
                    population += u64::from(count(first) + count(others));
                }
                population
            },
        )
    }

    /// Plays one tick, and returns how much work that was.
    pub fn step(&mut self, kernel: &Kernel) -> u64 {
        // The first survey comes as soon as there is a tick to compare with.
        let is_survey = self.ticks % SURVEY_INTERVAL == 1;
        Vectors::chosen().run(Tick { tiles: self, is_survey, kernel });
        std::mem::swap(&mut self.cells, &mut self.past);
        self.ticks += 1;
        // It was written to like any neighbor, which is quicker than asking.
        (self.cells[NONE as usize], self.stirred[NONE as usize]) = (Stripes::EMPTY, false);
        let work = (1 + self.awake.len() as u64) * kernel.work() + self.tiles.len() as u64 / 64;
        if is_survey {
            self.end_survey();
        }
        work
    }

    fn end_survey(&mut self) {
        while let Some((number, reached)) = self.spreading.pop() {
            self.spread(number, reached);
        }
        if self.tiles.len() > self.most_tiles {
            self.drop_empty_tiles();
        }
        self.wake_the_stirred();
    }

    /// Lists the stirred tiles as those that are awake.
    fn wake_the_stirred(&mut self) {
        const GROUP: usize = 32;
        self.awake.clear();
        for (first, group) in (0..).step_by(GROUP).zip(self.stirred.chunks_mut(GROUP)) {
            if group.iter().fold(false, |any, is_stirred| any | is_stirred) {
                let stirred = group.iter().rev().fold(0, |bits, &is_stirred| bits << 1 | u64::from(is_stirred));
                self.awake.extend(set_bits(stirred).map(|place| first + place as u32));
                group.fill(false);
            }
        }
    }

    /// Writes the next tick of the tiles that are awake over the one before the present. A survey also stirs what their
    /// changes may reach. That has next to no branch, since chaos makes each a guess.
    #[inline(always)]
    fn play_tiles(&mut self, is_survey: bool, follow: impl Fn(&mut Stripes, [&Stripes; 3]) -> ByStripe) {
        // With one length for all, an index is checked only once.
        let (tiles, length) = (&self.tiles[..], self.tiles.len());
        let (cells, next, stirred) = (&self.cells[..length], &mut self.past[..length], &mut self.stirred[..length]);
        for &number in &self.awake {
            let Tile { neighbors, missing, .. } = &tiles[number as usize];
            let columns = [&cells[neighbors[WEST] as usize], &cells[number as usize], &cells[neighbors[EAST] as usize]];
            let changed = follow(&mut next[number as usize], columns);
            let [top, bottom] = next[number as usize].ends();
            next[neighbors[NORTH] as usize].set_row_below(top);
            next[neighbors[SOUTH] as usize].set_row_above(bottom);
            if is_survey {
                let reached = reached_by(changed);
                stirred[number as usize] |= in_any(changed) != 0;
                for (direction, &neighbor) in neighbors.iter().enumerate() {
                    stirred[neighbor as usize] |= reached >> direction & 1 == 1;
                }
                if reached & missing != 0 {
                    self.spreading.push((number, reached));
                }
            }
        }
    }

    /// Stirs a tile and the neighbors that it reaches. It adds those that are missing, with their copies of its rows.
    fn spread(&mut self, number: u32, reached: u8) {
        self.stirred[number as usize] = true;
        for direction in set_bits(reached.into()) {
            let Tile { place: (x, y), ref neighbors, .. } = self.tiles[number as usize];
            let (east, south) = EIGHT_NEIGHBORS[direction];
            let neighbor = match neighbors[direction] {
                NONE => self.at((x + i64::from(east), y + i64::from(south))),
                known => known,
            };
            let [top, bottom] = self.cells[number as usize].ends();
            match direction {
                NORTH => self.cells[neighbor as usize].set_row_below(top),
                SOUTH => self.cells[neighbor as usize].set_row_above(bottom),
                _ => {}
            }
            self.stirred[neighbor as usize] = true;
        }
    }

    /// Returns the tile at a place, which is added if it is missing.
    fn at(&mut self, (x, y): (i64, i64)) -> u32 {
        let new = self.tiles.len() as u32;
        let number = *self.numbers.entry((x, y)).or_insert(new);
        if number == new {
            let beside = |(east, south): (i32, i32)| self.numbers.get(&(x + i64::from(east), y + i64::from(south)));
            let neighbors = EIGHT_NEIGHBORS.map(|offset| beside(offset).copied().unwrap_or(NONE));
            let mut missing = u8::MAX;
            for (direction, neighbor) in neighbors.into_iter().enumerate().filter(|&(_, tile)| tile != NONE) {
                let neighbor = &mut self.tiles[neighbor as usize];
                neighbor.neighbors[7 - direction] = new;
                (neighbor.missing, missing) = (neighbor.missing & !(128 >> direction), missing & !(1 << direction));
            }
            self.tiles.push(Tile { place: (x, y), neighbors, missing });
            self.stirred.push(false);
            self.cells.push(Stripes::EMPTY);
            self.past.push(Stripes::EMPTY);
        }
        number
    }

    fn drop_empty_tiles(&mut self) {
        let old = std::mem::replace(self, Self { ticks: self.ticks, ..Self::empty() });
        for (number, tile) in old.tiles.into_iter().enumerate() {
            let (cells, past, is_stirred) = (old.cells[number], old.past[number], old.stirred[number]);
            if is_stirred || [cells, past] != [Stripes::EMPTY; 2] {
                let number = self.at(tile.place);
                (self.cells[number as usize], self.past[number as usize]) = (cells, past);
                self.stirred[number as usize] = is_stirred;
            }
        }
        self.most_tiles = 2 * self.tiles.len() + 64;
    }
}

/// One tick of the tiles that are awake.
struct Tick<'a> {
    tiles: &'a mut BitTiles,
    is_survey: bool,
    kernel: &'a Kernel,
}

impl Tick<'_> {
    #[inline(always)]
    fn play_counting<S: Simd, V: Vector<S>>(self, simd: S, logic: impl Logic) {
        // With two calls, the compiler leaves the comparing out of one.
        match self.is_survey {
            true => self.tiles.play_tiles(
                true,
                #[inline(always)]
                |next, now| next.follow::<S, V>(simd, now, logic),
            ),
            false => self.tiles.play_tiles(
                false,
                #[inline(always)]
                |next, now| next.follow::<S, V>(simd, now, logic),
            ),
        }
    }
}

impl VectorWork for Tick<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S) {
        match self.kernel {
            Kernel::Conway => self.play_counting::<S, V>(simd, Conway),
            &Kernel::Counts(Neighbors::Eight, rule) => self.play_counting::<S, V>(simd, rule),
            kernel => self.tiles.play_tiles(
                self.is_survey,
                #[inline(always)]
                |next, now| next.sweep(now, kernel),
            ),
        }
    }
}

#[inline(always)]
fn in_any(columns: ByStripe) -> u64 {
    columns.into_iter().fold(0, |all, columns| all | columns)
}

/// Returns a bit for each neighbor that changes in these columns may reach before the next survey.
#[inline(always)]
fn reached_by(changed @ [top, .., bottom]: ByStripe) -> u8 {
    let is_west = |columns: u64| u8::from(columns << (64 - SURVEY_INTERVAL) != 0);
    let is_east = |columns: u64| u8::from(columns >> (64 - SURVEY_INTERVAL) != 0);
    let three = |columns: u64| is_west(columns) | u8::from(columns != 0) << 1 | is_east(columns) << 2;
    three(top) | is_west(in_any(changed)) << WEST | is_east(in_any(changed)) << EAST | three(bottom) << 5
}
