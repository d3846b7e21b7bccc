//! What the shared code needs to know about a game.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::board::{Body, Senses};
use super::game::Game;
use super::settings::Settings;
use super::species::Species;
use crate::refusal::Result;
use crate::sim::{Attributes, Color, Description, Glyph, Looks, Params, Rng, Shape};

/// One of the games. A type that implements it is only a name, and holds nothing.
#[allow(unused_variables, reason = "the defaults show the names that a game will use")]
pub trait Rules: Clone + 'static {
    /// The trait object that its species implement.
    type Critter: Behavior<Self> + ?Sized;
    /// Its parameters beyond those of [`Settings`].
    type Settings: Serialize + DeserializeOwned + Send;
    /// What it keeps about each critter.
    type Status: Send;
    /// What it counts for each team, besides the living.
    type Tally: Default + Send;
    /// What lies on its board, under the critters.
    type Ground: Send;

    /// The brushes that are no species. No species may have the name of one.
    const OTHER_BRUSHES: &[&str];

    fn description() -> &'static Arc<Description>;
    fn default_settings() -> Settings<Self::Settings>;
    fn built_in() -> &'static [Species<Self>];
    /// Makes a critter that gives the default answers.
    fn idle_critter() -> Box<Self::Critter>;
    fn bare_ground(shape: Shape) -> Self::Ground;
    /// Returns the status of a critter that is placed. What the attributes do not give is drawn at random.
    fn first_status(attributes: &Attributes, rng: &mut Rng) -> Self::Status;
    fn looks(body: &Body<Self>) -> Looks;

    /// Refuses attributes that no critter can have.
    fn check_attributes(attributes: &Attributes) -> Result<()> {
        Ok(())
    }

    /// Sets those of the attributes that are a part of a critter's status.
    fn change_status(status: &mut Self::Status, attributes: &Attributes) {}

    /// Is called before an edit puts a critter on another cell.
    fn before_carrying(game: &mut Game<Self>, who: usize, rng: &mut Rng) {}

    /// Is called when a critter has left the board.
    fn after_removal(game: &mut Game<Self>, who: usize, rng: &mut Rng) {}

    /// Is called before a game is thrown away for a new one.
    fn before_restart(game: &mut Game<Self>, rng: &mut Rng) {}
}

/// What both games ask of a critter. Each game's `Critter` trait says what the methods mean.
pub trait Behavior<R: Rules>: Send {
    fn looks(&mut self, me: &mut Senses<R>) -> (Glyph, Color);
    fn attributes(&self) -> Attributes;
    fn set_attributes(&mut self, attributes: &Attributes);
    fn fields(&self) -> Option<Params>;
    fn memory(&self) -> CritterMemory;
    fn recall(&mut self, memory: CritterMemory);
}

/// All that a built-in critter remembers, packed into bytes.
pub type CritterMemory = [u8; 4];
