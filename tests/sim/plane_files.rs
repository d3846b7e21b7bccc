//! The plane's files: macrocell, apgcodes, RLE of any size, and snapshots.

use std::path::{Path, PathBuf};
use std::process::Command;

use biotope::internal::formats::grid::{self, GridFormat, SavedCells};
use biotope::internal::formats::snapshot;
use biotope::internal::refusal::{Code, Result};
use biotope::internal::sim::{Quadtree, Stat, World};
use proptest::prelude::*;
use serde_json::json;

use crate::common::properties::{load_grid, load_into, of_grids};
use crate::common::*;
use crate::plane::{GLIDER, R_PENTOMINO, extent, leapt, plane};

fn saved(world: &World, format: GridFormat) -> Result<String> {
    SavedCells::of(&**world).write(format).map(|file| String::from_utf8(file).unwrap())
}

/// A macrocell file of blocks that fill a square of 2 to the power `level` cells a side.
fn blocks(level: u32) -> String {
    let lines = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n#R B3/S23\n$.**$.**$$$$$$\n{}", String::from_iter(lines))
}

#[test]
fn macrocell_is_read_with_two_states_and_with_many() {
    assert_eq!(
        read_grid(b"[M2] (by hand)\r\n#C a glider\r\n.*$..*$***$\r\n4 0 0 0 1\r\n").unwrap().value,
        drawn(&[".1.", "..1", "111"])
    );
    let aging = plane("[M2]\n#R /2/200\n1 0 1 199 0\n1 2 0 0 0\n2 1 0 0 2\n3 0 3 0 0\n");
    assert_eq!((extent(&aging), aging.stat("cells"), aging.stat("green")), ((0, -4, 3, 3), 3, 1));
    assert_eq!(plane("[M2]\n#R B36/S23\n").params()["rule"], "B36/S23");
}

#[test]
fn a_few_lines_may_hold_more_cells_than_a_double_can_count() {
    let mut world = plane(&blocks(53));
    properties::stamp(&mut world, b"3o!", -(1 << 52) - 9, 0).unwrap();
    let (world, mut counts) = (leapt(world, 1_000_000_001), Vec::new());
    world.count(&mut counts);
    let json = serde_json::to_string(&Stat::listing(&world.stats(), &counts)).unwrap();
    assert_eq!(json, format!(r#"{{"cells":{},"sheep":0,"wolves":0}}"#, (1u128 << 102) + 3));
    assert!(
        saved(&world, GridFormat::Mc).unwrap().len() < 4000 && snapshot::write(&world.save()).unwrap().len() < 4000
    );
    for (format, advice) in [(GridFormat::Csv, "as RLE (.rle), as macrocell"), (GridFormat::Rle, "as macrocell")] {
        assert!(saved(&world, format).unwrap_err().detail.contains(advice));
    }
}

#[test]
fn what_cannot_be_held_or_is_damaged_is_refused_at_its_line() {
    for (file, line, cause) in [
        (blocks(56), 56, "2^53"),
        (blocks(200), 200, "2^53"),
        (blocks(9) + "10 7 7", 10, "cut short"),
        (blocks(9) + "*$\n", 10, "cut short"),
        (blocks(9) + "10 7 7 7 6\n", 10, "Square 6"),
        (blocks(9) + "10 7 7 7 8\n", 10, "Square 8"),
        (blocks(4) + "1 0 0 0 1\n", 5, "two states"),
        ("[M2]\n*********$\n".to_owned(), 2, "not a square"),
        ("[M2]\n1 0 0 0 256\n".to_owned(), 2, "not a square"),
        ("x = 0, y = 0\no$\n9000000000000o!".to_owned(), 3, "too much memory"),
        ("x = 0, y = 0\no9007199254740993bo!".to_owned(), 2, "2^53"),
        ("xs6_69".to_owned(), 1, "cut short"),
        ("xq4_15y".to_owned(), 1, "cut short"),
        ("xq1_33_11".to_owned(), 1, "layers"),
    ] {
        assert_refused(grid::read(file.as_bytes()).unwrap_err(), line, cause);
    }
    let wide = blocks(30).replace("B3/S23", "R5,C0,M1,S34..58,B34..45,NM");
    assert_eq!(load_into(&mut plane(GLIDER), wide.as_bytes(), true).unwrap_err().code, Code::TooLarge);
}

#[test]
fn an_apgcode_spells_out_its_cells() {
    for (code, rows) in [
        ("xq4_153", ["111", "..1", ".1."].as_slice()),
        ("xs4_33\r\n", &["11", "11"]),
        ("xp2_7", &["1", "1", "1"]),
        (
            "xs5_1w1x1y01z1",
            &["1..1...1....1", ".............", ".............", ".............", ".............", "1............"],
        ),
    ] {
        assert_eq!(read_grid(code.as_bytes()).unwrap().value, drawn(rows), "{code}");
    }
    let pentadecathlon = || plane("xp15_4r4z4r4");
    assert_eq!(leapt(pentadecathlon(), 15).plane(), pentadecathlon().plane());
}

#[test]
fn a_script_keeps_the_kind_of_border_unless_the_file_needs_another() {
    let border_after = |mut world: World, file: &str, may_switch| {
        load_into(&mut world, file.as_bytes(), may_switch).map(|_| world.params()["border"].clone()).unwrap()
    };
    let life = || world("life", json!({"border": "open"}), 1);
    assert_eq!(border_after(life(), GLIDER, false), "open");
    assert_eq!(border_after(life(), "o9000bo!", false), "endless");
    assert_eq!(border_after(plane(GLIDER), GLIDER, false), "endless");
    assert_eq!(border_after(plane(GLIDER), "0;1\n1;0\n", false), "endless");
    assert_eq!(border_after(plane(&blocks(20)), "x = 1, y = 1, rule = B3/S23:T9,9\no!", true), "open");
    assert_ne!(border_after(world("pasture", json!({}), 1), GLIDER, true), "endless");
    assert_eq!(border_after(plane(GLIDER), "x = 1, y = 1, rule = B02/S/C3\no!", true), "closed");
    let refusal = load_grid(&mut world("pasture", json!({}), 1), b"o9000bo!").unwrap_err();
    assert!(refusal.detail.contains("bounded board"), "{refusal}");
}

#[test]
fn the_plane_is_saved_to_read_back_in_its_place() {
    for (rule, ticks) in [("B3/S23", 1_000_000), ("B2/S/C30", 40), ("B3/S23;B2/S", 30), ("B013568/S01", 7)] {
        let cells = if rule.contains(';') { "A2B$2A$.A!" } else { R_PENTOMINO };
        let world = leapt(plane(&format!("#CXRLE Pos=-5000000000,-33\nx = 3, y = 3, rule = {rule}\n{cells}")), ticks);
        for format in [GridFormat::Rle, GridFormat::Mc] {
            let back = plane(&saved(&world, format).unwrap());
            assert_eq!(
                (back.plane(), back.rules(), back.is_inverted()),
                (world.plane(), world.rules(), world.is_inverted())
            );
        }
    }
    assert_eq!(saved(&leapt(plane(GLIDER), 400), GridFormat::Csv).unwrap(), "0;1;0\n0;0;1\n1;1;1\n");
}

#[test]
fn the_first_snapshot_of_a_plane_still_opens() {
    let state = snapshot::read(include_bytes!("../data/plane-1.json")).unwrap().value;
    let world = World::restore(&state).unwrap();
    assert_eq!((world.tick(), world.stat("cells"), extent(&world)), (1103, 116, (-240, -258, 501, 525)));
    assert_eq!(world.hash(), "ee1c3ac0b3662460");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_damage_to_a_file_or_a_saved_tree_breaks_its_reader(
        kind in 0..4usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b"0123456789 \n.*$wxyz_\0\x07\xff".to_vec())), 0..4),
    ) {
        let world = plane(if kind == 1 { "x = 3, y = 3, rule = /2/3\nA2B$2A$.A!" } else { R_PENTOMINO }).after(9);
        let mut file = match kind {
            0 | 1 => saved(&world, GridFormat::Mc).unwrap().into_bytes(),
            2 => b"xq4_27dee6z1w3y24".to_vec(),
            _ => world.plane().unwrap().to_bytes(),
        };
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file) = byte);
        of_grids(&file);
        if let Some(tree) = Quadtree::from_bytes(&file) {
            prop_assert_eq!(tree.extent().is_some(), tree.population() > 0);
            prop_assert_eq!(Quadtree::from_bytes(&tree.to_bytes()), Some(tree));
        }
    }
}

/// Lets Golly play a file, and returns the RLE that it saves.
fn through_golly(file: &Path, algorithm: &str, ticks: u64) -> Vec<u8> {
    let out = tempfile::Builder::new().suffix(".rle").tempfile().unwrap();
    let words = ["-a", algorithm, "-s", "/usr/share/golly/Rules/", "-m", &ticks.to_string(), "-i", &ticks.to_string()];
    let output = Command::new("bgolly").args(words).arg("-o").args([out.path(), file]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    std::fs::read(out.path()).unwrap()
}

#[test]
#[ignore = "needs Golly"]
fn gollys_patterns_and_our_files_have_the_same_future_in_both() {
    let (folder, live_cells) = (tempfile::tempdir().unwrap(), |file: &[u8]| read_grid(file).unwrap().value);
    for (name, algorithm, ticks) in [
        ("HashLife/jagged.mc", "HashLife", 2000),
        ("Life/Breeders/breeder.lif", "HashLife", 1500),
        ("Life-Like/p168-knightship.rle", "QuickLife", 333),
        ("Generations/Sawfish.rle", "Generations", 300),
        ("Larger-than-Life/Jitterbug.rle", "Larger than Life", 200),
    ] {
        let file = PathBuf::from("/usr/share/golly/Patterns").join(name);
        let wanted = live_cells(&through_golly(&file, algorithm, ticks));
        let halfway = leapt(plane(&std::fs::read_to_string(&file).unwrap()), 100);
        let has_trees = matches!(algorithm, "HashLife" | "Generations");
        for format in [GridFormat::Rle, GridFormat::Mc].into_iter().take(1 + usize::from(has_trees)) {
            std::fs::write(folder.path().join("ours"), saved(&halfway, format).unwrap()).unwrap();
            let theirs = through_golly(&folder.path().join("ours"), algorithm, ticks - 100);
            assert!(live_cells(&theirs) == wanted, "{name} as {format:?}");
        }
        let ours = saved(&leapt(halfway, ticks - 100), GridFormat::Rle).unwrap();
        assert!(live_cells(ours.as_bytes()) == wanted, "{name}");
    }
}
