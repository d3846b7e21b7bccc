//! The methods and the fields of `Agent`.

use rquickjs::{Object, Result, Value};
use smallvec::SmallVec;

use super::call::{Call, Method};
use crate::sim::Point;
use crate::sim::custom::{Body, Slot};

pub const METHODS: &[(&str, Method)] = &[
    ("moveTo", move_to),
    ("moveBy", move_by),
    ("wander", wander),
    ("neighbors", neighbors),
    ("$neighborsLength", count_neighbors),
    ("here", here),
    ("spawn", spawn),
    ("die", die),
];

pub const FIELDS: &[(&str, Method)] = &[
    ("id", |call| call.answer(identity(call)?.map(|(id, _)| id))),
    ("x", |call| call.answer(identity(call)?.map(|(_, at)| at.x))),
    ("y", |call| call.answer(identity(call)?.map(|(_, at)| at.y))),
    ("alive", |call| call.answer(body(call)?.is_some_and(|(_, body)| body.alive))),
];

/// Returns what the board knows of the agent that is called, if anything.
#[inline(always)]
fn body(call: &Call) -> Result<Option<(Slot, Body)>> {
    let Some(slot) = call.js.slot_of(&call.this()) else { return Ok(None) };
    call.with(|session| Ok(Some((slot, *session.board.population.body(slot)))))
}

/// Returns the agent's id and cell, which it has from `add` on.
#[inline(always)]
fn identity(call: &Call) -> Result<Option<(f64, Point)>> {
    Ok(body(call)?.map(|(_, body)| (body.id as f64, body.at)).or_else(|| call.js.buried(&call.this())))
}

/// Returns the agent's cell, and its slot if it lives. The dead can still look around, and do not move.
#[inline(always)]
fn whereabouts(call: &Call) -> Result<(Option<Slot>, Point)> {
    if let Some((slot, body)) = body(call)?.filter(|(_, body)| body.alive) {
        return Ok((Some(slot), body.at));
    }
    match identity(call)? {
        Some(_) => Ok((None, call.cell_of(&call.this())?)),
        None => Err(call.throw("This agent is not on the board yet. Give it to the model's add() first.")),
    }
}

fn move_to<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let ((slot, _), to) = (whereabouts(call)?, call.cell(0)?);
    call.answer(call.change(|session| Ok(slot.is_some_and(|slot| session.move_to(slot, to))))?)
}

fn move_by<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let ((slot, from), east, south) = (whereabouts(call)?, call.whole(0)?, call.whole(1)?);
    call.answer(call.change(|session| {
        let to = session.board.near.cell_at(i64::from(from.x) + east, i64::from(from.y) + south);
        Ok(slot.zip(to).is_some_and(|(slot, to)| session.move_to(slot, to)))
    })?)
}

fn wander<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (Some(slot), from) = whereabouts(call)? else { return call.answer(false) };
    call.answer(call.change(|session| Ok(session.free_neighbor(from)?.is_some_and(|to| session.move_to(slot, to))))?)
}

fn neighbors<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let mut found = SmallVec::<[Slot; 32]>::new();
    visit_neighbors(call, |slot| found.push(slot))?;
    call.js.agents_in(&found)
}

#[inline(always)]
fn visit_neighbors(call: &Call, mut visit: impl FnMut(Slot)) -> Result<()> {
    let ((_, from), kinds, radius) = (whereabouts(call)?, call.kinds(0)?, call.radius(1)?);
    call.with(|session| {
        let (population, mut read) = (&session.board.population, 0);
        session.board.near.runs_around(from, radius, |y, run| read += population.visit_run(y, run, kinds, &mut visit));
        session.spend(read)
    })
}

/// Stands in for `neighbors(…).length`, and makes no array.
fn count_neighbors<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let mut count = 0;
    if call.with(|session| Ok(session.board.declaration.board.crowds))? {
        visit_neighbors(call, |_| count += 1)?;
        return call.answer(count as u32);
    }
    let ((_, from), kinds, radius) = (whereabouts(call)?, call.kinds(0)?, call.radius(1)?);
    call.with(|session| {
        let (population, mut read) = (&session.board.population, 0);
        session.board.near.runs_around(from, radius, |y, run| {
            read += run.len();
            count += population.count_run(y, run, kinds);
        });
        session.spend(read)
    })?;
    call.answer(count as u32)
}

fn here<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (own, at) = whereabouts(call)?;
    agents_on(call, at, 0, own)
}

/// Answers with the agents on a cell, but for one, that are of the kind in this argument.
pub fn agents_on<'js>(call: &Call<'_, 'js>, at: Point, kind: usize, except: Option<Slot>) -> Result<Value<'js>> {
    let (kinds, mut found) = (call.kinds(kind)?, SmallVec::<[Slot; 32]>::new());
    call.with(|session| {
        let population = &session.board.population;
        found.extend(population.on(at));
        let visits = found.len();
        found.retain(|slot| Some(*slot) != except && kinds.has(population.body(*slot).species));
        session.spend(visits)
    })?;
    call.js.agents_in(&found)
}

fn spawn<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let ((_, from), child) = (whereabouts(call)?, Newcomer::read(call)?);
    let cell =
        call.change(
            |session| if session.board.declaration.board.crowds { Ok(Some(from)) } else { session.free_neighbor(from) },
        )?;
    cell.map_or_else(|| call.null(), |at| child.add(call, None, at))
}

fn die<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (slot, _) = whereabouts(call)?;
    call.change(|session| Ok(slot.map(|slot| session.kill(slot))))?;
    call.answer(())
}

/// An agent that is about to be put on the board.
pub struct Newcomer<'js> {
    agent: Object<'js>,
    species: u8,
}

impl<'js> Newcomer<'js> {
    /// Reads a call's first argument.
    pub fn read(call: &Call<'_, 'js>) -> Result<Self> {
        let value = call.argument(0);
        let Some(agent) = value.as_object().filter(|_| !value.is_function()).cloned() else {
            return Err(call.wrong("a new agent, as in new Sheep()", &value));
        };
        let prototype = agent.get_prototype();
        let Some(species) = call.js.species().iter().position(|species| Some(species) == prototype.as_ref()) else {
            let class: Option<String> = agent.get::<_, Object>("constructor").and_then(|class| class.get("name")).ok();
            let class = class.unwrap_or_default();
            return Err(call.throw(&format!(
                "{class} is no species of this model. List its class in static species = [{class}]."
            )));
        };
        if call.js.slot_of(&value).is_some() {
            return Err(call.throw("This agent has been added already. Make a new one, or move it with moveTo()."));
        }
        Ok(Self { agent, species: species as u8 })
    }

    /// Puts it on a cell that has room, with a fresh id unless it is given one, and answers with it.
    pub fn add(self, call: &Call<'_, 'js>, id: Option<u64>, at: Point) -> Result<Value<'js>> {
        let slot = call.change(|session| {
            let id = id.unwrap_or_else(|| session.board.population.ids.fresh());
            session.add(id, self.species, at)
        })?;
        call.js.bind(slot, self.agent.clone());
        Ok(self.agent.into_value())
    }
}
