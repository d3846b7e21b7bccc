//! A world: a model with its tick and its random numbers. It is a function of parameters, a seed and edits.

use std::ops::Deref;

use super::edit::Edit;
use super::event::EventLog;
use super::fingerprint::Fingerprint;
use super::model::{Details, Model};
use super::params::Params;
use super::rng::Rng;
use super::viewable::Viewable;
use crate::refusal::Result;

/// A running model. It can be read as any [`Viewable`] can, and is changed by ticks and by [`Edit`]s.
pub struct World {
    pub(super) model: Box<dyn Model>,
    pub(super) rng: Rng,
    pub(super) seed: u64,
    pub(super) tick: u64,
}

impl World {
    /// Starts a blank model at tick 0. Parameters that are not given keep their defaults.
    pub fn new(model: Box<dyn Model>, params: &Params, seed: u64) -> Result<Self> {
        let mut world = Self { model, rng: Rng::new(seed), seed, tick: 0 };
        world.apply(&Edit::SetParams(params.clone()))?;
        world.apply(&Edit::Restart { seed })?;
        Ok(world)
    }

    pub fn step(&mut self) {
        self.tick += 1;
        self.model.step(self.tick, &mut self.rng, None);
    }

    /// Plays the very same tick as [`Self::step`], and adds what happens to the log.
    pub fn step_logged(&mut self, log: &mut EventLog) {
        self.tick += 1;
        log.tick = self.tick;
        self.model.step(self.tick, &mut self.rng, Some(log));
    }

    /// Does a bounded amount of work toward so many ticks of a plane. That may play any number of them, even none.
    pub fn leap(&mut self, at_most: u64, memory_cap: Option<usize>) {
        self.tick += self.model.endless().expect("only a plane leaps").leap(at_most, memory_cap);
    }

    /// Returns what the model has noticed in its latest ticks, once.
    pub fn take_note(&mut self) -> Option<String> {
        self.model.patterns()?.take_note()
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A hash of all that decides the future, so not of the seed, the agents' ids or the layout in memory.
    pub fn hash(&self) -> String {
        let mut print = Fingerprint::default();
        print.number(self.tick);
        print.bytes(self.rng.state());
        print.bytes(serde_json::Value::from(self.params()).to_string());
        self.model.fingerprint(&mut print);
        print.finish()
    }

    /// What a script's agent remembers, for people to read.
    pub fn fields(&mut self, id: u64) -> Option<Params> {
        self.details().and_then(|details| details.fields(id)).or_else(|| self.model.scripts()?.fields(id))
    }

    pub fn details(&self) -> Option<&dyn Details> {
        self.model.details()
    }

    /// Whether the model has asked, in the latest tick, for the run to end.
    pub fn has_stopped(&self) -> bool {
        self.model.has_stopped()
    }
}

impl Deref for World {
    type Target = dyn Viewable;

    fn deref(&self) -> &Self::Target {
        &*self.model
    }
}
