//! A model's file while it runs: each call within its budget, and what becomes of one that goes wrong.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use rquickjs::convert::List;

use super::API;
use super::advice::ADVICE;
use super::budget::Budget;
use super::session::{OVERRUN, SESSION, Session};
use crate::limits::{LIMITS, in_words};
use crate::script::lang::js;
use crate::script::runtime::host::Host;
use crate::script::runtime::parts::{CodeOrigin, Compiled};
use crate::script::runtime::report::Mistake;
use crate::script::runtime::runner::out_of_stack;
use crate::script::runtime::sandbox::{Driver, STEPS_PER_INTERRUPT, Sandbox, ScriptError};
use crate::script::runtime::watchdog::{TimeAccount, Watchdog};
use crate::sim::custom::{Arrival, Board, Program, REPORT, Slot, Task, is_usable_name};
use crate::sim::{AttributeValue, Attributes, Params, Rng, Subject};

/// More time than any call can have used.
const ALL_TIME: Duration = Duration::from_secs(24 * 60 * 60);

/// A model's file in its sandbox. A mistake in it ends the process, by way of the watchdog.
pub struct ModelProgram {
    sandbox: Sandbox,
    watchdog: Arc<Watchdog>,
    account: Arc<TimeAccount>,
    origin: Arc<dyn CodeOrigin>,
    /// Warnings about code that is allowed, but hardly meant.
    pub warnings: Vec<Mistake>,
}

impl ModelProgram {
    /// Compiles a source, and runs its top level with this seed.
    pub fn start(watchdog: &Arc<Watchdog>, source: &Arc<str>, seed: u64) -> Self {
        let (account, budget) = (TimeAccount::new(REPORT), Budget::new(&Board::default(), 0, watchdog.mode()));
        let fail = |error| -> ! { fail(watchdog, error, budget, None) };
        let sandbox = Sandbox::new(seed).unwrap_or_else(|_| fail(ScriptError::OutOfMemory(None)));
        account.settle(ALL_TIME, 2 * budget.time);
        let compiled = watchdog.charge(&account, || js::compile(source, &ADVICE, &sandbox));
        let Compiled { code, warnings, origin } = compiled.unwrap_or_else(|error| fail(error));
        sandbox.stop_early_for(&account);
        let host = Host { species: REPORT.to_owned(), watchdog: watchdog.clone(), origin: origin.clone() };
        let program = Self { sandbox, watchdog: watchdog.clone(), account, origin, warnings };
        // The top level sees no board, so that it makes the same objects whenever it runs.
        let session = RefCell::new(Session::new(Board::default(), Rng::new(seed), budget.steps));
        let top_level =
            || program.sandbox.install(&API, host).and_then(|()| program.sandbox.start(&code, interrupts(budget)));
        SESSION.set(&session, || program.within(budget, top_level)).unwrap_or_else(|error| fail(error));
        program
    }

    /// Lets the file's classes stand for the board's species and layers.
    pub fn connect(&self, board: &mut Board) {
        let layers = Vec::from_iter(board.declaration.layers.iter().map(|layer| layer.name.clone()));
        self.prepare(board, |driver| driver.call::<()>("connect", (layers,)));
    }

    /// Takes up the world that is on the board.
    pub fn restore(&self, board: &mut Board, memory: &str) {
        let budget = Budget::for_saving(board);
        self.on_board(board, &mut Rng::new(0), budget, |driver| driver.call::<()>("restore", (memory,)));
    }

    /// Does work that comes before any tick, with random numbers that are not the world's.
    pub fn prepare<T>(&self, board: &mut Board, work: impl FnOnce(&Driver) -> rquickjs::Result<T>) -> T {
        let budget = Budget::new(board, 0, self.watchdog.mode());
        self.on_board(board, &mut Rng::new(0), budget, work)
    }

    /// Does work in which native methods have the board and the random numbers.
    fn on_board<T>(
        &self,
        board: &mut Board,
        rng: &mut Rng,
        budget: Budget,
        work: impl FnOnce(&Driver) -> rquickjs::Result<T>,
    ) -> T {
        let session = RefCell::new(Session::new(std::mem::take(board), rng.clone(), budget.steps));
        let done = SESSION.set(&session, || self.within(budget, || self.sandbox.run(interrupts(budget), work)));
        let session = session.into_inner();
        let done = done.unwrap_or_else(|error| {
            fail(&self.watchdog, error, budget, session.acting.map(|slot| session.subject(slot)))
        });
        (*board, *rng) = (session.board, session.rng);
        done
    }

    /// Does work that only reads what the program remembers.
    fn read(&self, board: &Board, work: impl FnOnce(&Driver) -> rquickjs::Result<String>) -> String {
        let budget = Budget::for_saving(board);
        let done = self.within(budget, || self.sandbox.run(u64::MAX, work));
        done.unwrap_or_else(|error| fail(&self.watchdog, error, budget, None))
    }

    fn within<T>(&self, budget: Budget, work: impl FnOnce() -> Result<T, ScriptError>) -> Result<T, ScriptError> {
        self.account.settle(ALL_TIME, 2 * budget.time);
        self.sandbox.set_memory(budget.bytes);
        self.watchdog.charge(&self.account, work).map_err(|error| error.explained(&*self.origin))
    }
}

fn interrupts(budget: Budget) -> u64 {
    budget.steps / STEPS_PER_INTERRUPT + 1
}

/// Reports a mistake, with the agent that made it, and ends the process.
fn fail(watchdog: &Watchdog, error: ScriptError, budget: Budget, agent: Option<Subject>) -> ! {
    let mistake = match error {
        ScriptError::Threw(Mistake { message, line }) => Mistake::new(message.trim_start_matches("Error: "), line),
        ScriptError::Overran(line) => Mistake::new(OVERRUN, line),
        ScriptError::OutOfStack(line) => out_of_stack(line),
        ScriptError::OutOfMemory(line) => {
            let advice = if budget.is_capped {
                "That is all that the server has left (--memory-mib)."
            } else {
                "Does a list grow without end?"
            };
            Mistake::new(format!("It ran out of memory at {}. {advice}", in_words(budget.bytes >> 20 << 20)), line)
        }
    };
    watchdog.usage().agent = agent;
    watchdog.abort(REPORT, mistake)
}

/// Does a task's own part, which comes before its review.
fn begin(task: &mut Task, driver: &Driver) -> rquickjs::Result<()> {
    match task {
        Task::Setup => driver.call::<()>("create", ()).and_then(|()| driver.ask(("setup",))),
        Task::Step(log) => {
            let mut swap_log = || {
                SESSION.with(|session| {
                    let own = &mut session.borrow_mut().log;
                    log.iter_mut().for_each(|log| std::mem::swap(*log, own.get_or_insert_default()));
                })
            };
            swap_log();
            driver.ask(("step",)).inspect(|()| swap_log())
        }
        Task::Add(arrivals) => arrivals.iter().try_for_each(|&Arrival { id, species, at, attributes }| {
            driver.call("arrive", (species as u32, id as f64, at.x, at.y, as_json(attributes)))
        }),
        Task::Change(slot, attributes) => driver.call("change", (*slot, as_json(attributes))),
        Task::Review => Ok(()),
    }
}

fn as_json(attributes: &Attributes) -> String {
    serde_json::to_string(attributes).expect("attributes are valid JSON")
}

/// Takes the stats that the model gave, or says what is wrong with their names. A number that is not finite is no value.
fn keep_stats(board: &mut Board, mut given: Vec<(String, f64)>) -> Result<(), String> {
    given.iter_mut().for_each(|(_, value)| *value = if value.is_finite() { *value + 0.0 } else { f64::NAN });
    let Some(known) = &mut board.stats else {
        check_stat_names(board, &given)?;
        board.stats = Some(given);
        return Ok(());
    };
    let names = |stats: &[(String, f64)]| Vec::from_iter(stats.iter().map(|(name, _)| &**name)).join(", ");
    let value_of = |(name, _): &(String, f64)| given.iter().find(|(own, _)| own == name).cloned();
    let in_order = known.iter().map(value_of).collect::<Option<_>>().filter(|_| known.len() == given.len());
    let differ = || {
        format!("stats() must always give the same names, but gave {{{}}} after {{{}}}.", names(&given), names(known))
    };
    *known = in_order.ok_or_else(differ)?;
    Ok(())
}

fn check_stat_names(board: &Board, stats: &[(String, f64)]) -> Result<(), String> {
    if stats.len() > LIMITS.model_stats {
        return Err(format!("stats() may give at most {} stats.", LIMITS.model_stats));
    }
    let mut taken = Vec::from_iter(board.declaration.counted().chain(["tick".to_owned()]));
    for (name, _) in stats {
        if !name.split('.').all(is_usable_name) || taken.contains(name) {
            return Err(format!(
                "stats() cannot give a stat called {name:?}. Use letters, digits and _, and no name that is taken."
            ));
        }
        taken.push(name.clone());
    }
    Ok(())
}

impl Program for ModelProgram {
    fn set_params(&self, board: &mut Board, params: &Params) {
        let json = serde_json::to_string(params).expect("parameters are valid JSON");
        self.prepare(board, |driver| driver.call::<()>("setParams", (json,)));
    }

    fn perform(&self, mut task: Task, board: &mut Board, rng: &mut Rng) {
        let mode = self.watchdog.mode();
        let budget = match task {
            Task::Setup => Budget::for_setup(board, mode),
            Task::Add(arrivals) => Budget::new(board, arrivals.len(), mode),
            Task::Step(_) | Task::Change(..) | Task::Review => Budget::new(board, 0, mode),
        };
        self.on_board(board, rng, budget, |driver| {
            begin(&mut task, driver)?;
            let stats = driver.call::<Vec<List<(String, f64)>>>("review", ())?.into_iter().map(|stat| stat.0).collect();
            let kept = SESSION.with(|session| keep_stats(&mut session.borrow_mut().board, stats));
            kept.or_else(|why| driver.call("refuseStats", (why,)))
        });
    }

    fn memory(&self, board: &Board) -> Arc<str> {
        let text = self.read(board, |driver| driver.call("save", (board.population.slots().to_vec(),)));
        self.sandbox.collect_garbage();
        text.into()
    }

    fn fields(&self, board: &Board, slot: Slot) -> Params {
        serde_json::from_str(&self.read(board, |driver| driver.call("fields", (slot,)))).unwrap_or_default()
    }

    fn attributes(&self, board: &Board) -> Vec<Attributes> {
        let fields = &board.declaration.fields;
        let names = Vec::from_iter(fields.iter().map(|field| field.name.to_string()));
        let json = self.read(board, |driver| driver.call("attributes", (board.population.slots().to_vec(), names)));
        let named = |values: Vec<Option<AttributeValue>>| {
            fields.iter().zip(values).filter_map(|(field, value)| Some((field.name.clone(), value?))).collect()
        };
        serde_json::from_str::<Vec<_>>(&json).unwrap_or_default().into_iter().map(named).collect()
    }

    fn bytes(&self) -> u64 {
        self.sandbox.memory_used()
    }
}

impl Drop for ModelProgram {
    fn drop(&mut self) {
        let _ = self.sandbox.run(u64::MAX, |driver| driver.call::<()>("release", ()));
    }
}
