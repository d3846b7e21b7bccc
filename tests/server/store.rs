//! The data folder: crashes, clean stops, full disks, damage, and other versions.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use biotope::internal::sim::{ENGINE_VERSION, Rng};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::server::{BINARY, Server, eventually};
use crate::common::viewer::Picture;

struct Data(TempDir);

impl Data {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn serve(&self) -> Server {
        Server::start_with(&["--data", self.0.path().to_str().unwrap()])
    }

    /// Runs a server for as long as `work` takes, and stops it cleanly.
    fn session<T>(&self, work: impl FnOnce(&Server) -> T) -> T {
        let mut server = self.serve();
        let result = work(&server);
        server.signal("TERM");
        assert_eq!(server.wait().code(), Some(0));
        result
    }

    fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.0.path().join(folder)).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    fn file_of(&self, name: &str) -> PathBuf {
        self.files("worlds")
            .into_iter()
            .find(|path| path.to_string_lossy().ends_with(&format!("-{name}.sqlite")))
            .unwrap()
    }

    fn beside(&self, name: &str, suffix: &str) -> PathBuf {
        format!("{}{suffix}", self.file_of(name).display()).into()
    }

    /// Copies those of its worlds' files whose names end like this over another folder's.
    fn copy_to(&self, other: &Self, ending: &str) {
        std::fs::create_dir_all(other.0.path().join("worlds")).unwrap();
        for path in self.files("worlds").iter().filter(|path| path.to_string_lossy().ends_with(ending)) {
            std::fs::copy(path, other.0.path().join("worlds").join(path.file_name().unwrap())).unwrap();
        }
    }

    fn alter(&self, name: &str, statement: &str) {
        rusqlite::Connection::open(self.file_of(name)).unwrap().execute_batch(statement).unwrap();
    }
}

fn names(server: &Server) -> Vec<String> {
    server
        .ok("GET", "/api/worlds", "")
        .as_array()
        .unwrap()
        .iter()
        .map(|world| world["name"].as_str().unwrap().into())
        .collect()
}

/// Cells stay as they are painted, however many ticks pass.
fn create_canvas(server: &Server) {
    server.create("w", "life", json!({"density": 0, "rule": "B/S012345678", "width": 200, "height": 200}));
}

#[test]
fn killing_the_server_at_random_moments_loses_no_answered_edit() {
    let (data, mut rng) = (Data::new(), Rng::new(1));
    let (mut answered, asked) = (BTreeSet::new(), AtomicUsize::new(0));
    for round in 0..25 {
        let server = data.serve();
        if round == 0 {
            create_canvas(&server);
        } else {
            let running = server.ok("PATCH", "w", json!({}))["running"].clone();
            let painted = BTreeSet::from_iter(Picture::of(&server, "w").cells.into_keys());
            assert!(running == true && painted.is_superset(&answered), "round {round}");
        }
        server.ok(
            "PATCH",
            "w",
            json!({"running": true, "fps": if round % 2 == 0 { json!(200) } else { json!("max") }}),
        );
        let draw_until_killed = || {
            let cells =
                (0..400).map(|_| asked.fetch_add(1, Ordering::Relaxed) as i64).map(|cell| (cell % 200, cell / 200));
            let is_answered = |&(x, y): &(i64, i64)| {
                let body = json!({"brush": "green", "at": [[x, y]]}).to_string();
                server
                    .try_send("POST", "w/cells", &[], body.as_bytes())
                    .inspect(|reply| assert_eq!(reply.status, 200))
                    .is_some()
            };
            Vec::from_iter(cells.take_while(is_answered))
        };
        std::thread::scope(|scope| {
            let fatal = asked.load(Ordering::Relaxed) + 5 + rng.below(60);
            let painters = [(); 4].map(|()| scope.spawn(draw_until_killed));
            eventually("enough edits", || asked.load(Ordering::Relaxed) >= fatal);
            server.signal("KILL");
            answered.extend(painters.into_iter().flat_map(|painter| painter.join().unwrap()));
        });
    }
    assert!(answered.len() > 100);
}

#[test]
fn everything_that_was_answered_survives_a_kill() {
    let data = Data::new();
    let mut server = data.serve();
    server.create("w", "critters", json!({}));
    for (method, path, body) in [
        ("POST", "w/step", json!({"ticks": 700})),
        ("POST", "w/clear", json!({})),
        ("POST", "w/undo", json!({})),
        ("POST", "w/seek", json!({"tick": 333})),
        ("PATCH", "w", json!({"fps": "max"})),
        ("PATCH", "w", json!({"params": {"max_sleep": 3}})),
        ("POST", "w/restart", json!({})),
        ("POST", "w/undo", json!({})),
    ] {
        server.ok(method, path, body);
        let facts = |server: &Server| (server.summary("w"), server.text("w/edits"), server.text("w/stats"));
        let before = facts(&server);
        drop(server);
        server = data.serve();
        assert_eq!(facts(&server), before, "{method} {path}");
    }
    server.ok("POST", "w/fork", json!({"name": "W"}));
    server.ok("DELETE", "nature", "");
    eventually("ticks", || server.tick("life") > 1);
    let paused = server.ok("PATCH", "life", json!({"running": false}));
    drop(server);
    let server = data.serve();
    assert_eq!(
        (names(&server), server.summary("life")),
        (["pasture", "life", "critters", "w", "W"].map(String::from).into(), paused)
    );
}

#[test]
fn a_running_world_is_stored_without_being_asked_and_a_clean_stop_loses_no_tick() {
    let data = Data::new();
    let server = data.serve();
    server.ok("PATCH", "nature", json!({"fps": 1000}));
    let log = data.beside("nature", "-wal");
    let written = || std::fs::metadata(&log).unwrap().len();
    let (first, tick) = (written(), server.tick("nature"));
    eventually("a write", || written() != first);
    // Time for that write to end, counted in ticks.
    let writing = server.tick("nature");
    eventually("more ticks", || server.tick("nature") > writing + 2500);
    drop(server);

    let last = data.session(|server| {
        assert!(server.tick("nature") > tick + 100 && server.summary("nature")["fps"] == 1000);
        server.ok("PATCH", "nature", json!({"fps": "max"}));
        let tick = server.tick("nature");
        eventually("ticks", || server.tick("nature") > tick + 2000);
        server.tick("nature")
    });
    assert!(data.session(|server| server.summary("nature")["history"]["last"].as_u64().unwrap()) >= last);
}

#[test]
fn a_folder_whose_worlds_were_deleted_stays_empty() {
    let data = Data::new();
    data.session(|server| names(server).iter().for_each(|name| drop(server.ok("DELETE", name, ""))));
    assert_eq!((data.session(names), data.files("worlds")), (vec![], vec![]));
}

#[test]
fn a_second_server_on_the_folder_is_refused() {
    let data = Data::new();
    let first = data.serve();
    let second = Command::new(BINARY).args(["serve", "--port", "0", "--data"]).arg(data.0.path()).output().unwrap();
    assert!(second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("another biotope"));
    first.ok("POST", "life/clear", "");
}

#[cfg(target_os = "linux")]
#[test]
fn by_default_worlds_are_kept_in_the_users_data_folder() {
    let home = TempDir::new().unwrap();
    let mut command = Command::new(BINARY);
    let _server = Server::spawn(command.args(["--port", "0", "--log", "error"]).env_clear().env("HOME", home.path()));
    assert!(home.path().join(".local/share/biotope/worlds/1-pasture.sqlite").exists());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_refuses_edits_serves_viewers_and_recovers() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    use crate::common::viewer::Viewer;

    let data = Data::new();
    let server = data.serve();
    let allow = |bytes| {
        prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, Rlimit { current: bytes, maximum: None }).unwrap()
    };
    server.create("w", "pasture", json!({}));
    server.ok("POST", "w/step", json!({"ticks": 50}));
    let before = server.ok("POST", "w/seek", json!({"tick": 20}));

    allow(Some(0));
    for (method, path, body) in [
        ("POST", "w/cells", json!({"brush": "wolf", "at": [[1, 1]]})),
        ("PATCH", "w", json!({"running": true, "params": {"width": 9}})),
        ("POST", "w/step", json!({"edits": [{"params": {"width": 9}}], "ticks": 3})),
        ("POST", "life/step", json!({"edits": [{"brush": "wolf", "at": [[1, 1]]}]})),
        ("POST", "w/restart", json!({})),
        ("POST", "life/clear", json!({})),
        ("POST", "w/fork", json!({"name": "fork"})),
    ] {
        assert_eq!(server.refused(method, path, body, 503)["code"], "storage_failed");
    }
    assert_eq!(server.summary("w"), before, "its future is whole too");
    let mut viewer = Viewer::join(&server, "life", "?format=json").await;
    let tick = server.tick("life");
    while viewer.picture.tick < tick + 3 {
        viewer.next_frame().await;
    }
    assert!(!viewer.picture.cells.is_empty());
    let paused = server.ok("PATCH", "life", json!({"running": false}));
    assert!(paused["notes"][0].as_str().unwrap().contains("not stored"));

    allow(None);
    let after =
        ["w", "life"].map(|name| server.ok("POST", &format!("{name}/cells"), json!({"brush": "wolf", "at": [[2, 2]]})));
    drop(server);
    let server = data.serve();
    assert_eq!(
        ["w", "life"].map(|name| server.summary(name)["hash"].clone()),
        after.map(|summary| summary["hash"].clone())
    );
    assert_eq!((server.ok("GET", "life/edits", "").as_array().unwrap().len(), names(&server).len()), (1, 5));
}

#[test]
fn a_damaged_world_is_set_aside_whole_and_the_others_start() {
    let overwrite = |path: &Path, change: fn(&mut Vec<u8>)| {
        let mut bytes = std::fs::read(path).unwrap();
        change(&mut bytes);
        std::fs::write(path, bytes).unwrap();
    };
    let harms: [&dyn Fn(&Data); 8] = [
        &|data| overwrite(&data.file_of("w"), |bytes| bytes.clear()),
        &|data| overwrite(&data.file_of("w"), |bytes| bytes.truncate(bytes.len() / 2)),
        &|data| overwrite(&data.file_of("w"), |bytes| bytes[..100].fill(7)),
        &|data| data.alter("w", "UPDATE edits SET edit = CAST(replace(edit, '[3,4]', '[3,5]') AS BLOB)"),
        &|data| data.alter("w", "DELETE FROM edits WHERE seq = 1"),
        &|data| data.alter("w", "UPDATE checkpoints SET snapshot = substr(snapshot, 1, 500)"),
        &|data| data.alter("w", "DELETE FROM checkpoints"),
        &|data| data.alter("w", "DROP TABLE stats"),
    ];
    let data = Data::new();
    for (earlier, harm) in harms.iter().enumerate() {
        data.session(|server| {
            create_canvas(server);
            (0..2).for_each(|_| drop(server.ok("POST", "w/cells", json!({"brush": "green", "at": [[3, 4]]}))));
        });
        harm(&data);
        let bytes = std::fs::read(data.file_of("w")).unwrap();
        assert_eq!(data.session(names), ["pasture", "life", "nature", "critters"], "harm {earlier}");
        assert!(
            std::fs::read(data.0.path().join(format!("set-aside/{}-w.sqlite", earlier + 1))).unwrap() == bytes,
            "harm {earlier}"
        );
    }
}

#[test]
fn a_world_from_a_newer_version_is_left_alone() {
    let data = Data::new();
    data.session(|_| ());
    data.alter("nature", "PRAGMA user_version = 99");
    let bytes = std::fs::read(data.file_of("nature")).unwrap();
    assert_eq!(data.session(names), ["pasture", "life", "critters"]);
    assert!(std::fs::read(data.file_of("nature")).unwrap() == bytes);
}

#[test]
fn under_another_engine_version_the_present_is_intact() {
    let data = Data::new();
    let (uncleared, present) = data.session(|server| {
        server.create("w", "nature", json!({}));
        let uncleared = server.ok("POST", "w/step", json!({"ticks": 40}));
        server.ok("POST", "w/randomize", "");
        (uncleared, server.ok("POST", "w/step", json!({"ticks": 60})))
    });
    data.alter("w", "UPDATE world SET engine_version = 0");
    let stored: i64 = rusqlite::Connection::open(data.file_of("w"))
        .unwrap()
        .query_row("SELECT max(tick) FROM checkpoints", [], |row| row.get(0))
        .unwrap();
    assert_eq!(stored, 100, "no tick is left for the other rules to replay");
    data.session(|server| {
        let opened = server.summary("w");
        assert_eq!((&opened["hash"], &opened["history"]["first"]), (&present["hash"], &json!(100)));
        assert!(opened["notes"][0].as_str().unwrap().contains("engine version 0"));
        assert_eq!(server.text("w/stats").lines().count(), 102);
    });
    data.session(|server| {
        assert_eq!(server.summary("w")["notes"], json!([]));
        assert_eq!(server.ok("POST", "w/undo", "")["hash"], uncleared["hash"]);
    });
    assert!(data.0.path().join("set-aside/1-w.sqlite").exists());
}

/// This folder was left by a released version that was killed. It is never written again.
#[test]
fn schema_1_opens_whole() {
    let data = Data::new();
    crate::common::copy_folder("tests/data/schema-1".as_ref(), data.0.path());
    let expected: Value = serde_json::from_str(include_str!("../data/schema-1/expected.json")).unwrap();
    let server = data.serve();
    assert_eq!(names(&server), Vec::from_iter(expected.as_object().unwrap().keys().cloned()));
    for (name, expected) in expected.as_object().unwrap() {
        let summary = server.summary(name);
        for field in ["model", "tick", "running", "fps", "seed", "stats"] {
            assert_eq!(summary[field], expected["summary"][field], "{name}: {field}");
        }
        for route in ["grid", "agents"] {
            assert_eq!(server.text(&format!("{name}/{route}")), expected[route], "{name}: {route}");
        }
        if ENGINE_VERSION == 1 {
            assert_eq!(server.text(&format!("{name}/stats")), expected["stats"], "{name}");
            for edit in expected["edits"].as_array().unwrap() {
                assert_eq!(
                    server.ok("POST", &format!("{name}/redo"), json!({"id": edit["id"]}))["hash"],
                    edit["hash"],
                    "{name}: {edit}"
                );
            }
        }
    }
}

#[test]
fn schema_1_takes_species_and_keeps_its_history() {
    let data = Data::new();
    crate::common::copy_folder("tests/data/schema-1".as_ref(), data.0.path());
    let server = data.serve();
    let edits = server.ok("GET", "every-edit/edits", "");
    server.ok("PUT", "every-edit/snapshot", include_str!("../data/format-1/critters.json"));
    let hash = server.ok("PUT", "every-edit/species/Anna", crate::common::husky(""))["hash"].take();
    drop(server);
    let server = data.serve();
    assert_eq!(server.summary("every-edit")["hash"], hash);
    assert_eq!(server.ok("GET", "every-edit/edits", "")[0], edits[0]);
}

fn paint_row(server: &Server, y: u32, cells: u32) {
    (0..cells).for_each(|x| drop(server.ok("POST", "w/cells", json!({"brush": "green", "at": [[x, y]]}))));
}

fn cells_and_notes(server: &Server) -> (u64, String) {
    let summary = server.summary("w");
    (summary["stats"]["cells"].as_u64().unwrap(), summary["notes"].to_string())
}

#[test]
fn a_backup_that_is_copied_over_a_crashed_folder_restores_with_or_without_its_logs() {
    for ending in ["", ".sqlite"] {
        let (data, backup) = (Data::new(), Data::new());
        data.session(|server| (create_canvas(server), paint_row(server, 0, 3)));
        data.copy_to(&backup, ending);
        paint_row(&data.serve(), 1, 5);
        backup.copy_to(&data, "");
        let (cells, notes) = data.session(cells_and_notes);
        assert!(cells == 3 && notes.contains("5 edits") != ending.is_empty(), "{ending}: {cells}, {notes}");
        assert_eq!(data.session(cells_and_notes), (3, "[]".to_owned()));
    }
}

#[test]
fn a_log_that_is_cut_garbled_or_gone_is_noticed() {
    let harms: [fn(&mut Vec<u8>); 4] = [
        |log| log.truncate(log.len() / 2),
        |log| *log.iter_mut().nth_back(20_000).unwrap() ^= 1,
        |log| log[..32].fill(7),
        Vec::clear,
    ];
    for harm in harms {
        let data = Data::new();
        data.session(create_canvas);
        paint_row(&data.serve(), 0, 10);
        let mut log = std::fs::read(data.beside("w", "-wal")).unwrap();
        harm(&mut log);
        std::fs::write(data.beside("w", "-wal"), &log).unwrap();
        let (cells, notes) = data.session(cells_and_notes);
        assert!(cells < 10 && notes.contains(&format!("among them {} edit", 10 - cells)), "{cells}, {notes}");
        assert!(std::fs::read(data.0.path().join("set-aside/1-w.sqlite-wal")).unwrap() == log);
    }
}

#[test]
fn a_file_that_is_changed_under_a_running_server_is_noticed_and_no_edit_is_lost() {
    let harms: [fn(&Data, &Data); 4] = [
        |data, backup| backup.copy_to(data, "-w.sqlite"),
        |data, backup| std::fs::rename(backup.file_of("w"), data.file_of("w")).unwrap(),
        |data, _| std::fs::remove_file(data.beside("w", "-wal")).unwrap(),
        |data, _| std::fs::remove_dir_all(data.0.path().join("worlds")).unwrap(),
    ];
    for (number, harm) in harms.into_iter().enumerate() {
        let (data, backup) = (Data::new(), Data::new());
        data.session(create_canvas);
        data.copy_to(&backup, "");
        let server = data.serve();
        paint_row(&server, 0, 3);
        harm(&data, &backup);
        let answer = server.ok("POST", "w/cells", json!({"brush": "green", "at": [[9, 9]]}));
        assert!(answer["notes"].to_string().contains("while the server ran"), "harm {number}");
        drop(server);
        assert_eq!(data.session(cells_and_notes), (4, "[]".to_owned()), "harm {number}");
    }
}

#[test]
fn a_locked_file_is_not_taken_for_a_full_disk() {
    let data = Data::new();
    data.session(create_canvas);
    let (server, browser) = (data.serve(), rusqlite::Connection::open(data.file_of("w")).unwrap());
    browser.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let detail = server.refused("POST", "w/clear", "", 503)["detail"].to_string();
    assert!(detail.contains("another program") && !detail.contains("space"), "{detail}");
    drop(browser);
    paint_row(&server, 0, 2);
    drop(server);
    assert_eq!(data.session(cells_and_notes), (2, "[]".to_owned()));
}

#[test]
fn closing_the_terminal_is_a_clean_stop() {
    let data = Data::new();
    let mut server = data.serve();
    create_canvas(&server);
    paint_row(&server, 0, 1);
    server.signal("HUP");
    assert_eq!(server.wait().code(), Some(0));
    assert_eq!(data.beside("w", "-wal").metadata().unwrap().len(), 0);
}

#[test]
#[ignore = "needs sh"]
fn a_server_that_is_to_outlive_its_terminal_does() {
    let script = "trap '' HUP; exec \"$0\" serve --port 0 --log error --data \"$1\"";
    let data = Data::new();
    let server = Server::spawn(Command::new("sh").args(["-c", script, BINARY]).arg(data.0.path()));
    server.signal("HUP");
    let tick = server.tick("life");
    eventually("it runs on", || server.tick("life") > tick + 3);
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_no_future_is_cut_and_a_world_can_still_be_deleted() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let data = Data::new();
    let server = data.serve();
    create_canvas(&server);
    paint_row(&server, 0, 2);
    server.ok("POST", "w/undo", "");
    prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, Rlimit { current: Some(0), maximum: None }).unwrap();
    assert_eq!(server.refused("POST", "w/step", "", 503)["code"], "storage_failed");
    server.ok("DELETE", "w", "");
    drop(server);
    let server = data.serve();
    let id = server.ok("GET", "/api/trash", "")[0]["id"].take();
    server.ok("POST", &format!("/api/trash/{id}/restore"), "");
    assert_eq!(server.ok("POST", "w/redo", "")["stats"]["cells"], 2);
}
