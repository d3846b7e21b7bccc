//! What a critter is asked, and what it is told about its surroundings.

use super::{Board, Body, Infection, Senses};
use crate::sim::critters::rules::Behavior;
use crate::sim::critters::{CritterMemory, Dormant};
use crate::sim::{Attributes, Color, Facing, Glyph, Params, Rng};

/// What a critter does with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Hop,
    Left,
    Right,
    Infect,
    /// Nothing happens. A script answers `null` for it.
    Null,
}

/// What is in the cell beside a critter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbor {
    Wall,
    Empty,
    Same,
    Other,
}

/// What a critter knows about one of the four cells beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub neighbor: Neighbor,
    /// The way that the critter there faces, or north if there is none.
    pub facing: Facing,
    /// Whether the critter there is of another species, and faces this one.
    pub is_threat: bool,
}

/// All that a critter knows when it chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CritterInfo {
    pub front: Side,
    pub right: Side,
    pub back: Side,
    pub left: Side,
    pub facing: Facing,
    /// Its hops in its last 10 turns.
    pub move_score: u32,
    pub infect_count: u32,
}

/// A critter's behavior: three questions, each with a default answer.
#[allow(unused_variables, reason = "the defaults show the names that a species will use")]
pub trait Critter: Send {
    fn get_move(&mut self, info: &CritterInfo, rng: &mut Rng) -> Action {
        Action::Left
    }

    fn glyph(&mut self, rng: &mut Rng) -> Glyph {
        "?".into()
    }

    fn color(&mut self, rng: &mut Rng) -> Color {
        Color::BLACK
    }

    /// Returns the attributes that an agents file keeps of it, besides its direction.
    fn attributes(&self) -> Attributes {
        Attributes::default()
    }

    /// Sets those of its own attributes that are among these.
    fn set_attributes(&mut self, attributes: &Attributes) {}

    /// Returns what a user's critter remembers, for people to read.
    fn fields(&self) -> Option<Params> {
        None
    }

    /// Returns all that a built-in critter remembers. Snapshots hold these bytes, so their meaning must not change.
    fn memory(&self) -> CritterMemory {
        CritterMemory::default()
    }

    /// Reverses [`Self::memory`]. Bytes that it never gave must become harmless values.
    fn recall(&mut self, memory: CritterMemory) {}
}

impl Critter for Dormant {}

impl Behavior<Infection> for dyn Critter {
    fn looks(&mut self, me: &mut Senses) -> (Glyph, Color) {
        let color = self.color(me.rng);
        (self.glyph(me.rng), color)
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

impl Side {
    /// Describes a side with no critter on it: a wall, or an empty cell.
    pub fn vacant(neighbor: Neighbor) -> Self {
        Self { neighbor, facing: Facing::North, is_threat: false }
    }
}

impl Board {
    pub(super) fn info_for(&self, who: usize) -> CritterInfo {
        let body = &self.bodies[who];
        let facing = body.status.facing;
        CritterInfo {
            front: self.side_of(body, facing),
            right: self.side_of(body, facing.right()),
            back: self.side_of(body, facing.opposite()),
            left: self.side_of(body, facing.left()),
            facing,
            move_score: body.status.move_score(),
            infect_count: body.status.infect_count,
        }
    }

    #[inline]
    fn side_of(&self, body: &Body, toward: Facing) -> Side {
        let Some(cell) = self.shape.beside(body.at, toward.offset()) else { return Side::vacant(Neighbor::Wall) };
        let Some(other) = self.occupant(cell).map(|who| &self.bodies[who]) else {
            return Side::vacant(Neighbor::Empty);
        };
        let (is_other, facing) = (other.team != body.team, other.status.facing);
        let neighbor = if is_other { Neighbor::Other } else { Neighbor::Same };
        Side { neighbor, facing, is_threat: is_other && facing == toward.opposite() }
    }
}
