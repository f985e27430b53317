//! `sprouts draw`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use sprouts_board::{Game, LoadError, svg};
use sprouts_files::{GameText, Games};

use super::source::TextFlags;
use crate::exit::bad_input;
use crate::flags::RuleFlags;
use crate::input::Source;
use crate::limits::LimitFlags;

#[derive(Args)]
#[command(mut_arg("words", |words| words.value_name("RECORD|POSITION")))]
pub struct Arguments {
    #[command(flatten)]
    text: TextFlags,
    #[command(flatten)]
    rules: RuleFlags,
    /// Write to this file [default: SVG on standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let rules = arguments.rules.rules()?;
    let watchdog = arguments.limits.watchdog(None);
    let (place, text) = match &arguments.text.file {
        None => (String::new(), arguments.text.typed()),
        Some(path) => {
            let game = only_game(path, arguments.limits.memory() / 4)?;
            (
                format!("{}, line {}: ", path.display(), game.line()),
                game.text,
            )
        }
    };
    let game = Game::load(&text, rules).map_err(|error| match error {
        LoadError::NoRoute(error) => error.into(),
        error => bad_input(format!("{place}{error}")),
    })?;
    drop(watchdog);
    let document = svg::document(game.drawing());
    match &arguments.out {
        Some(path) => std::fs::write(path, document)?,
        None => std::io::stdout().write_all(document.as_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn only_game(path: &Path, memory: usize) -> anyhow::Result<GameText> {
    let mut games = Games::new(Source::open(path)?.lines(memory));
    let why = match (games.next(), games.next()) {
        (Some(Ok(game)), None) => return Ok(game),
        (None, _) => "the file holds no record".to_owned(),
        (Some(Err(fault)), _) | (_, Some(Err(fault))) => fault.to_string(),
        (_, Some(Ok(other))) => format!(
            "line {} starts a second game, and one can be drawn",
            other.line()
        ),
    };
    Err(bad_input(format!("{}: {why}", path.display())))
}
