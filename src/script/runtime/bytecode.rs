//! Our own modules as bytecode. Parsing them anew would be half of the time that a species takes to load.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use rquickjs::loader::Loader;
use rquickjs::loader::bundle::{Bundle, ScaBundleData};
use rquickjs::{Ctx, Module, WriteOptions};

use super::parts::JsModule;

/// Each module that this process has compiled. They are few, and are never freed.
static COMPILED: Mutex<BTreeMap<JsModule, Bundle<ScaBundleData<&[u8]>>>> = Mutex::new(BTreeMap::new());

/// Declares a module, after those that it imports.
pub fn declare<'js>(ctx: &Ctx<'js>, module @ (name, source): JsModule) -> rquickjs::Result<Module<'js>> {
    let mut compiled = COMPILED.lock();
    if let Some(bundle) = compiled.get_mut(&module) {
        return bundle.load(ctx, name, None);
    }
    let declared = Module::declare(ctx.clone(), name, source)?;
    let bytecode = &*declared.write(WriteOptions::default())?.leak();
    compiled.insert(module, Bundle(vec![(name, bytecode)].leak()));
    Ok(declared)
}
