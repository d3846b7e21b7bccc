//! Files: bytes in, values out, and back again.

pub mod agents;
pub mod archive;
mod fence;
pub mod grid;
pub mod kind;
pub mod logged;
pub mod model;
pub mod packing;
pub mod paths;
pub mod pattern;
pub mod picture;
pub mod preset;
pub mod rule;
pub mod script;
pub mod snapshot;
pub mod stats;
mod table;
pub mod text;
pub mod trace;

use crate::limits::LIMITS;
use crate::printable::printable;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::Notes;

/// What a file held, and how it was read.
#[derive(Clone, Debug)]
pub struct Loaded<T> {
    pub value: T,
    pub notes: Notes,
    pub lines: Lines,
}

impl<T> Loaded<T> {
    /// Wraps a value that needs no notes.
    pub fn plain(value: T) -> Self {
        Self { value, notes: Notes::new(), lines: Lines::default() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Loaded<U> {
        Loaded { value: change(self.value), notes: self.notes, lines: self.lines }
    }

    /// Puts these notes before its own.
    fn after(self, earlier: Notes) -> Self {
        Self { notes: [earlier, self.notes].concat(), ..self }
    }

    /// Reads on from the value, and keeps the notes of both steps.
    pub fn and_then<U>(self, go_on: impl FnOnce(T) -> Result<Loaded<U>>) -> Result<Loaded<U>> {
        let next = go_on(self.value)?;
        let lines = if next.lines.0.is_empty() { self.lines } else { next.lines };
        Ok(Loaded { value: next.value, notes: next.notes, lines }.after(self.notes))
    }
}

/// The line that each row or agent came from.
#[derive(Clone, Debug, Default)]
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

/// A user's text for a CSV field. A spreadsheet would take some for a formula, and the file may be shown in a terminal.
pub fn as_text(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// One field of CSV, which stays text.
pub fn csv_field(text: &str) -> String {
    match as_text(text) {
        text if text.contains([',', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    }
}

/// One line of CSV, in which every field stays text.
pub fn csv_row(fields: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(fields.into_iter().map(|text| csv_field(&text))).join(",") + "\n"
}

fn bad_file(line: u64, detail: impl Into<String>) -> Refusal {
    Code::BadFile.because(detail).on_line(line)
}

/// Decodes a file and takes its fence off, and puts what that assumed before what `read` did.
fn read_with<T>(bytes: &[u8], read: impl FnOnce(&str) -> Result<Loaded<T>>) -> Result<Loaded<T>> {
    fence::decode(bytes, LIMITS.file_bytes)?.and_then(|file| read(&file.text))
}

/// Whether the text is a JSON object, or a list of them. A title, a grid or a script may start with a bracket too.
fn is_json(text: &str) -> bool {
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
    matches!(
        (symbols.next(), symbols.next(), symbols.next()),
        (Some('{'), Some('"' | '}') | None, _) | (Some('['), Some('{'), Some('"' | '}')) | (Some('['), Some(']'), _)
    )
}

/// The refusal of JSON that is not `what` it should be.
fn bad_json(error: &serde_json::Error, what: &str) -> Refusal {
    bad_file(error.line() as u64, format!("This JSON is not {what}: {:.200}.", error.to_string()))
}
