//! The log of a command that runs until it is stopped.

use std::io;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, Registry, fmt};

// The flags for the log.
#[derive(clap::Args)]
pub struct LogArgs {
    /// What to log: error, warn, info or debug
    #[arg(long, env = "BIOTOPE_LOG", default_value = "info", value_name = "LEVEL")]
    log: Level,
    /// How to log
    #[arg(long, env = "BIOTOPE_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    pub fn start(&self) {
        let lines = fmt::layer().with_target(false).with_writer(io::stderr);
        match self.log_format {
            // Asking this also makes Windows 10's console read color codes.
            LogFormat::Text => start(lines.with_ansi(console::colors_enabled_stderr()), self.log),
            LogFormat::Json => start(lines.json().flatten_event(true), self.log),
        }
    }
}

/// Logs only warnings, as plain lines, for a command that ends by itself.
pub fn only_warnings() {
    start(
        fmt::layer().with_target(false).with_level(false).without_time().with_ansi(false).with_writer(io::stderr),
        Level::WARN,
    );
}

/// Starts logging only our own lines. A library's could quote a request or an address, and with it a key or a password.
fn start(lines: impl Layer<Registry> + Send + Sync, level: Level) {
    tracing_subscriber::registry().with(lines).with(Targets::new().with_target("biotope", level)).init();
}
