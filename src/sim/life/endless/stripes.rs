//! A tile's 64 rows as four stripes side by side, and one generation of them.
//!
//! A line holds one row of each stripe, and is one vector. The rows above and below are then the lines before and
//! after it, so every load is of a whole, aligned vector.

use super::row_sums::{ROWS, RowSums};
use crate::sim::life::dense::kernel::{Kernel, WordRun};

const STRIPES: usize = 4;
const LINES: usize = ROWS / STRIPES;

/// A tile's words, line by line. A first and a last line hold copies of the row above and the row below each stripe.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Stripes([u64; ROWS + 2 * STRIPES]);

impl Stripes {
    pub const EMPTY: Self = Self([0; _]);

    const fn place_of(row: usize) -> usize {
        STRIPES * (1 + row % LINES) + row / LINES
    }

    pub fn row(&self, row: usize) -> u64 {
        self.0[Self::place_of(row)]
    }

    /// Makes cells live in a row. [`Self::join`] must follow.
    pub fn add_to_row(&mut self, row: usize, cells: u64) {
        self.0[Self::place_of(row)] |= cells;
    }

    /// All the rows, in no useful order.
    pub fn words(&self) -> &[u64] {
        &self.0[STRIPES..][..ROWS]
    }

    /// The first row and the last.
    pub fn ends(&self) -> [u64; 2] {
        [self.row(0), self.row(ROWS - 1)]
    }

    pub fn set_row_above(&mut self, cells: u64) {
        self.0[0] = cells;
    }

    pub fn set_row_below(&mut self, cells: u64) {
        self.0[ROWS + 2 * STRIPES - 1] = cells;
    }

    /// Gives each stripe its copies of the rows of the stripes next to it.
    #[inline(always)]
    pub fn join(&mut self) {
        self.0.copy_within(ROWS..ROWS + STRIPES - 1, 1);
        self.0.copy_within(STRIPES + 1..2 * STRIPES, ROWS + STRIPES);
    }

    /// Becomes the generation after the middle one of three tiles. Returns the bits in which any row has changed.
    #[inline(always)]
    pub fn follow(&mut self, kernel: &Kernel, [west, middle, east]: [&Self; 3], sums: &mut RowSums) -> u64 {
        let run = WordRun::in_columns([&west.0, &middle.0, &east.0], 0, ROWS + 2 * STRIPES);
        let changed = sums.play::<STRIPES>(kernel, &run, &mut self.0[STRIPES..][..ROWS]);
        self.join();
        changed
    }
}
