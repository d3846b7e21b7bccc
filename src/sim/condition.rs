//! A reason to stop a run, such as `wolves=0` or `sheep=0 or wolves=0`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde::{Deserialize, Serialize};

use super::stat::Stat;
use crate::names::tidy;
use crate::refusal::{Code, Result, find, quoted};

/// The signs of comparison. Longer ones come first, so that `<=` is not read as `<`.
const SIGNS: [(&str, &[Ordering]); 5] =
    [("<=", &[Less, Equal]), (">=", &[Greater, Equal]), ("<", &[Less]), (">", &[Greater]), ("=", &[Equal])];

/// Comparisons of stats with numbers, joined by `and` and `or`. Any one group is enough, if all of it holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition(Vec<Vec<Comparison>>);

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
                "{} is not a condition. Write a stat, one of < <= = >= >, and a number, as in {}=0. Join several with and or or.",
                quoted(text),
                stats.first().map_or("sheep", |stat| &stat.name)
            ))
        };
        let names: Vec<&str> = stats.iter().map(|stat| stat.name.as_str()).collect();
        let (mut groups, mut group, mut unread) = (Vec::new(), Vec::new(), Some(text));
        while let Some(text) = unread {
            // The sign is found first, since a species' name may have an "or" in it.
            let (name, rest) = text.split_at(text.find(['<', '=', '>', '!']).ok_or_else(refuse)?);
            let sign = SIGNS.iter().position(|(sign, _)| rest.starts_with(sign)).ok_or_else(refuse)?;
            let (number, rest) = first_word(&rest[SIGNS[sign].0.len()..]);
            let number = number.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(refuse)?;
            group.push(Comparison { stat: find("stat", &tidy(name), &names)?, sign, number });
            let (joint, rest) = first_word(rest);
            match &*joint.to_lowercase() {
                "and" => {}
                "or" | "" => groups.push(std::mem::take(&mut group)),
                _ => return Err(refuse()),
            }
            unread = (!joint.is_empty()).then_some(rest);
        }
        if groups.iter().map(Vec::len).sum::<usize>() > 4 * stats.len() {
            return Err(Code::BadCondition.because("A condition may have four comparisons for each stat at most."));
        }
        Ok(Self(groups))
    }

    /// Whether it holds for these counts, which are in the order of the stats that it was parsed with. No
    /// comparison holds for a stat without a value.
    pub fn holds(&self, counts: &[f64]) -> bool {
        let holds = |&Comparison { stat, sign, number }: &Comparison| {
            counts[stat].partial_cmp(&number).is_some_and(|order| SIGNS[sign].1.contains(&order))
        };
        self.0.iter().any(|group| group.iter().all(holds))
    }
}

/// Splits a text after its first word.
fn first_word(text: &str) -> (&str, &str) {
    text.trim_start().split_once(char::is_whitespace).unwrap_or((text.trim_start(), ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn and_binds_more_tightly_than_or() {
        let stats = ["a", "b", "Bread and Butter"].map(Stat::new);
        let condition = Condition::parse("a=1 or b > 0  AND Bread and Butter<=0 ", &stats).unwrap();
        let held =
            [[1.0, 0.0, 9.0], [0.0, 1.0, 0.0], [0.0, 1.0, 1.0], [0.0, 0.0, 0.0]].map(|counts| condition.holds(&counts));
        assert_eq!(held, [true, true, false, false]);
        for wrong in ["a=1 and", "a=1 b=2", "a=1 xor b=2", "(a=1 or b=1) and a=2"] {
            assert!(Condition::parse(wrong, &stats).is_err(), "{wrong}");
        }
    }
}
