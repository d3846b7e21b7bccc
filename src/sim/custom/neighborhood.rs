//! Which cells are near each other.

use std::ops::Range;

use crate::sim::grid::{EIGHT_NEIGHBORS, Offset};
use crate::sim::{Border, Point, Shape};

/// A board's size and border, with the steps that its agents take.
#[derive(Clone, Copy, Debug)]
pub struct Neighborhood {
    pub shape: Shape,
    /// Whether a diagonal is one step, so that a cell has 8 neighbors and not 4.
    pub has_diagonals: bool,
}

impl Neighborhood {
    /// Returns the cell at a place. Past an open border that wraps, and past a closed one there is none.
    #[inline]
    pub fn cell_at(self, x: i64, y: i64) -> Option<Point> {
        let (width, height) = (i64::from(self.shape.width), i64::from(self.shape.height));
        if (0..width).contains(&x) && (0..height).contains(&y) {
            return Some(Point { x: x as u32, y: y as u32 });
        }
        let wrapped = || Point { x: x.rem_euclid(width) as u32, y: y.rem_euclid(height) as u32 };
        (self.shape.border == Border::Open).then(wrapped)
    }

    /// Visits each other cell within so many steps once, row by row, even on a board so small that the steps wrap.
    #[inline]
    pub fn around(self, from: Point, radius: u32, mut visit: impl FnMut(Point)) {
        self.runs_around(from, radius, |y, run| run.for_each(|x| visit(Point { x, y })));
    }

    /// As [`Self::around`], for runs of cells in a row. A run can be read as one slice.
    #[inline]
    pub fn runs_around(self, from: Point, radius: u32, mut visit: impl FnMut(u32, Range<u32>)) {
        let Shape { width, height, .. } = self.shape;
        let radius = radius.min(width + height) as i32;
        for south in self.offsets(from.y, radius, height) {
            let y = wrapped(from.y, south, height);
            let across = self.offsets(from.x, if self.has_diagonals { radius } else { radius - south.abs() }, width);
            let [start, end] = [across.start, across.end].map(|east| from.x as i32 + east);
            let (first, last) = (start.max(0) as u32, width.min(end as u32));
            if start < 0 {
                visit(y, width - start.unsigned_abs()..width);
            }
            if south == 0 {
                visit(y, first..from.x);
            }
            visit(y, if south == 0 { from.x + 1 } else { first }..last);
            if end as u32 > width {
                visit(y, 0..end as u32 - width);
            }
        }
    }

    /// Returns the offsets of a cell's neighbors, in the order of [`Self::around`].
    #[inline]
    pub fn next_door(self) -> &'static [Offset] {
        if self.has_diagonals { &EIGHT_NEIGHBORS } else { &[(0, -1), (-1, 0), (1, 0), (0, 1)] }
    }

    /// Returns the offsets along one side that lead to different cells of the board.
    #[inline]
    fn offsets(self, from: u32, reach: i32, side: u32) -> Range<i32> {
        let (before, after) = match self.shape.border {
            Border::Open => ((side - 1) / 2, side / 2),
            _ => (from, side - 1 - from),
        };
        -reach.min(before as i32)..reach.min(after as i32) + 1
    }

    /// Returns how many steps lead from one cell to another.
    pub fn distance(self, one: Point, other: Point) -> u32 {
        let apart = |one: u32, other: u32, side: u32| match self.shape.border {
            Border::Open => one.abs_diff(other).min(side - one.abs_diff(other)),
            _ => one.abs_diff(other),
        };
        let (across, down) = (apart(one.x, other.x, self.shape.width), apart(one.y, other.y, self.shape.height));
        if self.has_diagonals { across.max(down) } else { across + down }
    }
}

/// Adds an offset that is shorter than the side.
#[inline]
fn wrapped(from: u32, offset: i32, side: u32) -> u32 {
    match from as i32 + offset {
        to if to < 0 => (to + side as i32) as u32,
        to if to >= side as i32 => to as u32 - side,
        to => to as u32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_around_are_those_within_the_distance_and_each_comes_once() {
        for (border, has_diagonals) in
            [Border::Closed, Border::Open].into_iter().flat_map(|one| [(one, true), (one, false)])
        {
            for (width, height, radius) in [(1, 1, 1), (2, 3, 1), (4, 5, 2), (7, 6, 2), (6, 3, u32::MAX), (3, 3, 0)] {
                let near = Neighborhood { shape: Shape { width, height, border }, has_diagonals };
                for from in near.shape.points() {
                    let mut visited = Vec::new();
                    near.around(from, radius, |at| visited.push(at));
                    visited.sort_by_key(|at| (at.y, at.x));
                    let within = near.shape.points().filter(|&at| at != from && near.distance(from, at) <= radius);
                    assert_eq!(visited, Vec::from_iter(within), "{near:?} {from} {radius}");
                }
            }
        }
    }
}
