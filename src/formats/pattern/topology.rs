//! Golly's bounded grids: a suffix on the rule, as in `B3/S23:T30,20`.

use crate::formats::bad_file;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result, quoted};
use crate::sim::life::{Rules, is_endless};
use crate::sim::{Border, Shape};

/// The note on a pattern whose rule has [`crate::sim::life::Marks`].
pub const UNMARKED: &str = "The pattern's marks were left out: its live cells are read under the plain rule.";

/// A rule as a file names it, without its grid.
pub fn name_of(text: &str) -> &str {
    text.split(':').next().unwrap_or_default().trim()
}

/// Reads a rule and the grid in its suffix. A fault in the rule is kept for whoever needs the rule.
pub fn read_rule(text: &str, line: u64) -> Result<(Result<Rules>, Option<Shape>)> {
    let (rule, suffix) = text.split_once(':').unzip();
    let rule = match rule.map(str::trim) {
        Some("") => Ok(Rules::default()),
        rule => rule.unwrap_or(text).parse::<Rules>().map_err(|why| why.on_line(line)),
    };
    Ok((rule, suffix.map(|suffix| read_suffix(suffix.trim(), line)).transpose()?.flatten()))
}

fn read_suffix(suffix: &str, line: u64) -> Result<Option<Shape>> {
    let refuse = |what: &str| {
        let detail =
            format!("{} is {what}. biotope has the torus and the plane, as in :T30,20 or :P30,20.", quoted(suffix));
        Err(bad_file(line, detail))
    };
    if is_endless(suffix) {
        return Ok(None);
    }
    let (letter, sides) = suffix.split_at_checked(1).unwrap_or_default();
    let border = match letter {
        "T" | "t" => Border::Open,
        "P" | "p" => Border::Closed,
        "K" | "k" => return refuse("a Klein bottle"),
        "C" | "c" => return refuse("a cross-surface"),
        "S" | "s" => return refuse("a sphere"),
        _ => return refuse("not a kind of grid"),
    };
    let (width, height) = sides.split_once(',').unwrap_or((sides, ""));
    let Some(((width, across), down)) = read_side(width).zip(read_side(height)) else {
        return refuse("not a grid's size");
    };
    // A grid with one side is a square.
    let (height, down) = if height.trim().is_empty() { (width, 0) } else { down };
    match (width, height) {
        (0, _) | (_, 0) => refuse("an endless tube or strip"),
        _ if across % width > 0 || down % height > 0 => refuse("a torus with a shift"),
        _ => shape(width, height, border, line).map(Some),
    }
}

/// A side's length, and how far its edges are shifted against each other, as in `30+5`. What is left out is 0.
fn read_side(side: &str) -> Option<(u64, u64)> {
    let (length, shift) = side.split_once(['+', '-']).unwrap_or((side, ""));
    let number = |digits: &str| if digits.trim().is_empty() { Some(0) } else { digits.trim().parse().ok() };
    number(length).zip(number(shift))
}

pub fn shape(width: u64, height: u64, border: Border, line: u64) -> Result<Shape> {
    let most = LIMITS.life_side;
    if width.max(height) > most.into() {
        let detail = format!("The file's grid is {width} x {height}, and may have at most {most} cells a side.");
        return Err(Code::TooLarge.because(detail).on_line(line));
    }
    Ok(Shape { width: width as u32, height: height as u32, border })
}

/// Writes rules as Golly reads them, with the grid's suffix if there is one.
pub fn write_rule(rules: &Rules, board: Option<Shape>) -> String {
    let rule = match rules.counted() {
        Some([rule]) if rule.states > 2 => rule.in_numbers(),
        _ => rules.to_string(),
    };
    let Some(Shape { width, height, border }) = board else { return rule };
    format!("{rule}:{}{width},{height}", if border == Border::Open { 'T' } else { 'P' })
}
