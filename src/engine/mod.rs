//! A world to run. Callers hold an [`Engine`], and only it knows in which process the world runs.
//!
//! So it ticks in batches, and whatever changes or saves the world can fail. Reading it cannot.

mod child;
mod confined;
mod model;
mod ticks;

use std::time::Duration;

pub use child::main::serve_scripts;
pub use child::process::{COMMAND as SCRIPT_COMMAND, compiled_for, run_scripts_with, try_out};
use child::protocol::ChildTask;
use confined::{Confined, Listeners};
pub use model::{ModelFindings, declare, try_model};
pub use ticks::{Goal, Stopped};

use crate::formats::picture::Scene;
use crate::formats::preset::Preset;
use crate::limits::LIMITS;
use crate::names;
use crate::refusal::{Code, Result};
use crate::script::Mode;
pub use crate::script::Reports;
pub use crate::sim::custom::ModelFailure;
use crate::sim::custom::ModelFile;
use crate::sim::{
    Agent, Condition, Edit, EventLog, Footprint, Notes, Params, Position, Script, State, Viewable, World,
};

/// A world, wherever it runs.
pub struct Engine {
    backend: Backend,
    /// Whether it plays what has been played before. Then no species is benched.
    pub is_replaying: bool,
    /// Whether it runs a practice world. A class has many of those, so their species get less memory.
    pub is_practice: bool,
    /// While there is a log, the ticks' events are added to it.
    pub log: Option<EventLog>,
    /// What users' species have logged and done wrong.
    pub reports: Reports,
    /// The mistake at which a user's model has stopped, until it is played or edited again.
    pub failure: Option<ModelFailure>,
    /// The most memory that a user's model or a plane may take, if that is less than its own budget.
    pub memory_cap: Option<usize>,
}

/// Where a world runs.
enum Backend {
    /// In this process.
    Local(World),
    /// In a script process, for as long as it has users' scripts.
    Confined(Box<Confined>),
}

/// A species that must be benched before its world can go on, and why.
///
/// When that happens depends on the machine. So it is the caller who benches, and a timeline logs that as an edit.
#[derive(Clone, Debug, PartialEq)]
pub struct Benching {
    pub species: String,
    pub why: String,
}

/// How a batch of ticks ended.
pub struct Advance {
    /// Why the whole run is over, if it is.
    pub stopped: Option<Stopped>,
    pub benching: Option<Benching>,
}

/// What came of an edit that was not refused.
pub enum Applied {
    Done(Notes),
    /// Nothing was changed, since a species went wrong during the edit.
    BenchFirst(Benching),
}

impl From<Benching> for Edit {
    fn from(Benching { species, why }: Benching) -> Self {
        Self::Bench { species, why }
    }
}

impl Applied {
    /// The edit's notes, for a caller that benches nobody.
    pub fn or_refused(self) -> Result<Notes> {
        match self {
            Self::Done(notes) => Ok(notes),
            Self::BenchFirst(Benching { species, why }) => {
                Err(Code::BadScript.because(format!("{species} must be benched first. {why}")))
            }
        }
    }
}

/// Picks a seed for a caller that gave none. It is short, so that it is easy to copy.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

/// Returns the parameters that these edits set. A user's model takes no other edit before its start.
fn params_set_by(edits: &[Edit]) -> Result<Params> {
    let mut params = Params::new();
    for edit in edits {
        let Edit::SetParams(changes) = edit else {
            return Err(Code::NotInModel.because("Only parameters can be set before this model starts."));
        };
        params.extend(changes.clone());
    }
    Ok(params)
}

impl Engine {
    /// Starts a preset, after `overrides` have changed its parameters.
    pub fn start(preset: &Preset, overrides: &[Edit], seed: u64) -> Result<Self> {
        if let Some(source) = &preset.source {
            return Self::start_model(&declare(source.clone())?, &params_set_by(overrides)?, seed, None);
        }
        let mut world = World::new(preset.model.blank(), &preset.params, seed)?;
        // Cleared first, since a new rule may not hold the cells that the preset starts with.
        for edit in [&Edit::Clear].into_iter().chain(overrides) {
            world.apply(edit)?;
        }
        let mut engine = Self::of(match world.script_count() {
            0 => Backend::Local(world),
            _ => Backend::Confined(Box::new(Confined::awaiting_start(&world))),
        });
        engine.apply(&Edit::Restart { seed })?;
        Ok(engine)
    }

    fn of(backend: Backend) -> Self {
        Self {
            backend,
            is_replaying: false,
            is_practice: false,
            log: None,
            reports: Reports::new(),
            failure: None,
            memory_cap: None,
        }
    }

    /// Makes an engine that will run `state` in a script process. `world` is that state as restored here.
    fn confining(state: State, world: &World) -> Self {
        Self::of(Backend::Confined(Box::new(Confined::new(state, world))))
    }

    /// Restores a state that this program saved. No process is started until the world moves.
    pub fn restore(state: &State) -> Result<Self> {
        let world = World::restore(state)?;
        let has_scripts = world.script_count() > 0 || state.model_file().is_some();
        Ok(if has_scripts { Self::confining(state.clone(), &world) } else { Self::of(Backend::Local(world)) })
    }

    /// Restores a state from outside. Its scripts are loaded at once, to check that they load.
    pub fn open(state: &State) -> Result<Self> {
        let engine = Self::restore(state)?;
        engine.confined().map(Confined::verify).transpose()?;
        Ok(engine)
    }

    /// Saves the world. It fails as `Unsaveable` if a species remembers what cannot be saved. See
    /// [`Self::unsaveable_species`].
    pub fn save(&self) -> Result<State> {
        match &self.backend {
            Backend::Local(world) => Ok(world.save()),
            Backend::Confined(confined) => confined.save(self.mode()),
        }
    }

    /// The species that has made a save fail since the world last moved.
    pub fn unsaveable_species(&self) -> Option<Benching> {
        self.confined()?.unsaveable_species()
    }

    /// Checks how far a user asks to run. A condition needs each tick, unless `every` says otherwise.
    pub fn goal(&self, ticks: u64, until: Option<&str>, every: Option<u64>) -> Result<Goal> {
        let left = LIMITS.exact_number - self.tick();
        if ticks > left {
            return Err(Code::BadRequest.because(format!("Ticks end at 2^53, so {left} are left, not {ticks}.")));
        } else if every == Some(0) {
            return Err(Code::BadRequest.because("every must be at least 1."));
        }
        let mut goal = Goal::ticks(ticks);
        goal.until = until.map(|text| Condition::parse(text, &self.world().stats())).transpose()?;
        goal.every = every.or(until.and(Some(1)));
        Ok(goal)
    }

    /// Returns what the world has noticed in its latest ticks, once.
    pub fn take_note(&mut self) -> Option<String> {
        if let Backend::Local(world) = &mut self.backend { world.take_note() } else { None }
    }

    /// Runs toward the goal for about `time`, and says why if the run is over. A bounded world plays at least one tick.
    ///
    /// It benches species by itself. With `rows`, it appends a [`Self::row`] for each of the goal's looks.
    pub fn advance(
        &mut self,
        goal: &mut Goal,
        time: Duration,
        mut rows: Option<&mut Vec<f64>>,
    ) -> Result<Option<Stopped>> {
        loop {
            let Advance { stopped, benching } = self.play(goal, time, rows.as_deref_mut())?;
            let Some(benching) = benching else { return Ok(stopped) };
            self.try_apply(&benching.into())?.or_refused()?;
        }
    }

    /// As [`Self::advance`], but stops short where a species must be benched, and leaves that to the caller.
    ///
    /// Only here is a species benched for staying slow, since only a caller with a log can replay that.
    pub fn try_advance(&mut self, goal: &mut Goal, time: Duration, rows: Option<&mut Vec<f64>>) -> Result<Advance> {
        let mut advance = self.play(goal, time, rows)?;
        if let Backend::Confined(confined) = &self.backend
            && !self.is_replaying
        {
            let too_slow = confined.review_costs(&mut self.reports);
            advance.benching = advance.benching.or(too_slow);
        }
        Ok(advance)
    }

    fn play(&mut self, goal: &mut Goal, time: Duration, rows: Option<&mut Vec<f64>>) -> Result<Advance> {
        let (mode, log) = (self.mode(), self.log.as_mut());
        self.failure = None;
        match &mut self.backend {
            Backend::Confined(confined) => confined.advance(
                mode,
                goal,
                time,
                Listeners { rows, log, reports: &mut self.reports, failure: &mut self.failure },
            ),
            Backend::Local(world) => {
                let is_large = !world.is_endless() && world.shape().cells() > LIMITS.one_core_cells;
                let play = || ticks::play(world, goal, time, rows, log, mode, |_| {});
                // A whole batch goes into the pool: entering it for each tick would cost what the other cores gain.
                Ok(Advance { stopped: if is_large { rayon::scope(|_| play()) } else { play() }, benching: None })
            }
        }
    }

    /// Makes an edit, and first benches any species that goes wrong during it.
    pub fn apply(&mut self, edit: &Edit) -> Result<Notes> {
        loop {
            match self.try_apply(edit)? {
                Applied::Done(notes) => return Ok(notes),
                Applied::BenchFirst(benching) => self.try_apply(&benching.into())?.or_refused()?,
            };
        }
    }

    /// As [`Self::apply`], but leaves benching to the caller.
    pub fn try_apply(&mut self, edit: &Edit) -> Result<Applied> {
        if let Edit::Restore(state) = edit {
            let restored = if self.is_replaying { Self::restore(state) } else { Self::open(state) }?;
            (self.backend, self.reports, self.failure) = (restored.backend, restored.reports, None);
            return Ok(Applied::Done(Notes::new()));
        }
        let mode = self.mode();
        match &mut self.backend {
            Backend::Local(world) if matches!(edit, Edit::Enter(_)) && world.description().takes_scripts => {
                let mut confined = Confined::new(world.save(), world);
                let applied = confined.apply(mode, edit, &mut self.reports)?;
                self.backend = Backend::Confined(Box::new(confined));
                Ok(applied)
            }
            Backend::Local(world) => world.apply(edit).map(Applied::Done),
            Backend::Confined(confined) => {
                let applied = confined.apply(mode, edit, &mut self.reports)?;
                self.failure = None;
                if let Some(world) = confined.without_scripts(mode) {
                    self.backend = Backend::Local(world);
                }
                Ok(applied)
            }
        }
    }

    fn confined(&self) -> Option<&Confined> {
        if let Backend::Confined(confined) = &self.backend { Some(confined) } else { None }
    }

    fn mode(&self) -> Mode {
        Mode {
            is_lenient: self.is_replaying,
            is_practice: self.is_practice,
            memory_cap: self.memory_cap,
            ..Mode::default()
        }
    }

    /// All that can be read of the world as it is now.
    pub fn world(&self) -> &dyn Viewable {
        match &self.backend {
            Backend::Local(world) => &**world,
            Backend::Confined(confined) => &confined.view,
        }
    }

    pub fn tick(&self) -> u64 {
        match &self.backend {
            Backend::Local(world) => world.tick(),
            Backend::Confined(confined) => confined.view.tick,
        }
    }

    pub fn seed(&self) -> u64 {
        match &self.backend {
            Backend::Local(world) => world.seed(),
            Backend::Confined(confined) => confined.view.seed,
        }
    }

    /// Returns the world's hash, which is the same on every machine.
    pub fn hash(&self) -> Result<String> {
        match &self.backend {
            Backend::Local(world) => Ok(world.hash()),
            Backend::Confined(confined) => confined.hash(self.mode()),
        }
    }

    /// The value of each stat.
    pub fn counts(&self) -> Vec<f64> {
        let mut counts = Vec::new();
        self.world().count(&mut counts);
        counts
    }

    /// Appends the tick, then [`Self::counts`].
    pub fn row(&self, rows: &mut Vec<f64>) {
        rows.push(self.tick() as f64);
        self.world().count(rows);
    }

    /// Appends [`Self::row`] after a batch of ticks, unless its last look was at the present tick.
    pub fn end_rows(&self, rows: &mut Vec<f64>) {
        let last = rows.len().checked_sub(1 + self.world().stats().len());
        if last.is_none_or(|last| rows[last] != self.tick() as f64) {
            self.row(rows);
        }
    }

    pub fn footprint(&self) -> Footprint {
        Footprint::of(self.world())
    }

    /// Draws the whole world, in blocks of cells that are large enough to fit into this many pixels a side.
    pub fn scene(&self, pixels: u32) -> Scene {
        Scene::of(self.world(), pixels)
    }

    /// The source of a user's species that is in the world.
    pub fn script(&self, species: &str) -> Option<Script> {
        let member = self.world().roster()?.into_iter().find(|member| names::are_alike(&member.name, species))?;
        self.confined()?.script(&member.name).filter(|_| !member.is_built_in)
    }

    /// What a script's agent remembers, for people to read.
    pub fn fields(&self, id: u64) -> Option<Params> {
        self.confined()?.read(self.mode(), ChildTask::Fields(id)).ok()?.fields
    }

    /// The file of the world's model, if a user wrote that.
    pub fn model_file(&self) -> Option<ModelFile> {
        self.confined()?.model_file()
    }

    /// The agents in acting order, with all their attributes. The view of a user's model has none.
    pub fn agents(&self) -> Result<Vec<Agent>> {
        let Some(confined) = self.confined().filter(|_| self.model_file().is_some()) else {
            return Ok(self.world().agents());
        };
        let attributes = confined.read(self.mode(), ChildTask::Attributes)?.attributes;
        let with_fields = |(agent, attributes)| Agent { attributes, looks: None, ..agent };
        Ok(self
            .world()
            .each_agent()
            .zip(attributes.into_iter().chain(std::iter::repeat_with(Default::default)))
            .map(with_fields)
            .collect())
    }

    /// Each layer's exact value in a cell, if the world is of a user's model.
    pub fn layers_at(&self, at: Position) -> Params {
        let confined = self.confined().filter(|_| self.model_file().is_some());
        confined
            .zip(self.world().shape().locate(at).ok())
            .and_then(|(confined, at)| confined.read(self.mode(), ChildTask::LayersAt(at)).ok()?.fields)
            .unwrap_or_default()
    }
}
