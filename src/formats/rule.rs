//! Rule files: survival counts on line 1, birth counts on line 2. Or a rule string, or Golly's `.rule` format.

use std::sync::Arc;

use super::kind::FileKind;
use super::table::{Row, Table, whole};
use super::text::first_lines;
use super::{Loaded, bad_file, read_with};
use crate::refusal::{Code, Refusal, Result, find, quoted};
use crate::sim::life::{COLORS, Counts, Rule, RuleFile, Rules};

/// The most fields that are read of a line. It is far more than counts and remarks together take.
const MOST_FIELDS: usize = 64;
const BIRTH_LABELS: [&str; 4] = ["b", "birth", "births", "born"];
const SURVIVAL_LABELS: [&str; 4] = ["s", "survival", "survive", "survives"];
const NONE: &str = "-";
const LAYOUT: &str = "A rule file has two lines: the survival counts, then the birth counts. Write - for none.";

/// Reads a rule file, or a rule string such as `B3/S23`.
pub fn read(bytes: &[u8]) -> Result<Loaded<Rules>> {
    read_with(bytes, |text| {
        FileKind::Rule.expect(text)?;
        if first_lines(text)
            .any(|(_, line)| ["@RULE", "@TABLE", "@TREE", "n_states"].iter().any(|start| line.starts_with(start)))
        {
            return Ok(Loaded::plain(Arc::new(RuleFile::read(text)?).into()));
        }
        read_table(text).map_err(|why| FileKind::Rule.with_guess(text, why))
    })
}

/// The name in a text of Golly's format, if it is one.
pub fn name_in(text: &str) -> Option<&str> {
    RuleFile::name_in(text)
}

/// Reads a file with no line of counts, whose last line is a rule string. Any above it are titles.
fn read_string(text: &str, rows: &[(u64, Vec<String>)]) -> Result<Loaded<Rules>> {
    let parse = |fields: &[String]| fields.join(";").parse::<Rules>();
    let Some(((line, fields), above)) = rows.split_last() else {
        return Err(bad_file(1, format!("The file is empty. {LAYOUT}")));
    };
    if above.iter().any(|(_, fields)| fields[0].contains('/') && parse(fields).is_ok()) {
        return Err(bad_file(*line, "Write rule strings on one line, as in B3/S23;B36/S23."));
    }
    // A rule that we lack may have commas in it, and is best refused as it was written.
    let written = first_lines(text).find(|(number, _)| number == line).map_or("", |(_, written)| written);
    let rules = parse(fields).or_else(|_| written.parse::<Rules>()).map_err(|why| why.on_line(*line))?;
    let notes = above.first().map(|_| format!("The lines above line {line} were skipped as titles."));
    Ok(Loaded { notes: notes.into_iter().collect(), ..Loaded::plain(rules) })
}

/// The counts in each field of one line.
struct RuleLine {
    number: u64,
    fields: Vec<Counts>,
    /// Any words beside them.
    remark: String,
}

impl RuleLine {
    /// Reads the first `width` fields, without the words that stand before or behind the counts.
    fn read(row: &Row, width: usize) -> Result<Self> {
        let is_remark = |field: &&str| field.is_empty() || is_words(field);
        // `about 2` in the place of a count must not pass for one.
        let is_label = |field: &str| is_words(field) && !field.contains(char::is_numeric);
        let mut fields = Vec::from_iter(row.fields().take(width.min(MOST_FIELDS)));
        let mut remarks = Vec::from_iter(row.fields().skip(fields.len()).take(1));
        remarks.extend(fields.drain(fields.len() - fields.iter().rev().take_while(|field| is_remark(field)).count()..));
        remarks.extend(fields.drain(..fields.iter().take_while(|field| is_label(field)).count()));
        // Nine counts or nine colors: a longer row belongs to some other kind of file.
        if fields.len() > COLORS.len() {
            return Err(bad_file(row.line, format!("This line has {} fields, and 9 is the most. {LAYOUT}", row.width)));
        }
        if let ([], [first, ..]) = (&fields[..], &remarks[..]) {
            return Err(bad_file(row.line, format!("{} is not made of neighbor counts. {LAYOUT}", quoted(first))));
        }
        let fields = fields.into_iter().map(|field| read_counts(field).map_err(|detail| bad_file(row.line, detail)));
        Ok(Self {
            number: row.line,
            fields: fields.collect::<Result<_>>()?,
            remark: remarks.join(" ").trim().to_owned(),
        })
    }

    /// Whether its remark is a label, and one of these.
    fn is_labelled(&self, labels: &[&str]) -> bool {
        labels.contains(&&*self.remark.trim_end_matches(':').to_lowercase())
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

/// Whether a field is a remark or a label. `3a` and `x` are mistyped counts.
fn is_words(field: &str) -> bool {
    let has_word = field.split(|symbol: char| !symbol.is_alphabetic()).any(|word| word.chars().count() > 2);
    (has_word && field.parse::<f64>().is_err())
        || ["b", "s", "ok"].contains(&&*field.trim_end_matches(':').to_lowercase())
        || field.eq_ignore_ascii_case("na")
}

fn read_counts(field: &str) -> std::result::Result<Counts, String> {
    if field.is_empty() {
        return Err("A field is blank. Write - for no counts.".to_owned());
    }
    // A spreadsheet may show 23 as 23.0, 23,0 or 2.3E+01.
    let plain = whole::<u32>(field).filter(|_| field.contains(['.', ',', 'E', 'e'])).map(|number| number.to_string());
    let field = plain.as_deref().unwrap_or(field);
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

fn is_header(row: &Row) -> bool {
    row.fields().take(COLORS.len()).any(|field| find("color", field, &COLORS).is_ok())
}

fn has_counts(row: &Row) -> bool {
    // The commas of `B3/S23:T9,9`, or of Larger than Life and Margolus rules, leave fields of bare numbers.
    let is_string = row.field(0).contains('/') || row.field(0).starts_with(['M', 'R', 'r']) && row.width > 4;
    let is_digits = |field: &str| !field.is_empty() && field.chars().all(|symbol| "0123456789,. ".contains(symbol));
    !is_string && row.fields().any(|field| field == NONE || is_digits(field) || whole::<u32>(field).is_some())
}

/// Returns a note if a field such as `2,0` was read as a decimal. It could be the counts 2 and 0, but those are written
/// in rising order.
fn note_on_decimals(row: &Row) -> Option<String> {
    let has_one = row.fields().any(|field| field.contains(',') && whole::<u32>(field).is_some());
    has_one.then(|| format!("On line {}, a final ,0 was read as a decimal. For the count 0, put it first.", row.line))
}

fn read_table(text: &str) -> Result<Loaded<Rules>> {
    let mut table = Table::new(text)?;
    let titles = table.skip_titles(|row| is_header(row) || has_counts(row))?;
    let (mut header, mut lines, mut note) = (None::<ColorHeader>, Vec::new(), None);
    while let Some(row) = table.next_filled_row()? {
        if lines.len() == 2 {
            return Err(bad_file(row.line, format!("This line is one too many. {LAYOUT}")));
        } else if lines.is_empty() && header.is_none() && is_header(&row) && !has_counts(&row) {
            header = Some(read_header(&row)?);
        } else {
            note = note.or_else(|| note_on_decimals(&row));
            lines.push(RuleLine::read(&row, header.as_ref().map_or(Ok(row.width), |header| header.width_of(&row))?)?);
        }
    }
    if header.is_none() && lines.is_empty() {
        return read_string(text, &titles);
    }
    let remark = lines.iter().find(|line| !line.remark.is_empty());
    table.notes.extend(
        note.into_iter().chain(remark.map(|line| format!("Words such as {} were skipped.", quoted(&line.remark)))),
    );
    if matches!(&lines[..], [first, second] if first.is_labelled(&BIRTH_LABELS) && second.is_labelled(&SURVIVAL_LABELS))
    {
        lines.reverse();
        table.notes.push("As its labels say, the first line was read as the births.".to_owned());
    }
    Ok(assemble(header.map(|header| header.colors), &lines)?.after(table.notes))
}

fn assemble(header: Option<Vec<usize>>, lines: &[RuleLine]) -> Result<Loaded<Rules>> {
    let [survival, birth] = lines else {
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

/// A line that names the columns' colors.
struct ColorHeader {
    line: u64,
    /// The color of each column, with green as 0.
    colors: Vec<usize>,
    /// The name of the column after them, if there is one.
    other: Option<String>,
}

impl ColorHeader {
    /// How many fields of a row may hold counts. Counts under another name are those of a color that is misspelled.
    fn width_of(&self, row: &Row) -> Result<usize> {
        match &self.other {
            Some(name) if read_counts(row.field(self.colors.len())).is_ok() => Err(not_a_header(self.line, name)),
            Some(_) => Ok(self.colors.len()),
            None => Ok(row.width),
        }
    }
}

fn read_header(row: &Row) -> Result<ColorHeader> {
    let mut colors = Vec::new();
    for color in row.fields().map_while(|name| find("color", name, &COLORS).ok()) {
        if colors.contains(&color) {
            return Err(bad_file(row.line, format!("The header names {} twice.", COLORS[color])));
        }
        colors.push(color);
    }
    let other = row.fields().nth(colors.len()).map(str::to_owned);
    if let Some(name) =
        other.as_ref().filter(|_| row.fields().skip(colors.len()).any(|name| find("color", name, &COLORS).is_ok()))
    {
        return Err(not_a_header(row.line, name));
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
        None => Ok(ColorHeader { line: row.line, colors, other }),
    }
}

fn not_a_header(line: u64, field: &str) -> Refusal {
    bad_file(
        line,
        format!(
            "{} is not a color. A header names colors before any other column: {}.",
            quoted(field),
            COLORS.join(", ")
        ),
    )
}

fn by_column(colors: &[usize], survival: &RuleLine, birth: &RuleLine) -> Result<Loaded<Rules>> {
    if let Some(line) = [survival, birth].into_iter().find(|line| line.fields.len() != colors.len()) {
        let (wanted, found) = (colors.len(), line.fields.len());
        let detail = format!(
            "The file has a column per color, so each line needs {wanted}, and this one has {found}. Write - for none."
        );
        return Err(Code::BadFile.because(detail).on_line(line.number));
    }
    let mut rules = vec![Rule::CONWAY; colors.len()];
    for (column, &color) in colors.iter().enumerate() {
        rules[color] = Rule::plain(birth.fields[column], survival.fields[column]);
    }
    Rules::new(rules).map(Loaded::plain)
}

fn one_color(survival: &RuleLine, birth: &RuleLine) -> Result<Loaded<Rules>> {
    let mut loaded = Loaded::plain(Rules::new(vec![Rule::plain(birth.merged(), survival.merged())])?);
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

/// Writes a rule file. One of Golly's is given back as it came. One color is written a count per field, as the course programs expect. Several get a column
/// each.
pub fn write_csv(rules: &Rules) -> Vec<u8> {
    if let Some(file) = rules.file() {
        return file.text().into();
    }
    let Some(rules) = rules.counted().filter(|each| each[0].is_plain()) else {
        return format!("{rules}\n").into_bytes();
    };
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_rule_layouts_are_read() {
        const BOTH: &str = "B3/S23;B36/S23";
        for (text, rules, has_note) in [
            ("2;3\n3", "B3/S23", false),
            ("2,3\n3\n", "B3/S23", false),
            ("23\n36\n", "B36/S23", false),
            ("2.3E+01\n36.0\n", "B36/S23", false),
            ("2;3\n3;6\n", "B36/S23", true),
            ("1;3;5;8\n3;5;7;\n", "B357/S1358", false),
            ("-\n2\n", "B2/S", false),
            ("2,3;2,3\n3;3,6\n", BOTH, false),
            ("23,23\n3,36\n", BOTH, false),
            ("2 3;2 3\n3;3 6\n", BOTH, false),
            ("\"2,3\",\"2,3\"\n3,\"3,6\"\n", BOTH, false),
            ("2;2\n3;6\n", "B3/S2;B6/S2", false),
            ("Yellow;green\n2;3\n3;6\n", "B6/S3;B3/S2", false),
            ("B3/S23;B36/S23\n", BOTH, false),
        ] {
            let loaded = read(text.as_bytes()).unwrap();
            assert_eq!((loaded.value.to_string().as_str(), !loaded.notes.is_empty()), (rules, has_note), "{text:?}");
        }
        assert_eq!(write_csv(&"B36/S23".parse().unwrap()), b"2;3\n3;6\n");
    }

    #[test]
    fn remarks_are_skipped_and_words_are_no_counts() {
        assert!(["NaN;3\n3\n", "about 2;3\n3\n"].iter().all(|file| read(file.as_bytes()).is_err()));
        let remarked = read(b"green;yellow;Remarks\n2 3;2 3;survival\n3;3 6;birth\n").unwrap();
        assert_eq!(remarked.value.to_string(), "B3/S23;B36/S23");
    }

    #[test]
    fn a_bad_rule_is_refused_with_its_line_and_cause() {
        for (text, line, cause) in [
            ("2;9\n3\n", 1, "0 to 8"),
            ("2;3\n", 2, "missing"),
            ("2;3\n3\n4\n", 3, "too many"),
            ("23;23\n3\n", 2, "needs 2"),
            ("23\n33\n", 2, "twice"),
            ("2;;3\n3\n", 1, "blank"),
            ("green;mauve\n2;3\n3;3\n", 1, "mauve"),
            ("B3/S23\nB36/S23\n", 2, "one line"),
            ("@RULE WireWorld\n@TABLE\n", 2, "lacks n_states"),
            ("n_states:2\n", 1, "starts with @RULE"),
            ("green;cyan\n2;3\n3;3\n", 1, "leaves out yellow"),
        ] {
            let refusal = read(text.as_bytes()).unwrap_err();
            assert!(refusal.line == Some(line) && refusal.detail.contains(cause), "{text:?}: {refusal}");
        }
    }
}
