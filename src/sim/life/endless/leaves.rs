//! The bottom of HashLife's recursion: four leaves, played cell by cell.

use std::array::from_fn;

use super::row_sums::{ROWS, RowSums};
use crate::sim::Vectors;
use crate::sim::life::bytes::Stepper;
use crate::sim::life::dense::kernel::{Kernel, WordRun};
use crate::sim::quadtree::nodes::Row;
use crate::sim::quadtree::{Id, Nodes, Packing};

/// A word for each of 64 rows, with room for a row more at each end. Its length is whole vectors.
#[repr(align(32))]
struct Column([u64; ROWS + 4]);

impl Column {
    const EMPTY: Self = Self([0; _]);
}

/// A rule, in the form that suits a tree's packing.
pub enum LeafRule {
    /// The kernel for even ticks, and the one for odd ticks.
    Bits(Box<[Kernel; 2]>),
    Bytes(Stepper),
}

impl LeafRule {
    pub fn packing(&self) -> Packing {
        match self {
            Self::Bits(_) => Packing::Bits,
            Self::Bytes(_) => Packing::Bytes,
        }
    }

    /// About how much work [`Self::play`] is.
    pub fn work(&self, ticks: usize) -> i64 {
        match self {
            Self::Bits(kernels) => 150 + ticks as i64 * kernels[0].work() as i64 * 2 / 3,
            Self::Bytes(_) => 300,
        }
    }

    /// Returns the middle of four leaves after some ticks, which are at most half of a leaf's side.
    pub fn play(&mut self, nodes: &mut Nodes, leaves: [Id; 4], ticks: usize, is_odd: bool) -> Id {
        let four = leaves.map(|leaf| nodes.rows(leaf));
        match self {
            Self::Bits(kernels) => {
                let four = four.map(|rows| rows.try_into().expect("a leaf of bits has 32 rows"));
                let middle = Vectors::chosen().widen(
                    #[inline(always)]
                    || play_bits(kernels, four, ticks, is_odd),
                );
                nodes.leaf(&middle)
            }
            Self::Bytes(stepper) => {
                let middle = play_bytes(stepper, four, ticks);
                nodes.leaf(&middle)
            }
        }
    }
}

/// Plays 64 x 64 cells. What is wrong for lack of neighbors spreads by a cell in a tick, and never reaches the middle.
#[inline(always)]
fn play_bits(kernels: &[Kernel; 2], four: [&[Row; 32]; 4], ticks: usize, is_odd: bool) -> [Row; 32] {
    let (mut one, mut other) = (Column::EMPTY, Column::EMPTY);
    for (words, [west, east]) in one.0[1..].chunks_exact_mut(32).zip([[four[0], four[1]], [four[2], four[3]]]) {
        for (y, word) in words.iter_mut().enumerate() {
            *word = u64::from(u32::from_le_bytes(east[y])) << 32 | u64::from(u32::from_le_bytes(west[y]));
        }
    }
    let (mut cells, mut next, mut sums) = (&mut one, &mut other, RowSums::NEW);
    for tick in 0..ticks {
        // Only the rows that can still reach the middle are played, in whole vectors.
        let margin = (ticks - 1 - tick).next_multiple_of(2);
        let (top, rows) = (ROWS / 4 - margin, ROWS / 2 + 2 * margin);
        let run = WordRun::in_columns([&Column::EMPTY.0, &cells.0, &Column::EMPTY.0], top, rows + 4);
        sums.play::<1>(&kernels[(tick + usize::from(is_odd)) % 2], &run, &mut next.0[1 + top..][..rows]);
        std::mem::swap(&mut cells, &mut next);
    }
    from_fn(|y| ((cells.0[1 + ROWS / 4 + y] >> 16) as u32).to_le_bytes())
}

/// Plays 8 x 8 cells, for one tick or two.
fn play_bytes(stepper: &mut Stepper, four: [&[Row]; 4], ticks: usize) -> [Row; 4] {
    let rows: [[Row; 2]; 8] = from_fn(|y| [four[y / 4 * 2][y % 4], four[y / 4 * 2 + 1][y % 4]]);
    let (cells, mut inner, mut middle) = (rows.as_flattened().as_flattened(), [0; 6 * 6], [[0; 4]; 4]);
    if ticks == 2 {
        stepper.step(cells, 8, 8, &mut inner);
    } else {
        inner = from_fn(|place| cells[(1 + place / 6) * 8 + 1 + place % 6]);
    }
    stepper.step(&inner, 6, 6, middle.as_flattened_mut());
    middle
}
