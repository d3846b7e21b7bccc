//! Where a world starts from: a preset or a file, and what overrides it.

use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::RuleFolder;
use crate::engine::{Engine, declare, fresh_seed};
use crate::formats::grid::{self, GridFile};
use crate::formats::kind::{FileKind, TextFile};
use crate::formats::paths::is_source;
use crate::formats::preset::Preset;
use crate::formats::{Loaded, agents, script, snapshot};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::sim::custom::ModelFile;
use crate::sim::life::{NEED_BOUNDS, Rules};
use crate::sim::{Description, Edit, Footprint, Grid, Notes, Param, Params, Position, Quadtree, Script, State};

/// What a world starts from. It holds its files, so that it means the same on another machine and after a restart. Jobs
/// store it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Source {
    /// The name of the preset, or of a file's world.
    pub name: String,
    /// A model, a snapshot, a grid or a pattern.
    pub file: Option<SourceFile>,
    pub rule: Option<Rules>,
    /// The rule files that its pattern or its parameters name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rule_files: Vec<Rules>,
    /// Parameters, as they are typed.
    pub set: Vec<(String, String)>,
    pub agents: Option<SourceFile>,
    pub scripts: Vec<Script>,
    /// The most memory that a user's model may take, on a server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_cap: Option<usize>,
}

/// A file that a source holds, with its name for errors.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "StoredFile", into = "StoredFile")]
pub struct SourceFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A [`SourceFile`] as it is stored: as text where it is that, so that a study file can be read, and else in Base64.
#[derive(Serialize, Deserialize)]
struct StoredFile {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<String>,
}

/// A world that has just been started, with notes on what was assumed.
pub struct Started {
    pub engine: Engine,
    pub notes: Notes,
}

/// The preset or the parsed file that a source starts from, before any override.
enum Base {
    Preset(&'static Preset),
    Model(ModelFile),
    Cells(Loaded<GridFile>),
    Snapshot(Loaded<State>),
}

/// A source that has been read once, and can start any number of worlds.
pub struct Starter {
    source: Source,
    base: Base,
    pub description: Arc<Description>,
    /// The base's own parameters, and below, those that the source sets.
    pub usual: Params,
    pub set: Params,
}

impl Source {
    /// Takes from a folder the rule files that its pattern and its parameters name.
    pub fn gather_rules(&mut self, folder: &RuleFolder) -> Result<()> {
        let set = self.set.iter().rfind(|(name, _)| name == "rule").map(|(_, rule)| rule.clone());
        // A file that is no pattern is refused later, if it is nothing else either.
        let file = self.file.as_ref().filter(|_| folder.is_given() && self.rule.is_none() && set.is_none());
        let of_pattern = file.and_then(|file| Some(grid::read(&file.bytes).ok()?.value.rule_name()?.to_owned()));
        set.or(of_pattern).map_or(Ok(()), |name| self.gather_rule(&name, folder))
    }

    /// Takes the rule file of this name from a folder, unless it has one already.
    pub(super) fn gather_rule(&mut self, name: &str, folder: &RuleFolder) -> Result<()> {
        if self.rule_file(name).is_none() {
            self.rule_files.extend(folder.find(name)?);
        }
        Ok(())
    }

    fn rule_file(&self, name: &str) -> Option<&Rules> {
        self.rule.iter().chain(&self.rule_files).find(|rules| rules.is_file_called(name))
    }

    pub fn open(mut self) -> Result<Starter> {
        let mut base = match &mut self.file {
            None => Base::of_preset(Preset::named(&self.name)?)?,
            Some(SourceFile { name, bytes }) => {
                Base::of_file(name, &std::mem::take(bytes)).map_err(|why| why.within(name))?
            }
        };
        if let Base::Snapshot(state) = &base {
            // The file that a world was saved with comes before any other of its name.
            self.rule_files.splice(..0, state.value.contents.rule_file.clone());
        }
        if let Base::Cells(Loaded { value: cells, .. }) = &mut base {
            if let Some(rules) = cells.rule_name().and_then(|name| self.rule_file(name)) {
                cells.set_rule(rules.clone());
            }
            self.name = "life".to_owned();
        }
        let (description, usual) = match &base {
            Base::Preset(preset) => (preset.model.description(), preset.all_params()),
            Base::Model(file) => (file.description(), file.description().defaults.clone()),
            Base::Cells(_) => Preset::named("life").map(|life| (life.model.description(), life.all_params()))?,
            Base::Snapshot(state) => (state.value.description(), state.value.params.clone()),
        };
        let parse =
            |(name, text): &(String, String)| Ok((name.clone(), Param::named(name, &description.params)?.parse(text)?));
        Ok(Starter { set: self.set.iter().map(parse).collect::<Result<_>>()?, source: self, base, description, usual })
    }
}

impl Base {
    fn of_preset(preset: &'static Preset) -> Result<Self> {
        preset.source.clone().map_or(Ok(Self::Preset(preset)), |source| declare(source).map(Self::Model))
    }

    fn of_file(name: &str, bytes: &[u8]) -> Result<Self> {
        let file = TextFile::decode(bytes, LIMITS.file_bytes)?;
        match file.value.kind {
            Some(FileKind::Snapshot) => {
                drop(file);
                snapshot::read(bytes).map(Self::Snapshot)
            }
            kind if kind == Some(FileKind::Model) || is_source(Path::new(name)) => {
                declare(script::read(bytes)?.value).map(Self::Model)
            }
            _ => grid::read_decoded(file, LIMITS.any_file).map(Self::Cells),
        }
    }
}

impl Starter {
    /// Starts a world. With no seed, a snapshot keeps its own, and anything else gets a new one.
    pub fn start(&self, seed: Option<u64>, varied: &Params) -> Result<Started> {
        let params = self.set.clone().into_iter().chain(varied.clone()).collect();
        let mut started = match &self.base {
            Base::Preset(preset) => self.start_preset(preset, Vec::new(), seed, params)?,
            Base::Model(file) => self.start_model(file, seed, &params)?,
            Base::Cells(cells) => self.start_cells(cells, seed, params)?,
            Base::Snapshot(state) => self.start_snapshot(state, seed, params)?,
        };
        if let Some(file) = &self.source.agents {
            started.place(&file.bytes).map_err(|why| why.within(&file.name))?;
        }
        let about_rule = started.engine.world().note_on_rule();
        started.notes.extend(about_rule.filter(|note| !started.notes.contains(note)));
        Ok(started)
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub(super) fn params_with(&self, varied: &Params) -> Params {
        [&self.usual, &self.set, varied].into_iter().flat_map(Params::clone).collect()
    }

    /// Returns a world's footprint, before its memory is taken.
    pub fn footprint(&self, varied: &Params) -> Footprint {
        let params = self.params_with(varied);
        let scripts = self.source.scripts.len() as u64;
        match &self.base {
            Base::Snapshot(state) => Footprint::of_state(&state.value, &params),
            Base::Model(file) => Footprint::of_model(file, &params),
            _ => Footprint::at_start(self.description.model, &params, scripts),
        }
    }

    /// Whether the base is a snapshot. Its start lies behind it, so parameters of the start do nothing.
    pub fn is_under_way(&self) -> bool {
        matches!(self.base, Base::Snapshot(_))
    }

    /// The name of the file that it starts from, or else of the preset.
    pub fn file_name(&self) -> &str {
        self.source.file.as_ref().map_or(self.name(), |file| &file.name)
    }

    fn overrides(&self, params: Params) -> impl Iterator<Item = Edit> {
        let named = params.get("rule").and_then(|name| self.source.rule_file(name.as_str()?));
        let rule = named.or(self.source.rule.as_ref()).cloned().map(Edit::LoadRules);
        rule.into_iter().chain([Edit::SetParams(params)]).chain(self.source.scripts.iter().cloned().map(Edit::Enter))
    }

    /// Starts a preset. `edits` are what a file says, and come before the overrides.
    fn start_preset(
        &self,
        preset: &Preset,
        mut edits: Vec<Edit>,
        seed: Option<u64>,
        params: Params,
    ) -> Result<Started> {
        let seed = seed.unwrap_or_else(fresh_seed);
        edits.extend(self.overrides(params));
        match Engine::start(preset, &edits, seed) {
            Err(why) if why.code == Code::DoesNotFit && self.source.agents.is_some() => {
                let note = "The starting counts do not fit, and were set to 0: --agents replaces them anyway.";
                let counts = self.description.params.iter().filter(|param| param.is_starting_count());
                edits.push(Edit::SetParams(counts.map(|param| (param.name.clone(), 0.into())).collect()));
                Ok(Started { engine: Engine::start(preset, &edits, seed)?, notes: vec![note.to_owned()] })
            }
            started => Ok(Started { engine: started?, notes: Notes::new() }),
        }
    }

    fn start_model(&self, file: &ModelFile, seed: Option<u64>, params: &Params) -> Result<Started> {
        let started = Engine::start_model(file, params, seed.unwrap_or_else(fresh_seed), self.source.memory_cap);
        let mut engine = started.map_err(|why| why.within(self.file_name()))?;
        // It is refused, in the words for any world without a rule.
        self.source.rule.clone().map(|rule| engine.apply(&Edit::LoadRules(rule))).transpose()?;
        Ok(Started { engine, notes: Notes::new() })
    }

    fn start_cells(&self, cells: &Loaded<GridFile>, seed: Option<u64>, mut params: Params) -> Result<Started> {
        let (life, name) = (Preset::named("life")?, self.file_name());
        let has_own_rule = self.source.rule.is_some() || params.contains_key("rule");
        // The preset starts with a random field, which needs a board.
        let is_asked_for = params.get("border").is_some_and(|border| border == "endless");
        if is_asked_for {
            params.shift_remove("border");
        }
        let needs_board = self.source.agents.is_some()
            || ["border", "width", "height"].iter().chain(&NEED_BOUNDS).any(|name| params.contains_key(*name));
        let has_board = !matches!(&cells.value, GridFile::Pattern(pattern) if pattern.border().is_none());
        let is_endless = is_asked_for || !needs_board && !has_board;
        let settings = settings_in(&cells.value, life, has_own_rule, is_endless).map_err(|why| why.within(name))?;
        let mut started = self.start_preset(life, vec![settings], seed, params)?;
        let is_endless = is_asked_for || is_endless && started.engine.world().rules()?.check_endless().is_ok();
        started.lay(cells, is_endless).map_err(|why| why.within(name))?;
        Ok(started)
    }

    fn start_snapshot(&self, saved: &Loaded<State>, seed: Option<u64>, params: Params) -> Result<Started> {
        let (mut state, mut notes) = (saved.value.clone(), saved.notes.clone());
        if let Some(seed) = seed.filter(|&seed| seed != state.seed) {
            notes.push(format!("The snapshot's seed is {}. From its tick on, seed {seed} takes over.", state.seed));
            state.reseed(seed);
        }
        let mut engine = Engine::open(&state).map_err(|why| why.within(self.file_name()))?;
        engine.memory_cap = self.source.memory_cap;
        for edit in self.overrides(params) {
            notes.extend(engine.apply(&edit)?);
        }
        Ok(Started { engine, notes })
    }
}

/// Returns the size, the border and the rule that a file gives, as an edit. A rule that is overridden need not be one
/// of ours.
fn settings_in(cells: &GridFile, life: &Preset, has_own_rule: bool, is_endless: bool) -> Result<Edit> {
    let pattern = match cells {
        GridFile::Grid(grid) => return Ok(Edit::resize(grid.size())),
        GridFile::Pattern(pattern) => pattern,
    };
    let rules = pattern.rule.clone().filter(|_| !has_own_rule).transpose()?;
    let params = life.all_params();
    let usual = ["width", "height"].map(|side| params[side].as_u64().unwrap_or(1) as u32).into();
    let size = if is_endless && pattern.suits_the_plane() { usual } else { pattern.size_from(usual) };
    Ok(Edit::LoadPattern { grid: Grid::new(size), rules, border: pattern.border() })
}

impl Started {
    fn lay(&mut self, cells: &Loaded<GridFile>, is_endless: bool) -> Result<()> {
        let (shape, rules) = (self.engine.world().shape(), Some(self.engine.world().rules()?));
        let edit = match &cells.value {
            GridFile::Grid(grid) if is_endless => Edit::LoadPlane {
                cells: Quadtree::from_grid(grid, Position::default()).into(),
                rules,
                is_inverted: false,
            },
            GridFile::Grid(grid) => Edit::LoadGrid(grid.resized(shape.size())),
            GridFile::Pattern(pattern) if is_endless => pattern.on_the_plane(rules),
            GridFile::Pattern(pattern) => Edit::LoadPattern {
                grid: pattern.lay_out(shape.size())?,
                rules,
                border: pattern.border().and(Some(shape.border)),
            },
        };
        self.load(&edit, cells)
    }

    fn place(&mut self, file: &[u8]) -> Result<()> {
        let (description, cells) = (self.engine.world().description(), self.engine.world().shape().cells());
        let agents = agents::read(file, &description.attributes, description.most_agents(cells))?;
        let file = agents.map(|agents| Edit::PlaceAgents { agents, replace: true });
        self.load(&file.value, &file)
    }

    fn load<T>(&mut self, edit: &Edit, file: &Loaded<T>) -> Result<()> {
        let notes = self.engine.apply(edit).map_err(|refusal| file.lines.locate(refusal))?;
        self.notes.extend(file.notes.iter().cloned().chain(notes));
        Ok(())
    }
}

impl From<SourceFile> for StoredFile {
    fn from(SourceFile { name, bytes }: SourceFile) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) => Self { name, text: Some(text), bytes: None },
            Err(other) => Self { name, text: None, bytes: Some(BASE64_STANDARD.encode(other.as_bytes())) },
        }
    }
}

impl TryFrom<StoredFile> for SourceFile {
    type Error = base64::DecodeError;

    fn try_from(StoredFile { name, text, bytes }: StoredFile) -> std::result::Result<Self, Self::Error> {
        let bytes = text.map_or_else(|| BASE64_STANDARD.decode(bytes.unwrap_or_default()), |text| Ok(text.into()))?;
        Ok(Self { name, bytes })
    }
}
