//! What happens in a tick, in words. A step tells an observer, and by default that is one which costs nothing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Name, Point};

/// A kind of event. These are the ones that most models have, and a model may add its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventKind {
    pub name: &'static str,
    /// Whether it is so common that it is only logged for an agent that is followed.
    pub is_detail: bool,
}

impl EventKind {
    pub const MOVE: Self = Self::new("move");
    pub const MEAL: Self = Self::new("meal");
    pub const BIRTH: Self = Self::new("birth");
    pub const DEATH: Self = Self::new("death");
    pub const REST: Self = Self::detail("rest");

    pub const fn new(name: &'static str) -> Self {
        Self { name, is_detail: false }
    }

    pub const fn detail(name: &'static str) -> Self {
        Self { name, is_detail: true }
    }
}

/// The agent that an event is about, at the cell where the event has left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Subject {
    pub id: u64,
    #[schema(value_type = String)]
    pub species: Name,
    #[serde(flatten)]
    pub at: Point,
}

/// One thing that one agent did in a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Event {
    pub tick: u64,
    #[serde(flatten)]
    pub who: Subject,
    #[schema(value_type = String)]
    pub kind: Name,
    /// What it did, and why.
    pub what: String,
}

/// A listener to the events of a step. It calls the closures only if it wants their results.
pub trait Observer {
    /// Whether it wants events. If not, a step may take shortcuts that leave nothing to tell.
    const IS_WATCHING: bool = true;

    fn see(&mut self, kind: EventKind, who: impl FnOnce() -> Subject, what: impl FnOnce() -> String);

    /// Notes a kill. The closure gives the killer's species, and the victim's.
    fn see_kill(&mut self, _species: impl FnOnce() -> (Name, Name)) {}

    /// Notes a birth. The closure gives the child's id, and its parent's.
    fn see_birth(&mut self, _ids: impl FnOnce() -> (u64, u64)) {}
}

/// The observer that ignores everything, and is compiled away.
pub struct NoObserver;

impl Observer for NoObserver {
    const IS_WATCHING: bool = false;

    #[inline(always)]
    fn see(&mut self, _: EventKind, _: impl FnOnce() -> Subject, _: impl FnOnce() -> String) {}
}

/// The observer that keeps events, up to a limit, or else counts kills.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct EventLog {
    pub events: Vec<Event>,
    /// How many events came after the log was full.
    pub left_out: u64,
    pub(super) tick: u64,
    followed: Option<u64>,
    room: usize,
    /// The kills by killer's and victim's species. A log that has this table keeps nothing else.
    kills: Option<BTreeMap<(Name, Name), u64>>,
    /// Each child's id with its parent's, if those are wanted.
    pub births: Option<Vec<(u64, u64)>>,
}

impl EventLog {
    /// Makes a log with room for so many events, of the followed agent or else of all.
    pub fn new(followed: Option<u64>, room: usize) -> Self {
        Self { followed, room, ..Self::default() }
    }

    /// Makes a log that counts who killed whom, and keeps no events.
    pub fn of_kills() -> Self {
        Self { kills: Some(BTreeMap::new()), ..Self::default() }
    }

    /// Returns each killer's species with a victim's species and the number of kills.
    pub fn kills(&self) -> impl Iterator<Item = (String, String, u64)> {
        self.kills.iter().flatten().map(|((killer, victim), &count)| (killer.to_string(), victim.to_string(), count))
    }

    fn add_kills(&mut self, species: (Name, Name), count: u64) {
        if let Some(kills) = &mut self.kills {
            *kills.entry(species).or_default() += count;
        }
    }

    /// Makes an empty log for what comes next, to be handed to [`Self::join`].
    pub fn sequel(&self) -> Self {
        let (kills, births) = (self.kills.as_ref().map(|_| BTreeMap::new()), self.births.as_ref().map(|_| Vec::new()));
        Self { kills, births, ..Self::new(self.followed, self.room - self.events.len()) }
    }

    pub fn join(&mut self, sequel: Self) {
        self.events.extend(sequel.events);
        self.left_out += sequel.left_out;
        self.births.iter_mut().zip(sequel.births).for_each(|(births, more)| births.extend(more));
        sequel.kills.into_iter().flatten().for_each(|(species, count)| self.add_kills(species, count));
    }
}

impl Observer for EventLog {
    fn see(&mut self, kind: EventKind, who: impl FnOnce() -> Subject, what: impl FnOnce() -> String) {
        if self.kills.is_some() {
            return;
        }
        let who = who();
        if self.followed.map_or(kind.is_detail, |id| id != who.id) {
            return;
        }
        if self.events.len() < self.room {
            self.events.push(Event { tick: self.tick, who, kind: kind.name.into(), what: what() });
        } else {
            self.left_out += 1;
        }
    }

    fn see_kill(&mut self, species: impl FnOnce() -> (Name, Name)) {
        self.add_kills(species(), 1);
    }

    fn see_birth(&mut self, ids: impl FnOnce() -> (u64, u64)) {
        if let Some(births) = &mut self.births {
            births.push(ids());
        }
    }
}

/// Names the direction from a cell to its neighbor, which may be across an open border.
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
