//! Workers and relays, with a `nats-server` on the same machine.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::audience::{Audience, Log};
use crate::common::command::output;
use crate::common::nats::Nats;
use crate::common::server::Server;
use crate::shared::{folder, median, only, percentile, timed};
use crate::{Show, WINDOW, cpu_time};

pub fn workers() {
    let (nats, folder) = (Nats::with(""), folder());
    let _workers = [nats.worker(&[]), nats.worker(&[])];
    for runs in ["pasture --seeds 300 --ticks 1000", "nature --seeds 20000 --ticks 50"] {
        let sweep = |place: &str| timed(|| output(folder.path(), &format!("sweep {runs} --out rows.csv {place}")));
        let ratios = (0..7).map(|_| sweep("--threads 2") / sweep(&format!("--nats {}", nats.address)));
        println!("\n{runs}: two workers against two threads, {:.2}", median(ratios.collect()));
    }
}

fn show(nats: &Nats, fps: u32) -> Show {
    let data = folder();
    let server =
        only(Server::shared(&["--data", data.path().to_str().unwrap(), "--nats", &nats.address]), "pasture", json!({}));
    let started = Instant::now();
    server.ok("PATCH", "w", json!({"running": true, "fps": fps}));
    Show { server, started, fps, _data: data }
}

/// The owner's share of a core.
fn behind_two_relays(viewers: usize) -> f64 {
    println!("\n{viewers} viewers of pasture behind two relays, at 10 ticks a second, for {WINDOW:?}");
    let nats = Nats::with("");
    let (show, mut audience) = (show(&nats, 10), Audience::new());
    let relays = [(); 2].map(|()| nats.relay(&show.server, &[]));
    relays.iter().for_each(|relay| audience.add(relay, viewers / 2));
    sleep(Duration::from_secs(2));
    let shares = || [show.server.pid(), relays[0].pid(), nats.pid()].map(|pid| busy_time(pid) / WINDOW.as_secs_f64());
    let (before, ticks) = (shares(), show.during(|| sleep(WINDOW)));
    let (after, memory) = (shares(), relays[0].resident_kib() / 1024.0);
    let [owner, relay, nats] = [0, 1, 2].map(|place| 100.0 * (after[place] - before[place]));
    let logs = show.end([audience]);
    show.report("They", &Vec::from_iter(&logs), &ticks);
    let bytes = logs[0].recorded.iter().map(|message| message.len()).sum::<usize>() / logs[0].arrivals.len();
    println!(
        "Of a core: the owner {owner:.2}%, a relay {relay:.2}% with {memory:.0} MiB, NATS {nats:.2}%. A frame has {bytes} bytes"
    );
    owner
}

/// As [`cpu_time`], but finer than its hundredths of a second. It misses threads that have ended.
fn busy_time(pid: u32) -> f64 {
    let nanoseconds = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
    (threads.filter_map(nanoseconds).sum::<f64>() / 1e9).max(cpu_time(pid))
}

pub fn relays() {
    let ratios = (0..3).map(|_| behind_two_relays(2000) / behind_two_relays(2));
    println!("\nThe owner's CPU with 2,000 against 2, the median of 3 rounds: {:.2} times", median(ratios.collect()));
}

pub fn delay() {
    println!("\nOne viewer of pasture at the owner and one at a relay, at 30 ticks a second, for {WINDOW:?}");
    let nats = Nats::with("");
    let (show, mut audience) = (show(&nats, 30), Audience::new());
    let relay = nats.relay(&show.server, &[]);
    [&show.server, &relay].into_iter().for_each(|server| audience.add(server, 1));
    sleep(WINDOW);
    let logs: Vec<Log> = show.end([audience]);
    let direct = BTreeMap::from_iter(logs[0].arrivals.iter().copied());
    let later = |(tick, time): &(u64, Instant)| Some(time.duration_since(*direct.get(tick)?).as_secs_f64() * 1000.0);
    let delays = Vec::from_iter(logs[1].arrivals.iter().filter_map(later));
    println!(
        "The relay added a median of {:.2} ms, and {:.2} ms at p99",
        median(delays.clone()),
        percentile(delays, 99)
    );
}
