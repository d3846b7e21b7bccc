//! The edits of one agent, which is named by its id.

use serde_json::Value;

use super::description::no_agents;
use super::{Agent, Attribute, Attributes, Params, Point, Position, World};
use crate::refusal::{Code, Refusal, Result, find, unknown};

/// The fields that say where an agent is. All others that can be changed are its model's attributes.
const PLACE: [&str; 2] = ["x", "y"];

impl World {
    /// Sets an agent's `x`, `y` and attributes, as far as `changes` has them.
    pub(super) fn change_agent(&mut self, id: u64, changes: &Params) -> Result<()> {
        let agent = self.living_agent(id)?;
        let to = self.destination(&agent, changes)?;
        let attributes = read_attributes(changes, &self.description().attributes)?;
        let model = self.model.agents().ok_or_else(no_agents)?;
        let species = find("species", &agent.species, &model.species())?;
        model.check(species, &attributes).map_err(|why| Refusal { code: Code::BadParameter, ..why })?;
        model.change(&agent, to, &attributes, &mut self.rng)
    }

    pub(super) fn remove_agent(&mut self, id: u64) -> Result<()> {
        let agent = self.living_agent(id)?;
        self.model.agents().ok_or_else(no_agents)?.remove(&agent, &mut self.rng);
        Ok(())
    }

    fn living_agent(&self, id: u64) -> Result<Agent> {
        let missing = || Code::NotFound.because(format!("No living agent has the id {id} at tick {}.", self.tick));
        self.each_agent().find(|agent| agent.id == id).ok_or_else(missing)
    }

    /// Returns the cell that the changes put an agent on, unless it has no room.
    fn destination(&self, agent: &Agent, changes: &Params) -> Result<Point> {
        let coordinate = |name: &str, own: u32| match changes.get(name) {
            Some(value) => value.as_i64().ok_or_else(|| wrong_value(name, "a whole number", value)),
            None => Ok(own.into()),
        };
        let to = self.shape().locate(Position { x: coordinate("x", agent.at.x)?, y: coordinate("y", agent.at.y)? })?;
        if to != agent.at && !self.description().crowds && self.is_occupied(to) {
            return Err(Code::DoesNotFit.because(format!("Another agent is on {to}. Move or remove that one first.")));
        }
        Ok(to)
    }
}

/// Reads the changes other than the place, each as the attribute of its name.
fn read_attributes(changes: &Params, declared: &[Attribute]) -> Result<Attributes> {
    let read = |(name, value): (&String, &Value)| {
        let known = || Vec::from_iter(PLACE.into_iter().chain(declared.iter().map(|attribute| &*attribute.name)));
        let attribute = declared.iter().find(|attribute| attribute.name == *name);
        let attribute = attribute.ok_or_else(|| unknown("changeable field", name, &known()))?;
        let read = attribute.kind.read(value).map_err(|_| wrong_value(name, &attribute.expected, value))?;
        Ok((attribute.name.clone(), read))
    };
    changes.iter().filter(|(name, _)| !PLACE.contains(&name.as_str())).map(read).collect()
}

fn wrong_value(name: &str, expected: &str, value: &Value) -> Refusal {
    Code::BadParameter.because(format!("{name} must be {expected}, not {:.40}.", value.to_string()))
}
