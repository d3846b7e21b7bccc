//! Playing runs on this machine's cores.

use std::num::NonZero;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio_util::sync::CancellationToken;

use super::{Executor, InOrder, RunSink};
use crate::lab::{Plan, Run, RunFactory};
use crate::refusal::{Code, Result};

/// The niceness of a yielding thread, which gets about a fifteenth of a core that a world wants too.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 12;

/// An executor that plays runs on this machine's cores.
pub struct ThreadExecutor(pub ThreadPool);

impl ThreadExecutor {
    /// Starts `count` threads, or else one for each core.
    pub fn new(count: Option<usize>) -> Result<Self> {
        Self::build(ThreadPoolBuilder::new().num_threads(count.unwrap_or_else(cores)))
    }

    /// Starts threads that get little but the time that nothing else wants. Where a thread has no priority of its own,
    /// they leave a core free.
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

impl Executor for ThreadExecutor {
    fn play(&self, plan: &Plan, first: u64, stop: &CancellationToken, take: RunSink) -> Result<()> {
        let (factory, stop) = (plan.sweep.open()?, stop.child_token());
        let cursor = Mutex::new(RunCursor { started: first, results: InOrder::new(first, &stop, take) });
        let shared = SharedWork { plan, factory, stop, cursor, room: Condvar::new() };
        self.0.broadcast(|_| shared.work()).into_iter().collect()
    }
}

/// What the threads share while they play one plan.
struct SharedWork<'a> {
    plan: &'a Plan,
    factory: RunFactory,
    stop: CancellationToken,
    cursor: Mutex<RunCursor<'a>>,
    room: Condvar,
}

/// The next run to start, and the results so far.
struct RunCursor<'a> {
    started: u64,
    results: InOrder<'a>,
}

impl SharedWork<'_> {
    fn work(&self) -> Result<()> {
        // An error or a panic here ends the other threads too.
        let on_failure = self.stop.clone().drop_guard();
        while let Some(number) = self.next() {
            let Some(run) = self.factory.play(self.plan, number, &self.stop)? else { break };
            self.hand_in(number, run)?;
        }
        on_failure.disarm();
        Ok(())
    }

    fn next(&self) -> Option<u64> {
        let mut cursor = self.cursor.lock();
        while cursor.results.is_full() && !self.stop.is_cancelled() {
            self.room.wait_for(&mut cursor, Duration::from_millis(50));
        }
        cursor.started += 1;
        Some(cursor.started - 1).filter(|&number| number < self.plan.runs)
    }

    fn hand_in(&self, number: u64, run: Run) -> Result<()> {
        let results = &mut self.cursor.lock().results;
        let was_full = results.is_full();
        results.hand_in(number, run)?;
        if was_full {
            self.room.notify_all();
        }
        Ok(())
    }
}
