//! Sheep and wolves, who stand on top of the cells.

use super::pasture::Pasture;
use super::settings::Settings;
use crate::sim::agent::Ids;
use crate::sim::event::{EventKind, NoObserver, Observer, Subject, bearing};
use crate::sim::grid::EIGHT_NEIGHBORS;
use crate::sim::neighbors::NeighborBits;
use crate::sim::prefetch::TURNS_AHEAD;
use crate::sim::{Grid, Point, Rng, Shape, Vectors};

/// The kinds of animal in Life. The numbers are their values in the herd's grid of occupants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Species {
    Sheep = 1,
    Wolf = 2,
}

impl Species {
    pub const ALL: [Self; 2] = [Self::Sheep, Self::Wolf];
    pub const NAMES: [&str; 2] = ["sheep", "wolf"];

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize - 1
    }
}

/// One sheep or wolf.
#[derive(Clone, Copy, Debug)]
pub struct Animal {
    pub id: u64,
    pub species: Species,
    pub at: Point,
    pub hunger: u32,
}

impl Animal {
    fn who(&self) -> Subject {
        Subject { id: self.id, species: Species::NAMES[self.species.index()].into(), at: self.at }
    }
}

/// What an animal does in its turn.
#[derive(Clone, Copy)]
enum Action {
    Eat(Point),
    Wander(Point),
    Stay,
}

#[inline(always)]
fn choose(species: Species, sight: &Sight, rng: &mut Rng) -> Action {
    let food = match species {
        Species::Sheep => sight.grass & sight.free,
        Species::Wolf => sight.sheep,
    };
    if let Some(food) = sight.pick(food, rng) {
        Action::Eat(food)
    } else if let Some(to) = sight.free(rng) {
        Action::Wander(to)
    } else {
        Action::Stay
    }
}

/// An animal's eight neighbors.
struct Sight {
    from: Point,
    shape: Shape,
    /// The neighbors on which no animal stands.
    free: NeighborBits,
    sheep: NeighborBits,
    /// The neighbors that are live cells.
    grass: NeighborBits,
}

impl Sight {
    #[inline(always)]
    fn free(&self, rng: &mut Rng) -> Option<Point> {
        self.pick(self.free, rng)
    }

    #[inline(always)]
    fn pick(&self, among: NeighborBits, rng: &mut Rng) -> Option<Point> {
        self.shape.beside(self.from, EIGHT_NEIGHBORS[among.pick(rng)?])
    }
}

const NOBODY: u8 = 0;
/// In a world with more cells than this, an animal's cells are fetched ahead of its turn.
const CACHED_CELLS: usize = 1024 * 1024;

/// All the sheep and wolves of a Life world, with an index of who stands where.
pub struct Herd {
    animals: Vec<Animal>,
    /// The species on each cell. Plain zeros cost no memory until they are written to. With two bits a cell, huge worlds
    /// ran a fifth faster, but those of the usual size a tenth slower.
    occupants: Grid,
    populations: [u64; 2],
    pub ids: Ids,
}

impl Herd {
    pub fn new(size: (u32, u32), ids: Ids) -> Self {
        Self { animals: Vec::new(), occupants: Grid::new(size), populations: [0; 2], ids }
    }

    pub fn animals(&self) -> &[Animal] {
        &self.animals
    }

    /// Counts the sheep, then the wolves.
    pub fn populations(&self) -> [u64; 2] {
        self.populations
    }

    #[inline]
    pub fn is_free(&self, at: Point) -> bool {
        self.occupants[at] == NOBODY
    }

    /// Every animal acts once, in a fresh random order. Newborns wait for the next tick.
    pub fn step(&mut self, cells: &mut impl Pasture, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        // This is not for vectors, but for the instruction that counts bits.
        Vectors::chosen().widen(
            #[inline(always)]
            || self.take_turns(cells, settings, rng, observer),
        );
    }

    #[inline(always)]
    fn take_turns(
        &mut self,
        cells: &mut impl Pasture,
        settings: &Settings,
        rng: &mut Rng,
        observer: &mut impl Observer,
    ) {
        rng.shuffle(&mut self.animals);
        let mut survivors = 0;
        let (adults, is_large) = (self.animals.len(), settings.shape.cells() > CACHED_CELLS);
        for turn in 0..adults {
            if is_large && let Some(coming) = self.animals.get(turn + TURNS_AHEAD) {
                self.occupants.prefetch_around(coming.at);
                cells.prefetch_around(coming.at);
            }
            let mut animal = self.animals[turn];
            if survives(&self.occupants, &animal, observer) && self.act(&mut animal, cells, settings, rng, observer) {
                self.animals[survivors] = animal;
                survivors += 1;
            }
        }
        self.animals.drain(survivors..adults);
        self.forget_the_gone(observer);
    }

    /// Returns whether the animal is still alive.
    #[inline(always)]
    fn act(
        &mut self,
        animal: &mut Animal,
        cells: &mut impl Pasture,
        settings: &Settings,
        rng: &mut Rng,
        observer: &mut impl Observer,
    ) -> bool {
        let (breeding, deadly_hunger) = match animal.species {
            Species::Sheep => (settings.sheep_breeding, settings.sheep_hunger),
            Species::Wolf => (settings.wolf_breeding, settings.wolf_hunger),
        };
        animal.hunger += 1;
        let (from, action, herd_before) =
            (animal.at, choose(animal.species, &self.look(animal.at, cells, settings.shape), rng), self.animals.len());
        match action {
            Action::Eat(food) => {
                match animal.species {
                    Species::Sheep => cells.graze(food),
                    Species::Wolf => self.vacate(food),
                }
                self.walk(animal, food);
                animal.hunger = 0;
                if rng.chance(breeding)
                    && let Some(birthplace) = self.look(animal.at, cells, settings.shape).free(rng)
                {
                    self.add(animal.species, birthplace, 0);
                }
            }
            Action::Wander(to) => self.walk(animal, to),
            Action::Stay => {}
        }
        tell(observer, animal, from, action, self.animals.get(herd_before));
        if animal.hunger >= deadly_hunger {
            observer.see(EventKind::DEATH, || animal.who(), || format!("starved, at hunger {}", animal.hunger));
            self.vacate(animal.at);
        }
        animal.hunger < deadly_hunger
    }

    #[inline(always)]
    fn look(&self, from: Point, cells: &impl Pasture, shape: Shape) -> Sight {
        if !shape.is_inner(from) {
            return self.look_at_border(from, cells, shape);
        }
        let [sheep, wolves] = NeighborBits::in_bytes(&self.occupants, from);
        Sight { from, shape, free: !(sheep | wolves), sheep, grass: cells.around(from, shape) }
    }

    #[cold]
    fn look_at_border(&self, from: Point, cells: &impl Pasture, shape: Shape) -> Sight {
        let sheep = shape.around(from, |at| self.occupants[at] == Species::Sheep as u8);
        let (free, grass) = (shape.around(from, |at| self.is_free(at)), shape.around(from, |at| cells.is_alive(at)));
        Sight { from, shape, free, sheep, grass }
    }

    #[inline(always)]
    fn walk(&mut self, animal: &mut Animal, to: Point) {
        self.occupants[animal.at] = NOBODY;
        self.occupants[to] = animal.species as u8;
        animal.at = to;
    }

    /// Adds an animal with a fresh id on a cell, which must be free.
    pub fn add(&mut self, species: Species, at: Point, hunger: u32) {
        let id = self.ids.fresh();
        self.put(Animal { id, species, at, hunger });
    }

    /// As [`Self::add`], for an animal that has its id.
    pub fn put(&mut self, animal: Animal) {
        self.animals.push(animal);
        self.occupants[animal.at] = animal.species as u8;
        self.populations[animal.species.index()] += 1;
    }

    /// Puts a living animal on its own cell or a free one, and sets its hunger if one is given.
    pub fn change(&mut self, id: u64, to: Point, hunger: Option<u32>) {
        let place = self.animals.iter().position(|animal| animal.id == id).expect("the animal lives");
        let mut animal = self.animals[place];
        self.walk(&mut animal, to);
        self.animals[place] = Animal { hunger: hunger.unwrap_or(animal.hunger), ..animal };
    }

    pub fn remove(&mut self, cells: &[Point]) {
        cells.iter().for_each(|&at| self.vacate(at));
        self.forget_the_gone(&mut NoObserver);
    }

    pub fn resize(&mut self, shape: Shape) {
        if shape.size() != self.occupants.size() {
            let old = std::mem::replace(self, Self::new(shape.size(), self.ids));
            old.animals.into_iter().filter(|animal| shape.contains(animal.at)).for_each(|animal| self.put(animal));
        }
    }

    fn vacate(&mut self, at: Point) {
        if !self.is_free(at) {
            self.populations[usize::from(self.occupants[at]) - 1] -= 1;
            self.occupants[at] = NOBODY;
        }
    }

    fn forget_the_gone(&mut self, observer: &mut impl Observer) {
        if self.animals.len() as u64 > self.populations.iter().sum() {
            self.animals.retain(|animal| survives(&self.occupants, animal, observer));
        }
    }
}

/// Whether an animal is still on its cell. An eaten sheep is not: the wolf stands there for the rest of the tick.
#[inline]
fn survives(occupants: &Grid, animal: &Animal, observer: &mut impl Observer) -> bool {
    let is_there = occupants[animal.at] == animal.species as u8;
    if !is_there {
        observer.see(EventKind::DEATH, || animal.who(), || "was eaten by a wolf".to_owned());
    }
    is_there
}

#[inline]
fn tell(observer: &mut impl Observer, animal: &Animal, from: Point, action: Action, child: Option<&Animal>) {
    let (who, hunger) = (|| animal.who(), animal.hunger);
    let food = if animal.species == Species::Wolf { "sheep" } else { "cell" };
    let more = if child.is_some() { ", and had a child" } else { "" };
    match action {
        Action::Eat(at) => {
            observer.see(EventKind::MEAL, who, || format!("ate the {food} to the {}{more}", bearing(from, at)))
        }
        Action::Wander(to) => {
            observer.see(EventKind::MOVE, who, || format!("saw no food, went {}, hunger {hunger}", bearing(from, to)));
        }
        Action::Stay => observer.see(EventKind::REST, who, || format!("saw no food and had no room, hunger {hunger}")),
    }
    if let Some(child) = child {
        observer.see(EventKind::BIRTH, || child.who(), || format!("was born to #{}", animal.id));
        observer.see_birth(|| (child.id, animal.id));
    }
}
