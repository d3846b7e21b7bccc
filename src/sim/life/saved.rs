//! Life at rest: a layer of bits for each color on the board, and the herd.

use serde::{Deserialize, Serialize};

use super::cells::Cells;
use super::herd::{Animal, Herd, Species};
use super::plane::Plane;
use super::{COLORS, Life};
use crate::limits::LIMITS;
use crate::refusal::Result;
use crate::sim::params::by_name;
use crate::sim::state::{AgentTable, Contents, damaged};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    colorful: bool,
}

pub fn save(life: &Life) -> Contents {
    let animals = life.herd.animals();
    let layer = |(value, plane): (u8, &Plane)| (COLORS[usize::from(value) - 1].to_owned(), plane.to_bytes());
    Contents {
        facts: by_name(&Facts { colorful: life.colorful }),
        cells: life.cells.present().map(layer).collect(),
        agents: AgentTable::new(animals, life.herd.ids, |animal| (animal.id, animal.at))
            .with("species", animals.iter().map(|animal| animal.species.index() as u64))
            .with("hunger", animals.iter().map(|animal| animal.hunger)),
    }
}

pub fn restore(life: &mut Life, contents: &Contents) -> Result<()> {
    let (shape, table) = (life.settings.shape, &contents.agents);
    let layers = contents.layers(COLORS, shape.width.div_ceil(8) as usize * shape.height as usize)?;
    let colors = layers.iter().rposition(Option::is_some).map_or(1, |highest| highest + 1);
    let planes = layers[..colors].iter().map(|layer| Plane::from_bytes(shape.size(), layer.unwrap_or_default()));
    life.cells = Cells::from_planes(shape.size(), planes.collect()).ok_or_else(|| damaged("a cell has two colors"))?;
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
