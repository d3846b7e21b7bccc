//! The real server, with its store on and viewers who acknowledge every frame, in ticks a second. And a
//! controller's loop, in requests a second.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::runtime::Builder;

use crate::common::command::output;
use crate::common::server::Server;
use crate::common::viewer::Viewer;
use crate::compare;
use crate::shared::{folder, only, timed};

/// Runs the world for a while. Returns its ticks a second, and the first viewer's frames a second.
fn watched(server: &Server, viewers: usize, side: u32, fps: Value, time: Duration) -> (f64, f64) {
    Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let mut pages = Vec::new();
        for _ in 0..viewers {
            let mut page = Viewer::join(server, "w", "").await;
            page.say(json!({"view": {"x": 0, "y": 0, "width": side, "height": side, "level": 0}})).await;
            pages.push(page);
        }
        let first = server.ok("PATCH", "w", json!({"running": true, "fps": fps}))["tick"].as_f64().unwrap();
        let (started, mut frames) = (Instant::now(), 0.0);
        while started.elapsed() < time {
            for page in &mut pages {
                page.skim_frame().await;
            }
            frames += 1.0;
        }
        let seconds = started.elapsed().as_secs_f64();
        let last = server.ok("PATCH", "w", json!({"running": false}))["tick"].as_f64().unwrap();
        ((last - first) / seconds, frames / seconds)
    })
}

pub fn all() {
    let data = folder();
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let server = only(start(), "life", json!({}));
    let large = json!({"width": 1024, "height": 1024, "density": 0.5});
    for (preset, params, ticks) in
        [("pasture", json!({}), 100_000), ("nature", json!({}), 200_000), ("life", large, 100_000)]
    {
        let set =
            String::from_iter(params.as_object().unwrap().iter().map(|(name, value)| format!(" --set {name}={value}")));
        let alone = || {
            1000.0 * f64::from(ticks)
                / timed(|| output(data.path(), &format!("run {preset} --seed 1 --ticks {ticks}{set}")))
        };
        let served = || {
            server.ok("DELETE", "w", "");
            server.create("w", preset, params.clone());
            watched(&server, 10, 256, json!("max"), Duration::from_secs(2)).0
        };
        compare(&format!("{preset}{set} at max with ten viewers, against biotope run"), 7, served, alone);
    }

    server.ok("DELETE", "w", "");
    server.create("w", "nature", json!({"width": 1150, "height": 1150, "plants": 440_000, "herbivores": 44_000}));
    server.step("w", 200);
    for fps in [json!(30), json!("max")] {
        let (ticks, frames) = watched(&server, 1, 1150, fps.clone(), Duration::from_secs(10));
        let stats = server.summary("w")["stats"].take();
        println!("Nature with {stats}, watched whole, at {fps}: {ticks:.1} ticks and {frames:.1} frames a second");
    }
}

/// Sends a request again and again for half a second, on a kept connection. Returns how many are answered a second.
fn requests_a_second(server: &Server, method: &str, path: &str, body: impl Fn(u32) -> String) -> f64 {
    let (started, mut sent) = (Instant::now(), 0);
    while started.elapsed() < Duration::from_millis(500) {
        assert_eq!(server.try_send(method, path, &[], body(sent).as_bytes()).unwrap().status, 200);
        sent += 1;
    }
    f64::from(sent) / started.elapsed().as_secs_f64()
}

/// A controller's loop of one edit and one tick, against the cheapest request that there is.
pub fn steering() {
    let data = folder();
    for (store, flags) in
        [("ephemeral", vec!["--ephemeral"]), ("stored", vec!["--data", data.path().to_str().unwrap()])]
    {
        let server = only(Server::start_with(&flags), "pasture", json!({}));
        for observe in [json!([]), json!(["grid", "agents"])] {
            let step = |turn: u32| {
                let (x, y) = (turn % 100, turn / 100 % 100);
                format!(r#"{{"edits": [{{"brush": "green", "at": [[{x}, {y}]]}}], "observe": {observe}}}"#)
            };
            let steered = || {
                server.ok("POST", "w/restart", json!({"seed": 1}));
                requests_a_second(&server, "POST", "w/step", step)
            };
            let health = || requests_a_second(&server, "GET", "/healthz", |_| String::new());
            compare(&format!("An edit and a tick, {store}, observing {observe}, against healthz"), 7, steered, health);
        }
    }
}
