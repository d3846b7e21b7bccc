//! A tree as bytes, for snapshots and logged edits. Users store these, so the layout must stay readable for good.
//!
//! First come the bits that a cell takes, which are 1 or 8, and the number of leaves. Each leaf's rows follow, and then
//! each node as its level and its quadrants. The last node is the root. Numbers have four bytes, the lowest first.
//! Leaves and nodes each count from 1, and 0 is the empty square. Equal cells always give equal bytes.

use bytes::{Buf, BufMut};

use super::{EMPTY, GREATEST_LEVEL, Id, LEAST_LEVEL, Packing, Quadtree};

impl Quadtree {
    pub fn to_bytes(&self) -> Vec<u8> {
        let packing = if self.highest_value() > 1 { Packing::Bytes } else { Packing::Bits };
        let mut tree = self.copied(packing);
        // A copy that had to shrink has its former root left in it.
        if tree.level != self.level {
            tree = tree.copied(packing);
        }
        let mut bytes = Vec::with_capacity(tree.nodes.bytes());
        bytes.put_u8(if packing == Packing::Bits { 1 } else { 8 });
        bytes.put_u32_le(tree.nodes.leaf_count() as u32 - 1);
        (1..tree.nodes.leaf_count()).for_each(|leaf| bytes.put_slice(tree.nodes.rows(leaf as Id).as_flattened()));
        for node in &tree.nodes.all[1..] {
            bytes.put_u8(node.level);
            node.quadrants.into_iter().for_each(|quadrant| bytes.put_u32_le(quadrant));
        }
        bytes.shrink_to_fit();
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote, or returns `None` if the bytes make no tree.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let packing = match bytes.try_get_u8().ok()? {
            1 => Packing::Bits,
            8 => Packing::Bytes,
            _ => return None,
        };
        let mut tree = Self::new(packing);
        for number in 1..=bytes.try_get_u32_le().ok()? {
            let (rows, _) = bytes.split_off(..4 * packing.leaf_side())?.as_chunks();
            (tree.nodes.leaf(rows) == number).then_some(())?;
        }
        while let Ok(level) = bytes.try_get_u8() {
            let mut node = bytes.split_off(..16)?;
            let quadrants = [(); 4].map(|()| node.get_u32_le());
            (packing.leaf_level() < level && level <= GREATEST_LEVEL).then_some(())?;
            quadrants.iter().all(|&quadrant| tree.has(quadrant, level - 1)).then_some(())?;
            let number = tree.nodes.all.len() as Id;
            (tree.root, tree.level) = (tree.nodes.join(quadrants, level), level);
            (tree.root == number).then_some(())?;
        }
        (tree.level >= LEAST_LEVEL).then_some(tree)
    }

    fn has(&self, id: Id, level: u8) -> bool {
        if self.nodes.is_leaf(level) {
            return (id as usize) < self.nodes.leaf_count();
        }
        id == EMPTY || self.nodes.all.get(id as usize).is_some_and(|node| node.level == level)
    }
}
