//! The seeds of a sweep: `20` for 1 to 20, `21:40`, or several such ranges with commas.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result, quoted};

/// Different seeds, at least one, in the order in which they are played. Each range has its first and its last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Seeds(Vec<(u64, u64)>);

fn length(&(first, last): &(u64, u64)) -> u64 {
    last - first + 1
}

impl Seeds {
    /// The seeds from 1 to `count`.
    pub fn first(count: u64) -> Result<Self> {
        count.to_string().parse()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(length).sum()
    }

    /// Returns the seed that is played at this place, from 0.
    pub fn at(&self, mut place: u64) -> u64 {
        for range in &self.0 {
            match place.checked_sub(length(range)) {
                Some(rest) => place = rest,
                None => return range.0 + place,
            }
        }
        unreachable!("the place is below the count")
    }

    /// Returns the place at which one of the seeds is played.
    pub fn place_of(&self, seed: u64) -> u64 {
        let range = self.0.iter().position(|&(first, last)| (first..=last).contains(&seed)).expect("it is one of them");
        self.0[..range].iter().map(length).sum::<u64>() + seed - self.0[range].0
    }

    /// The same seeds, rising.
    pub fn sorted(&self) -> Self {
        let mut ranges = self.0.clone();
        ranges.sort_unstable();
        ranges.into_iter().fold(Self(Vec::new()), Self::with_range)
    }

    /// Adds those of `more` that are new, after all that are there.
    pub fn joined(self, more: &Self) -> Self {
        more.0.iter().copied().fold(self, Self::with_range)
    }

    fn with_range(mut self, (mut first, last): (u64, u64)) -> Self {
        let mut known = self.0.clone();
        known.sort_unstable();
        for (start, end) in known.into_iter().chain([(last + 1, last + 1)]) {
            let new = (first, last.min(start.saturating_sub(1)));
            match self.0.last_mut() {
                _ if first >= start || first > last => {}
                Some(previous) if previous.1 + 1 == first => previous.1 = new.1,
                _ => self.0.push(new),
            }
            first = first.max(end + 1);
        }
        self
    }
}

impl FromStr for Seeds {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self> {
        let range = |part: &str| {
            let (first, last) = part.split_once(':').or((!text.contains(',')).then_some(("1", part)))?;
            let (first, last): (u64, u64) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            (first <= last && last < LIMITS.exact_number).then_some((first, last))
        };
        let ranges =
            text.split(',').map(range).collect::<Option<Vec<_>>>().filter(|all| all.len() <= LIMITS.seed_ranges);
        ranges.map(|ranges| Self(Vec::new()).joined(&Self(ranges))).ok_or_else(|| {
            Code::BadParameter.because(format!(
                "Seeds or games are a number, which must be at least 1, or FROM:TO, as in 21:40. {} is neither.",
                quoted(text)
            ))
        })
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0[..] {
            [(1, count)] => count.fmt(out),
            _ => Vec::from_iter(self.0.iter().map(|(first, last)| format!("{first}:{last}"))).join(",").fmt(out),
        }
    }
}

impl TryFrom<Value> for Seeds {
    type Error = Refusal;

    fn try_from(value: Value) -> Result<Self> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl From<Seeds> for Value {
    fn from(seeds: Seeds) -> Self {
        if let [(1, count)] = seeds.0[..] { count.into() } else { seeds.to_string().into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_seeds_come_after_those_that_are_there_and_none_twice() {
        for (there, more, joined, sorted) in [
            ("20", "21:40", "40", "40"),
            ("21:40", "50", "21:40,1:20,41:50", "50"),
            ("20", "5:9", "20", "20"),
            ("5:6,9:9", "0:7", "5:6,9:9,0:4,7:7", "0:7,9:9"),
        ] {
            let seeds = there.parse::<Seeds>().unwrap().joined(&more.parse().unwrap());
            assert_eq!((seeds.to_string(), seeds.sorted().to_string()), (joined.to_owned(), sorted.to_owned()));
            assert!((0..seeds.count()).all(|place| seeds.place_of(seeds.at(place)) == place));
        }
        for wrong in ["0", "", "9:3", "1,2", "1:2:3", "-4", "1:9007199254740992"] {
            assert!(wrong.parse::<Seeds>().is_err(), "{wrong}");
        }
    }
}
