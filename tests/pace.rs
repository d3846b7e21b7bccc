//! When ticks are due, on a clock that the tests set.

use std::time::{Duration, Instant};

use biotope::internal::live::{Fps, Pace, Playback};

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
