//! What users' species cost. `cargo bench --bench scripts [-- class crowd upload java grading]`

#[path = "../common/mod.rs"]
mod common;
mod shared;

use biotope::internal::script::Game;
use biotope::internal::sim::Script;
use common::command::{command, folder_of, output, rows};
use common::server::{Server, memory_kib};
use common::viewer::Viewer;
use common::{example, java_file};
use serde_json::{Value, json};
use shared::{ORDINARY, folder, median, only, percentile, timed};

const CLEVER: &[&str] = &["Scholar", "Mapper", "Pack"];

fn main() {
    shared::run(&[("class", class), ("crowd", crowd), ("upload", upload), ("java", java), ("grading", grading)]);
}

/// As many cells for each critter as the usual game has.
fn game(server: Server, examples: &[&str], species: usize, each: usize) -> Server {
    let side = ((20 * species * each) as f64).sqrt().round() as u64;
    let server = only(server, "critters", json!({"width": side, "height": side, "species": [], "per_species": each}));
    for number in 0..species {
        server.ok("PUT", &format!("w/species/S{number}"), example(examples[number % examples.len()]));
    }
    server
}

fn alive(summary: &Value) -> u64 {
    let stats = summary["stats"].as_object().unwrap().iter();
    stats.filter(|(name, _)| name.ends_with(".alive")).map(|(_, count)| count.as_u64().unwrap()).sum()
}

/// Only the start of each game, before fights have thinned the board.
fn report_rate(server: &Server) {
    let mut left = 0;
    let round = |seed| {
        server.ok("POST", "w/restart", json!({"seed": seed}));
        100_000.0 / timed(|| left = alive(&server.step("w", 100)))
    };
    let rate = median((1..=7).map(round).collect());
    let benched = server.text("w/species").matches("\"benched\":true").count();
    println!("  {rate:.0} ticks a second over the first 100, with {left} alive then and {benched} species benched");
}

fn class() {
    println!("30 species of 25");
    report_rate(&game(Server::start(), ORDINARY, 30, 25));
    println!("The same, with only the clever Huskies");
    report_rate(&game(Server::start(), CLEVER, 30, 25));
}

fn crowd() {
    println!("200 species of 5");
    let server = game(Server::start(), ORDINARY, 200, 5);
    report_rate(&server);
    server.step("w", 12_000);
    let (own, child) = (server.memory_kib("VmHWM"), memory_kib(server.children()[0], "VmHWM"));
    println!(
        "  after 12,000 ticks, at most {:.0} MiB in the server and {:.0} in its script process",
        own / 1024.0,
        child / 1024.0
    );
}

/// Into a class's running world, with the store on, until a viewer has a frame that counts the newcomer.
fn upload() {
    let (data, runtime) = (folder(), tokio::runtime::Runtime::new().unwrap());
    let server = game(Server::start_with(&["--data", data.path().to_str().unwrap()]), ORDINARY, 30, 25);
    server.ok("PATCH", "w", json!({"running": true, "fps": 10}));
    let mut viewer = runtime.block_on(Viewer::join(&server, "w", "?format=json"));
    let enter = |number: usize| {
        let (name, source) = (format!("New{number}"), example(ORDINARY[number % ORDINARY.len()]));
        let took = timed(|| {
            server.ok("PUT", &format!("w/species/{name}"), source);
            while !viewer.picture.figures.iter().any(|figure| format!("{figure:?}").contains(&name)) {
                runtime.block_on(viewer.next_frame());
            }
        });
        server.ok("DELETE", &format!("w/species/{name}"), "");
        took
    };
    let times = Vec::from_iter((0..40).map(enter));
    println!(
        "From upload to a frame: a median of {:.0} ms, and at most {:.0}",
        median(times.clone()),
        percentile(times, 100)
    );
}

/// Each example in Java beside its twin in JavaScript, taking turns. Then the compiler alone.
fn java() {
    for name in ["Starter", "Scholar", "Mapper"] {
        let servers = [java_file(&format!("../../../worlds/critters/{name}.java")), example(name)].map(|source| {
            let server = only(Server::start(), "critters", json!({"width": 122, "height": 122, "species": []}));
            (0..30).for_each(|number| drop(server.ok("PUT", &format!("w/species/S{number}"), &source)));
            server
        });
        let round = |seed| {
            let [java, javascript] = servers.each_ref().map(|server| {
                server.ok("POST", "w/restart", json!({"seed": seed}));
                timed(|| drop(server.step("w", 100)))
            });
            javascript / java
        };
        println!("{name} in Java plays at {:.2} of its speed in JavaScript", median((1..=7).map(round).collect()));
    }
    let probes =
        ["Language", "Containers", "Words", "ProbeClasses", "ProbeCollections", "ProbeControl", "ProbeLibrary"];
    let source = probes.map(|name| java_file(&format!("probes/{name}.java"))).concat();
    let script = Script::new("Language".to_owned(), None, source.into());
    let times = Vec::from_iter((0..21).map(|_| timed(|| assert!(Game::Classic.compile_java(&script).is_ok()))));
    let lines = script.source.lines().count();
    println!(
        "{lines} lines compile in {:.0} ms, and {:.0} with the library's first use",
        median(times.clone()),
        times[0]
    );
}

/// Each set species, with a mistake that a student might make.
const SET_SPECIES: [(&str, &str, &str); 4] = [
    ("Ant", "% 2 == 1", "% 2 == 0"),
    ("Bird", "^>V<", "^>v<"),
    ("Hippo", "nextInt(4)", "nextInt(3)"),
    ("Vulture", "isHungry = false", "isHungry = true"),
];

/// A class's gradebook, beside a `check --as` of each of its files.
fn grading() {
    const STUDENTS: usize = 120;
    let mut files = Vec::new();
    for student in 0..STUDENTS {
        for (place, (species, right, wrong)) in SET_SPECIES.into_iter().enumerate() {
            let source = format!("// By student {student}\n{}", java_file(&format!("course/{species}.java")));
            let source = if (student + place) % 3 == 0 { source.replace(right, wrong) } else { source };
            files.push((
                format!("s{student}/{species}.java"),
                format!("export/s{student}_{student}_{place}_{species}.java"),
                species,
                source,
            ));
        }
    }
    let both = files.iter().flat_map(|(own, exported, _, source)| [(&**own, &**source), (&**exported, &**source)]);
    let class = folder_of(&Vec::from_iter(both));
    let check = |(path, _, species, _): &(String, String, &str, String)| {
        command(class.path(), &format!("check {path} --as {species}")).output().unwrap();
    };
    let one_by_one = timed(|| files.iter().for_each(check));
    let words = "check export --as Ant,Bird,Hippo,Vulture --gradebook - --feedback feedback";
    let at_once = timed(|| assert_eq!(rows(&output(class.path(), words)).len(), STUDENTS));
    println!("The gradebook of {STUDENTS} students, as a share of the time of {} checks", files.len());
    println!("  {:.2}: {:.1} s against {:.1} s", at_once / one_by_one, at_once / 1000.0, one_by_one / 1000.0);
}
