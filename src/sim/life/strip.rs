//! A band under a rule that only counts, in strips that are one vector wide.
//!
//! A row's sums of three cells side by side serve three rows. Going down a strip, they are made once and stay in
//! registers. That saves a third of a flat loop's work, and an open border needs no copy.

use std::array::from_fn;
use std::hint::black_box;

use super::kernel::{Count, Logic, add};
use super::plane::Layout;

pub struct Strips<'a> {
    pub layout: Layout,
    pub cells: &'a [u64],
    pub is_open: bool,
    /// Where the row above the band starts, its first row, and the row below it.
    pub rows: [usize; 3],
}

/// A row's cells within a strip, and the two binary digits of their sums.
#[derive(Clone, Copy)]
struct Row<const WORDS: usize> {
    alive: [u64; WORDS],
    ones: [u64; WORDS],
    twos: [u64; WORDS],
}

/// Where a strip is, and which of its bits are cells, the board's first cell, and its last.
struct Strip<const WORDS: usize> {
    column: usize,
    cells: [u64; WORDS],
    first: [u64; WORDS],
    last: [u64; WORDS],
}

impl Strips<'_> {
    /// There must be at least `WORDS` columns. The last strip may overlap the one before.
    #[inline(always)]
    pub fn sweep<const WORDS: usize>(&self, next: &mut [u64], logic: &impl Logic) {
        let (layout, rightmost) = (self.layout, self.layout.columns() - WORDS);
        for column in (0..rightmost + WORDS).step_by(WORDS).map(|column| column.min(rightmost)) {
            let only = |x: usize| from_fn(|word| u64::from(column + word == x / 64) << (x % 64));
            let cells = from_fn(|word| layout.cells_in_word(column + word));
            // If the compiler knew which words are zero, it would take the vectors apart.
            let (cells, first, last) = black_box((cells, only(0), only(layout.width - 1)));
            let strip = Strip::<WORDS> { column, cells, first, last };
            if self.is_open && (column == 0 || column == rightmost) {
                self.go_down::<WORDS, true>(&strip, next, logic);
            } else {
                self.go_down::<WORDS, false>(&strip, next, logic);
            }
        }
    }

    /// At a `SEAM`, the strip is joined to the other side of the board.
    #[inline(always)]
    fn go_down<const WORDS: usize, const SEAM: bool>(
        &self,
        strip: &Strip<WORDS>,
        next: &mut [u64],
        logic: &impl Logic,
    ) {
        let ([first, mut start, last], stride) = (self.rows, self.layout.stride);
        let (mut above, mut level) = (self.row::<WORDS, SEAM>(first, strip), self.row::<WORDS, SEAM>(start, strip));
        let end = start + next.len();
        for next in next.chunks_mut(stride) {
            start += stride;
            let below = self.row::<WORDS, SEAM>(if start == end { last } else { start }, strip);
            let mut stepped = strip.cells;
            for (word, stepped) in stepped.iter_mut().enumerate() {
                let sum = |row: &Row<WORDS>| (row.ones[word], row.twos[word]);
                *stepped &= logic.next(level.alive[word], Count::of([sum(&above), sum(&level), sum(&below)]));
            }
            next[strip.column..][..WORDS].copy_from_slice(&stepped);
            (above, level) = (level, below);
        }
    }

    #[inline(always)]
    fn row<const WORDS: usize, const SEAM: bool>(&self, start: usize, strip: &Strip<WORDS>) -> Row<WORDS> {
        let (row, last) = (&self.cells[start - 1..][..self.layout.columns() + 2], self.layout.width - 1);
        let words = &row[strip.column..][..WORDS + 2];
        let (first, last) =
            if SEAM { ((row[1] & 1).wrapping_neg(), row[1 + last / 64] >> (last % 64)) } else { (0, 0) };
        let mut row = Row { alive: [0; WORDS], ones: [0; WORDS], twos: [0; WORDS] };
        for word in 0..WORDS {
            let alive = words[word + 1];
            let west = alive << 1 | words[word] >> 63 | last & strip.first[word];
            let east = alive >> 1 | words[word + 2] << 63 | first & strip.last[word];
            (row.alive[word], (row.ones[word], row.twos[word])) = (alive, add([west, alive, east]));
        }
        row
    }
}
