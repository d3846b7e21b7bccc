//! Players who come back without their key, and the drafts that wait for them.

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::copy_folder;
use crate::common::server::{PLAYER, Reply, Server, VIEWER, outcome};

fn ask(server: &Server, name: &str) -> Value {
    server.send_as(PLAYER, "POST", "/api/returns", json!({"name": name})).json()
}

fn claim(server: &Server, request: &Value) -> Reply {
    server.send_as(PLAYER, "POST", "/api/returns/claim", json!({"ticket": request["ticket"]}))
}

/// A player's texts, each as its occasion and its source.
fn drafts(server: &Server, key: &str) -> Vec<Value> {
    let all = server.send_as(key, "GET", "/api/drafts", "").json();
    all.as_array().unwrap().iter().map(|draft| json!([draft["occasion"], draft["source"]])).collect()
}

fn keep(server: &Server, key: &str, query: &str, source: &str) {
    assert_eq!(server.send_as(key, "POST", &format!("/api/drafts{query}"), source).status, 204);
}

#[test]
fn only_the_request_that_the_host_approves_gets_the_key() {
    let server = Server::shared(&["--ephemeral"]);
    let key = server.sign_up("Anna");
    let [own, forged, undecided] = ["anna ", "Anna", "Anna"].map(|name| ask(&server, name));
    assert_eq!(claim(&server, &own).json(), json!({"key": null}));
    let listed = server.ok("GET", "/api/returns", "");
    assert_eq!(listed[0], json!({"number": own["number"], "name": "Anna", "address": "127.0.0.1"}));

    let decision = json!({"approve": [own["number"]], "refuse": [forged["number"]]});
    assert_eq!(server.send_as(PLAYER, "PATCH", "/api/returns", &decision).status, 403);
    assert_eq!(server.send_as(&key, "PATCH", "/api/returns", &decision).status, 403);
    server.ok("PATCH", "/api/returns", decision);
    assert_eq!(claim(&server, &own).json()["key"], key);
    assert_eq!(claim(&server, &undecided).json(), json!({"key": null}));
    assert_eq!(claim(&server, &forged).outcome(), outcome(404, "not_found"));
    assert_eq!(claim(&server, &json!({"ticket": own["number"].to_string()})).status, 404);
    assert_eq!(server.ok("GET", "/api/returns", "").as_array().unwrap().len(), 1);
}

#[test]
fn asking_takes_the_player_key_and_a_player_who_is_still_there() {
    let server = Server::shared(&["--ephemeral"]);
    let key = server.sign_up("Anna");
    let status = |key, name| server.send_as(key, "POST", "/api/returns", json!({"name": name})).status;
    assert_eq!([status(VIEWER, "Anna"), status(&key, "Anna"), status(PLAYER, "Ben")], [403, 403, 404]);

    let request = ask(&server, "Anna");
    server.ok("DELETE", "/api/players/Anna", "");
    server.sign_up("Anna");
    server.ok("PATCH", "/api/returns", json!({"approve": [request["number"]]}));
    assert_eq!(claim(&server, &request).status, 404, "it is not the namesake's key");
}

#[test]
fn drafts_are_their_authors_alone_and_outlast_a_crash_and_a_new_key() {
    let data = TempDir::new().unwrap();
    let start = || Server::shared(&["--data", data.path().to_str().unwrap()]);
    let server = start();
    let [anna, ben] = ["Anna", "Ben"].map(|name| server.sign_up(name));
    for (query, source) in
        [("", "a"), ("?occasion=Tried", "a"), ("?occasion=Tried", "b"), ("?occasion=Entered", "a"), ("", "ü\r\n")]
    {
        keep(&server, &anna, query, source);
    }
    drop(server);

    let server = start();
    let anna = server.ok("POST", "/api/players/Anna/key", "")["key"].as_str().unwrap().to_owned();
    assert_eq!(drafts(&server, &anna), [json!([null, "ü\r\n"]), json!(["Entered", "a"]), json!(["Tried", "b"])]);
    assert!(drafts(&server, &ben).is_empty());
    assert_eq!([PLAYER, &server.key].map(|key| server.send_as(key, "GET", "/api/drafts", "").status), [403; 2]);
    let backup = zip::ZipArchive::new(std::io::Cursor::new(server.send("GET", "/api/backup.zip", "").bytes)).unwrap();
    assert!(backup.index_for_name("drafts.sqlite").is_some());

    server.ok("DELETE", "/api/players/Anna", "");
    let file = std::fs::read(data.path().join("drafts.sqlite")).unwrap();
    assert!(!String::from_utf8_lossy(&file).contains("Anna"));
}

#[test]
fn the_oldest_versions_give_way_but_the_draft_stays() {
    let server = Server::shared(&["--ephemeral"]);
    let key = server.sign_up("Anna");
    keep(&server, &key, "", "draft");
    for letter in ["a", "b", "c", "d", "e"] {
        keep(&server, &key, "?occasion=Tried", &letter.repeat(60_000));
    }
    let firsts = drafts(&server, &key).into_iter().map(|text| text[1].as_str().unwrap()[..2].to_owned());
    assert_eq!(Vec::from_iter(firsts), ["ee", "dd", "cc", "bb", "dr"]);
    assert_eq!(server.send_as(&key, "POST", &format!("/api/drafts?name={}", "x".repeat(65)), "").status, 400);
}

#[test]
fn drafts_in_format_1_open() {
    let data = TempDir::new().unwrap();
    copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/drafts-1"), data.path());
    let server = Server::shared(&["--data", data.path().to_str().unwrap()]);
    let all = server.send_as("example-key-of-a-player", "GET", "/api/drafts", "").json();
    assert_eq!((&all[0]["name"], &all[0]["source"]), (&json!("Bär"), &json!("class Bear extends Critter {\n")));
    assert_eq!((&all[1]["occasion"], &all[1]["source"]), (&json!("Tried"), &json!("class Bear extends Critter {}\n")));
}
