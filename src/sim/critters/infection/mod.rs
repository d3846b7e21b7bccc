//! Infection: critters hop, turn, and replace the critter in front with one of their own species.

mod critter;
mod model;
mod saved;
mod settings;
pub mod species;
mod status;
mod tick;

use std::sync::Arc;

pub use critter::{Action, Critter, CritterInfo, Neighbor, Side};
use status::Status;

use super::Dormant;
use super::rules::Rules;
use crate::sim::{Attributes, Badges, Description, Facing, Looks, Rng, Shape};

/// The attribute that says which way a critter faces.
const FACING: &str = "facing";

/// The rules of Infection.
#[derive(Clone)]
pub struct Infection;

pub type Critters = super::Critters<Infection>;
pub type Species = super::Species<Infection>;
pub type Senses<'a> = super::Senses<'a, Infection>;
type Board = super::Board<Infection>;
type Body = super::Body<Infection>;
type Game = super::Game<Infection>;

impl Rules for Infection {
    type Critter = dyn Critter;
    type Settings = settings::Settings;
    type Status = Status;
    type Tally = ();
    type Ground = ();

    const OTHER_BRUSHES: &[&str] = &["erase"];

    fn description() -> &'static Arc<Description> {
        &settings::DESCRIPTION
    }

    fn default_settings() -> super::Settings<Self::Settings> {
        settings::defaults()
    }

    fn built_in() -> &'static [Species] {
        &species::BUILT_IN
    }

    fn idle_critter() -> Box<dyn Critter> {
        Box::new(Dormant)
    }

    fn bare_ground(_: Shape) {}

    fn first_status(attributes: &Attributes, rng: &mut Rng) -> Status {
        Status::new(attributes.facing(FACING).unwrap_or_else(|| Facing::ALL[rng.below(4)]))
    }

    fn change_status(status: &mut Status, attributes: &Attributes) {
        status.facing = attributes.facing(FACING).unwrap_or(status.facing);
    }

    fn looks(body: &Body) -> Looks {
        Looks { glyph: body.glyph.clone(), color: body.color, facing: Some(body.status.facing), badges: Badges::NONE }
    }
}
