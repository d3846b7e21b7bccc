//! Groups of viewers, who get each frame from one task. Waking a task for each viewer would cost as much as the write.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::LatestFrame;
use crate::stream::Frame;

/// The most viewers in a group: few enough to be served in about a millisecond. Groups run side by side on as many
/// cores as there are.
const GROUP_SIZE: usize = 128;

/// Something that is offered each frame, such as a socket's writer.
pub trait Listener: Send + Sync {
    /// Takes a frame, or skips it. Returns whether it keeps up with the frames. This must not wait.
    fn offer(&self, frame: &Frame) -> bool;
}

/// A group of listeners that one task serves. It lasts as long as one of its viewers holds it.
#[derive(Default)]
pub struct FanoutGroup {
    listeners: Mutex<Vec<Weak<dyn Listener>>>,
    has_lagged: AtomicBool,
}

impl FanoutGroup {
    /// Returns one of `groups` that has room, or else a new one.
    pub fn with_room(groups: &mut Vec<Weak<Self>>, frames: &watch::Receiver<LatestFrame>) -> Arc<Self> {
        groups.retain(|group| group.strong_count() > 0);
        groups.iter().filter(|group| group.strong_count() < GROUP_SIZE).find_map(Weak::upgrade).unwrap_or_else(|| {
            let group = Arc::default();
            groups.push(Arc::downgrade(&group));
            tokio::spawn(serve(Arc::downgrade(&group), frames.clone()));
            group
        })
    }

    pub fn add(&self, listener: Weak<dyn Listener>) {
        self.listeners.lock().push(listener);
    }

    /// Whether a listener has failed to keep up since this was last asked.
    pub fn take_lag(&self) -> bool {
        self.has_lagged.swap(false, Ordering::Relaxed)
    }

    /// Offers a frame to each listener, and forgets those that are gone.
    fn offer(&self, frame: &Frame) {
        self.listeners.lock().retain(|listener| {
            let keeps_up = listener.upgrade().map(|listener| listener.offer(frame));
            if keeps_up == Some(false) {
                self.has_lagged.store(true, Ordering::Relaxed);
            }
            keeps_up.is_some()
        });
    }
}

async fn serve(group: Weak<FanoutGroup>, mut frames: watch::Receiver<LatestFrame>) {
    while frames.changed().await.is_ok() {
        let Some(group) = group.upgrade() else { return };
        let Some(frame) = frames.borrow_and_update().clone() else { continue };
        group.offer(&frame);
        tokio::task::yield_now().await;
    }
}
