//! Critters: two games in which species compete, each by a behavior of its own.
//!
//! In [`classic`] critters move, fight, mate and eat. In [`infection`] they hop, turn and infect. The files beside those
//! folders hold what the games share: the board, the teams, users' species and the saved form. They are generic over
//! [`Rules`].

mod board;
pub mod classic;
mod events;
mod game;
pub mod infection;
mod roster;
mod rules;
mod saved;
mod scripted;
mod settings;
mod species;

use std::sync::Arc;

pub use board::{Board, Body, Senses};
use game::Game;
pub use rules::{CritterMemory, Rules};
pub use scripted::{Dormant, Interpreter, Program};
use settings::Settings;
pub use species::{Implementation, Species};

use super::agent::{Arrival, Ids};
use super::attributes::Attributes;
use super::footprint::Footprint;
use super::model::Agents;
use super::{Agent, Name, Params, Point, Rng, params};
use crate::refusal::{Code, Result};

/// The model of either game: its parameters, the game in play, and the interpreter for users' species.
pub struct Critters<R: Rules> {
    settings: Settings<R::Settings>,
    /// Species in Rust beyond the built-in ones. They start in every game.
    guests: Vec<Species<R>>,
    interpreter: Arc<dyn Interpreter<R>>,
    game: Game<R>,
}

impl<R: Rules> Default for Critters<R> {
    fn default() -> Self {
        Self::run_by(Arc::new(Dormant))
    }
}

impl<R: Rules> Critters<R> {
    /// Makes a blank model whose users' species are run by this interpreter.
    pub fn run_by(interpreter: Arc<dyn Interpreter<R>>) -> Self {
        let settings = R::default_settings();
        Self { game: Game::new(settings.shape), settings, guests: Vec::new(), interpreter }
    }

    /// Makes a blank model with further species that are written in Rust.
    pub fn with_guests(guests: Vec<Species<R>>) -> Self {
        Self { guests, ..Self::default() }
    }

    /// Changes the parameters, and removes the critters that a smaller board has no cell for.
    fn change_settings(&mut self, changes: &Params, rng: &mut Rng) -> Result<()> {
        self.settings = params::changed(&self.settings, &R::description().params, changes)?;
        let shape = self.settings.shape;
        self.game.remove_where(|body| !shape.contains(body.at), rng);
        self.game.board.reshape(shape);
        Ok(())
    }

    fn footprint_after(&self, changes: &Params, scripts: u64) -> Footprint {
        let Settings { shape, species, per_species, .. } =
            params::surely_changed(&self.settings, R::description(), changes);
        let agents = per_species as u64 * (species.len() as u64 + scripts);
        Footprint { cells: shape.cells() as u64, agents, scripts, ..Footprint::default() }
    }

    fn check_room_to_start(&self) -> Result<()> {
        self.settings.shape.check_room((self.starters().len() * self.settings.per_species) as u64, "critters")
    }

    /// Puts each species' starting critters on random cells of a board that has none.
    fn scatter(&mut self, starters: Vec<Species<R>>, rng: &mut Rng) {
        let Settings { shape, per_species, .. } = self.settings;
        let mut cells = shape.scatter(starters.len() * per_species, rng);
        for species in starters {
            let team = self.team_of(species);
            cells.by_ref().take(per_species).for_each(|at| self.game.spawn(team, at, rng));
        }
    }

    /// Puts a new critter of a team on each cell, in place of any that is there.
    fn paint_team(&mut self, team: usize, cells: &[Point], rng: &mut Rng) {
        self.game.remove_at(cells, rng);
        cells.iter().for_each(|&at| self.game.spawn(team, at, rng));
    }
}

impl<R: Rules> Agents for Critters<R> {
    fn species(&self) -> Vec<Name> {
        self.known().map(|species| species.name.clone()).collect()
    }

    fn check(&self, _species: usize, attributes: &Attributes) -> Result<()> {
        R::check_attributes(attributes)
    }

    fn ids(&mut self) -> &mut Ids {
        &mut self.game.ids
    }

    fn add(&mut self, mut arrivals: Vec<Arrival>, rng: &mut Rng) {
        // A script finds a body by its id, so the bodies are kept in that order.
        arrivals.sort_by_key(|arrival| arrival.id);
        for Arrival { id, species, at, attributes } in arrivals {
            let species = self.known().nth(species).cloned().expect("the species was checked");
            let team = self.team_of(species);
            self.game.place(Body::new(id, team, at, R::first_status(attributes, rng)), attributes, rng);
        }
    }

    fn change(&mut self, agent: &Agent, to: Point, attributes: &Attributes, rng: &mut Rng) -> Result<()> {
        if let Some((name, _)) = attributes.iter().find(|(name, _)| agent.attributes.get(name).is_none()) {
            return Err(Code::NotInModel.because(format!("This {} has no {name} that can be set.", agent.species)));
        }
        let who = self.game.board.occupant(agent.at).expect("the critter lives");
        self.game.change(who, to, attributes, rng);
        Ok(())
    }

    fn remove(&mut self, agent: &Agent, rng: &mut Rng) {
        self.game.remove_at(&[agent.at], rng);
    }

    fn remove_all(&mut self, rng: &mut Rng) {
        self.game.remove_where(|_| true, rng);
    }
}
