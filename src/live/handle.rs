//! The way to talk to a world's actor.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::feed::Feed;
use super::{LatestFrame, Listener, Observable, RelaySubscription, Summary, Viewer};
use crate::engine::{Engine, Reports};
use crate::protocol::{Fps, Leap};
use crate::refusal::{Code, Refusal, Result};
use crate::sim::Edit;
use crate::stream::Tiles;
use crate::timeline::{Destination, Origin, Timeline};

/// For so long an answer is polled for, between other requests. A thread that has gone to sleep takes longer to wake
/// than most answers take to make.
const QUICK_ANSWER: Duration = Duration::from_micros(200);

/// A change of how a world is played, not of the world. A field that is `None` stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Control {
    pub running: Option<bool>,
    pub fps: Option<Fps>,
    pub leap: Option<Leap>,
    pub locked: Option<bool>,
    pub entries_closed: Option<bool>,
    pub auto_restart: Option<bool>,
    pub public: Option<bool>,
}

impl Control {
    pub const PAUSE: Self = Self {
        running: Some(false),
        fps: None,
        leap: None,
        locked: None,
        entries_closed: None,
        auto_restart: None,
        public: None,
    };
}

/// An edit, and the control that goes with it. If the edit is refused, the control is too.
pub struct Change {
    pub edit: Edit,
    pub origin: Origin,
    pub control: Control,
    /// What a new model has logged while it was started.
    pub(super) reports: Option<Reports>,
}

impl Change {
    pub fn new(edit: Edit, origin: Origin, control: Control) -> Self {
        Self { edit, origin, control, reports: None }
    }

    /// Makes the change that puts a model which has just been started in place of the world.
    pub fn to_model(started: Engine, origin: Origin) -> Result<Self> {
        let (edit, origin) = (Edit::Restore(Arc::new(started.save()?)), Origin { is_new_model: true, ..origin });
        Ok(Self { edit, origin, control: Control::default(), reports: Some(started.reports) })
    }
}

/// Some ticks, with the edits that come before them. If one edit is refused, all of it is.
pub struct StepRequest {
    pub edits: Vec<Edit>,
    pub origin: Origin,
    pub ticks: u64,
    pub until: Option<String>,
    pub every: Option<u64>,
    pub observe: Vec<Observable>,
}

/// A request to an actor, other than an edit or a query.
pub enum WorldRequest {
    Control(Control),
    Step(StepRequest),
    Travel(Destination),
    Summarize,
    /// Moves the world to the trash.
    Delete(Origin),
}

/// The channel on which an actor answers a change or a request.
pub type Reply = oneshot::Sender<Result<Summary>>;

/// A message in an actor's mailbox.
pub enum ActorMessage {
    Change(Change, Reply),
    Request(WorldRequest, Reply),
    /// A question, which sends its own answer and cannot change anything.
    Query(Box<dyn FnOnce(&Timeline) + Send>),
}

/// A handle to a served world, through which anyone can message its actor or join its feed.
#[derive(Clone)]
pub struct WorldHandle {
    pub(super) commands: mpsc::Sender<ActorMessage>,
    pub(super) latest: watch::Receiver<Summary>,
    pub(super) feed: Arc<Feed>,
    pub(super) threads: tokio::runtime::Handle,
    pub(super) stop: CancellationToken,
}

impl WorldHandle {
    /// Returns the summary without its hash, at once, however busy the world is.
    pub fn latest_summary(&self) -> Summary {
        Summary { viewers: self.feed.viewers(), ..self.latest.borrow().clone() }
    }

    pub fn tick(&self) -> u64 {
        self.latest.borrow().tick
    }

    /// Returns the id of the player whose practice world this is, if it is one.
    pub fn owner(&self) -> Option<String> {
        self.latest.borrow().owner.clone()
    }

    pub fn is_public(&self) -> bool {
        self.latest.borrow().public
    }

    pub fn cells(&self) -> u64 {
        self.latest.borrow().cells
    }

    /// Applies a change, and answers once it is stored.
    pub async fn change(&self, change: Change) -> Result<Summary> {
        self.ask(|reply| ActorMessage::Change(change, reply)).await
    }

    pub async fn edit(&self, edit: Edit, origin: Origin) -> Result<Summary> {
        self.change(Change::new(edit, origin, Control::default())).await
    }

    /// Sends a request, and waits for its answer. Dropping the future interrupts a step, a seek, an undo or a redo.
    pub async fn request(&self, request: WorldRequest) -> Result<Summary> {
        self.ask(|reply| ActorMessage::Request(request, reply)).await
    }

    /// Answers a question between two ticks, and says after which tick.
    pub async fn query<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Timeline) -> Result<T> + Send + 'static,
    ) -> Result<(u64, T)> {
        self.ask(|reply| {
            ActorMessage::Query(Box::new(|timeline| {
                // Nobody is left to tell if the caller has hung up.
                let _ = reply.send(question(timeline).map(|answer| (timeline.engine().tick(), answer)));
            }))
        })
        .await
    }

    pub fn join(&self, tiles: Tiles, listener: Option<Weak<dyn Listener>>) -> Viewer {
        // A new fanout group's task is spawned on the worlds' threads.
        let _on_the_worlds_threads = self.threads.enter();
        self.feed.join(tiles, listener)
    }

    /// Subscribes a relay's viewers to the feed.
    pub fn subscription(&self) -> RelaySubscription {
        RelaySubscription::new(self.feed.clone())
    }

    pub fn frames(&self) -> watch::Receiver<LatestFrame> {
        self.feed.frames()
    }

    /// Returns a token that is cancelled when the world is deleted, or the server stops.
    pub fn ended(&self) -> CancellationToken {
        self.stop.child_token()
    }

    async fn ask<T>(&self, command: impl FnOnce(oneshot::Sender<Result<T>>) -> ActorMessage) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.commands.send(command(reply)).await.map_err(|_| self.no_answer())?;
        let asked = Instant::now();
        while answer.is_empty() && asked.elapsed() < QUICK_ANSWER {
            tokio::task::yield_now().await;
        }
        answer.await.map_err(|_| self.no_answer())?
    }

    fn no_answer(&self) -> Refusal {
        if self.stop.is_cancelled() {
            Code::Unavailable.because("The world was deleted, or the server is stopping.")
        } else {
            Code::Internal.because("The world failed to answer. The server's log says why.")
        }
    }
}
