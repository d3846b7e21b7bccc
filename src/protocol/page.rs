//! What the page and the server say to each other in the socket's binary form. It is private, and may change.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::fps::Fps;
use super::leap::Leap;
use crate::sim::custom::ModelFailure;
use crate::sim::params::ParamValue;
use crate::sim::{Appearance, Description, Extent, Params, as_counts};

/// A text message to the page. Each kind is sent before the first frame, and again when it has changed.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum ServerMessage {
    World(Box<WorldMessage>),
    Curve(Curve),
    People {
        people: Vec<Profile>,
    },
    /// The answer to a ping. It comes at once, and belongs to no frame.
    Pong,
}

impl ServerMessage {
    pub fn encode(&self) -> Bytes {
        serde_json::to_vec(self).expect("a message is valid JSON").into()
    }
}

/// The facts about a world that seldom change.
#[derive(Serialize, ToSchema)]
pub struct WorldMessage {
    pub running: bool,
    pub fps: Fps,
    pub leap: Leap,
    /// Whether players are barred from drawing.
    pub locked: bool,
    pub entries_closed: bool,
    pub auto_restart: bool,
    pub public: bool,
    /// The player whose practice world this is.
    #[schema(required)]
    pub owner: Option<String>,
    /// Notes for the host, which last until the next edit.
    pub notes: Vec<String>,
    /// Why a user's model could not play the next tick.
    #[schema(required)]
    pub mistake: Option<ModelFailure>,
    /// The latest future that was cut since the server started.
    #[schema(required)]
    pub cut: Option<Cut>,
    /// The most cells in one edit by a player.
    pub player_area: u64,
    #[schema(value_type = BTreeMap<String, ParamValue>)]
    pub params: Params,
    pub history: HistoryState,
    /// The era changes with each restart or loaded snapshot, after which earlier ticks are another world's.
    pub era: u64,
    pub journeys: Travels,
    /// The names of the counts in a frame's status.
    pub stats: Vec<String>,
    pub description: WorldDescription,
}

/// A world's description and appearance, from which the page builds its forms, its brushes and its legend.
#[derive(Serialize, ToSchema)]
pub struct WorldDescription {
    #[serde(flatten)]
    #[schema(value_type = Description)]
    pub description: Arc<Description>,
    #[serde(flatten)]
    pub appearance: Appearance,
}

/// Where the history begins, and whether an edit can be undone or redone.
#[derive(Serialize, ToSchema)]
pub struct HistoryState {
    pub first: u64,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// A future that was cut from the history.
#[derive(Clone, Serialize, ToSchema)]
pub struct Cut {
    /// How many futures have been cut, so that a page can tell a new one.
    pub count: u64,
    pub note: String,
    /// Its id in the trash, if it went there.
    #[schema(required)]
    pub trash: Option<u64>,
}

/// A count of the times that someone has moved the world in time.
#[derive(Clone, Copy, Default, Serialize, ToSchema)]
pub struct Travels {
    pub count: u64,
    /// How the world was last moved: by seek, undo or redo.
    pub last: &'static str,
}

/// The populations over the whole history, for the page's timeline.
#[derive(Serialize, ToSchema)]
pub struct Curve {
    pub first: u64,
    pub last: u64,
    /// Evenly spaced counts for each entry of the legend, in hundredths of its peak.
    #[schema(value_type = BTreeMap<String, Vec<u64>>)]
    pub lines: Params,
}

/// A person as the list of people shows them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Profile {
    /// An id that the person's page picks, so that it can find itself in the list.
    pub id: u32,
    pub name: String,
    pub role: String,
}

/// The head of each binary frame: what changes with every tick.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct FrameStatus {
    pub tick: u64,
    /// The last tick that the history holds.
    pub last: u64,
    pub viewers: usize,
    #[schema(required)]
    pub reached_fps: Option<f64>,
    /// The value of each stat, or null where it has none.
    #[serde(serialize_with = "without_final_zeros", deserialize_with = "as_counts::deserialize")]
    #[schema(value_type = Vec<Option<f64>>)]
    pub counts: Vec<f64>,
    /// The least rectangle that holds the cells of an endless plane, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extent: Option<Extent>,
    /// The pointers of those who are drawing, each as id, x and y.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pointers: Vec<(u32, i64, i64)>,
    /// The agents that someone follows, each as id, x and y.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub followed: Vec<(u64, u32, u32)>,
}

/// Leaves out the zeros at the end of the counts. In a small world they would be a fortieth of the stream.
fn without_final_zeros<S: Serializer>(counts: &[f64], out: S) -> std::result::Result<S::Ok, S::Error> {
    as_counts::serialize(&counts[..counts.iter().rposition(|&count| count != 0.0).map_or(0, |last| last + 1)], out)
}

/// A message from the page to the server.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClientMessage {
    /// Acknowledges frames that the page has dealt with, by the sum of their weights.
    Ack(u32),
    View(Rectangle),
    Hello {
        id: u32,
        name: String,
    },
    /// The cell that the page is drawing on, or null when the stroke is over.
    Pointer(Option<(i64, i64)>),
    /// The id of the agent to follow, or null for none.
    Follow(Option<u64>),
    /// Asks for a pong. A page cannot see the socket's own pings, and so could not tell a paused world from a lost link.
    Ping(bool),
}

/// What a viewer asks for: a rectangle of blocks, each `2^level` cells a side. Counted in cells, the widest views would
/// be too large for JavaScript to write exactly.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rectangle {
    pub x: i64,
    pub y: i64,
    pub width: u32,
    pub height: u32,
    pub level: u8,
}
