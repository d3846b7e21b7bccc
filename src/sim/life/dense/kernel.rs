//! One generation of one color, 64 cells to a word.
//!
//! The neighbors of all the cells in a word are counted at once, by adder circuits made of bit operations. The
//! loops are flat and have no branches, so the compiler widens them to whatever vectors there are.

use super::isotropic::{self, IsotropicTable};
use crate::sim::life::rule::{Neighbors, Rule};

/// A rule, in the form that its loop wants.
#[derive(Clone, Copy)]
pub enum Kernel {
    Conway,
    Counts(Neighbors, AnyRule),
    Letters(IsotropicTable),
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        match rule {
            Rule::CONWAY => Self::Conway,
            _ if rule.has_letters() => Self::Letters(isotropic::table(rule)),
            _ => Self::Counts(rule.neighbors, AnyRule::new(rule)),
        }
    }

    /// About how many nanoseconds a column of 64 words takes.
    pub fn work(&self) -> u64 {
        match self {
            Self::Conway => 60,
            Self::Counts(..) => 90,
            Self::Letters(_) => 500,
        }
    }

    /// Writes the generation after the middle line into `next`. What lands in margins is garbage.
    #[inline(always)]
    pub fn sweep(&self, lines: &[WordRun; 3], next: &mut [u64]) {
        match *self {
            Self::Conway => sweep(lines, next, Neighbors::Eight, Conway),
            Self::Letters(ref table) => isotropic::sweep(lines, next, table),
            // Each neighborhood has an arm, so that each gets a loop of its own.
            Self::Counts(Neighbors::Eight, rule) => sweep(lines, next, Neighbors::Eight, rule),
            Self::Counts(Neighbors::Six, rule) => sweep(lines, next, Neighbors::Six, rule),
            Self::Counts(Neighbors::Four, rule) => sweep(lines, next, Neighbors::Four, rule),
        }
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "with one length for all, the compiler drops the bounds checks")]
fn sweep([above, level, below]: &[WordRun; 3], next: &mut [u64], neighbors: Neighbors, logic: impl Logic) {
    let length = next.len();
    let (above, level, below) = (above.part(0, length), level.part(0, length), below.part(0, length));
    for word in 0..length {
        let ([nw, n, ne], [w, alive, e], [sw, s, se]) = (above.at(word), level.at(word), below.at(word));
        let (above, below) = match neighbors {
            Neighbors::Eight => ([nw, n, ne], [sw, s, se]),
            Neighbors::Six => ([nw, n, 0], [0, s, se]),
            Neighbors::Four => ([0, n, 0], [0, s, 0]),
        };
        next[word] = logic.next(alive, [add(above), add([w, e, 0]), add(below)]);
    }
}

/// A run of words, with the word to the west of each and the word to the east.
pub struct WordRun<'a> {
    before: &'a [u64],
    middle: &'a [u64],
    after: &'a [u64],
}

impl<'a> WordRun<'a> {
    #[inline(always)]
    pub fn in_row(cells: &'a [u64], start: usize, length: usize) -> Self {
        let from = |start: usize| &cells[start..][..length];
        Self { before: from(start - 1), middle: from(start), after: from(start + 1) }
    }

    #[inline(always)]
    pub fn in_columns<const N: usize>([before, middle, after]: [&'a [u64; N]; 3], start: usize, length: usize) -> Self {
        Self { before, middle, after }.part(start, length)
    }

    #[inline(always)]
    pub fn part(&self, start: usize, length: usize) -> Self {
        let of = |words: &'a [u64]| &words[start..][..length];
        Self { before: of(self.before), middle: of(self.middle), after: of(self.after) }
    }

    /// For each cell of a word: the cell to its west, itself, and the cell to its east.
    #[inline(always)]
    pub fn at(&self, word: usize) -> [u64; 3] {
        let middle = self.middle[word];
        [middle << 1 | self.before[word] >> 63, middle, middle >> 1 | self.after[word] << 63]
    }
}

/// The two binary digits of 64 sums, the lower first.
pub type Sum = (u64, u64);

/// A full adder.
#[inline(always)]
pub fn add([a, b, c]: [u64; 3]) -> Sum {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// A rule as bit operations.
pub trait Logic {
    /// Returns the next state of 64 cells, from the sums of their neighbors above, beside and below them.
    fn next(&self, alive: u64, neighbors: [Sum; 3]) -> u64;
}

/// The [`Logic`] of B3/S23, which takes fewer operations than [`AnyRule`].
pub struct Conway;

impl Logic for Conway {
    /// A count of two or three has exactly one two. With a one more, or with the cell itself, the cell lives.
    #[inline(always)]
    fn next(&self, alive: u64, [above, beside, below]: [Sum; 3]) -> u64 {
        let (ones, carried) = add([above.0, beside.0, below.0]);
        let is_odd = above.1 ^ below.1 ^ beside.1 ^ carried;
        let is_in_one_pair = (above.1 | below.1) ^ (beside.1 | carried);
        is_odd & is_in_one_pair & (ones | alive)
    }
}

/// Any rule, as a polynomial in the digits of the count of neighbors, with AND for "times" and XOR for "plus".
#[derive(Clone, Copy)]
pub struct AnyRule {
    /// For each product of digits (ones = 1, twos = 2, fours = 4, eights = 8): its factor for an
    /// empty cell, and what is added to that for a live one. Each is all zeros or all ones.
    factors: [[u64; 2]; 9],
}

impl AnyRule {
    fn new(rule: Rule) -> Self {
        let mut factors = [[0; 2]; 9];
        for (product, factor) in (0u8..).zip(&mut factors) {
            // A product's factor is the sum of the results for all counts made of its digits.
            for count in (0..=8u8).filter(|count| count & product == *count) {
                let (born, survives) = (rule.birth.contains(count), rule.survival.contains(count));
                factor[0] ^= u64::from(born).wrapping_neg();
                factor[1] ^= u64::from(born != survives).wrapping_neg();
            }
        }
        Self { factors }
    }
}

impl Logic for AnyRule {
    #[inline(always)]
    fn next(&self, alive: u64, [above, beside, below]: [Sum; 3]) -> u64 {
        let (ones, carried) = add([above.0, beside.0, below.0]);
        let (twos, fours) = add([above.1, beside.1, below.1]);
        let (twos, fours, eights) = (twos ^ carried, fours ^ twos & carried, fours & twos & carried);
        let factor = |product: usize| self.factors[product][0] ^ alive & self.factors[product][1];
        let terms = |first: usize| factor(first) ^ ones & factor(first + 1);
        terms(0) ^ twos & terms(2) ^ fours & (terms(4) ^ twos & terms(6)) ^ eights & factor(8)
    }
}
