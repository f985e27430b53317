//! Internal to sprouts: everything kept in RocksDB.
//!
//! [`Store`] gives typed access to an ordered map on a [`Disk`]. `keys.rs` has the layout.

mod archive;
mod backup;
mod contents;
mod disk;
mod facts;
mod files;
mod folder;
mod keys;
mod log;
mod overlay;
mod records;
mod rocks;
mod store;

use std::path::PathBuf;

pub use backup::Backup;
pub use contents::Contents;
pub use disk::{Batch, Disk, Visitor};
pub use facts::{FactRow, Standing};
pub use folder::Folder;
pub use records::*;
pub use store::Store;

/// Why the database cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Another process has it open.
    #[error(
        "the database {0} is in use by another process; stop that, ask it with --coordinator, or name another --db"
    )]
    Locked(PathBuf),
    /// The folder holds something else.
    #[error("{0} is not a sprouts database; name a new or empty folder")]
    Foreign(PathBuf),
    /// There is none, and the command makes none.
    #[error("there is no database at {0}; check --db")]
    Missing(PathBuf),
    /// A folder that the user named is not what the command needs.
    #[error("{0}")]
    Misused(String),
    /// A later version wrote it.
    #[error(
        "the database has {what} {found}, and this program knows only up to {known}; use a newer sprouts"
    )]
    Newer {
        /// Which version differs.
        what: &'static str,
        /// The database's version.
        found: u32,
        /// Ours.
        known: u32,
    },
    /// Its contents make no sense.
    #[error("the database is damaged ({0}); restore a backup, or name another --db")]
    Damaged(String),
    /// The system refused to read or write.
    #[error("the database cannot be read or written: {0}")]
    Io(String),
}

/// The result of using the database.
pub type Result<T> = std::result::Result<T, Error>;
