//! A generation of one band of rows, which skips whatever is at rest.
//!
//! A cell can only change if it or a neighbor changed in the generation before. Elsewhere the plane and its past are
//! equal, so there is nothing to write. Rest is known for each column of words, 64 cells wide and a band high.

use std::cell::Cell;

use super::conway::Conway;
use super::kernel::{Kernel, WordRun};
use super::plane::Layout;
use super::strip::Strips;
use crate::sim::Border;
use crate::sim::life::rule::Neighbors;
use crate::sim::simd::{Simd, Vector, VectorWork};

pub const ROWS: usize = 64;
/// A column by itself costs about as much as this many in a whole band.
const COLUMN_COST: usize = 4;

/// A set of columns of words, with a bit for each.
pub type ColumnBits = u128;

/// What is known about one band of [`ROWS`] rows: where it has changed, and how many cells it has.
#[derive(Clone)]
pub struct Band {
    /// The columns that this band's changes can reach: in the band above, in this one, and in the one below.
    pub stirred: [ColumnBits; 3],
    /// The columns to step next.
    pub awake: ColumnBits,
    /// The number of live cells, which is counted only when it is asked for.
    pub population: Cell<Option<u32>>,
}

impl Band {
    /// Makes a band of which nothing is known, so that all of it is stepped.
    pub const fn unknown() -> Self {
        Self { stirred: [!0; 3], awake: !0, population: Cell::new(None) }
    }

    /// Records one column's changed bits: those in its first row, in any row, and in its last.
    #[inline(always)]
    pub fn stir(&mut self, column: usize, changes: [u64; 3]) {
        let own: ColumnBits = 1 << column;
        for (stirred, changed) in self.stirred.iter_mut().zip(changes) {
            let only_if = |is_so: bool, columns| if is_so { columns } else { 0 };
            *stirred |= only_if(changed != 0, own)
                | only_if(changed & 1 != 0, own >> 1)
                | only_if(changed >> 63 != 0, own << 1);
        }
    }
}

/// What all bands of one generation share.
pub struct Generation<'a> {
    pub layout: Layout,
    pub cells: &'a [u64],
    pub kernel: Kernel,
    pub border: Border,
    /// Whether whole bands look for rest in this generation. They do only now and then, or a busy board would pay for
    /// it in every tick.
    pub is_survey: bool,
}

/// Some bands that follow one another, with the words that their next generation goes to.
pub struct Bands<'a> {
    pub generation: &'a Generation<'a>,
    /// How many bands are above them.
    pub first: usize,
    pub bands: &'a mut [Band],
    pub next: &'a mut [u64],
}

thread_local! {
    /// Space for a copy of a band, which is kept so that a tick allocates nothing.
    static SCRATCH: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

impl VectorWork for Bands<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, V: Vector<S>>(self, simd: S) {
        let (mut scratch, next) = (SCRATCH.take(), self.next.chunks_mut(ROWS * self.generation.layout.stride));
        for (place, (band, next)) in (self.first..).zip(self.bands.iter_mut().zip(next)) {
            self.generation.step::<S, V>(simd, band, place * ROWS, next, &mut scratch);
        }
        SCRATCH.set(scratch);
    }
}

impl Generation<'_> {
    /// Writes the rows from `top` on into `next`. `scratch` is space for a copy of the band.
    #[inline(always)]
    fn step<S: Simd, V: Vector<S>>(
        &self,
        simd: S,
        band: &mut Band,
        top: usize,
        next: &mut [u64],
        scratch: &mut Vec<u64>,
    ) {
        let columns = self.layout.columns();
        let (mut awake, edges) = (band.awake & (!0 >> (128 - columns)), 1 | 1 << (columns - 1));
        let is_at_seam = self.border == Border::Open && awake & edges != 0;
        band.stirred = [0; 3];
        if is_at_seam || awake.count_ones() as usize * COLUMN_COST > columns {
            return self.step_whole::<S, V>(simd, band, top, next, scratch);
        }
        while awake != 0 {
            self.step_column(band, top, awake.trailing_zeros() as usize, next);
            awake &= awake - 1;
        }
    }

    /// Where the row above `top` starts, and the row below the band. Beyond a closed border they are margins.
    #[inline(always)]
    fn rows_around(&self, top: usize, rows: usize) -> [usize; 2] {
        let (layout, is_open) = (self.layout, self.border == Border::Open);
        let above = if is_open && top == 0 { layout.height } else { top };
        let below = if is_open && top + rows == layout.height { 0 } else { top + rows };
        [layout.row_start(above) - layout.stride, layout.row_start(below)]
    }

    #[inline(always)]
    fn step_whole<S: Simd, V: Vector<S>>(
        &self,
        simd: S,
        band: &mut Band,
        top: usize,
        next: &mut [u64],
        scratch: &mut Vec<u64>,
    ) {
        let (start, [above, below]) =
            (self.layout.row_start(top), self.rows_around(top, next.len() / self.layout.stride));
        let strips = Strips {
            layout: self.layout,
            cells: self.cells,
            is_open: self.border == Border::Open,
            rows: [above, start, below],
        };
        match (&self.kernel, self.layout.columns() >= V::WORDS) {
            (Kernel::Conway, true) => strips.sweep::<S, V>(simd, next, Conway),
            (Kernel::Counts(Neighbors::Eight, rule), true) => strips.sweep::<S, V>(simd, next, *rule),
            (Kernel::Letters(rule), true) => strips.sweep::<S, V>(simd, next, *rule),
            _ => self.step_flat(top, next, scratch),
        }
        band.population.set(None);
        if self.is_survey { self.survey(band, &self.cells[start..], next) } else { band.stirred = [!0; 3] }
    }

    /// Steps all of a band's words in one run, margins too.
    #[inline(always)]
    fn step_flat(&self, top: usize, next: &mut [u64], scratch: &mut Vec<u64>) {
        let (stride, length) = (self.layout.stride, next.len());
        let cells = match self.border {
            Border::Open => self.wrapped(top, length, scratch),
            _ => &self.cells[self.layout.row_start(top) - stride - 1..],
        };
        let line = |row: usize| WordRun::in_row(cells, 1 + row * stride, length);
        self.kernel.sweep(&[line(0), line(1), line(2)], next);
        self.layout.clear_margins(next);
    }

    /// Copies the band with a row more on each side, and with the opposite cells in its margins.
    #[inline(always)]
    fn wrapped<'a>(&self, top: usize, length: usize, scratch: &'a mut Vec<u64>) -> &'a [u64] {
        let Layout { width, stride, .. } = self.layout;
        let [above, below] = self.rows_around(top, length / stride);
        scratch.clear();
        scratch.push(0);
        for (start, length) in [(above, stride), (self.layout.row_start(top), length), (below, stride)] {
            scratch.extend_from_slice(&self.cells[start..][..length]);
        }
        scratch.push(0);
        let (last, margin) = (width - 1, width);
        for start in (1..scratch.len() - 1).step_by(stride) {
            let (west, east) = (scratch[start] & 1, scratch[start + last / 64] >> (last % 64) & 1);
            scratch[start - 1] |= east << 63;
            scratch[start + margin / 64] |= west << (margin % 64);
        }
        scratch
    }

    #[inline(always)]
    fn survey(&self, band: &mut Band, before: &[u64], next: &[u64]) {
        let (stride, mut changed) = (self.layout.stride, [0; ColumnBits::BITS as usize]);
        for (before, next) in before.chunks(stride).zip(next.chunks(stride)) {
            changed
                .iter_mut()
                .zip(before.iter().zip(next))
                .for_each(|(changed, (before, next))| *changed |= before ^ next);
        }
        for (column, &changed) in changed[..self.layout.columns()].iter().enumerate() {
            let bottom = next.len() - stride + column;
            band.stir(column, [before[column] ^ next[column], changed, before[bottom] ^ next[bottom]]);
        }
    }

    /// Steps one column. It is gathered from its rows, so that the kernel still fills its vectors.
    #[inline(always)]
    fn step_column(&self, band: &mut Band, top: usize, column: usize, next: &mut [u64]) {
        let (stride, first) = (self.layout.stride, self.layout.row_start(top));
        let (rows, mut gathered) = (next.len() / stride, [[0; ROWS + 2]; 3]);
        let mut gather = |row: usize, start: usize| {
            let words = &self.cells[start + column - 1..][..3];
            (gathered[0][row], gathered[1][row], gathered[2][row]) = (words[0], words[1], words[2]);
        };
        let [above, below] = self.rows_around(top, rows);
        gather(0, above);
        (0..rows.min(ROWS)).for_each(|row| gather(row + 1, first + row * stride));
        gather(rows + 1, below);

        let (mut stepped, line) = ([0; ROWS], |row: usize| WordRun::in_columns(gathered.each_ref(), row, ROWS));
        self.kernel.sweep(&[line(0), line(1), line(2)], &mut stepped);
        let (before, stepped, cells) =
            (&gathered[1][1..=rows], &mut stepped[..rows], self.layout.cells_in_word(column));
        let mut changed = 0;
        for (word, before) in stepped.iter_mut().zip(before) {
            *word &= cells;
            changed |= *word ^ before;
        }
        stepped.iter().enumerate().for_each(|(row, &word)| next[row * stride + column] = word);
        band.stir(column, [before[0] ^ stepped[0], changed, before[rows - 1] ^ stepped[rows - 1]]);
        if let Some(population) = band.population.get_mut() {
            *population = *population + count(stepped) - count(before);
        }
    }
}

#[inline(always)]
pub fn count(words: &[u64]) -> u32 {
    words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u32
}

/// Works out what each band must step, from what was stirred. Across a closed border that is a little too much.
pub fn wake(bands: &mut [Band]) {
    let count = bands.len();
    for place in 0..count {
        let (above, below) = (place.checked_sub(1).unwrap_or(count - 1), if place + 1 < count { place + 1 } else { 0 });
        bands[place].awake = bands[above].stirred[2] | bands[place].stirred[1] | bands[below].stirred[0];
    }
}
