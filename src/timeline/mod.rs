//! An engine with its past. Every tick and edit of a served world goes through here.

mod stats;

use std::time::Duration;

use stats::StatsLog;

use crate::engine::{Engine, Goal, Stopped};
use crate::refusal::Result;
use crate::sim::{Edit, Notes};

pub struct Timeline {
    engine: Engine,
    stats: StatsLog,
    /// The rows of one batch, kept so that a batch allocates nothing.
    rows: Vec<u64>,
}

impl Timeline {
    pub fn new(engine: Engine) -> Self {
        Self { stats: StatsLog::new(&engine), engine, rows: Vec::new() }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// See [`Engine::advance`].
    pub fn advance(&mut self, goal: &mut Goal, time: Duration) -> Result<Option<Stopped>> {
        self.rows.clear();
        let stopped = self.engine.advance(goal, time, Some(&mut self.rows));
        self.stats.append(&self.rows);
        stopped
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<Notes> {
        let notes = self.engine.apply(edit)?;
        match edit {
            Edit::Restart { .. } => self.stats = StatsLog::new(&self.engine),
            _ => self.stats.revise(&self.engine),
        }
        Ok(notes)
    }

    /// Rows from the tick `since` on, one after another, laid out as [`Engine::row`].
    pub fn stats_since(&self, since: u64) -> Vec<u64> {
        self.stats.since(since)
    }
}
