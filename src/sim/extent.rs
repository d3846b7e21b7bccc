//! Places on the endless plane. Edits and views speak of these, and a bounded board turns them into its own points.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Point, Shape, Window};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

/// A cell's position on any board, the plane included. x grows to the east, and y to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Position {
    pub x: i64,
    pub y: i64,
}

impl Position {
    /// The position so far to the east and to the south.
    pub fn moved(self, east: i64, south: i64) -> Self {
        Self { x: self.x.saturating_add(east), y: self.y.saturating_add(south) }
    }

    /// Refuses a position that JavaScript could not hold exactly.
    pub fn check(self) -> Result<Self> {
        if self.x.unsigned_abs().max(self.y.unsigned_abs()) <= LIMITS.exact_number {
            return Ok(self);
        }
        Err(Code::OutsideGrid.because(format!("{self} is too far out: x and y go from -2^53 to 2^53.")))
    }
}

impl From<Point> for Position {
    fn from(Point { x, y }: Point) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({}, {})", self.x, self.y)
    }
}

/// A rectangle of cells, as its top-left cell and its size. It has at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Extent {
    pub x: i64,
    pub y: i64,
    pub width: u64,
    pub height: u64,
}

impl Extent {
    /// The cell (0, 0), which stands in for the extent of an empty plane.
    pub const ORIGIN: Self = Self { x: 0, y: 0, width: 1, height: 1 };

    /// The rectangle from a top-left cell to a bottom-right one.
    pub fn between(first: Position, last: Position) -> Self {
        Self { x: first.x, y: first.y, width: last.x.abs_diff(first.x) + 1, height: last.y.abs_diff(first.y) + 1 }
    }

    pub fn corner(self) -> Position {
        Position { x: self.x, y: self.y }
    }

    /// The bottom-right cell.
    pub fn last(self) -> Position {
        self.corner().moved(self.width as i64 - 1, self.height as i64 - 1)
    }

    /// Its size, unless that is more than `most` across or down.
    pub fn size_within(self, most: (u32, u32)) -> Option<(u32, u32)> {
        (self.width <= most.0.into() && self.height <= most.1.into()).then_some((self.width as u32, self.height as u32))
    }

    /// Returns the most detailed region that shows all of it in so many blocks a side, which must be 2 or more.
    pub fn region_within(self, blocks: u32) -> Region {
        let at_level = |level: u8| {
            let (first, last) = (self.corner(), self.last());
            let span = |first: i64, last: i64| u32::try_from((last >> level) - (first >> level) + 1).ok();
            let corner = Position { x: first.x >> level << level, y: first.y >> level << level };
            let (columns, rows) = (span(first.x, last.x)?, span(first.y, last.y)?);
            (columns.max(rows) <= blocks).then_some(Region { corner, columns, rows, level })
        };
        (0..63).find_map(at_level).expect("two of the largest blocks cover any extent")
    }
}

/// A rectangle of any board, seen in blocks of `2^level` cells a side. Its corner is a multiple of a block's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub corner: Position,
    /// The size in blocks.
    pub columns: u32,
    pub rows: u32,
    pub level: u8,
}

impl Region {
    /// Makes a region that shows every cell by itself.
    pub fn exact(corner: Position, (columns, rows): (u32, u32)) -> Self {
        Self { corner, columns, rows, level: 0 }
    }
}

impl From<Window> for Region {
    fn from(window: Window) -> Self {
        let (columns, rows) = window.blocks();
        Self { corner: window.corner.into(), columns, rows, level: window.level }
    }
}

impl Shape {
    /// Turns a position into a point of this bounded board, or refuses one that is outside.
    pub fn locate(self, at: Position) -> Result<Point> {
        let point = u32::try_from(at.x).ok().zip(u32::try_from(at.y).ok()).map(|(x, y)| Point { x, y });
        point.filter(|&point| self.contains(point)).ok_or_else(|| {
            let (right, bottom) = (self.width - 1, self.height - 1);
            Code::OutsideGrid
                .because(format!("{at} is outside the grid: x goes from 0 to {right} and y from 0 to {bottom}."))
        })
    }
}
