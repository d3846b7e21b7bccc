//! Pictures of worlds, and of presets.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use parking_lot::Mutex;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use super::files::download;
use crate::engine::{Engine, Goal};
use crate::formats::picture::{Animation, Theme, USUAL_SIDE};
use crate::formats::preset::Preset;
use crate::http::blocking;
use crate::http::extract::{InPath, InQuery, NamedWorld, WorldPath};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::State;

const PNG: &str = "image/png";
/// The ticks that a preset plays before it is drawn. By then it looks like itself.
const PRESET_TICKS: u64 = 45;
/// About how many pixels the longer side of a preset's film has.
const FILM_SIDE: u32 = 300;

/// The query for a picture.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PictureQuery {
    /// About how many pixels its longer side has: 800, unless this says otherwise.
    #[param(minimum = 64, maximum = 4096)]
    size: Option<u32>,
    #[serde(default)]
    #[param(inline)]
    theme: Theme,
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct Image(#[allow(dead_code, reason = "it only describes the answer")] Vec<u8>);

impl PictureQuery {
    fn size(&self) -> Result<u32> {
        let (size, most) = (self.size.unwrap_or(USUAL_SIDE), LIMITS.picture_side);
        let refuse = || Code::BadRequest.because(format!("size must be from 64 to {most}, not {size}."));
        Some(size).filter(|size| (64..=most).contains(size)).ok_or_else(refuse)
    }
}

/// Draws the world, in the page's colors
#[utoipa::path(get, path = "/api/worlds/{name}/image.png", tag = "files", params(WorldPath, PictureQuery),
    responses((status = OK, description = "A picture", body = inline(Image), content_type = "image/png")))]
pub async fn of_world(NamedWorld(world): NamedWorld, InQuery(query): InQuery<PictureQuery>) -> Result<Response> {
    let size = query.size()?;
    let (tick, scene) = world.query(move |timeline| Ok(timeline.engine().scene(size))).await?;
    download(tick, PNG, move || Ok(scene.png(size, query.theme))).await
}

/// Draws a preset, some ticks after its start
#[utoipa::path(get, path = "/api/presets/{name}/image.png", tag = "worlds", params(WorldPath, PictureQuery),
    responses((status = OK, description = "A picture", body = inline(Image), content_type = "image/png")))]
pub async fn of_preset(
    InPath(WorldPath { name }): InPath<WorldPath>,
    InQuery(query): InQuery<PictureQuery>,
) -> Result<Response> {
    let (preset, size) = (named(&name)?, query.size()?);
    let state = blocking(move || played(preset)).await?;
    download(state.tick, PNG, move || Ok(Engine::restore(&state)?.scene(size).png(size, query.theme))).await
}

/// Returns a preset's state after some ticks. It is kept, since a gallery asks for every preset each time it opens.
fn played(preset: &'static Preset) -> Result<Arc<State>> {
    static PLAYED: Mutex<BTreeMap<&str, Arc<State>>> = Mutex::new(BTreeMap::new());
    if let Some(state) = PLAYED.lock().get(&*preset.name) {
        return Ok(state.clone());
    }
    let mut engine = Engine::start(preset, &[], 1)?;
    engine.advance(&mut Goal::ticks(PRESET_TICKS), Duration::MAX, None)?;
    let state = Arc::new(engine.save()?);
    PLAYED.lock().insert(&preset.name, state.clone());
    Ok(state)
}

fn named(name: &str) -> Result<&'static Preset> {
    Preset::named(name).map_err(|why| Refusal { code: Code::NotFound, ..why })
}

/// The query for a film.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FilmQuery {
    #[serde(default)]
    #[param(inline)]
    theme: Theme,
}

/// Films a preset's first ticks
#[utoipa::path(get, path = "/api/presets/{name}/image.gif", tag = "worlds", params(WorldPath, FilmQuery),
    responses((status = OK, description = "A film that loops", body = inline(Image), content_type = "image/gif")))]
pub async fn film_of_preset(
    InPath(WorldPath { name }): InPath<WorldPath>,
    InQuery(FilmQuery { theme }): InQuery<FilmQuery>,
) -> Result<Response> {
    let preset = named(&name)?;
    download(PRESET_TICKS, "image/gif", move || filmed(preset, theme)).await
}

/// Returns a preset's film, which is kept as its state is.
fn filmed(preset: &'static Preset, theme: Theme) -> Result<Vec<u8>> {
    static FILMED: Mutex<BTreeMap<(&str, Theme), Vec<u8>>> = Mutex::new(BTreeMap::new());
    if let Some(film) = FILMED.lock().get(&(&*preset.name, theme)) {
        return Ok(film.clone());
    }
    let mut engine = Engine::start(preset, &[], 1)?;
    let mut animation = Animation::new(engine.scene(FILM_SIDE));
    for _ in 0..PRESET_TICKS {
        engine.advance(&mut Goal::ticks(1), Duration::MAX, None)?;
        animation.add(engine.scene(FILM_SIDE));
    }
    let film = animation.gif(FILM_SIDE, theme);
    FILMED.lock().insert((&preset.name, theme), film.clone());
    Ok(film)
}
