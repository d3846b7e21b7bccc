//! Measures over the ticks of one run, such as `mean(sheep)` and `first(wolves=0)`.

use super::mean::Mean;
use crate::names::tidy;
use crate::refusal::{Code, Result, find, quoted};
use crate::sim::{Condition, Stat};

const FUNCTIONS: [&str; 5] = ["mean", "sd", "min", "max", "first"];

/// A measure with what it has seen so far. A stat is given by its place among the world's.
pub enum Measure {
    Mean(usize, Mean),
    Deviation(usize, Mean),
    Least(usize, f64),
    Most(usize, f64),
    /// The first tick at which a condition has held.
    First(Condition, Option<f64>),
}

/// Whether a name is meant as a measure over time, and not as a stat.
pub fn is_over_time(name: &str) -> bool {
    name.contains('(')
}

impl Measure {
    pub fn parse(text: &str, stats: &[Stat]) -> Result<Self> {
        let (function, inside) = text.trim().strip_suffix(')').and_then(|text| text.split_once('(')).ok_or_else(|| {
            Code::BadParameter.because(format!(
                "{} is no measure over time. Write mean, sd, min or max of a stat, as in mean(sheep), or first(CONDITION).",
                quoted(text)
            ))
        })?;
        let stat = || find("stat", &tidy(inside), &Vec::from_iter(stats.iter().map(|stat| &stat.name)));
        Ok(match FUNCTIONS[find("function", function.trim(), &FUNCTIONS)?] {
            "mean" => Self::Mean(stat()?, Mean::default()),
            "sd" => Self::Deviation(stat()?, Mean::default()),
            "min" => Self::Least(stat()?, f64::NAN),
            "max" => Self::Most(stat()?, f64::NAN),
            _ => Self::First(Condition::parse(inside, stats)?, None),
        })
    }

    /// Takes in a tick's counts. A stat that has no value is passed over.
    pub fn see(&mut self, tick: f64, counts: &[f64]) {
        match self {
            Self::Mean(stat, mean) | Self::Deviation(stat, mean) if counts[*stat].is_finite() => {
                mean.add(counts[*stat])
            }
            Self::Least(stat, least) => *least = least.min(counts[*stat]),
            Self::Most(stat, most) => *most = most.max(counts[*stat]),
            Self::First(condition, first @ None) if condition.holds(counts) => *first = Some(tick),
            _ => {}
        }
    }

    /// Its value so far, if it has one.
    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Mean(_, mean) => mean.value(),
            Self::Deviation(_, mean) => mean.deviation(),
            Self::Least(_, number) | Self::Most(_, number) => number.is_finite().then_some(*number),
            Self::First(_, tick) => *tick,
        }
    }
}
