//! What a plant or a herbivore chooses to do. Choosing changes nothing.

use crate::sim::grid::FOUR_NEIGHBORS;
use crate::sim::{Grid, Point, Rng, Shape};

/// The numbers are the values in a grid file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Species {
    Plant = 1,
    Herbivore = 2,
}

pub const EMPTY: u8 = 0;

/// The numbers that set a species apart.
pub struct Makeup {
    pub placed_health: f64,
    pub most_health: f64,
    /// The parts of its health that a parent gives to its child, and keeps.
    pub child_share: f64,
    pub parent_share: f64,
}

impl Makeup {
    /// Whether a living creature can have this health.
    pub fn allows(&self, health: f64) -> bool {
        health > 0.0 && health <= self.most_health
    }
}

const PLANT: Makeup = Makeup { placed_health: 0.5, most_health: 1.0, child_share: 0.1, parent_share: 0.7 };
const HERBIVORE: Makeup = Makeup { placed_health: 10.0, most_health: 20.0, child_share: 0.2, parent_share: 0.4 };
const RIPE_PLANT_HEALTH: f64 = 0.75;

impl Species {
    pub const ALL: [Self; 2] = [Self::Plant, Self::Herbivore];
    pub const NAMES: [&str; 2] = ["plant", "herbivore"];

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize - 1
    }

    pub fn makeup(self) -> &'static Makeup {
        match self {
            Self::Plant => &PLANT,
            Self::Herbivore => &HERBIVORE,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Action {
    Reproduce(Point),
    Attack(Point),
    Move(Point),
    Stay,
}

#[inline]
pub fn plant_chooses(health: f64, sight: &Sight, rng: &mut Rng) -> Action {
    if health >= RIPE_PLANT_HEALTH
        && let Some(cell) = sight.empty(rng)
    {
        Action::Reproduce(cell)
    } else {
        Action::Stay
    }
}

#[inline]
pub fn herbivore_chooses(health: f64, move_cost: f64, sight: &Sight, rng: &mut Rng) -> Action {
    if health == HERBIVORE.most_health
        && let Some(cell) = sight.empty(rng)
    {
        Action::Reproduce(cell)
    } else if let Some(cell) = sight.plant(rng) {
        Action::Attack(cell)
    } else if health > move_cost
        && let Some(cell) = sight.empty(rng)
    {
        Action::Move(cell)
    } else {
        Action::Stay
    }
}

/// A creature's four neighbors. Where several qualify, one is picked at random.
pub struct Sight<'a> {
    pub from: Point,
    pub shape: Shape,
    pub occupants: &'a Grid,
}

impl Sight<'_> {
    fn empty(&self, rng: &mut Rng) -> Option<Point> {
        self.pick(EMPTY, rng)
    }

    fn plant(&self, rng: &mut Rng) -> Option<Point> {
        self.pick(Species::Plant as u8, rng)
    }

    #[inline]
    fn pick(&self, value: u8, rng: &mut Rng) -> Option<Point> {
        self.shape.pick_neighbor(self.from, &FOUR_NEIGHBORS, rng, |at| self.occupants[at] == value)
    }
}
