//! `snapshot` and `resume`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use bytesize::ByteSize;
use sprouts_engine::{Omitted, Query, Rules, Snapshot};

use super::run::{Purpose, Run, RunFlags};
use super::solve::row;
use crate::exit::bad_input;
use crate::flags::{OutputFlags, PlaceFlags, idle};
use crate::input::Source;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Take {
    /// The progress file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The most that it may take
    #[arg(long, value_name = "SIZE", default_value = "5MB")]
    max_size: ByteSize,
    /// Leave out the lands of this file of nimbers, which can be imported; may be repeated
    #[arg(long, value_name = "FILE")]
    without: Vec<PathBuf>,
    #[command(flatten)]
    place: PlaceFlags,
}

impl Take {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let out = Output::new(&self.out, "a progress file", Snapshot::is_start_of_file)?;
        let out = out.named(&["progress", "zst"])?;
        let mut omitted = Omitted::default();
        for path in &self.without {
            let read = omitted.read(Source::open(path)?);
            read.map_err(|error| bad_input(format!("{}: {error}", path.display())))?;
        }
        let engine = self.place.open(idle().read_only())?;
        let mut snapshot = Snapshot::take(&engine, self.max_size.as_u64(), &omitted)?;
        let bytes = snapshot.compress(self.max_size.as_u64())?;
        out.write(&bytes)?;
        eprintln!(
            "wrote {}: {} unfinished, {} facts and open couples, {}",
            self.out.display(),
            snapshot.targets().len(),
            snapshot.lines(),
            ByteSize(bytes.len() as u64).display().si()
        );
        Ok(ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Resume {
    /// Progress files, which are merged with each other and with the database
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Queue their targets, and do not wait for the answers
    #[arg(long)]
    no_wait: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Resume {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let read = |path: &PathBuf| {
            let snapshot = Snapshot::read(Source::open(path)?);
            snapshot.map_err(|why| bad_input(format!("{}: {why}", path.display())))
        };
        let snapshots = self
            .files
            .iter()
            .map(read)
            .collect::<anyhow::Result<Vec<_>>>()?;
        let mut run = Run::start(&self.run, Purpose::Solve)?;
        let mut targets: Vec<(Rules, Query)> = Vec::new();
        for (path, snapshot) in self.files.iter().zip(&snapshots) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Err(error) = snapshot.restore(&run.engine, &name) {
                return run.fail(Err(error.into()));
            }
            let new = snapshot.targets().filter(|it| !targets.contains(it));
            targets.extend(new.collect::<Vec<_>>());
        }
        for snapshot in snapshots {
            snapshot.submit(&run.engine)?;
        }
        if self.no_wait {
            return run.finish();
        }
        let queries: Vec<_> = targets.iter().map(|(_, query)| query.clone()).collect();
        run.answer_all(&queries, |_, index, answer| {
            let (rules, query) = &targets[index];
            let line = row((*rules, query), None, answer, self.output.json)?;
            Ok(writeln!(std::io::stdout(), "{line}")?)
        })?;
        run.finish()
    }
}
