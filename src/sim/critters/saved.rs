//! Critters at rest: the teams with their scores, the food, and each critter's body and memory.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::board::{Board, Body, Mating};
use super::game::{Game, Team};
use super::{Critters, Species};
use crate::limits::LIMITS;
use crate::refusal::{Result, quoted};
use crate::sim::params::by_name;
use crate::sim::state::{AgentTable, Contents, damaged, ensure};
use crate::sim::{Color, Grid, Point, Rng, Shape, Traits};

const FOOD: &str = "food";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    teams: Vec<Score>,
    /// The `glyph` column holds places in this list.
    glyphs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Score {
    species: String,
    kills: u64,
    food: u64,
}

pub fn save(game: &Game) -> Contents {
    let bodies = &game.board.bodies;
    let glyphs = Vec::from_iter(BTreeSet::from_iter(bodies.iter().map(|body| &*body.glyph)));
    let partner = |body: &Body| body.mating.map_or(Point::default(), |mating| mating.partner);
    let agents = AgentTable::new(bodies, game.ids, |body| (body.id, body.at))
        .with("team", bodies.iter().map(|body| body.team as u64))
        .with("sleep", bodies.iter().map(|body| body.sleep))
        .with("mating", bodies.iter().map(|body| body.mating.map_or(0, |mating| mating.ticks_left)))
        .with("partner_x", bodies.iter().map(|body| partner(body).x))
        .with("partner_y", bodies.iter().map(|body| partner(body).y))
        .with("has_mated", bodies.iter().map(|body| body.has_mated))
        .with("glyph", bodies.iter().map(|body| glyphs.partition_point(|&glyph| *glyph < *body.glyph) as u64))
        .with("color", bodies.iter().map(|body| body.color.0))
        .with("memory", game.minds.iter().map(|mind| u32::from_le_bytes(mind.memory())));
    let score = |team: &Team| Score { species: team.species.name.to_owned(), kills: team.kills, food: team.food };
    let facts =
        Facts { teams: game.teams.iter().map(score).collect(), glyphs: glyphs.into_iter().map(String::from).collect() };
    Contents { facts: by_name(&facts), cells: [(FOOD.to_owned(), game.board.food().cells().to_vec())].into(), agents }
}

pub fn restore(critters: &Critters, contents: &Contents) -> Result<Game> {
    let (shape, table) = (critters.settings.shape, &contents.agents);
    let facts: Facts = contents.facts()?;
    let mut game = Game::new(&critters.settings);
    game.teams = read_teams(&facts.teams, &Vec::from_iter(critters.known()))?;
    game.board.lay_food(read_food(contents, shape)?);

    let (ids, identities) = table.identities(shape)?;
    game.ids = ids;
    let bodies = read_bodies(table, identities, shape, &facts)?;
    for (body, memory) in bodies.into_iter().zip(table.column("memory", 1u64 << 32)?) {
        let team = &mut game.teams[body.team];
        // Whatever the new mind draws, its memory then overwrites.
        let mut mind = (team.species.create)(Traits::default(), &mut Rng::new(0));
        let memory = (memory as u32).to_le_bytes();
        mind.recall(memory);
        ensure(mind.memory() == memory, "a critter remembers something impossible")?;
        team.alive += 1;
        game.minds.push(mind);
        game.board.add(body);
    }
    ensure(game.board.bodies.iter().all(|body| is_well_paired(body, &game.board)), "a mating critter has no partner")?;
    Ok(game)
}

fn read_teams(scores: &[Score], known: &[&Species]) -> Result<Vec<Team>> {
    let mut teams: Vec<Team> = Vec::new();
    for Score { species: name, kills, food } in scores {
        let species = known.iter().find(|known| known.name == name);
        let species = species.ok_or_else(|| damaged(format!("there is no species {}", quoted(name))))?;
        ensure(teams.iter().all(|team| team.species.name != name), "a species has two scores")?;
        ensure(*kills.max(food) < LIMITS.exact_number, "a score is too large")?;
        teams.push(Team { species: (*species).clone(), alive: 0, kills: *kills, food: *food });
    }
    Ok(teams)
}

fn read_food(contents: &Contents, shape: Shape) -> Result<Grid> {
    let [Some(pieces)] = contents.layers([FOOD], shape.cells())? else { return Err(damaged("its food is missing")) };
    ensure(pieces.iter().all(|&piece| piece <= 1), "a cell has more than one piece of food")?;
    let mut food = Grid::new(shape.size());
    food.cells_mut().copy_from_slice(pieces);
    Ok(food)
}

fn read_bodies(table: &AgentTable, identities: Vec<(u64, Point)>, shape: Shape, facts: &Facts) -> Result<Vec<Body>> {
    ensure(facts.glyphs.iter().all(|glyph| glyph.chars().count() <= LIMITS.glyph_chars), "a glyph is too long")?;
    let timer = |name| table.column(name, LIMITS.counted_param + 1);
    let (team, sleep, mating) = (table.column("team", facts.teams.len() as u64)?, timer("sleep")?, timer("mating")?);
    let (partner_x, partner_y) = (table.column("partner_x", shape.width)?, table.column("partner_y", shape.height)?);
    let (glyph, color) = (table.column("glyph", facts.glyphs.len() as u64)?, table.column("color", 1u32 << 24)?);
    let has_mated = table.column("has_mated", 2u8)?;
    let body = |(row, (id, at)): (usize, (u64, Point))| Body {
        sleep: sleep[row] as u32,
        mating: (mating[row] > 0).then(|| Mating {
            partner: Point { x: partner_x[row] as u32, y: partner_y[row] as u32 },
            ticks_left: mating[row] as u32,
        }),
        has_mated: has_mated[row] == 1,
        glyph: facts.glyphs[glyph[row] as usize].clone().into(),
        color: Color(color[row] as u32),
        ..Body::new(id, team[row] as usize, at)
    };
    Ok(identities.into_iter().enumerate().map(body).collect())
}

fn is_well_paired(body: &Body, board: &Board) -> bool {
    let Some(mating) = body.mating else { return true };
    let partner = board.occupant(mating.partner).map(|who| &board.bodies[who]);
    partner.is_some_and(|partner| {
        let is_mutual = partner.mating == Some(Mating { partner: body.at, ..mating });
        is_mutual && body.has_mated && partner.team == body.team && partner.at != body.at
    })
}
