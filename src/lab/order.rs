//! The order in which a plan's runs are played, which is not that of their numbers.
//!
//! A run's number goes through the seeds fastest, as a finished file does. Its turn goes through the combinations
//! fastest. So a sweep that is stopped has about as many seeds for each, and seeds that are added are only more turns.

use super::seeds::Seeds;

/// The way from a run's turn to its number and back. Both count from 0.
#[derive(Clone)]
pub struct RunOrder {
    combinations: u64,
    seeds: Seeds,
    sorted: Seeds,
    settled: u64,
}

impl RunOrder {
    /// The runs of the first `settled` seeds take their turns by number, as those of a finished file have.
    pub fn new(combinations: u64, seeds: &Seeds, settled: u64) -> Self {
        Self { combinations, seeds: seeds.clone(), sorted: seeds.sorted(), settled }
    }

    pub fn run_at(&self, turn: u64) -> u64 {
        let (combination, place) = match turn < self.combinations * self.settled {
            true => (turn / self.settled, turn % self.settled),
            false => (turn % self.combinations, turn / self.combinations),
        };
        combination * self.seeds.count() + self.sorted.place_of(self.seeds.at(place))
    }

    pub fn turn_of(&self, run: u64) -> u64 {
        let count = self.seeds.count();
        let (combination, place) = (run / count, self.seeds.place_of(self.sorted.at(run % count)));
        if place < self.settled { combination * self.settled + place } else { place * self.combinations + combination }
    }

    /// Whether every run's turn is its number, and has always been.
    pub fn is_by_number(&self) -> bool {
        self.seeds == self.sorted && (self.combinations == 1 || self.settled == self.seeds.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settled_runs_come_by_number_and_the_others_seed_by_seed() {
        let order = RunOrder::new(2, &"3:4,1:2".parse().unwrap(), 2);
        assert_eq!(Vec::from_iter((0..8).map(|turn| order.run_at(turn))), [2, 3, 6, 7, 0, 4, 1, 5]);
        assert!((0..8).all(|turn| order.turn_of(order.run_at(turn)) == turn));
    }
}
