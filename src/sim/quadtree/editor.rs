//! Changing many cells of a tree. They are gathered in blocks, since each change of the tree makes a new root.

use super::nodes::Row;
use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, BlockPlace, Memo, Packing, Quadtree};
use crate::sim::Position;
use crate::sim::neighbors::set_bits;

/// The most blocks that are unpacked at once.
const MOST_OPEN: usize = 16 * 1024;

/// Changes on their way into a tree. They are all there after [`Editor::finish`].
pub struct Editor<'a> {
    tree: &'a mut Quadtree,
    /// The blocks that are open. Their cells are in `bits` or in `bytes`, as the tree's packing is.
    open: Vec<BlockPlace>,
    bits: Vec<[Row; BLOCK_SIDE]>,
    bytes: Vec<Block>,
    /// Where each block is in `open`, and the one that was written last.
    places: Memo<BlockPlace, usize>,
    last: usize,
    /// How often a block has been unpacked.
    pub opened: u64,
}

impl<'a> Editor<'a> {
    pub fn new(tree: &'a mut Quadtree) -> Self {
        let (open, bits, bytes, places) = Default::default();
        Self { tree, open, bits, bytes, places, last: 0, opened: 0 }
    }

    /// Sets `length` cells from a position to the east. A tree of bits is packed anew if the value needs bytes.
    #[inline]
    pub fn fill(&mut self, Position { mut x, y }: Position, length: i64, value: u8) {
        if value > 1 && self.tree.nodes.packing == Packing::Bits {
            self.pack_all();
            *self.tree = self.tree.copied(Packing::Bytes);
        }
        let end = x + length;
        while x < end {
            let (block, count) = (self.block_of(x, y), (end - x).min((BLOCK_SIDE - within(x)) as i64) as usize);
            match self.tree.nodes.packing {
                Packing::Bits => {
                    let (row, run) = (&mut self.bits[block][within(y)], u32::MAX >> (BLOCK_SIDE - count) << within(x));
                    *row = (u32::from_le_bytes(*row) & !run | (run * u32::from(value))).to_le_bytes();
                }
                Packing::Bytes => self.bytes[block][within(y) * BLOCK_SIDE + within(x)..][..count].fill(value),
            }
            x += count as i64;
        }
    }

    /// Sets a cell to 1 for each bit that is set. The lowest is at `start`, and the others are to its east.
    #[inline]
    pub fn set_ones(&mut self, Position { mut x, y }: Position, mut cells: u128) {
        while cells != 0 {
            let (first, count) = (x - within(x) as i64, BLOCK_SIDE - within(x));
            match ((cells as u32) << within(x), self.tree.nodes.packing) {
                (0, _) => {}
                (ones, Packing::Bits) => {
                    let block = self.block_of(x, y);
                    let row = &mut self.bits[block][within(y)];
                    *row = (u32::from_le_bytes(*row) | ones).to_le_bytes();
                }
                (ones, Packing::Bytes) => {
                    set_bits(ones.into()).for_each(|bit| self.fill(Position { x: first + bit as i64, y }, 1, 1));
                }
            }
            (x, cells) = (x + count as i64, cells >> count);
        }
    }

    /// Opens the block that has a cell, and returns where it is in `open`. Most often it is the last one or the next.
    #[inline(always)]
    fn block_of(&mut self, x: i64, y: i64) -> usize {
        let place = (x >> BLOCK_LEVEL, y >> BLOCK_LEVEL);
        self.last += usize::from(self.open.get(self.last) != Some(&place));
        if self.open.get(self.last) != Some(&place) {
            self.last = self.find_or_unpack(place);
        }
        self.last
    }

    fn find_or_unpack(&mut self, place: BlockPlace) -> usize {
        if let Some(&known) = self.places.get(&place) {
            return known;
        } else if self.open.len() == MOST_OPEN {
            self.pack_all();
        }
        let (nodes, id) = (&self.tree.nodes, self.tree.block_at(place));
        match nodes.packing {
            Packing::Bits => self.bits.push(nodes.rows(id).try_into().expect("a leaf of bits is a block")),
            Packing::Bytes => self.bytes.push(nodes.unpack(id)),
        }
        self.opened += 1;
        self.places.insert(place, self.open.len());
        self.open.push(place);
        self.open.len() - 1
    }

    fn pack_all(&mut self) {
        let nodes = &mut self.tree.nodes;
        nodes.expect_leaves(self.open.len());
        let mut ids = Vec::from_iter(self.bits.drain(..).map(|rows| nodes.leaf(&rows)));
        ids.extend(self.bytes.drain(..).map(|block| nodes.pack(&block)));
        self.tree.put_blocks(self.open.drain(..).zip(ids).collect());
        self.places.clear();
    }

    /// About how much memory the tree takes so far.
    pub fn bytes(&self) -> usize {
        self.tree.nodes.bytes()
    }

    pub fn finish(mut self) {
        self.pack_all();
    }
}

/// A cell's column or row within its block.
fn within(place: i64) -> usize {
    place as usize % BLOCK_SIDE
}
