//! What happens in a tick, in words. A step tells an observer, and by default that is one which costs nothing.

use serde::{Deserialize, Serialize};

use super::{Name, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Move,
    Fight,
    Meal,
    Sleep,
    Mating,
    Birth,
    Death,
    /// These two are only told of an agent that is followed.
    Rest,
    Answer,
}

/// An agent, where the deed has left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Who {
    pub id: u64,
    pub species: Name,
    #[serde(flatten)]
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub tick: u64,
    #[serde(flatten)]
    pub who: Who,
    pub kind: Deed,
    /// What it did, and why.
    pub what: String,
}

/// Both closures are called only if they are wanted.
pub trait Observer {
    fn see(&mut self, kind: Deed, who: impl FnOnce() -> Who, what: impl FnOnce() -> String);
}

pub struct Nobody;

impl Observer for Nobody {
    #[inline(always)]
    fn see(&mut self, _: Deed, _: impl FnOnce() -> Who, _: impl FnOnce() -> String) {}
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct EventLog {
    pub events: Vec<Event>,
    /// How many came after the log was full.
    pub left_out: u64,
    pub(super) tick: u64,
    followed: Option<u64>,
    room: usize,
}

impl EventLog {
    /// Of one agent, or else of all.
    pub fn new(followed: Option<u64>, room: usize) -> Self {
        Self { followed, room, ..Self::default() }
    }

    /// An empty log for what comes next, to be handed to [`Self::join`].
    pub fn sequel(&self) -> Self {
        Self::new(self.followed, self.room - self.events.len())
    }

    pub fn join(&mut self, sequel: Self) {
        self.events.extend(sequel.events);
        self.left_out += sequel.left_out;
    }
}

impl Observer for EventLog {
    fn see(&mut self, kind: Deed, who: impl FnOnce() -> Who, what: impl FnOnce() -> String) {
        let who = who();
        if self.followed.map_or(matches!(kind, Deed::Rest | Deed::Answer), |id| id != who.id) {
            return;
        }
        if self.events.len() < self.room {
            self.events.push(Event { tick: self.tick, who, kind, what: what() });
        } else {
            self.left_out += 1;
        }
    }
}

/// The way from a cell to its neighbor, which may be across an open border.
pub fn bearing(from: Point, to: Point) -> &'static str {
    const NAMES: [[&str; 3]; 3] =
        [["north-west", "north", "north-east"], ["west", "here", "east"], ["south-west", "south", "south-east"]];
    let side = |from: u32, to: u32| match i64::from(to) - i64::from(from) {
        -1 | 2.. => 0,
        0 => 1,
        _ => 2,
    };
    NAMES[side(from.y, to.y)][side(from.x, to.x)]
}
