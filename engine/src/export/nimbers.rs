//! `nimbers.spr`: the nimbers of normal Sprouts that a folder's certificates prove.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use sprouts_game::{Nimber, Position, Rules, spr};
use sprouts_verify::Options;

use super::certificates;
use super::tables::Row;

pub const FILE: &str = "nimbers.spr";

/// Returns how many nimbers were written.
pub fn write(rows: &[Row], folder: &Path, options: &Options) -> io::Result<usize> {
    let mut out = BufWriter::new(File::create(folder.join(FILE))?);
    writeln!(out, "{}", spr::NIMBER_HEADER)?;
    // Lines are remembered by hash. A collision only leaves out a line.
    let (mut written, hasher) = (HashSet::new(), RandomState::new());
    for name in certificates::names(rows.iter().filter(|row| row.rule_set == Rules::NORMAL)) {
        for line in BufReader::new(zstd::Decoder::new(File::open(folder.join(name))?)?).lines() {
            if options.is_stopped() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            if let Some(entry) =
                entry(&line?).filter(|entry| written.insert(hasher.hash_one(entry)))
            {
                out.write_all(entry.as_bytes())?;
            }
        }
    }
    out.flush()?;
    Ok(written.len())
}

/// The line of `nimbers.spr` for a line of a certificate, if it has one.
fn entry(line: &str) -> Option<String> {
    let (land, nimber) = line.strip_prefix("nimber ")?.split_once(' ')?;
    let land = Position::parse_abstract(land, Rules::NORMAL).ok()?;
    spr::line(&land, Nimber(nimber.parse().ok()?))
}
