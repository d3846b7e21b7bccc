//! biotope beside its peers, on the same work. `cargo bench --bench speed [-- life plane larger agents models served steering growth]`
//!
//! It needs Python with venv, g++ and Golly's bgolly, and fetches and builds the other peers under `target/`.

mod agents;
#[path = "../../common/mod.rs"]
mod common;
mod growth;
mod life;
mod models;
mod plane;
mod rivals;
mod served;
#[path = "../shared.rs"]
mod shared;

use biotope::internal::sim::Vectors;
use shared::median;

fn main() {
    println!("Vectors: {:?}", Vectors::chosen());
    shared::run(&[
        ("life", life::all),
        ("plane", || on_one_core(plane::all)),
        ("larger", || on_one_core(life::larger_than_life)),
        ("agents", || on_one_core(agents::all)),
        ("models", models::all),
        ("served", served::all),
        ("steering", served::steering),
        ("growth", growth::all),
    ]);
}

/// Keeps this thread, and the commands that it starts, on the core that it has. Then both sides have the same neighbor.
#[cfg(target_os = "linux")]
fn on_one_core(work: impl FnOnce()) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let (all, mut one) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    one.set(sched_getcpu());
    sched_setaffinity(None, &one).unwrap();
    work();
    sched_setaffinity(None, &all).unwrap();
}

#[cfg(not(target_os = "linux"))]
fn on_one_core(work: impl FnOnce()) {
    work();
}

/// Both are rates. They take turns, so that a busy machine slows both. Returns the median ratio.
///
/// A busy neighbor on the core does not slow both alike, so it also prints the ratio of their best rounds.
fn compare(title: &str, rounds: usize, mut ours: impl FnMut() -> f64, mut other: impl FnMut() -> f64) -> f64 {
    let pairs = Vec::from_iter((0..rounds).map(|_| (ours(), other())));
    let of = |part: fn(&(f64, f64)) -> f64| median(pairs.iter().map(part).collect());
    let best = |part: fn(&(f64, f64)) -> f64| pairs.iter().map(part).fold(0.0, f64::max);
    println!(
        "{title}: {:.2} times ({:.3e} against {:.3e}), and {:.2} at their best",
        of(|pair| pair.0 / pair.1),
        of(|pair| pair.0),
        of(|pair| pair.1),
        best(|pair| pair.0) / best(|pair| pair.1)
    );
    of(|pair| pair.0 / pair.1)
}
