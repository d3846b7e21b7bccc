//! `ctl load` and `ctl save`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::{Client, WorldArg};
use crate::cli::io::files::{self, has_extension, is_dash, is_source};
use crate::cli::io::outputs::{Output, check_outputs};
use crate::cli::io::terminal::{print, unless_cut_off};
use crate::formats::kind::FileKind;
use crate::grading::export::Neighbors;
use crate::limits::LIMITS;
use crate::names;
use crate::printable::printable;
use crate::sim::language::Language;

// The part of a world that a file holds.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum WorldPart {
    Grid,
    Rule,
    Agents,
    Snapshot,
    Species,
    Model,
    Stats,
    #[value(name = "image.png", alias = "image")]
    Image,
}

impl WorldPart {
    /// Returns the part's name, which is also its route.
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

// The arguments of `ctl load`.
#[derive(clap::Args)]
pub struct Load {
    #[command(flatten)]
    world: WorldArg,
    /// The file, or - for standard input
    file: PathBuf,
    /// What the file is [default: what it shows itself to be, or else a grid]
    #[arg(long = "as", value_name = "PART")]
    part: Option<WorldPart>,
    /// Add the agents to those in the world, instead of replacing them
    #[arg(long)]
    add: bool,
    /// Lay a pattern over the world, with its top-left corner here
    #[arg(long, value_name = "X,Y", value_parser = super::cell, conflicts_with_all = ["add", "part"])]
    #[arg(allow_hyphen_values = true)]
    at: Option<(i64, i64)>,
}

impl Load {
    pub fn run(&self, client: &Client) -> Result<Value> {
        let mut bytes = files::read(&self.file)?;
        if let Some((x, y)) = self.at {
            return client.read_json(&client.send(
                "POST",
                &self.world.route(&format!("/stamp?x={x}&y={y}")),
                Some(&bytes),
            )?);
        }
        let part = match self.part {
            Some(WorldPart::Stats | WorldPart::Image) => bail!("stats and pictures can be saved, but not loaded"),
            Some(part) => part,
            None if self.add => WorldPart::Agents,
            None => match FileKind::of_file(&bytes, LIMITS.file_bytes)? {
                Some(FileKind::Model) => WorldPart::Model,
                _ if is_source(&self.file) => WorldPart::Species,
                Some(FileKind::Snapshot) => WorldPart::Snapshot,
                Some(FileKind::Rule) => WorldPart::Rule,
                Some(FileKind::Agents) => WorldPart::Agents,
                Some(FileKind::Species) => WorldPart::Species,
                Some(FileKind::Grid | FileKind::Pattern | FileKind::Study) | None => WorldPart::Grid,
            },
        };
        ensure!(part == WorldPart::Agents || !self.add, "--add is for agents only");
        let mut route = self.world.route(&format!("/{}", part.name()));
        if part == WorldPart::Species {
            let script = Neighbors::default().species_in(&self.file, Ok(&bytes)).script()?;
            route += &format!("/{}", names::for_url(&script.name));
            if Language::of(&script.source) == Language::Java {
                bytes = script.source.as_bytes().to_vec();
            }
        }
        client.read_json(&client.send(if self.add { "POST" } else { "PUT" }, &route, Some(&bytes))?)
    }
}

// The arguments of `ctl save`.
#[derive(clap::Args)]
pub struct Save {
    #[command(flatten)]
    world: WorldArg,
    /// Where to write it, or - for standard output
    file: PathBuf,
    /// What to save [default: a snapshot for .json, a picture for .png, the model for .js, or else the grid]
    #[arg(long = "as", value_name = "PART")]
    part: Option<WorldPart>,
}

impl Save {
    pub fn run(&self, client: &Client, as_json: bool) -> Result<()> {
        let is_piped = is_dash(&self.file);
        let by_extension = [("json", WorldPart::Snapshot), ("png", WorldPart::Image), ("js", WorldPart::Model)];
        let implied = by_extension.into_iter().find(|(extension, _)| has_extension(&self.file, extension));
        let part = self.part.or(implied.map(|(_, part)| part)).unwrap_or(WorldPart::Grid);
        if part == WorldPart::Model && is_source(&self.file) {
            // The file may have changes that the server never got.
            ensure!(!self.file.exists(), "cannot write {}: source code is never replaced", self.file.display());
        } else {
            check_outputs((!is_piped).then(|| Output::whole(&self.file)), &[])?;
        }
        ensure!(
            part != WorldPart::Species,
            "a species can be loaded, but not saved: GET /api/sources.zip has every source"
        );
        // The extension picks the format, and the server knows which there are.
        let extension = self.file.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let format = extension.filter(|_| matches!(part, WorldPart::Grid | WorldPart::Agents));
        let format = format.filter(|format| format.chars().all(|symbol| symbol.is_ascii_alphanumeric()));
        let query = format.map(|format| format!("?format={format}")).unwrap_or_default();
        let bytes = client.send("GET", &self.world.route(&format!("/{}{query}", part.name())), None)?;
        if is_piped {
            return Ok(print_file(&bytes)?);
        }
        files::write(&self.file, &bytes)?;
        let (file, part) = (self.file.to_string_lossy(), part.name());
        let report = json!({"file": file, "saved": part, "bytes": bytes.len()});
        let words = if as_json { report.to_string() } else { format!("saved the {part} to {file}") };
        Ok(print(&printable(&words))?)
    }
}

/// Writes a file to standard output. A pipe gets every byte, and a terminal only what is printable.
fn print_file(bytes: &[u8]) -> io::Result<()> {
    if io::stdout().is_terminal() {
        return print(&Vec::from_iter(String::from_utf8_lossy(bytes).lines().map(printable)).join("\n"));
    }
    unless_cut_off(io::stdout().write_all(bytes))
}
