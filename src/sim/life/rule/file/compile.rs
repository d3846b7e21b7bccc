//! From a table to a decision tree, so that a cell costs the same however long the table is.
//!
//! A node of the tree stands for the transitions that can still match after the cells that were asked for so far. What
//! such a transition still asks of the other cells is a [`Rest`]. Many have the same rest, and many nodes the same list of
//! rests, which keeps the tree small. The work is counted, and a table that would take too much is refused.

use smallvec::SmallVec;

use super::table::{Symmetry, Table, Term, Transition};
use super::tree::Tree;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::quadtree::Memo;

/// The numbers that things of one kind have been given.
type Known<Key> = Memo<Key, u32>;
/// For each cell, the number of the set of states that it may have.
type Sets = SmallVec<[u32; 9]>;

/// The number of the set of all states.
const ANY: u32 = 0;
/// What keeping a rest or a node counts as, in the units of [`Compiler::spend`]. It bounds their memory.
const KEEPING: usize = 200;

/// What a transition asks of the cells that are left, and what it gives.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Rest {
    sets: Sets,
    /// Whether the cells may match the sets in any order. The sets are then sorted.
    is_unordered: bool,
    output: u8,
}

/// What is kept of a [`Rest`].
struct Step {
    /// Each set that the next cell may be in, with the number of the rest that is then left.
    ways: SmallVec<[(u32, u32); 1]>,
    matches_all: bool,
    output: u8,
}

#[derive(Default)]
struct Compiler {
    states: usize,
    sets: Vec<Vec<u8>>,
    known_sets: Known<Vec<u8>>,
    steps: Vec<Step>,
    known_rests: Known<Rest>,
    /// The node for each list of rests, and the node with each list of entries at each height.
    known_lists: Known<Vec<u32>>,
    known_nodes: Known<(usize, Vec<u32>)>,
    entries: Vec<u32>,
    work: usize,
}

pub fn compile(table: &Table) -> Result<Tree> {
    let mut compiler = Compiler { states: table.states.into(), ..Compiler::default() };
    let all = Vec::from_iter((0..table.states).map(|state| state as u8));
    compiler.set(&all)?;
    // The cell itself is asked for first, so there is a list of rests for each of its states.
    let mut lists = vec![Vec::new(); all.len()];
    for transition in &table.transitions {
        compiler.add(transition, &table.symmetry, &mut lists)?;
    }
    let neighbors = table.neighbors.len();
    for (list, &output) in lists.iter_mut().zip(&all) {
        // A cell that no transition matches stays as it is.
        list.push(compiler.rest(Rest { sets: Sets::from_elem(ANY, neighbors), is_unordered: false, output })?);
    }
    compiler.branch(lists, neighbors + 1)?;
    Ok(Tree { states: table.states, inputs: [&[(0, 0)], table.neighbors].concat(), entries: compiler.entries })
}

impl Compiler {
    /// Adds a transition once for each choice of its bound variables. As in Golly, the first of them changes fastest.
    fn add(&mut self, transition: &Transition, symmetry: &Symmetry, lists: &mut [Vec<u32>]) -> Result<()> {
        let choices = transition.bound.iter().fold(1, |count: usize, states| count.saturating_mul(states.len()));
        self.spend(choices.saturating_mul(KEEPING))?;
        for mut choice in 0..choices {
            let mut chosen = Vec::new();
            for states in &transition.bound {
                chosen.push([states[choice % states.len()]]);
                choice /= states.len();
            }
            let sets = transition.terms.iter().map(|term| match term {
                Term::AnyOf(states) => self.set(states),
                Term::Bound(place) => self.set(&chosen[*place]),
            });
            let sets = sets.collect::<Result<Vec<_>>>()?;
            let [middle, ref neighbors @ .., output] = sets[..] else { unreachable!("a transition has both ends") };
            let rests = self.symmetric_rests(neighbors, self.sets[output as usize][0], symmetry)?;
            self.spend(4 * rests.len() * self.sets[middle as usize].len())?;
            self.sets[middle as usize].iter().for_each(|&state| lists[usize::from(state)].extend(&rests));
        }
        Ok(())
    }

    fn symmetric_rests(&mut self, neighbors: &[u32], output: u8, symmetry: &Symmetry) -> Result<Vec<u32>> {
        let Symmetry::Orders(orders) = symmetry else {
            let mut sets = Sets::from(neighbors);
            sets.sort_unstable();
            return Ok(vec![self.rest(Rest { sets, is_unordered: true, output })?]);
        };
        let arranged = orders.iter().map(|order| order.iter().map(|&place| neighbors[place]).collect());
        arranged.map(|sets| self.rest(Rest { sets, is_unordered: false, output })).collect()
    }

    /// Returns the number of a set of states.
    fn set(&mut self, states: &[u8]) -> Result<u32> {
        self.spend(states.len())?;
        let mut states = states.to_vec();
        states.sort_unstable();
        let fresh = self.sets.len() as u32;
        let number = *self.known_sets.entry(states.clone()).or_insert(fresh);
        self.sets.extend((number == fresh).then_some(states));
        Ok(number)
    }

    /// Returns the number of a rest.
    fn rest(&mut self, rest: Rest) -> Result<u32> {
        self.spend(rest.sets.len())?;
        if let Some(&number) = self.known_rests.get(&rest) {
            return Ok(number);
        }
        self.spend(KEEPING)?;
        let mut ways = SmallVec::new();
        for place in 0..if rest.is_unordered { rest.sets.len() } else { rest.sets.len().min(1) } {
            if !rest.sets[..place].contains(&rest.sets[place]) {
                let mut shorter = rest.clone();
                ways.push((shorter.sets.remove(place), self.rest(shorter)?));
            }
        }
        let number = self.steps.len() as u32;
        self.steps.push(Step { ways, matches_all: rest.sets.iter().all(|&set| set == ANY), output: rest.output });
        self.known_rests.insert(rest, number);
        Ok(number)
    }

    /// Returns the entry that decides among these rests, of which the first that matches wins. Each asks for `height`
    /// more cells.
    fn decide(&mut self, rests: Vec<u32>, height: usize) -> Result<u32> {
        if height == 0 {
            return Ok(self.steps[rests[0] as usize].output.into());
        }
        let rests = self.simplified(rests);
        if let Some(&node) = self.known_lists.get(&rests) {
            return Ok(node);
        }
        let mut lists = vec![Vec::new(); self.states];
        self.spend(KEEPING + 8 * self.states)?;
        for &rest in &rests {
            let mut work = 0;
            for &(set, shorter) in &self.steps[rest as usize].ways {
                self.sets[set as usize].iter().for_each(|&state| lists[usize::from(state)].push(shorter));
                work += self.sets[set as usize].len();
            }
            self.spend(2 * work)?;
        }
        let node = self.branch(lists, height)?;
        self.known_lists.insert(rests, node);
        Ok(node)
    }

    /// Returns the node that goes on with a list of rests for each state.
    fn branch(&mut self, lists: Vec<Vec<u32>>, height: usize) -> Result<u32> {
        let entries = lists.into_iter().map(|rests| self.decide(rests, height - 1)).collect::<Result<Vec<_>>>()?;
        let node = self.known_nodes.entry((height, entries)).or_insert_with_key(|(_, entries)| {
            self.entries.extend(entries);
            (self.entries.len() - entries.len()) as u32
        });
        Ok(*node)
    }

    /// Leaves out the rests that decide nothing, and sorts those whose order does not matter. So more lists are alike.
    fn simplified(&self, mut rests: Vec<u32>) -> Vec<u32> {
        let step = |rest: &u32| &self.steps[*rest as usize];
        rests.truncate(1 + rests.iter().position(|rest| step(rest).matches_all).expect("one rest matches all"));
        let last = rests[rests.len() - 1];
        rests.truncate(rests.iter().rposition(|rest| step(rest).output != step(&last).output).map_or(0, |end| end + 1));
        rests.chunk_by_mut(|one, next| step(one).output == step(next).output).for_each(<[u32]>::sort_unstable);
        rests.dedup();
        rests.push(last);
        rests
    }

    /// Counts work, in units of a few nanoseconds.
    fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        if self.work <= LIMITS.rule_table_work {
            return Ok(());
        }
        Err(Code::TooLarge.because(
            "The table has too many different cases. Use fewer states, or repeat fewer variables within a transition.",
        ))
    }
}
