//! `nimbers.spr`: the nimbers of normal Sprouts that a folder's certificates prove.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use sprouts_game::{Nimber, Position, Rules, spr};
use sprouts_verify::Options;

use super::certificates;
use super::tables::Row;

/// How hard zstd tries on a file of nimbers.
pub(super) const LEVEL: i32 = 15;

/// The form in which a folder has the file.
#[derive(Clone, Copy)]
pub enum NimberFile {
    Plain,
    Compressed,
}

impl NimberFile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "nimbers.spr",
            Self::Compressed => "nimbers.spr.zst",
        }
    }

    /// Returns how many nimbers were written.
    pub(super) fn write(self, rows: &[Row], folder: &Path, options: &Options) -> io::Result<usize> {
        let mut file = File::create(folder.join(self.name()))?;
        match self {
            Self::Plain => write_lines(&mut file, rows, folder, options),
            Self::Compressed => {
                let mut encoder = zstd::Encoder::new(file, LEVEL)?;
                let count = write_lines(&mut encoder, rows, folder, options)?;
                encoder.finish().map(|_| count)
            }
        }
    }

    pub(super) fn read(self, folder: &Path) -> io::Result<String> {
        let path = folder.join(self.name());
        match self {
            Self::Plain => fs::read_to_string(path),
            Self::Compressed => io::read_to_string(zstd::Decoder::new(File::open(path)?)?),
        }
    }
}

fn write_lines(
    out: impl Write,
    rows: &[Row],
    folder: &Path,
    options: &Options,
) -> io::Result<usize> {
    let mut out = BufWriter::new(out);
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
