//! One generation of a column of words, a word for each row. HashLife's leaves are such columns.
//!
//! A row's sums of three cells side by side serve three rows. Making them once saves two fifths of the work.

use std::hint::black_box;

use crate::sim::life::Neighbors;
use crate::sim::life::dense::conway::Conway;
use crate::sim::life::dense::kernel::{Kernel, WordRun};
use crate::sim::life::dense::logic::{Line, Logic, add};

/// The most rows that are played at once.
pub const ROWS: usize = 64;

/// Scratch space for the two digits of each row's sums.
#[repr(align(64))]
pub struct RowSums([[u64; ROWS + 8]; 2]);

impl RowSums {
    pub const NEW: Self = Self([[0; _]; 2]);

    /// Plays as many rows as `next` has, which is a multiple of 4. In `run`, the row below is `STEP` words on, and the
    /// first word is above the first row. Returns the bits in which any word of `next` has changed.
    #[inline(always)]
    pub fn play<const STEP: usize>(&mut self, kernel: &Kernel, run: &WordRun, next: &mut [u64]) -> u64 {
        match *kernel {
            Kernel::Conway => self.play_counting::<STEP>(run, next, Conway),
            Kernel::Counts(Neighbors::Eight, rule) => self.play_counting::<STEP>(run, next, rule),
            _ => {
                let (rows, new) = (next.len(), &mut self.0[0][..next.len()]);
                kernel.sweep(&[run.part(0, rows), run.part(STEP, rows), run.part(2 * STEP, rows)], new);
                next.iter_mut().zip(new).fold(0, |changed, (old, new)| changed | (std::mem::replace(old, *new) ^ *new))
            }
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "with one length for all, the compiler drops the bounds checks")]
    fn play_counting<const STEP: usize>(&mut self, run: &WordRun, next: &mut [u64], logic: impl Logic) -> u64 {
        let (rows, [ones, twos]) = (next.len(), &mut self.0);
        let length = rows + (2 * STEP).next_multiple_of(4);
        let (run, ones, twos) = (run.part(0, length), &mut ones[..length], &mut twos[..length]);
        for row in 0..length {
            (ones[row], twos[row]) = add(run.at(row));
        }
        // If the compiler knew that rows overlap within a vector, it would shuffle, which is slower than loading again.
        let step = if STEP == 1 { black_box(STEP) } else { STEP };
        let from = |first: usize| (&ones[first..][..rows], &twos[first..][..rows]);
        let (above, level, below, mut changed) = (from(0), from(step), from(2 * step), 0);
        for row in 0..rows {
            let cells = run.at(row + STEP);
            let line = |sums: (&[u64], &[u64])| Line { cells, all: (sums.0[row], sums.1[row]) };
            let new = logic.next([&line(above), &line(level), &line(below)]);
            changed |= std::mem::replace(&mut next[row], new) ^ new;
        }
        changed
    }
}
