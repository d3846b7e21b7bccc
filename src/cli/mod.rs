//! The command line: a file for each command. Translation only.

mod args;
mod commands;
mod io;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use commands::{check, ctl, keys, relay, run, serve, sweep, tournament, worker};

use crate::printable::printable;

/// Living grid worlds that many people watch and change together.
///
/// With no command, it serves. With no argument at all, it also opens the page in your browser.
#[derive(Parser)]
#[command(name = "biotope", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Serve the worlds and their page
    Serve(Box<serve::Args>),
    /// Run one world without a server, and print its stats
    Run(Box<run::Args>),
    /// Run many worlds on all cores, through values and seeds, and write a row for each
    Sweep(Box<sweep::Args>),
    /// Rank critters over many games
    Tournament(Box<tournament::Args>),
    /// Drive or watch a running server, here or elsewhere
    Ctl(Box<ctl::Args>),
    /// Print the links and the join code again
    Keys(keys::Args),
    /// Try out critters: errors, memory that cannot be saved, budget, and the course's tables
    Check(check::Args),
    /// Serve another server's worlds to more viewers, over NATS
    Relay(Box<relay::Args>),
    /// Play the runs of sweeps, tournaments and jobs, from NATS
    Worker(Box<worker::Args>),
    #[command(name = crate::engine::SCRIPT_COMMAND, hide = true)]
    Scripts { version: String },
}

/// Exits with 0 when done and 1 on failure. Clap exits with 2 on wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command.unwrap_or(Command::Serve(Box::new(cli.serve))) {
        Command::Serve(args) => serve::main(&args),
        Command::Run(args) => run::main(&args),
        Command::Sweep(args) => sweep::main(&args),
        Command::Tournament(args) => tournament::main(&args),
        Command::Ctl(args) => ctl::main(&args),
        Command::Keys(args) => keys::main(&args),
        Command::Check(args) => check::main(&args),
        Command::Relay(args) => relay::main(&args),
        Command::Worker(args) => worker::main(&args),
        Command::Scripts { version } => crate::engine::serve_scripts(&version),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            match error.downcast_ref() {
                Some(ctl::Refused::Json(problem)) => eprintln!("{problem}"),
                _ => eprintln!("error: {}", printable(&format!("{error:#}"))),
            }
            io::desktop::keep_window_open();
            ExitCode::FAILURE
        }
    }
}
