//! The decision tree that every rule file becomes, and the `@TREE` section, which spells one out.

use xxhash_rust::xxh3::Xxh3Default;

use super::Line;
use crate::refusal::{Result, quoted};
use crate::sim::grid::Offset;

/// The order in which a `@TREE` asks for eight neighbors and the cell itself. One for four asks for the last five.
const TREE_INPUTS: [Offset; 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];

/// A rule as a decision tree, which asks for the state of one cell at each level.
pub struct Tree {
    pub states: u16,
    /// Where the cell that each level asks for is, from the cell whose next state is sought.
    pub inputs: Vec<Offset>,
    /// The nodes, each with an entry for every state. An entry is where the next node starts, or at the last level the
    /// next state. The root is the last node.
    pub entries: Vec<u32>,
}

impl Tree {
    pub fn root(&self) -> u32 {
        (self.entries.len() - usize::from(self.states)) as u32
    }

    /// The next state of a cell, given the state of the cell at each offset from it.
    pub fn next(&self, state_at: impl Fn(Offset) -> u8) -> u8 {
        let follow = |node: u32, &input: &Offset| self.entries[node as usize + usize::from(state_at(input))];
        self.inputs.iter().fold(self.root(), follow) as u8
    }

    /// A hash of the transitions, which the file's comments and colors do not change.
    pub fn digest(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        let inputs = self.inputs.iter().flat_map(|&(east, south)| [east as u32, south as u32]);
        let numbers = [self.states.into()].into_iter().chain(inputs).chain(self.entries.iter().copied());
        numbers.for_each(|number| hasher.update(&number.to_le_bytes()));
        hasher.digest()
    }
}

/// Reads a `@TREE`: three settings, then a line for each node with its height and its entries.
pub(super) fn read<'a>(heading: Line<'a>, lines: impl Iterator<Item = Line<'a>>) -> Result<Tree> {
    let (mut states, mut inputs, mut count, mut lines) = (None, None, None, lines.peekable());
    while let Some(line) = lines.next_if(|line| !line.text.starts_with(|symbol: char| symbol.is_ascii_digit())) {
        if let Some(value) = line.setting("num_states") {
            states = Some(line.count_of_states(value)?);
        } else if let Some(value) = line.setting("num_neighbors") {
            inputs = Some(match value {
                "4" => &TREE_INPUTS[4..],
                "8" => &TREE_INPUTS[..],
                _ => return Err(line.refuse("num_neighbors must be 4 or 8.")),
            });
        } else if let Some(value) = line.setting("num_nodes") {
            count = value.parse::<usize>().ok();
        } else {
            return Err(line.refuse(format!("{} has no place in a @TREE.", quoted(line.text))));
        }
    }
    let (Some(states), Some(inputs), Some(count)) = (states, inputs, count) else {
        return Err(heading.refuse("A @TREE starts with num_states, num_neighbors and num_nodes."));
    };
    let (mut tree, mut heights) = (Tree { states, inputs: inputs.to_vec(), entries: Vec::new() }, Vec::new());
    for line in lines {
        heights.push(read_node(line, &heights, &mut tree)?);
    }
    if heights.len() != count {
        return Err(heading.refuse(format!("num_nodes is {count}, and the tree has {}.", heights.len())));
    }
    if heights.last() != Some(&inputs.len()) {
        return Err(heading.refuse(format!("The tree's last node is its root, and must start with {}.", inputs.len())));
    }
    Ok(tree)
}

/// Adds a node to a tree whose nodes so far have these heights, and returns its own.
fn read_node(line: Line, heights: &[usize], tree: &mut Tree) -> Result<usize> {
    let states = usize::from(tree.states);
    let numbers: Option<Vec<usize>> = line.text.split_whitespace().map(|word| word.parse().ok()).collect();
    let Some([height @ 1..=9, entries @ ..]) = numbers.as_deref().filter(|numbers| numbers.len() == states + 1) else {
        return Err(line.refuse(format!("A node is its level, from 1 to 9, and then {states} whole numbers.")));
    };
    for &entry in entries {
        tree.entries.push(match height {
            1 if entry < states => entry,
            1 => return Err(line.refuse(format!("The states go up to {}, and this node gives {entry}.", states - 1))),
            _ if heights.get(entry) == Some(&(height - 1)) => entry * states,
            _ => return Err(line.refuse(format!("Node {entry} is not an earlier node of level {}.", height - 1))),
        } as u32);
    }
    Ok(*height)
}
