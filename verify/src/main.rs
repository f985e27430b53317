//! `sprouts-verify`: the certificate checker as a program of its own.

use std::process::ExitCode;

use clap::Parser;

/// Check a Sprouts certificate, or an exported folder with its tables
#[derive(Parser)]
#[command(name = "sprouts-verify", version = sprouts_verify::VERSION)]
struct Program {
    #[command(flatten)]
    args: sprouts_verify::Args,
}

fn main() -> ExitCode {
    sprouts_verify::run(Program::parse().args)
}
