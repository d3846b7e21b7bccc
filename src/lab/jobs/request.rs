//! A job as REST asks for it, turned into what the command line would have been given.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::exports::KeptExport;
use super::spec::{JobSpec, Study};
use crate::engine::declare;
use crate::formats::preset::Preset;
use crate::formats::{script, snapshot};
use crate::lab::RuleFolder;
use crate::lab::{
    Entrant, NamedExport, Plan, Sampling, Seeds, Selection, Source, SourceFile, Sweep, Tournament, spelled,
};
use crate::limits::LIMITS;
use crate::live::BENCHED_BY_HOST;
use crate::names;
use crate::refusal::{Code, Result};
use crate::sim::custom::ModelFile;
use crate::sim::{Description, Notes, Param, Params, Script, State};
use crate::timeline::Timeline;

/// Whether a job is a sweep or a tournament.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    #[default]
    Sweep,
    Tournament,
}

/// A request for a sweep or a tournament.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"preset": "pasture", "vary": {"wolf_hunger": "10:40:10"}, "seeds": 5, "ticks": 500}))]
pub struct JobRequest {
    #[serde(default)]
    kind: JobKind,
    /// Where the runs start: a preset, the text of a model's file, or a world's model, parameters and species.
    preset: Option<String>,
    source: Option<String>,
    pub world: Option<String>,
    /// A tournament's entries are those of this export: all, or `only` each student's class of one name.
    pub export: Option<u64>,
    only: Option<String>,
    /// A sweep's runs go on from the world's present tick.
    #[serde(default)]
    pub snapshot: bool,
    /// Parameters that differ from those.
    #[serde(default)]
    #[schema(value_type = Object)]
    params: Params,
    /// For each parameter a list of values, or a text as for `--vary`.
    #[serde(default)]
    #[schema(value_type = Object)]
    vary: Params,
    /// Play only so many `points` of the combinations, picked in this way.
    sample: Option<Sampling>,
    points: Option<u64>,
    /// The seeds 1 to this, or a text such as "21:40". A tournament calls them games, and takes only a number.
    #[serde(alias = "games")]
    #[schema(value_type = Option<crate::sim::params::ParamValue>)]
    seeds: Option<Value>,
    /// The most ticks in a run. A sweep must give it.
    ticks: Option<u64>,
    until: Option<String>,
    every: Option<u64>,
    /// Measures over time, such as "mean(sheep)", and the ticks of warm-up that they leave out.
    #[serde(default)]
    measures: Vec<String>,
    after: Option<u64>,
}

/// What a job takes from a preset, a model's file or a world.
pub struct JobSource {
    description: Arc<Description>,
    model_file: Option<ModelFile>,
    params: Params,
    /// Where the rule files are that its parameters name.
    rule_folder: RuleFolder,
    scripts: Vec<Script>,
    export: Option<Arc<KeptExport>>,
    state: Option<State>,
    is_board_edited: bool,
    notes: Notes,
}

const BOARD_LEFT_OUT: &str =
    "Each run starts afresh from the world's parameters, without what was drawn or loaded there.";

/// Whether the board was drawn on or loaded since the last restart, so that its parameters would not give it.
pub(crate) fn is_board_edited(timeline: &Timeline) -> bool {
    let (history, now) = (timeline.history(), timeline.now());
    let made = history.entries_after(0).rev().filter(|entry| entry.after <= now);
    let mut kinds =
        made.map(|entry| entry.label.kind.as_str()).take_while(|&kind| !matches!(kind, "restart" | "model"));
    kinds.any(|kind| matches!(kind, "cells" | "stamp" | "grid" | "agents" | "snapshot"))
}

impl JobSource {
    fn of_preset(preset: &Preset) -> Result<Self> {
        match &preset.source {
            Some(source) => Self::of_model(source.clone()),
            None => Ok(Self::new(preset.model.description(), preset.all_params())),
        }
    }

    fn of_model(source: Arc<str>) -> Result<Self> {
        let file = declare(source)?;
        let plain = Self::new(file.description(), file.description().defaults.clone());
        Ok(Self { model_file: Some(file), ..plain })
    }

    fn new(description: Arc<Description>, params: Params) -> Self {
        Self {
            description,
            model_file: None,
            params,
            rule_folder: RuleFolder::default(),
            scripts: Vec::new(),
            export: None,
            state: None,
            is_board_edited: false,
            notes: Notes::new(),
        }
    }

    /// Gives a preset's or a model's source the server's rule files.
    pub fn with_rules_from(self, rule_folder: RuleFolder) -> Self {
        Self { rule_folder, ..self }
    }

    /// Without its state, a world gives each author's latest source, whichever one its present game has.
    pub fn of_world(timeline: &Timeline, with_state: bool, rule_folder: &RuleFolder) -> Result<Self> {
        let engine = timeline.engine();
        let (members, takes_scripts) =
            (engine.world().roster().unwrap_or_default(), engine.world().description().takes_scripts);
        let is_benched = |script: &Script| {
            let why =
                members.iter().find(|member| member.name == script.name).and_then(|member| member.benched.as_ref());
            why.is_some_and(|why| why == BENCHED_BY_HOST || !timeline.is_outdated(&script.name))
        };
        let mut scripts = if takes_scripts && !with_state { timeline.latest_scripts()? } else { Vec::new() };
        // In the game's own order, on which a sweep's runs depend.
        scripts
            .sort_by_key(|script| members.iter().position(|member| member.name == script.name).unwrap_or(usize::MAX));
        let (benched, scripts): (Vec<_>, Vec<_>) = scripts.into_iter().partition(is_benched);
        Ok(Self {
            description: engine.world().description().clone(),
            model_file: engine.model_file(),
            params: engine.world().params(),
            rule_folder: rule_folder.for_world(engine.world()),
            scripts,
            export: None,
            state: with_state.then(|| engine.save()).transpose()?,
            is_board_edited: is_board_edited(timeline),
            notes: benched.iter().map(|script| format!("{} is left out. It is benched.", script.name)).collect(),
        })
    }

    /// Returns the parameters that differ from the usual ones, as they are typed.
    fn settings(&self, usual: &Params) -> Vec<(String, String)> {
        // A rule that is set alone changes the number of colors.
        let is_tied = |name: &str| name == "colors" && self.params.get("rule") != usual.get("rule");
        // A world's own rule file may be called as a preset's is.
        let is_own = |name: &str| name == "rule" && self.rule_folder.has_own();
        let differing =
            self.params.iter().filter(|(name, value)| usual.get(*name) != Some(value) || is_tied(name) || is_own(name));
        differing.map(|(name, value)| (name.clone(), spelled(value, ","))).collect()
    }
}

/// Returns a source that names a model's preset if it has one, and else holds its file.
fn source_of(model: &ModelFile) -> Source {
    if let Some(preset) = Preset::all().iter().find(|preset| preset.source.as_ref() == Some(&model.source)) {
        return Source { name: preset.name.clone(), ..Source::default() };
    }
    let name = names::nearest(model.class(), LIMITS.name_chars);
    let file = SourceFile { name: format!("{name}.js"), bytes: model.source.as_bytes().to_vec() };
    Source { name, file: Some(file), ..Source::default() }
}

/// Refuses a sweep that is too large for a job.
pub(super) fn check_size(sweep: &Sweep) -> Result<()> {
    let (combinations, most, most_rows) = (sweep.open()?.combinations(), LIMITS.plotted_points, LIMITS.job_rows);
    let rows = combinations.saturating_mul(sweep.seeds.count()).saturating_mul(sweep.rows_per_run());
    if combinations <= most && rows <= most_rows {
        return Ok(());
    }
    let detail = format!("A job has at most {most} combinations and {most_rows} rows. biotope sweep takes more.");
    Err(Code::TooLarge.because(detail))
}

fn refuse<T>(detail: &str) -> Result<T> {
    Err(Code::BadRequest.because(detail))
}

impl JobRequest {
    /// Returns the source for a request that names no world.
    pub fn own_source(&self) -> Result<JobSource> {
        match (&self.source, &self.preset) {
            _ if self.snapshot => refuse("A snapshot is taken of a world. Name one."),
            (Some(source), _) => JobSource::of_model(script::read(source.as_bytes())?.value),
            (None, None) if self.kind == JobKind::Sweep => {
                refuse("Name a preset or a world for the runs to start from, or give a model as source.")
            }
            (None, name) => JobSource::of_preset(Preset::named(name.as_deref().unwrap_or("critters"))?),
        }
    }

    /// Returns the source for a tournament of an export. Unless a preset is named, the files tell the game.
    pub fn export_source(&self, export: Arc<KeptExport>) -> Result<JobSource> {
        if self.kind != JobKind::Tournament || self.world.is_some() {
            return refuse("An export goes with \"kind\": \"tournament\", and with no world.");
        }
        let likeliest = || Selection::new(&export.contents.hand_ins, self.only.as_deref()).likeliest_game().preset();
        let preset = Preset::named(self.preset.as_deref().unwrap_or_else(|| likeliest()))?;
        Ok(JobSource { export: Some(export), ..JobSource::of_preset(preset)? })
    }

    /// Checks the request whole. `memory_cap` is the most that one run of a user's model may take.
    pub(crate) fn check(
        self,
        origin: JobSource,
        memory_cap: Option<usize>,
        admit: impl Fn(usize) -> Result<()> + Sync,
    ) -> Result<JobSpec> {
        if self.preset.is_some() && self.world.is_some() {
            return refuse("Name a preset or a world, not both.");
        }
        if self.source.is_some() && (self.preset.is_some() || self.world.is_some() || self.export.is_some()) {
            return refuse("A source goes with no preset, world or export.");
        }
        if self.only.is_some() && self.export.is_none() {
            return refuse("only picks a class from an export. Name one.");
        }
        let (study, notes) = match self.kind {
            JobKind::Sweep => {
                let mut sweep = self.sweep(&origin)?;
                sweep.source.memory_cap = origin.model_file.as_ref().and(memory_cap);
                let (plan, mut notes) = sweep.check(admit)?;
                notes.extend((origin.is_board_edited && !self.snapshot).then(|| BOARD_LEFT_OUT.to_owned()));
                (Study::Sweep(Plan { settled: Some(0), ..plan }), notes)
            }
            JobKind::Tournament => (Study::Tournament(self.tournament(&origin)?), Notes::new()),
        };
        Ok(JobSpec::new(study, self.world, [origin.notes, notes].concat()))
    }

    /// Returns the settings of `base` that the request leaves alone, and then its own.
    fn settings(&self, origin: &JobSource, mut base: Vec<(String, String)>) -> Result<Vec<(String, String)>> {
        base.retain(|(name, _)| !self.params.contains_key(name) && !self.vary.contains_key(name));
        for (name, value) in &self.params {
            base.push((name.clone(), spelled(&Param::named(name, &origin.description.params)?.check(value)?, ",")));
        }
        Ok(base)
    }

    fn source(&self, origin: &JobSource) -> Result<Source> {
        if let Some((name, state)) = self.world.clone().zip(origin.state.as_ref()) {
            let file = Some(SourceFile { name: format!("{name}-{}.json", state.tick), bytes: snapshot::write(state)? });
            return Ok(Source { name, file, set: self.settings(origin, Vec::new())?, ..Source::default() });
        }
        if let Some(file) = &origin.model_file {
            let set = self.settings(origin, origin.settings(&origin.description.defaults))?;
            return Ok(Source { set, ..source_of(file) });
        }
        let presets = Preset::all().iter().filter(|preset| preset.model == origin.description.model);
        let nearest =
            presets.min_by_key(|preset| origin.settings(&preset.all_params()).len()).expect("each model has a preset");
        let set = self.settings(origin, origin.settings(&nearest.all_params()))?;
        Ok(Source { name: nearest.name.clone(), set, scripts: origin.scripts.clone(), ..Source::default() })
    }

    fn sweep(&self, origin: &JobSource) -> Result<Sweep> {
        let Some(ticks) = self.ticks else { return refuse("Say how many ticks a run takes at most.") };
        let typed = |values: &Value| match values {
            Value::Array(values) => Vec::from_iter(values.iter().map(|value| spelled(value, "+"))).join(","),
            other => spelled(other, "+"),
        };
        let vary = self.vary.iter().map(|(name, values)| (name.clone(), typed(values))).collect();
        let seeds = self.seeds.clone().map_or(Seeds::first(1), Seeds::try_from)?;
        let (&Self { sample, points, every, after, .. }, until) = (self, self.until.clone());
        let measures = self.measures.iter().map(|name| name.trim().to_owned()).collect();
        let mut source = self.source(origin)?;
        source.gather_rules(&origin.rule_folder)?;
        let mut sweep = Sweep { source, vary, sample, points, seeds, ticks, until, every, measures, after };
        sweep.gather_rules(&origin.rule_folder)?;
        check_size(&sweep).map(|()| sweep)
    }

    fn tournament(&self, origin: &JobSource) -> Result<Tournament> {
        let preset = Tournament::preset_for(origin.description.model)?;
        let has_lists = !self.vary.is_empty() || !self.measures.is_empty();
        let has_numbers = self.every.or(self.points).or(self.after).is_some();
        if self.snapshot || has_lists || has_numbers || self.until.is_some() || self.sample.is_some() {
            return refuse("A tournament takes world or export, params, games and ticks.");
        }
        // The board grows by itself, and a user's Ant plays in place of the built-in one.
        let mut usual = JobSource { params: origin.params.clone(), ..JobSource::of_preset(preset)? };
        usual.params.retain(|name, _| name != "width" && name != "height");
        for names in usual.params.values_mut().filter_map(Value::as_array_mut) {
            names.retain(|name| !origin.scripts.iter().any(|script| *name == script.name));
        }
        let entry = |script: &Script| Entrant { file: script.file_name(), script: script.clone() };
        let Some(games) = self.seeds.as_ref().map_or(Some(LIMITS.usual_games), Value::as_u64) else {
            return refuse("games must be a whole number.");
        };
        let ticks = self.ticks.unwrap_or(LIMITS.usual_game_ticks);
        let set = self.settings(origin, usual.settings(&preset.all_params()))?;
        let mut tournament = Tournament::new(preset.name.clone(), set, games, ticks);
        tournament.entries = origin.scripts.iter().map(entry).collect();
        if let Some(export) = &origin.export {
            Selection::new(&export.contents.hand_ins, self.only.as_deref()).enter(&mut tournament)?;
            tournament.export = Some(NamedExport { file: export.name.clone(), only: self.only.clone() });
        }
        tournament.check().map(|()| tournament)
    }
}
