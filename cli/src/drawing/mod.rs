//! Commands about drawn games.

mod annotation;
mod draw;
pub(crate) mod figures;
mod play;
mod replay;
mod source;
mod trials;

use std::process::ExitCode;

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Serve the game in a browser
    Play(play::Arguments),
    /// Write a record or a position as SVG, PDF or TikZ
    Draw(draw::Arguments),
    /// Annotate game records with the position and its value after each move
    Replay(replay::Arguments),
}

pub fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Play(arguments) => play::run(&arguments),
        Command::Draw(arguments) => draw::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
    }
}
