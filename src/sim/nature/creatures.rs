//! Nature's creatures in acting order, in columns.
//!
//! Most are plants that only grow: the young ones, and those that have no room. So each group of creatures first
//! grows, in one plain loop, and then only those who have a choice get a turn. The dead leave gaps, which are closed
//! now and then.

use std::ops::Range;

use super::behavior::{RIPE_PLANT_HEALTH, Species};
use super::land::{Cell, Land};
use crate::sim::prefetch::prefetch_run;

/// Turns are found for this many places at a time.
pub const GROUP: usize = u64::BITS as usize;

/// All of Nature's creatures, with a column for each field. A creature's place is its index in these.
pub struct Creatures {
    pub ids: Vec<u64>,
    /// Each creature's species, or `None` in a gap.
    pub species: Vec<Option<Species>>,
    pub cells: Vec<Cell>,
    pub health: Vec<f64>,
    /// The health that the acting group had before it grew.
    earlier_health: [f64; GROUP],
    /// For each group, a bit for each plant that found no empty neighbor, and has lost no neighbor since.
    enclosed: Vec<u64>,
    /// The number of plants, then of herbivores.
    pub populations: [u64; 2],
}

impl Default for Creatures {
    fn default() -> Self {
        let (ids, species, cells, health, enclosed, populations) = Default::default();
        Self { ids, species, cells, health, earlier_health: [0.0; GROUP], enclosed, populations }
    }
}

impl Creatures {
    /// Adds a creature, and returns its place.
    #[inline(always)]
    pub fn add(&mut self, id: u64, species: Species, cell: Cell, health: f64) -> usize {
        self.ids.push(id);
        self.species.push(Some(species));
        self.cells.push(cell);
        self.health.push(health);
        self.populations[species.index()] += 1;
        self.ids.len() - 1
    }

    /// Removes a creature, which leaves a gap.
    #[inline(always)]
    pub fn remove(&mut self, place: usize, species: Species) {
        self.species[place] = None;
        self.populations[species.index()] -= 1;
    }

    pub fn living(&self) -> usize {
        self.populations.iter().sum::<u64>() as usize
    }

    /// Begins a tick, and returns the number of places that act in it.
    pub fn begin_tick(&mut self) -> usize {
        self.enclosed.resize(self.ids.len().div_ceil(GROUP), 0);
        self.ids.len()
    }

    /// Gives the group at these places the health of a plant that stays. Whoever gets a turn sets its own.
    #[inline(always)]
    pub fn grow(&mut self, group: Range<usize>, growth: f64) {
        for (health, earlier) in self.health[group].iter_mut().zip(&mut self.earlier_health) {
            (*earlier, *health) = (*health, Species::Plant.constants().capped(*health + growth));
        }
    }

    /// A bit for each herbivore and each ripe plant of a group that has not grown yet.
    #[inline(always)]
    pub fn choosers(&self, group: Range<usize>) -> u64 {
        let mut chooses = [0; GROUP];
        for ((chooses, &health), &species) in
            chooses.iter_mut().zip(&self.health[group.clone()]).zip(&self.species[group])
        {
            let (is_herbivore, is_plant) = (species == Some(Species::Herbivore), species == Some(Species::Plant));
            *chooses = u8::from(is_herbivore | is_plant & (health >= RIPE_PLANT_HEALTH));
        }
        // The product has the lowest bit of each byte in its top byte.
        let bits = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        chooses.as_chunks().0.iter().rev().fold(0, |all, bytes| all << 8 | bits(bytes))
    }

    /// Starts to fetch what the turns of a group need to know of it.
    #[inline(always)]
    pub fn prefetch_group(&self, first: usize) {
        prefetch_run(&self.cells, first, GROUP);
        prefetch_run(&self.health, first, GROUP);
    }

    /// The health that a member of the acting group has as its turn begins.
    #[inline(always)]
    pub fn health_at_turn(&self, place: usize) -> f64 {
        self.earlier_health[place % GROUP]
    }

    /// Returns the health of the creature at `place` during a turn, when `waiting` is the rest of the acting group.
    #[inline(always)]
    pub fn health_during(&self, waiting: Range<usize>, place: usize) -> f64 {
        *if waiting.contains(&place) { &self.earlier_health[place % GROUP] } else { &self.health[place] }
    }

    /// A bit for each plant that is known to have no room, in the group from `first` on.
    #[inline(always)]
    pub fn enclosed(&self, first: usize) -> u64 {
        self.enclosed.get(first / GROUP).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn enclose(&mut self, place: usize) {
        self.enclosed[place / GROUP] |= 1 << (place % GROUP);
    }

    /// Makes whoever has this place look around again. It may be any number.
    #[inline(always)]
    pub fn release(&mut self, place: usize) {
        if let Some(group) = self.enclosed.get_mut(place / GROUP) {
            *group &= !(1 << (place % GROUP));
        }
    }

    /// Makes everybody look around again.
    pub fn release_all(&mut self) {
        self.enclosed.clear();
    }

    /// Closes the gaps, once they are half of the places.
    pub fn close_gaps(&mut self, land: &mut Land) {
        let (length, mut kept) = (self.ids.len(), 0);
        if length < 2 * self.living() {
            return;
        }
        let (ids, species, cells, health) = (
            &mut self.ids[..length],
            &mut self.species[..length],
            &mut self.cells[..length],
            &mut self.health[..length],
        );
        for place in 0..length {
            (ids[kept], species[kept], cells[kept], health[kept]) =
                (ids[place], species[place], cells[place], health[place]);
            kept += usize::from(species[place].is_some());
        }
        self.release_all();
        self.ids.truncate(kept);
        self.species.truncate(kept);
        self.cells.truncate(kept);
        self.health.truncate(kept);
        self.cells.iter().enumerate().for_each(|(place, &cell)| land.renumber(cell, place));
    }
}
