//! The way to talk to a world's owner.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::feed::Feed;
use super::{Fps, Summary, Viewer};
use crate::refusal::{Code, Refusal, Result};
use crate::sim::Edit;
use crate::stream::TileKey;
use crate::timeline::Timeline;

/// A change of how a world is played, not of the world. What is None stays as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Control {
    pub running: Option<bool>,
    pub fps: Option<Fps>,
}

/// Something that changes a world, or how it is played.
pub enum Order {
    /// If the edit is refused, the control is too.
    Change {
        edit: Option<Edit>,
        control: Control,
    },
    Step {
        ticks: u64,
        until: Option<String>,
    },
}

pub type Reply = oneshot::Sender<Result<Summary>>;

pub enum Command {
    Order(Order, Reply),
    Summarize(Reply),
    /// A question, which sends its own answer and cannot change anything.
    Query(Box<dyn FnOnce(&Timeline) + Send>),
}

#[derive(Clone)]
pub struct Handle {
    pub(super) commands: mpsc::Sender<Command>,
    pub(super) latest: watch::Receiver<Summary>,
    pub(super) feed: Arc<Feed>,
    pub(super) stop: CancellationToken,
}

impl Handle {
    /// The summary without its hash, at once, however busy the world is.
    pub fn glance(&self) -> Summary {
        Summary { viewers: self.feed.viewers(), ..self.latest.borrow().clone() }
    }

    pub async fn summary(&self) -> Result<Summary> {
        self.ask(Command::Summarize).await
    }

    pub async fn edit(&self, edit: Edit) -> Result<Summary> {
        self.change(Some(edit), Control::default()).await
    }

    pub async fn change(&self, edit: Option<Edit>, control: Control) -> Result<Summary> {
        self.ask(|reply| Command::Order(Order::Change { edit, control }, reply)).await
    }

    /// Pauses and steps. Dropping the future ends the run at a whole tick.
    pub async fn step(&self, ticks: u64, until: Option<String>) -> Result<Summary> {
        self.ask(|reply| Command::Order(Order::Step { ticks, until }, reply)).await
    }

    /// Answers a question between two ticks, and says after which tick.
    pub async fn query<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Timeline) -> Result<T> + Send + 'static,
    ) -> Result<(u64, T)> {
        self.ask(|reply| {
            Command::Query(Box::new(|timeline| {
                // Nobody is left to tell if the caller has hung up.
                let _ = reply.send(question(timeline).map(|answer| (timeline.engine().tick(), answer)));
            }))
        })
        .await
    }

    pub fn join(&self, tiles: Vec<TileKey>) -> Viewer {
        self.feed.join(tiles)
    }

    async fn ask<T>(&self, command: impl FnOnce(oneshot::Sender<Result<T>>) -> Command) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.commands.send(command(reply)).await.map_err(|_| self.no_answer())?;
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
