//! What sheep need of the cells under them, whichever way those are laid out.

use super::bytes::ByteBoard;
use super::dense::Cells;
use crate::sim::neighbors::NeighborBits;
use crate::sim::{Point, Shape};

/// Cells that can be grazed.
pub trait Pasture {
    fn is_alive(&self, at: Point) -> bool;
    /// The live ones of the eight neighbors of a cell that is not at the border.
    fn around(&self, at: Point, shape: Shape) -> NeighborBits;
    /// Empties a cell that is alive.
    fn graze(&mut self, at: Point);
    /// Starts to fetch a cell and its neighbors into the cache.
    fn prefetch_around(&self, at: Point);
}

impl Pasture for Cells {
    #[inline]
    fn is_alive(&self, at: Point) -> bool {
        self.is_alive(at)
    }

    #[inline(always)]
    fn around(&self, at: Point, _shape: Shape) -> NeighborBits {
        self.around(at)
    }

    #[inline(always)]
    fn graze(&mut self, at: Point) {
        self.graze(at);
    }

    #[inline(always)]
    fn prefetch_around(&self, at: Point) {
        self.prefetch_around(at);
    }
}

impl Pasture for ByteBoard {
    fn is_alive(&self, at: Point) -> bool {
        self.is_alive(at)
    }

    fn around(&self, at: Point, shape: Shape) -> NeighborBits {
        shape.around(at, |at| self.is_alive(at))
    }

    fn graze(&mut self, at: Point) {
        self.set(at, 0);
    }

    fn prefetch_around(&self, at: Point) {
        self.grid().prefetch_around(at);
    }
}
