//! What commands write: no output costs an input or a finished result, and no user's text steers a terminal.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::command::{biotope, command, folder_of, output, rows};
use crate::common::husky;
use crate::common::nats::Process;
use crate::common::server::{BINARY, Server, eventually, signal};

const GRID: &str = "0;1;0\n0;1;0\n0;1;0\n";
const FINISHED: &str = "a finished result";

fn read(folder: impl AsRef<Path>, name: &str) -> String {
    fs::read_to_string(folder.as_ref().join(name)).unwrap_or_default()
}

/// The text of each file in the folder itself, by name.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), read(folder, &name))).collect()
}

#[test]
fn an_output_that_would_cost_a_file_is_refused() {
    let plain = husky("");
    let folder = folder_of(&[
        ("A.js", &plain),
        ("B.js", &plain),
        ("critter.txt", &plain),
        ("g.csv", GRID),
        ("r.csv.part", GRID),
        ("rule.csv", "2;3\n3\n"),
        ("flock.csv", "sheep,1,1\n"),
        ("class/anna/Husky.js", &plain),
        ("class/anna/notes.txt", "mine"),
    ]);
    let at = |name| folder.path().join(name);
    for (target, link) in [("g.csv", "soft.csv"), ("A.js", "source.csv"), ("new.csv", "ahead.csv"), (".", "here")] {
        symlink(target, at(link)).unwrap();
    }
    fs::hard_link(at("g.csv"), at("hard.csv")).unwrap();
    fs::hard_link(at("class/anna/Husky.js"), at("anna.csv")).unwrap();
    output(folder.path(), "run life --save w.json");
    symlink("w.json", at("w.png")).unwrap();
    let before = contents(folder.path());
    for (words, cause) in [
        ("check --out A.js B.js", "source code"),
        ("check --out New.JAVA B.js", "source code"),
        ("check --out source.csv B.js", "source code"),
        ("check critter.txt --out ./critter.txt", "the input critter.txt"),
        ("check class --out anna.csv", "the input class/anna/Husky.js"),
        ("check class --out class/anna/notes.txt", "in the input class"),
        ("tournament --out A.js B.js", "source code"),
        ("tournament class --out anna.csv", "the input class/anna/Husky.js"),
        ("run g.csv --stats g.csv", "the input g.csv"),
        ("run g.csv --stats here/g.csv", "the input g.csv"),
        ("run g.csv --stats soft.csv", "the input g.csv"),
        ("run soft.csv --stats hard.csv", "the input soft.csv"),
        ("run g.csv --save-agents g.csv", "the input g.csv"),
        ("run w.json --save w.png", "the input w.json"),
        ("run r.csv.part --stats r.csv", "first go to the input r.csv.part"),
        ("run life --rule rule.csv --save rule.csv", "the input rule.csv"),
        ("run life --rule rule.csv --save-rule rule.csv", "the input rule.csv"),
        ("run life --agents flock.csv --save-agents flock.csv", "the input flock.csv"),
        ("run critters --species critter.txt --stats critter.txt", "the input critter.txt"),
        ("run life --stats new.csv --save ./new.csv", "two outputs"),
        ("run life --stats NEW.csv --save ahead.csv", "two outputs"),
        ("run life --stats g.csv --save hard.csv", "two outputs"),
        ("run life --stats new.csv --save-agents new.csv.part", "two outputs"),
        ("sweep g.csv --ticks 2 --out ./g.csv", "the input g.csv"),
    ] {
        let (status, said) = biotope(folder.path(), words);
        assert!(status == 1 && said.contains(cause), "{words}: {said}");
        assert_eq!(contents(folder.path()), before, "{words}");
    }
    assert_eq!(read(&folder, "class/anna/notes.txt"), "mine");
    for _ in 0..2 {
        output(folder.path(), "check class --out class/marks.csv");
    }
}

#[test]
fn ctl_saves_over_no_source() {
    let (server, folder) = (Server::start(), folder_of(&[("Husky.js", "mine")]));
    let save = |file: &str| {
        let mut ctl = command(folder.path(), &format!("ctl save life {file} --as snapshot"));
        ctl.env("BIOTOPE_URL", format!("http://{}", server.address)).output().unwrap().status.code()
    };
    assert_eq!([save("Husky.js"), save("world.json")], [Some(1), Some(0)]);
    assert_eq!(read(&folder, "Husky.js"), "mine");
}

#[test]
fn save_replaces_its_start_through_a_link_and_keeps_its_permissions() {
    let folder = folder_of(&[("real/g.csv", GRID), ("other.txt", "kept")]);
    let (real, link) = (folder.path().join("real/g.csv"), folder.path().join("g.csv"));
    symlink("real/g.csv", &link).unwrap();
    symlink("other.txt", folder.path().join("s.csv.part")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    let old = fs::File::open(&real).unwrap();
    output(folder.path(), "run g.csv --ticks 1 --save g.csv --stats s.csv");
    assert_eq!(read(&folder, "real/g.csv"), "0;0;0\n1;1;1\n0;0;0\n");
    assert_eq!(std::io::read_to_string(old).unwrap(), GRID, "the old file was replaced, and never written to");
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
    assert_eq!(Vec::from_iter(contents(folder.path()).into_keys()), ["g.csv", "other.txt", "real", "s.csv"]);
    assert_eq!(read(&folder, "other.txt"), "kept");
}

#[test]
fn ctrl_c_spares_finished_results_and_names_the_part() {
    let (plain, names) = (husky(""), Vec::from_iter((0..200).map(|number| format!("class/S{number}.js"))));
    let mut files = Vec::from_iter(names.iter().map(|name| (&**name, &*plain)));
    files.extend(["r.csv", "r.svg", "r.json"].map(|name| (name, FINISHED)));
    let folder = folder_of(&files);
    // A tournament has rows only when it ends.
    for (words, lines) in [
        ("run nature --ticks 1000000000000 --stats r.csv --save r.json", 3),
        ("sweep nature --vary plants=5,9 --seeds 100000000 --ticks 20 --out r.csv --plot r.svg", 3),
        ("check class --out r.csv", 2),
        ("tournament class/S0.js --games 10000 --out r.csv", 0),
    ] {
        let mut process = Process::start(command(folder.path(), words).stdout(Stdio::null()));
        let part = folder.path().join("r.csv.part");
        eventually("there are rows", || part.exists() && read(&folder, "r.csv.part").lines().count() >= lines);
        signal(process.child.id(), "INT");
        assert_eq!(process.ended(), Some(1), "{words}");
        assert!(process.log().contains("The rows so far are in r.csv.part"), "{words}: {}", process.log());
        assert!(rows(&read(&folder, "r.csv.part")).len() + 1 >= lines, "{words}");
        assert_eq!(["r.csv", "r.svg", "r.json"].map(|name| read(&folder, name)), [FINISHED; 3], "{words}");
        fs::remove_file(part).unwrap();
    }
}

#[test]
#[ignore = "needs sh"]
fn a_full_disk_leaves_no_half_file() {
    let folder = folder_of(&[("old.csv", FINISHED), ("old.rle", FINISHED)]);
    for (words, has_part) in [
        ("run life --save new.csv", false),
        ("run life --save old.csv", false),
        ("run life --set density=0 --save old.rle --save old.csv", false),
        ("run life --ticks 2000 --stats old.csv", true),
        ("sweep nature --seeds 500 --ticks 1 --out old.csv", true),
    ] {
        // No file may grow past a few blocks.
        let limited = ["-c", &format!("ulimit -f 4 && exec \"$0\" {words}"), BINARY];
        let ended = Command::new("sh").args(limited).current_dir(&folder).output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.code() == Some(1) && said.contains("cannot write"), "{words}: {said}");
        let mut left = contents(folder.path());
        let part = left.remove("old.csv.part");
        assert_eq!(left.remove("old.study.json.part").is_some(), words.starts_with("sweep"), "{words}");
        assert_eq!((part.is_some(), said.contains("old.csv.part")), (has_part, has_part), "{words}: {said}");
        assert!(part.is_none_or(|part| part.is_empty() || part.ends_with('\n')), "{words}: half a row");
        assert_eq!(Vec::from_iter(left.into_values()), [FINISHED; 2], "{words}");
    }
}

#[test]
fn pipes_and_devices_are_written_directly() {
    let folder = folder_of(&[("g.csv", GRID), ("log.txt", "before\n")]);
    let stats = "tick,cells,sheep,wolves\n0,3,0,0\n";
    assert!(output(folder.path(), "run g.csv --stats /dev/stdout").starts_with(stats));
    output(folder.path(), "run g.csv --stats /dev/null --save-agents /dev/null");

    let log = fs::File::options().append(true).open(folder.path().join("log.txt")).unwrap();
    assert!(command(folder.path(), "run g.csv --stats /dev/stdout").stdout(log).status().unwrap().success());
    assert!(read(&folder, "log.txt").starts_with(&format!("before\n{stats}life at tick 0")));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_named_pipe_is_written_directly() {
    use rustix::fs::{CWD, Mode, mkfifoat};

    let (folder, stats) = (folder_of(&[("g.csv", GRID)]), "tick,cells,sheep,wolves\n0,3,0,0\n");
    mkfifoat(CWD, folder.path().join("pipe"), Mode::RUSR | Mode::WUSR).unwrap();
    let mut run = Process::start(command(folder.path(), "run g.csv --stats pipe").stdout(Stdio::null()));
    assert_eq!((read(&folder, "pipe"), run.ended()), (stats.to_owned(), Some(0)));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn users_text_steers_no_terminal() {
    let text = r"'a\x1b[2J\x9b\u202eb'";
    let loud = husky(&format!(
        "static name = {text}; toString() {{ return {text}; }} getMove() {{ console.log({text}); throw Error({text}); }}"
    ));
    let (file, broken) = ("x\x1b[2J\u{202e}.js", "y\x1b[2J\u{202e}.js");
    let folder = folder_of(&[(file, &loud), (broken, "class {")]);
    for words in [
        "check . --out out.csv".to_owned(),
        "tournament . --games 1 --ticks 2 --out out.csv".to_owned(),
        format!("run critters --species {file} --ticks 9 --debug --stats out.csv"),
        format!("run critters --species {file} --ticks 2 --json"),
        format!("run critters --species {broken}"),
        format!("sweep critters --species {file} --ticks 2 --out out.csv"),
    ] {
        let all = biotope(folder.path(), &words).1 + &read(&folder, "out.csv");
        assert!(all.contains("[2J") && !all.contains(['\x1b', '\u{9b}', '\u{202e}']), "{words}: {all:?}");
    }
}
