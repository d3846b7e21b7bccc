//! Where Nature's creatures are, and how their actions are carried out.

use std::ops::Range;

use super::behavior::{Action, EMPTY, Species, herbivore_chooses, plant_chooses};
use super::creatures::{Creatures, GROUP};
use super::land::{Cell, Land};
use super::settings::{Settings, shade_index};
use crate::sim::agent::Ids;
use crate::sim::event::{EventKind, Observer, Subject, bearing};
use crate::sim::neighbors::set_bits;
use crate::sim::{Point, Rng, Shape, Vectors};

/// With more creatures than this, their cells are fetched ahead of their turns.
const CACHED_CREATURES: usize = 1 << 19;
/// How far ahead that is. In a full world, few of a group have a turn.
const PLACES_AHEAD: usize = 8 * GROUP;

/// One plant or herbivore, as a copy of its row in [`Creatures`].
#[derive(Clone, Copy, Debug)]
pub struct Creature {
    pub id: u64,
    pub species: Species,
    pub at: Point,
    pub health: f64,
}

/// Nature's board: the creatures, and the land that says where each stands.
pub struct Field {
    creatures: Creatures,
    land: Land,
    pub ids: Ids,
}

impl Field {
    pub fn new(size: (u32, u32), ids: Ids) -> Self {
        Self { creatures: Creatures::default(), land: Land::new(size), ids }
    }

    /// Returns the creatures in the order in which they entered the world, which is the acting order.
    pub fn creatures(&self) -> impl ExactSizeIterator<Item = Creature> {
        let mut living = (0..self.creatures.ids.len()).filter_map(|place| self.creature(place));
        (0..self.creatures.living()).map(move |_| living.next().expect("they are counted"))
    }

    fn creature(&self, place: usize) -> Option<Creature> {
        let Creatures { ids, species, cells, health, .. } = &self.creatures;
        Some(Creature {
            species: species[place]?,
            id: ids[place],
            at: self.land.point(cells[place]),
            health: health[place],
        })
    }

    /// Counts the plants, then the herbivores.
    pub fn populations(&self) -> [u64; 2] {
        self.creatures.populations
    }

    /// The species there, and its health.
    #[inline]
    pub fn at(&self, at: Point) -> Option<(Species, f64)> {
        let cell = self.land.cell(at);
        Some((self.land.species(cell)?, self.creatures.health[self.land.place(cell)]))
    }

    /// Writes each cell's place in the palette, from `start` to the east. The health of a group of cells is read first,
    /// with no branch, so that they all wait for memory at once.
    pub fn shade_row(&self, start: Point, shades: &mut [u8]) {
        for (first, shades) in (self.land.cell(start)..).step_by(GROUP).zip(shades.chunks_mut(GROUP)) {
            let (mut healths, (values, places)) = ([0.0; GROUP], self.land.run(first, shades.len()));
            for ((health, &value), &place) in healths.iter_mut().zip(values).zip(places) {
                let place = usize::from(value != EMPTY) * place as usize;
                *health = self.creatures.health.get(place).copied().unwrap_or(0.0);
            }
            for ((shade, &value), health) in shades.iter_mut().zip(values).zip(healths) {
                let species = if value == Species::Herbivore as u8 { Species::Herbivore } else { Species::Plant };
                *shade = u8::from(value != EMPTY) * shade_index(species, health);
            }
        }
    }

    /// Every creature acts once, oldest first. Newborns wait for the next tick.
    pub fn step<O: Observer>(&mut self, settings: &Settings, rng: &mut Rng, observer: &mut O) {
        self.creatures.close_gaps(&mut self.land);
        Vectors::chosen().widen(
            #[inline(always)]
            || {
                let adults = self.creatures.begin_tick();
                let group = |first: usize| first.min(adults)..adults.min(first + GROUP);
                for first in (0..adults).step_by(GROUP) {
                    if adults > CACHED_CREATURES {
                        self.creatures.prefetch_group(first + 2 * PLACES_AHEAD);
                        self.prefetch_turns(group(first + PLACES_AHEAD));
                    }
                    self.play_group(group(first), settings, rng, observer);
                }
            },
        );
    }

    /// Starts to fetch the cells that the choosers of a group will look at.
    #[inline(always)]
    fn prefetch_turns(&self, group: Range<usize>) {
        for turn in set_bits(self.creatures.choosers(group.clone()) & !self.creatures.enclosed(group.start)) {
            self.land.prefetch_around(self.creatures.cells[group.start + turn]);
        }
    }

    /// Grows a group, and gives a turn to each chooser that is not enclosed by then. An observer sees everybody's turn.
    #[inline(always)]
    fn play_group<O: Observer>(&mut self, group: Range<usize>, settings: &Settings, rng: &mut Rng, observer: &mut O) {
        let mut waiting =
            if O::IS_WATCHING { !0 >> (GROUP - group.len()) } else { self.creatures.choosers(group.clone()) };
        self.creatures.grow(group.clone(), settings.plant_growth);
        let skipped = |creatures: &Creatures| if O::IS_WATCHING { 0 } else { creatures.enclosed(group.start) };
        while let Some(turn) = set_bits(waiting & !skipped(&self.creatures)).next() {
            waiting &= !1 << turn;
            self.act(group.start + turn..group.end, settings, rng, observer);
        }
    }

    /// Gives the first of the `waiting` its turn. They are what is left of the acting group.
    #[inline(always)]
    fn act(&mut self, waiting: Range<usize>, settings: &Settings, rng: &mut Rng, observer: &mut impl Observer) {
        let place = waiting.start;
        // It may have been eaten in this tick.
        let Some(species) = self.creatures.species[place] else { return };
        let (from, health) = (self.creatures.cells[place], self.creatures.health_at_turn(place));
        let sight = self.land.look(from, settings.shape.border);
        // Each species has an arm, so that its numbers are constants there.
        match species {
            Species::Plant => {
                let action = plant_chooses(health, &sight, rng);
                if sight.is_enclosed() {
                    self.creatures.enclose(place);
                }
                self.carry_out(waiting, Species::Plant, action, settings, observer);
            }
            Species::Herbivore => {
                // It may leave its cell.
                self.release_around(from, settings);
                let action = herbivore_chooses(health, settings.move_cost, &sight, rng);
                self.carry_out(waiting, Species::Herbivore, action, settings, observer);
            }
        }
    }

    #[inline(always)]
    fn carry_out(
        &mut self,
        waiting: Range<usize>,
        species: Species,
        action: Action,
        settings: &Settings,
        observer: &mut impl Observer,
    ) {
        let (place, constants) = (waiting.start, species.constants());
        let (from, health) = (self.creatures.cells[place], self.creatures.health_at_turn(place));
        let health = match (action, species) {
            (Action::Reproduce(cell), _) => {
                let id = self.ids.fresh();
                self.settle(id, species, cell, health * constants.child_share);
                health * constants.parent_share
            }
            (Action::Attack(cell), _) => {
                let plant = self.land.place(cell);
                observer.see(EventKind::DEATH, || self.who(plant), || "was eaten by a herbivore".to_owned());
                self.creatures.remove(plant, Species::Plant);
                self.walk(place, from, cell);
                health + self.creatures.health_during(waiting, plant)
            }
            (Action::Move(cell), _) => {
                self.walk(place, from, cell);
                health - settings.move_cost
            }
            (Action::Stay, Species::Plant) => health + settings.plant_growth,
            (Action::Stay, Species::Herbivore) => health - settings.stay_cost,
        };
        self.creatures.health[place] = constants.capped(health);
        self.tell(observer, place, from, (action, species));
        if health <= 0.0 {
            observer.see(EventKind::DEATH, || self.who(place), || "died, with no health left".to_owned());
            self.vacate(self.creatures.cells[place]);
            self.release_around(self.creatures.cells[place], settings);
        }
    }

    /// Makes the neighbors of a cell that may have become empty look around again.
    #[inline(always)]
    fn release_around(&mut self, cell: Cell, settings: &Settings) {
        for neighbor in self.land.look(cell, settings.shape.border).cells {
            self.creatures.release(self.land.place(neighbor));
        }
    }

    fn who(&self, place: usize) -> Subject {
        let Creature { id, species, at, .. } = self.creature(place).expect("it is alive");
        Subject { id, species: Species::NAMES[species.index()].into(), at }
    }

    #[inline(always)]
    fn tell(&self, observer: &mut impl Observer, place: usize, from: Cell, event: (Action, Species)) {
        let (kind, words, cell) = match event {
            (Action::Reproduce(cell), _) => (EventKind::BIRTH, "was healthy enough to split to the ", Some(cell)),
            (Action::Attack(cell), _) => (EventKind::MEAL, "ate the plant to the ", Some(cell)),
            (Action::Move(cell), _) => (EventKind::MOVE, "saw no plant, went ", Some(cell)),
            (Action::Stay, Species::Plant) => (EventKind::REST, "grew", None),
            (Action::Stay, Species::Herbivore) => (EventKind::REST, "was too weak or had no room to move", None),
        };
        let way = || cell.map_or("", |cell| bearing(self.land.point(from), self.land.point(cell)));
        let health = || (self.creatures.health[place] * 100.0).round() / 100.0 + 0.0;
        observer.see(kind, || self.who(place), || format!("{words}{}, health {}", way(), health()));
        if let (Action::Reproduce(_), _) = event {
            let child = || self.who(self.creatures.ids.len() - 1);
            observer.see(EventKind::BIRTH, child, || format!("was born to #{}", self.creatures.ids[place]));
            observer.see_birth(|| (child().id, self.creatures.ids[place]));
        }
    }

    /// Moves a herbivore. Plants never move.
    #[inline(always)]
    fn walk(&mut self, place: usize, from: Cell, to: Cell) {
        self.land.vacate(from);
        self.land.occupy(to, Species::Herbivore, place);
        self.creatures.cells[place] = to;
    }

    #[inline(always)]
    fn settle(&mut self, id: u64, species: Species, cell: Cell, health: f64) {
        self.land.occupy(cell, species, self.creatures.add(id, species, cell, health));
    }

    /// Adds a creature with a fresh id on a cell, which must be empty.
    pub fn add(&mut self, species: Species, at: Point, health: f64) {
        let id = self.ids.fresh();
        self.put(Creature { id, species, at, health });
    }

    /// As [`Self::add`], for a creature that has its id.
    pub fn put(&mut self, Creature { id, species, at, health }: Creature) {
        self.settle(id, species, self.land.cell(at), health);
    }

    /// Puts the creature of one cell on the same or an empty one, and sets its health if one is given.
    pub fn change(&mut self, from: Point, to: Point, health: Option<f64>) {
        let (from, to) = (self.land.cell(from), self.land.cell(to));
        let (species, place) = (self.land.species(from).expect("a creature is there"), self.land.place(from));
        self.land.vacate(from);
        self.land.occupy(to, species, place);
        self.creatures.cells[place] = to;
        self.creatures.release_all();
        if let Some(health) = health {
            self.creatures.health[place] = health;
        }
    }

    pub fn remove(&mut self, cells: &[Point]) {
        cells.iter().for_each(|&at| self.vacate(self.land.cell(at)));
        self.creatures.release_all();
        self.creatures.close_gaps(&mut self.land);
    }

    /// Takes on a size and a border.
    pub fn resize(&mut self, shape: Shape) {
        self.creatures.release_all();
        if shape.size() != self.land.size() {
            let old = std::mem::replace(self, Self::new(shape.size(), self.ids));
            old.creatures().filter(|creature| shape.contains(creature.at)).for_each(|creature| self.put(creature));
        }
    }

    fn vacate(&mut self, cell: Cell) {
        if let Some(species) = self.land.species(cell) {
            self.creatures.remove(self.land.place(cell), species);
            self.land.vacate(cell);
        }
    }
}
