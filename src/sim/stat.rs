//! What a model counts. A count is a double, and one that may be too large for that has a second for the rest.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::Count;
use crate::limits::LIMITS;

/// Something that a model counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    pub name: String,
    /// Whether summaries show it now.
    pub listed: bool,
    /// Whether it is listed, or may come to be without a further edit. Tables need a column for it.
    pub foreseen: bool,
    /// The place of the hidden stat that has what this one's double was rounded by.
    pub rest: Option<usize>,
}

impl Stat {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), listed: true, foreseen: true, rest: None }
    }

    /// Gives each stat a hidden one for its rest. They follow all the others, as in [`Self::count_exactly`].
    pub fn with_rests(stats: Vec<Self>) -> Vec<Self> {
        let hidden = |stat: &Self| Self { listed: false, foreseen: false, ..Self::new(format!("{} rest", stat.name)) };
        let rests = Vec::from_iter(stats.iter().map(hidden));
        (stats.len()..).zip(stats).map(|(rest, stat)| Self { rest: Some(rest), ..stat }).chain(rests).collect()
    }

    /// Appends each number as the nearest double, and then each rest. Together they are exact below 2^107.
    pub fn count_exactly(numbers: &[u128], counts: &mut Vec<f64>) {
        counts.extend(numbers.iter().map(|&number| number as f64));
        counts.extend(numbers.iter().map(|&number| (number as i128 - number as f64 as i128) as f64));
    }

    /// Returns the value of the stat at a place among a world's stats.
    pub fn value(stats: &[Self], counts: &[f64], place: usize) -> StatValue {
        match stats[place].rest {
            Some(rest) if counts[place] >= LIMITS.exact_number as f64 => {
                StatValue::Large(counts[place] as i128 + counts[rest] as i128)
            }
            _ => StatValue::Plain(Count(counts[place])),
        }
    }

    /// The listed stats with their values.
    pub fn listing(stats: &[Self], counts: &[f64]) -> StatValues {
        let listed = stats.iter().enumerate().filter(|(_, stat)| stat.listed);
        StatValues(listed.map(|(place, stat)| (stat.name.clone(), Self::value(stats, counts, place))).collect())
    }
}

/// A stat's value on its way into a text, with all its digits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum StatValue {
    Plain(Count),
    Large(i128),
}

impl fmt::Display for StatValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plain(count) => count.fmt(out),
            Self::Large(number) => number.fmt(out),
        }
    }
}

/// Stats' values by name. In JSON it is an object, whose numbers may be too large for a `serde_json::Value`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatValues(pub Vec<(String, StatValue)>);

impl Serialize for StatValues {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_is_too_large_for_a_double_keeps_all_its_digits() {
        let stats = Stat::with_rests(vec![Stat::new("cells")]);
        for number in [5, (1 << 53) + 1, u128::from(u64::MAX), 10u128.pow(31) + 7, (1 << 107) - 3] {
            let mut counts = Vec::new();
            Stat::count_exactly(&[number], &mut counts);
            let json = serde_json::to_string(&Stat::listing(&stats, &counts)).unwrap();
            assert_eq!(json, format!(r#"{{"cells":{number}}}"#));
        }
    }
}
