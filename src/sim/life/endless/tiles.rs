//! Cells of two states in tiles of 64 x 64, played tick by tick on the dense board's kernel.
//!
//! Each tile has its cells at the last even tick and at the last odd one. If nothing in or around it differs from two
//! ticks ago, its next tick is there already. So still lifes and blinkers cost nothing.
//!
//! Looking for changes is a quarter of the work. A tile whose neighbors are all awake has nobody to wake, so it looks
//! only now and then, in a survey.

use std::array::from_fn;

use super::stripes::Stripes;
use crate::sim::Vectors;
use crate::sim::grid::EIGHT_NEIGHBORS;
use crate::sim::life::Neighbors;
use crate::sim::life::dense::band::count;
use crate::sim::life::dense::kernel::Kernel;
use crate::sim::life::dense::logic::Conway;
use crate::sim::neighbors::set_bits;
use crate::sim::quadtree::{BlockPlace, Id, Memo, Nodes, Quadtree};
use crate::sim::simd::{Simd, Vector, VectorWork};

/// The tile that stands for all that are missing. It stays empty.
const NONE: u32 = 0;
/// Places in [`EIGHT_NEIGHBORS`]. The opposite of each is 7 minus it.
const NORTH: usize = 1;
const WEST: usize = 3;
const EAST: usize = 4;
const SOUTH: usize = 6;

/// The ticks from one survey to the next.
const SURVEY_INTERVAL: u64 = 16;
/// The reasons for a tile to be awake, as bits: a change has reached it, it is beside an inner tile, or it is one itself.
/// An inner tile is played without a look at what changes. The last two reasons hold until the next survey.
const STIRRED: u8 = 1;
const BESIDE_INNER: u8 = 2;
const INNER: u8 = 4;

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
    /// Each tile's reasons to be played in the next tick, and scratch space for the numbers of those that have any.
    reasons: Vec<u8>,
    awake: Vec<u32>,
    /// The tiles whose changes have reached a missing neighbor, each with a bit for the neighbors that they reach.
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
        let (tiles, reasons, (numbers, awake, spreading)) = (vec![Tile::default()], vec![0], Default::default());
        Self { tiles, cells, past, numbers, reasons, awake, spreading, ticks: 0, most_tiles: 0 }
    }

    /// Takes the cells of a tree of bits.
    pub fn of(tree: &Quadtree) -> Self {
        let mut tiles = Self::empty();
        for ((x, y), leaf) in tree.blocks() {
            let number = tiles.at((x >> 1, y >> 1));
            for (row, &cells) in ((y & 1) as usize * 32..).zip(tree.nodes.rows(leaf)) {
                tiles.cells[number as usize].add_to_row(row, u64::from(u32::from_le_bytes(cells)) << ((x & 1) * 32));
            }
        }
        for number in 1..tiles.tiles.len() as u32 {
            let cells = &tiles.cells[number as usize];
            let ([top, bottom], anywhere) =
                (cells.ends(), cells.words().into_iter().flatten().fold(0, |all, row| all | row));
            tiles.spread(number, reached_by([top, anywhere, bottom]));
        }
        tiles.most_tiles = 2 * tiles.tiles.len();
        tiles
    }

    /// Enters the cells into a store of bits, and lists their blocks.
    pub fn blocks(&self, nodes: &mut Nodes) -> Vec<(BlockPlace, Id)> {
        let mut blocks = Vec::new();
        for (Tile { place: (x, y), .. }, words) in self.tiles.iter().zip(&self.cells).skip(1) {
            for (east, south) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let rows: [_; 32] = from_fn(|y| ((words.row(32 * south + y) >> (32 * east)) as u32).to_le_bytes());
                blocks.push(((2 * x + east as i64, 2 * y + south as i64), nodes.leaf(&rows)));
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
        // The first survey comes once a new pattern's still lifes are asleep.
        let is_survey = self.ticks % SURVEY_INTERVAL == 2;
        let count = self.list_awake_tiles(if is_survey { 0 } else { !STIRRED });
        Vectors::chosen().run(Tick { tiles: self, count, kernel });
        std::mem::swap(&mut self.cells, &mut self.past);
        if self.ticks == 0 {
            self.reasons.fill(STIRRED);
        }
        self.ticks += 1;
        // It was written to like any neighbor, which is quicker than asking.
        (self.cells[NONE as usize], self.reasons[NONE as usize]) = (Stripes::EMPTY, 0);
        while let Some((number, reached)) = self.spreading.pop() {
            self.spread(number, reached);
        }
        if is_survey {
            self.find_inner_tiles(count);
        }
        if self.tiles.len() > self.most_tiles {
            self.drop_empty_tiles();
        }
        (1 + count as u64) * kernel.work() + self.tiles.len() as u64 / 16
    }

    /// Puts the tiles that are awake first in `awake`, and returns how many they are. They keep only the `lasting` reasons.
    fn list_awake_tiles(&mut self, lasting: u8) -> usize {
        const GROUP: usize = 32;
        self.awake.resize(self.tiles.len() + 1, NONE);
        let (awake, mut count) = (&mut self.awake[..], 0);
        for (first, group) in (0..).step_by(GROUP).zip(self.reasons.chunks_mut(GROUP)) {
            if group.iter().fold(0, |any, reasons| any | reasons) != 0 {
                for (number, &reasons) in (first..).zip(&*group) {
                    awake[count] = number;
                    count += usize::from(reasons != 0);
                }
                group.iter_mut().for_each(|reasons| *reasons &= lasting);
            }
        }
        count
    }

    /// Marks those of the listed tiles as inner that stay awake with all their neighbors.
    fn find_inner_tiles(&mut self, count: usize) {
        for &number in &self.awake[..count] {
            let neighbors = self.tiles[number as usize].neighbors;
            if neighbors.iter().chain([&number]).all(|&tile| self.reasons[tile as usize] != 0) {
                neighbors.iter().for_each(|&tile| self.reasons[tile as usize] |= BESIDE_INNER);
                self.reasons[number as usize] |= INNER;
            }
        }
    }

    /// Writes the listed tiles' next tick over the one before the present, and wakes what their changes reach. That has
    /// next to no branch, since chaos makes each a guess.
    #[inline(always)]
    fn play_tiles(&mut self, count: usize, follow: impl Fn(&mut Stripes, [&Stripes; 3]) -> u64) {
        // With one length for all, an index is checked only once.
        let (tiles, length) = (&self.tiles[..], self.tiles.len());
        let (cells, next, reasons) = (&self.cells[..length], &mut self.past[..length], &mut self.reasons[..length]);
        for &number in &self.awake[..count] {
            let Tile { neighbors, missing, .. } = &tiles[number as usize];
            let columns = [&cells[neighbors[WEST] as usize], &cells[number as usize], &cells[neighbors[EAST] as usize]];
            let [old_top, old_bottom] = next[number as usize].ends();
            let changed = if reasons[number as usize] & INNER == 0 {
                Some(follow(&mut next[number as usize], columns))
            } else {
                // With its result unused, the compiler leaves the comparing out.
                follow(&mut next[number as usize], columns);
                None
            };
            let [top, bottom] = next[number as usize].ends();
            next[neighbors[NORTH] as usize].set_row_below(top);
            next[neighbors[SOUTH] as usize].set_row_above(bottom);

            let Some(changed) = changed else { continue };
            let reached = reached_by([old_top ^ top, changed, old_bottom ^ bottom]);
            reasons[number as usize] |= STIRRED * u8::from(changed != 0);
            for (direction, &neighbor) in neighbors.iter().enumerate() {
                reasons[neighbor as usize] |= STIRRED * (reached >> direction & 1);
            }
            if reached & missing != 0 {
                self.spreading.push((number, reached));
            }
        }
    }

    /// Wakes a tile and the neighbors that it reaches. It adds those that are missing, with their copies of its rows.
    fn spread(&mut self, number: u32, reached: u8) {
        self.reasons[number as usize] |= STIRRED;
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
            self.reasons[neighbor as usize] |= STIRRED;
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
            self.reasons.push(0);
            self.cells.push(Stripes::EMPTY);
            self.past.push(Stripes::EMPTY);
        }
        number
    }

    fn drop_empty_tiles(&mut self) {
        let old = std::mem::replace(self, Self { ticks: self.ticks, ..Self::empty() });
        for (number, tile) in old.tiles.into_iter().enumerate() {
            let (cells, past, reasons) = (old.cells[number], old.past[number], old.reasons[number]);
            if reasons != 0 || [cells, past] != [Stripes::EMPTY; 2] {
                let number = self.at(tile.place);
                (self.cells[number as usize], self.past[number as usize]) = (cells, past);
                self.reasons[number as usize] = reasons;
            }
        }
        self.most_tiles = 2 * self.tiles.len() + 64;
    }
}

/// One tick of the first `count` tiles that are listed as awake.
struct Tick<'a> {
    tiles: &'a mut BitTiles,
    count: usize,
    kernel: &'a Kernel,
}

impl VectorWork for Tick<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S) {
        let Self { tiles, count, kernel } = self;
        match *kernel {
            Kernel::Conway => tiles.play_tiles(
                count,
                #[inline(always)]
                |next, now| next.follow::<S, V>(simd, now, Conway),
            ),
            Kernel::Counts(Neighbors::Eight, rule) => tiles.play_tiles(
                count,
                #[inline(always)]
                |next, now| next.follow::<S, V>(simd, now, rule),
            ),
            _ => tiles.play_tiles(
                count,
                #[inline(always)]
                |next, now| next.sweep(now, kernel),
            ),
        }
    }
}

/// Returns a bit for each neighbor that lies next to a changed cell, given the changes in the top row, in any row and
/// in the bottom row.
#[inline(always)]
fn reached_by([top, anywhere, bottom]: [u64; 3]) -> u8 {
    let sides = |row: u64| row & 1 | u64::from(row != 0) << 1 | row >> 63 << 2;
    (sides(top) | (anywhere & 1) << WEST | anywhere >> 63 << EAST | sides(bottom) << 5) as u8
}
