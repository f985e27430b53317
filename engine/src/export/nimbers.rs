//! `nimbers.spr`: the nimbers of normal Sprouts that a folder's certificates prove.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use sprouts_game::{Rules, spr};
use sprouts_proto::TargetId;

use super::certificates::{nimber_lines, stored_text};
use super::tables::Row;
use crate::Engine;

pub const FILE: &str = "nimbers.spr";

/// Returns how many nimbers were written.
pub fn write(engine: &Engine, rows: &[Row], folder: &Path) -> io::Result<usize> {
    let mut out = BufWriter::new(File::create(folder.join(FILE))?);
    writeln!(out, "{}", spr::NIMBER_HEADER)?;
    // Lines are remembered by hash. A collision only leaves out a line.
    let (mut fragments, mut lines, hasher) = (HashSet::new(), HashSet::new(), RandomState::new());
    let mut add = |text: &[u8]| {
        nimber_lines(text)
            .filter(|line| lines.insert(hasher.hash_one(line)))
            .try_for_each(|line| out.write_all(line))
    };
    for row in rows {
        if row.rule_set != Rules::NORMAL || row.is_left_out() {
            continue;
        }
        let Some(id) = row.target else {
            let file = File::open(folder.join(row.certificate_name()))?;
            add(&zstd::decode_all(file)?)?;
            continue;
        };
        let proof = engine.client.get_proof(TargetId { id });
        for id in proof.map_err(io::Error::other)?.fragments {
            if fragments.insert(id) {
                add(&zstd::decode_all(&stored_text(engine, id)?[..])?)?;
            }
        }
    }
    out.flush()?;
    Ok(lines.len())
}
