//! What the benchmarks share. Each uses a part of it.
#![allow(dead_code)]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::server::{Server, memory_kib};

/// What a class hands in: every example, in turn.
pub const ORDINARY: &[&str] = &["Scholar", "Ant", "Bird", "Mapper", "Hippo", "Vulture", "Pack", "Stone", "Starter"];

/// Runs the parts that the command line names, or else all.
pub fn run(parts: &[(&str, fn())]) {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part();
        }
    }
}

/// On the project's own disk: the system's temporary folder may be in memory, where a sync is free.
pub fn folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

/// With one world, `w`.
pub fn only(server: Server, preset: &str, params: Value) -> Server {
    for name in ["life", "nature", "critters", "pasture"] {
        server.ok("DELETE", name, "");
    }
    server.create("w", preset, params);
    server
}

/// In milliseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

/// The most memory that a command takes, in KiB. Linux only.
pub fn peak_kib(mut command: Command) -> f64 {
    let (mut process, mut peak) = (command.stdout(Stdio::null()).spawn().unwrap(), 0.0);
    while process.try_wait().unwrap().is_none() {
        peak = memory_kib(process.id(), "VmHWM").max(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    peak
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent / 100).min(values.len() - 1)]
}

pub fn median(values: Vec<f64>) -> f64 {
    percentile(values, 50)
}
