//! Commands that run a fleet, and look after it.

mod control;
mod coordinator;
mod export;
mod exporter;
mod listening;
mod refit;
mod status;

use std::process::ExitCode;

use clap::Subcommand;

pub use self::status::name_of;

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    /// Serve workers, and keep their results
    Coordinator(coordinator::Args),
    /// Work for a coordinator until stopped
    Worker(sprouts_worker::Args),
    /// Show the frontier, the targets and the workers
    Status(status::Args),
    /// Write the verified results as tables and certificates
    Export(export::Export),
    /// Add, cancel or reorder a running coordinator's targets
    Target(control::Target),
    /// Turn away the workers of a name
    Block(control::Block),
    /// Copy a database, even while it is in use
    Backup(control::Backup),
    /// Make a database from a backup
    Restore(control::Restore),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Coordinator(args) => return coordinator::run(&args),
        Command::Worker(args) => return Ok(sprouts_worker::run(args)),
        Command::Status(args) => status::run(&args),
        Command::Export(args) => return args.run(),
        Command::Target(args) => args.run(),
        Command::Block(args) => args.run(),
        Command::Backup(args) => args.run(),
        Command::Restore(args) => args.run(),
    }
    .map(|()| ExitCode::SUCCESS)
}
