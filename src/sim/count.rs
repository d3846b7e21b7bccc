//! How a stat's value is written. It is any number, or NaN where the stat has none.
//!
//! Most are whole, and those are written without a decimal point wherever they go.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::limits::LIMITS;

/// A stat's value on its way into or out of a text. Having none is `null` in JSON, and nothing elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct Count(pub f64);

impl PartialEq for Count {
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Count {
    fn whole(self) -> Option<i64> {
        let whole = self.0 as i64;
        (whole as f64 == self.0 && whole.unsigned_abs() <= LIMITS.exact_number).then_some(whole)
    }

    /// The number, if there is one.
    pub fn number(self) -> Option<f64> {
        self.0.is_finite().then_some(self.0)
    }
}

impl From<Count> for Value {
    fn from(count: Count) -> Self {
        count.whole().map_or_else(|| count.0.into(), Self::from)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_finite() { Value::from(*self).fmt(out) } else { Ok(()) }
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.whole() {
            Some(whole) => out.serialize_i64(whole),
            None => self.number().serialize(out),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Option::deserialize(input).map(|number| Self(number.unwrap_or(f64::NAN)))
    }
}

/// Serializes a list of numbers as [`Count`]s, for `#[serde(with = "as_counts")]`.
pub mod as_counts {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Count;

    pub fn serialize<S: Serializer>(counts: &[f64], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(counts.iter().copied().map(Count))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f64>, D::Error> {
        Ok(Vec::<Count>::deserialize(input)?.into_iter().map(|count| count.0).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_have_no_point_and_no_number_is_blank() {
        let counts = [12.0, -0.0, -3.0, 0.25, 1e-9, f64::NAN].map(Count);
        assert_eq!(counts.map(|count| count.to_string()), ["12", "0", "-3", "0.25", "1e-9", ""]);
        let json = "[12,0,-3,0.25,1e-9,null]";
        assert_eq!(serde_json::to_string(&counts).unwrap(), json);
        assert_eq!(Value::from_iter(serde_json::from_str::<Vec<Count>>(json).unwrap()).to_string(), json);
    }
}
