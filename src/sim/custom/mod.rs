//! A model that a user wrote. Its places, neighborhoods and layers are here, and its rules are in its file.
//!
//! Without an [`Interpreter`] it is dormant: it can be read and saved, and its ticks do nothing.

mod appearance;
mod declaration;
mod failure;
mod flaws;
mod layer;
mod neighborhood;
mod population;
mod program;
mod saved;
mod view;

use std::sync::Arc;

use appearance::Scale;
use declaration::DRAWN_LAYER;
pub use declaration::{Declaration, DeclaredBoard, DeclaredLayer, DeclaredParam, DeclaredSpecies, ModelFile};
pub use failure::ModelFailure;
pub use flaws::{Flaw, is_usable_name};
pub use layer::{Layer, Numbers};
pub use population::{Body, Kinds, Slot};
pub use program::{Board, Interpreter, Program, Task};
pub use saved::SavedProgram;

pub use super::agent::Arrival;
use super::agent::Ids;
use super::fingerprint::Fingerprint;
use super::model::{Agents, Details, Model, refuse_density};
use super::state::{Contents, damaged};
use super::{Agent, Attributes, Description, EventLog, Footprint, Grid, Name, Param, Params, Point, Rng, Shape};
use crate::limits::LIMITS;
use crate::refusal::Result;

/// The name under which a model's log is reported.
pub const REPORT: &str = "model";

/// A world of a model that a user wrote.
pub struct Custom {
    description: Arc<Description>,
    params: Params,
    /// The parameters that wait for a restart, as they were at the last one.
    started_with: Params,
    board: Board,
    /// Its file. The memory in it is out of date while `program` runs.
    saved: SavedProgram,
    interpreter: Option<Arc<dyn Interpreter>>,
    program: Option<Box<dyn Program>>,
}

impl Custom {
    /// Makes an empty world of a file whose declaration has been checked.
    pub fn new(file: ModelFile, interpreter: Option<Arc<dyn Interpreter>>) -> Self {
        let description = file.description();
        // The board gets its size with the first parameters, so that a default that is overridden takes no memory.
        let board = Board::new(file.declaration.clone(), Board::default().shape());
        let (params, saved) = (description.defaults.clone(), SavedProgram { file, ..SavedProgram::default() });
        Self { description, params, started_with: Params::new(), board, saved, interpreter, program: None }
    }

    /// Returns the place of the drawn layer, if there is any.
    fn drawn(&self) -> Option<usize> {
        let (layers, chosen) = (&self.board.declaration.layers, self.params.get(DRAWN_LAYER));
        layers.iter().position(|layer| chosen.is_none_or(|chosen| *chosen == layer.name))
    }

    fn perform(&mut self, task: Task, rng: &mut Rng) {
        match &self.program {
            Some(program) => program.perform(task, &mut self.board, rng),
            None => drop(self.board.population.bury()),
        }
    }

    /// Runs the file afresh. With a memory, it goes on from that.
    fn load_program(&mut self, memory: Option<&str>) {
        let SavedProgram { file, seed, .. } = &self.saved;
        self.program =
            self.interpreter.as_ref().map(|interpreter| interpreter.load(file, *seed, &mut self.board, memory));
        self.tell_params();
    }

    /// Gives the program the parameters that are in force. It never learns which layer is drawn.
    fn tell_params(&mut self) {
        let mut params = Params::from_iter(self.params.clone().into_iter().chain(self.started_with.clone()));
        params.shift_remove(DRAWN_LAYER);
        self.program.iter().for_each(|program| program.set_params(&mut self.board, &params));
    }

    /// Empties the board, and has the file set it up. The tick and the ids go on from these.
    fn set_up(&mut self, tick: u64, ids: Ids, rng: &mut Rng) {
        let waiting = self.description.params.iter().filter(|param| param.at_restart);
        self.started_with = waiting.map(|param| (param.name.clone(), self.params[&param.name].clone())).collect();
        self.program = None;
        self.board = Board { tick, ..Board::new(self.board.declaration.clone(), self.board.shape()) };
        self.board.population.ids = ids;
        (self.saved.seed, self.saved.memory) = ((rng.fraction() * LIMITS.exact_number as f64) as u64, "".into());
        self.load_program(None);
        self.perform(Task::Setup, rng);
    }

    fn slot_of(&self, agent: &Agent) -> Slot {
        let population = &self.board.population;
        population.on(agent.at).find(|&slot| population.body(slot).id == agent.id).expect("the agent lives")
    }

    fn kill_all(&mut self) {
        let population = &mut self.board.population;
        population.living(Kinds::ALL).into_iter().for_each(|slot| population.kill(slot));
    }

    fn saved_program(&self) -> SavedProgram {
        let memory =
            self.program.as_ref().map_or_else(|| self.saved.memory.clone(), |program| program.memory(&self.board));
        SavedProgram { memory, ..self.saved.clone() }
    }
}

fn shape_in(params: &Params) -> Shape {
    serde::Deserialize::deserialize(params).expect("every world has a checked width, height and border")
}

impl Model for Custom {
    fn set_params(&mut self, changes: &Params, rng: &mut Rng) -> Result<()> {
        let mut params = self.params.clone();
        for (name, value) in changes {
            params.insert(name.clone(), Param::named(name, &self.description.params)?.check(value)?);
        }
        self.board.reshape(shape_in(&params));
        if std::mem::replace(&mut self.params, params) != self.params {
            self.tell_params();
            self.perform(Task::Review, rng);
        }
        Ok(())
    }

    fn footprint(&self, changes: &Params, _: u64) -> Footprint {
        let params = self.params.clone().into_iter().chain(self.description.sure_changes(changes));
        Footprint::of_board(&self.board.declaration, shape_in(&params.collect()).cells() as u64)
    }

    fn check_start(&self) -> Result<()> {
        Ok(())
    }

    fn restart(&mut self, rng: &mut Rng) {
        self.set_up(0, Ids::default(), rng);
    }

    fn step(&mut self, tick: u64, rng: &mut Rng, log: Option<&mut EventLog>) {
        (self.board.tick, self.board.has_stopped) = (tick, false);
        self.perform(Task::Step(log), rng);
    }

    fn has_stopped(&self) -> bool {
        self.board.has_stopped
    }

    fn paint(&mut self, entry: usize, cells: &[Point], rng: &mut Rng) {
        if let Some(state) = entry.checked_sub(self.board.declaration.species.len()) {
            let drawn = self.drawn().expect("the legend's other entries are the drawn layer's states");
            cells.iter().for_each(|&at| self.board.layers[drawn].set(at, state as f64));
            return self.perform(Task::Review, rng);
        }
        let (attributes, free) =
            (Attributes::default(), Vec::from_iter(cells.iter().filter(|&&at| self.board.has_room(at))));
        let arrival =
            |&at| Arrival { id: self.board.population.ids.fresh(), species: entry, at, attributes: &attributes };
        let arrivals = free.into_iter().map(arrival).collect();
        self.add(arrivals, rng);
    }

    fn erase(&mut self, cells: &[Point], rng: &mut Rng) {
        let drawn = self.drawn();
        for &at in cells {
            let agents = Vec::from_iter(self.board.population.on(at));
            agents.iter().for_each(|&slot| self.board.population.kill(slot));
            drawn.into_iter().filter(|_| agents.is_empty()).for_each(|drawn| self.board.layers[drawn].set(at, 0.0));
        }
        self.perform(Task::Review, rng);
    }

    fn clear(&mut self, rng: &mut Rng) {
        self.kill_all();
        self.board.layers.iter_mut().for_each(|layer| layer.fill(0.0));
        self.perform(Task::Review, rng);
    }

    fn randomize(&mut self, density: Option<f64>, rng: &mut Rng) -> Result<()> {
        refuse_density(density).map(|()| self.set_up(self.board.tick, self.board.population.ids, rng))
    }

    fn load_grid(&mut self, grid: &Grid, rng: &mut Rng) {
        let Some(drawn) = self.drawn() else { return };
        let declared = &self.board.declaration.layers[drawn];
        let scale = (!declared.has_states()).then(|| Scale::of(declared));
        for at in self.board.shape().points() {
            self.board.layers[drawn].set(at, scale.map_or(grid[at].into(), |scale| scale.number_of(grid[at])));
        }
        self.perform(Task::Review, rng);
    }

    /// Ids are a part of it here, since a model can read them. Colors are not.
    fn fingerprint(&self, print: &mut Fingerprint) {
        let (SavedProgram { file, seed, memory }, mut agents) =
            (self.saved_program(), saved::table_of(&self.board.population));
        agents.columns.remove("color");
        print.bytes(&*file.source);
        print.number(seed);
        print.bytes(&*memory);
        print.bytes(serde_json::Value::from(self.started_with.clone()).to_string());
        print.number(agents.last_id);
        agents.columns.values().for_each(|column| print.bytes(column));
        self.board.layers.iter().for_each(|layer| print.bytes(layer.to_bytes()));
    }

    fn save(&self) -> Contents {
        saved::save(&self.board, &self.started_with, self.saved_program())
    }

    fn restore(&mut self, contents: &Contents) -> Result<()> {
        self.saved = contents.program.clone().ok_or_else(|| damaged("its model's file is missing"))?;
        for (name, value) in saved::restore(&mut self.board, contents)? {
            let value = Param::named(&name, &self.description.params).and_then(|param| param.check(&value));
            self.started_with.insert(name, value.map_err(|why| damaged(why.detail.trim_end_matches('.')))?);
        }
        let memory = self.saved.memory.clone();
        if !memory.is_empty() {
            self.load_program(Some(&memory));
        }
        Ok(())
    }

    fn agents(&mut self) -> Option<&mut dyn Agents> {
        if self.description.takes_agents { Some(self) } else { None }
    }

    fn details(&self) -> Option<&dyn Details> {
        Some(self)
    }
}

impl Agents for Custom {
    fn species(&self) -> Vec<Name> {
        self.board.declaration.species.iter().map(|species| species.name.clone().into()).collect()
    }

    fn check(&self, _: usize, _: &Attributes) -> Result<()> {
        Ok(())
    }

    fn ids(&mut self) -> &mut Ids {
        &mut self.board.population.ids
    }

    fn add(&mut self, arrivals: Vec<Arrival>, rng: &mut Rng) {
        self.perform(Task::Add(&arrivals), rng);
    }

    fn change(&mut self, agent: &Agent, to: Point, attributes: &Attributes, rng: &mut Rng) -> Result<()> {
        let slot = self.slot_of(agent);
        if to != agent.at {
            self.board.population.move_to(slot, to);
        }
        self.perform(Task::Change(slot, attributes), rng);
        Ok(())
    }

    fn remove(&mut self, agent: &Agent, rng: &mut Rng) {
        let slot = self.slot_of(agent);
        self.board.population.kill(slot);
        self.perform(Task::Review, rng);
    }

    /// The dead are buried when the new agents have come, so that `stats()` never sees the board in between.
    fn remove_all(&mut self, _: &mut Rng) {
        self.kill_all();
    }
}
