//! Worlds that start again by themselves.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::server::{Server, eventually};

/// Lets a world run unattended, as fast as it can.
fn leave_running(server: &Server, name: &str) {
    assert_eq!(
        server.ok("PATCH", name, json!({"auto_restart": true, "running": true, "fps": "max"}))["auto_restart"],
        true
    );
}

fn edits(server: &Server, name: &str) -> Vec<Value> {
    server.ok("GET", &format!("{name}/edits"), "").as_array().unwrap().clone()
}

/// Waits for an edit by biotope whose id is above `after`, and returns it.
fn next_round(server: &Server, name: &str, after: u64) -> Value {
    let is_new = |edit: &Value| edit["author"] == "biotope" && edit["id"].as_u64().unwrap() > after;
    eventually(&format!("{name} starts again"), || edits(server, name).last().is_some_and(is_new));
    edits(server, name).pop().unwrap()
}

#[test]
fn a_world_starts_again_when_it_settles_dies_is_won_or_stops() {
    let server = Server::start();
    let small = json!({"width": 20, "height": 20});
    let worlds = [
        ("life", small.clone()),
        ("acorn", json!({"pattern": ".11/11./.1."})),
        ("nature", json!({"width": 20, "height": 20, "herbivores": 0})),
        ("critters", json!({"width": 20, "height": 20, "species": ["Ant", "Husky"], "per_species": 5})),
        ("forest-fire", json!({"width": 20, "height": 20, "growth": 0, "lightning": 0})),
    ];
    for (preset, params) in &worlds {
        server.create(&format!("{preset}-2"), preset, params.clone());
        leave_running(&server, &format!("{preset}-2"));
    }
    for (preset, _) in worlds {
        let name = format!("{preset}-2");
        assert_eq!(next_round(&server, &name, 0)["kind"], "restart", "{preset}");
        let summary = server.summary(&name);
        assert!(summary["running"] == true && summary["seed"] != 1, "{summary}");
    }
}

#[test]
fn a_world_that_is_alive_or_not_set_to_goes_on() {
    let server = Server::start();
    server.create("alive", "life", json!({"width": 32, "height": 32, "rule": "B2/S", "border": "open"}));
    server.create("dead", "life", json!({"width": 8, "height": 8, "density": 0}));
    leave_running(&server, "alive");
    server.ok("PATCH", "dead", json!({"running": true, "fps": "max"}));
    for name in ["alive", "dead"] {
        eventually("it has run for long", || server.tick(name) > 20_000);
        assert!(edits(&server, name).is_empty());
    }
}

#[test]
fn a_loaded_board_comes_back_and_rounds_never_push_it_out_of_the_history() {
    let data = TempDir::new().unwrap();
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let server = start();
    server.create("w", "life", json!({}));
    let loaded = server.ok("PUT", "w/grid", "0;0;0;0\n0;1;1;0\n0;1;0;0\n0;0;0;0\n")["hash"].take();
    leave_running(&server, "w");
    let first = next_round(&server, "w", 0)["id"].as_u64().unwrap();
    next_round(&server, "w", first);
    server.ok("PATCH", "w", json!({"running": false}));
    drop(server);

    let server = start();
    assert_eq!(server.summary("w")["auto_restart"], true);
    assert_eq!(Vec::from_iter(edits(&server, "w").iter().map(|edit| edit["kind"].clone())), ["grid", "snapshot"]);
    assert_eq!(server.ok("POST", "w/seek", json!({"tick": 0}))["hash"], loaded);
    assert_eq!(server.ok("POST", "w/undo", "")["stats"]["cells"], 4, "the first round is there");
}

#[test]
fn the_first_worlds_start_again_until_someone_touches_them() {
    let data = TempDir::new().unwrap();
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let flags = |server: &Server| {
        let worlds = server.ok("GET", "/api/worlds", "");
        Vec::from_iter(worlds.as_array().unwrap().iter().map(|world| world["auto_restart"] == true))
    };
    drop(start());
    let server = start();
    assert_eq!(flags(&server), [true; 4]);
    server.text("pasture/grid");
    server.refused("POST", "pasture/cells", json!({"brush": "dragon", "at": [[1, 1]]}), 422);
    server.ok("POST", "life/cells", json!({"brush": "green", "at": [[1, 1]]}));
    server.step("nature", 1);
    server.ok("PATCH", "critters", json!({"fps": 30}));
    server.create("own", "life", json!({}));
    assert_eq!(flags(&server), [true, false, false, false, false]);
}
