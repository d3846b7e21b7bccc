//! A world that runs in a script process. Here there is only a plain view of it, which each answer replaces.
//!
//! When a species stalls, crashes or runs out of memory, the world goes back to its last whole tick, and the caller is
//! told to bench that species. At a mistake of a user's model it goes back alike, and the run is over.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::child::process::{ChildError, keeps_dying};
use super::child::protocol::{ChildAnswer, ChildTask};
use super::child::recovery::RecoveringProcess;
use super::{Advance, Applied, Benching, Goal, ModelFailure, Stopped};
use crate::refusal::{Code, Refusal, Result};
use crate::script::{Fault, Mode, Reports};
use crate::sim::custom::ModelFile;
use crate::sim::state::damaged;
use crate::sim::{Edit, EventLog, PlainView, Script, State, Viewable, World};

/// The longest batch. The process reads its pipe between batches, and so notices when its parent has gone.
const LONGEST_BATCH: Duration = Duration::from_millis(100);
/// The shortest batch. Each ends with sending the whole view, which must not take much of the time.
const SHORTEST_BATCH: Duration = Duration::from_millis(20);

/// A world in a script process.
pub struct Confined {
    pub view: PlainView,
    /// The process is in a cell because saving and hashing take `&self`, and still talk to it.
    process: RefCell<RecoveringProcess>,
}

/// The places that collect what ticks produce: rows of stats, events, scripts' reports, and a model's mistake.
pub struct Listeners<'a> {
    pub rows: Option<&'a mut Vec<f64>>,
    pub log: Option<&'a mut EventLog>,
    pub reports: &'a mut Reports,
    pub failure: &'a mut Option<ModelFailure>,
}

impl Listeners<'_> {
    fn task(&self, goal: Goal, time: Duration) -> ChildTask {
        ChildTask::Advance { goal, time, has_rows: self.rows.is_some(), log: self.log.as_deref().map(EventLog::sequel) }
    }
}

impl From<&Fault> for Benching {
    fn from(Fault { species, mistake, .. }: &Fault) -> Self {
        Self { species: species.clone(), why: mistake.to_string() }
    }
}

impl Confined {
    /// Prepares to run `state` in a script process. `world` is that state as restored here, and gives the first view.
    pub fn new(state: State, world: &World) -> Self {
        Self { view: PlainView::of(world), process: RefCell::new(RecoveringProcess::new(state)) }
    }

    /// Prepares to restart a world whose scripts have never run.
    pub fn awaiting_start(world: &World) -> Self {
        let mut confined = Self::new(world.save(), world);
        confined.process.get_mut().awaits_start = true;
        confined
    }

    /// Refuses a state whose scripts do not load.
    pub fn verify(&self) -> Result<()> {
        match self.process.borrow_mut().verify() {
            Err(ChildError::Fault(Fault { species, mistake, .. })) => {
                Err(damaged(format!("{species} does not load: {}", mistake.to_string().trim_end_matches('.'))))
            }
            verified => verified.map_err(Refusal::from),
        }
    }

    /// Plays toward the goal for about `time`, in batches. It stops short before a species' fault.
    pub fn advance(&mut self, mode: Mode, goal: &mut Goal, time: Duration, mut to: Listeners) -> Result<Advance> {
        let unsaveable = self.process.get_mut().blamed().cloned();
        if let Some(fault) = unsaveable.filter(|_| self.model_file().is_some() && !mode.is_lenient) {
            return Ok(self.end_at(&fault, to));
        }
        let started = Instant::now();
        while goal.ticks_left > 0 {
            let (first, batch) = (self.view.tick, time.saturating_sub(started.elapsed()));
            let task = to.task(goal.clone(), batch.clamp(SHORTEST_BATCH, LONGEST_BATCH));
            let (mut answer, fault) = match self.process.get_mut().ask(mode, task) {
                Err(ChildError::Fault(fault)) if !mode.is_lenient => (self.play_up_to(&fault, &to)?, Some(fault)),
                answer => (answer?, None),
            };
            if let Some(rows) = &mut to.rows {
                rows.append(&mut answer.rows);
            }
            if let Some((log, sequel)) = to.log.as_mut().zip(answer.log.take()) {
                log.join(sequel);
            }
            let stopped = self.take_in(mode, answer, to.reports)?.stopped;
            goal.ticks_left -= self.view.tick - first;
            if let Some(fault) = fault {
                return Ok(self.end_at(&fault, to));
            }
            if stopped.is_some() || started.elapsed() >= time {
                return Ok(Advance { stopped, benching: None });
            }
        }
        Ok(Advance { stopped: Some(Stopped::Ticks), benching: None })
    }

    /// Says what follows from a fault: a species is benched, and a model's run is over.
    fn end_at(&self, fault: &Fault, to: Listeners) -> Advance {
        if self.model_file().is_none() {
            return Advance { stopped: None, benching: Some(fault.into()) };
        }
        let report = to.reports.entry(fault.species.clone()).or_default();
        fault.log.iter().for_each(|line| report.add_line(line.tick, &line.text));
        *to.failure = Some(fault.into());
        Advance { stopped: Some(Stopped::Error), benching: None }
    }

    /// Plays the ticks before a fault once more.
    fn play_up_to(&mut self, fault: &Fault, to: &Listeners) -> Result<Box<ChildAnswer>> {
        let task = to.task(Goal::ticks(fault.tick.saturating_sub(self.view.tick)), Duration::MAX);
        self.process.get_mut().ask(Mode::LENIENT, task).map_err(Refusal::from)
    }

    /// Applies an edit. A model that faults refuses it, and so does a species that it enters. Any other species must be
    /// benched first.
    pub fn apply(&mut self, mode: Mode, edit: &Edit, reports: &mut Reports) -> Result<Applied> {
        let entered = if let Edit::Enter(script) = edit { Some(&script.name) } else { None };
        match self.process.get_mut().ask(mode, ChildTask::Apply(edit.clone())) {
            Ok(answer) => {
                if let Some(species) = entered {
                    reports.remove(species);
                }
                Ok(Applied::Done(self.take_in(mode, answer, reports)?.notes))
            }
            Err(ChildError::Fault(fault)) if entered == Some(&fault.species) || self.model_file().is_some() => {
                Err(fault.mistake.refusal())
            }
            Err(ChildError::Fault(fault)) if !mode.is_lenient => Ok(Applied::BenchFirst((&fault).into())),
            Err(failure) => Err(failure.into()),
        }
    }

    /// Takes the view and the reports out of an answer, and returns the rest.
    fn take_in(&mut self, mode: Mode, mut answer: Box<ChildAnswer>, reports: &mut Reports) -> Result<Box<ChildAnswer>> {
        self.view = answer.view.take().ok_or_else(keeps_dying)?;
        for (species, report) in std::mem::take(&mut answer.reports) {
            reports.entry(species).or_default().join(report);
        }
        // The world has moved on, whatever becomes of this. A failure shows at the next request.
        let _ = self.process.get_mut().save_if_due(mode);
        Ok(answer)
    }

    /// Returns the world for this process to run, once its last script has gone.
    pub fn without_scripts(&self, mode: Mode) -> Option<World> {
        let view: &dyn Viewable = &self.view;
        (view.script_count() == 0 && self.model_file().is_none())
            .then(|| World::restore(&self.save(mode).ok()?).ok())?
    }

    pub fn save(&self, mode: Mode) -> Result<State> {
        let saved = self.process.borrow_mut().save_or_blame(mode)?.cloned();
        saved.map_err(|Fault { species, mistake, .. }| match self.model_file() {
            Some(_) => Refusal { code: Code::Unsaveable, ..mistake.refusal() },
            None => Code::Unsaveable.because(format!("The memory of {species} cannot be saved. {mistake}")),
        })
    }

    pub fn unsaveable_species(&self) -> Option<Benching> {
        self.process.borrow().blamed().filter(|_| self.model_file().is_none()).map(Benching::from)
    }

    /// Returns the world's hash. If a species' memory cannot be saved, it is the hash of the view alone.
    pub fn hash(&self, mode: Mode) -> Result<String> {
        match self.process.borrow_mut().save(mode)? {
            Ok(state) => Ok(World::restore(state)?.hash()),
            Err(_) => Ok(self.view.hash()),
        }
    }

    /// Writes what each species costs into the reports, and returns one that has stayed too slow.
    pub fn review_costs(&self, reports: &mut Reports) -> Option<Benching> {
        let costs = &self.process.borrow().costs;
        reports.values_mut().for_each(|report| report.ms_per_tick = None);
        for (species, cost) in costs.ms_per_tick() {
            reports.entry(species.clone()).or_default().ms_per_tick = Some(cost);
        }
        costs.too_slow().filter(|_| self.model_file().is_none())
    }

    pub fn script(&self, species: &str) -> Option<Script> {
        self.process.borrow().script(species)
    }

    pub fn model_file(&self) -> Option<ModelFile> {
        self.process.borrow().model_file().cloned()
    }

    /// Asks the process for something that the view does not have.
    pub fn read(&self, mode: Mode, task: ChildTask) -> Result<Box<ChildAnswer>> {
        self.process.borrow_mut().ask(mode, task).map_err(Refusal::from)
    }
}
