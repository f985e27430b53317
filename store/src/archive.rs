//! Writing a backup with RocksDB's `BackupEngine`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use rocksdb::backup::{BackupEngine, BackupEngineOptions};
use rocksdb::{DB, Env};

use crate::Result;
use crate::files::{BACKUP, FORMAT, MARKER, draft_in, io_error};

/// Writes a backup to a new folder, which appears whole or not at all.
pub fn write(db: &DB, to: &Path) -> Result<()> {
    let to = &std::path::absolute(to).map_err(|error| io_error(to, error))?;
    let parent = to.parent().unwrap_or(to);
    let draft = draft_in(parent)?;
    engine(draft.path())?.create_new_backup(db)?;
    let time = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_nanos();
    let publish = || {
        let mut marker = File::create_new(draft.path().join(MARKER))?;
        writeln!(
            marker,
            "{BACKUP} {FORMAT} {time}-{}",
            db.latest_sequence_number()
        )?;
        marker.sync_all()?;
        File::open(draft.path())?.sync_all()?;
        fs::rename(draft.path(), to)?;
        File::open(parent)?.sync_all()
    };
    publish().map_err(|error| io_error(to, error))
}

pub fn engine(folder: &Path) -> std::result::Result<BackupEngine, rocksdb::Error> {
    BackupEngine::open(&BackupEngineOptions::new(folder)?, &Env::new()?)
}
