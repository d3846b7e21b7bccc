//! Builds and runs the drivers in `peers/`. Each prints a rate or a time first.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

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

/// Builds a driver for this very processor, as lifelib builds itself.
fn with_lifelib(name: &str) -> PathBuf {
    let headers = run(Command::new(&*PYTHON).args(["-c", "import lifelib; print(lifelib.__path__[0])"]));
    let flags = ["-O3", "-march=native", "-std=c++11", "-I", &headers, &format!("{name}.cpp"), "-o"];
    run(Command::new("g++").args(flags).arg(built(name)));
    built(name)
}

static LIFELIB: LazyLock<PathBuf> = LazyLock::new(|| with_lifelib("lifelib_torus"));
static LIFELIB_HASHLIFE: LazyLock<PathBuf> = LazyLock::new(|| with_lifelib("lifelib_hashlife"));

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

/// Its torus is made of whole tiles, so it gets the nearest smaller side.
pub fn lifelib(side: u32) -> f64 {
    rate(&LIFELIB, &(side / 56 * 56).to_string())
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
