//! Leaving the largest proofs out of an export, and saying so.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::Path;

use sprouts_game::spr;

use super::certificates::{self, Certificates};
use super::nimbers::LEVEL;
use super::tables::{Row, Source};

pub const NOTE: &str = "left-out.md";
pub const NIMBERS: &str = "left-out.spr.zst";
pub const FILES: [&str; 2] = [NOTE, NIMBERS];

/// Takes out the largest new proofs until the certificates fit in `bytes`, or only the folder's own
/// are left. Returns whether it took any.
pub fn keep_smallest(
    rows: &mut [Row],
    bytes: u64,
    certificates: &Certificates,
) -> io::Result<bool> {
    let mut has_taken = false;
    loop {
        let size = |name| Ok(fs::metadata(certificates.staging.join(name))?.len());
        if certificates::names(&*rows)
            .into_iter()
            .map(size)
            .sum::<io::Result<u64>>()?
            <= bytes
        {
            return Ok(has_taken);
        }
        // Writing a file again is slow, so first take out all that cannot fit.
        let mut changed = BTreeSet::new();
        while changed.is_empty() || least_bytes(rows) > bytes {
            let new = rows.iter_mut().filter(|row| row.target().is_some());
            let Some(row) = new.max_by_key(|row| row.certificate_bytes) else {
                break;
            };
            (row.source, row.certificate_included) = (Source::Nowhere, Some(false));
            changed.extend(row.certificate.take());
            row.sha256 = None;
        }
        if changed.is_empty() {
            return Ok(has_taken);
        }
        for name in changed {
            let kept = rows
                .iter_mut()
                .filter(|row| row.certificate.as_ref() == Some(&name));
            certificates.shrink(&name, &mut Vec::from_iter(kept))?;
        }
        has_taken = true;
    }
}

/// A file is at least as large as the share of any one of its rows.
fn least_bytes(rows: &[Row]) -> u64 {
    let mut largest = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.is_left_out()) {
        let bytes = largest.entry(&row.certificate).or_default();
        *bytes = row.certificate_bytes.unwrap_or(0).max(*bytes);
    }
    largest.values().sum()
}

/// Writes the nimbers of some `.spr` texts, each once. With them a proof needs almost no search.
pub fn write_nimbers(texts: &[&str], folder: &Path) -> io::Result<()> {
    let lines: BTreeSet<&str> = texts.iter().flat_map(|text| text.lines().skip(1)).collect();
    let lines = [spr::NIMBER_HEADER].into_iter().chain(lines);
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let packed = zstd::bulk::compress(text.as_bytes(), LEVEL)?;
    fs::write(folder.join(NIMBERS), packed)
}

/// Writes how to prove each absent row again.
pub fn write_note(rows: &[Row], folder: &Path) -> io::Result<()> {
    let commands: Vec<String> = rows
        .iter()
        .filter(|row| row.is_left_out())
        .map(Row::command)
        .collect();
    let note = format!(
        "# Proofs that are left out

The proofs of {count} rows are not in this folder, so `sprouts-verify --allow-missing` lists those rows and
cannot check them. Each passed the checker before it was taken out.

These commands prove those rows again, and `sprouts export` then writes certificates for them. Run them in
this order on one database, since each builds on the last.
The import saves most of the search in normal Sprouts. Its lines are only claims, and are proved again too.

```sh
sprouts import {NIMBERS}
{commands}
```
",
        count = commands.len(),
        commands = commands.join("\n"),
    );
    fs::write(folder.join(NOTE), note)
}
