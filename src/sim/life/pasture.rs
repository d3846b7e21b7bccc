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
    /// Reads a cell as cheaply as can be, to bring it into the cache.
    fn touch(&self, at: Point) -> bool;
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

    #[inline]
    fn touch(&self, at: Point) -> bool {
        self.is_green(at)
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

    fn touch(&self, at: Point) -> bool {
        self.is_alive(at)
    }
}
