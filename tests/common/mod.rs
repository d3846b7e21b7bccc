//! What the tests share. Each test file uses a part of it.
#![allow(dead_code)]

pub mod command;
pub mod nats;
pub mod properties;
pub mod server;
pub mod viewer;

use std::time::Duration;

use biotope::internal::engine::Goal;
use biotope::internal::formats::grid::GridFile;
use biotope::internal::formats::preset::Preset;
use biotope::internal::formats::{Loaded, agents, grid};
use biotope::internal::refusal::{Refusal, Result};
use biotope::internal::sim::{Edit, Grid, Notes, Params, Point, World};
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
    World::new(preset.model.blank(), &all, seed).unwrap()
}

pub fn at(x: u32, y: u32) -> Point {
    Point { x, y }
}

/// Rows of digits in base 36, with a dot for 0.
pub fn drawn(rows: &[impl AsRef<str>]) -> Grid {
    let cells = rows.iter().flat_map(|row| row.as_ref().chars()).map(|cell| cell.to_digit(36).unwrap_or(0) as u8);
    Grid::from_cells(rows[0].as_ref().len() as u32, cells.collect()).unwrap()
}

/// A file's own cells, in no world.
pub fn read_grid(file: &[u8]) -> Result<Loaded<Grid>> {
    Ok(grid::read(file)?.map(|cells| match cells {
        GridFile::Grid(grid) => grid,
        GridFile::Pattern(pattern) => pattern.grid().unwrap(),
    }))
}

pub fn load_agents(world: &mut World, file: &[u8], replace: bool) -> Result<Notes> {
    let file = agents::read(file, &world.description().attributes, world.shape().cells())?;
    properties::apply(world, file.map(|agents| Edit::PlaceAgents { agents, replace }))
}

#[track_caller]
pub fn assert_refused(refusal: Refusal, line: u64, cause: &str) {
    assert!(
        refusal.line == Some(line) && refusal.detail.contains(cause),
        "wanted line {line} and {cause:?}: {refusal}"
    );
}

pub fn paint(brush: &str, cells: &[(u32, u32)]) -> Edit {
    Edit::Paint { brush: brush.into(), at: cells.iter().map(|&(x, y)| at(x, y).into()).collect() }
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

    fn with_agents(mut self, rows: &str) -> Self {
        load_agents(&mut self, rows.as_bytes(), true).unwrap();
        self
    }

    fn after(mut self, ticks: u64) -> Self {
        (0..ticks).for_each(|_| self.step());
        self
    }

    fn stat(&self, name: &str) -> u64 {
        let mut counts = Vec::new();
        self.count(&mut counts);
        counts[self.stats().iter().position(|stat| stat.name == name).unwrap()] as u64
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

/// The source of one of `worlds/critters/`.
pub fn example(name: &str) -> String {
    std::fs::read_to_string(format!("worlds/critters/{name}.js")).unwrap()
}

/// The source of one of `worlds/infection/`.
pub fn infection_example(name: &str) -> String {
    std::fs::read_to_string(format!("worlds/infection/{name}.js")).unwrap()
}

/// A species with these members.
pub fn husky(members: &str) -> String {
    format!("class Husky extends Critter {{\n{members}\n}}")
}

/// Fills a data folder with a fixture's worlds.
pub fn copy_folder(from: &std::path::Path, to: &std::path::Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(std::io::Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// A file under `tests/data/java`.
pub fn java_file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/java/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A species in Java with these members, which begin on line 2.
pub fn java_husky(members: &str) -> String {
    format!("import java.util.*; import java.awt.Color; public class Husky extends Critter {{\n{members}\n}}")
}

/// A small model with a crowd, two layers, and stats of every kind. Its `fate` comes at tick 3.
pub const POND: &str = r##"class Mayfly extends Agent {
  mood = "calm";
  step() {
    if (this.model.params.fate === "throw" && this.model.tick >= 3) this.fly();
    if (this.model.params.fate === "spin" && this.model.tick >= 3) for (;;);
  }
}
class Pond extends Model {
  static board = { width: 6, height: 4, crowds: true };
  static params = {
    flies: { value: 2, min: 0, max: 50, step: 1, start: true },
    warmth: { value: -1.5, min: -5, max: 5 },
    fate: { value: "none", choices: ["none", "stop", "throw", "spin", "stillborn"] },
  };
  static layers = { water: { states: { clear: "#000000", weed: "#00ff00" } }, depth: { min: 0, max: 9, colors: ["#000000", "#0000ff"] } };
  static species = [Mayfly];
  setup() {
    if (this.params.fate === "stillborn") this.hatch();
    console.log("hatched");
    this.layers.depth.fill(2.25);
    for (let n = 0; n < this.params.flies; n++) this.add(new Mayfly(), { x: 1, y: 1 });
  }
  step() {
    this.stepAll();
    if (this.params.fate === "stop" && this.tick >= 3) this.stop();
  }
  stats() { return { heat: this.params.warmth * this.tick, ratio: this.tick / this.tick }; }
}
"##;
