//! A tile's 64 rows as four stripes side by side, and one generation of them.
//!
//! A line holds one row of each stripe, and is one vector. The rows above and below are then the lines before and
//! after it, so every load is of a whole, aligned vector.

use crate::sim::life::Neighbors;
use crate::sim::life::dense::kernel::{Conway, Kernel, Logic, WordRun};
use crate::sim::life::dense::line::{Carry, Line};

const ROWS: usize = 64;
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
    pub fn follow(&mut self, kernel: &Kernel, tiles: [&Self; 3], carry: Carry) -> u64 {
        let mut changed = [0; STRIPES];
        match kernel {
            Kernel::Conway => self.go_down(tiles, carry, &Conway, &mut changed),
            Kernel::Counts(Neighbors::Eight, rule) => self.go_down(tiles, carry, rule, &mut changed),
            _ => {
                let run =
                    |line: usize| WordRun::in_columns([&tiles[0].0, &tiles[1].0, &tiles[2].0], line * STRIPES, ROWS);
                let mut next = [0; ROWS];
                kernel.sweep(&[run(0), run(1), run(2)], &mut next);
                (1..).zip(next.as_chunks().0).for_each(|(line, &next)| self.replace(line, next, &mut changed));
            }
        }
        self.join();
        changed.into_iter().fold(0, |all, changed| all | changed)
    }

    #[inline(always)]
    fn go_down(&mut self, tiles: [&Self; 3], carry: Carry, logic: &impl Logic, changed: &mut [u64; STRIPES]) {
        let (mut above, mut level) = (Self::line(tiles, 0, carry), Self::line(tiles, 1, carry));
        for line in 1..=LINES {
            let below = Self::line(tiles, line + 1, carry);
            self.replace(line, level.next(&above, &below, logic), changed);
            (above, level) = (level, below);
        }
    }

    #[inline(always)]
    fn line([west, middle, east]: [&Self; 3], line: usize, carry: Carry) -> Line<STRIPES> {
        Line::of(
            #[inline(always)]
            |stripe| {
                let word = line * STRIPES + stripe;
                carry.around([west.0[word], middle.0[word], east.0[word]])
            },
        )
    }

    /// Writes a line, and adds the bits in which it differs to `changed`.
    #[inline(always)]
    fn replace(&mut self, line: usize, next: [u64; STRIPES], changed: &mut [u64; STRIPES]) {
        for stripe in 0..STRIPES {
            changed[stripe] |= std::mem::replace(&mut self.0[line * STRIPES + stripe], next[stripe]) ^ next[stripe];
        }
    }
}
