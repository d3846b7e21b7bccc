//! Squares of a short range, counted in a few passes over the whole block as one long row.
//!
//! The sum of 2n cells is that of n cells and of the n after them. So a side takes one pass for each of its binary digits,
//! first down the columns and then along the rows. No pass knows where a row ends, which makes narrow blocks quick too.

use std::num::Wrapping;
use std::ops::Add;

use super::Verdict;
use crate::sim::life::LargerRule;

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
        let length = sum_stretches::<u8>(&mut self.down, cells.len(), side, width);
        let [_, columns, results] = &mut self.down;
        for start in (0..length - 2 * range).step_by(PIECE) {
            let columns = &columns[start..length.min(start + PIECE + 2 * range)];
            for (term, &column) in self.along[0].iter_mut().zip(columns) {
                *term = column.into();
            }
            let count = sum_stretches(&mut self.along, columns.len(), side, 1).next_multiple_of(N);
            self.verdict.apply(&cells[start + range * width + range..], &self.along[1], &mut results[start..][..count]);
        }
        for (row, results) in next.chunks_exact_mut(width - 2 * range).zip(results.chunks(width)) {
            row.copy_from_slice(&results[..row.len()]);
        }
    }
}

/// Sums each stretch of `side` terms that stand `stride` apart, from the first buffer into the second. Returns how many
/// such stretches there are among `length` terms.
#[inline(always)]
fn sum_stretches<T>([terms, sums, spare]: &mut [Vec<T>; 3], length: usize, side: usize, stride: usize) -> usize
where
    T: Copy,
    Wrapping<T>: Add<Output = Wrapping<T>>,
{
    for digit in (0..side.ilog2()).rev() {
        let (half, whole) = (side >> (digit + 1), side >> digit);
        let (halves, count) = (if half == 1 { &*terms } else { &*sums }, length - (whole - 1) * stride);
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
        std::mem::swap(sums, spare);
    }
    length - (side - 1) * stride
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
