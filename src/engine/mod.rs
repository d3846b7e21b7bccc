//! A world to run. Callers hold an [`Engine`], and only it knows where the world runs.
//!
//! So its methods work in batches, and those that reach into the world can fail.

mod weight;

use std::time::{Duration, Instant};

use serde::Serialize;
use utoipa::ToSchema;
pub use weight::Weight;

use crate::formats::picture::Scene;
use crate::formats::preset::Preset;
use crate::refusal::Result;
use crate::sim::life::Rules;
use crate::sim::{
    Agent, Condition, Description, Edit, EventLog, Grid, Notes, Params, Point, Shape, Stat, State, View, Window, World,
};

pub struct Engine {
    world: World,
    /// While there is one, the ticks are told to it.
    pub log: Option<EventLog>,
}

/// How far to run.
#[derive(Clone, Debug)]
pub struct Goal {
    pub ticks_left: u64,
    /// Tested after each tick.
    pub until: Option<Condition>,
}

impl Goal {
    pub fn ticks(ticks_left: u64) -> Self {
        Self { ticks_left, until: None }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stopped {
    Ticks,
    Until,
    Interrupted,
}

/// A seed for whoever gave none. It is short, so that it is easy to copy.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

impl Engine {
    /// Starts a preset, after `overrides` have changed its parameters.
    pub fn start(preset: &Preset, overrides: &[Edit], seed: u64) -> Result<Self> {
        let mut world = World::new(preset.model, &preset.params, seed)?;
        // Cleared first, since a new rule may not hold the cells that the preset starts with.
        for edit in [&Edit::Clear].into_iter().chain(overrides).chain([&Edit::Restart { seed }]) {
            world.apply(edit)?;
        }
        Ok(Self { world, log: None })
    }

    pub fn restore(state: &State) -> Result<Self> {
        Ok(Self { world: World::restore(state)?, log: None })
    }

    pub fn save(&self) -> Result<State> {
        Ok(self.world.save())
    }

    /// Runs toward the goal for about `time`, and at least one tick. Says why, if the run is over.
    ///
    /// With `rows`, appends each tick's [`Self::row`].
    pub fn advance(
        &mut self,
        goal: &mut Goal,
        time: Duration,
        mut rows: Option<&mut Vec<u64>>,
    ) -> Result<Option<Stopped>> {
        let started = Instant::now();
        let mut counts = Vec::new();
        // A small world ticks about as fast as the clock is read, so it is read ever more rarely.
        let (mut done, mut next_look) = (0u64, 1);
        while goal.ticks_left > 0 {
            if done == next_look {
                if started.elapsed() >= time {
                    return Ok(None);
                }
                next_look += 1 + done / 8;
            }
            match &mut self.log {
                None => self.world.step(),
                Some(log) => self.world.step_logged(log),
            }
            done += 1;
            goal.ticks_left -= 1;
            if let Some(rows) = rows.as_deref_mut() {
                self.row(rows);
            }
            if let Some(until) = &goal.until {
                counts.clear();
                self.world.count(&mut counts);
                if until.holds(&counts) {
                    return Ok(Some(Stopped::Until));
                }
            }
        }
        Ok(Some(Stopped::Ticks))
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<Notes> {
        self.world.apply(edit)
    }

    pub fn tick(&self) -> u64 {
        self.world.tick()
    }

    pub fn seed(&self) -> u64 {
        self.world.seed()
    }

    pub fn shape(&self) -> Shape {
        self.world.shape()
    }

    pub fn params(&self) -> Params {
        self.world.params()
    }

    pub fn describe(&self) -> Description {
        self.world.describe()
    }

    pub fn stats(&self) -> Vec<Stat> {
        self.world.stats()
    }

    /// The value of each of [`Self::stats`].
    pub fn counts(&self) -> Vec<u64> {
        let mut counts = Vec::new();
        self.world.count(&mut counts);
        counts
    }

    /// Appends the tick, then [`Self::counts`].
    pub fn row(&self, rows: &mut Vec<u64>) {
        rows.push(self.world.tick());
        self.world.count(rows);
    }

    pub fn hash(&self) -> Result<String> {
        Ok(self.world.hash())
    }

    pub fn view(&self, windows: &[Window]) -> Result<Vec<View>> {
        Ok(self.world.view(windows))
    }

    pub fn grid(&self) -> Result<Grid> {
        Ok(self.world.grid())
    }

    pub fn part(&self, corner: Point, size: (u32, u32)) -> Result<Grid> {
        self.world.part(corner, size)
    }

    pub fn agents(&self) -> Result<Vec<Agent>> {
        Ok(self.world.agents())
    }

    /// The agents with these ids that are alive.
    pub fn find(&self, ids: &[u64]) -> Result<Vec<Agent>> {
        Ok(self.world.find(ids))
    }

    /// The whole world, in as few blocks as fit into this many pixels a side.
    pub fn scene(&self, pixels: u32) -> Result<Scene> {
        let window = Scene::window(self.shape(), pixels);
        Ok(Scene { description: self.describe(), window, view: self.view(&[window])?.remove(0) })
    }

    pub fn rules(&self) -> Result<Rules> {
        self.world.rules()
    }

    pub fn inspect(&self, at: Point) -> Result<(u8, Option<Agent>)> {
        self.world.inspect(at)
    }
}
