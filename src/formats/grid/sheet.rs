//! A grid as a spreadsheet saves it.

use super::check_size;
use crate::formats::kind::has_x_and_y;
use crate::formats::table::{Row, Table, whole};
use crate::formats::{Lines, Loaded, bad_file};
use crate::limits::LIMITS;
use crate::refusal::{Refusal, Result, quoted};
use crate::sim::{Grid, Notes};

struct FilledRow {
    line: u64,
    /// How many rows of bare separators stand right above it.
    bare_above: usize,
    values: Vec<u8>,
}

pub fn read(text: &str, longest: u32) -> Result<Loaded<Grid>> {
    let (mut table, labels) = start(text)?;
    let mut rows = Vec::new();
    let (mut bare_above, mut writes_zeros) = (0, false);
    while let Some(row) = table.next_row()? {
        if row.width <= labels {
            bare_above += 1;
            continue;
        }
        check_size(row.width - labels, rows.len() + 1, longest).map_err(|why| why.on_line(row.line))?;
        let (line, values) = (row.line, read_values(&row, labels)?);
        let is_zero = |(field, &value): (&str, &u8)| value == 0 && !field.is_empty();
        writes_zeros = writes_zeros || row.fields().skip(labels).zip(&values).any(is_zero);
        rows.push(FilledRow { line, bare_above: std::mem::take(&mut bare_above), values });
        table.notice_commas(line);
    }
    // A file that leaves its empty cells blank has bare separators for an empty row.
    if writes_zeros {
        rows.iter_mut().for_each(|row| row.bare_above = 0);
    }
    Ok(assemble(&rows, longest)?.after(table.notes))
}

/// The table at its first row of cells, and how many fields of each row are a label.
fn start(text: &str) -> Result<(Table<'_>, usize)> {
    let mut table = Table::new(text)?;
    // A row of numbers with the wrong thing between them must be refused, not skipped.
    let is_digits = |field: &str| field.contains(char::is_numeric) && !field.contains(char::is_alphabetic);
    let is_data = |row: &Row| row.has_number() || row.fields().any(|field| is_digits(field) && !is_date(field));
    let titles = table.skip_titles(is_data)?;
    if let Some((line, _)) = titles.last().filter(|(_, fields)| has_x_and_y(&fields.join(","))) {
        let detail = "This is a list of places, not a grid. For live cells, make its first line #Life 1.06. \
                      For agents, add the column species.";
        return Err(bad_file(*line, detail));
    }
    if let Some(labelled) = without_labels(text, titles.last())? {
        return Ok((labelled, 1));
    }
    // Without a title, bare separators at the top may be empty rows.
    Ok((if titles.is_empty() { Table::new(text)? } else { table }, 0))
}

fn is_date(field: &str) -> bool {
    field.split(['-', '/', '.', ':', ' ']).any(|part| part.len() == 4) || field.contains(['/', ':'])
}

/// pandas and R write a blank corner, the columns' names beside it, and the rows' numbers under it.
fn without_labels<'a>(text: &'a str, title: Option<&(u64, Vec<String>)>) -> Result<Option<Table<'a>>> {
    let below_header = || {
        let mut table = Table::new(text)?;
        while let Some(row) = table.next_filled_row()? {
            if title.is_none_or(|&(line, _)| line == row.line) {
                let is_numbered =
                    || (0..).zip(row.fields().skip(1)).all(|(place, field)| whole(field) == Some::<u32>(place));
                let is_header = row.field(0).is_empty() && row.width > 2 && (title.is_some() || is_numbered());
                return Ok(is_header.then_some(table));
            }
        }
        Ok(None)
    };
    let Some(mut table) = below_header()? else { return Ok(None) };
    let mut numbers: Vec<u32> = Vec::new();
    while let Some(row) = table.next_filled_row()?.filter(|_| numbers.len() <= LIMITS.life_side as usize) {
        match whole(row.field(0)).filter(|&number| numbers.last().map_or(number <= 1, |last| number == last + 1)) {
            Some(number) => numbers.push(number),
            None => return Ok(None),
        }
    }
    let mut labelled = below_header()?.filter(|_| numbers.len() > 1);
    let note = "The columns' names and the rows' numbers were skipped.";
    labelled.iter_mut().for_each(|table| table.notes.push(note.to_owned()));
    Ok(labelled)
}

fn read_values(row: &Row, labels: usize) -> Result<Vec<u8>> {
    let read = |(place, field): (usize, &str)| match field.as_bytes() {
        [] => Ok(0),
        &[digit @ b'0'..=b'9'] => Ok(digit - b'0'),
        // 010 is three cells that lack their separators.
        [b'0', b'0'..=b'9', ..] if row.width == 1 => Err(not_a_value(row.line, place, field)),
        _ => whole(field).ok_or_else(|| not_a_value(row.line, place, field)),
    };
    let mut values = Vec::with_capacity(row.width - labels);
    for field in row.fields().enumerate().skip(labels) {
        values.push(read(field)?);
    }
    Ok(values)
}

fn not_a_value(line: u64, place: usize, field: &str) -> Refusal {
    let advice = "A grid has a small whole number for each cell, with semicolons, commas or tabs between them.";
    bad_file(line, format!("Field {} is {}. {advice}", place + 1, quoted(field)))
}

fn assemble(rows: &[FilledRow], longest: u32) -> Result<Loaded<Grid>> {
    let width = rows.iter().map(|row| row.values.len()).max().unwrap_or(0);
    let height = rows.iter().map(|row| row.bare_above + 1).sum();
    check_size(width, height, longest)?;
    let mut grid = Grid::new((width as u32, height as u32));
    let mut lines = Vec::new();
    for row in rows {
        lines.resize(lines.len() + row.bare_above + 1, row.line);
        grid.cells_mut()[(lines.len() - 1) * width..][..row.values.len()].copy_from_slice(&row.values);
    }
    Ok(Loaded { value: grid, notes: doubts(rows, width), lines: Lines(lines) })
}

fn doubts(rows: &[FilledRow], width: usize) -> Notes {
    let counts_up =
        |values: &[u8]| values.len() > 3 && values.is_sorted_by(|one, next| one.checked_add(1) == Some(*next));
    let mut notes = Notes::new();
    if let Some(row) = rows.iter().find(|row| row.values.len() < width) {
        notes.push(format!(
            "Rows shorter than {width} cells were filled up with empty ones, first on line {}.",
            row.line
        ));
    }
    if counts_up(&rows[0].values) || counts_up(&Vec::from_iter(rows.iter().map(|row| row.values[0]))) {
        notes.push("The first row or column counts up, as labels do. It was read as cells.".to_owned());
    }
    if rows.len() == 2
        && width <= 9
        && rows.iter().all(|row| row.values.is_sorted_by(|one, next| one < next))
        && rows[1].values[0] > 1
    {
        notes.push("This was read as two rows of cells. If it is a rule file, load it as a rule.".to_owned());
    }
    notes
}
