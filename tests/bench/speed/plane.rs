//! The endless plane, as whole commands: far futures of Golly's own patterns, and a soup that is let loose.

use std::path::Path;

use crate::common::command::output;
use crate::compare;
use crate::rivals::{GOLLY, bgolly, lifelib_hashlife};
use crate::shared::{folder, median, timed};

/// Each pattern with its ticks, and the algorithm with which Golly is fastest.
const FAR_FUTURES: [(&str, u64, &str); 7] = [
    ("HashLife/metapixel-galaxy.mc.gz", 1 << 20, "HashLife"),
    ("HashLife/metacatacryst.mc", 1 << 30, "HashLife"),
    ("Life/Breeders/breeder.lif", 1 << 30, "HashLife"),
    ("HashLife/gotts-dots.mc", 1 << 30, "HashLife"),
    ("Life/Methuselahs/lidka-predecessor.rle", 1 << 15, "QuickLife"),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 20, "HashLife"),
    ("WireWorld/primes.mc", 1 << 20, "RuleLoader"),
];

fn rate<T>(work: impl FnOnce() -> T) -> f64 {
    1000.0 / timed(work)
}

pub fn all() {
    let folder = folder();
    let command = |words: &str| output(folder.path(), words);
    let mut product = 1.0;
    for (name, ticks, algorithm) in FAR_FUTURES {
        let file = Path::new(GOLLY).join("Patterns").join(name);
        let ours = || rate(|| command(&format!("run {} --rules {GOLLY}/Rules --ticks {ticks}", file.display())));
        // A run of a few milliseconds needs more rounds.
        let rounds = if ours() > 10.0 { 31 } else { 5 };
        product *=
            compare(&format!("{name}, against {algorithm}"), rounds, ours, || rate(|| bgolly(&file, algorithm, ticks)));
        if algorithm != "RuleLoader" {
            // lifelib reads only some of the formats.
            command(&format!("run {} --save start.mc", file.display()));
            let lifelib = lifelib_hashlife(&folder.path().join("start.mc"), ticks);
            compare("  against lifelib's HashLife", 3, ours, || rate(&lifelib));
        }
    }
    println!("Their geometric mean against Golly: {:.2} times", product.powf(1.0 / FAR_FUTURES.len() as f64));

    command("run life --seed 1 --set width=1024 --set height=1024 --set density=0.5 --save soup.csv");
    command("run soup.csv --set border=endless --save soup.rle");
    let ours = |ticks: u64| timed(|| command(&format!("run soup.rle --ticks {ticks}")));
    let golly = |ticks: u64| timed(|| bgolly(&folder.path().join("soup.rle"), "QuickLife", ticks));
    compare("A soup of 1,024, let loose, against QuickLife", 31, || 1000.0 / ours(1000), || 1000.0 / golly(1000));
    // A run of one tick has the same start, reading and end.
    let without_start = |run: &dyn Fn(u64) -> f64| 1000.0 / (run(1000) - median(vec![run(1), run(1), run(1)]));
    compare("  less a run of one tick on both sides", 31, || without_start(&ours), || without_start(&golly));
}
