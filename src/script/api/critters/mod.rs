//! The course's APIs for critters: what both games share, and a folder for each.

mod classic;
mod critter;
mod game;
mod hints;
mod infection;

use std::sync::Arc;

use critter::ScriptedCritter;
pub use game::{Game, game_of};

use crate::refusal::Result;
use crate::script::lang::js;
use crate::script::runtime::parts::JsModule;
use crate::script::runtime::report::Mistake;
use crate::script::runtime::runner::ScriptRunner;
use crate::script::runtime::sandbox::{Driver, Sandbox, ScriptError};
use crate::script::runtime::watchdog::Watchdog;
use crate::sim::critters::{Dormant, Interpreter, Program, Rules, Senses};
use crate::sim::language::Language;
use crate::sim::{AttributeValue, Attributes, Rng, SavedScript};

/// The modules that both games' `api.js` and `driver.js` import.
const GLOBALS_IMPORTS: &[JsModule] = &[("common.js", include_str!("js/common.js"))];
const DRIVER_IMPORTS: &[JsModule] = &[("species.js", include_str!("js/species.js"))];

/// A game that scripts can play.
pub trait Scriptable: Rules {
    const GAME: Game;

    /// Runs the species' constructor for the critter whose senses these are.
    fn construct(species: &ScriptedSpecies, attributes: &Attributes, me: &mut Senses<Self>);
    fn boxed(critter: ScriptedCritter) -> Box<Self::Critter>;
}

/// The [`Interpreter`] that runs users' critters on QuickJS, under a watchdog.
pub struct CritterInterpreter(pub Arc<Watchdog>);

impl<R: Scriptable> Interpreter<R> for CritterInterpreter {
    fn load(&self, saved: &SavedScript, critters: &[u64]) -> Result<Arc<dyn Program<R>>> {
        if self.0.mode().is_dormant {
            return Dormant.load(saved, critters);
        }
        Ok(Arc::new(ScriptedSpecies::load(&self.0, R::GAME, saved, critters)?))
    }
}

/// A user's species while it runs.
pub struct ScriptedSpecies {
    pub runner: ScriptRunner,
    /// What it was compiled to, if it is in Java.
    pub code: Option<Arc<str>>,
}

impl ScriptedSpecies {
    /// Compiles a script for a game, runs its top level, and restores its memory with these critters in their order.
    pub fn load(watchdog: &Arc<Watchdog>, game: Game, saved: &SavedScript, critters: &[u64]) -> Result<Self> {
        let (script, mut code) = (&saved.script, None);
        let compile = |sandbox: &Sandbox| {
            if script.code.is_none() && Language::of(&script.source) == Language::JavaScript {
                return js::compile(&script.source, game.advice(), sandbox);
            }
            let compiled = game.compile_java(script).map_err(ScriptError::Threw)?;
            code = Some(compiled.code.clone());
            Ok(compiled)
        };
        let runner = ScriptRunner::load(watchdog, game.api(), compile, saved, critters)?;
        Ok(Self { runner, code })
    }

    /// Makes a mistake at the line of a critter's method, or else says that its author wrote no such method.
    pub fn mistake_in(&self, id: u64, method: &str, message: &str) -> Mistake {
        let thrown = self.runner.between_turns(|driver| driver.call::<()>("throwAt", (id as f64, method)));
        match thrown.err().and_then(|mistake| mistake.line) {
            Some(line) => self.runner.located(Mistake::new(message, Some(line))),
            None => Mistake::new(format!("It has no {method}() of its own. {message}"), None),
        }
    }

    /// Runs the constructor. If it fails, the critter gives the default answers.
    fn construct(&self, id: u64, argument: Option<AttributeValue>, rng: &mut Rng) {
        let id = id as f64;
        let create = |driver: &Driver| match argument {
            None => driver.call::<()>("create", (id,)),
            Some(AttributeValue::Truth(truth)) => driver.call("create", (id, truth)),
            Some(AttributeValue::Whole(whole)) => driver.call("create", (id, whole)),
            Some(AttributeValue::Real(real)) => driver.call("create", (id, real)),
            Some(AttributeValue::Facing(facing)) => driver.call("create", (id, facing.name().to_uppercase())),
            Some(AttributeValue::Text(ref text)) => driver.call("create", (id, &**text)),
        };
        if self.runner.call("constructor", rng, create).is_none() {
            self.runner.tidy(|driver| driver.call("abandon", ()));
        }
    }
}

impl<R: Scriptable> Program<R> for ScriptedSpecies {
    fn create(self: Arc<Self>, attributes: &Attributes, me: &mut Senses<R>) -> Box<R::Critter> {
        // A species that was restored benched has no class and draws no random number, so this one must draw none
        // either.
        if self.runner.benched().is_none() {
            R::construct(&self, attributes, me);
        }
        Program::<R>::critter(self, me.id())
    }

    fn critter(self: Arc<Self>, id: u64) -> Box<R::Critter> {
        self.runner.count_agent();
        R::boxed(ScriptedCritter { species: self, id })
    }

    fn memory(&self, critters: &[u64]) -> Arc<str> {
        self.runner.memory(critters)
    }

    fn benched(&self) -> Option<String> {
        self.runner.benched()
    }

    fn code(&self) -> Option<Arc<str>> {
        self.code.clone()
    }
}
