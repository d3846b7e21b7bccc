//! The owner's side of the feed: decides when a frame is due, and makes it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::sync::watch;

use super::feed::{Feed, Newest};
use super::pace::Pace;
use crate::engine::Engine;
use crate::limits::LIMITS;
use crate::refusal::Result;
use crate::stream::{Heading, Publisher, Status};

pub struct Broadcast {
    pub feed: Arc<Feed>,
    frames: watch::Sender<Newest>,
    publisher: Publisher,
    /// Something has changed since the last frame.
    stale: bool,
    not_before: Instant,
}

impl Broadcast {
    pub fn new() -> Self {
        let (frames, feed) = Feed::new();
        Self { feed, frames, publisher: Publisher::default(), stale: false, not_before: Instant::now() }
    }

    pub fn mark_stale(&mut self) {
        self.stale = true;
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.stale.then_some(self.not_before)
    }

    pub fn publish_if_due(&mut self, engine: &Engine, pace: &Pace) -> Result<()> {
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
        let status = Status { tick: engine.tick(), viewers, reached_fps: pace.reached(), counts: engine.counts() };
        let frame = self
            .publisher
            .publish(heading(engine, pace), status, &self.feed.watched(), |windows| engine.view(windows))?;
        self.rest(started, frame.diff_bytes());
        self.frames.send_replace(Some(frame));
        Ok(())
    }

    /// Spaces frames out: by the frame limit, the byte budget, and so that most time goes to ticks.
    fn rest(&mut self, started: Instant, bytes: usize) {
        let shortest = Duration::from_secs(1) / LIMITS.frames_per_second;
        let to_send = Duration::from_secs_f64(bytes as f64 / LIMITS.stream_bytes_per_second as f64);
        // A late frame does not push the next one back, or a world at the limit would lose every other tick.
        let slot = started - (started - self.not_before).min(shortest / 2);
        self.not_before = slot + shortest.max(to_send).max(started.elapsed() * 4);
    }
}

fn heading(engine: &Engine, pace: &Pace) -> Heading {
    let (description, stats, playback) = (engine.describe(), engine.stats(), pace.playback());
    let text = json!({
        "type": "world",
        "running": playback.running,
        "fps": playback.fps,
        "seed": engine.seed(),
        "params": engine.params(),
        "stats": Vec::from_iter(stats.iter().map(|stat| &stat.name)),
        "description": description,
    });
    Heading { shape: engine.shape(), description, stats, text: text.to_string().into() }
}
