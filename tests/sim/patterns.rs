//! Life's pattern files: reading, placing, stamping and writing them.

use std::process::Command;

use biotope::internal::formats::grid::{GridFormat, SavedCells};
use biotope::internal::refusal::{Code, Result};
use biotope::internal::sim::{Edit, Grid, Notes, World};
use proptest::prelude::*;
use serde_json::json;

use crate::common::properties::load_grid;
use crate::common::*;

const GLIDER: [&str; 3] = [".1.", "..1", "111"];

fn empty(changes: serde_json::Value) -> World {
    world("life", changes, 1).with(Edit::Clear)
}

#[track_caller]
fn loaded(file: &str) -> World {
    let mut world = world("multicolor", json!({}), 1);
    load_grid(&mut world, file.as_bytes()).unwrap_or_else(|why| panic!("{file:?}: {why}"));
    world
}

fn stamp(world: &mut World, file: &str, x: u32, y: u32) -> Result<Notes> {
    properties::stamp(world, file.as_bytes(), x.into(), y.into())
}

fn cells(world: &World) -> Vec<(u32, u32)> {
    world.grid().filled().map(|(at, _)| (at.x, at.y)).collect()
}

fn saved(world: &World, format: GridFormat) -> Result<String> {
    SavedCells::of(&**world).write(format).map(|file| String::from_utf8(file).unwrap())
}

#[test]
fn what_other_programs_got_wrong() {
    let three = [(0, 0), (1, 0), (2, 0)].as_slice();
    for (file, wanted) in [
        ("o3$o!", [(0, 0), (0, 3)].as_slice()),
        ("12bo!", &[(12, 0)]),
        ("2\no!", &three[..2]),
        ("x = 13, y = 1\n1\n2b\no\n!", &[(12, 0)]),
        ("3o", three),
        ("3o! found in 1970, by hand\n1,2;3\n", three),
        ("x=1,y=1\n3o!", three),
        ("  X = 99999 , Y = -1 ,\n3o!", three),
        ("\u{feff}#O someone\r\n\r\n#C x = 1, y = 2\r\n#R 3 4\r\nx = 3, y = 1\r\n2o\r\n#C more\r\no!\r\n", three),
        (".O\n\nO\n", &[(1, 0), (0, 2)]),
        ("#Life 1.06\n-1 -1\n1 0\n", &[(0, 0), (2, 1)]),
        ("#Life 1.05\n#P -5 -1\n*\n#P -3 0\n.*\n", &[(0, 0), (3, 1)]),
    ] {
        let mut world = empty(json!({}));
        stamp(&mut world, file, 0, 0).unwrap_or_else(|why| panic!("{file:?}: {why}"));
        assert_eq!(cells(&world), wanted, "{file:?}");
    }
    assert_eq!(loaded("x = 3, y = 1, rule = 23/36\n3o!").params()["rule"], "B36/S23");
    let wide = loaded("0;1;0\n1;0;0\n");
    assert_eq!((wide.shape().size(), saved(&wide, GridFormat::Csv).unwrap().as_str()), ((3, 2), "0;1;0\n1;0;0\n"));
    let nothing = loaded(&saved(&empty(json!({"width": 7, "height": 300})), GridFormat::Rle).unwrap());
    assert_eq!(nothing.grid(), Grid::new((7, 300)));
}

#[test]
fn every_format_gives_the_same_glider_and_tells_what_it_assumed() {
    for (file, note) in [
        ("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", ""),
        ("x = 3, y = 3, rule = Conway's Life, color = 2\n.A$2.A$3A!", ""),
        ("x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!", ""),
        ("[code]x = 3, y = 3\nbo$2bo$3o![/code]", ""),
        ("> x = 3, y = 3\n> bo$2bo$\n> 3o!", ""),
        ("Code: Select all\nx = 3, y = 3\nbo$2bo$3o!", "words above"),
        ("x = 3, y = 3\nbo$2bx$3o!", "other than o"),
        ("x = 3, y = 3\nbo$2bo$3o", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3o!\nx = 1, y = 1\no!", "second pattern"),
        ("!Name: Glider\n!\n.O\n..O\nOOO", ""),
        ("\t.*.\n\t..*\n\t***\n", ""),
        (" O\n  O\nOOO\n", ""),
        ("#Life 1.05\n#D A glider\n#N\n#P -1 -1\n.*\n..*\n***\n", ""),
        ("#P 4 4\n.*\n..*\n***\n", ""),
        ("#Life 1.06\n0 -1\n1\t0\n-1 1\n0 1\n1 1\n", ""),
        ("#MCell 4.00\n#GAME Life\n#RULE 23/3\n#L .A$..\n#L A$3A\n", ""),
        ("#MCell 4.00\n#L .A$..C$3A\n", "only color"),
    ] {
        let file = read_grid(file.as_bytes()).unwrap_or_else(|why| panic!("{file:?}: {why}"));
        assert_eq!(file.value, drawn(&GLIDER));
        assert!(file.notes.len() == usize::from(!note.is_empty()) && file.notes.concat().contains(note), "{file:?}");
    }
}

#[test]
fn a_pattern_is_centered_and_the_grid_grows_as_far_as_it_may() {
    assert_eq!(cells(&loaded("5$5b2o!")), [(49, 49), (50, 49)]);
    let long = loaded("300o!");
    assert_eq!((long.shape().size(), cells(&long)[0]), ((364, 100), (32, 49)));
    assert_eq!(loaded("8190o!").shape().size(), (8192, 100));
}

#[test]
fn a_files_rule_is_applied_and_without_one_the_worlds_stays() {
    let mut world = world("multicolor", json!({"rule": "B36/S23"}), 1).after(3).with_agents("sheep,1,1");
    assert!(load_grid(&mut world, b"3o!").unwrap()[0].contains("keeps B36/S23"));
    assert_eq!((world.tick(), world.stat("sheep"), &world.params()["colors"]), (3, 1, &json!(4)));
    assert!(load_grid(&mut world, b"#r 8/0\n3o!").unwrap()[0].contains("Golly"));
    let aging = loaded("x = 2, y = 1, rule = /2/256\nAyO!");
    assert_eq!((aging.inspect(at(50, 49).into()).unwrap().0, &aging.params()["colors"]), (255, &json!(1)));
}

#[test]
fn a_bounded_grid_is_laid_out_as_in_golly() {
    for (file, size, border, first) in [
        ("x = 3, y = 1, rule = B3/S23:T30\n3o!", (30, 30), "open", (14, 15)),
        ("x = 4, y = 3, rule = Life:p9,6\n$b2o!", (9, 6), "closed", (3, 3)),
        ("#CXRLE Pos=-4,1 Gen=7\nx = 3, y = 1, rule = B3/S23:T9,6\n3o!", (9, 6), "open", (0, 4)),
        ("x = 99, y = 1, rule = B3/S23:P9,6\nb3o!", (9, 6), "closed", (1, 0)),
        ("x = 1, y = 1, rule = B3/S23:P3,1\n3o!", (3, 1), "closed", (0, 0)),
        ("#MCell 2.0\n#BOARD 10x8\n#WRAP 1\n#L 3A\n", (10, 8), "open", (4, 4)),
    ] {
        let world = loaded(file);
        assert_eq!((world.shape().size(), &world.params()["border"], cells(&world)[0]), (size, &json!(border), first));
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_changes_nothing() {
    let under = |rule: &str| format!("#N x\nx = 3, y = 1, rule = {rule}\n3o!");
    for (file, line, cause) in [
        (under("Codd"), 2, "bring Codd.rule"),
        ("x = 3, y = 1, rule = LifeHistory\nA$\nBF!".into(), 3, "state 6"),
        (under("R501,C0,M1,S34..58,B34..45,NM"), 2, "1 to 500"),
        (under("B3/S23:K9*,9"), 2, "Klein bottle"),
        (under("B3/S23:T0,9"), 2, "tube"),
        (under("B3/S23:T9+1,9"), 2, "shift"),
        (under("B3/S23:T8193,9"), 2, "8192"),
        (under("B3/S23:T2,2"), 1, "only 2 x 2"),
        ("[M2] (golly 3.3)\n#R B3/S23\n.o$\n".into(), 3, "macrocell"),
        ("#N Glider\n#C and nothing more\n".into(), 1, "only comments"),
        ("#MCell 4.00\n#GAME Cyclic CA\n#L A\n".into(), 2, "Cyclic CA"),
        ("x = 3, y = 3\no$\n2bo$3".into(), 3, "cut short"),
        ("x = 3, y = 3\no$\n2b?!".into(), 3, "'?'"),
        ("x = 3, y = 33o!".into(), 1, "line of its own"),
        ("x = 3, y = 3, rule = B2/S/C3\nA$\nC!".into(), 3, "state 3"),
        (".O\nO0\n".into(), 2, "'0' is not a cell"),
        ("x = 3, y = 3\n99999999999999999999o!".into(), 2, "2^53"),
        ("#Life 1.06\n0 0\n20000000000000000 0\n".into(), 3, "2^53"),
    ] {
        let mut world = world("life", json!({}), 1);
        let hash = world.hash();
        assert_refused(load_grid(&mut world, file.as_bytes()).unwrap_err(), line, cause);
        assert_eq!(world.hash(), hash, "{file:?}");
    }
    assert_eq!(load_grid(&mut world("nature", json!({}), 1), b"3o!").unwrap_err().code, Code::NotInModel);
}

#[test]
fn a_stamp_keeps_what_is_under_it_and_wraps_only_where_the_world_does() {
    let mut world = empty(json!({"width": 4, "height": 3})).with(paint("pink", &[(2, 2), (3, 2)]));
    assert_eq!(stamp(&mut world, "obo!", 2, 2).unwrap_err().code, Code::OutsideGrid);
    world = world.with(set(json!({"border": "open"})));
    stamp(&mut world, "x = 3, y = 2, rule = B2/S:P50,50\nobo$B!", 2, 2).unwrap();
    assert_eq!((world.grid(), &world.params()["rule"]), (drawn(&["..2.", "....", "1.18"]), &json!("B3/S23")));
    assert_eq!(stamp(&mut world, "5o!", 0, 0).unwrap_err().code, Code::OutsideGrid);
}

/// What Golly makes of a file, some generations on.
fn through_golly(file: &str, algorithm: &str, generations: u64) -> Grid {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("in"), file).unwrap();
    let words = ["-a", algorithm, "-m", &generations.to_string(), "-o", "out.rle", "in"];
    let output = Command::new("bgolly").args(words).current_dir(&folder).output().expect("bgolly is on the PATH");
    let result = std::fs::read(folder.path().join("out.rle")).unwrap_or_else(|_| panic!("{output:?}"));
    read_grid(&result).unwrap().value
}

#[test]
#[ignore = "needs bgolly"]
fn golly_opens_our_files_to_the_same_world() {
    let tight = |world: &World| read_grid(saved(world, GridFormat::Rle).unwrap().as_bytes()).unwrap().value;
    for rule in
        ["B3/S23", "B36/S23", "B13/S012V", "B2/S34H", "B2-a3ck/S12-ei4w", "B2/S345/C30", "B2ae/S3-j/C4", "B2/S2/C3H"]
    {
        for border in ["open", "closed"] {
            let world = world("life", json!({"width": 71, "height": 38, "border": border, "rule": rule}), 1).after(26);
            let algorithm = if rule.contains("/C") { "Generations" } else { "QuickLife" };
            let theirs = through_golly(&saved(&world, GridFormat::Rle).unwrap(), algorithm, 20);
            assert!(theirs == tight(&world.after(20)), "{rule}, {border}");
        }
    }
    let sparse = world("life", json!({"density": 0.01}), 1);
    assert!(through_golly(&saved(&sparse, GridFormat::Cells).unwrap(), "QuickLife", 0) == tight(&sparse));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_is_written_reads_back(
        width in 1..150u32,
        height in 1..12u32,
        density in prop::sample::select(vec![0.0, 0.01, 0.4, 1.0]),
        rule in prop::sample::select(vec!["B3/S23", "B3/S23;B3/S23;B2/S", "B2-a/S12", "B2/S013V", "B12/S/C256"]),
        border in prop::sample::select(vec!["open", "closed"]),
        ticks in prop::sample::select(vec![0, 1, 260]),
        seed in 0..1000u64,
    ) {
        let changes = json!({"width": width, "height": height, "density": density, "rule": rule, "border": border});
        let world = world("life", changes, seed).after(ticks);
        let rle = saved(&world, GridFormat::Rle).unwrap();
        let back = loaded(&rle);
        prop_assert_eq!((back.grid(), back.rules(), back.shape()), (world.grid(), world.rules(), world.shape()));
        prop_assert!(rle.lines().skip(1).all(|line| line.len() <= 70));
        match saved(&world, GridFormat::Cells) {
            Ok(plain) => prop_assert_eq!(read_grid(plain.as_bytes()).unwrap().value, read_grid(rle.as_bytes()).unwrap().value),
            Err(_) => prop_assert!(rule.contains([';', 'C'])),
        }
    }
}
