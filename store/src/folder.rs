//! A database's folder: its marker and its lock.
//!
//! The marker names the format and carries the lock. Both are looked at before RocksDB is, so
//! a folder that is refused is left as it was.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use backon::{BlockingRetryable, ConstantBuilder};

use crate::disk::Disk;
use crate::files::{DATABASE, FORMAT, MARKER, io_error, label, names};
use crate::overlay::Overlay;
use crate::rocks::Rocks;
use crate::{Error, Result};

/// Left by a restore, until the database is next opened.
pub(crate) const RESTORED: &str = "RESTORED";
/// Present while a restore is putting files in place.
pub(crate) const RESTORING: &str = "RESTORING";

/// A folder that this process has locked for its database.
#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    lock: Arc<File>,
}

impl Folder {
    /// Locks a database's folder, making it if it is absent.
    pub fn lock(path: &Path) -> Result<Self> {
        let failed = |error| io_error(path, error);
        fs::create_dir_all(path).map_err(failed)?;
        let marker = path.join(MARKER);
        // A file system's own root, such as a container's volume, is never quite empty.
        if names(path).iter().any(|name| name != "lost+found") && !marker.exists() {
            return Err(Error::Foreign(path.into()));
        }
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(marker)
            .map_err(failed)?;
        file.try_lock().map_err(|error| lock_error(path, error))?;
        if file.read(&mut [0]).map_err(failed)? == 0 {
            file.write_all(format!("{DATABASE} {FORMAT}\n").as_bytes())
                .map_err(failed)?;
        }
        check_is_no_backup(path)?;
        Ok(Self {
            path: path.into(),
            lock: Arc::new(file),
        })
    }

    /// Fails unless there is a database in this folder.
    pub fn check_exists(path: &Path) -> Result<()> {
        if Self::is_marked(path) {
            check_is_no_backup(path)?;
            if Self::has_database(path) {
                return Ok(());
            }
        }
        Err(Error::Missing(path.into()))
    }

    /// Fails if some process has the database in this folder open for writing.
    pub fn check_unused(path: &Path) -> Result<()> {
        let Ok(marker) = File::open(path.join(MARKER)) else {
            return Ok(());
        };
        marker
            .try_lock_shared()
            .map_err(|error| lock_error(path, error))
    }

    /// The database in a folder as it is now, even if another process is using it. No file is
    /// changed or locked: what is written stays in memory.
    pub fn read(path: &Path, memory: usize) -> Result<Arc<dyn Disk>> {
        Self::check_exists(path)?;
        // If its owner replaced files meanwhile, what was read may be of two different moments.
        let attempt = || {
            let (before, rocks) = (names(path), Rocks::read(path, memory));
            if names(path) == before {
                Ok(rocks)
            } else {
                Err(Error::Locked(path.into()))
            }
        };
        let retries = ConstantBuilder::new()
            .with_delay(Duration::from_millis(50))
            .with_max_times(20);
        Ok(Arc::new(Overlay::new(attempt.retry(retries).call()??)))
    }

    /// Whether this folder is a database's or a backup's.
    pub fn is_marked(path: &Path) -> bool {
        path.join(MARKER).exists()
    }

    /// Whether there is a database in this folder, with or without anything in it. What a restore
    /// left when it was cut short is none.
    pub fn has_database(path: &Path) -> bool {
        let names = names(path);
        let is_data =
            |name: &String| name == "CURRENT" || name.ends_with(".sst") || name.ends_with(".log");
        names.iter().any(is_data) && !names.contains(RESTORING)
    }

    /// Whether its database has yet to be made.
    pub fn is_new(&self) -> bool {
        !Self::has_database(&self.path) && !self.path.join(RESTORING).exists()
    }

    /// Whether it was restored from a backup since this was last asked.
    pub fn take_restored(&self) -> bool {
        fs::remove_file(self.path.join(RESTORED)).is_ok()
    }

    /// Opens or makes its database, which will use about `memory` bytes.
    pub fn open(&self, memory: usize) -> Result<Arc<dyn Disk>> {
        if self.path.join(RESTORING).exists() {
            return Err(Error::Damaged("a restore into it was cut short".into()));
        }
        Ok(Arc::new(Rocks::open(
            &self.path,
            self.is_new(),
            self.lock.clone(),
            memory,
        )?))
    }
}

fn check_is_no_backup(path: &Path) -> Result<()> {
    label(path)?.map_or(Ok(()), |_| {
        let path = path.display();
        Err(Error::Misused(format!(
            "{path} is a backup; make a database of it with `sprouts restore --from {path} --db NEW`"
        )))
    })
}

fn lock_error(path: &Path, error: TryLockError) -> Error {
    match error {
        TryLockError::WouldBlock => Error::Locked(path.into()),
        TryLockError::Error(error) => io_error(path, error),
    }
}
