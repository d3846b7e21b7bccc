//! One generation of one color, 64 cells to a word.
//!
//! The neighbors of all the cells in a word are counted at once, by adder circuits made of bit
//! operations. The loop is flat and has no branches, so the compiler widens it to AVX2 or NEON.

use multiversion::multiversion;

use super::isotropic;
use super::rule::{Neighbors, Rule};

/// Writes the generation after `cells` into `next`. Both are laid out as a [`super::plane::Plane`],
/// `stride` words to a row. What lands in the margins of `next` is garbage.
#[multiversion(targets("x86_64+avx2"))]
pub fn generation(cells: &[u64], next: &mut [u64], stride: usize, rule: Rule) {
    let first = stride + 1;
    let length = cells.len() - 2 * first;
    let next = &mut next[first..][..length];
    let lines =
        [Line::new(cells, 1, length), Line::new(cells, first, length), Line::new(cells, first + stride, length)];
    match rule.neighbors {
        _ if rule == Rule::CONWAY => sweep(&lines, next, Neighbors::Eight, Conway),
        _ if rule.has_letters() => isotropic::sweep(&lines, next, rule),
        // An arm each, so that each gets a loop of its own.
        Neighbors::Eight => sweep(&lines, next, Neighbors::Eight, AnyRule::new(rule)),
        Neighbors::Six => sweep(&lines, next, Neighbors::Six, AnyRule::new(rule)),
        Neighbors::Four => sweep(&lines, next, Neighbors::Four, AnyRule::new(rule)),
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn population(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
fn sweep([above, level, below]: &[Line; 3], next: &mut [u64], neighbors: Neighbors, logic: impl Logic) {
    for (word, out) in next.iter_mut().enumerate() {
        let ([nw, n, ne], [sw, s, se]) = (above.at(word), below.at(word));
        let (above, below) = match neighbors {
            Neighbors::Eight => ([nw, n, ne], [sw, s, se]),
            Neighbors::Six => ([nw, n, 0], [0, s, se]),
            Neighbors::Four => ([0, n, 0], [0, s, 0]),
        };
        *out = logic.next(level.middle[word], Count::of(above, level.at(word), below));
    }
}

/// A run of words, with the same run one word back and one word on.
pub struct Line<'a> {
    before: &'a [u64],
    middle: &'a [u64],
    after: &'a [u64],
}

impl<'a> Line<'a> {
    /// Slices of one known length let the compiler drop the bounds checks.
    #[inline(always)]
    fn new(cells: &'a [u64], start: usize, length: usize) -> Self {
        let from = |start: usize| &cells[start..][..length];
        Self { before: from(start - 1), middle: from(start), after: from(start + 1) }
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

/// The binary digits of 64 neighbor counts.
#[derive(Clone, Copy)]
struct Count {
    ones: u64,
    twos: u64,
    fours: u64,
    eights: u64,
}

impl Count {
    #[inline(always)]
    fn of(above: [u64; 3], [west, _, east]: [u64; 3], below: [u64; 3]) -> Self {
        let (above_ones, above_twos) = add(above);
        let (below_ones, below_twos) = add(below);
        let (ones, carried) = add([above_ones, below_ones, west ^ east]);
        let (twos, fours) = add([above_twos, below_twos, west & east]);
        Self { ones, twos: twos ^ carried, fours: fours ^ (twos & carried), eights: fours & twos & carried }
    }
}

/// A full adder: the sum and the carry.
#[inline(always)]
fn add([a, b, c]: [u64; 3]) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

trait Logic {
    fn next(&self, alive: u64, count: Count) -> u64;
}

struct Conway;

impl Logic for Conway {
    #[inline(always)]
    fn next(&self, alive: u64, count: Count) -> u64 {
        count.twos & !count.fours & (count.ones | alive)
    }
}

/// Any rule, as a polynomial in the count's digits, with AND for "times" and XOR for "plus".
struct AnyRule {
    /// For each product of digits (ones = 1, twos = 2, fours = 4; 8 is eights alone): its factor
    /// for an empty cell, and what is added to that for a live one. Each is all zeros or all ones.
    factors: [[u64; 2]; 9],
}

impl AnyRule {
    fn new(rule: Rule) -> Self {
        let mut factors = [[0; 2]; 9];
        for (product, factor) in (0u8..).zip(&mut factors) {
            // A product's factor is the sum of the results for all counts made of its digits.
            for count in (0..=8).filter(|count| count & product == *count) {
                let (born, survives) = (rule.birth.contains(count), rule.survival.contains(count));
                factor[0] ^= u64::from(born).wrapping_neg();
                factor[1] ^= u64::from(born != survives).wrapping_neg();
            }
        }
        Self { factors }
    }

    #[inline(always)]
    fn factor(&self, product: usize, alive: u64) -> u64 {
        self.factors[product][0] ^ alive & self.factors[product][1]
    }

    /// The four terms from `first` on, which differ in their ones and twos.
    #[inline(always)]
    fn four_terms(&self, first: usize, alive: u64, count: Count) -> u64 {
        let without_twos = self.factor(first, alive) ^ count.ones & self.factor(first + 1, alive);
        let with_twos = self.factor(first + 2, alive) ^ count.ones & self.factor(first + 3, alive);
        without_twos ^ count.twos & with_twos
    }
}

impl Logic for AnyRule {
    #[inline(always)]
    fn next(&self, alive: u64, count: Count) -> u64 {
        self.four_terms(0, alive, count)
            ^ count.fours & self.four_terms(4, alive, count)
            ^ count.eights & self.factor(8, alive)
    }
}
