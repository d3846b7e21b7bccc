//! Agents files: `species,x,y` and the agents' state, or the course's two lines of sheep and wolves.

use std::io::Write;

use serde::Deserialize;

use super::table::{Row, Table, line_ends};
use super::{Lines, Loaded, bad_file, from_json, is_json, text_of};
use crate::refusal::{Code, Result, quoted};
use crate::sim::{Agent, Column, Description, Notes, Placement, Point, Traits};

const BASIC_COLUMNS: [&str; 3] = ["species", "x", "y"];
/// The species on each line of the course layout.
const COURSE_SPECIES: [&str; 2] = ["sheep", "wolf"];

type Agents = Loaded<Vec<Placement>>;

/// `columns` are those of the world that the agents are for.
pub fn read(bytes: &[u8], columns: &[Column]) -> Result<Agents> {
    let text = text_of(bytes)?;
    if is_json(text.as_bytes()) {
        return read_json(text).map(Loaded::plain);
    }
    let mut table = Table::new(text)?;
    let Some(first) = table.next_filled_row()? else { return read_nobody(text) };
    if first.field(0).starts_with(|symbol: char| symbol.is_ascii_digit() || symbol == '-') {
        return read_course(Table::new(text)?);
    }
    let mut agents = Loaded::plain(Vec::new());
    let is_header = first.fields().any(|field| BASIC_COLUMNS.iter().any(|name| field.eq_ignore_ascii_case(name)));
    let layout = if is_header { Layout::named(&first, columns, &mut agents.notes)? } else { Layout::usual(columns) };
    if !is_header {
        if !first.field(1).contains(|symbol: char| symbol.is_ascii_digit()) {
            let detail = "This is neither the header species,x,y nor an agent such as sheep,3,4. Remove any title.";
            return Err(bad_file(first.line, detail));
        }
        agents.push(layout.read(&first)?, first.line);
    }
    while let Some(row) = table.next_filled_row()? {
        agents.push(layout.read(&row)?, row.line);
    }
    Ok(agents)
}

impl Agents {
    fn push(&mut self, agent: Placement, line: u64) {
        self.value.push(agent);
        self.lines.0.push(line);
    }
}

/// Which field holds what.
struct Layout {
    basic: [usize; 3],
    state: Vec<(Column, usize)>,
    width: usize,
}

impl Layout {
    fn usual(columns: &[Column]) -> Self {
        Self { basic: [0, 1, 2], state: columns.iter().copied().zip(3..).collect(), width: 3 + columns.len() }
    }

    fn named(header: &Row, columns: &[Column], notes: &mut Notes) -> Result<Self> {
        let place_of = |name: &str| {
            let mut places = (0..header.width).filter(|&place| header.field(place).eq_ignore_ascii_case(name));
            match (places.next(), places.next()) {
                (_, Some(_)) => Err(bad_file(header.line, format!("The header names {name} twice."))),
                (place, None) => Ok(place),
            }
        };
        let mut layout = Self { basic: [0; 3], state: Vec::new(), width: header.width };
        for (name, place) in BASIC_COLUMNS.into_iter().zip(&mut layout.basic) {
            let missing =
                || bad_file(header.line, format!("The header has no column {name}. It needs species, x and y."));
            *place = place_of(name)?.ok_or_else(missing)?;
        }
        for &column in columns {
            layout.state.extend(place_of(column.name())?.map(|place| (column, place)));
        }
        let is_used =
            |place: &usize| layout.basic.contains(place) || layout.state.iter().any(|(_, used)| used == place);
        let ignored = (0..header.width).filter(|place| !is_used(place)).map(|place| quoted(header.field(place)));
        let ignored: Vec<String> = ignored.take(10).collect();
        if !ignored.is_empty() {
            notes.push(format!("Columns that this world does not use were ignored: {}.", ignored.join(", ")));
        }
        Ok(layout)
    }

    fn read(&self, row: &Row) -> Result<Placement> {
        // An unquoted decimal comma splits a number in two, which would otherwise go unnoticed.
        if row.width > self.width {
            let detail = format!("This line has {} fields, but there are only {} columns.", row.width, self.width);
            return Err(bad_file(row.line, detail));
        }
        let [species, x, y] = self.basic.map(|place| row.field(place));
        let mut traits = Traits::default();
        for (column, field) in self.state.iter().map(|&(column, place)| (column, row.field(place))) {
            match column {
                _ if field.is_empty() => {}
                Column::WalkSouth => traits.walk_south = Some(read_truth(field, row.line)?),
                Column::Hunger => traits.hunger = Some(read_whole("hunger", field, row.line)?),
                Column::Health => traits.health = Some(read_number("health", field, row.line)?),
            }
        }
        Ok(Placement { species: species.to_owned(), at: read_point(x, y, row.line)?, traits })
    }
}

fn read_point(x: &str, y: &str, line: u64) -> Result<Point> {
    Ok(Point { x: read_whole("x", x.trim(), line)?, y: read_whole("y", y.trim(), line)? })
}

fn read_whole(name: &str, field: &str, line: u64) -> Result<u32> {
    field
        .parse()
        .map_err(|_| bad_file(line, format!("{name} must be a whole number, 0 or more, not {}.", quoted(field))))
}

fn read_number(name: &str, field: &str, line: u64) -> Result<f64> {
    field.parse().map_err(|_| bad_file(line, format!("{name} must be a number such as 0.5, not {}.", quoted(field))))
}

fn read_truth(field: &str, line: u64) -> Result<bool> {
    match field.to_ascii_lowercase().as_str() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(bad_file(line, format!("walk_south must be true or false, not {}.", quoted(field)))),
    }
}

fn read_course(mut table: Table) -> Result<Agents> {
    const LAYOUT: &str = "A file that starts with a number is read in the course layout: x,y;x,y;... with the sheep \
                          on line 1 and the wolves on line 2. For other files, start with the header species,x,y.";
    let mut herds: Vec<(u64, Vec<Point>)> = Vec::new();
    while let Some(row) = table.next_filled_row()? {
        if herds.len() == COURSE_SPECIES.len() {
            return Err(bad_file(row.line, format!("This line is one too many. {LAYOUT}")));
        }
        // With one agent to a line, the comma is the file's only separator.
        let pairs: Option<Vec<(&str, &str)>> = match (row.width, row.field(0).contains(',')) {
            (2, false) => Some(vec![(row.field(0), row.field(1))]),
            _ => row.fields().filter(|field| !field.is_empty()).map(|field| field.split_once(',')).collect(),
        };
        let pairs = pairs.ok_or_else(|| bad_file(row.line, format!("A field is not a pair x,y. {LAYOUT}")))?;
        herds.push((row.line, pairs.iter().map(|(x, y)| read_point(x, y, row.line)).collect::<Result<_>>()?));
    }
    let mut agents = Loaded::plain(Vec::new());
    let only_wolves = matches!(herds[..], [(2, _)]);
    if only_wolves {
        agents.notes.push("Line 1 is empty, so there are no sheep, and line 2 was read as wolves.".to_owned());
    }
    for ((line, cells), species) in herds.into_iter().zip(&COURSE_SPECIES[usize::from(only_wolves)..]) {
        for at in cells {
            agents.push(Placement { species: (*species).to_owned(), at, traits: Traits::default() }, line);
        }
    }
    Ok(agents)
}

/// Two empty lines are the course layout with nobody in it. Any other empty file is a mistake.
fn read_nobody(text: &str) -> Result<Agents> {
    if !text.trim().is_empty() || line_ends(text.as_bytes()) != 2 {
        return Err(bad_file(1, "The file is empty. An agents file starts with the header species,x,y."));
    }
    let note = "Both lines are empty, so there are no sheep and no wolves.".to_owned();
    Ok(Loaded { value: Vec::new(), notes: vec![note], lines: Lines::default() })
}

fn read_json(text: &str) -> Result<Vec<Placement>> {
    #[derive(Deserialize)]
    struct JsonAgent {
        species: String,
        x: u32,
        y: u32,
        #[serde(flatten)]
        traits: Traits,
    }
    let agents: Vec<JsonAgent> = from_json(text, "a list of agents")?;
    let place = |JsonAgent { species, x, y, traits }| Placement { species, at: Point { x, y }, traits };
    Ok(agents.into_iter().map(place).collect())
}

pub fn write_csv(agents: &[Agent], columns: &[Column]) -> Vec<u8> {
    let mut out = csv::Writer::from_writer(Vec::new());
    let header = BASIC_COLUMNS.into_iter().chain(columns.iter().map(|column| column.name()));
    out.write_record(header).expect("memory can be written to");
    for agent in agents {
        let state = columns.iter().map(|column| match column {
            Column::WalkSouth => agent.traits.walk_south.map(|south| south.to_string()),
            Column::Hunger => agent.traits.hunger.map(|hunger| hunger.to_string()),
            Column::Health => agent.traits.health.map(|health| health.to_string()),
        });
        let basic = [agent.species.to_owned(), agent.at.x.to_string(), agent.at.y.to_string()];
        out.write_record(basic.into_iter().chain(state.map(Option::unwrap_or_default))).expect("rows are equally long");
    }
    out.into_inner().expect("memory can be written to")
}

pub fn write_course(agents: &[Agent], world: &Description) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    for species in COURSE_SPECIES {
        if world.legend.iter().all(|thing| thing.name != species) {
            return Err(Code::NotInModel.because("The course layout holds only sheep and wolves. Use format=csv."));
        }
        for (number, agent) in agents.iter().filter(|agent| agent.species == species).enumerate() {
            let separator = if number == 0 { "" } else { ";" };
            write!(out, "{separator}{},{}", agent.at.x, agent.at.y).expect("memory can be written to");
        }
        out.push(b'\n');
    }
    Ok(out)
}

pub fn write_json(agents: &[Agent]) -> Vec<u8> {
    serde_json::to_vec(agents).expect("agents are valid JSON")
}
