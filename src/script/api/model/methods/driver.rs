//! The native functions that only `js/driver.js` and its modules call.

use rquickjs::convert::List;
use rquickjs::function::This;
use rquickjs::{Atom, Function, Object, Result, Value};

use super::agent::Newcomer;
use super::call::{Call, Method, in_words};
use crate::refusal::unknown;
use crate::script::api::model::advice::nearest;
use crate::script::api::model::bindings::Connected;
use crate::sim::custom::{Kinds, Slot};
use crate::sim::{Color, Point};

pub const FUNCTIONS: &[(&str, Method)] = &[
    ("connect", connect),
    ("unknown", refuse_name),
    ("nearest", nearest_name),
    ("color", |call| call.answer(color_of(&call.argument(0)).map(|color| format!("#{:06x}", color.0)))),
    ("arrive", arrive),
    ("bury", bury),
    ("askColors", ask_colors),
    ("beginStats", begin_stats),
    ("agentsIn", |call| call.js.agents_in(&call.argument(0).get::<Vec<Slot>>()?)),
    ("restoreAgents", restore_agents),
];

/// So many of the latest colors are remembered, since most species have few.
const KNOWN_COLORS: usize = 16;

/// Takes the species' prototypes, and the keys for the buried.
fn connect<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (ctx, species) = (&call.js.ctx, call.argument(0).get::<Vec<Object>>()?);
    let declaration = call.with(|session| Ok(session.board.declaration.clone()))?;
    if species.len() != declaration.species.len() {
        return Err(call.throw("static species must be the same list each time that the file runs."));
    }
    let interned = |(state, _): &(String, Color)| Ok(Atom::from_str(ctx.clone(), state)?.to_js_string()?.into_value());
    let states =
        declaration.layers.iter().map(|layer| layer.states.iter().map(interned).collect()).collect::<Result<_>>()?;
    let key = |index| Atom::from_value(ctx.clone(), &call.argument(index));
    let (id_key, cell_key) = (key(1)?, key(2)?);
    let _layouts = species.iter().map(|one| Object::new_proto(ctx.clone(), Some(one))).collect::<Result<_>>()?;
    call.js.model.get_or_init(|| Connected { species, _layouts, states, id_key, cell_key });
    call.answer(())
}

/// Throws that there is no parameter or layer of a name.
fn refuse_name<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (what, name): (String, String) = (call.argument(0).get()?, call.argument(1).get()?);
    call.with(|session| {
        let declaration = &session.board.declaration;
        let (params, layers) =
            (declaration.params.iter().map(|one| &one.name), declaration.layers.iter().map(|one| &one.name));
        let mut refusal =
            unknown(&what, &name, &if what == "layer" { Vec::from_iter(layers) } else { params.collect() });
        refusal.detail = refusal.detail.replace("Choose from: .", "The model declares none.");
        Err(refusal)
    })
}

/// Answers with the one of some names that a name is a slip of the keys for, if any.
fn nearest_name<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (name, known): (String, Vec<String>) = (call.argument(0).get()?, call.argument(1).get()?);
    call.answer(nearest(&name, known.iter().map(String::as_str)))
}

/// Reads a color as CSS writes it, or a `Color`.
fn color_of(value: &Value) -> Option<Color> {
    if let Some(color) = value.as_object() {
        return color.get::<_, Value>("rgb").ok()?.as_int().map(|rgb| Color(rgb as u32 & 0xffffff));
    }
    let [red, green, blue, _] = csscolorparser::parse(&value.as_string()?.to_string().ok()?).ok()?.to_rgba8();
    Some(Color(u32::from_be_bytes([0, red, green, blue])))
}

/// Puts an agent from a brush or a file on the board, unless its constructor has filled the cell.
fn arrive<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (id, at) = (call.whole(1)? as u64, Point { x: call.whole(2)? as u32, y: call.whole(3)? as u32 });
    let newcomer = Newcomer::read(call)?;
    if call.with(|session| Ok(session.board.has_room(at)))? { newcomer.add(call, Some(id), at) } else { call.null() }
}

fn bury<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let dead = call.with(|session| {
        session.acting = None;
        Ok(session.board.population.bury())
    })?;
    dead.iter().for_each(|(slot, body)| call.js.bury(*slot, body));
    call.answer(())
}

/// Calls `getColor()` of each agent whose species has one of these prototypes. If one gives no color, the answer is
/// that method and what it gave.
fn ask_colors<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (choosers, method) = (call.argument(0).get::<Vec<Object>>()?, Atom::from_str(call.js.ctx.clone(), "getColor")?);
    let kinds = Kinds(
        call.js.species().iter().rev().fold(0, |bits, species| bits << 1 | u64::from(choosers.contains(species))),
    );
    let slots = call.with(|session| {
        session.reader = Some("getColor");
        Ok(session.board.population.living(kinds))
    })?;
    let mut known = Vec::new();
    for slot in slots {
        call.with(|session| Ok(session.acting.replace(slot)))?;
        let agent = call.js.agent(slot);
        let get_color = agent.get::<_, Function>(method.clone())?;
        let answer: Value = get_color.call((This(agent),))?;
        let Some(color) = chosen_color(&answer, &mut known) else {
            return call.answer(List((get_color, in_words(&answer))));
        };
        call.with(|session| {
            session.board.population.set_color(slot, color);
            Ok(())
        })?;
    }
    call.answer(())
}

/// Reads an answer of `getColor()`, unless it is no color. With none at all, the agent has its species' color.
fn chosen_color<'js>(answer: &Value<'js>, known: &mut Vec<(Value<'js>, Color)>) -> Option<Option<Color>> {
    if answer.is_undefined() || answer.is_null() {
        return Some(None);
    }
    if let Some(&(_, color)) = known.iter().find(|(text, _)| text == answer) {
        return Some(Some(color));
    }
    let color = color_of(answer)?;
    if answer.is_string() && known.len() < KNOWN_COLORS {
        known.push((answer.clone(), color));
    }
    Some(Some(color))
}

fn begin_stats<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    call.answer(call.with(|session| {
        (session.reader, session.acting) = (Some("stats"), None);
        Ok(())
    })?)
}

/// Makes an object without fields for each agent of a restored board, and answers with them, oldest first.
fn restore_agents<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let create: Function = call.js.ctx.globals().get::<_, Object>("Object")?.get("create")?;
    let slots = call.with(|session| Ok(session.board.population.slots().to_vec()))?;
    for &slot in &slots {
        let species = call.with(|session| Ok(session.board.population.body(slot).species))?;
        call.js.bind(slot, create.call((call.js.species()[usize::from(species)].clone(),))?);
    }
    call.js.agents_in(&slots)
}
