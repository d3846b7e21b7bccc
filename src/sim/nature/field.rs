//! Where Nature's creatures are, and how their actions are carried out.

use super::creature::{Action, EMPTY, Sight, Species, herbivore_chooses, plant_chooses};
use super::settings::Settings;
use crate::sim::agent::Ids;
use crate::sim::event::{Deed, Nobody, Observer, Who, bearing};
use crate::sim::{Grid, Point, Rng, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Creature {
    pub id: u64,
    pub species: Species,
    pub at: Point,
}

impl Creature {
    fn who(&self) -> Who {
        Who { id: self.id, species: Species::NAMES[self.species.index()].into(), at: self.at }
    }
}

pub struct Field {
    /// In the order in which they entered the world, which is the acting order.
    creatures: Vec<Creature>,
    occupants: Grid,
    /// Health is kept by cell, where an attacker finds it. An empty cell's means nothing.
    health: Grid<f64>,
    populations: [u64; 2],
    pub ids: Ids,
}

impl Field {
    pub fn new(size: (u32, u32), ids: Ids) -> Self {
        Self { creatures: Vec::new(), occupants: Grid::new(size), health: Grid::new(size), populations: [0; 2], ids }
    }

    pub fn creatures(&self) -> &[Creature] {
        &self.creatures
    }

    /// Plants, then herbivores.
    pub fn populations(&self) -> [u64; 2] {
        self.populations
    }

    #[inline]
    pub fn species_at(&self, at: Point) -> Option<Species> {
        Species::ALL.get(usize::from(self.occupants[at]).wrapping_sub(1)).copied()
    }

    #[inline]
    pub fn health_at(&self, at: Point) -> f64 {
        self.health[at]
    }

    /// Every creature acts once, oldest first. Newborns wait for the next tick.
    pub fn step(&mut self, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        let mut survivors = 0;
        let adults = self.creatures.len();
        for turn in 0..adults {
            let mut creature = self.creatures[turn];
            if survives(&self.occupants, &creature, observer) && self.act(&mut creature, settings, rng, observer) {
                self.creatures[survivors] = creature;
                survivors += 1;
            }
        }
        self.creatures.drain(survivors..adults);
        self.forget_the_gone(observer);
    }

    /// Returns whether the creature is still alive.
    #[inline]
    fn act(
        &mut self,
        creature: &mut Creature,
        settings: &Settings,
        rng: &mut Rng,
        observer: &mut impl Observer,
    ) -> bool {
        let (species, from, health) = (creature.species, creature.at, self.health[creature.at]);
        let sight = Sight { from: creature.at, shape: settings.shape, occupants: &self.occupants };
        let action = match species {
            Species::Plant => plant_chooses(health, &sight, rng),
            Species::Herbivore => herbivore_chooses(health, settings.move_cost, &sight, rng),
        };
        let health = match (action, species) {
            (Action::Reproduce(cell), _) => {
                self.add(species, cell, health * species.makeup().child_share);
                health * species.makeup().parent_share
            }
            (Action::Attack(cell), _) => {
                self.vacate(cell);
                self.walk(creature, cell);
                health + self.health[cell]
            }
            (Action::Move(cell), _) => {
                self.walk(creature, cell);
                health - settings.move_cost
            }
            (Action::Stay, Species::Plant) => health + settings.plant_growth,
            (Action::Stay, Species::Herbivore) => health - settings.stay_cost,
        };
        self.health[creature.at] = health.min(species.makeup().most_health);
        self.tell(observer, creature, from, action);
        if health <= 0.0 {
            observer.see(Deed::Death, || creature.who(), || "died, with no health left".to_owned());
            self.vacate(creature.at);
        }
        health > 0.0
    }

    #[inline]
    fn tell(&self, observer: &mut impl Observer, creature: &Creature, from: Point, action: Action) {
        let (kind, words, cell) = match (action, creature.species) {
            (Action::Reproduce(cell), _) => (Deed::Birth, "was healthy enough to split to the ", Some(cell)),
            (Action::Attack(cell), _) => (Deed::Meal, "ate the plant to the ", Some(cell)),
            (Action::Move(cell), _) => (Deed::Move, "saw no plant, went ", Some(cell)),
            (Action::Stay, Species::Plant) => (Deed::Rest, "grew", None),
            (Action::Stay, Species::Herbivore) => (Deed::Rest, "was too weak or had no room to move", None),
        };
        let way = || cell.map_or("", |cell| bearing(from, cell));
        let health = || (self.health[creature.at] * 100.0).round() / 100.0 + 0.0;
        observer.see(kind, || creature.who(), || format!("{words}{}, health {}", way(), health()));
        if let Action::Reproduce(_) = action {
            let child = || self.creatures[self.creatures.len() - 1].who();
            observer.see(Deed::Birth, child, || format!("was born to #{}", creature.id));
        }
    }

    fn walk(&mut self, creature: &mut Creature, to: Point) {
        self.occupants[creature.at] = EMPTY;
        self.occupants[to] = creature.species as u8;
        creature.at = to;
    }

    /// The cell must be empty.
    pub fn add(&mut self, species: Species, at: Point, health: f64) {
        let id = self.ids.fresh();
        self.put(Creature { id, species, at }, health);
    }

    /// As [`Self::add`], for a creature that has its id.
    pub fn put(&mut self, creature: Creature, health: f64) {
        self.creatures.push(creature);
        self.occupants[creature.at] = creature.species as u8;
        self.health[creature.at] = health;
        self.populations[creature.species.index()] += 1;
    }

    pub fn remove(&mut self, cells: &[Point]) {
        cells.iter().for_each(|&at| self.vacate(at));
        self.forget_the_gone(&mut Nobody);
    }

    pub fn resize(&mut self, shape: Shape) {
        if shape.size() != self.occupants.size() {
            let old = std::mem::replace(self, Self::new(shape.size(), self.ids));
            for &creature in old.creatures.iter().filter(|creature| shape.contains(creature.at)) {
                self.put(creature, old.health[creature.at]);
            }
        }
    }

    fn vacate(&mut self, at: Point) {
        if let Some(species) = self.species_at(at) {
            self.populations[species.index()] -= 1;
            self.occupants[at] = EMPTY;
        }
    }

    fn forget_the_gone(&mut self, observer: &mut impl Observer) {
        if self.creatures.len() as u64 > self.populations.iter().sum() {
            self.creatures.retain(|creature| survives(&self.occupants, creature, observer));
        }
    }
}

/// An eaten plant does not: the herbivore stands on its cell for the rest of the tick.
#[inline]
fn survives(occupants: &Grid, creature: &Creature, observer: &mut impl Observer) -> bool {
    let is_there = occupants[creature.at] == creature.species as u8;
    if !is_there {
        observer.see(Deed::Death, || creature.who(), || "was eaten by a herbivore".to_owned());
    }
    is_there
}
