//! Going to a moment: restore the checkpoint before it, and play the ticks and edits in between.
//!
//! A replay has an engine of its own, so it can be given up at any point with nothing changed.

use std::time::{Duration, Instant};

use super::entry::Moment;
use super::history::{Checkpoint, CheckpointKind, History};
use super::saved;
use super::stats::StatsLog;
use crate::engine::{Engine, Goal, Stopped};
use crate::formats::logged;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

/// How many checkpoints a replay keeps from its way. This is enough that stepping back from a far-off tick is quick for
/// a while.
const WAYPOINTS: usize = 3;

/// An engine on its way from a checkpoint to a target moment.
pub struct Replay {
    pub(super) engine: Engine,
    pub(super) at: Moment,
    target: Moment,
    /// The time spent since the last checkpoint or waypoint.
    pub(super) unsaved: Duration,
    work: Duration,
    /// The last few checkpoints that were made on the way.
    pub(super) waypoints: Vec<Checkpoint>,
}

impl Replay {
    /// Starts at the checkpoint before the target, which must be a moment that the history holds.
    pub fn new(history: &History, target: Moment) -> Result<Self> {
        let Checkpoint { moment, state, work, .. } = history.checkpoint_for(target);
        let mut engine = Engine::restore(state)?;
        (engine.is_replaying, engine.is_practice) = (true, history.is_practice);
        Ok(Self { engine, at: *moment, target, unsaved: Duration::ZERO, work: *work, waypoints: Vec::new() })
    }

    /// Replays all the way to the target, however long that takes.
    pub(super) fn whole(history: &History, target: Moment) -> Result<Self> {
        let mut replay = Self::new(history, target)?;
        replay.run(history, Duration::MAX, None)?;
        Ok(replay)
    }

    /// Sets a later target.
    pub(super) fn aim(&mut self, target: Moment) {
        self.target = target;
    }

    /// Replays for about `time`, and says whether it has arrived. Adds the ticks' rows to `stats`.
    pub fn run(&mut self, history: &History, time: Duration, mut stats: Option<&mut StatsLog>) -> Result<bool> {
        let started = Instant::now();
        while self.at != self.target {
            if started.elapsed() >= time {
                return Ok(false);
            }
            if self.unsaved >= 2 * LIMITS.checkpoint_spacing {
                self.leave_waypoint(history)?;
            }
            let begun = Instant::now();
            self.go_on(history, time.min(LIMITS.checkpoint_spacing), stats.as_deref_mut())?;
            self.unsaved += begun.elapsed();
        }
        Ok(true)
    }

    /// Plays some ticks, or one edit.
    fn go_on(&mut self, history: &History, time: Duration, stats: Option<&mut StatsLog>) -> Result<()> {
        let entry = history.entries_after(self.at.seq).next().filter(|entry| entry.after.seq <= self.target.seq);
        let stop = entry.map_or(self.target, |entry| entry.before);
        let broken = || Code::Internal.because("The history has a gap, and cannot be replayed.");
        if stop.seq != self.at.seq || stop.tick < self.at.tick {
            return Err(broken());
        }
        if self.at.tick < stop.tick {
            let mut rows = Vec::new();
            let advance = self.engine.try_advance(
                &mut Goal::ticks(stop.tick - self.at.tick),
                time,
                stats.is_some().then_some(&mut rows),
            )?;
            // These ticks went well once, so only a lack of memory or time fails them. Going on would never end.
            if advance.stopped == Some(Stopped::Error) {
                let why = self.engine.failure.as_ref().map(ToString::to_string).unwrap_or_default();
                return Err(Code::Unavailable.because(format!("The model failed while it was replayed: {why}")));
            }
            stats.into_iter().for_each(|stats| stats.append(&rows));
            self.at.tick = self.engine.tick();
        } else {
            let entry = entry.ok_or_else(broken)?;
            self.engine.try_apply(&logged::read(&entry.edit)?)?.or_refused()?;
            stats.into_iter().for_each(|stats| stats.end_with(StatsLog::new(&self.engine)));
            self.at = entry.after;
        }
        Ok(())
    }

    fn leave_waypoint(&mut self, history: &History) -> Result<()> {
        // Where ticks are slow or states large, waypoints would cost more than they save.
        if history.checkpoint_for(self.at).bytes > LIMITS.waypoint_bytes {
            return Ok(());
        }
        let next = history.checkpoints.get(history.checkpoints_through(self.at));
        self.work = (self.work + std::mem::take(&mut self.unsaved)).min(next.map_or(Duration::MAX, |next| next.work));
        let Some(state) = saved(&self.engine)? else { return Ok(()) };
        if self.waypoints.len() == WAYPOINTS {
            self.waypoints.remove(0);
        }
        self.waypoints.push(Checkpoint::new(self.at, state, self.work, CheckpointKind::Plain));
        Ok(())
    }
}
