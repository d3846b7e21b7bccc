//! Games between users' species.
//!
//! A benched species is free prey for whoever stands nearest, and benching may differ between machines. So it is
//! taken out and the games begin again: the result is exactly that of a tournament which it never entered.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::executor::Executor;
use super::plan::{Plan, Run, Sweep};
use super::seeds::Seeds;
use super::source::Source;
use super::standings::{LeftOut, Scoreboard, Standings};
use crate::engine::try_out;
use crate::formats::preset::Preset;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::script::{Game, Trial, TrialDepth};
use crate::sim::{ModelName, Notes, Script};

/// A tournament as it is asked for: its entrants, its parameters and its games. Jobs store it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tournament {
    /// The preset that the games start from. A job that names none is of the classic game.
    #[serde(default = "classic_preset")]
    pub preset: String,
    /// Parameters, as they are typed.
    pub set: Vec<(String, String)>,
    pub entries: Vec<Entrant>,
    /// The students who have no entry, and the files that could not be read.
    #[serde(default)]
    pub absent: Vec<LeftOut>,
    /// Where a job's entries came from, if that was an export.
    #[serde(default)]
    pub export: Option<NamedExport>,
    pub games: u64,
    pub ticks: u64,
}

/// An export as a command names it.
#[derive(Clone, Serialize, Deserialize)]
pub struct NamedExport {
    pub file: String,
    pub only: Option<String>,
}

fn classic_preset() -> String {
    Game::Classic.preset().to_owned()
}

/// A species in a tournament, with the name of its file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub script: Script,
    pub file: String,
}

/// How far a tournament has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TournamentState {
    /// Who is out, and why.
    pub left_out: BTreeMap<String, String>,
    errors: BTreeMap<String, String>,
    table: Scoreboard,
}

impl Tournament {
    /// Makes one that has no entries yet.
    pub fn new(preset: String, set: Vec<(String, String)>, games: u64, ticks: u64) -> Self {
        Self { preset, set, entries: Vec::new(), absent: Vec::new(), export: None, games, ticks }
    }

    /// Returns the preset that a tournament in a world of this model starts from.
    pub fn preset_for(model: ModelName) -> Result<&'static Preset> {
        let no_game = |_| Code::NotInModel.because("Only a world of Critters or Infection has a tournament.");
        Preset::named(Game::of_model(model).map_err(no_game)?.preset())
    }

    /// Whether it has the preset that a tournament gets when neither a flag nor its files say otherwise.
    pub fn is_of_usual_preset(&self) -> bool {
        self.preset == classic_preset()
    }

    /// Checks all that can be checked without running a script.
    pub fn check(&self) -> Result<()> {
        let (entries, games) = (LIMITS.scripts, LIMITS.tournament_games);
        if self.entries.len() > entries || self.games > games {
            let detail = format!("A tournament has at most {entries} entries and {games} games.");
            return Err(Code::TooLarge.because(detail));
        }
        let mut sweep = self.sweep(&TournamentState::default())?;
        sweep.source.scripts.clear();
        sweep.check(|_| Ok(())).map(drop)
    }

    /// Tries each entry on the present pool, and returns a state that leaves out those that could not be uploaded.
    pub fn try_entries(&self) -> Result<TournamentState> {
        let game = Game::of_model(Preset::named(&self.preset)?.model)?;
        let try_one = |Entrant { script, .. }: &Entrant| match try_out(Trial {
            script: script.clone(),
            game,
            depth: TrialDepth::Repeatable,
            course: None,
        }) {
            Err(why) if why.code == Code::Unavailable => Some(Err(why)),
            Err(why) => Some(Ok((script.name.clone(), why.to_string()))),
            Ok(_) => None,
        };
        Ok(TournamentState {
            left_out: self.entries.par_iter().filter_map(try_one).collect::<Result<_>>()?,
            ..TournamentState::default()
        })
    }

    /// Returns the games as a sweep, with those who are still in, in the order of their names.
    pub fn sweep(&self, state: &TournamentState) -> Result<Sweep> {
        let mut scripts = Vec::from_iter(self.entries.iter().map(|entry| entry.script.clone()));
        scripts.retain(|script| !state.left_out.contains_key(&script.name));
        scripts.sort_by(|one, other| one.name.cmp(&other.name));
        let mut source = Source { name: self.preset.clone(), set: self.set.clone(), scripts, ..Source::default() };
        source.set.extend(board_for(&source)?);
        Ok(Sweep::new(source, Seeds::first(self.games)?, self.ticks))
    }

    /// Plays the games that `state` still lacks. `report` is called after each game.
    pub fn play(
        &self,
        state: &mut TournamentState,
        executor: &dyn Executor,
        stop: &CancellationToken,
        mut report: impl FnMut(&TournamentState) + Send,
    ) -> Result<()> {
        while state.games() < self.games && !stop.is_cancelled() {
            self.check_that_somebody_plays(state)?;
            let plan = Plan { counts_kills: true, ..self.sweep(state)?.check(|_| Ok(()))?.0 };
            if state.games() == 0 {
                state.table = Scoreboard::new(&plan)?;
            }
            let round = stop.child_token();
            executor.play(&plan, state.games(), &round, &mut |game| {
                if !state.add(&plan, game) {
                    round.cancel();
                }
                report(state);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Refuses to rank only the built-in species, unless nobody else was meant to play.
    fn check_that_somebody_plays(&self, state: &TournamentState) -> Result<()> {
        let is_out = |entry: &Entrant| state.left_out.contains_key(&entry.script.name);
        if self.entries.len() + self.absent.len() > 0 && self.entries.iter().all(is_out) {
            return Err(Code::BadScript.because("Nobody's entry can play, so there is no tournament."));
        }
        Ok(())
    }

    pub fn standings(&self, state: &TournamentState) -> Standings {
        let out = |Entrant { script, file }: &Entrant| {
            state.left_out.get(&script.name).map(|why| LeftOut::new(&script.name, file, why))
        };
        let mut left_out = Vec::from_iter(self.entries.iter().filter_map(out).chain(self.absent.iter().cloned()));
        left_out.sort_by_cached_key(|one| one.species.to_lowercase());
        Standings { left_out, ..state.table.standings() }
    }
}

/// Returns the settings for the usual board, or for one of its shape with as much room for each critter. There are none
/// if a side is set.
fn board_for(source: &Source) -> Result<Vec<(String, String)>> {
    let starter = source.clone().open()?;
    if starter.set.contains_key("width") || starter.set.contains_key("height") {
        return Ok(Vec::new());
    }
    let param = |name: &str| starter.set.get(name).unwrap_or(&starter.usual[name]);
    let whole = |name: &str| param(name).as_u64().unwrap_or(0);
    let count = |list: &Value| list.as_array().map_or(0, Vec::len) as u64;
    let critters = whole("per_species") * (count(param("species")) + source.scripts.len() as u64);
    let usual_critters = starter.usual["per_species"].as_u64().unwrap_or(0) * count(&starter.usual["species"]);
    let scale = (critters as f64 / usual_critters as f64).sqrt().max(1.0);
    let side = |name: &str| (whole(name) as f64 * scale).round().min(LIMITS.critters_side.into());
    Ok(["width", "height"].map(|name| (name.to_owned(), side(name).to_string())).into())
}

impl TournamentState {
    pub fn games(&self) -> u64 {
        self.table.games()
    }

    /// Adds a game. Returns false if a species was benched in it, so that the games must begin again.
    fn add(&mut self, plan: &Plan, game: Run) -> bool {
        let number = self.games() + 1;
        if game.benched.is_empty() {
            self.table.add(plan, &game);
            for (name, error) in game.errors {
                self.errors.entry(name).or_insert(error);
            }
            return true;
        }
        self.left_out
            .extend(game.benched.into_iter().map(|(name, why)| (name, format!("Benched in game {number}: {why}"))));
        (self.table, self.errors) = Default::default();
        false
    }

    /// Tells who plays with errors.
    pub fn notes(&self) -> Notes {
        self.errors.iter().map(|(name, error)| format!("{name} plays with errors. {}", capitalized(error))).collect()
    }
}

pub(super) fn capitalized(text: &str) -> String {
    text.strip_prefix("line ").map_or_else(|| text.to_owned(), |rest| format!("Line {rest}"))
}
