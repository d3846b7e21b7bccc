//! Guests take turns at whatever is costly, so that none of them can starve the rest.
//!
//! Each kind of work has a queue of its own. A flood of one kind delays only more of that kind.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{Instant, sleep, timeout};

use crate::access::{Identity, Role};
use crate::http::extract::WorldPath;
use crate::http::policy::Queue;
use crate::http::{App, body, problem};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

/// A queue for one kind of work, with a fixed number of places in which that work runs.
#[derive(Clone)]
pub struct WorkQueue {
    places: Arc<Semaphore>,
    /// A place stays empty for this many times as long as its work took.
    rest: u32,
}

impl WorkQueue {
    fn new(places: usize, rest: u32) -> Self {
        Self { places: Arc::new(Semaphore::new(places)), rest }
    }

    /// Waits for a place, in the order of arrival.
    pub async fn enter(&self) -> OwnedSemaphorePermit {
        self.places.clone().acquire_owned().await.expect("a queue is never closed")
    }
}

/// A server's queues, one for each kind of costly work.
pub struct WorkQueues {
    small_files: WorkQueue,
    large_files: WorkQueue,
    /// The queue for small reads and edits in a large world, where a hash or a search for one agent takes a while too.
    large_looks: WorkQueue,
    /// The queue for replays of recent ticks, which pages ask for again and again.
    replays: WorkQueue,
    /// The queue for trials of players' critters. A player queues with one at a time, so nobody waits behind all of
    /// another's.
    guests_trials: WorkQueue,
    hosts_trials: WorkQueue,
    trials_by_player: Mutex<HashMap<String, WorkQueue>>,
    /// This queue and the next are for encoding frames as JSON.
    pub small_frames: WorkQueue,
    pub large_frames: WorkQueue,
}

impl WorkQueues {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            small_files: WorkQueue::new(cores.max(2), 1),
            large_files: WorkQueue::new(1, 3),
            large_looks: WorkQueue::new(1, 1),
            replays: WorkQueue::new(cores.div_ceil(2), 1),
            guests_trials: WorkQueue::new(cores.max(2), 0),
            hosts_trials: WorkQueue::new(cores.max(2), 0),
            trials_by_player: Mutex::default(),
            small_frames: WorkQueue::new(cores, 0),
            large_frames: WorkQueue::new(cores.div_ceil(4), 0),
        }
    }

    /// Waits for a turn at a trial, which lasts as long as the places are kept. `player` is None for the host.
    pub async fn trial(&self, player: Option<&String>) -> Result<Vec<OwnedSemaphorePermit>> {
        let Some(player) = player else { return Ok(vec![wait_for(&self.hosts_trials).await?]) };
        let own = self.own_queue(player);
        Ok(vec![wait_for(&own).await?, wait_for(&self.guests_trials).await?])
    }

    fn own_queue(&self, player: &str) -> WorkQueue {
        let mut queues = self.trials_by_player.lock();
        queues.retain(|_, queue| Arc::strong_count(&queue.places) > 1);
        queues.entry(player.to_owned()).or_insert_with(|| WorkQueue::new(1, 0)).clone()
    }

    fn for_request(&self, queue: Queue, world_cells: u64) -> Option<&WorkQueue> {
        match (queue, world_cells > LIMITS.large_world_cells) {
            (Queue::Free, _) | (Queue::Look, false) => None,
            (Queue::Look, true) => Some(&self.large_looks),
            (Queue::Replay, false) => Some(&self.replays),
            (Queue::File, false) => Some(&self.small_files),
            (Queue::Replay | Queue::File, true) => Some(&self.large_files),
        }
    }
}

/// Makes a guest's request wait in its route's queue. The host's requests pass straight through.
pub async fn take_turns(
    State(app): State<App>,
    named: std::result::Result<Path<WorldPath>, PathRejection>,
    request: Request,
    next: Next,
) -> Result<Response> {
    if request.extensions().get::<Identity>().is_some_and(|identity| identity.role == Role::Host) {
        return Ok(next.run(request).await);
    }
    // The body comes first, so that a slow one holds nobody's place.
    let (parts, sent) = request.into_parts();
    let request = Request::from_parts(parts, body::read(sent, LIMITS.guest_body_bytes, &app.transfers).await?.into());

    let world = named.ok().and_then(|Path(WorldPath { name })| app.worlds.get(&name).ok());
    let cells = world.map_or(0, |world| world.cells());
    let Some(queue) = request.extensions().get().and_then(|&queue| app.queues.for_request(queue, cells)) else {
        return Ok(next.run(request).await);
    };
    let (place, rest) = (wait_for(queue).await?, queue.rest);
    work_in(place, rest, app, next.run(request)).await
}

/// Writes a guest's answer in its turn among the files. It waits however long that takes, since the request has had
/// its effect already.
pub async fn as_file(
    app: App,
    world_cells: u64,
    write: impl Future<Output = Response> + Send + 'static,
) -> Result<Response> {
    let queue = app.queues.for_request(Queue::File, world_cells).expect("files always have a queue");
    let (place, rest) = (queue.enter().await, queue.rest);
    work_in(place, rest, app, write).await
}

/// Does work in a queue's place, which then stays empty for `rest` times as long.
async fn work_in(
    place: OwnedSemaphorePermit,
    rest: u32,
    app: App,
    work: impl Future<Output = Response> + Send + 'static,
) -> Result<Response> {
    let (reply, answer) = oneshot::channel();
    // The work has a task of its own: it goes on after a hang-up, so the place must stay taken too.
    tokio::spawn(async move {
        let started = Instant::now();
        let _ = reply.send(hold(work.await, &app).await.into_response());
        sleep(started.elapsed() * rest).await;
        drop(place);
    });
    answer.await.map_err(|_| problem::panicked())
}

async fn wait_for(queue: &WorkQueue) -> Result<OwnedSemaphorePermit> {
    timeout(LIMITS.wait_for_turn, queue.enter()).await.map_err(|_| {
        let wait = LIMITS.wait_for_turn;
        let detail = format!("Guests take turns at this, and yours did not come within {} s.", wait.as_secs());
        Code::Busy.because(detail).retry_in(wait)
    })
}

/// Claims memory for a large answer, which stays in memory for as long as its reader takes.
async fn hold(response: Response, app: &App) -> Result<Response> {
    let length = response.body().size_hint().lower() as usize;
    if length <= body::SMALL {
        return Ok(response);
    }
    let mut claim = app.transfers.claim();
    if !claim.grow_to(length, app.guests_transfers()) {
        return Err(body::too_many_transfers());
    }
    let (parts, answer) = response.into_parts();
    let bytes = axum::body::to_bytes(answer, usize::MAX).await.map_err(|_| problem::panicked())?;
    Ok(Response::from_parts(parts, Body::from(body::claimed(bytes, claim))))
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_player_has_one_trial_at_a_time_and_holds_up_nobody_else() {
        let (queues, one, other) = (WorkQueues::new(), "One".to_owned(), "Other".to_owned());
        let running = queues.trial(Some(&one)).await.unwrap();
        let mut waiting = Vec::from_iter((0..100).map(|_| Box::pin(queues.trial(Some(&one)))));
        assert!(waiting.iter_mut().all(|trial| trial.now_or_never().is_none()));
        for player in [Some(&other), None] {
            assert!(tokio::task::unconstrained(queues.trial(player)).now_or_never().is_some());
        }
        drop(running);
        assert!(waiting.remove(0).await.is_ok());
    }
}
