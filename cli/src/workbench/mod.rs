//! Commands for studying positions.

mod explain;
mod family;
mod lookup;

use std::process::ExitCode;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Tabulate a family of positions such as '0*n.2', and look for its period
    Family(family::Args),
    /// Show why a position has its value, and write a whole winning strategy
    Explain(explain::Args),
    /// Give what an export or a database already holds, with no search
    Lookup(lookup::Args),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Family(args) => family::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Lookup(args) => lookup::run(&args),
    }
}
