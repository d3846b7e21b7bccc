//! Nobody's mistake stops the game.

use serde_json::json;

use crate::common::command::{biotope, folder_of};
use crate::common::server::{Server, eventually, signal, status_of};
use crate::common::{example, husky};

const RUNAWAYS: &str = include_str!("../data/runaway-scripts.txt");
const STALL: &str = "new Array(4e9).sort()";

fn game(server: &Server, name: &str) {
    server.create(name, "critters", json!({"width": 20, "height": 16, "per_species": 2, "species": ["Stone"]}));
    let steady = "steps = 0; getMove() { return Direction.values()[this.steps++ % 3]; }";
    server.ok("PUT", &format!("{name}/species/Steady"), husky(steady));
}

/// It behaves in its trial, which is on a wider board.
fn sleeper(mischief: &str) -> String {
    husky(&format!(
        "calls = 0;\ngetMove() {{ if (this.getWidth() === 20 && ++this.calls > 3) {{ {mischief}\n}} return 'CENTER'; }}"
    ))
}

/// Each upload gets the status in this column of [`RUNAWAYS`], and the world goes on.
fn try_each(column: usize, script: impl Fn(&str) -> String) {
    let server = Server::start();
    game(&server, "w");
    for fields in RUNAWAYS.lines().map(|line| Vec::from_iter(line.splitn(4, ' '))) {
        let (wanted, runaway) = (fields[column], fields[3]);
        if wanted == "---" {
            continue;
        }
        let (reply, tick) = (server.send("PUT", "w/species/Wild", script(runaway)), server.tick("w"));
        assert_eq!(reply.status.to_string(), wanted, "{runaway}: {}", reply.text);
        assert_eq!(server.step("w", 6)["tick"], tick + 6, "{runaway}");
        assert_eq!(server.species("w", "Steady")["benched"], false, "{runaway}");
        server.send("DELETE", "w/species/Wild", "");
    }
}

#[test]
fn every_runaway_at_the_top_level() {
    try_each(0, |runaway| format!("{runaway}\n{}", husky("")));
}

#[test]
fn every_runaway_in_a_constructor() {
    try_each(1, |runaway| husky(&format!("constructor() {{ super(); if (this.getWidth() === 20) {{ {runaway}\n}} }}")));
}

#[test]
fn every_runaway_in_mid_game() {
    try_each(2, sleeper);
}

#[test]
fn a_budget_ends_at_the_same_step_however_many_the_ticks_before_have_taken() {
    // Past a call's budget, within the last interrupt of that, and past the species' budget for a tick.
    for (critters, most, rounds) in [(1, 1_000_000, 54_994), (1, 52_000, 52_000), (12, 30_000, 254_918)] {
        for idle in [0, 77, 1234] {
            let wild = husky(&format!(
                "static rounds = 0; tick = 0; getMove() {{ if (this.getWidth() === 20) {{
                   if (++this.tick < 20) for (let i = 0; i < {idle}; i++);
                   else if (this.tick === 20) for (let i = 0; i < {most}; i++) Husky.rounds++;
                   else console.log(Husky.rounds, 'rounds');
                 }} return 'CENTER'; }}"
            ));
            let board = format!("--set width=20 --set per_species={critters} --set species=Stone --seed 1");
            let folder = folder_of(&[("Wild.js", &wild)]);
            let (_, said) = biotope(folder.path(), &format!("run critters --species Wild.js {board} --ticks 21"));
            assert!(said.contains(&format!(" {rounds} rounds")), "{critters} critters, idle for {idle}: {said}");
        }
    }
}

#[test]
fn benching_is_told_replayed_and_not_undone_and_an_upload_ends_it() {
    let server = Server::start();
    for (name, mischief, said) in [
        ("loop", "for (;;);", "steps"),
        ("stall", STALL, "too long"),
        ("memory", "this.heap = 'x'.repeat(3e7).split('');", "memory"),
    ] {
        game(&server, name);
        server.ok("PUT", &format!("{name}/species/Wild"), sleeper(mischief));
        let (entered, end) = (server.ok("GET", &format!("{name}/edits"), "")[1].take(), server.step(name, 30));
        let wild = server.species(name, "Wild");
        assert!(wild["benched"] == true && wild["why_benched"].as_str().unwrap().contains(said), "{wild}");

        server.ok("POST", &format!("{name}/seek"), json!({"tick": 2}));
        assert_eq!(server.species(name, "Wild")["benched"], false, "{name}");
        assert_eq!(server.ok("POST", &format!("{name}/seek"), json!({"tick": 30}))["hash"], end["hash"], "{name}");
        assert_eq!(server.ok("POST", &format!("{name}/undo"), "")["tick"], entered["tick"], "{name}");

        server.ok("POST", &format!("{name}/seek"), json!({"tick": 30}));
        server.ok("PUT", &format!("{name}/species/Wild"), husky(""));
        assert_eq!(server.species(name, "Wild")["benched"], false, "{name}");
    }
}

#[test]
fn what_becomes_unsaveable_later_benches_its_species_and_is_not_dropped_in_silence() {
    let server = Server::start();
    game(&server, "w");
    // An edit spoils the memory, not a tick: a checkpoint after ticks could bench the species before the save is asked for.
    let wild = husky("constructor() { super(); if (this.getWidth() === 21) this.plan = () => 1; }");
    server.ok("PUT", "w/species/Wild", wild);
    server.step("w", 10);
    server.ok("PATCH", "w", json!({"params": {"width": 21}}));
    server.ok("POST", "w/agents", "species,x,y\nWild,20,0\n");
    assert_eq!(server.refused("GET", "w/snapshot", "", 409)["code"], "unsaveable");
    server.step("w", 1);
    server.ok("PUT", "copy/snapshot", server.text("w/snapshot"));
    assert!(server.species("w", "Wild")["why_benched"].as_str().unwrap().contains("plan holds a function"));
}

#[test]
fn a_checkpoint_finds_unsaveable_memory_when_nobody_asks_for_a_save() {
    let server = Server::start();
    game(&server, "w");
    server.ok("PUT", "w/species/Wild", sleeper("this.plan = () => 1;"));
    assert!(step_until_benched(&server, "Wild", 100).contains("plan holds a function"));
    server.ok("PUT", "copy/snapshot", server.text("w/snapshot"));
}

/// Steps until the species is benched, and returns why.
fn step_until_benched(server: &Server, species: &str, ticks: u64) -> String {
    eventually("it is benched", || {
        server.step("w", ticks);
        server.species("w", species)["benched"] == true
    });
    server.species("w", species)["why_benched"].as_str().unwrap().to_owned()
}

#[test]
fn a_species_that_stays_slow_is_benched_in_the_log_and_one_that_uses_its_steps_is_not() {
    let server = Server::start();
    server.create("w", "critters", json!({"species": ["Stone"]}));
    let busy = "getMove() { let sum = 0; for (let i = 0; i < 6000; i++) sum += this.of(i); return 'CENTER'; }
        of(i) { return (i * 2) % 7; }";
    server.ok("PUT", "w/species/Busy", husky(busy));
    let slow = husky("static text = 'a'.repeat(150000); getMove() { Husky.text.indexOf('ab'); return 'CENTER'; }");
    server.ok("PUT", "w/species/Slow", slow);
    server.step("w", 2);
    let cost = |species| server.species("w", species)["ms_per_tick"].as_f64();
    assert!(cost("Slow") > Some(0.0) && cost("Busy") > Some(0.0) && cost("Stone").is_none());

    let why = step_until_benched(&server, "Slow", 5);
    assert!(why.contains("ms a tick") && why.contains("long text"), "{why}");
    let end = server.step("w", 100);
    assert_eq!(server.species("w", "Busy")["benched"], false);
    server.ok("POST", "w/seek", json!({"tick": 1}));
    assert_eq!(server.species("w", "Slow")["benched"], false);
    assert_eq!(server.ok("POST", "w/seek", json!({"tick": end["tick"]}))["hash"], end["hash"]);
}

#[test]
fn a_species_whose_saves_stay_slow_is_benched() {
    let server = Server::start();
    game(&server, "w");
    // The hoard grows slowly, so that on any machine many saves are slow before one is long enough to be a stall.
    let hoard = "if ((Husky.heap ??= []).length < 100000) for (let i = 0; i < 2000; i++) Husky.heap.push([]);";
    server.ok("PUT", "w/species/Wild", sleeper(hoard));
    // Each step's answer has a hash, and that takes a save.
    let why = step_until_benched(&server, "Wild", 1);
    assert!(why.contains("Saving its memory"), "{why}");
    assert_eq!(server.species("w", "Steady")["benched"], false);
}

fn practice(server: &Server, per_species: u32) {
    let params = json!({"width": 128, "height": 128, "species": [], "per_species": per_species});
    server.ok("POST", "/api/worlds", json!({"name": "w", "practice": true, "seed": 1, "params": params}));
}

#[test]
fn the_examples_play_in_their_hundreds_in_a_practice_world() {
    let server = Server::start();
    practice(&server, 300);
    let names = ["Ant", "Bird", "Hippo", "Vulture", "Stone", "Starter", "Scholar", "Mapper", "Pack"];
    names.iter().for_each(|name| drop(server.ok("PUT", &format!("w/species/{name}"), example(name))));
    (0..4).for_each(|_| drop(server.step("w", 50)));
    for species in names.map(|name| server.species("w", name)) {
        assert!(species["benched"] == false && species["ms_per_tick"].is_number(), "{species}");
    }
}

#[test]
fn a_practice_world_has_less_memory_and_says_so() {
    let server = Server::start();
    practice(&server, 1);
    server.create("shared", "critters", json!({"width": 128, "per_species": 1, "species": []}));
    let keeping = |value: &str| {
        husky(&format!("getMove() {{ if (this.getWidth() === 128) Husky.kept ??= {value}; return 'CENTER'; }}"))
    };
    for (name, kept, said) in [
        ("Large", "new Array(200000).fill(0)", Some("2 MiB in a practice world")),
        ("Repeated", "new Array(400).fill('x'.repeat(10000))", Some("1 MiB that can be saved in a practice world")),
        ("Larger half", "new Array(60).fill('x'.repeat(10000))", None),
        ("Smaller half", "new Array(50).fill('x'.repeat(10000))", None),
    ] {
        for world in ["w", "shared"] {
            server.ok("PUT", &format!("{world}/species/{}", name.replace(' ', "%20")), keeping(kept));
            server.step(world, 1);
        }
        assert_eq!(server.species("shared", name)["benched"], false, "{name}");
        if let Some(said) = said {
            server.send("GET", "w/snapshot", "");
            assert!(step_until_benched(&server, name, 1).contains(said), "{name}");
        }
    }
    server.send("GET", "w/snapshot", "");
    assert!(step_until_benched(&server, "Larger half", 1).contains("all of its species together"));
    assert_eq!(server.species("w", "Smaller half")["benched"], false);
}

#[cfg(target_os = "linux")]
mod process {
    use super::*;

    #[test]
    fn there_is_one_only_while_a_world_has_a_users_species() {
        let server = Server::start();
        server.step("critters", 5);
        assert!(server.children().is_empty());
        game(&server, "w");
        assert_eq!(server.children().len(), 1);
        server.ok("DELETE", "w/species/Steady", "");
        eventually("it has ended", || server.children().is_empty());
    }

    #[test]
    fn it_has_no_environment_and_can_open_nothing() {
        let server = Server::shared(&["--ephemeral"]);
        game(&server, "w");
        let child = server.children()[0];
        assert!(std::fs::read(format!("/proc/{child}/environ")).unwrap().is_empty());
        assert!(status_of(child).contains("Seccomp:\t2") && status_of(child).contains("NoNewPrivs:\t1"));
        let limits = std::fs::read_to_string(format!("/proc/{child}/limits")).unwrap();
        assert!(limits.lines().any(|line| line.split_whitespace().take(5).eq(["Max", "open", "files", "0", "0"])));
        let mut open = std::fs::read_dir(format!("/proc/{child}/fd")).unwrap().map(|fd| fd.unwrap().path().read_link());
        assert!(open.all(|file| ["pipe:", "/dev/null"].iter().any(|kind| format!("{file:?}").contains(kind))));
    }

    /// The model sorts for far longer than the test waits, in so few steps that no budget ends it.
    #[test]
    fn it_ends_with_a_killed_server_in_the_middle_of_a_tick() {
        let source = "export default class Slow extends Model {
          static board = { width: 1200, height: 1200 };
          static params = { busy: { value: 0, min: 0, max: 1 } };
          step() {
            const cells = new Float64Array(1e6);
            while (this.params.busy) cells.sort();
          }
        }";
        let server = Server::start();
        server.ok("POST", "/api/worlds", json!({"name": "w", "source": source}));
        server.ok("PATCH", "w", json!({"params": {"busy": 1}}));
        let [child] = server.children()[..] else { panic!("there is one process") };
        let clock_ticks = || {
            let stat = std::fs::read_to_string(format!("/proc/{child}/stat")).ok()?;
            Some(stat.split(' ').nth(13)?.parse::<u32>().unwrap()).filter(|_| !status_of(child).contains("zombie"))
        };
        let before = clock_ticks().unwrap();
        server.ok("PATCH", "w", json!({"running": true}));
        eventually("it is in its tick", || clock_ticks().unwrap() > before + 20);
        drop(server);
        // Its watchdog would let it have 55 s of the processor.
        eventually("it has ended", || clock_ticks().inspect(|&used| assert!(used < before + 2000)).is_none());
    }

    #[test]
    fn losing_it_changes_nothing() {
        let server = Server::start();
        game(&server, "w");
        server.step("w", 20);
        signal(server.children()[0], "KILL");
        game(&server, "unbroken");
        assert_eq!(server.step("w", 20)["hash"], server.step("unbroken", 40)["hash"]);
    }

    /// Makes a request, and meanwhile ends three script processes in turn, each once it has used some of the processor.
    fn with_three_kills<T: Send>(server: &Server, request: impl FnOnce() -> T + Send) -> T {
        let is_at_work = |pid: &u32| {
            let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            stat.split(' ').nth(13).is_some_and(|clock_ticks| clock_ticks.parse::<u32>().unwrap() >= 4)
        };
        std::thread::scope(|scope| {
            let (request, mut last) = (scope.spawn(request), None);
            for name in ["KILL", "TERM", "KILL"] {
                let mut next = None;
                eventually("another is at work", || {
                    next = server.children().into_iter().find(|pid| Some(*pid) != last && is_at_work(pid));
                    assert!(!request.is_finished(), "it ended before its process could be killed");
                    next.is_some()
                });
                signal(next.unwrap(), name);
                last = next;
            }
            request.join().unwrap()
        })
    }

    #[test]
    fn losing_it_again_and_again_is_no_species_fault() {
        let server = Server::start();
        // Its trial is one long task, nearly all of which is the species' own.
        let large = format!("const rows = Array.from({{ length: 6000 }}, () => []);\n{}", husky(""));
        with_three_kills(&server, || server.ok("POST", "/api/check", &large));

        let busy = husky("getMove() { for (let i = 0; i < 9000; i++); return 'CENTER'; }");
        let set_up = |name: &str| {
            server.create(name, "critters", json!({"species": []}));
            server.ok("PUT", &format!("{name}/species/Busy"), &busy);
        };
        set_up("w");
        let end = with_three_kills(&server, || server.step("w", 200));
        assert_eq!(server.species("w", "Busy")["benched"], false);
        set_up("unbroken");
        assert_eq!(end["hash"], server.step("unbroken", 200)["hash"]);
    }

    #[test]
    fn it_does_not_outlive_a_killed_server() {
        let server = Server::start();
        game(&server, "w");
        server.ok("PATCH", "w", json!({"running": true, "fps": "max"}));
        let children = server.children();
        drop(server);
        let is_gone = |&child: &u32| status_of(child).is_empty() || status_of(child).contains("zombie");
        eventually("it has ended", || !children.is_empty() && children.iter().all(is_gone));
    }
}
