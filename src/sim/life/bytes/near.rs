//! The loop that all rules with a reach of 1 share.
//!
//! A block is taken as one long row, in which a cell's neighbors stand at fixed distances. That row is stepped in runs of
//! a fixed length, which become vectors however narrow the block is. The results for the side margins are thrown away.

use crate::sim::grid::Offset;

/// `N` cells in a row, with all that is around them.
#[derive(Clone, Copy)]
pub struct Run<'a, const N: usize> {
    /// The block, from the north-western neighbor of the first cell on.
    cells: &'a [u8],
    width: usize,
}

impl<'a, const N: usize> Run<'a, N> {
    /// Each cell's neighbor at this offset.
    #[inline(always)]
    pub fn at(self, (east, south): Offset) -> &'a [u8; N] {
        let start = (south + 1) as usize * self.width + (east + 1) as usize;
        self.cells[start..].first_chunk().expect("a run lies within its block")
    }
}

/// Steps a block with a margin of 1, where `rule` gives the next states of a run.
#[inline(always)]
pub fn step<const N: usize>(
    cells: &[u8],
    width: usize,
    next: &mut [u8],
    scratch: &mut Vec<u8>,
    rule: impl Fn(Run<N>) -> [u8; N],
) {
    let around = 2 * width + 2;
    let length = (cells.len() - around).max(N);
    if scratch.len() < 2 * length + around {
        scratch.resize(2 * length + around, 0);
    }
    let (results, padded) = scratch.split_at_mut(length);
    let cells = if cells.len() < N + around { pad(cells, &mut padded[..N + around]) } else { cells };
    for run in 0..length.div_ceil(N) {
        // The last run overlaps the one before it.
        let start = (run * N).min(length - N);
        results[start..start + N].copy_from_slice(&rule(Run { cells: &cells[start..], width }));
    }
    // The widths of a quadtree's smallest blocks are spelled out, so that their rows are copied without a call.
    match width {
        6 => drop_margins(results, 6, next),
        8 => drop_margins(results, 8, next),
        _ => drop_margins(results, width, next),
    }
}

#[cold]
fn pad<'a>(cells: &[u8], padded: &'a mut [u8]) -> &'a [u8] {
    padded.fill(0);
    padded[..cells.len()].copy_from_slice(cells);
    padded
}

#[inline(always)]
fn drop_margins(results: &[u8], width: usize, next: &mut [u8]) {
    for (y, row) in next.chunks_exact_mut(width - 2).enumerate() {
        row.copy_from_slice(&results[y * width..][..width - 2]);
    }
}
