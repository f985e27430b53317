//! A disk in memory that can lose power, fill up, or hold its syncs.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::Path;

use parking_lot::{Condvar, Mutex};
use sprouts_store::{Batch, Disk, Error, Result, Visitor};

type Rows = BTreeMap<Vec<u8>, Vec<u8>>;

/// A [`Disk`] for tests.
#[derive(Default)]
pub struct MemoryDisk {
    state: Mutex<State>,
    released: Condvar,
}

#[derive(Default)]
struct State {
    rows: Rows,
    durable: Rows,
    unsynced: Vec<Batch>,
    full: bool,
    holding: bool,
    touched: u32,
}

impl MemoryDisk {
    /// Forgets all that was written and not synced.
    pub fn lose_power(&self) {
        let state = &mut *self.state.lock();
        state.unsynced.clear();
        state.rows = state.durable.clone();
    }

    /// Has writes fail, or succeed again.
    pub fn set_full(&self, full: bool) {
        self.state.lock().full = full;
    }

    /// Has syncs block, or go ahead.
    pub fn hold_syncs(&self, holding: bool) {
        self.state.lock().holding = holding;
        self.released.notify_all();
    }

    /// How many batches await a sync.
    pub fn unsynced(&self) -> usize {
        self.state.lock().unsynced.len()
    }

    /// How many rows have been read or written since this was last asked.
    pub fn take_touched(&self) -> u32 {
        std::mem::take(&mut self.state.lock().touched)
    }

    /// Makes the oldest `count` of them durable.
    pub fn sync_first(&self, count: usize) {
        let state = &mut *self.state.lock();
        state
            .unsynced
            .drain(..count)
            .for_each(|batch| apply(&mut state.durable, &batch));
    }
}

fn apply(rows: &mut Rows, batch: &Batch) {
    for (start, end) in &batch.cleared {
        rows.retain(|key, _| key < start || key >= end);
    }
    for (key, value) in &batch.rows {
        match value {
            Some(value) => rows.insert(key.clone(), value.clone()),
            None => rows.remove(key),
        };
    }
}

impl Disk for MemoryDisk {
    fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut state = self.state.lock();
        state.touched += 1;
        Ok(state.rows.get(key).cloned())
    }

    fn scan(&self, start: &[u8], end: &[u8], visit: Visitor) -> Result<()> {
        let state = self.state.lock();
        let mut rows = state
            .rows
            .range::<[u8], _>((Bound::Included(start), Bound::Excluded(end)));
        let _ = rows.try_for_each(|(key, value)| visit(key, value));
        Ok(())
    }

    fn write(&self, batch: &Batch) -> Result<()> {
        let mut state = self.state.lock();
        if state.full {
            return Err(Error::Io("No space left on device".into()));
        }
        apply(&mut state.rows, batch);
        state.touched += batch.rows.len() as u32;
        state.unsynced.push(batch.clone());
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        let count = self.unsynced();
        self.released
            .wait_while(&mut self.state.lock(), |state| state.holding);
        self.sync_first(count);
        Ok(())
    }

    fn backup(&self, _: &Path) -> Result<()> {
        Err(Error::Io("a disk in memory has no backup".into()))
    }
}
