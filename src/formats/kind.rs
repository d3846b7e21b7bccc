//! Telling our own kinds of file apart, so that one that is sent as another is named for what it is.

use std::borrow::Cow;

use super::table::{number, whole};
use super::text::{first_lines, has};
use super::{Loaded, bad_file, fence, grid, is_json, model, pattern, script, snapshot};
use crate::limits::LIMITS;
use crate::refusal::{Refusal, Result};
use crate::sim::life::{COLORS, RuleFile, Rules};

/// The kinds of file that biotope reads.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Grid,
    Pattern,
    Rule,
    Agents,
    Snapshot,
    /// A critter in Java or JavaScript.
    Species,
    /// A model in JavaScript.
    Model,
    /// The description of a sweep.
    Study,
}

/// A file's text without any fence, and its kind where the text leaves no doubt.
pub struct TextFile<'a> {
    pub text: Cow<'a, str>,
    pub kind: Option<FileKind>,
}

impl<'a> TextFile<'a> {
    /// Decodes a file that may unpack to `most` bytes.
    pub fn decode(bytes: &'a [u8], most: usize) -> Result<Loaded<Self>> {
        Ok(fence::decode(bytes, most)?.map(|file| Self { kind: FileKind::of(&file.text), text: file.text }))
    }
}

impl FileKind {
    /// Decodes a file that may unpack to `most` bytes, and tells its kind as [`Self::of`] does.
    pub fn of_file(bytes: &[u8], most: usize) -> Result<Option<Self>> {
        Ok(TextFile::decode(bytes, most)?.value.kind)
    }

    /// As [`Self::of_file`], but with the likeliest kind where the text leaves doubt. Any other file is taken for a
    /// grid.
    pub fn likeliest(bytes: &[u8], most: usize) -> Result<Self> {
        let TextFile { text, kind } = TextFile::decode(bytes, most)?.value;
        Ok(kind.or_else(|| guess(&text)).unwrap_or(Self::Grid))
    }

    /// Tells a text's kind, but only where it leaves no doubt. A grid or a rule of bare numbers could be either.
    pub fn of(text: &str) -> Option<Self> {
        let first = || first_lines(text).take(LIMITS.title_rows);
        let names_agents = |line| words(line).take(64).any(|word| word.eq_ignore_ascii_case("species"));
        let is_color = |word: &str| COLORS.iter().any(|color| color.eq_ignore_ascii_case(word));
        let names_colors = |line| words(line).nth(1).is_some() && words(line).all(is_color);
        if is_json(text) && has(text, "\"study_format\"") {
            return Some(Self::Study);
        } else if is_json(text) {
            let kinds = [("\"species\"", Self::Agents), ("\"cells\"", Self::Grid)];
            let kind = || kinds.into_iter().find(|(key, _)| has(text, key)).map(|(_, kind)| kind);
            return if snapshot::is_snapshot(text) { Some(Self::Snapshot) } else { kind() };
        }
        match () {
            () if RuleFile::is_meant_by(text) => Some(Self::Rule),
            () if first().count() == 1 && text.len() < 4096 && text.parse::<Rules>().is_ok() => Some(Self::Rule),
            () if is_source(text) && model::is_model(text) => Some(Self::Model),
            () if is_source(text) && script::has_species(text) => Some(Self::Species),
            () if grid::has_size_lines(text) => Some(Self::Grid),
            () if pattern::is_pattern(text) => Some(Self::Pattern),
            () if grid::is_list(text) => Some(Self::Grid),
            () if first().any(|(_, line)| names_agents(line) && has_x_and_y(line)) => Some(Self::Agents),
            () if first().skip_while(|(_, line)| !names_colors(line)).count() == 3 => Some(Self::Rule),
            () => None,
        }
    }

    /// What it is called, and how it is loaded.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Grid => ("a grid", "as a grid"),
            Self::Pattern => ("a pattern", "as a grid, and its rule comes with it"),
            Self::Rule => ("a rule file", "as a rule"),
            Self::Agents => ("an agents file", "as agents"),
            Self::Snapshot => ("a snapshot", "as a snapshot"),
            Self::Species => ("a critter's source", "as a species, into a world of Critters or Infection"),
            Self::Model => ("a model", "as a model, which makes a world of its own"),
            Self::Study => ("a study", "with biotope sweep, or one of its runs with biotope run"),
        }
    }

    /// Returns the refusal of a file of this kind that was sent as another.
    pub fn sent_as(self, wanted: Self) -> Refusal {
        let ((is, how), (is_not, _)) = (self.words(), wanted.words());
        bad_file(1, format!("This is {is}, not {is_not}. Load it {how}."))
    }

    /// Refuses a text that is surely of another kind.
    pub fn expect(self, text: &str) -> Result<()> {
        Self::of(text).filter(|&kind| kind != self).map_or(Ok(()), |kind| Err(kind.sent_as(self)))
    }

    /// Adds to a refusal what the text most likely is instead.
    pub fn with_guess(self, text: &str, mut refusal: Refusal) -> Refusal {
        if let Some((is, how)) = guess(text).filter(|&kind| kind != self).map(Self::words) {
            refusal.detail += &format!(" This looks like {is}: load it {how}.");
        }
        refusal
    }
}

/// Whether a text could be source code.
fn is_source(text: &str) -> bool {
    text.len() <= LIMITS.source_file_bytes && has(text, "{")
}

fn guess(text: &str) -> Option<FileKind> {
    let has_number = |line: &&str| words(line).any(|word| word == "-" || number(word).is_some());
    let lines = first_lines(text).map(|(_, line)| line).take(LIMITS.title_rows);
    let lines =
        Vec::from_iter(lines.filter(|line| words(line).next().is_some()).skip_while(|line| !has_number(line)).take(3));
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let is_agent = |line| matches!(Vec::from_iter(words(line).take(3).map(is_number))[..], [false, true, true]);
    let is_pairs = |line: &str| line.trim_end_matches(';').split(';').all(|pair| pair.split(',').count() == 2);
    let is_numbers = lines.iter().all(|line| words(line).all(is_number));
    match lines[..] {
        [first, ..] if is_agent(first) => Some(FileKind::Agents),
        [first] | [first, _] if is_numbers && first.contains(';') && lines.iter().all(|line| is_pairs(line)) => {
            Some(FileKind::Agents)
        }
        [survival, birth]
            if is_counts(survival) && is_counts(birth) && lines.concat().contains(['-', '2', '3', '4']) =>
        {
            Some(FileKind::Rule)
        }
        [first, _, _] if is_numbers && words(first).count() > 2 => Some(FileKind::Grid),
        _ => None,
    }
}

/// Whether a line could be one of a rule file: counts of neighbors in rising order, or a dash for none.
fn is_counts(line: &str) -> bool {
    let counts = Vec::from_iter(words(line).take(10).map(|word| whole::<u8>(word).filter(|&count| count <= 8)));
    words(line).eq(["-"]) || (counts.iter().all(Option::is_some) && counts.is_sorted_by(|one, next| one < next))
}

/// The fields that are not blank, whatever separates them.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([';', ',', '\t']).map(|word| word.trim().trim_matches('"').trim()).filter(|word| !word.is_empty())
}

pub fn has_x_and_y(line: &str) -> bool {
    ["x", "y"].iter().all(|name| words(line).any(|word| word.eq_ignore_ascii_case(name)))
}
