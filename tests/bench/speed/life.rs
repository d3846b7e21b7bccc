//! Life's cells, in cell updates a second.

use std::path::Path;
use std::time::Duration;

use biotope::internal::engine::{Engine, Goal};
use biotope::internal::sim::{Vectors, World};
use serde_json::json;

use crate::common::command::output;
use crate::common::{Drive, world};
use crate::rivals::{CONWAY, bgolly, lifelib};
use crate::shared::{folder, timed};
use crate::{compare, on_one_core};

fn soup(side: u32, rule: &str) -> World {
    world("life", json!({"width": side, "height": side, "density": 0.5, "border": "open", "rule": rule}), 1)
}

fn rate(world: World, ticks: u64) -> f64 {
    1000.0 * world.shape().cells() as f64 * ticks as f64 / timed(|| world.after(ticks))
}

/// As the binary plays it, and so on all cores if it is large.
fn engine_rate(world: World, ticks: u64, has_stats: bool) -> f64 {
    let (mut engine, mut rows) = (Engine::restore(&world.save()).unwrap(), Vec::new());
    let took = timed(|| engine.advance(&mut Goal::ticks(ticks), Duration::MAX, has_stats.then_some(&mut rows)));
    1000.0 * world.shape().cells() as f64 * ticks as f64 / took
}

fn conway(side: u32) -> World {
    soup(side, "B3/S23")
}

fn with_each_set_of_vectors() {
    for vectors in Vectors::all() {
        vectors.choose();
        println!("Both sides with {vectors:?} vectors, against lifelib's Conway");
        let lifelib = lifelib(CONWAY, vectors);
        compare("  Conway, 1,024", 15, || rate(conway(1024), 1000), || lifelib(1024));
        compare("  B36/S23, 1,024", 15, || rate(soup(1024, "B36/S23"), 1000), || lifelib(1024));
        compare("  Conway, 4,096", 3, || rate(conway(4096), 1000), || lifelib(4096));
        for (rule, spelled) in [("B3/S2-i34q", "b3s2-i34q"), ("B2/S345/4", "g4b2s345")] {
            let (title, lifelib) = (format!("  {rule}, 1,024, against lifelib's own"), self::lifelib(spelled, vectors));
            compare(&title, 7, || rate(soup(1024, rule), 1000), || lifelib(1024));
        }
    }
}

pub fn all() {
    on_one_core(with_each_set_of_vectors);
    let lifelib = lifelib(CONWAY, Vectors::chosen());
    compare(
        "Conway, 1,024, with every tick's stats, against lifelib",
        15,
        || engine_rate(conway(1024), 1000, true),
        || lifelib(1024),
    );
    compare(
        "Conway, 4,096, on all cores against one",
        9,
        || engine_rate(conway(4096), 1000, false),
        || rate(conway(4096), 1000),
    );
    let gun = || world("glider-gun", json!({"width": 8192, "height": 8192}), 1).after(20_000);
    compare(
        "A gun on 8,192, ticks 20,000 to 30,000, against a soup",
        3,
        || rate(gun(), 10_000),
        || rate(conway(8192), 500),
    );
    golly();
}

/// Golly's own patterns, on their bounded grids and on the plane, as whole commands.
pub fn larger_than_life() {
    let (folder, patterns) = (folder(), Path::new("/usr/share/golly/Patterns/Larger-than-Life"));
    for (name, ticks) in [
        ("BugCollection", 5000),
        ("BugGun", 20_000),
        ("GunCollection", 2000),
        ("SoldierBugs", 5000),
        ("SlowShip", 50_000),
        ("Jitterbug", 200_000),
        ("R100-NN-bug", 200),
        ("R100-alien-bug", 1000),
        ("R500-alien-bug", 30),
    ] {
        let file = folder.path().join(format!("{name}.rle"));
        std::fs::copy(patterns.join(format!("{name}.rle")), &file).expect("Golly's patterns are installed");
        compare(
            &format!("Larger than Life, {name} to tick {ticks}, against bgolly"),
            3,
            || 1000.0 / timed(|| output(folder.path(), &format!("run {name}.rle --ticks {ticks}"))),
            || 1000.0 / timed(|| bgolly(&file, "Larger than Life", ticks)),
        );
    }
}

/// Whole commands, with reading the file.
fn golly() {
    let folder = folder();
    let command = |words: &str| 1000.0 / timed(|| output(folder.path(), words));
    let golly = |file, algorithm, ticks| 1000.0 / timed(|| bgolly(&folder.path().join(file), algorithm, ticks));
    command("run life --seed 1 --set width=1024 --set height=1024 --set density=0.5 --set border=open --save soup.rle");
    compare(
        "The soup's file, against bgolly",
        3,
        || command("run soup.rle --ticks 1000"),
        || golly("soup.rle", "QuickLife", 1000),
    );
}
