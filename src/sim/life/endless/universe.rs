//! The cells of the plane under one rule, wherever they are played just now: in the tree by HashLife, or on tiles.

use std::cell::OnceCell;

use super::background::without_b0;
use super::choice::Choice;
use super::hashlife::{HashLife, TreeLeap};
use super::leaves::LeafRule;
use super::tiles::BitTiles;
use crate::limits::LIMITS;
use crate::sim::life::COLORS;
use crate::sim::life::bytes::{ByteTiles, Stepper};
use crate::sim::life::dense::kernel::Kernel;
use crate::sim::life::rule::Rules;
use crate::sim::quadtree::{BLOCK_SIDE, EMPTY, Id, Packing, Quadtree};

/// The work of one call, in about nanoseconds. It is what an interruption waits for.
const SLICE_WORK: u64 = 1_000_000;
/// The power of the first leap. Each may be twice as long as the longest before it, so that a long run shows progress.
const FIRST_POWER: u8 = 8;

/// How many cells are not empty, and how many have each value that a stat counts.
pub type Totals = [u128; 1 + COLORS.len()];

/// The cells on tiles, in the form that goes with the [`LeafRule`].
enum Tiles {
    Bits(BitTiles),
    Bytes(ByteTiles),
}

/// Endless cells that can be played.
pub struct Universe {
    /// The cells, unless `tiles` has them. HashLife's futures stay in here either way.
    tree: Quadtree,
    tiles: Option<Tiles>,
    /// A copy of the tiles' cells, once someone has looked at them.
    seen: OnceCell<Quadtree>,
    /// The census, once someone has asked for it, and how many values it counts one by one.
    counts: OnceCell<Totals>,
    counted_values: usize,
    rule: LeafRule,
    reach: u32,
    /// Whether two rules take turns, and whether it is the second one's.
    alternates: bool,
    is_odd: bool,
    choice: Choice,
    /// The greatest power that the next leap may have, and whether HashLife has played since it took over.
    most_power: u8,
    has_tried: bool,
    unfinished: Vec<Id>,
    /// What the tree took after its garbage was last collected.
    live_bytes: usize,
}

impl Universe {
    /// Takes cells whose values the rules have. [`Rules::check_endless`] must have passed.
    pub fn new(cells: &Quadtree, rules: &Rules, colors: usize, is_odd: bool) -> Self {
        let is_binary = rules.states() == 2 && cells.highest_value() <= 1;
        let pair = rules.counted().filter(|_| is_binary).map(|each| without_b0(each[0]));
        let rule = match pair {
            Some(pair) => LeafRule::Bits(pair.map(Kernel::new).into()),
            None => LeafRule::Bytes(Stepper::new(rules, colors)),
        };
        let (tree, alternates) = (cells.copied(rule.packing()), pair.is_some_and(|[even, odd]| even != odd));
        let per_block = match &rule {
            LeafRule::Bits(kernels) => kernels[0].work() / 2,
            LeafRule::Bytes(stepper) => stepper.cost(BLOCK_SIDE * BLOCK_SIDE),
        };
        let all_leaves = tree.nodes.leaf_count() as u64 * rule.work(rule.packing().leaf_side() / 2) as u64;
        Self {
            live_bytes: tree.nodes.bytes(),
            tree,
            tiles: None,
            seen: OnceCell::new(),
            counts: OnceCell::new(),
            counted_values: rules.counted_states(),
            rule,
            reach: rules.reach(),
            alternates,
            is_odd: is_odd && alternates,
            choice: Choice::new(per_block, all_leaves),
            most_power: FIRST_POWER,
            has_tried: false,
            unfinished: Vec::new(),
        }
    }

    pub fn cells(&self) -> &Quadtree {
        let Some(tiles) = &self.tiles else { return &self.tree };
        self.seen.get_or_init(|| {
            let mut tree = Quadtree::new(self.rule.packing());
            tiles.put_into(&mut tree);
            tree
        })
    }

    /// Returns the cells for a change that keeps their packing.
    pub fn cells_mut(&mut self) -> &mut Quadtree {
        self.counts.take();
        self.leave_tiles();
        self.collect_garbage(LIMITS.plane_cache_bytes);
        &mut self.tree
    }

    pub fn packing(&self) -> Packing {
        self.rule.packing()
    }

    pub fn is_odd(&self) -> bool {
        self.is_odd
    }

    /// Census the cells that are not empty, and then those with each of the first values.
    pub fn census(&self) -> &Totals {
        let joined = |total: u128, by_value: &[u128]| {
            std::array::from_fn(|place| {
                place.checked_sub(1).map_or(total, |value| by_value.get(value).copied().unwrap_or(0))
            })
        };
        let only_ones = |total: u128| joined(total, &[total]);
        self.counts.get_or_init(|| match &self.tiles {
            Some(Tiles::Bits(tiles)) => only_ones(tiles.population().into()),
            Some(Tiles::Bytes(tiles)) => {
                let census = tiles.census(self.counted_values);
                joined(census.total.into(), &census.by_state.map(u128::from)[..self.counted_values])
            }
            None if self.packing() == Packing::Bits => only_ones(self.tree.population()),
            None => joined(self.tree.population(), &self.tree.populations::<{ COLORS.len() }>()[..self.counted_values]),
        })
    }

    pub fn bytes(&self) -> usize {
        let seen = self.seen.get().map_or(0, |seen| seen.nodes.bytes());
        self.tree.nodes.bytes() + self.tiles.as_ref().map_or(0, Tiles::bytes) + seen
    }

    /// Does a slice of work toward so many ticks, and returns how many it has played.
    ///
    /// It keeps within about `budget` bytes, or a few times what the cells themselves take if that is more.
    pub fn advance(&mut self, at_most: u64, budget: usize) -> u64 {
        self.choose(at_most, budget);
        let ticks = if self.tiles.is_some() { self.play_tiles(at_most) } else { self.play_tree(at_most, budget) };
        if ticks > 0 {
            self.counts.take();
        }
        ticks
    }

    /// Moves the cells to where they are best played. HashLife knows only the nearest neighbors.
    fn choose(&mut self, ticks: u64, budget: usize) {
        let is_wide = self.reach > 1;
        if let Some(tiles) = &self.tiles {
            if !is_wide && (self.choice.favors_hashlife(ticks) || tiles.bytes() > budget) {
                self.leave_tiles();
            }
        } else if is_wide || !self.choice.lets_hashlife_go_on(ticks) {
            let blocks = self.tree.block_count();
            self.choice.count_blocks(blocks);
            if !is_wide && blocks > (budget / BitTiles::BYTES_PER_TILE) as u64 {
                self.choice.note_no_room();
            } else if is_wide || !self.choice.favors_hashlife(ticks) {
                self.take_to_tiles();
            }
        }
    }

    fn take_to_tiles(&mut self) {
        if std::mem::take(&mut self.has_tried) {
            self.choice.note_failure();
        }
        self.tiles = Some(Tiles::of(&self.tree, self.reach));
        self.tree.root = EMPTY;
        self.unfinished.clear();
    }

    fn leave_tiles(&mut self) {
        if let Some(tiles) = self.tiles.take() {
            self.choice.note_return(tiles.put_into(&mut self.tree));
            self.seen.take();
        }
    }

    fn play_tiles(&mut self, at_most: u64) -> u64 {
        self.seen.take();
        let (mut ticks, mut work) = (0, 0);
        while ticks < at_most && work < SLICE_WORK {
            let tick_work = match (&mut self.tiles, &mut self.rule) {
                (Some(Tiles::Bits(tiles)), LeafRule::Bits(kernels)) => tiles.step(&kernels[usize::from(self.is_odd)]),
                (Some(Tiles::Bytes(tiles)), LeafRule::Bytes(stepper)) => tiles.step(stepper),
                _ => unreachable!("tiles are made in their rule's packing"),
            };
            self.choice.note_tiles(tick_work);
            self.is_odd ^= self.alternates;
            // Under a wide rule there is no HashLife to leap over what has come to rest.
            let is_at_rest = matches!(&self.tiles, Some(Tiles::Bytes(_))) && tick_work == 0;
            (ticks, work) = (if is_at_rest { at_most } else { ticks + 1 }, work + tick_work);
        }
        ticks
    }

    fn play_tree(&mut self, at_most: u64, budget: usize) -> u64 {
        self.collect_garbage(budget);
        let leap = self.next_leap(at_most);
        let attempt = HashLife::try_leap(&mut self.tree, &mut self.rule, leap, SLICE_WORK);
        let ticks = if attempt.unfinished.is_empty() { 1 << leap.power } else { 0 };
        (self.unfinished, self.has_tried) = (attempt.unfinished, true);
        self.choice.note_hashlife(attempt.work, ticks);
        if ticks > 0 {
            self.most_power = self.most_power.max(leap.power + 1);
            self.is_odd ^= self.alternates && ticks == 1;
        }
        ticks
    }

    /// Picks the leap that leaves a rounder number of ticks. So the short ones come first, before a pattern has grown.
    fn next_leap(&self, at_most: u64) -> TreeLeap {
        // Only single ticks may start from an odd one, so a last single tick comes at the end.
        let ticks = if self.alternates && at_most > 1 { at_most & !1 } else { at_most };
        let power = if self.is_odd { 0 } else { self.most_power.min(ticks.trailing_zeros() as u8) };
        TreeLeap { power, is_odd: self.is_odd }
    }

    fn collect_garbage(&mut self, budget: usize) {
        if self.tree.nodes.bytes() > budget.max(2 * self.live_bytes) {
            self.tree.collect_garbage(&mut self.unfinished, budget / 2);
            self.live_bytes = self.tree.nodes.bytes();
        }
    }
}

impl Tiles {
    fn of(tree: &Quadtree, reach: u32) -> Self {
        if tree.nodes.packing == Packing::Bits {
            return Self::Bits(BitTiles::of(tree));
        }
        let mut tiles = ByteTiles::new(reach);
        tree.blocks().into_iter().for_each(|(place, id)| tiles.insert(place, &tree.nodes.unpack(id)));
        Self::Bytes(tiles)
    }

    /// Puts the cells into a tree that has none, and returns how many blocks they are.
    fn put_into(&self, tree: &mut Quadtree) -> u64 {
        let mut blocks = match self {
            Self::Bits(tiles) => tiles.blocks(&mut tree.nodes),
            Self::Bytes(tiles) => tiles.blocks().map(|(place, block)| (place, tree.nodes.pack(&block))).collect(),
        };
        blocks.retain(|&(_, id)| id != EMPTY);
        let count = blocks.len() as u64;
        tree.put_blocks(blocks);
        count
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Bits(tiles) => tiles.bytes(),
            Self::Bytes(tiles) => tiles.bytes(),
        }
    }
}
