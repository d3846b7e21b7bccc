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
        Vectors::chosen().widen(
            #[inline(always)]
            || census.count(cells, states, u64::wrapping_add),
        );
        census
    }

    /// Counts cells in or out, by the operation that is given.
    #[inline(always)]
    pub fn count(&mut self, cells: &[u8], states: usize, in_or_out: impl Fn(u64, u64) -> u64) {
        let total = cells.len() as u64 - count(cells, 0);
        self.total = in_or_out(self.total, total);
        for state in 0..if total > 0 { states } else { 0 } {
            self.by_state[state] = in_or_out(self.by_state[state], count(cells, state as u8 + 1));
        }
    }

    /// Takes some cells out of the count, and others in.
    pub fn replace(&mut self, old: Self, new: Self) {
        self.total = self.total + new.total - old.total;
        for (state, count) in self.by_state.iter_mut().enumerate() {
            *count = *count + new.by_state[state] - old.by_state[state];
        }
    }
}

/// Counts in narrow numbers, of which a vector holds more, for as long as none can overflow.
#[inline(always)]
fn count(cells: &[u8], state: u8) -> u64 {
    let mut total = 0;
    for run in cells.chunks(1 << 15) {
        let mut count = 0u16;
        for &cell in run {
            count = count.wrapping_add((cell == state).into());
        }
        total += u64::from(count);
    }
    total
}
