//! MCell: a tag on every line, with the runs of cells after `#L`.

use super::canvas::Canvas;
use super::runs::Runs;
use super::{PatternInfo, only_comments, topology};
use crate::formats::bad_file;
use crate::formats::text::lines;
use crate::refusal::{Code, Result, quoted};
use crate::sim::life::Rules;
use crate::sim::{Border, Shape};

/// The line and the value of each with this tag.
fn tagged<'a>(text: &'a str, tag: &'a str) -> impl Iterator<Item = (u64, &'a str)> {
    lines(text).filter_map(move |(number, line)| {
        let (start, value) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        start.eq_ignore_ascii_case(tag).then_some((number, value.trim()))
    })
}

pub fn read(text: &str, canvas: &mut Canvas) -> Result<PatternInfo> {
    let (rule, board) = (read_rule(text), read_board(text)?);
    // Under two states, MCell's higher ones only color a cell by its age.
    let has_two = rule.as_ref().is_none_or(|rule| rule.as_ref().is_ok_and(|rule| rule.states() == 2));
    let mut runs = Runs::new(b'a', if has_two { 1 } else { u8::MAX });
    tagged(text, "#L").next().ok_or_else(only_comments)?;
    if let Some((line, _)) = lines(text).find(|(_, line)| !line.trim().is_empty() && !line.trim().starts_with('#')) {
        return Err(bad_file(line, "In an MCell file every line starts with #, and those with cells with #L."));
    }
    for (line, cells) in tagged(text, "#L") {
        canvas.line = line;
        runs.read(cells, canvas)?;
    }
    runs.end(canvas)?;
    // The pattern is centered as MCell does it.
    let (extent, start) = (canvas.extent(), |side: u32, own: u64| (i64::from(side) + 1 - own as i64) / 2);
    let origin = |shape: Shape| (start(shape.width, extent.width), start(shape.height, extent.height));
    let notes =
        runs.guessed.map(|line| format!("States that only color a cell were read as alive, first on line {line}."));
    Ok(PatternInfo {
        rule,
        rule_name: tagged(text, "#GOLLY").next().map(|(_, name)| name.to_owned()),
        board: board.map(|shape| (shape, origin(shape))),
        notes: notes.into_iter().collect(),
        ..PatternInfo::default()
    })
}

/// The games whose `#RULE` is written as ours are. Any other needs a `#GOLLY` line, which names its rule for Golly.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

fn read_rule(text: &str) -> Option<Result<Rules>> {
    let for_golly = tagged(text, "#GOLLY").next();
    let is_known = |game: &str| for_golly.is_some() || GAMES.iter().any(|known| known.eq_ignore_ascii_case(game));
    if let Some((line, game)) = tagged(text, "#GAME").find(|(_, game)| !is_known(game)) {
        let detail = format!(
            "biotope runs MCell's Life, Generations and Larger than Life, and not its game {}. \
             A line such as #GOLLY WireWorld can name a rule for it.",
            quoted(game)
        );
        return Some(Err(Code::BadRule.because(detail).on_line(line)));
    }
    let (line, rule) = for_golly.or_else(|| tagged(text, "#RULE").next())?;
    Some(rule.parse::<Rules>().map_err(|why| why.on_line(line)))
}

fn read_board(text: &str) -> Result<Option<Shape>> {
    let Some((line, board)) = tagged(text, "#BOARD").next() else { return Ok(None) };
    let wraps = tagged(text, "#WRAP").next().is_some_and(|(_, wrap)| wrap != "0");
    match board.split_once(['x', 'X']).map(|(width, height)| (width.trim().parse(), height.trim().parse())) {
        Some((Ok(width @ 1..), Ok(height @ 1..))) => {
            topology::shape(width, height, if wraps { Border::Open } else { Border::Closed }, line).map(Some)
        }
        _ => Err(bad_file(line, format!("{} is not a board's size, such as 300x200.", quoted(board)))),
    }
}
