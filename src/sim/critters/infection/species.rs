//! The species of the course's handouts.

use super::Species;
use super::critter::{Action, Critter, CritterInfo, Neighbor};
use crate::sim::critters::CritterMemory;
use crate::sim::{AttributeValue, Attributes, Color, Glyph, Rng};

pub static BUILT_IN: [Species; 7] = [
    Species::new("Food", "F", Color::GREEN, |_, _| Box::new(Food)),
    Species::new("FlyTrap", "T", Color::RED, |_, _| Box::new(FlyTrap)),
    Species::new("Bear", "/", Color::WHITE, |attributes, rng| Box::new(Bear::new(is_polar(attributes, rng)))),
    Species::new("Lion", "L", Color::BLUE, |_, rng| Box::new(Lion::new("L", rng))),
    Species::new("Tiger", "TGR", Color::RED, |_, rng| Box::new(Lion::new("TGR", rng))),
    Species::new("WhiteTiger", "tgr", Color::WHITE, |_, _| Box::<WhiteTiger>::default()),
    Species::new("Giant", "fee", Color::GRAY, |_, _| Box::<Giant>::default()),
];

/// A Bear's attribute, which is also the argument of its constructor.
pub const POLAR: &str = "polar";
/// The colors that a Lion or a Tiger draws from.
pub const LION_COLORS: [Color; 3] = [Color::RED, Color::GREEN, Color::BLUE];

fn is_polar(attributes: &Attributes, rng: &mut Rng) -> bool {
    attributes.truth(POLAR).unwrap_or_else(|| rng.coin())
}

/// Returns the argument that the course gives to the constructor of a class with this name, if any.
pub fn argument_for(class: &str, attributes: &Attributes, rng: &mut Rng) -> Option<AttributeValue> {
    (class == "Bear").then(|| AttributeValue::Truth(is_polar(attributes, rng)))
}

/// The move of a Bear or a Giant, which differ in the way that they turn.
fn hop_or_turn(info: &CritterInfo, turn: Action) -> Action {
    match info.front.neighbor {
        Neighbor::Other => Action::Infect,
        Neighbor::Empty => Action::Hop,
        Neighbor::Wall | Neighbor::Same => turn,
    }
}

/// The move of a Lion and of both Tigers.
fn lion_move(info: &CritterInfo) -> Action {
    match (info.front.neighbor, info.right.neighbor) {
        (Neighbor::Other, _) => Action::Infect,
        (Neighbor::Wall, _) | (_, Neighbor::Wall) => Action::Left,
        (Neighbor::Same, _) => Action::Right,
        (Neighbor::Empty, _) => Action::Hop,
    }
}

/// A critter that never moves or turns, and always attacks.
struct Food;

impl Critter for Food {
    fn get_move(&mut self, _: &CritterInfo, _: &mut Rng) -> Action {
        Action::Infect
    }

    fn glyph(&mut self, _: &mut Rng) -> Glyph {
        "F".into()
    }

    fn color(&mut self, _: &mut Rng) -> Color {
        Color::GREEN
    }
}

/// A critter that spins on its cell until another species is in front.
struct FlyTrap;

impl Critter for FlyTrap {
    fn get_move(&mut self, info: &CritterInfo, _: &mut Rng) -> Action {
        if info.front.neighbor == Neighbor::Other { Action::Infect } else { Action::Left }
    }

    fn glyph(&mut self, _: &mut Rng) -> Glyph {
        "T".into()
    }

    fn color(&mut self, _: &mut Rng) -> Color {
        Color::RED
    }
}

/// A critter that follows the walls counterclockwise, and leans the other way with each move.
struct Bear {
    is_polar: bool,
    leans_back: bool,
}

impl Bear {
    fn new(is_polar: bool) -> Self {
        Self { is_polar, leans_back: false }
    }
}

impl Critter for Bear {
    fn get_move(&mut self, info: &CritterInfo, _: &mut Rng) -> Action {
        self.leans_back = !self.leans_back;
        hop_or_turn(info, Action::Left)
    }

    fn glyph(&mut self, _: &mut Rng) -> Glyph {
        if self.leans_back { "\\" } else { "/" }.into()
    }

    fn color(&mut self, _: &mut Rng) -> Color {
        if self.is_polar { Color::WHITE } else { Color::BLACK }
    }

    fn attributes(&self) -> Attributes {
        Attributes::of(POLAR, AttributeValue::Truth(self.is_polar))
    }

    fn set_attributes(&mut self, attributes: &Attributes) {
        self.is_polar = attributes.truth(POLAR).unwrap_or(self.is_polar);
    }

    fn memory(&self) -> CritterMemory {
        [self.is_polar.into(), self.leans_back.into(), 0, 0]
    }

    fn recall(&mut self, [is_polar, leans_back, ..]: CritterMemory) {
        *self = Self { is_polar: is_polar == 1, leans_back: leans_back == 1 };
    }
}

/// A critter that turns away from walls, and draws a color every third move. A Tiger is one with another glyph.
struct Lion {
    glyph: &'static str,
    /// An index into [`LION_COLORS`].
    color: u8,
    /// Moves since it drew the color.
    moves: u8,
}

impl Lion {
    fn new(glyph: &'static str, rng: &mut Rng) -> Self {
        Self { glyph, color: rng.below(LION_COLORS.len()) as u8, moves: 0 }
    }
}

impl Critter for Lion {
    fn get_move(&mut self, info: &CritterInfo, rng: &mut Rng) -> Action {
        self.moves += 1;
        if self.moves == 3 {
            *self = Self::new(self.glyph, rng);
        }
        lion_move(info)
    }

    fn glyph(&mut self, _: &mut Rng) -> Glyph {
        self.glyph.into()
    }

    fn color(&mut self, _: &mut Rng) -> Color {
        LION_COLORS[usize::from(self.color)]
    }

    fn memory(&self) -> CritterMemory {
        [self.color, self.moves, 0, 0]
    }

    fn recall(&mut self, [color, moves, ..]: CritterMemory) {
        (self.color, self.moves) = (color % 3, moves % 3);
    }
}

/// A white Tiger, whose glyph shows whether it has ever attacked.
#[derive(Default)]
struct WhiteTiger {
    has_attacked: bool,
}

impl Critter for WhiteTiger {
    fn get_move(&mut self, info: &CritterInfo, _: &mut Rng) -> Action {
        let action = lion_move(info);
        self.has_attacked |= action == Action::Infect;
        action
    }

    fn glyph(&mut self, _: &mut Rng) -> Glyph {
        if self.has_attacked { "TGR" } else { "tgr" }.into()
    }

    fn color(&mut self, _: &mut Rng) -> Color {
        Color::WHITE
    }

    fn memory(&self) -> CritterMemory {
        [self.has_attacked.into(), 0, 0, 0]
    }

    fn recall(&mut self, [has_attacked, ..]: CritterMemory) {
        self.has_attacked = has_attacked == 1;
    }
}

/// A critter that follows the walls clockwise, and shows each of four words for six moves.
#[derive(Default)]
struct Giant {
    /// Moves into the round of 24.
    moves: u8,
}

impl Critter for Giant {
    fn get_move(&mut self, info: &CritterInfo, _: &mut Rng) -> Action {
        self.moves = (self.moves + 1) % 24;
        hop_or_turn(info, Action::Right)
    }

    fn glyph(&mut self, _: &mut Rng) -> Glyph {
        ["fee", "fie", "foe", "fum"][usize::from(self.moves / 6)].into()
    }

    fn color(&mut self, _: &mut Rng) -> Color {
        Color::GRAY
    }

    fn memory(&self) -> CritterMemory {
        [self.moves, 0, 0, 0]
    }

    fn recall(&mut self, [moves, ..]: CritterMemory) {
        self.moves = moves % 24;
    }
}
