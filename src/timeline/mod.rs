//! An engine with its history. Every tick and edit of a served world goes through here.
//!
//! Travelling destroys nothing. Playing or editing from the past cuts the future, unless the edit changes nothing.

mod again;
mod archive;
mod budget;
mod entry;
mod events;
mod gap;
mod history;
mod replay;
mod sources;
mod stats;
mod table;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use archive::{Archive, FutureSummary, TimelineData, edits_in_words};
pub use entry::{EditLabel, LogEntry, Moment, Origin, SERVER_AUTHOR};
pub use history::{Checkpoint, CheckpointKind, Destination, Era, History, ListedEdit, Span};
pub use replay::Replay;
pub use sources::LatestSources;
pub use stats::StatsLog;

use crate::engine::{Advance, Applied, Benching, Engine, Goal, Reports, Stopped};
use crate::formats::logged;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::{Edit, Notes, State};

/// Checkpoints may take one part in this many of a world's time, and of its budget for each stretch of edits.
const CHECKPOINT_COST_RATIO: u32 = 20;

/// An engine with its history. It logs each edit, takes checkpoints, and can go to any moment that it holds.
pub struct Timeline {
    engine: Engine,
    /// Where the engine stands.
    now: Moment,
    history: History,
    pub sources: LatestSources,
    /// Bytes of memory for the history.
    budget: usize,
    /// The most memory that a user's model may take. It is kept here, since travelling replaces the engine.
    memory_cap: Option<usize>,
    /// What replaying from the last checkpoint to now would take, and the bytes of the edits on the way.
    unsaved: (Duration, usize),
    save_cost: Duration,
    /// The rows of one batch, kept so that a batch allocates nothing.
    rows: Vec<f64>,
}

/// A place to roll back to, if edits cannot be stored.
pub struct Savepoint {
    now: Moment,
    /// The history as it was, which is only needed if the edits would cut a future.
    history: Option<History>,
    sources: LatestSources,
}

/// Saves an engine's state, or returns `None` while a species remembers what cannot be saved. Such a moment can still
/// be reached by replaying.
fn saved(engine: &Engine) -> Result<Option<Arc<State>>> {
    match engine.save() {
        Err(why) if why.code == Code::Unsaveable => Ok(None),
        state => Ok(Some(Arc::new(state?))),
    }
}

impl Timeline {
    pub fn new(engine: Engine, budget: usize) -> Result<Self> {
        let start = Moment { seq: 0, tick: engine.tick() };
        let first = Checkpoint::new(start, Arc::new(engine.save()?), Duration::ZERO, CheckpointKind::Anchor);
        let mut sources = LatestSources::default();
        sources.add_missing(first.state.scripts());
        let history = History::new(vec![first], vec![Self::era(start, &engine)], start, 1);
        Ok(Self { sources, ..Self::from_parts(engine, start, history, budget) })
    }

    fn from_parts(mut engine: Engine, now: Moment, history: History, budget: usize) -> Self {
        engine.is_replaying = false;
        let (sources, unsaved, save_cost, rows) = Default::default();
        Self { memory_cap: engine.memory_cap, engine, now, history, sources, budget, unsaved, save_cost, rows }
    }

    fn era(start: Moment, engine: &Engine) -> Era {
        Era { start, last_tick: start.tick, stats: StatsLog::new(engine), revision: 0 }
    }

    /// Takes up a stored history, whose latest stats end at `counted`.
    pub fn resume(mut history: History, now: Moment, counted: Moment, budget: usize) -> Result<Self> {
        if counted < history.end {
            let mut replay = Replay::whole(&history, counted.max(history.start))?;
            let mut stats = history.last_era().stats.clone();
            stats.end_with(StatsLog::new(&replay.engine));
            replay.aim(history.end);
            replay.run(&history, Duration::MAX, Some(&mut stats))?;
            history.last_era().stats = stats;
            let mut timeline = Self::from_parts(replay.engine, history.end, history, budget);
            timeline.checkpoint(CheckpointKind::Plain)?;
            history = timeline.history;
        }
        let mut timeline = Self::from_parts(Engine::restore(&history.checkpoint_for(now).state)?, now, history, budget);
        timeline.recover()?;
        Ok(timeline)
    }

    /// Takes up a history that other rules made. Its ticks would replay differently, so only the
    /// present and the landmarks before it are kept.
    pub fn resume_present(mut history: History, now: Moment, budget: usize) -> Result<Self> {
        let engine = Replay::whole(&history, now)?.engine;
        history.cut(now, StatsLog::new(&engine));
        let mut timeline = Self::from_parts(engine, now, history, budget);
        timeline.checkpoint(CheckpointKind::Anchor)?;
        timeline.history.begin_at_end();
        Ok(timeline)
    }

    /// Makes a copy with this timeline's past and present, and without its future.
    pub fn fork(&self) -> Result<Self> {
        let mut fork =
            Self::from_parts(Engine::restore(&self.engine.save()?)?, self.now, self.history.clone(), self.budget);
        (fork.unsaved, fork.sources) = (self.unsaved, self.sources.clone());
        fork.sources.owner = None;
        fork.cut_future();
        fork.checkpoint(CheckpointKind::Anchor)?;
        Ok(fork)
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn span(&self) -> Span {
        self.history.span(self.now)
    }

    /// How long replaying from the very beginning to now would take.
    pub fn work(&self) -> Duration {
        self.history.checkpoint_for(self.now).work + self.unsaved.0
    }

    pub fn has_future(&self) -> bool {
        self.now != self.history.end
    }

    /// Sets the history's bytes of memory. That takes effect as the history next grows.
    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
    }

    /// Sets the most memory that a user's model may take.
    pub fn set_memory_cap(&mut self, bytes: usize) {
        self.memory_cap = Some(bytes);
        self.sync_limits();
    }

    /// Takes over what a model has logged while it was started, in another engine.
    pub fn set_reports(&mut self, reports: Reports) {
        self.engine.reports = reports;
    }

    /// Returns what the world has noticed in its latest ticks, once.
    pub fn take_note(&mut self) -> Option<String> {
        self.engine.take_note()
    }

    /// Makes the present the end of the history.
    pub fn cut_future(&mut self) {
        if self.has_future() {
            self.history.cut(self.now, StatsLog::new(&self.engine));
        }
    }

    /// Plays ticks as [`Engine::advance`] does, and keeps their stats. After a failure, call [`Self::recover`].
    pub fn advance(&mut self, goal: &mut Goal, time: Duration) -> Result<Option<Stopped>> {
        self.play(goal, time, true)
    }

    /// As [`Self::advance`], for ticks that may be rolled back like edits. Call [`Self::tidy`] once they are stored.
    pub fn advance_tentatively(&mut self, goal: &mut Goal, time: Duration) -> Result<Option<Stopped>> {
        self.play(goal, time, false)
    }

    fn play(&mut self, goal: &mut Goal, time: Duration, may_tidy: bool) -> Result<Option<Stopped>> {
        if goal.ticks_left == 0 {
            return Ok(Some(Stopped::Ticks));
        }
        self.cut_future();
        self.sync_limits();
        self.bench(self.engine.unsaveable_species())?;
        let started = Instant::now();
        self.rows.clear();
        let Advance { stopped, benching } = self.engine.try_advance(goal, time, Some(&mut self.rows))?;
        self.unsaved.0 += started.elapsed();
        if goal.every.is_some() && self.engine.tick() > self.now.tick {
            self.engine.end_rows(&mut self.rows);
        }
        self.now.tick = self.engine.tick();
        self.history.end = self.now;
        let era = self.history.last_era();
        let bytes = era.stats.bytes();
        era.stats.append(&self.rows);
        era.last_tick = self.now.tick;
        if may_tidy && (era.stats.bytes() > bytes || self.is_checkpoint_due()) {
            self.tidy()?;
        }
        self.bench(benching.or_else(|| self.engine.unsaveable_species()))?;
        Ok(stopped)
    }

    /// Tells the engine and the history whether this is a practice world, which only [`LatestSources`] records,
    /// and the engine how much memory it may take.
    fn sync_limits(&mut self) {
        self.history.is_practice = self.sources.owner.is_some();
        (self.engine.is_practice, self.engine.memory_cap) = (self.history.is_practice, self.memory_cap);
    }

    /// Benches a species, if one must be. That is logged as an edit, so that replaying is exact.
    fn bench(&mut self, benching: Option<Benching>) -> Result<()> {
        let Some(benching) = benching else { return Ok(()) };
        let origin = Origin { author: SERVER_AUTHOR.to_owned(), ..Origin::default() };
        self.apply_once(&benching.into(), &origin)?.or_refused().map(drop)
    }

    /// Applies an edit and logs it. Call [`Self::tidy`] once the edits are stored. Until then they can be rolled back.
    pub fn apply(&mut self, edit: &Edit, origin: &Origin) -> Result<Notes> {
        self.sync_limits();
        self.sources.check_room(edit)?;
        if self.remove_unplayed_source(edit) {
            return Ok(Notes::new());
        }
        loop {
            match self.apply_once(edit, origin)? {
                Applied::Done(notes) => return Ok(notes),
                Applied::BenchFirst(benching) => self.bench(Some(benching))?,
            }
        }
    }

    fn apply_once(&mut self, edit: &Edit, origin: &Origin) -> Result<Applied> {
        let (is_sweeping, has_future) = (entry::is_sweeping(edit), self.has_future());
        let state_before = (is_sweeping || has_future).then(|| saved(&self.engine)).transpose()?.flatten();
        let present = has_future.then(|| StatsLog::new(&self.engine));
        let started = Instant::now();
        let applied = self.engine.try_apply(edit)?;
        if let Applied::BenchFirst(_) = applied {
            return Ok(applied);
        }
        let took = started.elapsed();
        self.sources.follow(edit);

        if let Some(present) = present {
            if state_before.is_some() && saved(&self.engine)? == state_before {
                return Ok(applied);
            }
            self.history.cut(self.now, present);
        }
        self.log(edit, origin, state_before.filter(|_| is_sweeping), took);
        Ok(applied)
    }

    /// Adds an edit that the engine has just made to the history, with the state before it if that is to be a landmark.
    fn log(&mut self, edit: &Edit, origin: &Origin, landmark: Option<Arc<State>>, took: Duration) {
        let (before, after) = (self.now, Moment { seq: self.history.next_seq, tick: self.engine.tick() });
        let by_guest = origin.is_visitor(self.sources.owner.as_ref());
        let label = EditLabel::new(self.stroke_id(origin).unwrap_or(after.seq), origin, by_guest, edit);
        if let Some(state) = landmark {
            let role = CheckpointKind::Landmark(label.clone());
            self.history.insert(Checkpoint::new(before, state, self.work(), role));
            self.unsaved = (Duration::ZERO, 0);
        }
        let (stroke, time) = (origin.stroke.clone(), origin.time);
        let entry = LogEntry { before, after, label, stroke, time, edit: logged::write(edit).into() };
        self.unsaved = (self.unsaved.0 + took, self.unsaved.1 + entry.bytes());
        self.history.push(entry);
        self.history.next_seq += 1;
        self.now = after;
        if entry::begins_era(edit) {
            self.begin_era();
        } else {
            self.history.last_era().stats.end_with(StatsLog::new(&self.engine));
        }
    }

    /// The id of the stroke that this edit goes on with. Undoing goes back in time, and so would take back whatever
    /// lay between a stroke's parts.
    fn stroke_id(&self, origin: &Origin) -> Option<u64> {
        let latest = self.history.entries.back().filter(|_| origin.stroke.is_some())?;
        (latest.stroke == origin.stroke && latest.label.author == origin.author).then_some(latest.label.id)
    }

    fn begin_era(&mut self) {
        self.history.last_era().revision += 1;
        if let [.., long_over, _] = &mut self.history.eras[..] {
            long_over.stats.compact();
        }
        self.history.eras.push(Self::era(self.now, &self.engine));
    }

    /// Notes where the timeline stands, for [`Self::roll_back`].
    pub fn mark(&self) -> Savepoint {
        Savepoint {
            now: self.now,
            history: self.has_future().then(|| self.history.clone()),
            sources: self.sources.clone(),
        }
    }

    /// Whether there is anything to roll back.
    pub fn has_changed_since(&self, mark: &Savepoint) -> bool {
        self.now != mark.now || self.has_future() != mark.history.is_some()
    }

    /// Takes back the edits and ticks since the mark, as if they had never been made.
    pub fn roll_back(&mut self, mark: Savepoint) -> Result<()> {
        (self.now, self.sources) = (mark.now, mark.sources);
        let Some(history) = mark.history else {
            self.recover()?;
            self.cut_future();
            return Ok(());
        };
        self.history = History { next_seq: self.history.next_seq, ..history };
        self.recover()
    }

    /// Builds the engine anew from the history, whatever state it was left in.
    pub fn recover(&mut self) -> Result<()> {
        self.settle(Replay::whole(&self.history, self.now)?);
        Ok(())
    }

    /// Begins a seek, an undo or a redo. Run the replay over [`Self::history`], then hand it to [`Self::arrive`].
    pub fn set_out(&mut self, destination: Destination) -> Result<Replay> {
        let target = self.history.resolve(destination, self.now)?;
        self.sync_limits();
        // A checkpoint here makes coming back, or going a little further on, quick.
        if self.now == self.history.end || self.unsaved.0 >= LIMITS.checkpoint_spacing / 4 {
            self.checkpoint(CheckpointKind::Plain)?;
        }
        Replay::new(&self.history, target)
    }

    /// Takes over a finished replay's engine, so that the world stands at its target.
    pub fn arrive(&mut self, replay: Replay) {
        self.settle(replay);
        self.history.thin(self.budget, self.now);
    }

    fn settle(&mut self, replay: Replay) {
        replay.waypoints.into_iter().for_each(|waypoint| self.history.insert(waypoint));
        let reports = std::mem::take(&mut self.engine.reports);
        (self.engine, self.now, self.unsaved) = (replay.engine, replay.at, (replay.unsaved, 0));
        (self.engine.reports, self.engine.is_replaying) = (reports, false);
        // It was said when these ticks were first played.
        self.engine.take_note();
        self.sync_limits();
    }

    fn is_checkpoint_due(&self) -> bool {
        let (time, bytes) = self.unsaved;
        time >= LIMITS.checkpoint_spacing.max(self.save_cost * CHECKPOINT_COST_RATIO)
            || bytes >= self.budget / CHECKPOINT_COST_RATIO as usize
    }

    /// Makes a checkpoint if one is due, and keeps the history within its budget.
    pub fn tidy(&mut self) -> Result<()> {
        if self.is_checkpoint_due() {
            self.checkpoint(CheckpointKind::Plain)?;
        }
        if self.now == self.history.end {
            self.history.fit(self.budget);
        }
        Ok(())
    }

    /// Makes a checkpoint of the present that the store will keep.
    pub fn anchor(&mut self) -> Result<()> {
        self.checkpoint(CheckpointKind::Anchor)?;
        self.history.thin(self.budget, self.now);
        Ok(())
    }

    fn checkpoint(&mut self, role: CheckpointKind) -> Result<()> {
        let (started, nearest) = (Instant::now(), self.history.checkpoint_for(self.now));
        let state = if nearest.moment == self.now {
            nearest.state.clone()
        } else {
            let Some(state) = saved(&self.engine)? else { return Ok(()) };
            // One slow save may only mean that the thread was put aside.
            self.save_cost =
                started.elapsed().min(self.save_cost * 2 + LIMITS.checkpoint_spacing / CHECKPOINT_COST_RATIO);
            state
        };
        self.history.insert(Checkpoint::new(self.now, state, self.work(), role));
        self.unsaved = (Duration::ZERO, 0);
        Ok(())
    }
}
