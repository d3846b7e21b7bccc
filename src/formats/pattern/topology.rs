//! Golly's bounded grids: a suffix on the rule, as in `B3/S23:T30,20`.

use crate::formats::bad_file;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result, quoted};
use crate::sim::life::Rules;
use crate::sim::{Border, Shape};

/// Splits the two. A fault in the rule is kept for whoever needs the rule.
pub fn read_rule(text: &str, line: u64) -> Result<(Result<Rules>, Option<Shape>)> {
    let (rule, suffix) = text.split_once(':').unzip();
    let rule = rule.unwrap_or(text).parse::<Rules>().map_err(|why| why.on_line(line));
    Ok((rule, suffix.map(|suffix| read_suffix(suffix.trim(), line)).transpose()?.flatten()))
}

fn read_suffix(suffix: &str, line: u64) -> Result<Option<Shape>> {
    let refuse = |what: &str| {
        let detail =
            format!("{} is {what}. biotope has the torus and the plane, as in :T30,20 or :P30,20.", quoted(suffix));
        Err(bad_file(line, detail))
    };
    let (letter, sides) = suffix.split_at_checked(1).unwrap_or_default();
    let border = match letter {
        "T" | "t" if sides.contains(['+', '-']) => return refuse("a torus with a shift"),
        "T" | "t" => Border::Open,
        "P" | "p" => Border::Closed,
        "K" | "k" => return refuse("a Klein bottle"),
        "C" | "c" => return refuse("a cross-surface"),
        "S" | "s" => return refuse("a sphere"),
        _ => return refuse("not a kind of grid"),
    };
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(0), Ok(0)) => Ok(None),
        (Ok(0), Ok(_)) | (Ok(_), Ok(0)) => refuse("an endless tube or strip"),
        (Ok(width), Ok(height)) => shape(width, height, border, line).map(Some),
        _ => refuse("not a grid's size"),
    }
}

pub fn shape(width: u64, height: u64, border: Border, line: u64) -> Result<Shape> {
    let most = LIMITS.life_side;
    if width.max(height) > most.into() {
        let detail = format!("The file's grid is {width} x {height}, and may have at most {most} cells a side.");
        return Err(Code::TooLarge.because(detail).on_line(line));
    }
    Ok(Shape { width: width as u32, height: height as u32, border })
}

pub fn write_suffix(Shape { width, height, border }: Shape) -> String {
    format!(":{}{width},{height}", if border == Border::Open { 'T' } else { 'P' })
}
