//! One generation of a column of words, a word for each row. Tiles and HashLife's leaves are such columns.
//!
//! A row's sums of three cells side by side serve three rows. Making them once saves two fifths of the work.

use std::hint::black_box;

use crate::sim::life::Neighbors;
use crate::sim::life::dense::kernel::{Conway, Kernel, Logic, WordRun, add};

/// The most rows that are played at once.
pub const ROWS: usize = 64;

/// A column's words, with room for a row more at each end. Its length is whole vectors.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
pub struct Column(pub [u64; ROWS + 4]);

impl Column {
    pub const EMPTY: Self = Self([0; ROWS + 4]);
}

/// Scratch space for the two digits of each row's sums.
pub struct RowSums([Column; 2]);

impl RowSums {
    pub const NEW: Self = Self([Column::EMPTY; 2]);

    /// Plays the rows after `above` of the middle column, as many as `next` has, which is a multiple of 4. Returns the
    /// bits in which any word of `next` has changed.
    #[inline(always)]
    pub fn play(&mut self, kernel: &Kernel, columns: [&Column; 3], above: usize, next: &mut [u64]) -> u64 {
        let words = [&columns[0].0, &columns[1].0, &columns[2].0];
        let run = WordRun::in_columns(words, above, next.len() + 4);
        match *kernel {
            Kernel::Conway => self.play_counting(&run, next, Conway),
            Kernel::Counts(Neighbors::Eight, rule) => self.play_counting(&run, next, rule),
            _ => {
                let (rows, new) = (next.len(), &mut self.0[0].0[..next.len()]);
                kernel.sweep(&[run.part(0, rows), run.part(1, rows), run.part(2, rows)], new);
                next.iter_mut().zip(new).fold(0, |changed, (old, new)| changed | (std::mem::replace(old, *new) ^ *new))
            }
        }
    }

    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "with one length for all, the compiler drops the bounds checks")]
    fn play_counting(&mut self, run: &WordRun, next: &mut [u64], logic: impl Logic) -> u64 {
        let (rows, [Column(ones), Column(twos)]) = (next.len(), &mut self.0);
        let (ones, twos) = (&mut ones[..rows + 4], &mut twos[..rows + 4]);
        for row in 0..rows + 4 {
            (ones[row], twos[row]) = add(run.at(row));
        }
        // If the compiler knew that these overlap, it would shuffle vectors, which is slower than loading them again.
        let from = |first: usize| (&ones[first..][..rows], &twos[first..][..rows]);
        let (above, level, below, mut changed) = (from(0), from(black_box(1)), from(black_box(2)), 0);
        for row in 0..rows {
            let sums = [(above.0[row], above.1[row]), (level.0[row], level.1[row]), (below.0[row], below.1[row])];
            let new = logic.next_from_rows(run.at(row + 1)[1], sums);
            changed |= std::mem::replace(&mut next[row], new) ^ new;
        }
        changed
    }
}
