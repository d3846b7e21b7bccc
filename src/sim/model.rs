//! What a model is, and the list of the models that there are.
//!
//! A model is [`Viewable`], which is all that can be read of it, and a [`Model`], which is all that changes it. What
//! only some models have is a capability, such as [`Agents`]. The [`Description`] says which ones a model has.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::agent::{Arrival, Ids};
use super::attributes::Attributes;
use super::critters::{classic, infection};
use super::custom::{Custom, ModelFile};
use super::description::Description;
use super::fingerprint::Fingerprint;
use super::footprint::Footprint;
use super::life::{Life, Rules};
use super::nature::Nature;
use super::script::Script;
use super::state::Contents;
use super::{Agent, EventLog, Grid, Name, Params, Point, Position, Quadtree, Rng, Viewable};
use crate::refusal::{Code, Result};

/// The models that there are. A new one is a folder beside `life/`, and a variant here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ModelName {
    Life,
    Nature,
    Critters,
    Infection,
    /// One that a user wrote. All else about it is in its file, so a blank one is of an empty file.
    Custom,
}

impl ModelName {
    /// Makes an empty model with its default parameters.
    pub fn blank(self) -> Box<dyn Model> {
        match self {
            Self::Life => Box::<Life>::default(),
            Self::Nature => Box::<Nature>::default(),
            Self::Critters => Box::<classic::Critters>::default(),
            Self::Infection => Box::<infection::Critters>::default(),
            Self::Custom => Box::new(Custom::new(ModelFile::default(), None)),
        }
    }

    /// The description of a world that is yet to be made. A world that is there has its own.
    pub fn description(self) -> Arc<Description> {
        self.blank().description().clone()
    }
}

/// A simulation: how it starts, ticks, is drawn on and is saved.
///
/// Methods that return a `Result` change nothing when they fail. The others cannot fail, because [`super::World`] has
/// checked their arguments.
pub trait Model: Viewable + Send {
    fn set_params(&mut self, changes: &Params, rng: &mut Rng) -> Result<()>;
    /// Returns what a restart would take after these changes, with so many users' scripts. It is asked before the
    /// memory is taken.
    fn footprint(&self, changes: &Params, scripts: u64) -> Footprint;
    /// Refuses if the starting population does not fit.
    fn check_start(&self) -> Result<()>;
    fn restart(&mut self, rng: &mut Rng);
    /// Plays the tick with this number, the first being 1. A log changes nothing about it.
    fn step(&mut self, tick: u64, rng: &mut Rng, log: Option<&mut EventLog>);
    /// Whether it has asked, in its latest tick, for the run to end.
    fn has_stopped(&self) -> bool {
        false
    }

    /// Draws the legend's entry at this place on the cells, which are all different.
    fn paint(&mut self, entry: usize, cells: &[Point], rng: &mut Rng);
    /// Removes what is on top on these cells: an agent, or else the ground.
    fn erase(&mut self, cells: &[Point], rng: &mut Rng);
    fn clear(&mut self, rng: &mut Rng);
    /// Replaces the population with a random one. Only a model that draws it by chance takes a density.
    fn randomize(&mut self, density: Option<f64>, rng: &mut Rng) -> Result<()>;
    /// Replaces the ground. The grid has the world's size, and only values that the palette has.
    fn load_grid(&mut self, grid: &Grid, rng: &mut Rng);

    /// Adds all that decides the future, apart from the parameters.
    fn fingerprint(&self, print: &mut Fingerprint);
    fn save(&self) -> Contents;
    /// Fills a blank model whose parameters are set. If this fails, the model is thrown away.
    fn restore(&mut self, contents: &Contents) -> Result<()>;

    fn agents(&mut self) -> Option<&mut dyn Agents> {
        None
    }

    fn patterns(&mut self) -> Option<&mut dyn Patterns> {
        None
    }

    fn endless(&mut self) -> Option<&mut dyn Endless> {
        None
    }

    fn scripts(&mut self) -> Option<&mut dyn Scripts> {
        None
    }

    fn details(&self) -> Option<&dyn Details> {
        None
    }
}

/// The capability of taking agents from a file, and of editing them one by one.
pub trait Agents {
    /// The names that an agents file may use.
    fn species(&self) -> Vec<Name>;
    /// Refuses attributes that this species cannot have.
    fn check(&self, species: usize, attributes: &Attributes) -> Result<()>;
    fn ids(&mut self) -> &mut Ids;
    /// Adds agents whose cells are free. Unless the world has no agents, their ids are fresh.
    fn add(&mut self, arrivals: Vec<Arrival>, rng: &mut Rng);
    /// Puts a living agent on its own cell or one with room, and sets these attributes. Refuses any that it lacks.
    fn change(&mut self, agent: &Agent, to: Point, attributes: &Attributes, rng: &mut Rng) -> Result<()>;
    /// Removes a living agent, and no other on its cell.
    fn remove(&mut self, agent: &Agent, rng: &mut Rng);
    fn remove_all(&mut self, rng: &mut Rng);
}

/// The capability of running Life's rules and patterns.
pub trait Patterns {
    fn load_rules(&mut self, rules: &Rules) -> Result<()>;
    /// Sets cells of the board to values that the rules allow.
    fn stamp(&mut self, cells: &mut dyn Iterator<Item = (Position, u8)>);
    /// Returns the model that takes this one's place, if the changes take it from a bounded board to the plane or back.
    fn across_the_border(&self, changes: &Params) -> Result<Option<Box<dyn Model>>>;
    /// Returns the model that takes this one's place with these cells on the plane, and with these rules if any.
    fn with_plane(&self, cells: &Quadtree, rules: Option<&Rules>, is_inverted: bool) -> Result<Box<dyn Model>>;

    /// Makes it take a note when the pattern that was just loaded first meets the board's edge.
    fn watch_the_edge(&mut self) {}

    fn take_note(&mut self) -> Option<String> {
        None
    }
}

/// The capability of a plane, which plays many ticks at once.
pub trait Endless {
    /// Works for about a millisecond toward so many ticks, and returns how many of them it has played.
    fn leap(&mut self, at_most: u64, memory_cap: Option<usize>) -> u64;
}

/// The capability of running species that users write.
pub trait Scripts {
    /// Adds a species at once, in place of any of its name.
    fn enter(&mut self, script: &Script, rng: &mut Rng) -> Result<()>;
    /// Takes a species' agents and its score away, and keeps it out of later games.
    fn remove(&mut self, species: &str, rng: &mut Rng) -> Result<()>;
    /// Stops running a species. Its agents stay, and give default answers until it is entered again.
    fn bench(&mut self, species: &str, why: &str) -> Result<()>;
    /// What a script's agent remembers, for people to read.
    fn fields(&self, id: u64) -> Option<Params>;
}

/// The capability of telling what is too costly to have in every view.
pub trait Details {
    /// What an agent remembers, for people to read.
    fn fields(&self, id: u64) -> Option<Params>;
    /// Each agent's attributes, in acting order.
    fn attributes(&self) -> Vec<Attributes>;
    /// Each layer's exact value in a cell.
    fn layers_at(&self, at: Point) -> Params;
}

/// Refuses a density, for a model whose starting population is counted and not drawn by chance.
pub fn refuse_density(density: Option<f64>) -> Result<()> {
    match density {
        Some(_) => {
            Err(Code::NotInModel.because("This world has no density. Leave it out, or set the starting counts."))
        }
        None => Ok(()),
    }
}
