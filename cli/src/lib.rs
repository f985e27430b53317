//! Internal to sprouts: arguments and printing.

mod analysis;
mod drawing;
pub mod exit;
pub mod flags;
mod fleet;
mod input;
mod limits;
mod measure;
mod output;
mod quantity;
mod solving;
mod spots;
mod workbench;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Solves the game of Sprouts on one machine or a cluster, and proves its answers.
#[derive(Parser)]
#[command(name = "sprouts", version = sprouts_verify::VERSION)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    #[command(flatten)]
    Solving(solving::Command),
    #[command(flatten)]
    Workbench(workbench::Command),
    #[command(flatten)]
    Fleet(fleet::Command),
    /// Check a certificate, or an exported folder
    Verify(sprouts_verify::Args),
    #[command(flatten)]
    Analysis(analysis::Command),
    #[command(flatten)]
    Drawing(drawing::Command),
    #[command(flatten)]
    Measure(measure::Command),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    // Each worker holds a socket and each table a file, and the usual soft limit is 1,024. Where it
    // cannot be raised, the error on reaching it says enough.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let result = match Arguments::parse().command {
        Command::Analysis(command) => analysis::run(command),
        Command::Drawing(command) => drawing::run(command),
        Command::Measure(command) => measure::run(command),
        Command::Solving(command) => solving::run(command),
        Command::Workbench(command) => workbench::run(command),
        Command::Fleet(command) => fleet::run(command),
        Command::Verify(args) => Ok(sprouts_verify::run(args)),
    };
    result.unwrap_or_else(|error| exit::report(&error))
}
