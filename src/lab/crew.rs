//! Playing a plan's runs side by side, and handing them over in their order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio_util::sync::CancellationToken;

use super::plan::{Plan, Player, Run};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

/// A thread with this gets about a fifteenth of a core that a world wants too.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 12;

/// Is given each run, in order.
pub type Take<'a> = &'a mut (dyn FnMut(Run) -> Result<()> + Send);

pub trait Crew: Sync {
    /// Plays the runs from `first` on, until they are done or `stop` is cancelled.
    fn play(&self, plan: &Plan, first: u64, stop: &CancellationToken, take: Take) -> Result<()>;
}

/// The cores of this machine.
pub struct Threads(pub ThreadPool);

impl Threads {
    /// One for each core, unless told.
    pub fn new(count: Option<usize>) -> Result<Self> {
        Self::build(ThreadPoolBuilder::new().num_threads(count.unwrap_or_else(cores)))
    }

    /// They get little but the time that nothing else wants. Where a thread has no priority of its own, they leave a core free.
    pub fn yielding() -> Result<Self> {
        let count = if cfg!(target_os = "linux") { cores() } else { (cores() - 1).max(1) };
        Self::build(ThreadPoolBuilder::new().num_threads(count).start_handler(|_| {
            // The script processes that a thread starts inherit this.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::setpriority_process(None, NICENESS);
        }))
    }

    fn build(builder: ThreadPoolBuilder) -> Result<Self> {
        builder.build().map(Self).map_err(|why| Code::Unavailable.because(format!("No threads can be started: {why}.")))
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

impl Crew for Threads {
    fn play(&self, plan: &Plan, first: u64, stop: &CancellationToken, take: Take) -> Result<()> {
        let (player, stop) = (plan.sweep.open()?, stop.child_token());
        let line = Mutex::new(Line { started: first, taken: first, early: BTreeMap::new(), early_bytes: 0, take });
        let shift = Shift { plan, player, stop, line, room: Condvar::new() };
        self.0.broadcast(|_| shift.work()).into_iter().collect()
    }
}

struct Shift<'a> {
    plan: &'a Plan,
    player: Player,
    stop: CancellationToken,
    line: Mutex<Line<'a>>,
    room: Condvar,
}

struct Line<'a> {
    started: u64,
    taken: u64,
    /// Runs that have ended before an earlier one.
    early: BTreeMap<u64, Run>,
    early_bytes: usize,
    take: Take<'a>,
}

impl Shift<'_> {
    fn work(&self) -> Result<()> {
        // An error or a panic here ends the other threads too.
        let on_failure = self.stop.clone().drop_guard();
        while let Some(number) = self.next() {
            let Some(run) = self.player.play(self.plan, number, &self.stop)? else { break };
            self.hand_in(number, run)?;
        }
        on_failure.disarm();
        Ok(())
    }

    /// Waits while too much has piled up behind one long run.
    fn next(&self) -> Option<u64> {
        let mut line = self.line.lock().ok()?;
        while line.early_bytes > LIMITS.early_runs_bytes && !self.stop.is_cancelled() {
            line = self.room.wait_timeout(line, Duration::from_millis(50)).ok()?.0;
        }
        line.started += 1;
        Some(line.started - 1).filter(|&number| number < self.plan.runs)
    }

    fn hand_in(&self, number: u64, run: Run) -> Result<()> {
        let line = &mut *self.line.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = |run: &Run| size_of::<Run>() + run.rows.len() + size_of_val(&run.counts[..]) + 96 * run.kills.len();
        let was_full = line.early_bytes > LIMITS.early_runs_bytes;
        line.early_bytes += bytes(&run);
        line.early.insert(number, run);
        while let Some(run) = line.early.remove(&line.taken).filter(|_| !self.stop.is_cancelled()) {
            line.early_bytes -= bytes(&run);
            (line.take)(run)?;
            line.taken += 1;
        }
        if was_full {
            self.room.notify_all();
        }
        Ok(())
    }
}
