//! The operator's short commands.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{Args, ValueEnum};
use sprouts_coordinator::StoreError;
use sprouts_coordinator::checkpoint::Checkpoints;
use sprouts_engine::Query;
use sprouts_worker::flags::LogFormat;

use super::status::name_of;
use crate::exit::bad_input;
use crate::flags::{DatabaseFlags, OutputFlags, PlaceFlags, RuleFlags};
use crate::spots::Spots;

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Put them at the end of the queue
    Add,
    /// Stop work on them, keeping what was found
    Cancel,
    /// Put them at the head of the queue, in this order
    First,
}

#[derive(Args)]
pub struct Target {
    /// What to do with the targets
    action: Action,
    /// Numbers of spots: 12, 1..20, 1-20, 12,15, or 1.. for no end
    #[arg(required_unless_present = "position")]
    spots: Vec<String>,
    /// Any other position; may be repeated
    #[arg(long, value_name = "POSITION")]
    position: Vec<String>,
    /// Ask for the nimber too
    #[arg(long)]
    nimber: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    place: PlaceFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl Target {
    pub fn run(&self) -> anyhow::Result<()> {
        let (rules, spots) = (self.rules.rules()?, Spots::parse(&self.spots)?);
        let start = |n| Query::start(rules, n).nimber(self.nimber);
        let mut queries: Vec<_> = spots.listed.into_iter().map(start).collect();
        for text in &self.position {
            let (position, rules) = self.rules.position(text)?;
            queries.push(Query::new(rules, position).keep(true).nimber(self.nimber));
        }
        let onward: Vec<_> = spots.onward.into_iter().map(start).collect();
        if matches!(self.action, Action::First) && !onward.is_empty() {
            return Err(bad_input("an open range cannot go first; give it an end"));
        }
        let no_coordinator = || {
            bad_input("name a running coordinator with --coordinator URL or --address-file FILE")
        };
        let engine = self.place.remote()?.ok_or_else(no_coordinator)?;
        let (targets, done) = match self.action {
            Action::Add => {
                let targets = engine.submit(&queries, std::time::Duration::ZERO)?;
                onward
                    .iter()
                    .try_for_each(|start| engine.submit_onward(start))?;
                (targets, "queued")
            }
            Action::Cancel => (engine.cancel(&queries, &onward)?, "cancelled"),
            Action::First => (engine.submit_first(&queries)?, "put first"),
        };
        for target in &targets {
            match self.output.json {
                true => println!("{}", serde_json::to_string(target)?),
                false => println!(
                    "{}: {}",
                    name_of(target),
                    if target.verified {
                        "already verified"
                    } else {
                        done
                    }
                ),
            }
        }
        if targets.is_empty() && matches!(self.action, Action::Cancel) {
            eprintln!("none of those was unfinished");
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Block {
    /// The name, as `status` shows it
    name: String,
    /// Let the name in again
    #[arg(long)]
    undo: bool,
    #[command(flatten)]
    place: PlaceFlags,
}

impl Block {
    pub fn run(&self) -> anyhow::Result<()> {
        let engine = self.place.open_idle()?;
        engine.block(&self.name, !self.undo)?;
        println!(
            "{} is {}",
            self.name,
            if self.undo {
                "no longer blocked"
            } else {
                "blocked"
            }
        );
        Ok(engine.close()?)
    }
}

#[derive(Args)]
pub struct Backup {
    /// A new folder, on the coordinator's machine
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    place: PlaceFlags,
}

impl Backup {
    pub fn run(&self) -> anyhow::Result<()> {
        let (engine, out) = (self.place.open_idle()?, std::path::absolute(&self.out)?);
        engine.backup(&out)?;
        let machine = engine
            .coordinator()
            .map_or(" on the coordinator's machine", |_| "");
        println!("backed up to {}{machine}", out.display());
        Ok(engine.close()?)
    }
}

#[derive(Args)]
pub struct Restore {
    /// A backup, a checkpoint, or a folder of checkpoints, of which the newest whole one is used
    #[arg(long, value_name = "DIR")]
    from: PathBuf,
    #[command(flatten)]
    database: DatabaseFlags,
}

impl Restore {
    pub fn run(&self) -> anyhow::Result<()> {
        LogFormat::Text.install("warn");
        let path = self.database.path()?;
        let used = match Checkpoints::new(&self.from, &path).restore()? {
            Some(newest) => newest,
            None => self.restore_one(&path)?,
        };
        println!("restored {} to {}", used.display(), path.display());
        Ok(())
    }

    fn restore_one(&self, to: &Path) -> anyhow::Result<PathBuf> {
        match sprouts_coordinator::Backup::at(&self.from).and_then(|backup| backup.restore(to)) {
            Err(StoreError::Damaged(why)) => bail!(
                "nothing was restored, because {} is damaged ({why}); name another backup, or a folder of checkpoints",
                self.from.display()
            ),
            restored => Ok(restored.map(|()| self.from.clone())?),
        }
    }
}
