//! Grid files: a line is a row, and a field is a cell's value. Life's patterns are loaded the same way.

mod labels;
mod lists;
mod rows;
mod saving;
mod sheet;
mod sized;

pub(super) use lists::is_list;
pub use saving::{Cells, GridFormat, SavedCells};
use serde::Deserialize;
pub(super) use sized::has_size_lines;

use super::kind::{FileKind, TextFile};
use super::pattern::{self, Pattern};
use super::text::has;
use super::{Loaded, bad_file, is_json};
use crate::limits::{FileLimits, LIMITS};
use crate::refusal::{Code, Result};
use crate::sim::life::{NEED_BOUNDS, Rules};
use crate::sim::{Edit, Grid, Position, Viewable};

/// What a grid file holds.
#[derive(Debug)]
pub enum GridFile {
    Grid(Grid),
    Pattern(Pattern),
}

/// What loading a file must know of the world that it goes into.
#[derive(Clone, Copy)]
pub struct Target {
    size: (u32, u32),
    /// Whether a pattern with no bounds of its own goes on the plane even if it fits a board.
    is_endless: bool,
}

impl Target {
    /// Keeps the world's kind of border. With `may_switch`, it takes the plane unless the world has what needs bounds.
    pub fn of(world: &dyn Viewable, may_switch: bool) -> Self {
        let params = world.params();
        let is_set = |name: &&str| params.get(*name).is_some_and(|value| value.as_f64() != Some(0.0));
        let is_free = world.population() == 0 && !NEED_BOUNDS.iter().any(is_set);
        Self { size: world.shape().size(), is_endless: world.is_endless() || may_switch && is_free }
    }
}

impl GridFile {
    /// The rule as a pattern has it, which may be the name of a rule file.
    pub fn rule_name(&self) -> Option<&str> {
        if let Self::Pattern(pattern) = self { pattern.rule_name.as_deref() } else { None }
    }

    /// Gives a pattern the rule that it names, once that has been found.
    pub fn set_rule(&mut self, rules: Rules) {
        if let Self::Pattern(pattern) = self {
            pattern.rule = Some(Ok(rules));
        }
    }

    /// Returns the edit that loads the file into a world.
    pub fn load(self, target: Target) -> Result<Edit> {
        let pattern = match self {
            Self::Grid(grid) => return Ok(Edit::LoadGrid(grid)),
            Self::Pattern(pattern) => pattern,
        };
        let (border, rules) = (pattern.border(), pattern.rule.clone().transpose()?);
        if border.is_none() && (target.is_endless && pattern.suits_the_plane() || !pattern.fits_a_board()) {
            return Ok(pattern.on_the_plane(rules));
        }
        Ok(Edit::LoadPattern { grid: pattern.lay_out(pattern.size_from(target.size))?, border, rules })
    }

    /// Returns the edit that lays the file's cells over a world, with its top-left corner at `at`.
    pub fn stamp(self, at: Position) -> Result<Edit> {
        Ok(match self {
            Self::Grid(cells) => Edit::Stamp { cells, at },
            Self::Pattern(pattern) => {
                Edit::Stamp { cells: pattern.grid()?, at: at.moved(pattern.offset.0, pattern.offset.1) }
            }
        })
    }
}

pub fn read(bytes: &[u8]) -> Result<Loaded<GridFile>> {
    read_within(bytes, LIMITS.any_file)
}

/// Reads a grid or a pattern in any format, within these limits.
pub fn read_within(bytes: &[u8], room: FileLimits) -> Result<Loaded<GridFile>> {
    read_decoded(TextFile::decode(bytes, room.bytes)?, room)
}

/// As [`read_within`], for a caller that has had to ask for the file's kind.
pub fn read_decoded(file: Loaded<TextFile>, room: FileLimits) -> Result<Loaded<GridFile>> {
    file.and_then(|TextFile { text, kind }| match kind {
        Some(FileKind::Pattern) => Ok(pattern::read(&text, room.pattern_side)?.map(GridFile::Pattern)),
        Some(other) if other != FileKind::Grid => Err(other.sent_as(FileKind::Grid)),
        _ => Ok(read_grid(&text, room.side)?.map(GridFile::Grid)),
    })
}

fn read_grid(text: &str, longest: u32) -> Result<Loaded<Grid>> {
    if is_json(text) && (has(text, "\"width\"") || !is_list(text)) {
        return read_json(text, longest).map(Loaded::plain);
    }
    if is_list(text) {
        return lists::read(text, longest);
    }
    let read_sheet = || sheet::read(text, longest).map_err(|why| FileKind::Grid.with_guess(text, why));
    sized::read(text, longest).map_or_else(read_sheet, Ok)
}

fn check_size(width: usize, height: usize, longest: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(bad_file(
            1,
            "The file holds no cells, and is no pattern or snapshot. A grid has a line for each row, as in 0;1;0.",
        ));
    }
    if width.max(height) > longest as usize {
        return Err(Code::TooLarge.because(format!("A grid may have at most {longest} cells a side.")));
    }
    Ok(())
}

pub fn write_csv(grid: &Grid) -> Vec<u8> {
    let mut out = Vec::with_capacity(grid.cells().len() * 2);
    for row in grid.rows() {
        for &value in row {
            match value {
                0..=9 => out.push(b'0' + value),
                _ => out.extend(value.to_string().bytes()),
            }
            out.push(b';');
        }
        out.pop();
        out.push(b'\n');
    }
    out
}

/// A grid as JSON has it.
#[derive(Deserialize)]
struct JsonGrid {
    width: u32,
    height: u32,
    cells: Vec<Vec<u8>>,
}

pub fn write_json(grid: &Grid) -> Vec<u8> {
    write_json_at(grid, None)
}

/// Writes a grid as JSON, with the `x` and `y` of its corner if it lies on the plane.
pub fn write_json_at(grid: &Grid, corner: Option<Position>) -> Vec<u8> {
    let place = corner.map(|Position { x, y }| format!(r#""x":{x},"y":{y},"#)).unwrap_or_default();
    let (width, height) = grid.size();
    let mut out = format!(r#"{{{place}"width":{width},"height":{height},"cells":["#).into_bytes();
    out.reserve(2 * (grid.cells().len() + height as usize + 1));
    for row in grid.rows() {
        write_json_row(row, &mut out);
        out.push(b',');
    }
    out.pop();
    out.extend(b"]}");
    out
}

/// Appends a row as a list. Most rows have only single digits, which are written many times faster than serde would.
fn write_json_row(row: &[u8], out: &mut Vec<u8>) {
    if row.iter().fold(0, |highest, &value| value.max(highest)) > 9 {
        return serde_json::to_writer(out, row).expect("numbers are valid JSON");
    }
    out.push(b'[');
    out.extend(row.iter().flat_map(|&digit| [b'0' + digit, b',']));
    out.pop();
    out.push(b']');
}

fn read_json(text: &str, longest: u32) -> Result<Grid> {
    // Rows and values are counted before they take memory.
    check_size(1, memchr::memchr_iter(b'[', text.as_bytes()).count().saturating_sub(1).max(1), longest)?;
    let commas = memchr::memchr_iter(b',', text.as_bytes()).count();
    check_size(1, commas.div_ceil(longest as usize + 1).max(1), longest)?;
    let JsonGrid { width, height, cells } =
        serde_json::from_str(text).map_err(|error| super::bad_json(&error, "a grid"))?;
    check_size(width as usize, height as usize, longest)?;
    if cells.len() != height as usize || cells.iter().any(|row| row.len() != width as usize) {
        return Err(bad_file(1, format!("cells must be {height} rows of {width} values, as height and width say.")));
    }
    let mut grid = Grid::new((width, height));
    grid.rows_mut().zip(&cells).for_each(|(to, from)| to.copy_from_slice(from));
    Ok(grid)
}
