//! RocksDB as a [`Disk`].

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use rocksdb::{
    BlockBasedIndexType, BlockBasedOptions, Cache, DB, DBCompressionType, DBRecoveryMode,
    ErrorKind, InfoLogger, LogLevel, Options, ReadOptions, WriteBatch,
};

use crate::disk::{Batch, Disk, Visitor};
use crate::files::{io_error, names};
use crate::{Error, Result, archive, log};

/// Enough for reading a database through once.
pub const LITTLE_MEMORY: usize = 8 << 20;

/// A longer log is flushed on closing, since replaying it would slow the next start.
const SHORT_LOG_ROWS: u64 = 50_000;

pub struct Rocks {
    db: DB,
    /// Dropped after `db`, so the lock is held until the files are closed. A reader has none.
    lock: Option<Arc<File>>,
}

impl Rocks {
    pub fn open(path: &Path, is_new: bool, lock: Arc<File>, memory: usize) -> Result<Self> {
        check_logs(path)?;
        let mut options = options(memory);
        options.create_if_missing(is_new);
        let db = DB::open(&options, path).map_err(opening_error)?;
        Ok(Self {
            db,
            lock: Some(lock),
        })
    }

    /// Opens it without changing a file.
    pub fn read(path: &Path, memory: usize) -> Result<Self> {
        check_logs(path)?;
        let mut options = options(memory);
        // A file that is open stays readable when the database's owner deletes it.
        options.set_max_open_files(-1);
        let db = DB::open_for_read_only(&options, path, false).map_err(opening_error)?;
        Ok(Self { db, lock: None })
    }

    /// Fails unless the copy of a database in a folder is whole.
    pub fn check_copy(path: &Path) -> Result<()> {
        let copy = Self::read(path, LITTLE_MEMORY)?;
        // A manifest that was cut short still opens, as the database that it once described.
        let tables = names(path)
            .iter()
            .filter(|name| name.ends_with(".sst"))
            .count();
        if copy.db.live_files()?.len() < tables {
            return Err(Error::Damaged(
                "its manifest lacks some of its files".into(),
            ));
        }
        copy.check_rows()
    }

    /// Its name, and how many rows were ever written to it.
    pub fn history(&self) -> Result<(Vec<u8>, u64)> {
        Ok((self.db.get_db_identity()?, self.db.latest_sequence_number()))
    }

    /// Reads every row, and so checks every block's checksum.
    fn check_rows(&self) -> Result<()> {
        let mut options = ReadOptions::default();
        options.fill_cache(false);
        let mut rows = self.db.raw_iterator_opt(options);
        rows.seek_to_first();
        while rows.valid() {
            rows.next();
        }
        rows.status().map_err(opening_error)
    }
}

fn check_logs(folder: &Path) -> Result<()> {
    // RocksDB's logs have numbers for names.
    let is_log = |name: &&String| {
        name.strip_suffix(".log")
            .is_some_and(|stem| stem.parse::<u64>().is_ok())
    };
    for name in names(folder).iter().filter(is_log) {
        if log::is_damaged(&folder.join(name)).map_err(|error| io_error(folder, error))? {
            return Err(Error::Damaged(format!(
                "{name} has a bad record before its end"
            )));
        }
    }
    Ok(())
}

/// When a database or a backup is opened, all but a refusal by the system means damage.
pub fn opening_error(error: rocksdb::Error) -> Error {
    match error.kind() {
        ErrorKind::IOError if !error.as_ref().contains("No such file") => Error::from(error),
        _ => Error::Damaged(error.into_string()),
    }
}

fn options(memory: usize) -> Options {
    let write_buffer = (memory / 4).clamp(1 << 20, 32 << 20);
    let mut table = BlockBasedOptions::default();
    table.set_block_cache(&Cache::new_lru_cache(memory / 2));
    // Indexes and filters live in the cache, in pieces, so memory does not grow with the table.
    table.set_cache_index_and_filter_blocks(true);
    table.set_index_type(BlockBasedIndexType::TwoLevelIndexSearch);
    table.set_partition_filters(true);
    table.set_bloom_filter(8.0, false);
    table.set_block_size(8 << 10);

    let mut options = Options::default();
    options.set_block_based_table_factory(&table);
    options.set_write_buffer_size(write_buffer);
    options.set_memtable_prefix_bloom_ratio(0.02);
    options.set_memtable_whole_key_filtering(true);
    options.set_compression_type(DBCompressionType::Lz4);
    options.set_bottommost_compression_type(DBCompressionType::Zstd);
    // `check_logs` has made sure that nothing follows the point.
    options.set_wal_recovery_mode(DBRecoveryMode::PointInTime);
    options.set_max_open_files(256);
    // The rest make opening quick: no threads that only start and stop, and no log file.
    options.set_max_file_opening_threads(1);
    options.set_stats_dump_period_sec(0);
    options.set_stats_persist_period_sec(0);
    options.set_info_logger(InfoLogger::new_stderr_logger(
        LogLevel::Fatal,
        Some("rocksdb"),
    ));
    options
}

impl From<rocksdb::Error> for Error {
    fn from(error: rocksdb::Error) -> Self {
        match error.kind() {
            ErrorKind::Corruption => Self::Damaged(error.into_string()),
            _ => Self::Io(error.into_string()),
        }
    }
}

impl Disk for Rocks {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.db.get(key)?)
    }

    fn scan(&self, start: &[u8], end: &[u8], visit: Visitor) -> Result<()> {
        let mut options = ReadOptions::default();
        options.set_iterate_upper_bound(end);
        let mut rows = self.db.raw_iterator_opt(options);
        rows.seek(start);
        while rows
            .item()
            .is_some_and(|(key, value)| visit(key, value).is_continue())
        {
            rows.next();
        }
        Ok(rows.status()?)
    }

    fn write(&self, batch: &Batch) -> Result<()> {
        let mut changes = WriteBatch::default();
        for (start, end) in &batch.cleared {
            changes.delete_range(start, end);
        }
        for (key, value) in &batch.rows {
            match value {
                Some(value) => changes.put(key, value),
                None => changes.delete(key),
            }
        }
        Ok(self.db.write(changes)?)
    }

    fn sync(&self) -> Result<()> {
        Ok(self.db.flush_wal(true)?)
    }

    fn backup(&self, to: &Path) -> Result<()> {
        if to.symlink_metadata().is_ok() {
            return Err(Error::Io(format!(
                "{} already exists; name a new folder",
                to.display()
            )));
        }
        // Copies of a damaged file must not take the place of older, whole ones.
        self.check_rows()?;
        archive::write(&self.db, to)
    }
}

impl Drop for Rocks {
    fn drop(&mut self) {
        let entries = self
            .db
            .property_int_value("rocksdb.num-entries-active-mem-table");
        if self.lock.is_some() && entries.is_ok_and(|count| count > Some(SHORT_LOG_ROWS)) {
            // The log holds the same rows, so nothing is lost if this fails.
            let _ = self.db.flush();
        }
    }
}
