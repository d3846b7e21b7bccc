//! The classic game: critters move, fight, mate and eat.

mod board;
mod critter;
mod events;
mod model;
mod saved;
mod settings;
pub mod species;
mod tick;

use std::sync::Arc;

use board::{Food, Status};
pub use critter::{Attack, Critter, Direction, News};
use tick::Tally;

use super::Dormant;
use super::rules::Rules;
use crate::refusal::{Code, Result};
use crate::sim::{Attributes, Description, Looks, Rng, Shape};

/// The rules of the classic game.
#[derive(Clone)]
pub struct Classic;

pub type Critters = super::Critters<Classic>;
pub type Species = super::Species<Classic>;
pub type Senses<'a> = super::Senses<'a, Classic>;
pub type Board = super::Board<Classic>;
type Body = super::Body<Classic>;
type Game = super::Game<Classic>;

impl Rules for Classic {
    type Critter = dyn Critter;
    type Settings = settings::Settings;
    type Status = Status;
    type Tally = Tally;
    type Ground = Food;

    const OTHER_BRUSHES: &[&str] = &["food", "erase"];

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

    fn bare_ground(shape: Shape) -> Food {
        Food::none(shape)
    }

    fn first_status(_: &Attributes, _: &mut Rng) -> Status {
        Status::default()
    }

    fn looks(body: &Body) -> Looks {
        Looks { glyph: body.glyph.clone(), color: body.color, facing: None, badges: body.status.badges() }
    }

    fn check_attributes(attributes: &Attributes) -> Result<()> {
        match attributes.whole(species::HUNGER) {
            Some(hunger @ 10..) => {
                Err(Code::BadFile.because(format!("A critter's hunger must be 0 to 9, not {hunger}.")))
            }
            _ => Ok(()),
        }
    }

    /// Ends its mating, since partners know each other by their cells.
    fn before_carrying(game: &mut Game, who: usize, rng: &mut Rng) {
        if let Some(partner) = game.partner(who) {
            game.end_mating(who, rng);
            game.end_mating(partner, rng);
        }
    }

    fn after_removal(game: &mut Game, who: usize, rng: &mut Rng) {
        if let Some(partner) = game.partner(who) {
            game.end_mating(partner, rng);
        }
    }

    fn before_restart(game: &mut Game, rng: &mut Rng) {
        (0..game.critters.len()).for_each(|who| game.tell(who, News::Reset, rng));
    }
}
