//! Rules: when a cell is born, and when it survives.

pub mod counts;
pub mod file;
pub mod larger;
pub mod marks;
pub mod names;
pub mod spelling;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use counts::Counts;
use file::RuleFile;
use larger::LargerRule;
use serde::{Deserialize, Serialize};

use super::COLORS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::description::needs_bounds;
use crate::sim::fingerprint::Fingerprint;

/// The neighborhood that a rule counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbors {
    Eight = 8,
    /// Hexagonal: all but those to the north-east and the south-west.
    Six = 6,
    /// North, east, south and west.
    Four = 4,
}

impl Neighbors {
    fn letter(self) -> &'static str {
        match self {
            Self::Eight => "",
            Self::Six => "H",
            Self::Four => "V",
        }
    }
}

/// One color's rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub birth: Counts,
    pub survival: Counts,
    pub neighbors: Neighbors,
    /// With more than 2, a cell that does not survive ages through the others before it is empty.
    pub states: u16,
}

impl Rule {
    pub const CONWAY: Self = Self::plain(Counts::NONE.with(3), Counts::NONE.with(2).with(3));

    pub const fn plain(birth: Counts, survival: Counts) -> Self {
        Self { birth, survival, neighbors: Neighbors::Eight, states: 2 }
    }

    /// Whether it is a plain B/S rule. Only those can have colors.
    pub fn is_plain(self) -> bool {
        self == Self::plain(self.birth, self.survival) && !self.has_letters()
    }

    /// Writes the rule as in 345/2/4, which is the only way that Golly 3 reads a Generations rule.
    pub fn in_numbers(self) -> String {
        format!("{}/{}/{}{}", self.survival, self.birth, self.states, self.neighbors.letter())
    }

    pub fn has_letters(self) -> bool {
        self.birth.has_letters() || self.survival.has_letters()
    }
}

/// Generations are not written as 23/3/8, which a spreadsheet would take for a date.
impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "B{}/S{}", self.birth, self.survival)?;
        if self.states > 2 {
            write!(out, "/C{}", self.states)?;
        }
        out.write_str(self.neighbors.letter())
    }
}

/// All that decides the next generation of a Life world.
///
/// It is shown by its name or its notation, and stored as [`Self::to_text`], which holds all of a rule file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rules(Family);

/// The kinds of rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Family {
    /// Rules that count the nearest neighbors: one for each color, green's first. There is at least one.
    Counted(Vec<Rule>),
    Larger(LargerRule),
    File(Arc<RuleFile>),
}

impl Rules {
    pub fn new(rules: Vec<Rule>) -> Result<Self> {
        if !(1..=COLORS.len()).contains(&rules.len()) {
            return Err(Code::BadRule.because("Life has 1 to 9 colors, and at most one rule for each."));
        }
        match rules.iter().find(|rule| rules.len() > 1 && !rule.is_plain()) {
            Some(rule) => Err(cannot_be_joined(rule)),
            None => Ok(Self(Family::Counted(rules))),
        }
    }

    pub fn family(&self) -> &Family {
        &self.0
    }

    /// The colors' rules, if they count the nearest neighbors.
    pub fn counted(&self) -> Option<&[Rule]> {
        if let Family::Counted(rules) = &self.0 { Some(rules) } else { None }
    }

    pub fn file(&self) -> Option<&Arc<RuleFile>> {
        if let Family::File(file) = &self.0 { Some(file) } else { None }
    }

    /// Whether it is the rule file of this name.
    pub fn is_file_called(&self, name: &str) -> bool {
        self.file().is_some_and(|file| file.name() == name.trim())
    }

    /// How far a cell sees, in rows or columns.
    pub fn reach(&self) -> u32 {
        if let Family::Larger(rule) = &self.0 { rule.range } else { 1 }
    }

    /// How many colors a board can hold under these rules.
    pub fn most_colors(&self) -> usize {
        if self.counted().is_some_and(|rules| rules[0].is_plain()) { COLORS.len() } else { 1 }
    }

    /// How many colors have a rule of their own.
    pub fn colors(&self) -> usize {
        self.counted().map_or(1, <[Rule]>::len)
    }

    pub fn states(&self) -> u16 {
        match &self.0 {
            Family::Counted(rules) => rules[0].states,
            Family::Larger(rule) => rule.states,
            Family::File(file) => file.tree().states,
        }
    }

    pub fn highest_value(&self) -> u8 {
        (self.most_colors() as u8).max((self.states() - 1) as u8)
    }

    /// How many values from 1 on have a stat of their own: the colors, or the first nine states of a rule file.
    pub fn counted_states(&self) -> usize {
        if self.file().is_some() { COLORS.len().min(self.highest_value().into()) } else { self.most_colors() }
    }

    /// Whether a cell comes to life where all is empty.
    pub fn fills_empty_space(&self) -> bool {
        match &self.0 {
            Family::Counted(rules) => rules.iter().any(|rule| rule.birth.contains(0)),
            Family::Larger(rule) => rule.birth.least == 0,
            Family::File(file) => file.tree().next(|_| 0) != 0,
        }
    }

    /// Refuses rules that would fill the plane at once. One rule of two states may, since it is run as in Golly.
    pub fn check_endless(&self) -> Result<()> {
        if !self.fills_empty_space() || matches!(self.trimmed().counted(), Some([Rule { states: 2, .. }])) {
            return Ok(());
        }
        Err(needs_bounds(&format!("Under {self} empty space comes alive. That needs")))
    }

    /// Whether a cell with this value is gone in the next tick, if it is alone.
    pub fn is_fleeting(&self, value: u8) -> bool {
        match &self.0 {
            Family::Counted(_) => !self.of(usize::from(value) - 1).survival.contains(0),
            Family::Larger(rule) => !(rule.survival.least..=rule.survival.most).contains(&rule.counts_middle.into()),
            Family::File(file) => file.tree().next(|offset| if offset == (0, 0) { value } else { 0 }) == 0,
        }
    }

    /// Returns a note for users of other programs, if those run these rules differently.
    pub fn note(&self) -> Option<String> {
        self.counted()?.iter().find(|rule| rule.birth.contains(0)).map(|rule| {
            format!(
                "{rule} is applied literally. Golly runs B0 rules differently: it inverts the empty background away."
            )
        })
    }

    /// Returns a color's rule, among [`Self::counted`] ones. One with no rule of its own follows the first. Green is 0
    /// here.
    pub fn of(&self, color: usize) -> Rule {
        let rules = self.counted().expect("only counted rules are asked for a color's");
        *rules.get(color).unwrap_or(&rules[0])
    }

    /// Returns exactly one rule for each of the first `colors` colors.
    pub(super) fn spelled_out(&self, colors: usize) -> Self {
        match self.counted() {
            Some(_) => Self(Family::Counted((0..colors).map(|color| self.of(color)).collect())),
            None => self.clone(),
        }
    }

    /// Returns the rules without trailing copies of the first, which say nothing.
    pub fn trimmed(&self) -> Self {
        let last = self.counted().and_then(|rules| rules.iter().rposition(|&rule| rule != rules[0]));
        self.spelled_out(1 + last.unwrap_or(0))
    }

    /// The text that is read as these rules anywhere: their notation, or all of their file.
    pub fn to_text(&self) -> String {
        self.file().map_or_else(|| self.to_string(), |file| file.text().to_owned())
    }

    /// What a saved world keeps beside its parameters, which only name a rule file.
    pub fn to_keep(&self) -> Option<Self> {
        self.file().map(|_| self.clone())
    }

    /// Adds to a world's hash what the rule's name does not say.
    pub fn fingerprint(&self, print: &mut Fingerprint) {
        if let Some(file) = self.file() {
            print.number(file.tree().digest());
        }
    }
}

fn cannot_be_joined(rule: impl fmt::Display) -> Refusal {
    Code::BadRule.because(format!("{rule} has one color, so it cannot be joined to others."))
}

impl Default for Rules {
    fn default() -> Self {
        Self(Family::Counted(vec![Rule::CONWAY]))
    }
}

impl From<Arc<RuleFile>> for Rules {
    fn from(file: Arc<RuleFile>) -> Self {
        Self(Family::File(file))
    }
}

impl FromStr for Rules {
    type Err = Refusal;

    /// Reads a rule's notation or name, those of several colors, or the text of a rule file.
    fn from_str(text: &str) -> Result<Self> {
        if RuleFile::is_meant_by(text) {
            return Ok(Arc::new(RuleFile::read(text)?).into());
        }
        let parts = text.trim().trim_end_matches(';').split(';').take(COLORS.len() + 1);
        let parts = parts.map(|part| spelling::parse(part).map(Self)).collect::<Result<Vec<_>>>()?;
        if let [only] = &parts[..] {
            return Ok(only.clone());
        }
        let of_a_color = |part: &Self| part.counted().map(|rules| rules[0]).ok_or_else(|| cannot_be_joined(part));
        Self::new(parts.iter().map(of_a_color).collect::<Result<_>>()?)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Family::Counted(rules) => out.write_str(&Vec::from_iter(rules.iter().map(Rule::to_string)).join(";")),
            Family::Larger(rule) => rule.fmt(out),
            Family::File(file) => out.write_str(file.name()),
        }
    }
}

impl TryFrom<String> for Rules {
    type Error = Refusal;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Rules> for String {
    fn from(rules: Rules) -> Self {
        rules.to_text()
    }
}
