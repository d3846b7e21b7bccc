//! Nobody's mistake stops the game.

mod common;

use common::husky;
use common::server::{Server, eventually, signal, status_of};
use serde_json::json;

const RUNAWAYS: &str = include_str!("data/runaway-scripts.txt");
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

/// Each is refused at upload, or the world goes on with it.
fn try_each(script: impl Fn(&str) -> String) {
    let server = Server::start();
    game(&server, "w");
    for runaway in RUNAWAYS.lines() {
        let (status, tick) = (server.send("PUT", "w/species/Wild", script(runaway)).status, server.tick("w"));
        assert!(matches!(status, 200 | 201 | 422), "{runaway}: {status}");
        assert_eq!(server.step("w", 6)["tick"], tick + 6, "{runaway}");
        assert_eq!(server.species("w", "Steady")["benched"], false, "{runaway}");
        server.send("DELETE", "w/species/Wild", "");
    }
}

#[test]
fn every_runaway_at_the_top_level() {
    try_each(|runaway| format!("{runaway}\n{}", husky("")));
}

#[test]
fn every_runaway_in_a_constructor() {
    try_each(|runaway| husky(&format!("constructor() {{ super(); if (this.getWidth() === 20) {{ {runaway}\n}} }}")));
}

#[test]
fn every_runaway_in_mid_game() {
    try_each(sleeper);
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
    server.ok("PUT", "w/species/Wild", sleeper("this.plan = () => 1;"));
    server.step("w", 10);
    // The first save finds it out: this one, or on a slow machine a checkpoint during the step.
    let is_benched = server.species("w", "Wild")["benched"] == true;
    let wanted = if is_benched { (200, String::new()) } else { (409, "unsaveable".to_owned()) };
    assert_eq!(server.send("GET", "w/snapshot", "").outcome(), wanted);
    server.step("w", 1);
    server.ok("PUT", "copy/snapshot", server.text("w/snapshot"));
    assert!(server.species("w", "Wild")["why_benched"].as_str().unwrap().contains("plan holds a function"));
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

    #[test]
    fn losing_it_changes_nothing() {
        let server = Server::start();
        game(&server, "w");
        server.step("w", 20);
        signal(server.children()[0], "KILL");
        game(&server, "unbroken");
        assert_eq!(server.step("w", 20)["hash"], server.step("unbroken", 40)["hash"]);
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
