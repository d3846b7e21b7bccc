//! Life: cells under Conway's rule and its relatives, with sheep and wolves on top.

mod board;
pub mod bytes;
mod dense;
mod endless;
mod herd;
mod looks;
mod pasture;
mod pattern;
mod rule;
mod saved;
mod settings;

use std::sync::Arc;

use board::Board;
pub use endless::EndlessLife;
use herd::{Animal, Herd, Species};
pub use rule::counts::Counts;
pub use rule::file::RuleFile;
pub use rule::larger::{LargerRule, Outline};
pub use rule::marks::Marks;
pub use rule::names::NAMED_RULES;
pub use rule::spelling::is_endless;
pub use rule::{Family, Neighbors, Rule, Rules};
pub use settings::NEED_BOUNDS;
use settings::{HUNGER, Settings};

use super::agent::{Arrival, Ids};
use super::attributes::{AttributeValue, Attributes};
use super::description::{Description, no_animals};
use super::event::{EventLog, NoObserver, Observer};
use super::fingerprint::Fingerprint;
use super::footprint::Footprint;
use super::model::{Agents, Model, Patterns};
use super::stat::Stat;
use super::state::Contents;
use super::view::Appearance;
use super::viewable::Viewable;
use super::{Agent, Border, Figure, Grid, Name, Params, Point, Position, Quadtree, Rng, Shape, Window, params};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

/// The colors with the values 1 to 9.
pub const COLORS: [&str; 9] = ["green", "yellow", "cyan", "magenta", "blue", "violet", "teal", "pink", "brown"];

/// The Life model: its parameters, its cells and its animals.
pub struct Life {
    settings: Settings,
    cells: Board,
    herd: Herd,
    /// Whether the board has held a color other than green. Then the stats list the colors.
    colorful: bool,
    edge: EdgeWatch,
}

/// How far a world is with telling that a loaded pattern has met its edge. It is no part of the world's state.
#[derive(Clone, Copy, PartialEq)]
enum EdgeWatch {
    Off,
    Watching,
    MetAt(u64),
}

impl Default for Life {
    fn default() -> Self {
        Self::empty(Settings::default())
    }
}

impl Life {
    /// Makes a blank model under a rule file, which its parameters can then name.
    pub fn with_rule_file(rules: &Rules) -> Self {
        Self::empty(Settings::default().with_rules(rules))
    }

    fn empty(settings: Settings) -> Self {
        let size = settings.shape.size();
        Self {
            cells: Board::new(size, &settings.rule),
            settings,
            herd: Herd::new(size, Ids::default()),
            colorful: false,
            edge: EdgeWatch::Off,
        }
    }

    /// Makes a board with a grid's cells, which has the size that the settings give.
    fn with_grid(settings: Settings, grid: &Grid, colorful: bool) -> Self {
        Self { cells: Board::from_grid(grid, &settings.rule), colorful, ..Self::empty(settings) }
    }

    /// Returns the model that takes this one's place on the plane.
    fn on_the_plane(&self, settings: Settings, cells: &Quadtree, is_inverted: bool) -> Result<Box<dyn Model>> {
        if !self.herd.animals().is_empty() {
            return Err(no_animals());
        }
        Ok(Box::new(EndlessLife::new(settings, cells, is_inverted)?.once_colorful(self.colorful)))
    }

    fn play(&mut self, rng: &mut Rng, observer: &mut impl Observer) {
        let settings = &self.settings;
        self.cells.step(settings);
        self.cells.sprout(settings.regrowth, settings.colors, rng);
        self.notice_colors();
        match &mut self.cells {
            Board::Bits(cells) => self.herd.step(&mut **cells, &self.settings, rng, observer),
            Board::Bytes(board) => self.herd.step(&mut **board, &self.settings, rng, observer),
        }
    }

    fn sow(&mut self, density: f64, rng: &mut Rng) {
        self.edge = EdgeWatch::Off;
        self.cells = Board::new(self.settings.shape.size(), &self.settings.rule);
        self.cells.sprout(density, self.settings.colors, rng);
        self.notice_colors();
    }

    /// Takes on new settings. The cells keep their values, so the rule must have room for them.
    fn adopt(&mut self, settings: Settings) -> Result<()> {
        settings.check_cells(&self.settings, || self.cells.highest_value(settings.shape.size()))?;
        self.cells.adapt(&self.settings, &settings);
        self.herd.resize(settings.shape);
        self.settings = settings;
        self.notice_colors();
        Ok(())
    }

    fn notice_colors(&mut self) {
        self.colorful = self.colorful || self.cells.is_colorful();
    }
}

impl Viewable for Life {
    fn description(&self) -> &Arc<Description> {
        &settings::DESCRIPTION
    }

    fn appearance(&self) -> Appearance {
        self.settings.appearance()
    }

    fn shape(&self) -> Shape {
        self.settings.shape
    }

    fn params(&self) -> Params {
        params::by_name(&self.settings)
    }

    fn stats(&self) -> Vec<Stat> {
        self.settings.stats(self.colorful)
    }

    fn count(&self, counts: &mut Vec<f64>) {
        let census = self.cells.census();
        counts.push(census.total as f64);
        counts.extend(census.by_state.map(|count| count as f64));
        counts.extend(self.herd.populations().map(|count| count as f64));
    }

    fn ground(&self, window: Window) -> Grid {
        self.cells.draw(window)
    }

    fn each_agent(&self) -> Box<dyn ExactSizeIterator<Item = Agent> + '_> {
        Box::new(self.herd.animals().iter().map(|animal| Agent {
            id: animal.id,
            species: Species::NAMES[animal.species.index()].into(),
            at: animal.at,
            attributes: Attributes::of(HUNGER, AttributeValue::Whole(animal.hunger)),
            looks: None,
        }))
    }

    fn is_occupied(&self, at: Point) -> bool {
        !self.herd.is_free(at)
    }

    fn figures(&self, visit: &mut dyn FnMut(Figure)) {
        let brushes = self.settings.cell_brushes();
        for animal in self.herd.animals() {
            visit(Figure { at: animal.at, thing: (brushes + animal.species.index()) as u16, looks: None });
        }
    }

    fn rules_in_play(&self) -> Option<Rules> {
        Some(self.settings.rule.spelled_out(self.settings.colors))
    }
}

impl Model for Life {
    fn set_params(&mut self, changes: &Params, _rng: &mut Rng) -> Result<()> {
        self.adopt(self.settings.with_changes(self.description(), changes)?)
    }

    fn footprint(&self, changes: &Params, scripts: u64) -> Footprint {
        self.settings.footprint(changes, scripts)
    }

    fn check_start(&self) -> Result<()> {
        self.settings.pattern.check_fit(self.shape(), self.settings.rule.highest_value())?;
        self.shape().check_room((self.settings.sheep + self.settings.wolves) as u64, "sheep and wolves")
    }

    fn restart(&mut self, rng: &mut Rng) {
        *self = Self::empty(self.settings.clone());
        self.sow(if self.settings.pattern.is_empty() { self.settings.density } else { 0.0 }, rng);
        self.settings.pattern.cells().for_each(|(at, value)| self.cells.set(at, value));
        self.notice_colors();
        let Settings { sheep, wolves, shape, .. } = self.settings;
        for (number, at) in shape.scatter(sheep + wolves, rng).enumerate() {
            self.herd.add(if number < sheep { Species::Sheep } else { Species::Wolf }, at, 0);
        }
    }

    fn step(&mut self, tick: u64, rng: &mut Rng, log: Option<&mut EventLog>) {
        match log {
            Some(log) => self.play(rng, log),
            None => self.play(rng, &mut NoObserver),
        }
        if self.edge == EdgeWatch::Watching && self.settings.regrowth == 0.0 && self.cells.has_reached_the_edge() {
            self.edge = EdgeWatch::MetAt(tick);
        }
    }

    fn paint(&mut self, entry: usize, cells: &[Point], _rng: &mut Rng) {
        if let Some(species) = entry.checked_sub(self.settings.cell_brushes()) {
            self.herd.remove(cells);
            cells.iter().for_each(|&at| self.herd.add(Species::ALL[species], at, 0));
        } else {
            cells.iter().for_each(|&at| self.cells.set(at, entry as u8 + 1));
            self.notice_colors();
        }
    }

    fn erase(&mut self, cells: &[Point], _rng: &mut Rng) {
        cells.iter().filter(|&&at| self.herd.is_free(at)).for_each(|&at| self.cells.set(at, 0));
        self.herd.remove(cells);
    }

    fn clear(&mut self, rng: &mut Rng) {
        self.edge = EdgeWatch::Off;
        self.cells = Board::new(self.shape().size(), &self.settings.rule);
        self.remove_all(rng);
    }

    fn randomize(&mut self, density: Option<f64>, rng: &mut Rng) -> Result<()> {
        let density = density.unwrap_or(self.settings.density);
        settings::density().check(&density.into())?;
        self.sow(density, rng);
        Ok(())
    }

    fn load_grid(&mut self, grid: &Grid, _rng: &mut Rng) {
        self.edge = EdgeWatch::Off;
        self.cells = Board::from_grid(grid, &self.settings.rule);
        self.notice_colors();
    }

    fn fingerprint(&self, print: &mut Fingerprint) {
        self.settings.rule.fingerprint(print);
        self.cells.fingerprint(print);
        for animal in self.herd.animals() {
            print.number(animal.species as u8);
            print.point(animal.at);
            print.number(animal.hunger);
        }
    }

    fn save(&self) -> Contents {
        saved::save(self)
    }

    fn restore(&mut self, contents: &Contents) -> Result<()> {
        saved::restore(self, contents)
    }

    fn agents(&mut self) -> Option<&mut dyn Agents> {
        Some(self)
    }

    fn patterns(&mut self) -> Option<&mut dyn Patterns> {
        Some(self)
    }
}

impl Agents for Life {
    fn species(&self) -> Vec<Name> {
        Species::NAMES.map(Name::from).to_vec()
    }

    fn check(&self, _species: usize, attributes: &Attributes) -> Result<()> {
        let most = LIMITS.counted_param;
        match attributes.whole(HUNGER) {
            Some(hunger) if hunger > most => {
                Err(Code::BadFile.because(format!("hunger must be 0 to {most}, not {hunger}.")))
            }
            _ => Ok(()),
        }
    }

    fn ids(&mut self) -> &mut Ids {
        &mut self.herd.ids
    }

    fn add(&mut self, arrivals: Vec<Arrival>, _rng: &mut Rng) {
        for Arrival { id, species, at, attributes } in arrivals {
            self.herd.put(Animal {
                id,
                species: Species::ALL[species],
                at,
                hunger: attributes.whole(HUNGER).unwrap_or(0),
            });
        }
    }

    fn change(&mut self, agent: &Agent, to: Point, attributes: &Attributes, _rng: &mut Rng) -> Result<()> {
        self.herd.change(agent.id, to, attributes.whole(HUNGER));
        Ok(())
    }

    fn remove(&mut self, agent: &Agent, _rng: &mut Rng) {
        self.herd.remove(&[agent.at]);
    }

    fn remove_all(&mut self, _rng: &mut Rng) {
        self.herd = Herd::new(self.shape().size(), self.herd.ids);
    }
}

impl Patterns for Life {
    fn load_rules(&mut self, rules: &Rules) -> Result<()> {
        self.adopt(self.settings.with_rules(rules))
    }

    fn stamp(&mut self, cells: &mut dyn Iterator<Item = (Position, u8)>) {
        cells.for_each(|(at, value)| self.cells.set(Point { x: at.x as u32, y: at.y as u32 }, value));
        self.notice_colors();
    }

    fn across_the_border(&self, changes: &Params) -> Result<Option<Box<dyn Model>>> {
        let settings = self.settings.with_changes(self.description(), changes)?;
        if settings.shape.border != Border::Endless {
            return Ok(None);
        }
        let grid = self.cells.draw(Window::exact(Point::default(), self.shape().size()));
        settings.check_cells(&self.settings, || grid.highest_value())?;
        self.on_the_plane(settings, &Quadtree::from_grid(&grid, Position::default()), false).map(Some)
    }

    fn with_plane(&self, cells: &Quadtree, rules: Option<&Rules>, is_inverted: bool) -> Result<Box<dyn Model>> {
        let settings = rules.map_or_else(|| self.settings.clone(), |rules| self.settings.with_rules(rules));
        self.on_the_plane(settings, cells, is_inverted)
    }

    fn watch_the_edge(&mut self) {
        self.edge = EdgeWatch::Watching;
    }

    fn take_note(&mut self) -> Option<String> {
        let EdgeWatch::MetAt(tick) = self.edge else { return None };
        self.edge = EdgeWatch::Off;
        Some(format!(
            "The pattern met the board's edge at tick {tick}, and may go on differently than on the plane. \
             For no edge, set border to endless before that tick."
        ))
    }
}
