//! A world in a script process, and what it takes to bring it back when that process is lost.

use std::time::{Duration, Instant};

use super::costs::CostTracker;
use super::process::{ChildError, ChildResult, Process, keeps_dying, with_restarts};
use super::protocol::{ChildAnswer, ChildTask};
use crate::engine::Goal;
use crate::refusal::Result;
use crate::script::{Fault, Mode};
use crate::sim::custom::ModelFile;
use crate::sim::{Edit, Script, State};

/// A new base is saved when catching up from the old one would take at least this long. A served world's checkpoints
/// come sooner, and each is a base too.
const LONGEST_REPLAY: Duration = Duration::from_secs(1);
/// Catching up must also take this many times as long as the last save did.
const REPLAY_TO_SAVE_RATIO: u32 = 40;

/// One thing that was done since the base, and must be replayed after a loss.
enum Replayed {
    Ticks(u64),
    Edit(Edit),
}

/// A script process that is started again when it is lost. It keeps a saved state, the base, and all that was done
/// since.
pub struct RecoveringProcess {
    /// The process, which is `None` until it is needed and after it was lost.
    process: Option<Process>,
    base: State,
    /// Whether the base's scripts have never run, and the first thing that is done with it is a restart.
    pub awaits_start: bool,
    since: Vec<Replayed>,
    tick: u64,
    /// How long `since` took, and when that calls for a new base.
    work: Duration,
    most_work: Duration,
    /// Whether no species has yet come near a budget of steps. See [`Mode::is_unaligned`].
    is_unaligned: bool,
    /// Why the present cannot be saved, once that is known.
    unsaveable: Option<Fault>,
    /// Whether a caller has asked for the present state, and was refused.
    was_refused: bool,
    pub costs: CostTracker,
}

fn ticks(count: u64) -> ChildTask {
    ChildTask::Advance { goal: Goal::ticks(count), time: Duration::MAX, has_rows: false, log: None }
}

impl RecoveringProcess {
    pub fn new(base: State) -> Self {
        Self {
            process: None,
            tick: base.tick,
            base,
            awaits_start: false,
            since: Vec::new(),
            work: Duration::ZERO,
            most_work: LONGEST_REPLAY,
            is_unaligned: true,
            unsaveable: None,
            was_refused: false,
            costs: CostTracker::default(),
        }
    }

    /// Returns the script that was last entered under this name.
    pub fn script(&self, species: &str) -> Option<Script> {
        let entered = self.since.iter().rev().find_map(|done| match done {
            Replayed::Edit(Edit::Enter(script)) if script.name == species => Some(script),
            _ => None,
        });
        entered.or_else(|| self.base.scripts().find(|script| script.name == species)).cloned()
    }

    pub fn model_file(&self) -> Option<&ModelFile> {
        self.base.model_file()
    }

    /// Finds out whether the base loads within the usual limits.
    pub fn verify(&mut self) -> ChildResult<()> {
        self.process = Some(with_restarts(Mode::default(), |mode| self.load(mode))?);
        Ok(())
    }

    fn load(&self, mode: Mode) -> ChildResult<Process> {
        let mut process = Process::start()?;
        process.ask(Mode { is_dormant: self.awaits_start, ..mode }, &ChildTask::Load(Box::new(self.base.clone())))?;
        Ok(process)
    }

    fn catch_up(&self) -> ChildResult<Process> {
        let mut process = self.load(Mode::LENIENT)?;
        for done in &self.since {
            let task = match done {
                Replayed::Ticks(count) => ticks(*count),
                Replayed::Edit(edit) => ChildTask::Apply(edit.clone()),
            };
            process.ask(Mode::LENIENT, &task)?;
        }
        Ok(process)
    }

    /// Has a task done, in a new process if need be. After a failure of any kind, the world is as it was before.
    pub fn ask(&mut self, mode: Mode, task: ChildTask) -> ChildResult {
        let mode = Mode { is_unaligned: self.is_unaligned, ..mode };
        let (answer, took) = with_restarts(mode, |mode| self.ask_once(mode, &task))?;
        let tick = answer.view.as_ref().map_or(self.tick, |view| view.tick);
        let played = tick.saturating_sub(std::mem::replace(&mut self.tick, tick));
        match &task {
            ChildTask::Apply(edit) => self.costs.follow(edit),
            ChildTask::Advance { .. } if !mode.is_lenient => self.costs.add_ticks(&answer.costs, played),
            ChildTask::Save if !mode.is_lenient => self.costs.add_save(&answer.costs),
            _ => {}
        }
        match (task, self.since.last_mut()) {
            (ChildTask::Advance { .. }, Some(Replayed::Ticks(count))) => *count += played,
            (ChildTask::Advance { .. }, _) => self.since.push(Replayed::Ticks(played)),
            (ChildTask::Apply(edit), _) => self.since.push(Replayed::Edit(edit)),
            _ => return Ok(answer),
        }
        (self.work, self.unsaveable, self.was_refused) = (self.work + took, None, false);
        Ok(answer)
    }

    fn ask_once(&mut self, mode: Mode, task: &ChildTask) -> ChildResult<(Box<ChildAnswer>, Duration)> {
        self.is_unaligned = mode.is_unaligned;
        let mut process = match self.process.take().map_or_else(|| self.catch_up(), Ok) {
            Err(fault @ ChildError::Fault(_)) => return Err(ChildError::Refused(fault.into())),
            process => process?,
        };
        let started = Instant::now();
        let answer = process.ask(mode, task);
        if matches!(answer, Ok(_) | Err(ChildError::Refused(_))) {
            self.process = Some(process);
        }
        Ok((answer?, started.elapsed()))
    }

    /// Saves the present as the new base. The inner error names the species whose memory cannot be saved.
    pub fn save(&mut self, mode: Mode) -> Result<std::result::Result<&State, Fault>> {
        if !self.since.is_empty() && self.unsaveable.is_none() {
            let started = Instant::now();
            match self.ask(mode, ChildTask::Save) {
                Ok(answer) => {
                    self.base = answer.state.ok_or_else(keeps_dying)?;
                    (self.since, self.work, self.awaits_start) = (Vec::new(), Duration::ZERO, false);
                    self.most_work = LONGEST_REPLAY.max(started.elapsed() * REPLAY_TO_SAVE_RATIO);
                }
                Err(ChildError::Fault(fault)) => (self.unsaveable, self.most_work) = (Some(fault), self.work * 2),
                Err(other) => return Err(other.into()),
            }
        }
        Ok(self.unsaveable.clone().map_or(Ok(&self.base), Err))
    }

    /// As [`Self::save`], for someone who needs the state. If it fails, its species is [`Self::blamed`].
    pub fn save_or_blame(&mut self, mode: Mode) -> Result<std::result::Result<&State, Fault>> {
        self.was_refused = self.save(mode)?.is_err();
        self.save(mode)
    }

    /// The fault that has kept someone from saving the present.
    pub fn blamed(&self) -> Option<&Fault> {
        self.unsaveable.as_ref().filter(|_| self.was_refused)
    }

    /// Saves a new base if catching up from the old one would take long.
    ///
    /// Nobody is blamed if that fails: when it is due depends on the clock, and a run must not.
    pub fn save_if_due(&mut self, mode: Mode) -> Result<()> {
        if self.work >= self.most_work { self.save(mode).map(drop) } else { Ok(()) }
    }
}
