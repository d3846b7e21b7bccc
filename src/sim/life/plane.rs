//! The cells of one color, a bit each.
//!
//! The words are one long string of bits: a spare word, a margin row, the rows, another margin row
//! and another spare word. Each row ends in at least two margin bits. The first is its neighbor to
//! the east, and the last is the next row's neighbor to the west. Margins are empty, except during
//! a step across an open border. So the kernel never has to ask where it is.

use super::kernel;
use super::rule::Rule;
use crate::sim::{Border, Grid, Point, Window};

#[derive(Clone)]
pub struct Plane {
    width: usize,
    height: usize,
    /// Words in a row, margin included.
    stride: usize,
    words: Vec<u64>,
}

impl Plane {
    pub fn new((width, height): (u32, u32)) -> Self {
        let (width, height) = (width as usize, height as usize);
        let stride = (width + 2).div_ceil(64);
        Self { width, height, stride, words: vec![0; (height + 2) * stride + 2] }
    }

    /// The cells whose value `holds`.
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
        for (y, row) in bytes.chunks(plane.width.div_ceil(8)).enumerate() {
            for (word, bytes) in plane.row_mut(y).iter_mut().zip(row.chunks(8)) {
                *word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            }
        }
        plane.clear_margins();
        plane
    }

    /// Row by row, each padded to whole bytes. Cell x is bit `x % 8` of byte `x / 8`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let row_bytes = self.width.div_ceil(8);
        let mut bytes = Vec::with_capacity(row_bytes * self.height + 8);
        for y in 0..self.height {
            bytes.extend(self.row(y).iter().flat_map(|word| word.to_le_bytes()));
            bytes.truncate((y + 1) * row_bytes);
        }
        bytes
    }

    /// With the margins.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The margins must stay empty.
    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    #[inline]
    fn row_start(&self, y: usize) -> usize {
        1 + (y + 1) * self.stride
    }

    /// The words that hold a row's cells. Cell x is bit `x % 64` of word `x / 64`.
    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[self.row_start(y)..][..self.width.div_ceil(64)]
    }

    /// Bits past the row's end must stay empty: see [`Self::cells_in_word`].
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let start = self.row_start(y);
        &mut self.words[start..][..self.width.div_ceil(64)]
    }

    /// Which bits of a row's word are cells, not margin.
    #[inline]
    pub fn cells_in_word(&self, word: usize) -> u64 {
        match self.width.saturating_sub(word * 64) {
            64.. => !0,
            cells => (1 << cells) - 1,
        }
    }

    #[inline]
    pub fn get(&self, at: Point) -> bool {
        self.bit(self.row_start(at.y as usize) * 64 + at.x as usize)
    }

    #[inline]
    pub fn set(&mut self, at: Point, alive: bool) {
        self.set_bit(self.row_start(at.y as usize) * 64 + at.x as usize, alive);
    }

    #[inline]
    fn bit(&self, place: usize) -> bool {
        self.words[place / 64] >> (place % 64) & 1 == 1
    }

    #[inline]
    fn set_bit(&mut self, place: usize, on: bool) {
        let word = &mut self.words[place / 64];
        *word = *word & !(1 << (place % 64)) | u64::from(on) << (place % 64);
    }

    pub fn population(&self) -> u64 {
        kernel::population(&self.words)
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn include(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Undoes births on cells that are `taken`. Cells that were alive `before` are not births.
    pub fn yield_to(&mut self, taken: &Self, before: &Self) {
        for ((word, taken), before) in self.words.iter_mut().zip(&taken.words).zip(&before.words) {
            *word &= before | !taken;
        }
    }

    /// Goes one generation on. Afterwards `spare` holds the one before, with stale margins.
    pub fn step(&mut self, rule: Rule, border: Border, spare: &mut Self) {
        if border == Border::Open {
            self.wrap_into_margins();
        }
        kernel::generation(&self.words, &mut spare.words, self.stride, rule);
        std::mem::swap(self, spare);
        self.clear_margins();
    }

    fn wrap_into_margins(&mut self) {
        let (top, bottom) = (self.row_start(0), self.row_start(self.height - 1));
        self.words.copy_within(bottom..bottom + self.stride, top - self.stride);
        self.words.copy_within(top..top + self.stride, bottom + self.stride);
        for row in 0..self.height + 2 {
            let first = (1 + row * self.stride) * 64;
            self.set_bit(first - 1, self.bit(first + self.width - 1));
            self.set_bit(first + self.width, self.bit(first));
        }
    }

    pub fn clear_margins(&mut self) {
        let (top, end) = (self.row_start(0), self.row_start(self.height));
        self.words[..top].fill(0);
        self.words[end..].fill(0);
        for word in self.width / 64..self.stride {
            let cells = self.cells_in_word(word);
            self.words[top + word..end].iter_mut().step_by(self.stride).for_each(|word| *word &= cells);
        }
    }

    /// A plane of another size that keeps this one's top-left part.
    pub fn resized(&self, size: (u32, u32)) -> Self {
        let mut resized = Self::new(size);
        for y in 0..self.height.min(resized.height) {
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

/// The places of a word's set bits, lowest first.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
