//! Keys, roles and joining, against the real server.

use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::server::{BINARY, HOST, PLAYER, Server, VIEWER, outcome};
use crate::common::viewer::Viewer;

const PUBLIC: &str = "http://worlds.test/class/";

/// A server that makes its own keys, and what `biotope keys` prints for it.
fn with_made_keys(data: &TempDir) -> (Server, String) {
    let folder = data.path().to_str().unwrap();
    let mut server = Server::start_with(&["--data", folder, "--public-url", PUBLIC]);
    let printed = Command::new(BINARY).args(["keys", "--data", folder]).output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    server.key = key_in(&printed, "host");
    (server, printed)
}

fn key_in(printed: &str, role: &str) -> String {
    let link = printed.lines().find(|line| line.starts_with(role)).unwrap().split_whitespace().nth(1).unwrap();
    link.strip_prefix(&format!("{PUBLIC}#key=")).unwrap().to_owned()
}

fn socket_of(server: &Server) -> String {
    format!("ws://{}/api/worlds/life/live", server.address)
}

fn dot() -> Value {
    json!({"brush": "green", "at": [[1, 1]]})
}

#[test]
fn every_route_is_the_hosts_unless_it_is_listed_here() {
    let open = ["GET /healthz", "POST /api/join"];
    let for_viewers = "/api/presets /api/worlds /api/access /api/invitations \
        W W/live W/cells/{x}/{y} W/grid W/rule W/agents W/stats W/events W/image.png W/species W/standings /api/patterns /api/examples";
    let for_players = [
        "POST W/cells",
        "POST W/stamp",
        "POST /api/preview",
        "POST /api/players",
        "POST /api/returns",
        "POST /api/returns/claim",
    ];
    let server = Server::shared(&["--ephemeral"]);
    let description = server.send_as("", "GET", "/api/openapi.json", "").json();
    for (route, item) in description["paths"].as_object().unwrap() {
        let short = route.replace("/api/worlds/{name}", "W");
        let path = route.replace("{name}", "life").replace("{role}", "viewer").replace("{x}/{y}", "0/0");
        let path = path.replace("{species}", "Ant").replace("{id}", "1");
        for method in item.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let request = format!("{method} {short}");
            let is_allowed = |key| !matches!(server.send_as(key, &method, &path, "").status, 401 | 403);
            let anyone = open.contains(&&*request);
            let viewers = anyone || method == "GET" && for_viewers.split_whitespace().any(|route| route == short);
            let players = viewers || for_players.contains(&&*request);
            let allowed = ["", "a-key-that-nobody-has", VIEWER, PLAYER].map(is_allowed);
            assert_eq!(allowed, [anyone, anyone, viewers, players], "{request}");
        }
    }
    assert_eq!(server.summary("life")["running"], true, "nothing was changed");
}

#[test]
fn the_page_and_the_manual_need_no_key_and_have_a_strict_policy() {
    let server = Server::shared(&["--ephemeral"]);
    for path in ["/", "/js/main.js", "/docs/", "/api/docs/"] {
        let reply = server.send_as("", "GET", path, "");
        let policy = reply.header("content-security-policy");
        assert!(reply.status == 200 && policy.starts_with("default-src 'self';"), "{path}");
        assert!(!policy.contains("unsafe"), "{path}");
    }
}

#[tokio::test]
async fn a_key_travels_in_a_header_or_a_subprotocol_and_nowhere_else() {
    let server = Server::shared(&["--ephemeral"]);
    let cookie = format!("key={HOST}");
    assert_eq!(server.try_send("GET", "life", &[("Cookie", &cookie)], b"").unwrap().status, 401);
    let in_query = server.send_as("", "GET", &format!("life?key={HOST}"), "");
    assert_eq!((in_query.status, in_query.header("www-authenticate")), (401, "Bearer"));
    assert!(!in_query.text.contains(HOST));
    for key in ["", &HOST[1..], &format!("{HOST}x")] {
        assert_eq!(Viewer::open(&socket_of(&server), key).await.err(), Some(401));
    }
    Viewer::open(&socket_of(&server), VIEWER).await.unwrap().next_frame().await;
}

#[test]
fn made_keys_are_long_kept_and_the_owners_alone() {
    let data = TempDir::new().unwrap();
    let (server, printed) = with_made_keys(&data);
    for role in ["host", "player", "viewer"] {
        let key = key_in(&printed, role);
        assert_eq!(key.len(), 32);
        assert_eq!(
            server.send_as(&key, "GET", "/api/access", "").json(),
            json!({"role": role, "keys": true, "player": null, "class_name": null})
        );
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(data.path().join("keys.json").metadata().unwrap().mode() & 0o777, 0o600);
    }
    drop(server);
    assert_eq!(with_made_keys(&data).1, printed);
    assert_ne!(with_made_keys(&TempDir::new().unwrap()).1, printed);
}

#[test]
fn released_key_files_open() {
    let data = TempDir::new().unwrap();
    std::fs::copy("tests/data/keys-1.json", data.path().join("keys.json")).unwrap();
    let (server, printed) = with_made_keys(&data);
    assert_eq!(server.key, "ExampleHostKey000000000000000000");
    assert_eq!(key_in(&printed, "viewer"), "ExampleViewerKey0000000000000000");
}

#[tokio::test]
async fn replacing_a_key_shuts_out_those_who_used_it_and_nobody_else() {
    let data = TempDir::new().unwrap();
    let (server, printed) = with_made_keys(&data);
    let (old, viewer_key) = (key_in(&printed, "player"), key_in(&printed, "viewer"));
    let old_code = server.ok("GET", "/api/invitations", "")[0]["code"].take();
    let mut player = Viewer::open(&socket_of(&server), &old).await.unwrap();
    let mut viewer = Viewer::open(&socket_of(&server), &viewer_key).await.unwrap();
    player.next_frame().await;

    let new = server.ok("POST", "/api/keys/player", "")["key"].as_str().unwrap().to_owned();
    assert_eq!(player.close_code().await, 4401);
    assert_eq!(server.send_as(&old, "POST", "life/cells", dot()).status, 401);
    assert_eq!(server.send_as("", "POST", "/api/join", json!({"code": old_code})).status, 401);
    assert_eq!(server.send_as(&new, "POST", "life/cells", dot()).status, 200);
    let tick = server.tick("life");
    while viewer.picture.tick <= tick {
        viewer.next_frame().await;
    }
    drop(server);
    assert_eq!(key_in(&with_made_keys(&data).1, "player"), new, "after a crash");
}

#[test]
fn a_given_key_is_neither_stored_nor_replaced() {
    let data = TempDir::new().unwrap();
    let server = Server::shared(&["--data", data.path().to_str().unwrap()]);
    assert!(!std::fs::read_to_string(data.path().join("keys.json")).unwrap().contains("for-tests"));
    assert_eq!(server.refused("POST", "/api/keys/player", "", 409)["code"], "fixed_key");
}

#[test]
fn weak_or_equal_keys_stop_the_start() {
    for (host, viewer, cause) in [("short", VIEWER, "16 to 256"), (HOST, HOST, "the same")] {
        let keys = [("BIOTOPE_HOST_KEY", host), ("BIOTOPE_VIEWER_KEY", viewer)];
        let output = Server::command().arg("--ephemeral").envs(keys).output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause));
    }
}

#[test]
fn nobody_can_pass_on_more_than_they_have_and_never_the_hosts_key() {
    let server = Server::shared(&["--ephemeral", "--public-url", PUBLIC]);
    for (key, passed_on) in [(HOST, &[PLAYER, VIEWER][..]), (PLAYER, &[PLAYER, VIEWER]), (VIEWER, &[VIEWER])] {
        let reply = server.send_as(key, "GET", "/api/invitations?world=pasture", "");
        let links = Vec::from_iter(reply.json().as_array().unwrap().iter().map(|one| one["link"].clone()));
        assert_eq!(links, Vec::from_iter(passed_on.iter().map(|key| format!("{PUBLIC}?world=pasture#key={key}"))));
        assert!(!reply.text.contains(HOST));
    }
}

#[test]
fn the_join_code_stands_for_the_player_link_and_cannot_be_guessed_at_speed() {
    let server = Server::shared(&["--ephemeral"]);
    let code = server.ok("GET", "/api/invitations", "")[0]["code"].as_str().unwrap().to_owned();
    let join = |code: &str| server.send_as("", "POST", "/api/join", json!({"code": code}));
    // A whole class, from one address, as they type it.
    for _ in 0..40 {
        assert_eq!(join(&code.to_lowercase().replace('-', " ")).json(), json!({"role": "player", "key": PLAYER}));
    }
    let refused = (0..1000).map(|_| join("000-000")).find(|reply| reply.status != 401).unwrap();
    assert_eq!((refused.outcome(), refused.header("retry-after")), (outcome(429, "rate_limited"), "1"));
}

#[test]
fn the_join_code_of_a_world_leads_to_that_world() {
    let server = Server::shared(&["--ephemeral"]);
    let code_in = |world: &str| server.ok("GET", &format!("/api/invitations?world={world}"), "")[0]["code"].take();
    let join = |code: &Value| server.send_as("", "POST", "/api/join", json!({"code": code}));
    let code = code_in("critters");
    assert_eq!(join(&code).json(), json!({"role": "player", "key": PLAYER, "world": "critters"}));
    assert_eq!(join(&code_in("life")).json()["world"], "life");
    assert_eq!(join(&json!(format!("{}x", code.as_str().unwrap()))).status, 401);
    server.ok("DELETE", "critters", "");
    assert_eq!(join(&code).json(), json!({"role": "player", "key": PLAYER}));
}

#[test]
fn the_host_can_lock_drawing_and_the_lock_survives_a_crash() {
    let data = TempDir::new().unwrap();
    let flags = ["--data", data.path().to_str().unwrap()];
    let server = Server::shared(&flags);
    let ant = json!({"brush": "Ant", "at": [[1, 1]]});
    assert_eq!(server.send_as(PLAYER, "POST", "critters/cells", &ant).outcome(), outcome(403, "drawing_locked"));
    server.ok("PATCH", "critters", json!({"locked": false}));
    server.ok("PATCH", "life", json!({"locked": true}));
    drop(server);
    let server = Server::shared(&flags);
    assert_eq!(server.send_as(PLAYER, "POST", "critters/cells", &ant).status, 200);
    assert_eq!(server.send_as(PLAYER, "POST", "life/cells", dot()).outcome(), outcome(403, "drawing_locked"));
    server.ok("POST", "life/cells", dot());
}

#[test]
fn a_player_cannot_cut_the_future() {
    let server = Server::shared(&["--ephemeral"]);
    server.create("w", "life", json!({}));
    server.ok("POST", "w/step", json!({"ticks": 10}));
    assert_eq!(server.send_as(PLAYER, "POST", "w/cells", dot()).status, 200);
    assert_eq!(server.ok("GET", "w/edits", "")[0]["author"], "player");
    server.ok("POST", "w/seek", json!({"tick": 5}));
    assert_eq!(server.send_as(PLAYER, "POST", "w/cells", dot()).outcome(), outcome(409, "in_the_past"));
    assert_eq!(server.summary("w")["history"]["last"], 10);
}

#[tokio::test]
async fn json_logs_are_json_and_hold_no_key() {
    let mut log = tempfile::NamedTempFile::new().unwrap();
    let flags = ["--ephemeral", "--log", "debug", "--log-format", "json"];
    let errors = Stdio::from(log.reopen().unwrap());
    let mut server = Server::spawn(Server::command().args(flags).env("BIOTOPE_HOST_KEY", HOST).stderr(errors));
    server.key = HOST.to_owned();
    let new = server.ok("POST", "/api/keys/viewer", "")["key"].as_str().unwrap().to_owned();
    Viewer::open(&socket_of(&server), &new).await.unwrap().next_frame().await;
    for path in [format!("life?key={HOST}"), HOST.to_owned(), format!("/{HOST}")] {
        server.send("GET", &path, "");
    }
    drop(server);
    let text = std::io::read_to_string(&mut log).unwrap();
    let lines = Vec::from_iter(text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert!(lines.iter().any(|line| line["route"] == "/api/keys/{role}" && line["status"] == 200), "{text}");
    assert!(!text.contains(HOST) && !text.contains(&new), "{text}");
}
