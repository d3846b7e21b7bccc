//! The squares of a quadtree, each stored once. A leaf has cells, and a node has four smaller squares.

use std::array::from_fn;
use std::sync::atomic::AtomicU32;

use xxhash_rust::xxh3::xxh3_64;

use super::Memo;
use super::index::Index;

/// The number of a leaf or of a node. Its level tells which.
pub type Id = u32;
/// The empty square, at every level.
pub const EMPTY: Id = 0;
/// What stands for a future or a population that has not been worked out.
pub const UNKNOWN: u32 = u32::MAX;

/// Up to this many leaves, growing a store takes about as long as filling it.
const MOST_EXPECTED: usize = 2048;

pub const BLOCK_LEVEL: u8 = 5;
pub const BLOCK_SIDE: usize = 1 << BLOCK_LEVEL;
/// The values of a square of 32 x 32 cells, in reading order. Cells enter and leave a tree in these.
pub type Block = [u8; BLOCK_SIDE * BLOCK_SIDE];

/// A row of a leaf: 32 bits, with the westernmost cell in the lowest.
pub type Row = [u8; 4];

/// How a leaf's rows hold its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// 32 x 32 cells of two states.
    Bits,
    /// 4 x 4 cells of up to 256 states.
    Bytes,
}

impl Packing {
    pub fn leaf_level(self) -> u8 {
        match self {
            Self::Bits => 5,
            Self::Bytes => 2,
        }
    }

    pub fn leaf_side(self) -> usize {
        1 << self.leaf_level()
    }

    /// Visits the column and the value of each cell in a row that is not empty.
    #[inline]
    pub fn each_cell(self, row: Row, mut visit: impl FnMut(usize, u8)) {
        match self {
            Self::Bits => crate::sim::neighbors::set_bits(u32::from_le_bytes(row).into()).for_each(|x| visit(x, 1)),
            Self::Bytes => (0..4).filter(|&x| row[x] != 0).for_each(|x| visit(x, row[x])),
        }
    }

    fn pack(self, values: &[u8]) -> Row {
        match self {
            Self::Bits => (0..32).fold(0, |row, x| row | u32::from(values[x] != 0) << x).to_le_bytes(),
            Self::Bytes => from_fn(|x| values[x]),
        }
    }
}

/// A square of four smaller ones, with what is known about it. Two fill a cache line.
#[repr(align(32))]
pub struct Node {
    /// North-west, north-east, south-west and south-east.
    pub quadrants: [Id; 4],
    /// It is 2 to this power cells a side.
    pub level: u8,
    /// Its middle after the longest leap that it decides, of a quarter of its side.
    pub far_future: Id,
    /// Its middle after a shorter leap, and a tag that says which.
    pub near_future: Id,
    pub near_leap: u8,
    pub population: AtomicU32,
}

impl Node {
    fn new(quadrants: [Id; 4], level: u8) -> Self {
        let population = AtomicU32::new(UNKNOWN);
        Self { quadrants, level, far_future: UNKNOWN, near_future: UNKNOWN, near_leap: 0, population }
    }

    #[inline(always)]
    fn hash([a, b, c, d]: [Id; 4], level: u8) -> u32 {
        let pair = |low: Id, high: Id| u64::from(high) << 32 | u64::from(low);
        let (north, south) = (pair(a, b) ^ 0x9e37_79b9_7f4a_7c15, pair(c, d) ^ 0xbf58_476d_1ce4_e5b9);
        let product = u128::from(north) * u128::from(south.wrapping_add(u64::from(level) << 57));
        ((product as u64 ^ (product >> 64) as u64).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }
}

/// The store of a tree's squares. A square comes after all its parts.
pub struct Nodes {
    pub packing: Packing,
    /// The leaves' rows, one leaf after another.
    rows: Vec<Row>,
    leaf_index: Index,
    pub all: Vec<Node>,
    node_index: Index,
}

impl Nodes {
    pub fn new(packing: Packing) -> Self {
        let empty = Node { far_future: EMPTY, ..Node::new([EMPTY; 4], 0) };
        let (leaf_index, node_index) = (Index::with_room_for(0), Index::with_room_for(0));
        Self { packing, rows: vec![[0; 4]; packing.leaf_side()], leaf_index, all: vec![empty], node_index }
    }

    /// Makes room for some of so many new leaves. It is no more than a few, since any number of them may turn out equal.
    pub fn expect_leaves(&mut self, count: usize) {
        let count = count.min(MOST_EXPECTED);
        self.rows.reserve(count << self.packing.leaf_level());
        self.leaf_index.reserve(count);
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.all[..]) + self.leaf_index.bytes() + self.node_index.bytes()
    }

    pub fn leaf_count(&self) -> usize {
        self.rows.len() >> self.packing.leaf_level()
    }

    #[inline(always)]
    pub fn is_leaf(&self, level: u8) -> bool {
        level == self.packing.leaf_level()
    }

    #[inline(always)]
    pub fn quadrants(&self, id: Id) -> [Id; 4] {
        self.all[id as usize].quadrants
    }

    #[inline(always)]
    pub fn rows(&self, leaf: Id) -> &[Row] {
        &self.rows[(leaf as usize) << self.packing.leaf_level()..][..self.packing.leaf_side()]
    }

    /// Returns the leaf with these rows.
    pub fn leaf(&mut self, rows: &[Row]) -> Id {
        let (new, side) = (self.leaf_count() as Id, rows.len());
        if rows == self.rows(EMPTY) {
            return EMPTY;
        }
        let is_it = |id: Id| self.rows[id as usize * side..][..side] == *rows;
        let id = self.leaf_index.find_or_enter(xxh3_64(rows.as_flattened()) as u32, new, is_it);
        if id == new {
            self.rows.extend_from_slice(rows);
        }
        id
    }

    /// Returns the node of this level that has these quadrants.
    #[inline(always)]
    pub fn join(&mut self, quadrants: [Id; 4], level: u8) -> Id {
        if quadrants == [EMPTY; 4] {
            return EMPTY;
        }
        let new = self.all.len() as Id;
        let is_it = |id: Id| (self.all[id as usize].quadrants, self.all[id as usize].level) == (quadrants, level);
        let id = self.node_index.find_or_enter(Node::hash(quadrants, level), new, is_it);
        if id == new {
            self.all.push(Node::new(quadrants, level));
        }
        id
    }

    /// Returns the square in the middle of four, which is of their level.
    pub fn middle(&mut self, four: [Id; 4], level: u8) -> Id {
        if !self.is_leaf(level) {
            return self.join(from_fn(|place| self.quadrants(four[place])[3 - place]), level);
        }
        let (half, mut rows) = (self.packing.leaf_side() / 2, [[0; 4]; BLOCK_SIDE]);
        let [north_west, north_east, south_west, south_east] = four.map(|leaf| self.rows(leaf));
        let halves = [(&north_west[half..], &north_east[half..]), (&south_west[..half], &south_east[..half])];
        for (rows, (west, east)) in rows.chunks_exact_mut(half).zip(halves) {
            for ((row, &west), &east) in rows.iter_mut().zip(west).zip(east) {
                *row = (u32::from_le_bytes(west) >> 16 | u32::from_le_bytes(east) << 16).to_le_bytes();
            }
        }
        self.leaf(&rows[..2 * half])
    }

    /// Returns the square that has a block's cells.
    pub fn pack(&mut self, block: &Block) -> Id {
        self.pack_part(block, BLOCK_LEVEL)
    }

    /// Packs the square whose top-left cell is the first of `cells`, which go on in the rows of a block.
    fn pack_part(&mut self, cells: &[u8], level: u8) -> Id {
        if self.is_leaf(level) {
            let mut rows = [[0; 4]; BLOCK_SIDE];
            let rows = &mut rows[..1 << level];
            rows.iter_mut().zip(cells.chunks(BLOCK_SIDE)).for_each(|(row, values)| *row = self.packing.pack(values));
            return self.leaf(rows);
        }
        let quadrants = from_fn(|place| self.pack_part(&cells[start_in_block(place, level)..], level - 1));
        self.join(quadrants, level)
    }

    /// Returns the cells of a square of a block's level.
    pub fn unpack(&self, id: Id) -> Block {
        let mut block = [0; BLOCK_SIDE * BLOCK_SIDE];
        self.unpack_part(id, BLOCK_LEVEL, &mut block);
        block
    }

    fn unpack_part(&self, id: Id, level: u8, cells: &mut [u8]) {
        if self.is_leaf(level) {
            for (&row, values) in self.rows(id).iter().zip(cells.chunks_mut(BLOCK_SIDE)) {
                self.packing.each_cell(row, |x, value| values[x] = value);
            }
        } else if id != EMPTY {
            for (place, quadrant) in self.quadrants(id).into_iter().enumerate() {
                self.unpack_part(quadrant, level - 1, &mut cells[start_in_block(place, level)..]);
            }
        }
    }

    /// Copies a square from another store.
    pub fn copy(&mut self, from: &Self, id: Id, level: u8, copied: &mut Memo<(Id, u8), Id>) -> Id {
        if let Some(&known) = copied.get(&(id, level)).or((id == EMPTY).then_some(&EMPTY)) {
            return known;
        }
        let copy = if self.packing != from.packing && level == BLOCK_LEVEL {
            self.pack(&from.unpack(id))
        } else if from.is_leaf(level) {
            self.leaf(from.rows(id))
        } else {
            let quadrants = from.quadrants(id).map(|quadrant| self.copy(from, quadrant, level - 1, copied));
            self.join(quadrants, level)
        };
        copied.insert((id, level), copy);
        copy
    }

    /// Drops the squares that are not marked, and the futures that lead to them. Returns each node's new id.
    pub fn sweep(&mut self, leaves: &[bool], nodes: &[bool]) -> Vec<Id> {
        let (new_leaves, new_nodes, side) = (renumbered(leaves), renumbered(nodes), self.packing.leaf_side());
        let mut is_kept = leaves.iter().flat_map(|&is_kept| std::iter::repeat_n(is_kept, side));
        self.rows.retain(|_| is_kept.next() == Some(true));
        let (mut is_kept, leaf_level) = (nodes.iter(), self.packing.leaf_level());
        self.all.retain(|_| is_kept.next() == Some(&true));
        for node in &mut self.all[1..] {
            let new = if node.level - 1 == leaf_level { &new_leaves } else { &new_nodes };
            let new = |id: Id| new.get(id as usize).copied().unwrap_or(UNKNOWN);
            node.quadrants = node.quadrants.map(new);
            (node.far_future, node.near_future) = (new(node.far_future), new(node.near_future));
        }
        self.rows.shrink_to_fit();
        self.all.shrink_to_fit();
        self.make_indexes();
        new_nodes
    }

    fn make_indexes(&mut self) {
        self.leaf_index = Index::with_room_for(self.leaf_count());
        for (id, rows) in (0..).zip(self.rows.chunks_exact(self.packing.leaf_side())).skip(1) {
            self.leaf_index.find_or_enter(xxh3_64(rows.as_flattened()) as u32, id, |_| false);
        }
        self.node_index = Index::with_room_for(self.all.len());
        for (id, node) in (0..).zip(&self.all).skip(1) {
            self.node_index.find_or_enter(Node::hash(node.quadrants, node.level), id, |_| false);
        }
    }
}

/// How far into a block's cells a quadrant of a square of this level starts, from that square's own start.
pub fn start_in_block(quadrant: usize, level: u8) -> usize {
    (quadrant / 2 * BLOCK_SIDE + quadrant % 2) << (level - 1)
}

/// Numbers those that are kept from 0 on.
fn renumbered(are_kept: &[bool]) -> Vec<Id> {
    let mut numbers = 0..;
    are_kept.iter().map(|&is_kept| is_kept.then(|| numbers.next()).flatten().unwrap_or(UNKNOWN)).collect()
}
