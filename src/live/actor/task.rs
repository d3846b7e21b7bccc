//! The task around a [`WorldActor`]. It waits until there is work, then gives the actor a turn on the blocking pool.

use std::future::pending;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::sync::{AcquireError, OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{NextTick, WorldActor};
use crate::live::handle::ActorMessage;

/// How many commands may wait for a world. Further senders wait for room.
pub const MAILBOX: usize = 64;

/// A place in the queue for a core. It is kept across turns, so that commands do not cost it.
type PendingPermit = Pin<Box<dyn Future<Output = Result<OwnedSemaphorePermit, AcquireError>> + Send>>;

/// How long an actor keeps its thread after a command. A script's next one then wakes one thread, and not two in turn.
const LINGER: Duration = Duration::from_millis(10);
/// While commands follow one another within this time, the actor polls for the next one. Waking a thread that sleeps
/// takes longer than a small world's tick.
const TIGHT_LOOP: Duration = Duration::from_micros(500);

/// Drives an actor until it is stopped, and says whether all of the world was stored at its end.
///
/// `cores` is fair: greedy worlds get their slices in turn. Worlds that need little do not queue.
pub async fn run(
    actor: WorldActor,
    mailbox: mpsc::Receiver<ActorMessage>,
    cores: Arc<Semaphore>,
    stop: CancellationToken,
) -> bool {
    let mut task = Box::new(Task { actor, mailbox, cores, stop, pending_permit: None });
    while let Some(turn) = task.next_turn().await {
        let turns = spawn_blocking(move || {
            task.take_turns(turn);
            task
        });
        let Ok(back) = turns.await else { return false };
        task = back;
    }
    let mut actor = task.actor;
    spawn_blocking(move || actor.close()).await.unwrap_or(false)
}

/// An actor, with all that it waits for.
struct Task {
    actor: WorldActor,
    mailbox: mpsc::Receiver<ActorMessage>,
    cores: Arc<Semaphore>,
    stop: CancellationToken,
    pending_permit: Option<PendingPermit>,
}

/// What an actor is given for one turn.
#[derive(Default)]
struct Turn {
    commands: Vec<ActorMessage>,
    core: Option<OwnedSemaphorePermit>,
}

impl Task {
    /// Waits until there is work, or returns `None` if the actor is to end. Giving up the wait loses nothing.
    async fn next_turn(&mut self) -> Option<Turn> {
        if self.stop.is_cancelled() {
            return None;
        }
        let (tick_due, feed, mut turn) = (self.queue_if_due(), self.actor.broadcast.feed.clone(), Turn::default());
        tokio::select! {
            () = self.stop.cancelled() => return None,
            received = self.mailbox.recv_many(&mut turn.commands, MAILBOX) => if received == 0 { return None },
            () = feed.audience_changed() => self.actor.broadcast.mark_stale(),
            () = until(tick_due) => {}
            () = until(self.actor.next_frame_or_write()) => {}
            permit = wait_for_core(&mut self.pending_permit) => turn.core = permit,
        }
        Some(turn)
    }

    /// Queues for a core if the world is due for one. Otherwise returns the time of its next tick.
    fn queue_if_due(&mut self) -> Option<Instant> {
        match self.actor.next_tick() {
            NextTick::Queued(due) if due <= Instant::now() => {
                self.pending_permit.get_or_insert_with(|| Box::pin(self.cores.clone().acquire_owned()));
                None
            }
            next_tick => {
                self.pending_permit = None;
                next_tick.time()
            }
        }
    }

    /// Takes a turn on a blocking thread, and further ones for as long as commands follow one another closely.
    fn take_turns(&mut self, first: Turn) {
        let (mut next, mut is_tight_loop) = (Some(first), false);
        while let Some(Turn { commands, core }) = next {
            let had_commands = !commands.is_empty();
            self.actor.turn(commands, core.is_some());
            drop(core);
            if !had_commands {
                return;
            }
            let idle_since = Instant::now();
            while is_tight_loop && self.mailbox.is_empty() && idle_since.elapsed() < TIGHT_LOOP {
                std::thread::yield_now();
            }
            next = Handle::current().block_on(timeout(LINGER, self.next_turn())).ok().flatten();
            is_tight_loop = idle_since.elapsed() < TIGHT_LOOP;
        }
    }
}

async fn until(time: Option<Instant>) {
    match time {
        // The timer rounds up to a millisecond, even for a time that has come.
        Some(time) if time <= Instant::now() => {}
        Some(time) => tokio::time::sleep_until(time.into()).await,
        None => pending().await,
    }
}

/// Waits for the core that was queued for, or forever if none was.
async fn wait_for_core(pending_permit: &mut Option<PendingPermit>) -> Option<OwnedSemaphorePermit> {
    let Some(place) = pending_permit else { return pending().await };
    let permit = place.await.ok();
    *pending_permit = None;
    permit
}
