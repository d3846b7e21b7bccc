//! Keeps a history within its memory.
//!
//! Plain checkpoints go first, since that only makes seeks slower. Then go guests' edits (see [`super::gap`]), and
//! then the oldest edits, which moves the history's start. Landmarks outlive the edits around them, within half of
//! the budget.

use std::time::Duration;

use super::entry::Moment;
use super::history::{Checkpoint, CheckpointKind, History};
use crate::limits::LIMITS;

/// A history always has room for this many checkpoints: the start, some landmarks and the latest ones. With fewer it
/// would be of no use.
const FEWEST_CHECKPOINTS: usize = 8;

fn is_plain(checkpoint: &Checkpoint) -> bool {
    checkpoint.role == CheckpointKind::Plain
}

fn is_anchor(checkpoint: &Checkpoint) -> bool {
    checkpoint.role == CheckpointKind::Anchor
}

fn is_landmark(checkpoint: &Checkpoint) -> bool {
    matches!(checkpoint.role, CheckpointKind::Landmark(_))
}

impl History {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.entry_bytes + self.tally(|_| true).1 + self.eras.iter().map(|era| era.stats.bytes()).sum::<usize>()
    }

    /// How many checkpoints of a kind there are, and their bytes.
    fn tally(&self, kind: fn(&Checkpoint) -> bool) -> (usize, usize) {
        let sizes = self.checkpoints.iter().filter(|checkpoint| kind(checkpoint)).map(|checkpoint| checkpoint.bytes);
        sizes.fold((0, 0), |(count, bytes), size| (count + 1, bytes + size))
    }

    /// Returns the bytes that the history may take: the budget, unless the world is too large for it.
    fn room(&self, budget: usize) -> usize {
        let largest = self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).max().unwrap_or(0);
        // Hundreds of species have stats that fill a budget by themselves. Checkpoints must not take that memory first.
        let (stats, most) = self.eras.last().map_or((0, 0), |era| (era.stats.bytes(), era.stats.most_bytes()));
        let usual = if most > budget.max((LIMITS.least_history_mib as usize) << 20) { 0 } else { budget };
        usual.max(FEWEST_CHECKPOINTS * largest).max(stats + budget / 4)
    }

    /// Fits the history into its budget, which may lose the oldest moments. The world must stand at its end.
    pub(super) fn fit(&mut self, budget: usize) {
        let room = self.room(budget);
        self.limit_landmarks(room / 2);
        // A flood of edits must leave some checkpoints, or no edit could be undone quickly.
        self.thin_down_to(room, room / 8, self.end);
        while self.bytes() > room && self.entry_bytes > room / 4 && self.drop_edits() {}
        self.thin_down_to(room, 0, self.end);
        while self.eras.len() > LIMITS.eras && self.drop_oldest() {}
        while self.bytes() > room && self.drop_edits() {}
        if self.entries.capacity() > 4 * self.entries.len() {
            self.entries.shrink_to_fit();
        }
    }

    /// Drops checkpoints but loses no moment. Those near `focus` are kept as well as those near the end.
    pub(super) fn thin(&mut self, budget: usize, focus: Moment) {
        self.thin_down_to(self.room(budget), 0, focus);
    }

    /// Drops checkpoints until the history fits, or plain checkpoints take no more than `floor`.
    fn thin_down_to(&mut self, room: usize, floor: usize, focus: Moment) {
        while let (count, bytes) = self.tally(is_anchor)
            && (count > LIMITS.anchors || bytes > room / 8)
            && let Some(place) = self.least_needed(is_anchor, focus)
        {
            self.checkpoints[place].role = CheckpointKind::Plain;
        }
        while let (count, bytes) = self.tally(is_plain)
            && (count > LIMITS.checkpoints || (bytes > floor && self.bytes() > room))
            && let Some(place) = self.least_needed(is_plain, focus)
        {
            self.checkpoints.remove(place);
        }
    }

    /// Finds the checkpoint whose loss leaves the smallest gap for its age, so that gaps grow in step with age.
    fn least_needed(&self, kind: fn(&Checkpoint) -> bool, focus: Moment) -> Option<usize> {
        // Ticks that must be quick to reach count as much younger than they are.
        const FAVOR: f64 = 8.0;
        let (newest, focus) = (self.checkpoints.last()?.work, self.checkpoint_for(focus).work);
        let need = |before: &Checkpoint, it: &Checkpoint, after: &Checkpoint| {
            let age = newest.abs_diff(it.work).min(focus.abs_diff(it.work)) + Duration::from_micros(1);
            let favor = if self.is_recent(after.moment) { FAVOR } else { 1.0 };
            favor * after.work.abs_diff(before.work).div_duration_f64(age)
        };
        let peers = self
            .checkpoints
            .iter()
            .enumerate()
            .filter(|(_, it)| it.moment == self.start || (it.moment > self.start && (kind(it) || !is_plain(it))));
        let peers: Vec<(usize, &Checkpoint)> = peers.collect();
        let inner = peers.windows(3).filter(|three| kind(three[1].1));
        let needs = inner.map(|three| (three[1].0, need(three[0].1, three[1].1, three[2].1)));
        needs.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(place, _)| place)
    }

    /// Whether the moment is among the latest ticks, which a seek must reach quickly.
    pub fn is_recent(&self, moment: Moment) -> bool {
        self.eras.last().is_some_and(|era| moment >= era.start && moment.tick + LIMITS.quick_ticks >= era.last_tick)
    }

    fn limit_landmarks(&mut self, room: usize) {
        while let (count, bytes) = self.tally(is_landmark)
            && (count > LIMITS.landmarks || bytes > room)
            && let Some(oldest) = self.checkpoints.iter().position(is_landmark)
        {
            if self.checkpoints[oldest].moment < self.start {
                self.checkpoints.remove(oldest);
            } else {
                self.checkpoints[oldest].role = CheckpointKind::Anchor;
            }
        }
        self.drop_empty_eras();
    }

    /// Drops some edits, guests' first. Returns false if nothing is left to drop.
    fn drop_edits(&mut self) -> bool {
        self.forget_guests_edits() || self.drop_oldest()
    }

    fn drop_oldest(&mut self) -> bool {
        let first = self.checkpoints_through(self.start) - 1;
        let next = self.checkpoints.get(first + 1).map(|next| next.moment);
        match next {
            Some(next) if first == 0 || self.eras.len() <= LIMITS.eras => {
                let dropped = self.entries.drain(..self.entries_through(next.seq));
                self.entry_bytes -= dropped.map(|entry| entry.bytes()).sum::<usize>();
                self.start = next;
                if !is_landmark(&self.checkpoints[first]) {
                    self.checkpoints.remove(first);
                }
            }
            _ if first > 0 => drop(self.checkpoints.remove(0)),
            _ => return false,
        }
        self.drop_empty_eras();
        true
    }

    /// Drops all that would have to be replayed. There must be a checkpoint at the end.
    pub(super) fn begin_at_end(&mut self) {
        (self.start, self.entries, self.entry_bytes) = (self.end, Default::default(), 0);
        self.checkpoints.retain(|checkpoint| checkpoint.moment == self.end || is_landmark(checkpoint));
        self.drop_empty_eras();
    }

    fn drop_empty_eras(&mut self) {
        self.eras.drain(..self.era_of(self.checkpoints[0].moment));
    }
}
