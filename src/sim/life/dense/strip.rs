//! A band under a rule of eight neighbors, in strips that are one vector wide.
//!
//! Going down a strip, each [`Line`] is made once, and an open border needs no copy.

use std::hint::black_box;

use super::logic::{Line, Logic, around};
use super::plane::Layout;
use super::words::LINE;
use crate::sim::simd::{Simd, Vector};

/// A larger plane and its past seldom stay in the caches.
const CACHED_WORDS: usize = 400 * 1024;

/// One band's cells, to be stepped strip by strip.
pub struct Strips<'a> {
    pub layout: Layout,
    pub cells: &'a [u64],
    pub is_open: bool,
    /// Where the row above the band starts, its first row, and the row below it.
    pub rows: [usize; 3],
}

/// One strip. `WEST` says whether its west is joined to the other side of the board, and `LAST` whether it ends the rows.
struct Strip<S, V, const WEST: bool, const LAST: bool> {
    simd: S,
    column: usize,
    /// Where a row's last cell is.
    last_word: usize,
    last_bit: u32,
    /// The bits of the last strip that are cells.
    cells: V,
    /// The bit of the cell whose neighbor is a row's first cell, and the same for its last.
    beside_first: V,
    beside_last: V,
}

impl Strips<'_> {
    /// Writes the band's next generation. The rows must fill a vector. The last strip may overlap the one before.
    #[inline(always)]
    pub fn sweep<S: Simd, V: Vector<S>>(&self, simd: S, next: &mut [u64], logic: impl Logic) {
        let rightmost = self.layout.columns() - V::WORDS;
        if self.cells.len() > CACHED_WORDS {
            // Memory is read several times faster along the rows than down a strip. This gets the band into the cache.
            let lines = self.cells[self.rows[1]..].iter().zip(&*next).step_by(LINE);
            black_box(lines.fold(0, |all, (cells, next)| all | cells | next));
        }
        for column in (0..rightmost + V::WORDS).step_by(V::WORDS).map(|column| column.min(rightmost)) {
            match (self.is_open && column == 0, column == rightmost) {
                (false, false) => self.go_down(&Strip::<S, V, false, false>::new(simd, column, self), next, logic),
                (true, false) => self.go_down(&Strip::<S, V, true, false>::new(simd, column, self), next, logic),
                (false, true) => self.go_down(&Strip::<S, V, false, true>::new(simd, column, self), next, logic),
                (true, true) => self.go_down(&Strip::<S, V, true, true>::new(simd, column, self), next, logic),
            }
        }
    }

    /// Steps one strip from top to bottom.
    #[inline(always)]
    fn go_down<S: Simd, V: Vector<S>, L: Logic, const WEST: bool, const LAST: bool>(
        &self,
        strip: &Strip<S, V, WEST, LAST>,
        next: &mut [u64],
        logic: L,
    ) {
        let (stride, [first, start, last]) = (short(self.layout.stride), self.rows);
        let (mut above, mut level) = (strip.row(&self.cells[first - 1..]), strip.row(&self.cells[start - 1..]));
        // The rows from the one below the next to be written. Counting them would take a division.
        let (mut rest, mut next) = (&self.cells[start - 1 + stride..], next);
        while L::SHARES_WORK && next.len() > 2 * stride && rest.len() >= 2 * stride + strip.row_length() {
            let (lower, below) = (strip.row(rest), strip.row(&rest[stride..]));
            let stepped = logic.next_two([&above, &level, &lower, &below]);
            strip.write(stepped[0], &mut next[..stride]);
            strip.write(stepped[1], &mut next[stride..][..stride]);
            (above, level, rest, next) = (lower, below, &rest[2 * stride..], &mut next[2 * stride..]);
        }
        while next.len() > stride {
            let below = strip.row(rest);
            strip.write(logic.next([&above, &level, &below]), &mut next[..stride]);
            (above, level, rest, next) = (level, below, &rest[stride..], &mut next[stride..]);
        }
        strip.write(logic.next([&above, &level, &strip.row(&self.cells[last - 1..])]), next);
    }
}

impl<S: Simd, V: Vector<S>, const WEST: bool, const LAST: bool> Strip<S, V, WEST, LAST> {
    #[inline(always)]
    fn new(simd: S, column: usize, &Strips { layout: Layout { width, .. }, is_open, .. }: &Strips) -> Self {
        let (last_word, last_bit) = (short((width - 1) / 64), (width - 1) as u32 % 64);
        let (mut cells, mut beside_first, mut beside_last) = (V::splat(simd, !0), V::splat(simd, 0), V::splat(simd, 0));
        cells.as_mut_slice()[V::WORDS - 1] = !0 >> (63 - last_bit);
        beside_first.as_mut_slice()[V::WORDS - 1] = u64::from(is_open) << last_bit;
        beside_last.as_mut_slice()[0] = 1;
        Self { simd, column: short(column), last_word, last_bit, cells, beside_first, beside_last }
    }

    /// The words of a whole row, with one more at each end.
    #[inline(always)]
    fn row_length(&self) -> usize {
        self.last_word + 3
    }

    /// Makes the strip's line of the first of some rows, which start a word early.
    #[inline(always)]
    fn row(&self, rows: &[u64]) -> Line<V> {
        let whole = &rows[..self.row_length()];
        let (simd, words) = (self.simd, &whole[self.column..][..V::WORDS + 2]);
        let [mut west, alive, mut east] =
            around([V::load(simd, words), V::load(simd, &words[1..]), V::load(simd, &words[2..])]);
        if WEST {
            west = west | V::splat(simd, whole[1 + self.last_word]) >> self.last_bit & self.beside_last;
        }
        if LAST {
            east = east | V::splat(simd, whole[1]) << self.last_bit & self.beside_first;
        }
        Line::of([west, alive, east])
    }

    #[inline(always)]
    fn write(&self, stepped: V, next: &mut [u64]) {
        let stepped = if LAST { stepped & self.cells } else { stepped };
        stepped.store_slice(&mut next[self.column..][..V::WORDS]);
    }
}

/// Returns a number of words in a row. It tells the compiler that sums of these cannot overflow, which saves checks.
#[inline(always)]
fn short(words: usize) -> usize {
    usize::from(words as u16)
}
