//! `biotope ctl`, driving the real server.

use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::command::{folder_of, output};
use crate::common::server::{BINARY, HOST, Server, VIEWER};

struct Remote {
    server: Server,
    folder: TempDir,
}

impl Remote {
    fn new() -> Self {
        Self { server: Server::shared(&["--ephemeral"]), folder: TempDir::new().unwrap() }
    }

    fn run(&self, key: &str, words: &str) -> Output {
        let link = format!("http://{}/?world=life#key={key}", self.server.address);
        let mut command = Command::new(BINARY);
        command.args(["ctl", "--url", &link]).args(words.split(' ')).current_dir(&self.folder).output().unwrap()
    }

    #[track_caller]
    fn text(&self, words: &str) -> String {
        let output = self.run(HOST, words);
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap()
    }
}

#[test]
fn classes_are_managed_by_their_ids_and_reached_by_their_links() {
    let remote = Remote::new();
    let link = remote.json("class new Tuesday")["link"].as_str().unwrap().to_owned();
    let worlds = output(remote.folder.path(), &format!("ctl list --url {link}"));
    assert!(worlds.contains("infection") && !worlds.contains("pasture"), "{worlds}");
    output(remote.folder.path(), &format!("ctl watch infection --frames 1 --url {link}"));
    remote.text("class rename 2 Friday");
    let list = remote.text("class list");
    assert!(list.lines().nth(2).is_some_and(|row| row.starts_with("2   Friday") && row.ends_with(&link)), "{list}");
    assert!(remote.text("class archive 2").contains("archived"));
    assert_eq!(remote.json("class restore 2")["link"], link);
    assert!(!remote.run(HOST, "class delete 2").status.success());
    remote.text("class archive 2");
    remote.text("class delete 2");
    assert_eq!(remote.json("class list").as_array().unwrap().len(), 1);
}

#[test]
fn each_command_does_what_rest_does() {
    let remote = Remote::new();
    remote.text("new w pasture --seed 1");
    for (words, field, wanted) in [
        ("step w 20", "/tick", json!(20)),
        ("step w 500 --until cells>0", "/stopped", json!("until")),
        ("set w border=open wolf_hunger=12 fps=max", "/params/wolf_hunger", json!(12)),
        ("set w locked=true", "/locked", json!(true)),
        ("place w wolf 1,2 3,4", "/history/can_undo", json!(true)),
        ("undo w", "/history/can_redo", json!(true)),
        ("redo w", "/history/can_redo", json!(false)),
        ("seek w 3", "/tick", json!(3)),
        ("play w --fps 2.5", "/fps", json!(2.5)),
        ("pause w", "/running", json!(false)),
        ("set critters species=Ant,Bird", "/params/species", json!(["Ant", "Bird"])),
        ("list", "/4/name", json!("w")),
    ] {
        assert_eq!(remote.json(words).pointer(field), Some(&wanted), "{words}");
    }
    assert_eq!(remote.json("status w"), remote.server.summary("w"));
    assert!(remote.text("status w").contains("paused, drawing locked"));
    remote.text("delete w");
    assert_eq!(remote.text("list").lines().count(), 5);
}

#[test]
fn what_is_saved_loads_again() {
    let remote = Remote::new();
    let hash = remote.json("pause pasture")["hash"].take();
    remote.text("save pasture all.json");
    assert_eq!(remote.json("load copy all.json")["hash"], hash);
    remote.text("pause life");
    for part in ["grid", "rule", "agents"] {
        remote.text(&format!("save pasture part.csv --as {part}"));
        remote.text(&format!("load life part.csv --as {part}"));
        assert_eq!(remote.text(&format!("save life - --as {part}")), remote.server.text(&format!("pasture/{part}")));
    }
}

#[test]
fn refusals_come_in_the_servers_words_or_as_json() {
    let remote = Remote::new();
    std::fs::write(remote.folder.path().join("bad.csv"), "0;1\n1;x\n").unwrap();
    for (key, words, cause) in [
        (VIEWER, "pause life", "takes the host key"),
        ("a-key-that-nobody-has", "watch life", "not valid"),
        (HOST, "watch nowhere", "nowhere"),
        (HOST, "load life bad.csv", "line 2"),
        (HOST, "set life width=0 --json", r#""code":"bad_parameter""#),
    ] {
        let output = remote.run(key, words);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && errors.contains(cause) && output.stdout.is_empty(), "{errors}");
    }
}

#[test]
fn watch_draws_the_world_and_its_populations() {
    let remote = Remote::new();
    remote.server.create("w", "life", json!({}));
    remote.server.ok("PUT", "w/grid", "0;1;0\n0;0;1\n1;1;1\n0;0;0\n");
    let screen = remote.text("watch w --frames 1");
    let lines = Vec::from_iter(screen.lines());
    assert_eq!(lines[0], "w at tick 0: paused, 1 watching");
    assert!(lines[1].starts_with(" ▀▄") && lines[2].starts_with("▀▀▀"), "{screen}");
    assert!(lines[1].split_whitespace().any(|word| word == "5"), "{screen}");
    assert_eq!(remote.json("watch w --frames 1 --view 0,0,3,1")["cells"], json!([[1, 0, 1]]));
}

#[test]
fn watch_finds_the_pattern_on_the_plane() {
    let remote = Remote::new();
    remote.server.create("w", "life", json!({"density": 0}));
    remote.server.ok("PATCH", "w", json!({"params": {"border": "endless"}}));
    remote.server.ok("POST", "w/stamp?x=-5000000000&y=-1", "bo$2bo$3o!");
    let screen = remote.text("watch w --frames 1");
    assert!(screen.contains("         ▀▄ ") && screen.contains("        ▀▀▀ "), "{screen}");
    let cells = remote.json("watch w --frames 1 --view -5000000000,-1,3,1")["cells"].take();
    assert_eq!(cells, json!([[-4_999_999_999_i64, -1, 1]]));

    remote.server.ok("POST", "w/stamp?x=5000000000&y=0", "2o$2o!");
    let screen = remote.text("watch w --frames 1");
    assert!(screen.starts_with("w at tick 0: paused, ") && screen.contains(", 1:134217728\n"), "{screen}");
    // The glider lies across the edge between two squares.
    let board = screen.lines().skip(1).flat_map(|line| line.chars().take(94));
    assert_eq!(board.filter(|&square| square != ' ').count(), 3, "{screen}");
}

#[test]
fn on_the_servers_own_machine_it_finds_the_hosts_key() {
    let data = TempDir::new().unwrap();
    let folder = data.path().to_str().unwrap();
    let server = Server::start_with(&["--data", folder, "--public-url", "http://worlds.test/"]);
    let ctl = |folder| {
        let words = ["ctl", "--url", &server.address, "--data", folder, "pause", "life"];
        Command::new(BINARY).args(words).output().unwrap()
    };
    assert!(ctl(folder).status.success());
    assert!(String::from_utf8_lossy(&ctl("elsewhere").stderr).contains("needs a key"));
}

#[test]
fn ctl_enters_a_species_from_its_file() {
    let (server, folder) = (Server::start(), folder_of(&[("Pup.js", "class Dog extends Critter {}")]));
    server.create("w", "critters", json!({}));
    output(folder.path(), &format!("ctl --url http://{} load w Pup.js", server.address));
    assert_eq!(server.text("/api/worlds/w/species/Pup"), "class Dog extends Critter {}");
}
