//! A controller's loop: steps with edits and observations, and the edits of one agent.

use serde_json::{Value, json};

use crate::common::husky;
use crate::common::server::{Server, eventually, outcome};

const GRAZING: &str = include_str!("../data/models/Grazing.js");

fn agents(server: &Server) -> Vec<Value> {
    serde_json::from_value(server.ok("GET", "w/agents?format=json", "")).unwrap()
}

/// Makes the world `w` with only the agents of this file.
fn with_agents(server: &Server, preset: &str, file: &str) {
    server.create("w", preset, json!({}));
    server.ok("PUT", "w/agents", file);
}

fn dot(x: i64) -> Value {
    json!({"brush": "green", "at": [[x, 0]]})
}

#[test]
fn a_step_with_edits_equals_the_same_requests_one_by_one() {
    let server = Server::start();
    let [start, _] = ["w", "apart"].map(|name| server.create(name, "pasture", json!({})));
    let (paint, params) = (json!({"brush": "wolf", "at": [[3, 4]]}), json!({"params": {"wolf_hunger": 7}}));
    server.ok("POST", "apart/cells", &paint);
    server.ok("PATCH", "apart/agents/1", json!({"hunger": 30}));
    server.ok("DELETE", "apart/agents/2", "");
    server.ok("PATCH", "apart", &params);
    let edits = json!([paint, {"agent": 1, "set": {"hunger": 30}}, {"agent": 2, "remove": true}, params]);
    let seen = server.ok("POST", "w/step", json!({"edits": edits, "ticks": 5, "observe": ["agents", "grid"]}));

    let apart = server.step("apart", 5);
    for field in ["tick", "hash", "stats", "params", "stopped"] {
        assert_eq!(seen[field], apart[field], "{field}");
    }
    assert_eq!(seen["grid"], server.ok("GET", "apart/grid?format=json", ""));
    assert_eq!(seen["agents"], server.ok("GET", "apart/agents?format=json", ""));
    assert!(apart.get("grid").is_none() && server.summary("w").get("agents").is_none());
    assert_eq!(server.ok("POST", "w/undo", "")["hash"], start["hash"], "one undo takes back all four");
}

#[test]
fn a_refused_edit_is_named_and_changes_nothing() {
    let server = Server::start();
    server.create("w", "pasture", json!({}));
    server.ok("POST", "w/step", json!({"edits": [dot(9)], "ticks": 9}));
    for tick in [9, 4] {
        server.ok("POST", "w/seek", json!({"tick": tick}));
        let before = (server.summary("w"), server.text("w/edits"), server.text("w/stats"));
        for (last, status, code) in [
            (dot(100), 422, "outside_grid"),
            (json!({"agent": 99_999, "remove": true}), 404, "not_found"),
            (json!({"params": {"wolves": -1}}), 422, "bad_parameter"),
            (json!({"agent": 1}), 400, "bad_request"),
            (json!({"agent": 1, "set": {}}), 400, "bad_request"),
        ] {
            let edits = json!([dot(1), {"params": {"height": 20}}, last]);
            let problem = server.refused("POST", "w/step", json!({"edits": edits}), status);
            assert!(problem["code"] == code && problem["detail"].as_str().unwrap().starts_with("edits[2]: "));
        }
        server.refused("POST", "w/step", json!({"edits": [dot(1)], "until": "dragons=0"}), 422);
        server.refused("POST", "w/step", json!({"edits": vec![dot(1); 10_001]}), 413);
        assert_eq!((server.summary("w"), server.text("w/edits"), server.text("w/stats")), before);
    }
    server.refused("POST", "life/step", json!({"edits": [dot(1), dot(-1)]}), 422);
    assert_eq!(server.summary("life")["running"], true);
}

#[test]
fn a_step_from_the_past_puts_the_future_into_the_trash_and_survives_a_crash() {
    let data = tempfile::tempdir().unwrap();
    let serve = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let server = serve();
    server.create("w", "pasture", json!({}));
    server.step("w", 5);
    server.ok("POST", "w/step", json!({"edits": [dot(1)]}));
    server.ok("POST", "w/seek", json!({"tick": 2}));
    let edits = json!([{"agent": 1, "set": {"hunger": 9}}, {"agent": 2, "remove": true}]);
    let answer = server.ok("POST", "w/step", json!({"edits": edits}));
    drop(server);

    let server = serve();
    assert_eq!((server.tick("w"), &server.summary("w")["hash"]), (3, &answer["hash"]));
    assert_eq!(server.ok("GET", "/api/trash", "")[0]["id"], answer["trash"]);
    assert_eq!(server.ok("GET", "w/edits", "").as_array().unwrap().len(), 1);
}

#[test]
fn an_interrupted_step_observes_the_tick_that_it_has_reached() {
    let server = Server::start();
    server.create("w", "life", json!({"width": 512, "height": 512}));
    let long = json!({"edits": [dot(1)], "ticks": 1_000_000, "observe": ["grid"]});
    let interrupted = std::thread::scope(|scope| {
        let step = scope.spawn(|| server.ok("POST", "w/step", &long));
        eventually("some ticks are played", || server.tick("w") > 0);
        server.ok("POST", "w/step", json!({"edits": [{"params": {"width": 20}}], "ticks": 0}));
        step.join().unwrap()
    });
    assert_eq!(interrupted["stopped"], "interrupted");
    assert_eq!(server.ok("POST", "w/undo", "")["hash"], interrupted["hash"]);
    assert_eq!(server.ok("GET", "w/grid?format=json", ""), interrupted["grid"]);
}

#[test]
fn the_plane_shows_the_rectangle_of_its_live_cells() {
    let server = Server::start();
    server.create("w", "life", json!({"density": 0}));
    let edits = json!([{"params": {"border": "endless"}}, {"brush": "green", "at": [[-6, -9], [-5, -9], [-4, -9]]}]);
    let seen = server.ok("POST", "w/step", json!({"edits": edits, "observe": ["grid", "agents"]}));
    assert_eq!(seen["grid"], json!({"x": -5, "y": -10, "width": 1, "height": 3, "cells": [[1], [1], [1]]}));
    assert_eq!(seen["agents"], json!([]));
    let far = json!({"edits": [dot(1_000_000)], "ticks": 0, "observe": ["grid"]});
    assert!(server.refused("POST", "w/step", far, 413)["detail"].as_str().unwrap().contains("The step was made"));
}

#[test]
fn an_agent_keeps_its_id_and_its_turn_in_every_model() {
    let server = Server::start();
    for (preset, species, field, value) in [
        ("pasture", "wolf", "hunger", json!(7)),
        ("nature", "plant", "health", json!(0.25)),
        ("critters", "Hippo", "hunger", json!(7)),
        ("critters", "Ant", "walk_south", json!(true)),
        ("infection", "Lion", "facing", json!("west")),
        ("infection", "Bear", "polar", json!(true)),
        ("wolves-and-sheep", "Wolf", "energy", json!(2.5)),
    ] {
        let row = |id: u32| json!({"id": id, "species": species, "x": id, "y": 0});
        with_agents(&server, preset, &json!([row(1), row(2), row(3)]).to_string());
        let before = agents(&server);
        server.ok("PATCH", "w/agents/2", json!({"y": 5, field: value}));
        let after = agents(&server);
        assert_eq!([&after[0], &after[2]], [&before[0], &before[2]], "{species}");
        assert_eq!(["id", "x", "y", field].map(|name| &after[1][name]), [&json!(2), &json!(2), &json!(5), &value]);
        assert_eq!(
            ["2/0", "2/5"].map(|at| server.ok("GET", &format!("w/cells/{at}"), "")["agent"]["id"].take()),
            [Value::Null, json!(2)]
        );
        server.ok("DELETE", "w/agents/1", "");
        assert_eq!(agents(&server), after[1..]);
        server.ok("DELETE", "w", "");
    }
}

#[test]
fn a_change_that_an_agent_cannot_have_is_refused() {
    let server = Server::start();
    with_agents(&server, "critters", "id,species,x,y\n1,Hippo,1,1\n2,Stone,2,2\n");
    let before = server.summary("w");
    for (id, changes, refusal) in [
        (1, json!({"x": 2, "y": 2}), outcome(422, "does_not_fit")),
        (1, json!({"x": -1}), outcome(422, "outside_grid")),
        (1, json!({"x": 0.5}), outcome(422, "bad_parameter")),
        (1, json!({"x": 5, "hunger": 10}), outcome(422, "bad_parameter")),
        (1, json!({"hunger": "much"}), outcome(422, "bad_parameter")),
        (1, json!({"species": "Ant"}), outcome(422, "unknown_name")),
        (2, json!({"x": 5, "hunger": 1}), outcome(409, "not_in_model")),
        (3, json!({"x": 5}), outcome(404, "not_found")),
    ] {
        assert_eq!(server.send("PATCH", &format!("w/agents/{id}"), &changes).outcome(), refusal, "{changes}");
    }
    assert_eq!(server.summary("w"), before);
    server.ok("PATCH", "w/agents/1", json!({"hunger": 7}));
    assert_eq!(agents(&server)[0]["glyph"], "7");
}

#[test]
fn a_scripted_critter_keeps_its_memory_and_a_move_ends_its_mating() {
    let server = Server::start();
    server.create("w", "critters", json!({"per_species": 1}));
    let suitor = "moves = 0; getMove() { this.moves++; return this.getX() === 1 ? 'EAST' : 'WEST'; }";
    server.ok("PUT", "w/species/Fang", husky(suitor));
    server.ok("PUT", "w/agents", "id,species,x,y\n1,Fang,1,1\n2,Fang,2,1\n");
    let matings = |seen: &Value| [0, 1].map(|place| seen["agents"][place]["mating"] == true);
    assert_eq!(matings(&server.ok("POST", "w/step", json!({"observe": ["agents"]}))), [true, true]);
    let memories = || [1, 2].map(|id| server.ok("GET", &format!("w/events?agent={id}"), "")["fields"].take());
    let before = memories();
    let carry = json!({"edits": [{"agent": 1, "set": {"y": 9}}], "ticks": 0, "observe": ["agents"]});
    assert_eq!(matings(&server.ok("POST", "w/step", carry)), [false, false]);
    assert!(before[0].is_object() && memories() == before, "{before:?}");
}

#[test]
fn one_of_a_crowd_is_removed_and_the_models_stats_follow() {
    let server = Server::start();
    server.ok("POST", "/api/worlds", json!({"name": "w", "source": GRAZING, "params": {"sheep": 3, "wolves": 0}}));
    let gather = |id: u32| json!({"agent": id, "set": {"x": 4, "y": 4}});
    let edits = json!([gather(1), gather(2), gather(3), {"agent": 2, "remove": true}]);
    let seen = server.ok("POST", "w/step", json!({"edits": edits, "ticks": 0, "observe": ["agents"]}));
    assert_eq!((&seen["stats"]["Sheep"], &seen["agents"]), (&json!(2), &json!(agents(&server))));
    let there = server.ok("GET", "w/cells/4/4", "")["agents"].take();
    assert_eq!([&there[0]["id"], &there[1]["id"]], [1, 3]);
}

#[test]
fn a_guest_steers_only_their_practice_world_and_within_its_limits() {
    let server = Server::shared(&["--ephemeral"]);
    let (anna, ben) = (server.sign_up("Anna"), server.sign_up("Ben"));
    assert_eq!(server.send_as(&anna, "POST", "/api/worlds", json!({"name": "home", "seed": 1})).status, 201);
    for (method, route, body) in [
        ("PATCH", "agents/1", json!({"x": 0, "y": 0})),
        ("DELETE", "agents/2", json!({})),
        ("POST", "step", json!({"edits": [{"agent": 3, "remove": true}], "observe": ["grid", "agents"]})),
    ] {
        server.ok("POST", "home/cells", json!({"brush": "erase", "at": [[0, 0]]}));
        assert_eq!(server.send_as(&ben, method, &format!("home/{route}"), &body).status, 403, "{route}");
        assert_eq!(server.send_as(&anna, method, &format!("critters/{route}"), &body).status, 403, "{route}");
        assert_eq!(server.send_as(&anna, method, &format!("home/{route}"), &body).status, 200, "{route}");
    }
    let half = json!({"brush": "food", "at": vec![[1, 1]; 600]});
    for edits in [json!([half, half]), json!([{"params": {"width": 1000, "height": 1000}}])] {
        let reply = server.send_as(&anna, "POST", "home/step", json!({"edits": edits}));
        assert_eq!(reply.outcome(), outcome(413, "too_large"));
    }
    let draw = || server.send_as(&anna, "POST", "home/step", json!({"edits": [half]})).status;
    eventually("the allowance is used up", || draw() == 429);
}
