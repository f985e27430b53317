//! A disk that is only read, with changes kept in memory on top of it.
//!
//! Opening a database notes things in it and may migrate it, and a reader needs to see that too.

use std::ops::{Bound, ControlFlow};
use std::path::Path;

use parking_lot::RwLock;

use crate::disk::{Batch, Disk, Visitor};
use crate::{Error, Result};

pub struct Overlay<D> {
    beneath: D,
    changes: RwLock<Batch>,
}

impl<D> Overlay<D> {
    pub fn new(beneath: D) -> Self {
        let changes = RwLock::default();
        Self { beneath, changes }
    }
}

fn is_within(key: &[u8], ranges: &[(Vec<u8>, Vec<u8>)]) -> bool {
    ranges
        .iter()
        .any(|(start, end)| (&start[..]..end).contains(&key))
}

impl<D: Disk> Disk for Overlay<D> {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let changes = self.changes.read_recursive();
        match changes.rows.get(key) {
            Some(value) => Ok(value.clone()),
            None if is_within(key, &changes.cleared) => Ok(None),
            None => self.beneath.get(key),
        }
    }

    fn scan(&self, start: &[u8], end: &[u8], visit: Visitor) -> Result<()> {
        let changes = self.changes.read_recursive();
        let range = (Bound::Included(start), Bound::Excluded(end));
        let rows = changes.rows.range::<[u8], _>(range);
        let mut added = rows
            .filter_map(|(key, value)| Some((&key[..], value.as_deref()?)))
            .peekable();
        let mut merge = |key: &[u8], value: &[u8]| {
            while let Some((earlier, value)) = added.next_if(|(added, _)| *added < key) {
                visit(earlier, value)?;
            }
            match changes.rows.contains_key(key) || is_within(key, &changes.cleared) {
                true => ControlFlow::Continue(()),
                false => visit(key, value),
            }
        };
        let mut flow = ControlFlow::Continue(());
        self.beneath.scan(start, end, &mut |key, value| {
            flow = merge(key, value);
            flow
        })?;
        if flow.is_continue() {
            let _ = added.try_for_each(|(key, value)| visit(key, value));
        }
        Ok(())
    }

    fn write(&self, batch: &Batch) -> Result<()> {
        let mut changes = self.changes.write();
        if !batch.cleared.is_empty() {
            changes
                .rows
                .retain(|key, _| !is_within(key, &batch.cleared));
        }
        changes.cleared.extend_from_slice(&batch.cleared);
        changes.rows.extend(batch.rows.clone());
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        Ok(())
    }

    /// RocksDB would leave the log out of it.
    fn backup(&self, _: &Path) -> Result<()> {
        Err(Error::Misused(
            "a database that is open only for reading cannot be backed up".into(),
        ))
    }
}
