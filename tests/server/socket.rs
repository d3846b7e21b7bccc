//! The live socket in both forms, against the real server.

use biotope::internal::formats::preset::Preset;
use serde_json::json;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use crate::common::server::{Server, eventually};
use crate::common::viewer::{Picture, Viewer};
use crate::common::*;

const FORMS: [&str; 2] = ["", "?format=json"];

#[tokio::test]
async fn a_keyframe_then_diffs_equal_the_world_and_watching_changes_nothing() {
    let server = Server::start();
    for (preset, form) in Preset::built_in().flat_map(|preset| FORMS.map(|form| (&preset.name, form))) {
        server.create("w", preset, json!({}));
        let mut viewer = Viewer::join(&server, "w", form).await;
        viewer.next_frame().await;
        assert_eq!(viewer.picture, Picture::of(&server, "w"), "{preset}{form}");
        for ticks in [1, 1, 25] {
            server.ok("POST", "w/step", json!({"ticks": ticks}));
            viewer.reach(&Picture::of(&server, "w")).await;
        }
        assert!(viewer.keyframes == 1 && viewer.diffs >= 3, "{preset}{form}");
        assert_eq!(server.summary("w")["hash"], world(preset, json!({}), 1).after(27).hash());
        server.ok("DELETE", "w", "");
        assert_eq!(viewer.close_code().await, 4404);
    }
}

#[tokio::test]
async fn edits_resizes_and_restarts_reach_the_viewer() {
    let server = Server::start();
    for form in FORMS {
        server.create("w", "pasture", json!({}));
        let mut viewer = Viewer::join(&server, "w", form).await;
        for (method, path, body) in [
            ("POST", "w/cells", r#"{"brush": "brown", "at": [[0, 0], [99, 99]]}"#),
            ("POST", "w/cells", r#"{"brush": "wolf", "at": [[0, 0]]}"#),
            ("PATCH", "w", r#"{"params": {"width": 200, "height": 31}}"#),
            ("POST", "w/step", ""),
            ("POST", "w/restart", ""),
            ("PUT", "w/grid", "0;1;0\n1;1;0\n"),
            ("POST", "w/clear", ""),
        ] {
            server.ok(method, path, body);
            viewer.reach(&Picture::of(&server, "w")).await;
        }
        server.ok("DELETE", "w", "");
    }
}

#[tokio::test]
async fn late_slow_and_returning_viewers_end_up_right() {
    let server = Server::start();
    server.create("w", "pasture", json!({}));
    let mut viewers = Vec::new();
    for form in FORMS {
        let mut slow = Viewer::join(&server, "w", form).await;
        slow.next_frame().await;
        viewers.push(slow);
    }
    server.ok("PATCH", "w", json!({"running": true, "fps": 200}));
    for form in FORMS {
        let mut leaving = Viewer::join(&server, "w", form).await;
        while leaving.picture.tick < 100 {
            leaving.next_frame().await;
        }
        drop(leaving);
        viewers.push(Viewer::join(&server, "w", form).await);
    }
    server.ok("PATCH", "w", json!({"running": false}));
    for viewer in &mut viewers {
        viewer.reach(&Picture::of(&server, "w")).await;
    }
    eventually("four viewers", || server.summary("w")["viewers"] == 4);
    drop(viewers);
    eventually("no viewers", || server.summary("w")["viewers"] == 0);
}

#[tokio::test]
async fn a_page_that_is_behind_is_skipped_and_then_gets_a_keyframe() {
    let server = Server::start();
    server.create("w", "life", json!({}));
    let (mut behind, mut prompt) = (Viewer::join(&server, "w", "").await, Viewer::join(&server, "w", "").await);
    behind.acknowledges = false;
    const WINDOW: u32 = 32;
    for step in 1..=WINDOW + 6 {
        server.ok("POST", "w/step", "");
        prompt.reach(&Picture::of(&server, "w")).await;
        if step <= WINDOW {
            behind.next_frame().await;
        }
    }
    let keyframes = behind.keyframes;
    behind.say(json!({"ack": WINDOW})).await;
    behind.next_frame().await;
    assert_eq!((&behind.picture, behind.keyframes), (&prompt.picture, keyframes + 1), "nothing was queued");
}

#[tokio::test]
async fn a_script_sees_its_view_only() {
    let server = Server::start();
    server.create("w", "pasture", json!({"width": 600, "height": 300, "sheep": 3000}));
    for (query, xs, ys) in [("", 0..256, 0..256), ("&view=250,200,300,1024", 250..550, 200..300)] {
        let mut wanted = Picture::of(&server, "w");
        wanted.cells.retain(|(x, y), _| xs.contains(x) && ys.contains(y));
        wanted.figures.retain(|(x, y), _| xs.contains(x) && ys.contains(y));
        let mut viewer = Viewer::join(&server, "w", &format!("?format=json{query}")).await;
        viewer.next_frame().await;
        assert_eq!(viewer.picture, wanted);
        assert_eq!((&viewer.frame["width"], &viewer.frame["stats"]), (&json!(600), &server.summary("w")["stats"]));
    }
    for view in ["0,0,1025,1", "0,0,0,1", "1,2,3", "9000,0,1,1", "0,-1,1,1"] {
        server.refused("GET", &format!("w/live?format=json&view={view}"), "", 400);
    }
}

#[tokio::test]
async fn a_large_world_comes_in_tiles() {
    let server = Server::start();
    server.create("w", "multicolor", json!({"width": 600, "height": 300, "sheep": 500}));
    let mut viewer = Viewer::join(&server, "w", "").await;
    viewer.say(json!({"view": {"x": 0, "y": 0, "width": 600, "height": 300, "level": 0}})).await;
    viewer.reach(&Picture::of(&server, "w")).await;
    assert_eq!(viewer.keyframes, 6);
    server.ok("POST", "w/cells", json!({"brush": "pink", "at": [[599, 299]]}));
    viewer.reach(&Picture::of(&server, "w")).await;
    assert_eq!((viewer.keyframes, viewer.diffs), (6, 1), "only the tile that changed is sent");
}

#[tokio::test]
async fn a_frame_larger_than_any_buffer_arrives_whole_between_pongs() {
    let server = Server::start();
    server.create("w", "multicolor", json!({"width": 1024, "height": 1024, "density": 0.7}));
    let mut viewer = Viewer::join(&server, "w", "?format=json&view=0,0,1024,1024").await;
    for _ in 0..3 {
        viewer.ping().await;
    }
    server.ok("POST", "w/step", "");
    viewer.reach(&Picture::of(&server, "w")).await;
    viewer.ping().await;
    while !viewer.message().await.is_pong() {}
}

#[tokio::test]
async fn a_tile_that_comes_back_into_view_is_right_again() {
    let server = Server::start();
    server.create("w", "life", json!({"width": 500, "height": 20}));
    let view = |width| json!({"view": {"x": 0, "y": 0, "width": width, "height": 20, "level": 0}});
    let (mut roaming, mut staying) = (Viewer::join(&server, "w", "").await, Viewer::join(&server, "w", "").await);
    for viewer in [&mut roaming, &mut staying] {
        viewer.say(view(500)).await;
        viewer.reach(&Picture::of(&server, "w")).await;
    }
    roaming.say(view(100)).await;
    for tick in 1..=3 {
        server.ok("POST", "w/step", "");
        while roaming.picture.tick < tick {
            roaming.next_frame().await;
        }
    }
    roaming.say(view(500)).await;
    roaming.reach(&Picture::of(&server, "w")).await;
}

#[tokio::test]
async fn zoomed_out_nothing_alone_vanishes() {
    let server = Server::start();
    server.create("w", "life", json!({"width": 8192, "height": 8190, "density": 0}));
    server.ok("POST", "w/cells", json!({"brush": "green", "at": [[8191, 8189], [4100, 3]]}));
    server.ok("PUT", "w/agents", "sheep,5000,5000\nwolf,5001,5001\nsheep,5002,5002\n");
    let mut viewer = Viewer::join(&server, "w", "").await;
    viewer.say(json!({"view": {"x": 0, "y": 0, "width": 1024, "height": 1024, "level": 3}})).await;
    let (cells, figures) = ([((8184, 8184), 1), ((4096, 0), 1)].into(), [((5000, 5000), "wolf".into())].into());
    viewer.reach(&Picture { tick: 0, cells, figures }).await;

    viewer.say(json!({"view": {"x": 0, "y": 0, "width": 8192, "height": 8190, "level": 0}})).await;
    assert_eq!(viewer.close_code().await, 1008, "a view past the limit");
}

#[tokio::test]
async fn another_site_cannot_open_a_socket() {
    let server = Server::start();
    let mut request = format!("ws://{}/api/worlds/life/live", server.address).into_client_request().unwrap();
    request.headers_mut().insert("Origin", "http://other.example".parse().unwrap());
    assert!(
        matches!(tokio_tungstenite::connect_async(request).await, Err(Error::Http(answer)) if answer.status() == 403)
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_ends_steps_closes_sockets_and_exits_cleanly() {
    for signal in ["TERM", "INT"] {
        let mut server = Server::start();
        server.create("slow", "life", json!({"width": 4096, "height": 4096}));
        let mut viewer = Viewer::join(&server, "life", "?format=json").await;
        viewer.next_frame().await;
        std::thread::scope(|scope| {
            let stepping = scope.spawn(|| server.ok("POST", "slow/step", json!({"ticks": 1_000_000})));
            eventually("the step begins", || server.tick("slow") > 0);
            server.signal(signal);
            assert_eq!(stepping.join().unwrap()["stopped"], "interrupted");
        });
        assert_eq!(viewer.close_code().await, 1001);
        assert_eq!(server.wait().code(), Some(0));
    }
}
