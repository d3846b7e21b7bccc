//! The five species of the course.

use crate::sim::Color;
use crate::sim::agent::Glyph;
use crate::sim::attributes::{AttributeValue, Attributes};
use crate::sim::critters::CritterMemory;
use crate::sim::critters::classic::{Attack, Critter, Direction, Senses};

/// A critter that zigzags to the north-east or the south-east, and eats all it finds.
pub struct Ant {
    walk_south: bool,
    east_next: bool,
}

impl Ant {
    pub fn new(walk_south: bool) -> Self {
        Self { walk_south, east_next: false }
    }
}

impl Critter for Ant {
    fn get_move(&mut self, _: &mut Senses) -> Direction {
        let east = self.east_next;
        self.east_next = !east;
        match (east, self.walk_south) {
            (true, _) => Direction::East,
            (false, true) => Direction::South,
            (false, false) => Direction::North,
        }
    }

    fn eat(&mut self, _: &mut Senses) -> bool {
        true
    }

    fn fight(&mut self, _: &str, _: &mut Senses) -> Attack {
        Attack::Scratch
    }

    fn glyph(&mut self, _: &mut Senses) -> Glyph {
        "%".into()
    }

    fn color(&mut self, _: &mut Senses) -> Color {
        Color::RED
    }

    fn attributes(&self) -> Attributes {
        Attributes::of(super::WALK_SOUTH, AttributeValue::Truth(self.walk_south))
    }

    fn set_attributes(&mut self, attributes: &Attributes) {
        self.walk_south = attributes.truth(super::WALK_SOUTH).unwrap_or(self.walk_south);
    }

    fn memory(&self) -> CritterMemory {
        [self.walk_south.into(), self.east_next.into(), 0, 0]
    }

    fn recall(&mut self, [walk_south, east_next, ..]: CritterMemory) {
        *self = Self { walk_south: walk_south == 1, east_next: east_next == 1 };
    }
}

/// A critter that flies clockwise round a square, and points the way it last went.
#[derive(Default)]
pub struct Bird {
    /// Steps into the lap of twelve.
    steps: u8,
    /// The side of the square that it last flew along.
    side: u8,
}

impl Critter for Bird {
    fn get_move(&mut self, _: &mut Senses) -> Direction {
        self.side = self.steps / 3;
        self.steps = (self.steps + 1) % 12;
        Direction::COMPASS[usize::from(self.side)]
    }

    fn fight(&mut self, opponent: &str, _: &mut Senses) -> Attack {
        if opponent == "%" { Attack::Roar } else { Attack::Pounce }
    }

    fn glyph(&mut self, _: &mut Senses) -> Glyph {
        ["^", ">", "V", "<"][usize::from(self.side)].into()
    }

    fn color(&mut self, _: &mut Senses) -> Color {
        Color::BLUE
    }

    fn memory(&self) -> CritterMemory {
        [self.steps, self.side, 0, 0]
    }

    fn recall(&mut self, [steps, side, ..]: CritterMemory) {
        *self = Self { steps: steps % 12, side: side % 4 };
    }
}

/// A Bird that eats once, and again after each fight.
#[derive(Default)]
pub struct Vulture {
    bird: Bird,
    full: bool,
}

impl Critter for Vulture {
    fn get_move(&mut self, me: &mut Senses) -> Direction {
        self.bird.get_move(me)
    }

    fn eat(&mut self, _: &mut Senses) -> bool {
        !std::mem::replace(&mut self.full, true)
    }

    fn fight(&mut self, opponent: &str, me: &mut Senses) -> Attack {
        self.full = false;
        self.bird.fight(opponent, me)
    }

    fn glyph(&mut self, me: &mut Senses) -> Glyph {
        self.bird.glyph(me)
    }

    fn memory(&self) -> CritterMemory {
        [self.bird.steps, self.bird.side, self.full.into(), 0]
    }

    fn recall(&mut self, memory: CritterMemory) {
        self.bird.recall(memory);
        self.full = memory[2] == 1;
    }
}

/// A critter that plods five steps at a time, and shows how many pieces it still wants.
pub struct Hippo {
    hunger: u8,
    /// The index of its direction in [`Direction::COMPASS`].
    heading: u8,
    steps_left: u8,
}

impl Hippo {
    /// Makes a Hippo. `hunger` is at most 9.
    pub fn new(hunger: u8) -> Self {
        Self { hunger, heading: 0, steps_left: 0 }
    }

    fn is_hungry(&self) -> bool {
        self.hunger > 0
    }
}

impl Critter for Hippo {
    fn get_move(&mut self, me: &mut Senses) -> Direction {
        if self.steps_left == 0 {
            (self.heading, self.steps_left) = (me.rng.below(4) as u8, 5);
        }
        self.steps_left -= 1;
        Direction::COMPASS[usize::from(self.heading)]
    }

    fn eat(&mut self, _: &mut Senses) -> bool {
        let hungry = self.is_hungry();
        self.hunger -= u8::from(hungry);
        hungry
    }

    fn fight(&mut self, _: &str, _: &mut Senses) -> Attack {
        if self.is_hungry() { Attack::Scratch } else { Attack::Pounce }
    }

    fn glyph(&mut self, _: &mut Senses) -> Glyph {
        ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][usize::from(self.hunger)].into()
    }

    fn color(&mut self, _: &mut Senses) -> Color {
        if self.is_hungry() { Color::GRAY } else { Color::WHITE }
    }

    fn attributes(&self) -> Attributes {
        Attributes::of(super::HUNGER, AttributeValue::Whole(self.hunger.into()))
    }

    fn set_attributes(&mut self, attributes: &Attributes) {
        self.hunger = attributes.whole(super::HUNGER).map_or(self.hunger, |hunger| hunger as u8);
    }

    fn memory(&self) -> CritterMemory {
        [self.hunger, self.heading, self.steps_left, 0]
    }

    fn recall(&mut self, [hunger, heading, steps_left, _]: CritterMemory) {
        *self = Self { hunger: hunger % 10, heading: heading % 4, steps_left: steps_left % 5 };
    }
}

/// A critter that sits and roars.
pub struct Stone;

impl Critter for Stone {
    fn fight(&mut self, _: &str, _: &mut Senses) -> Attack {
        Attack::Roar
    }

    fn glyph(&mut self, _: &mut Senses) -> Glyph {
        "S".into()
    }

    fn color(&mut self, _: &mut Senses) -> Color {
        Color::GRAY
    }
}
