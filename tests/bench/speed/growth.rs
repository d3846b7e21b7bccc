//! Time and memory at ten times the cells and creatures, for whole `biotope run` commands.

use std::hint::black_box;

use biotope::internal::sim::Rng;

use crate::common::command::command;
use crate::shared::{folder, median, peak_kib, timed};

pub fn all() {
    // Each with its larger side, and its starting counts for each 10,000 cells.
    grow("life", 8192, &[], 1000);
    // First within a core's own cache, and then far beyond it.
    for ([pasture, nature, critters], ticks) in [([316, 158, 158], 3000), ([3162, 2048, 1024], 100)] {
        grow("pasture", pasture, &[("sheep", 150), ("wolves", 40)], ticks);
        grow("nature", nature, &[("plants", 800), ("herbivores", 80)], ticks);
        grow("critters", critters, &[("per_species", 83)], ticks);
    }
    let ratios = (0..5).map(|_| wander(3162) / wander(1000));
    println!("A bare loop of random turns at 3162 a side against 1000: {:.1} times the time", median(ratios.collect()));
}

/// Times what memory alone does to a world: a tenth of the cells each look at three rows, with no rules and no branch.
fn wander(side: usize) -> f64 {
    let (mut cells, mut rng) = (vec![1u8; side * (side + 2)], Rng::new(1));
    timed(|| {
        for _ in 0..20 * side * side / 10 {
            let at = side + rng.below(side * side);
            cells[at] = cells[at] ^ cells[at - side] ^ cells[at + side];
        }
        black_box(&cells);
    })
}

fn grow(preset: &str, side: u64, counts: &[(&str, u64)], ticks: u64) {
    let folder = folder();
    let cost = |side: u64| {
        let counts = counts.iter().map(|(name, count)| format!(" --set {name}={}", count * side * side / 10_000));
        let words = format!(
            "run {preset} --seed 1 --ticks {ticks} --set width={side} --set height={side}{}",
            String::from_iter(counts)
        );
        let mut peak = 0.0;
        let run = |_| {
            let mut command = command(folder.path(), &words);
            command.env("RAYON_NUM_THREADS", "1");
            timed(|| peak = peak_kib(command))
        };
        (median((0..3).map(run).collect()), peak)
    };
    let smaller = (side as f64 / 10f64.sqrt()).round() as u64;
    let (small, large) = (cost(smaller), cost(side));
    let bits = (large.1 - small.1) * 8192.0 / (side * side - smaller * smaller) as f64;
    let (time, memory) = (large.0 / small.0, large.1 / small.1);
    println!(
        "{preset} at {side} a side against {smaller}: {time:.1} times the time, {memory:.1} times the memory, {bits:.1} bits for each more cell"
    );
}
