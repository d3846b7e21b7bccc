//! A bounded board of bytes, for the rules that planes of bits cannot run.

use super::patch::Patches;
use super::rect::Rect;
use super::{Census, Stepper};
use crate::sim::life::Rules;
use crate::sim::neighbors::set_bits;
use crate::sim::{Border, Grid, Point, Rng, Window};

/// A bounded board with its rule. It is stepped in bands of rows, each only near what changed in the tick before.
pub struct ByteBoard {
    grid: Grid,
    stepper: Stepper,
    /// The states from 1 to this one are alive: random fields are made of them, and sheep eat them.
    highest_alive: u8,
    census: Census,
    band_height: u32,
    /// For each band, the box of the cells that have changed since the last tick began.
    changes: Vec<Rect>,
    /// The border of the last tick. What was at rest under it may not be under the other.
    border: Option<Border>,
    patches: Patches,
}

impl ByteBoard {
    /// Makes a board from a grid, whose values must be ones that the rule has.
    pub fn new(grid: Grid, rules: &Rules) -> Self {
        let (stepper, band_height) = (Stepper::new(rules, 1), (16 * rules.reach()).clamp(32, 1024));
        Self {
            census: Census::of(grid.cells(), stepper.counted_states),
            highest_alive: if rules.file().is_some() { rules.highest_value() } else { 1 },
            changes: vec![Rect::EMPTY; grid.size().1.div_ceil(band_height) as usize],
            border: None,
            patches: Patches::default(),
            grid,
            stepper,
            band_height,
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn census(&self) -> Census {
        self.census
    }

    #[inline]
    pub fn is_alive(&self, at: Point) -> bool {
        (1..=self.highest_alive).contains(&self.grid[at])
    }

    pub fn set(&mut self, at: Point, value: u8) {
        let census = |value: u8| Census {
            total: (value != 0).into(),
            by_state: std::array::from_fn(|state| {
                (state < self.stepper.counted_states && state + 1 == usize::from(value)).into()
            }),
        };
        self.census.replace(census(std::mem::replace(&mut self.grid[at], value)), census(value));
        let change = &mut self.changes[(at.y / self.band_height) as usize];
        *change = change.joined(Rect::new((at.x.into(), at.y.into()), (1, 1)));
    }

    /// Brings each empty cell to life with this chance.
    pub fn sprout(&mut self, chance: f64, rng: &mut Rng) {
        let (width, height) = self.grid.size();
        for y in (0..height).take_while(|_| chance > 0.0) {
            for left in (0..width).step_by(64) {
                for bit in set_bits(rng.chance_each(u64::MAX >> (64 - (width - left).min(64)), chance)) {
                    let at = Point { x: left + bit as u32, y };
                    if self.grid[at] == 0 {
                        self.set(at, rng.one_to(self.highest_alive.into()) as u8);
                    }
                }
            }
        }
    }

    /// Draws a window. A block shows the lowest state in it that is not 0, so live cells show among aging ones.
    pub fn draw(&self, window: Window) -> Grid {
        let mut ground = Grid::new(window.blocks());
        let lower = |one: u8, other: u8| one.wrapping_sub(1).min(other.wrapping_sub(1)).wrapping_add(1);
        let (left, width, side) = (window.corner.x as usize, window.width as usize, 1 << window.level);
        let mut rows = self.grid.rows().skip(window.corner.y as usize).take(window.height as usize);
        let mut merged = vec![0; width];
        for blocks in ground.rows_mut() {
            merged.fill(0);
            for row in rows.by_ref().take(side) {
                merged.iter_mut().zip(&row[left..]).for_each(|(merged, &cell)| *merged = lower(*merged, cell));
            }
            for (block, cells) in blocks.iter_mut().zip(merged.chunks(side)) {
                *block = cells.iter().copied().fold(0, lower);
            }
        }
        ground
    }

    /// Plays one generation.
    pub fn step(&mut self, border: Border) {
        let (whole, is_new) = (self.whole(), self.border.replace(border) != Some(border));
        let mut made = Vec::new();
        self.patches.clear();
        for band in 0..self.changes.len() {
            let rows =
                Rect::new((0, band as i64 * i64::from(self.band_height)), (whole.right, self.band_height.into()));
            let stirred = if is_new { rows } else { self.stirred(rows, border) }.within(whole);
            let gather = |around: Rect, block: &mut [u8]| gather((whole, self.grid.cells()), border, (around, block));
            made.push((!stirred.is_empty()).then(|| self.patches.make(stirred, &mut self.stepper, gather)));
        }
        let states = self.stepper.counted_states;
        for (change, patch) in self.changes.iter_mut().zip(made) {
            let lay = |patch| self.patches.lay(patch, (whole, self.grid.cells_mut()), &mut self.census, states);
            *change = patch.map_or(Rect::EMPTY, lay);
        }
    }

    /// The box of a band's cells that can see a change.
    fn stirred(&self, band: Rect, border: Border) -> Rect {
        let (whole, mut stirred) = (self.whole(), Rect::EMPTY);
        let laps: &[i64] = if border == Border::Open { &[-1, 0, 1] } else { &[0] };
        for change in self.changes.iter().filter(|change| !change.is_empty()) {
            let mut seen = change.grown(self.stepper.reach);
            if border == Border::Open && (seen.left < 0 || seen.right > whole.right) {
                (seen.left, seen.right) = (0, whole.right);
            }
            for lap in laps {
                stirred = stirred.joined(seen.moved(0, lap * whole.bottom).within(band).within(whole));
            }
        }
        stirred
    }

    fn whole(&self) -> Rect {
        Rect::new((0, 0), (self.grid.size().0.into(), self.grid.size().1.into()))
    }
}

/// Copies a board's cells into a block that may reach past its edges. An open board repeats there without end.
fn gather((whole, cells): (Rect, &[u8]), border: Border, (around, block): (Rect, &mut [u8])) {
    let laps = |first: i64, end: i64, side: i64| match border {
        Border::Open => first.div_euclid(side)..=(end - 1).div_euclid(side),
        Border::Closed | Border::Endless => 0..=0,
    };
    for south in laps(around.top, around.bottom, whole.bottom) {
        for east in laps(around.left, around.right, whole.right) {
            let copy = whole.moved(east * whole.right, south * whole.bottom);
            copy.within(around).copy((copy, cells), (around, block));
        }
    }
}
