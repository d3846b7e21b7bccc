//! How many bytes of changes one world sends in a second.
//!
//! A page that skips a frame gets whole tiles in place of changes, which is more for a link that was full already. So
//! the budget grows while every page keeps up, and is halved when one does not.

use std::time::Duration;

use crate::limits::LIMITS;

/// One world's bytes a second, between the two figures of its limit.
pub struct ByteBudget(usize);

impl ByteBudget {
    pub fn new() -> Self {
        Self(LIMITS.stream_bytes_per_second.0)
    }

    /// Follows what became of the last frame.
    pub fn adjust(&mut self, did_all_keep_up: bool) {
        let (least, most) = LIMITS.stream_bytes_per_second;
        self.0 = if did_all_keep_up { self.0 + self.0 / 8 } else { self.0 / 2 }.clamp(least, most);
    }

    pub fn time_to_send(&self, bytes: usize) -> Duration {
        Duration::from_secs_f64(bytes as f64 / self.0 as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_grows_while_pages_keep_up_and_falls_back_when_they_do_not() {
        let mut budget = ByteBudget::new();
        let mut after = |frames: u32, did_keep_up: bool| {
            (0..frames).for_each(|_| budget.adjust(did_keep_up));
            budget.time_to_send(4 << 20).as_millis()
        };
        assert_eq!([after(0, true), after(30, true), after(1, false), after(30, false)], [1000, 125, 250, 1000]);
    }
}
