//! Larger than Life on bytes. There are two ways to count a cell's neighbors, and one to act on the count.

mod doubling;
mod running;

use doubling::Doubling;
use running::Running;

use super::aged;
use crate::sim::life::{LargerRule, Outline};

/// A stepper's kernel for Larger than Life.
pub enum Larger {
    InBytes(Doubling<u8>),
    InWords(Doubling<u16>),
    Running(Running),
}

impl Larger {
    pub fn new(rule: LargerRule) -> Self {
        match (rule.outline, rule.range) {
            (Outline::Square, ..=7) => Self::InBytes(Doubling::new(rule)),
            // Beyond this, running sums take fewer passes.
            (Outline::Square, ..=31) => Self::InWords(Doubling::new(rule)),
            _ => Self::Running(Running::new(rule)),
        }
    }

    pub fn picoseconds(&self) -> u64 {
        match self {
            Self::InBytes(_) => 250,
            Self::InWords(_) => 400,
            Self::Running(running) => running.picoseconds(),
        }
    }

    #[inline(always)]
    pub fn step(&mut self, cells: &[u8], width: usize, next: &mut [u8]) {
        match self {
            Self::InBytes(doubling) => doubling.step(cells, width, next),
            Self::InWords(doubling) => doubling.step(cells, width, next),
            Self::Running(running) => running.step(cells, width, next),
        }
    }
}

/// What becomes of a cell, by a count in which it is included.
#[derive(Clone, Copy)]
struct Verdict<Count> {
    /// The least and the greatest count for each.
    birth: [Count; 2],
    survival: [Count; 2],
    oldest: u8,
}

impl<Count: Copy + Ord + TryFrom<u32>> Verdict<Count> {
    fn new(rule: LargerRule) -> Self {
        let itself = u32::from(!rule.counts_middle);
        let narrow = |count: u32| Count::try_from(count).ok().expect("the type holds every count of its rules");
        Self {
            birth: [rule.birth.least, rule.birth.most].map(narrow),
            survival: [rule.survival.least + itself, rule.survival.most + itself].map(narrow),
            oldest: (rule.states - 1) as u8,
        }
    }

    #[inline(always)]
    fn apply(self, cells: &[u8], counts: &[Count], next: &mut [u8]) {
        for ((next, &cell), &count) in next.iter_mut().zip(cells).zip(counts) {
            let is_within = |[least, most]: [Count; 2]| (least <= count) & (count <= most);
            *next =
                aged(cell, (cell == 0) & is_within(self.birth) | (cell != 0) & is_within(self.survival), self.oldest);
        }
    }
}
