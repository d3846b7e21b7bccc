//! What the rule families and the readers cost. Linux only.
//!
//!     cargo bench --bench files             every part
//!     cargo bench --bench files -- rules    or reading, refusals

#[path = "../common/mod.rs"]
mod common;
mod shared;

use std::io::Write;
use std::process::{Command, Output};

use biotope::internal::formats::grid::{GridFormat, SavedCells};
use biotope::internal::formats::{agents, snapshot};
use biotope::internal::sim::World;
use common::server::{BINARY, Server};
use common::*;
use serde_json::json;
use shared::{folder, median, timed};

fn main() {
    shared::run(&[("rules", rules), ("reading", reading), ("refusals", refusals)]);
}

fn rules() {
    const TANGLED: &str = "B2-aen3ekqry4-aikqrz5ceknq6acn7c/S1e2cek3ainry4aijknr5cjknq6aik7e";
    const SIDES: [u64; 3] = [100, 1024, 4096];
    println!("\nSpeed against Conway's rule, on an open random field (median of 5), at sides of {SIDES:?}");
    let aging = format!("{TANGLED}/C256");
    for rule in ["B36/S23", "B13/S012V", "B2/S34H", "B2/S345/C4", "B2/S345/C256", "B2-a/S12", TANGLED, &aging] {
        let ratio = |side: u64| {
            let time = |rule: &str| {
                let field = world("life", json!({"width": side, "height": side, "border": "open", "rule": rule}), 1);
                let field = field.after(2);
                timed(|| field.after((1 << 30) / (side * side)))
            };
            median((0..5).map(|_| time("B3/S23") / time(rule)).collect())
        };
        println!("{:.2?}  {rule}", SIDES.map(ratio));
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).and_then(|()| packer.finish()).unwrap()
}

/// Each with its route.
fn files_of(world: &World) -> [(&'static str, &'static str, Vec<u8>); 9] {
    let (grid, side) = (world.grid(), world.shape().width);
    let saved = |format: GridFormat| SavedCells::of(&**world).write(format).unwrap();
    let (csv, rle) = (saved(GridFormat::Csv), String::from_utf8(saved(GridFormat::Rle)).unwrap());
    let french = format!("\u{feff}Essai\r\n{}", String::from_utf8_lossy(&csv).replace(';', ",0;"));
    let points: String = grid.filled().map(|(at, _)| format!("{} {}\n", at.x, at.y)).collect();
    let runs = rle.lines().skip(1).map(|line| format!("#L {}\n", line.replace('b', ".").replace('o', "A")));
    [
        ("CSV", "grid", csv.clone()),
        ("CSV, gzip", "grid", gzip(&csv)),
        ("CSV, UTF-16, 1,0", "grid", french.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("RLE", "grid", rle.clone().into()),
        ("plaintext", "grid", saved(GridFormat::Cells)),
        ("Life 1.06", "grid", format!("#Life 1.06\n{points}").into()),
        ("MCell", "grid", format!("#MCell\n#BOARD {side}x{side}\n{}", runs.collect::<String>()).into()),
        ("agents", "agents", agents::write_csv(&world.agents(), &world.description().attributes)),
        ("snapshot", "snapshot", snapshot::write(&world.save()).unwrap()),
    ]
}

fn reading() {
    println!("\nA PUT to a fresh server (median of 3): a soup of 1,000 x 1,000 with a sheep on every tenth cell, and");
    println!("one of ten times the cells. Memory is the rise of the server's peak");
    let worlds =
        [1000, 3162].map(|side| world("life", json!({"width": side, "height": side, "sheep": side * side / 10}), 1));
    let [small, large] = worlds.each_ref().map(files_of);
    for ((name, route, small), (.., large)) in small.iter().zip(&large) {
        let cost = |file: &[u8], world: &World| {
            let side = if *route == "agents" { world.shape().width } else { 100 };
            let rounds = Vec::from_iter((0..3).map(|_| put(route, file, side)));
            [0, 1].map(|part| median(rounds.iter().map(|round| round[part]).collect()))
        };
        let ([time, memory], [more_time, more_memory]) = (cost(small, &worlds[0]), cost(large, &worlds[1]));
        println!(
            "{name:18}{time:>6.0} ms{memory:>6.1} MiB, then {:>5.1} and {:>5.1} times that",
            more_time / time,
            more_memory / memory
        );
    }
}

/// Milliseconds and MiB.
fn put(route: &str, file: &[u8], side: u32) -> [f64; 2] {
    let server = shared::only(Server::start(), "life", json!({"width": side, "height": side, "density": 0}));
    let before = server.memory_kib("VmHWM");
    let time = timed(|| assert_eq!(server.try_send("PUT", &format!("w/{route}"), &[], file).unwrap().status, 200));
    [time, (server.memory_kib("VmHWM") - before) / 1024.0]
}

fn refusals() {
    const MIB: usize = 1 << 20;
    println!("\n`biotope run` on files past a limit, under `ulimit -v` of 64 MiB more than the file");
    let folder = folder();
    for (name, file) in [
        ("an RLE of 10^12 live cells", b"o$1000000000000o!".to_vec()),
        ("a count of 20 digits", b"99999999999999999999o!".to_vec()),
        ("a torus of 100,000 a side", b"x = 1, y = 1, rule = B3/S23:T100000\no!".to_vec()),
        ("Life 1.06, far apart", b"#Life 1.06\n0 0\n20000000000000000 0\n".to_vec()),
        ("gzip of 4 GiB", gzip(&b"0;".repeat(MIB)).repeat(2048)),
        ("a CSV row of 250 MiB", b"0;".repeat(125 * MIB)),
        ("a CSV column of 250 MiB", b"0\n".repeat(125 * MIB)),
        ("a plaintext row of 250 MiB", b"O".repeat(250 * MIB)),
        ("a JSON row of 250 MiB", [&b"{\"cells\": [["[..], &b"0,".repeat(125 * MIB)].concat()),
        ("a file of 257 MiB", vec![b'0'; 257 * MIB]),
    ] {
        let (path, mut output) = (folder.path().join("file"), None::<Output>);
        std::fs::write(&path, &file).unwrap();
        let script = format!("ulimit -v {}; exec \"$0\" run \"$1\"", (file.len() % (257 * MIB) + 64 * MIB) / 1024);
        let time = timed(|| output = Command::new("sh").args(["-c", &script, BINARY]).arg(&path).output().ok());
        let (status, errors) = output.map(|output| (output.status, output.stderr)).unwrap();
        let errors = String::from_utf8_lossy(&errors);
        assert!(
            status.code() == Some(1) && ["most", "too"].iter().any(|word| errors.contains(word)),
            "{name}: {errors}"
        );
        println!("{name:28}{time:>6.0} ms");
    }
}
