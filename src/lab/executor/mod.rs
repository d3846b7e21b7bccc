//! Playing a plan's runs side by side, and handing them over in their order. Here a run is known by its turn.

mod nats;
mod queue;
mod threads;
mod worker;

use std::collections::BTreeMap;

pub use nats::NatsExecutor;
pub use threads::ThreadExecutor;
use tokio_util::sync::CancellationToken;
pub use worker::work;

use super::plan::{Plan, Run};
use crate::limits::LIMITS;
use crate::refusal::Result;

/// A callback that is given each run, in order.
pub type RunSink<'a> = &'a mut (dyn FnMut(Run) -> Result<()> + Send);

/// Something that plays a plan's runs: this machine's threads, or workers on NATS.
pub trait Executor: Send + Sync {
    /// Plays the runs from `first` on, until they are done or `stop` is cancelled.
    fn play(&self, plan: &Plan, first: u64, stop: &CancellationToken, take: RunSink) -> Result<()>;

    /// Says in a sentence why nothing is being played just now, if that is so.
    fn waiting_for(&self) -> Option<String> {
        None
    }
}

/// A buffer that takes runs as they end, and hands them on in their order.
pub struct InOrder<'a> {
    taken: u64,
    /// Runs that have ended before an earlier one.
    early: BTreeMap<u64, Run>,
    early_bytes: usize,
    stop: CancellationToken,
    take: RunSink<'a>,
}

impl<'a> InOrder<'a> {
    /// Makes a buffer that begins at run `first`, and hands on no more after `stop`.
    pub fn new(first: u64, stop: &CancellationToken, take: RunSink<'a>) -> Self {
        Self { taken: first, early: BTreeMap::new(), early_bytes: 0, stop: stop.clone(), take }
    }

    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// Whether so much has piled up behind one long run that no more should be started.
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
