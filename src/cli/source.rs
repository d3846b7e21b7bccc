//! Builds the world that a command's SOURCE and its overrides describe.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::files::read;
use super::scripts::read_script;
use crate::engine::{Engine, fresh_seed, try_out};
use crate::formats::grid::Cells;
use crate::formats::kind::Kind;
use crate::formats::preset::Preset;
use crate::formats::{Loaded, agents, grid, rule, snapshot};
use crate::limits::LIMITS;
use crate::refusal::Code;
use crate::script::{Depth, Trial};
use crate::sim::{Description, Edit, Grid, Notes, Param, Params};

#[derive(clap::Args)]
pub struct Source {
    /// A preset's name, a snapshot, or a grid or pattern file, which is loaded into the life preset
    source: PathBuf,
    /// Equal seeds give equal runs [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LIMITS.exact_number))]
    seed: Option<u64>,
    /// Set a parameter; give a list with commas
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Life's rule: a rule file, or a rule such as B36/S23
    #[arg(long, value_name = "FILE|RULE")]
    rule: Option<PathBuf>,
    /// Replace the agents with those in a file
    #[arg(long, value_name = "FILE")]
    agents: Option<PathBuf>,
    /// Add a critter that is written in JavaScript. The file's name is the species'
    #[arg(long, value_name = "FILE.js")]
    species: Vec<PathBuf>,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in width=200")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub struct Started {
    pub name: String,
    pub engine: Engine,
    pub notes: Notes,
}

impl Source {
    pub fn start(&self) -> Result<Started> {
        let path = &self.source;
        let mut started = match Preset::named(&path.to_string_lossy()) {
            Ok(preset) => self.start_preset(preset, Vec::new())?,
            Err(unknown) if !looks_like_a_file(path) => bail!("{unknown} Or name a snapshot or a grid file."),
            Err(_) => match read(path)? {
                bytes
                    if Kind::of_file(&bytes, LIMITS.file_bytes).with_context(|| shown(path))?
                        == Some(Kind::Snapshot) =>
                {
                    self.start_snapshot(&bytes)?
                }
                bytes => self.start_grid(&bytes)?,
            },
        };
        if let Some(path) = &self.agents {
            let (columns, cells) = (started.engine.describe().columns, started.engine.shape().cells());
            let agents = agents::read(&read(path)?, columns, cells).with_context(|| shown(path))?;
            started.load(agents.map(|agents| Edit::PlaceAgents { agents, replace: true }), path)?;
        }
        let about_rule = started.engine.rules().ok().and_then(|rules| rules.note());
        started.notes.extend(about_rule.filter(|note| !started.notes.contains(note)));
        Ok(started)
    }

    /// `overrides` are what a file says, and come before those of the flags.
    fn start_preset(&self, preset: &Preset, mut overrides: Vec<Edit>) -> Result<Started> {
        let (seed, mut notes) = (self.seed.unwrap_or_else(fresh_seed), Notes::new());
        let world = Engine::start(preset, &[], seed)?.describe();
        overrides.extend(self.overrides(&world, &mut notes)?);
        let engine = match Engine::start(preset, &overrides, seed) {
            Err(why) if why.code == Code::DoesNotFit && self.agents.is_some() => {
                notes.push(
                    "The starting counts do not fit, and were set to 0: --agents replaces them anyway.".to_owned(),
                );
                let counts = world.params.iter().filter(|param| param.is_starting_count());
                overrides.push(Edit::SetParams(counts.map(|param| (param.name.to_owned(), 0.into())).collect()));
                Engine::start(preset, &overrides, seed)?
            }
            started => started?,
        };
        Ok(Started { name: preset.name.clone(), engine, notes })
    }

    fn start_grid(&self, bytes: &[u8]) -> Result<Started> {
        let (path, life) = (&self.source, Preset::named("life")?);
        let Loaded { value: cells, notes, lines } = grid::read(bytes).with_context(|| shown(path))?;
        let mut started = self.start_preset(life, self.settings_in(&cells, life).with_context(|| shown(path))?)?;
        let size = started.engine.shape().size();
        let edit = match cells {
            Cells::Grid(grid) => Edit::LoadGrid(if grid.size() == size { grid } else { grid.resized(size) }),
            Cells::Pattern(pattern) => {
                let (grid, rules) = (pattern.lay_out(size).with_context(|| shown(path))?, started.engine.rules()?);
                Edit::LoadPattern { grid, rules: Some(rules), border: None }
            }
        };
        started.load(Loaded { value: edit, notes, lines }, path)?;
        Ok(started)
    }

    /// The size, the border and the rule that a file gives. A rule that a flag overrides need not be one of ours.
    fn settings_in(&self, cells: &Cells, life: &Preset) -> crate::refusal::Result<Vec<Edit>> {
        let pattern = match cells {
            Cells::Grid(grid) => return Ok(vec![Edit::resize(grid.size())]),
            Cells::Pattern(pattern) => pattern,
        };
        let size = pattern.size_from(Engine::start(life, &[], 0)?.shape().size());
        let is_overridden = self.rule.is_some() || self.set.iter().any(|(name, _)| name == "rule");
        let rules = pattern.rule.clone().filter(|_| !is_overridden).transpose()?;
        Ok(vec![Edit::LoadPattern { grid: Grid::new(size), rules, border: pattern.border() }])
    }

    fn start_snapshot(&self, bytes: &[u8]) -> Result<Started> {
        let path = &self.source;
        let Loaded { value: mut state, mut notes, .. } = snapshot::read(bytes).with_context(|| shown(path))?;
        if let Some(seed) = self.seed.filter(|&seed| seed != state.seed) {
            notes.push(format!("The snapshot's seed is {}. From its tick on, seed {seed} takes over.", state.seed));
            state.reseed(seed);
        }
        let mut engine = Engine::open(&state).with_context(|| shown(path))?;
        for edit in self.overrides(&engine.describe(), &mut notes)? {
            engine.apply(&edit)?;
        }
        Ok(Started { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), engine, notes })
    }

    fn overrides(&self, world: &Description, notes: &mut Notes) -> Result<Vec<Edit>> {
        Ok(self.rule(notes)?.into_iter().chain([self.params(world)?]).chain(self.entries(notes)?).collect())
    }

    /// Each has passed its trial, as an upload must.
    fn entries(&self, notes: &mut Notes) -> Result<Vec<Edit>> {
        let (mut entries, mut names) = (Vec::new(), BTreeSet::new());
        for path in &self.species {
            let Loaded { value: script, notes: assumed, .. } = read_script(path).with_context(|| shown(path))?;
            ensure!(
                names.insert(script.name.to_lowercase()),
                "two files would be the species {}. Rename one",
                script.name
            );
            let trial = Trial { script: script.clone(), depth: Depth::Quick, course: None };
            let warnings =
                try_out(trial).with_context(|| shown(path))?.warnings.into_iter().map(|warning| warning.to_string());
            notes.extend(assumed.into_iter().chain(warnings).map(|note| format!("{}: {note}", shown(path))));
            entries.push(Edit::Enter(script));
        }
        Ok(entries)
    }

    fn rule(&self, notes: &mut Notes) -> Result<Option<Edit>> {
        let Some(given) = &self.rule else { return Ok(None) };
        let rules = if looks_like_a_file(given) {
            let loaded = rule::read(&read(given)?).with_context(|| shown(given))?;
            notes.extend(loaded.notes);
            loaded.value
        } else {
            given.to_string_lossy().parse()?
        };
        Ok(Some(Edit::LoadRules(rules)))
    }

    fn params(&self, world: &Description) -> Result<Edit> {
        let mut params = Params::new();
        for (name, text) in &self.set {
            params.insert(name.clone(), Param::named(name, world.params)?.parse(text)?);
        }
        Ok(Edit::SetParams(params))
    }
}

impl Started {
    fn load(&mut self, file: Loaded<Edit>, path: &Path) -> Result<()> {
        let applied = self.engine.apply(&file.value).map_err(|refusal| file.lines.locate(refusal));
        self.notes.extend(file.notes.into_iter().chain(applied.with_context(|| shown(path))?));
        Ok(())
    }
}

/// No preset or rule has a dot in it, so with one, a missing file is the likelier mistake.
fn looks_like_a_file(path: &Path) -> bool {
    path.exists() || path.extension().is_some()
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}
