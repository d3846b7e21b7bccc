//! Noticing that a running world has died or settled, and starting it again if it is set to.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::WorldActor;
use crate::engine::{Engine, Stopped, fresh_seed};
use crate::live::Control;
use crate::protocol::Fps;
use crate::refusal::Result;
use crate::sim::{Fingerprint, Position, Region};
use crate::timeline::Timeline;

/// How long the last frame stays, so that people see how it ended.
const LAST_FRAME_TIME: Duration = Duration::from_secs(3);
/// A world is looked at about once a second, but no more often than after this many ticks.
const LEAST_TICKS_BETWEEN_LOOKS: u64 = 10;
/// A world has settled when so many looks in a row were each like one of the latest `REMEMBERED_LOOKS`.
const REPEATS: u32 = 8;
const REMEMBERED_LOOKS: usize = 64;
const PICTURE_SIDE: u32 = 256;

/// What has been seen of a world lately. It knows no model, only counts and pictures.
#[derive(Default)]
pub struct EndDetector {
    pub has_ended: bool,
    next_look: u64,
    /// The fingerprints of the latest looks, and how many in a row were nothing new.
    seen: VecDeque<String>,
    repeats: u32,
}

impl EndDetector {
    /// Looks at the world, if `spacing` ticks have passed since the last time. Returns whether it has ended.
    fn look(&mut self, timeline: &Timeline, spacing: u64) -> bool {
        let tick = timeline.engine().tick();
        if tick < self.next_look {
            return false;
        }
        self.next_look = tick + spacing;
        self.has_settled(fingerprint(timeline.engine())) || is_decided(timeline)
    }

    fn has_settled(&mut self, look: String) -> bool {
        self.repeats = if self.seen.contains(&look) { self.repeats + 1 } else { 0 };
        self.seen.push_front(look);
        self.seen.truncate(REMEMBERED_LOOKS);
        self.repeats >= REPEATS
    }
}

/// Hashes a world's counts and a small picture. Of the plane that is the middle, which gliders leave for good.
fn fingerprint(engine: &Engine) -> String {
    let mut print = Fingerprint::default();
    engine.counts().into_iter().for_each(|count| print.number(count.to_bits()));
    if let Some(plane) = engine.world().plane() {
        let corner = -i64::from(PICTURE_SIDE / 2);
        print.bytes(plane.draw(Region::exact(Position { x: corner, y: corner }, (PICTURE_SIDE, PICTURE_SIDE))).cells());
    } else {
        let view = engine.scene(PICTURE_SIDE).view;
        print.bytes(view.ground.cells());
        view.figures.iter().for_each(|figure| print.point(figure.at));
    }
    print.finish()
}

/// Whether a world that has had several species of agents is down to one, or to none.
fn is_decided(timeline: &Timeline) -> bool {
    const SAMPLES: u64 = 16;
    let (history, now) = (timeline.history(), timeline.now());
    let era = &history.eras[history.era_of(now)];
    let ticks = || (0..=SAMPLES).map(|step| era.start.tick + (now.tick - era.start.tick) * step / SAMPLES);
    let legend = timeline.engine().world().appearance().legend;
    let species = legend.iter().filter(|entry| entry.value.is_none()).filter_map(|entry| entry.stats.first());
    let (mut ever, mut living) = (0, 0);
    for counts in species.map(|stat| era.stats.sample(stat, ticks())) {
        ever += usize::from(counts.iter().any(|&count| count > 0.0));
        living += usize::from(counts.last().is_some_and(|&count| count > 0.0));
    }
    ever > 1 && living <= 1
}

impl WorldActor {
    /// Returns whether the ticks just played have ended a world that is to start again. It then waits for that.
    pub(super) fn notice_end(&mut self, stopped: Option<Stopped>) -> bool {
        let playback = self.pace.playback();
        if !playback.running || !playback.auto_restart.is_on() || stopped == Some(Stopped::Error) {
            return false;
        }
        let leaps = if let Fps::Rate(rate) = playback.fps { rate.ceil() as u64 } else { 1 };
        let spacing = (leaps * playback.leap.ticks()).max(LEAST_TICKS_BETWEEN_LOOKS);
        self.ending.has_ended = stopped == Some(Stopped::Model) || self.ending.look(&self.timeline, spacing);
        if self.ending.has_ended {
            self.pace.wait_until(Instant::now() + LAST_FRAME_TIME);
        }
        self.ending.has_ended
    }

    /// Starts an ended world again, once its last frame has had its time. One that cannot is paused, and says why.
    pub(super) fn restart_if_due(&mut self, now: Instant) -> Result<()> {
        if self.pace.due(now) == 0 {
            return Ok(());
        }
        self.ending = EndDetector::default();
        if let Err(why) = self.timeline.start_again(fresh_seed()) {
            self.notes = vec![format!("The world was paused, because it cannot start again. {why}")];
            self.control(Control::PAUSE);
        }
        self.changed();
        self.timeline.tidy()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After how many looks a world counts as settled, if each look is a function of its number.
    fn looks_until_settled(look: impl Fn(usize) -> usize) -> Option<usize> {
        let mut detector = EndDetector::default();
        (1..1000).find(|&number| detector.has_settled(look(number).to_string()))
    }

    #[test]
    fn a_cycle_has_settled_and_an_occasional_repeat_has_not() {
        assert_eq!(looks_until_settled(|_| 0), Some(9));
        assert_eq!(looks_until_settled(|number| number % 15), Some(23));
        assert_eq!(looks_until_settled(|number| number / 8), None);
    }
}
