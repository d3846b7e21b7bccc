//! A tree as bytes, for snapshots and logged edits. Users store these, so the layout must stay readable for good.
//!
//! First come the bits that a cell takes, which are 1 or 8, and the number of leaves. Each leaf's rows follow, and then
//! each node as its level and its quadrants. The last node is the root. Numbers have four bytes, the lowest first.
//! Leaves and nodes each count from 1, and 0 is the empty square. Equal cells always give equal bytes.

use bytes::{Buf, BufMut};

use super::{EMPTY, GREATEST_LEVEL, Id, LEAST_LEVEL, Memo, Nodes, Packing, Quadtree};

/// A node's level and its quadrants.
const NODE_BYTES: usize = 17;

/// The squares that a root has, in the order in which they are stored.
#[derive(Default)]
struct SquareList {
    /// The leaves by their ids in the tree, and the nodes as their stored bytes.
    leaves: Vec<Id>,
    nodes: Vec<u8>,
    numbers: Memo<(Id, u8), Id>,
}

impl SquareList {
    /// Returns a square's number, and lists it after its parts if it is new.
    fn number(&mut self, store: &Nodes, id: Id, level: u8) -> Id {
        if let Some(&known) = (id == EMPTY).then_some(&EMPTY).or_else(|| self.numbers.get(&(id, level))) {
            return known;
        }
        let number = if store.is_leaf(level) {
            self.leaves.push(id);
            self.leaves.len()
        } else {
            let quadrants = store.quadrants(id).map(|quadrant| self.number(store, quadrant, level - 1));
            self.nodes.put_u8(level);
            quadrants.into_iter().for_each(|quadrant| self.nodes.put_u32_le(quadrant));
            self.nodes.len() / NODE_BYTES
        };
        self.numbers.insert((id, level), number as Id);
        number as Id
    }
}

impl Quadtree {
    pub fn to_bytes(&self) -> Vec<u8> {
        let packing = if self.highest_value() > 1 { Packing::Bytes } else { Packing::Bits };
        if packing != self.nodes.packing || self.is_padded() {
            return self.copied(packing).to_bytes();
        }
        let mut list = SquareList::default();
        list.number(&self.nodes, self.root, self.level);
        let mut bytes = Vec::with_capacity(5 + 4 * packing.leaf_side() * list.leaves.len() + list.nodes.len());
        bytes.put_u8(if packing == Packing::Bits { 1 } else { 8 });
        bytes.put_u32_le(list.leaves.len() as u32);
        list.leaves.iter().for_each(|&leaf| bytes.put_slice(self.nodes.rows(leaf).as_flattened()));
        bytes.put_slice(&list.nodes);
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
            let mut node = bytes.split_off(..NODE_BYTES - 1)?;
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
