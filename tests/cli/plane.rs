//! Patterns on the command line, which play on the plane unless something asks for a board.

use serde_json::{Value, json};

use crate::common::command::{biotope, folder_of, output, rows};

const R_PENTOMINO: (&str, &str) = ("r.rle", "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!");

#[test]
fn a_pattern_plays_on_the_plane_unless_something_needs_a_board() {
    let folder =
        folder_of(&[R_PENTOMINO, ("torus.rle", "x = 3, y = 1, rule = B3/S23:T9,9\n3o!"), ("a.csv", "1;1;1\n")]);
    let run =
        |words: &str| serde_json::from_str::<Value>(&output(folder.path(), &format!("run {words} --json"))).unwrap();
    let (free, walled) = (run("r.rle --ticks 1103"), run("r.rle --ticks 1103 --set border=closed"));
    assert_eq!((&free["stats"]["cells"], &free["notes"]), (&json!(116), &json!([])));
    assert_eq!(walled["stats"]["cells"], 128);
    assert!(walled["notes"][0].as_str().unwrap().contains("met the board's edge"));
    for (words, border) in [
        ("r.rle --set width=200", "closed"),
        ("r.rle --set sheep=3", "closed"),
        ("r.rle --set regrowth=0.1", "closed"),
        ("r.rle --rule B36/S23", "endless"),
        ("xq4_153", "endless"),
        ("torus.rle", "open"),
        ("torus.rle --set border=endless", "endless"),
        ("a.csv", "closed"),
        ("a.csv --set border=endless", "endless"),
    ] {
        assert_eq!(run(words)["params"]["border"], border, "{words}");
    }
    for words in ["run r.rle --set border=endless --set wolves=2", "run life --set border=endless"] {
        let (status, text) = biotope(folder.path(), words);
        assert!(status == 1 && text.contains("a bounded board"), "{text}");
    }
}

#[test]
fn every_says_which_ticks_are_looked_at() {
    let folder = folder_of(&[R_PENTOMINO]);
    let column = |words: &str, name: &str| {
        Vec::from_iter(rows(&output(folder.path(), words)).iter().map(|row| row[name].clone()))
    };
    assert_eq!(column("run r.rle --ticks 3 --stats -", "cells"), ["5", "6", "7", "9"]);
    let far = "run r.rle --ticks 2500000000000 --every 1000000000000 --stats -";
    assert_eq!(column(far, "tick"), ["0", "1000000000000", "2000000000000", "2500000000000"]);
    assert_eq!(column("run life --ticks 10 --every 5 --stats -", "tick"), ["0", "5", "10"]);
    let sweep = "sweep r.rle --ticks 9000000000000 --every 3000000000000 --until cells=116";
    assert_eq!(column(sweep, "tick"), ["0", "3000000000000"]);
}

#[test]
fn a_count_beyond_a_double_is_exact_in_json_and_csv() {
    let lines = String::from_iter((4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)));
    // One block in each 8 x 8 cells, and beside all of them one more.
    let corner =
        String::from_iter((4..=40).map(|level| format!("{level} {} 0 0 0\n", if level == 4 { 1 } else { level + 34 })));
    let folder = folder_of(&[("many.mc", &format!("[M2]\n$.**$.**$\n{lines}{corner}41 38 75 0 0\n"))]);
    let cells = ((1u128 << 76) + 4).to_string();
    for words in
        ["run many.mc --ticks 5 --json", "run many.mc --ticks 5", "run many.mc --stats -", "sweep many.mc --ticks 5"]
    {
        assert!(output(folder.path(), words).contains(&cells), "{words}");
    }
}

#[test]
fn a_run_is_saved_in_every_form_and_goes_on_from_each() {
    let folder = folder_of(&[R_PENTOMINO]);
    output(folder.path(), "run r.rle --ticks 10 --save r.gif --save r.png");
    output(folder.path(), "run r.rle --ticks 777 --save a.json --save a.mc --save a.rle --save a.cells");
    for file in ["a.json", "a.mc", "a.rle", "a.cells"] {
        assert!(output(folder.path(), &format!("run {file} --ticks 326 --json")).contains(r#""cells":116,"#), "{file}");
    }
    let (status, text) = biotope(folder.path(), "run r.rle --ticks 100000 --save a.csv");
    assert!(status == 1 && text.contains("as macrocell (.mc)"), "{text}");
}
