//! The edit log's entries, and the moments between them.

use serde::Serialize;
use utoipa::ToSchema;

use crate::formats::rule;
use crate::sim::{Edit, Params};

/// The author of an edit that nobody asked for, such as a benching.
pub const SERVER_AUTHOR: &str = "biotope";
const BENCHING: &str = "benched";
/// The kind of the entry that stands for guests' edits that were forgotten.
const GAP: &str = "forgotten";

/// A point in a history. Moments sort in the order in which the world went through them.
///
/// Sequence numbers are never used twice, so a moment always stands for one state of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    /// The last entry that was applied, or 0.
    pub seq: u64,
    pub tick: u64,
}

/// Who made an edit.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub author: String,
    /// Whether the author is anyone but the host.
    pub is_guest: bool,
    /// The id of the player whose personal key it was.
    pub player: Option<String>,
    /// Edits with the same value count as one, as long as no other comes between them.
    pub stroke: Option<String>,
    /// When it was asked for, in Unix seconds. It tells bursts apart, and has no bearing on the world.
    pub time: u64,
    /// Whether the state that it restores is the start of a model that was just sent, and no snapshot.
    pub is_new_model: bool,
}

impl Origin {
    /// Whether the author is a guest in a world that is not their own. `owner` is the world's.
    pub fn is_visitor(&self, owner: Option<&String>) -> bool {
        self.is_guest && (owner.is_none() || self.player.as_ref() != owner)
    }
}

/// An edit as it is listed.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct EditLabel {
    pub id: u64,
    pub author: String,
    /// Whether its author is neither the host nor, in a practice world, the owner.
    pub by_guest: bool,
    /// cells, stamp, params, rule, grid, agents, randomize, clear, restart, snapshot, model or species. Or benched for
    /// what biotope did itself, and forgotten for a stretch of guests' edits that the history had no room for.
    pub kind: String,
    /// What was done, in words.
    pub what: String,
}

impl EditLabel {
    /// Whether biotope itself benched a species here. Undo and redo pass over that, or the world would only stall
    /// again.
    pub fn is_benching(&self) -> bool {
        self.kind == BENCHING
    }

    /// Whether it stands for guests' edits that were forgotten. See [`super::gap`].
    pub fn is_gap(&self) -> bool {
        self.kind == GAP
    }

    pub(super) fn of_gap(id: u64, last_tick: u64) -> Self {
        let what = format!("made more edits than the history holds, up to tick {last_tick}");
        Self { id, author: "guests".to_owned(), by_guest: true, kind: GAP.to_owned(), what }
    }

    pub fn new(id: u64, origin: &Origin, by_guest: bool, edit: &Edit) -> Self {
        let (kind, what) = match edit {
            Edit::Paint { brush, .. } if brush.eq_ignore_ascii_case("erase") => ("cells", "erased".to_owned()),
            Edit::Paint { brush, .. } => ("cells", format!("painted {brush}")),
            Edit::SetParams(params) => ("params", format!("set {:.200}", in_words(params))),
            Edit::LoadRules(rules) => ("rule", format!("loaded the rule {rules}")),
            Edit::LoadGrid(grid) => ("grid", format!("loaded a grid of {} x {}", grid.size().0, grid.size().1)),
            Edit::LoadPattern { .. } | Edit::LoadPlane { .. } => ("grid", "loaded a pattern".to_owned()),
            Edit::Stamp { at, .. } => ("stamp", format!("stamped a pattern at {at}")),
            Edit::PlaceAgents { replace: true, .. } => ("agents", "replaced the agents".to_owned()),
            Edit::PlaceAgents { replace: false, .. } => ("agents", "added agents".to_owned()),
            Edit::ChangeAgent { id, changes } => ("agents", format!("set agent {id}'s {:.200}", in_words(changes))),
            Edit::RemoveAgent { id } => ("agents", format!("removed agent {id}")),
            Edit::Randomize { .. } => ("randomize", "made a random field".to_owned()),
            Edit::Clear => ("clear", "cleared the board".to_owned()),
            Edit::Restart { seed } => ("restart", format!("restarted with seed {seed}")),
            Edit::Restore(state) if origin.is_new_model => {
                ("model", format!("applied the model {:.200}", state.model_file().map_or("", |file| file.class())))
            }
            Edit::Restore(state) => ("snapshot", format!("loaded a snapshot of tick {}", state.tick)),
            Edit::Enter(script) => ("species", format!("entered {}", script.name)),
            Edit::Remove { species } => ("species", format!("removed {species}")),
            Edit::Bench { species, .. } if origin.author == SERVER_AUTHOR => (BENCHING, format!("benched {species}")),
            Edit::Bench { species, .. } => ("species", format!("benched {species}")),
        };
        Self { id, author: origin.author.clone(), by_guest, kind: kind.to_owned(), what }
    }
}

/// Lists changed values. A whole rule file is given by its name.
fn in_words(changes: &Params) -> String {
    let each = changes.iter().map(|(name, value)| {
        let rule_file = value.as_str().and_then(rule::name_in).map(Into::into);
        format!("{name} to {}", rule_file.as_ref().unwrap_or(value))
    });
    Vec::from_iter(each).join(", ")
}

/// One edit in the log, with the moments before and after it.
#[derive(Debug)]
pub struct LogEntry {
    pub before: Moment,
    /// The moment after the edit, whose `seq` is the entry's own. Its tick differs from that before only where an era
    /// begins, or after a gap.
    pub after: Moment,
    /// How the edit is listed. The parts of a stroke share one label, whose id is the first part's `seq`.
    pub label: EditLabel,
    pub stroke: Option<String>,
    /// When the edit was asked for, in Unix seconds.
    pub time: u64,
    /// The edit, as [`crate::formats::logged`] encodes it.
    pub edit: Box<[u8]>,
}

impl LogEntry {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        const ALLOCATIONS: usize = 160;
        size_of::<Self>()
            + ALLOCATIONS
            + self.label.what.len()
            + self.stroke.as_ref().map_or(0, String::len)
            + self.edit.len()
    }
}

/// Whether the edit starts the ticks anew.
pub fn begins_era(edit: &Edit) -> bool {
    matches!(edit, Edit::Restart { .. } | Edit::Restore(_))
}

/// Whether the edit clears or loads, so that the state before it is worth keeping longest.
pub fn is_sweeping(edit: &Edit) -> bool {
    match edit {
        Edit::Paint { .. } | Edit::Stamp { .. } | Edit::Enter(_) | Edit::Remove { .. } | Edit::Bench { .. } => false,
        Edit::ChangeAgent { .. } | Edit::RemoveAgent { .. } => false,
        Edit::SetParams(params) => params.contains_key("width") || params.contains_key("height"),
        _ => true,
    }
}
