//! Formats with a character for each cell: plaintext, and Life 1.05. Life 1.06 shares the latter's comments.

use super::canvas::Canvas;
use super::{PatternInfo, is_comment, topology};
use crate::formats::bad_file;
use crate::formats::text::{first_lines, lines};
use crate::refusal::{Code, Result, quoted};
use crate::sim::Grid;
use crate::sim::life::Rules;

/// The symbols of plaintext, as the community's programs write it.
const USUAL: [char; 7] = ['.', ' ', 'O', 'o', '*', 'X', 'x'];

/// Whether a picture's symbol is a live cell. None if it is no cell at all.
pub fn is_alive(symbol: char) -> Option<bool> {
    match symbol {
        'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '■' | '█' | '●' => Some(true),
        '.' | '-' | '_' | '·' | '□' | '░' => Some(false),
        _ => None,
    }
}

/// Whether a line has only plaintext's usual symbols. One such line is enough to tell the format.
pub fn is_usual_row(line: &str) -> bool {
    line.chars().all(|symbol| USUAL.contains(&symbol))
}

pub fn is_row(line: &str) -> bool {
    line.chars().all(|symbol| symbol == ' ' || is_alive(symbol).is_some())
}

/// Whether all of these lines are rows, and have a live cell. A lone `-` is a line of a rule file.
pub fn is_picture<'a>(mut lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    lines.clone().all(is_row) && lines.any(|line| line.chars().any(|symbol| is_alive(symbol) == Some(true)))
}

/// Whether `#` is a live cell here, and begins no comment. It is where the whole file is a picture, drawn with it.
pub fn is_drawn_with_hashes(text: &str) -> bool {
    let mut rows = first_lines(text).map(|(_, line)| line).filter(|line| !line.starts_with('!'));
    is_picture(rows.clone())
        && rows.all(|row| row.chars().all(|symbol| symbol == '#' || is_alive(symbol) != Some(true)))
}

/// Draws a row, and returns its length. Spaces count as cells only if `spaces_are_cells`.
fn draw_row(row: &str, (left, y): (i64, i64), spaces_are_cells: bool, canvas: &mut Canvas) -> Result<i64> {
    let (mut x, mut run) = (left, 0);
    // An empty cell after the row ends its last run.
    for symbol in row.chars().filter(|symbol| spaces_are_cells || !symbol.is_whitespace()).chain(['.']) {
        match is_alive(symbol) {
            Some(true) => run += 1,
            None if symbol != ' ' => {
                let advice = "Write a dot for an empty one, and O or * for a live one.";
                return Err(bad_file(canvas.line, format!("{symbol:?} is not a cell. {advice}")));
            }
            _ if run > 0 => canvas.draw((x - run, y), std::mem::take(&mut run), 1)?,
            _ => {}
        }
        x += 1;
    }
    Ok(x - 1 - left)
}

pub fn read_plaintext(text: &str, canvas: &mut Canvas) -> Result<PatternInfo> {
    let has_hashes = is_drawn_with_hashes(text);
    let is_remark = |line: &str| if has_hashes { line.starts_with('!') } else { is_comment(line) };
    let rows =
        || lines(text).filter(|(_, line)| !is_remark(line.trim_start())).skip_while(|(_, line)| line.trim().is_empty());
    if !has_hashes {
        check_hashes(text)?;
    }
    // With a symbol for the empty cells, spaces only spread them out. Without, they are the empty cells.
    let has_empty = rows().any(|(_, row)| row.chars().any(|symbol| is_alive(symbol) == Some(false)));
    if !has_empty {
        check_one_kind(rows())?;
    }
    let mut drawn = (0, 0);
    for (y, (line, row)) in (0..).zip(rows()) {
        canvas.line = line;
        let width = draw_row(row.trim_matches('\t').trim_end(), (0, y), !has_empty, canvas)?;
        drawn = if width > 0 { (drawn.0.max(width), y + 1) } else { drawn };
    }
    Ok(PatternInfo { drawn: Some(drawn), ..PatternInfo::default() })
}

/// Refuses a line that is both a comment and a row, in a file that is not a picture throughout.
fn check_hashes(text: &str) -> Result<()> {
    let has = |line: &str, is_live: bool| line.chars().any(|symbol| symbol != '#' && is_alive(symbol) == Some(is_live));
    let has_other_cells = || first_lines(text).any(|(_, line)| !is_comment(line) && has(line, true));
    let mut doubtful = first_lines(text).filter(|(_, line)| line.starts_with('#') && is_row(line) && !has(line, true));
    match doubtful.find(|(_, line)| line.contains('.') || !has_other_cells()) {
        Some((line, _)) => Err(bad_file(
            line,
            "This line could be a comment or a row of cells. Draw live cells as O, or begin the comments with !.",
        )),
        None => Ok(()),
    }
}

/// Refuses a picture of X and O alone, in which either could be the empty cells.
fn check_one_kind<'a>(rows: impl Iterator<Item = (u64, &'a str)>) -> Result<()> {
    let mut cells = rows.flat_map(|(line, row)| row.chars().map(move |symbol| (line, symbol.to_ascii_uppercase())));
    let mut live = cells.by_ref().filter(|&(_, symbol)| is_alive(symbol).is_some());
    let first = live.next().map(|(_, symbol)| symbol).unwrap_or_default();
    match live.find(|&(_, symbol)| symbol != first) {
        Some((line, other)) => Err(bad_file(
            line,
            format!("Both {first} and {other} stand for live cells, and nothing for empty ones. Write those as dots."),
        )),
        None => Ok(()),
    }
}

/// Reads Life 1.05 or 1.06. The former has rows in blocks, each after `#P x y`. Life 1.06 has `x y` for each cell.
pub fn read_blocks(text: &str, canvas: &mut Canvas) -> Result<PatternInfo> {
    let (mut info, mut at) = (PatternInfo { is_floating: true, ..PatternInfo::default() }, (0, 0));
    for (number, line) in lines(text).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty()) {
        canvas.line = number;
        let (tag, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match tag {
            "#P" | "#p" if rest.is_empty() => at = (0, 0),
            "#P" | "#p" => at = read_point(rest, number)?,
            "#N" | "#n" if rest.is_empty() => info.rule = Some(Ok(Rules::default())),
            "#R" | "#r" => {
                let (rule, shape) = topology::read_rule(rest, number)?;
                info.rule = Some(rule);
                info.board = shape.map(|shape| (shape, ((shape.width / 2).into(), (shape.height / 2).into())));
            }
            _ if is_comment(line) => {}
            _ if line.starts_with(|symbol: char| symbol.is_ascii_digit() || "+-".contains(symbol)) => {
                canvas.draw(read_point(line, number)?, 1, 1)?;
            }
            _ => {
                draw_row(line, at, false, canvas)?;
                at.1 += 1;
            }
        }
    }
    Ok(info)
}

fn read_point(text: &str, line: u64) -> Result<(i64, i64)> {
    // The limit is far from what would overflow, whatever is added to it.
    let place = |word: &str| word.parse::<i64>().ok().filter(|place| place.unsigned_abs() < 1 << 60);
    let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(place);
    match (words.next(), words.next(), words.next()) {
        (Some(Some(x)), Some(Some(y)), None) => Ok((x, y)),
        _ => Err(bad_file(line, format!("{} is not two whole numbers, x and y.", quoted(text)))),
    }
}

/// Writes the least rectangle that holds the live cells as plaintext.
pub fn write(grid: &Grid, rules: &Rules) -> Result<Vec<u8>> {
    if rules.colors() > 1 || rules.states() > 2 || grid.cells().iter().any(|&value| value > 1) {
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
