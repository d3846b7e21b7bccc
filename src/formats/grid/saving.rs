//! Saving a world's cells, in any of the formats.

use serde::Deserialize;

use super::{write_csv, write_json};
use crate::formats::pattern;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::life::Rules;
use crate::sim::{Border, Extent, Grid, Position, Quadtree, Region, Viewable};

/// The ways to save a grid. Their names are also their files' extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum GridFormat {
    #[default]
    Csv,
    Rle,
    Cells,
    Json,
    /// Golly's macrocell format.
    Mc,
}

/// A copy of a world's cells, which can be written while the world goes on.
pub struct SavedCells {
    pub cells: Cells,
    /// The world's rules, if it has any.
    pub rules: Option<Rules>,
}

/// The cells of a whole world, or of a part.
pub enum Cells {
    /// A grid with its border. A part of a world has none.
    Grid(Grid, Option<Border>),
    Plane {
        tree: Quadtree,
        is_inverted: bool,
    },
}

impl SavedCells {
    pub fn of(world: &dyn Viewable) -> Self {
        let cells = match world.plane() {
            Some(tree) => Cells::Plane { tree: tree.copied(tree.nodes.packing), is_inverted: world.is_inverted() },
            None => Cells::Grid(world.grid(), Some(world.shape().border)),
        };
        Self { cells, rules: world.rules_in_play() }
    }

    pub fn of_part(world: &dyn Viewable, corner: Position, size: (u32, u32)) -> Result<Self> {
        Ok(Self { cells: Cells::Grid(world.part(corner, size)?, None), rules: world.rules_in_play() })
    }

    pub fn write(&self, format: GridFormat) -> Result<Vec<u8>> {
        let not_life = || Code::NotInModel.because("Only a Life world is a pattern. Save this one as CSV.");
        let rules = || self.rules.as_ref().ok_or_else(not_life);
        match (&self.cells, format) {
            (Cells::Grid(grid, _), GridFormat::Csv) => Ok(write_csv(grid)),
            (Cells::Grid(grid, _), GridFormat::Json) => Ok(write_json(grid)),
            (Cells::Grid(grid, _), GridFormat::Cells) => pattern::write_plaintext(grid, rules()?),
            (Cells::Grid(grid, border), GridFormat::Rle) => Ok(pattern::write_rle(grid, rules()?, *border)),
            (Cells::Grid(grid, border), GridFormat::Mc) => Ok(pattern::macrocell::write_grid(grid, rules()?, *border)),
            (Cells::Plane { tree, is_inverted }, GridFormat::Rle) => pattern::write_plane(tree, rules()?, *is_inverted),
            (Cells::Plane { tree, is_inverted }, GridFormat::Mc) => {
                Ok(pattern::macrocell::write(tree, rules()?, None, *is_inverted))
            }
            (Cells::Plane { tree, .. }, _) => {
                Self { cells: Cells::Grid(live_cells(tree)?, None), rules: self.rules.clone() }.write(format)
            }
        }
    }
}

/// Returns the least rectangle that holds a plane's live cells, unless it is too large for a grid.
fn live_cells(tree: &Quadtree) -> Result<Grid> {
    let (extent, most) = (tree.extent().unwrap_or(Extent::ORIGIN), LIMITS.life_side);
    let size = extent.size_within((most, most)).ok_or_else(|| {
        Code::TooLarge.because(format!(
            "The live cells span {} x {}, and a grid has at most {most} cells a side. \
             Save them as RLE (.rle), as macrocell (.mc) or as a snapshot.",
            extent.width, extent.height
        ))
    })?;
    Ok(tree.draw(Region::exact(extent.corner(), size)))
}
