//! A model with its clock and its dice: a function of parameters, a seed and edits.

use super::critters::Critters;
use super::edit::no_scripts;
use super::fingerprint::Fingerprint;
use super::life::Rules;
use super::model::AnyModel;
use super::{Agent, Description, Edit, EventLog, Grid, ModelName, Params, Point, Rng, Shape, Stat, View, Window, view};
use crate::refusal::Result;

pub struct World {
    pub(super) model: AnyModel,
    pub(super) rng: Rng,
    pub(super) seed: u64,
    pub(super) tick: u64,
}

impl World {
    /// A world at tick 0. Parameters that are not given keep their defaults.
    pub fn new(model: ModelName, params: &Params, seed: u64) -> Result<Self> {
        Self::start(AnyModel::new(model), params, seed)
    }

    /// As [`Self::new`], for Critters with an interpreter or with guests.
    pub fn of_critters(critters: Critters, params: &Params, seed: u64) -> Result<Self> {
        Self::start(AnyModel::Critters(critters), params, seed)
    }

    fn start(model: AnyModel, params: &Params, seed: u64) -> Result<Self> {
        let mut world = Self { model, rng: Rng::new(seed), seed, tick: 0 };
        world.apply(&Edit::SetParams(params.clone()))?;
        world.apply(&Edit::Restart { seed })?;
        Ok(world)
    }

    pub fn step(&mut self) {
        self.tick += 1;
        self.model.get_mut().step(self.tick, &mut self.rng);
    }

    pub fn step_logged(&mut self, log: &mut EventLog) {
        self.tick += 1;
        log.tick = self.tick;
        self.model.get_mut().step_logged(self.tick, &mut self.rng, log);
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn shape(&self) -> Shape {
        self.model.get().shape()
    }

    pub fn params(&self) -> Params {
        self.model.get().params()
    }

    pub fn describe(&self) -> Description {
        self.model.get().describe()
    }

    pub fn stats(&self) -> Vec<Stat> {
        self.model.get().stats()
    }

    /// Appends the value of each of [`Self::stats`].
    pub fn count(&self, counts: &mut Vec<u64>) {
        self.model.get().count(counts);
    }

    /// Covers all that decides the future, so not the seed, the agents' ids or the layout in memory.
    pub fn hash(&self) -> String {
        let mut print = Fingerprint::default();
        print.number(self.tick);
        print.bytes(self.rng.state());
        print.bytes(serde_json::Value::from(self.params()).to_string());
        self.model.get().fingerprint(&mut print);
        print.finish()
    }

    /// What each window shows. The windows must lie inside the world.
    pub fn view(&self, windows: &[Window]) -> Vec<View> {
        view::through(windows, self.model.get())
    }

    /// The cells, with the values of a grid file.
    pub fn grid(&self) -> Grid {
        self.values(Window::exact(Point::default(), self.shape().size()))
    }

    /// As [`Self::grid`], of a rectangle that is cut off at the world's edge.
    pub fn part(&self, corner: Point, (width, height): (u32, u32)) -> Result<Grid> {
        let shape = self.shape();
        shape.check(corner)?;
        Ok(self.values(Window::exact(corner, (width.min(shape.width - corner.x), height.min(shape.height - corner.y)))))
    }

    /// A cell's value, and the agent on it.
    pub fn inspect(&self, at: Point) -> Result<(u8, Option<Agent>)> {
        self.shape().check(at)?;
        let model = self.model.get();
        let agent = model.is_occupied(at).then(|| model.agents().find(|agent| agent.at == at));
        Ok((self.values(Window::exact(at, (1, 1))).cells()[0], agent.flatten()))
    }

    /// In acting order.
    pub fn agents(&self) -> Vec<Agent> {
        self.model.get().agents().collect()
    }

    /// Those of these that are alive. It takes a pass over all the agents.
    pub fn find(&self, ids: &[u64]) -> Vec<Agent> {
        self.model.get().agents().take_while(|_| !ids.is_empty()).filter(|agent| ids.contains(&agent.id)).collect()
    }

    pub fn population(&self) -> usize {
        self.model.get().agents().len()
    }

    pub fn rules(&self) -> Result<Rules> {
        self.model.get().rules()
    }

    /// For what only a world with users' species has.
    pub fn critters(&self) -> Result<&Critters> {
        match &self.model {
            AnyModel::Critters(critters) => Ok(critters),
            _ => Err(no_scripts()),
        }
    }

    fn values(&self, window: Window) -> Grid {
        let palette = self.describe().palette;
        let mut grid = self.model.get().ground(window);
        for cell in grid.cells_mut() {
            *cell = palette[usize::from(*cell)].value;
        }
        grid
    }
}
