//! Public worlds, which anyone may watch and nobody may learn anything else from.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::server::{PLAYER, Server, outcome};
use crate::common::viewer::{Picture, Viewer};

async fn watch(server: &Server, path: &str) -> Result<Viewer, u16> {
    Viewer::open(&format!("ws://{}{path}/watch", server.address), "").await
}

fn publish(server: &Server, name: &str, is_public: bool) {
    assert_eq!(server.ok("PATCH", name, json!({"public": is_public}))["public"], is_public);
}

#[tokio::test]
async fn anyone_watches_for_as_long_as_the_host_allows() {
    let server = Server::shared(&["--ephemeral"]);
    assert_eq!(server.create("w", "pasture", json!({}))["public"], false);
    let refusals = ["w", "nothing"].map(|name| server.send_as("", "GET", &format!("{name}/watch"), "").json());
    assert_eq!((&refusals[0]["status"], &refusals[0]), (&json!(401), &refusals[1]));
    assert_eq!(server.send_as(PLAYER, "PATCH", "w", json!({"public": true})).status, 403);

    publish(&server, "w", true);
    let mut viewer = watch(&server, "/api/worlds/w").await.unwrap();
    server.step("w", 3);
    viewer.reach(&Picture::of(&server, "w")).await;
    assert_eq!(watch(&server, "/api/worlds/life").await.err(), Some(401));
    assert_eq!(watch(&server, "/classes/9/api/worlds/w").await.err(), Some(401));

    publish(&server, "w", false);
    server.step("w", 3);
    let mut host = Viewer::join(&server, "w", "").await;
    host.reach(&Picture::of(&server, "w")).await;
    viewer.say(json!({"ping": true})).await;
    assert!(viewer.message().await.is_close(), "no frame comes first");
}

#[test]
fn a_public_world_opens_no_other_route() {
    let server = Server::shared(&["--ephemeral"]);
    publish(&server, "life", true);
    let paths = server.ok("GET", "/api/openapi.json", "")["paths"].take();
    let mut open = Vec::new();
    for (path, methods) in paths.as_object().unwrap() {
        let filled = path.split('/').map(|part| if part.starts_with('{') { "life" } else { part });
        let filled = Vec::from_iter(filled).join("/");
        let is_open = |method: &&String| server.send_as("", &method.to_uppercase(), &filled, "").status != 401;
        open.extend(methods.as_object().unwrap().keys().filter(is_open).map(|method| format!("{method} {path}")));
    }
    assert_eq!(open, ["get /api/worlds/{name}/watch", "post /api/join", "get /healthz"]);
}

#[tokio::test]
async fn the_public_learn_nobodys_name_and_cannot_show_their_own() {
    let server = Server::shared(&["--ephemeral"]);
    server.create("w", "critters", json!({}));
    let key = server.sign_up("Annabel J. Lee");
    let source = "class Annabel extends Critter { getMove() { throw new Error('Annabel'); } }";
    assert_eq!(server.send_as(&key, "PUT", "w/species/Annabel%20J.%20Lee", source).status / 100, 2);
    server.ok("PATCH", "w", json!({"public": true, "locked": false}));
    let mut named = Viewer::join(&server, "w", "").await;
    named.say(json!({"hello": {"id": 1, "name": "Annabel's phone"}})).await;
    while named.people.as_array().is_none_or(Vec::is_empty) {
        named.next_frame().await;
    }
    server.step("w", 2);

    let mut viewer = watch(&server, "/api/worlds/w").await.unwrap();
    while viewer.frame["tick"] != 2 {
        viewer.next_frame().await;
    }
    assert_eq!((&viewer.people, &viewer.curve), (&Value::Null, &Value::Null));
    assert!(named.heading.to_string().contains("Annabel") && !viewer.heading.to_string().contains("Annabel"));
    assert!(viewer.picture.figures.values().any(|species| species == "Species 1"));
    assert!(viewer.heading["stats"].as_array().unwrap().contains(&json!("Species 1.alive")));
    viewer.say(json!({"hello": {"id": 2, "name": "A stranger"}})).await;
    assert_eq!(viewer.close_code().await, 1008);
}

#[test]
fn only_its_own_page_may_be_framed() {
    let server = Server::shared(&["--ephemeral"]);
    publish(&server, "life", true);
    let may_be_framed = |path| !server.send("GET", path, "").header("content-security-policy").contains("frame-anc");
    let pages = ["/watch.html?world=life", "/?world=life", "/index.html", "/docs/", "/api/docs/", "/api/worlds/life"];
    assert_eq!(pages.map(may_be_framed), [true, false, false, false, false, false]);
    assert!(server.send("GET", pages[0], "").header("content-security-policy").starts_with("default-src 'self'"));
}

#[test]
fn it_stays_public_over_a_restart_but_no_copy_of_it_is() {
    let data = TempDir::new().unwrap();
    let start = || Server::shared(&["--data", data.path().to_str().unwrap()]);
    publish(&start(), "life", true);
    let server = start();
    assert_eq!(server.summary("life")["public"], true);
    assert_eq!(server.ok("POST", "life/fork", json!({"name": "copy"}))["public"], false);
    let item = server.send("DELETE", "life", "").header("biotope-trash").to_owned();
    assert_eq!(server.ok("POST", &format!("/api/trash/{item}/restore"), "")["public"], false);

    publish(&server, "nature", true);
    server.ok("PATCH", "/api/classes/1", json!({"archived": true}));
    assert_eq!(server.summary("nature")["public"], false);
}

#[test]
fn a_player_cannot_publish_their_practice_world() {
    let server = Server::shared(&["--ephemeral"]);
    let key = server.sign_up("Anna");
    server.send_as(&key, "POST", "/api/worlds", "");
    for patch in [json!({"public": true}), json!({"public": true, "params": {"width": 40}})] {
        assert_eq!(server.send_as(&key, "PATCH", "Anna-practice", patch).outcome(), outcome(403, "forbidden"));
    }
}

#[tokio::test]
async fn the_public_leave_room_for_those_with_a_key() {
    let server = Server::shared(&["--ephemeral", "--max-viewers", "10"]);
    publish(&server, "life", true);
    let mut crowd = Vec::new();
    while let Ok(viewer) = watch(&server, "/api/worlds/life").await {
        crowd.push(viewer);
    }
    assert_eq!(crowd.len(), 9);
    assert!(Viewer::open(&format!("ws://{}/api/worlds/life/live", server.address), PLAYER).await.is_ok());
}
