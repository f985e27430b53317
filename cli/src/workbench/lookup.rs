//! `lookup`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use crate::exit::STOPPED;
use crate::flags::{DatabaseFlags, OutputFlags, RuleFlags};
use crate::input;
use crate::limits::LimitFlags;
use crate::solving::run::{Fields, in_words};

#[derive(clap::Args)]
pub struct Args {
    /// Positions in the standard notation, such as '0*4.AB|0*2.AB'
    #[arg(required = true)]
    positions: Vec<String>,
    /// An exported folder, a database or a .spr file [default: the database]
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    #[command(flatten)]
    database: DatabaseFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Serialize)]
struct Row<'a> {
    position: String,
    input: &'a str,
    #[serde(flatten)]
    fields: Fields,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let rules = args.rules.rules()?;
    let read = |text: &String| input::position(text, rules);
    let positions: Vec<_> = args.positions.iter().map(read).collect::<Result<_, _>>()?;
    let path = args.from.clone().map_or_else(|| args.database.path(), Ok)?;
    let watchdog = args.limits.watchdog(None);
    let answers = sprouts_engine::lookup(&path, rules, &positions)?;
    drop(watchdog);
    for ((input, position), &answer) in args.positions.iter().zip(&positions).zip(&answers) {
        let (position, fields) = (position.canonical().to_string(), Fields::new(rules, answer));
        let line = match args.output.json {
            true => serde_json::to_string(&Row {
                position,
                input,
                fields,
            })?,
            false => format!("{position}  {}", in_words(answer)),
        };
        writeln!(std::io::stdout(), "{line}")?;
    }
    if answers.iter().all(|answer| answer.outcome.is_some()) {
        return Ok(ExitCode::SUCCESS);
    }
    eprintln!(
        "{} holds nothing on the unknown ones; `eval` searches for them",
        path.display()
    );
    Ok(ExitCode::from(STOPPED))
}
