//! An edit as the history keeps it, in memory and on disk: JSON, deflated if it is long.
//!
//! It holds what was parsed, never a file or a preset's name, whose meaning might change. Data
//! folders hold these bytes, so every variant must stay readable for good.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::packing::{deflate, inflate, pack, unpack};
use super::snapshot;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::life::{Counts, RuleFile, Rules};
use crate::sim::{
    AttributeValue, Attributes, Border, Edit, Grid, Params, Placement, Point, Position, Quadtree, Script,
};

const DEFLATE_FROM_BYTES: usize = 1024;

/// An [`Edit`] as it is stored.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Logged {
    Paint {
        brush: String,
        at: Vec<(i64, i64)>,
    },
    Params(Params),
    Rules(String),
    Grid {
        width: u32,
        cells: String,
    },
    Pattern {
        width: u32,
        cells: String,
        rules: Option<String>,
        border: Option<Border>,
    },
    /// Cells on the plane, laid out by `sim/quadtree/stored.rs`.
    Plane {
        cells: String,
        rules: Option<String>,
        inverted: bool,
    },
    Stamp {
        width: u32,
        cells: String,
        x: i64,
        y: i64,
    },
    /// Agents as world stores 1 and 2 have them. This variant is read, and no longer written.
    Agents {
        agents: Vec<LoggedAgent1>,
        replace: bool,
    },
    Placements {
        agents: Vec<LoggedAgent>,
        replace: bool,
    },
    ChangeAgent {
        id: u64,
        changes: Params,
    },
    RemoveAgent {
        id: u64,
    },
    Randomize {
        density: Option<f64>,
    },
    Clear {},
    Restart {
        seed: u64,
    },
    Snapshot(String),
    Enter {
        species: String,
        owner: Option<String>,
        source: Arc<str>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        code: Option<Arc<str>>,
    },
    Remove {
        species: String,
    },
    Bench {
        species: String,
        why: String,
    },
}

/// A stored agent: species, x, y, id and attributes.
type LoggedAgent = (String, u32, u32, Option<u64>, Attributes);
/// An agent of world stores 1 and 2: species, x, y, `walk_south`, `hunger` and `health`.
type LoggedAgent1 = (String, u32, u32, Option<bool>, Option<u32>, Option<f64>);

pub fn write(edit: &Edit) -> Vec<u8> {
    let agent =
        |Placement { id, species, at, attributes }: &Placement| (species.clone(), at.x, at.y, *id, attributes.clone());
    let logged = match edit {
        Edit::Paint { brush, at } => {
            Logged::Paint { brush: brush.clone(), at: at.iter().map(|at| (at.x, at.y)).collect() }
        }
        Edit::SetParams(params) => Logged::Params(with_rule(params.clone(), parsed)),
        Edit::LoadRules(rules) => Logged::Rules(rules.to_text()),
        Edit::LoadGrid(grid) => Logged::Grid { width: grid.size().0, cells: pack(grid.cells()) },
        Edit::LoadPattern { grid, rules, border } => {
            let rules = rules.as_ref().map(Rules::to_text);
            Logged::Pattern { width: grid.size().0, cells: pack(grid.cells()), rules, border: *border }
        }
        Edit::LoadPlane { cells, rules, is_inverted } => Logged::Plane {
            cells: pack(&cells.to_bytes()),
            rules: rules.as_ref().map(Rules::to_text),
            inverted: *is_inverted,
        },
        Edit::Stamp { cells, at } => {
            Logged::Stamp { width: cells.size().0, cells: pack(cells.cells()), x: at.x, y: at.y }
        }
        Edit::PlaceAgents { agents, replace } => {
            Logged::Placements { agents: agents.iter().map(agent).collect(), replace: *replace }
        }
        Edit::ChangeAgent { id, changes } => Logged::ChangeAgent { id: *id, changes: changes.clone() },
        Edit::RemoveAgent { id } => Logged::RemoveAgent { id: *id },
        Edit::Randomize { density } => Logged::Randomize { density: *density },
        Edit::Clear => Logged::Clear {},
        Edit::Restart { seed } => Logged::Restart { seed: *seed },
        Edit::Restore(state) => Logged::Snapshot(String::from_utf8_lossy(&snapshot::write_any_size(state)).into()),
        Edit::Enter(Script { name, owner, source, code }) => {
            Logged::Enter { species: name.clone(), owner: owner.clone(), source: source.clone(), code: code.clone() }
        }
        Edit::Remove { species } => Logged::Remove { species: species.clone() },
        Edit::Bench { species, why } => Logged::Bench { species: species.clone(), why: why.clone() },
    };
    let text = serde_json::to_vec(&logged).expect("an edit is valid JSON");
    if text.len() < DEFLATE_FROM_BYTES { text } else { deflate(&text) }
}

pub fn read(bytes: &[u8]) -> Result<Edit> {
    let logged = match bytes {
        [b'{', ..] => serde_json::from_slice(bytes),
        _ => serde_json::from_slice(&inflate(bytes, u64::MAX).ok_or_else(unreadable)?),
    };
    let agent =
        |(species, x, y, id, attributes): LoggedAgent| Placement { id, species, at: Point { x, y }, attributes };
    Ok(match logged.map_err(|_| unreadable())? {
        Logged::Paint { brush, at } => {
            Edit::Paint { brush, at: at.into_iter().map(|(x, y)| Position { x, y }).collect() }
        }
        Logged::Params(params) => Edit::SetParams(with_rule(params, with_repeated_counts_joined)),
        Logged::Rules(text) => Edit::LoadRules(text.parse()?),
        Logged::Grid { width, cells } => Edit::LoadGrid(read_grid(width, &cells)?),
        Logged::Pattern { width, cells, rules, border } => Edit::LoadPattern {
            grid: read_grid(width, &cells)?,
            rules: rules.map(|text| text.parse()).transpose()?,
            border,
        },
        Logged::Plane { cells, rules, inverted } => Edit::LoadPlane {
            is_inverted: inverted,
            cells: Arc::new(
                unpack(&cells, u64::MAX).and_then(|cells| Quadtree::from_bytes(&cells)).ok_or_else(unreadable)?,
            ),
            rules: rules.map(|text| text.parse()).transpose()?,
        },
        Logged::Stamp { width, cells, x, y } => Edit::Stamp { cells: read_grid(width, &cells)?, at: Position { x, y } },
        Logged::Agents { agents, replace } => {
            Edit::PlaceAgents { agents: agents.into_iter().map(upgraded).map(agent).collect(), replace }
        }
        Logged::Placements { agents, replace } => {
            Edit::PlaceAgents { agents: agents.into_iter().map(agent).collect(), replace }
        }
        Logged::ChangeAgent { id, changes } => Edit::ChangeAgent { id, changes },
        Logged::RemoveAgent { id } => Edit::RemoveAgent { id },
        Logged::Randomize { density } => Edit::Randomize { density },
        Logged::Clear {} => Edit::Clear,
        Logged::Restart { seed } => Edit::Restart { seed },
        Logged::Snapshot(text) => Edit::Restore(Arc::new(snapshot::read_any_size(text.as_bytes())?)),
        Logged::Enter { species, owner, source, code } => Edit::Enter(Script { name: species, owner, source, code }),
        Logged::Remove { species } => Edit::Remove { species },
        Logged::Bench { species, why } => Edit::Bench { species, why },
    })
}

fn upgraded((species, x, y, walk_south, hunger, health): LoggedAgent1) -> LoggedAgent {
    let values = [
        ("walk_south", walk_south.map(AttributeValue::Truth)),
        ("hunger", hunger.map(AttributeValue::Whole)),
        ("health", health.map(AttributeValue::Real)),
    ];
    (species, x, y, None, values.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect())
}

/// The parameters, with their rule in another spelling. A rule file stays as it is, and so does a name, which may be
/// that of the file that the world has.
fn with_rule(mut params: Params, respell: fn(&str) -> Option<String>) -> Params {
    let is_notation = |rule: &&str| !RuleFile::is_name(rule.trim()) && !RuleFile::is_meant_by(rule);
    if let Some(rule) = params.get("rule").and_then(|rule| rule.as_str()).filter(is_notation).and_then(respell) {
        params.insert("rule".to_owned(), rule.into());
    }
    params
}

fn parsed(rule: &str) -> Option<String> {
    rule.parse::<Rules>().ok().map(|rules| rules.to_text())
}

/// A rule as world stores 1 and 2 meant it. They hold it as it was typed, and `B2a2` stood for `B2a` and `B2` together.
fn with_repeated_counts_joined(rule: &str) -> Option<String> {
    let rule = rule.to_lowercase().replace(char::is_whitespace, "");
    let is_in_counts = |symbol: char| symbol.is_ascii_digit() || "-cekainyqjrtwz".contains(symbol);
    let mut joined = String::new();
    for piece in rule.split_inclusive(|symbol| !is_in_counts(symbol)) {
        let (counts, end) = piece.split_at(piece.trim_end_matches(|symbol| !is_in_counts(symbol)).len());
        // Digits alone may be a number of states.
        let union = Counts::parse_each(counts).filter(|_| counts.parse::<u64>().is_err());
        joined += &(union.map_or_else(|| counts.to_owned(), |union| union.to_string()) + end);
    }
    parsed(&joined).filter(|meant| parsed(&rule).as_ref() != Some(meant))
}

fn read_grid(width: u32, cells: &str) -> Result<Grid> {
    unpack(cells, u64::MAX).and_then(|cells| Grid::from_cells(width, cells)).ok_or_else(unreadable)
}

fn unreadable() -> Refusal {
    Code::Internal.because("An edit in the history cannot be read.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule_of(logged: &[u8]) -> String {
        let Edit::SetParams(params) = read(logged).unwrap() else { panic!("it is another edit") };
        parsed(params["rule"].as_str().unwrap()).unwrap()
    }

    #[test]
    fn edits_of_one_agent_are_read_as_they_were_first_stored() {
        let changes = Params::from_iter([("x".to_owned(), 3.into()), ("health".to_owned(), 0.5.into())]);
        let stored = br#"{"change_agent":{"id":7,"changes":{"x":3,"health":0.5}}}"#;
        assert_eq!(read(stored), Ok(Edit::ChangeAgent { id: 7, changes }));
        assert_eq!(read(br#"{"remove_agent":{"id":7}}"#), Ok(Edit::RemoveAgent { id: 7 }));
    }

    #[test]
    fn a_stored_rule_keeps_the_meaning_that_it_had() {
        for (typed, meant) in [
            ("B2a2/S12", "B2/S12"),
            ("b2-a2-c / s1e1c2", "B2/S12"),
            ("B2-a/S12/C33", "B2-a/S12/C33"),
            ("345/2/44", "B2/S345/C44"),
            ("2x2;34 Life", "B36/S125;B34/S34"),
        ] {
            assert_eq!(rule_of(format!(r#"{{"params": {{"rule": "{typed}"}}}}"#).as_bytes()), meant);
        }
        let typed = Params::from_iter([("rule".to_owned(), "B2a2/S12".into())]);
        assert_eq!(rule_of(&write(&Edit::SetParams(typed))), "B2a/S12");
    }
}
