//! Formats with a character for each cell: plaintext, and Life 1.05. Life 1.06 shares the latter's comments.

use super::canvas::Canvas;
use super::{Heading, is_comment, topology};
use crate::formats::bad_file;
use crate::formats::text::lines;
use crate::refusal::{Code, Result, quoted};
use crate::sim::Grid;
use crate::sim::life::Rules;

const ALIVE: [char; 5] = ['O', 'o', '*', 'X', 'x'];

pub fn is_row(line: &str) -> bool {
    line.chars().all(|symbol| matches!(symbol, '.' | ' ') || ALIVE.contains(&symbol))
}

fn draw_row(row: &str, (left, y): (i64, i64), empty: char, canvas: &mut Canvas) -> Result<()> {
    for (x, symbol) in (left..).zip(row.chars()).filter(|&(_, symbol)| symbol != empty) {
        if !ALIVE.contains(&symbol) {
            let detail = format!("{symbol:?} is not a cell. Write a dot for an empty one, and O or * for a live one.");
            return Err(bad_file(canvas.line, detail));
        }
        canvas.draw((x, y), 1, 1)?;
    }
    Ok(())
}

pub fn read_plaintext(text: &str, canvas: &mut Canvas) -> Result<Heading> {
    let rows = || {
        lines(text).filter(|(_, line)| !is_comment(line.trim_start())).skip_while(|(_, line)| line.trim().is_empty())
    };
    // With dots, spaces are only indentation. Without, they are the empty cells.
    let empty = if rows().any(|(_, row)| row.contains('.')) { '.' } else { ' ' };
    for (y, (line, row)) in (0..).zip(rows()) {
        canvas.line = line;
        draw_row(if empty == '.' { row.trim() } else { row.trim_matches('\t') }, (0, y), empty, canvas)?;
    }
    Ok(Heading::default())
}

/// Life 1.05 has rows in blocks, each after `#P x y`. Life 1.06 has `x y` for each cell.
pub fn read_blocks(text: &str, canvas: &mut Canvas) -> Result<Heading> {
    let (mut heading, mut at) = (Heading { is_floating: true, ..Heading::default() }, (0, 0));
    for (number, line) in lines(text).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty()) {
        canvas.line = number;
        let (tag, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match tag {
            "#P" | "#p" if rest.is_empty() => at = (0, 0),
            "#P" | "#p" => at = read_point(rest, number)?,
            "#N" | "#n" if rest.is_empty() => heading.rule = Some(Ok(Rules::default())),
            "#R" | "#r" => {
                let (rule, shape) = topology::read_rule(rest, number)?;
                heading.rule = Some(rule);
                heading.board = shape.map(|shape| (shape, ((shape.width / 2).into(), (shape.height / 2).into())));
            }
            _ if is_comment(line) => {}
            _ if line.starts_with(|symbol: char| symbol.is_ascii_digit() || "+-".contains(symbol)) => {
                canvas.draw(read_point(line, number)?, 1, 1)?;
            }
            _ => {
                draw_row(line, at, '.', canvas)?;
                at.1 += 1;
            }
        }
    }
    Ok(heading)
}

fn read_point(text: &str, line: u64) -> Result<(i64, i64)> {
    // Far from what would overflow, whatever is added to it.
    let place = |word: &str| word.parse::<i64>().ok().filter(|place| place.unsigned_abs() < 1 << 60);
    let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(place);
    match (words.next(), words.next(), words.next()) {
        (Some(Some(x)), Some(Some(y)), None) => Ok((x, y)),
        _ => Err(bad_file(line, format!("{} is not two whole numbers, x and y.", quoted(text)))),
    }
}

/// Plaintext, of the least rectangle that holds the live cells.
pub fn write(grid: &Grid, rules: &Rules) -> Result<Vec<u8>> {
    if rules.each().len() > 1 || rules.states() > 2 || grid.cells().iter().any(|&value| value > 1) {
        return Err(Code::NotInModel.because("Plaintext has no colors or ages, and this world has. Save it as RLE."));
    }
    let rows = Vec::from_iter(
        grid.rows().map(|row| &row[..row.iter().rposition(|&cell| cell > 0).map_or(0, |last| last + 1)]),
    );
    let left = rows.iter().filter_map(|row| row.iter().position(|&cell| cell > 0)).min().unwrap_or(0);
    let top = rows.iter().position(|row| !row.is_empty()).unwrap_or(0);
    let bottom = rows.iter().rposition(|row| !row.is_empty()).unwrap_or(0);
    let mut out = format!("!Saved by biotope, from a world under {rules}\n").into_bytes();
    for row in &rows[top..=bottom] {
        // A blank line is easily lost, so an empty row has a dot.
        out.extend(if row.is_empty() { &[0] } else { &row[left..] }.iter().map(|&cell| b".O"[usize::from(cell)]));
        out.push(b'\n');
    }
    Ok(out)
}
