//! Changing many cells of a tree. They are gathered in blocks, since each change of the tree makes a new root.

use super::{BLOCK_LEVEL, BLOCK_SIDE, Block, BlockPlace, Memo, Packing, Quadtree};
use crate::sim::Position;

/// The most blocks that are unpacked at once.
const MOST_OPEN: usize = 16 * 1024;

/// Changes on their way into a tree. They are all there after [`Editor::finish`].
pub struct Editor<'a> {
    tree: &'a mut Quadtree,
    open: Vec<(BlockPlace, Block)>,
    /// Where each block is in `open`, and the one that was written last.
    places: Memo<BlockPlace, usize>,
    last: usize,
    /// How often a block has been unpacked.
    pub opened: u64,
}

impl<'a> Editor<'a> {
    pub fn new(tree: &'a mut Quadtree) -> Self {
        Self { tree, open: Vec::new(), places: Memo::default(), last: 0, opened: 0 }
    }

    /// Sets `length` cells from a position to the east. A tree of bits is packed anew if the value needs bytes.
    #[inline]
    pub fn fill(&mut self, start: Position, length: i64, value: u8) {
        if value > 1 && self.tree.nodes.packing == Packing::Bits {
            *self.tree = self.tree.copied(Packing::Bytes);
        }
        self.write(start, length, |_, cells| cells.fill(value));
    }

    /// Sets cells from a position to the east to these values, which are 0 or 1.
    pub fn copy_bits(&mut self, start: Position, values: &[u8]) {
        self.write(start, values.len() as i64, |done, cells| cells.copy_from_slice(&values[done..][..cells.len()]));
    }

    /// Hands each block's part of a run to `write`, with the number of cells before that part.
    #[inline]
    fn write(&mut self, Position { x: first, y }: Position, length: i64, write: impl Fn(usize, &mut [u8])) {
        let (mut x, end, within) = (first, first + length, |place: i64| place as usize % BLOCK_SIDE);
        while x < end {
            let count = (end - x).min((BLOCK_SIDE - within(x)) as i64);
            let block = self.block((x >> BLOCK_LEVEL, y >> BLOCK_LEVEL));
            write((x - first) as usize, &mut block[within(y) * BLOCK_SIDE + within(x)..][..count as usize]);
            x += count;
        }
    }

    #[inline]
    fn block(&mut self, place: BlockPlace) -> &mut Block {
        if self.open.get(self.last).is_none_or(|(last, _)| *last != place) {
            self.last = self.places.get(&place).copied().unwrap_or_else(|| self.unpack(place));
        }
        &mut self.open[self.last].1
    }

    fn unpack(&mut self, place: BlockPlace) -> usize {
        if self.open.len() == MOST_OPEN {
            self.pack_all();
        }
        self.opened += 1;
        self.places.insert(place, self.open.len());
        self.open.push((place, self.tree.nodes.unpack(self.tree.block_at(place))));
        self.open.len() - 1
    }

    fn pack_all(&mut self) {
        let blocks = self.open.iter().map(|(place, block)| (*place, self.tree.nodes.pack(block))).collect();
        self.tree.put_blocks(blocks);
        self.open.clear();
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
