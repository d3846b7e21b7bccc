//! A value for each cell: one of some states, or a number.

use super::declaration::DeclaredLayer;
use super::neighborhood::Neighborhood;
use crate::refusal::Result;
use crate::sim::state::ensure;
use crate::sim::{Grid, Point};

/// One layer of a model's board.
pub enum Layer {
    States(States),
    Numbers(Numbers),
}

/// A layer of states. It keeps their counts, since those are stats of every tick.
pub struct States {
    cells: Grid,
    counts: Vec<u64>,
}

/// A layer of numbers, which are held between two bounds.
pub struct Numbers {
    cells: Grid<f64>,
    min: f64,
    max: f64,
}

impl Layer {
    /// Makes a layer in which every cell has the default: the first state, or the number nearest to 0.
    pub fn new(declared: &DeclaredLayer, size: (u32, u32)) -> Self {
        let mut layer = match declared.states.len() {
            0 => Self::Numbers(Numbers { cells: Grid::new(size), min: declared.min, max: declared.max }),
            count => Self::States(States { cells: Grid::new(size), counts: vec![0; count] }),
        };
        layer.fill(0.0);
        layer
    }

    /// Returns a cell's number, or the index of its state.
    #[inline]
    pub fn get(&self, at: Point) -> f64 {
        match self {
            Self::States(states) => states.cells[at].into(),
            Self::Numbers(numbers) => numbers.cells[at],
        }
    }

    /// Sets a cell to a number that is no NaN, or to the index of one of its states.
    #[inline]
    pub fn set(&mut self, at: Point, value: f64) {
        match self {
            Self::States(States { cells, counts }) => {
                let state = value as u8;
                counts[usize::from(std::mem::replace(&mut cells[at], state))] -= 1;
                counts[usize::from(state)] += 1;
            }
            Self::Numbers(numbers) => numbers.cells[at] = held(value, numbers.min, numbers.max),
        }
    }

    pub fn fill(&mut self, value: f64) {
        match self {
            Self::States(states) => states.change_all(|_| value as u8),
            Self::Numbers(numbers) => numbers.change_all(|_| value),
        }
    }

    pub fn replace(&mut self, from: f64, to: f64) {
        match self {
            Self::States(states) => states.change_all(|state| if state == from as u8 { to as u8 } else { state }),
            Self::Numbers(numbers) => numbers.change_all(|number| if number == from { to } else { number }),
        }
    }

    pub fn count(&self, value: f64) -> u64 {
        match self {
            Self::States(states) => states.counts[value as usize],
            Self::Numbers(numbers) => numbers.cells.cells().iter().filter(|&&number| number == value).count() as u64,
        }
    }

    /// Returns the numbers, in reading order, of the cells that hold a value.
    pub fn find(&self, value: f64) -> Vec<usize> {
        match self {
            Self::States(states) => memchr::memchr_iter(value as u8, states.cells.cells()).collect(),
            Self::Numbers(numbers) => {
                (0..).zip(numbers.cells.cells()).filter(|(_, number)| **number == value).map(|(cell, _)| cell).collect()
            }
        }
    }

    /// How many cells hold each state. A layer of numbers has none.
    pub fn counts(&self) -> &[u64] {
        if let Self::States(states) = self { &states.counts } else { &[] }
    }

    /// Returns its cells in reading order: a byte for a state, and eight for a number, the lowest first.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::States(states) => states.cells.cells().to_vec(),
            Self::Numbers(numbers) => numbers.cells.cells().iter().flat_map(|number| number.to_le_bytes()).collect(),
        }
    }

    /// Takes what [`Self::to_bytes`] gave for a layer of this kind and size.
    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        const UNFIT: &str = "a layer does not suit its model and size";
        match self {
            Self::States(states) => {
                let are_known = bytes.iter().all(|&state| usize::from(state) < states.counts.len());
                ensure(are_known && bytes.len() == states.cells.cells().len(), UNFIT)?;
                states.cells.cells_mut().copy_from_slice(bytes);
                states.change_all(|state| state);
                Ok(())
            }
            Self::Numbers(Numbers { cells, min, max }) => {
                ensure(bytes.len() == size_of_val(cells.cells()), UNFIT)?;
                cells
                    .cells_mut()
                    .iter_mut()
                    .zip(bytes.as_chunks().0)
                    .for_each(|(cell, bytes)| *cell = f64::from_le_bytes(*bytes));
                ensure(cells.cells().iter().all(|number| (*min..=*max).contains(number)), UNFIT)
            }
        }
    }
}

impl States {
    pub fn cells(&self) -> &Grid {
        &self.cells
    }

    fn change_all(&mut self, change: impl Fn(u8) -> u8) {
        self.counts.fill(0);
        for cell in self.cells.cells_mut() {
            *cell = change(*cell);
            self.counts[usize::from(*cell)] += 1;
        }
    }
}

impl Numbers {
    /// Changes every cell. No new value may be NaN.
    pub fn change_all(&mut self, change: impl Fn(f64) -> f64) {
        let (min, max) = (self.min, self.max);
        self.cells.cells_mut().iter_mut().for_each(|cell| *cell = held(change(*cell), min, max));
    }

    /// Adds the cells up in reading order, so that the sum is the same on every machine.
    pub fn sum(&self) -> f64 {
        self.cells.cells().iter().fold(0.0, |sum, number| sum + number)
    }

    /// Lets each cell give a share to its neighbors in equal parts. The part for a neighbor that is not there stays.
    pub fn diffuse(&mut self, share: f64, near: Neighborhood) {
        let part = share / if near.has_diagonals { 8.0 } else { 4.0 };
        let (old, width) = (self.cells.clone(), near.shape.width as isize);
        let steps =
            Vec::from_iter(near.next_door().iter().map(|&(east, south)| south as isize * width + east as isize));
        for (cell, at) in near.shape.points().enumerate() {
            let (own, mut inflow) = (old.cells()[cell], 0.0);
            if near.shape.is_inner(at) {
                steps.iter().for_each(|&step| inflow += old.cells()[cell.wrapping_add_signed(step)] - own);
            } else {
                near.around(at, 1, |neighbor| inflow += old[neighbor] - own);
            }
            self.cells.cells_mut()[cell] = held(own + part * inflow, self.min, self.max);
        }
    }
}

/// Holds a number between two bounds. Adding zero turns -0 into 0, which would otherwise hash differently.
#[inline]
fn held(number: f64, min: f64, max: f64) -> f64 {
    number.max(min).min(max) + 0.0
}
