//! Agents files: `species,x,y` and the agents' state, or the course's two lines of sheep and wolves.

mod course;
mod json;
mod texts;

pub use course::write as write_course;
pub use json::{USUAL_AGENT_BYTES, write as write_json};

use super::kind::FileKind;
use super::table::{Row, Table, is_missing, number, truth, whole};
use super::{Loaded, bad_file, fence, is_json};
use crate::limits::LIMITS;
use crate::names;
use crate::refusal::{Code, Result, quoted};
use crate::sim::{Agent, Attribute, AttributeKind, AttributeValue, Facing, Notes, Placement, Point};

const BASIC_COLUMNS: [&str; 3] = ["species", "x", "y"];

type LoadedAgents = Loaded<Vec<Placement>>;

/// Reads an agents file in any layout. `columns` are those of the world that the agents are for, and `room` is
/// how many agents it can hold.
pub fn read(bytes: &[u8], columns: &[Attribute], room: usize) -> Result<LoadedAgents> {
    fence::decode(bytes, LIMITS.file_bytes)?.and_then(|file| {
        let text = &*file.text;
        FileKind::Agents.expect(text)?;
        if is_json(text) {
            check_room(memchr::memchr_iter(b'{', text.as_bytes()).count(), room)?;
            return json::read(text, columns).map(Loaded::plain);
        }
        read_table(text, file.lines_above, columns, room).map_err(|why| FileKind::Agents.with_guess(text, why))
    })
}

/// Refuses more agents than fit. It is checked while reading, since an agent takes ten times the memory of its line.
fn check_room(agents: usize, room: usize) -> Result<()> {
    if agents <= room {
        return Ok(());
    }
    Err(Code::DoesNotFit.because(format!("The file has more agents than the world has room for, which is {room}.")))
}

/// Reads agents from CSV. `lines_above` are blank lines in place of a code fence.
fn read_table(text: &str, lines_above: u64, columns: &[Attribute], room: usize) -> Result<LoadedAgents> {
    let names = |row: &Row| {
        BASIC_COLUMNS.iter().filter(|name| row.fields().any(|field| field.eq_ignore_ascii_case(name))).count()
    };
    let mut table = Table::maybe_spaced(text)?;
    let titles = table.skip_titles(|row| names(row) > 1 || row.has_number() || course::begins(row))?;
    let mut agents = Loaded { notes: std::mem::take(&mut table.notes), ..Loaded::plain(Vec::new()) };
    let top_line = titles.is_empty().then(|| table.first_line.max(lines_above + 1));
    let Some(first) = table.next_filled_row()? else { return course::read_nobody(text, lines_above) };
    let (is_header, line) = (names(&first) > 1, first.line);
    if !is_header && course::begins(&first) {
        let first = course::CourseLine::read(&first)?;
        return agents.and_then(|_| course::read(first, table, top_line));
    }
    let layout =
        if is_header { ColumnLayout::named(&first, columns, &mut agents.notes)? } else { ColumnLayout::usual(columns) };
    if !is_header {
        if let Some((title, _)) = titles.last().filter(|(_, fields)| fields.len() > 2) {
            return Err(bad_file(*title, "If this is a header, it must name the columns species, x and y."));
        }
        agents.push(layout.read(&first)?, line);
        table.notice_commas(line);
    }
    while let Some(row) = table.next_filled_row()? {
        let line = row.line;
        agents.push(layout.read(&row)?, line);
        check_room(agents.value.len(), room).map_err(|why| why.on_line(line))?;
        table.notice_commas(line);
    }
    agents.notes.append(&mut table.notes);
    Ok(agents)
}

impl LoadedAgents {
    fn push(&mut self, agent: Placement, line: u64) {
        self.value.push(agent);
        self.lines.0.push(line);
    }
}

/// Which field of a row holds the species, the place, the id and each attribute.
struct ColumnLayout {
    basic: [usize; 3],
    id: Option<usize>,
    state: Vec<(Attribute, usize)>,
    width: usize,
}

impl ColumnLayout {
    fn usual(columns: &[Attribute]) -> Self {
        Self { basic: [0, 1, 2], id: None, state: columns.iter().cloned().zip(3..).collect(), width: 3 + columns.len() }
    }

    fn named(header: &Row, columns: &[Attribute], notes: &mut Notes) -> Result<Self> {
        let place_of = |name: &str| {
            let heading = |place: usize| header.field(place).trim_start_matches('\'');
            // Names that differ only in their spelling may each have a column.
            let is_own = |text: &str| BASIC_COLUMNS.contains(&text) || columns.iter().any(|column| column.name == text);
            let is_alike = |text: &str| !is_own(text) && text.replace([' ', '-'], "_").eq_ignore_ascii_case(name);
            let mut places = (0..header.width).filter(|&place| heading(place) == name || is_alike(heading(place)));
            match (places.next(), places.next()) {
                (_, Some(_)) => Err(bad_file(header.line, format!("The header names {name} twice."))),
                (place, None) => Ok(place),
            }
        };
        let mut layout = Self { basic: [0; 3], id: place_of("id")?, state: Vec::new(), width: header.width };
        for (name, place) in BASIC_COLUMNS.into_iter().zip(&mut layout.basic) {
            let missing =
                || bad_file(header.line, format!("The header has no column {name}. It needs species, x and y."));
            *place = place_of(name)?.ok_or_else(missing)?;
        }
        for column in columns {
            layout.state.extend(place_of(&column.name)?.map(|place| (column.clone(), place)));
        }
        let is_used = |place: &usize| {
            layout.basic.contains(place)
                || layout.id == Some(*place)
                || layout.state.iter().any(|(_, used)| used == place)
        };
        let ignored = (0..header.width).filter(|place| !is_used(place)).map(|place| quoted(header.field(place)));
        let ignored: Vec<String> = ignored.take(10).collect();
        if !ignored.is_empty() {
            notes.push(format!("Columns that this world does not use were ignored: {}.", ignored.join(", ")));
        }
        Ok(layout)
    }

    /// Whether a row begins with a name that the header has no column for, as R's `write.table` writes it.
    fn has_row_name(&self, row: &Row) -> bool {
        let is_number = |place| number(row.field(place)).is_some();
        row.width == self.width + 1 && is_number(self.basic[0]) && !is_number(self.basic[0] + 1)
    }

    fn read(&self, row: &Row) -> Result<Placement> {
        let skipped = usize::from(self.has_row_name(row));
        // An unquoted decimal comma splits a number in two, which would otherwise go unnoticed.
        if row.width > self.width + skipped {
            let detail = format!("This line has {} fields, but there are only {} columns.", row.width, self.width);
            return Err(bad_file(row.line, detail));
        }
        let field = |place| row.field(skipped + place);
        let [species, x, y] = self.basic.map(field);
        let given = self.state.iter().filter(|(column, place)| !is_left_out(column, field(*place)));
        let attributes =
            given.map(|(column, place)| Ok((column.name.clone(), read_value(column, field(*place), row.line)?)));
        let attributes = attributes.collect::<Result<_>>()?;
        // Another program's ids may be anything, and are no reason to refuse its file.
        let id = self.id.and_then(|place| whole(field(place)));
        Ok(Placement { id, species: read_species(species), at: read_point(x, y, row.line)?, attributes })
    }
}

/// A species' name, however a spreadsheet has spelled it.
fn read_species(field: &str) -> String {
    // No name begins with an apostrophe. It is what keeps a name such as -A1 text in a spreadsheet.
    let name = field.trim_start_matches('\'');
    if name.is_ascii() { name.to_owned() } else { names::tidy(name) }
}

fn read_point(x: &str, y: &str, line: u64) -> Result<Point> {
    Ok(Point { x: read_whole("x", x.trim(), line)?, y: read_whole("y", y.trim(), line)? })
}

fn read_whole(name: &str, field: &str, line: u64) -> Result<u32> {
    let refuse = |why: &str| bad_file(line, format!("{name} is {}. {why}", quoted(field)));
    match field.split_once(['.', ',']) {
        Some((thousands, "000")) if thousands != "0" => {
            Err(refuse("That could mean thousands or not: write digits only."))
        }
        _ => {
            field.parse().ok().or_else(|| whole(field)).ok_or_else(|| {
                bad_file(line, format!("{name} must be a whole number, 0 or more, not {}.", quoted(field)))
            })
        }
    }
}

/// Whether a field gives no value. Where texts are taken, `none` is one: programs that mean a blank write `None`.
fn is_left_out(column: &Attribute, field: &str) -> bool {
    let takes_texts = matches!(column.kind, AttributeKind::Text | AttributeKind::Any);
    is_missing(field) && !(takes_texts && field == "none")
}

fn read_value(Attribute { name, kind, expected }: &Attribute, field: &str, line: u64) -> Result<AttributeValue> {
    let refuse = || bad_file(line, format!("{name} must be {expected}, not {}.", quoted(field)));
    let digit = || whole::<u8>(field).filter(|&digit| digit <= 1).map(|digit| digit == 1);
    match kind {
        AttributeKind::Truth => truth(field).or_else(digit).map(AttributeValue::Truth).ok_or_else(refuse),
        AttributeKind::Whole => read_whole(name, field, line).map(AttributeValue::Whole),
        AttributeKind::Real => number(field).map(AttributeValue::Real).ok_or_else(refuse),
        AttributeKind::Facing => Facing::named(field).map(AttributeValue::Facing).ok_or_else(refuse),
        AttributeKind::Text => Ok(texts::read(field)),
        AttributeKind::Any => Ok(texts::read_any(field)),
    }
}

pub(super) fn write_value(value: AttributeValue) -> String {
    if let AttributeValue::Text(text) = value { texts::write(&text) } else { value.to_string() }
}

pub fn write_csv(agents: &[Agent], columns: &[Attribute]) -> Vec<u8> {
    let mut out = csv::Writer::from_writer(Vec::new());
    let header = BASIC_COLUMNS.into_iter().chain(columns.iter().map(|column| &*column.name));
    out.write_record(header.map(super::as_text)).expect("memory can be written to");
    for agent in agents {
        let state = columns.iter().map(|column| agent.attributes.get(&column.name).map(write_value));
        let basic = [super::as_text(&agent.species), agent.at.x.to_string(), agent.at.y.to_string()];
        out.write_record(basic.into_iter().chain(state.map(Option::unwrap_or_default))).expect("rows are equally long");
    }
    out.into_inner().expect("memory can be written to")
}
