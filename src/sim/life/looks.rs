//! Life's palette and legend.

use super::COLORS;
use super::herd::Species;
use super::rule::Rules;
use super::rule::file::RuleFile;
use super::settings::{STATE_STATS, Settings};
use crate::sim::Color;
use crate::sim::view::{Appearance, Icon, LegendEntry, PaletteEntry, Tint};

const TINTS: [Tint; COLORS.len()] = [
    Tint::new(0x3fae6a, 0x3f9b62),
    Tint::new(0xe8c547, 0xc79a0a),
    Tint::new(0x4cd3e6, 0x149db5),
    Tint::new(0xe05cc4, 0xbd2f9f),
    Tint::new(0x5583f5, 0x2d5bd1),
    Tint::new(0xa482f2, 0x7a4fd4),
    Tint::new(0x1c8c8a, 0x0c6b6b),
    Tint::new(0xf7a3b8, 0xe57d9a),
    Tint::new(0xa8774c, 0x80542c),
];

/// An aging cell goes from the first of these to the second, as an ember does.
const AGING: [Tint; 2] = [Tint::new(0xe8c547, 0xd98a12), Tint::new(0x4a2352, 0xdcc9e6)];

/// The brightness that a rule file's color has at least on the dark theme, and at most on the light one.
const DARKEST: u32 = 90;
const LIGHTEST: u32 = 175;

impl Settings {
    /// How many entries of the legend are cells. Entry `n` draws the value `n + 1`, and the animals come after them.
    pub fn cell_brushes(&self) -> usize {
        if self.rule.file().is_some() { self.rule.highest_value().into() } else { self.rule.most_colors() }
    }

    /// The palette, in which each value is its own index, and the legend.
    pub fn appearance(&self) -> Appearance {
        let (tints, mut legend) = match self.rule.file() {
            Some(file) => {
                let legend = states(file, &self.rule);
                (legend.iter().map(|entry| entry.tint).collect(), legend)
            }
            None => (self.colors_and_ages(), self.color_entries()),
        };
        legend.extend(self.animals());
        let shades = (1..=u8::MAX).zip(tints).map(|(value, tint)| PaletteEntry { value, icon: Icon::Square, tint });
        Appearance { palette: [PaletteEntry::EMPTY].into_iter().chain(shades).collect(), legend }
    }

    fn colors_and_ages(&self) -> Vec<Tint> {
        let ages = AGING[0].ramp(AGING[1], (self.rule.states() - 2) as u8);
        TINTS.into_iter().take(self.rule.most_colors()).chain(ages).collect()
    }

    fn color_entries(&self) -> Vec<LegendEntry> {
        let entry = |color: usize| LegendEntry {
            value: Some(color as u8 + 1),
            is_fleeting: self.rule.is_fleeting(color as u8 + 1),
            expected: color < self.colors,
            ..LegendEntry::new(COLORS[color], Icon::Square, TINTS[color], COLORS[color])
        };
        (0..self.rule.most_colors()).map(entry).collect()
    }

    fn animals(&self) -> [LegendEntry; 2] {
        let [sheep, wolf] = Species::NAMES;
        [
            LegendEntry {
                expected: self.sheep > 0,
                ..LegendEntry::new(sheep, Icon::Sheep, Tint::new(0xf5efdc, 0x1b2f5e), "sheep")
            },
            LegendEntry {
                expected: self.wolves > 0,
                ..LegendEntry::new(wolf, Icon::Wolf, Tint::new(0xff7a45, 0xb83a00), "wolves")
            },
        ]
    }
}

/// An entry for each state of a rule file. Only the first nine have a stat.
fn states(file: &RuleFile, rules: &Rules) -> Vec<LegendEntry> {
    let mut entries = Vec::<LegendEntry>::new();
    for (value, looks) in (1..=u8::MAX).zip(&file.looks()[1..]) {
        // A brush is found by its name, whatever the case, so no two may share one.
        let is_free = |name: &String| {
            let mut taken = entries.iter().map(|entry| &*entry.name).chain(Species::NAMES).chain(["erase"]);
            !name.to_lowercase().starts_with("state ") && taken.all(|taken| taken.to_lowercase() != name.to_lowercase())
        };
        let name = looks.name.clone().filter(is_free).unwrap_or_else(|| format!("state {value}"));
        let place = usize::from(value) - 1;
        let tint = looks.color.map_or(TINTS[place % TINTS.len()], visible);
        entries.push(LegendEntry {
            name: name.into(),
            stats: Vec::from_iter(STATE_STATS.get(place).map(ToString::to_string)),
            value: Some(value),
            is_fleeting: rules.is_fleeting(value),
            ..LegendEntry::new("", Icon::Square, tint, "")
        });
    }
    entries
}

/// A color for each theme, made lighter or darker only as far as it must be to show on the board.
fn visible(color: Color) -> Tint {
    let [_, red, green, blue] = color.0.to_be_bytes().map(u32::from);
    let brightness = (3 * red + 6 * green + blue) / 10;
    Tint {
        dark: color.toward(Color::WHITE, DARKEST.saturating_sub(brightness), (255 - brightness).max(1)),
        light: color.toward(Color::BLACK, brightness.saturating_sub(LIGHTEST), brightness.max(1)),
    }
}
