//! Builds and runs the drivers in `peers/`. Each prints a rate or a time first.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use biotope::internal::sim::Vectors;

/// Conway's rule, as lifelib spells it.
pub const CONWAY: &str = "b3s23";
/// Where Debian has Golly's patterns and rules.
pub const GOLLY: &str = "/usr/share/golly";
const SOURCES: &str = "tests/bench/speed/peers";

fn built(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

fn run(command: &mut Command) -> String {
    let output = command.current_dir(SOURCES).output().unwrap_or_else(|why| panic!("{command:?}: {why}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    run(Command::new("python3").args(["-m", "venv"]).arg(built("python")));
    run(Command::new(built("python/bin/pip")).args(["install", "--quiet", "--requirement", "requirements.txt"]));
    built("python/bin/python")
});

/// Builds a driver for one rule, with no wider vectors than these. With the widest it is built for this very processor,
/// as lifelib builds itself.
fn with_lifelib(name: &str, rule: &str, vectors: Vectors) -> PathBuf {
    let generated = run(Command::new(&*PYTHON).args(["lifelib_rule.py", rule]));
    let (headers, planes) = generated.split_once('\n').unwrap();
    let processor = match vectors {
        _ if Some(vectors) == Vectors::all().last() => "-march=native",
        Vectors::Plain => "-march=x86-64-v2",
        _ => "-march=x86-64-v3",
    };
    let (program, planes) = (built(&format!("{name}-{rule}-{vectors:?}")), format!("-DPLANES={planes}"));
    let flags = ["-O3", processor, "-std=c++11", "-I", headers, &format!("{name}.cpp"), "-o"];
    run(Command::new("g++").args(flags).arg(&program).args((rule != CONWAY).then_some(planes)));
    program
}

static LIFELIB_HASHLIFE: LazyLock<PathBuf> =
    LazyLock::new(|| with_lifelib("lifelib_hashlife", CONWAY, Vectors::all().last().unwrap()));

static BARE: LazyLock<PathBuf> = LazyLock::new(|| {
    run(Command::new("rustc").args(["-O", "--edition", "2024", "nature_bare.rs", "-o"]).arg(built("bare")));
    built("bare")
});

static KRABMAGA: LazyLock<PathBuf> = LazyLock::new(|| {
    let words = ["build", "--release", "--manifest-path", "krabmaga/Cargo.toml", "--target-dir"];
    run(Command::new(env!("CARGO")).args(words).arg(built("krabmaga")));
    built("krabmaga/release/nature-krabmaga")
});

fn rate(program: &Path, words: &str) -> f64 {
    run(Command::new(program).args(words.split(' '))).split(' ').next().unwrap().parse().unwrap()
}

/// Builds the driver, and returns what measures it on a torus. That is made of whole tiles, so it gets the nearest
/// smaller side.
pub fn lifelib(rule: &str, vectors: Vectors) -> impl Fn(u32) -> f64 + use<> {
    let (program, tiles) = (with_lifelib("lifelib_torus", rule, vectors), if rule == CONWAY { 56 } else { 32 });
    // These are lifelib's numbers for SSE4.2, AVX2 and AVX-512.
    let instructions = [8, 10, 11][vectors as usize];
    move |side| rate(&program, &format!("{} {instructions}", side / tiles * tiles))
}

/// Builds the driver, and returns what runs a macrocell file so far.
pub fn lifelib_hashlife(file: &Path, ticks: u64) -> impl Fn() -> String + use<> {
    let (program, file) = (&*LIFELIB_HASHLIFE, file.to_owned());
    move || run(Command::new(program).arg(&file).arg(ticks.to_string()))
}

pub fn bare(words: &str) -> f64 {
    rate(&BARE, words)
}

pub fn krabmaga(words: &str) -> f64 {
    rate(&KRABMAGA, words)
}

pub fn mesa(words: &str) -> f64 {
    rate(&PYTHON, words)
}

/// Runs a pattern file so far, in one step and with all the memory that it wants.
pub fn bgolly(file: &Path, algorithm: &str, ticks: u64) {
    let (ticks, rules) = (ticks.to_string(), format!("{GOLLY}/Rules/"));
    let words = ["-q", "-q", "-a", algorithm, "-s", &rules, "-M", "2000", "-m", &ticks, "-i", &ticks];
    run(Command::new("bgolly").args(words).arg(file));
}
