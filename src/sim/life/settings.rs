//! Life's parameters, how they change, and the stats that follow from them.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize, Serializer};

use super::pattern::StartPattern;
use super::{COLORS, NAMED_RULES, Rules};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::attributes::{Attribute, AttributeKind};
use crate::sim::description::Description;
use crate::sim::params::{self, ParamKind};
use crate::sim::{Border, Footprint, ModelName, Param, Params, Shape, Stat};

/// Life's parameters as typed values. The function `params` below describes each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(serialize_with = "by_its_name")]
    pub rule: Rules,
    pub colors: usize,
    pub density: f64,
    pub pattern: StartPattern,
    pub regrowth: f64,
    pub sheep: usize,
    pub wolves: usize,
    pub sheep_hunger: u32,
    pub wolf_hunger: u32,
    pub sheep_breeding: f64,
    pub wolf_breeding: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shape: Shape { width: 100, height: 100, border: Border::Closed },
            rule: Rules::default(),
            colors: 1,
            density: 0.3,
            pattern: StartPattern::default(),
            regrowth: 0.0,
            sheep: 0,
            wolves: 0,
            sheep_hunger: 40,
            wolf_hunger: 40,
            sheep_breeding: 0.1,
            wolf_breeding: 0.1,
        }
    }
}

/// As a parameter, a rule file is only its name. The file itself is kept beside the parameters.
fn by_its_name<S: Serializer>(rules: &Rules, out: S) -> std::result::Result<S::Ok, S::Error> {
    out.collect_str(rules)
}

impl Settings {
    /// The settings with these changes, each checked against its description. A rule file stays if `rule` names it.
    pub fn with_changes(&self, description: &Description, changes: &Params) -> Result<Self> {
        let mut changes = changes.clone();
        let is_kept =
            changes.get("rule").is_none_or(|rule| rule.as_str().is_some_and(|name| self.rule.is_file_called(name)));
        if is_kept {
            changes.shift_remove("rule");
        }
        let without_rule = Self { rule: Rules::default(), ..self.clone() };
        let mut settings = params::changed(&without_rule, &description.params, &changes)?;
        if is_kept {
            settings.rule = self.rule.clone();
        } else if !changes.contains_key("colors") {
            // Whoever gives a color a rule means it to be in play.
            settings.colors = settings.colors.clamp(settings.rule.colors(), settings.rule.most_colors());
        }
        settings.rule = settings.rule.trimmed();
        if settings.colors > settings.rule.most_colors() {
            return Err(Code::BadParameter.because(format!("colors must be 1 under {}.", settings.rule)));
        }
        Ok(settings)
    }

    /// As [`Self::with_changes`], but a change that may be refused is left out. The rule is one of those.
    pub fn with_sure_changes(&self, description: &Description, changes: &Params) -> Self {
        let without_rule = Self { rule: Rules::default(), ..self.clone() };
        Self { rule: self.rule.clone(), ..params::surely_changed(&without_rule, description, changes) }
    }

    /// What a restart would take after these changes. On the plane that is next to nothing.
    pub fn footprint(&self, changes: &Params, scripts: u64) -> Footprint {
        let Self { shape, sheep, wolves, .. } = self.with_sure_changes(&DESCRIPTION, changes);
        let is_endless = shape.border == Border::Endless;
        let cells = if is_endless { 0 } else { shape.cells() as u64 };
        Footprint { cells, agents: (sheep + wolves) as u64, scripts, extra_bytes: 0, is_endless }
    }

    /// The settings under rules that a file gave. Each color that has a rule there is in play.
    pub fn with_rules(&self, rules: &Rules) -> Self {
        Self { colors: rules.colors(), rule: rules.trimmed(), ..self.clone() }
    }

    /// Refuses these settings for a board that had `old` ones, if their rule lacks the board's highest value.
    pub fn check_cells(&self, old: &Self, highest_value: impl FnOnce() -> u8) -> Result<()> {
        let (rule, most) = (&self.rule, self.rule.highest_value());
        let highest = if most < old.rule.highest_value() { highest_value() } else { 0 };
        if highest <= most {
            return Ok(());
        }
        Err(Code::BadRule.because(format!(
            "The board has a cell with the value {highest}, and {rule} goes up to {most}. Clear the board first."
        )))
    }

    /// Life's stats: all cells that are not empty, each color, sheep and wolves. The colors are listed once the board
    /// has been `colorful`. Under a rule file, its first states stand in their places.
    pub fn stats(&self, colorful: bool) -> Vec<Stat> {
        let listed = colorful && self.rule.counted().is_some();
        let mut colors = COLORS.map(|name| Stat { listed, foreseen: listed || self.colors > 1, ..Stat::new(name) });
        if self.rule.file().is_some() {
            colors
                .iter_mut()
                .zip(STATE_STATS)
                .take(self.rule.counted_states())
                .for_each(|(stat, name)| *stat = Stat::new(name));
        }
        [Stat::new("cells")].into_iter().chain(colors).chain(["sheep", "wolves"].map(Stat::new)).collect()
    }
}

/// The parameters that must be 0 on the plane.
pub const NEED_BOUNDS: [&str; 3] = ["sheep", "wolves", "regrowth"];

/// The stats that count the first states of a rule file.
pub const STATE_STATS: [&str; COLORS.len()] =
    ["state_1", "state_2", "state_3", "state_4", "state_5", "state_6", "state_7", "state_8", "state_9"];

const SIDE: u32 = LIMITS.life_side;

pub fn density() -> Param {
    Param::at_start("density", ParamKind::CHANCE, "The chance that a cell of a random field is alive.")
        .counted_in("chance")
}

/// An animal's attribute: the ticks since its last meal.
pub const HUNGER: &str = "hunger";

pub static DESCRIPTION: LazyLock<Arc<Description>> = LazyLock::new(|| {
    let plain = Description::new(ModelName::Life, params(), &Settings::default(), SIDE);
    Arc::new(Description {
        attributes: vec![Attribute::new(HUNGER, AttributeKind::Whole)],
        takes_agents: true,
        takes_patterns: true,
        ..plain
    })
});

fn params() -> Vec<Param> {
    vec![
        Param::width(SIDE),
        Param::height(SIDE),
        Param::new(
            "border",
            ParamKind::Choice { options: ["closed", "open", "endless"].map(String::from).to_vec() },
            "A closed border is a wall, and an open one joins each side to the opposite one. Endless is no border at all.",
        ),
        Param::new(
            "rule",
            ParamKind::Rule { named: NAMED_RULES.map(|(name, rule)| (name.to_owned(), rule.to_owned())).to_vec() },
            "A rule such as B3/S23 or B2/S345/C4, its name, or a rule file's. Join the colors' rules with semicolons.",
        ),
        Param::new("colors", ParamKind::Whole { min: 1, max: 9 }, "How many colors random fields and regrowth use."),
        density(),
        Param::at_start(
            "pattern",
            ParamKind::Text,
            "Start from these rows instead of a random field, as in .1./..1/111.",
        ),
        Param::new("regrowth", ParamKind::CHANCE, "The chance that an empty cell sprouts in a tick.")
            .counted_in("chance"),
        Param::at_start("sheep", ParamKind::count(SIDE), "Sheep at the start."),
        Param::at_start("wolves", ParamKind::count(SIDE), "Wolves at the start."),
        Param::new("sheep_hunger", ParamKind::TICKS, "A sheep dies after this many ticks without food.")
            .counted_in("ticks"),
        Param::new("wolf_hunger", ParamKind::TICKS, "A wolf dies after this many ticks without food.")
            .counted_in("ticks"),
        Param::new("sheep_breeding", ParamKind::CHANCE, "The chance of a lamb after a meal.").counted_in("chance"),
        Param::new("wolf_breeding", ParamKind::CHANCE, "The chance of a cub after a meal.").counted_in("chance"),
    ]
}
