//! What the pages of one world are told of one another: names, pointers, and the agents that they follow.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::limits::LIMITS;

#[derive(Clone, Default, Serialize)]
pub struct Person {
    /// Its page picks it, to know itself by.
    pub id: u32,
    pub name: String,
    pub role: &'static str,
    #[serde(skip)]
    pub is_guest: bool,
    /// The cell that it is drawing on.
    #[serde(skip)]
    pub pointer: Option<(u16, u16)>,
    #[serde(skip)]
    pub follows: Option<u64>,
}

#[derive(Default)]
pub struct Presence {
    /// Those who came first.
    pub people: Vec<Person>,
    /// A person's id, x and y.
    pub pointers: Vec<(u32, u16, u16)>,
    pub followed: Vec<u64>,
}

impl Presence {
    /// `people` are in the order of their arrival.
    pub fn of(people: &BTreeMap<u64, Person>, is_locked: bool) -> Self {
        let drawing = people.values().filter(|person| !(is_locked && person.is_guest));
        let pointers = drawing.filter_map(|person| person.pointer.map(|(x, y)| (person.id, x, y)));
        Self {
            people: people
                .values()
                .filter(|person| !person.name.is_empty())
                .take(LIMITS.listed_people)
                .cloned()
                .collect(),
            pointers: pointers.take(LIMITS.pointers).collect(),
            followed: people.values().filter_map(|person| person.follows).take(LIMITS.followed).collect(),
        }
    }
}
