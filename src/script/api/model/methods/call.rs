//! One call of a native method: its arguments, checked in words that an author can act on, and its answer.

use std::cell::RefCell;
use std::rc::Weak;

use rquickjs::function::{IntoJsFunc, ParamRequirement, Params};
use rquickjs::{Coerced, Ctx, Exception, FromJs, IntoJs, Object, Result, Value};

use crate::refusal::{self, Refusal, quoted};
use crate::script::api::model::bindings::{Bindings, unpacked};
use crate::script::api::model::session::{SESSION, Session, refuse};
use crate::sim::Point;
use crate::sim::custom::Kinds;

/// What a native method does.
pub type Method = for<'js> fn(&Call<'_, 'js>) -> Result<Value<'js>>;

/// A native method as a function of JavaScript.
pub struct Native<'js> {
    pub bindings: Weak<Bindings<'js>>,
    /// The name by which authors know it.
    pub name: &'static str,
    pub method: Method,
    /// The index of its layer, if it is a layer's.
    pub layer: usize,
}

impl<'js> IntoJsFunc<'js, ()> for Native<'js> {
    fn param_requirements() -> ParamRequirement {
        ParamRequirement::any()
    }

    #[inline(always)]
    fn call(&self, params: Params<'_, 'js>) -> Result<Value<'js>> {
        let Some(js) = self.bindings.upgrade() else { return Err(rquickjs::Error::Unknown) };
        let (params, name, layer) = (&params, self.name, self.layer);
        if SESSION.is_set() {
            SESSION.with(|session| (self.method)(&Call { js: &js, session: Some(session), params, name, layer }))
        } else {
            (self.method)(&Call { js: &js, session: None, params, name, layer })
        }
    }
}

/// A call that is under way.
///
/// Reading an argument may run a script's getter, so the session is borrowed only in between. The helpers are always
/// inlined, since passing their large results around would cost as much as their work.
pub struct Call<'a, 'js> {
    pub js: &'a Bindings<'js>,
    session: Option<&'a RefCell<Session>>,
    params: &'a Params<'a, 'js>,
    name: &'static str,
    pub layer: usize,
}

impl<'js> Call<'_, 'js> {
    /// Works on the session. A refusal is thrown at the line that made the call.
    #[inline(always)]
    pub fn with<T>(&self, work: impl FnOnce(&mut Session) -> refusal::Result<T>) -> Result<T> {
        let Some(session) = self.session else { return Err(self.throw("The board is being saved.")) };
        let done = work(&mut session.borrow_mut());
        done.map_err(|why| self.refuse(why))
    }

    /// As [`Self::with`], for work that changes the world.
    #[inline(always)]
    pub fn change<T>(&self, work: impl FnOnce(&mut Session) -> refusal::Result<T>) -> Result<T> {
        self.with(|session| session.may_change().and_then(|()| work(session)))
    }

    #[inline(always)]
    pub fn answer(&self, value: impl IntoJs<'js>) -> Result<Value<'js>> {
        value.into_js(&self.js.ctx)
    }

    pub fn null(&self) -> Result<Value<'js>> {
        Ok(Value::new_null(self.js.ctx.clone()))
    }

    /// Throws an error at the line that made the call.
    #[cold]
    pub fn throw(&self, message: &str) -> rquickjs::Error {
        Exception::throw_message(&self.js.ctx, message)
    }

    #[cold]
    fn refuse(&self, why: Refusal) -> rquickjs::Error {
        self.throw(&why.detail)
    }

    /// Refuses an argument, and says what the method takes.
    #[cold]
    pub fn wrong(&self, wanted: &str, given: &Value<'js>) -> rquickjs::Error {
        self.throw(&format!("{}() takes {wanted}, not {}.", self.name, in_words(given)))
    }

    #[inline(always)]
    pub fn this(&self) -> Value<'js> {
        self.params.this()
    }

    #[inline(always)]
    pub fn argument(&self, index: usize) -> Value<'js> {
        self.params.arg(index).unwrap_or_else(|| Value::new_undefined(self.js.ctx.clone()))
    }

    /// Returns an argument, unless it is left out.
    #[inline(always)]
    pub fn optional(&self, index: usize) -> Option<Value<'js>> {
        self.params.arg(index).filter(|value| !value.is_undefined())
    }

    #[inline(always)]
    pub fn number(&self, index: usize) -> Result<f64> {
        let value = self.argument(index);
        value.as_number().filter(|number| !number.is_nan()).ok_or_else(|| self.wrong("a number", &value))
    }

    #[inline(always)]
    pub fn whole(&self, index: usize) -> Result<i64> {
        let value = self.argument(index);
        as_whole(&value).ok_or_else(|| self.wrong("whole numbers", &value))
    }

    /// Reads a number of steps, which is 1 if it is left out.
    #[inline(always)]
    pub fn radius(&self, index: usize) -> Result<u32> {
        let Some(value) = self.optional(index) else { return Ok(1) };
        let radius = value.as_number().filter(|&radius| radius >= 0.0);
        radius.map(|radius| radius as u32).ok_or_else(|| self.wrong("a radius of 0 or more", &value))
    }

    /// Reads a class, which stands for all species if it is left out.
    #[inline(always)]
    pub fn kinds(&self, index: usize) -> Result<Kinds> {
        let Some(class) = self.optional(index).filter(|class| !class.is_null()) else { return Ok(Kinds::ALL) };
        let kinds = self.js.kinds_of(&class)?;
        let is_empty_model = || class.is_function() && self.js.species().is_empty();
        if kinds == Kinds(0) && !is_empty_model() {
            Err(self.wrong("a class from static species, or one that they extend", &class))
        } else {
            Ok(kinds)
        }
    }

    /// Reads a place, which may lie outside the board.
    #[inline(always)]
    pub fn coordinates(&self, place: &Value<'js>) -> Result<(i64, i64)> {
        if let Some(at) = unpacked(place) {
            return Ok((at.x.into(), at.y.into()));
        }
        if let Some(slot) = self.js.slot_of(place) {
            return self
                .with(|session| Ok(session.board.population.body(slot).at))
                .map(|at| (at.x.into(), at.y.into()));
        }
        let object =
            place.as_object().ok_or_else(|| self.wrong("a place, such as { x: 3, y: 4 } or an agent", place))?;
        let Whole(x) = object.get(self.js.x.clone())?;
        let Whole(y) = object.get(self.js.y.clone())?;
        x.zip(y).ok_or_else(|| self.not_whole(object))
    }

    #[cold]
    fn not_whole(&self, place: &Object<'js>) -> rquickjs::Error {
        let [x, y] = ["x", "y"].map(|key| place.get(key).map(|value| in_words(&value)).unwrap_or_default());
        let name = self.name;
        self.throw(&format!("{name}() takes a place with whole x and y, not x: {x}, y: {y}."))
    }

    /// Reads a place as a cell of the board.
    #[inline(always)]
    pub fn cell_of(&self, place: &Value<'js>) -> Result<Point> {
        let (x, y) = self.coordinates(place)?;
        self.with(|session| session.board.near.cell_at(x, y).map_or_else(|| outside(x, y, session), Ok))
    }

    #[inline(always)]
    pub fn cell(&self, index: usize) -> Result<Point> {
        self.cell_of(&self.argument(index))
    }
}

#[cold]
fn outside<T>(x: i64, y: i64, session: &Session) -> refusal::Result<T> {
    let (width, height) = session.board.shape().size();
    refuse(format!(
        "({x}, {y}) is past the closed border of {width} x {height} cells. Ask the model's isInside(place) first."
    ))
}

/// A value that may be a whole number. It is quicker to hand around than a [`Value`].
struct Whole(Option<i64>);

impl<'js> FromJs<'js> for Whole {
    #[inline(always)]
    fn from_js(_: &Ctx<'js>, value: Value<'js>) -> Result<Self> {
        Ok(Self(as_whole(&value)))
    }
}

#[inline(always)]
fn as_whole(value: &Value) -> Option<i64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 9e15;
    value.as_int().map(i64::from).or_else(|| value.as_float().filter(is_whole).map(|number| number as i64))
}

/// Describes a value without running any of a script's code.
pub fn in_words(value: &Value) -> String {
    match value {
        _ if value.is_function() => "this function or class".to_owned(),
        _ if value.is_array() => "an array".to_owned(),
        _ if value.is_object() || value.is_symbol() => "an object".to_owned(),
        _ => value
            .get::<Coerced<String>>()
            .map_or_else(|_| "this".to_owned(), |text| if value.is_string() { quoted(&text) } else { text.0 }),
    }
}
