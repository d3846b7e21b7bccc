//! One generation of one color, 64 cells to a word.
//!
//! The loops are flat and have no branches, so the compiler widens them to whatever vectors there are.

use super::conway::Conway;
use super::isotropic::{Isotropic, Sweep};
use super::logic::{AnyRule, Line, Logic, around};
use crate::sim::life::rule::{Neighbors, Rule};
use crate::sim::simd::{Simd, Vector, Vectors};

/// A rule, in the form that its loop wants.
#[derive(Clone, Copy)]
pub enum Kernel {
    Conway,
    Counts(Neighbors, AnyRule),
    Letters(Isotropic),
}

impl Kernel {
    pub fn new(rule: Rule) -> Self {
        match rule {
            Rule::CONWAY => Self::Conway,
            _ if rule.has_letters() => Self::Letters(Isotropic::new(rule)),
            _ => Self::Counts(rule.neighbors, AnyRule::new(rule)),
        }
    }

    /// About how many nanoseconds a column of 64 words takes.
    pub fn work(&self) -> u64 {
        match self {
            Self::Conway => 60,
            Self::Counts(..) => 90,
            Self::Letters(_) => 350,
        }
    }

    /// Writes the generation after the middle line into `next`. What lands in margins is garbage.
    #[inline(always)]
    pub fn sweep(&self, lines: &[WordRun; 3], next: &mut [u64]) {
        match *self {
            Self::Conway => sweep(lines, next, Neighbors::Eight, Conway),
            Self::Letters(ref rule) => Vectors::chosen().run(Sweep { rule, lines, next }),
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
        next[word] = logic.next([&Line::of(above), &Line::of([w, alive, e]), &Line::of(below)]);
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
        around([self.before[word], self.middle[word], self.after[word]])
    }

    /// Makes the line of a vector of words.
    #[inline(always)]
    pub fn line_at<S: Simd, V: Vector<S>>(&self, simd: S, word: usize) -> Line<V> {
        let Self { before, middle, after } = self.part(word, V::WORDS);
        Line::of(around([V::load(simd, before), V::load(simd, middle), V::load(simd, after)]))
    }
}
