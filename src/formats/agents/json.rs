//! Agents as JSON: a list of objects with `id`, `species`, `x`, `y` and the attributes.

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::read_species;
use crate::formats::bad_json;
use crate::refusal::Result;
use crate::sim::{Agent, Attribute, Params, Placement, Point};

/// About how long an agent with one attribute is.
pub const USUAL_AGENT_BYTES: usize = 64;

/// One agent as it is written.
#[derive(Deserialize)]
struct JsonAgent {
    /// Another program's ids may be anything.
    #[serde(default)]
    id: Value,
    species: String,
    x: u32,
    y: u32,
    #[serde(flatten)]
    others: Params,
}

impl JsonAgent {
    fn placement(self, columns: &[Attribute]) -> serde_json::Result<Placement> {
        let given = columns.iter().filter_map(|column| Some((column, self.others.get(&*column.name)?)));
        let attribute = |(column, value): (&Attribute, &Value)| Ok((column.name.clone(), column.kind.read(value)?));
        Ok(Placement {
            id: self.id.as_u64(),
            species: read_species(&self.species),
            at: Point { x: self.x, y: self.y },
            attributes: given
                .filter(|(_, value)| !value.is_null())
                .map(attribute)
                .collect::<serde_json::Result<_>>()?,
        })
    }
}

/// A visitor that reads the list one agent at a time, since a million of them as JSON values would take a gigabyte.
struct ListReader<'a>(&'a [Attribute]);

impl<'de> Visitor<'de> for ListReader<'_> {
    type Value = Vec<Placement>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> std::result::Result<Self::Value, A::Error> {
        let mut agents = Vec::new();
        while let Some(agent) = list.next_element::<JsonAgent>()? {
            agents.push(agent.placement(self.0).map_err(A::Error::custom)?);
        }
        Ok(agents)
    }
}

pub fn read(text: &str, columns: &[Attribute]) -> Result<Vec<Placement>> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let agents = reader.deserialize_seq(ListReader(columns)).and_then(|agents| reader.end().map(|()| agents));
    agents.map_err(|error| bad_json(&error, "a list of agents"))
}

pub fn write(agents: &[Agent]) -> Vec<u8> {
    // Looks stand beside the attributes, and would be read back in place of any of the same name.
    let has_clash = |agent: &Agent| agent.attributes.iter().any(|(name, _)| name == "color" || name == "glyph");
    if agents.iter().any(|agent| agent.looks.is_some()) && !agents.iter().any(has_clash) {
        return serde_json::to_vec(agents).expect("agents are valid JSON");
    }
    let mut out = Vec::with_capacity(USUAL_AGENT_BYTES * (agents.len() + 1));
    out.push(b'[');
    for (place, agent) in agents.iter().enumerate() {
        if place > 0 {
            out.push(b',');
        }
        write_without_looks(agent, &mut out);
    }
    out.push(b']');
    out
}

/// Appends an agent as serde would. A controller reads a whole herd at each tick, and this spares escaping its keys.
fn write_without_looks(agent: &Agent, out: &mut Vec<u8>) {
    append(out, r#"{"id":"#, &agent.id);
    append(out, r#","species":"#, &agent.species);
    append(out, r#","x":"#, &agent.at.x);
    append(out, r#","y":"#, &agent.at.y);
    for (name, value) in agent.attributes.iter() {
        append(out, ",", name);
        append(out, ":", value);
    }
    out.push(b'}');
}

#[inline(always)]
fn append(out: &mut Vec<u8>, prefix: &str, value: &impl Serialize) {
    out.extend_from_slice(prefix.as_bytes());
    serde_json::to_writer(out, value).expect("an agent's values are valid JSON");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::{AttributeValue, Attributes};

    #[test]
    fn agents_are_written_as_serde_writes_them() {
        let attributes =
            Attributes::of("wealth", AttributeValue::Real(0.5)).with("motto", AttributeValue::Text("\"no\"".into()));
        let agent = Agent { id: 7, species: "Bär".into(), at: Point { x: 3, y: 40 }, attributes, looks: None };
        for agents in [vec![], vec![agent.clone(), Agent { attributes: Attributes::default(), ..agent }]] {
            assert_eq!(write(&agents), serde_json::to_vec(&agents).unwrap());
        }
    }
}
