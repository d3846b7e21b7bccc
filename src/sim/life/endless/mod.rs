//! Life on the endless plane. It is a model of its own, which takes the bounded one's place when `border` says so.
//!
//! It has the same parameters and rules, and no chance in it: no animals, no regrowth and no random field.

mod background;
mod choice;
mod hashlife;
mod leaves;
mod row_sums;
mod stripes;
mod tiles;
mod universe;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use universe::Universe;

use super::settings::{self, Settings};
use super::{COLORS, Life, Rules};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::description::{needs_bounds, no_animals};
use crate::sim::fingerprint::Fingerprint;
use crate::sim::model::{Endless, Model, Patterns};
use crate::sim::params::by_name;
use crate::sim::quadtree::{Editor, Packing};
use crate::sim::state::{Columns, Contents, damaged, ensure};
use crate::sim::{
    Appearance, Border, Description, EventLog, Extent, Footprint, Grid, Params, Point, Position, Quadtree, Region, Rng,
    Shape, Stat, Viewable, Window,
};

/// The name of the saved cells.
const TREE: &str = "quadtree";

/// The part of a saved plane that is not its cells.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    colorful: bool,
    inverted: bool,
}

/// The Life model with an endless border.
pub struct EndlessLife {
    settings: Settings,
    universe: Universe,
    /// Whether it has held a color other than green. Then the stats list the colors.
    colorful: bool,
}

impl EndlessLife {
    /// Makes an empty model. A rule file that its parameters will name must be given here.
    pub fn blank(rule_file: Option<&Rules>) -> Result<Self> {
        let settings = Settings::default().with_rules(rule_file.unwrap_or(&Rules::default()));
        Self::new(settings, &Quadtree::new(Packing::Bits), false)
    }

    /// Puts cells on the plane, or refuses settings and cells that it cannot have.
    pub(super) fn new(mut settings: Settings, cells: &Quadtree, is_inverted: bool) -> Result<Self> {
        settings.shape.border = Border::Endless;
        if settings.sheep + settings.wolves > 0 {
            return Err(no_animals());
        } else if settings.regrowth > 0.0 {
            return Err(needs_bounds("Regrowth needs"));
        }
        settings.rule.check_endless()?;
        check_cells(cells, &settings.rule)?;
        let universe = Universe::new(cells, &settings.rule, settings.colors, is_inverted);
        Ok(Self { colorful: settings.rule.most_colors() > 1 && cells.highest_value() > 1, settings, universe })
    }

    pub(super) fn once_colorful(self, was_colorful: bool) -> Self {
        Self { colorful: self.colorful || was_colorful, ..self }
    }

    /// Replaces the cells with some that the rule has.
    fn replace(&mut self, cells: &Quadtree, is_inverted: bool) {
        self.colorful |= self.settings.rule.most_colors() > 1 && cells.highest_value() > 1;
        self.universe = Universe::new(cells, &self.settings.rule, self.settings.colors, is_inverted);
    }

    /// Returns the bounded model with these cells. They stay where they are if they can, and else go to its middle.
    fn bounded(&self, settings: Settings) -> Result<Life> {
        let (cells, size) = (self.universe.cells(), settings.shape.size());
        let extent = cells.extent().unwrap_or(Extent::ORIGIN);
        let (width, height) = extent.size_within(size).ok_or_else(|| does_not_fit(extent, size))?;
        let corner = match settings.shape.locate(extent.corner()).and(settings.shape.locate(extent.last())) {
            Ok(_) => Position::default(),
            Err(_) => extent.corner().moved(-i64::from((size.0 - width) / 2), -i64::from((size.1 - height) / 2)),
        };
        Ok(Life::with_grid(settings, &cells.draw(Region::exact(corner, size)), self.colorful))
    }

    fn changed_settings(&self, changes: &Params) -> Result<Settings> {
        let settings = self.settings.with_changes(self.description(), changes)?;
        settings.check_cells(&self.settings, || self.universe.cells().highest_value())?;
        Ok(settings)
    }
}

/// Refuses cells that a rule cannot play on the plane.
fn check_cells(cells: &Quadtree, rules: &Rules) -> Result<()> {
    if rules.fills_empty_space() && cells.highest_value() > 1 {
        return Err(needs_bounds(&format!("Colors under {rules} need")));
    }
    if rules.reach() > 1 && cells.block_count() > LIMITS.wide_rule_blocks {
        return Err(Code::TooLarge.because(format!(
            "Larger than Life keeps every cell in memory, so a pattern may touch at most {} squares of 32 x 32 cells.",
            LIMITS.wide_rule_blocks
        )));
    }
    Ok(())
}

fn does_not_fit(Extent { width, height, .. }: Extent, size: (u32, u32)) -> Refusal {
    let advice = match width.max(height) <= LIMITS.life_side.into() {
        true => "Set a larger width and height along with the border.".to_owned(),
        false => format!("A bounded board has at most {} cells a side.", LIMITS.life_side),
    };
    Code::DoesNotFit.because(format!(
        "The live cells span {width} x {height}, and the board only {} x {}. {advice}",
        size.0, size.1
    ))
}

fn no_random_field() -> Refusal {
    needs_bounds("A random field needs")
}

impl Viewable for EndlessLife {
    fn description(&self) -> &Arc<Description> {
        &settings::DESCRIPTION
    }

    fn appearance(&self) -> Appearance {
        let mut appearance = self.settings.appearance();
        appearance.legend.truncate(self.settings.cell_brushes());
        // With B0 there is only one color.
        if self.settings.rule.fills_empty_space() {
            appearance.legend.truncate(1);
            appearance.palette.truncate(2);
        }
        appearance
    }

    fn shape(&self) -> Shape {
        self.settings.shape
    }

    fn params(&self) -> Params {
        by_name(&self.settings)
    }

    fn stats(&self) -> Vec<Stat> {
        Stat::with_rests(self.settings.stats(self.colorful))
    }

    fn count(&self, counts: &mut Vec<f64>) {
        // The last two are the sheep and the wolves.
        let mut numbers = [0; COLORS.len() + 3];
        numbers[..=COLORS.len()].copy_from_slice(self.universe.census());
        Stat::count_exactly(&numbers, counts);
    }

    fn ground(&self, window: Window) -> Grid {
        self.universe.cells().draw(window.into())
    }

    fn plane(&self) -> Option<&Quadtree> {
        Some(self.universe.cells())
    }

    fn is_inverted(&self) -> bool {
        self.universe.is_odd()
    }

    fn rules_in_play(&self) -> Option<Rules> {
        Some(self.settings.rule.spelled_out(self.settings.colors))
    }

    fn extra_bytes(&self) -> u64 {
        self.universe.bytes() as u64
    }
}

impl Model for EndlessLife {
    fn set_params(&mut self, changes: &Params, _rng: &mut Rng) -> Result<()> {
        let settings = self.changed_settings(changes)?;
        let is_inverted = self.is_inverted() && settings.rule == self.settings.rule;
        *self = Self::new(settings, self.universe.cells(), is_inverted)?.once_colorful(self.colorful);
        Ok(())
    }

    fn footprint(&self, changes: &Params, scripts: u64) -> Footprint {
        self.settings.footprint(changes, scripts)
    }

    fn check_start(&self) -> Result<()> {
        let Settings { pattern, density, rule, .. } = &self.settings;
        if pattern.is_empty() && *density > 0.0 {
            let why = no_random_field();
            return Err(why.code.because(format!("{why} On the plane, set pattern, or set density to 0.")));
        }
        pattern.check_values(if rule.fills_empty_space() { 1 } else { rule.highest_value() })
    }

    fn restart(&mut self, rng: &mut Rng) {
        self.colorful = false;
        self.clear(rng);
        let pattern = self.settings.pattern.clone();
        self.stamp(&mut pattern.cells().map(|(at, value)| (at.into(), value)));
    }

    fn step(&mut self, _tick: u64, _rng: &mut Rng, _log: Option<&mut EventLog>) {
        while self.leap(1, None) == 0 {}
    }

    fn paint(&mut self, entry: usize, cells: &[Point], _rng: &mut Rng) {
        self.stamp(&mut cells.iter().map(|&at| (at.into(), entry as u8 + 1)));
    }

    fn erase(&mut self, cells: &[Point], _rng: &mut Rng) {
        self.stamp(&mut cells.iter().map(|&at| (at.into(), 0)));
    }

    fn clear(&mut self, _rng: &mut Rng) {
        self.replace(&Quadtree::new(Packing::Bits), false);
    }

    fn randomize(&mut self, _density: Option<f64>, _rng: &mut Rng) -> Result<()> {
        Err(no_random_field())
    }

    fn load_grid(&mut self, grid: &Grid, _rng: &mut Rng) {
        self.replace(&Quadtree::from_grid(grid, Position::default()), false);
    }

    fn fingerprint(&self, print: &mut Fingerprint) {
        self.settings.rule.fingerprint(print);
        print.number(self.is_inverted());
        print.bytes(self.universe.cells().to_bytes());
    }

    fn save(&self) -> Contents {
        Contents {
            facts: by_name(&Facts { colorful: self.colorful, inverted: self.is_inverted() }),
            cells: Columns::from([(TREE.to_owned(), self.universe.cells().to_bytes())]),
            rule_file: self.settings.rule.to_keep(),
            ..Contents::default()
        }
    }

    fn restore(&mut self, contents: &Contents) -> Result<()> {
        let Facts { colorful, inverted } = contents.facts()?;
        let cells = contents.cells.get(TREE).and_then(|bytes| Quadtree::from_bytes(bytes));
        let cells = cells.ok_or_else(|| damaged("its cells make no quadtree"))?;
        ensure(contents.cells.len() == 1 && contents.agents.count == 0, "it has more than a plane can")?;
        ensure(cells.highest_value() <= self.settings.rule.highest_value(), "its rule cannot hold its cells")?;
        *self = Self::new(self.settings.clone(), &cells, inverted)?.once_colorful(colorful);
        Ok(())
    }

    fn patterns(&mut self) -> Option<&mut dyn Patterns> {
        Some(self)
    }

    fn endless(&mut self) -> Option<&mut dyn Endless> {
        Some(self)
    }
}

impl Patterns for EndlessLife {
    fn load_rules(&mut self, rules: &Rules) -> Result<()> {
        let settings = self.settings.with_rules(rules);
        settings.check_cells(&self.settings, || self.universe.cells().highest_value())?;
        *self = Self::new(settings, self.universe.cells(), false)?.once_colorful(self.colorful);
        Ok(())
    }

    fn stamp(&mut self, cells: &mut dyn Iterator<Item = (Position, u8)>) {
        let (packing, mut highest) = (self.universe.packing(), 0);
        let mut editor = Editor::new(self.universe.cells_mut());
        for (at, value) in cells {
            editor.fill(at, 1, value);
            highest = highest.max(value);
        }
        editor.finish();
        self.colorful |= self.settings.rule.most_colors() > 1 && highest > 1;
        if highest > 1 && packing == Packing::Bits {
            self.universe = Universe::new(self.universe.cells(), &self.settings.rule, self.settings.colors, false);
        }
    }

    fn across_the_border(&self, changes: &Params) -> Result<Option<Box<dyn Model>>> {
        let settings = self.changed_settings(changes)?;
        Ok(if settings.shape.border == Border::Endless { None } else { Some(Box::new(self.bounded(settings)?)) })
    }

    fn with_plane(&self, cells: &Quadtree, rules: Option<&Rules>, is_inverted: bool) -> Result<Box<dyn Model>> {
        let settings = rules.map_or_else(|| self.settings.clone(), |rules| self.settings.with_rules(rules));
        Ok(Box::new(Self::new(settings, cells, is_inverted)?.once_colorful(self.colorful)))
    }
}

impl Endless for EndlessLife {
    fn leap(&mut self, at_most: u64, memory_cap: Option<usize>) -> u64 {
        // Collecting garbage, saving and seeking all need room beside the cache.
        self.universe.advance(at_most, LIMITS.plane_cache_bytes.min(memory_cap.map_or(usize::MAX, |cap| cap / 4)))
    }
}
