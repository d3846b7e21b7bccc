//! The native methods of a model, its agents and its layers. With these, the interpreter runs only the author's own lines.

mod agent;
mod call;
mod driver;
mod layer;
mod model;

use std::cell::Cell;
use std::rc::{Rc, Weak};

use call::{Method, Native};
use rquickjs::{Ctx, Function, Object, Result};

use super::bindings::Bindings;

/// Returns the name of every method of a model, an agent, a layer and `Random` that is native.
pub fn names() -> impl Iterator<Item = &'static str> {
    [model::METHODS, agent::METHODS, layer::METHODS, model::RANDOM].into_iter().flatten().map(|&(name, _)| name)
}

/// Adds all that the modules in `js/` use of `host`.
pub fn add_natives<'js>(ctx: &Ctx<'js>, host: &Object<'js>) -> Result<()> {
    let owner = Rc::new(Bindings::new(ctx)?);
    let bindings = Rc::downgrade(&owner);
    fill(host, driver::FUNCTIONS, &bindings, 0)?;
    for (name, methods) in [
        ("model", model::METHODS),
        ("modelFields", model::FIELDS),
        ("agent", agent::METHODS),
        ("agentFields", agent::FIELDS),
        ("random", model::RANDOM),
    ] {
        host.set(name, fill(&Object::new(ctx.clone())?, methods, &bindings, 0)?)?;
    }
    host.get::<_, Object>("math")?.set("random", host.get::<_, Object>("random")?.get::<_, Function>("random")?)?;
    let layer_at = move |ctx: Ctx<'js>, index: usize| fill(&Object::new(ctx)?, layer::METHODS, &bindings, index);
    host.set("layer", Function::new(ctx.clone(), layer_at))?;
    let owner = Cell::new(Some(owner));
    host.set("release", Function::new(ctx.clone(), move || drop(owner.take())))
}

/// Gives an object these methods, and returns it.
fn fill<'js>(
    object: &Object<'js>,
    methods: &[(&'static str, Method)],
    bindings: &Weak<Bindings<'js>>,
    layer: usize,
) -> Result<Object<'js>> {
    for &(name, method) in methods {
        let native = Native { bindings: bindings.clone(), name: written_as(name), method, layer };
        object.set(name, Function::new(object.ctx().clone(), native)?.with_name(name)?)?;
    }
    Ok(object.clone())
}

/// Returns the name that an author wrote, where rewriting has put a quicker twin such as `$aroundPacked` in its place.
fn written_as(name: &str) -> &str {
    name.strip_prefix('$').map_or(name, |twin| twin.trim_end_matches("Length").trim_end_matches("Packed"))
}
