//! The saved form of Life: a layer of bits for each color on the board and each digit of an age, or one of bytes,
//! and the herd.

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::dense::Cells;
use super::dense::ages::Ages;
use super::dense::plane::Plane;
use super::herd::{Animal, Herd, Species};
use super::{COLORS, Life, Rules};
use crate::limits::LIMITS;
use crate::refusal::Result;
use crate::sim::params::by_name;
use crate::sim::state::{AgentTable, Columns, Contents, damaged, ensure};
use crate::sim::{Grid, Shape};

/// The names of the layers of ages. Each is named for what it adds to a cell's state.
const AGE_DIGITS: [&str; 8] = ["age_1", "age_2", "age_4", "age_8", "age_16", "age_32", "age_64", "age_128"];

/// The name of the layer with a byte for each cell.
const STATES: &str = "states";

/// The part of a saved Life that is neither cells nor agents.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    colorful: bool,
}

pub fn save(life: &Life) -> Contents {
    let animals = life.herd.animals();
    Contents {
        facts: by_name(&Facts { colorful: life.colorful }),
        cells: match &life.cells {
            Board::Bits(cells) => save_planes(cells),
            Board::Bytes(board) => Columns::from([(STATES.to_owned(), board.grid().cells().to_vec())]),
        },
        rule_file: life.settings.rule.to_keep(),
        agents: AgentTable::new(animals, life.herd.ids, |animal| (animal.id, animal.at))
            .with("species", animals.iter().map(|animal| animal.species.index() as u64))
            .with("hunger", animals.iter().map(|animal| animal.hunger)),
        ..Contents::default()
    }
}

fn save_planes(cells: &Cells) -> Columns {
    let layer = |(value, plane): (u8, &Plane)| (COLORS[usize::from(value) - 1].to_owned(), plane.to_bytes());
    let digits = AGE_DIGITS.iter().zip(cells.ages().digits());
    cells.present().map(layer).chain(digits.map(|(name, digit)| (name.to_string(), digit.to_bytes()))).collect()
}

pub fn restore(life: &mut Life, contents: &Contents) -> Result<()> {
    let (shape, table) = (life.settings.shape, &contents.agents);
    let rules = &life.settings.rule;
    life.cells = match rules.counted() {
        Some(_) => Board::Bits(restore_planes(contents, shape, rules)?.into()),
        None => Board::from_grid(&restore_bytes(contents, shape, rules)?, rules),
    };
    life.colorful = contents.facts::<Facts>()?.colorful;
    life.notice_colors();

    let (ids, identities) = table.identities(shape)?;
    let species = table.column("species", Species::ALL.len() as u64)?;
    let hunger = table.column("hunger", LIMITS.counted_param + 1)?;
    life.herd = Herd::new(shape.size(), ids);
    for (row, (id, at)) in identities.into_iter().enumerate() {
        life.herd.put(Animal { id, species: Species::ALL[species[row] as usize], at, hunger: hunger[row] as u32 });
    }
    Ok(())
}

fn restore_bytes(contents: &Contents, shape: Shape, rules: &Rules) -> Result<Grid> {
    let [layer] = contents.layers([STATES], shape.cells())?;
    let grid = layer.and_then(|cells| Grid::from_cells(shape.width, cells.to_vec()));
    let grid = grid.ok_or_else(|| damaged("it has no cells"))?;
    ensure(grid.cells().iter().max() <= Some(&rules.highest_value()), "its rule cannot hold its cells")?;
    Ok(grid)
}

fn restore_planes(contents: &Contents, shape: Shape, rules: &Rules) -> Result<Cells> {
    let names: [&str; COLORS.len() + AGE_DIGITS.len()] =
        [&COLORS[..], &AGE_DIGITS].concat().try_into().expect("they fit");
    let layers = contents.layers(names, shape.width.div_ceil(8) as usize * shape.height as usize)?;
    let (colors, digits) = layers.split_at(COLORS.len());
    let plane = |layer: &Option<&[u8]>| Plane::from_bytes(shape.size(), layer.unwrap_or_default());
    let used = |layers: &[Option<&[u8]>]| layers.iter().rposition(Option::is_some).map_or(0, |highest| highest + 1);
    let ages = Ages::new(rules.states(), |digit| plane(&digits[digit]));
    ensure(
        used(colors) <= rules.most_colors() && used(digits) <= ages.digits().len(),
        "its rule cannot hold its cells",
    )?;
    let planes = colors[..used(colors).max(1)].iter().map(plane).collect();
    Cells::from_planes(shape.size(), planes, ages).ok_or_else(|| damaged("a cell has two colors, or a wrong age"))
}
