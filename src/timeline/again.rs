//! Starting a world again that nobody attends to, without pushing anyone's edits out of its history.

use std::sync::Arc;

use super::{Origin, Replay, SERVER_AUTHOR, Timeline};
use crate::refusal::Result;
use crate::sim::Edit;

/// The kinds of edit after which a board comes from the parameters.
const FROM_PARAMETERS: [&str; 3] = ["restart", "randomize", "model"];
/// The kinds of edit after which a board is someone's own work.
const BY_HAND: [&str; 3] = ["clear", "grid", "snapshot"];

impl Timeline {
    /// Starts the world again, as an edit of the server's. The world must stand at its end.
    ///
    /// A history holds only so many eras. So a round that nobody has edited gives way to the next one.
    pub fn start_again(&mut self, seed: u64) -> Result<()> {
        let latest = self.history.entries.back();
        if let Some(own) = latest.filter(|entry| entry.label.author == SERVER_AUTHOR && !entry.label.is_benching()) {
            self.settle(Replay::whole(&self.history, own.before)?);
            self.cut_future();
        }
        let origin = Origin { author: SERVER_AUTHOR.to_owned(), ..Origin::default() };
        self.apply(&self.next_round(seed)?, &origin).map(drop)
    }

    /// Returns the edit that begins the next round. A board that was loaded or drawn comes back as the host left it,
    /// since a restart would put a random one in its place.
    fn next_round(&self, seed: u64) -> Result<Edit> {
        let mut entries = self.history.entries.iter().rev();
        let mut kinds = entries.clone().map(|entry| entry.label.kind.as_str());
        let source = kinds.find(|kind| FROM_PARAMETERS.contains(kind) || BY_HAND.contains(kind));
        let set_up = entries.find(|entry| !entry.label.by_guest && !entry.label.is_benching());
        match set_up.filter(|_| source.is_some_and(|kind| BY_HAND.contains(&kind))) {
            Some(entry) => Ok(Edit::Restore(Arc::new(Replay::whole(&self.history, entry.after)?.engine.save()?))),
            None => Ok(Edit::Restart { seed }),
        }
    }
}
