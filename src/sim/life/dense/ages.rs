//! The aging cells of a Generations rule: a plane for each binary digit of their state, which is 2 or more.

use super::plane::Plane;
use crate::sim::neighbors::set_bits;
use crate::sim::{Grid, Point, Vectors, Window};

/// Words that are taken through all the planes together, while they are in the nearest cache.
const BLOCK: usize = 128;

/// The states of the aging cells, as planes of bits.
pub struct Ages {
    states: u16,
    /// A plane for each binary digit, the lowest first. There are none under a rule with two states.
    digits: Vec<Plane>,
    population: u64,
}

impl Ages {
    /// Makes the planes that a rule with so many states needs, each by a call of `digit`.
    pub fn new(states: u16, digit: impl FnMut(usize) -> Plane) -> Self {
        let count = if states > 2 { (states - 1).ilog2() as usize + 1 } else { 0 };
        let mut ages = Self { states, digits: (0..count).map(digit).collect(), population: 0 };
        let words = ages.digits.first().map_or(0, |digit| digit.words().len());
        let aging = |word: usize| ages.digits.iter().fold(0, |aging, digit| aging | digit.words()[word]);
        ages.population = (0..words).map(|word| u64::from(aging(word).count_ones())).sum();
        ages
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    pub fn digits(&self) -> &[Plane] {
        &self.digits
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    /// Which cells of a row's word are aging.
    #[inline]
    pub fn in_word(&self, y: usize, word: usize) -> u64 {
        self.digits.iter().fold(0, |aging, digit| aging | digit.row(y)[word])
    }

    /// Returns a cell's state, or 0 if it is not aging.
    fn get(&self, at: Point) -> u8 {
        self.digits.iter().rev().fold(0, |state, digit| state << 1 | u8::from(digit.get(at)))
    }

    #[inline]
    pub fn set(&mut self, at: Point, state: u8) {
        self.population = self.population - u64::from(self.get(at) > 0) + u64::from(state > 0);
        (0..).zip(&mut self.digits).for_each(|(place, digit)| digit.set(at, state >> place & 1 == 1));
    }

    /// Whether every state is one that the rule ages through, on a cell that is not `alive`.
    pub fn are_valid(&self, alive: &Plane) -> bool {
        let is_valid = |(word, alive): (usize, &u64)| {
            let (mut aging, mut from_two, mut too_old) = (0, 0, 0);
            for (place, digit) in self.digits.iter().map(|digit| digit.words()[word]).enumerate() {
                aging |= digit;
                from_two |= if place > 0 { digit } else { 0 };
                too_old = if (self.states - 1) >> place & 1 == 1 { too_old & digit } else { too_old | digit };
            }
            aging == from_two && too_old | aging & alive == 0
        };
        self.digits.is_empty() || alive.words().iter().enumerate().all(is_valid)
    }

    /// Takes back births on aging cells, and makes every cell older. Call it after a generation of `alive`.
    pub fn step(&mut self, alive: &mut Plane) {
        let (mut digits, (alive, before)) =
            (Vec::from_iter(self.digits.iter_mut().map(Plane::words_mut)), alive.words_and_past());
        self.population = Vectors::chosen().widen(
            #[inline(always)]
            || grow_older(&mut digits, self.states - 1, before, alive),
        );
    }

    /// Draws aging cells into the blocks that are still empty. Each block shows the first one in it.
    pub fn draw(&self, window: Window, ground: &mut Grid) {
        let (left, top) = (window.corner.x as usize, window.corner.y as usize);
        let (right, bottom) = (left + window.width as usize, top + window.height as usize);
        let side = 1 << window.level;
        for (blocks, top) in ground.rows_mut().zip((top..bottom).step_by(side)).filter(|_| self.population > 0) {
            for word in left / 64..right.div_ceil(64) {
                let mut seen = 0;
                for y in top..bottom.min(top + side) {
                    let fresh = self.in_word(y, word) & !seen;
                    seen |= fresh;
                    for x in set_bits(fresh).map(|bit| word * 64 + bit).filter(|x| (left..right).contains(x)) {
                        if let block @ 0 = &mut blocks[(x - left) >> window.level] {
                            *block = self.get(Point { x: x as u32, y: y as u32 });
                        }
                    }
                }
            }
        }
    }
}

/// Returns how many cells are aging now.
#[inline(always)]
fn grow_older(digits: &mut [&mut [u64]], oldest: u16, before: &[u64], alive: &mut [u64]) -> u64 {
    let mut population = 0;
    for (block, (before, alive)) in before.chunks(BLOCK).zip(alive.chunks_mut(BLOCK)).enumerate() {
        let words = block * BLOCK..block * BLOCK + before.len();
        let (mut carry, mut staying) = ([0u64; BLOCK], [0u64; BLOCK]);
        for (place, digit) in digits.iter().enumerate() {
            let of_oldest = u64::from(oldest >> place & 1).wrapping_neg();
            for ((digit, aging), younger) in digit[words.clone()].iter().zip(&mut carry).zip(&mut staying) {
                *aging |= digit;
                *younger |= digit ^ of_oldest;
            }
        }
        let mut dying = [0u64; BLOCK];
        for (word, (alive, before)) in alive.iter_mut().zip(before).enumerate().take(BLOCK) {
            *alive &= !carry[word];
            dying[word] = before & !*alive;
            population += u64::from((carry[word] & staying[word] | dying[word]).count_ones());
        }
        for (place, digit) in digits.iter_mut().enumerate() {
            let of_two = u64::from(place == 1).wrapping_neg();
            for (word, digit) in digit[words.clone()].iter_mut().enumerate().take(BLOCK) {
                (*digit, carry[word]) =
                    ((*digit ^ carry[word]) & staying[word] | dying[word] & of_two, *digit & carry[word]);
            }
        }
    }
    population
}
