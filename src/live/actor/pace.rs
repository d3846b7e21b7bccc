//! When a world's ticks are due, and how fast they really come.

use std::time::{Duration, Instant};

use crate::limits::LIMITS;
use crate::protocol::{Fps, Leap};
use crate::sim::Description;
use crate::store::{AutoRestart, PlaybackRecord};

/// How a world is played: whether it runs, how fast, and what players may do in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    pub running: bool,
    /// Leaps a second, and the ticks in each.
    pub fps: Fps,
    pub leap: Leap,
    /// Whether players are barred from drawing. It is `None` until the host has chosen.
    pub locked: Option<bool>,
    /// Players may not enter, change or remove their species.
    pub entries_closed: bool,
    pub auto_restart: AutoRestart,
    /// Anyone may watch, with no key.
    pub public: bool,
    /// A tick at which the world pauses, once, when it has played up to it. It is not stored.
    pub pause_at: Option<u64>,
}

impl Playback {
    pub fn is_locked(self, world: &Description) -> bool {
        self.locked.unwrap_or(world.locked_at_first)
    }

    /// Returns the playback for a fork or a restored world. It is paused, and nobody has made it public yet.
    pub fn for_copy(self) -> Self {
        Self { running: false, auto_restart: AutoRestart::Off, public: false, ..self }
    }
}

impl From<Playback> for PlaybackRecord {
    fn from(Playback { running, fps, leap, locked, entries_closed, auto_restart, public, .. }: Playback) -> Self {
        let fps = if let Fps::Rate(rate) = fps { Some(rate) } else { None };
        let leap = Some(leap.ticks()).filter(|&ticks| ticks > 1);
        Self { running, fps, leap, locked, entries_closed, auto_restart, public }
    }
}

impl From<PlaybackRecord> for Playback {
    fn from(
        PlaybackRecord { running, fps, leap, locked, entries_closed, auto_restart, public }: PlaybackRecord,
    ) -> Self {
        Self {
            running,
            locked,
            entries_closed,
            auto_restart,
            public,
            pause_at: None,
            leap: leap.and_then(|ticks| ticks.try_into().ok()).unwrap_or_default(),
            fps: fps.map_or(Fps::Max, |rate| Fps::Rate(rate.clamp(LIMITS.slowest_fps, LIMITS.fastest_fps))),
        }
    }
}

/// Ticks that are later than this are skipped, not made up for in a burst.
const LONGEST_LAG: Duration = Duration::from_millis(100);
/// How long frames wait for a leap to end. After that they show its progress.
const QUIET_LEAP: Duration = Duration::from_millis(250);
const MEASURING_TIME: Duration = Duration::from_secs(1);

/// The schedule of a world's ticks. It never reads the clock itself, so that tests can set the time.
pub struct Pace {
    playback: Playback,
    next_due: Instant,
    /// Since when a leap has been under way, and how many of its ticks are played.
    leaping: Option<(Instant, u64)>,
    /// Since when leaps have been counted, and how many.
    measuring: (Instant, u64),
    reached: Option<f64>,
}

impl Pace {
    pub fn new(playback: Playback, now: Instant) -> Self {
        let mut pace = Self { playback, next_due: now, leaping: None, measuring: (now, 0), reached: None };
        pace.next_due += pace.period();
        pace
    }

    pub fn playback(&self) -> Playback {
        self.playback
    }

    pub fn set(&mut self, playback: Playback, now: Instant) {
        let speed = |playback: Playback| (playback.running, playback.fps, playback.leap);
        if speed(playback) != speed(self.playback) {
            *self = Self::new(playback, now);
        }
        self.playback = playback;
    }

    /// Returns the time between leaps, which is zero at `max`.
    pub fn period(&self) -> Duration {
        match self.playback.fps {
            Fps::Rate(rate) => Duration::from_secs_f64(1.0 / rate),
            Fps::Max => Duration::ZERO,
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.playback.running.then_some(self.next_due)
    }

    /// Lets no tick be due before this time. The wait does not count toward the measured rate.
    pub fn wait_until(&mut self, time: Instant) {
        (self.next_due, self.leaping, self.measuring) = (time, None, (time, 0));
    }

    /// Returns until when no frame should be made, since it would show a tick within a leap.
    pub fn quiet_until(&self) -> Option<Instant> {
        self.leaping.map(|(since, _)| since + QUIET_LEAP)
    }

    /// Returns how many ticks to play now. A leap that is under way is finished by itself, so that a frame can follow.
    pub fn due(&mut self, now: Instant) -> u64 {
        if !self.playback.running || now < self.next_due {
            return 0;
        }
        let leap = self.playback.leap.ticks();
        if let Some((_, played)) = self.leaping {
            return leap - played;
        }
        self.next_due += (now - self.next_due).saturating_sub(LONGEST_LAG);
        let periods = (now - self.next_due).as_nanos().checked_div(self.period().as_nanos());
        periods.map_or(u64::MAX, |periods| (1 + periods as u64) * leap)
    }

    /// Moves the schedule on by ticks that were played, and measures their rate.
    pub fn played(&mut self, ticks: u64, now: Instant) {
        let ((begun, before), leap) = (self.leaping.unwrap_or((now, 0)), self.playback.leap.ticks());
        let (leaps, rest) = ((before + ticks) / leap, (before + ticks) % leap);
        self.leaping = (rest > 0).then_some((begun, rest));
        self.next_due += self.period().mul_f64(leaps as f64);
        self.measuring.1 += leaps;
        let (since, counted) = self.measuring;
        if now - since >= MEASURING_TIME {
            self.reached = Some((counted as f64 / (now - since).as_secs_f64() * 10.0).round() / 10.0);
            self.measuring = (now, 0);
        }
    }

    /// Returns the measured leaps a second, once the world has run long enough to tell.
    pub fn reached(&self) -> Option<f64> {
        self.reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playing(fps: Fps) -> (Pace, impl Fn(u64) -> Instant) {
        let start = Instant::now();
        (Pace::new(Playback { running: true, fps, ..Playback::default() }, start), move |ms| {
            start + Duration::from_millis(ms)
        })
    }

    #[test]
    fn the_rate_holds_however_unevenly_the_world_wakes() {
        for rate in [0.1, 10.0, 40.0, 1000.0] {
            let (mut pace, after) = playing(Fps::Rate(rate));
            let mut ticks = 0;
            for ms in (0..=20_000).filter(|ms| ms % 7 == 0 || ms % 50 == 0) {
                let due = pace.due(after(ms));
                if due > 0 {
                    pace.played(due, after(ms));
                }
                ticks += due;
            }
            assert_eq!(ticks as f64, 20.0 * rate);
            assert!((pace.reached().unwrap() / rate - 1.0).abs() < 0.02, "{:?} at {rate}", pace.reached());
        }
    }

    #[test]
    fn a_leap_is_finished_before_the_next_frame() {
        let (mut pace, after) = playing(Fps::Rate(10.0));
        pace.set(Playback { leap: Leap::try_from(64).unwrap(), ..pace.playback() }, after(0));
        assert_eq!(pace.due(after(200)), 128);
        pace.played(100, after(204));
        assert_eq!((pace.due(after(400)), pace.quiet_until()), (28, Some(after(454))));
        pace.played(28, after(208));
        assert_eq!((pace.due(after(299)), pace.due(after(300)), pace.quiet_until()), (0, 64, None));
    }

    #[test]
    fn missed_ticks_are_skipped() {
        let (mut pace, after) = playing(Fps::Rate(100.0));
        assert_eq!(pace.due(after(60_000)), 11);
        pace.played(11, after(60_000));
        assert_eq!(pace.due(after(60_001)), 0);
    }

    #[test]
    fn max_is_always_due_and_a_paused_world_never() {
        let (mut pace, after) = playing(Fps::Max);
        pace.played(1_000_000, after(1));
        assert_eq!(pace.due(after(1)), u64::MAX);
        pace.set(Playback { running: false, fps: Fps::Max, ..Playback::default() }, after(2));
        assert_eq!((pace.due(after(5000)), pace.next_due(), pace.reached()), (0, None, None));
    }
}
