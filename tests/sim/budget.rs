//! What a history keeps when its memory is full.

use std::time::Duration;

use biotope::internal::engine::Engine;
use biotope::internal::formats::preset::Preset;
use biotope::internal::sim::Edit;
use biotope::internal::store::{Folder, PlaybackRecord, WriteScope};
use biotope::internal::timeline::{Checkpoint, CheckpointKind, Destination, Moment, Origin, Timeline};
use serde_json::json;

use crate::common::*;

/// A few dozen checkpoints of these worlds.
const BUDGET: usize = 256 << 10;

fn small(preset: &str) -> Timeline {
    let size = set(json!({"width": 30, "height": 30}));
    Timeline::new(Engine::start(Preset::named(preset).unwrap(), &[size], 1).unwrap(), BUDGET).unwrap()
}

fn scribble(timeline: &mut Timeline, strokes: u32) {
    for stroke in 0..strokes {
        timeline.edit(&paint("green", &[(stroke % 30, stroke / 30 % 30)])).unwrap();
        timeline.step(u64::from(stroke % 10 == 0));
        assert!(timeline.history().bytes() <= BUDGET);
    }
}

fn edits(timeline: &Timeline) -> Vec<(u64, String)> {
    timeline.history().edits(timeline.now()).into_iter().map(|edit| (edit.label.id, edit.label.kind)).collect()
}

#[test]
fn checkpoints_are_thinned_before_any_edit_is_dropped() {
    let mut timeline = small("nature");
    timeline.edit(&paint("herbivore", &[(1, 1)])).unwrap();
    let early = timeline.hash();
    for _ in 0..300 {
        timeline.step(10);
        timeline.anchor().unwrap();
        timeline.tidy().unwrap();
        assert!(timeline.history().bytes() <= BUDGET);
    }
    timeline.go(Destination::Tick(0)).unwrap();
    assert_eq!((timeline.hash(), edits(&timeline).len()), (early, 1));
}

#[test]
fn gaps_between_checkpoints_grow_with_age() {
    // Made by hand, so that every tick counts as equally slow.
    let mut played = small("life");
    played.step(1);
    let mut history = played.history().clone();
    let first = history.checkpoints[0].clone();
    let at = |tick| Checkpoint {
        moment: Moment { seq: 0, tick },
        work: Duration::from_millis(tick),
        role: CheckpointKind::Plain,
        ..first.clone()
    };
    history.checkpoints = (0..=1000).map(|number| at(number * 10_000)).collect();
    (history.end.tick, history.eras[0].last_tick) = (10_000_000, 10_000_000);
    let end = history.end;
    let mut timeline = Timeline::resume(history, end, end, BUDGET).unwrap();
    timeline.tidy().unwrap();

    let ticks = Vec::from_iter(timeline.history().checkpoints.iter().map(|checkpoint| checkpoint.moment.tick));
    assert!(ticks[0] == 0 && ticks.len() < 64, "{ticks:?}");
    assert!(
        ticks.ends_with(&Vec::from_iter((990..=1000).map(|number| number * 10_000))),
        "the last 100,000 ticks: {ticks:?}"
    );
    assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] <= 10_000.max((end.tick - pair[1]) / 3)), "{ticks:?}");
}

#[test]
fn the_oldest_edits_go_next_and_what_is_said_to_be_held_is() {
    let mut timeline = small("life");
    scribble(&mut timeline, 3000);
    let (end, span, held) = (timeline.hash(), timeline.span(), edits(&timeline));
    assert!(span.first > 0 && (200..1000).contains(&held.len()) && held.last().unwrap().0 == 3000, "{span:?}");
    assert!(
        timeline.go(Destination::Tick(span.first - 1)).is_err() && timeline.go(Destination::Undo(Some(1))).is_err()
    );
    timeline.go(Destination::Tick(span.first)).unwrap();
    timeline.go(Destination::Undo(Some(held[0].0))).unwrap();
    assert!(!timeline.span().can_undo);
    timeline.go(Destination::Tick(span.last)).unwrap();
    assert_eq!((timeline.hash(), edits(&timeline)), (end, held));
}

#[test]
fn the_state_before_a_clear_outlives_the_edits_around_it_on_disk_too() {
    let (root, play) = (tempfile::tempdir().unwrap(), PlaybackRecord::default());
    let (folder, mut timeline) = (Folder::open(root.path()).unwrap(), small("life"));
    folder.found(&[], play).unwrap();
    let mut file = folder.create(1, "w", &timeline, play).unwrap();
    let mut before = Vec::new();
    for sweep in [Edit::Clear, Edit::Restart { seed: 5 }] {
        scribble(&mut timeline, 20);
        before.push(timeline.hash());
        timeline.edit(&sweep).unwrap();
        file.write(file.prepare(&timeline, play, WriteScope::Log).unwrap()).unwrap();
    }
    scribble(&mut timeline, 3000);
    file.write(file.prepare(&timeline, play, WriteScope::Log).unwrap()).unwrap();
    drop(file);

    let mut timeline = folder.load_all(BUDGET).unwrap().remove(0).timeline;
    let (end, last, held) = (timeline.hash(), timeline.span().last, edits(&timeline));
    assert!(held[..2] == [(21, "clear".into()), (42, "restart".into())] && held[2].0 > 1000, "{:?}", &held[..3]);
    timeline.go(Destination::Undo(Some(21))).unwrap();
    assert_eq!(timeline.hash(), before[0]);
    timeline.go(Destination::Redo(None)).unwrap();
    assert_eq!(timeline.hash(), before[1], "the next moment that is held");
    timeline.go(Destination::Redo(None)).unwrap();
    timeline.go(Destination::Tick(last)).unwrap();
    assert_eq!(timeline.hash(), end);

    timeline.go(Destination::Undo(Some(42))).unwrap();
    timeline.step(5);
    timeline.go(Destination::Tick(timeline.span().first)).unwrap();
    assert_eq!((timeline.hash(), edits(&timeline)), (before[1].clone(), vec![(21, "clear".into())]));
}

#[test]
fn restarts_and_loads_without_end_stay_within_the_budget() {
    let mut timeline = small("pasture");
    for round in 0..400 {
        timeline.step(3);
        let before = timeline.hash();
        timeline
            .edit(&if round % 3 == 0 { Edit::Restart { seed: round } } else { Edit::Randomize { density: None } })
            .unwrap();
        assert!(timeline.history().bytes() <= BUDGET && timeline.history().eras.len() <= 16);
        timeline.go(Destination::Undo(None)).unwrap();
        assert_eq!(timeline.hash(), before);
        timeline.go(Destination::Redo(None)).unwrap();
    }
}

#[test]
fn a_world_too_large_for_its_budget_can_still_undo_a_clear() {
    let size = set(json!({"width": 2048, "height": 2048}));
    let mut timeline =
        Timeline::new(Engine::start(Preset::named("life").unwrap(), &[size], 1).unwrap(), BUDGET).unwrap();
    timeline.step(3);
    let before = timeline.hash();
    timeline.edit(&Edit::Clear).unwrap();
    timeline.step(3);
    timeline.go(Destination::Undo(None)).unwrap();
    assert_eq!((timeline.hash(), timeline.span().first), (before, 0));
}

fn as_guest(timeline: &mut Timeline, number: u32, time: u64) {
    let origin = Origin { author: "player".into(), is_guest: true, time, ..Origin::default() };
    timeline.apply(&paint("green", &[(number % 30, number / 30 % 30)]), &origin).unwrap();
    timeline.tidy().unwrap();
}

#[test]
fn a_flood_of_guests_edits_leaves_the_hosts_history_on_disk_too() {
    let (root, play) = (tempfile::tempdir().unwrap(), PlaybackRecord::default());
    let (folder, mut timeline) = (Folder::open(root.path()).unwrap(), small("life"));
    folder.found(&[], play).unwrap();
    let mut file = folder.create(1, "w", &timeline, play).unwrap();
    let mut hosts = Vec::new();
    for round in 0..3 {
        timeline.step(7);
        let before = timeline.hash();
        timeline.edit(&paint("wolf", &[(round, 1)])).unwrap();
        let id = timeline.now().seq;
        timeline.step(2);
        hosts.push((id, before, timeline.now().tick, timeline.hash()));
        timeline.step(1);
        for number in 0..3000 {
            as_guest(&mut timeline, number, 0);
            timeline.step(u64::from(number % 10 == 9));
            assert!(timeline.history().bytes() <= BUDGET);
            if number % 700 == 0 {
                file.write(file.prepare(&timeline, play, WriteScope::Log).unwrap()).unwrap();
            }
        }
    }
    file.write(file.prepare(&timeline, play, WriteScope::Log).unwrap()).unwrap();
    drop(file);

    let (end, stored) = (timeline.hash(), folder.load_all(BUDGET).unwrap().remove(0).timeline);
    for mut timeline in [timeline, stored] {
        assert_eq!((timeline.hash(), timeline.span().first), (end.clone(), 0));
        assert_eq!(edits(&timeline).iter().filter(|(_, kind)| kind == "forgotten").count(), 3);
        for (id, before, tick, after) in &hosts {
            timeline.go(Destination::Undo(Some(*id))).unwrap();
            assert_eq!(&timeline.hash(), before);
            timeline.go(Destination::Tick(*tick)).unwrap();
            assert_eq!(&timeline.hash(), after);
            assert!(timeline.go(Destination::Tick(tick + 50)).unwrap_err().detail.contains("no tick between"));
        }
        while timeline.go(Destination::Redo(None)).is_ok() {}
        timeline.go(Destination::Tick(timeline.span().last)).unwrap();
        assert_eq!(timeline.hash(), end);
        assert!(
            timeline.recent_events(1000).unwrap().events(None).is_ok()
                && timeline.stats_since(0).unwrap().rows().is_ok()
        );
    }
}

#[test]
fn a_burst_ends_at_a_pause_and_at_an_edit_of_the_hosts() {
    let mut timeline = small("life");
    let mut starts = Vec::new();
    for times in [&[0, 5][..], &[20, 30, 44], &[], &[45, 46]] {
        if times.is_empty() {
            timeline.edit(&Edit::Clear).unwrap();
            continue;
        }
        starts.push(timeline.now());
        times.iter().for_each(|&time| as_guest(&mut timeline, time as u32, time));
    }
    for start in starts.into_iter().rev() {
        timeline.go(Destination::UndoBurst).unwrap();
        assert_eq!(timeline.now(), start);
    }
}
