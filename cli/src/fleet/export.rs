//! `sprouts export`: write the verified results as tables and certificates.

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::Args;
use serde_json::json;

use crate::flags::{OutputFlags, PlaceFlags};

#[derive(Args)]
pub struct Export {
    /// The folder to write, made when absent
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// After the check, keep only the smallest certificates, up to this size in all, such as 20MB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<ByteSize>,
    /// Keep the rows of the folder's present export that this database lacks
    #[arg(long)]
    merge: bool,
    /// Merge, but leave a row that both have as it is in the folder, with its first cost
    #[arg(long)]
    extend: bool,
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
    pub fn run(&self) -> anyhow::Result<()> {
        let engine = self.place.open_idle()?;
        let bytes = self.max_size.map_or(u64::MAX, |size| size.as_u64());
        let exported = match (self.extend, self.merge) {
            (true, _) => engine.export_extending(&self.out, bytes),
            (false, true) => engine.export_merging(&self.out, bytes),
            (false, false) => engine.export_within(&self.out, bytes),
        };
        // A rejection starts a recheck, whose findings should reach the database.
        while exported.is_err()
            && engine
                .coordinator()
                .is_some_and(|coordinator| coordinator.is_rechecking())
        {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        let (exported, out) = (exported?, self.out.display());
        match self.output.json {
            true => println!(
                "{}",
                json!({ "out": out.to_string(), "rows": exported.rows, "nimbers": exported.nimbers, "left_out": exported.left_out })
            ),
            false => println!(
                "wrote and checked {} rows and {} nimbers in {out}",
                exported.rows, exported.nimbers
            ),
        }
        if exported.left_out > 0 && !self.output.json {
            println!(
                "left out {} certificates; left-out.md lists them",
                exported.left_out
            );
        }
        Ok(engine.close()?)
    }
}
