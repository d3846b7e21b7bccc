//! The command line, each test in an empty folder of its own.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::command::{command, folder_of, output};
use crate::common::server::{BINARY, Server};

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn biotope(&self, words: &str) -> Output {
        Command::new(BINARY).args(words.split(' ')).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn run(&self, words: &str) -> Value {
        let output = self.biotope(&format!("run {words} --json"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn a_run_prints_the_summary_that_rest_gives() {
    let server = Server::start();
    server.ok("DELETE", "critters", "");
    server.create("critters", "critters", json!({"species": ["Ant", "Bird"], "food_share": 0.1, "border": "closed"}));
    let headless = Folder::with(&[])
        .run("critters --seed 1 --ticks 60 --set species=ant,Bird --set food_share=.1 --set border=closed");
    let mut served = server.ok("POST", "critters/step", json!({"ticks": 60}));
    served["history"]["first"] = 60.into();
    assert_eq!(headless, served);
}

#[test]
fn files_are_loaded_and_saved() {
    let folder = Folder::with(&[
        ("in.csv", "0,1,0\n0,1,0\n0,1,0\n"),
        ("rule.csv", "2;3\n3;6\n"),
        ("flock.csv", "wolf,3,0,39\nsheep,3,2\n"),
    ]);
    let summary = folder.run(
        "in.csv --rule rule.csv --set width=4 --agents flock.csv --save a.csv --save-rule r.csv --save-agents f.csv",
    );
    assert!(summary["notes"][0].as_str().unwrap().contains("one color"));
    assert_eq!(folder.read("a.csv"), "0;1;0;0\n".repeat(3));
    assert_eq!(folder.read("r.csv"), "2;3\n3;6\n");
    assert_eq!(folder.read("f.csv"), "species,x,y,hunger\nwolf,3,0,39\nsheep,3,2,0\n");
    assert_eq!(folder.run("pasture --set width=4 --set height=3 --agents flock.csv")["stats"]["sheep"], 1);
    assert_eq!(folder.run("in.csv --set sheep=9")["stats"], json!({"cells": 3, "sheep": 9, "wolves": 0}));
}

#[test]
fn stats_have_a_row_for_every_tick_up_to_the_condition() {
    let folder = Folder::with(&[("line.csv", "1;1;1;1;1\n")]);
    let summary = folder.run("line.csv --ticks 100 --until cells<=1 --stats stats.csv");
    assert_eq!((&summary["tick"], &summary["stopped"]), (&json!(2), &json!("until")));
    assert_eq!(folder.read("stats.csv"), "tick,cells,sheep,wolves\n0,5,0,0\n1,3,0,0\n2,1,0,0\n");
    folder.run("life --set density=0 --set regrowth=1 --set colors=2 --ticks 1 --stats stats.csv");
    assert!(
        folder.read("stats.csv").starts_with("tick,cells,green,yellow,"),
        "colors that come later have their columns"
    );
}

#[test]
fn a_snapshot_resumes_exactly_and_takes_overrides() {
    let folder = Folder::with(&[]);
    let whole = folder.run("pasture --seed 1 --ticks 90");
    folder.run("pasture --seed 1 --ticks 30 --save run.json");
    folder.run("run.json --seed 1 --ticks 30 --save run.json");
    assert_eq!(folder.run("run.json --ticks 30 --stats stats.csv")["hash"], whole["hash"]);
    assert!(folder.read("stats.csv").lines().nth(1).unwrap().starts_with("60,"));
    assert_eq!(folder.run("run.json --set wolf_hunger=3 --rule B36/S23")["params"]["wolf_hunger"], 3);
    let other_luck = folder.run("run.json --seed 2 --ticks 30");
    assert!(other_luck["stats"] != whole["stats"] && other_luck["notes"][0].as_str().unwrap().contains("seed 2"));
}

#[test]
fn a_rule_with_several_colors_shapes_the_first_field() {
    assert_ne!(Folder::with(&[]).run("life --rule B3/S23;B36/S23")["stats"]["yellow"], 0);
}

#[test]
fn mistakes_get_a_cause_and_the_right_status_and_overwrite_nothing() {
    let folder =
        Folder::with(&[("bad.csv", "0;1\n1;x\n"), ("far.csv", "sheep,1,1\nsheep,100,1\n"), ("kept.csv", "precious")]);
    for (words, status, cause) in [
        ("run lief", 1, "Did you mean life?"),
        ("run missing.csv", 1, "cannot read missing.csv"),
        ("run bad.csv --stats kept.csv", 1, "bad.csv: line 2: Field 2"),
        ("run life --agents far.csv --save kept.csv", 1, "far.csv: line 2: (100, 1)"),
        ("run life --rule B3/S9", 1, "0 to 8"),
        ("run nature --rule B3/S23", 1, "no rule"),
        ("run nature --save-rule kept.csv", 1, "no rule"),
        ("run life --set width=wide", 1, "1 to 8192"),
        ("run life --set plants=3", 1, "no parameter"),
        ("run life --ticks 1 --until dragons=0 --stats kept.csv", 1, "dragons"),
        ("run life --stats kept.csv --save nowhere/a.csv", 1, "no folder"),
        ("run life --stats kept.csv --save kept.csv", 1, "two outputs"),
        ("run life --set width", 2, "NAME=VALUE"),
        ("run life --save a.xls", 2, ".csv"),
        ("run life --seed 9007199254740992", 2, "--seed"),
        ("serve --data here --ephemeral", 2, "not both"),
        ("serve --port 0 --data kept.csv", 1, "--ephemeral"),
        ("serve --host example.test", 2, "--public-url"),
    ] {
        let output = folder.biotope(words);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && errors.contains(cause) && output.stdout.is_empty(),
            "{words}: {errors}"
        );
    }
    assert_eq!(folder.read("kept.csv"), "precious");
}

#[test]
fn a_taken_port_says_what_to_do() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let output = Folder::with(&[]).biotope(&format!("serve --ephemeral --port {}", taken.local_addr().unwrap().port()));
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--port 0"));
}

#[test]
fn with_no_command_it_serves_and_reads_its_variables() {
    let folder = TempDir::new().unwrap();
    let variables = [("BIOTOPE_PORT", "0"), ("BIOTOPE_EPHEMERAL", "1"), ("BIOTOPE_LOG", "error")];
    let server = Server::spawn(Command::new(BINARY).envs(variables).current_dir(&folder));
    assert!(!server.address.ends_with(":8080"));
    assert!(server.text("/").contains("<canvas"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_pattern_is_a_source_and_flags_override_it() {
    let marked = "x = 3, y = 1, rule = Marked:T9,9\n3o!";
    let folder = Folder::with(&[("gun.txt", "x = 3, y = 1, rule = 345/2/4\nABC!"), ("marked.rle", marked)]);
    let first = folder.run("gun.txt --seed 1 --ticks 1 --set width=20 --save out.rle");
    assert_eq!((&first["params"]["rule"], &first["params"]["height"]), (&json!("B2/S345/C4"), &json!(100)));
    assert_eq!(folder.read("out.rle"), "x = 20, y = 100, rule = 345/2/4:P20,100\n49$8.BC!\n");
    assert!(String::from_utf8_lossy(&folder.biotope("run marked.rle").stderr).contains("line 1: \"Marked\""));
    assert_eq!(folder.run("marked.rle --rule life --ticks 1 --save out.cells")["params"]["border"], "open");
    assert!(folder.read("out.cells").ends_with("\nO\nO\nO\n"));
    assert_eq!(folder.run("multicolor --rule B0/S2V")["notes"].as_array().unwrap().len(), 1);
    assert!(!folder.biotope("run multicolor --ticks 1000000000 --save lost.cells").status.success());
}

#[test]
fn shrinking_a_snapshot_says_how_many_agents_it_dropped() {
    let folder = Folder::with(&[("flock.csv", "sheep,1,1\nsheep,50,1\nwolf,60,1\n")]);
    folder.run("life --agents flock.csv --save w.json");
    assert!(folder.run("w.json --set width=10")["notes"][0].as_str().unwrap().starts_with("2 agents were dropped"));
}

#[test]
fn species_may_have_names_as_people_have_them() {
    let (names, plain) = (["Mary Ann O'Neil", "Åsa J.", "李雷"], crate::common::husky(""));
    let files = names.map(|name| format!("{name}.js"));
    let folder = Folder::with(&files.each_ref().map(|file| (&**file, &*plain)));
    let say = |words: &str, more: &[&str]| {
        let ended = Command::new(BINARY).args(words.split(' ')).args(more).current_dir(&folder.0).output().unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        String::from_utf8(ended.stdout).unwrap()
    };
    let species = Vec::from_iter(files.iter().flat_map(|file| ["--species", file]));
    say("run critters --set species= --set per_species=2 --save w.json --save w.png --save-agents a.csv", &species);
    folder.run("w.json --agents a.csv --save-agents b.csv --stats stats.csv");
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
    for name in names {
        assert!(folder.read("a.csv").contains(&format!("\n{name},")), "{name}");
        assert_eq!(crate::common::command::rows(&folder.read("stats.csv"))[0][&format!("{name}.alive")], "2");
    }
    for condition in ["mary ann o’neil.alive=2", "a\u{30a}sa J..alive=2"] {
        assert!(say("run w.json --ticks 5 --until", &[condition]).contains("at tick 1, where"), "{condition}");
    }
    let table = say("tournament . --games 1 --ticks 1 --set species= --out t.csv", &[]);
    assert!(table.contains(&format!("  李雷{}25.0", " ".repeat(14))), "{table}");
    let listed = say("check .", &[]);
    assert!(files.iter().all(|file| listed.contains(&format!("{file}: ok"))), "{listed}");
}

/// What a command prints when it is given this on standard input.
fn piped(words: &str, input: &str) -> (String, String) {
    let folder = folder_of(&[]);
    let mut command = command(folder.path(), words);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let printed = child.wait_with_output().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    (String::from_utf8(printed.stdout).unwrap(), String::from_utf8(printed.stderr).unwrap())
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let (grid, summary) = piped("run - --ticks 1 --save -", "0;1;0\n0;1;0\n0;1;0\n");
    assert_eq!(grid, "0;0;0\n1;1;1\n0;0;0\n");
    assert!(summary.starts_with("life at tick 1"), "{summary}");
    assert!(piped("run life --rule - --json", "2;3\n3;6\n").0.contains("B36/S23"));
    assert!(piped("run critters --species -", "class Pup extends Critter {}").0.contains("Pup"));
    assert!(piped("run - --agents -", "0;1\n").1.contains("only one file"));
    assert!(piped("sweep life --ticks 1 --out -", "").0.lines().all(|line| line.contains(',')));
}

#[test]
fn a_name_ending_in_json_gets_json() {
    let folder = folder_of(&[]);
    output(folder.path(), "run pasture --seed 1 --save-agents a.json");
    let agents: Value = serde_json::from_slice(&std::fs::read(folder.path().join("a.json")).unwrap()).unwrap();
    assert_eq!(agents[0]["species"], "sheep");
}
