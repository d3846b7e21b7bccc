//! Nature: plants that spread, and herbivores that eat them.

pub mod behavior;
pub mod creatures;
mod field;
mod land;
mod saved;
mod settings;

use std::sync::Arc;

use behavior::Species;
use field::{Creature, Field};
use settings::{HEALTH, Settings};

use super::agent::{Arrival, Ids};
use super::attributes::{AttributeValue, Attributes};
use super::description::Description;
use super::event::{EventLog, NoObserver};
use super::fingerprint::Fingerprint;
use super::footprint::Footprint;
use super::model::{Agents, Model, refuse_density};
use super::stat::Stat;
use super::state::Contents;
use super::view::Appearance;
use super::viewable::Viewable;
use super::{Agent, Grid, Name, Params, Point, Rng, Shape, Window, params};
use crate::refusal::{Code, Result};

/// The Nature model: its parameters and its board.
pub struct Nature {
    settings: Settings,
    field: Field,
}

impl Default for Nature {
    fn default() -> Self {
        let settings = Settings::default();
        Self { field: Field::new(settings.shape.size(), Ids::default()), settings }
    }
}

impl Nature {
    fn place(&mut self, species: Species, at: Point) {
        self.field.add(species, at, species.constants().placed_health);
    }

    fn populate(&mut self, rng: &mut Rng) {
        self.clear(rng);
        let Settings { plants, herbivores, shape, .. } = self.settings;
        for (number, at) in shape.scatter(plants + herbivores, rng).enumerate() {
            self.place(if number < plants { Species::Plant } else { Species::Herbivore }, at);
        }
    }
}

impl Viewable for Nature {
    fn description(&self) -> &Arc<Description> {
        &settings::DESCRIPTION
    }

    fn appearance(&self) -> Appearance {
        settings::appearance()
    }

    fn shape(&self) -> Shape {
        self.settings.shape
    }

    fn params(&self) -> Params {
        params::by_name(&self.settings)
    }

    fn stats(&self) -> Vec<Stat> {
        vec![Stat::new("plants"), Stat::new("herbivores")]
    }

    fn count(&self, counts: &mut Vec<f64>) {
        counts.extend(self.field.populations().map(|count| count as f64));
    }

    /// The creatures are the ground here, since there are too many to send one by one as figures.
    fn ground(&self, window: Window) -> Grid {
        window.draw_rows(|start, shades| self.field.shade_row(start, shades))
    }

    fn each_agent(&self) -> Box<dyn ExactSizeIterator<Item = Agent> + '_> {
        Box::new(self.field.creatures().map(|creature| Agent {
            id: creature.id,
            species: Species::NAMES[creature.species.index()].into(),
            at: creature.at,
            attributes: Attributes::of(HEALTH, AttributeValue::Real(creature.health)),
            looks: None,
        }))
    }

    fn is_occupied(&self, at: Point) -> bool {
        self.field.at(at).is_some()
    }
}

impl Model for Nature {
    fn set_params(&mut self, changes: &Params, _rng: &mut Rng) -> Result<()> {
        self.settings = params::changed(&self.settings, &settings::DESCRIPTION.params, changes)?;
        self.field.resize(self.settings.shape);
        Ok(())
    }

    fn footprint(&self, changes: &Params, scripts: u64) -> Footprint {
        let Settings { shape, plants, herbivores, .. } =
            params::surely_changed(&self.settings, self.description(), changes);
        Footprint { cells: shape.cells() as u64, agents: (plants + herbivores) as u64, scripts, ..Footprint::default() }
    }

    fn check_start(&self) -> Result<()> {
        self.shape().check_room((self.settings.plants + self.settings.herbivores) as u64, "plants and herbivores")
    }

    fn restart(&mut self, rng: &mut Rng) {
        self.field.ids = Ids::default();
        self.populate(rng);
    }

    fn step(&mut self, _tick: u64, rng: &mut Rng, log: Option<&mut EventLog>) {
        match log {
            Some(log) => self.field.step(&self.settings, rng, log),
            None => self.field.step(&self.settings, rng, &mut NoObserver),
        }
    }

    fn paint(&mut self, entry: usize, cells: &[Point], _rng: &mut Rng) {
        self.field.remove(cells);
        cells.iter().for_each(|&at| self.place(Species::ALL[entry], at));
    }

    fn erase(&mut self, cells: &[Point], _rng: &mut Rng) {
        self.field.remove(cells);
    }

    fn clear(&mut self, _rng: &mut Rng) {
        self.field = Field::new(self.shape().size(), self.field.ids);
    }

    fn randomize(&mut self, density: Option<f64>, rng: &mut Rng) -> Result<()> {
        refuse_density(density)?;
        self.check_start()?;
        self.populate(rng);
        Ok(())
    }

    fn load_grid(&mut self, grid: &Grid, rng: &mut Rng) {
        self.clear(rng);
        for at in self.shape().points().filter(|&at| grid[at] != behavior::EMPTY) {
            self.place(Species::ALL[usize::from(grid[at]) - 1], at);
        }
    }

    fn fingerprint(&self, print: &mut Fingerprint) {
        for creature in self.field.creatures() {
            print.number(creature.species as u8);
            print.point(creature.at);
            print.number(creature.health.to_bits());
        }
    }

    fn save(&self) -> Contents {
        saved::save(&self.field)
    }

    fn restore(&mut self, contents: &Contents) -> Result<()> {
        self.field = saved::restore(self.shape(), contents)?;
        Ok(())
    }

    fn agents(&mut self) -> Option<&mut dyn Agents> {
        Some(self)
    }
}

impl Agents for Nature {
    fn species(&self) -> Vec<Name> {
        Species::NAMES.map(Name::from).to_vec()
    }

    fn check(&self, species: usize, attributes: &Attributes) -> Result<()> {
        let (name, constants) = (Species::NAMES[species], Species::ALL[species].constants());
        let Some(health) = attributes.real(HEALTH).filter(|&health| !constants.allows(health)) else { return Ok(()) };
        let most = constants.most_health;
        Err(Code::BadFile.because(format!("A {name}'s health must be above 0 and at most {most}, not {health}.")))
    }

    fn ids(&mut self) -> &mut Ids {
        &mut self.field.ids
    }

    fn add(&mut self, arrivals: Vec<Arrival>, _rng: &mut Rng) {
        for Arrival { id, species, at, attributes } in arrivals {
            let species = Species::ALL[species];
            let health = attributes.real(HEALTH).unwrap_or(species.constants().placed_health);
            self.field.put(Creature { id, species, at, health });
        }
    }

    fn change(&mut self, agent: &Agent, to: Point, attributes: &Attributes, _rng: &mut Rng) -> Result<()> {
        self.field.change(agent.at, to, attributes.real(HEALTH));
        Ok(())
    }

    fn remove(&mut self, agent: &Agent, _rng: &mut Rng) {
        self.field.remove(&[agent.at]);
    }

    fn remove_all(&mut self, rng: &mut Rng) {
        self.clear(rng);
    }
}
