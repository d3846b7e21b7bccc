//! A reason to stop a run, such as `wolves=0` or `sheep=0 or wolves=0`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde::{Deserialize, Serialize};

use super::stat::Stat;
use crate::names::tidy;
use crate::refusal::{Code, Result, find, quoted};

/// The signs of comparison. Longer ones come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, &[Ordering]); 5] =
    [("<=", &[Less, Equal]), (">=", &[Greater, Equal]), ("<", &[Less]), (">", &[Greater]), ("=", &[Equal])];

/// Comparisons of stats with numbers, of which any one is enough.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition(Vec<Comparison>);

/// One stat compared with one number, as in `wolves=0`.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Comparison {
    /// The stat's index among the model's stats.
    stat: usize,
    /// The sign's index in [`SIGNS`].
    sign: usize,
    number: f64,
}

impl Condition {
    pub fn parse(text: &str, stats: &[Stat]) -> Result<Self> {
        let refuse = || {
            Code::BadCondition.because(format!(
                "{} is not a condition. Write a stat, one of < <= = >= >, and a number, as in {}=0. Join several with or.",
                quoted(text),
                stats.first().map_or("sheep", |stat| &stat.name)
            ))
        };
        let names: Vec<&str> = stats.iter().map(|stat| stat.name.as_str()).collect();
        let (mut comparisons, mut unread) = (Vec::new(), Some(text));
        while let Some(text) = unread {
            // The sign is found first, since a species' name may have an "or" in it.
            let (name, rest) = text.split_at(text.find(['<', '=', '>', '!']).ok_or_else(refuse)?);
            let sign = SIGNS.iter().position(|(sign, _)| rest.starts_with(sign)).ok_or_else(refuse)?;
            let mut parts = rest[SIGNS[sign].0.len()..].splitn(2, " or ");
            let number = parts.next().and_then(|number| number.trim().parse().ok());
            let number = number.filter(|number: &f64| number.is_finite()).ok_or_else(refuse)?;
            comparisons.push(Comparison { stat: find("stat", &tidy(name), &names)?, sign, number });
            unread = parts.next();
        }
        if comparisons.len() > 2 * stats.len() {
            return Err(Code::BadCondition.because("A condition may have two comparisons for each stat at most."));
        }
        Ok(Self(comparisons))
    }

    /// Whether it holds for these counts, which are in the order of the stats that it was parsed with. No
    /// comparison holds for a stat without a value.
    pub fn holds(&self, counts: &[f64]) -> bool {
        self.0.iter().any(|&Comparison { stat, sign, number }| {
            counts[stat].partial_cmp(&number).is_some_and(|order| SIGNS[sign].1.contains(&order))
        })
    }
}
