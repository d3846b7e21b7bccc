//! Cells, their neighbors, and what happens at the border.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Rng;
use super::neighbors::NeighborBits;
use super::prefetch::prefetch_three_rows;
use crate::refusal::{Code, Result};

/// A cell's position. (0, 0) is the top-left cell, x grows to the east, and y to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Point {
    pub x: u32,
    pub y: u32,
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({}, {})", self.x, self.y)
    }
}

/// A distance east and a distance south.
pub type Offset = (i32, i32);

pub const EIGHT_NEIGHBORS: [Offset; 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// What lies beyond the edge of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Border {
    /// A wall.
    Closed,
    /// Each side is joined to the opposite one.
    Open,
    /// There is no edge. Only Life has this, and then the width and the height bound nothing.
    Endless,
}

/// A grid's size and border, which are the three parameters that every world has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub width: u32,
    pub height: u32,
    pub border: Border,
}

impl Shape {
    pub fn cells(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn size(self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub fn contains(self, at: Point) -> bool {
        at.x < self.width && at.y < self.height
    }

    pub fn check(self, at: Point) -> Result<()> {
        self.locate(at.into()).map(drop)
    }

    /// Refuses more agents than there are cells.
    pub fn check_room(self, agents: u64, what: &str) -> Result<()> {
        if agents <= self.cells() as u64 {
            return Ok(());
        }
        let (width, height) = self.size();
        Err(Code::DoesNotFit
            .because(format!("{agents} {what} do not fit on {width} x {height} cells. Use fewer, or a larger grid.")))
    }

    /// The cell with this number in reading order.
    pub fn point(self, number: usize) -> Point {
        Point { x: number as u32 % self.width, y: number as u32 / self.width }
    }

    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point { x, y }))
    }

    /// Picks `count` distinct random cells.
    pub fn scatter(self, count: usize, rng: &mut Rng) -> impl Iterator<Item = Point> + use<> {
        rng.distinct(count, self.cells()).into_iter().map(move |number| self.point(number as usize))
    }

    /// The cell at `offset` from `from`, unless a wall is in the way.
    #[inline]
    pub fn beside(self, from: Point, (east, south): Offset) -> Option<Point> {
        let to = Point { x: from.x.wrapping_add_signed(east), y: from.y.wrapping_add_signed(south) };
        if self.contains(to) {
            return Some(to);
        }
        let wrap = |place: u32, side: u32| (place as i32).rem_euclid(side as i32) as u32;
        (self.border == Border::Open).then(|| Point { x: wrap(to.x, self.width), y: wrap(to.y, self.height) })
    }

    /// Whether a cell has all eight neighbors on this side of the border.
    #[inline(always)]
    pub fn is_inner(self, at: Point) -> bool {
        (at.x > 0) & (at.y > 0) & (at.x + 1 < self.width) & (at.y + 1 < self.height)
    }

    /// Returns those of a cell's eight neighbors for which `fits` holds.
    pub fn around(self, from: Point, fits: impl Fn(Point) -> bool) -> NeighborBits {
        let fitting = EIGHT_NEIGHBORS.map(|offset| self.beside(from, offset).is_some_and(&fits));
        NeighborBits(fitting.iter().rev().fold(0, |bits, &fits| bits << 1 | u8::from(fits)))
    }

    /// Picks a random one of all the cells for which `fits` holds.
    pub fn pick_anywhere(self, rng: &mut Rng, fits: impl Fn(Point) -> bool) -> Option<Point> {
        const GUESSES: usize = 32;
        if let Some(lucky) = (0..GUESSES).map(|_| self.point(rng.below(self.cells()))).find(|&at| fits(at)) {
            return Some(lucky);
        }
        let mut fitting = self.points().filter(|&at| fits(at));
        let count = fitting.clone().count();
        if count == 0 { None } else { fitting.nth(rng.below(count)) }
    }
}

/// A value for each cell, in reading order.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T = u8> {
    width: u32,
    height: u32,
    cells: Vec<T>,
}

impl<T: Copy + Default> Grid<T> {
    pub fn new((width, height): (u32, u32)) -> Self {
        Self { width, height, cells: vec![T::default(); width as usize * height as usize] }
    }

    /// Makes a grid from cells in reading order. Returns `None` unless they make whole rows, and at least one.
    pub fn from_cells(width: u32, cells: Vec<T>) -> Option<Self> {
        let height = cells.len().checked_div(width as usize)? as u32;
        (height > 0 && cells.len().is_multiple_of(width as usize)).then_some(Self { width, height, cells })
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks_exact(self.width as usize)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        self.cells.chunks_exact_mut(self.width as usize)
    }

    /// Starts to fetch a cell and its neighbors into the cache.
    #[inline(always)]
    pub fn prefetch_around(&self, at: Point) {
        let width = self.width as usize;
        prefetch_three_rows(&self.cells, at.y as usize * width + at.x as usize, width);
    }

    /// A grid of another size that keeps this one's top-left part.
    pub fn resized(&self, size: (u32, u32)) -> Self {
        let mut resized = Self::new(size);
        let width = self.width.min(resized.width) as usize;
        for (to, from) in resized.rows_mut().zip(self.rows()) {
            to[..width].copy_from_slice(&from[..width]);
        }
        resized
    }
}

impl Grid {
    pub fn highest_value(&self) -> u8 {
        self.cells.iter().copied().max().unwrap_or(0)
    }

    /// The cells that are not empty, in reading order.
    pub fn filled(&self) -> impl Iterator<Item = (Point, u8)> {
        (0..).zip(self.rows()).flat_map(|(y, row)| {
            (0..).zip(row).filter(|(_, value)| **value != 0).map(move |(x, &value)| (Point { x, y }, value))
        })
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: Point) -> &T {
        &self.cells[at.y as usize * self.width as usize + at.x as usize]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: Point) -> &mut T {
        &mut self.cells[at.y as usize * self.width as usize + at.x as usize]
    }
}
