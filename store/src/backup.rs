//! Backups. Each is a folder with a marker and one backup of RocksDB's `BackupEngine`, so no two
//! share a file that could take both with it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rocksdb::backup::RestoreOptions;
use rocksdb::{DB, Options};
use tempfile::TempDir;

use crate::archive::engine;
use crate::files::{self, DRAFT, MARKER, io_error, names};
use crate::folder::{Folder, RESTORED, RESTORING};
use crate::rocks::{Rocks, opening_error};
use crate::{Error, Result};

/// A backup on disk, which may be damaged.
pub struct Backup {
    path: PathBuf,
    /// Tells it from every other. A plain copy of a database, as version 0.1 wrote, has none.
    pub label: Option<String>,
}

impl Backup {
    /// The backup in a folder.
    pub fn at(path: &Path) -> Result<Self> {
        if !Folder::is_marked(path) {
            return Err(Error::Misused(format!(
                "there is no backup at {}",
                path.display()
            )));
        }
        Ok(Self {
            path: path.into(),
            label: files::label(path)?,
        })
    }

    /// Makes a database in a folder that has none, if every row of it can be read.
    pub fn restore(&self, to: &Path) -> Result<()> {
        let is_new = !to.exists();
        self.fill(to).inspect_err(|error| {
            if is_new && matches!(error, Error::Damaged(_)) {
                let _ = fs::remove_file(to.join(MARKER)).and_then(|()| fs::remove_dir(to));
            }
        })
    }

    fn fill(&self, to: &Path) -> Result<()> {
        let failed = |error| io_error(to, error);
        let _lock = Folder::lock(to)?;
        if Folder::has_database(to) {
            return Err(Error::Io(format!(
                "{} already holds a database; name a new folder",
                to.display()
            )));
        }
        // The folder may be a mounted volume, which cannot be renamed into place.
        Self::remove_drafts(to);
        let draft = Self::draft_in(to)?;
        self.unpack(draft.path())?;
        Rocks::check_copy(draft.path())?;
        if to.join(RESTORING).exists() {
            DB::destroy(&Options::default(), to)?;
        }
        move_files(draft.path(), to).map_err(failed)
    }

    fn unpack(&self, to: &Path) -> Result<()> {
        if self.label.is_some() {
            let restored = engine(&self.path).and_then(|mut engine| {
                engine.restore_from_backup(to, to, &RestoreOptions::default(), 1)
            });
            return restored.map_err(opening_error);
        }
        Folder::check_unused(&self.path)?;
        for name in names(&self.path)
            .iter()
            .filter(|name| *name != MARKER && *name != RESTORING)
        {
            let (file, copy) = (self.path.join(name), to.join(name));
            if file.is_file() {
                let copied = fs::copy(&file, &copy).and_then(|_| File::open(&copy)?.sync_all());
                copied.map_err(|error| io_error(&file, error))?;
            }
        }
        Ok(())
    }

    /// A new folder, which is deleted when this is dropped.
    pub fn draft_in(folder: &Path) -> Result<TempDir> {
        files::draft_in(folder)
    }

    /// Deletes what killed processes left in a folder in which nobody else is writing.
    pub fn remove_drafts(folder: &Path) {
        for name in names(folder).iter().filter(|name| name.starts_with(DRAFT)) {
            // One that stays costs only room.
            let _ = fs::remove_dir_all(folder.join(name));
        }
    }
}

fn move_files(from: &Path, to: &Path) -> io::Result<()> {
    File::create(to.join(RESTORING))?;
    for name in names(from) {
        fs::rename(from.join(&name), to.join(&name))?;
    }
    fs::rename(to.join(RESTORING), to.join(RESTORED))?;
    File::open(to)?.sync_all()
}
