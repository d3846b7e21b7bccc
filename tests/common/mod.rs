//! What the tests share. Each test file uses a part of it.
#![allow(dead_code)]

pub mod server;
pub mod viewer;

use std::time::Duration;

use biotope::internal::engine::Goal;
use biotope::internal::formats::preset::Preset;
use biotope::internal::formats::{agents, grid};
use biotope::internal::refusal::Result;
use biotope::internal::sim::{Edit, Grid, Params, Point, World};
use biotope::internal::timeline::{Destination, Origin, Timeline};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn params(changes: Value) -> Params {
    changes.as_object().unwrap().clone()
}

pub fn world(preset: &str, changes: Value, seed: u64) -> World {
    let preset = Preset::named(preset).unwrap();
    let mut all = preset.params.clone();
    all.extend(params(changes));
    World::new(preset.model, &all, seed).unwrap()
}

pub fn at(x: u32, y: u32) -> Point {
    Point { x, y }
}

/// Rows of digits, with a dot for 0.
pub fn drawn(rows: &[impl AsRef<str>]) -> Grid {
    let line = |row: &str| Vec::from_iter(row.replace('.', "0").chars().map(String::from)).join(";") + "\n";
    grid::read(rows.iter().map(|row| line(row.as_ref())).collect::<String>().as_bytes()).unwrap().value
}

pub fn paint(brush: &str, cells: &[(u32, u32)]) -> Edit {
    Edit::Paint { brush: brush.into(), at: cells.iter().map(|&(x, y)| at(x, y)).collect() }
}

pub fn set(changes: Value) -> Edit {
    Edit::SetParams(params(changes))
}

/// Short ways to drive a world.
pub trait Drive: Sized {
    fn with(self, edit: Edit) -> Self;
    /// Replaces the agents with the rows of an agents file.
    fn with_agents(self, rows: &str) -> Self;
    fn after(self, ticks: u64) -> Self;
    fn stat(&self, name: &str) -> u64;
    /// Species, x and y, in acting order.
    fn places(&self) -> Vec<(String, u32, u32)>;
}

impl Drive for World {
    fn with(mut self, edit: Edit) -> Self {
        self.apply(&edit).unwrap();
        self
    }

    fn with_agents(self, rows: &str) -> Self {
        let agents = agents::read(rows.as_bytes(), self.describe().columns).unwrap().value;
        self.with(Edit::PlaceAgents { agents, replace: true })
    }

    fn after(mut self, ticks: u64) -> Self {
        (0..ticks).for_each(|_| self.step());
        self
    }

    fn stat(&self, name: &str) -> u64 {
        let mut counts = Vec::new();
        self.count(&mut counts);
        counts[self.stats().iter().position(|stat| stat.name == name).unwrap()]
    }

    fn places(&self) -> Vec<(String, u32, u32)> {
        self.agents().iter().map(|agent| (agent.species.to_string(), agent.at.x, agent.at.y)).collect()
    }
}

pub fn place(species: &str, x: u32, y: u32) -> (String, u32, u32) {
    (species.to_owned(), x, y)
}

/// Whether `hits` out of `tries` is within 4.5 standard deviations of this chance.
#[track_caller]
pub fn assert_chance(hits: usize, tries: usize, chance: f64) {
    let spread = (tries as f64 * chance * (1.0 - chance)).sqrt();
    assert!((hits as f64 - tries as f64 * chance).abs() <= 4.5 * spread, "{hits} of {tries} is no chance of {chance}");
}

/// Short ways to drive a timeline, as a world's owner does.
pub trait Travel {
    fn step(&mut self, ticks: u64);
    fn edit(&mut self, edit: &Edit) -> Result<()>;
    fn go(&mut self, destination: Destination) -> Result<()>;
    fn hash(&self) -> String;
}

impl Travel for Timeline {
    fn step(&mut self, ticks: u64) {
        let mut goal = Goal::ticks(ticks);
        while self.advance(&mut goal, Duration::from_millis(4)).unwrap().is_none() {}
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        self.apply(edit, &Origin::default())?;
        self.tidy()
    }

    fn go(&mut self, destination: Destination) -> Result<()> {
        let mut replay = self.set_out(destination)?;
        while !replay.run(self.history(), Duration::from_millis(4), None)? {}
        self.arrive(replay);
        Ok(())
    }

    fn hash(&self) -> String {
        self.engine().hash().unwrap()
    }
}
