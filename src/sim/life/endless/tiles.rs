//! Cells of two states in tiles of 64 x 64, played tick by tick on the dense board's kernel.
//!
//! Each tile has its cells at the last even tick and at the last odd one. If nothing in or around it differs from two
//! ticks ago, its next tick is there already. So still lifes and blinkers cost nothing.

use std::array::from_fn;

use crate::sim::Vectors;
use crate::sim::grid::EIGHT_NEIGHBORS;
use crate::sim::life::dense::band::count;
use crate::sim::life::dense::kernel::{Kernel, WordRun};
use crate::sim::neighbors::set_bits;
use crate::sim::quadtree::{BlockPlace, Id, Memo, Nodes, Quadtree};

const SIDE: usize = 64;
/// A tile's rows, between a copy of the row above it and one of the row below.
type Rows = [u64; SIDE + 2];

/// The tile that stands for all that are missing. It stays empty.
const NONE: u32 = 0;
/// Places in [`EIGHT_NEIGHBORS`]. The opposite of each is 7 minus it.
const NORTH: usize = 1;
const WEST: usize = 3;
const EAST: usize = 4;
const SOUTH: usize = 6;

/// What a tile has beside its cells.
#[derive(Clone, Copy, Default)]
struct Tile {
    /// Its column and row, in tiles.
    place: (i64, i64),
    neighbors: [u32; 8],
    is_awake: bool,
}

/// An endless plane of bits.
pub struct BitTiles {
    tiles: Vec<Tile>,
    /// Each tile's cells now, and a tick ago.
    cells: Vec<Rows>,
    past: Vec<Rows>,
    numbers: Memo<(i64, i64), u32>,
    /// The tiles to play in the next tick.
    awake: Vec<u32>,
    /// The tiles that have just changed, each with a bit for the neighbors that the change can reach.
    changed: Vec<(u32, u8)>,
    /// Whether no tick has been played, so that `past` means nothing.
    is_new: bool,
    /// How many tiles there may be before the empty ones are dropped.
    most_tiles: usize,
}

impl BitTiles {
    pub const BYTES_PER_TILE: usize = 2 * size_of::<Rows>() + size_of::<Tile>() + 64;

    fn empty() -> Self {
        let (cells, past) = (vec![[0; SIDE + 2]], vec![[0; SIDE + 2]]);
        let (numbers, awake, changed) = Default::default();
        Self { tiles: vec![Tile::default()], cells, past, numbers, awake, changed, is_new: true, most_tiles: 0 }
    }

    /// Takes the cells of a tree of bits.
    pub fn of(tree: &Quadtree) -> Self {
        let mut tiles = Self::empty();
        for ((x, y), leaf) in tree.blocks() {
            let number = tiles.at((x >> 1, y >> 1));
            let words = &mut tiles.cells[number as usize][1 + (y & 1) as usize * 32..];
            for (word, &row) in words.iter_mut().zip(tree.nodes.rows(leaf)) {
                *word |= u64::from(u32::from_le_bytes(row)) << ((x & 1) * 32);
            }
        }
        for number in 1..tiles.tiles.len() as u32 {
            let rows = &tiles.cells[number as usize][1..=SIDE];
            tiles.spread(number, reached_by([rows[0], rows.iter().fold(0, |all, row| all | row), rows[SIDE - 1]]));
        }
        tiles.most_tiles = 2 * tiles.tiles.len();
        tiles
    }

    /// Enters the cells into a store of bits, and lists their blocks.
    pub fn blocks(&self, nodes: &mut Nodes) -> Vec<(BlockPlace, Id)> {
        let mut blocks = Vec::new();
        for (Tile { place: (x, y), .. }, words) in self.tiles.iter().zip(&self.cells).skip(1) {
            for (east, south) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                let rows: [_; 32] = from_fn(|y| ((words[1 + 32 * south + y] >> (32 * east)) as u32).to_le_bytes());
                blocks.push(((2 * x + east as i64, 2 * y + south as i64), nodes.leaf(&rows)));
            }
        }
        blocks
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * Self::BYTES_PER_TILE
    }

    pub fn population(&self) -> u64 {
        Vectors::chosen().run(
            #[inline(always)]
            |_| self.cells.iter().map(|rows| u64::from(count(&rows[1..=SIDE]))).sum(),
        )
    }

    /// Plays one tick, and returns how much work that was.
    pub fn step(&mut self, kernel: &Kernel) -> u64 {
        let work = (1 + self.awake.len() as u64) * kernel.work();
        Vectors::chosen().run(
            #[inline(always)]
            |_| self.play_awake_tiles(kernel),
        );
        std::mem::swap(&mut self.cells, &mut self.past);
        if std::mem::take(&mut self.is_new) {
            (1..self.tiles.len() as u32).for_each(|number| self.wake(number));
        }
        while let Some((number, reached)) = self.changed.pop() {
            self.spread(number, reached);
        }
        if self.tiles.len() > self.most_tiles {
            self.drop_empty_tiles();
        }
        work
    }

    /// Writes the next tick over the one before the present.
    #[inline(always)]
    fn play_awake_tiles(&mut self, kernel: &Kernel) {
        let mut next = [0; SIDE];
        for number in self.awake.drain(..) {
            let tile = &mut self.tiles[number as usize];
            tile.is_awake = false;
            let columns = [tile.neighbors[WEST], number, tile.neighbors[EAST]].map(|tile| &self.cells[tile as usize]);
            let line = |row: usize| WordRun::in_columns(columns, row, SIDE);
            kernel.sweep(&[line(0), line(1), line(2)], &mut next);

            let old = &mut self.past[number as usize][1..=SIDE];
            let (top, bottom, mut anywhere) = (old[0] ^ next[0], old[SIDE - 1] ^ next[SIDE - 1], 0);
            for (old, &new) in old.iter_mut().zip(&next) {
                anywhere |= std::mem::replace(old, new) ^ new;
            }
            if anywhere != 0 {
                self.changed.push((number, reached_by([top, anywhere, bottom])));
            }
        }
    }

    /// Wakes a tile that has changed and the neighbors that it reaches, and gives those their copies of its rows.
    #[inline]
    fn spread(&mut self, number: u32, reached: u8) {
        self.wake(number);
        for direction in set_bits(reached.into()) {
            let Tile { place: (x, y), ref neighbors, .. } = self.tiles[number as usize];
            let (east, south) = EIGHT_NEIGHBORS[direction];
            let neighbor = match neighbors[direction] {
                NONE => self.at((x + i64::from(east), y + i64::from(south))),
                known => known,
            };
            match direction {
                NORTH => self.cells[neighbor as usize][SIDE + 1] = self.cells[number as usize][1],
                SOUTH => self.cells[neighbor as usize][0] = self.cells[number as usize][SIDE],
                _ => {}
            }
            self.wake(neighbor);
        }
    }

    #[inline]
    fn wake(&mut self, number: u32) {
        if !std::mem::replace(&mut self.tiles[number as usize].is_awake, true) {
            self.awake.push(number);
        }
    }

    /// Returns the tile at a place, which is added if it is missing.
    fn at(&mut self, (x, y): (i64, i64)) -> u32 {
        let new = self.tiles.len() as u32;
        let number = *self.numbers.entry((x, y)).or_insert(new);
        if number == new {
            let beside = |(east, south): (i32, i32)| self.numbers.get(&(x + i64::from(east), y + i64::from(south)));
            let neighbors = EIGHT_NEIGHBORS.map(|offset| beside(offset).copied().unwrap_or(NONE));
            for (direction, neighbor) in neighbors.into_iter().enumerate().filter(|&(_, tile)| tile != NONE) {
                self.tiles[neighbor as usize].neighbors[7 - direction] = new;
            }
            self.tiles.push(Tile { place: (x, y), neighbors, is_awake: false });
            self.cells.push([0; SIDE + 2]);
            self.past.push([0; SIDE + 2]);
        }
        number
    }

    fn drop_empty_tiles(&mut self) {
        let old = std::mem::replace(self, Self { is_new: false, ..Self::empty() });
        for ((tile, cells), past) in old.tiles.into_iter().zip(old.cells).zip(old.past) {
            if tile.is_awake || [cells, past] != [[0; SIDE + 2]; 2] {
                let number = self.at(tile.place);
                (self.cells[number as usize], self.past[number as usize]) = (cells, past);
                if tile.is_awake {
                    self.wake(number);
                }
            }
        }
        self.most_tiles = 2 * self.tiles.len() + 64;
    }
}

/// Returns a bit for each neighbor that lies next to a changed cell, given the changes in the top row, in any row and
/// in the bottom row.
#[inline(always)]
fn reached_by([top, anywhere, bottom]: [u64; 3]) -> u8 {
    let sides = |row: u64| row & 1 | u64::from(row != 0) << 1 | row >> 63 << 2;
    (sides(top) | (anywhere & 1) << WEST | anywhere >> 63 << EAST | sides(bottom) << 5) as u8
}
