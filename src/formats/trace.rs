//! A trace as CSV: a row for each agent and tick, with its parent, its place and its state.

use std::collections::HashMap;
use std::io::{self, Write};

use super::agents::write_value;
use super::as_text;
use crate::sim::{Agent, Attribute};

/// A writer of a trace. It remembers the parents of the living only, so a long run takes no more memory than a short one.
pub struct TraceWriter<W: Write> {
    out: csv::Writer<W>,
    columns: Vec<Attribute>,
    parents: HashMap<u64, u64>,
}

impl<W: Write> TraceWriter<W> {
    /// Writes the header. An attribute that has the name of one of the trace's own columns is called `agent.NAME`.
    pub fn new(out: W, columns: &[Attribute]) -> io::Result<Self> {
        const OWN: [&str; 6] = ["tick", "id", "parent", "species", "x", "y"];
        let name = |column: &Attribute| match OWN.contains(&&*column.name) {
            true => format!("agent.{}", column.name),
            false => as_text(&column.name),
        };
        let mut out = csv::WriterBuilder::new().has_headers(false).from_writer(out);
        out.write_record(OWN.map(String::from).into_iter().chain(columns.iter().map(name)))?;
        Ok(Self { out, columns: columns.to_vec(), parents: HashMap::default() })
    }

    /// Writes one tick's agents. `births` are those since the last, each as a child's id and its parent's.
    pub fn write(&mut self, tick: u64, agents: &[Agent], births: Vec<(u64, u64)>) -> io::Result<()> {
        let mut known = std::mem::take(&mut self.parents);
        known.extend(births);
        for Agent { id, species, at, attributes, .. } in agents {
            let parent = known.get(id).copied();
            self.parents.extend(parent.map(|parent| (*id, parent)));
            let state = Vec::from_iter(self.columns.iter().map(|column| attributes.get(&column.name).map(write_value)));
            self.out.serialize((tick, id, parent, as_text(species), at.x, at.y, state))?;
        }
        self.out.flush()
    }
}
