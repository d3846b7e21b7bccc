//! The saved form that both games share: the teams, users' scripts, and each critter's body and memory.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::board::Body;
use super::game::{Game, Team};
use super::roster::check_script;
use super::rules::{Behavior, Rules};
use super::{Critters, Implementation, Species};
use crate::limits::LIMITS;
use crate::refusal::{Result, quoted};
use crate::sim::fingerprint::Fingerprint;
use crate::sim::params::by_name;
use crate::sim::state::{AgentTable, Contents, damaged, ensure};
use crate::sim::{Attributes, Color, Point, Rng, SavedScript};

/// The part of a saved game that is neither cells nor agents. `T` is a saved team, which has its species' name.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Facts<T> {
    pub teams: Vec<T>,
    /// The `glyph` column holds places in this list.
    glyphs: Vec<String>,
}

/// Returns users' species with their memory, in the order of their teams.
fn scripts<R: Rules>(game: &Game<R>) -> Vec<SavedScript> {
    let save = |(place, Team { species, .. }): (usize, &Team<R>)| {
        let memory = species.scripted()?.program.memory(&members(&game.board.bodies, place));
        Some(SavedScript { memory, ..species.at_rest()? })
    };
    game.teams.iter().enumerate().filter_map(save).collect()
}

fn members<R: Rules>(bodies: &[Body<R>], team: usize) -> Vec<u64> {
    bodies.iter().filter(|body| body.team == team).map(|body| body.id).collect()
}

/// Adds users' species and all that they remember to a world's hash.
pub fn fingerprint_scripts<R: Rules>(game: &Game<R>, print: &mut Fingerprint) {
    for SavedScript { script, seed, benched, memory, .. } in scripts(game) {
        print.bytes(script.source.as_bytes());
        print.number(seed);
        print.number(benched.is_some());
        print.bytes(memory.as_bytes());
    }
}

/// Saves all but the ground and the critters' statuses.
pub fn save<R: Rules, T: Serialize>(game: &Game<R>, save_team: impl Fn(&Team<R>) -> T) -> Contents {
    let bodies = &game.board.bodies;
    let glyphs = Vec::from_iter(BTreeSet::from_iter(bodies.iter().map(|body| &*body.glyph)));
    let agents = AgentTable::new(bodies, game.ids, |body| (body.id, body.at))
        .with("team", bodies.iter().map(|body| body.team as u64))
        .with("glyph", bodies.iter().map(|body| glyphs.partition_point(|&glyph| *glyph < *body.glyph) as u64))
        .with("color", bodies.iter().map(|body| body.color.0))
        .with("memory", game.critters.iter().map(|critter| u32::from_le_bytes(critter.memory())));
    let teams = game.teams.iter().map(save_team).collect();
    let facts = Facts { teams, glyphs: glyphs.into_iter().map(String::from).collect() };
    Contents { facts: by_name(&facts), agents, scripts: scripts(game), ..Contents::default() }
}

/// Restores all but the ground and the teams' tallies. `read_statuses` returns a status for each row of the table.
pub fn restore<R: Rules>(
    critters: &Critters<R>,
    contents: &Contents,
    facts: &Facts<impl AsRef<str>>,
    read_statuses: impl FnOnce(&AgentTable) -> Result<Vec<R::Status>>,
) -> Result<Game<R>> {
    let (shape, table) = (critters.settings.shape, &contents.agents);
    let mut game = Game::new(shape);
    let (ids, identities) = table.identities(shape)?;
    game.ids = ids;
    let bodies = read_bodies(table, identities, read_statuses(table)?, facts)?;
    game.teams = read_teams(critters, &facts.teams, &contents.scripts, &bodies)?;
    for (body, memory) in bodies.into_iter().zip(table.column("memory", 1u64 << 32)?) {
        let team = &mut game.teams[body.team];
        let critter = read_critter(&team.species, body.id, memory as u32)?;
        team.alive += 1;
        game.critters.push(critter);
        game.board.add(body);
    }
    Ok(game)
}

fn read_critter<R: Rules>(species: &Species<R>, id: u64, memory: u32) -> Result<Box<R::Critter>> {
    let mut critter = match &species.implementation {
        // Whatever the new critter draws at random, its memory then overwrites.
        Implementation::BuiltIn(create) => create(&Attributes::default(), &mut Rng::new(0)),
        Implementation::Scripted(scripted) => scripted.program.clone().critter(id),
    };
    critter.recall(memory.to_le_bytes());
    ensure(critter.memory() == memory.to_le_bytes(), "a critter remembers something impossible")?;
    Ok(critter)
}

fn read_teams<R: Rules>(
    critters: &Critters<R>,
    names: &[impl AsRef<str>],
    scripts: &[SavedScript],
    bodies: &[Body<R>],
) -> Result<Vec<Team<R>>> {
    ensure(scripts.len() <= LIMITS.scripts, "it has too many scripts")?;
    // A critter finds another by its id.
    ensure(scripts.is_empty() || bodies.is_sorted_by_key(|body| body.id), "its critters are out of order")?;
    let (mut teams, mut scripts, mut seen) = (Vec::new(), scripts.iter().peekable(), BTreeSet::new());
    for name in names.iter().map(AsRef::as_ref) {
        let built_in = critters.known().find(|known| known.name.eq_ignore_ascii_case(name));
        ensure(built_in.is_none_or(|known| known.name == name), "a species is misspelled")?;
        let species = match scripts.next_if(|saved| saved.script.name == name) {
            Some(saved) => read_script(critters, saved, &members(bodies, teams.len()))?,
            None => built_in.cloned().ok_or_else(|| damaged(format!("there is no species {}", quoted(name))))?,
        };
        ensure(seen.insert(name.to_lowercase()), "a species has two scores")?;
        teams.push(Team::new(species));
    }
    ensure(scripts.next().is_none(), "a script has no score")?;
    Ok(teams)
}

fn read_script<R: Rules>(critters: &Critters<R>, saved: &SavedScript, members: &[u64]) -> Result<Species<R>> {
    ensure(
        saved.glyph.chars().count() <= LIMITS.glyph_chars && saved.color.0 < 1 << 24,
        "a species has impossible looks",
    )?;
    let species = check_script::<R>(&saved.script).and_then(|()| Species::load(saved, members, &*critters.interpreter));
    species.map_err(|why| damaged(format!("{}: {}", quoted(&saved.script.name), why.to_string().trim_end_matches('.'))))
}

fn read_bodies<R: Rules, T>(
    table: &AgentTable,
    identities: Vec<(u64, Point)>,
    statuses: Vec<R::Status>,
    facts: &Facts<T>,
) -> Result<Vec<Body<R>>> {
    ensure(facts.glyphs.iter().all(|glyph| glyph.chars().count() <= LIMITS.glyph_chars), "a glyph is too long")?;
    let team = table.column("team", facts.teams.len() as u64)?;
    let (glyph, color) = (table.column("glyph", facts.glyphs.len() as u64)?, table.column("color", 1u32 << 24)?);
    let bodies = identities.into_iter().zip(statuses).enumerate().map(|(row, ((id, at), status))| Body {
        glyph: facts.glyphs[glyph[row] as usize].clone().into(),
        color: Color(color[row] as u32),
        ..Body::new(id, team[row] as usize, at, status)
    });
    Ok(bodies.collect())
}
