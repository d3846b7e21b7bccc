//! About how much memory a world takes, known before that memory is taken.

use super::custom::{Custom, Declaration, ModelFile};
use super::description::Description;
use super::edit::Edit;
use super::model::{Model, ModelName};
use super::params::Params;
use super::quadtree::Quadtree;
use super::state::State;
use super::viewable::Viewable;

/// The bytes for a cell and for an agent cover the world, the copy that a seek works on, and the one that a save makes.
const BYTES_PER_CELL: u64 = 8;
const BYTES_PER_AGENT: u64 = 128;
/// This covers a world's task, its file's cache and its frames.
const BYTES_PER_WORLD: u64 = 512 * 1024;
/// An ordinary script takes this much, with its stats. It may grow to its own limit.
const BYTES_PER_SCRIPT: u64 = 1024 * 1024;
const BYTES_PER_PROCESS: u64 = 4 * 1024 * 1024;
/// What the interpreter takes for an agent of a user's model that has few fields.
const BYTES_PER_OBJECT: u64 = 160;

/// What a plane takes for each byte of its saved form.
const BYTES_PER_STORED_BYTE: u64 = 6;

/// The counts that decide how much memory a world takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint {
    pub cells: u64,
    pub agents: u64,
    pub scripts: u64,
    /// What it takes besides: a user's model for its process, its layers and its interpreter, or a plane for all.
    pub extra_bytes: u64,
    /// Whether it is a plane. Then it has no cells here.
    pub is_endless: bool,
}

impl Footprint {
    pub fn bytes(self) -> usize {
        let scripts = self.scripts * BYTES_PER_SCRIPT + self.scripts.min(1) * BYTES_PER_PROCESS;
        let bytes =
            BYTES_PER_WORLD + scripts + self.extra_bytes + self.cells * BYTES_PER_CELL + self.agents * BYTES_PER_AGENT;
        bytes.try_into().unwrap_or(usize::MAX)
    }

    /// The footprint of a world that would start with these parameters. A wrong one counts as its default.
    pub fn at_start(model: ModelName, params: &Params, scripts: u64) -> Self {
        let blank = model.blank();
        blank.footprint(params, scripts).capped(blank.description())
    }

    /// The footprint of a user's model before its `setup()`, with these parameters.
    pub fn of_model(file: &ModelFile, params: &Params) -> Self {
        Custom::new(file.clone(), None).footprint(params, 0)
    }

    /// The footprint of a user's model with an empty board. Each layer is there in the world, and in two of its copies.
    pub fn of_board(declaration: &Declaration, cells: u64) -> Self {
        let per_cell: u64 = declaration.layers.iter().map(|layer| if layer.has_states() { 1 } else { 8 }).sum();
        Self { cells, extra_bytes: BYTES_PER_PROCESS + 3 * per_cell * cells, ..Self::default() }
    }

    /// The footprint of a plane that has just been given these cells.
    pub fn of_plane(cells: &Quadtree) -> Self {
        Self { extra_bytes: 2 * cells.nodes.bytes() as u64, is_endless: true, ..Self::default() }
    }

    /// About what the interpreter takes for so many agents with this saved memory.
    pub(super) fn of_memory(agents: usize, memory: &str) -> u64 {
        agents as u64 * BYTES_PER_OBJECT + 2 * memory.len() as u64
    }

    /// Leaves out the agents that such a model has no room for.
    fn capped(self, description: &Description) -> Self {
        Self { agents: self.agents.min(description.most_agents(self.cells as usize) as u64), ..self }
    }

    /// The footprint of a saved world, once it is restored and has had these changes.
    pub fn of_state(state: &State, changes: &Params) -> Self {
        let (params, scripts) = (state.params.clone().into_iter().chain(changes.clone()), state.contents.scripts.len());
        let (blank, agents) = (state.blank().unwrap_or_else(|_| state.model.blank()), state.contents.agents.count);
        let start = blank.footprint(&params.collect(), scripts as u64);
        let memory = state.contents.program.as_ref().map_or(0, |program| Self::of_memory(agents, &program.memory));
        let memory = memory + if start.is_endless { BYTES_PER_STORED_BYTE * state.bytes() as u64 } else { 0 };
        Self { agents: agents as u64, extra_bytes: start.extra_bytes + memory, ..start }.capped(blank.description())
    }

    pub fn of(world: &dyn Viewable) -> Self {
        Self {
            is_endless: world.is_endless(),
            cells: if world.is_endless() { 0 } else { world.area() },
            agents: world.population() as u64,
            scripts: world.script_count() as u64,
            extra_bytes: world.extra_bytes(),
        }
    }

    /// The footprint that a world would have after these changes and a restart.
    pub fn after_restart(world: &dyn Viewable, changes: &Params) -> Self {
        let (description, mut params) = (world.description(), world.params());
        params.extend(description.sure_changes(changes));
        let (start, now) = (Self::at_start(description.model, &params, world.script_count() as u64), Self::of(world));
        if description.model != ModelName::Custom {
            return start;
        }
        // Only its `setup()` knows. Until then it is taken to fill each cell as it does now.
        let extra_bytes = now.extra_bytes.saturating_sub(BYTES_PER_PROCESS).saturating_mul(start.cells) / now.cells;
        Self {
            cells: start.cells,
            extra_bytes: BYTES_PER_PROCESS + extra_bytes.min(now.extra_bytes + start.cells * BYTES_PER_AGENT),
            ..now
        }
    }

    /// The footprint that a world would have after an edit.
    pub fn after(world: &dyn Viewable, edit: &Edit) -> Self {
        let now = Self::of(world);
        match edit {
            Edit::SetParams(changes) => {
                let Self { cells, is_endless, .. } = Self::after_restart(world, changes);
                Self { cells, is_endless, ..now }
            }
            Edit::LoadGrid(grid) | Edit::LoadPattern { grid, .. } => Self { cells: grid.cells().len() as u64, ..now },
            Edit::LoadPlane { cells, .. } => Self::of_plane(cells),
            Edit::Paint { at, .. } => Self { agents: now.agents + at.len() as u64, ..now }.capped(world.description()),
            Edit::PlaceAgents { agents, replace } => {
                Self { agents: agents.len() as u64 + if *replace { 0 } else { now.agents }, ..now }
                    .capped(world.description())
            }
            Edit::Restart { .. } | Edit::Randomize { .. } => Self::after_restart(world, &Params::new()),
            Edit::Restore(state) => Self::of_state(state, &Params::new()),
            Edit::Enter(_) => Self { scripts: now.scripts + 1, ..now },
            Edit::ChangeAgent { .. } | Edit::RemoveAgent { .. } => now,
            Edit::LoadRules(_) | Edit::Stamp { .. } | Edit::Clear | Edit::Remove { .. } | Edit::Bench { .. } => now,
        }
    }
}
