//! Rule files on bytes: one look into a list of all neighborhoods if there are few, or else a walk down the rule's tree.

use std::sync::Arc;

use super::near::{self, Run};
use crate::sim::life::rule::file::{RuleFile, Tree};

/// The cells that are stepped together. Their walks do not wait for each other.
const N: usize = 16;
/// The most neighborhoods that are listed: those of four states with eight neighbors, or of twelve with four.
const MOST_LISTED: u64 = 1 << 18;

/// A stepper's kernel for rule files.
pub struct Tabled {
    file: Arc<RuleFile>,
    /// The next state for each neighborhood, read as a number with a digit for each input of the tree.
    list: Option<Box<[u8; MOST_LISTED as usize]>>,
    /// The next state where all is empty.
    from_nothing: u8,
}

impl Tabled {
    pub fn new(file: Arc<RuleFile>) -> Self {
        let tree = file.tree();
        let is_small = u64::from(tree.states).saturating_pow(tree.inputs.len() as u32) <= MOST_LISTED;
        Self { list: is_small.then(|| list_all(tree)), from_nothing: tree.next(|_| 0), file }
    }

    pub fn picoseconds(&self) -> u64 {
        if self.list.is_some() { 700 } else { 400 * self.file.tree().inputs.len() as u64 }
    }

    #[inline(always)]
    pub fn step(&self, cells: &[u8], width: usize, next: &mut [u8], scratch: &mut Vec<u8>) {
        let tree = self.file.tree();
        near::step(
            cells,
            width,
            next,
            scratch,
            #[inline(always)]
            |run| match &self.list {
                Some(list) => look_up(run, tree, list),
                None if is_empty(run, tree) => [self.from_nothing; N],
                None => walk(run, tree),
            },
        );
    }
}

fn list_all(tree: &Tree) -> Box<[u8; MOST_LISTED as usize]> {
    let mut level = vec![tree.root()];
    for _ in &tree.inputs {
        level = Vec::from_iter(level.iter().map(|&node| &tree.entries[node as usize..][..tree.states.into()])).concat();
    }
    let mut list = Vec::from_iter(level.into_iter().map(|state| state as u8));
    list.resize(MOST_LISTED as usize, 0);
    list.try_into().expect("it has that length")
}

#[inline(always)]
fn look_up(run: Run<N>, tree: &Tree, list: &[u8; MOST_LISTED as usize]) -> [u8; N] {
    let (mut numbers, mut next) = ([0u32; N], [0; N]);
    for &input in &tree.inputs {
        let cells = run.at(input);
        for place in 0..N {
            numbers[place] = numbers[place].wrapping_mul(tree.states.into()).wrapping_add(cells[place].into());
        }
    }
    for place in 0..N {
        next[place] = list[numbers[place] as usize % list.len()];
    }
    next
}

#[inline(always)]
fn is_empty(run: Run<N>, tree: &Tree) -> bool {
    tree.inputs.iter().all(|&input| *run.at(input) == [0; N])
}

#[inline(always)]
fn walk(run: Run<N>, tree: &Tree) -> [u8; N] {
    let (mut nodes, mut next) = ([tree.root(); N], [0; N]);
    for &input in &tree.inputs {
        let cells = run.at(input);
        for place in 0..N {
            nodes[place] = tree.entries[nodes[place] as usize + usize::from(cells[place])];
        }
    }
    for place in 0..N {
        next[place] = nodes[place] as u8;
    }
    next
}
