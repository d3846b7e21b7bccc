//! Reads a command's SOURCE and the files that override it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::rules::RuleFolderArgs;
use crate::cli::io::files::{is_dash, read, shown};
use crate::cli::io::hand_ins;
use crate::engine::try_out;
use crate::formats::pattern::is_apgcode;
use crate::formats::preset::Preset;
use crate::formats::rule;
use crate::grading::export::{SpeciesFile, distinct_names};
use crate::lab::{RuleFolder, Source, SourceFile, StudyFile, Sweep};
use crate::script::{Game, Trial, TrialDepth};
use crate::sim::life::Rules;
use crate::sim::{Notes, Script};

// The arguments that say what a world starts from.
#[derive(clap::Args)]
pub struct SourceArgs {
    /// A preset's name, a model in JavaScript, a snapshot, a study file, or a grid, a pattern file or an apgcode, which is loaded into the life preset
    source: PathBuf,
    /// Set a parameter; give a list with commas
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Life's rule: a rule file, or a rule such as B36/S23
    #[arg(long, value_name = "FILE|RULE")]
    rule: Option<PathBuf>,
    #[command(flatten)]
    pub rules: RuleFolderArgs,
    /// Replace the agents with those in a file
    #[arg(long, value_name = "FILE")]
    agents: Option<PathBuf>,
    /// Add a critter in Java or JavaScript, or all that are in a folder or a zip file
    #[arg(long, value_name = "FILE|DIR|ZIP")]
    species: Vec<PathBuf>,
}

/// Parses `NAME=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in width=200")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl SourceArgs {
    pub fn read(&self) -> Result<(Source, Notes)> {
        let (path, mut notes) = (&self.source, Notes::new());
        let (name, file) = match self.preset() {
            Some(Ok(preset)) => (preset.name.clone(), None),
            _ if self.is_apgcode() => {
                (shown(path), Some(SourceFile { name: shown(path), bytes: shown(path).into_bytes() }))
            }
            Some(Err(unknown)) if !is_dash(path) && !path.exists() => {
                bail!("{unknown} Or name a model, a snapshot or a grid file.")
            }
            _ => (path.file_stem().unwrap_or_default().to_string_lossy().into(), Some(file(path)?)),
        };
        let folder = self.rules.open()?;
        let rule = self.rule(&folder, &mut notes)?;
        let agents = self.agents.as_deref().map(self::file).transpose()?;
        let mut source = Source { name, file, rule, set: self.set.clone(), agents, ..Source::default() };
        source.gather_rules(&folder)?;
        if !self.species.is_empty() {
            let game = Game::of_model(source.clone().open()?.description.model)?;
            source.scripts = self.scripts(game, &mut notes)?;
        }
        Ok((source, notes))
    }

    /// Returns the sweep that the source describes, if it is a study file. `source` is what [`Self::read`] gave.
    pub fn study_in(&self, source: &Source, notes: &mut Notes) -> Result<Option<Sweep>> {
        let Some(file) = &source.file else { return Ok(None) };
        let Some(study) = StudyFile::read(&file.bytes).with_context(|| file.name.clone())? else { return Ok(None) };
        let is_plain = self.set.is_empty() && self.rule.is_none() && self.agents.is_none() && self.species.is_empty();
        ensure!(is_plain, "a study file has its own parameters, rule, agents and species. Change them in a copy of it");
        let loaded = study.into_sweep().with_context(|| file.name.clone())?;
        notes.extend(loaded.notes);
        Ok(Some(loaded.value))
    }

    /// Looks the source up among the presets, unless it has an extension. Then it is surely a file.
    fn preset(&self) -> Option<crate::refusal::Result<&'static Preset>> {
        self.source.extension().is_none().then(|| Preset::named(&self.source.to_string_lossy()))
    }

    fn is_apgcode(&self) -> bool {
        is_apgcode(&self.source.to_string_lossy()) && !self.source.exists()
    }

    /// Returns the model, snapshot, grid or pattern file that the world starts from, or `None` for a preset.
    pub fn start_file(&self) -> Option<&Path> {
        self.preset().is_none_or(|preset| preset.is_err()).then_some(&self.source)
    }

    /// Returns every file that the source reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let overrides = self.rule.iter().chain(&self.agents).chain(&self.species).cloned();
        self.start_file().map(Path::to_owned).into_iter().chain(overrides).collect()
    }

    /// Reads the species. Each must pass its trial, as an upload must.
    fn scripts(&self, game: Game, notes: &mut Notes) -> Result<Vec<Script>> {
        let files = hand_ins::all_species(&self.species, notes)?;
        self.refuse_namesakes(&files)?;
        let mut scripts = Vec::new();
        for (file, name) in files.iter().zip(distinct_names(&files, BTreeSet::new())) {
            let (path, assumed) = (&file.path, file.notes(&name));
            let script = Script { name, ..file.script().with_context(|| shown(path))? };
            let trial = Trial { script: script.clone(), game, depth: TrialDepth::Repeatable, course: None };
            let warnings =
                try_out(trial).with_context(|| shown(path))?.warnings.into_iter().map(|warning| warning.to_string());
            notes.extend(assumed.into_iter().chain(warnings).map(|note| format!("{}: {note}", shown(path))));
            scripts.push(script);
        }
        Ok(scripts)
    }

    /// Refuses two files that were named one by one, and whose names are those of one species.
    fn refuse_namesakes(&self, files: &[SpeciesFile]) -> Result<()> {
        let mut names = BTreeSet::new();
        for file in files.iter().filter(|file| !file.is_named_after_class && self.species.contains(&file.path)) {
            ensure!(names.insert(file.name.to_lowercase()), "two files would be the species {}. Rename one", file.name);
        }
        Ok(())
    }

    fn rule(&self, folder: &RuleFolder, notes: &mut Notes) -> Result<Option<Rules>> {
        let Some(given) = &self.rule else { return Ok(None) };
        let text = given.to_string_lossy();
        // The two dots of a span in Larger than Life begin no extension.
        let is_larger = text.contains(',') && text.contains("..") && !given.exists();
        let rules = if looks_like_a_file(given) && !is_larger {
            let loaded = rule::read(&read(given)?).with_context(|| shown(given))?;
            notes.extend(loaded.notes);
            loaded.value
        } else {
            folder.find(&text)?.map_or_else(|| text.parse(), Ok)?
        };
        Ok(Some(rules))
    }
}

fn file(path: &Path) -> Result<SourceFile> {
    Ok(SourceFile { name: shown(path), bytes: read(path)? })
}

/// Whether an argument is meant as a file. No preset or B/S rule has a dot in it, so with one, a missing file is the
/// likelier mistake.
fn looks_like_a_file(path: &Path) -> bool {
    is_dash(path) || path.exists() || path.extension().is_some()
}
