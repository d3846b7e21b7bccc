//! The loop that plays ticks, in whichever process has the world.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::script::Mode;
use crate::sim::{Condition, EventLog, World};

/// How far to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub ticks_left: u64,
    /// A condition that ends the run early. It is tested at each look.
    pub until: Option<Condition>,
    /// The ticks from one look at the stats to the next. Without it a bounded world is looked at after each tick, and
    /// a plane wherever it lands.
    pub every: Option<u64>,
    since_look: u64,
}

impl Goal {
    pub fn ticks(ticks_left: u64) -> Self {
        Self { ticks_left, until: None, every: None, since_look: 0 }
    }

    /// The most ticks that may be played in one go.
    fn reach(&self) -> u64 {
        self.every.map_or(self.ticks_left, |every| self.ticks_left.min(every - self.since_look))
    }

    /// Counts ticks that were played, and says whether a look is due.
    fn count(&mut self, ticks: u64) -> bool {
        self.ticks_left -= ticks;
        self.since_look = self.every.map_or(0, |every| (self.since_look + ticks) % every);
        ticks > 0 && self.since_look == 0
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stopped {
    Ticks,
    Until,
    Interrupted,
    /// A user's model has called `stop()`.
    Model,
    /// A user's model has made a mistake.
    Error,
}

/// Plays toward the goal for about `time`, as [`super::Engine::advance`] describes. `before_each` is given the tick
/// that the world stands at. A replay goes on where the model once stopped.
pub fn play(
    world: &mut World,
    goal: &mut Goal,
    time: Duration,
    mut rows: Option<&mut Vec<f64>>,
    mut log: Option<&mut EventLog>,
    mode: Mode,
    before_each: impl Fn(u64),
) -> Option<Stopped> {
    let (started, is_endless) = (Instant::now(), world.is_endless());
    let mut counts = Vec::new();
    // A small world ticks about as fast as the clock is read, so it is read ever more rarely.
    let (mut done, mut next_check) = (0u64, 1);
    while goal.ticks_left > 0 {
        if done == next_check {
            if started.elapsed() >= time {
                return None;
            }
            next_check += 1 + if is_endless { 0 } else { done / 8 };
        }
        let before = world.tick();
        before_each(before);
        match log.as_deref_mut() {
            _ if is_endless => world.leap(goal.reach(), mode.memory_cap),
            None => world.step(),
            Some(log) => world.step_logged(log),
        }
        done += 1;
        let is_look = goal.count(world.tick() - before);
        if let Some(rows) = rows.as_deref_mut().filter(|_| is_look) {
            rows.push(world.tick() as f64);
            world.count(rows);
        }
        if let Some(until) = goal.until.as_ref().filter(|_| is_look) {
            counts.clear();
            world.count(&mut counts);
            if until.holds(&counts) {
                return Some(Stopped::Until);
            }
        }
        if !mode.is_lenient && world.has_stopped() {
            return Some(Stopped::Model);
        }
    }
    Some(Stopped::Ticks)
}
