//! Counting a tree's cells and finding their bounds. Each walk visits a square once, however often it stands in the tree.

use std::sync::atomic::Ordering::Relaxed;

use super::nodes::UNKNOWN;
use super::{BLOCK_LEVEL, EMPTY, Id, Memo, Packing, Quadtree};
use crate::sim::{Extent, Position};

/// One of a pattern's four edges.
#[derive(Clone, Copy)]
struct Edge {
    /// Whether it is the top or the bottom one.
    is_level: bool,
    /// Whether it is the right or the bottom one.
    is_last: bool,
}

impl Quadtree {
    /// Counts the cells that are not empty.
    pub fn population(&self) -> u128 {
        self.population_of(self.root, self.level, &mut Memo::default())
    }

    /// A node keeps its population if that fits, so after a tick only the new nodes are counted.
    fn population_of(&self, id: Id, level: u8, large: &mut Memo<Id, u128>) -> u128 {
        if self.nodes.is_leaf(level) {
            let rows = self.nodes.rows(id);
            return match self.nodes.packing {
                Packing::Bits => rows.iter().map(|&row| u32::from_le_bytes(row).count_ones()).sum::<u32>().into(),
                Packing::Bytes => rows.as_flattened().iter().filter(|&&value| value != 0).count() as u128,
            };
        }
        let node = &self.nodes.all[id as usize];
        match node.population.load(Relaxed) {
            _ if id == EMPTY => 0,
            UNKNOWN => large.get(&id).copied().unwrap_or_else(|| {
                let sum = node.quadrants.iter().map(|&quadrant| self.population_of(quadrant, level - 1, large)).sum();
                match u32::try_from(sum) {
                    Ok(small) if small != UNKNOWN => node.population.store(small, Relaxed),
                    _ => drop(large.insert(id, sum)),
                }
                sum
            }),
            known => known.into(),
        }
    }

    /// Counts the cells with each value from 1 to `N`.
    pub fn populations<const N: usize>(&self) -> [u128; N] {
        let of_leaf = |leaf: Id| {
            let mut counts = [0; N];
            self.each_cell(leaf, |_, _, value| {
                counts.iter_mut().skip(usize::from(value) - 1).take(1).for_each(|n| *n += 1)
            });
            counts
        };
        let add = |one: [u128; N], other: [u128; N]| std::array::from_fn(|value| one[value] + other[value]);
        self.fold(self.nodes.packing.leaf_level(), &of_leaf, &add)
    }

    pub fn highest_value(&self) -> u8 {
        if self.nodes.packing == Packing::Bits {
            return u8::from(!self.is_empty());
        }
        let of_leaf = |leaf: Id| self.nodes.rows(leaf).as_flattened().iter().copied().max().unwrap_or(0);
        self.fold(Packing::Bytes.leaf_level(), &of_leaf, &u8::max)
    }

    /// Counts the blocks that are not empty, which is what the cells would take if none were shared.
    pub fn block_count(&self) -> u64 {
        self.fold(BLOCK_LEVEL, &|block| u64::from(block != EMPTY), &u64::saturating_add)
    }

    /// Combines a value for each square of the level `lowest` into one for the root.
    fn fold<T: Copy>(&self, lowest: u8, of_square: &dyn Fn(Id) -> T, combine: &dyn Fn(T, T) -> T) -> T {
        let mut known = Memo::<Id, T>::default();
        // The squares of each level, from the root down.
        let mut levels = vec![vec![self.root]];
        for _ in lowest..self.level {
            let mut below = Vec::from_iter(levels[levels.len() - 1].iter().flat_map(|&id| self.nodes.quadrants(id)));
            below.sort_unstable();
            below.dedup();
            levels.push(below);
        }
        known.extend(levels.pop().into_iter().flatten().map(|id| (id, of_square(id))));
        while let Some(squares) = levels.pop() {
            let of_node = |id: Id| {
                let [a, b, c, d] = self.nodes.quadrants(id).map(|quadrant| known[&quadrant]);
                (id, combine(combine(a, b), combine(c, d)))
            };
            known = squares.into_iter().map(of_node).collect();
        }
        known[&self.root]
    }

    /// Returns the least rectangle that holds all cells, unless there are none.
    pub fn extent(&self) -> Option<Extent> {
        let corner = |is_last| {
            let [x, y] = [false, true].map(|is_level| self.find(Edge { is_level, is_last }));
            Position { x, y }
        };
        (!self.is_empty()).then(|| Extent::between(corner(false), corner(true)))
    }

    /// Finds an edge by halving: it keeps the squares of the outermost strip that has any cell.
    fn find(&self, Edge { is_level, is_last }: Edge) -> i64 {
        let halves = if is_level { [[0, 1], [2, 3]] } else { [[0, 2], [1, 3]] };
        let (mut strip, mut start) = (vec![self.root], -1 << (self.level - 1));
        for level in (self.nodes.packing.leaf_level()..self.level).rev() {
            let half = |half: usize| {
                let parts = strip.iter().flat_map(|&id| halves[half].map(|place| self.nodes.quadrants(id)[place]));
                Some((half, Vec::from_iter(parts.filter(|&part| part != EMPTY)))).filter(|(_, parts)| !parts.is_empty())
            };
            let (half, parts) = half(is_last.into()).or_else(|| half((!is_last).into())).expect("the strip has a cell");
            (strip, start) = (parts, start + ((half as i64) << level));
            strip.sort_unstable();
            strip.dedup();
        }
        let mut used = 0u32;
        strip.into_iter().for_each(|leaf| self.each_cell(leaf, |x, y, _| used |= 1 << if is_level { y } else { x }));
        start + i64::from(if is_last { used.ilog2() } else { used.trailing_zeros() })
    }

    /// Visits the column, the row and the value of each cell in a leaf that is not empty.
    #[inline]
    pub(super) fn each_cell(&self, leaf: Id, mut visit: impl FnMut(usize, usize, u8)) {
        for (y, &row) in self.nodes.rows(leaf).iter().enumerate() {
            self.nodes.packing.each_cell(row, |x, value| visit(x, y, value));
        }
    }
}
