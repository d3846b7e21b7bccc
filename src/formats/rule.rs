//! Rule files: survival counts on line 1, birth counts on line 2.

use super::table::{Row, Table};
use super::{Loaded, bad_file, text_of};
use crate::refusal::{Code, Refusal, Result, find, quoted};
use crate::sim::life::{COLORS, Counts, Rule, Rules};

const NONE: &str = "-";
const LAYOUT: &str = "A rule file has two lines: the survival counts, then the birth counts. Write - for none.";

/// Reads a rule file, or a rule string such as `B3/S23`.
pub fn read(bytes: &[u8]) -> Result<Loaded<Rules>> {
    let text = text_of(bytes)?;
    if is_rule_string(bytes) { text.parse().map(Loaded::plain) } else { read_csv(text) }
}

/// A file has two lines, so one line with a slash or a letter in it is meant as a rule string.
pub fn is_rule_string(bytes: &[u8]) -> bool {
    let text = bytes.trim_ascii();
    !text.iter().any(|byte| matches!(byte, b'\r' | b'\n'))
        && text.iter().any(|&byte| byte == b'/' || byte.is_ascii_alphabetic())
}

/// The counts in each field of one line.
struct Line {
    number: u64,
    fields: Vec<Counts>,
}

impl Line {
    fn read(row: &Row) -> Result<Self> {
        // Nine counts or nine colors: a longer row belongs to some other kind of file.
        if row.width > COLORS.len() {
            return Err(bad_file(row.line, format!("This line has {} fields, and 9 is the most. {LAYOUT}", row.width)));
        }
        let fields = row.fields().map(|field| read_counts(field).map_err(|detail| bad_file(row.line, detail)));
        Ok(Self { number: row.line, fields: fields.collect::<Result<_>>()? })
    }

    /// Whether it can only be read as a column per color.
    fn needs_columns(&self) -> bool {
        let repeats = |(place, counts): (usize, &Counts)| self.fields[..place].contains(counts);
        self.fields.iter().any(|counts| counts.ascending().count() > 1) || self.fields.iter().enumerate().any(repeats)
    }

    fn merged(&self) -> Counts {
        self.fields.iter().flat_map(|counts| counts.ascending()).fold(Counts::default(), Counts::with)
    }
}

fn read_counts(field: &str) -> std::result::Result<Counts, String> {
    if field.is_empty() {
        return Err("A field is blank. Write - for no counts.".to_owned());
    }
    let mut counts = Counts::default();
    for symbol in field.chars().filter(|&symbol| field != NONE && !matches!(symbol, ',' | ' ')) {
        match symbol.to_digit(9).map(|count| count as u8) {
            Some(count) if !counts.contains(count) => counts = counts.with(count),
            Some(count) => return Err(format!("{} holds the count {count} twice.", quoted(field))),
            None => return Err(format!("{} is not made of neighbor counts, which go from 0 to 8.", quoted(field))),
        }
    }
    Ok(counts)
}

fn read_csv(text: &str) -> Result<Loaded<Rules>> {
    let mut table = Table::new(text)?;
    let (mut header, mut lines) = (None, Vec::new());
    while let Some(row) = table.next_filled_row()? {
        if lines.len() == 2 {
            return Err(bad_file(row.line, format!("This line is one too many. {LAYOUT}")));
        } else if lines.is_empty() && header.is_none() && row.field(0).starts_with(char::is_alphabetic) {
            header = Some(read_header(&row)?);
        } else {
            lines.push(Line::read(&row)?);
        }
    }
    let [survival, birth] = &lines[..] else {
        return Err(bad_file(lines.last().map_or(1, |line| line.number + 1), format!("A line is missing. {LAYOUT}")));
    };
    match header {
        Some(colors) => by_column(&colors, survival, birth),
        None if survival.needs_columns() || birth.needs_columns() => {
            by_column(&Vec::from_iter(0..survival.fields.len()), survival, birth)
        }
        None => one_color(survival, birth),
    }
}

/// The color of each column, with green as 0.
fn read_header(row: &Row) -> Result<Vec<usize>> {
    let mut colors = Vec::new();
    for name in row.fields() {
        let color = find("color", name, &COLORS).map_err(|_| not_a_header(row.line, name))?;
        if colors.contains(&color) {
            return Err(bad_file(row.line, format!("The header names {} twice.", COLORS[color])));
        }
        colors.push(color);
    }
    match (0..colors.len()).find(|color| !colors.contains(color)) {
        Some(skipped) => Err(bad_file(
            row.line,
            format!(
                "The header leaves out {}. Colors come into play in order: {}.",
                COLORS[skipped],
                COLORS.join(", ")
            ),
        )),
        None => Ok(colors),
    }
}

fn not_a_header(line: u64, field: &str) -> Refusal {
    let advice = match field {
        _ if field.eq_ignore_ascii_case("species") => "This looks like an agents file: load it as agents.".to_owned(),
        _ if field.contains('/') => "Write rule strings on one line, as in B3/S23;B36/S23.".to_owned(),
        _ => format!("A header may only name colors: {}.", COLORS.join(", ")),
    };
    bad_file(line, format!("{} is neither a neighbor count nor a color. {advice}", quoted(field)))
}

fn by_column(colors: &[usize], survival: &Line, birth: &Line) -> Result<Loaded<Rules>> {
    if let Some(line) = [survival, birth].into_iter().find(|line| line.fields.len() != colors.len()) {
        let (wanted, found) = (colors.len(), line.fields.len());
        let detail = format!(
            "The file has a column per color, so each line needs {wanted}, and this one has {found}. Write - for none."
        );
        return Err(Code::BadFile.because(detail).on_line(line.number));
    }
    let mut rules = vec![Rule::CONWAY; colors.len()];
    for (column, &color) in colors.iter().enumerate() {
        rules[color] = Rule { birth: birth.fields[column], survival: survival.fields[column] };
    }
    Rules::new(rules).map(Loaded::plain)
}

fn one_color(survival: &Line, birth: &Line) -> Result<Loaded<Rules>> {
    let mut loaded = Loaded::plain(Rules::new(vec![Rule { birth: birth.merged(), survival: survival.merged() }])?);
    let columns = survival.fields.len();
    if columns > 1 && columns == birth.fields.len() {
        loaded.notes.push(format!(
            "This was read as one color, {}. For a color per column, put the line {} above it.",
            loaded.value,
            COLORS[..columns].join(";")
        ));
    }
    Ok(loaded)
}

/// One color is written a count per field, as the course programs expect. Several get a column each.
pub fn write_csv(rules: &Rules) -> Vec<u8> {
    let rules = rules.each();
    // Spaces, because a spreadsheet would read 2,3 as a fraction and drop the 0 of 023.
    let between = if rules.len() == 1 { ";" } else { " " };
    let field = |counts: Counts| match Vec::from_iter(counts.ascending().map(|count| count.to_string())) {
        none if none.is_empty() => NONE.to_owned(),
        some => some.join(between),
    };
    let line = |part: fn(&Rule) -> Counts| Vec::from_iter(rules.iter().map(|rule| field(part(rule)))).join(";") + "\n";
    let header = if rules.len() == 1 { String::new() } else { COLORS[..rules.len()].join(";") + "\n" };
    [header, line(|rule| rule.survival), line(|rule| rule.birth)].concat().into_bytes()
}
