//! What sweeps and jobs cost. `cargo bench --bench lab [-- cores memory job tournament]`

#[path = "../common/mod.rs"]
mod common;
mod shared;

use std::hint::black_box;
use std::thread::sleep;
use std::time::Duration;

use common::command::{command, output};
use common::server::Server;
use common::{Drive, example, world};
use serde_json::json;
use shared::{ORDINARY, folder, median, only, peak_kib, timed};

const ROUNDS: usize = 9;

fn main() {
    shared::run(&[("cores", cores), ("memory", memory), ("job", job), ("tournament", tournament)]);
}

fn cores() {
    let (folder, seeds, ticks) = (folder(), 150, 1000);
    let sweep = |threads| {
        let words = format!("sweep pasture --seeds {seeds} --ticks {ticks} --threads {threads} --out rows.csv");
        timed(|| output(folder.path(), &words))
    };
    let bare =
        || timed(|| (1..=seeds).for_each(|seed| drop(black_box(world("pasture", json!({}), seed).after(ticks)))));
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| (bare(), sweep(1), sweep(2))));
    println!(
        "{seeds} runs of pasture for {ticks} ticks take {:.0} ms on two threads",
        median(rounds.iter().map(|round| round.2).collect())
    );
    println!("  two threads against one: {:.2}", median(rounds.iter().map(|(_, one, two)| one / two).collect()));
    println!("  one against a bare loop: {:.2}", median(rounds.iter().map(|(bare, one, _)| bare / one).collect()));
}

fn memory() {
    let folder = folder();
    let peak = |seeds: u64| {
        let words = format!("sweep nature --vary herbivores=10:100:10 --seeds {seeds} --ticks 20 --out rows.csv");
        peak_kib(command(folder.path(), &words))
    };
    let [few, many] = [1000, 10_000].map(|seeds| median((0..5).map(|_| peak(seeds)).collect()));
    println!("At most {few:.0} KiB for 10,000 runs, and {many:.0} for 100,000: {:.2}", many / few);
}

fn job() {
    let server = only(Server::start(), "pasture", json!({}));
    let rate = || {
        server.ok("POST", "w/restart", json!({"seed": 1}));
        server.ok("PATCH", "w", json!({"running": true, "fps": "max"}));
        let took = timed(|| sleep(Duration::from_secs(2)));
        server.ok("PATCH", "w", json!({"running": false}))["tick"].as_f64().unwrap() / took
    };
    let round = |_| {
        let alone = rate();
        let job = server.start_job(json!({"preset": "pasture", "seeds": 100_000, "ticks": 1000}));
        let beside = rate();
        assert_ne!(server.ok("GET", &job, "")["done"], 0);
        server.ok("DELETE", &job, "");
        beside / alone
    };
    println!("A world at max beside a job, against alone: {:.2}", median((0..ROUNDS).map(round).collect()));
}

/// The trials of the entries come before the first game, and are left out by taking a difference.
fn tournament() {
    let folder = folder();
    for (number, name) in ORDINARY.iter().cycle().take(120).enumerate() {
        std::fs::write(folder.path().join(format!("S{number}.js")), example(name)).unwrap();
    }
    let seconds =
        |games| timed(|| output(folder.path(), &format!("tournament . --games {games} --threads 1"))) / 1000.0;
    let (one, four) = (seconds(1), seconds(4));
    let game = (four - one) / 3.0;
    println!("A tournament of 120 on one thread: {:.1} s before the first game, and {game:.1} s for each", one - game);
}
