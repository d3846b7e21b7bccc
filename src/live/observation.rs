//! What a step can answer with beside the summary: the world's cells and its agents.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::engine::Engine;
use crate::formats::{agents, grid};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::{Agent, Extent, Grid, Position};

/// About how many bytes of JSON a cell takes.
const CELL_BYTES: usize = 2;

/// A part of a world that a step can be asked to show.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Observable {
    Grid,
    Agents,
}

/// A copy of the parts that were asked for, which can be written while the world goes on.
#[derive(Clone, Debug, Default)]
pub struct Observation {
    grid: Option<ObservedGrid>,
    agents: Option<Vec<Agent>>,
}

/// A board's cells, or the least rectangle that holds a plane's live cells.
#[derive(Clone, Debug)]
struct ObservedGrid {
    cells: Grid,
    /// Where it lies on the plane.
    corner: Option<Position>,
}

impl Observation {
    pub fn of(engine: &Engine, wanted: &[Observable]) -> Result<Self> {
        Ok(Self {
            grid: wanted.contains(&Observable::Grid).then(|| ObservedGrid::of(engine)).transpose()?,
            agents: wanted.contains(&Observable::Agents).then(|| engine.agents()).transpose()?,
        })
    }

    /// About how long its JSON is.
    pub fn json_bytes(&self) -> usize {
        let cells = self.grid.as_ref().map_or(0, |grid| grid.cells.cells().len());
        CELL_BYTES * cells + agents::USUAL_AGENT_BYTES * self.agents.as_ref().map_or(0, Vec::len)
    }

    /// Returns each part's name and JSON.
    pub fn to_json(&self) -> impl Iterator<Item = (&'static str, Vec<u8>)> {
        let grid = self.grid.as_ref().map(|grid| ("grid", grid::write_json_at(&grid.cells, grid.corner)));
        grid.into_iter().chain(self.agents.as_ref().map(|all| ("agents", agents::write_json(all))))
    }
}

impl ObservedGrid {
    fn of(engine: &Engine) -> Result<Self> {
        let world = engine.world();
        let Some(plane) = world.plane() else { return Ok(Self { cells: world.grid(), corner: None }) };
        let (extent, most) = (plane.extent().unwrap_or(Extent::ORIGIN), LIMITS.life_side);
        let size = extent.size_within((most, most)).ok_or_else(|| {
            Code::TooLarge.because(format!(
                "The step was made, and the world is at tick {}. But its live cells span {} x {}, and a grid has at \
                 most {most} cells a side. Read a part of them with grid?view=x,y,width,height.",
                engine.tick(),
                extent.width,
                extent.height
            ))
        })?;
        Ok(Self { cells: world.part(extent.corner(), size)?, corner: Some(extent.corner()) })
    }
}
