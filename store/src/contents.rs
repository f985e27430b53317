//! What a database holds, in brief, to tell which of two copies has gone further.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::rocks::{LITTLE_MEMORY, Rocks};
use crate::{Result, Store};

/// A summary of a database that nobody is writing to.
pub struct Contents {
    /// RocksDB's name for it, which its backups and their restored copies share.
    identity: Vec<u8>,
    /// Each target's rules, spots and position, once for each stage that it has reached.
    results: BTreeSet<(u32, u32, String, usize)>,
    work: u64,
    /// How many rows were ever written.
    pub writes: u64,
}

impl Contents {
    /// Reads the database in a folder.
    pub fn of(path: &Path) -> Result<Self> {
        let rocks = Rocks::read(path, LITTLE_MEMORY)?;
        let (identity, writes) = rocks.history()?;
        let mut store = Store::open(Arc::new(rocks))?;
        let mut results = BTreeSet::new();
        for (_, target) in store.targets()? {
            let stages = [
                true,
                target.won.is_some(),
                target.nimber.is_some(),
                target.fragment.is_some(),
            ];
            let reached = (0..stages.len()).filter(|&stage| stages[stage]);
            results.extend(
                reached.map(|stage| (target.rules, target.spots, target.position.clone(), stage)),
            );
        }
        Ok(Self {
            identity,
            results,
            work: store.meta.work,
            writes,
        })
    }

    /// Whether both began as one database.
    pub fn is_related(&self, other: &Self) -> bool {
        self.identity == other.identity
    }

    /// Whether it has every target and answer of the other, and no less work behind it.
    pub fn covers(&self, other: &Self) -> bool {
        self.results.is_superset(&other.results) && self.work >= other.work
    }
}
