//! The cells of one color, a bit each.
//!
//! The words are one long string of bits: a spare word, a margin row, the rows, another margin row
//! and another spare word. Each row ends in at least two margin bits. The first is its neighbor to
//! the east, and the last is the next row's neighbor to the west. Margins are empty, so the kernel
//! never has to ask where it is.

use rayon::prelude::*;

use super::band::{self, Band, Bands, Generation, ROWS};
use super::kernel::Kernel;
use super::words::Words;
use crate::sim::life::rule::Rule;
use crate::sim::neighbors::{NeighborBits, set_bits};
use crate::sim::prefetch::prefetch_three_rows;
use crate::sim::{Border, Grid, Point, Vectors, Window};

/// The generations between two surveys, in which whole bands look for columns at rest.
const SURVEY_INTERVAL: u32 = 32;
/// Less work is not worth handing to another thread.
const WORDS_PER_TASK: usize = 8 * 1024;

/// Where a plane's rows lie among its words.
#[derive(Clone, Copy)]
pub struct Layout {
    pub width: usize,
    pub height: usize,
    /// Words in a row, margin included.
    pub stride: usize,
}

impl Layout {
    #[inline(always)]
    pub fn row_start(self, y: usize) -> usize {
        1 + (y + 1) * self.stride
    }

    /// The words of a row that hold cells.
    #[inline(always)]
    pub fn columns(self) -> usize {
        self.width.div_ceil(64)
    }

    /// Which bits of a row's word are cells, not margin.
    #[inline(always)]
    pub fn cells_in_word(self, word: usize) -> u64 {
        match self.width.saturating_sub(word * 64) {
            64.. => !0,
            cells => (1 << cells) - 1,
        }
    }

    /// Empties the margins of some whole rows.
    #[inline(always)]
    pub fn clear_margins(self, rows: &mut [u64]) {
        for word in self.width / 64..self.stride {
            let cells = self.cells_in_word(word);
            rows.chunks_exact_mut(self.stride).for_each(|row| row[word] &= cells);
        }
    }

    fn words(self) -> Words {
        Words::new((self.height + 2) * self.stride + 2, self.row_start(0))
    }

    fn rows(self) -> std::ops::Range<usize> {
        self.row_start(0)..self.row_start(self.height)
    }
}

/// A bit for each cell of the board, with what is needed to step them.
pub struct Plane {
    pub layout: Layout,
    words: Words,
    /// The generation before, once there is one.
    past: Words,
    bands: Vec<Band>,
    /// The rule and border that the bands were last stepped under. Under any other, nothing is known to be at rest.
    regime: Option<(Rule, Border, Kernel)>,
    generations: u32,
}

impl Plane {
    pub fn new((width, height): (u32, u32)) -> Self {
        let (width, height) = (width as usize, height as usize);
        let layout = Layout { width, height, stride: (width + 2).div_ceil(64) };
        let (words, bands) = (layout.words(), vec![Band::unknown(); height.div_ceil(ROWS)]);
        Self { layout, words, past: Words::default(), bands, regime: None, generations: 0 }
    }

    /// Makes a plane of the cells for whose value `holds` is true.
    pub fn from_grid(grid: &Grid, holds: impl Fn(u8) -> bool) -> Self {
        let mut plane = Self::new(grid.size());
        for (y, row) in grid.rows().enumerate() {
            for (word, values) in plane.row_mut(y).iter_mut().zip(row.chunks(64)) {
                *word = values.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(holds(cell)));
            }
        }
        plane
    }

    /// The reverse of [`Self::to_bytes`]. Rows that are missing are empty.
    pub fn from_bytes(size: (u32, u32), bytes: &[u8]) -> Self {
        let mut plane = Self::new(size);
        for (y, row) in bytes.chunks(plane.layout.width.div_ceil(8)).enumerate() {
            for (word, bytes) in plane.row_mut(y).iter_mut().zip(row.chunks(8)) {
                *word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            }
        }
        plane.clear_margins();
        plane
    }

    /// Writes the cells row by row, each padded to whole bytes. Cell x is bit `x % 8` of byte `x / 8`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let row_bytes = self.layout.width.div_ceil(8);
        let mut bytes = Vec::with_capacity(row_bytes * self.layout.height + 8);
        for y in 0..self.layout.height {
            bytes.extend(self.row(y).iter().flat_map(|word| word.to_le_bytes()));
            bytes.truncate((y + 1) * row_bytes);
        }
        bytes
    }

    /// Returns all the words, margins included.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The words, whose margins must stay empty, and those of the generation before.
    pub fn words_and_past(&mut self) -> (&mut [u64], &[u64]) {
        self.bands.fill(Band::unknown());
        (&mut self.words, &self.past)
    }

    /// Returns all the words for writing. The margins must stay empty.
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.words_and_past().0
    }

    /// The words that hold a row's cells. Cell x is bit `x % 64` of word `x / 64`.
    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[self.layout.row_start(y)..][..self.layout.columns()]
    }

    /// Returns a row's words for writing. Bits past the row's end must stay empty: see [`Layout::cells_in_word`].
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        self.bands[y / ROWS] = Band::unknown();
        &mut self.words[self.layout.row_start(y)..][..self.layout.columns()]
    }

    #[inline(always)]
    fn place(&self, at: Point) -> usize {
        self.layout.row_start(at.y as usize) * 64 + at.x as usize
    }

    #[inline]
    pub fn get(&self, at: Point) -> bool {
        self.words[self.place(at) / 64] >> (at.x % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn prefetch_around(&self, at: Point) {
        prefetch_three_rows(&self.words, self.place(at) / 64, self.layout.stride);
    }

    /// The live ones of the eight neighbors, as under a closed border.
    #[inline(always)]
    pub fn around(&self, at: Point) -> NeighborBits {
        let (corner, stride) = (self.place(at) - self.layout.stride * 64 - 1, self.layout.stride);
        let words = &self.words[corner / 64..][..2 * stride + 2];
        let three =
            |row: usize| ((u128::from(words[row + 1]) << 64 | u128::from(words[row])) >> (corner % 64)) as u8 & 7;
        let level = three(stride);
        NeighborBits(three(0) | (level & 1) << 3 | (level & 4) << 2 | three(2 * stride) << 5)
    }

    #[inline]
    pub fn set(&mut self, at: Point, alive: bool) {
        let (place, bit) = (self.place(at) / 64, 1 << (at.x % 64));
        let (word, band) = (&mut self.words[place], &mut self.bands[at.y as usize / ROWS]);
        if let Some(population) = band.population.get_mut() {
            *population = *population + u32::from(alive) - u32::from(*word & bit != 0);
        }
        *word = if alive { *word | bit } else { *word & !bit };
        if band.stirred != [!0; 3] {
            band.stir(at.x as usize / 64, [bit; 3]);
        }
    }

    /// Counts the live cells. Only bands that have changed since the last time are counted again.
    pub fn population(&self) -> u64 {
        let words = self.words[self.layout.rows()].chunks(ROWS * self.layout.stride);
        Vectors::chosen().widen(
            #[inline(always)]
            || {
                let mut population = 0;
                for (band, words) in self.bands.iter().zip(words) {
                    if band.population.get().is_none() {
                        band.population.set(Some(band::count(words)));
                    }
                    population += u64::from(band.population.get().unwrap_or(0));
                }
                population
            },
        )
    }

    /// Whether a cell of the outermost rows and columns is alive. It passes over the sides of bands that are at rest.
    pub fn has_reached_the_edge(&self) -> bool {
        let (Layout { width, height, .. }, last) = (self.layout, self.layout.columns() - 1);
        let stirred = self.bands.iter().enumerate().filter(|(_, band)| band.stirred[1] & (1 | 1 << last) != 0);
        let rows = stirred.flat_map(|(band, _)| band * ROWS..height.min((band + 1) * ROWS)).map(|y| self.row(y));
        rows.fold(0, |sides, row| sides | row[0] | row[last] >> ((width - 1) % 64)) & 1 == 1
            || [0, height - 1].into_iter().any(|y| self.row(y).iter().any(|&word| word != 0))
    }

    pub fn clear(&mut self) {
        self.words_mut().fill(0);
    }

    pub fn include(&mut self, other: &Self) {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(word, other)| *word |= other);
    }

    /// Undoes the last generation's births on cells that are `taken`.
    pub fn yield_to(&mut self, taken: &Self) {
        let (words, past) = self.words_and_past();
        for ((word, taken), before) in words.iter_mut().zip(taken.words()).zip(past) {
            *word &= before | !taken;
        }
    }

    /// Plays one generation. On a thread of a rayon pool, a large plane shares its bands with the others.
    pub fn step(&mut self, rule: Rule, border: Border) {
        let (layout, kernel) = (self.layout, self.adopt(rule, border));
        // Rows that fill a narrower vector are quicker in strips of that.
        let vectors =
            Vectors::chosen().min(if (4..8).contains(&layout.columns()) { Vectors::Avx2 } else { Vectors::Avx512 });
        self.generations = (self.generations + 1) % SURVEY_INTERVAL;
        band::wake(&mut self.bands);
        let generation = Generation { layout, cells: &self.words, kernel, border, is_survey: self.generations == 0 };
        let band_words = ROWS * layout.stride;
        let step = |first: usize, bands: &mut [Band], next: &mut [u64]| {
            vectors.run(Bands { generation: &generation, first, bands, next });
        };
        let (next, per_task) = (&mut self.past[layout.rows()], WORDS_PER_TASK.div_ceil(band_words));
        if self.bands.len() >= 4 * per_task && rayon::current_thread_index().is_some() {
            let tasks = self.bands.par_chunks_mut(per_task).zip(next.par_chunks_mut(per_task * band_words));
            // One at a time, so that a slower core ends up with fewer.
            tasks.enumerate().with_max_len(1).for_each(|(task, (bands, next))| step(task * per_task, bands, next));
        } else {
            step(0, &mut self.bands, next);
        }
        std::mem::swap(&mut self.words, &mut self.past);
    }

    fn adopt(&mut self, rule: Rule, border: Border) -> Kernel {
        match self.regime {
            Some((old_rule, old_border, kernel)) if (old_rule, old_border) == (rule, border) => kernel,
            _ => {
                self.past = self.layout.words();
                self.bands.fill(Band::unknown());
                self.regime.insert((rule, border, Kernel::new(rule))).2
            }
        }
    }

    fn clear_margins(&mut self) {
        let layout = self.layout;
        layout.clear_margins(&mut self.words_mut()[layout.rows()]);
    }

    /// A plane of another size that keeps this one's top-left part.
    pub fn resized(&self, size: (u32, u32)) -> Self {
        let mut resized = Self::new(size);
        for y in 0..self.layout.height.min(resized.layout.height) {
            resized.row_mut(y).iter_mut().zip(self.row(y)).for_each(|(to, from)| *to = *from);
        }
        resized.clear_margins();
        resized
    }

    /// Writes `index` into the blocks of `ground` that have a live cell in them.
    ///
    /// The plane that is drawn `nth` takes one in `nth` of the blocks that have a color already. So
    /// each color gets an equal share of the blocks that hold them all.
    pub fn draw(&self, window: Window, index: u8, nth: u32, ground: &mut Grid) {
        let (left, top) = (window.corner.x as usize, window.corner.y as usize);
        let (right, bottom) = (left + window.width as usize, top + window.height as usize);
        let side = 1 << window.level;
        for (blocks, y) in ground.rows_mut().zip((top..bottom).step_by(side)) {
            for word in left / 64..right.div_ceil(64) {
                let merged = (y..bottom.min(y + side)).fold(0, |merged, y| merged | self.row(y)[word]);
                for x in set_bits(merged).map(|bit| word * 64 + bit).filter(|x| (left..right).contains(x)) {
                    let column = (x - left) >> window.level;
                    if blocks[column] == 0 || (nth > 1 && scramble(column, y, nth).is_multiple_of(nth)) {
                        blocks[column] = index;
                    }
                }
            }
        }
    }
}

/// A number that looks random, but stays the same for a block from frame to frame.
fn scramble(x: usize, y: usize, salt: u32) -> u32 {
    let mixed = ((x as u64) << 32 | (y as u64) << 8 | u64::from(salt)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}
