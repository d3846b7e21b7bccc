//! `biotope sweep`: its rows, its tables, its refusals, and stopping it.

use std::process::Stdio;

use serde_json::Value;

use crate::common::command::{biotope, command, folder_of, output, rows};
use crate::common::server::{eventually, signal};

fn column(csv: &str, name: &str) -> Vec<String> {
    rows(csv).into_iter().map(|row| row[name].clone()).collect()
}

#[test]
fn each_row_is_the_run_that_it_names_on_any_number_of_threads() {
    let folder = folder_of(&[]);
    let sweep = "sweep pasture --set width=30 --set height=30 --vary wolf_hunger=4,40 --vary regrowth=0.01:0.03:0.01 \
                 --seeds 3 --ticks 60 --until wolves=0";
    let csv = output(folder.path(), &format!("{sweep} --threads 1"));
    assert_eq!(csv, output(folder.path(), &format!("{sweep} --threads 7")));
    let header =
        "run,seed,param.wolf_hunger,param.regrowth,tick,stopped,cells,sheep,wolves,hash,param.width,param.height";
    assert_eq!(csv.lines().next(), Some(header));
    assert_eq!(column(&csv, "run"), Vec::from_iter((1..=18).map(|run| run.to_string())));
    assert_eq!(column(&csv, "param.regrowth")[2..7], ["0.01", "0.02", "0.02", "0.02", "0.03"]);
    for row in rows(&csv) {
        let [seed, tick, hunger, regrowth] =
            ["seed", "tick", "param.wolf_hunger", "param.regrowth"].map(|name| &row[name]);
        let run = format!(
            "run pasture --set width=30 --set height=30 --set wolf_hunger={hunger} --set regrowth={regrowth} \
             --seed {seed} --ticks {tick} --json"
        );
        let alone: Value = serde_json::from_str(&output(folder.path(), &run)).unwrap();
        assert_eq!(alone["hash"], row["hash"]);
        assert_eq!(row["stopped"], if row["wolves"] == "0" { "until" } else { "ticks" });
    }
}

#[test]
fn rules_and_lists_vary_and_a_missing_stat_is_blank() {
    let folder = folder_of(&[]);
    let rules = output(folder.path(), "sweep life --vary rule=B3/S23,B/S --ticks 1");
    assert_eq!(column(&rules, "param.rule"), ["B3/S23", "B/S"]);
    assert_eq!(column(&rules, "cells")[1], "0");
    let lists = output(folder.path(), "sweep critters --vary species=Ant,Ant+Bird --ticks 0");
    assert_eq!(column(&lists, "param.species"), ["Ant", "Ant+Bird"]);
    assert_eq!(column(&lists, "Bird.alive"), ["", "25"]);
}

#[test]
fn a_snapshot_goes_on_from_its_tick_with_rows_on_the_way() {
    let folder = folder_of(&[]);
    output(folder.path(), "run nature --seed 2 --ticks 10 --save half.json");
    let csv = output(folder.path(), "sweep half.json --seeds 2 --ticks 25 --every 10");
    assert_eq!(column(&csv, "tick"), ["10", "20", "30", "35", "10", "20", "30", "35"]);
    assert_eq!(column(&csv, "stopped")[..4], ["", "", "", "ticks"]);
    let unbroken = output(folder.path(), "run nature --seed 2 --ticks 35");
    let hashes = column(&csv, "hash");
    assert!(unbroken.contains(&hashes[7]) && !unbroken.contains(&hashes[3]));
}

#[test]
fn everything_is_checked_before_the_first_run() {
    let folder = folder_of(&[("kept.csv", "kept")]);
    output(folder.path(), "run nature --save half.json");
    for (words, cause) in [
        ("nature --vary herbivors=1,2", "Did you mean herbivores"),
        ("nature --vary herbivores=5,100000", "With herbivores=100000"),
        ("nature --vary plant_growth=0:99:1", "plant_growth must be"),
        ("nature --vary herbivores=5:1:1", "does not lead"),
        ("nature --vary herbivores=1:5:0.5", "whole number"),
        ("nature --vary herbivores=1 --vary herbivores=2", "twice"),
        ("nature --vary herbivores=1 --set herbivores=2", "both set and varied"),
        ("life --vary rule=B3/S23,B9", "With rule=B9"),
        ("nature --until wolves=0", "wolves"),
        ("nature --seeds 2000000000", "at most"),
        ("nature --plot plot.svg", "one to three varied"),
        ("nature --vary herbivores=1 --plot nowhere/plot.svg", "no folder"),
        ("nature --measure wolves", "no measure"),
        ("half.json --vary herbivores=1,2", "has started already"),
    ] {
        let (status, said) = biotope(folder.path(), &format!("sweep {words} --ticks 5 --out kept.csv"));
        assert!(status == 1 && said.contains(cause), "{words}: {said}");
        assert_eq!(std::fs::read_to_string(folder.path().join("kept.csv")).unwrap(), "kept");
    }
}

#[test]
fn the_table_has_students_interval_and_the_plots_name_their_axes() {
    let folder = folder_of(&[]);
    let sweep = "sweep life --vary density=0.2,0.4 --seeds 5 --ticks 3 --out rows.csv --plot plot.svg";
    let (table, read) =
        (output(folder.path(), sweep), |name| std::fs::read_to_string(folder.path().join(name)).unwrap());
    let cells =
        Vec::from_iter(column(&read("rows.csv"), "cells")[..5].iter().map(|count| count.parse::<f64>().unwrap()));
    let mean = cells.iter().sum::<f64>() / 5.0;
    let reach = 2.776_445 * (cells.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / 4.0 / 5.0).sqrt();
    assert!(table.contains(&format!("{mean:.1} ±{reach:.1}")), "{table}");
    assert!(read("plot.svg").contains("density") && read("plot.svg").contains("<circle"));
    output(folder.path(), &format!("{sweep} --vary border=open,closed"));
    assert!(read("plot.svg").contains("closed") && !read("plot.svg").contains("<circle"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_whole_rows_and_says_how_many() {
    let folder = folder_of(&[]);
    let read = || std::fs::read_to_string(folder.path().join("rows.csv.part")).unwrap_or_default();
    let words = "sweep nature --seeds 100000000 --ticks 20 --out rows.csv";
    let sweep = command(folder.path(), words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("there are rows", || read().lines().count() > 5);
    signal(sweep.id(), "INT");
    let (ended, runs) = (sweep.wait_with_output().unwrap(), rows(&read()).len());
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ended.stdout).contains(&format!("Means over {runs} seeds")));
    assert!(String::from_utf8_lossy(&ended.stderr).contains(&format!("stopped after {runs} of 100000000 runs")));
    assert_eq!(read(), output(folder.path(), &format!("sweep nature --seeds {runs} --ticks 20")));
}

#[test]
fn two_varied_parameters_give_a_table_for_each_measure() {
    let words = "sweep pasture --vary sheep=1,2 --vary wolves=1,2 --ticks 1 --measure sheep,wolves --out a.csv";
    let tables = output(folder_of(&[]).path(), words);
    assert!(tables.contains("Values of sheep") && tables.contains("Values of wolves"), "{tables}");
}
