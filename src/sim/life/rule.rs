//! B/S rules: the neighbor counts at which a color is born and survives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::COLORS;
use crate::refusal::{Code, Refusal, Result, quoted};

/// A set of neighbor counts, each from 0 to 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts(u16);

impl Counts {
    pub fn contains(self, count: u8) -> bool {
        self.0 >> count & 1 == 1
    }

    pub fn with(self, count: u8) -> Self {
        Self(self.0 | 1 << count)
    }

    pub fn ascending(self) -> impl Iterator<Item = u8> {
        (0..=8).filter(move |&count| self.contains(count))
    }

    fn from_digits(digits: &str) -> Option<Self> {
        digits.chars().try_fold(Self::default(), |counts, digit| Some(counts.with(digit.to_digit(9)? as u8)))
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ascending().try_for_each(|count| write!(out, "{count}"))
    }
}

/// One color's rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub birth: Counts,
    pub survival: Counts,
}

impl Rule {
    pub const CONWAY: Self = Self { birth: Counts(1 << 3), survival: Counts(1 << 2 | 1 << 3) };
}

impl FromStr for Rule {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self> {
        let counts = |part: &str, letter: [char; 2]| Counts::from_digits(part.trim().strip_prefix(letter)?);
        let rule = text.split_once('/').and_then(|(birth, survival)| {
            Some(Self { birth: counts(birth, ['B', 'b'])?, survival: counts(survival, ['S', 's'])? })
        });
        rule.ok_or_else(|| {
            Code::BadRule.because(format!(
                "{} is not a rule that biotope runs. Write the birth counts and the survival counts, \
                 each from 0 to 8, as in B3/S23.",
                quoted(text.trim())
            ))
        })
    }
}

/// The colors' rules, green's first. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn new(rules: Vec<Rule>) -> Result<Self> {
        if (1..=COLORS.len()).contains(&rules.len()) {
            return Ok(Self(rules));
        }
        Err(Code::BadRule.because(format!("There are {} rules, and Life has 1 to 9 colors.", rules.len())))
    }

    pub fn each(&self) -> &[Rule] {
        &self.0
    }

    /// A color with no rule of its own follows the first. Green is 0 here.
    pub fn of(&self, color: usize) -> Rule {
        *self.0.get(color).unwrap_or(&self.0[0])
    }

    /// Exactly one rule for each of the first `colors` colors.
    pub(super) fn spelled_out(&self, colors: usize) -> Self {
        Self((0..colors).map(|color| self.of(color)).collect())
    }

    /// Without trailing copies of the first rule, which say nothing.
    pub(super) fn trimmed(&self) -> Self {
        self.spelled_out(1 + self.0.iter().rposition(|&rule| rule != self.0[0]).unwrap_or(0))
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self(vec![Rule::CONWAY])
    }
}

impl FromStr for Rules {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(text.trim().trim_end_matches(';').split(';').map(str::parse).collect::<Result<_>>()?)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<String> = self.0.iter().map(|rule| format!("B{}/S{}", rule.birth, rule.survival)).collect();
        out.write_str(&texts.join(";"))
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
        rules.to_string()
    }
}
