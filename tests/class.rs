//! A class: personal keys, whose species is whose, practice worlds, and what the host can do.

mod common;

use std::io::{Cursor, read_to_string};

use common::husky;
use common::server::{HOST, PLAYER, Server, VIEWER, eventually, outcome};
use common::viewer::Viewer;
use serde_json::{Value, json};
use tempfile::TempDir;

const TALKER: &str = "getMove() { console.log('secret'); return 'EAST'; }";

fn join(server: &Server, name: &str) -> String {
    let reply = server.send_as(PLAYER, "POST", "/api/players", json!({"name": name}));
    assert_eq!(reply.status, 201, "{}", reply.text);
    reply.json()["key"].as_str().unwrap().to_owned()
}

/// The world `w`, and the keys of Anna, whose species is in it, and of Ben.
fn class(flags: &[&str]) -> (Server, String, String) {
    let server = Server::shared(flags);
    server.create("w", "critters", json!({"per_species": 3}));
    let (anna, ben) = (join(&server, "Anna"), join(&server, "Ben"));
    server.step("w", 5);
    assert_eq!(server.send_as(&anna, "PUT", "w/species/Fang", husky(TALKER)).status, 201);
    server.step("w", 5);
    (server, anna, ben)
}

#[test]
fn a_species_is_its_authors_and_the_hosts_alone() {
    let (server, anna, ben) = class(&["--ephemeral"]);
    for (key, is_open) in [(&*anna, true), (HOST, true), (&ben, false), (PLAYER, false), (VIEWER, false)] {
        assert_eq!(server.send_as(key, "GET", "w/species/Fang", "").status, if is_open { 200 } else { 403 });
        assert_eq!(server.send_as(key, "GET", "w/species", "").text.contains("secret"), is_open);
    }
    for key in [&ben, PLAYER] {
        assert_eq!(server.send_as(key, "PUT", "w/species/fang", husky("")).status, 403);
        assert_eq!(server.send_as(key, "DELETE", "w/species/Fang", "").status, 403);
        assert_eq!(server.send_as(key, "PUT", "w/species/Ant", husky("")).status, 403);
    }
    assert_eq!(server.send_as(&anna, "PUT", "w/species/Second", husky("")).status, 403);
    assert_eq!(server.send_as(&anna, "POST", "w/species/Fang/bench", "").status, 403);
    server.ok("PUT", "w/species/Fang", husky(""));
    assert_eq!(server.species("w", "Fang")["owner"], "Anna", "the host's help does not take it away");
    assert_eq!(server.send_as(&anna, "DELETE", "w/species/Fang", "").status, 200);
    assert_eq!(server.send_as(&anna, "PUT", "w/species/Second", husky("")).status, 201);
}

#[test]
fn a_name_is_taken_once_and_a_lost_key_is_replaced_for_good() {
    let data = TempDir::new().unwrap();
    let flags = ["--data", data.path().to_str().unwrap()];
    let (server, old, _) = class(&flags);
    assert_eq!(server.send_as(PLAYER, "POST", "/api/players", json!({"name": "ANNA"})).status, 409);
    let new = server.ok("POST", "/api/players/Anna/key", "")["key"].as_str().unwrap().to_owned();
    drop(server);
    let server = Server::shared(&flags);
    assert_eq!(server.ok("GET", "/api/players", ""), json!([{"name": "Anna"}, {"name": "Ben"}]));
    assert_eq!([old, new].map(|key| server.send_as(&key, "GET", "w/species/Fang", "").status), [401, 200]);
}

#[test]
fn a_released_key_file_with_players_opens() {
    let data = TempDir::new().unwrap();
    std::fs::copy("tests/data/keys-1-players.json", data.path().join("keys.json")).unwrap();
    let server = Server::shared(&["--data", data.path().to_str().unwrap()]);
    assert_eq!(server.send_as("ExampleKeyOfAnna0000000000000000", "GET", "/api/access", "").json()["player"], "Anna");
}

#[test]
fn the_host_benches_removes_and_closes_entries() {
    let (server, anna, ben) = class(&["--ephemeral"]);
    server.ok("POST", "w/species/Fang/bench", "");
    server.ok("PATCH", "w", json!({"entries_closed": true}));
    for (key, method, name) in [(&anna, "PUT", "Fang"), (&anna, "DELETE", "Fang"), (&ben, "PUT", "Late")] {
        let body = if method == "PUT" { husky("") } else { String::new() };
        assert_eq!(
            server.send_as(key, method, &format!("w/species/{name}"), body).outcome(),
            outcome(403, "entries_closed")
        );
    }
    assert_eq!(server.species("w", "Fang")["benched"], true);
    assert_eq!(server.ok("DELETE", "w/species/Fang", "")["stats"]["Fang.alive"], Value::Null);
}

#[test]
fn no_rewind_restart_or_crash_loses_a_source() {
    let data = TempDir::new().unwrap();
    let flags = ["--data", data.path().to_str().unwrap()];
    let (server, anna, ben) = class(&flags);
    server.ok("POST", "w/seek", json!({"tick": 2}));
    server.step("w", 1);
    server.ok("POST", "w/restart", "");
    drop(server);
    let server = Server::shared(&flags);
    assert_eq!(server.species("w", "Fang")["playing"], false);
    assert_eq!(server.send_as(&anna, "GET", "w/species/Fang", "").text, husky(TALKER));
    assert_eq!(server.send_as(&ben, "PUT", "w/species/Fang", husky("")).status, 403);
}

#[test]
fn the_sources_come_in_a_folder_for_each_student() {
    let (server, anna, ben) = class(&["--ephemeral"]);
    server.send_as(&ben, "POST", "/api/worlds", json!({"name": "home"}));
    server.send_as(&ben, "PUT", "home/species/Ant", husky(""));
    assert_eq!(server.send_as(&anna, "GET", "w/sources.zip", "").status, 403);
    let open = |path| zip::ZipArchive::new(Cursor::new(server.send("GET", path, "").bytes)).unwrap();
    assert_eq!(read_to_string(open("w/sources.zip").by_name("Anna/Fang.js").unwrap()).unwrap(), husky(TALKER));
    let mut all = open("/api/sources.zip");
    assert!(all.len() == 2 && ["Anna/w/Fang.js", "Ben/home/Ant.js"].iter().all(|name| all.by_name(name).is_ok()));
}

#[test]
fn a_player_runs_one_small_practice_world_and_no_other() {
    let (server, anna, ben) = class(&["--ephemeral"]);
    let create = |key: &str, new: Value| server.send_as(key, "POST", "/api/worlds", new).status;
    assert_eq!(create(&anna, json!({"name": "huge", "params": {"width": 1000, "height": 1000}})), 413);
    assert_eq!(create(&anna, json!({"name": "soup", "preset": "life"})), 403);
    assert_eq!(create(PLAYER, json!({"name": "nobodys"})), 403);
    assert_eq!(create(&anna, json!({"name": "home"})), 201);
    assert_eq!(create(&anna, json!({"name": "second"})) / 100, 4);
    for (method, route, body) in
        [("POST", "/step", ""), ("PATCH", "", r#"{"fps": 30}"#), ("PUT", "/species/Ant", &husky(""))]
    {
        assert_eq!(server.send_as(&anna, method, &format!("home{route}"), body).status / 100, 2, "{route}");
        assert_eq!(server.send_as(&ben, method, &format!("home{route}"), body).status, 403, "{route}");
        assert_eq!(server.send_as(&anna, method, &format!("w{route}"), body).status, 403, "{route}");
    }
    assert_eq!(server.send_as(&anna, "PATCH", "home", json!({"fps": "max"})).status, 413);
    assert!(!server.send_as(&ben, "GET", "/api/worlds", "").text.contains("home"));
}

#[tokio::test]
async fn forty_practice_worlds_fit_and_only_a_watched_one_ticks() {
    let server = Server::shared(&["--ephemeral"]);
    for student in 0..40 {
        let (key, name) = (join(&server, &format!("s{student}")), format!("p{student}"));
        let new = json!({"name": name, "running": true, "fps": 60, "params": {"per_species": 2}});
        assert_eq!(server.send_as(&key, "POST", "/api/worlds", new).status, 201);
        assert_eq!(server.send_as(&key, "PUT", &format!("{name}/species/Mine"), husky("")).status, 201);
    }
    let mut viewer = Viewer::open(&format!("ws://{}/api/worlds/p7/live", server.address), HOST).await.unwrap();
    viewer.next_frame().await;
    eventually("the watched one ticks", || server.tick("p7") > 5);
    assert_eq!((server.tick("p0"), server.tick("p39")), (0, 0));
}

#[test]
fn the_solutions_are_not_among_a_students_examples() {
    let server = Server::shared(&["--ephemeral"]);
    let has_hippo = |key| server.send_as(key, "GET", "/api/examples", "").text.contains("class Hippo");
    assert_eq!([HOST, PLAYER].map(has_hippo), [true, false]);
}
