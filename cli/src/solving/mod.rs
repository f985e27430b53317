//! Commands that solve positions.

mod eval;
mod import;
mod progress;
pub(crate) mod run;
mod snapshot;
mod solve;
mod stop;

use std::process::ExitCode;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Find who wins from some numbers of spots, and keep the proofs
    Solve(solve::Args),
    /// Find the value of any position
    Eval(eval::Args),
    /// Read a .spr file as claims, or check its lines
    Import(import::Args),
    /// Write the costly facts and open top of an unfinished run to one small file
    Snapshot(snapshot::Take),
    /// Go on from such files
    Resume(snapshot::Resume),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Solve(args) => solve::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Snapshot(args) => args.run(),
        Command::Resume(args) => args.run(),
    }
}
