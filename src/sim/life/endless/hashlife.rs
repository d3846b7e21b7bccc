//! Gosper's HashLife. A square decides its own middle for a quarter of its side in ticks, and each node remembers that.
//!
//! A leap can be left at any point. What it has worked out stays in the nodes, so the next try is soon where it was.

use super::leaves::LeafRule;
use crate::sim::quadtree::nodes::UNKNOWN;
use crate::sim::quadtree::{EMPTY, Id, Nodes, Quadtree};

/// The work of a node's future apart from its parts' futures, which is that of ten searches.
const NODE_WORK: i64 = 300;
/// The tag of a single tick from an odd one, which some rules play differently. Other leaps are tagged by their power.
const ODD_TICK: u8 = u8::MAX;

/// A leap of 2 to some power ticks.
#[derive(Clone, Copy)]
pub struct TreeLeap {
    pub power: u8,
    /// Whether it is a single tick under the second of two rules that take turns.
    pub is_odd: bool,
}

/// One try at a leap, with a limit on its work.
pub struct HashLife<'a> {
    nodes: &'a mut Nodes,
    rule: &'a mut LeafRule,
    leap: TreeLeap,
    tag: u8,
    work_left: i64,
    /// The nodes that it was in the middle of when it had to stop.
    unfinished: Vec<Id>,
}

/// How a try ended.
pub struct Try {
    pub work: u64,
    /// Nothing if the leap is made. Otherwise the nodes that must not be freed, or the next try would lose ground.
    pub unfinished: Vec<Id>,
}

impl<'a> HashLife<'a> {
    /// Makes the leap if about this much work is enough. If not, the tree keeps its cells.
    pub fn try_leap(tree: &'a mut Quadtree, rule: &'a mut LeafRule, leap: TreeLeap, work: u64) -> Try {
        while tree.level < leap.power + 2 || !tree.is_padded() {
            tree.grow();
        }
        // The cells now cannot get out of the root's middle.
        tree.grow();
        let (tag, work_left) = (if leap.is_odd { ODD_TICK } else { leap.power }, work as i64);
        let mut life = HashLife { nodes: &mut tree.nodes, rule, leap, tag, work_left, unfinished: Vec::new() };
        let future = life.future(tree.root);
        let HashLife { work_left, unfinished, .. } = life;
        if let Some(future) = future {
            (tree.root, tree.level) = (future, tree.level - 1);
        }
        tree.shrink();
        Try { work: (work as i64 - work_left) as u64, unfinished }
    }

    /// Returns a node's middle after the leap, or after as much of it as the node decides.
    #[inline(always)]
    fn future(&mut self, id: Id) -> Option<Id> {
        let node = &self.nodes.all[id as usize];
        let known = match node.level <= self.leap.power + 2 {
            true => node.far_future,
            false if node.near_leap == self.tag => node.near_future,
            false => UNKNOWN,
        };
        if known == UNKNOWN { self.work_out(id) } else { Some(known) }
    }

    fn work_out(&mut self, id: Id) -> Option<Id> {
        let (quadrants, level) = (self.nodes.quadrants(id), self.nodes.all[id as usize].level);
        let is_far = level <= self.leap.power + 2;
        let future = match () {
            () if self.work_left < 0 => None,
            () if self.nodes.is_leaf(level - 1) => Some(self.play_leaves(quadrants, level)),
            () if is_far => self.in_two_halves(quadrants, level - 1),
            () => self.in_one_go(quadrants, level - 1),
        };
        let node = &mut self.nodes.all[id as usize];
        match future {
            None => self.unfinished.push(id),
            Some(future) if is_far => node.far_future = future,
            Some(future) => (node.near_future, node.near_leap) = (future, self.tag),
        }
        future
    }

    fn play_leaves(&mut self, leaves: [Id; 4], level: u8) -> Id {
        let ticks = 1 << self.leap.power.min(level - 2);
        self.work_left -= self.rule.work(ticks);
        self.rule.play(self.nodes, leaves, ticks, self.leap.is_odd)
    }

    /// Plays half of the time in nine overlapping squares of this level, and the other half in four.
    fn in_two_halves(&mut self, quadrants: [Id; 4], level: u8) -> Option<Id> {
        let [north_west, north_east, south_west, south_east] = quadrants;
        let [north, west, middle, east, south] = self.seams(quadrants).map(|parts| self.nodes.join(parts, level));
        let nine = [north_west, north, north_east, west, middle, east, south_west, south, south_east];
        let halfway = self.futures(nine)?;
        let future = self.finish(halfway, level);
        if future.is_none() {
            self.unfinished.extend(nine);
        }
        future
    }

    /// Plays all of the time in four overlapping squares, for a leap that is shorter than the node decides.
    fn in_one_go(&mut self, quadrants: [Id; 4], level: u8) -> Option<Id> {
        let [north_west, north_east, south_west, south_east] = quadrants.map(|id| self.nodes.quadrants(id));
        let [north, west, middle, east, south] = self.seams(quadrants);
        let nine = [north_west, north, north_east, west, middle, east, south_west, south, south_east];
        let middles = nine.map(|parts| self.nodes.middle(parts, level - 1));
        self.finish(middles, level)
    }

    /// The quadrants of the five squares that lie across the seams of four: north, west, middle, east and south.
    #[inline(always)]
    fn seams(&self, four: [Id; 4]) -> [[Id; 4]; 5] {
        let [a, b, c, d] = four.map(|id| self.nodes.quadrants(id));
        [
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]
    }

    /// Joins 3 x 3 squares into four overlapping ones of this level, and joins their futures.
    #[inline(always)]
    fn finish(&mut self, nine: [Id; 9], level: u8) -> Option<Id> {
        self.work_left -= NODE_WORK;
        let four = [0, 1, 3, 4].map(|at| self.nodes.join([nine[at], nine[at + 1], nine[at + 3], nine[at + 4]], level));
        let futures = self.futures(four)?;
        Some(self.nodes.join(futures, level))
    }

    #[inline(always)]
    fn futures<const N: usize>(&mut self, nodes: [Id; N]) -> Option<[Id; N]> {
        let mut futures = [EMPTY; N];
        for (future, id) in futures.iter_mut().zip(nodes) {
            let Some(known) = self.future(id) else {
                self.unfinished.extend(nodes);
                return None;
            };
            *future = known;
        }
        Some(futures)
    }
}
