//! What the server that owns the worlds and a relay both need to hold connections and sockets.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::middleware::metrics::Metrics;
use super::middleware::queues::WorkQueues;
use super::slots::{Slot, Slots};
use crate::access::Role;
use crate::limits::LIMITS;
use crate::live::MemoryPool;
use crate::refusal::{Code, Refusal, Result};

/// A server's connections and sockets: their tasks, their limits, their queues and their metrics.
pub struct ServerState {
    pub(crate) tasks: TaskTracker,
    pub(crate) stop: CancellationToken,
    pub(crate) viewer_slots: Slots,
    pub(crate) connections: Slots,
    pub(crate) transfers: Arc<MemoryPool>,
    pub(crate) queues: WorkQueues,
    pub(crate) metrics: Metrics,
}

impl ServerState {
    pub fn new(viewers: usize, connections: usize, stop: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            tasks: TaskTracker::new(),
            stop,
            viewer_slots: Slots::new(viewers, LIMITS.host_seats),
            connections: Slots::new(connections, LIMITS.refused_connections),
            transfers: MemoryPool::new(LIMITS.transfer_bytes),
            queues: WorkQueues::new(),
            metrics: Metrics::new(),
        })
    }

    /// Gives the connections a little time to end.
    pub async fn closed(&self) {
        self.tasks.close();
        if tokio::time::timeout(LIMITS.shutdown, self.tasks.wait()).await.is_err() {
            tracing::warn!("gave up waiting for {} connections", self.tasks.len());
        }
    }

    /// Returns how far guests may fill the memory for transfers. The rest is kept for the host.
    pub(crate) fn guests_transfers(&self) -> usize {
        self.transfers.total() / 2
    }

    /// Takes a slot for a socket, or refuses if the server is full. The host may have a spare one, and the public, who
    /// have no role, leave the last tenth to those with a key.
    pub(crate) fn take_viewer_slot(&self, role: Option<Role>) -> Result<Slot> {
        let slots = &self.viewer_slots;
        let usual = slots.take().filter(|_| role.is_some() || slots.taken() <= slots.count - slots.count / 10);
        usual.or_else(|| slots.take_spare().filter(|_| role == Some(Role::Host))).ok_or_else(|| {
            let detail = format!("This server is full: it takes {} viewers (--max-viewers).", slots.count);
            Code::TooManyViewers.because(detail).retry_in(Duration::from_secs(10))
        })
    }

    pub(crate) fn too_many_connections(&self) -> Refusal {
        let detail = format!("This server takes {} connections at once (--max-connections).", self.connections.count);
        Code::TooManyConnections.because(detail).retry_in(LIMITS.request_head)
    }
}
