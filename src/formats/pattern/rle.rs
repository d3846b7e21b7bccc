//! RLE: comments, a header such as `x = 3, y = 3, rule = B3/S23`, and runs of cells.

use super::canvas::Canvas;
use super::runs::Runs;
use super::{PatternInfo, is_comment, topology, viewer};
use crate::formats::bad_file;
use crate::formats::text::lines;
use crate::refusal::Result;
use crate::sim::life::Marks;
use crate::sim::{Position, Shape};

/// Strips what a forum or a mail puts before a line.
fn unquoted(line: &str) -> &str {
    // Most of a large file's lines have nothing to strip.
    if let [first, .., last] = line.as_bytes()
        && first.is_ascii_alphanumeric()
        && last.is_ascii_graphic()
    {
        return line;
    }
    let line = line.trim().trim_start_matches(['>', '`', ' ']);
    ["[code]", "[CODE]"].iter().find_map(|tag| line.strip_prefix(tag)).unwrap_or(line).trim_start()
}

/// What follows `name =`, in any case.
fn after<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.trim_start_matches([' ', '\t', ',', '\u{a0}']).split_at_checked(name.len())?;
    rest.trim_start().strip_prefix('=').map(str::trim_start).filter(|_| start.eq_ignore_ascii_case(name))
}

pub fn is_header(line: &str) -> bool {
    after("x", unquoted(line))
        .is_some_and(|rest| rest.starts_with(|symbol: char| symbol.is_ascii_digit() || symbol == '-'))
}

/// Whether these lines are runs with no header. Only with `surely` unset may they be of many states.
pub fn is_body<'a>(lines: impl Iterator<Item = &'a str>, surely: bool) -> bool {
    let (mut has_cell, mut has_count, mut has_end) = (false, false, false);
    for symbol in lines.filter(|line| !line.starts_with('#')).flat_map(str::chars) {
        match symbol {
            '!' => return has_cell && (surely || has_count || has_end),
            '$' => has_end = true,
            '0'..='9' => has_count = true,
            'b' => (has_cell, has_count) = (true, true),
            'o' => has_cell = true,
            '.' | 'A'..='X' | 'p'..='y' if !surely => has_cell = true,
            _ if symbol.is_whitespace() => {}
            _ => return false,
        }
    }
    has_cell && (has_end || has_count && surely)
}

/// What an RLE file's header and comments say.
#[derive(Default)]
struct RleHeader<'a> {
    size: (i64, i64),
    rule: Option<(&'a str, u64)>,
    /// From `#CXRLE Pos=`, and whether its `Gen=` is odd.
    position: Option<Position>,
    is_odd: bool,
}

impl<'a> RleHeader<'a> {
    fn read_comment(&mut self, line: &'a str, number: u64) {
        if let Some(rule) = line.strip_prefix("#r ") {
            self.rule = Some((rule, number));
        } else if let Some(fields) = line.strip_prefix("#CXRLE") {
            let words_after = |name| {
                let rest = fields.split_once(name).map_or("", |(_, rest)| rest);
                rest.split([',', ' ']).filter(|word| !word.is_empty())
            };
            let mut numbers = words_after("Pos=").map_while(|word| word.parse().ok());
            self.position = numbers.next().zip(numbers.next()).map(|(x, y)| Position { x, y }).or(self.position);
            self.is_odd |= words_after("Gen=").next().is_some_and(is_odd);
        }
    }

    /// Returns the runs that follow on the same line, as they do when a paste has lost its line ends.
    fn read_line(&mut self, line: &'a str, number: u64) -> Result<&'a str> {
        let side = |name, text| {
            let text = after(name, text)?;
            let (digits, rest) = text.split_at(text.find([',', ' ', '\t', '\u{a0}']).unwrap_or(text.len()));
            Some((digits.parse::<i64>().ok()?, rest))
        };
        let sides = side("x", line).and_then(|(width, rest)| Some((width, side("y", rest)?)));
        let (width, (height, rest)) = sides
            .ok_or_else(|| bad_file(number, "A header is a line of its own, as in x = 3, y = 3, rule = B3/S23."))?;
        self.size = (width, height);
        let has_runs = rest.contains(['$', '!']);
        let Some(named) = rest.match_indices(['r', 'R']).find_map(|(start, _)| after("rule", &rest[start..])) else {
            return Ok(if rest.contains('=') && !has_runs { "" } else { rest.trim_start().trim_start_matches(',') });
        };
        let (rule, runs) = named.split_once(char::is_whitespace).filter(|_| has_runs).unwrap_or((named, ""));
        // Some programs add fields of their own.
        let rule = rule.split_once('=').and_then(|(before, _)| before.rsplit_once(',')).map_or(rule, |(rule, _)| rule);
        self.rule = Some((rule.trim_end_matches([',', ' ']), number)).filter(|(rule, _)| !rule.is_empty());
        Ok(runs)
    }

    /// Finds the pattern's origin on a board. As in Golly, positions count from the middle cell, and without one the
    /// header's box is centered if it fits.
    fn origin_on(&self, shape: Shape) -> (i64, i64) {
        let (width, height) = (i64::from(shape.width), i64::from(shape.height));
        let fits = (1..=width).contains(&self.size.0) && (1..=height).contains(&self.size.1);
        let position = self.position.and(Some((0, 0))).or(fits.then_some((-(self.size.0 / 2), -(self.size.1 / 2))));
        position.map_or((0, 0), |(x, y)| (width / 2 + x, height / 2 + y))
    }
}

/// Reads RLE. `start` is the line of the header, or else of the first runs.
pub fn read(text: &str, start: u64, canvas: &mut Canvas) -> Result<PatternInfo> {
    let (mut header, mut info, mut runs) = (RleHeader::default(), PatternInfo::default(), Runs::new(b'p', u8::MAX));
    let (mut lines, mut skipped) = (lines(text).map(|(number, line)| (number, unquoted(line))), None);
    let (mut has_header, mut is_closed, mut is_in_script) = (false, false, false);
    let mut origin = None;
    for (number, mut line) in lines.by_ref() {
        canvas.line = number;
        if is_in_script || line == "[[" || viewer::begins_script(line) {
            is_in_script = !line.contains("]]") && number + 1 < start;
            continue;
        }
        if line.starts_with('#') || number < start {
            header.read_comment(line, number);
            skipped = skipped.or(Some(number).filter(|_| !line.is_empty() && !is_comment(line)));
            continue;
        }
        if number == start && is_header(line) {
            (line, has_header) = (header.read_line(line, number)?, true);
        }
        canvas.origin = *origin.get_or_insert(header.position.unwrap_or_default());
        if number == start {
            runs.marks = header.rule.and_then(|(rule, _)| Marks::of(topology::name_of(rule))).map(|(marks, _)| marks);
        }
        is_closed = runs.read(line, canvas)?;
        if is_closed {
            break;
        }
    }
    runs.end(canvas)?;
    info.is_inverted = header.is_odd;
    if let Some((rule, line)) = header.rule {
        info.rule_name = Some(topology::name_of(rule).to_owned());
        let (rule, shape) = topology::read_rule(rule, line)?;
        (info.rule, info.board) = (Some(rule), shape.map(|shape| (shape, header.origin_on(shape))));
    }
    let notes = [
        runs.marks.map(|_| topology::UNMARKED.to_owned()),
        skipped.map(|line| format!("The words above the pattern were skipped, from line {line} on.")),
        runs.guessed.map(|line| format!("Letters other than o were read as live cells, first on line {line}.")),
        (has_header && !is_closed).then(|| "The pattern has no closing !, so it may have been cut short.".to_owned()),
        lines
            .find(|(_, line)| is_header(line))
            .map(|(line, _)| format!("A second pattern, on line {line}, was left out.")),
    ];
    info.notes.extend(notes.into_iter().flatten());
    Ok(info)
}

/// Whether a generation's number is odd. It may have any number of digits.
pub fn is_odd(generation: &str) -> bool {
    generation.ends_with(['1', '3', '5', '7', '9'])
}
