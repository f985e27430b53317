//! `sprouts export`: write the verified results as tables and certificates.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::Args;
use serde_json::json;
use sprouts_engine::{ExportOptions, Exported};

use crate::exit::STOPPED;
use crate::flags::{OutputFlags, PlaceFlags, ResourceFlags};

#[derive(Args)]
pub struct Export {
    /// The folder to write, made when absent. It keeps the rows that it has
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Leave out the largest new proofs, to keep the certificates within this size, such as 20MB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<ByteSize>,
    /// Add only the database's starts, and none of its other positions
    #[arg(long)]
    starts_only: bool,
    /// Write nimbers.spr.zst in place of nimbers.spr. A folder that has it keeps it
    #[arg(long)]
    compress: bool,
    /// Give a row that both have the database's costs
    #[arg(long)]
    merge: bool,
    /// Leave a row that both have with its first cost, which is the default
    #[arg(long)]
    extend: bool,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    place: PlaceFlags,
    #[command(flatten)]
    output: OutputFlags,
}

fn parse_size(text: &str) -> Result<ByteSize, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "write a size like 20MB or 1GiB")
}

impl Export {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        let options = self.options();
        let engine = self.place.open_idle()?;
        let exported = engine.export_with(&self.out, &options);
        // A rejection starts a recheck, whose findings should reach the database.
        while exported.is_err()
            && engine
                .coordinator()
                .is_some_and(|coordinator| coordinator.is_rechecking())
        {
            std::thread::sleep(Duration::from_millis(50));
        }
        let exported = exported?;
        engine.close()?;
        let Some(exported) = exported else {
            let out = self.out.display();
            eprintln!("stopped at the time limit; {out} is as it was");
            return Ok(STOPPED.into());
        };
        self.print(exported);
        Ok(ExitCode::SUCCESS)
    }

    fn options(&self) -> ExportOptions {
        let (started, limit) = (Instant::now(), self.resources.time_limit);
        let options = ExportOptions::default()
            .threads(self.resources.threads())
            .memory(self.resources.memory())
            .stop_when(move || limit.is_some_and(|limit| started.elapsed() >= limit))
            .show_progress()
            .starts_only(self.starts_only)
            .compress(self.compress)
            .replace_costs(self.merge && !self.extend);
        match self.max_size {
            Some(size) => options.max_size(size.as_u64()),
            None => options,
        }
    }

    fn print(&self, exported: Exported) {
        let Exported {
            rows,
            left_out,
            unchanged,
            nimbers,
            ..
        } = exported;
        let out = self.out.display().to_string();
        if self.output.json {
            let fields = json!({"out": out, "rows": rows, "nimbers": nimbers, "left_out": left_out, "unchanged": unchanged});
            return println!("{fields}");
        }
        let checked = rows - left_out - unchanged;
        println!("wrote and checked {checked} rows in {out}, which has {nimbers} nimbers");
        if unchanged > 0 {
            println!("{unchanged} more rows keep their certificates, which were not checked again");
        }
        if left_out > 0 {
            println!("{left_out} more rows are in the tables without their proofs");
        }
    }
}
