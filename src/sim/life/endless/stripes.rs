//! A tile's 64 rows as eight stripes side by side, and one generation of them.
//!
//! A line holds one row of each stripe. The rows above and below are then the lines before and after it, so a load is
//! of a whole, aligned vector. Above the first line is the last one moved by a stripe, and the reverse. Those two lie
//! on either side of the copies of the neighbors' rows, which the moved loads then take in.

use crate::sim::life::dense::kernel::{Kernel, WordRun};
use crate::sim::life::dense::logic::{Line, Logic, around};
use crate::sim::simd::{Simd, Vector};

const ROWS: usize = 64;
const STRIPES: usize = 8;
/// The number of lines, which is also that of the rows in a stripe.
pub const LINES: usize = ROWS / STRIPES;
/// Where the copies of the row below the tile and the row above it are.
const BELOW: usize = STRIPES;
const ABOVE: usize = 2 * STRIPES - 1;
/// Where each line starts, with the one above the first and the one below the last.
const STARTS: [usize; LINES + 2] = [ABOVE, 0, 64, 56, 48, 40, 32, 24, 16, 1];

/// For each stripe from the top down, a bit for each of some columns.
pub type ByStripe = [u64; STRIPES];

/// A tile's words: its first line, a line for the copies, and then the others from the last one up.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Stripes([u64; ROWS + STRIPES]);

impl Stripes {
    pub const EMPTY: Self = Self([0; _]);

    const fn place_of(row: usize) -> usize {
        STARTS[1 + row % LINES] + row / LINES
    }

    pub fn row(&self, row: usize) -> u64 {
        self.0[Self::place_of(row)]
    }

    /// Makes cells live in a row.
    pub fn add_to_row(&mut self, row: usize, cells: u64) {
        self.0[Self::place_of(row)] |= cells;
    }

    /// All the rows, in no useful order.
    #[inline(always)]
    pub fn words(&self) -> [&[u64]; 2] {
        [&self.0[..STRIPES], &self.0[2 * STRIPES..]]
    }

    /// The columns that have a live cell.
    pub fn live_columns(&self) -> ByStripe {
        std::array::from_fn(|stripe| STARTS[1..=LINES].iter().fold(0, |all, start| all | self.0[start + stripe]))
    }

    /// The first row and the last.
    #[inline(always)]
    pub fn ends(&self) -> [u64; 2] {
        [self.row(0), self.row(ROWS - 1)]
    }

    pub fn set_row_above(&mut self, cells: u64) {
        self.0[ABOVE] = cells;
    }

    pub fn set_row_below(&mut self, cells: u64) {
        self.0[BELOW] = cells;
    }

    /// Becomes the generation after the middle one of three tiles. Returns the columns that have changed.
    #[inline(always)]
    #[allow(unused_assignments, reason = "nothing follows the last line")]
    pub fn follow<S: Simd, V: Vector<S>>(&mut self, simd: S, tiles: [&Self; 3], logic: impl Logic) -> ByStripe {
        let mut by_stripe = [0; STRIPES];
        for stripe in (0..STRIPES).step_by(V::WORDS) {
            let mut changed = V::splat(simd, 0);
            let (mut above, mut level) =
                (Self::line(simd, tiles, STARTS[0] + stripe), Self::line(simd, tiles, STARTS[1] + stripe));
            // The compiler would keep a loop, and read each start from memory.
            macro_rules! go_down {
                ($($line:literal)*) => {$(
                    let lower = Self::line(simd, tiles, STARTS[$line + 1] + stripe);
                    let below = Self::line(simd, tiles, STARTS[$line + 2] + stripe);
                    let next = logic.next_two::<V>([&above, &level, &lower, &below]);
                    changed = changed | self.replace(simd, STARTS[$line] + stripe, next[0]);
                    changed = changed | self.replace(simd, STARTS[$line + 1] + stripe, next[1]);
                    (above, level) = (lower, below);
                )*};
            }
            go_down!(1 3 5 7);
            changed.store_slice(&mut by_stripe[stripe..][..V::WORDS]);
        }
        by_stripe
    }

    /// Writes a vector, and returns the bits in which it differs from the one that was there.
    #[inline(always)]
    fn replace<S: Simd, V: Vector<S>>(&mut self, simd: S, start: usize, new: V) -> V {
        let words = &mut self.0[start..][..V::WORDS];
        let old = V::from_slice(simd, words);
        new.store_slice(words);
        old ^ new
    }

    #[inline(always)]
    fn line<S: Simd, V: Vector<S>>(simd: S, [west, middle, east]: [&Self; 3], start: usize) -> Line<V> {
        Line::of(around([
            V::load(simd, &west.0[start..]),
            V::load(simd, &middle.0[start..]),
            V::load(simd, &east.0[start..]),
        ]))
    }

    /// As [`Self::follow`], with any kernel. That needs a copy whose lines are in order.
    #[inline(always)]
    pub fn sweep(&mut self, tiles: [&Self; 3], kernel: &Kernel) -> ByStripe {
        let (mut ordered, mut next) = ([[0; ROWS + 2 * STRIPES]; 3], [0; ROWS]);
        for (ordered, tile) in ordered.iter_mut().zip(tiles) {
            for (line, start) in ordered.chunks_exact_mut(STRIPES).zip(STARTS) {
                line.copy_from_slice(&tile.0[start..][..STRIPES]);
            }
        }
        let run = |line: usize| WordRun::in_columns(ordered.each_ref(), line * STRIPES, ROWS);
        kernel.sweep(&[run(0), run(1), run(2)], &mut next);
        let mut changed = [0; STRIPES];
        for (line, &start) in next.chunks_exact(STRIPES).zip(&STARTS[1..]) {
            for ((old, &new), changed) in self.0[start..].iter_mut().zip(line).zip(&mut changed) {
                *changed |= std::mem::replace(old, new) ^ new;
            }
        }
        changed
    }
}
