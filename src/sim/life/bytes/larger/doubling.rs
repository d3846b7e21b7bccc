//! Squares of a short range, counted in a few passes over the whole block as one long row.
//!
//! The sum of 2n cells is that of n cells and of the n after them. So a side takes one pass for each of its binary digits,
//! first down the columns and then along the rows. No pass knows where a row ends, which makes narrow blocks quick too.

use std::num::Wrapping;
use std::ops::Add;

use super::Verdict;
use crate::sim::life::LargerRule;
use crate::sim::life::bytes::rect::copy_row;

/// A pass is rounded up to so many cells, so that it ends with a whole vector. Every buffer has as many to spare.
const N: usize = 32;
/// The cells that go through all the passes along the rows together, while they are in the nearest cache.
const PIECE: usize = 2048;

/// Counts squares by doubling, in a type that holds a square's cells.
pub struct Doubling<Count> {
    range: usize,
    verdict: Verdict<Count>,
    /// For each direction: what is summed, the sums so far, and room for the next ones.
    down: [Vec<u8>; 3],
    along: [Vec<Count>; 3],
}

impl<Count: Copy + Ord + From<u8> + TryFrom<u32>> Doubling<Count>
where
    Wrapping<Count>: Add<Output = Wrapping<Count>>,
{
    pub fn new(rule: LargerRule) -> Self {
        let range = rule.range as usize;
        let along = [(); 3].map(|()| vec![0.into(); PIECE + 2 * range + N]);
        Self { range, verdict: Verdict::new(rule), down: Default::default(), along }
    }

    #[inline(always)]
    pub fn step(&mut self, cells: &[u8], width: usize, next: &mut [u8]) {
        let (range, side) = (self.range, 2 * self.range + 1);
        if self.down[0].len() < cells.len() + N {
            self.down.iter_mut().for_each(|buffer| buffer.resize(cells.len() + N, 0));
        }
        for (alive, &cell) in self.down[0].iter_mut().zip(cells) {
            *alive = (cell == 1).into();
        }
        let [columns, results] = sum_stretches::<u8>(&mut self.down, cells.len(), side, width);
        let length = cells.len() - 2 * range * width;
        for start in (0..length - 2 * range).step_by(PIECE) {
            let columns = &columns[start..length.min(start + PIECE + 2 * range)];
            for (term, &column) in self.along[0].iter_mut().zip(columns) {
                *term = column.into();
            }
            let [counts, _] = sum_stretches(&mut self.along, columns.len(), side, 1);
            let results = &mut results[start..][..(columns.len() - 2 * range).next_multiple_of(N)];
            self.verdict.apply(&cells[start + range * width + range..], counts, results);
        }
        let inner = width - 2 * range;
        for row in 0..length / width {
            copy_row(&results[row * width..][..inner], &mut next[row * inner..][..inner]);
        }
    }
}

/// Sums each stretch of `side` terms that stand `stride` apart, among the first buffer's `length`. Returns the buffer
/// that has the sums, and the one that is spare.
#[inline(always)]
fn sum_stretches<T>([terms, sums, spare]: &mut [Vec<T>; 3], length: usize, side: usize, stride: usize) -> [&mut [T]; 2]
where
    T: Copy,
    Wrapping<T>: Add<Output = Wrapping<T>>,
{
    let (terms, mut sums, mut spare) = (&terms[..], &mut sums[..], &mut spare[..]);
    for digit in (0..side.ilog2()).rev() {
        let (half, whole) = (side >> (digit + 1), side >> digit);
        let (halves, count) = (if half == 1 { terms } else { &*sums }, length - (whole - 1) * stride);
        let wholes = spare[..count.next_multiple_of(N)].as_chunks_mut::<N>().0;
        let pairs = halves.as_chunks::<N>().0.iter().zip(halves[half * stride..].as_chunks::<N>().0);
        if whole == 2 * half {
            for (whole, (first, second)) in wholes.iter_mut().zip(pairs) {
                *whole = added(first, second);
            }
        } else {
            let lasts = terms[2 * half * stride..].as_chunks::<N>().0;
            for ((whole, (first, second)), last) in wholes.iter_mut().zip(pairs).zip(lasts) {
                *whole = added(&added(first, second), last);
            }
        }
        (sums, spare) = (spare, sums);
    }
    [sums, spare]
}

/// Adds two runs. What is beyond a pass's end is left over from others, and may overflow.
#[inline(always)]
fn added<T: Copy>(one: &[T; N], other: &[T; N]) -> [T; N]
where
    Wrapping<T>: Add<Output = Wrapping<T>>,
{
    let mut sums = *one;
    for place in 0..N {
        sums[place] = (Wrapping(one[place]) + Wrapping(other[place])).0;
    }
    sums
}
