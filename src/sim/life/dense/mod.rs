//! Life's board: a plane of bits for each color, and how the colors share it.

pub mod ages;
pub mod band;
pub mod conway;
mod isotropic;
pub mod kernel;
pub mod logic;
pub mod plane;
mod strip;
mod words;

use ages::Ages;
use plane::Plane;

use super::COLORS;
use super::rule::Rules;
use crate::sim::fingerprint::Fingerprint;
use crate::sim::neighbors::{NeighborBits, set_bits};
use crate::sim::{Border, Grid, Point, Rng, Window};

/// All the cells of a Life board.
pub struct Cells {
    size: (u32, u32),
    /// A plane for each color, green's first. Planes are added when their color first appears, and never overlap.
    planes: Vec<Plane>,
    /// Where the rule has them, values above 1 are ages and not colors.
    ages: Ages,
    /// Scratch space for the cells that any color holds, kept so that a tick allocates nothing.
    taken: Plane,
}

impl Cells {
    pub fn new(size: (u32, u32), states: u16) -> Self {
        let plane = || Plane::new(size);
        Self { size, planes: vec![plane()], ages: Ages::new(states, |_| plane()), taken: plane() }
    }

    /// Makes cells from a grid, whose values must be colors, or states if there are more than two.
    pub fn from_grid(grid: &Grid, states: u16) -> Self {
        let colors = if states > 2 { 1 } else { grid.cells().iter().copied().max().unwrap_or(0).max(1) };
        let planes = (1..=colors).map(|color| Plane::from_grid(grid, |value| value == color)).collect();
        let ages = Ages::new(states, |digit| Plane::from_grid(grid, |value| (value > 1) & (value >> digit & 1 == 1)));
        Self::of(grid.size(), planes, ages)
    }

    /// Makes cells from planes, green's first. Returns `None` if a cell is in two, or has an age that it cannot have.
    pub fn from_planes(size: (u32, u32), planes: Vec<Plane>, ages: Ages) -> Option<Self> {
        let mut cells = Self::of(size, planes, ages);
        cells.planes.iter().for_each(|plane| cells.taken.include(plane));
        let are_apart = cells.taken.population() == cells.populations().iter().sum::<u64>();
        (are_apart && cells.ages.are_valid(&cells.taken)).then_some(cells)
    }

    fn of(size: (u32, u32), planes: Vec<Plane>, ages: Ages) -> Self {
        Self { size, planes, ages, taken: Plane::new(size) }
    }

    pub fn ages(&self) -> &Ages {
        &self.ages
    }

    pub fn grid(&self) -> Grid {
        self.draw(Window::exact(Point::default(), self.size))
    }

    /// Returns the highest value that would be left on the board at this size.
    pub fn highest_value(&self, size: (u32, u32)) -> u8 {
        let kept = Window::exact(Point::default(), (size.0.min(self.size.0), size.1.min(self.size.1)));
        self.draw(kept).cells().iter().copied().max().unwrap_or(0)
    }

    /// Changes the number of states. Every cell keeps its value, which the new states must allow.
    pub fn set_states(&mut self, states: u16) {
        if states != self.ages.states() {
            let is_plain = self.ages.population() == 0 && !self.is_colorful();
            *self = match is_plain {
                true => Self::of(
                    self.size,
                    vec![self.planes[0].resized(self.size)],
                    Ages::new(states, |_| Plane::new(self.size)),
                ),
                false => Self::from_grid(&self.grid(), states),
            };
        }
    }

    /// Counts the cells of each color, green first.
    pub fn populations(&self) -> [u64; COLORS.len()] {
        std::array::from_fn(|color| self.planes.get(color).map_or(0, Plane::population))
    }

    /// Whether there is any color other than green.
    pub fn is_colorful(&self) -> bool {
        self.planes[1..].iter().any(|plane| plane.population() > 0)
    }

    #[inline]
    pub fn is_alive(&self, at: Point) -> bool {
        self.planes.iter().any(|plane| plane.get(at))
    }

    pub fn has_reached_the_edge(&self) -> bool {
        self.planes.iter().any(Plane::has_reached_the_edge)
    }

    #[inline(always)]
    pub fn prefetch_around(&self, at: Point) {
        self.planes.iter().for_each(|plane| plane.prefetch_around(at));
    }

    /// The live ones of the eight neighbors, as under a closed border.
    #[inline(always)]
    pub fn around(&self, at: Point) -> NeighborBits {
        self.planes[1..].iter().fold(self.planes[0].around(at), |alive, plane| alive | plane.around(at))
    }

    /// Empties a cell that is alive.
    #[inline(always)]
    pub fn graze(&mut self, at: Point) {
        self.planes.iter_mut().for_each(|plane| plane.set(at, false));
    }

    /// Sets a cell's value. 0 empties it.
    pub fn set(&mut self, at: Point, mut value: u8) {
        if self.ages.states() > 2 {
            self.ages.set(at, if value > 1 { value } else { 0 });
            value = u8::from(value == 1);
        }
        self.make_planes(value.into());
        (1..).zip(&mut self.planes).for_each(|(color, plane)| plane.set(at, color == value));
    }

    /// Plays one generation. A color takes part if it is among the first `in_play`, or on the board.
    pub fn step(&mut self, rules: &Rules, in_play: usize, border: Border) {
        self.make_planes(in_play);
        let contested = self.planes.len() > 1;
        if contested {
            self.taken.clear();
            self.planes.iter().for_each(|plane| self.taken.include(plane));
        }
        for (color, plane) in self.planes.iter_mut().enumerate() {
            if color >= in_play && plane.population() == 0 {
                continue;
            }
            plane.step(rules.of(color), border);
            if self.ages.states() > 2 {
                self.ages.step(plane);
            } else if contested {
                // Lower colors have gone first, so the lowest wins an empty cell.
                plane.yield_to(&self.taken);
                self.taken.include(plane);
            }
        }
    }

    /// Brings each empty cell to life with this chance, in a random one of the first `in_play` colors.
    pub fn sprout(&mut self, chance: f64, in_play: usize, rng: &mut Rng) {
        if chance == 0.0 {
            return;
        }
        self.make_planes(in_play);
        let layout = self.taken.layout;
        if let ([plane], 2) = (&mut self.planes[..], self.ages.states()) {
            // The same draws as below, without asking other planes.
            for y in 0..layout.height {
                let words = plane.row_mut(y).iter_mut().enumerate();
                words.for_each(|(word, cells)| *cells |= rng.chance_each(layout.cells_in_word(word) & !*cells, chance));
            }
            return;
        }
        for y in 0..layout.height {
            for word in 0..layout.columns() {
                let taken =
                    self.planes.iter().fold(self.ages.in_word(y, word), |taken, plane| taken | plane.row(y)[word]);
                let sprouts = rng.chance_each(layout.cells_in_word(word) & !taken, chance);
                if in_play == 1 {
                    self.planes[0].row_mut(y)[word] |= sprouts;
                } else {
                    set_bits(sprouts).for_each(|bit| self.planes[rng.below(in_play)].row_mut(y)[word] |= 1 << bit);
                }
            }
        }
    }

    pub fn resize(&mut self, size: (u32, u32)) {
        if size != self.size {
            let ages = Ages::new(self.ages.states(), |digit| self.ages.digits()[digit].resized(size));
            *self = Self::of(size, self.planes.iter().map(|plane| plane.resized(size)).collect(), ages);
        }
    }

    pub fn draw(&self, window: Window) -> Grid {
        let mut ground = Grid::new(window.blocks());
        (1..).zip(self.present()).for_each(|(nth, (value, plane))| plane.draw(window, value, nth, &mut ground));
        self.ages.draw(window, &mut ground);
        ground
    }

    pub fn fingerprint(&self, print: &mut Fingerprint) {
        let add = |print: &mut Fingerprint, plane: &Plane| {
            (0..self.size.1 as usize).flat_map(|y| plane.row(y)).for_each(|&word| print.number(word));
        };
        print.count(self.present().count());
        for (value, plane) in self.present() {
            print.number(value);
            add(print, plane);
        }
        self.ages.digits().iter().for_each(|digit| add(print, digit));
    }

    /// The colors that are on the board, by value.
    pub fn present(&self) -> impl Iterator<Item = (u8, &Plane)> {
        (1..).zip(&self.planes).filter(|(_, plane)| plane.population() > 0)
    }

    fn make_planes(&mut self, colors: usize) {
        while self.planes.len() < colors {
            self.planes.push(Plane::new(self.size));
        }
    }
}
