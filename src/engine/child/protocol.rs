//! What an engine and its script process say to each other: MessagePack, each message after its length.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::{Goal, Stopped};
use crate::refusal::Result;
use crate::script::{Costs, Declared, Findings, Mode, Reports, Signal, Trial};
use crate::sim::{Attributes, Edit, EventLog, Notes, Params, PlainView, Point, State};

/// The process is started with this, and refuses another: the binary may have been replaced meanwhile.
pub const VERSION: &str = concat!("6/", env!("CARGO_PKG_VERSION"));
/// The longest message that is read. No valid one is longer.
const MOST_BYTES: u32 = 1 << 31;

/// What an engine asks its script process to do.
#[derive(Serialize, Deserialize)]
pub enum ChildTask {
    Load(Box<State>),
    Advance { goal: Goal, time: Duration, has_rows: bool, log: Option<EventLog> },
    Apply(#[serde(with = "as_logged")] Edit),
    Save,
    Fields(u64),
    Attributes,
    LayersAt(Point),
    Try(Trial),
    Declare(Arc<str>),
}

/// The script process's answer to a task. Each task fills in only the fields that concern it.
#[derive(Default, Serialize, Deserialize)]
pub struct ChildAnswer {
    /// The world after ticks or an edit.
    pub view: Option<PlainView>,
    /// The world after a save.
    pub state: Option<State>,
    pub stopped: Option<Stopped>,
    pub rows: Vec<f64>,
    pub log: Option<EventLog>,
    pub notes: Notes,
    pub reports: Reports,
    /// What the ticks, or the save, cost each species.
    pub costs: Costs,
    /// An agent's fields, or a cell's layers.
    pub fields: Option<Params>,
    pub attributes: Vec<Attributes>,
    pub findings: Option<Findings>,
    pub declared: Option<Declared>,
}

/// One message from an engine to its script process.
pub type ChildRequest = (Mode, ChildTask);

/// One message from a script process to its engine: a signal during a task, or the task's end.
#[derive(Serialize, Deserialize)]
pub enum ChildMessage {
    Signal(Signal),
    Done(Result<Box<ChildAnswer>>),
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    rmp_serde::encode::write_named(&mut bytes, message).expect("a message is plain data");
    let length = u32::try_from(bytes.len() - 4).unwrap_or(u32::MAX);
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

pub fn send(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    out.write_all(&encode(message))?;
    out.flush()
}

pub fn receive<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<T> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    input.read_exact(&mut length)?;
    input.take(u32::from_le_bytes(length).min(MOST_BYTES).into()).read_to_end(&mut bytes)?;
    rmp_serde::from_slice(&bytes).map_err(io::Error::other)
}

mod as_logged {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::formats::logged;
    use crate::sim::Edit;

    pub fn serialize<S: Serializer>(edit: &Edit, out: S) -> Result<S::Ok, S::Error> {
        logged::write(edit).serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Edit, D::Error> {
        logged::read(&Vec::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}
