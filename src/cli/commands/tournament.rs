//! `biotope tournament`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;

use crate::cli::args::executor::ExecutorArgs;
use crate::cli::args::source::assignment;
use crate::cli::io::draft::write_rows;
use crate::cli::io::files::is_dash;
use crate::cli::io::hand_ins;
use crate::cli::io::outputs::{Output, check_outputs};
use crate::cli::io::progress::Progress;
use crate::cli::io::terminal::{aligned, print, show, tell_notes};
use crate::grading::export::HandIn;
use crate::lab::{LeftOut, Selection, Standing, Standings, Tournament, TournamentState};
use crate::limits::LIMITS;
use crate::sim::Notes;

/// How many species are shown under the progress bar.
const LEADERS: usize = 10;

// The arguments of `biotope tournament`.
#[derive(clap::Args)]
#[group(id = "tournament")]
pub struct Args {
    /// Critters in Java or JavaScript, or folders or zip files of them
    #[arg(required = true, value_name = "FILE|DIR|ZIP")]
    paths: Vec<PathBuf>,
    /// Enter only each student's class of this name, such as Husky, under the student's name
    #[arg(long, value_name = "CLASS")]
    only: Option<String>,
    /// The game and its rules, such as infection-b [default: critters or infection, whichever most files are for]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Play the seeds 1 to N
    #[arg(long, value_name = "N", default_value_t = LIMITS.usual_games, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// How long a game is
    #[arg(long, value_name = "N", default_value_t = LIMITS.usual_game_ticks)]
    ticks: u64,
    /// Set a parameter. With species= no built-in one takes part
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Write the standings, with who killed whom
    #[arg(long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    #[command(flatten)]
    executor: ExecutorArgs,
}

pub fn main(args: &Args) -> Result<()> {
    let hand_ins = hand_ins(args)?;
    let files = hand_ins.iter().flat_map(|hand_in| &hand_in.species);
    let inputs = Vec::from_iter(files.map(|file| &file.path).chain(&args.paths).cloned());
    check_outputs(args.out.as_deref().map(Output::of_rows), &inputs)?;
    let selection = Selection::new(&hand_ins, args.only.as_deref());
    let preset = args.preset.clone().unwrap_or_else(|| selection.likeliest_game().preset().to_owned());
    let mut tournament = Tournament::new(preset, args.set.clone(), args.games, args.ticks);
    selection.enter(&mut tournament)?;
    tournament.check()?;
    let threads = args.executor.threads()?;
    let mut state = threads.0.install(|| tournament.try_entries())?;

    let (execution, mut progress) = (args.executor.begin(threads)?, Progress::new(args.games, "games"));
    write_rows(args.out.as_deref(), io::sink(), |out| {
        let tournament = &tournament;
        let tell = move |state: &TournamentState| {
            progress.show(state.games());
            progress.show_below(|| leaders(&tournament.standings(state)));
        };
        let played = tournament.play(&mut state, &*execution.executor, &execution.interrupt.stop, tell);
        let left_out = tournament.standings(&state).left_out.into_iter();
        tell_notes(left_out.map(|one| format!("{} is left out. {}", one.species, one.why)).chain(state.notes()));
        let games = state.games();
        if games > 0 {
            report(args, tournament, &state, out)?;
        }
        played?;
        ensure!(games > 0, "stopped before the first game had ended");
        ensure!(games == args.games, "stopped after {games} of {} games. The standings are of those", args.games);
        Ok(())
    })
}

/// Writes the standings so far, and shows their table.
fn report(args: &Args, tournament: &Tournament, state: &TournamentState, out: &mut dyn Write) -> Result<()> {
    let (standings, games) = (tournament.standings(state), state.games());
    let (csv, is_piped) = (standings.to_csv(&tournament.entries), args.out.is_none() && !io::stdout().is_terminal());
    out.write_all(csv.as_bytes())?;
    out.flush()?;
    is_piped.then(|| print(csv.trim_end_matches('\n'))).transpose()?;
    let settings = tournament.sweep(state)?.source.set.into_iter().map(|(name, value)| format!(", {name}={value}"));
    show(
        &format!("{games} games of {} ticks{}\n{}", args.ticks, String::from_iter(settings), table(&standings)),
        is_piped || args.out.as_deref().is_some_and(is_dash),
    )
}

fn hand_ins(args: &Args) -> Result<Vec<HandIn>> {
    for path in &args.paths {
        ensure!(path.exists() || is_dash(path), "there is no file or folder at {}", path.display());
    }
    let mut notes = Notes::new();
    hand_ins::read(&args.paths, &mut notes).inspect(|_| tell_notes(notes))
}

/// Returns the top of the table.
fn leaders(standings: &Standings) -> String {
    Vec::from_iter(table(standings).lines().take(1 + standings.ranking.len().min(LEADERS))).join("\n")
}

fn table(standings: &Standings) -> String {
    let row = |one: &Standing| {
        let unsure = if one.best_rank < one.worst_rank {
            format!(" ({}–{})", one.best_rank, one.worst_rank)
        } else {
            String::new()
        };
        let prey = one.killed.iter().max_by(|one, other| one.1.total_cmp(other.1));
        let prey = prey.map(|(victim, kills)| format!("{victim} {kills:.1}")).unwrap_or_default();
        let start = [format!("{}{unsure}", one.rank), one.species.clone(), one.score.to_string(), one.wins.to_string()];
        start
            .into_iter()
            .chain([one.alive, one.kills, one.food].map(|mean| format!("{mean:.1}")))
            .chain([prey])
            .collect()
    };
    let head = ["rank", "species", "score", "wins", "alive", "kills", "food", "killed most"].map(String::from).to_vec();
    let name_only = |one: &LeftOut| [vec!["–".to_owned(), one.species.clone()], vec![String::new(); 6]].concat();
    let rows = [head].into_iter().chain(standings.ranking.iter().map(row));
    let text = aligned(&Vec::from_iter(rows.chain(standings.left_out.iter().map(name_only))), 2);
    let lines = Vec::from_iter(text.lines());
    // A reason is too long for a column of numbers, so these rows get columns of their own.
    let (ranked, left_out) = lines.split_at(1 + standings.ranking.len());
    let reasons =
        left_out.iter().zip(&standings.left_out).map(|(start, one)| vec![(*start).to_owned(), one.why.clone()]);
    let reasons = aligned(&Vec::from_iter(reasons), 2);
    let lines = String::from_iter(ranked.iter().copied().chain(reasons.lines()).map(|line| format!("{line}\n")));
    lines + "Means of a game, with 95% intervals. In brackets: ranks that these games cannot tell apart."
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::Estimate;

    fn standings(species: usize) -> Standings {
        let standing = |rank: usize| Standing {
            rank,
            species: format!("Husky{rank}"),
            score: Estimate { mean: 100.0 - rank as f64, low: None, high: None },
            best_rank: rank,
            worst_rank: rank,
            wins: 0,
            alive: 0.0,
            kills: 0.0,
            food: 0.0,
            killed: Default::default(),
        };
        let left_out = vec![LeftOut { species: "Late".to_owned(), file: String::new(), why: "No file.".to_owned() }];
        Standings { ranking: (1..=species).map(standing).collect(), games: Vec::new(), left_out }
    }

    #[test]
    fn the_leaders_are_the_heading_and_at_most_ten_who_play() {
        let second_words =
            |text: String| Vec::from_iter(text.lines().map(|line| line.split_whitespace().nth(1).unwrap().to_owned()));
        assert_eq!(second_words(leaders(&standings(2))), ["species", "Husky1", "Husky2"]);
        assert_eq!(second_words(leaders(&standings(120)))[9..], ["Husky9", "Husky10"]);
    }
}
