//! Models that users write, on a server.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::command::rows;
use crate::common::server::{PLAYER, Server, VIEWER, eventually};
use crate::common::viewer::Viewer;
use crate::common::{POND, husky};

fn create(server: &Server, params: Value) -> Value {
    server.ok("POST", "/api/worlds", json!({"name": "w", "source": POND, "seed": 1, "params": params}))
}

#[test]
fn a_new_source_keeps_what_was_changed_and_can_be_undone() {
    let server = Server::start();
    create(&server, json!({"flies": 40, "width": 9}));
    let before = server.step("w", 2);
    assert_eq!(server.refused("PUT", "w/model", POND.replace("mood =", "mood = ="), 422)["line"], 2);
    assert!(server.refused("PUT", "w/model", husky(""), 422)["detail"].to_string().contains("a critter's source"));
    assert!(server.refused("PUT", "critters/species/Pond", POND, 422)["detail"].to_string().contains("is a model"));

    let edited = POND.replace("max: 50", "max: 30").replace("value: -1.5", "value: 4").replace("hatched", "again");
    let after = server.ok("PUT", "w/model", &edited);
    assert_eq!(["width", "flies", "warmth"].map(|name| after["params"][name].as_f64().unwrap()), [9.0, 2.0, 4.0]);
    assert!(after["tick"] == 0 && after["seed"] == 1 && after["notes"].to_string().contains("flies"), "{after}");
    assert_eq!((server.text("w/model"), &server.ok("GET", "w/model/log", "")[0]["text"]), (edited, &json!("again")));
    assert_eq!(server.ok("GET", "w/edits", "")[0]["what"], "applied the model Pond");

    assert_eq!(server.ok("POST", "w/undo", "")["hash"], before["hash"]);
    assert_eq!(server.text("w/model"), POND);
    server.refused("GET", "life/model", "", 409);
}

#[tokio::test]
async fn a_world_pauses_where_its_model_stops_or_errs() {
    let server = Server::start();
    create(&server, json!({"fate": "stop"}));
    let stopped = server.step("w", 50);
    assert!(stopped["stopped"] == "model" && stopped["mistake"].is_null(), "{stopped}");

    let mut viewer = Viewer::join(&server, "w", "").await;
    server.ok("PATCH", "w", json!({"params": {"fate": "throw"}, "running": true}));
    while viewer.heading["mistake"].is_null() {
        viewer.next_frame().await;
    }
    let failed = server.summary("w");
    assert_eq!((&failed["running"], &failed["tick"]), (&json!(false), &stopped["tick"]));
    assert_eq!((&failed["mistake"]["line"], &failed["mistake"]["agent"]["species"]), (&json!(4), &json!("Mayfly")));
    assert_eq!(viewer.heading["mistake"], failed["mistake"]);
    assert_eq!(server.ok("POST", "w/seek", json!({"tick": 1}))["mistake"], Value::Null);

    server.ok("PATCH", "w", json!({"params": {"fate": "spin"}}));
    assert_eq!(server.step("w", 50)["stopped"], "error");
    assert_eq!(server.ok("PATCH", "w", json!({"params": {"fate": "none"}}))["mistake"], Value::Null);
    assert_eq!(server.step("w", 5)["stopped"], "ticks");
}

#[test]
fn a_crowd_is_inspected_and_loaded_with_its_fields() {
    let server = Server::start();
    create(&server, json!({}));
    let rows = "Mayfly,1,1,'=wild\n".repeat(30);
    assert_eq!(server.ok("POST", "w/agents", format!("species,x,y,mood\n{rows}"))["stats"]["Mayfly"], 32);
    assert_eq!(server.text("w/agents"), format!("species,x,y,mood\n{}{rows}", "Mayfly,1,1,calm\n".repeat(2)));
    let cell = server.ok("GET", "w/cells/1/1", "");
    assert_eq!(cell["layers"], json!({"water": "clear", "depth": 2.25}));
    assert_eq!((cell["agents"].as_array().unwrap().len(), &cell["agent"]), (32, &cell["agents"][0]));
    assert!(cell["agents"][31]["fields"]["mood"].to_string().contains("=wild"), "{cell}");
}

#[test]
fn a_killed_server_has_the_model_and_its_stats_again() {
    let data = TempDir::new().unwrap();
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let server = start();
    assert_eq!(create(&server, json!({}))["stats"]["ratio"], Value::Null);
    let before = server.step("w", 2);
    server.ok("POST", "w/fork", json!({"name": "copy"}));
    server.ok("DELETE", "copy", "");
    drop(server);

    let server = start();
    server.ok("POST", "/api/trash/1/restore", "");
    for name in ["w", "copy"] {
        assert_eq!(server.summary(name)["hash"], before["hash"]);
        assert_eq!(server.text(&format!("{name}/model")), POND);
        let stats = "tick,Mayfly,water.clear,water.weed,heat,ratio\n0,2,24,0,0,\n1,2,24,0,-1.5,1\n2,2,24,0,-3,1\n";
        assert_eq!(server.text(&format!("{name}/stats")), stats);
    }
}

#[test]
fn only_the_host_sends_a_model_or_reads_one() {
    let server = Server::shared(&["--ephemeral"]);
    create(&server, json!({}));
    let personal = server.sign_up("Anna");
    assert_eq!(server.send_as(&personal, "POST", "/api/worlds", json!({"name": "own"})).status, 201);
    for key in [VIEWER, PLAYER, &personal] {
        for (method, path, body) in [
            ("POST", "/api/worlds", json!({"source": POND}).to_string()),
            ("POST", "/api/worlds", json!({"preset": "forest-fire"}).to_string()),
            ("PUT", "own/model", POND.to_owned()),
            ("GET", "w/model", String::new()),
            ("GET", "w/model/log", String::new()),
            ("GET", "w/species/Pond", String::new()),
            ("GET", "/api/presets/starter/model", String::new()),
        ] {
            let reply = server.send_as(key, method, path, body);
            assert!(matches!(reply.status, 403 | 404) && !reply.text.contains("hatched"), "{method} {path}");
        }
    }
    assert!(server.text("/api/presets/starter/model").contains("extends Model"));
}

#[test]
fn a_model_takes_no_more_memory_than_the_server_has() {
    let server = Server::start_with(&["--ephemeral", "--memory-mib", "64"]);
    let huge = json!({"name": "w", "source": POND, "params": {"width": 2000, "height": 2000}});
    assert_eq!(server.refused("POST", "/api/worlds", huge, 503)["code"], "out_of_memory");
    let hoarder =
        "class Hoard extends Model { heap = []; step() { if (this.tick > 1) this.heap.push(new Float64Array(1e7)); } }";
    server.ok("POST", "/api/worlds", json!({"name": "w", "source": hoarder, "running": true}));
    eventually("it pauses", || server.summary("w")["running"] == false);
    let ended = server.summary("w");
    assert!(ended["mistake"]["message"].to_string().contains("memory") && ended["tick"].as_u64() < Some(3), "{ended}");
}

#[test]
fn the_lab_sweeps_a_worlds_model_and_opens_its_runs() {
    let server = Server::start();
    create(&server, json!({"warmth": 2}));
    let suggestion = json!({"param": "warmth", "values": "-5:5:1", "measure": "heat", "snapshot": false});
    assert_eq!(server.ok("GET", "w/suggested-sweep", ""), suggestion);
    let vary = json!({"fate": ["throw", "none"]});
    let jobs = [
        server.start_job(json!({"world": "w", "vary": vary, "ticks": 5})),
        server.start_job(json!({"source": POND, "params": {"warmth": 2}, "vary": vary, "ticks": 5})),
    ];
    let results = jobs.each_ref().map(|job| {
        let report = server.ended(job);
        assert!(report["command"].to_string().contains("sweep Pond.js --set warmth=2") && report["inputs"] == true);
        assert_eq!((&report["result"]["points"][0][0], &report["status"]), (&Value::Null, &json!("done")));
        server.text(&format!("{job}/results"))
    });
    assert_eq!(results[0], results[1]);
    server.ok("POST", &format!("{}/open", jobs[0]), json!({"run": 2, "name": "run"}));
    assert_eq!(server.step("run", 5)["hash"], rows(&results[0])[1]["hash"]);
}
