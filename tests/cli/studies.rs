//! Studies: their file, going on from their rows, measures over time, traces, samples and figures.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::command::{biotope, folder_of, output, rows};
use crate::common::{POND, husky};

const SMALL: &str = "pasture --set width=24 --set height=24 --set sheep=30 --set wolves=6";

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn refusal(folder: &TempDir, words: &str) -> String {
    let (status, said) = biotope(folder.path(), words);
    assert_eq!(status, 1, "{words}: {said}");
    said
}

fn number(row: &BTreeMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn a_study_file_alone_repeats_its_rows_and_each_run() {
    let folder = folder_of(&[("Pond.js", POND), ("glider.rle", "x = 3, y = 3\nbo$2bo$3o!")]);
    output(folder.path(), "run nature --ticks 4 --save half.json");
    for words in [
        &format!("{SMALL} --vary wolf_hunger=3,30 --until wolves=0 --measure mean(sheep) --after 2 --every 4"),
        &format!("{SMALL} --vary regrowth=0:0.1 --vary border=open,closed --sample lhs --points 3"),
        "Pond.js",
        "half.json",
        "glider.rle --vary rule=B3/S23,B36/S23",
    ] {
        output(folder.path(), &format!("sweep {words} --seeds 4:5 --ticks 9 --out out.csv"));
        let elsewhere = folder_of(&[("out.study.json", &read(&folder, "out.study.json"))]);
        assert_eq!(output(elsewhere.path(), "sweep out.study.json"), read(&folder, "out.csv"), "{words}");
        let last = rows(&read(&folder, "out.csv")).pop().unwrap();
        let replay = output(elsewhere.path(), &format!("run out.study.json --run {} --json", last["run"]));
        assert_eq!(serde_json::from_str::<Value>(&replay).unwrap()["hash"], last["hash"], "{words}");
    }
}

#[test]
fn a_study_whose_species_was_broken_by_an_edit_is_refused() {
    let folder = folder_of(&[("Idle.js", &husky("moves = 0;"))]);
    output(folder.path(), "sweep critters --species Idle.js --seeds 2 --ticks 3 --out rows.csv");
    assert_eq!(output(folder.path(), "sweep rows.study.json"), read(&folder, "rows.csv"));
    fs::write(folder.path().join("edited.json"), read(&folder, "rows.study.json").replace("= 0;", "= = 0;")).unwrap();
    for words in ["sweep edited.json", "run edited.json --run 1"] {
        let said = refusal(&folder, words);
        assert!(said.contains("Idle") && said.contains("SyntaxError"), "{said}");
    }
}

#[test]
fn a_study_file_has_every_parameter_and_follows_an_edit() {
    let folder = folder_of(&[]);
    output(folder.path(), &format!("sweep {SMALL} --vary wolf_hunger=3,30 --ticks 9 --out out.csv"));
    let mut study: Value = serde_json::from_str(&read(&folder, "out.study.json")).unwrap();
    assert_eq!((&study["params"]["width"], &study["params"]["rule"]), (&json!(24), &json!("B3/S23")));
    study["params"]["sheep_hunger"] = json!(2);
    fs::write(folder.path().join("edited.json"), study.to_string()).unwrap();
    let direct =
        output(folder.path(), &format!("sweep {SMALL} --set sheep_hunger=2 --vary wolf_hunger=3,30 --ticks 9"));
    assert_eq!(rows(&output(folder.path(), "sweep edited.json")), rows(&direct));

    study["tiks"] = json!(5);
    fs::write(folder.path().join("edited.json"), study.to_string()).unwrap();
    assert!(refusal(&folder, "sweep edited.json").contains("no field tiks"));
    assert!(refusal(&folder, "run out.study.json --run 3").contains("1 to 2"));
    assert!(refusal(&folder, "run out.study.json").contains("--run"));
    assert!(refusal(&folder, "run out.study.json --run 1 --save out.study.json").contains("cannot write"));
    fs::write(folder.path().join("edited.json"), "").unwrap();
    assert!(refusal(&folder, "sweep edited.json").contains("edited.json: line 1"));
}

#[test]
fn a_released_study_file_gives_its_rows() {
    let stored = |name| fs::read_to_string(format!("tests/data/{name}")).unwrap();
    let folder = folder_of(&[("study.json", &stored("study-1.json"))]);
    assert_eq!(output(folder.path(), "sweep study.json"), stored("study-1.csv"));
}

#[test]
fn added_seeds_give_the_bytes_of_an_unbroken_sweep() {
    let (folder, sweep) = (folder_of(&[]), format!("sweep {SMALL} --vary wolf_hunger=3,30 --ticks 9 --every 4"));
    let table = output(folder.path(), &format!("{sweep} --seeds 6 --out whole.csv"));
    output(folder.path(), &format!("{sweep} --seeds 3:4 --out out.csv --resume"));
    output(folder.path(), &format!("{sweep} --seeds 1:3 --out out.csv --resume"));
    assert_eq!(output(folder.path(), "sweep out.study.json --seeds 5:6 --out out.csv --resume"), table);
    assert_eq!(read(&folder, "out.csv"), read(&folder, "whole.csv"));
    assert_eq!(read(&folder, "out.study.json"), read(&folder, "whole.study.json"));

    let said = refusal(&folder, &format!("{} --out out.csv --resume", sweep.replace("--ticks 9", "--ticks 8")));
    assert!(said.contains("whose ticks differs"), "{said}");
    assert_eq!(read(&folder, "out.csv"), read(&folder, "whole.csv"));
}

#[cfg(unix)]
#[test]
fn a_killed_sweep_has_even_seeds_and_goes_on_from_its_last_whole_run() {
    use crate::common::command::command;
    use crate::common::server::eventually;

    let (folder, sweep) = (folder_of(&[]), format!("sweep {SMALL} --vary wolf_hunger=3,9,30 --ticks 20 --every 10"));
    let (part, study_part) = (folder.path().join("out.csv.part"), folder.path().join("out.study.json.part"));
    let mut endless = command(folder.path(), &format!("{sweep} --seeds 100000000 --out out.csv")).spawn().unwrap();
    eventually("there are rows", || fs::read_to_string(&part).is_ok_and(|rows| rows.lines().count() > 40));
    endless.kill().and_then(|()| endless.wait()).unwrap();

    // As if it had been a sweep of six seeds, cut in the middle of a row of its eleventh run.
    let study = fs::read_to_string(&study_part).unwrap();
    fs::write(&study_part, study.replace("100000000", "6")).unwrap();
    let renumbered = |line: &str| match line.split_once(',').map(|(run, rest)| (run.parse::<u64>(), rest)) {
        Some((Ok(run), rest)) => format!("{},{rest}\n", run / 100_000_000 * 6 + run % 100_000_000),
        _ => format!("{line}\n"),
    };
    let kept = String::from_iter(fs::read_to_string(&part).unwrap().lines().take(33).map(renumbered));
    let ends = Vec::from_iter(rows(&kept).into_iter().filter(|row| !row["stopped"].is_empty()));
    assert_eq!(String::from_iter(ends.iter().map(|row| &*row["seed"])), "1112223334");
    fs::write(&part, &kept[..kept.len() - 9]).unwrap();

    let (status, said) = biotope(folder.path(), &format!("{sweep} --seeds 6 --out out.csv --resume"));
    assert!(status == 0 && said.contains("10 of the 18 runs"), "{said}");
    assert_eq!(read(&folder, "out.csv"), output(folder.path(), &format!("{sweep} --seeds 6")));
    assert!(!part.exists() && !study_part.exists());
}

#[test]
fn conditions_join_and_and_binds_first() {
    let folder = folder_of(&[]);
    let end = |condition: &str| {
        let csv = output(folder.path(), &format!("sweep {SMALL} --ticks 40 --until '{condition}'"));
        number(&rows(&csv)[0], "tick")
    };
    assert_eq!(end("sheep<0 or wolves<0"), 40.0);
    assert_eq!(end("sheep>0 and wolves<0"), 40.0);
    assert!(end("wolves<0 and sheep<0 or sheep>0") < 2.0);
}

#[test]
fn measures_over_time_are_those_of_the_ticks_after_the_warm_up() {
    let folder = folder_of(&[]);
    output(folder.path(), &format!("run {SMALL} --seed 1 --ticks 30 --stats stats.csv"));
    let stats = rows(&read(&folder, "stats.csv"));
    let sheep = Vec::from_iter(stats[11..].iter().map(|row| number(row, "sheep")));
    let mean = sheep.iter().sum::<f64>() / 20.0;
    let least = sheep.iter().copied().fold(f64::MAX, f64::min);
    let first = format!("first(sheep={least})");
    let wanted = [
        ("mean(sheep)", mean),
        ("sd(sheep)", (sheep.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / 19.0).sqrt()),
        ("min(sheep)", least),
        ("max(sheep)", sheep.iter().copied().fold(0.0, f64::max)),
        (&first, 11.0 + sheep.iter().position(|&count| count == least).unwrap() as f64),
    ];
    let names = wanted.map(|(name, _)| name).join(",");
    let csv = output(folder.path(), &format!("sweep {SMALL} --ticks 30 --after 10 --measure {names},first(sheep<0)"));
    assert!(csv.lines().next().unwrap().ends_with(&format!("{names},first(sheep<0)")), "{csv}");
    for (name, value) in wanted {
        assert!((number(&rows(&csv)[0], name) - value).abs() < 1e-9, "{name} is not {value}: {csv}");
    }
    assert_eq!(rows(&csv)[0]["first(sheep<0)"], "");
}

#[test]
fn a_trace_has_every_agent_and_each_childs_parent() {
    let family = "class Cell extends Agent { step() { this.spawn(new Cell()); } }
      class Family extends Model {
        static board = { width: 4, height: 4 };
        static species = [Cell];
        setup() { this.add(new Cell()); }
      }";
    let folder = folder_of(&[("Family.js", family)]);
    for (source, counted) in [(SMALL, &["sheep", "wolves"][..]), ("nature", &["herbivores"]), ("Family.js", &["Cell"])]
    {
        output(folder.path(), &format!("run {source} --ticks 60 --seed 1 --stats stats.csv --trace trace.csv"));
        let trace = rows(&read(&folder, "trace.csv"));
        for stats in rows(&read(&folder, "stats.csv")) {
            let present = trace.iter().filter(|row| row["tick"] == stats["tick"] && row["species"] != "plant");
            assert_eq!(
                present.count() as f64,
                counted.iter().map(|stat| number(&stats, stat)).sum::<f64>(),
                "{source}"
            );
        }
        let mut seen = BTreeMap::new();
        for row in &trace {
            let is_child = !seen.contains_key(&row["id"]) && !row["parent"].is_empty();
            assert!(!is_child || seen.get(&row["parent"]) == Some(&&row["species"]), "{source}: {row:?}");
            seen.insert(&row["id"], &row["species"]);
        }
        assert!(trace.iter().any(|row| !row["parent"].is_empty()), "{source} has no births");
    }
}

#[test]
fn a_sample_spreads_its_points_and_ranks_what_matters() {
    let model = "class Sum extends Model {
        static params = { small: { value: 0.5, min: 0, max: 1 }, idle: { value: 0.5, min: 0, max: 1 },
                          large: { value: 0.5, min: 0, max: 1 } };
        stats() { return { total: this.params.small - 3 * this.params.large }; }
      }";
    let folder = folder_of(&[("Sum.js", model)]);
    for kind in ["lhs", "sobol"] {
        let sweep = "sweep Sum.js --vary small=0:1 --vary idle=0:1 --vary large=0:1 --ticks 1 --measure total";
        let table = output(folder.path(), &format!("{sweep} --sample {kind} --points 64 --out out.csv"));
        for name in ["param.small", "param.idle", "param.large"] {
            let strata = rows(&read(&folder, "out.csv")).into_iter().map(|row| (number(&row, name) * 64.0) as u32);
            assert_eq!(BTreeSet::from_iter(strata), BTreeSet::from_iter(0..64), "{kind}: {name}");
        }
        let line_of = |name| table.lines().position(|line| line.trim_start().starts_with(name)).unwrap();
        assert!(line_of("large") < line_of("small") && line_of("large") < line_of("idle"), "{table}");
        assert!(table.lines().nth(line_of("large")).unwrap().contains("falls"), "{table}");
    }
}

#[test]
fn figures_say_what_they_show() {
    let (folder, sweep) = (folder_of(&[]), format!("sweep {SMALL} --seeds 3 --ticks 6 --measure sheep --out out.csv"));
    output(folder.path(), &format!("{sweep} --vary wolf_hunger=3,9 --every 2 --plot a.png --plot-time b.svg"));
    let png = png::Decoder::new(std::io::Cursor::new(fs::read(folder.path().join("a.png")).unwrap()));
    assert_eq!(png.read_info().unwrap().info().width, 1680);
    for words in ["n = 3", "Bands: 95% confidence intervals", "<polygon", "wolf_hunger"] {
        assert!(read(&folder, "b.svg").contains(words), "{words}");
    }
    let three = "--vary wolf_hunger=3,9 --vary sheep_hunger=3,9 --vary border=open,closed";
    output(folder.path(), &format!("{sweep} {three} --plot c.svg"));
    assert!(["border = open", "border = closed"].iter().all(|panel| read(&folder, "c.svg").contains(panel)));
}

#[test]
fn a_study_that_cannot_be_is_refused_with_the_cause() {
    let folder = folder_of(&[]);
    for (words, cause) in [
        ("--measure mean(shep)", "Did you mean sheep"),
        ("--measure median(sheep)", "median"),
        ("--measure first(sheep)", "condition"),
        ("--after 2", "Name one"),
        ("--after 5 --measure mean(sheep)", "none of the 5"),
        ("--vary regrowth=0:1", "step"),
        ("--sample lhs --points 4", "vary"),
        ("--vary wolves=1,2 --plot plot.pdf", ".svg or .png"),
        ("--plot-time plot.svg", "every"),
        ("--until 'sheep=0 or'", "condition"),
    ] {
        let said = refusal(&folder, &format!("sweep pasture --ticks 5 --out out.csv {words}"));
        assert!(said.to_lowercase().contains(&cause.to_lowercase()), "{words}: {said}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0, "{words}");
    }
}
