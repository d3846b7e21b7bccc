//! Sweeps and tournaments on the server.

use std::process::Command;

use biotope::internal::formats::preset::Preset;
use serde_json::{Value, json};

use crate::common::command::{folder_of, output, rows};
use crate::common::example;
use crate::common::server::{BINARY, Server, eventually};

fn results(server: &Server, job: &str) -> String {
    server.text(&format!("{job}/results"))
}

/// What the job's command writes, beside the job's files.
#[cfg(unix)]
fn repeated(server: &Server, job: &str) -> String {
    let (folder, inputs) = (folder_of(&[]), server.send("GET", &format!("{job}/inputs.zip"), "").bytes);
    zip::ZipArchive::new(std::io::Cursor::new(inputs)).unwrap().extract(&folder).unwrap();
    let script = format!("biotope() {{ \"$BINARY\" \"$@\"; }}; {}", server.ended(job)["command"].as_str().unwrap());
    let done = Command::new("sh").args(["-ec", &script]).env("BINARY", BINARY).current_dir(&folder).output().unwrap();
    assert!(done.status.success(), "{script}: {done:?}");
    std::fs::read_to_string(folder.path().join("results.csv")).unwrap()
}

/// Runs a sweep from each kind of start: a preset, a world's parameters, its species, and its snapshot.
fn finished_sweeps(server: &Server) -> [String; 5] {
    server.create("field", "pasture", json!({"rule": "B36/S23", "width": 40, "wolves": 9}));
    server.create("class", "critters", json!({"per_species": 5}));
    server.ok("PUT", "class/species/Anna", example("Scholar"));
    server.step("class", 7);
    [
        json!({"preset": "nature", "vary": {"herbivores": [5, 9]}, "seeds": 2, "ticks": 30, "until": "plants<3"}),
        json!({"preset": "nature", "vary": {"herbivores": "5:50"}, "sample": "sobol", "points": 2, "seeds": "3:4",
               "ticks": 30, "measures": ["mean(plants)", "first(plants<3 or herbivores>9)"], "after": 4}),
        json!({"world": "field", "vary": {"sheep": "10:30:10", "border": ["open", "closed"]}, "ticks": 30}),
        json!({"world": "class", "vary": {"max_sleep": [1, 9]}, "seeds": 2, "ticks": 30}),
        json!({"world": "class", "snapshot": true, "seeds": 2, "ticks": 30}),
    ]
    .map(|order| {
        let job = server.start_job(order);
        assert_eq!(server.ended(&job)["status"], "done");
        job
    })
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh"]
fn a_jobs_command_repeats_it() {
    let server = Server::start();
    for job in finished_sweeps(&server) {
        assert_eq!(repeated(&server, &job), results(&server, &job));
    }
}

#[test]
fn a_jobs_runs_open_as_worlds() {
    let server = Server::start();
    for job in finished_sweeps(&server) {
        let row = rows(&results(&server, &job)).remove(1);
        let start = server.ok("POST", &format!("{job}/open"), json!({"run": 2, "name": "run"}));
        let ticks = row["tick"].parse::<u64>().unwrap() - start["tick"].as_u64().unwrap();
        assert_eq!(server.step("run", ticks)["hash"], row["hash"]);
        server.ok("DELETE", "run", "");
    }
}

#[test]
fn an_opened_run_pauses_at_its_end() {
    let server = Server::start();
    for (until, stopped) in [(Value::Null, "ticks"), (json!("plants>230"), "until")] {
        let job = server.start_job(json!({"preset": "nature", "seeds": 2, "ticks": 40, "until": until}));
        server.ended(&job);
        let row = rows(&results(&server, &job)).remove(1);
        assert_eq!(row["stopped"], stopped);
        server.ok("POST", &format!("{job}/open"), json!({"run": 2, "name": stopped}));
        server.ok("PATCH", stopped, json!({"running": true, "fps": "max"}));
        eventually("it pauses", || server.summary(stopped)["running"] == false);
        assert_eq!(server.summary(stopped)["hash"], row["hash"]);
        server.ok("PATCH", stopped, json!({"running": true}));
        eventually("it plays on", || server.summary(stopped)["tick"].as_u64() > Some(40));
    }
}

#[test]
fn the_suggested_sweep_of_every_built_in_model_shows_an_effect() {
    let server = Server::start();
    for Preset { name: preset, .. } in Preset::built_in() {
        server.create("w", preset, json!({}));
        let suggested = server.ok("GET", "w/suggested-sweep", "");
        if ["wireworld", "langtons-ant"].contains(&&**preset) {
            assert_eq!(suggested, Value::Null, "{preset} has a rule of its own, and nothing to vary");
            server.ok("DELETE", "w", "");
            continue;
        }
        let vary = json!({suggested["param"].as_str().unwrap(): suggested["values"]});
        let job = server.start_job(json!({"world": "w", "vary": vary, "ticks": 150}));
        server.ended(&job);
        let measure = suggested["measure"].as_str().unwrap();
        let ends = Vec::from_iter(rows(&results(&server, &job)).iter().map(|row| row[measure].parse::<u64>().unwrap()));
        assert!(*ends.iter().max().unwrap() > 2 * ends.iter().min().unwrap() + 10, "{preset}: {ends:?}");
        server.ok("DELETE", "w", "");
    }
}

#[test]
fn a_sweep_says_that_it_leaves_a_drawn_board_out() {
    let server = Server::start();
    server.create("w", "life", json!({"width": 9, "height": 9}));
    let notes = |snapshot: bool| {
        let job = server.start_job(json!({"world": "w", "snapshot": snapshot, "ticks": 1}));
        server.ended(&job)["notes"].to_string()
    };
    assert_eq!(notes(false), "[]");
    server.ok("POST", "w/stamp?x=1&y=1", "3o!");
    assert!(notes(false).contains("without what was drawn") && !notes(true).contains("drawn"));
    let suggested = server.ok("GET", "w/suggested-sweep", "");
    assert_eq!((&suggested["snapshot"], &suggested["param"]), (&json!(true), &json!("rule")));
    server.ok("POST", "w/restart", "");
    assert_eq!(notes(false), "[]");
}

/// Starts a tournament of a world with two users' species, and returns its path.
fn class_tournament(server: &Server) -> String {
    server.create("class", "critters", json!({"per_species": 5}));
    server.ok("PUT", "class/species/Anna", example("Mapper"));
    server.ok("PUT", "class/species/Ant", example("Starter"));
    assert_eq!(server.ok("GET", "class/standings", ""), Value::Null);
    server.start_job(json!({"kind": "tournament", "world": "class", "games": 3, "ticks": 40}))
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh"]
fn a_tournaments_command_repeats_it() {
    let server = Server::start();
    let job = class_tournament(&server);
    assert_eq!(repeated(&server, &job), results(&server, &job));
}

#[test]
fn a_worlds_tournament_is_on_its_projector_and_its_games_open() {
    let server = Server::start();
    let job = class_tournament(&server);
    let result = server.ended(&job)["result"].take();
    assert_eq!(server.ok("GET", "class/standings", "")["ranking"], result["ranking"]);
    server.ok("POST", &format!("{job}/open"), json!({"run": 3, "name": "game"}));
    let winner = format!("{}.score", result["games"][2]["winners"][0].as_str().unwrap());
    assert_eq!(server.step("game", 40)["stats"][winner], result["games"][2]["score"]);
    server.ok("PATCH", &job, json!({"shown": false}));
    assert_eq!(server.ok("GET", "class/standings", ""), Value::Null);
}

#[test]
fn a_bad_order_is_refused_before_it_is_a_job() {
    let server = Server::start();
    for (order, status, cause) in [
        (json!({"preset": "nature"}), 400, "how many ticks"),
        (json!({"ticks": 1}), 400, "Name a preset or a world"),
        (json!({"world": "nowhere", "ticks": 1}), 404, "nowhere"),
        (json!({"preset": "nature", "ticks": 1, "vary": {"herbivores": [5, 100_000]}}), 422, "herbivores=100000"),
        (json!({"preset": "nature", "ticks": 1, "seeds": 0}), 422, "at least 1"),
        (json!({"preset": "nature", "ticks": 1, "seeds": 2_000_000}), 413, "at most"),
        (json!({"kind": "tournament", "world": "life"}), 409, "Critters"),
    ] {
        let problem = server.refused("POST", "/api/jobs", &order, status);
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{order}: {problem}");
    }
    assert_eq!(server.ok("GET", "/api/jobs", ""), json!([]));
}

#[test]
fn a_cancelled_job_keeps_its_rows_and_makes_way() {
    let server = Server::start();
    let long = server.start_job(json!({"preset": "nature", "seeds": 1_000_000, "ticks": 50}));
    let next = server.start_job(json!({"preset": "nature", "ticks": 50}));
    eventually("there are rows", || server.ok("GET", &long, "")["done"] != 0);
    assert_eq!(server.ok("GET", &next, "")["status"], "queued");
    server.ok("DELETE", &long, "");
    assert_eq!(server.ended(&next)["status"], "done");
    server.ok("DELETE", &long, json!({"keep": true}));
    let cancelled = server.ended(&long);
    assert_eq!(
        (&cancelled["status"], &cancelled["done"]),
        (&json!("cancelled"), &json!(rows(&results(&server, &long)).len()))
    );
    server.ok("DELETE", &long, "");
    server.refused("GET", &long, "", 404);
}

#[test]
fn a_job_goes_on_to_the_rows_that_its_study_file_gives() {
    let server = Server::start();
    let order = json!({"preset": "nature", "vary": {"herbivores": [5, 9]}, "seeds": "3:4", "ticks": 20, "every": 5,
                       "measures": ["max(plants)"], "after": 2});
    let blocker = server.start_job(json!({"preset": "nature", "ticks": 1_000_000_000_000_u64}));
    let job = server.start_job(order);
    server.refused("POST", &format!("{job}/resume"), "", 503);
    server.ok("DELETE", &job, "");
    server.ok("DELETE", &blocker, "");
    for (more, runs) in [(json!({}), 4), (json!({"seeds": 5}), 10)] {
        server.ok("POST", &format!("{job}/resume"), more);
        assert_eq!(server.ended(&job)["done"], runs);
        let folder = folder_of(&[("study.json", &server.text(&format!("{job}/study.json")))]);
        assert_eq!(output(folder.path(), "sweep study.json"), results(&server, &job));
    }
    assert!(server.text(&format!("{job}/figure?time=true")).contains("n = 5"));
    assert!(server.send("GET", &format!("{job}/figure?format=png&measure=plants"), "").bytes.starts_with(b"\x89PNG"));
}

#[test]
fn a_number_is_never_given_to_a_second_job() {
    let data = folder_of(&[]);
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let order = || json!({"preset": "nature", "ticks": 1});
    let server = start();
    let first = server.start_job(order());
    server.ended(&first);
    server.ok("DELETE", &first, "");
    drop(server);
    assert_ne!(start().start_job(order()), first);
}

#[cfg(unix)]
#[test]
fn results_survive_a_restart_and_an_interrupted_job_goes_on() {
    let data = folder_of(&[]);
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap()]);
    let mut server = start();
    let short = server.start_job(json!({"preset": "life", "vary": {"density": [0.1, 0.2]}, "seeds": 2, "ticks": 5}));
    let before = (server.ended(&short), results(&server, &short));
    // It is too long to end by itself, so each signal finds it under way.
    let long = server.start_job(json!({"preset": "nature", "seeds": 100_000, "ticks": 200}));
    let done = |server: &Server| server.ok("GET", &long, "")["done"].as_u64().unwrap();
    let mut reached = 0;
    for signal in ["TERM", "KILL"] {
        eventually("it moves", || done(&server) > reached);
        reached = done(&server);
        server.signal(signal);
        server.wait();
        server = start();
        reached = reached.max(done(&server));
    }
    eventually("it moves", || done(&server) > reached);
    assert_eq!((server.ended(&short), results(&server, &short)), before);
    let so_far = results(&server, &long);
    drop(server);
    let runs = rows(&so_far).len() as u64;
    assert!(runs > reached, "{runs} rows after {reached} runs");
    assert_eq!(so_far, output(data.path(), &format!("sweep nature --seeds {runs} --ticks 200")));
}

#[test]
fn released_jobs_still_open() {
    let (data, fixture) = (folder_of(&[]), std::path::Path::new("tests/data/jobs-1"));
    for (id, name) in
        ["1", "2", "3"].into_iter().flat_map(|id| ["brief.json", "progress.json", "results.csv"].map(|name| (id, name)))
    {
        let folder = data.path().join("jobs").join(id);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::copy(fixture.join(id).join(name), folder.join(name)).unwrap();
    }
    let server = Server::start_with(&["--data", data.path().to_str().unwrap()]);
    for id in ["1", "2"] {
        let job = format!("/api/jobs/{id}");
        assert_eq!(server.ended(&job)["status"], "done");
        assert_eq!(results(&server, &job), std::fs::read_to_string(fixture.join(id).join("results.csv")).unwrap());
        server.ok("POST", &format!("{job}/open"), json!({"run": 1, "name": format!("run-{id}")}));
    }
    // It was interrupted. Under other rules it must not go on.
    let third = server.ended("/api/jobs/3");
    assert_eq!(third["status"], if server.summary("run-1")["engine_version"] == 1 { "done" } else { "failed" });
    let unbroken = output(data.path(), "sweep nature --vary herbivores=10:20:10 --seeds 10 --ticks 2000");
    assert!(server.summary("run-1")["engine_version"] != 1 || results(&server, "/api/jobs/3") == unbroken);
}
