//! The built-in species.

mod course;
mod husky;

use course::{Ant, Bird, Hippo, Stone, Vulture};
use husky::Husky;

use super::Critter;
use crate::sim::{Color, Rng, Traits};

#[derive(Clone)]
pub struct Species {
    pub name: &'static str,
    /// How the legend shows it. Each critter chooses for itself.
    pub glyph: &'static str,
    pub color: Color,
    /// Makes a critter, which draws whatever argument the traits do not give.
    pub create: fn(Traits, &mut Rng) -> Box<dyn Critter>,
}

pub const NAMES: [&str; 6] = ["Ant", "Bird", "Hippo", "Vulture", "Stone", "Husky"];

pub static BUILT_IN: [Species; 6] = [
    Species {
        name: "Ant",
        glyph: "%",
        color: Color::RED,
        create: |traits, rng| Box::new(Ant::new(traits.walk_south.unwrap_or_else(|| rng.coin()))),
    },
    Species { name: "Bird", glyph: "^", color: Color::BLUE, create: |_, _| Box::<Bird>::default() },
    Species {
        name: "Hippo",
        glyph: "4",
        color: Color::GRAY,
        create: |traits, rng| Box::new(Hippo::new(traits.hunger.unwrap_or_else(|| rng.one_to(9)) as u8)),
    },
    Species { name: "Vulture", glyph: "^", color: Color::BLACK, create: |_, _| Box::<Vulture>::default() },
    Species { name: "Stone", glyph: "S", color: Color::GRAY, create: |_, _| Box::new(Stone) },
    Species { name: "Husky", glyph: husky::SINGLE, color: husky::COAT, create: |_, _| Box::<Husky>::default() },
];
