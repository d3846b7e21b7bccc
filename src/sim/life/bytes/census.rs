//! Counting cells by their state.

use crate::sim::Vectors;
use crate::sim::life::COLORS;

/// How many cells are not empty, and how many have each of the states that Life has a stat for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    pub total: u64,
    /// From state 1 on. Those beyond the rule's `counted_states` stay 0.
    pub by_state: [u64; COLORS.len()],
}

impl Census {
    /// Counts cells, and the first `states` states among them one by one.
    pub fn of(cells: &[u8], states: usize) -> Self {
        let mut census = Self::default();
        Vectors::chosen().run(
            #[inline(always)]
            |_| {
                census.total = cells.len() as u64 - count(cells, 0);
                for state in 0..if census.total > 0 { states } else { 0 } {
                    census.by_state[state] = count(cells, state as u8 + 1);
                }
            },
        );
        census
    }

    /// Takes some cells out of the count, and others in.
    pub fn replace(&mut self, old: Self, new: Self) {
        self.total = self.total + new.total - old.total;
        for (state, count) in self.by_state.iter_mut().enumerate() {
            *count = *count + new.by_state[state] - old.by_state[state];
        }
    }
}

/// Counts in bytes, of which a vector holds the most, for as long as none can overflow.
#[inline(always)]
fn count(cells: &[u8], state: u8) -> u64 {
    let (runs, rest) = cells.as_chunks::<32>();
    let mut total = rest.iter().filter(|&&cell| cell == state).count() as u64;
    for runs in runs.chunks(u8::MAX.into()) {
        let mut counts = [0u8; 32];
        for run in runs {
            for place in 0..32 {
                counts[place] = counts[place].wrapping_add((run[place] == state).into());
            }
        }
        total += counts.iter().map(|&count| u64::from(count)).sum::<u64>();
    }
    total
}
