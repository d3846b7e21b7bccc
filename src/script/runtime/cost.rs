//! What a species costs in processor time, and what it may cost in the long run.
//!
//! Steps do not show this: a built-in such as `indexOf` is one step however long it runs, and a save has none.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::sandbox::{STEPS_PER_INTERRUPT, Sandbox};
use crate::limits::LIMITS;

/// Plain code that never ends, to time this machine with.
const BENCHMARK: &str =
    "{ const it = { sum: 0, next: (i) => (i * 2) % 7 }; for (let i = 0; i >= 0; i++) it.sum += it.next(i); }";

/// The cost of each species, by its name.
pub type Costs = BTreeMap<String, Cost>;

/// The processor time that a species took for some ticks, or for a save.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cost {
    pub time: Duration,
    /// The time that the species may take for each tick, however few steps it takes.
    pub allowance: Duration,
    /// The time that it may take beyond that in all, for the steps that it did take. Those have a budget of their own.
    pub for_steps: Duration,
}

impl Cost {
    pub(crate) fn new(time: Duration, agents: u32, steps: u64) -> Self {
        let free_steps = (LIMITS.sustained_steps.0 + LIMITS.sustained_steps.1 * u64::from(agents)) as f64;
        // The machine is only timed once that may matter.
        let is_cheap = time <= LIMITS.least_step_time.mul_f64(free_steps);
        let step = if is_cheap { LIMITS.least_step_time } else { step_time().max(LIMITS.least_step_time) };
        // Steps count twice, since many do more than the benchmark's.
        Self { time, allowance: step.mul_f64(free_steps), for_steps: step.mul_f64(2.0 * steps as f64) }
    }

    /// Adds the cost of later ticks to this one.
    pub(crate) fn join(self, later: Self) -> Self {
        let allowance = self.allowance.max(later.allowance);
        Self { time: self.time + later.time, allowance, for_steps: self.for_steps + later.for_steps }
    }

    /// Returns the mean cost of one tick, whose allowance is all that one tick may take.
    pub fn per_tick(self, ticks: u64) -> Self {
        let [time, for_steps] = [self.time, self.for_steps].map(|total| total.div_f64(ticks as f64));
        Self { time, allowance: self.allowance + for_steps, for_steps: Duration::ZERO }
    }

    /// Returns the time that the species may take for each save.
    pub fn save_allowance(self) -> Duration {
        self.allowance * LIMITS.sustained_save_ticks
    }

    /// Tells the author that the species is too slow. `time` must be one tick's.
    pub fn slow_ticks_in_words(self) -> String {
        format!(
            "It takes about {} ms a tick, and a served world allows {}. \
             Does it search, sort or copy a long text or array in every call?",
            self.time.as_millis(),
            self.allowance.as_millis()
        )
    }

    /// Tells the author that the species is too slow to save. `time` must be one save's.
    pub fn slow_saves_in_words(self) -> String {
        format!(
            "Saving its memory takes about {} ms, and a served world allows {}. Keep fewer arrays and objects.",
            self.time.as_millis(),
            self.save_allowance().as_millis()
        )
    }
}

/// A time as it is reported: in milliseconds, to the microsecond.
pub fn in_milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// How many times slower this machine is than the one that the limits on time are made for, such as a Raspberry Pi.
pub(crate) fn slowness() -> u32 {
    (step_time().div_duration_f64(LIMITS.least_step_time) as u32).max(1)
}

/// How long a step of plain code takes on this machine.
fn step_time() -> Duration {
    static KNOWN: OnceLock<Duration> = OnceLock::new();
    *KNOWN.get_or_init(|| time_benchmark().unwrap_or_default() / STEPS_PER_INTERRUPT as u32)
}

/// Measures the time from one interrupt to the next. It takes the shortest of several, since a busy machine stretches
/// some.
fn time_benchmark() -> Option<Duration> {
    let sandbox = Sandbox::new(0).ok()?;
    let time_once = |_| {
        let started = Instant::now();
        let _stopped = sandbox.run(1, |driver| driver.eval(BENCHMARK));
        started.elapsed()
    };
    // The first run begins anywhere between two interrupts, so it is skipped.
    Vec::from_iter((0..6).map(time_once)).into_iter().skip(1).min()
}
