//! Relays, on a real NATS.
#![cfg(unix)]

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use biotope::internal::limits::LIMITS;
use serde_json::json;

use crate::common::command::folder_of;
use crate::common::nats::{Nats, Process};
use crate::common::server::{BINARY, PATIENCE, PLAYER, Server, VIEWER, eventually, outcome};
use crate::common::viewer::{Picture, Viewer};

const FORMS: [&str; 2] = ["", "?format=json"];

fn owner(nats: &Nats, flags: &[&str]) -> Server {
    Server::shared(&[&["--nats", &nats.address], flags].concat())
}

fn until_served(relay: &Server) {
    eventually("the relay reaches its owner", || relay.send("GET", "/api/worlds", "").status == 200);
}

fn start(nats: &Nats) -> (Server, Server) {
    let owner = owner(nats, &["--ephemeral"]);
    let relay = nats.relay(&owner, &[]);
    until_served(&relay);
    (owner, relay)
}

async fn join_in_both_forms(relay: &Server) -> Vec<Viewer> {
    futures_util::future::join_all(FORMS.map(|form| Viewer::join(relay, "w", form))).await
}

async fn all_reach(viewers: &mut [Viewer], owner: &Server) {
    let wanted = Picture::of(owner, "w");
    for viewer in viewers {
        viewer.reach(&wanted).await;
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn viewers_behind_relays_see_what_the_owner_has_whenever_they_come() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    for preset in ["pasture", "nature", "critters"] {
        relay.create("w", preset, json!({"width": 250, "height": 250}));
        let mut viewers = join_in_both_forms(&relay).await;
        all_reach(&mut viewers, &owner).await;
        relay.step("w", 5);
        all_reach(&mut viewers, &owner).await;
        assert!(viewers[0].diffs > 0);

        let late = nats.relay(&owner, &[]);
        viewers.extend(join_in_both_forms(&late).await);
        all_reach(&mut viewers[2..], &owner).await;
        eventually("all are counted", || owner.summary("w")["viewers"] == 4);
        relay.ok("PATCH", "w", json!({"params": {"width": 70}}));
        all_reach(&mut viewers, &owner).await;
        relay.ok("DELETE", "w", "");
        for viewer in &mut viewers {
            assert_eq!(viewer.close_code().await, 4404);
        }
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_relay_keeps_the_classes_apart() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    let link = relay.ok("POST", "/api/classes", json!({"name": "B"}))["link"].take();
    let (_, key) = link.as_str().unwrap().split_once("#key=").unwrap();
    let (world, socket) = ("/classes/2/api/worlds/w", format!("ws://{}/classes/2/api/worlds/w/live", relay.address));
    assert_eq!(relay.text("/classes/2/"), owner.text("/"));
    relay.create("w", "pasture", json!({}));
    relay.ok("POST", "/classes/2/api/worlds", json!({"name": "w", "preset": "pasture", "seed": 2}));
    assert_eq!(Viewer::open(&socket, PLAYER).await.err(), Some(401));

    let (mut first, mut second) = (Viewer::join(&relay, "w", "").await, Viewer::open(&socket, key).await.unwrap());
    relay.ok("POST", &format!("{world}/step"), json!({"ticks": 3}));
    first.reach(&Picture::of(&owner, "w")).await;
    second.reach(&Picture::of(&owner, world)).await;
    relay.ok("PATCH", "/api/classes/2", json!({"archived": true}));
    assert_eq!(second.close_code().await, 4401);
    let mut host = Viewer::open(&socket, &relay.key).await.unwrap();
    relay.ok("DELETE", "/api/classes/2", "");
    assert_eq!(host.close_code().await, 4404);
    relay.step("w", 1);
    first.reach(&Picture::of(&owner, "w")).await;
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_world_may_have_any_name() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    for (name, path) in [("Bjørn O'Neil", "Bj%C3%B8rn%20O%27Neil"), ("J..R.", "J..R.")] {
        relay.create(name, "life", json!({}));
        let mut viewer = Viewer::join(&relay, path, "").await;
        relay.step(path, 3);
        viewer.reach(&Picture::of(&owner, path)).await;
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn names_pointers_and_views_pass_through() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    owner.create("w", "life", json!({"width": 300, "height": 300}));
    let (mut here, mut there) = (Viewer::join(&owner, "w", "").await, Viewer::join(&relay, "w", "").await);
    there.say(json!({"hello": {"id": 7, "name": "Anna"}})).await;
    there.say(json!({"pointer": [3, 4]})).await;
    there.say(json!({"view": {"x": 0, "y": 0, "width": 300, "height": 300, "level": 0}})).await;
    there.reach(&Picture::of(&owner, "w")).await;
    while here.frame["pointers"] != json!([[7, 3, 4]]) {
        here.next_frame().await;
    }
    assert_eq!(here.people, json!([{"id": 7, "name": "Anna", "role": "host"}]));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_relay_shows_the_plane_at_any_place_and_zoom() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    let (x, y) = (-(1 << 50), 1 << 33);
    owner.create("w", "life", json!({"density": 0}));
    owner.ok("PATCH", "w", json!({"params": {"border": "endless"}}));
    owner.ok("POST", &format!("w/stamp?x={}&y={}", x - 4, y - 4), "bo$2bo$3o!");
    let mut script = Viewer::join(&relay, "w", &format!("?format=json&view={},{},64,64", x - 32, y - 32)).await;
    let mut page = Viewer::join(&relay, "w", "").await;
    page.say(json!({"view": {"x": (x >> 30) - 1, "y": (y >> 30) - 1, "width": 2, "height": 2, "level": 30}})).await;
    for ticks in [1, 8, 32] {
        owner.step("w", ticks);
        let wanted = Picture::around(&owner, "w", (x, y));
        script.reach(&wanted).await;
        page.reach(&wanted.in_blocks(30)).await;
        assert_eq!((wanted.cells.len(), &page.frame["extent"]["width"]), (5, &json!(3)));
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn the_owner_checks_the_keys_and_a_replaced_one_closes_relayed_sockets() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    assert_eq!(relay.send_as("", "GET", "life", "").outcome(), outcome(401, "unauthorized"));
    assert_eq!(relay.send_as(VIEWER, "POST", "life/clear", "").outcome(), outcome(403, "forbidden"));
    assert!(relay.send_as("", "GET", "/", "").text.contains("<title>biotope"));
    let url = format!("ws://{}/api/worlds/life/live", relay.address);
    assert_eq!(Viewer::open(&url, "").await.err(), Some(401));
    let foreign = [("Authorization", &*format!("Bearer {}", owner.key)), ("Origin", "http://example.org")];
    assert_eq!(relay.try_send("POST", "life/clear", &foreign, b"").unwrap().status, 403);

    let key = relay.send_as(PLAYER, "POST", "/api/players", json!({"name": "anna"})).json()["key"].take();
    let (mut anna, mut other) =
        (Viewer::open(&url, key.as_str().unwrap()).await.unwrap(), Viewer::open(&url, VIEWER).await.unwrap());
    anna.next_frame().await;
    owner.ok("POST", "/api/players/anna/key", "");
    assert_eq!(anna.close_code().await, 4401);
    let tick = owner.step("life", 1)["tick"].take();
    while other.frame["tick"] != tick {
        other.next_frame().await;
    }
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn one_who_looks_where_another_does_gets_it_in_a_paused_world() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    owner.create("w", "life", json!({"width": 300, "height": 20}));
    let (mut viewers, wanted) = (Vec::new(), Picture::of(&owner, "w"));
    for _ in 0..2 {
        viewers.push(Viewer::join(&relay, "w", "").await);
    }
    for viewer in &mut viewers {
        viewer.next_frame().await;
        viewer.say(json!({"view": {"x": 0, "y": 0, "width": 300, "height": 20, "level": 0}})).await;
        viewer.reach(&wanted).await;
    }
}

#[test]
#[ignore = "needs nats-server"]
fn an_open_relay_does_not_make_everyone_the_host() {
    let nats = Nats::start();
    let owner = Server::start_with(&["--ephemeral", "--nats", &nats.address]);
    until_served(&nats.relay(&owner, &[]));
    let mut open = nats.relay(&owner, &["--host", "0.0.0.0"]);
    open.address = format!("127.0.0.1:{}", open.address.rsplit(':').next().unwrap());
    assert!(open.refused("GET", "life", "", 403)["detail"].as_str().unwrap().contains("--public-url"));
}

#[test]
#[ignore = "needs nats-server"]
fn bodies_pass_the_payload_limit_both_ways() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    owner.create("w", "life", json!({"width": 700, "height": 700}));
    let (grid, reply) = (owner.text("w/grid"), relay.send("GET", "w/grid", ""));
    assert!(reply.text == grid && grid.len() > 900_000);
    assert_eq!((reply.header("biotope-tick"), reply.header("content-length")), ("0", &*grid.len().to_string()));
    relay.ok("POST", "w/clear", "");
    relay.ok("PUT", "w/grid", &grid);
    assert!(owner.text("w/grid") == grid);

    // A download that is given up frees the owner's memory.
    owner.create("huge", "life", json!({"width": 4000, "height": 4000}));
    let mut guest = TcpStream::connect(&relay.address).unwrap();
    write!(guest, "GET /api/worlds/huge/grid HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {VIEWER}\r\n\r\n").unwrap();
    guest.read_exact(&mut [0; 12]).unwrap();
    let is_free = || owner.text("/metrics").contains("biotope_transfer_bytes 0\n");
    assert!(!is_free());
    drop(guest);
    eventually("it is freed", is_free);
}

#[test]
#[ignore = "needs nats-server"]
fn a_long_request_lasts_and_a_hang_up_ends_it() {
    hang_up_on_a_long_request(&Nats::start());
}

#[test]
#[ignore = "needs nats-server"]
fn it_does_so_too_while_someone_listens_to_everything() {
    let nats = Nats::start();
    let _listener = nats.listen_to_everything();
    hang_up_on_a_long_request(&nats);
}

fn hang_up_on_a_long_request(nats: &Nats) {
    let (owner, relay) = start(nats);
    owner.create("w", "nature", json!({"width": 400, "height": 400, "plants": 50_000, "herbivores": 5000}));
    let (mut client, body) = (TcpStream::connect(&relay.address).unwrap(), r#"{"ticks": 1000000}"#);
    let headers = format!("Host: x\r\nAuthorization: Bearer {}\r\nContent-Length: {}", owner.key, body.len());
    write!(client, "POST /api/worlds/w/step HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    eventually("the step begins", || owner.tick("w") > 0);
    // This client waits for longer than a silent callee is given, and then hangs up.
    client.set_read_timeout(Some(LIMITS.nats_silence * 3 / 2)).unwrap();
    assert_eq!(client.read(&mut [0]).map_err(|why| why.kind()), Err(ErrorKind::WouldBlock), "it is still open");
    drop(client);
    eventually("the step ends", || {
        let tick = owner.tick("w");
        (0..200).all(|_| owner.tick("w") == tick)
    });
    assert!((1..1_000_000).contains(&owner.tick("w")));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn every_viewer_ends_up_right_whoever_is_killed() {
    let (mut nats, data) = (Nats::start(), folder_of(&[]));
    let flags = ["--data", data.path().to_str().unwrap()];
    let mut first = owner(&nats, &flags);
    let (relay, doomed) = (nats.relay(&first, &[]), nats.relay(&first, &[]));
    let run = |owner: &Server, running: bool| owner.ok("PATCH", "w", json!({"running": running, "fps": 30}));
    first.create("w", "pasture", json!({}));
    run(&first, true);
    until_served(&relay);
    let (mut viewers, mut lost) = (join_in_both_forms(&relay).await, Viewer::join(&doomed, "w", "").await);
    lost.next_frame().await;

    drop(doomed);
    let again = nats.relay(&first, &[]);
    viewers.extend(join_in_both_forms(&again).await);
    eventually("the dead relay's viewer is forgotten", || first.summary("w")["viewers"] == 4);

    for signal in ["KILL", "TERM"] {
        first.signal(signal);
        first.wait();
        assert_eq!(relay.send("GET", "w", "").outcome(), outcome(503, "unavailable"));
        assert_eq!(relay.text("/healthz"), "ok\n");
        first = owner(&nats, &flags);
        run(&first, false);
        first.step("w", 3);
        all_reach(&mut viewers, &first).await;
        run(&first, true);
    }

    // The last frames before the pause are lost, and no later one shows the gap.
    nats.kill();
    run(&first, false);
    first.step("w", 3);
    assert_eq!(relay.send("GET", "w", "").status, 503);
    nats.revive();
    all_reach(&mut viewers, &first).await;
    until_served(&relay);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_relay_that_misses_a_message_gets_keyframes() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    owner.create("w", "life", json!({"width": 20, "height": 20}));
    let mut viewers = join_in_both_forms(&relay).await;
    all_reach(&mut viewers, &owner).await;
    // A message from further on, as if those between had been dropped.
    let client = async_nats::connect(&nats.address).await.unwrap();
    let mut frames = client.subscribe("biotope.*.frames.1.w").await.unwrap();
    client.flush().await.unwrap();
    client.request("nobody", "".into()).await.unwrap_err();
    owner.step("w", 1);
    let frame = tokio::time::timeout(PATIENCE, futures_util::StreamExt::next(&mut frames)).await.unwrap().unwrap();
    let mut later = frame.payload.to_vec();
    later[7] ^= 0x40;
    client.publish(frame.subject, later.into()).await.unwrap();
    client.request("nobody", "".into()).await.unwrap_err();
    owner.step("w", 1);
    all_reach(&mut viewers, &owner).await;
}

#[test]
#[ignore = "needs nats-server"]
fn two_deployments_share_one_nats_but_not_one_prefix() {
    let nats = Nats::start();
    let (one, relay) = start(&nats);
    let other = owner(&nats, &["--ephemeral", "--nats-prefix", "other"]);
    let other_relay = nats.relay(&other, &["--nats-prefix", "other"]);
    until_served(&other_relay);
    other_relay.create("w", "life", json!({}));
    assert_eq!([&one, &relay, &other].map(|server| server.send("GET", "w", "").status), [404, 404, 200]);

    let mut twin =
        Process::start(Command::new(BINARY).args(["serve", "--port", "0", "--ephemeral", "--nats", &nats.address]));
    assert_eq!(twin.ended(), Some(1));
    assert!(twin.log().contains("--nats-prefix"));
}

#[test]
#[ignore = "needs nats-server"]
fn all_start_before_nats_does_and_the_later_owner_stands_back() {
    let mut nats = Nats::start();
    nats.kill();
    let owner = owner(&nats, &["--ephemeral"]);
    let relay = nats.relay(&owner, &[]);
    assert_eq!((owner.send("GET", "life", "").status, relay.send("GET", "life", "").status), (200, 503));
    let words = ["serve", "--port", "0", "--ephemeral", "--nats", &nats.address];
    let twin = Process::start(Command::new(BINARY).args(words).stdout(Stdio::null()));
    twin.until_it_says("worlds are kept");
    owner.create("w", "life", json!({}));
    nats.revive();
    twin.until_it_says("serves no relays");
    eventually("only the first answers", || (0..20).all(|_| relay.send("GET", "w", "").status == 200));
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn the_public_watch_through_a_relay_for_as_long_as_the_world_is_public() {
    let nats = Nats::start();
    let (owner, relay) = start(&nats);
    let url = format!("ws://{}/api/worlds/w/watch", relay.address);
    owner.create("w", "pasture", json!({}));
    assert_eq!(Viewer::open(&url, "").await.err(), Some(401));
    owner.ok("PATCH", "w", json!({"public": true}));
    let mut viewers = [Viewer::open(&url, "").await.unwrap()];
    for _ in 0..3 {
        owner.step("w", 5);
        all_reach(&mut viewers, &owner).await;
    }
    owner.ok("PATCH", "w", json!({"public": false}));
    assert_eq!(viewers[0].ping_until_closed().await, 4401);
}
