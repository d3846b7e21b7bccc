//! The cells of an endless plane, as a quadtree in which equal squares are stored once.
//!
//! So a pattern takes memory for what is different in it, however large it is. The root is centered on (0, 0).

mod editor;
mod garbage;
mod index;
mod measure;
pub mod nodes;
mod picture;
mod stored;

use std::collections::HashMap;
use std::fmt;

pub use editor::Editor;
use foldhash::fast::FixedState;
pub use nodes::{BLOCK_LEVEL, BLOCK_SIDE, Block, EMPTY, Id, Nodes, Packing, start_in_block};

use super::{Grid, Position};

/// The least level of a root, whose quadrants are then whole blocks.
const LEAST_LEVEL: u8 = BLOCK_LEVEL + 1;
/// The greatest level of a root. It holds all that the farthest cell can reach by the last tick.
pub const GREATEST_LEVEL: u8 = 58;

/// A block's column and row. The block (0, 0) has the cell (0, 0) in its top-left corner.
pub type BlockPlace = (i64, i64);

/// A hash map for what a walk has worked out already. Nothing iterates over one, so its order changes no result.
pub type Memo<K, V> = HashMap<K, V, FixedState>;

/// A value for each cell of the plane, of which finitely many are not 0.
pub struct Quadtree {
    pub nodes: Nodes,
    pub root: Id,
    /// The root is 2 to this power cells a side.
    pub level: u8,
}

impl Quadtree {
    pub fn new(packing: Packing) -> Self {
        Self { nodes: Nodes::new(packing), root: EMPTY, level: LEAST_LEVEL }
    }

    /// Makes a tree of a grid's cells, with the grid's top-left corner at `corner`.
    pub fn from_grid(grid: &Grid, corner: Position) -> Self {
        let mut tree = Self::new(Packing::Bits);
        let mut editor = Editor::new(&mut tree);
        grid.filled().for_each(|(at, value)| editor.fill(corner.moved(at.x.into(), at.y.into()), 1, value));
        editor.finish();
        tree
    }

    pub fn is_empty(&self) -> bool {
        self.root == EMPTY
    }

    /// Doubles the root's side, with the cells in its middle.
    pub fn grow(&mut self) {
        let (quadrants, level) = (self.nodes.quadrants(self.root), self.level);
        let padded = [0, 1, 2, 3].map(|place| {
            let mut outer = [EMPTY; 4];
            outer[3 - place] = quadrants[place];
            self.nodes.join(outer, level)
        });
        (self.root, self.level) = (self.nodes.join(padded, level + 1), level + 1);
    }

    /// Whether all cells lie in the root's middle square, of half its side.
    pub fn is_padded(&self) -> bool {
        let is_padded = |(place, quadrant): (usize, Id)| {
            self.nodes.quadrants(quadrant).into_iter().enumerate().all(|(at, part)| at == 3 - place || part == EMPTY)
        };
        self.level > LEAST_LEVEL && self.nodes.quadrants(self.root).into_iter().enumerate().all(is_padded)
    }

    /// Makes the root as small as the cells allow.
    pub fn shrink(&mut self) {
        while self.is_padded() {
            self.level -= 1;
            self.root = self.nodes.middle(self.nodes.quadrants(self.root), self.level);
        }
    }

    /// Returns a copy in this packing that has nothing but the cells. Bits take any value above 0 as 1.
    pub fn copied(&self, packing: Packing) -> Self {
        let mut nodes = Nodes::new(packing);
        nodes.expect_leaves(self.nodes.leaf_count());
        let root = nodes.copy(&self.nodes, self.root, self.level, &mut Memo::default());
        let mut copy = Self { nodes, root, level: self.level };
        copy.shrink();
        copy
    }

    /// Returns the block at a place.
    pub fn block_at(&self, place: BlockPlace) -> Id {
        if !self.reaches(place) {
            return EMPTY;
        }
        let (x, y) = self.counted_from_corner(place);
        let below = |id, bit: u8| self.nodes.quadrants(id)[((y >> bit & 1) * 2 + (x >> bit & 1)) as usize];
        (0..self.level - BLOCK_LEVEL).rev().fold(self.root, below)
    }

    /// Replaces blocks, which must be at different places.
    pub fn put_blocks(&mut self, mut blocks: Vec<(BlockPlace, Id)>) {
        for &(place, _) in &blocks {
            while !self.reaches(place) {
                self.grow();
            }
        }
        blocks.iter_mut().for_each(|(place, _)| *place = self.counted_from_corner(*place));
        self.root = self.with_blocks(self.root, self.level, &mut blocks);
        self.shrink();
    }

    fn with_blocks(&mut self, id: Id, level: u8, blocks: &mut [(BlockPlace, Id)]) -> Id {
        let Some(&(_, block)) = blocks.first() else { return id };
        let Some(bit) = level.checked_sub(LEAST_LEVEL) else { return block };
        let quadrant_of = |&((x, y), _): &(BlockPlace, Id)| ((y >> bit & 1) * 2 + (x >> bit & 1)) as usize;
        blocks.sort_unstable_by_key(quadrant_of);
        let mut quadrants = self.nodes.quadrants(id);
        for blocks in blocks.chunk_by_mut(|one, next| quadrant_of(one) == quadrant_of(next)) {
            let place = quadrant_of(&blocks[0]);
            quadrants[place] = self.with_blocks(quadrants[place], level - 1, blocks);
        }
        self.nodes.join(quadrants, level)
    }

    /// Lists the blocks that are not empty. Ask [`Self::block_count`] first, since a small tree may have very many.
    pub fn blocks(&self) -> Vec<(BlockPlace, Id)> {
        let (mut blocks, corner) = (Vec::new(), -self.blocks_to_edge());
        let mut open = vec![(self.root, self.level, (corner, corner))];
        while let Some((id, level, (x, y))) = open.pop() {
            match level.checked_sub(LEAST_LEVEL) {
                _ if id == EMPTY => {}
                None => blocks.push(((x, y), id)),
                Some(shift) => open.extend((0..).zip(self.nodes.quadrants(id)).map(|(place, quadrant): (i64, _)| {
                    (quadrant, level - 1, (x + ((place % 2) << shift), y + ((place / 2) << shift)))
                })),
            }
        }
        blocks
    }

    /// How many blocks lie between (0, 0) and the root's edge.
    fn blocks_to_edge(&self) -> i64 {
        1 << (self.level - LEAST_LEVEL)
    }

    fn reaches(&self, (x, y): BlockPlace) -> bool {
        let within = -self.blocks_to_edge()..self.blocks_to_edge();
        within.contains(&x) && within.contains(&y)
    }

    fn counted_from_corner(&self, (x, y): BlockPlace) -> BlockPlace {
        (x + self.blocks_to_edge(), y + self.blocks_to_edge())
    }
}

impl PartialEq for Quadtree {
    fn eq(&self, other: &Self) -> bool {
        self.to_bytes() == other.to_bytes()
    }
}

impl fmt::Debug for Quadtree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} cells in {:?}", self.population(), self.extent())
    }
}
