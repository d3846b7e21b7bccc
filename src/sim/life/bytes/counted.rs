//! The rules that count their nearest neighbors, on bytes. The results are those of `dense/`.

use super::aged;
use super::near::{self, Run};
use crate::sim::grid::Offset;
use crate::sim::life::{Counts, Neighbors, Rule, Rules};

/// The cells that are stepped together.
const N: usize = 32;
/// The neighbors in the order of the bits of an arrangement in [`Counts`].
const CLOCKWISE: [Offset; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
/// What a live cell adds to its count, so that one list holds the counts for births and for survivals.
const ALIVE: u8 = 16;

/// A stepper's kernel for B/S rules, with colors, ages, letters or fewer neighbors.
pub struct Counted {
    /// One for each color that a board can hold.
    tests: Vec<Test>,
    /// What each of the [`CLOCKWISE`] neighbors adds to a cell's key, if it has the color in question.
    weights: [u8; 8],
    oldest: u8,
    /// The highest color that is born with no neighbors, and so need not be in a block to appear in it.
    highest_from_nothing: u8,
}

/// Tells from a cell's key whether it lives in the next tick.
enum Test {
    /// The key is a count. These are the ones that live.
    Counts(Vec<u8>),
    /// The key is an arrangement. This has the answer for each, for an empty cell and for a live one.
    Letters(Box<[[bool; 256]; 2]>),
}

impl Test {
    fn new(rule: Rule, is_in_play: bool) -> Self {
        if rule.has_letters() {
            let answers = |counts: Counts| std::array::from_fn(|arrangement| counts.allows(arrangement as u8));
            return Self::Letters(Box::new([answers(rule.birth), answers(rule.survival)]));
        }
        let births = rule.birth.ascending().filter(|&count| count > 0 || is_in_play);
        Self::Counts(births.chain(rule.survival.ascending().map(|count| count + ALIVE)).collect())
    }
}

impl Counted {
    pub fn new(rules: &Rules, colors_in_play: usize) -> Self {
        let (first, colors) = (rules.of(0), 0..rules.most_colors());
        let from_nothing = colors.clone().take(colors_in_play).rfind(|&color| rules.of(color).birth.contains(0));
        Self {
            tests: colors.map(|color| Test::new(rules.of(color), color < colors_in_play)).collect(),
            weights: match first.neighbors {
                _ if first.has_letters() => [1, 2, 4, 8, 16, 32, 64, 128],
                Neighbors::Eight => [1; 8],
                Neighbors::Six => [1, 0, 1, 1, 1, 0, 1, 1],
                Neighbors::Four => [1, 0, 1, 0, 1, 0, 1, 0],
            },
            oldest: (first.states - 1) as u8,
            highest_from_nothing: from_nothing.map_or(0, |color| color as u8 + 1),
        }
    }

    pub fn picoseconds(&self) -> u64 {
        if matches!(self.tests[0], Test::Letters(_)) { 700 } else { 150 }
    }

    #[inline(always)]
    pub fn step(&self, cells: &[u8], width: usize, next: &mut [u8], scratch: &mut Vec<u8>) {
        let highest_color = match self.tests.len() {
            1 => 1,
            _ => cells.iter().fold(self.highest_from_nothing, |highest, &cell| highest.max(cell)),
        };
        near::step(
            cells,
            width,
            next,
            scratch,
            #[inline(always)]
            |run| if highest_color > 1 { self.next_colors(run, highest_color) } else { self.next_ages(run) },
        );
    }

    #[inline(always)]
    fn next_ages(&self, run: Run<N>) -> [u8; N] {
        let (mut next, lives) = (*run.at((0, 0)), self.lives(run, 1));
        for (cell, lives) in next.iter_mut().zip(&lives) {
            *cell = aged(*cell, *lives != 0, self.oldest);
        }
        next
    }

    /// Each color counts only its own, and is born only on empty cells. The lowest comes last, and so wins such a cell.
    #[inline(always)]
    fn next_colors(&self, run: Run<N>, highest: u8) -> [u8; N] {
        let (cells, mut next) = (run.at((0, 0)), [0; N]);
        for color in (1..highest + 1).rev() {
            let lives = self.lives(run, color);
            for place in 0..N {
                let is_open = (cells[place] == 0) | (cells[place] == color);
                next[place] = if is_open & (lives[place] != 0) { color } else { next[place] };
            }
        }
        next
    }

    /// Tells for each cell whether it has the neighbors to be born in this color, or to survive if it has the color.
    #[inline(always)]
    fn lives(&self, run: Run<N>, color: u8) -> [u8; N] {
        let (cells, mut keys, mut lives) = (run.at((0, 0)), [0; N], [0; N]);
        for (&offset, &weight) in CLOCKWISE.iter().zip(&self.weights) {
            add_where(run.at(offset), color, weight, &mut keys);
        }
        match &self.tests[usize::from(color) - 1] {
            Test::Counts(counts) => {
                add_where(cells, color, ALIVE, &mut keys);
                for &count in counts {
                    add_where(&keys, count, 1, &mut lives);
                }
            }
            Test::Letters(answers) => {
                for place in 0..N {
                    lives[place] = answers[usize::from(cells[place] & 1)][usize::from(keys[place])].into();
                }
            }
        }
        lives
    }
}

/// Adds `weight` to the sum of each value that is the one wanted.
#[inline(always)]
fn add_where(values: &[u8; N], wanted: u8, weight: u8, sums: &mut [u8; N]) {
    for place in 0..N {
        sums[place] = sums[place].wrapping_add(if values[place] == wanted { weight } else { 0 });
    }
}
