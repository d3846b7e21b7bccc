//! What a job is to do, as it is stored, and the command that does the same.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::script::as_whole;
use crate::lab::{NamedExport, Plan, Tournament};
use crate::sim::{ENGINE_VERSION, Notes, Script};

pub const FORMAT: u32 = 1;

/// What a job is to do, as `brief.json` holds it.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobSpec {
    pub format: u32,
    pub engine_version: u32,
    pub world: Option<String>,
    pub notes: Notes,
    pub study: Study,
}

/// A sweep or a tournament that has been checked.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "a job has one")]
pub enum Study {
    Sweep(Plan),
    Tournament(Tournament),
}

impl JobSpec {
    pub fn new(study: Study, world: Option<String>, notes: Notes) -> Self {
        Self { format: FORMAT, engine_version: ENGINE_VERSION, world, notes, study }
    }
}

impl Study {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Sweep(_) => "sweep",
            Self::Tournament(_) => "tournament",
        }
    }

    pub fn runs(&self) -> u64 {
        match self {
            Self::Sweep(plan) => plan.runs,
            Self::Tournament(tournament) => tournament.games,
        }
    }

    pub fn seeds(&self) -> u64 {
        match self {
            Self::Sweep(plan) => plan.sweep.seeds.count(),
            Self::Tournament(tournament) => tournament.games,
        }
    }

    fn scripts(&self) -> Vec<&Script> {
        match self {
            Self::Sweep(plan) => plan.sweep.source.scripts.iter().collect(),
            Self::Tournament(tournament) => tournament.entries.iter().map(|entry| &entry.script).collect(),
        }
    }

    /// The snapshot or the model that a sweep starts from.
    fn start_file(&self) -> Option<&crate::lab::SourceFile> {
        if let Self::Sweep(plan) = self { plan.sweep.source.file.as_ref() } else { None }
    }

    /// Whether the study's command reads files that the host does not have already.
    pub fn has_inputs(&self) -> bool {
        let is_of_export = matches!(self, Self::Tournament(Tournament { export: Some(_), .. }));
        !is_of_export && (self.start_file().is_some() || !self.scripts().is_empty())
    }

    /// Returns the files that the study's command reads.
    pub fn inputs(&self) -> Vec<(String, Arc<str>)> {
        let start = self.start_file().map(|file| (file.name.clone(), String::from_utf8_lossy(&file.bytes).into()));
        self.scripts().iter().map(|script| (script.file_name(), as_whole(&script.source))).chain(start).collect()
    }

    /// Returns the command that gives the same results, for a POSIX shell.
    pub fn command(&self) -> String {
        let pairs = |flag: &'static str, pairs: &[(String, String)]| {
            Vec::from_iter(pairs.iter().map(|(name, value)| (flag, format!("{name}={value}"))))
        };
        let files = |flag| Vec::from_iter(self.scripts().iter().map(|script| (flag, as_path(&script.file_name()))));
        let words = match self {
            Self::Sweep(Plan { sweep, .. }) => [
                vec![("", self.start_file().map_or(sweep.source.name.clone(), |file| as_path(&file.name)))],
                pairs("--set ", &sweep.source.set),
                files("--species "),
                pairs("--vary ", &sweep.vary),
                Vec::from_iter(sweep.sample.map(|sampling| ("--sample ", sampling.name().to_owned()))),
                Vec::from_iter(sweep.points.map(|points| ("--points ", points.to_string()))),
                vec![("--seeds ", sweep.seeds.sorted().to_string()), ("--ticks ", sweep.ticks.to_string())],
                Vec::from_iter(sweep.until.clone().map(|until| ("--until=", until))),
                Vec::from_iter(sweep.every.map(|every| ("--every ", every.to_string()))),
                Vec::from_iter(sweep.measures.iter().map(|measure| ("--measure ", measure.clone()))),
                Vec::from_iter(sweep.after.map(|after| ("--after ", after.to_string()))),
            ]
            .concat(),
            Self::Tournament(tournament @ Tournament { preset, set, export, games, ticks, .. }) => [
                export.as_ref().map_or_else(|| files(""), export_words),
                Vec::from_iter(
                    (export.is_some() || !tournament.is_of_usual_preset()).then(|| ("--preset ", preset.clone())),
                ),
                pairs("--set ", set),
                vec![("--games ", games.to_string()), ("--ticks ", ticks.to_string())],
            ]
            .concat(),
        };
        let words = words.into_iter().map(|(flag, value)| format!(" {flag}{}", quoted(&value)));
        format!("biotope {}{} --out results.csv", self.kind(), String::from_iter(words))
    }
}

fn export_words(NamedExport { file, only }: &NamedExport) -> Vec<(&'static str, String)> {
    [("", as_path(file))].into_iter().chain(only.clone().map(|only| ("--only ", only))).collect()
}

/// Spells a file's name so that it does not begin like a flag.
fn as_path(name: &str) -> String {
    if name.starts_with('-') { format!("./{name}") } else { name.to_owned() }
}

fn quoted(word: &str) -> String {
    let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "=,.:/+-_".contains(symbol);
    if word.chars().all(is_plain) { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
