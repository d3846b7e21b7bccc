//! Files: bytes in, values out, and back again.

pub mod agents;
pub mod grid;
pub mod logged;
pub mod packing;
pub mod preset;
pub mod rule;
pub mod snapshot;
pub mod stats;
mod table;

use crate::refusal::{Code, Refusal, Result};
use crate::sim::Notes;

/// What a file held, and how it was read.
#[derive(Debug)]
pub struct Loaded<T> {
    pub value: T,
    pub notes: Notes,
    pub lines: Lines,
}

impl<T> Loaded<T> {
    fn plain(value: T) -> Self {
        Self { value, notes: Notes::new(), lines: Lines::default() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Loaded<U> {
        Loaded { value: change(self.value), notes: self.notes, lines: self.lines }
    }
}

/// The line that each row or agent came from.
#[derive(Debug, Default)]
pub struct Lines(Vec<u64>);

impl Lines {
    /// Adds the line to a world's refusal of something from this file.
    pub fn locate(&self, refusal: Refusal) -> Refusal {
        match refusal.item.and_then(|item| self.0.get(item)) {
            Some(&line) => refusal.on_line(line),
            None => refusal,
        }
    }
}

fn bad_file(line: u64, detail: impl Into<String>) -> Refusal {
    Code::BadFile.because(detail).on_line(line)
}

/// A file's text, without a byte order mark.
fn text_of(bytes: &[u8]) -> Result<&str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let fault = match std::str::from_utf8(bytes) {
        Ok(text) => match text.find('\0') {
            None => return Ok(text),
            Some(place) => place,
        },
        Err(error) => error.valid_up_to(),
    };
    let line = 1 + table::line_ends(&bytes[..fault]);
    Err(bad_file(line, "This is not UTF-8 text. In a spreadsheet, save it as \"CSV UTF-8\"."))
}

/// Whether the text is JSON rather than CSV.
pub fn is_json(bytes: &[u8]) -> bool {
    matches!(bytes.trim_ascii_start().first(), Some(b'{' | b'['))
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str, what: &str) -> Result<T> {
    if snapshot::is_snapshot(text.as_bytes()) {
        return Err(bad_file(1, format!("This is a snapshot, not {what}. Load it as a snapshot.")));
    }
    serde_json::from_str(text)
        .map_err(|error| bad_file(error.line() as u64, format!("This JSON is not {what}: {error}.")))
}
