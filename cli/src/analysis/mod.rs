//! Commands that analyse positions.

mod count;
mod same;

use std::process::ExitCode;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Count the positions, game trees and plays that N spots can reach
    Count(count::Arguments),
    /// Tell whether two positions are the same, or differ but have the same game tree
    Same(same::Arguments),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Count(arguments) => count::run(&arguments),
        Command::Same(arguments) => same::run(&arguments),
    }
}
