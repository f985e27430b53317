//! Writing certificates.
//!
//! A certificate is a run of zstd frames: the header, each fragment, and the end. So a fragment
//! that many certificates share is fetched and compressed once.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use sprouts_proto::{Bytes, FragmentId, TargetId};
use sprouts_search::CERTIFICATE_END;
use sprouts_verify::Options;
use tempfile::TempDir;

use super::tables::Row;
use crate::Engine;

pub const FOLDER: &str = "certificates";
/// Higher levels gain a few percent, and take longer than checking does.
const LEVEL: i32 = 12;

/// Writes a target's certificate, with `fragment` writing each fragment's frame.
/// The engine's own errors travel inside the I/O error.
pub fn write(
    engine: &Engine,
    target: u64,
    out: &mut dyn Write,
    mut fragment: impl FnMut(u64, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let proof = engine
        .client
        .get_proof(TargetId { id: target })
        .map_err(io::Error::other)?;
    let line = |text: &str| zstd::bulk::compress(format!("{}\n", text.trim_end()).as_bytes(), 1);
    out.write_all(&line(&proof.header)?)?;
    proof
        .fragments
        .into_iter()
        .try_for_each(|id| fragment(id, out))?;
    out.write_all(&line(CERTIFICATE_END)?)
}

pub fn stored_text(engine: &Engine, id: u64) -> io::Result<Bytes> {
    Ok(engine
        .client
        .get_fragment(FragmentId { id })
        .map_err(io::Error::other)?
        .text)
}

/// The certificates of one export.
pub struct Certificates<'a> {
    engine: &'a Engine,
    staging: &'a Path,
    options: &'a Options,
    /// The frame of each fragment so far, in a file named by its id, and its number of facts.
    frames: TempDir,
    facts: HashMap<u64, u64>,
}

impl<'a> Certificates<'a> {
    pub fn new(engine: &'a Engine, staging: &'a Path, options: &'a Options) -> io::Result<Self> {
        let frames = tempfile::tempdir_in(staging)?;
        Ok(Self {
            engine,
            staging,
            options,
            frames,
            facts: HashMap::new(),
        })
    }

    /// Writes a row's certificate, and fills in the columns about it, unless an earlier export did.
    pub fn add(&mut self, row: &mut Row) -> io::Result<()> {
        let Some(target) = row.target else {
            return Ok(());
        };
        let name = row.certificate_name();
        let path = self.staging.join(&name);
        let mut file = File::create(&path)?;
        let mut facts = 0;
        write(self.engine, target, &mut file, |id, out| {
            facts += self.prepare(id)?;
            io::copy(
                &mut File::open(self.frames.path().join(id.to_string()))?,
                out,
            )
            .map(drop)
        })?;
        (row.certificate, row.sha256) = (Some(name), Some(super::digest(&path)?));
        (row.certificate_bytes, row.proof_nimbers) = (Some(file.metadata()?.len()), Some(facts));
        row.certificate_included = Some(true);
        Ok(())
    }

    /// Makes a fragment's frame, unless it is made. Returns how many nimbers it proves.
    fn prepare(&mut self, id: u64) -> io::Result<u64> {
        if let Some(&facts) = self.facts.get(&id) {
            return Ok(facts);
        }
        if self.options.is_stopped() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let text = zstd::decode_all(&stored_text(self.engine, id)?[..])?;
        fs::write(
            self.frames.path().join(id.to_string()),
            zstd::bulk::compress(&text, LEVEL)?,
        )?;
        let facts = nimber_lines(&text).count() as u64;
        self.facts.insert(id, facts);
        Ok(facts)
    }
}

/// What follows the first word of each `nimber` line, with its line end.
pub fn nimber_lines(fragment: &[u8]) -> impl Iterator<Item = &[u8]> {
    fragment
        .split_inclusive(|&byte| byte == b'\n')
        .filter_map(|line| line.strip_prefix(b"nimber "))
}
