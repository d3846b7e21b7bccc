//! The methods and the fields of `Model`, and those of `Random` that are native.

use rquickjs::function::This;
use rquickjs::{Object, Result, Value};
use smallvec::SmallVec;

use super::agent::{Newcomer, agents_on};
use super::call::{Call, Method};
use crate::refusal;
use crate::script::api::model::session::{Session, refuse};
use crate::sim::Point;
use crate::sim::custom::Slot;

pub const METHODS: &[(&str, Method)] = &[
    ("add", add),
    ("agents", |call| call.js.agents_in(&living(call)?)),
    ("count", count),
    ("at", |call| agents_on(call, call.cell(0)?, 1, None)),
    ("stepAll", step_all),
    ("cells", cells),
    ("randomCell", |call| call.js.place(call.with(random_cell)?)),
    ("randomEmptyCell", |call| place_or_null(call, call.with(random_empty_cell)?)),
    ("around", |call| call.js.places(around(call)?)),
    ("$aroundPacked", |call| call.js.packed_places(around(call)?)),
    ("isInside", |call| call.answer(wrapped(call)?.is_some())),
    ("wrap", |call| place_or_null(call, wrapped(call)?)),
    ("distance", distance),
    ("stop", stop),
];

pub const FIELDS: &[(&str, Method)] = &[
    ("tick", |call| call.answer(call.with(|session| Ok(session.board.tick as f64))?)),
    ("width", |call| call.answer(call.with(|session| Ok(session.board.shape().width))?)),
    ("height", |call| call.answer(call.with(|session| Ok(session.board.shape().height))?)),
];

pub const RANDOM: &[(&str, Method)] = &[
    ("random", |call| call.answer(call.with(|session| Ok(session.random()?.fraction()))?)),
    ("int", random_int),
    ("chance", chance),
];

/// `stepAll()` fetches so many agents before it steps them. They lie all over the memory, and the waits for them overlap.
const AGENTS_AT_ONCE: usize = 16;

fn add<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let place = call.optional(1).map(|place| call.cell_of(&place)).transpose()?;
    let newcomer = Newcomer::read(call)?;
    let at = call.change(|session| match place {
        Some(at) if session.board.has_room(at) => Ok(at),
        Some(at) => refuse(format!("{at} has an agent already. Pick an empty cell, or give the board crowds: true.")),
        None if session.board.declaration.board.crowds => random_cell(session),
        None => random_empty_cell(session)?.map_or_else(
            || refuse("The board is full. Add fewer agents, or make it larger, or give it crowds: true."),
            Ok,
        ),
    })?;
    newcomer.add(call, None, at)
}

fn living(call: &Call) -> Result<Vec<Slot>> {
    let kinds = call.kinds(0)?;
    call.with(|session| {
        session.spend(session.board.population.slots().len()).map(|()| session.board.population.living(kinds))
    })
}

fn count<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let kinds = call.kinds(0)?;
    call.answer(call.with(|session| Ok(session.board.population.count(kinds) as u32))?)
}

fn step_all<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let mut slots = living(call)?;
    let caller = call.change(|session| {
        session.rng.shuffle(&mut slots);
        Ok(session.acting)
    })?;
    for batch in slots.chunks(AGENTS_AT_ONCE) {
        let mut agents = SmallVec::<[Object; AGENTS_AT_ONCE]>::from_iter(batch.iter().map(|&slot| call.js.agent(slot)));
        batch.iter().zip(agents.drain(..)).try_for_each(|(&slot, agent)| step_one(call, slot, agent))?;
    }
    call.with(|session| Ok(std::mem::replace(&mut session.acting, caller)))?;
    call.answer(())
}

/// Calls an agent's `step()`, unless it has died.
#[inline(always)]
fn step_one<'js>(call: &Call<'_, 'js>, slot: Slot, agent: Object<'js>) -> Result<()> {
    // After an error, the agent stays the acting one, and so is named.
    let is_alive = call.with(|session| {
        session.acting = Some(slot);
        Ok(session.board.population.body(slot).alive)
    })?;
    if !is_alive {
        return Ok(());
    }
    call.js.likely.set(slot);
    let step = agent.get::<_, Value>(call.js.step.clone())?;
    let hidden = || call.throw("The field step hides the method step(). Rename the field.");
    step.as_function().ok_or_else(hidden)?.call((This(agent),))
}

fn cells<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let shape = call.with(|session| session.spend(session.board.shape().cells()).map(|()| session.board.shape()))?;
    call.js.places(shape.points())
}

fn random_cell(session: &mut Session) -> refusal::Result<Point> {
    let shape = session.board.shape();
    Ok(shape.point(session.random()?.below(shape.cells())))
}

fn random_empty_cell(session: &mut Session) -> refusal::Result<Option<Point>> {
    session.random()?;
    Ok(session.board.population.random_empty_cell(session.board.shape(), &mut session.rng))
}

fn place_or_null<'js>(call: &Call<'_, 'js>, cell: Option<Point>) -> Result<Value<'js>> {
    cell.map_or_else(|| call.null(), |at| call.js.place(at))
}

#[inline(always)]
fn around(call: &Call) -> Result<SmallVec<[Point; 8]>> {
    let (from, radius, mut cells) = (call.cell(0)?, call.radius(1)?, SmallVec::new());
    call.with(|session| {
        session.board.near.around(from, radius, |at| cells.push(at));
        session.spend(cells.len())
    })?;
    Ok(cells)
}

fn wrapped(call: &Call) -> Result<Option<Point>> {
    let (x, y) = call.coordinates(&call.argument(0))?;
    call.with(|session| Ok(session.board.near.cell_at(x, y)))
}

fn distance<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (one, other) = (call.cell(0)?, call.cell(1)?);
    call.answer(call.with(|session| Ok(session.board.near.distance(one, other)))?)
}

fn stop<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    call.with(|session| Ok(std::mem::replace(&mut session.board.has_stopped, true)))?;
    call.answer(())
}

fn random_int<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (low, high) = (call.whole(0)?, call.whole(1)?);
    if low > high {
        return Err(call.throw(&format!("Random.int() takes the lowest number first, and {low} is above {high}.")));
    }
    let drawn = call.with(|session| Ok(low + session.random()?.below_u64((high - low + 1) as u64) as i64))?;
    Ok(Value::new_number(call.js.ctx.clone(), drawn as f64))
}

fn chance<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let chance = call.number(0)?;
    call.answer(call.with(|session| Ok(session.random()?.chance(chance)))?)
}
