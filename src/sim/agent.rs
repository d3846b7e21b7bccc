//! Agents as the outside sees them: in files, in edits and when inspected.

use serde::{Deserialize, Serialize};

use super::{Color, Point};

/// A species' name. Only those that users have written need memory of their own.
pub type Name = std::borrow::Cow<'static, str>;

/// The part of an agent's state that an agents file holds. What is missing starts afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walk_south: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunger: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<f64>,
}

impl Traits {
    pub fn hunger(hunger: u32) -> Self {
        Self { hunger: Some(hunger), ..Self::default() }
    }
}

/// One of the [`Traits`], as a column of an agents file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    WalkSouth,
    Hunger,
    Health,
}

impl Column {
    pub fn name(self) -> &'static str {
        match self {
            Self::WalkSouth => "walk_south",
            Self::Hunger => "hunger",
            Self::Health => "health",
        }
    }
}

/// An agent to put into a world.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub species: String,
    pub at: Point,
    pub traits: Traits,
}

/// A [`Placement`] that has been checked, with a cell of its own.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    /// Its place among the model's species.
    pub species: usize,
    pub at: Point,
    pub traits: Traits,
}

/// An agent that is in a world.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Agent {
    /// Stays the same for as long as the agent lives.
    pub id: u64,
    pub species: Name,
    #[serde(flatten)]
    pub at: Point,
    #[serde(flatten)]
    pub traits: Traits,
    #[serde(flatten)]
    pub looks: Option<Looks>,
}

/// How an agent that chooses its own appearance looks now.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Looks {
    pub glyph: std::borrow::Cow<'static, str>,
    pub color: Color,
    pub asleep: bool,
    pub mating: bool,
}

/// Hands out agents' ids.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ids {
    pub last: u64,
}

impl Ids {
    pub fn fresh(&mut self) -> u64 {
        self.last += 1;
        self.last
    }
}
