//! A band under a rule that only counts, in strips that are one vector wide.
//!
//! Going down a strip, each [`Line`] is made once, and an open border needs no copy.

use std::array::from_fn;
use std::hint::black_box;

use super::kernel::Logic;
use super::line::{Carry, Line};
use super::plane::Layout;
use super::words::LINE;

/// A larger plane and its past seldom stay in the caches.
const CACHED_WORDS: usize = 400 * 1024;

/// One band's cells, to be stepped strip by strip.
pub struct Strips<'a> {
    pub layout: Layout,
    pub cells: &'a [u64],
    pub is_open: bool,
    pub carry: Carry,
    /// Where the row above the band starts, its first row, and the row below it.
    pub rows: [usize; 3],
}

/// Where a strip is, and which of its bits are cells, the board's first cell, and its last.
struct Strip<const WORDS: usize> {
    column: usize,
    carry: Carry,
    cells: [u64; WORDS],
    first: [u64; WORDS],
    last: [u64; WORDS],
}

impl Strips<'_> {
    /// Writes the band's next generation. There must be at least `WORDS` columns. The last strip may overlap the one
    /// before.
    #[inline(always)]
    pub fn sweep<const WORDS: usize>(&self, next: &mut [u64], logic: &impl Logic) {
        let (layout, rightmost) = (self.layout, self.layout.columns() - WORDS);
        if self.cells.len() > CACHED_WORDS {
            // Memory is read several times faster along the rows than down a strip. This gets the band into the cache.
            let lines = self.cells[self.rows[1]..].iter().zip(&*next).step_by(LINE);
            black_box(lines.fold(0, |all, (cells, next)| all | cells | next));
        }
        for column in (0..rightmost + WORDS).step_by(WORDS).map(|column| column.min(rightmost)) {
            let only = |x: usize| from_fn(|word| u64::from(column + word == x / 64) << (x % 64));
            let cells = from_fn(|word| layout.cells_in_word(column + word));
            // If the compiler knew which words are zero, it would take the vectors apart.
            let (cells, first, last) = black_box((cells, only(0), only(layout.width - 1)));
            let strip = Strip::<WORDS> { column, carry: self.carry, cells, first, last };
            match (self.is_open && column == 0, self.is_open && column == rightmost) {
                (false, false) => self.go_down::<WORDS, false, false>(&strip, next, logic),
                (true, false) => self.go_down::<WORDS, true, false>(&strip, next, logic),
                (false, true) => self.go_down::<WORDS, false, true>(&strip, next, logic),
                (true, true) => self.go_down::<WORDS, true, true>(&strip, next, logic),
            }
        }
    }

    /// Steps one strip from top to bottom. `WEST` and `EAST` say whether that side of the strip is joined to the other
    /// side of the board.
    #[inline(always)]
    fn go_down<const WORDS: usize, const WEST: bool, const EAST: bool>(
        &self,
        strip: &Strip<WORDS>,
        next: &mut [u64],
        logic: &impl Logic,
    ) {
        let (Layout { width, stride, .. }, [first, start, last]) = (self.layout, self.rows);
        // Rows have a word more at each end. All have one length, so the bounds are checked once and not in every row.
        let length = self.layout.columns() + 2;
        let row_at = |start: usize| &self.cells[start - 1..][..length];
        let (mut above, mut level) =
            (strip.row::<WEST, EAST>(row_at(first), width), strip.row::<WEST, EAST>(row_at(start), width));
        let (upper, lowest) = next.split_at_mut(next.len() - stride);
        let mut rest = &self.cells[start - 1..];
        for next in upper.chunks_exact_mut(stride) {
            rest = &rest[stride..];
            let below = strip.row::<WEST, EAST>(&rest[..length], width);
            strip.write([&above, &level, &below], next, logic);
            (above, level) = (level, below);
        }
        strip.write([&above, &level, &strip.row::<WEST, EAST>(row_at(last), width)], lowest, logic);
    }
}

impl<const WORDS: usize> Strip<WORDS> {
    #[inline(always)]
    fn row<const WEST: bool, const EAST: bool>(&self, whole: &[u64], width: usize) -> Line<WORDS> {
        let (words, last) = (&whole[self.column..][..WORDS + 2], width - 1);
        let from_west = if WEST { whole[1 + last / 64] >> (last % 64) } else { 0 };
        let from_east = if EAST { (whole[1] & 1).wrapping_neg() } else { 0 };
        Line::of(
            #[inline(always)]
            |word| {
                let [west, alive, east] = self.carry.around([words[word], words[word + 1], words[word + 2]]);
                [west | from_west & self.first[word], alive, east | from_east & self.last[word]]
            },
        )
    }

    #[inline(always)]
    fn write(&self, [above, level, below]: [&Line<WORDS>; 3], next: &mut [u64], logic: &impl Logic) {
        let mut stepped = level.next(above, below, logic);
        stepped.iter_mut().zip(self.cells).for_each(|(stepped, cells)| *stepped &= cells);
        next[self.column..][..WORDS].copy_from_slice(&stepped);
    }
}
