//! What the binary has of `worlds/`: the presets, the classic patterns and example critters.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use rust_embed::Embed;
use serde::Deserialize;

use super::model::static_text;
use crate::refusal::{Result, find};
use crate::sim::{ModelName, Params};

/// The files of `worlds/`, embedded in the binary.
#[derive(Embed)]
#[folder = "worlds"]
struct WorldFiles;

/// The file in `worlds/models/` that a new model begins as. It is no preset.
pub const STARTER: &str = "starter";

/// A named way to start a world: a built-in model with parameters, from a TOML file in `worlds/`, or a file of
/// `worlds/models/`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// The file's name in kebab case, without its extension.
    #[serde(skip)]
    pub name: String,
    pub title: String,
    pub description: String,
    /// Its place in lists.
    order: u32,
    pub model: ModelName,
    pub params: Params,
    /// The model's file, unless the model is built in.
    #[serde(skip)]
    pub source: Option<Arc<str>>,
}

/// The presets that are TOML files, by name. Each is read when it is first wanted, since a short run wants only one.
static BUILT_IN: LazyLock<BTreeMap<String, OnceLock<Preset>>> = LazyLock::new(|| {
    WorldFiles::iter().filter_map(|path| Some((path.strip_suffix(".toml")?.to_owned(), OnceLock::new()))).collect()
});

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let of_models = models().filter(|(name, _)| name != STARTER).map(|(name, source)| Preset::of_model(name, source));
    Preset::built_in().cloned().chain(of_models).collect()
});

impl Preset {
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// The presets whose models are built in, and so need no script process.
    pub fn built_in() -> impl Iterator<Item = &'static Self> {
        let mut presets = Vec::from_iter(BUILT_IN.keys().filter_map(|name| Self::built_in_named(name)));
        presets.sort_by_key(|preset| preset.order);
        presets.into_iter()
    }

    fn built_in_named(name: &str) -> Option<&'static Self> {
        Some(BUILT_IN.get(name)?.get_or_init(|| {
            let file = WorldFiles::get(&format!("{name}.toml")).expect("it was listed");
            let preset = toml::from_slice(&file.data).unwrap_or_else(|error| panic!("{name}: {error}"));
            Self { name: name.to_owned(), ..preset }
        }))
    }

    /// Takes the title and the description from the model's text, since running each model would take a process.
    fn of_model(name: String, source: Arc<str>) -> Self {
        let [title, description] = ["title", "about"].map(|field| static_text(&source, field).unwrap_or_default());
        let (model, params) = (ModelName::Custom, Params::new());
        Self { name, title, description, order: u32::MAX, model, params, source: Some(source) }
    }

    /// Returns a built-in model's preset's own parameters, and the model's defaults for the others.
    pub fn all_params(&self) -> Params {
        self.model.description().defaults.clone().into_iter().chain(self.params.clone()).collect()
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        // Most commands need no model's file, and reading them all is a good part of a short run.
        if let Some(preset) = Self::built_in_named(name) {
            return Ok(preset);
        }
        let names: Vec<&str> = PRESETS.iter().map(|preset| preset.name.as_str()).collect();
        Ok(&PRESETS[find("preset", name, &names)?])
    }
}

/// Each file of `worlds/models/` with its name, in the order of their names.
pub fn models() -> impl Iterator<Item = (String, Arc<str>)> {
    folder("models/".to_owned()).map(|(name, file)| (kebab_case(&name), String::from_utf8_lossy(&file).into()))
}

/// Spells `ForestFire` as `forest-fire`.
fn kebab_case(name: &str) -> String {
    let mut kebab = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !kebab.is_empty() {
            kebab.push('-');
        }
        kebab.extend(letter.to_lowercase());
    }
    kebab
}

/// Each file of `worlds/patterns/` with its name, in the order of their names.
pub fn patterns() -> impl Iterator<Item = (String, Vec<u8>)> {
    folder("patterns/".to_owned())
}

/// Returns each example critter of a game with its name, in the order of their names. `game` is a folder of `worlds/`.
pub fn critters(game: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    folder(format!("{game}/"))
}

fn folder(prefix: String) -> impl Iterator<Item = (String, Vec<u8>)> {
    WorldFiles::iter().filter_map(move |path| {
        let (name, _) = path.strip_prefix(&prefix)?.split_once('.')?;
        Some((name.to_owned(), WorldFiles::get(&path)?.data.into_owned()))
    })
}
