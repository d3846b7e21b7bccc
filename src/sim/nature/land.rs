//! What stands on each cell. A ring of wall cells goes round the grid, so that looking needs no test of where it is.

use super::behavior::{EMPTY, Species};
use crate::sim::neighbors::NeighborBits;
use crate::sim::prefetch::prefetch_three_rows;
use crate::sim::{Border, Point, Rng};

const WALL: u8 = 3;

/// A cell's number, counting the walls too.
pub type Cell = u32;

/// The grid of Nature, which says for each cell what stands on it.
pub struct Land {
    size: (u32, u32),
    /// For each cell a species' value, [`EMPTY`] or [`WALL`]. It is all that a creature sees, and so is kept small.
    values: Vec<u8>,
    /// For each cell, its creature's place in `Creatures`. An empty cell's means nothing.
    places: Vec<u32>,
}

impl Land {
    pub fn new((width, height): (u32, u32)) -> Self {
        let stride = width as usize + 2;
        let mut values = vec![WALL; stride * (height as usize + 2)];
        values.chunks_mut(stride).skip(1).take(height as usize).for_each(|row| row[1..stride - 1].fill(EMPTY));
        Self { size: (width, height), places: vec![0; values.len()], values }
    }

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    #[inline(always)]
    fn stride(&self) -> u32 {
        self.size.0 + 2
    }

    #[inline(always)]
    pub fn cell(&self, at: Point) -> Cell {
        (at.y + 1) * self.stride() + at.x + 1
    }

    pub fn point(&self, cell: Cell) -> Point {
        Point { x: cell % self.stride() - 1, y: cell / self.stride() - 1 }
    }

    /// Returns the values and the places of some cells in a row.
    pub fn run(&self, first: Cell, length: usize) -> (&[u8], &[u32]) {
        (&self.values[first as usize..][..length], &self.places[first as usize..][..length])
    }

    #[inline(always)]
    pub fn species(&self, cell: Cell) -> Option<Species> {
        Species::ALL.get(usize::from(self.values[cell as usize]).wrapping_sub(1)).copied()
    }

    /// Returns the place of the creature on a cell.
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        self.places[cell as usize] as usize
    }

    #[inline(always)]
    pub fn occupy(&mut self, cell: Cell, species: Species, place: usize) {
        self.values[cell as usize] = species as u8;
        self.renumber(cell, place);
    }

    #[inline(always)]
    pub fn renumber(&mut self, cell: Cell, place: usize) {
        self.places[cell as usize] = place as u32;
    }

    #[inline(always)]
    pub fn vacate(&mut self, cell: Cell) {
        self.values[cell as usize] = EMPTY;
    }

    /// Starts to fetch a cell and its neighbors into the cache.
    #[inline(always)]
    pub fn prefetch_around(&self, cell: Cell) {
        prefetch_three_rows(&self.values, cell as usize, self.stride() as usize);
        prefetch_three_rows(&self.places, cell as usize, self.stride() as usize);
    }

    #[inline(always)]
    pub fn look(&self, from: Cell, border: Border) -> Sight {
        let (stride, (width, height)) = (self.stride(), self.size);
        let cells = [from - stride, from + stride, from - 1, from + 1];
        let sight = self.sight_of(cells);
        if border == Border::Closed || sight.all(WALL).0 == 0 {
            return sight;
        }
        let across =
            [cells[0] + height * stride, cells[1].wrapping_sub(height * stride), cells[2] + width, cells[3] - width];
        self.sight_of(std::array::from_fn(
            |way| if sight.all(WALL).0 >> way & 1 == 1 { across[way] } else { cells[way] },
        ))
    }

    #[inline(always)]
    fn sight_of(&self, cells: [Cell; 4]) -> Sight {
        let value = |way: usize| u32::from(self.values[cells[way] as usize]) << (8 * way);
        Sight { cells, values: value(0) | value(1) | value(2) | value(3) }
    }
}

/// A creature's four neighbors: north, south, west and east. Where several qualify, one is picked at random.
pub struct Sight {
    pub cells: [Cell; 4],
    /// The neighbors' values, with a byte for each.
    values: u32,
}

impl Sight {
    #[inline(always)]
    pub fn empty(&self, rng: &mut Rng) -> Option<Cell> {
        Some(self.cells[self.all(EMPTY).pick(rng)? % 4])
    }

    #[inline(always)]
    pub fn is_enclosed(&self) -> bool {
        self.all(EMPTY).0 == 0
    }

    #[inline(always)]
    pub fn plant(&self, rng: &mut Rng) -> Option<Cell> {
        Some(self.cells[self.all(Species::Plant as u8).pick(rng)? % 4])
    }

    #[inline(always)]
    fn all(&self, value: u8) -> NeighborBits {
        const EACH_BYTE: u32 = 0x0101_0101;
        let differing = self.values ^ (u32::from(value) * EACH_BYTE);
        // The product has the lowest bit of each byte in its top byte.
        NeighborBits(((!(differing | differing >> 1) & EACH_BYTE).wrapping_mul(0x0102_0408) >> 24) as u8)
    }
}
