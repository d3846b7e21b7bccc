//! The actor that owns one world. It works in short turns, and never waits for a time: [`task`] does that.

pub mod commands;
pub mod discard;
pub mod ending;
pub mod guests;
pub mod pace;
pub mod persist;
pub mod step;
pub mod task;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ending::EndDetector;
use pace::Pace;
use persist::Persister;
use step::Step;
use tokio::sync::watch;

use super::feed::broadcast::Broadcaster;
use super::handle::{ActorMessage, Reply};
use super::memory::WorldMemory;
use super::{Control, Playback, Summary};
use crate::engine::{Goal, Stopped};
use crate::limits::LIMITS;
use crate::refusal::Result;
use crate::sim::Notes;
use crate::store::{AutoRestart, Trash};
use crate::timeline::{Destination, Replay, Timeline, edits_in_words};

/// How long a world ticks before it looks at its commands, and lets another world have the core.
const SLICE: Duration = Duration::from_millis(4);

/// The one owner of a served world's timeline. Everyone else reaches it through a [`super::WorldHandle`].
pub struct WorldActor {
    pub(super) name: String,
    pub(super) timeline: Timeline,
    pub(super) pace: Pace,
    /// The writer of the world's file, or `None` if the world is kept in memory only.
    pub(super) persister: Option<Persister>,
    pub(super) trash: Arc<Trash>,
    pub(super) world_memory: WorldMemory,
    /// The long operation that is under way, and who waits for it.
    pub(super) operation: Option<(LongOperation, Reply)>,
    /// What the server has to say about this world. Summaries repeat it until the host's next edit.
    pub(super) notes: Notes,
    ending: EndDetector,
    /// How long a leap took lately.
    leap_cost: Duration,
    /// The tick of the last failure.
    failed_at: Option<u64>,
    pub broadcast: Broadcaster,
    /// The latest summary without its hash, which handles read without waiting for a turn.
    pub latest: watch::Sender<Summary>,
}

/// Work that may take many slices.
pub enum LongOperation {
    /// Running some ticks.
    Step(Step),
    /// Replaying to another moment of the history.
    Travel(Box<Replay>, Destination),
}

/// When a world next wants to tick.
#[derive(Clone, Copy)]
pub enum NextTick {
    None,
    At(Instant),
    /// The world would use most of a core, so it queues for one from this time on.
    Queued(Instant),
}

impl NextTick {
    pub fn time(self) -> Option<Instant> {
        match self {
            Self::None => None,
            Self::At(time) | Self::Queued(time) => Some(time),
        }
    }
}

impl WorldActor {
    pub fn new(
        name: &str,
        timeline: Timeline,
        playback: Playback,
        persister: Option<Persister>,
        trash: Arc<Trash>,
        world_memory: WorldMemory,
        notes: Notes,
    ) -> Self {
        let actor = Self {
            name: name.to_owned(),
            latest: watch::Sender::new(Summary::of(name, timeline.engine(), playback)),
            timeline,
            pace: Pace::new(playback, Instant::now()),
            persister,
            trash,
            world_memory,
            operation: None,
            notes,
            ending: EndDetector::default(),
            leap_cost: Duration::ZERO,
            failed_at: None,
            broadcast: Broadcaster::new(),
        };
        actor.latest.send_replace(actor.summary_without_hash());
        actor
    }

    pub fn next_tick(&self) -> NextTick {
        let is_wanted = !self.is_for_practice() || self.broadcast.feed.viewers() > 0;
        match (&self.operation, self.pace.next_due().filter(|_| is_wanted)) {
            (Some(_), _) => NextTick::Queued(Instant::now()),
            (None, Some(due)) if self.leap_cost >= self.pace.period() / 2 => NextTick::Queued(due),
            (None, Some(due)) => NextTick::At(due),
            (None, None) => NextTick::None,
        }
    }

    /// Returns when a frame or a write is next due.
    pub fn next_frame_or_write(&self) -> Option<Instant> {
        let frame = self.broadcast.next_due().map(|due| self.pace.quiet_until().map_or(due, |quiet| due.max(quiet)));
        frame.into_iter().chain(self.persister.as_ref().map(Persister::next_due)).min()
    }

    /// Takes one turn: handles the commands, ticks for a slice if it may, and shows and stores the result.
    pub fn turn(&mut self, commands: Vec<ActorMessage>, has_core: bool) {
        // Edits that come together are stored together, with one sync.
        let mut changes = Vec::new();
        for command in commands {
            match command {
                ActorMessage::Change(change, reply) => changes.push((change, reply)),
                ActorMessage::Request(request, reply) => {
                    self.guarded(|actor| actor.make_changes(std::mem::take(&mut changes)));
                    self.guarded(|actor| actor.handle_request(request, reply));
                }
                ActorMessage::Query(question) => self.guarded(|actor| {
                    question(&actor.timeline);
                    Ok(())
                }),
            }
        }
        self.guarded(|actor| actor.make_changes(changes));
        if has_core || matches!(self.next_tick(), NextTick::At(_)) {
            self.guarded(Self::work);
        }
        self.guarded(Self::review_memory);
        if self.pace.quiet_until().is_none_or(|quiet| quiet <= Instant::now()) {
            self.guarded(|actor| actor.broadcast.publish_if_due(&actor.timeline, &actor.pace, &actor.notes));
        }
        self.guarded(Self::save_if_due);
    }

    /// Makes the last write before the actor ends, and says whether all of the world is stored.
    pub fn close(&mut self) -> bool {
        self.end_operation(Some(Stopped::Interrupted));
        let play = self.pace.playback().into();
        self.persister.take().is_none_or(|mut persister| persister.close(&mut self.timeline, play).is_ok())
    }

    /// Runs `work`, so that a failure costs this world a restore and nobody else anything. A second failure at that
    /// tick pauses the world.
    fn guarded(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        let Err(why) = attempt(|| work(self)) else { return };
        let tick = self.timeline.engine().tick();
        let is_second = self.failed_at.replace(tick) == Some(tick);
        self.operation = None;
        let restored = attempt(|| self.timeline.recover());
        tracing::error!(world = self.name, tick, restored = restored.is_ok(), "failed: {why}");
        if (is_second || restored.is_err()) && self.pace.playback().running {
            tracing::error!(world = self.name, tick, "paused, since it cannot get past this tick");
            self.control(Control::PAUSE);
        }
    }

    /// Does one slice of the long operation, or of the ticks that are due.
    pub(super) fn work(&mut self) -> Result<()> {
        self.operation.take_if(|(_, reply)| reply.is_closed());
        let (started, first) = (Instant::now(), self.timeline.now());
        let stopped = match &mut self.operation {
            Some((LongOperation::Travel(replay, _), _)) => {
                if replay.run(self.timeline.history(), SLICE, None)? {
                    self.finish_travel();
                }
                return Ok(());
            }
            Some((LongOperation::Step(step), _)) => self.timeline.advance(&mut step.goal, SLICE)?,
            None if self.ending.has_ended => return self.restart_if_due(started),
            None => self.play_due_ticks(started)?,
        };
        self.measure(self.timeline.engine().tick() - first.tick, started.elapsed(), stopped.is_some());
        self.notes.extend(self.timeline.take_note());
        if self.timeline.now() != first {
            self.changed();
        }
        if !self.notice_end(stopped) && matches!(stopped, Some(Stopped::Model | Stopped::Error)) {
            self.control(Control::PAUSE);
        }
        if stopped.is_some() {
            self.end_operation(stopped);
        }
        Ok(())
    }

    /// Notes what a slice has played, and what a leap costs.
    fn measure(&mut self, ticks: u64, took: Duration, is_done: bool) {
        if ticks > 0 {
            let leaps = ticks as f64 / self.pace.playback().leap.ticks() as f64;
            self.leap_cost = Duration::try_from_secs_f64(took.as_secs_f64() / leaps).unwrap_or(Duration::MAX);
            if self.operation.is_none() {
                self.pace.played(ticks, Instant::now());
            }
        } else if !is_done {
            // HashLife has worked for the whole slice without an end to its leap.
            self.leap_cost = Duration::MAX;
        }
    }

    /// Plays the ticks that are due, but none beyond [`Playback::pause_at`] or the last tick that there is.
    fn play_due_ticks(&mut self, now: Instant) -> Result<Option<Stopped>> {
        let (playback, tick) = (self.pace.playback(), self.timeline.now().tick);
        let end = playback.pause_at.filter(|&end| end >= tick).unwrap_or(LIMITS.exact_number);
        let mut goal = Goal::ticks(self.pace.due(now).min(end - tick));
        goal.every = self.timeline.engine().world().is_endless().then_some(playback.leap.ticks());
        let stopped = self.timeline.advance(&mut goal, SLICE)?;
        if self.timeline.now().tick == end {
            self.play(Playback { running: false, pause_at: None, ..playback });
        }
        Ok(stopped)
    }

    /// Completes a seek, undo or redo whose replay has ended, and answers it.
    fn finish_travel(&mut self) {
        if let Some((LongOperation::Travel(replay, destination), reply)) = self.operation.take() {
            let left = self.timeline.now();
            self.timeline.arrive(*replay);
            self.broadcast.announce(destination);
            self.changed();
            let mut summary = self.summary();
            if let (Destination::UndoBurst, Ok(summary)) = (destination, &mut summary) {
                let edits = self.timeline.history().count_edits(self.timeline.now(), left);
                summary.notes.push(format!("This took back {}.", edits_in_words(edits)));
            }
            self.store_and_answer(reply, summary);
        }
    }

    /// Pauses a world whose population outgrows the memory, before the system stops the server.
    fn review_memory(&mut self) -> Result<()> {
        let is_ticking = self.pace.playback().running || matches!(self.operation, Some((LongOperation::Step(..), _)));
        if let (Err(why), true) = (self.world_memory.review(&mut self.timeline), is_ticking) {
            tracing::warn!(world = self.name, "paused: {why}");
            self.notes = vec![format!("The world was paused, because its population outgrew the memory. {why}")];
            self.end_operation(Some(Stopped::Interrupted));
            self.control(Control::PAUSE);
        }
        Ok(())
    }

    fn save_if_due(&mut self) -> Result<()> {
        let playback = self.pace.playback();
        let is_ticking = playback.running || self.operation.is_some();
        let Some(persister) = &mut self.persister else { return Ok(()) };
        persister.save_if_due(&mut self.timeline, playback.into(), is_ticking)?;
        self.take_persisters_notes();
        Ok(())
    }

    /// Adds what the store has noticed to the world's notes, and returns it.
    pub(super) fn take_persisters_notes(&mut self) -> Notes {
        let notes = self.persister.as_mut().map(|persister| std::mem::take(&mut persister.notes)).unwrap_or_default();
        if !notes.is_empty() {
            self.notes.retain(|note| !notes.contains(note));
            self.notes.extend(notes.clone());
            self.changed();
        }
        notes
    }

    pub(super) fn control(&mut self, control: Control) {
        let playback = self.controlled(control);
        self.play(playback);
    }

    /// Returns the playback after a control. Every edit, step and seek comes with one, so from here on the world counts
    /// as touched.
    fn controlled(&mut self, control: Control) -> Playback {
        let Playback { running, fps, leap, locked, entries_closed, auto_restart, public, pause_at } =
            self.pace.playback();
        let restarts = control.auto_restart.unwrap_or(auto_restart == AutoRestart::On);
        self.ending = EndDetector::default();
        Playback {
            running: control.running.unwrap_or(running),
            fps: control.fps.unwrap_or(fps),
            leap: control.leap.unwrap_or(leap),
            locked: control.locked.or(locked),
            entries_closed: control.entries_closed.unwrap_or(entries_closed),
            auto_restart: if restarts { AutoRestart::On } else { AutoRestart::Off },
            public: control.public.unwrap_or(public),
            pause_at,
        }
    }

    /// Sets the playback. A world that is to run must have no future left: see [`Self::cut_future`].
    pub(super) fn play(&mut self, playback: Playback) {
        self.pace.set(playback, Instant::now());
        self.changed();
    }

    /// Notes that the world has changed, so that a frame and a write become due, and updates the latest summary.
    pub(super) fn changed(&mut self) {
        self.broadcast.mark_stale();
        self.persister.iter_mut().for_each(Persister::mark_stale);
        self.latest.send_replace(self.summary_without_hash());
    }

    fn summary_without_hash(&self) -> Summary {
        Summary {
            reached_fps: self.pace.reached(),
            viewers: self.broadcast.feed.viewers(),
            history: self.timeline.span(),
            owner: self.timeline.sources.owner.clone(),
            notes: self.notes.clone(),
            ..Summary::of(&self.name, self.timeline.engine(), self.pace.playback())
        }
    }

    /// Returns the summary, which has the hash if the world is paused.
    pub fn summary(&self) -> Result<Summary> {
        let hash = (!self.pace.playback().running).then(|| self.timeline.engine().hash()).transpose()?;
        Ok(Summary { hash, ..self.summary_without_hash() })
    }
}

/// Turns a refusal or a panic into words.
fn attempt(work: impl FnOnce() -> Result<()>) -> std::result::Result<(), String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(done) => done.map_err(|refusal| refusal.detail),
        Err(_) => Err("a panic".to_owned()),
    }
}
