//! A user's species while it runs: its budgets, and what becomes of a call that goes wrong.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::host::Host;
use super::parts::{Api, CodeOrigin, Compiled};
use super::report::Mistake;
use super::sandbox::{Driver, STEPS_PER_INTERRUPT, Sandbox, ScriptError};
use super::watchdog::{Mode, TimeAccount, Watchdog};
use crate::limits::{LIMITS, in_words};
use crate::refusal::{Code, Result};
use crate::sim::{Rng, SavedScript};

/// A tick with an overrun adds this many points, and one without takes a point away. Too many bench the species.
const OVERRUN_POINTS: u32 = 10;

/// One loaded script in its sandbox. It makes each call within the budgets, and benches a script that keeps
/// overrunning.
pub struct ScriptRunner {
    sandbox: Sandbox,
    watchdog: Arc<Watchdog>,
    account: Arc<TimeAccount>,
    origin: Arc<dyn CodeOrigin>,
    /// The name of the class that its agents have.
    pub class: String,
    pub warnings: Vec<Mistake>,
    budget_state: Mutex<BudgetState>,
}

/// Where a species stands against its budgets of steps.
#[derive(Default)]
struct BudgetState {
    agents: u32,
    /// The turn that is under way, and the sandbox's count of interrupts when it began.
    turn: Option<(u64, u64)>,
    has_overrun: bool,
    overrun_points: u32,
    benched: Option<String>,
}

/// Returns the steps that a species with this many agents may take in one tick.
pub fn tick_steps(agents: u32) -> u64 {
    LIMITS.tick_steps.0 + LIMITS.tick_steps.1 * u64::from(agents)
}

fn numbers(ids: &[u64]) -> Vec<f64> {
    ids.iter().map(|&id| id as f64).collect()
}

impl ScriptRunner {
    /// Compiles a script and runs its top level. Then gives it its memory back, with these agents in their order.
    pub fn load(
        watchdog: &Arc<Watchdog>,
        api: &Api,
        compile: impl FnOnce(&Sandbox) -> std::result::Result<Compiled, ScriptError>,
        saved: &SavedScript,
        agents: &[u64],
    ) -> Result<Self> {
        let (name, mode) = (&saved.script.name, watchdog.mode());
        let sandbox = Sandbox::new(saved.seed).map_err(|why| Code::OutOfMemory.because(why.to_string()))?;
        let account = TimeAccount::new(name);
        account.settle(Duration::ZERO, LIMITS.saving_time * mode.leeway());
        let start = || {
            sandbox.set_memory(mode.running_memory());
            let Compiled { code, warnings, origin } = compile(&sandbox)?;
            sandbox.install(api, Host { species: name.clone(), watchdog: watchdog.clone(), origin: origin.clone() })?;
            sandbox.realign(false);
            let class = sandbox.start(&code, tick_steps(0) / STEPS_PER_INTERRUPT + 1);
            Ok((class.map_err(|error| error.explained(&*origin).located(&*origin))?, warnings, origin))
        };
        let (class, warnings, origin) = watchdog.charge(&account, start).map_err(|error| match error {
            ScriptError::Threw(mistake) => mistake.refusal(),
            ScriptError::Overran(line) => overrun("The code outside the methods", tick_steps(0), line).refusal(),
            ScriptError::OutOfMemory(line) => watchdog.abort(name, out_of_memory(mode, line)),
            ScriptError::OutOfStack(line) => watchdog.abort(name, out_of_stack(line)),
        })?;
        let runner = Self {
            sandbox,
            watchdog: watchdog.clone(),
            account,
            origin,
            class,
            warnings,
            budget_state: Mutex::default(),
        };
        if !saved.memory.is_empty() {
            runner.recall(&saved.memory, agents).map_err(Mistake::refusal)?;
        }
        Ok(runner)
    }

    /// Restores a saved memory, which is the overrun points, a space, and what `js/memory.js` saved.
    fn recall(&self, memory: &str, agents: &[u64]) -> std::result::Result<(), Mistake> {
        let parts =
            memory.split_once(' ').and_then(|(overrun_points, text)| Some((overrun_points.parse::<u16>().ok()?, text)));
        let (overrun_points, text) = parts.ok_or_else(|| Mistake::new("Its memory cannot be read.", None))?;
        self.budget_state.lock().overrun_points = overrun_points.into();
        self.between_turns(|driver| driver.call("restore", (text, numbers(agents))))
    }

    /// Runs work that is not the script's own, such as a save, and that no budget of steps covers.
    pub fn between_turns<T>(
        &self,
        work: impl FnOnce(&Driver) -> rquickjs::Result<T>,
    ) -> std::result::Result<T, Mistake> {
        let mode = self.watchdog.mode();
        self.end_turn(&mut self.budget_state.lock());
        // This gets an account of its own: how often a world is saved must not count against a species.
        let account = TimeAccount::new(&self.account.species);
        account.settle(Duration::ZERO, LIMITS.saving_time * mode.leeway());
        account.set_agents(self.budget_state.lock().agents);
        self.sandbox.set_memory(mode.memory().saving);
        self.run(&account, u64::MAX, work).map_err(|error| match error {
            ScriptError::Threw(mistake) => mistake,
            ScriptError::Overran(_) | ScriptError::OutOfMemory(_) | ScriptError::OutOfStack(_) => {
                too_much_to_save(mode)
            }
        })
    }

    fn end_turn(&self, budget_state: &mut BudgetState) {
        if let Some((_, first_interrupt)) = budget_state.turn.take().filter(|_| self.watchdog.usage().mode.is_measured)
        {
            let unused = self.sandbox.realign(true).unwrap_or(0);
            let peaks = &mut self.watchdog.usage().peaks;
            peaks.tick = peaks
                .tick
                .max(((self.sandbox.interrupts() - first_interrupt) * STEPS_PER_INTERRUPT).saturating_sub(unused));
        }
    }

    /// Returns the sandbox's count of interrupts when the present turn began. A species' first call in a turn begins
    /// it.
    fn first_interrupt(&self, budget_state: &mut BudgetState) -> u64 {
        let turn = self.watchdog.turn();
        if let Some((_, first_interrupt)) = budget_state.turn.filter(|&(begun, _)| begun == turn) {
            return first_interrupt;
        }
        self.end_turn(budget_state);
        let mode = self.watchdog.mode();
        let (leeway, extra) = (mode.leeway(), LIMITS.tick_time.1 * budget_state.agents);
        self.account.settle((LIMITS.tick_time.0 + extra) * leeway, (LIMITS.stall + extra) * leeway);
        self.account.set_agents(budget_state.agents);
        self.sandbox.set_memory(mode.running_memory());
        if mode.is_unaligned {
            self.sandbox.skip_realigning();
        } else {
            self.sandbox.realign(false);
        }
        (budget_state.has_overrun, budget_state.overrun_points) =
            (false, budget_state.overrun_points.saturating_sub(1));
        budget_state.turn.insert((turn, self.sandbox.interrupts())).1
    }

    /// Makes one call for an agent, within the budgets. `None` stands for the default answer.
    pub fn call<T>(&self, method: &str, rng: &mut Rng, work: impl FnOnce(&Driver) -> rquickjs::Result<T>) -> Option<T> {
        let budget_state = &mut *self.budget_state.lock();
        if budget_state.benched.is_some() {
            return None;
        }
        let (first_interrupt, before) = (self.first_interrupt(budget_state), self.sandbox.interrupts());
        let budget = tick_steps(budget_state.agents);
        let left_in_tick = (budget / STEPS_PER_INTERRUPT + 1).saturating_sub(before - first_interrupt);
        if left_in_tick == 0 {
            self.watchdog.require_alignment();
            return None;
        }
        let interrupts = left_in_tick.min(LIMITS.call_steps / STEPS_PER_INTERRUPT + 1);

        std::mem::swap(rng, &mut self.sandbox.rng.lock());
        let done = self.run(&self.account, interrupts, work);
        std::mem::swap(rng, &mut self.sandbox.rng.lock());
        if self.sandbox.has_stopped_unaligned() {
            self.watchdog.require_alignment();
        }
        let steps = (self.sandbox.interrupts() - before) * STEPS_PER_INTERRUPT;
        if steps > 0 {
            self.account.add_steps(steps);
        }
        if steps > STEPS_PER_INTERRUPT {
            let peaks = &mut self.watchdog.usage().peaks;
            peaks.call = peaks.call.max(steps);
        }
        let mistake = match done {
            Ok(answer) => return Some(answer),
            Err(ScriptError::Threw(mistake)) => mistake,
            Err(ScriptError::Overran(line)) if interrupts == left_in_tick => {
                budget_state.count_overrun(overrun("In one tick, the species", budget, line))
            }
            Err(ScriptError::Overran(line)) => {
                budget_state.count_overrun(overrun(&format!("{method}()"), LIMITS.call_steps, line))
            }
            Err(ScriptError::OutOfMemory(line)) => self.abort(out_of_memory(self.watchdog.mode(), line)),
            Err(ScriptError::OutOfStack(line)) => self.abort(out_of_stack(line)),
        };
        self.watchdog.note(&self.account.species, self.origin.located(mistake));
        None
    }

    fn run<T>(
        &self,
        account: &Arc<TimeAccount>,
        interrupts: u64,
        work: impl FnOnce(&Driver) -> rquickjs::Result<T>,
    ) -> std::result::Result<T, ScriptError> {
        let done = self.watchdog.charge(account, || self.sandbox.run(interrupts, work));
        done.map_err(|error| error.explained(&*self.origin))
    }

    fn abort(&self, mistake: Mistake) -> ! {
        self.watchdog.abort(&self.account.species, self.origin.located(mistake))
    }

    /// Runs a few steps of the driver's own cleanup, which must be done even when the budget is spent.
    pub fn tidy(&self, work: impl FnOnce(&Driver) -> rquickjs::Result<()>) {
        let _ = self.run(&self.account, u64::MAX, work);
    }

    /// Saves all that the script and these agents remember. The result does not depend on their ids.
    pub fn memory(&self, agents: &[u64]) -> Arc<str> {
        if self.benched().is_some() {
            return "".into();
        }
        let saved = self.between_turns(|driver| driver.call::<String>("save", (numbers(agents),)));
        self.sandbox.collect_garbage();
        let mode = self.watchdog.mode();
        match saved {
            Ok(text) if text.len() > mode.memory().saved => self.abort(too_much_to_save(mode)),
            Ok(text) => format!("{} {text}", self.budget_state.lock().overrun_points).into(),
            Err(mistake) => self.abort(mistake),
        }
    }

    /// Whether a call in the present turn has run out of steps.
    pub fn has_overrun(&self) -> bool {
        self.budget_state.lock().has_overrun
    }

    /// Whether the present turn has taken too few steps to reach its first interrupt.
    pub fn has_whole_budget(&self) -> bool {
        self.budget_state.lock().turn.is_some_and(|(_, first_interrupt)| first_interrupt == self.sandbox.interrupts())
    }

    /// Names the file of a mistake, if the source is several.
    pub fn located(&self, mistake: Mistake) -> Mistake {
        self.origin.located(mistake)
    }

    /// Returns why the script was benched for its overruns, if it was.
    pub fn benched(&self) -> Option<String> {
        self.budget_state.lock().benched.clone()
    }

    /// Counts one more agent, whose calls add to the budget.
    pub fn count_agent(&self) {
        self.budget_state.lock().agents += 1;
    }

    /// Drops an agent that has left the world.
    pub fn forget(&self, id: u64) {
        self.budget_state.lock().agents -= 1;
        self.tidy(|driver| driver.call("forget", (id as f64,)));
    }
}

impl BudgetState {
    fn count_overrun(&mut self, mistake: Mistake) -> Mistake {
        if !std::mem::replace(&mut self.has_overrun, true) {
            self.overrun_points += OVERRUN_POINTS + 1;
        }
        if self.overrun_points > LIMITS.overruns * OVERRUN_POINTS {
            self.benched = Some(format!("It kept running over its budget. {mistake}"));
        }
        mistake
    }
}

fn overrun(who: &str, steps: u64, line: Option<u64>) -> Mistake {
    Mistake::new(format!("{who} took more than {steps} steps. Is there a loop that never ends?"), line)
}

pub(crate) fn out_of_stack(line: Option<u64>) -> Mistake {
    Mistake::new("It ran out of stack. Does a method call itself without end?", line)
}

fn out_of_memory(mode: Mode, line: Option<u64>) -> Mistake {
    let [usual, practice] = [LIMITS.script_memory, LIMITS.practice_memory].map(|memory| in_words(memory.running));
    let most =
        if mode.is_practice { format!("{practice} in a practice world, and {usual} in any other") } else { usual };
    Mistake::new(format!("It ran out of memory: a species has {most}."), line)
}

pub(crate) fn too_much_to_save(mode: Mode) -> Mistake {
    let whose = if mode.is_practice { " in a practice world, by all of its species together" } else { "" };
    Mistake::new(
        format!("It remembers more than the {} that can be saved{whose}.", in_words(mode.memory().saved)),
        None,
    )
}
