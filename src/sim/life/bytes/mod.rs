//! Cells as bytes, which hold any state of any rule: a stepper for blocks of them, a bounded board and an endless one.

mod board;
mod census;
mod counted;
mod larger;
mod near;
mod patch;
mod rect;
mod tabled;
mod tiles;

pub use board::ByteBoard;
pub use census::Census;
use counted::Counted;
use larger::Larger;
use tabled::Tabled;
pub use tiles::ByteTiles;

use super::rule::{Family, Rules};
use crate::sim::Vectors;

/// Plays one generation of a block of cells, under a rule of any family.
///
/// It keeps its scratch space, so a step allocates nothing unless its block is the largest so far.
pub struct Stepper {
    kernel: Kernel,
    reach: usize,
    /// How far outside the box of the live cells one can be born, unless empty space fills by itself.
    spread: Option<usize>,
    /// How many states from 1 on are counted one by one.
    counted_states: usize,
    scratch: Vec<u8>,
}

enum Kernel {
    Counted(Counted),
    Larger(Box<Larger>),
    Tabled(Tabled),
}

impl Stepper {
    /// Makes a stepper. A color beyond those in play follows its rule too, but is never born without a neighbor.
    pub fn new(rules: &Rules, colors_in_play: usize) -> Self {
        let (kernel, spread) = match rules.family() {
            Family::Counted(_) => (Kernel::Counted(Counted::new(rules, colors_in_play)), 1),
            Family::Larger(rule) => (Kernel::Larger(Larger::new(*rule).into()), rule.spread()),
            Family::File(file) => (Kernel::Tabled(Tabled::new(file.clone())), 1),
        };
        Self {
            kernel,
            reach: rules.reach() as usize,
            spread: (!rules.fills_empty_space()).then_some(spread as usize),
            counted_states: rules.counted_states(),
            scratch: Vec::new(),
        }
    }

    /// Writes the next generation of a block's inner cells to `next`, in reading order.
    ///
    /// The block is `width` x `height`, with a margin of the rule's reach on each side, and at least one cell within. Its
    /// values must be ones that the rule has.
    pub fn step(&mut self, cells: &[u8], width: usize, height: usize, next: &mut [u8]) {
        assert_eq!((cells.len(), next.len()), (width * height, (width - 2 * self.reach) * (height - 2 * self.reach)));
        let Self { kernel, scratch, .. } = self;
        match kernel {
            Kernel::Counted(counted) => Vectors::chosen().widen(
                #[inline(always)]
                || counted.step(cells, width, next, scratch),
            ),
            Kernel::Larger(larger) => Vectors::chosen().widen(
                #[inline(always)]
                || larger.step(cells, width, next),
            ),
            Kernel::Tabled(tabled) => Vectors::chosen().widen(
                #[inline(always)]
                || tabled.step(cells, width, next, scratch),
            ),
        }
    }

    /// About how many nanoseconds a block of so many cells takes, its margin included.
    pub fn cost(&self, cells: usize) -> u64 {
        let picoseconds_each = match &self.kernel {
            Kernel::Counted(counted) => counted.picoseconds(),
            Kernel::Larger(larger) => larger.picoseconds(),
            Kernel::Tabled(tabled) => tabled.picoseconds(),
        };
        20 + cells as u64 * picoseconds_each / 1000
    }
}

/// The next state of a cell under a rule whose cells age up to `oldest`. `lives` is whether it has the neighbors for a
/// birth, if it is empty, or for a survival, if it is alive.
#[inline(always)]
fn aged(cell: u8, lives: bool, oldest: u8) -> u8 {
    let older = if (cell == 0) | (cell == oldest) { 0 } else { cell.wrapping_add(1) };
    if lives & (cell <= 1) { 1 } else { older }
}
