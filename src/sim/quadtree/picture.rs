//! Drawing a region of a tree. The walk stops at the size of a block, so it costs the same at any zoom.

use super::{EMPTY, Id, Packing, Quadtree};
use crate::sim::{Grid, Point, Position, Region};

impl Quadtree {
    /// Returns a value for each block of a region: that of one of its cells, or 0 if all are empty.
    pub fn draw(&self, region: Region) -> Grid {
        let mut picture = Picture { tree: self, region, grid: Grid::new((region.columns, region.rows)) };
        let corner = -1 << (self.level - 1);
        // The root itself lies across the edges of blocks, even of those that are larger.
        picture.add_quadrants(self.root, self.level, Position { x: corner, y: corner });
        picture.grid
    }

    /// The value of one cell in a square that is not empty.
    fn sample(&self, id: Id, level: u8) -> u8 {
        if self.nodes.packing == Packing::Bits {
            return 1;
        }
        let first = |id: Id, _| self.nodes.quadrants(id).into_iter().find(|&part| part != EMPTY).unwrap_or(EMPTY);
        let leaf = (Packing::Bytes.leaf_level()..level).fold(id, first);
        self.nodes.rows(leaf).as_flattened().iter().copied().find(|&value| value != 0).unwrap_or(0)
    }
}

/// A region that is being drawn.
struct Picture<'a> {
    tree: &'a Quadtree,
    region: Region,
    grid: Grid,
}

impl Picture<'_> {
    fn add_quadrants(&mut self, id: Id, level: u8, corner: Position) {
        for (place, quadrant) in (0..).zip(self.tree.nodes.quadrants(id)).filter(|&(_, part)| part != EMPTY) {
            self.add(quadrant, level - 1, corner.moved((place % 2) << (level - 1), (place / 2) << (level - 1)));
        }
    }

    fn add(&mut self, id: Id, level: u8, corner: Position) {
        let (tree, inner) = (self.tree, (1 << level) - 1);
        let (first, last) = (self.block_of(corner), self.block_of(corner.moved(inner, inner)));
        if last.x < 0 || last.y < 0 || first.x >= self.region.columns.into() || first.y >= self.region.rows.into() {
            return;
        }
        if level <= self.region.level {
            self.set(corner, tree.sample(id, level));
        } else if tree.nodes.is_leaf(level) && tree.nodes.packing == Packing::Bits {
            self.add_bits(id, corner);
        } else if tree.nodes.is_leaf(level) {
            tree.each_cell(id, |x, y, value| self.set(corner.moved(x as i64, y as i64), value));
        } else {
            self.add_quadrants(id, level, corner);
        }
    }

    /// Draws a leaf of bits a block at a time, so that a dense pattern costs no more than its picture has blocks.
    fn add_bits(&mut self, leaf: Id, corner: Position) {
        let (tree, side) = (self.tree, 1 << self.region.level);
        for (y, rows) in (0..).step_by(side).zip(tree.nodes.rows(leaf).chunks(side)) {
            let mut columns = rows.iter().fold(0, |columns, &row| columns | u64::from(u32::from_le_bytes(row)));
            while columns != 0 {
                let x = columns.trailing_zeros();
                self.set(corner.moved(x.into(), y), 1);
                columns &= u64::MAX << ((x as usize | (side - 1)) + 1);
            }
        }
    }

    /// The column and row of the block that has a cell. They may lie outside the region.
    #[inline]
    fn block_of(&self, at: Position) -> Position {
        let Region { corner, level, .. } = self.region;
        Position { x: (at.x >> level) - (corner.x >> level), y: (at.y >> level) - (corner.y >> level) }
    }

    #[inline]
    fn set(&mut self, at: Position, value: u8) {
        let Position { x, y } = self.block_of(at);
        if (0..self.region.columns.into()).contains(&x) && (0..self.region.rows.into()).contains(&y) {
            self.grid[Point { x: x as u32, y: y as u32 }] = value;
        }
    }
}
