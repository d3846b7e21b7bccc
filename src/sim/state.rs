//! A world at rest: plain values and columns of bytes, independent of any model's layout in memory.
//!
//! Snapshot files hold exactly this, so what a model writes here it must read for good. A state may
//! come from anywhere, and is trusted with nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::agent::Ids;
use super::custom::{Custom, ModelFile, SavedProgram};
use super::life::{EndlessLife, Life, Rules};
use super::model::Model;
use super::script::{SavedScript, Script};
use super::{Description, Grid, ModelName, Params, Point, Rng, Shape, World};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result, quoted};

/// Columns of bytes, by name.
pub type Columns = BTreeMap<String, Vec<u8>>;

/// A world at rest, as plain values. A snapshot is a state in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub model: ModelName,
    pub params: Params,
    pub seed: u64,
    pub tick: u64,
    pub generator: [u8; 32],
    pub contents: Contents,
}

/// The part of a state that its model writes and reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    /// The little that is neither a cell nor an agent.
    pub facts: Params,
    pub cells: Columns,
    pub agents: AgentTable,
    pub scripts: Vec<SavedScript>,
    /// The file of a model that a user wrote.
    pub program: Option<SavedProgram>,
    /// The rule file that a Life world's `rule` parameter names.
    pub rule_file: Option<Rules>,
}

/// A state's agents, as named columns of numbers.
///
/// A column has the lowest byte of every agent's number, then the next byte of each, and so on for as long as any
/// number needs. That is small, and deflates well.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentTable {
    pub count: usize,
    pub last_id: u64,
    pub columns: Columns,
}

impl State {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        const REST: usize = 4096;
        let Contents { facts, cells, agents, scripts, program, rule_file } = &self.contents;
        let rule_file = rule_file.as_ref().and_then(Rules::file).map_or(0, |file| file.text().len());
        let program = program.as_ref().map_or(0, |program| program.file.source.len() + program.memory.len());
        let scripts = scripts.iter().map(|saved| {
            size_of_val(saved)
                + saved.script.source.len()
                + saved.script.code.as_deref().map_or(0, str::len)
                + saved.memory.len()
        });
        // Critters lists its glyphs here, and each critter may have its own.
        let listed = facts.values().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        let texts: usize = listed.map(|text| size_of::<Value>() + text.len()).sum();
        REST + texts
            + program
            + rule_file
            + cells.values().chain(agents.columns.values()).map(Vec::len).chain(scripts).sum::<usize>()
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.contents.scripts.iter().map(|saved| &saved.script)
    }

    /// The file of its model, if a user wrote that.
    pub fn model_file(&self) -> Option<&ModelFile> {
        self.contents.program.as_ref().map(|program| &program.file)
    }

    /// Makes an empty model of its kind. It is refused if its file's declaration is not sound.
    pub fn blank(&self) -> Result<Box<dyn Model>> {
        ensure(
            self.model_file().is_some() == (self.model == ModelName::Custom),
            "its model and its file do not go together",
        )?;
        if let Some(rules) = &self.contents.rule_file {
            let name = self.params.get("rule").and_then(Value::as_str).unwrap_or_default();
            ensure(self.model == ModelName::Life && rules.is_file_called(name), "its rule file is not its rule")?;
        }
        if self.model == ModelName::Life && self.params.get("border").is_some_and(|border| border == "endless") {
            return Ok(Box::new(EndlessLife::blank(self.contents.rule_file.as_ref())?));
        } else if let Some(rules) = &self.contents.rule_file {
            return Ok(Box::new(Life::with_rule_file(rules)));
        }
        let Some(file) = self.model_file() else { return Ok(self.model.blank()) };
        ensure(file.source.len() <= LIMITS.script_bytes, "its model's file is too large")?;
        file.declaration.check().map_err(|flaw| damaged(flaw.message.trim_end_matches('.')))?;
        Ok(Box::new(Custom::new(file.clone(), None)))
    }

    pub fn description(&self) -> Arc<Description> {
        self.blank().map_or_else(|_| self.model.description(), |blank| blank.description().clone())
    }

    /// Gives the state other random numbers from here on.
    pub fn reseed(&mut self, seed: u64) {
        (self.seed, self.generator) = (seed, Rng::new(seed).state());
    }
}

/// Returns the refusal for a state that cannot be restored.
pub fn damaged(why: impl std::fmt::Display) -> Refusal {
    Code::BadSnapshot.because(format!("The snapshot is damaged: {why}."))
}

/// Refuses a state as damaged unless a check holds.
pub fn ensure(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}

impl World {
    pub fn save(&self) -> State {
        let (model, contents) = (self.description().model, self.model.save());
        State { model, params: self.params(), seed: self.seed, tick: self.tick, generator: self.rng.state(), contents }
    }

    /// Restores a world. Users' species are dormant in it, so it can be read and saved, but must not be stepped.
    pub fn restore(state: &State) -> Result<Self> {
        Self::restore_into(state.blank()?, state)
    }

    /// Restores a world into a blank model, which may have an interpreter for users' species.
    pub fn restore_into(mut model: Box<dyn Model>, state: &State) -> Result<Self> {
        ensure(state.contents.scripts.is_empty() || model.description().takes_scripts, "its model takes no scripts")?;
        ensure(
            state.seed < LIMITS.exact_number && state.tick <= LIMITS.exact_number,
            "its seed or its tick is too large",
        )?;
        let rng = Rng::from_state(state.generator).ok_or_else(|| damaged("its generator is all zeros"))?;
        let params = model.set_params(&state.params, &mut rng.clone());
        params.map_err(|why| damaged(why.detail.trim_end_matches('.')))?;
        model.restore(&state.contents)?;
        Ok(Self { model, rng, seed: state.seed, tick: state.tick })
    }
}

impl Contents {
    pub fn facts<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.facts).map_err(damaged)
    }

    /// The named layers of cells, where present. Each must have this length, and there may be no other.
    pub fn layers<const N: usize>(&self, names: [&str; N], length: usize) -> Result<[Option<&[u8]>; N]> {
        match self.cells.iter().find(|(name, bytes)| !names.contains(&name.as_str()) || bytes.len() != length) {
            Some((name, _)) => Err(damaged(format!("its cells {} do not suit its model and size", quoted(name)))),
            None => Ok(names.map(|name| self.cells.get(name).map(Vec::as_slice))),
        }
    }
}

impl AgentTable {
    /// Starts a table with the columns that every model has.
    pub fn new<T>(agents: &[T], ids: Ids, identify: impl Fn(&T) -> (u64, Point)) -> Self {
        Self { count: agents.len(), last_id: ids.last, columns: Columns::new() }
            .with("id", agents.iter().map(|agent| identify(agent).0))
            .with("x", agents.iter().map(|agent| identify(agent).1.x))
            .with("y", agents.iter().map(|agent| identify(agent).1.y))
    }

    /// Adds a column, with a number for each agent.
    pub fn with(mut self, name: &str, numbers: impl Iterator<Item: Into<u64>>) -> Self {
        let numbers: Vec<u64> = numbers.map(Into::into).collect();
        let width = numbers.iter().fold(1, |used, number| used | number).ilog2() as usize / 8 + 1;
        let mut column = Vec::with_capacity(width * numbers.len());
        for byte in 0..width {
            column.extend(numbers.iter().map(|number| (number >> (8 * byte)) as u8));
        }
        self.columns.insert(name.to_owned(), column);
        self
    }

    /// Reads a column, whose numbers must all be below `bound`.
    pub fn column(&self, name: &str, bound: impl Into<u64>) -> Result<Vec<u64>> {
        let bytes = self.columns.get(name).ok_or_else(|| damaged(format!("its agents have no {name}")))?;
        let is_whole = (1..=8).any(|width| self.count.checked_mul(width) == Some(bytes.len()));
        ensure(is_whole, &format!("it does not have one {name} for each agent"))?;
        let mut numbers = vec![0; self.count];
        for (place, bytes) in bytes.chunks(self.count.max(1)).enumerate() {
            numbers.iter_mut().zip(bytes).for_each(|(number, &byte)| *number |= u64::from(byte) << (8 * place));
        }
        let bound = bound.into();
        ensure(numbers.iter().all(|&number| number < bound), &format!("an agent's {name} is out of range"))?;
        Ok(numbers)
    }

    /// Reads each agent's id and cell, and checks that no two agents share either.
    pub fn identities(&self, shape: Shape) -> Result<(Ids, Vec<(u64, Point)>)> {
        ensure(self.count <= shape.cells(), "it has more agents than cells")?;
        let (ids, agents) = self.ids_and_cells(shape)?;
        let mut taken: Grid<bool> = Grid::new(shape.size());
        ensure(agents.iter().all(|&(_, at)| !std::mem::replace(&mut taken[at], true)), "two agents have one cell")?;
        Ok((ids, agents))
    }

    /// As [`Self::identities`], for agents that may share a cell.
    pub fn ids_and_cells(&self, shape: Shape) -> Result<(Ids, Vec<(u64, Point)>)> {
        ensure(self.last_id < LIMITS.exact_number, "its last id is too large")?;
        let ids = self.column("id", self.last_id + 1)?;
        let mut sorted = ids.clone();
        sorted.sort_unstable();
        ensure(sorted.is_sorted_by(|one, next| one < next), "two agents have one id")?;

        let cells = self.column("x", shape.width)?.into_iter().zip(self.column("y", shape.height)?);
        let agents: Vec<_> = ids.into_iter().zip(cells.map(|(x, y)| Point { x: x as u32, y: y as u32 })).collect();
        Ok((Ids { last: self.last_id }, agents))
    }
}
