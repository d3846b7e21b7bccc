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

pub trait Crew: Send + Sync {
    /// Plays the runs from `first` on, until they are done or `stop` is cancelled.
    fn play(&self, plan: &Plan, first: u64, stop: &CancellationToken, take: Take) -> Result<()>;

    /// Why nothing is being played just now, in a sentence.
    fn waiting_for(&self) -> Option<String> {
        None
    }
}

/// Takes runs as they end, and hands them on in their order.
pub struct InOrder<'a> {
    taken: u64,
    /// Runs that have ended before an earlier one.
    early: BTreeMap<u64, Run>,
    early_bytes: usize,
    stop: CancellationToken,
    take: Take<'a>,
}

impl<'a> InOrder<'a> {
    /// After `stop` it hands on no more.
    pub fn new(first: u64, stop: &CancellationToken, take: Take<'a>) -> Self {
        Self { taken: first, early: BTreeMap::new(), early_bytes: 0, stop: stop.clone(), take }
    }

    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// Too much has piled up behind one long run, and no more should be started.
    pub fn is_full(&self) -> bool {
        self.early_bytes > LIMITS.early_runs_bytes
    }

    pub fn hand_in(&mut self, number: u64, run: Run) -> Result<()> {
        let bytes = |run: &Run| size_of::<Run>() + run.rows.len() + size_of_val(&run.counts[..]) + 96 * run.kills.len();
        self.early_bytes += bytes(&run);
        self.early.insert(number, run);
        while let Some(run) = self.early.remove(&self.taken).filter(|_| !self.stop.is_cancelled()) {
            self.early_bytes -= bytes(&run);
            (self.take)(run)?;
            self.taken += 1;
        }
        Ok(())
    }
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
        let line = Mutex::new(Line { started: first, results: InOrder::new(first, &stop, take) });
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
    results: InOrder<'a>,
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

    fn next(&self) -> Option<u64> {
        let mut line = self.line.lock().ok()?;
        while line.results.is_full() && !self.stop.is_cancelled() {
            line = self.room.wait_timeout(line, Duration::from_millis(50)).ok()?.0;
        }
        line.started += 1;
        Some(line.started - 1).filter(|&number| number < self.plan.runs)
    }

    fn hand_in(&self, number: u64, run: Run) -> Result<()> {
        let results = &mut self.line.lock().unwrap_or_else(PoisonError::into_inner).results;
        let was_full = results.is_full();
        results.hand_in(number, run)?;
        if was_full {
            self.room.notify_all();
        }
        Ok(())
    }
}
