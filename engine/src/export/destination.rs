//! The folder that an export goes to: which files there are ours, and how new ones take their place.
//!
//! A file is ours only if the folder's manifest lists it with the digest that it still has. Nothing
//! else is ever replaced or deleted.
//!
//! New files are written to a hidden folder inside the destination. Renaming that folder to
//! [`READY`] is the one step that decides an export: if the process dies after it, the next export
//! first finishes moving the files.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::refuse;

pub const MANIFEST: &str = "manifest.json";
const STAGING_PREFIX: &str = ".partial-export-";
const READY: &str = ".finished-export";
/// The file that tells our hidden folders from any others of the same name.
const MARKER: &str = "made-by-sprouts-export";
/// Some cluster file systems have no locks, so a young staging folder may be in use.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);

#[derive(Default, Deserialize)]
struct Manifest {
    format: String,
    /// The SHA-256 of each file, by its path in the folder.
    files: BTreeMap<String, String>,
}

impl Manifest {
    fn read(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        if !is_present(&path) {
            return Ok(None);
        }
        let bytes = fs::read(&path)?;
        let manifest: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        let is_inside = |name: &String| {
            let mut parts = Path::new(name).components();
            parts.all(|part| matches!(part, Component::Normal(_)))
        };
        match manifest.format.strip_prefix("sprouts-export ") {
            Some("1" | "2") if manifest.files.keys().all(is_inside) => Ok(Some(manifest)),
            Some("1" | "2") | None => Err(not_ours(&path)),
            Some(_) => Err(refuse(format!(
                "{} was written by a newer sprouts; use that, or another folder",
                path.display()
            ))),
        }
    }
}

/// A folder that this process alone is exporting to.
pub struct Destination {
    folder: PathBuf,
    /// That of the export which the folder holds.
    manifest: Option<Manifest>,
    lock: File,
}

impl Destination {
    /// Makes the folder if it is absent, and tidies up after any export that was killed.
    pub fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let lock = File::open(folder)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(io::Error::other("another export is writing there"));
        }
        let mut destination = Self {
            folder: folder.into(),
            manifest: Manifest::read(folder)?,
            lock,
        };
        if folder.join(READY).join(MARKER).exists() {
            destination.move_in()?;
        }
        destination.delete_abandoned()?;
        Ok(destination)
    }

    /// Whether the folder holds an export.
    pub fn has_export(&self) -> bool {
        self.manifest.is_some()
    }

    /// Whether the folder holds an export of this format, such as `sprouts-export 2`.
    pub fn has_format(&self, format: &str) -> bool {
        self.manifest
            .as_ref()
            .is_some_and(|manifest| manifest.format == format)
    }

    /// Whether its manifest lists a file.
    pub fn lists(&self, name: &str) -> bool {
        self.listed(name).is_some()
    }

    /// Where a file of the folder is.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Fails, naming the file, if there is one of this name that is not ours.
    pub fn require_ours(&self, name: &str) -> io::Result<()> {
        let path = self.path(name);
        match self.listed(name) {
            _ if !is_present(&path) || self.is_ours(name) => Ok(()),
            None => Err(not_ours(&path)),
            Some(_) => Err(refuse(format!(
                "{} has changed since it was exported; put it back as it was, or use another folder",
                path.display()
            ))),
        }
    }

    /// A hidden folder for the new files, which is deleted unless it is published.
    pub fn stage(&self) -> io::Result<TempDir> {
        let staging = TempDir::with_prefix_in(STAGING_PREFIX, &self.folder)?;
        File::create(staging.path().join(MARKER))?;
        Ok(staging)
    }

    /// Moves in the files that the staged manifest lists, and deletes ours that it does not list.
    pub fn publish(mut self, staging: TempDir) -> io::Result<()> {
        let new = Manifest::read(staging.path())?.unwrap_or_default();
        Manifest::read(&self.folder)?;
        File::open(staging.path().join(MANIFEST))?.sync_all()?;
        for name in new.files.keys() {
            self.require_ours(name)?;
            File::open(staging.path().join(name))?.sync_all()?;
        }
        if is_present(&self.path(READY)) {
            return Err(not_ours(&self.path(READY)));
        }
        fs::rename(staging.path(), self.path(READY))?;
        self.lock.sync_all()?;
        self.move_in()
    }

    /// Each step here can be made again after a crash, since the manifest moves last.
    fn move_in(&mut self) -> io::Result<()> {
        let ready = self.path(READY);
        if let Some(new) = Manifest::read(&ready)? {
            for name in new.files.keys().filter(|name| ready.join(name).exists()) {
                self.require_ours(name)?;
                let path = self.path(name);
                path.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::rename(ready.join(name), path)?;
            }
            let old = self.manifest.iter().flat_map(|old| old.files.keys());
            for name in old.filter(|name| !new.files.contains_key(*name) && self.is_ours(name)) {
                fs::remove_file(self.path(name))?;
            }
            fs::rename(ready.join(MANIFEST), self.path(MANIFEST))?;
            self.lock.sync_all()?;
            self.manifest = Some(new);
        }
        fs::remove_dir_all(ready)
    }

    fn delete_abandoned(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let made = fs::metadata(entry.path().join(MARKER)).and_then(|file| file.modified());
            let name = entry.file_name();
            if name.to_string_lossy().starts_with(STAGING_PREFIX)
                && made.is_ok_and(|made| made.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
            {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }

    fn listed(&self, name: &str) -> Option<&String> {
        self.manifest.as_ref()?.files.get(name)
    }

    fn is_ours(&self, name: &str) -> bool {
        self.listed(name)
            .is_some_and(|listed| digest(&self.path(name)).is_ok_and(|found| found == *listed))
    }
}

/// The SHA-256 of a file.
pub fn digest(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// A link counts, wherever it leads.
fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn not_ours(path: &Path) -> io::Error {
    refuse(format!(
        "{} was not written by `sprouts export`; move it, or use another folder",
        path.display()
    ))
}
