//! How a world is cut into tiles of 256 x 256 blocks, at each level of detail, and what each of them shows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits::LIMITS;
use crate::protocol::Rectangle;
use crate::sim::quadtree::Quadtree;
use crate::sim::{Border, Extent, Grid, Point, Position, Region, Shape, View, Viewable, Window};

pub(super) const SIDE: u32 = 256;
/// At this level one tile shows the largest bounded world.
pub const COARSEST_BOUNDED_LEVEL: u8 = (LIMITS.life_side / SIDE).ilog2() as u8;
/// At this level a tile is as wide as the part of the plane that has coordinates.
pub const COARSEST_LEVEL: u8 = (2 * LIMITS.exact_number / SIDE as u64).ilog2() as u8;

static NO_CELLS: [u8; (SIDE * SIDE) as usize] = [0; _];

/// The address of a tile: its level of detail, its row and its column. The tile (0, 0) starts at the cell (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TileKey {
    pub(super) level: u8,
    pub(super) row: i64,
    pub(super) column: i64,
}

impl TileKey {
    /// Returns the tile that has a block of this level, and the block's place in it.
    pub(super) fn of_block(Position { x, y }: Position, level: u8) -> (Self, Point) {
        let side = i64::from(SIDE);
        let key = Self { level, row: y.div_euclid(side), column: x.div_euclid(side) };
        (key, Point { x: x.rem_euclid(side) as u32, y: y.rem_euclid(side) as u32 })
    }

    /// Returns the first cell of one of its blocks.
    pub(super) fn cell_of(self, block: Point) -> Position {
        let cell = |tile: i64, block: u32| tile.wrapping_mul(SIDE.into()).wrapping_add(block.into()) << self.level;
        Position { x: cell(self.column, block.x), y: cell(self.row, block.y) }
    }

    /// Returns the block that one of its cells lies in.
    pub(super) fn block_of(self, cell: Point) -> Point {
        let Position { x, y } = cell.into();
        Self::of_block(Position { x: x >> self.level, y: y >> self.level }, self.level).1
    }

    /// Whether one view can have both tiles.
    pub(super) fn is_near(self, other: Self) -> bool {
        let distance = self.row.abs_diff(other.row).max(self.column.abs_diff(other.column));
        self.level == other.level && distance <= (LIMITS.binary_view_side / SIDE).into()
    }

    /// Whether a world of this shape has the tile.
    pub(super) fn is_in(self, shape: Shape) -> bool {
        shape.border == Border::Endless || self.window(shape).is_some()
    }

    /// Returns the part of a bounded world that the tile shows, if the world reaches that far.
    fn window(self, shape: Shape) -> Option<Window> {
        let side = (self.level <= COARSEST_BOUNDED_LEVEL).then(|| SIDE << self.level)?;
        let start = |tile: i64| u32::try_from(tile).ok()?.checked_mul(side);
        let corner = Point { x: start(self.column)?, y: start(self.row)? };
        shape.contains(corner).then(|| Window {
            corner,
            width: side.min(shape.width - corner.x),
            height: side.min(shape.height - corner.y),
            level: self.level,
        })
    }

    /// Draws a tile of the plane. An empty one has no blocks, so that empty space takes no memory and no bytes.
    fn draw(self, plane: &Quadtree) -> View {
        let region = Region { corner: self.cell_of(Point::default()), columns: SIDE, rows: SIDE, level: self.level };
        let ground = plane.draw(region);
        View { ground: if ground.cells() == NO_CELLS { Grid::new((0, 0)) } else { ground }, figures: Vec::new() }
    }
}

/// Returns what a world shows in each of these tiles, all of which it must have.
pub fn draw_tiles(world: &dyn Viewable, keys: &[TileKey]) -> Vec<View> {
    match world.plane() {
        Some(plane) => keys.iter().map(|key| key.draw(plane)).collect(),
        None => world.view(&Vec::from_iter(keys.iter().filter_map(|key| key.window(world.shape())))),
    }
}

impl Default for Rectangle {
    fn default() -> Self {
        Self { x: 0, y: 0, width: SIDE, height: SIDE, level: 0 }
    }
}

impl Rectangle {
    /// Makes the least view at a level that has all of these cells.
    pub fn around(cells: Extent, level: u8) -> Self {
        let (first, last) = (cells.corner(), cells.last());
        let blocks = |first: i64, last: i64| u32::try_from((last >> level) - (first >> level) + 1).unwrap_or(u32::MAX);
        let (width, height) = (blocks(first.x, last.x), blocks(first.y, last.y));
        Self { x: first.x >> level, y: first.y >> level, width, height, level }
    }

    /// Whether a page may ask for it: it is not too large, and starts no more than a tile beyond the farthest cell.
    pub fn is_allowed(self) -> bool {
        let is_side = |side: u32| (1..=LIMITS.binary_view_side).contains(&side);
        let is_start = |block: i64| block.unsigned_abs() <= (LIMITS.exact_number >> self.level) + u64::from(SIDE);
        self.level <= COARSEST_LEVEL
            && is_start(self.x)
            && is_start(self.y)
            && is_side(self.width)
            && is_side(self.height)
    }

    pub fn contains(self, block: Position) -> bool {
        (0..self.width.into()).contains(&(block.x - self.x)) && (0..self.height.into()).contains(&(block.y - self.y))
    }

    /// Returns the tiles that cover the view, whatever size the world has or will have.
    pub fn tiles(self) -> Tiles {
        let span = |start: i64, length: u32| {
            let tile_of = |block: i64| block.div_euclid(SIDE.into());
            (tile_of(start), tile_of(start + i64::from(length) - 1) + 1)
        };
        Tiles { level: self.level, rows: span(self.y, self.height), columns: span(self.x, self.width) }
    }
}

/// A rectangle of tiles. The default one is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tiles {
    level: u8,
    /// The first row, and one past the last. The columns are given likewise.
    rows: (i64, i64),
    columns: (i64, i64),
}

impl Tiles {
    pub fn keys(self) -> impl Iterator<Item = TileKey> {
        let Self { level, rows, columns } = self;
        range(rows).flat_map(move |row| range(columns).map(move |column| TileKey { level, row, column }))
    }

    pub fn contains(self, key: TileKey) -> bool {
        key.level == self.level && range(self.rows).contains(&key.row) && range(self.columns).contains(&key.column)
    }
}

fn range((start, end): (i64, i64)) -> Range<i64> {
    start..end
}
