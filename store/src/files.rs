//! What the folders of databases and backups have in common: a marker, and drafts.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

use crate::{Error, Result};

pub const MARKER: &str = "SPROUTS";
/// A marker is one of these words and a format. A backup's goes on with a label.
pub const DATABASE: &str = "sprouts-database";
pub const BACKUP: &str = "sprouts-backup";
pub const FORMAT: u32 = 1;
/// The start of the name of a folder that is being filled.
pub const DRAFT: &str = ".sprouts-draft-";

/// Reads a folder's marker. Only a backup's has a label.
pub fn label(path: &Path) -> Result<Option<String>> {
    let bytes = fs::read(path.join(MARKER)).map_err(|error| io_error(path, error))?;
    let text = String::from_utf8_lossy(&bytes);
    let mut words = text.split_whitespace();
    match (words.next(), words.next().map(str::parse), words.next()) {
        (Some(DATABASE | BACKUP), Some(Ok(found)), _) if found > FORMAT => Err(Error::Newer {
            what: "format",
            found,
            known: FORMAT,
        }),
        // A marker is empty while it is being made.
        (Some(DATABASE), Some(Ok(_)), None) | (None, ..) => Ok(None),
        (Some(BACKUP), Some(Ok(_)), Some(label)) => Ok(Some(label.into())),
        _ => Err(Error::Damaged(format!("its file {MARKER} cannot be read"))),
    }
}

/// A new folder, which is deleted when this is dropped.
pub fn draft_in(folder: &Path) -> Result<TempDir> {
    let made = fs::create_dir_all(folder).and_then(|()| TempDir::with_prefix_in(DRAFT, folder));
    made.map_err(|error| io_error(folder, error))
}

pub fn io_error(path: &Path, error: io::Error) -> Error {
    Error::Io(format!("{}: {error}", path.display()))
}

pub fn names(path: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}
