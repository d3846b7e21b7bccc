//! One QuickJS runtime with a script in it. It counts steps, and turns whatever goes wrong into words.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rquickjs::context::intrinsic::{Eval, Json, MapSet, Promise, Proxy, RegExp, RegExpCompiler, TypedArrays};
use rquickjs::function::IntoArgs;
use rquickjs::{Coerced, Context, Ctx, FromJs, Function, Module, Object, Runtime, Value};

use super::bytecode;
use super::host::Host;
use super::parts::{Api, CodeOrigin};
use super::report::Mistake;
use super::watchdog::TimeAccount;
use crate::limits::LIMITS;
use crate::sim::Rng;

/// QuickJS interrupts a script once in this many steps, and only then is its budget checked.
pub const STEPS_PER_INTERRUPT: u64 = 10_000;
const FILE: &str = "critter.js";
/// The modules that every script has beside its API's two.
const MODULES: [(&str, &str); 7] = [
    ("host.js", include_str!("js/host.js")),
    ("color.js", include_str!("js/color.js")),
    ("show.js", include_str!("js/show.js")),
    ("realm.js", include_str!("js/realm.js")),
    ("shapes.js", include_str!("js/shapes.js")),
    ("memory.js", include_str!("js/memory.js")),
    ("runtime.js", include_str!("js/runtime.js")),
];

/// The parts of QuickJS that are turned on. Modules do not run without `Promise`, but neither it nor `eval` nor `Proxy` is
/// left among the globals.
type Intrinsics = (Eval, Promise, Proxy, Json, MapSet, RegExp, RegExpCompiler, TypedArrays);

/// Why a call did not return. Its lines are those of the code that ran, until [`Self::explained`].
pub enum ScriptError {
    Threw(Mistake),
    /// The script went over its budget of steps, and was stopped at this line.
    Overran(Option<u64>),
    /// When a script runs out of memory, or of stack, depends on the machine.
    OutOfMemory(Option<u64>),
    OutOfStack(Option<u64>),
}

impl ScriptError {
    /// Puts the error into the words and the lines of the source that the author wrote.
    pub fn explained(self, origin: &dyn CodeOrigin) -> Self {
        let source_line = |line: Option<u64>| line.and_then(|line| origin.source_line(line));
        match self {
            Self::Threw(Mistake { message, line }) => Self::Threw(origin.explain(&message, source_line(line))),
            Self::Overran(line) => Self::Overran(source_line(line)),
            Self::OutOfMemory(line) => Self::OutOfMemory(source_line(line)),
            Self::OutOfStack(line) => Self::OutOfStack(source_line(line)),
        }
    }

    pub fn located(self, origin: &dyn CodeOrigin) -> Self {
        if let Self::Threw(mistake) = self { Self::Threw(origin.located(mistake)) } else { self }
    }
}

/// The count of a sandbox's interrupts, shared with its interrupt handler.
#[derive(Default)]
struct Meter {
    interrupts: AtomicU64,
    /// The script is stopped when the count reaches this.
    last: AtomicU64,
    /// An account whose time stops the script too, once half of it is used.
    account: OnceLock<Arc<TimeAccount>>,
    /// Whether interrupts fall anywhere between the steps, and whether one of those has stopped the script.
    is_unaligned: AtomicBool,
    has_stopped_unaligned: AtomicBool,
}

impl Meter {
    /// Counts an interrupt, and says whether the script must stop.
    fn interrupt(&self) -> bool {
        if self.account.get().is_some_and(|account| account.is_half_used()) {
            self.last.store(0, Relaxed);
        }
        // A count that is not aligned may be one short.
        let is_unaligned = self.is_unaligned.load(Relaxed);
        let must_stop = self.interrupts.fetch_add(1, Relaxed) + 1 + u64::from(is_unaligned) >= self.last.load(Relaxed);
        self.has_stopped_unaligned.fetch_or(must_stop && is_unaligned, Relaxed);
        must_stop
    }
}

/// One QuickJS runtime, which holds one script and limits its steps, memory and stack.
pub struct Sandbox {
    context: Context,
    meter: Arc<Meter>,
    /// Tells the author's lines from those of a library. It is set with the globals.
    origin: OnceLock<Arc<dyn CodeOrigin>>,
    /// What `Math.random` draws from.
    pub rng: Arc<Mutex<Rng>>,
}

/// A handle for calling the exports of a game's `driver.js`. See [`Api::driver`].
pub struct Driver<'a, 'js>(&'a Ctx<'js>);

impl<'js> Driver<'_, 'js> {
    fn get<T: FromJs<'js>>(&self, name: &str) -> rquickjs::Result<T> {
        self.0.userdata::<Object>().ok_or(rquickjs::Error::Unknown)?.get(name)
    }

    pub fn call<T: FromJs<'js>>(&self, name: &str, arguments: impl IntoArgs<'js>) -> rquickjs::Result<T> {
        self.get::<Function>(name)?.call(arguments)
    }

    /// Calls the export `ask`. Nearly every call is to that one, so it is not looked up by its name.
    pub fn ask<T: FromJs<'js>>(&self, arguments: impl IntoArgs<'js>) -> rquickjs::Result<T> {
        self.0.userdata::<Function>().ok_or(rquickjs::Error::Unknown)?.call(arguments)
    }

    pub fn eval(&self, source: &str) -> rquickjs::Result<()> {
        self.0.eval(source)
    }

    fn fatal_error(&self) -> Option<Value<'js>> {
        self.get::<Object>("caught").ok()?.get::<_, Value>("fatal").ok().filter(|error| !error.is_undefined())
    }
}

impl Sandbox {
    pub fn new(seed: u64) -> rquickjs::Result<Self> {
        let (runtime, meter) = (Runtime::new()?, Arc::new(Meter::default()));
        runtime.set_max_stack_size(LIMITS.script_stack);
        let counter = meter.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || counter.interrupt())));
        let context = Context::custom::<Intrinsics>(&runtime)?;
        let rng = Arc::new(Mutex::new(Rng::new(seed)));
        Ok(Self { context, meter, origin: OnceLock::new(), rng })
    }

    /// Stops a call that has used half of this account's time, as if it had run out of steps. That tells its line, which
    /// the watchdog could not.
    pub fn stop_early_for(&self, account: &Arc<TimeAccount>) {
        self.meter.account.get_or_init(|| account.clone());
    }

    pub fn set_memory(&self, bytes: usize) {
        self.context.runtime().set_memory_limit(bytes);
    }

    /// Frees the cycles that a save leaves behind. In hundreds of runtimes they add up before any collects by itself.
    pub fn collect_garbage(&self) {
        self.context.runtime().run_gc();
    }

    /// Returns the bytes that it has taken. That takes a pass over all its objects.
    pub fn memory_used(&self) -> u64 {
        self.context.runtime().memory_usage().malloc_size.unsigned_abs()
    }

    /// Returns how many interrupts there have been.
    pub fn interrupts(&self) -> u64 {
        self.meter.interrupts.load(Relaxed)
    }

    /// Compiles code, and runs none of it.
    pub fn check_syntax(&self, code: &str) -> Result<(), ScriptError> {
        self.within(u64::MAX, |ctx| Module::declare(ctx.clone(), FILE, code).map(drop))
    }

    /// Sets up the globals that a script finds: the runtime's, and those of its game.
    pub fn install(&self, api: &Api, host: Host) -> Result<(), ScriptError> {
        self.origin.get_or_init(|| host.origin.clone());
        self.within(u64::MAX, |ctx| {
            let host = host.into_object(ctx, self.rng.clone())?;
            (api.add_natives)(ctx, &host)?;
            ctx.globals().set("host", host)?;
            let (below, above) = MODULES.split_at(2);
            for module in [below, api.globals_imports, &[("api.js", api.globals)], above, api.driver_imports].concat() {
                bytecode::declare(ctx, module)?;
            }
            let exports = evaluate(bytecode::declare(ctx, ("driver.js", api.driver))?)?;
            ctx.store_userdata(exports.get::<_, Function>("ask")?).map_err(|_| rquickjs::Error::Unknown)?;
            ctx.store_userdata(exports).map(drop).map_err(|_| rquickjs::Error::Unknown)
        })
    }

    /// Runs the top level, and returns the name of the species' class.
    pub fn start(&self, code: &str, interrupts: u64) -> Result<String, ScriptError> {
        self.run(interrupts, |driver| {
            let exports = evaluate(Module::declare(driver.0.clone(), FILE, code)?)?;
            self.allow(u64::MAX);
            driver.call("begin", (exports.get::<_, Value>("default")?,))
        })
    }

    /// Runs some work, and stops it at the `interrupts`-th interrupt from now.
    pub fn run<T>(&self, interrupts: u64, work: impl FnOnce(&Driver) -> rquickjs::Result<T>) -> Result<T, ScriptError> {
        self.within(interrupts, |ctx| work(&Driver(ctx)))
    }

    /// Runs idle code up to the next interrupt. Only from there on are steps counted alike in a restored runtime.
    ///
    /// With `is_counted`, returns how many steps that took.
    pub fn realign(&self, is_counted: bool) -> Option<u64> {
        self.meter.is_unaligned.store(false, Relaxed);
        self.allow(1);
        self.context.with(|ctx| {
            let driver = Driver(&ctx);
            let _stopped: rquickjs::Result<()> = driver.call(if is_counted { "count" } else { "spin" }, ());
            ctx.catch();
            let tally: Object = is_counted.then(|| driver.get("tally"))?.ok()?;
            tally.get("steps").ok().filter(|_| tally.set("steps", 0).is_ok())
        })
    }

    /// Goes on without [`Self::realign`]. A script is then stopped no later than it would have been, but not at a step that
    /// is the same in every runtime.
    pub fn skip_realigning(&self) {
        self.meter.is_unaligned.store(true, Relaxed);
    }

    /// Whether the script was ever stopped after [`Self::skip_realigning`].
    pub fn has_stopped_unaligned(&self) -> bool {
        self.meter.has_stopped_unaligned.load(Relaxed)
    }

    fn allow(&self, interrupts: u64) {
        self.meter.last.store(self.interrupts().saturating_add(interrupts), Relaxed);
    }

    fn within<T>(&self, interrupts: u64, work: impl FnOnce(&Ctx) -> rquickjs::Result<T>) -> Result<T, ScriptError> {
        self.allow(interrupts);
        self.context.with(|ctx| work(&ctx).map_err(|error| self.explain(&ctx, &error)))
    }

    /// Finds in a stack trace the line of the innermost call that the author wrote.
    fn line_in(&self, stack: &str) -> Option<u64> {
        let places = stack.split(FILE).skip(1).filter_map(|place| place.strip_prefix(':'));
        let mut lines =
            places.filter_map(|place| place.split(|symbol: char| !symbol.is_ascii_digit()).next()?.parse().ok());
        lines.find(|&line| self.origin.get().is_none_or(|origin| origin.source_line(line).is_some()))
    }

    fn explain(&self, ctx: &Ctx, error: &rquickjs::Error) -> ScriptError {
        let has_overrun = self.interrupts() >= self.meter.last.load(Relaxed);
        let thrown = match error {
            rquickjs::Error::Exception => ctx.catch(),
            rquickjs::Error::Allocation => Value::new_null(ctx.clone()),
            rquickjs::Error::InvalidString(_) => {
                return ScriptError::Threw(Mistake::new("This is not a text file.", None));
            }
            _ => return ScriptError::Threw(Mistake::new(error.to_string(), None)),
        };
        // Reading what was thrown may run the script's own getters.
        self.allow(2);
        let thrown = Driver(ctx).fatal_error().unwrap_or(thrown);
        let (message, line) = (message_of(&thrown), text_of(&thrown, "stack").and_then(|stack| self.line_in(&stack)));
        ctx.catch();
        // With no memory left for an error, null is thrown.
        if thrown.is_null() || message.ends_with(": out of memory") {
            return ScriptError::OutOfMemory(line);
        }
        if message.ends_with(": Maximum call stack size exceeded") || message.ends_with(": stack overflow") {
            return ScriptError::OutOfStack(line);
        }
        let message = message.chars().take(300).collect();
        if has_overrun { ScriptError::Overran(line) } else { ScriptError::Threw(Mistake { message, line }) }
    }
}

/// Runs a module, and returns its exports.
fn evaluate(module: Module) -> rquickjs::Result<Object> {
    let (module, done) = module.eval()?;
    done.result::<()>().unwrap_or(Err(rquickjs::Error::WouldBlock))?;
    module.namespace()
}

fn text_of(thrown: &Value, key: &str) -> Option<String> {
    thrown.as_object()?.get::<_, Option<String>>(key).ok().flatten().filter(|text| !text.is_empty())
}

fn message_of(thrown: &Value) -> String {
    let plain = || {
        thrown.get::<Coerced<String>>().map_or("It threw something".to_owned(), |text| format!("It threw {}", text.0))
    };
    match (text_of(thrown, "name"), text_of(thrown, "message")) {
        (Some(name), Some(message)) => format!("{name}: {message}"),
        (_, message) => message.unwrap_or_else(plain),
    }
}
