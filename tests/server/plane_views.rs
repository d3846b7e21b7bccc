//! What viewers see of the endless plane, at any place and any zoom.

use biotope::internal::limits::LIMITS;
use biotope::internal::sim::Rng;
use serde_json::{Value, json};

use crate::common::server::{PLAYER, Server, VIEWER};
use crate::common::viewer::{Picture, Viewer};

const FARTHEST: i64 = 1 << 53;
const GUN: &str = "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

fn create_plane(server: &Server) {
    server.create("w", "life", json!({"density": 0}));
    server.ok("PATCH", "w", json!({"params": {"border": "endless"}}));
}

/// Scatters cells over the 24 x 24 around a place.
fn sow(server: &Server, (x, y): (i64, i64), rng: &mut Rng) {
    let cells = Vec::from_iter((0..200).map(|_| [x, y].map(|middle| middle - 12 + rng.below(24) as i64)));
    server.ok("POST", "w/cells", json!({"brush": "green", "at": cells}));
}

/// The message that asks for the 512 x 512 blocks around a cell.
fn view_around((x, y): (i64, i64), level: u8) -> Value {
    json!({"view": {"x": (x >> level) - 256, "y": (y >> level) - 256, "width": 512, "height": 512, "level": level}})
}

#[tokio::test]
async fn viewers_at_different_zooms_see_the_same_plane_wherever_it_is() {
    let (server, mut rng) = (Server::start(), Rng::new(1));
    create_plane(&server);
    for middle in [(0, 0), (-256, 1 << 40), (FARTHEST - 100, 100 - FARTHEST)] {
        server.ok("POST", "w/clear", "");
        let mut viewers = Vec::new();
        for level in [0, 1, 4, 17, 46] {
            let mut viewer = Viewer::join(&server, "w", "").await;
            viewer.say(view_around(middle, level)).await;
            viewers.push((viewer, level));
        }
        sow(&server, middle, &mut rng);
        for ticks in [1, 1, 20] {
            server.step("w", ticks);
            let wanted = Picture::around(&server, "w", middle);
            assert!(!wanted.cells.is_empty());
            for (viewer, level) in &mut viewers {
                viewer.reach(&wanted.in_blocks(*level)).await;
            }
        }
        assert!(viewers[0].0.diffs > 0);
    }
}

#[tokio::test]
async fn a_script_follows_a_glider_through_a_view_at_negative_coordinates() {
    let server = Server::start();
    create_plane(&server);
    server.ok("POST", "w/stamp?x=-260&y=-260", "bo$2bo$3o!");
    let mut script = Viewer::join(&server, "w", "?format=json&view=-300,-300,60,60").await;
    script.reach(&Picture::around(&server, "w", (-256, -256))).await;
    assert_eq!(script.frame["extent"], json!({"x": -260, "y": -260, "width": 3, "height": 3}));
    // It leaves one tile empty, and comes into one that was.
    server.step("w", 32);
    script.reach(&Picture::around(&server, "w", (-256, -256))).await;
    server.step("w", 100);
    script.reach(&Picture { tick: 132, ..Picture::default() }).await;
    assert_eq!(script.keyframes, 1);
}

#[tokio::test]
async fn what_a_viewer_is_sent_does_not_grow_with_the_pattern() {
    let server = Server::start();
    create_plane(&server);
    server.ok("POST", "w/stamp?x=-18&y=-4", GUN);
    let bytes_of = async |view: Value| {
        let mut viewer = Viewer::join(&server, "w", "").await;
        viewer.next_frame().await;
        let before = viewer.bytes;
        viewer.say(view).await;
        while viewer.keyframes == 1 {
            viewer.next_frame().await;
        }
        viewer.bytes - before
    };
    for power in [12, 26, 40] {
        server.step("w", 1 << power);
        for level in [0, power - 10] {
            let bytes = bytes_of(view_around((0, 0), level)).await;
            assert!(bytes < 2000, "{bytes} bytes at level {level} after 2^{power} ticks");
        }
    }
    let nothing = json!({"view": {"x": -4096, "y": 0, "width": 2048, "height": 2048, "level": 0}});
    assert!(bytes_of(nothing).await < 64 * 16, "an empty tile is only its header");
}

#[tokio::test]
async fn a_viewer_stays_right_when_the_border_changes() {
    let server = Server::start();
    server.create("w", "life", json!({"width": 20, "height": 20}));
    let (cells, mut viewer) = (Picture::of(&server, "w"), Viewer::join(&server, "w", "").await);
    viewer.say(view_around((0, 0), 0)).await;
    server.ok("PATCH", "w", json!({"params": {"border": "endless"}}));
    server.ok("POST", "w/cells", json!({"brush": "green", "at": [[-5, -5]]}));
    viewer.reach(&Picture::around(&server, "w", (0, 0))).await;
    for _ in 0..2 {
        server.ok("POST", "w/undo", "");
    }
    while viewer.heading["params"]["border"] == "endless" {
        viewer.next_frame().await;
    }
    assert_eq!((&viewer.picture, &viewer.frame["extent"]), (&cells, &Value::Null));
}

#[tokio::test]
async fn pointers_reach_anywhere_and_views_have_limits() {
    let server = Server::shared(&["--ephemeral"]);
    create_plane(&server);
    let url = format!("ws://{}/api/worlds/w/live", server.address);
    let (mut host, mut player) = (Viewer::join(&server, "w", "").await, Viewer::open(&url, PLAYER).await.unwrap());
    player.say(json!({"pointer": [-FARTHEST, 70_000]})).await;
    while host.frame["pointers"] != json!([[0, -FARTHEST, 70_000]]) {
        host.next_frame().await;
    }
    let view = |x: i64, width: u32, level: u8| json!({"view": {"x": x, "y": 0, "width": width, "height": 2048, "level": level}});
    for refused in
        [view(0, 2049, 0), view(0, 0, 0), view(0, 1, 47), view(0, 1, 255), view(FARTHEST, 1, 1), view(i64::MIN, 1, 0)]
    {
        let mut viewer = Viewer::join(&server, "w", "").await;
        viewer.say(refused).await;
        assert_eq!(viewer.close_code().await, 1008);
    }

    let mut guests = Vec::new();
    for place in 0..LIMITS.watched_tiles as i64 / 64 {
        let mut guest = Viewer::open(&url, VIEWER).await.unwrap();
        guest.say(view(2048 * place, 2048, 0)).await;
        guests.push(guest);
    }
    for guest in &mut guests {
        while guest.keyframes < 64 {
            guest.next_frame().await;
        }
    }
    player.say(view(-2048, 2048, 0)).await;
    assert_eq!(player.close_code().await, 1013);
    host.say(view(-2048, 2048, 0)).await;
    while host.keyframes < 64 {
        host.next_frame().await;
    }
}
