//! What an agent has beside its species and its place, such as its hunger. Each model declares its own.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use smallvec::SmallVec;
use utoipa::ToSchema;

use super::{Facing, Name};

/// An attribute as a model declares it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Attribute {
    #[schema(value_type = String)]
    pub name: Name,
    pub kind: AttributeKind,
    /// The values that it takes, in words that end the sentence "It must be...".
    pub expected: String,
}

/// The type of an attribute's values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum AttributeKind {
    Truth,
    Whole,
    Real,
    Facing,
    Text,
    /// A truth value, else a number, else a text.
    Any,
}

/// One agent's value of one attribute.
///
/// A text that names a direction is deserialized as that direction, which is displayed as the same text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AttributeValue {
    Truth(bool),
    Whole(u32),
    Real(f64),
    Facing(Facing),
    Text(Name),
}

/// One agent's values, by name. Those that it lacks start afresh when it is placed.
///
/// Most agents have one value, which then takes no allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(SmallVec<[(Name, AttributeValue); 1]>);

impl Attribute {
    pub fn new(name: impl Into<Name>, kind: AttributeKind) -> Self {
        let expected = match kind {
            AttributeKind::Truth => "true or false",
            AttributeKind::Whole => "a whole number, 0 or more",
            AttributeKind::Real => "a number",
            AttributeKind::Facing => "north, east, south or west",
            AttributeKind::Text => "a text",
            AttributeKind::Any => "true, false, a number or a text",
        };
        Self { name: name.into(), kind, expected: expected.to_owned() }
    }
}

impl AttributeKind {
    /// Reads a value of this kind from JSON.
    pub fn read(self, value: &Value) -> serde_json::Result<AttributeValue> {
        Ok(match (self, value) {
            (Self::Truth, _) | (Self::Any, Value::Bool(_)) => AttributeValue::Truth(bool::deserialize(value)?),
            (Self::Text, _) | (Self::Any, Value::String(_)) => AttributeValue::Text(Name::deserialize(value)?),
            (Self::Real | Self::Any, _) => AttributeValue::Real(f64::deserialize(value)?),
            (Self::Whole, _) => AttributeValue::Whole(u32::deserialize(value)?),
            (Self::Facing, _) => AttributeValue::Facing(Facing::deserialize(value)?),
        })
    }
}

impl Attributes {
    /// Makes attributes with just this one value.
    pub fn of(name: &'static str, value: AttributeValue) -> Self {
        Self(SmallVec::from_buf([(name.into(), value)]))
    }

    /// Adds a value that is not among them yet.
    pub fn with(mut self, name: &'static str, value: AttributeValue) -> Self {
        self.0.push((name.into(), value));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<AttributeValue> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Name, AttributeValue)> {
        self.0.iter()
    }

    pub fn truth(&self, name: &str) -> Option<bool> {
        if let AttributeValue::Truth(truth) = self.get(name)? { Some(truth) } else { None }
    }

    pub fn whole(&self, name: &str) -> Option<u32> {
        if let AttributeValue::Whole(whole) = self.get(name)? { Some(whole) } else { None }
    }

    pub fn real(&self, name: &str) -> Option<f64> {
        if let AttributeValue::Real(real) = self.get(name)? { Some(real) } else { None }
    }

    pub fn facing(&self, name: &str) -> Option<Facing> {
        if let AttributeValue::Facing(facing) = self.get(name)? { Some(facing) } else { None }
    }
}

impl FromIterator<(Name, AttributeValue)> for Attributes {
    fn from_iter<I: IntoIterator<Item = (Name, AttributeValue)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl fmt::Display for AttributeValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Truth(truth) => truth.fmt(out),
            Self::Whole(whole) => whole.fmt(out),
            Self::Real(real) => real.fmt(out),
            Self::Facing(facing) => facing.name().fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Attributes {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an agent's attributes")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
