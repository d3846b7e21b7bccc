//! Life's board: a plane of bits for each color, and how the colors share it.

use super::COLORS;
use super::plane::{Plane, set_bits};
use super::rule::Rules;
use crate::sim::fingerprint::Fingerprint;
use crate::sim::{Border, Grid, Point, Rng, Window};

pub struct Cells {
    size: (u32, u32),
    /// Green's first. Planes are added when their color first appears, and never overlap.
    planes: Vec<Plane>,
    populations: [u64; COLORS.len()],
    /// Room to work in, kept so that a tick allocates nothing.
    spare: Plane,
    taken: Plane,
}

impl Cells {
    pub fn new(size: (u32, u32)) -> Self {
        let plane = || Plane::new(size);
        Self { size, planes: vec![plane()], populations: [0; COLORS.len()], spare: plane(), taken: plane() }
    }

    /// The grid's values must be 0 to 9.
    pub fn from_grid(grid: &Grid) -> Self {
        let mut cells = Self::new(grid.size());
        cells.make_planes(grid.cells().iter().copied().max().unwrap_or(0).into());
        for (value, plane) in (1..).zip(&mut cells.planes) {
            for (y, row) in grid.rows().enumerate() {
                for (word, values) in plane.row_mut(y).iter_mut().zip(row.chunks(64)) {
                    *word = values.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(cell == value));
                }
            }
        }
        cells.recount();
        cells
    }

    /// Green's plane first. None if they overlap.
    pub fn from_planes(size: (u32, u32), planes: Vec<Plane>) -> Option<Self> {
        let mut cells = Self { planes, ..Self::new(size) };
        cells.recount();
        cells.planes.iter().for_each(|plane| cells.taken.include(plane));
        (cells.taken.population() == cells.populations.iter().sum::<u64>()).then_some(cells)
    }

    /// Cells of each color, green first.
    pub fn populations(&self) -> &[u64] {
        &self.populations
    }

    #[inline]
    pub fn is_alive(&self, at: Point) -> bool {
        self.planes.iter().any(|plane| plane.get(at))
    }

    /// 0 empties the cell.
    pub fn set(&mut self, at: Point, value: u8) {
        self.make_planes(value.into());
        for ((color, plane), population) in (1..).zip(&mut self.planes).zip(&mut self.populations) {
            *population = *population - u64::from(plane.get(at)) + u64::from(color == value);
            plane.set(at, color == value);
        }
    }

    /// One generation. A color takes part if it is among the first `in_play`, or on the board.
    pub fn step(&mut self, rules: &Rules, in_play: usize, border: Border) {
        self.make_planes(in_play);
        let contested = self.planes.len() > 1;
        if contested {
            self.taken.clear();
            self.planes.iter().for_each(|plane| self.taken.include(plane));
        }
        for (color, plane) in self.planes.iter_mut().enumerate() {
            if color >= in_play && self.populations[color] == 0 {
                continue;
            }
            plane.step(rules.of(color), border, &mut self.spare);
            if contested {
                // Lower colors have gone first, so the lowest wins an empty cell.
                plane.yield_to(&self.taken, &self.spare);
                self.taken.include(plane);
            }
            self.populations[color] = plane.population();
        }
    }

    /// Each empty cell comes alive with this chance, in a random one of the first `in_play` colors.
    pub fn sprout(&mut self, chance: f64, in_play: usize, rng: &mut Rng) {
        if chance == 0.0 {
            return;
        }
        self.make_planes(in_play);
        for y in 0..self.size.1 as usize {
            for word in 0..self.size.0.div_ceil(64) as usize {
                let alive = self.planes.iter().fold(0, |alive, plane| alive | plane.row(y)[word]);
                let sprouts = rng.chance_each(self.spare.cells_in_word(word) & !alive, chance);
                if in_play == 1 {
                    self.planes[0].row_mut(y)[word] |= sprouts;
                } else {
                    set_bits(sprouts).for_each(|bit| self.planes[rng.below(in_play)].row_mut(y)[word] |= 1 << bit);
                }
            }
        }
        self.recount();
    }

    pub fn resize(&mut self, size: (u32, u32)) {
        if size != self.size {
            *self = Self { planes: self.planes.iter().map(|plane| plane.resized(size)).collect(), ..Self::new(size) };
            self.recount();
        }
    }

    pub fn draw(&self, window: Window) -> Grid {
        let mut ground = Grid::new(window.blocks());
        (1..).zip(self.present()).for_each(|(nth, (value, plane))| plane.draw(window, value, nth, &mut ground));
        ground
    }

    pub fn fingerprint(&self, print: &mut Fingerprint) {
        print.count(self.present().count());
        for (value, plane) in self.present() {
            print.number(value);
            (0..self.size.1 as usize).flat_map(|y| plane.row(y)).for_each(|&word| print.number(word));
        }
    }

    /// The colors that are on the board, by value.
    pub fn present(&self) -> impl Iterator<Item = (u8, &Plane)> {
        (1..).zip(&self.planes).filter(|&(value, _)| self.populations[usize::from(value) - 1] > 0)
    }

    fn make_planes(&mut self, colors: usize) {
        while self.planes.len() < colors {
            self.planes.push(Plane::new(self.size));
        }
    }

    fn recount(&mut self) {
        for (population, plane) in self.populations.iter_mut().zip(&self.planes) {
            *population = plane.population();
        }
    }
}
