//! Why something was not done, in words that say what to change.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The result of anything that may be refused.
pub type Result<T> = std::result::Result<T, Refusal>;

/// The kind of a refusal. Scripts match on these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    BadParameter,
    BadCondition,
    BadRule,
    BadFile,
    BadSnapshot,
    BadScript,
    UnknownName,
    OutsideGrid,
    DoesNotFit,
    OutsideHistory,
    Unauthorized,
    Forbidden,
    DrawingLocked,
    EntriesClosed,
    NotFound,
    MethodNotAllowed,
    NameTaken,
    NotInModel,
    InThePast,
    FixedKey,
    Unsaveable,
    TooLarge,
    TooSlow,
    RateLimited,
    Busy,
    TooManyViewers,
    TooManyConnections,
    TooManyWorlds,
    OutOfMemory,
    Unavailable,
    StorageFailed,
    Internal,
}

/// Why something was not done. It is the one error type, and its words reach the user unchanged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{}{detail}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Refusal {
    pub code: Code,
    pub detail: String,
    /// The line at fault, if a file is.
    pub line: Option<u64>,
    /// The row or agent at fault within an edit. Whoever read the file turns it into a line.
    pub item: Option<usize>,
    /// When the same request may succeed, if waiting can help.
    pub retry_after: Option<Duration>,
}

impl Code {
    /// Makes a refusal of this kind. The detail is whole sentences for the user.
    pub fn because(self, detail: impl Into<String>) -> Refusal {
        Refusal { code: self, detail: detail.into(), line: None, item: None, retry_after: None }
    }
}

impl Refusal {
    pub fn on_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Adds how long to wait before trying again, and says so in the detail too.
    pub fn retry_in(self, wait: Duration) -> Self {
        let detail = format!("{} Try again in {} s.", self.detail, wait.as_secs_f64().ceil().max(1.0));
        Self { detail, retry_after: Some(wait), ..self }
    }

    /// Names the file, or the case, that it is about.
    pub fn within(self, place: &str) -> Self {
        Self { detail: format!("{place}: {self}"), line: None, ..self }
    }

    /// Names the edit of a step that it is about.
    pub fn in_edit(self, index: usize) -> Self {
        self.within(&format!("edits[{index}]"))
    }

    pub fn at_item(self, item: usize) -> Self {
        Self { item: Some(item), ..self }
    }
}

/// A user's text as it appears in a message: short, in quotes, with control characters escaped.
pub fn quoted(text: &str) -> String {
    const MOST_CHARS: usize = 40;
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Refuses a name that is not among `known`, and offers the nearest one.
pub fn unknown(what: &str, name: &str, known: &[impl AsRef<str>]) -> Refusal {
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let typed: String = name.chars().take(64).collect::<String>().to_lowercase();
    let distance = |other: &str| strsim::damerau_levenshtein(&typed, &other.to_lowercase());
    let nearest = known.iter().filter(|other| distance(other) <= 2).min_by_key(|other| distance(other));
    let hint = nearest.map(|other| format!(" Did you mean {other}?")).unwrap_or_default();
    let choices = known.join(", ");
    Code::UnknownName.because(format!("There is no {what} {}.{hint} Choose from: {choices}.", quoted(name)))
}

/// Where `name` stands in `known`, whatever its case.
pub fn find(what: &str, name: &str, known: &[impl AsRef<str>]) -> Result<usize> {
    let place = known.iter().position(|other| other.as_ref().eq_ignore_ascii_case(name));
    // Case outside ASCII is slower to compare, and a file may ask for millions of names.
    let place = place.or_else(|| known.iter().position(|other| other.as_ref().to_lowercase() == name.to_lowercase()));
    place.ok_or_else(|| unknown(what, name, known))
}
