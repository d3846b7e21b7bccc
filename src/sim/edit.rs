//! The one way to change a world. An edit is checked whole, then applied whole.

use std::sync::Arc;

use super::agent::Arrival;
use super::description::{needs_bounds, no_agents, no_animals, no_patterns, no_rule, no_scripts};
use super::grid::Shape;
use super::life::Rules;
use super::model::Agents;
use super::quadtree::Packing;
use super::script::Script;
use super::{Border, Grid, Name, Params, Placement, Point, Position, Quadtree, Rng, State, World, placement};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result, find};

/// A change to a world, other than a tick. [`World::apply`] makes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Paint {
        brush: String,
        at: Vec<Position>,
    },
    SetParams(Params),
    LoadRules(Rules),
    LoadGrid(Grid),
    /// A grid with the rule and the border that its file gave, all at once.
    LoadPattern {
        grid: Grid,
        rules: Option<Rules>,
        border: Option<Border>,
    },
    /// Cells on the plane, with the rule that their file gave. The border becomes endless.
    LoadPlane {
        cells: Arc<Quadtree>,
        rules: Option<Rules>,
        /// As [`super::Viewable::is_inverted`]. It means nothing under most rules.
        is_inverted: bool,
    },
    /// Lays the cells that are not empty over the world's, with their corner at `at`.
    Stamp {
        cells: Grid,
        at: Position,
    },
    PlaceAgents {
        agents: Vec<Placement>,
        replace: bool,
    },
    /// Sets an agent's `x`, `y` or attributes. It keeps its id, and its place in the acting order.
    ChangeAgent {
        id: u64,
        changes: Params,
    },
    RemoveAgent {
        id: u64,
    },
    Randomize {
        density: Option<f64>,
    },
    Clear,
    Restart {
        seed: u64,
    },
    /// Replaces the whole world, even with one of another model.
    Restore(Arc<State>),
    /// A user's species joins, or replaces the one of its name.
    Enter(Script),
    Remove {
        species: String,
    },
    Bench {
        species: String,
        why: String,
    },
}

impl Edit {
    pub fn resize(size: (u32, u32)) -> Self {
        Self::SetParams(size_params(size))
    }
}

fn size_params((width, height): (u32, u32)) -> Params {
    Params::from_iter([("width".into(), width.into()), ("height".into(), height.into())])
}

fn check_states(highest: u8, rules: &Rules) -> Result<()> {
    let most = rules.highest_value();
    if highest <= most {
        return Ok(());
    }
    let detail = format!("The pattern has the state {highest}, and {} goes up to {most}.", rules.trimmed());
    Err(Code::BadFile.because(detail).at_item(0))
}

/// Checks each agent's species, cell and attributes. The arrivals have no ids yet.
fn check_placements<'a>(agents: &'a [Placement], shape: Shape, model: &dyn Agents) -> Result<Vec<Arrival<'a>>> {
    let names = model.species();
    let check = |agent: &'a Placement| {
        let species = find("species", &agent.species, &names)?;
        shape.check(agent.at)?;
        model.check(species, &agent.attributes)?;
        Ok(Arrival { id: 0, species, at: agent.at, attributes: &agent.attributes })
    };
    agents.iter().enumerate().map(|(item, agent)| check(agent).map_err(|why: Refusal| why.at_item(item))).collect()
}

fn check_crowd(agents: usize) -> Result<()> {
    let most = LIMITS.model_agents;
    if agents <= most {
        return Ok(());
    }
    Err(Code::DoesNotFit.because(format!("That would make {agents} agents, and a world has at most {most}.")))
}

/// Tells of the agents that were given other ids than those in their file.
fn note_on_new_ids(agents: &[Placement], ids: &[u64], replace: bool) -> Option<String> {
    let count = agents.iter().zip(ids).filter(|(agent, id)| agent.id.is_some_and(|own| own != **id)).count();
    let why = if replace {
        "An id is kept if it is above 0, below 2^52 and no earlier agent's."
    } else {
        "Added agents always do."
    };
    (count > 0).then(|| format!("{count} of the agents got new ids. {why}"))
}

/// What was assumed or left out, in sentences for the user.
pub type Notes = Vec<String>;

const ERASE: &str = "erase";

impl World {
    /// Checks an edit and applies it. One that is refused changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Notes> {
        let (model, rng) = (&mut self.model, &mut self.rng);
        match edit {
            Edit::Paint { brush, at } => self.paint(brush, at)?,
            Edit::SetParams(changes) => return self.noting_dropped_agents(|world| world.set_params(changes)),
            Edit::LoadRules(rules) => {
                model.patterns().ok_or_else(no_rule)?.load_rules(rules)?;
                return Ok(Notes::from_iter(self.note_on_rule()));
            }
            Edit::LoadPattern { grid, rules, border } => {
                return self.noting_dropped_agents(|world| world.load_pattern(grid, rules.as_ref(), *border));
            }
            Edit::LoadPlane { cells, rules, is_inverted } => {
                return self.load_plane(cells, rules.as_ref(), *is_inverted);
            }
            Edit::Stamp { cells, at } => self.stamp(cells, *at)?,
            Edit::LoadGrid(grid) => {
                return self.noting_dropped_agents(|world| world.load_grid(grid).map(|()| Notes::new()));
            }
            Edit::PlaceAgents { agents, replace } => return self.place_agents(agents, *replace),
            Edit::ChangeAgent { id, changes } => self.change_agent(*id, changes)?,
            Edit::RemoveAgent { id } => self.remove_agent(*id)?,
            Edit::Randomize { density } => model.randomize(*density, rng)?,
            Edit::Clear => model.clear(rng),
            Edit::Restart { seed } => self.restart(*seed)?,
            Edit::Restore(state) => *self = Self::restore(state)?,
            Edit::Enter(script) => model.scripts().ok_or_else(no_scripts)?.enter(script, rng)?,
            Edit::Remove { species } => model.scripts().ok_or_else(no_scripts)?.remove(species, rng)?,
            Edit::Bench { species, why } => model.scripts().ok_or_else(no_scripts)?.bench(species, why)?,
        }
        Ok(Notes::new())
    }

    /// Makes a change to the board, and adds a note if it costs any agents their place.
    fn noting_dropped_agents(&mut self, change: impl FnOnce(&mut Self) -> Result<Notes>) -> Result<Notes> {
        let (before, last_id) = (self.population() as u64, self.last_id());
        let mut notes = change(self)?;
        // Nature's grid brings creatures of its own.
        let newcomers = self.last_id() - last_id;
        match before + newcomers - self.population() as u64 {
            0 => {}
            1 => notes.push("1 agent was dropped, since the new board has no place for it.".to_owned()),
            count => notes.push(format!("{count} agents were dropped, since the new board has no place for them.")),
        }
        Ok(notes)
    }

    fn last_id(&mut self) -> u64 {
        self.model.agents().map_or(0, |agents| agents.ids().last)
    }

    fn paint(&mut self, brush: &str, cells: &[Position]) -> Result<()> {
        let legend = self.appearance().legend;
        let brushes: Vec<Name> = legend.iter().map(|entry| entry.name.clone()).chain([ERASE.into()]).collect();
        let brush = find("brush", brush, &brushes);
        if self.is_endless() {
            let brush = brush.map_err(|why| Refusal { detail: format!("{why} {}", no_animals().detail), ..why })?;
            let value = legend.get(brush).and_then(|entry| entry.value).unwrap_or(0);
            cells.iter().try_for_each(|at| at.check().map(drop))?;
            self.model.patterns().ok_or_else(no_patterns)?.stamp(&mut cells.iter().map(|&at| (at, value)));
            return Ok(());
        }
        let (brush, shape) = (brush?, self.shape());
        let cells = cells.iter().map(|&at| shape.locate(at)).collect::<Result<Vec<_>>>()?;

        // A stroke that crosses itself touches a cell once.
        let mut touched = std::collections::BTreeSet::new();
        let cells: Vec<Point> = cells.iter().copied().filter(|&at| touched.insert(at)).collect();
        match &*brushes[brush] {
            ERASE => self.model.erase(&cells, &mut self.rng),
            _ => self.model.paint(brush, &cells, &mut self.rng),
        }
        Ok(())
    }

    fn set_params(&mut self, changes: &Params) -> Result<Notes> {
        let model = &mut self.model;
        match model.patterns().map(|life| life.across_the_border(changes)).transpose()?.flatten() {
            Some(successor) => *model = successor,
            None => model.set_params(changes, &mut self.rng)?,
        }
        // Not an error yet: the size and the counts may be set one after the other.
        let warning = model.check_start().err().map(|why| format!("A restart would be refused: {why}"));
        let about_rule = self.note_on_rule().filter(|_| changes.contains_key("rule"));
        Ok(warning.into_iter().chain(about_rule).collect())
    }

    fn load_grid(&mut self, grid: &Grid) -> Result<()> {
        let highest = self.appearance().palette.iter().map(|shade| shade.value).max().unwrap_or(0);
        for (y, row) in grid.rows().enumerate() {
            if let Some(x) = row.iter().position(|&value| value > highest) {
                let detail = format!("Field {} is {}, but this world's cells go from 0 to {highest}.", x + 1, row[x]);
                return Err(Code::BadFile.because(detail).at_item(y));
            }
        }
        let (width, height) = grid.size();
        let model = &mut self.model;
        let side = model.description().longest_side;
        if width.max(height) > side {
            let detail =
                format!("The grid is {width} x {height}, and this kind of world has at most {side} cells a side.");
            return Err(Code::TooLarge.because(detail).at_item(if width > side { 0 } else { side as usize }));
        }
        model.set_params(&size_params(grid.size()), &mut self.rng)?;
        model.load_grid(grid, &mut self.rng);
        Ok(())
    }

    fn load_pattern(&mut self, grid: &Grid, rules: Option<&Rules>, border: Option<Border>) -> Result<Notes> {
        let own = self.rules_in_play().ok_or_else(no_patterns)?;
        check_states(grid.highest_value(), rules.unwrap_or(&own))?;
        let mut shape = size_params(grid.size());
        let own_border = border.or(self.is_endless().then_some(Border::Closed));
        shape.extend(own_border.map(|border| ("border".to_owned(), serde_json::json!(border))));
        if let Some(plane) = self.is_endless().then(|| self.model.patterns()).flatten() {
            let mut empty = plane.with_plane(&Quadtree::new(Packing::Bits), None, false)?;
            self.model = empty.patterns().ok_or_else(no_patterns)?.across_the_border(&shape)?.unwrap_or(empty);
        }
        let (model, rng) = (&mut self.model, &mut self.rng);
        // Only this can still fail. The old cells then go first, since the new rule may not hold them.
        model.set_params(&shape, rng)?;
        if let Some(rules) = rules {
            model.load_grid(&Grid::new(grid.size()), rng);
            model.patterns().ok_or_else(no_patterns)?.load_rules(rules)?;
        }
        model.load_grid(grid, rng);
        if border.is_none() {
            model.patterns().ok_or_else(no_patterns)?.watch_the_edge();
        }
        Ok(self.notes_on_loaded_rule(rules))
    }

    fn load_plane(&mut self, cells: &Quadtree, rules: Option<&Rules>, is_inverted: bool) -> Result<Notes> {
        check_states(cells.highest_value(), rules.unwrap_or(&self.rules_in_play().ok_or_else(no_patterns)?))?;
        self.model = self.model.patterns().ok_or_else(no_patterns)?.with_plane(cells, rules, is_inverted)?;
        Ok(self.notes_on_loaded_rule(rules))
    }

    /// Tells what there is to know about the rule after a pattern is loaded. `named` is the one that its file gave.
    fn notes_on_loaded_rule(&self, named: Option<&Rules>) -> Notes {
        let kept = self.rules_in_play().map(|own| own.trimmed()).filter(|own| *own != Rules::default());
        Notes::from_iter(match named {
            Some(_) => self.note_on_rule(),
            None => kept.map(|own| format!("The file names no rule, so the world keeps {own}.")),
        })
    }

    /// Lays cells over the world's. The pattern wraps across an open border, but not onto itself.
    fn stamp(&mut self, cells: &Grid, at: Position) -> Result<()> {
        check_states(cells.highest_value(), &self.rules_in_play().ok_or_else(no_patterns)?)?;
        let (shape, (width, height)) = (self.shape(), cells.size());
        if self.is_endless() {
            if usize::from(cells.highest_value()) >= self.appearance().palette.len() {
                return Err(needs_bounds("Colors under a rule with B0 need"));
            }
            let place = |Point { x, y }| at.moved(x.into(), y.into());
            at.check().and_then(|_| place(Point { x: width - 1, y: height - 1 }).check())?;
            let mut cells = cells.filled().map(|(cell, value)| (place(cell), value));
            return self.model.patterns().map(|life| life.stamp(&mut cells)).ok_or_else(no_patterns);
        }
        let at = shape.locate(at)?;
        let room = if shape.border == Border::Open { shape.size() } else { (shape.width - at.x, shape.height - at.y) };
        if width > room.0 || height > room.1 {
            return Err(Code::OutsideGrid.because(format!(
                "The pattern is {width} x {height}, and from {at} there is room for {} x {}.",
                room.0, room.1
            )));
        }
        let place = |Point { x, y }| Point { x: (at.x + x) % shape.width, y: (at.y + y) % shape.height };
        self.model
            .patterns()
            .ok_or_else(no_patterns)?
            .stamp(&mut cells.filled().map(|(cell, value)| (place(cell).into(), value)));
        Ok(())
    }

    fn place_agents(&mut self, agents: &[Placement], replace: bool) -> Result<Notes> {
        if self.is_endless() {
            return if agents.is_empty() { Ok(Notes::new()) } else { Err(no_animals()) };
        }
        let (shape, staying) = (self.shape(), if replace { 0 } else { self.population() });
        let mut arrivals = check_placements(agents, shape, self.model.agents().ok_or_else(no_agents)?)?;
        let mut notes = if self.description().crowds {
            check_crowd(staying + arrivals.len())?;
            Notes::new()
        } else {
            shape.check_room((staying + arrivals.len()) as u64, "agents")?;
            placement::spread(&mut arrivals, shape, |at| !replace && self.is_occupied(at))?
        };

        let model = self.model.agents().ok_or_else(no_agents)?;
        if replace {
            model.remove_all(&mut self.rng);
        }
        // Agents keep their ids only if they replace all others. Those of added agents may be in use, or be known as
        // some dead agent's.
        let ids = model.ids().assign(agents.iter().map(|agent| agent.id.filter(|_| replace)));
        arrivals.iter_mut().zip(&ids).for_each(|(arrival, &id)| arrival.id = id);
        notes.extend(note_on_new_ids(agents, &ids, replace));
        model.add(arrivals, &mut self.rng);
        Ok(notes)
    }

    fn restart(&mut self, seed: u64) -> Result<()> {
        if seed >= LIMITS.exact_number {
            return Err(Code::BadParameter.because(format!("seed must be a whole number below 2^53, not {seed}.")));
        }
        self.model.check_start()?;
        (self.rng, self.seed, self.tick) = (Rng::new(seed), seed, 0);
        self.model.restart(&mut self.rng);
        Ok(())
    }
}
