//! What a model's board is, and what an interpreter must do with it. Running the file is the job of `script/`.

use std::sync::Arc;

use super::declaration::{Declaration, ModelFile};
use super::layer::Layer;
use super::neighborhood::Neighborhood;
use super::population::{Population, Slot};
use crate::sim::agent::Arrival;
use crate::sim::{Attributes, Border, EventLog, Params, Point, Rng, Shape};

/// All of a model's world that is kept outside the interpreter.
pub struct Board {
    pub declaration: Arc<Declaration>,
    pub near: Neighborhood,
    pub layers: Vec<Layer>,
    pub population: Population,
    /// The tick that is being played, or else the last one.
    pub tick: u64,
    /// What `stats()` last returned, which is `None` until it has.
    pub stats: Option<Vec<(String, f64)>>,
    /// Whether the model has called `stop()` since its latest tick began.
    pub has_stopped: bool,
}

impl Board {
    pub fn new(declaration: Arc<Declaration>, shape: Shape) -> Self {
        Self {
            near: Neighborhood { shape, has_diagonals: declaration.board.neighbors == 8 },
            layers: declaration.layers.iter().map(|layer| Layer::new(layer, shape.size())).collect(),
            population: Population::new(shape.size(), declaration.species.len()),
            declaration,
            tick: 0,
            stats: None,
            has_stopped: false,
        }
    }

    pub fn shape(&self) -> Shape {
        self.near.shape
    }

    /// Whether an agent may come to this cell.
    #[inline]
    pub fn has_room(&self, at: Point) -> bool {
        self.declaration.board.crowds || self.population.is_empty(at)
    }

    /// Changes its size and border. What lies in the top-left part stays.
    pub(super) fn reshape(&mut self, shape: Shape) {
        let old = std::mem::replace(&mut self.near.shape, shape);
        if old.size() == shape.size() {
            return;
        }
        self.population.resize(shape);
        for (layer, declared) in self.layers.iter_mut().zip(&self.declaration.layers) {
            let before = std::mem::replace(layer, Layer::new(declared, shape.size()));
            old.points().filter(|&at| shape.contains(at)).for_each(|at| layer.set(at, before.get(at)));
        }
    }
}

impl Default for Board {
    fn default() -> Self {
        Self::new(Arc::default(), Shape { width: 1, height: 1, border: Border::Closed })
    }
}

/// What a model's program is asked to do. After each, it buries the dead, and asks for colors and stats.
pub enum Task<'a> {
    Setup,
    Step(Option<&'a mut EventLog>),
    Add(&'a [Arrival<'a>]),
    /// Setting some of an agent's fields.
    Change(Slot, &'a Attributes),
    /// Nothing more, after an edit of the board or the parameters.
    Review,
}

/// Something that runs models' files.
pub trait Interpreter: Send + Sync {
    /// Runs a file's top level with this seed. With a `memory`, it then takes up the world that is on the board.
    fn load(&self, file: &ModelFile, seed: u64, board: &mut Board, memory: Option<&str>) -> Box<dyn Program>;
}

/// A model's file while it runs.
///
/// Nothing here can fail. A mistake leaves the world half changed, so it ends the script process, and the world is
/// brought back from its last whole tick.
pub trait Program: Send {
    fn set_params(&self, board: &mut Board, params: &Params);
    fn perform(&self, task: Task, board: &mut Board, rng: &mut Rng);
    /// Saves all that it and its agents remember.
    fn memory(&self, board: &Board) -> Arc<str>;
    /// Returns one agent's fields, for people to read.
    fn fields(&self, board: &Board, slot: Slot) -> Params;
    /// Returns each agent's values of the declared fields, oldest first.
    fn attributes(&self, board: &Board) -> Vec<Attributes>;
    /// How much memory the interpreter has taken.
    fn bytes(&self) -> u64;
}
