//! The endless plane as a served world: leaps, history, files and limits.

use serde_json::json;

use crate::common::server::{PLAYER, Server, eventually};

const R_PENTOMINO: &str = "b2o$2o$bo!";
/// Under this rule a soup grows for good, and never repeats itself.
const CHAOS: &str = "x = 3, y = 3, rule = B2/S\n2o$bo$2bo!";

fn with_plane(server: Server, file: &str) -> Server {
    server.create("w", "life", json!({}));
    assert_eq!(server.ok("PUT", "w/grid?endless=true", file)["params"]["border"], "endless");
    server
}

fn ticks_with_stats(server: &Server) -> Vec<u64> {
    server.text("w/stats").lines().skip(1).map(|row| row.split(',').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn it_is_drawn_on_rewound_and_forked_and_is_there_after_a_crash() {
    let data = tempfile::tempdir().unwrap();
    let serve = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let server = with_plane(serve(), R_PENTOMINO);
    assert_eq!(server.ok("POST", "w/undo", "")["params"]["border"], "closed");
    server.ok("POST", "w/redo", "");
    let at_1103 = server.step("w", 1103)["hash"].clone();
    server.step("w", 1_000_000_000_000 - 1103);
    server.ok(
        "POST",
        "w/cells",
        json!({"brush": "green", "at": [[-9e15 as i64, 0], [-9e15 as i64, 1], [-9e15 as i64, 2]]}),
    );
    server.ok("POST", "w/stamp?x=-7000&y=-9000", "xs4_33");
    server.ok("PATCH", "w", json!({"leap": 4096}));
    let end = server.step("w", 1_000_000_000_001);
    assert_eq!((&end["stats"], &end["leap"]), (&json!({"cells": 123, "sheep": 0, "wolves": 0}), &json!(4096)));
    assert_eq!(server.ok("GET", "w/cells/-9000000000000001/1", "")["value"], 1);
    assert_eq!(server.text("w/grid?view=-7001,-9000,4,1"), "0;1;1;0\n");
    assert_eq!(server.ok("POST", "w/seek", json!({"tick": 1103}))["hash"], at_1103);
    assert_eq!(server.ok("POST", "w/fork", json!({"name": "twin"}))["hash"], at_1103);

    drop(server);
    let server = serve();
    assert_eq!((&server.summary("twin")["hash"], &server.summary("w")["leap"]), (&at_1103, &json!(4096)));
    assert_eq!(server.ok("POST", "w/seek", json!({"tick": end["tick"]}))["hash"], end["hash"]);
    assert_eq!(ticks_with_stats(&server).last(), end["tick"].as_u64().as_ref());
    assert!(server.refused("GET", "w/grid", "", 413)["detail"].as_str().unwrap().contains("macrocell"));
    assert!(server.text("w/grid?format=mc").starts_with("[M2]"));
    assert!(server.send("GET", "w/image.png", "").bytes.starts_with(b"\x89PNG"));
}

#[test]
fn a_long_leap_shows_progress_holds_up_nobody_and_can_be_interrupted() {
    let server = with_plane(Server::start(), CHAOS);
    std::thread::scope(|scope| {
        let step = scope.spawn(|| server.step("w", 1 << 50));
        eventually("some ticks are played", || server.tick("w") >= 256);
        assert_eq!(server.step("pasture", 5)["stopped"], "ticks");
        server.ok("PATCH", "w", json!({"running": false}));
        let ended = step.join().unwrap();
        assert_eq!((&ended["stopped"], &ended["hash"]), (&json!("interrupted"), &server.summary("w")["hash"]));
    });
}

#[test]
fn a_world_plays_in_leaps_and_pauses_at_the_last_tick() {
    let server = with_plane(Server::start(), R_PENTOMINO);
    for wrong in [json!(0), json!(3), json!(1u64 << 41), json!("max")] {
        server.refused("PATCH", "w", json!({"leap": wrong}), 400);
    }
    server.step("w", 5000);
    server.ok("PATCH", "w", json!({"leap": 1 << 20, "fps": 1000, "running": true}));
    eventually("three leaps are played", || server.tick("w") > 3 << 20);
    server.ok("PATCH", "w", json!({"running": false}));
    assert!((1..=3).all(|leaps| ticks_with_stats(&server).contains(&(5000 + (leaps << 20)))));

    server.step("w", (1 << 53) - 1000 - server.tick("w"));
    server.refused("POST", "w/step", json!({"ticks": 1001}), 400);
    server.ok("PATCH", "w", json!({"running": true}));
    eventually("it pauses", || server.summary("w")["running"] == false);
    assert_eq!((server.tick("w"), &server.summary("w")["stats"]["cells"]), (1 << 53, &json!(116)));
}

#[test]
fn a_condition_is_tested_at_each_tick_or_as_often_as_is_asked() {
    let server = with_plane(Server::start(), R_PENTOMINO);
    assert_eq!(server.ok("POST", "w/step", json!({"ticks": 1u64 << 40, "until": "cells>20"}))["tick"], 16);
    assert_eq!(
        server.ok("POST", "w/step", json!({"ticks": 1u64 << 40, "until": "cells>0", "every": 500}))["tick"],
        516
    );
    assert_eq!(ticks_with_stats(&server), Vec::from_iter((0..=16).chain([516])));
    server.refused("POST", "life/step", json!({"ticks": 10, "every": 5}), 400);
    server.refused("POST", "life/step", json!({"ticks": 1_000_001}), 400);
}

#[test]
fn a_script_keeps_its_board_and_is_told_once_of_the_edge() {
    let server = Server::start();
    server.create("w", "life", json!({}));
    assert_eq!(server.ok("PUT", "w/grid", R_PENTOMINO)["params"]["border"], "closed");
    assert_eq!(server.step("w", 100)["notes"], json!([]));
    let notes = server.step("w", 1003)["notes"].clone();
    assert!(notes[0].as_str().unwrap().contains("met the board's edge") && notes[1].is_null(), "{notes}");
    server.ok("POST", "w/cells", json!({"brush": "green", "at": [[0, 0]]}));
    assert_eq!(server.step("w", 100)["notes"], json!([]));
}

#[test]
fn a_player_stamps_no_more_on_the_plane_than_on_a_board() {
    let server = with_plane(Server::shared(&["--ephemeral"]), R_PENTOMINO);
    assert_eq!(server.send_as(PLAYER, "POST", "w/stamp?x=-500&y=-500", "xq4_153").status, 200);
    let huge = String::from_iter((4..40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)));
    assert_eq!(server.send_as(PLAYER, "POST", "w/stamp?x=0&y=0", format!("[M2]\n*$\n{huge}")).status, 413);
    assert_eq!(server.summary("w")["stats"]["cells"], 10);
}
