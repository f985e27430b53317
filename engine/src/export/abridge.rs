//! Leaving the largest certificates out of an export, and saying so.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use sprouts_game::spr;

use super::tables::Row;

pub const NOTE: &str = "left-out.md";
pub const NIMBERS: &str = "left-out.spr.zst";
pub const FILES: [&str; 2] = [NOTE, NIMBERS];
const LEVEL: i32 = 15;

/// Keeps the smallest certificates that fit in `bytes`, and all that the folder had.
/// Returns whether any row lacks its own.
pub fn keep_smallest(rows: &mut [Row], bytes: u64, folder: &Path) -> io::Result<bool> {
    let mut by_size: Vec<&mut Row> = rows.iter_mut().filter(|row| !row.is_left_out()).collect();
    by_size.sort_by_key(|row| (row.target.is_some(), row.certificate_bytes));
    let mut total = 0;
    for row in by_size {
        total += row.certificate_bytes.unwrap_or(0);
        if let Some(name) = row
            .certificate
            .as_ref()
            .filter(|_| total > bytes && row.target.is_some())
        {
            fs::remove_file(folder.join(name))?;
            row.certificate_included = Some(false);
        }
    }
    Ok(rows.iter().any(Row::is_left_out))
}

/// Writes the nimbers of some `.spr` texts, each once. With them a proof needs almost no search.
pub fn write_nimbers(texts: &[&str], folder: &Path) -> io::Result<()> {
    let lines: BTreeSet<&str> = texts.iter().flat_map(|text| text.lines().skip(1)).collect();
    let lines = [spr::NIMBER_HEADER].into_iter().chain(lines);
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let packed = zstd::bulk::compress(text.as_bytes(), LEVEL)?;
    fs::write(folder.join(NIMBERS), packed)
}

/// Writes what the checker said of each whole export, and how to prove each absent row again.
pub fn write_note(rows: &[Row], verdicts: &[String], folder: &Path) -> io::Result<()> {
    let commands: Vec<String> = rows
        .iter()
        .filter(|row| row.is_left_out())
        .map(Row::command)
        .collect();
    let note = format!(
        "# Certificates that are left out

{count} large certificates are not in this folder, so `sprouts-verify --allow-missing` lists their rows and
cannot check them. The tables give each one's size and SHA-256. Before they were taken out, the checker
said of each export that held them, latest first:

```
{verdicts}
```

These commands prove those rows again, and `sprouts export` then writes certificates for them. Run them in
this order on one database, since each builds on the last. A new proof will have another digest.
The import saves most of the search in normal Sprouts. Its lines are only claims, and are proved again too.

```sh
sprouts import {NIMBERS}
{commands}
```
",
        count = commands.len(),
        verdicts = verdicts.join("\n"),
        commands = commands.join("\n"),
    );
    fs::write(folder.join(NOTE), note)
}
