//! Pictures, animations and the library of patterns.

use std::io::Cursor;
use std::process::Command;

use biotope::internal::formats::preset;
use serde_json::json;

use crate::common::server::{BINARY, Server};
use crate::common::*;

/// Its size, and the color of a pixel.
fn decoded(file: &[u8]) -> ((u32, u32), impl Fn(u32, u32) -> [u8; 3] + use<>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut rgb).unwrap();
    ((frame.width, frame.height), move |x, y| rgb.as_chunks().0[(y * frame.width + x) as usize])
}

fn run(words: &str, output: &str) -> (Vec<u8>, String) {
    let folder = tempfile::TempDir::new().unwrap();
    let mut command = Command::new(BINARY);
    let ran = command.args(words.split(' ')).args(["--save", output]).current_dir(&folder).output().unwrap();
    (std::fs::read(folder.path().join(output)).unwrap(), String::from_utf8(ran.stdout).unwrap())
}

#[test]
fn a_picture_has_the_pages_colors() {
    let server = Server::start();
    server.create("w", "life", json!({}));
    server.ok("PUT", "w/grid", "1;0;0;2\n0;0;0;0\n");
    server.ok("PUT", "w/agents", "wolf,1,1\n");
    let picture = |query: &str| decoded(&server.send("GET", &format!("w/image.png{query}"), "").bytes);
    let (size, color) = picture("?size=80");
    let wanted = [[0x3f, 0xae, 0x6a], [0xe8, 0xc5, 0x47], [0xff, 0x7a, 0x45], [0x12, 0x1b, 0x18]];
    assert_eq!((size, [(10, 10), (70, 10), (30, 30), (50, 30)].map(|(x, y)| color(x, y))), ((80, 40), wanted));
    assert_eq!(picture("?size=80&theme=light").1(10, 10), [0x3f, 0x9b, 0x62]);
    server.ok("PATCH", "w", json!({"params": {"width": 8192, "height": 4096}}));
    let (size, color) = picture("");
    assert_eq!((size, color(0, 0)), ((512, 256), wanted[2]), "a lone animal does not vanish");
    server.refused("GET", "w/image.png?size=5000", "", 400);
    server.refused("GET", "/api/presets/nothing/image.png", "", 404);
}

#[test]
fn a_picture_shows_which_way_a_critter_faces() {
    let server = Server::start();
    server.create("w", "infection", json!({"width": 2, "height": 1, "per_species": 0}));
    server.ok("PUT", "w/agents", "FlyTrap,0,0,east\nFlyTrap,1,0,north\n");
    let (_, color) = decoded(&server.send("GET", "w/image.png?size=80", "").bytes);
    let is_marked = |left: u32| [(19, 10), (30, 20), (19, 30), (10, 20)].map(|(x, y)| color(left + x, y) == [0xff; 3]);
    assert_eq!(is_marked(0), [false, true, false, false]);
    assert_eq!(is_marked(40), [true, false, false, false]);
}

#[test]
fn a_run_is_saved_as_a_picture_or_an_animation_with_its_result_unchanged() {
    assert_eq!(decoded(&run("run critters --ticks 3", "a.png").0).0, (780, 650));
    let tiny = "run life --seed 1 --set width=3 --set height=2 --set density=0.6 --ticks";
    for (ticks, frames) in [("0", 1), ("7", 8), ("1000", 251), ("9 --until sheep=0", 2)] {
        let (file, printed) = run(&format!("{tiny} {ticks}"), "a.gif");
        assert_eq!(gif::Decoder::new(&file[..]).unwrap().into_iter().map(Result::unwrap).count(), frames, "{ticks}");
        assert_eq!(printed, run(&format!("{tiny} {ticks}"), "a.csv").1);
    }
    let (_, printed) = run("run pasture --seed 1 --ticks 2 --debug", "a.csv");
    assert!(printed.lines().filter(|line| line.starts_with("tick 2: ")).count() >= 190);
}

#[test]
fn every_presets_film_moves() {
    let server = Server::start();
    for preset in preset::Preset::all() {
        let file = server.send("GET", &format!("/api/presets/{}/image.gif?theme=light", preset.name), "").bytes;
        let frames = gif::Decoder::new(&file[..]).unwrap().into_iter().map(|frame| frame.unwrap().buffer);
        let different = std::collections::BTreeSet::from_iter(frames).len();
        assert!(different >= 8, "{} has {different} different frames", preset.name);
    }
    server.refused("GET", "/api/presets/nothing/image.gif", "", 404);
}

#[test]
fn the_classic_patterns_do_what_they_are_known_for() {
    let cases = [
        ("glider", 4, 5),
        ("spaceship", 4, 9),
        ("heavy-spaceship", 4, 13),
        ("pulsar", 3, 48),
        ("pentadecathlon", 15, 12),
        ("eater", 1, 7),
        ("diehard", 129, 2),
        ("diehard", 130, 0),
        ("glider-gun", 30, 41),
        ("replicator", 12, 24),
    ];
    for (name, ticks, cells) in cases {
        let (_, file) = preset::patterns().find(|(other, _)| other == name).unwrap();
        let mut world = world("life", json!({}), 1);
        properties::load_grid(&mut world, &file).unwrap();
        assert_eq!(world.after(ticks).stat("cells"), cells, "{name}");
    }
}
