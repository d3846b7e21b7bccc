//! The study file, which lies beside a sweep's rows and has all that it takes to get them again.
//!
//! Users store these, so every format that was released must go on loading.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::axis::spelled;
use super::plan::{Plan, Sweep};
use super::source::SourceFile;
use crate::engine::try_out;
use crate::formats::kind::FileKind;
use crate::formats::preset::Preset;
use crate::formats::{Loaded, text};
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};
use crate::script::{Game, Trial, TrialDepth};
use crate::sim::{ENGINE_VERSION, Params};

const FORMAT: u32 = 1;

/// A sweep with every parameter of its runs, and the versions that played it.
#[derive(Clone, Serialize, Deserialize)]
pub struct StudyFile {
    study_format: u32,
    biotope_version: String,
    pub engine_version: u32,
    /// The parameters that are not varied, as the first run has them.
    params: Params,
    /// While the rows are unfinished: [`Plan::settled`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled: Option<u64>,
    #[serde(flatten)]
    pub sweep: Sweep,
}

impl StudyFile {
    /// Describes a plan. A model of the library is put in whole, since a later release may change it.
    pub fn of(plan: &Plan) -> Result<Self> {
        let mut sweep = plan.sweep.clone();
        sweep.source.memory_cap = None;
        let model = Preset::named(&sweep.source.name).ok().and_then(|preset| preset.source.as_ref());
        if let (None, Some(model)) = (&sweep.source.file, model) {
            let name = format!("{}.js", sweep.source.name);
            sweep.source.file = Some(SourceFile { name, bytes: model.as_bytes().to_vec() });
        }
        Ok(Self {
            study_format: FORMAT,
            biotope_version: env!("CARGO_PKG_VERSION").to_owned(),
            engine_version: ENGINE_VERSION,
            params: fixed_params(&sweep)?,
            settled: plan.settled,
            sweep,
        })
    }

    /// The same study, as it stands beside rows that are whole and in order.
    pub fn finished(mut self) -> Self {
        (self.settled, self.sweep.seeds) = (None, self.sweep.seeds.sorted());
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format!("{:#}\n", json!(self)).into_bytes()
    }

    /// Reads a file, or returns `None` if it is not meant as a study.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>> {
        if FileKind::of_file(bytes, LIMITS.file_bytes).ok().flatten() != Some(FileKind::Study) {
            return Ok(None);
        }
        let damaged = |why: serde_json::Error| {
            let refusal = Code::BadFile.because(format!("The study file is damaged: {:.200}.", why.to_string()));
            if why.line() > 0 { refusal.on_line(why.line() as u64) } else { refusal }
        };
        let document: Value = serde_json::from_str(&text::decode(bytes)?.value).map_err(damaged)?;
        if document["study_format"].as_u64() > Some(FORMAT.into()) {
            return Err(Code::BadFile.because("The study file is from a newer biotope. Update biotope."));
        }
        let study = Self::deserialize(&document).map_err(damaged)?;
        let is_known = |field: &String| json!(study).get(field).is_some() || document[field].is_null();
        match document.as_object().into_iter().flat_map(Params::keys).find(|field| !is_known(field)) {
            Some(field) => Err(Code::BadFile.because(format!("A study file has no field {field:.60}."))),
            None => Ok(Some(study)),
        }
    }

    /// Returns the sweep to play. A parameter is set if the file has another value than the source gives, as it does
    /// after it was edited, or after a preset has changed.
    pub fn into_sweep(self) -> Result<Loaded<Sweep>> {
        check_scripts(&self.sweep)?;
        let (present, mut loaded) = (fixed_params(&self.sweep)?, Loaded::plain(self.sweep));
        let spell = |value: &Value| spelled(value, ",");
        for (name, value) in
            self.params.iter().filter(|(name, value)| present.get(*name).map(spell) != Some(spell(value)))
        {
            loaded.value.source.set.retain(|(set, _)| set != name);
            loaded.value.source.set.push((name.clone(), spell(value)));
        }
        if self.engine_version != ENGINE_VERSION {
            loaded.notes.push(format!(
                "The study was played by engine version {}, and this is {ENGINE_VERSION}. Its rows may differ.",
                self.engine_version
            ));
        }
        Ok(loaded)
    }

    /// Names a field in which two studies differ, other than their seeds. Then one cannot go on from the other.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let [one, other] = [self, other].map(|study| {
            let mut fields = json!(study);
            // The same file may be named from another folder.
            for file in ["/source/file/name", "/source/agents/name"] {
                fields.pointer_mut(file).map(Value::take);
            }
            fields
        });
        let is_compared = |field: &&String| !matches!(field.as_str(), "seeds" | "settled" | "biotope_version");
        one.as_object()?.keys().filter(is_compared).find(|field| one[field] != other[field]).cloned()
    }
}

/// Refuses a species that does not load, as one that was edited may not. A run would only bench it.
fn check_scripts(sweep: &Sweep) -> Result<()> {
    if sweep.source.scripts.is_empty() {
        return Ok(());
    }
    let game = Game::of_model(sweep.source.clone().open()?.description.model)?;
    for script in &sweep.source.scripts {
        let trial = Trial { script: script.clone(), game, depth: TrialDepth::TableOnly, course: None };
        try_out(trial).map_err(|why| why.within(&script.name))?;
    }
    Ok(())
}

/// Returns the parameters of a sweep's first run that are not varied.
fn fixed_params(sweep: &Sweep) -> Result<Params> {
    let factory = sweep.open()?;
    let mut params = factory.params_of(0)?;
    params.retain(|name, _| !sweep.vary.iter().any(|(varied, _)| varied == name));
    Ok(params)
}
