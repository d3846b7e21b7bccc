//! What a model's native methods work on during one call of its program.

use std::cell::RefCell;

use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::custom::{Board, Slot};
use crate::sim::{EventKind, EventLog, Observer, Point, Rng, Subject, bearing};

scoped_tls::scoped_thread_local! {
    /// The session of the call that is under way. There is none during a save.
    pub static SESSION: RefCell<Session>
}

pub const OVERRUN: &str = "It went over its budget of steps or time. Is there a loop that never ends?";
/// So many cells or agents that a native method visits count as one step.
const VISITS_PER_STEP: u64 = 4;

/// A board, with all else that a call may use up or change.
pub struct Session {
    pub board: Board,
    pub rng: Rng,
    pub log: Option<EventLog>,
    /// The method that is running, if it may only read.
    pub reader: Option<&'static str>,
    /// The agent whose method is running.
    pub acting: Option<Slot>,
    /// The budget of steps, and how many cells and agents native methods have visited.
    steps: u64,
    visits: u64,
}

#[cold]
pub fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Code::BadScript.because(message))
}

/// Refuses what a method that may only read has tried.
#[cold]
fn forbid<T>(method: &str, rule: &str) -> Result<T> {
    refuse(format!("{method}() {rule}"))
}

impl Session {
    pub fn new(board: Board, rng: Rng, steps: u64) -> Self {
        Self { board, rng, log: None, reader: None, acting: None, steps, visits: 0 }
    }

    /// Counts native work against the budget. The interpreter would take a whole layer's for one step.
    #[inline]
    pub fn spend(&mut self, visits: usize) -> Result<()> {
        self.visits += visits as u64;
        if self.visits / VISITS_PER_STEP > self.steps { refuse(OVERRUN) } else { Ok(()) }
    }

    /// Refuses to go on in a method that may only read.
    #[inline]
    pub fn may_change(&self) -> Result<()> {
        self.reader.map_or(Ok(()), |method| forbid(method, "may only read the world. Make this change in step()."))
    }

    /// Returns the world's random numbers, unless the method that is running may only read.
    #[inline]
    pub fn random(&mut self) -> Result<&mut Rng> {
        match self.reader {
            Some(method) => forbid(method, "may draw no random number. Draw it in step(), and keep it in a field."),
            None => Ok(&mut self.rng),
        }
    }

    /// Picks one of the cells next to this one that an agent may enter.
    #[inline]
    pub fn free_neighbor(&mut self, from: Point) -> Result<Option<Point>> {
        let near = self.board.near;
        if self.board.declaration.board.crowds && near.shape.is_inner(from) {
            return Ok(self.random()?.pick(near.next_door()).and_then(|offset| near.shape.beside(from, offset)));
        }
        let (mut free, mut count) = ([from; 8], 0);
        near.around(from, 1, |at| {
            free[count] = at;
            count += usize::from(self.board.has_room(at));
        });
        Ok(self.random()?.pick(&free[..count]))
    }

    /// Puts a new agent on a cell that has room.
    pub fn add(&mut self, id: u64, species: u8, at: Point) -> Result<Slot> {
        let population = &mut self.board.population;
        if population.living_count() >= LIMITS.model_agents || population.slots().len() >= 2 * LIMITS.model_agents {
            return refuse(format!("A model may have at most {} agents.", LIMITS.model_agents));
        }
        let slot = population.add(id, species, at);
        self.tell(slot, EventKind::BIRTH, || "was added".to_owned());
        if let Some((log, parent)) = self.log.as_mut().zip(self.acting) {
            log.see_birth(|| (id, self.board.population.body(parent).id));
        }
        Ok(slot)
    }

    /// Moves a living agent, and says whether it is on that cell now.
    #[inline]
    pub fn move_to(&mut self, slot: Slot, to: Point) -> bool {
        let from = self.board.population.body(slot).at;
        if from == to || !self.board.has_room(to) {
            return from == to;
        }
        self.board.population.move_to(slot, to);
        let near = self.board.near;
        let is_step = move || near.distance(from, to) == 1;
        self.tell(slot, EventKind::MOVE, || {
            if is_step() { format!("went {}", bearing(from, to)) } else { format!("came from {from}") }
        });
        true
    }

    pub fn kill(&mut self, slot: Slot) {
        self.board.population.kill(slot);
        let killer =
            self.acting.filter(|&acting| acting != slot && self.log.is_some()).map(|acting| self.subject(acting));
        self.tell(slot, EventKind::DEATH, || {
            killer.map_or("died".to_owned(), |by| format!("died in the step of {} {}", by.species, by.id))
        });
    }

    pub fn subject(&self, slot: Slot) -> Subject {
        let body = self.board.population.body(slot);
        Subject {
            id: body.id,
            species: self.board.declaration.species[usize::from(body.species)].name.clone().into(),
            at: body.at,
        }
    }

    #[inline]
    fn tell(&mut self, slot: Slot, kind: EventKind, what: impl FnOnce() -> String) {
        let subject = self.log.is_some().then(|| self.subject(slot));
        if let Some((log, subject)) = self.log.as_mut().zip(subject) {
            log.see(kind, || subject, what);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn native_work_uses_the_budget_up() {
        let mut session = Session::new(Board::default(), Rng::new(1), 10);
        assert_eq!([30, 10, 4].map(|visits| session.spend(visits).is_ok()), [true, true, false]);
    }
}
