//! Many viewers and players at once, on the real binary over loopback. Linux only.
//!
//!     cargo bench --bench load            every part, in about 25 minutes
//!     cargo bench --bench load -- room    or thousands, stalls, reconnects, flood, players, workers, relays, delay

mod audience;
mod bare;
mod cluster;
#[path = "../../common/mod.rs"]
mod common;
#[path = "../shared.rs"]
mod shared;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use audience::{Audience, Log};
use common::server::{PLAYER, Server, VIEWER};
use common::viewer::Picture;
use serde_json::{Value, json};
use shared::{folder, median, only, percentile, timed};
use tempfile::TempDir;

const WINDOW: Duration = Duration::from_secs(20);

fn main() {
    allow_many_files();
    if std::env::args().any(|word| word == bare::FLAG) {
        return bare::serve();
    }
    shared::run(&[
        ("room", || rounds(1000, 30)),
        ("thousands", || rounds(10_000, 10)),
        ("stalls", stalls),
        ("reconnects", reconnects),
        ("flood", flood),
        ("players", players),
        ("workers", cluster::workers),
        ("relays", cluster::relays),
        ("delay", cluster::delay),
    ]);
}

fn allow_many_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let files = getrlimit(Resource::Nofile);
        setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).unwrap();
    }
}

/// With keys and a store, as it would be shared.
fn serve(data: &TempDir) -> Server {
    Server::shared(&["--data", data.path().to_str().unwrap()])
}

/// A running world `w`, and when each of its ticks is due.
struct Show {
    server: Server,
    started: Instant,
    fps: u32,
    _data: TempDir,
}

impl Show {
    fn start(fps: u32) -> Self {
        let data = folder();
        let server = only(serve(&data), "pasture", json!({}));
        // Taken before the server hears of it, so that no delay is missed.
        let started = Instant::now();
        server.ok("PATCH", "w", json!({"running": true, "fps": fps}));
        Self { server, started, fps, _data: data }
    }

    /// The ticks that were played during this work.
    fn during(&self, work: impl FnOnce()) -> std::ops::Range<u64> {
        let first = self.server.tick("w") + 1;
        work();
        first..self.server.tick("w") + 1
    }

    fn report(&self, who: &str, logs: &[&Log], ticks: &std::ops::Range<u64>) {
        let due = |tick: u64| self.started + Duration::from_secs(tick) / self.fps;
        let arrivals = logs.iter().flat_map(|log| &log.arrivals).filter(|(tick, _)| ticks.contains(tick));
        let delays = Vec::from_iter(arrivals.map(|&(tick, time)| (time - due(tick)).as_secs_f64() * 1000.0));
        let share = 100.0 * delays.len() as f64 / (logs.len() * ticks.clone().count()) as f64;
        let (median, p99) = (median(delays.clone()), percentile(delays, 99));
        println!("{who} got {share:.2}% of the ticks, after a median of {median:.1} ms, and {p99:.1} ms at p99");
    }

    /// Pauses, and checks what everyone saw.
    fn end(&self, audiences: impl IntoIterator<Item = Audience>) -> Vec<Log> {
        let last = self.server.ok("PATCH", "w", json!({"running": false}))["tick"].as_u64().unwrap();
        let logs = Vec::from_iter(audiences.into_iter().flat_map(|audience| audience.leave_at(last)));
        let (viewers, frames) = audience::compare(&logs, &self.server);
        println!("All reached the last tick. {frames} frames of {viewers} viewers were decoded, and equal the grid");
        logs
    }
}

/// User and system time, in seconds.
fn cpu_time(pid: u32) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let fields = stat.rsplit(')').next().unwrap().split_whitespace();
    fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}

/// CPU time varies by a tenth from one round to the next.
fn rounds(viewers: usize, fps: u32) {
    println!("\nThe median of 3 rounds: {:.2} times", median((0..3).map(|_| steady(viewers, fps)).collect()));
}

/// Returns the CPU time of a frame, against that of a bare write.
fn steady(viewers: usize, fps: u32) -> f64 {
    println!("\n{viewers} viewers of pasture at {fps} ticks a second, for {WINDOW:?}");
    let show = Show::start(fps);
    let (server, mut audience) = (&show.server, Audience::new());
    audience.add(server, 1);
    sleep(Duration::from_secs(2));
    let alone = server.resident_kib();
    audience.add(server, viewers - 1);
    sleep(Duration::from_secs(2));

    let cpu = cpu_time(server.pid());
    let ticks = show.during(|| sleep(WINDOW));
    let (cpu, memory) = (cpu_time(server.pid()) - cpu, server.resident_kib() - alone);
    let logs = show.end([audience]);
    println!("The world made {:.1} ticks a second", ticks.clone().count() as f64 / WINDOW.as_secs_f64());
    show.report("They", &Vec::from_iter(&logs), &ticks);
    println!("Memory for each viewer: {:.1} KiB", memory / viewers as f64);

    let frames = logs.iter().flat_map(|log| &log.arrivals).filter(|(tick, _)| ticks.contains(tick)).count();
    let (ours, bare) = (cpu / frames as f64 * 1e6, bare::cpu_per_frame(&logs[0].recorded, viewers, fps) * 1e6);
    println!("CPU for each frame: {ours:.2} us, against {bare:.2} us for bare writes: {:.2} times", ours / bare);
    ours / bare
}

/// The server's memory, now and then at each quarter of the window.
fn watch_memory(server: &Server) {
    let mut seen = vec![server.resident_kib()];
    for _ in 0..4 {
        sleep(WINDOW / 4);
        seen.push(server.resident_kib());
    }
    println!("Memory, in MiB: {:.1?}", Vec::from_iter(seen.iter().map(|kib| kib / 1024.0)));
}

fn stalls() {
    println!("\n1000 viewers of pasture at 30 ticks a second, of whom a tenth read nothing for {WINDOW:?}");
    let (show, mut audience) = (Show::start(30), Audience::new());
    audience.add(&show.server, 1000);
    sleep(Duration::from_secs(2));
    let ticks = show.during(|| {
        audience.stall(0..100, WINDOW);
        watch_memory(&show.server);
        sleep(Duration::from_secs(2));
    });
    show.report("The others", &Vec::from_iter(&show.end([audience])[100..]), &ticks);
}

fn reconnects() {
    println!("\n1100 viewers of pasture at 30 ticks a second, of whom 1000 drop and come back at once, 10 times");
    // A thread each, or the others would wait for the crowd's handshakes in this process.
    let (show, mut others, mut audience) = (Show::start(30), Audience::new(), Audience::new());
    others.add(&show.server, 100);
    audience.add(&show.server, 1000);
    sleep(Duration::from_secs(2));
    let (mut times, mut memory) = (Vec::new(), vec![show.server.resident_kib() / 1024.0]);
    let ticks = show.during(|| {
        for _ in 0..10 {
            times.push(timed(|| audience.reconnect(0..1000)));
            sleep(Duration::from_secs(2));
            memory.push(show.server.resident_kib() / 1024.0);
        }
    });
    println!("All had a frame again within {:.0} ms. Memory, in MiB: {memory:.1?}", percentile(times, 100));
    show.report("The others", &Vec::from_iter(&show.end([others, audience])[..100]), &ticks);
}

fn flood() {
    println!("\n100 viewers of pasture at 30 ticks a second, while 16 guests download an 8192 x 8192 grid in a loop");
    let (show, mut audience) = (Show::start(30), Audience::new());
    let (server, is_over) = (&show.server, AtomicBool::new(false));
    server.create("huge", "life", json!({"width": 8192, "height": 8192}));
    audience.add(server, 100);
    let download = || {
        let replies = std::iter::repeat_with(|| server.send_as(VIEWER, "GET", "huge/grid", "").status);
        replies.take(1000).take_while(|_| !is_over.load(Ordering::Relaxed)).filter(|&status| status == 200).count()
    };
    let mut waits = Vec::new();
    let ticks = show.during(|| {
        std::thread::scope(|scope| {
            let guests = Vec::from_iter((0..16).map(|_| scope.spawn(download)));
            for _ in 0..200 {
                waits.push(timed(|| assert_eq!(server.send_as(VIEWER, "GET", "w/grid", "").status, 200)));
                sleep(WINDOW / 200);
            }
            is_over.store(true, Ordering::Relaxed);
            println!("{} downloads were served", guests.into_iter().map(|one| one.join().unwrap()).sum::<usize>());
        });
    });
    println!("Another guest's small download took {:.1} ms at p99", percentile(waits, 99));
    show.report("The viewers", &Vec::from_iter(&show.end([audience])), &ticks);
}

/// Under this rule nothing is born and nothing dies, so every cell that was drawn must stay.
fn players() {
    const SIDE: u64 = 512;
    const PLAYERS: u64 = 30;
    const EDITS: u64 = 8400;
    const TIME: Duration = Duration::from_secs(600);
    println!("\n{PLAYERS} players watch a running world and draw in it, {EDITS} times each, over {TIME:?}");
    let data = folder();
    let still = json!({"width": SIDE, "height": SIDE, "density": 0, "rule": "B/S012345678"});
    let (server, mut audience) = (only(serve(&data), "life", still), Audience::new());
    server.ok("PATCH", "w", json!({"running": true, "fps": 30}));
    audience.add(&server, PLAYERS as usize);
    let started = Instant::now();
    let draw = |player: u64, edit: u64| {
        sleep((TIME * edit as u32 / EDITS as u32).saturating_sub(started.elapsed()));
        let number = edit * PLAYERS + player;
        let cell = ((number % SIDE) as i64, (number / SIDE) as i64);
        let body = json!({"brush": "green", "at": [cell], "stroke": format!("{player}-{}", edit / 20)});
        (cell, timed(|| send_as_player(&server, player, &body)))
    };
    let drawn: Vec<_> = std::thread::scope(|scope| {
        let player = |player| scope.spawn(move || Vec::from_iter((0..EDITS).map(|edit| draw(player, edit))));
        Vec::from_iter((0..PLAYERS).map(player)).into_iter().flat_map(|one| one.join().unwrap()).collect()
    });
    let (took, memory) = (started.elapsed(), server.resident_kib() / 1024.0);
    drop((audience, server));
    let server = serve(&data);
    server.ok("PATCH", "w", json!({"running": false}));
    let cells = Picture::of(&server, "w").cells;
    let there = drawn.iter().filter(|(cell, _)| cells.contains_key(cell)).count();
    let waits = Vec::from_iter(drawn.iter().map(|&(_, wait)| wait));
    let (median, p99) = (median(waits.clone()), percentile(waits, 99));
    println!("{} edits were answered in {took:.0?}: median {median:.1} ms, p99 {p99:.1} ms", drawn.len());
    println!("The server took {memory:.0} MiB. After kill -9 and a restart, {there} of them are there");
    assert_eq!((there, cells.len()), (drawn.len(), drawn.len()));
}

fn send_as_player(server: &Server, player: u64, body: &Value) {
    let headers = [("Authorization", &*format!("Bearer {PLAYER}")), ("Biotope-Viewer", &*player.to_string())];
    let reply = server.try_send("POST", "w/cells", &headers, body.to_string().as_bytes()).unwrap();
    assert_eq!(reply.status, 200, "{}", reply.text);
}
