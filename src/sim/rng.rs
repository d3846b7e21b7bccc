//! Random draws. The sampling is our own, because a library's may change between releases.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

use super::prefetch::prefetch;

/// A world's generator of random numbers. Equal seeds give equal draws on every machine.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn state(&self) -> [u8; 32] {
        self.0.state()
    }

    /// Restores a generator. Returns `None` for all zeros, which the generator never reaches and would never leave.
    pub fn from_state(state: [u8; 32]) -> Option<Self> {
        (state != [0; 32]).then(|| Self(Xoshiro256PlusPlus::from_seed(state)))
    }

    /// A number in `0..bound`, without bias (Lemire's method).
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.below_u64(bound as u64) as usize
    }

    /// As [`Self::below`], for a bound that a 32-bit machine could not count to.
    #[inline]
    pub fn below_u64(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// A number in `1..=most`.
    pub fn one_to(&mut self, most: u32) -> u32 {
        1 + self.below(most as usize) as u32
    }

    pub fn coin(&mut self) -> bool {
        self.0.next_u64() >> 63 == 1
    }

    /// Returns true with this chance, from 0 to 1.
    pub fn chance(&mut self, chance: f64) -> bool {
        ((self.0.next_u64() >> 11) as f64) < chance * (1u64 << 53) as f64
    }

    /// A number in `0..1`.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Keeps each set bit of `candidates` with the given chance.
    ///
    /// Every bit stands for a random fraction that is compared with `chance` one binary digit at a
    /// time. Each digit settles half of them, so 64 cells take about eight draws.
    #[inline]
    pub fn chance_each(&mut self, candidates: u64, chance: f64) -> u64 {
        if chance >= 1.0 {
            return candidates;
        }
        let mut digits = (chance * (1u128 << 64) as f64) as u64;
        let (mut undecided, mut kept) = (candidates, 0);
        while undecided != 0 && digits != 0 {
            let settled = undecided & self.0.next_u64();
            if digits >> 63 == 1 {
                kept |= settled;
            }
            undecided ^= settled;
            digits <<= 1;
        }
        kept
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| choices[self.below(choices.len())])
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        const CACHED_BYTES: usize = 1 << 19;
        const BATCH: usize = 64;
        let mut length = items.len();
        // In a long list a batch is drawn first, so that its items are fetched together.
        while length * size_of::<T>() > CACHED_BYTES && length > BATCH {
            let drawn: [_; BATCH] = std::array::from_fn(|done| {
                let place = self.below(length - done);
                prefetch(&*items, place);
                place
            });
            for place in drawn {
                length -= 1;
                items.swap(length, place);
            }
        }
        for last in (1..length).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Draws `count` different numbers below `bound`, in random order.
    pub fn distinct(&mut self, count: usize, bound: usize) -> Vec<u32> {
        // Drawing again after a repeat gets slow once most numbers are taken.
        if count > bound / 2 {
            let mut all: Vec<u32> = (0..bound as u32).collect();
            self.shuffle(&mut all);
            all.truncate(count);
            return all;
        }
        let mut taken = vec![false; bound];
        let mut drawn = Vec::with_capacity(count);
        while drawn.len() < count {
            let number = self.below(bound);
            if !std::mem::replace(&mut taken[number], true) {
                drawn.push(number as u32);
            }
        }
        drawn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_shuffled_by_the_same_draws_as_a_short_one() {
        let (mut rng, mut plain_rng) = (Rng::new(1), Rng::new(1));
        let (mut items, mut wanted) = (Vec::from_iter(0..100_001u64), Vec::from_iter(0..100_001u64));
        rng.shuffle(&mut items);
        (1..wanted.len()).rev().for_each(|last| wanted.swap(last, plain_rng.below(last + 1)));
        assert!(items == wanted);
        assert_eq!(rng.state(), plain_rng.state());
    }
}
