//! The JavaScript values that stand for things on a model's board: its agents, its species and its states.
//!
//! An agent is an ordinary object. The board's slot for it is found by the object's address, so a script has no handle
//! that it could copy or forge.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;

use foldhash::fast::FixedState;
use rquickjs::{Array, Atom, Ctx, Object, Result, Value};

use crate::limits::LIMITS;
use crate::sim::Point;
use crate::sim::custom::{Body, Kinds, Slot};

/// The bits that a packed place has for each of `x` and `y`.
const SIDE_BITS: u32 = 12;
const _: () = assert!(LIMITS.model_side <= 1 << SIDE_BITS);

/// Returns a place as one number, for the loops that `lang/js/packing.rs` finds. Those are the very lowest whole
/// numbers, so a number that is given for a place by mistake is still refused.
#[inline]
fn packed(at: Point) -> i32 {
    i32::MIN + (at.y << SIDE_BITS | at.x) as i32
}

/// Reads a value that [`packed`] has made.
#[inline]
pub fn unpacked(value: &Value) -> Option<Point> {
    let bits = value.as_int()?.abs_diff(i32::MIN);
    (bits < 1 << (2 * SIDE_BITS)).then_some(Point { x: bits % (1 << SIDE_BITS), y: bits >> SIDE_BITS })
}

/// The values that native methods need. They must be dropped before their runtime, which cannot see them.
pub struct Bindings<'js> {
    pub ctx: Ctx<'js>,
    pub x: Atom<'js>,
    pub y: Atom<'js>,
    pub step: Atom<'js>,
    pub model: OnceCell<Connected<'js>>,
    /// Each slot's agent, and the reverse.
    agents: RefCell<Vec<Option<Object<'js>>>>,
    slots: RefCell<HashMap<Value<'js>, Slot, FixedState>>,
    /// The slot of the agent whose turn it is. Most calls are about that one, which so takes no search.
    pub likely: Cell<Slot>,
    /// Objects with the first fields of a place. While they live, the interpreter need not lay each place out anew.
    _layouts: [Object<'js>; 3],
    /// The classes that have been asked for, each with the species that descend from it.
    kinds: RefCell<Vec<(Value<'js>, Kinds)>>,
}

/// The values that are known once the model's class is.
pub struct Connected<'js> {
    /// Each species' prototype.
    pub species: Vec<Object<'js>>,
    /// An object without fields of each species. While it lives, the interpreter need not lay each newborn out anew.
    pub _layouts: Vec<Object<'js>>,
    /// The names of each layer's states. They are interned, and so are the very texts that a script spells out.
    pub states: Vec<Vec<Value<'js>>>,
    /// The keys under which a buried agent keeps its id and its cell.
    pub id_key: Atom<'js>,
    pub cell_key: Atom<'js>,
}

impl<'js> Bindings<'js> {
    pub fn new(ctx: &Ctx<'js>) -> Result<Self> {
        let atom = |name| Atom::from_str(ctx.clone(), name);
        let with = |fields: &[&str]| {
            let object = Object::new(ctx.clone())?;
            fields.iter().try_for_each(|&field| object.set(field, 0)).map(|()| object)
        };
        let (_layouts, (model, agents, slots, likely, kinds)) =
            ([with(&[])?, with(&["x"])?, with(&["x", "y"])?], Default::default());
        let (x, y, step) = (atom("x")?, atom("y")?, atom("step")?);
        Ok(Self { ctx: ctx.clone(), x, y, step, model, agents, slots, likely, _layouts, kinds })
    }

    pub fn species(&self) -> &[Object<'js>] {
        self.model.get().map_or(&[], |model| &model.species)
    }

    #[inline(always)]
    pub fn slot_of(&self, value: &Value<'js>) -> Option<Slot> {
        let likely = self.likely.get();
        let is_likely =
            matches!(self.agents.borrow().get(likely as usize), Some(Some(agent)) if agent.as_value() == value);
        if is_likely { Some(likely) } else { self.slots.borrow().get(value).copied() }
    }

    #[inline(always)]
    pub fn agent(&self, slot: Slot) -> Object<'js> {
        self.agents.borrow()[slot as usize].clone().expect("a slot in use has its agent")
    }

    pub fn bind(&self, slot: Slot, agent: Object<'js>) {
        self.slots.borrow_mut().insert(agent.clone().into_value(), slot);
        let mut agents = self.agents.borrow_mut();
        let length = agents.len().max(slot as usize + 1);
        agents.resize(length, None);
        agents[slot as usize] = Some(agent);
    }

    /// Forgets a dead agent. Something may still refer to it, so it keeps its id and its cell itself.
    pub fn bury(&self, slot: Slot, body: &Body) {
        let Some((agent, model)) = self.agents.borrow_mut()[slot as usize].take().zip(self.model.get()) else { return };
        self.slots.borrow_mut().remove(agent.as_value());
        let kept = agent.set(model.id_key.clone(), body.id as f64);
        if kept.and_then(|()| agent.set(model.cell_key.clone(), body.at.y << 16 | body.at.x)).is_err() {
            // A frozen agent keeps nothing.
            self.ctx.catch();
        }
    }

    /// Returns the id and the last cell of a buried agent.
    pub fn buried(&self, value: &Value<'js>) -> Option<(f64, Point)> {
        let (agent, model) = value.as_object().zip(self.model.get())?;
        let [id, cell] =
            [&model.id_key, &model.cell_key].map(|key| agent.get::<_, Value>(key.clone()).ok()?.as_number());
        id.zip(cell).map(|(id, cell)| (id, Point { x: cell as u32 & 0xffff, y: cell as u32 >> 16 }))
    }

    /// Returns the species that are or descend from a class.
    #[inline(always)]
    pub fn kinds_of(&self, class: &Value<'js>) -> Result<Kinds> {
        if let Some(&(_, kinds)) = self.kinds.borrow().iter().find(|(known, _)| known == class) {
            return Ok(kinds);
        }
        let Some(function) = class.as_function() else { return Ok(Kinds(0)) };
        let wanted = function.get::<_, Value>("prototype")?;
        let descends = |species: &Object<'js>| {
            std::iter::successors(Some(species.clone()), Object::get_prototype)
                .any(|ancestor| *ancestor.as_value() == wanted)
        };
        let kinds =
            Kinds(self.species().iter().rev().fold(0, |bits, species| bits << 1 | u64::from(descends(species))));
        self.kinds.borrow_mut().extend((kinds != Kinds(0)).then(|| (class.clone(), kinds)));
        Ok(kinds)
    }

    #[inline(always)]
    pub fn place(&self, at: Point) -> Result<Value<'js>> {
        let place = Object::new(self.ctx.clone())?;
        place.set(self.x.clone(), at.x as i32)?;
        place.set(self.y.clone(), at.y as i32)?;
        Ok(place.into_value())
    }

    #[inline(always)]
    pub fn places(&self, cells: impl IntoIterator<Item = Point>) -> Result<Value<'js>> {
        let array = Array::new(self.ctx.clone())?;
        cells.into_iter().enumerate().try_for_each(|(index, at)| array.set(index, self.place(at)?))?;
        Ok(array.into_value())
    }

    /// As [`Self::places`], for a loop that only hands them back. See [`packed`].
    #[inline(always)]
    pub fn packed_places(&self, cells: impl IntoIterator<Item = Point>) -> Result<Value<'js>> {
        let array = Array::new(self.ctx.clone())?;
        cells.into_iter().enumerate().try_for_each(|(index, at)| array.set(index, packed(at)))?;
        Ok(array.into_value())
    }

    #[inline(always)]
    pub fn agents_in(&self, slots: &[Slot]) -> Result<Value<'js>> {
        let array = Array::new(self.ctx.clone())?;
        slots.iter().enumerate().try_for_each(|(index, &slot)| array.set(index, self.agent(slot)))?;
        Ok(array.into_value())
    }
}
