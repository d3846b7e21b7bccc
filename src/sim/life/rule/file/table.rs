//! The `@TABLE` section: settings, variables, and transitions of which the first that matches is applied.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Line;
use crate::refusal::{Result, quoted};
use crate::sim::grid::Offset;

/// The neighbors in the order in which a transition lists them.
const NEIGHBORHOODS: [(&str, &[Offset]); 4] = [
    ("vonNeumann", &[(0, -1), (1, 0), (0, 1), (-1, 0)]),
    ("Moore", &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]),
    ("hexagonal", &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]),
    ("oneDimensional", &[(-1, 0), (1, 0)]),
];

/// Some states, in the order in which they were listed.
pub type States = Rc<[u8]>;

/// A table as its file has it.
pub struct Table {
    pub states: u16,
    pub neighbors: &'static [Offset],
    pub symmetry: Symmetry,
    pub transitions: Vec<Transition>,
}

/// The orders of the neighbors in which a transition holds.
pub enum Symmetry {
    /// Each of these lists places in [`Table::neighbors`].
    Orders(Vec<Vec<usize>>),
    AnyOrder,
}

/// One line of transitions.
pub struct Transition {
    /// The cell itself, its neighbors, and its next state.
    pub terms: Vec<Term>,
    /// The variables that stand in it more than once, by the order of their names.
    pub bound: Vec<States>,
}

/// One field of a transition.
pub enum Term {
    AnyOf(States),
    /// The variable at this place in [`Transition::bound`], which has the same state wherever it stands.
    Bound(usize),
}

/// Reads the lines after a table's settings.
struct Reader<'a> {
    states: u16,
    /// The fields of a transition.
    terms: usize,
    variables: BTreeMap<&'a str, States>,
}

pub(super) fn read<'a>(heading: Line<'a>, lines: impl Iterator<Item = Line<'a>>) -> Result<Table> {
    let mut lines = lines.peekable();
    let mut table = read_settings(heading, std::iter::from_fn(|| lines.next_if(|&line| is_setting(line))))?;
    let mut reader = Reader { states: table.states, terms: table.neighbors.len() + 2, variables: BTreeMap::new() };
    for line in lines {
        if is_setting(line) {
            return Err(line.refuse("A table's settings stand once, before its variables and transitions."));
        } else if line.first_word().eq_ignore_ascii_case("var") {
            reader.read_variable(line)?;
        } else {
            table.transitions.push(reader.read_transition(line)?);
        }
    }
    Ok(table)
}

fn is_setting(line: Line) -> bool {
    ["n_states", "neighborhood", "symmetries"].iter().any(|name| line.setting(name).is_some())
}

fn read_settings<'a>(heading: Line, lines: impl Iterator<Item = Line<'a>>) -> Result<Table> {
    let lines = Vec::from_iter(lines);
    let setting = |name: &str| {
        let found = lines.iter().rev().find_map(|&line| Some((line, line.setting(name)?)));
        found.ok_or_else(|| {
            heading
                .refuse(format!("A @TABLE starts with n_states, neighborhood and symmetries. This one lacks {name}."))
        })
    };
    let states = setting("n_states").and_then(|(line, value)| line.count_of_states(value))?;
    let (line, name) = setting("neighborhood")?;
    let Some(&(neighborhood, neighbors)) = NEIGHBORHOODS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    else {
        let known = NEIGHBORHOODS.map(|(known, _)| known).join(", ");
        return Err(line.refuse(format!("There is no neighborhood {}. Choose from: {known}.", quoted(name))));
    };
    let (line, name) = setting("symmetries")?;
    let symmetry = read_symmetry(&name.to_ascii_lowercase(), neighbors.len()).ok_or_else(|| {
        let others = "Write none, permute, reflect_horizontal, or turns that fit it, as in rotate2 or rotate2reflect.";
        line.refuse(format!("The neighborhood {neighborhood} has no symmetry {}. {others}", quoted(name)))
    })?;
    Ok(Table { states, neighbors, symmetry, transitions: Vec::new() })
}

/// Reads the symmetry of so many neighbors, which stand in a ring.
fn read_symmetry(name: &str, count: usize) -> Option<Symmetry> {
    let (turns, is_mirrored) = match name {
        "permute" => return Some(Symmetry::AnyOrder),
        "none" => (1, false),
        // In one dimension, west and east change places.
        "reflect" | "reflect_horizontal" if count == 2 => (2, false),
        "reflect" | "reflect_horizontal" => (1, true),
        _ => {
            let turns = name.strip_prefix("rotate")?;
            (turns.strip_suffix("reflect").unwrap_or(turns).parse().ok()?, turns.ends_with("reflect"))
        }
    };
    let step = count.checked_div(turns).filter(|step| step * turns == count)?;
    let mut orders = Vec::new();
    for start in (0..count).step_by(step) {
        orders.push((0..count).map(|place| (start + place) % count).collect());
        if is_mirrored {
            orders.push((0..count).map(|place| (start + count - place) % count).collect());
        }
    }
    Some(Symmetry::Orders(orders))
}

fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| symbol.is_whitespace() || ",={}".contains(symbol)).filter(|field| !field.is_empty())
}

impl<'a> Reader<'a> {
    /// Reads a line such as `var a={0,1,b}`.
    fn read_variable(&mut self, line: Line<'a>) -> Result<()> {
        let mut fields = fields(line.text).skip(1);
        let (name, mut states, mut is_listed) = (fields.next().unwrap_or_default(), Vec::new(), [false; 256]);
        for field in fields {
            let listed = self.states_of(field, line)?;
            states.extend(listed.iter().filter(|&&state| !std::mem::replace(&mut is_listed[usize::from(state)], true)));
        }
        if states.is_empty() {
            return Err(line.refuse("A variable has a name and at least one state, as in var a={0,1}."));
        }
        self.variables.insert(name, states.into());
        Ok(())
    }

    fn read_transition(&self, line: Line<'a>) -> Result<Transition> {
        let mut names = Vec::from_iter(fields(line.text).take(self.terms));
        let digits = line.first_word();
        if self.states <= 10 && digits.len() == self.terms && digits.bytes().all(|digit| digit.is_ascii_digit()) {
            names = digits.split_inclusive(|_: char| true).collect();
        }
        if names.len() < self.terms {
            let (neighbors, found) = (self.terms - 2, names.len());
            return Err(line.refuse(format!(
                "A transition lists a cell, its {neighbors} neighbors and its next state. This one has {found} fields."
            )));
        }
        let is_repeated = |name: &&str| names.iter().filter(|&other| other == name).count() > 1;
        let mut bound = names.clone();
        bound.retain(|name| self.variables.contains_key(name) && is_repeated(name));
        bound.sort_unstable();
        bound.dedup();
        let term = |name: &&str| match bound.binary_search(name) {
            Ok(place) => Ok(Term::Bound(place)),
            Err(_) => self.states_of(name, line).map(Term::AnyOf),
        };
        let terms = names.iter().map(term).collect::<Result<Vec<_>>>()?;
        if matches!(terms.last(), Some(Term::AnyOf(states)) if states.len() > 1) {
            let name = quoted(names[self.terms - 1]);
            return Err(
                line.refuse(format!("The next state is {name}, so that variable must be among the inputs too."))
            );
        }
        Ok(Transition { terms, bound: bound.iter().map(|name| self.variables[name].clone()).collect() })
    }

    /// The states that a variable or a number stands for.
    fn states_of(&self, field: &str, line: Line) -> Result<States> {
        let state = || field.parse::<u8>().ok().filter(|&state| u16::from(state) < self.states);
        self.variables.get(field).cloned().or_else(|| Some(Rc::from([state()?]))).ok_or_else(|| {
            let highest = self.states - 1;
            line.refuse(format!("{} is neither a state from 0 to {highest} nor an earlier variable.", quoted(field)))
        })
    }
}
