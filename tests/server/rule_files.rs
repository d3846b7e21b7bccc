//! Rule files on a server: uploaded, or from its folder.

use serde_json::json;

use crate::common::command::folder_of;
use crate::common::server::Server;

const SPREAD: &str = "@RULE Spread\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n020002\n";
const SEED: &str = "x = 1, y = 1, rule = Spread:T9,9\nB!";

#[test]
fn an_uploaded_rule_file_serves_the_patterns_and_jobs_of_its_world() {
    let server = Server::start();
    server.create("w", "life", json!({}));
    assert!(server.refused("PUT", "w/grid", SEED, 422)["detail"].as_str().unwrap().contains("bring Spread.rule"));
    assert_eq!(server.ok("POST", "/api/preview", SPREAD)["kind"], "rule");
    assert_eq!(server.ok("POST", "/api/preview", SEED)["rule"], "Spread");
    assert_eq!(server.ok("PUT", "w/rule", SPREAD)["params"]["rule"], "Spread");
    server.ok("PUT", "w/grid", SEED);
    assert_eq!(server.ok("POST", "w/stamp?x=0&y=0", SEED)["notes"], json!([]));
    assert_eq!(server.step("w", 1)["stats"]["state_2"], 10);
    assert_eq!(server.text("w/rule"), SPREAD);
    assert!(server.text("w/grid?format=rle").contains("rule = Spread:T9,9"));
    let job = server.start_job(json!({"world": "w", "ticks": 2}));
    assert_eq!(server.ended(&job)["status"], "done");
}

#[test]
fn a_name_is_found_in_the_folder_and_nowhere_else() {
    let folder = folder_of(&[("Outside.rule", &SPREAD.replace("Spread", "Outside"))]);
    let inner = folder.path().join("rules");
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(inner.join("Spread.rule"), SPREAD).unwrap();
    let server = Server::start_with(&["--ephemeral", "--rules", inner.to_str().unwrap()]);
    assert_eq!(server.create("w", "life", json!({"rule": "Spread"}))["params"]["rule"], "Spread");
    let by_parameter = json!({"params": {"rule": "Spread"}}).to_string();
    for (method, path, body) in [("PATCH", "w", &*by_parameter), ("PUT", "w/rule", "Spread\n"), ("PUT", "w/grid", SEED)]
    {
        server.ok("PUT", "w/rule", "Life");
        assert_eq!(server.ok(method, path, body)["params"]["rule"], "Spread", "{path}");
    }
    for name in ["../Outside".to_owned(), folder.path().join("Outside").display().to_string()] {
        server.refused("PATCH", "w", json!({"params": {"rule": name}}), 422);
    }
    let job = server.start_job(json!({"preset": "life", "vary": {"rule": ["Spread", "Life"]}, "ticks": 2}));
    assert_eq!(server.ended(&job)["status"], "done");
}
