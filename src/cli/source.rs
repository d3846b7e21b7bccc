//! Builds the world that a command's SOURCE and its overrides describe.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::engine::{Engine, fresh_seed};
use crate::formats::preset::Preset;
use crate::formats::{Loaded, agents, grid, rule};
use crate::limits::LIMITS;
use crate::sim::{Description, Edit, Grid, Notes, Param, Params};

#[derive(clap::Args)]
pub struct Source {
    /// A preset's name, or a grid file, which is loaded into the life preset
    source: PathBuf,
    /// Equal seeds give equal runs [default: a new one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..LIMITS.seed))]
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
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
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
        let mut notes = Notes::new();
        let (preset, cells) = self.preset_or_grid()?;
        let seed = self.seed.unwrap_or_else(fresh_seed);

        let mut overrides = Vec::from_iter(cells.as_ref().map(|cells| Edit::resize(cells.value.size())));
        overrides.extend(self.rule(&mut notes)?);
        overrides.push(self.params(&Engine::start(preset, &[], seed)?.describe())?);
        let mut engine = Engine::start(preset, &overrides, seed)?;

        if let Some(cells) = cells {
            let size = engine.shape().size();
            load(&mut engine, cells.map(|cells| Edit::LoadGrid(cells.resized(size))), &self.source, &mut notes)?;
        }
        if let Some(path) = &self.agents {
            let agents = agents::read(&read(path)?, engine.describe().columns).with_context(|| shown(path))?;
            load(&mut engine, agents.map(|agents| Edit::PlaceAgents { agents, replace: true }), path, &mut notes)?;
        }
        Ok(Started { name: preset.name.clone(), engine, notes })
    }

    fn preset_or_grid(&self) -> Result<(&'static Preset, Option<Loaded<Grid>>)> {
        let path = &self.source;
        match Preset::named(&path.to_string_lossy()) {
            Ok(preset) => Ok((preset, None)),
            Err(unknown) if !looks_like_a_file(path) => Err(anyhow!("{unknown} Or name a grid file.")),
            Err(_) => Ok((Preset::named("life")?, Some(grid::read(&read(path)?).with_context(|| shown(path))?))),
        }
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

fn load(engine: &mut Engine, file: Loaded<Edit>, path: &Path, notes: &mut Notes) -> Result<()> {
    let applied = engine.apply(&file.value).map_err(|refusal| file.lines.locate(refusal));
    notes.extend(file.notes.into_iter().chain(applied.with_context(|| shown(path))?));
    Ok(())
}

/// No preset or rule has a dot in it, so with one, a missing file is the likelier mistake.
fn looks_like_a_file(path: &Path) -> bool {
    path.exists() || path.extension().is_some()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let cannot = || format!("cannot read {}", path.display());
    let most = LIMITS.file_bytes as u64;
    let file = File::open(path).with_context(cannot)?;
    let mut bytes = Vec::new();
    // A pipe has no length, so the reading itself is limited too.
    let length = match file.metadata().with_context(cannot)?.len() {
        length if length > most => length,
        _ => file.take(most + 1).read_to_end(&mut bytes).with_context(cannot)? as u64,
    };
    ensure!(length <= most, "{} is larger than {} MiB, the most that a file may be", path.display(), most >> 20);
    Ok(bytes)
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}
