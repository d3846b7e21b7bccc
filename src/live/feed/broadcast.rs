//! The actor's side of the feed, which decides when a frame is due, and makes it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::sync::watch;

use super::budget::ByteBudget;
use super::presence::Presence;
use super::{Feed, LatestFrame};
use crate::limits::LIMITS;
use crate::live::actor::discard::Discarded;
use crate::live::actor::guests::player_area;
use crate::live::actor::pace::{Pace, Playback};
use crate::names;
use crate::protocol::{
    Curve, Cut, FrameStatus, HistoryState, Profile, ServerMessage, Travels, WorldDescription, WorldMessage,
};
use crate::refusal::Result;
use crate::sim::quadtree::Quadtree;
use crate::sim::{Appearance, LegendEntry};
use crate::stream::{Heading, Publisher, TileKey, draw_tiles};
use crate::timeline::{Destination, Moment, Span, Timeline};

const CURVE_POINTS: u64 = 160;
/// The shortest time between two curves of a running world.
const CURVE_INTERVAL: Duration = Duration::from_secs(2);

/// The maker of one world's frames, which it publishes to the world's [`Feed`].
pub struct Broadcaster {
    pub feed: Arc<Feed>,
    frames: watch::Sender<LatestFrame>,
    publisher: Publisher,
    /// Whether something has changed since the last frame.
    stale: bool,
    /// The moment of the last frame.
    shown: Option<Moment>,
    not_before: Instant,
    budget: ByteBudget,
    travels: Travels,
    last_cut: Option<Cut>,
    /// The curve's last message, when it was made, and the history's last tick then.
    curve: Option<(Bytes, Instant, u64)>,
}

impl Broadcaster {
    pub fn new() -> Self {
        let (frames, feed) = Feed::new();
        let (publisher, not_before) = (Publisher::default(), Instant::now());
        Self {
            feed,
            frames,
            publisher,
            stale: false,
            shown: None,
            not_before,
            budget: ByteBudget::new(),
            travels: Travels::default(),
            last_cut: None,
            curve: None,
        }
    }

    /// Lets pages tell their users that someone has moved the world in time.
    pub fn announce(&mut self, destination: Destination) {
        let kind = match destination {
            Destination::Tick(_) => "seek",
            Destination::Undo(_) | Destination::UndoBurst => "undo",
            Destination::Redo(_) => "redo",
        };
        self.travels = Travels { count: self.travels.count + 1, last: kind };
    }

    /// Lets the host's pages offer a way back, whoever made the cut.
    pub fn announce_cut(&mut self, cut: &Discarded) {
        let count = self.last_cut.as_ref().map_or(1, |last| last.count + 1);
        self.last_cut = Some(Cut { count, note: cut.note.clone(), trash: cut.trash });
    }

    pub fn mark_stale(&mut self) {
        self.stale = true;
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.stale.then_some(self.not_before)
    }

    pub fn publish_if_due(&mut self, timeline: &Timeline, pace: &Pace, notes: &[String]) -> Result<()> {
        let started = Instant::now();
        if !self.stale || started < self.not_before {
            return Ok(());
        }
        self.stale = false;
        let viewers = self.feed.viewers();
        if viewers == 0 {
            self.publisher.forget();
            self.frames.send_replace(None);
            return Ok(());
        }
        let (engine, last) = (timeline.engine(), timeline.span().last);
        let Presence { people, pointers, followed } =
            self.feed.presence(pace.playback().is_locked(engine.world().description()));
        let followed = engine.world().find(&followed).iter().map(|agent| (agent.id, agent.at.x, agent.at.y)).collect();
        let (tick, reached_fps, counts) = (engine.tick(), pace.reached(), engine.counts());
        let extent = engine.world().plane().and_then(Quadtree::extent);
        let status = FrameStatus { tick, last, viewers, reached_fps, counts, extent, pointers, followed };
        let heading = self.heading(timeline, pace, notes, people);
        let has_changed = self.shown.replace(timeline.now()) != Some(timeline.now());
        let look = |keys: &[TileKey]| draw_tiles(engine.world(), keys);
        let frame = self.publisher.publish(heading, status, &self.feed.watched(), has_changed, look);
        self.schedule_next(started, frame.diff_bytes(), pace);
        self.frames.send_replace(Some(frame));
        Ok(())
    }

    /// Spaces frames out: by the frame limit, the byte budget, and so that most time goes to ticks.
    fn schedule_next(&mut self, started: Instant, bytes: usize, pace: &Pace) {
        let shortest = Duration::from_secs_f64(1.0 / f64::from(LIMITS.frames_per_second));
        self.budget.adjust(self.feed.did_all_keep_up());
        let to_send = self.budget.time_to_send(bytes);
        // A late frame does not push the next one back.
        let slot = started - (started - self.not_before).min(shortest / 2);
        // Where each tick can have a frame, frames keep in step with the ticks, or they would lag and merge two.
        let next_tick = pace.next_due().filter(|&due| pace.period() >= shortest && due < slot + shortest * 19 / 10);
        // Frames get a quarter of the time while ticks are waiting, and otherwise half.
        let to_make = started.elapsed() * if pace.next_due().is_some_and(|due| due <= started) { 4 } else { 2 };
        self.not_before = next_tick.unwrap_or(slot + shortest).max(slot + to_send.max(to_make));
    }

    fn heading(&mut self, timeline: &Timeline, pace: &Pace, notes: &[String], people: Vec<Profile>) -> Heading {
        let (world, playback) = (timeline.engine().world(), pace.playback());
        let message = self.world_message(timeline, playback, notes);
        let Appearance { palette, legend } = &message.description.appearance;
        let curve = self.curve(timeline, playback.running, legend);
        let public = playback.public.then(|| message.for_public(&world.roster().unwrap_or_default()));
        let public = public.map(|message| ServerMessage::World(Box::new(message)).encode()).unwrap_or_default();
        Heading {
            shape: world.shape(),
            model: world.description().model,
            values: palette.iter().map(|entry| entry.value).collect(),
            things: legend.iter().map(|entry| entry.name.clone()).collect(),
            stats: world.stats(),
            texts: [
                ServerMessage::World(Box::new(message)).encode(),
                curve,
                ServerMessage::People { people }.encode(),
                public,
            ],
        }
    }

    fn world_message(&self, timeline: &Timeline, playback: Playback, notes: &[String]) -> WorldMessage {
        let (world, history) = (timeline.engine().world(), timeline.history());
        let Span { first, can_undo, can_redo, .. } = timeline.span();
        WorldMessage {
            running: playback.running,
            fps: playback.fps,
            leap: playback.leap,
            locked: playback.is_locked(world.description()),
            entries_closed: playback.entries_closed,
            auto_restart: playback.auto_restart.is_on(),
            public: playback.public,
            owner: timeline.sources.owner.as_deref().map(|id| names::of_player(id).to_owned()),
            notes: notes.to_vec(),
            mistake: timeline.engine().failure.clone(),
            cut: self.last_cut.clone(),
            player_area: player_area(world.shape().cells() as u64),
            params: world.params(),
            history: HistoryState { first, can_undo, can_redo },
            era: history.eras[history.era_of(timeline.now())].start.seq,
            journeys: self.travels,
            stats: world.stats().into_iter().map(|stat| stat.name).collect(),
            description: WorldDescription { description: world.description().clone(), appearance: world.appearance() },
        }
    }

    /// Returns the curve's message. While the world runs, a recent one is used again.
    fn curve(&mut self, timeline: &Timeline, is_running: bool, legend: &[LegendEntry]) -> Bytes {
        let last_tick = timeline.span().last;
        // A young history grows too fast for a curve that is seconds old.
        let is_fresh = |&(_, made, last): &(Bytes, Instant, u64)| {
            is_running && made.elapsed() < CURVE_INTERVAL && (last..=last + last / 8).contains(&last_tick)
        };
        let make = || (ServerMessage::Curve(curve(timeline, legend)).encode(), Instant::now(), last_tick);
        let kept = self.curve.take().filter(is_fresh);
        self.curve.insert(kept.unwrap_or_else(make)).0.clone()
    }
}

/// Samples the populations over the whole history, for the page's timeline. Each is in hundredths of its own peak.
fn curve(timeline: &Timeline, legend: &[LegendEntry]) -> Curve {
    let (history, Span { first, last, .. }) = (timeline.history(), timeline.span());
    let log = &history.eras[history.era_of(timeline.now())].stats;
    let steps = (last - first).clamp(1, CURVE_POINTS);
    let line = |thing: &LegendEntry| {
        let counts = log.sample(thing.stats.first()?, (0..=steps).map(|step| first + (last - first) * step / steps));
        let peak = counts.iter().copied().reduce(f64::max).filter(|&peak| peak > 0.0)?;
        Some((thing.name.to_string(), counts.iter().map(|count| (count * 100.0 / peak).ceil() as u64).collect()))
    };
    Curve { first, last, lines: legend.iter().filter_map(line).collect() }
}
