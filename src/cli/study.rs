//! What `sweep` and `tournament` share: who plays, Ctrl+C, the progress bar, and where results go.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::nats::Nats;
use super::{logs, process};
use crate::cluster::Workers;
use crate::lab::{Crew, Threads};

/// Work that is over sooner shows no progress bar.
const LONG_WORK: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Where {
    /// How many runs to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    pub nats: Nats,
}

impl Where {
    pub fn threads(&self) -> Result<Threads> {
        Ok(Threads::new(self.threads.map(usize::from))?)
    }

    /// From now on, Ctrl+C only cancels the shift.
    pub fn begin(&self, threads: Threads) -> Result<Shift> {
        let (runtime, stop) = (process::background()?, CancellationToken::new());
        logs::only_warnings();
        let crew: Result<Box<dyn Crew>> = runtime.block_on(async {
            let bus = self.nats.connect(false).await?;
            process::prepare(stop.clone()).context("cannot listen for Ctrl+C")?;
            Ok(bus.map_or_else(|| Box::new(threads) as _, |bus| Box::new(Workers::new(bus)) as _))
        });
        Ok(Shift { crew: crew?, stop, _runtime: runtime })
    }
}

pub struct Shift {
    pub crew: Box<dyn Crew>,
    pub stop: CancellationToken,
    _runtime: Runtime,
}

/// It draws on standard error, only if that is a terminal, and clears itself when dropped.
pub struct Progress {
    started: Instant,
    total: u64,
    unit: &'static str,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        Self { started: Instant::now(), total, unit, bar: None }
    }

    pub fn show(&mut self, done: u64) {
        let begin = || {
            let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {}, {{eta}} left", self.unit);
            let style = ProgressStyle::with_template(&template).expect("the template is valid");
            let bar = ProgressBar::new(self.total).with_style(style).with_position(done);
            bar.reset_eta();
            bar
        };
        if self.started.elapsed() >= LONG_WORK {
            self.bar.get_or_insert_with(begin).set_position(done);
        }
    }
}

/// For people. It goes to standard error where standard output has the CSV.
pub fn show(table: &str, is_aside: bool) -> Result<()> {
    if is_aside {
        eprintln!("{table}");
        return Ok(());
    }
    Ok(super::print(table)?)
}

/// With the first columns to the left, and the others to the right.
pub fn aligned(rows: &[Vec<String>], left: usize) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column < left {
            true => format!("{cell:<width$}"),
            false => format!("{cell:>width$}"),
        });
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}
