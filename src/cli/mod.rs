//! The command line: a file for each command. Translation only.

mod process;
mod run;
mod serve;
mod source;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Living grid worlds that many people watch and change together.
///
/// With no command, it serves.
#[derive(Parser)]
#[command(name = "biotope", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the worlds and their page
    Serve(serve::Args),
    /// Run one world without a server, and print its stats
    Run(Box<run::Args>),
}

/// Exits with 0 when done and 1 on failure. Clap exits with 2 on wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(args) => serve::main(&args),
        Command::Run(args) => run::main(&args),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Prints a result. A reader that has had enough, such as `head`, is no failure.
fn print(text: &str) -> std::io::Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
