//! Grid files: a line is a row, and a field is a cell's value.

use serde::{Deserialize, Serialize};

use super::table::{Row, Table};
use super::{Lines, Loaded, bad_file, from_json, is_json, text_of};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result, quoted};
use crate::sim::{Grid, Notes};

const LONGEST_SIDE: usize = LIMITS.life_side as usize;

pub fn read(bytes: &[u8]) -> Result<Loaded<Grid>> {
    let text = text_of(bytes)?;
    if is_json(text.as_bytes()) { read_json(text).map(Loaded::plain) } else { read_csv(text) }
}

struct FilledRow {
    line: u64,
    /// How many rows of bare separators stand right above it.
    bare_above: usize,
    values: Vec<u8>,
}

fn read_csv(text: &str) -> Result<Loaded<Grid>> {
    let mut table = Table::new(text)?;
    let mut rows = Vec::new();
    let (mut bare_above, mut writes_zeros) = (0, false);
    while let Some(row) = table.next_row()? {
        if row.width == 0 {
            bare_above += 1;
            continue;
        }
        check_size(row.width, rows.len() + 1).map_err(|why| why.on_line(row.line))?;
        let values = read_values(&row)?;
        writes_zeros = writes_zeros || row.fields().zip(&values).any(|(field, &value)| value == 0 && !field.is_empty());
        rows.push(FilledRow { line: row.line, bare_above: std::mem::take(&mut bare_above), values });
    }
    // A file that leaves its empty cells blank has bare separators for an empty row.
    if writes_zeros {
        rows.iter_mut().for_each(|row| row.bare_above = 0);
    }
    assemble(&rows)
}

fn read_values(row: &Row) -> Result<Vec<u8>> {
    let read = |(place, field): (usize, &str)| match field.as_bytes() {
        [] => Ok(0),
        &[digit @ b'0'..=b'9'] => Ok(digit - b'0'),
        _ => field.parse().map_err(|_| not_a_value(row.line, place, field)),
    };
    row.fields().enumerate().map(read).collect()
}

fn not_a_value(line: u64, place: usize, field: &str) -> Refusal {
    let advice = if field.eq_ignore_ascii_case("species") {
        "This looks like an agents file: load it as agents."
    } else {
        "A grid file holds a small whole number for each cell, such as 0 or 1, and no header."
    };
    bad_file(line, format!("Field {} is {}. {advice}", place + 1, quoted(field)))
}

fn assemble(rows: &[FilledRow]) -> Result<Loaded<Grid>> {
    let width = rows.iter().map(|row| row.values.len()).max().unwrap_or(0);
    let height = rows.iter().map(|row| row.bare_above + 1).sum();
    check_size(width, height)?;
    let mut grid = Grid::new((width as u32, height as u32));
    let mut lines = Vec::new();
    for row in rows {
        lines.resize(lines.len() + row.bare_above + 1, row.line);
        grid.cells_mut()[(lines.len() - 1) * width..][..row.values.len()].copy_from_slice(&row.values);
    }
    let short = rows.iter().find(|row| row.values.len() < width);
    let note = short.map(|row| {
        format!("Rows shorter than {width} cells were filled up with empty ones, first on line {}.", row.line)
    });
    Ok(Loaded { value: grid, notes: Notes::from_iter(note), lines: Lines(lines) })
}

fn check_size(width: usize, height: usize) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(bad_file(1, "The file holds no cells. A grid file has a line for each row, as in 0;1;0."));
    }
    if width.max(height) > LONGEST_SIDE {
        return Err(Code::TooLarge.because(format!("A grid may have at most {LONGEST_SIDE} cells a side.")));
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

#[derive(Serialize, Deserialize)]
struct JsonGrid<Row> {
    width: u32,
    height: u32,
    cells: Vec<Row>,
}

pub fn write_json(grid: &Grid) -> Vec<u8> {
    let (width, height) = grid.size();
    serde_json::to_vec(&JsonGrid { width, height, cells: grid.rows().collect() }).expect("numbers are valid JSON")
}

fn read_json(text: &str) -> Result<Grid> {
    // Even an empty row takes memory, so they are counted before they are read.
    check_size(1, text.bytes().filter(|&byte| byte == b'[').count().saturating_sub(1).max(1))?;
    let JsonGrid::<Vec<u8>> { width, height, cells } = from_json(text, "a grid")?;
    check_size(width as usize, height as usize)?;
    if cells.len() != height as usize || cells.iter().any(|row| row.len() != width as usize) {
        return Err(bad_file(1, format!("cells must be {height} rows of {width} values, as height and width say.")));
    }
    let mut grid = Grid::new((width, height));
    grid.rows_mut().zip(&cells).for_each(|(to, from)| to.copy_from_slice(from));
    Ok(grid)
}
