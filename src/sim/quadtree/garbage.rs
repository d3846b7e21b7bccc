//! Freeing the squares that a tree no longer needs.

use super::nodes::UNKNOWN;
use super::{EMPTY, Id, Nodes, Quadtree};

impl Quadtree {
    /// Frees all but the cells and the `held` nodes with their futures, and gives those their new ids.
    ///
    /// Other futures save work later. They stay too, if everything then fits into `bytes`.
    pub fn collect_garbage(&mut self, held: &mut [Id], bytes: usize) {
        for keeps_futures in [true, false] {
            let mut marks = Marks::new(&self.nodes, keeps_futures);
            marks.add(self.root, self.level);
            held.iter().for_each(|&id| marks.add_with_futures(id));
            let Marks { leaves, nodes, .. } = marks;
            let new = self.nodes.sweep(&leaves, &nodes);
            held.iter_mut().chain([&mut self.root]).for_each(|id| *id = new[*id as usize]);
            if self.nodes.bytes() <= bytes {
                break;
            }
        }
    }
}

/// Which leaves and nodes are to stay.
struct Marks<'a> {
    store: &'a Nodes,
    keeps_futures: bool,
    leaves: Vec<bool>,
    nodes: Vec<bool>,
}

impl<'a> Marks<'a> {
    fn new(store: &'a Nodes, keeps_futures: bool) -> Self {
        let only_empty = |count: usize| Vec::from_iter((0..count).map(|id| id == EMPTY as usize));
        Self { store, keeps_futures, leaves: only_empty(store.leaf_count()), nodes: only_empty(store.all.len()) }
    }

    fn add(&mut self, id: Id, level: u8) {
        if self.store.is_leaf(level) {
            self.leaves[id as usize] = true;
        } else if !std::mem::replace(&mut self.nodes[id as usize], true) {
            self.store.quadrants(id).into_iter().for_each(|quadrant| self.add(quadrant, level - 1));
            if self.keeps_futures {
                self.add_with_futures(id);
            }
        }
    }

    fn add_with_futures(&mut self, id: Id) {
        let node = &self.store.all[id as usize];
        self.add(id, node.level);
        for future in [node.far_future, node.near_future].into_iter().filter(|&id| id != UNKNOWN && id != EMPTY) {
            self.add(future, node.level - 1);
        }
    }
}
