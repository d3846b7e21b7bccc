//! REST, against the real server.

use std::io::Write;

use serde_json::{Value, json};

use crate::common::server::{PLAYER, Server, eventually, outcome};
use crate::common::*;

/// A world in which a million ticks take far longer than any test.
fn create_slow_world(server: &Server) {
    server.create("slow", "life", json!({"width": 4096, "height": 4096}));
}

#[test]
fn a_first_start_has_four_worlds_running() {
    let server = Server::start();
    let worlds = server.ok("GET", "/api/worlds", "");
    let facts = |world: &Value| json!([world["name"], world["running"], world["fps"], world["hash"]]);
    let wanted = ["pasture", "life", "nature", "critters"].map(|name| json!([name, true, 10, null]));
    assert_eq!(Vec::from_iter(worlds.as_array().unwrap().iter().map(facts)), wanted);
    eventually("a tick", || server.tick("critters") > 0);
    assert_eq!(server.text("/healthz"), "ok\n");
}

#[test]
fn a_script_drives_a_world() {
    let server = Server::start();
    let created =
        server.send("POST", "/api/worlds", json!({"name": "w", "params": {"density": 0, "width": 5, "height": 5}}));
    assert_eq!(
        (created.status, created.header("location"), &created.json()["running"]),
        (201, "/api/worlds/w", &json!(false))
    );

    server.ok("POST", "w/cells", json!({"brush": "green", "at": [[0, 1], [0, 2], [0, 3]]}));
    assert_eq!(server.ok("PATCH", "w", json!({"fps": 2.5, "params": {"border": "open"}}))["fps"], 2.5);
    assert_eq!(server.ok("POST", "w/step", "")["stopped"], "ticks");
    assert_eq!(server.ok("GET", "w/grid?format=json", "")["cells"][2], json!([1, 1, 0, 0, 1]));

    server.ok("POST", "w/cells", json!({"brush": "wolf", "at": [[1, 2]]}));
    let wolf = json!({"id": 1, "species": "wolf", "x": 1, "y": 2, "hunger": 0});
    let cell = json!({"x": 1, "y": 2, "value": 1, "layers": {}, "agent": wolf, "agents": [wolf], "left_out": 0});
    assert_eq!(server.ok("GET", "w/cells/1/2", ""), cell);
    let ended = server.ok("POST", "w/step", json!({"ticks": 40, "until": "wolves = 0"}));
    assert_eq!((&ended["tick"], &ended["stopped"]), (&json!(41), &json!("until")), "the last tick is tested too");

    assert_eq!(server.ok("POST", "w/randomize", json!({"density": 1}))["stats"]["cells"], 25);
    assert_eq!(server.ok("POST", "w/clear", "")["stats"], json!({"cells": 0, "sheep": 0, "wolves": 0}));
    let restarted = server.ok("POST", "w/restart", json!({"seed": 9}));
    assert_eq!((&restarted["tick"], &restarted["seed"]), (&json!(0), &json!(9)));
    server.ok("DELETE", "w", "");
    server.refused("GET", "w", "", 404);
}

#[test]
fn files_go_in_and_come_out() {
    let server = Server::start();
    server.create("w", "pasture", json!({}));
    server.ok("POST", "w/step", json!({"ticks": 3}));
    server.ok("PUT", "w/grid", "0,1,0\n2,0,0\n");
    assert!(server.ok("PUT", "w/rule", "2;3\n3;6\n")["notes"][0].as_str().unwrap().contains("one color"));
    server.ok("PUT", "w/agents", "Sheep,0,0,7\n");
    assert_eq!(server.ok("POST", "w/agents", "Wolf,0,0\n")["notes"].as_array().unwrap().len(), 1);
    for (path, text) in [
        ("w/grid", "0;1;0\n2;0;0\n"),
        ("w/rule", "2;3\n3;6\n"),
        ("w/agents", "species,x,y,hunger\nsheep,0,0,7\nwolf,1,0,0\n"),
        ("w/agents?format=course", "0,0\n1,0\n"),
    ] {
        assert_eq!(server.text(path), text);
    }
    for path in ["w", "w/grid", "w/rule", "w/agents", "w/stats", "w/cells/0/0"] {
        assert_eq!(server.send("GET", path, "").header("biotope-tick"), "3", "{path}");
    }
}

#[test]
fn stats_hold_every_recent_tick_and_thin_the_older_ones() {
    let server = Server::start();
    server.create("w", "life", json!({"width": 20, "height": 20}));
    server.ok("POST", "w/step", json!({"ticks": 50_000}));
    server.ok("POST", "w/clear", "");
    let stats = server.text("w/stats");
    let ticks: Vec<u64> = stats.lines().skip(1).map(|row| row.split(',').next().unwrap().parse().unwrap()).collect();
    assert!(ticks.ends_with(&Vec::from_iter(40_000..=50_000)) && ticks.is_sorted_by(|one, next| one < next));
    assert!(ticks[0] == 0 && (11_000..=12_001).contains(&ticks.len()), "{} rows", ticks.len());
    assert_eq!(
        server.text("w/stats?since=50000"),
        "tick,cells,sheep,wolves\n50000,0,0,0\n",
        "a row includes its tick's edits"
    );
    assert_eq!(server.text("w/stats?since=50001"), "tick,cells,sheep,wolves\n");
}

#[test]
fn a_stat_that_appears_later_was_zero_before() {
    let server = Server::start();
    server.create("w", "critters", json!({"species": ["Stone"], "per_species": 2, "food_share": 0}));
    server.ok("POST", "w/step", "");
    server.ok("PUT", "w/agents", "Bird,1,1\n");
    assert_eq!(Vec::from_iter(server.text("w/stats").lines().skip(1)), ["0,0,2,0,0,2,0,0,0,0", "1,0,0,0,0,0,1,0,0,1"]);
}

#[test]
fn bad_input_names_its_cause_and_changes_nothing() {
    let server = Server::start();
    let before = server.create("w", "pasture", json!({}));
    for (method, path, body, status, cause) in [
        ("POST", "w/cells", r#"{"brush": "green", "at": [[0, 0], [100, 100]]}"#, 422, "(100, 100)"),
        ("POST", "w/cells", r#"{"brush": "green", "at": [[-1, 0]]}"#, 422, "(-1, 0)"),
        ("POST", "w/cells", r#"{"brush": "green", "at": [[0.5, 0]]}"#, 400, "at[0][0]"),
        ("POST", "w/cells", r#"{"brush": "wolves", "at": []}"#, 422, "wolf"),
        ("POST", "w/cells", "{not json", 400, "JSON"),
        ("POST", "w/step", "[3]", 400, "object"),
        ("POST", "w/step", r#"{"tiks": 3}"#, 400, "tiks"),
        ("POST", "w/step", r#"{"ticks": 1000001}"#, 400, "1000000"),
        ("POST", "w/step", r#"{"until": "dragons=0"}"#, 422, "dragons"),
        ("POST", "w/step", r#"{"until": "wolves==0"}"#, 422, "not a condition"),
        ("POST", "w/step?ticks=3", "", 400, "query"),
        ("POST", "w/randomize", r#"{"density": 2}"#, 422, "0 to 1"),
        ("PATCH", "w", r#"{"fps": 0}"#, 400, "0.1 to 1000"),
        ("PATCH", "w", r#"{"running": true, "params": {"border": "open", "regrowth": 7}}"#, 422, "regrowth"),
        ("PATCH", "w", r#"{"params": {"regrwoth": 0.1}}"#, 422, "Did you mean regrowth?"),
        ("PATCH", "w", r#"{"params": {"rule": "Codd"}}"#, 422, "Codd"),
        ("PUT", "w/grid", "", 422, "no cells"),
        ("GET", "w/grid?format=xls", "", 400, "csv"),
        ("GET", "w/stats?from=3", "", 400, "since"),
        ("GET", "w/cells/100/0", "", 422, "outside"),
        ("GET", "w/cells/a/0", "", 400, "`x`"),
        ("GET", "w/live", "", 400, "WebSocket"),
        ("GET", "w/nothing", "", 404, "/api/docs"),
        ("POST", "w/nothing", "", 404, "/api/docs"),
        ("GET", "w/step", "", 405, "GET"),
        ("PUT", "nature/rule", "B3/S23", 409, "no rule"),
        ("GET", "nature/agents?format=course", "", 409, "sheep"),
        ("POST", "nature/randomize", r#"{"density": 0.5}"#, 409, "density"),
        ("POST", "/api/worlds", r#"{"name": "w"}"#, 409, "already"),
        ("POST", "/api/worlds", r#"{"name": "../up"}"#, 400, "1 to 64"),
        ("POST", "/api/worlds", r#"{"name": "v", "preset": "lfie"}"#, 422, "Did you mean life?"),
        ("POST", "/api/worlds", r#"{"name": "v", "preset": "nature", "params": {"plants": 2501}}"#, 422, "do not fit"),
    ] {
        let problem = server.refused(method, path, body, status);
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{method} {path} {body}: {problem}");
    }
    assert_eq!(server.refused("PUT", "w/agents", "species,x,y\nsheep,1,1\nsheep,500,1\n", 422)["line"], 3);
    assert_eq!(server.summary("w"), before);
    server.refused("GET", "v", "", 404);
}

#[test]
fn what_curl_d_does_to_a_file_is_noticed() {
    let server = Server::start();
    let form = [("Content-Type", "application/x-www-form-urlencoded")];
    let send = |method, path, body: &str| server.try_send(method, path, &form, body.as_bytes()).unwrap();
    for (path, flattened) in [("life/grid", "0;1;00;0;1"), ("life/rule", "2;33"), ("life/agents", "1,1;2,23,3")] {
        assert!(send("PUT", path, flattened).json()["detail"].as_str().unwrap().contains("--data-binary"), "{path}");
    }
    assert_eq!(send("PUT", "life/rule", "B36/S23").status, 200);
    assert_eq!(send("PUT", "life/grid", "0;1\n").status, 200);
    assert_eq!(send("PATCH", "life", r#"{"running": false}"#).status, 200);
}

#[test]
fn other_sites_and_foreign_hosts_are_refused() {
    let server = Server::start();
    let own = format!("http://{}", server.address);
    for (method, header, status) in [
        ("POST", ("Origin", own.as_str()), 200),
        ("POST", ("Origin", "http://other.example"), 403),
        ("POST", ("Origin", "http://127.0.0.1:1"), 403),
        ("POST", ("Origin", "null"), 403),
        ("GET", ("Origin", "http://other.example"), 200),
        ("GET", ("Host", "localhost:8080"), 200),
        ("GET", ("Host", "[::1]:8080"), 200),
        ("GET", ("Host", "other.example"), 403),
        ("GET", ("Host", "localhost.other.example"), 403),
        ("GET", ("Forwarded", "for=192.0.2.1"), 403),
        ("GET", ("X-Forwarded-Proto", "https"), 403),
    ] {
        let path = if method == "POST" { "life/clear" } else { "life" };
        assert_eq!(server.try_send(method, path, &[header], b"").unwrap().status, status, "{method} with {header:?}");
    }
}

#[test]
fn reads_go_on_during_a_step_and_a_later_command_ends_it() {
    let server = Server::start();
    create_slow_world(&server);
    std::thread::scope(|scope| {
        let stepping = scope.spawn(|| server.ok("POST", "slow/step", json!({"ticks": 1_000_000})));
        eventually("the step begins", || server.tick("slow") > 0);
        server.refused("POST", "slow/cells", json!({"brush": "dragon", "at": []}), 422);
        let tick = server.tick("slow");
        eventually("the step outlasts a refused edit", || server.tick("slow") > tick);
        let cleared = server.ok("POST", "slow/clear", "");
        let ended = stepping.join().unwrap();
        assert_eq!((&ended["stopped"], &ended["tick"]), (&json!("interrupted"), &cleared["tick"]));
        assert_ne!(ended["stats"]["cells"], 0);
    });
}

#[test]
fn a_hang_up_ends_a_step() {
    let server = Server::start();
    create_slow_world(&server);
    let mut caller = std::net::TcpStream::connect(&server.address).unwrap();
    let body = r#"{"ticks": 1000000}"#;
    write!(
        caller,
        "POST /api/worlds/slow/step HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    eventually("the step begins", || server.tick("slow") > 0);
    drop(caller);
    // While a step is under way, the world ticks between any two answers.
    eventually("the world rests", || {
        [(); 5].map(|()| server.tick("slow")).windows(2).all(|ticks| ticks[0] == ticks[1])
    });
    assert!(server.tick("slow") < 1_000_000);
}

#[test]
fn worlds_at_max_starve_nobody() {
    let server = Server::start();
    let hogs = std::thread::available_parallelism().unwrap().get().min(8) + 2;
    for hog in 0..hogs {
        let hog = json!({"name": format!("hog{hog}"), "running": true, "fps": "max", "params": {"width": 512, "height": 512}});
        server.ok("POST", "/api/worlds", hog);
    }
    for name in (0..hogs).map(|hog| format!("hog{hog}")).chain(["nature".to_owned()]) {
        let tick = server.tick(&name);
        eventually(&name, || server.tick(&name) > tick + 2);
    }
    server.create("w", "nature", json!({}));
    assert_eq!(
        server.ok("POST", "w/step", json!({"ticks": 500}))["hash"],
        world("nature", json!({}), 1).after(500).hash()
    );
}

#[test]
fn openapi_describes_routes_that_exist() {
    let server = Server::shared(&["--ephemeral"]);
    server.send_as(&server.sign_up("life"), "POST", "/api/hand-ins?as=Bird", crate::common::husky(""));
    let openapi = server.ok("GET", "/api/openapi.json", "");
    let mut operations = 0;
    server.ok("PUT", "critters/species/Anna", crate::common::husky(""));
    server.ok("POST", "/api/jobs", json!({"preset": "life", "ticks": 1}));
    crate::exports::upload(&server);
    server.ok("DELETE", "nature", "");
    for (path, methods) in openapi["paths"].as_object().unwrap() {
        let path = path.replace("{name}/species/{species}", "critters/species/Anna");
        let path = path.replace("{name}", "life").replace("{x}", "0").replace("{y}", "0").replace("{id}", "1");
        for method in methods.as_object().unwrap().keys().filter(|method| *method != "delete") {
            let reply = server.send(&method.to_uppercase(), &path, "");
            assert!(![404, 405, 500].contains(&reply.status), "{method} {path}: {}", reply.text);
            operations += 1;
        }
    }
    assert!(operations >= 28);
    for reference in openapi.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(openapi["components"]["schemas"][name].is_object(), "{name} is not described");
    }
    let reference = server.text("/api/docs");
    assert_eq!(reference.matches("$BIOTOPE_URL/").count(), openapi.to_string().matches("operationId").count());
    assert!(reference.contains("curl -X POST \"$BIOTOPE_URL/api/worlds/life/step\" -d '{\"ticks\":100}'"));
    assert!(reference.contains("takes at least the viewer key"));
}

#[test]
fn a_run_stops_when_any_comparison_holds() {
    let server = Server::start();
    server.create("w", "pasture", json!({"density": 0, "regrowth": 0, "sheep_hunger": 5, "wolf_hunger": 500}));
    let end = server.ok("POST", "/api/worlds/w/step", json!({"ticks": 50, "until": "wolves=0 or sheep = 0"}));
    assert!(end["stopped"] == "until" && end["stats"]["sheep"] == 0 && end["stats"]["wolves"] != 0, "{end}");
    server.refused("POST", "/api/worlds/w/step", json!({"until": "wolves=0 or"}), 422);
}

#[test]
fn the_page_is_cached_and_packed_as_the_headers_ask() {
    let server = Server::start();
    let get = |name, value: &str| server.try_send("GET", "/js/main.js", &[(name, value)], b"").unwrap();
    let tag = get("accept", "*/*").header("etag").to_owned();
    for (held, status) in [(format!("\"a\", {tag}"), 304), ("*".to_owned(), 304), ("\"a\"".to_owned(), 200)] {
        assert_eq!(get("if-none-match", &held).status, status, "{held}");
    }
    for (accepted, is_packed) in [("br, gzip;q=0.5", true), ("gzip;q=0", false), ("identity", false)] {
        assert_eq!(get("accept-encoding", accepted).bytes.starts_with(b"\x1f\x8b"), is_packed, "{accepted}");
    }
}

#[test]
fn patterns_go_through_rest_and_survive_a_crash() {
    let data = tempfile::TempDir::new().unwrap();
    let flags = ["--data", data.path().to_str().unwrap()];
    let server = Server::shared(&flags);
    server.create("w", "multicolor", json!({}));
    server.ok("PUT", "w/grid", "x = 2, y = 1, rule = Star Wars:T40,30\nAC!");
    let as_player = |file: &str| server.send_as(PLAYER, "POST", "w/stamp?x=0&y=1", file);
    assert!(as_player("x = 2, y = 1, rule = Life\n2o!").json()["notes"][0].to_string().contains("for B3/S23"));
    assert_eq!(as_player(&"40o$".repeat(8)).outcome(), outcome(413, "too_large"));
    assert!(as_player("o300$o!").text.contains("256 cells a side"));
    server.refused("POST", "w/stamp?x=1", "o!", 400);
    server.refused("GET", "w/grid?format=cells", "", 409);
    server.refused("GET", "nature/grid?format=rle", "", 409);
    drop(server);
    let wanted = "x = 40, y = 30, rule = 345/2/4:T40,30\n$2A14$19.AC!\n";
    assert_eq!(Server::shared(&flags).text("w/grid?format=rle"), wanted);
}
