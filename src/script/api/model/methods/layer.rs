//! The methods of a layer. A value is a number here, which in a layer of states is the state's index.

use rquickjs::{Function, Result, Value};

use super::call::{Call, Method};
use crate::refusal::{self, unknown};
use crate::script::api::model::session::{Session, refuse};
use crate::sim::custom::{Layer, Numbers};
use crate::sim::{Point, Shape};

pub const METHODS: &[(&str, Method)] = &[
    ("get", get),
    ("set", set),
    ("fill", fill),
    ("update", update),
    ("count", count),
    ("cells", cells),
    ("countAround", count_around),
    ("replace", replace),
    ("add", |call| change_numbers(call, |number, amount| number + amount)),
    ("addAt", add_at),
    ("scale", |call| change_numbers(call, |number, factor| number * factor)),
    ("sum", |call| call.answer(sum(call)?.0)),
    ("mean", |call| sum(call).and_then(|(sum, shape)| call.answer(sum / shape.cells() as f64))),
    ("sumAround", sum_around),
    ("diffuse", diffuse),
];

/// Whole layers are worked on so quickly that so many cells count as one visit.
const CELLS_PER_VISIT: usize = 4;

/// Returns the names of the layer's states, which are none in a layer of numbers.
#[inline(always)]
fn states<'a, 'js>(call: &Call<'a, 'js>) -> &'a [Value<'js>] {
    call.js.model.get().map_or(&[], |model| &model.states[call.layer])
}

/// Reads a state's name or a number, whichever the layer holds.
#[inline(always)]
fn read<'js>(call: &Call<'_, 'js>, value: &Value<'js>) -> Result<f64> {
    let states = states(call);
    if states.is_empty() {
        return value
            .as_number()
            .filter(|number| !number.is_nan())
            .ok_or_else(|| call.wrong("a number in this layer", value));
    }
    if let Some(state) = states.iter().position(|state| state == value) {
        return Ok(state as f64);
    }
    state_by_name(call, value)
}

/// Reads a state's name that a script has put together, and that so is not the very text in [`states`].
#[cold]
fn state_by_name<'js>(call: &Call<'_, 'js>, value: &Value<'js>) -> Result<f64> {
    let name = value.as_string().ok_or_else(|| call.wrong("the name of a state in this layer", value))?.to_string()?;
    call.with(|session| {
        let names = Vec::from_iter(session.board.declaration.layers[call.layer].states.iter().map(|(state, _)| state));
        names
            .iter()
            .position(|&state| *state == name)
            .map(|state| state as f64)
            .ok_or_else(|| unknown("state", &name, &names))
    })
}

#[inline(always)]
fn write<'js>(call: &Call<'_, 'js>, value: f64) -> Value<'js> {
    states(call).get(usize::from(value as u8)).cloned().unwrap_or_else(|| Value::new_number(call.js.ctx.clone(), value))
}

/// Returns the layer, for work on all of its cells.
fn whole<'a>(call: &Call, session: &'a mut Session) -> refusal::Result<&'a mut Layer> {
    session.spend(session.board.shape().cells() / CELLS_PER_VISIT)?;
    Ok(&mut session.board.layers[call.layer])
}

fn numbers(layer: &mut Layer) -> refusal::Result<&mut Numbers> {
    if let Layer::Numbers(numbers) = layer {
        Ok(numbers)
    } else {
        refuse("This is for a layer of numbers, and this one has states.")
    }
}

fn finite(call: &Call, index: usize) -> Result<f64> {
    Some(call.number(index)?)
        .filter(|number| number.is_finite())
        .ok_or_else(|| call.wrong("a finite number", &call.argument(index)))
}

fn get<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let at = call.cell(0)?;
    Ok(write(call, call.with(|session| Ok(session.board.layers[call.layer].get(at)))?))
}

fn set<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    set_cell(call, call.cell(0)?, read(call, &call.argument(1))?)?;
    call.answer(())
}

#[inline(always)]
fn set_cell(call: &Call, at: Point, value: f64) -> Result<()> {
    call.change(|session| {
        session.board.layers[call.layer].set(at, value);
        Ok(())
    })
}

fn fill<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let given = call.argument(0);
    if let Some(value_at) = given.as_function() {
        for at in call.change(|session| Ok(session.board.shape()))?.points() {
            set_cell(call, at, read(call, &value_at.call((at.x, at.y))?)?)?;
        }
    } else {
        let value = read(call, &given)?;
        call.change(|session| whole(call, session).map(|layer| layer.fill(value)))?;
    }
    call.answer(())
}

/// Changes all cells at once, so that each new value is made from the old ones.
fn update<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let given = call.argument(0);
    let next: &Function =
        given.as_function().ok_or_else(|| call.wrong("a function, as in (value, place) => value", &given))?;
    let shape = call.change(|session| Ok(session.board.shape()))?;
    let next_at = |at: Point| {
        let old = call.with(|session| Ok(session.board.layers[call.layer].get(at)))?;
        read(call, &next.call((write(call, old), call.js.place(at)?))?)
    };
    let values = shape.points().map(next_at).collect::<Result<Vec<f64>>>()?;
    shape.points().zip(values).try_for_each(|(at, value)| set_cell(call, at, value))?;
    call.answer(())
}

fn count<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let value = read(call, &call.argument(0))?;
    call.answer(call.with(|session| {
        let layer = if states(call).is_empty() { whole(call, session)? } else { &mut session.board.layers[call.layer] };
        Ok(layer.count(value) as u32)
    })?)
}

fn cells<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let value = read(call, &call.argument(0))?;
    let (found, shape) = call.with(|session| {
        let found = whole(call, session)?.find(value);
        session.spend(found.len()).map(|()| (found, session.board.shape()))
    })?;
    call.js.places(found.into_iter().map(|cell| shape.point(cell)))
}

/// Answers with the sum of what `share` gives for each cell's value around a place.
#[inline(always)]
fn sum_of_neighbors<'js>(call: &Call<'_, 'js>, radius: u32, share: impl Fn(f64) -> f64) -> Result<Value<'js>> {
    let (from, mut sum) = (call.cell(0)?, 0.0);
    call.with(|session| {
        let (layer, mut visits) = (&session.board.layers[call.layer], 0);
        session.board.near.around(from, radius, |at| (sum, visits) = (sum + share(layer.get(at)), visits + 1));
        session.spend(visits)
    })?;
    Ok(Value::new_number(call.js.ctx.clone(), sum))
}

fn count_around<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let wanted = read(call, &call.argument(1))?;
    sum_of_neighbors(call, call.radius(2)?, |value| f64::from(value == wanted))
}

fn sum_around<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    call.with(|session| numbers(&mut session.board.layers[call.layer]).map(drop))?;
    sum_of_neighbors(call, call.radius(1)?, |value| value)
}

fn replace<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (from, to) = (read(call, &call.argument(0))?, read(call, &call.argument(1))?);
    call.answer(call.change(|session| whole(call, session).map(|layer| layer.replace(from, to)))?)
}

/// Combines every cell with the call's one argument.
fn change_numbers<'js>(call: &Call<'_, 'js>, combine: impl Fn(f64, f64) -> f64) -> Result<Value<'js>> {
    let given = finite(call, 0)?;
    call.answer(
        call.change(|session| {
            numbers(whole(call, session)?).map(|all| all.change_all(|number| combine(number, given)))
        })?,
    )
}

fn add_at<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (at, amount) = (call.cell(0)?, finite(call, 1)?);
    call.answer(call.change(|session| {
        let layer = &mut session.board.layers[call.layer];
        numbers(layer)?;
        layer.set(at, layer.get(at) + amount);
        Ok(())
    })?)
}

fn sum(call: &Call) -> Result<(f64, Shape)> {
    call.with(|session| Ok((numbers(whole(call, session)?)?.sum(), session.board.shape())))
}

fn diffuse<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let share = call.number(0)?;
    if !(0.0..=1.0).contains(&share) {
        return Err(call.wrong("a share from 0 to 1", &call.argument(0)));
    }
    call.answer(call.change(|session| {
        let near = session.board.near;
        session.spend(near.shape.cells())?;
        numbers(&mut session.board.layers[call.layer]).map(|all| all.diffuse(share, near))
    })?)
}
