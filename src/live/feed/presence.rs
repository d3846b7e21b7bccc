//! What the pages of one world are told of one another: names, pointers, and the agents that they follow.

use serde::{Deserialize, Serialize};

use crate::limits::LIMITS;
use crate::protocol::Profile;

/// What one viewer has said of itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub profile: Profile,
    pub is_guest: bool,
    /// The cell that the person is drawing on.
    pub pointer: Option<(i64, i64)>,
    /// The id of the agent that the person follows.
    pub follows: Option<u64>,
}

/// The people, pointers and followed agents that one frame shows, each within its limit.
#[derive(Default)]
pub struct Presence {
    /// The people with a name who came first.
    pub people: Vec<Profile>,
    /// The pointers, each as a person's id, x and y.
    pub pointers: Vec<(u32, i64, i64)>,
    pub followed: Vec<u64>,
}

impl Presence {
    /// Selects from `people`, who are in the order of their arrival.
    pub fn of<'a>(people: impl Iterator<Item = &'a Person> + Clone, is_locked: bool) -> Self {
        let drawing = people.clone().filter(|person| !(is_locked && person.is_guest));
        let pointers = drawing.filter_map(|person| person.pointer.map(|(x, y)| (person.profile.id, x, y)));
        let named = people.clone().map(|person| &person.profile).filter(|profile| !profile.name.is_empty());
        Self {
            people: named.take(LIMITS.listed_people).cloned().collect(),
            pointers: pointers.take(LIMITS.pointers).collect(),
            followed: people.filter_map(|person| person.follows).take(LIMITS.followed).collect(),
        }
    }
}

/// Returns those people that a [`Presence`] has room for.
pub fn shown_people<'a>(people: impl Iterator<Item = &'a Person>) -> Vec<Person> {
    let mut room = [LIMITS.listed_people, LIMITS.pointers, LIMITS.followed];
    let has_room = |person: &&Person| {
        let before = room;
        for (room, needs) in
            room.iter_mut().zip([!person.profile.name.is_empty(), person.pointer.is_some(), person.follows.is_some()])
        {
            *room = room.saturating_sub(needs.into());
        }
        room != before
    };
    people.filter(has_room).cloned().collect()
}
