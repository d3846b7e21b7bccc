//! One generation of one color, 64 cells to a word.
//!
//! The 3 x 3 blocks of all the cells in a word are counted at once, by adder circuits made of bit operations. The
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
        let ([nw, n, ne], [sw, s, se]) = (above.at(word), below.at(word));
        let (above, below) = match neighbors {
            Neighbors::Eight => ([nw, n, ne], [sw, s, se]),
            Neighbors::Six => ([nw, n, 0], [0, s, se]),
            Neighbors::Four => ([0, n, 0], [0, s, 0]),
        };
        next[word] = logic.next(level.middle[word], Count::of([add(above), add(level.at(word)), add(below)]));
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

/// The binary digits of 64 counts of live cells, each of a cell with its neighbors.
#[derive(Clone, Copy)]
pub struct Count {
    ones: u64,
    twos: u64,
    fours: u64,
    eights: u64,
}

impl Count {
    /// Adds up three rows' sums.
    #[inline(always)]
    pub fn of([above, level, below]: [(u64, u64); 3]) -> Self {
        let (ones, carried) = add([above.0, level.0, below.0]);
        let (twos, fours) = add([above.1, level.1, below.1]);
        Self { ones, twos: twos ^ carried, fours: fours ^ (twos & carried), eights: fours & twos & carried }
    }
}

/// A full adder: the sum and the carry.
#[inline(always)]
pub fn add([a, b, c]: [u64; 3]) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// A rule as bit operations, which give the next state of 64 cells from their counts.
pub trait Logic {
    fn next(&self, alive: u64, count: Count) -> u64;

    /// The same, from the sums of the row above, the cells' own row and the row below.
    #[inline(always)]
    fn next_from_rows(&self, alive: u64, rows: [(u64, u64); 3]) -> u64 {
        self.next(alive, Count::of(rows))
    }
}

/// The [`Logic`] of B3/S23, which takes fewer operations than [`AnyRule`].
pub struct Conway;

impl Logic for Conway {
    /// A cell lives with a count of three, or of four with the cell itself.
    #[inline(always)]
    fn next(&self, alive: u64, Count { ones, twos, fours, .. }: Count) -> u64 {
        (twos ^ fours) & (ones ^ fours) & (ones | alive)
    }

    /// A count of three has one two and an odd one, and a count of four has two twos and none.
    #[inline(always)]
    fn next_from_rows(&self, alive: u64, [above, level, below]: [(u64, u64); 3]) -> u64 {
        let (ones, carried) = add([above.0, level.0, below.0]);
        let (outer, inner) = (above.1 ^ below.1, level.1 ^ carried);
        let has_one_or_two_twos = (outer | inner) ^ (above.1 & below.1) ^ (level.1 & carried);
        has_one_or_two_twos & !(ones ^ outer ^ inner) & (ones | alive)
    }
}

/// Any rule, as a polynomial in the count's digits, with AND for "times" and XOR for "plus".
#[derive(Clone, Copy)]
pub struct AnyRule {
    /// For each product of digits (ones = 1, twos = 2, fours = 4, eights = 8): its factor for an
    /// empty cell, and what is added to that for a live one. Each is all zeros or all ones.
    factors: [[u64; 2]; 10],
}

impl AnyRule {
    fn new(rule: Rule) -> Self {
        let mut factors = [[0; 2]; 10];
        for (product, factor) in (0u8..).zip(&mut factors) {
            // A product's factor is the sum of the results for all counts made of its digits.
            for count in (0..=9u8).filter(|count| count & product == *count) {
                // No empty cell counts nine, and no live one zero. Those take the other's result, which saves a step.
                let born = if count < 9 { rule.birth.contains(count) } else { rule.survival.contains(8) };
                let survives = if count > 0 { rule.survival.contains(count - 1) } else { born };
                factor[0] ^= u64::from(born).wrapping_neg();
                factor[1] ^= u64::from(born != survives).wrapping_neg();
            }
        }
        Self { factors }
    }

    #[inline(always)]
    fn factor(&self, product: usize, alive: u64) -> u64 {
        self.factors[product][0] ^ if product > 0 { alive & self.factors[product][1] } else { 0 }
    }

    /// The two terms from `first` on, which differ in their ones.
    #[inline(always)]
    fn two_terms(&self, first: usize, alive: u64, count: Count) -> u64 {
        self.factor(first, alive) ^ count.ones & self.factor(first + 1, alive)
    }
}

impl Logic for AnyRule {
    #[inline(always)]
    fn next(&self, alive: u64, count: Count) -> u64 {
        let terms = |first| self.two_terms(first, alive, count);
        terms(0) ^ count.twos & terms(2) ^ count.fours & (terms(4) ^ count.twos & terms(6)) ^ count.eights & terms(8)
    }
}
