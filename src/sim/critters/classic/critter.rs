//! What a critter is asked and told, and what it may find out.

use super::{Board, Classic, Senses};
use crate::sim::agent::Glyph;
use crate::sim::attributes::Attributes;
use crate::sim::critters::rules::Behavior;
use crate::sim::critters::{CritterMemory, Dormant};
use crate::sim::grid::Offset;
use crate::sim::{Color, Params, Point};

/// A way to move or to look. `Center` is the critter's own cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    North,
    East,
    South,
    West,
    Center,
}

impl Direction {
    /// The four directions, clockwise from north.
    pub const COMPASS: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn offset(self) -> Offset {
        match self {
            Self::North => (0, -1),
            Self::East => (1, 0),
            Self::South => (0, 1),
            Self::West => (-1, 0),
            Self::Center => (0, 0),
        }
    }
}

/// A critter's choice in a fight. Roar beats scratch, scratch beats pounce, pounce beats roar, and all beat forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    Roar,
    Pounce,
    Scratch,
    Forfeit,
}

impl Attack {
    pub fn beats(self, other: Self) -> bool {
        use Attack::{Forfeit, Pounce, Roar, Scratch};
        matches!(
            (self, other),
            (Roar, Scratch) | (Scratch, Pounce) | (Pounce, Roar) | (Roar | Pounce | Scratch, Forfeit)
        )
    }
}

/// Something that has happened to a critter, which it is told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Win,
    Lose,
    Sleep,
    Wakeup,
    Mate,
    MateEnd,
    Reset,
}

/// A critter's behavior: five questions, each with a default answer.
#[allow(unused_variables, reason = "the defaults show the names that a species will use")]
pub trait Critter: Send {
    fn get_move(&mut self, me: &mut Senses) -> Direction {
        Direction::Center
    }

    fn eat(&mut self, me: &mut Senses) -> bool {
        false
    }

    fn fight(&mut self, opponent: &str, me: &mut Senses) -> Attack {
        Attack::Forfeit
    }

    fn glyph(&mut self, me: &mut Senses) -> Glyph {
        "?".into()
    }

    fn color(&mut self, me: &mut Senses) -> Color {
        Color::BLACK
    }

    /// Asks for the glyph and then the color. That is one dynamic call, where the caller would need two.
    fn looks(&mut self, me: &mut Senses) -> (Glyph, Color) {
        (self.glyph(me), self.color(me))
    }

    fn hear(&mut self, news: News, me: &mut Senses) {}

    /// Returns the attributes that an agents file keeps of it.
    fn attributes(&self) -> Attributes {
        Attributes::default()
    }

    /// Sets those of its own attributes that are among these.
    fn set_attributes(&mut self, attributes: &Attributes) {}

    /// What a user's critter remembers, for people to read.
    fn fields(&self) -> Option<Params> {
        None
    }

    /// All that a built-in critter remembers. Snapshots hold these bytes, so their meaning must not change.
    fn memory(&self) -> CritterMemory {
        CritterMemory::default()
    }

    /// The reverse of [`Self::memory`]. Bytes that it never gave must become harmless values.
    fn recall(&mut self, memory: CritterMemory) {}
}

impl Critter for Dormant {}

impl Behavior<Classic> for dyn Critter {
    fn looks(&mut self, me: &mut Senses) -> (Glyph, Color) {
        Critter::looks(self, me)
    }

    fn attributes(&self) -> Attributes {
        Critter::attributes(self)
    }

    fn set_attributes(&mut self, attributes: &Attributes) {
        Critter::set_attributes(self, attributes);
    }

    fn fields(&self) -> Option<Params> {
        Critter::fields(self)
    }

    fn memory(&self) -> CritterMemory {
        Critter::memory(self)
    }

    fn recall(&mut self, memory: CritterMemory) {
        Critter::recall(self, memory);
    }
}

impl<'a> Senses<'a> {
    pub const FOOD: &'static str = ".";
    pub const NOTHING: &'static str = " ";
    pub const WALL: &'static str = "#";

    pub fn neighbor(&self, direction: Direction) -> &'a str {
        self.board().seen_from(self.position(), direction)
    }
}

impl Board {
    /// Returns what is seen in a direction from a cell: a critter's last glyph, food, a wall or nothing.
    #[inline]
    pub fn seen_from(&self, at: Point, direction: Direction) -> &str {
        let Some(there) = self.shape.beside(at, direction.offset()) else { return Senses::WALL };
        match self.occupant(there) {
            Some(other) => &self.bodies[other].glyph,
            None if self.ground.has_food(there) => Senses::FOOD,
            None => Senses::NOTHING,
        }
    }
}
