//! One vector of a row's cells, with the sums that the rows around it need.
//!
//! A row's sums serve three rows. A loop that goes down a board makes each line once, and keeps the last two in
//! registers. That saves a third of a flat loop's work.

use std::hint::black_box;

use super::kernel::{Logic, add};
use crate::sim::Vectors;

/// Some words of cells, and the two binary digits of each of their sums.
#[derive(Clone, Copy)]
pub struct Line<const WORDS: usize> {
    alive: [u64; WORDS],
    /// The sum of each cell's neighbors to the west and the east.
    sides: [[u64; WORDS]; 2],
    /// The same with the cell itself.
    all: [[u64; WORDS]; 2],
}

impl<const WORDS: usize> Line<WORDS> {
    /// Makes a line from each word's cells, which stand between those to their west and those to their east.
    #[inline(always)]
    pub fn of(cells: impl Fn(usize) -> [u64; 3]) -> Self {
        let mut line = Self { alive: [0; _], sides: [[0; _]; 2], all: [[0; _]; 2] };
        for word in 0..WORDS {
            let [west, alive, east] = cells(word);
            line.alive[word] = alive;
            (line.sides[0][word], line.sides[1][word]) = add([west, east, 0]);
            (line.all[0][word], line.all[1][word]) = add([west, east, alive]);
        }
        line
    }

    /// Returns this line's next generation.
    #[inline(always)]
    pub fn next(&self, above: &Self, below: &Self, logic: &impl Logic) -> [u64; WORDS] {
        let mut next = self.alive;
        for (word, next) in next.iter_mut().enumerate() {
            let sum = |digits: &[[u64; WORDS]; 2]| (digits[0][word], digits[1][word]);
            *next = logic.next(*next, [sum(&above.all), sum(&self.sides), sum(&below.all)]);
        }
        next
    }
}

/// The shift that brings a cell from one end of a word to the other, which is always 63.
#[derive(Clone, Copy)]
pub struct Carry(u32);

impl Carry {
    /// With plain vectors it is hidden from the compiler, which would otherwise prefer an instruction for single words.
    #[inline(always)]
    pub fn new(vectors: Vectors) -> Self {
        Self(if vectors == Vectors::Plain { black_box(63) % 64 } else { 63 })
    }

    /// For each cell of the middle word: the cell to its west, itself, and the cell to its east.
    #[inline(always)]
    pub fn around(self, [before, middle, after]: [u64; 3]) -> [u64; 3] {
        [middle << 1 | before >> self.0, middle, middle >> 1 | after << self.0]
    }
}
