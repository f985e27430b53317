//! Typed access to the rows.

use std::ops::{Bound, ControlFlow};
use std::sync::Arc;

use prost::Message;

use crate::disk::{Batch, Disk, Visitor};
use crate::keys::{Table, after};
use crate::records::*;
use crate::{Error, Result};

/// The database. Changes are seen at once, and reach the disk together at the next commit.
///
/// Without a disk, they all stay in memory. So a new database can be used while its files are
/// still being made.
#[derive(Default)]
pub struct Store {
    /// Stored with each commit.
    pub meta: Meta,
    committed_meta: Meta,
    pending: Batch,
    disk: Option<Arc<dyn Disk>>,
    unsynced: bool,
}

impl Store {
    /// The database on a disk.
    pub fn open(disk: Arc<dyn Disk>) -> Result<Self> {
        let mut store = Self::default();
        store.attach(disk);
        store.meta = store.read(&Table::Meta.key(&[]))?.unwrap_or_default();
        store.committed_meta = store.meta.clone();
        Ok(store)
    }

    /// Gives a store that began in memory its disk, which must be empty.
    pub fn attach(&mut self, disk: Arc<dyn Disk>) {
        self.disk = Some(disk);
    }

    /// Its disk, if it has one yet.
    pub fn disk(&self) -> Option<&Arc<dyn Disk>> {
        self.disk.as_ref()
    }

    /// Writes the changes so far, as one.
    pub fn commit(&mut self) -> Result<()> {
        if self.meta != self.committed_meta {
            self.committed_meta = self.meta.clone();
            self.put(Table::Meta.key(&[]), self.meta.encode_to_vec());
        }
        match &self.disk {
            Some(disk) if !self.pending.rows.is_empty() || !self.pending.cleared.is_empty() => {
                disk.write(&std::mem::take(&mut self.pending))
            }
            _ => Ok(()),
        }
    }

    /// Notes which boot of the machine this is. A power cut may have lost claims that were
    /// written, and so passed on to workers, but not yet synced.
    pub fn note_boot(&mut self, boot: u64) {
        self.meta.journal_has_gap |= self
            .meta
            .boot
            .replace(boot)
            .is_some_and(|last| last != boot);
    }

    /// Whether anything has changed since the last call, and so needs a sync.
    pub fn take_unsynced(&mut self) -> bool {
        std::mem::take(&mut self.unsynced)
    }

    /// A number that has not been used before, and is never 0.
    pub fn next_serial(&mut self) -> u64 {
        self.meta.serial += 1;
        self.meta.serial
    }

    /// All targets, by id.
    pub fn targets(&mut self) -> Result<Vec<(u64, TargetRecord)>> {
        self.read_all(Table::Target)
    }

    /// Stores a target.
    pub fn put_target(&mut self, id: u64, target: &TargetRecord) {
        self.put(Table::Target.numbered(id), target.encode_to_vec());
    }

    /// All sources, by id.
    pub fn sources(&mut self) -> Result<Vec<(u64, SourceRecord)>> {
        self.read_all(Table::Source)
    }

    /// Stores a source.
    pub fn put_source(&mut self, id: u64, source: &SourceRecord) {
        self.put(Table::Source.numbered(id), source.encode_to_vec());
    }

    /// The alarms that are kept, oldest first.
    pub fn alarms(&mut self) -> Result<Vec<(u64, AlarmRecord)>> {
        self.read_all(Table::Alarm)
    }

    /// Stores an alarm.
    pub fn put_alarm(&mut self, id: u64, alarm: &AlarmRecord) {
        self.put(Table::Alarm.numbered(id), alarm.encode_to_vec());
    }

    /// Forgets an alarm.
    pub fn delete_alarm(&mut self, id: u64) {
        self.delete(Table::Alarm.numbered(id));
    }

    /// The sequence number of the last report taken from a worker's process, or 0.
    pub fn last_report(&self, instance: u64) -> Result<u64> {
        Ok(self.read(&Table::Instance.numbered(instance))?.unwrap_or(0))
    }

    /// Records that a report was taken.
    pub fn put_last_report(&mut self, instance: u64, sequence: u64) {
        self.put(Table::Instance.numbered(instance), sequence.encode_to_vec());
    }

    /// All fragments, oldest first.
    pub fn fragments(&mut self) -> Result<Vec<(u64, FragmentRecord)>> {
        self.read_all(Table::Fragment)
    }

    /// Stores a fragment's record.
    pub fn put_fragment(&mut self, id: u64, fragment: &FragmentRecord) {
        self.put(Table::Fragment.numbered(id), fragment.encode_to_vec());
    }

    /// A fragment's text and lists.
    pub fn body<T: Message + Default>(&self, id: u64) -> Result<T> {
        self.read(&Table::Body.numbered(id))?
            .ok_or_else(|| Error::Damaged(format!("fragment {id} is missing")))
    }

    /// Stores a fragment's text and lists.
    pub fn put_body(&mut self, id: u64, body: &impl Message) {
        self.put(Table::Body.numbered(id), body.encode_to_vec());
    }

    /// Deletes a fragment's record and body.
    pub fn delete_fragment(&mut self, id: u64) {
        self.delete(Table::Fragment.numbered(id));
        self.delete(Table::Body.numbered(id));
    }

    /// Removes the rows in which the first release kept the top of each proof. Gives the rules, the
    /// task and the value of each.
    pub fn take_nodes<T: Message + Default>(&mut self) -> Result<Vec<(u8, Vec<u8>, T)>> {
        let (prefix, mut rows) = (self.in_epoch(Table::Node, &[]), Vec::new());
        self.scan(&prefix, &after(&prefix), &mut |key, value| {
            let named = key[prefix.len()..]
                .split_first()
                .ok_or_else(|| unreadable(key));
            rows.push(
                named.and_then(|(&rules, task)| Ok((rules, task.into(), decode(key, value)?))),
            );
            ControlFlow::Continue(())
        })?;
        if !rows.is_empty() {
            self.clear(prefix.clone(), after(&prefix));
        }
        rows.into_iter().collect()
    }

    /// Appends to this epoch's journal.
    pub fn journal(&mut self, entry: &impl Message) {
        let serial = self.next_serial();
        self.set_journal_entry(serial, Some(entry));
    }

    /// The entry of this epoch's journal that has a serial number, if there is one.
    pub fn journal_entry<T: Message + Default>(&self, serial: u64) -> Result<Option<T>> {
        self.read(&self.in_epoch(Table::Journal, &[&serial.to_be_bytes()]))
    }

    /// Replaces or deletes an entry of this epoch's journal.
    pub fn set_journal_entry(&mut self, serial: u64, entry: Option<&impl Message>) {
        let key = self.in_epoch(Table::Journal, &[&serial.to_be_bytes()]);
        match entry {
            Some(entry) => self.put(key, entry.encode_to_vec()),
            None => self.delete(key),
        }
    }

    /// The first entry of an epoch's journal whose serial number is above `serial`.
    pub fn journal_after<T: Message + Default>(
        &mut self,
        epoch: u32,
        serial: u64,
    ) -> Result<Option<(u64, T)>> {
        let prefix = Table::Journal.key(&[&epoch.to_be_bytes()]);
        let start = [&prefix[..], &(serial + 1).to_be_bytes()].concat();
        let mut found = None;
        self.scan(&start, &after(&prefix), &mut |key, value| {
            found = Some(decode_numbered(key, value));
            ControlFlow::Break(())
        })?;
        found.transpose()
    }

    /// Deletes the journals of all earlier epochs.
    pub fn clear_old_journals(&mut self) {
        self.clear(Table::Journal.key(&[]), self.in_epoch(Table::Journal, &[]));
    }

    /// Starts a new epoch, without the claims of the old one. Its journal stays.
    pub fn raise_epoch(&mut self, stamp: u64) {
        self.meta.epoch += 1;
        (self.meta.stamp, self.meta.claims, self.meta.journalled) = (stamp, 0, 0);
        (self.meta.journal_has_gap, self.meta.journal_after) = (false, self.meta.serial);
        for table in [Table::Claim, Table::CostlyClaim] {
            self.clear(table.key(&[]), self.in_epoch(table, &[]));
        }
    }

    pub(crate) fn in_epoch(&self, table: Table, parts: &[&[u8]]) -> Vec<u8> {
        let mut key = table.key(&[&self.meta.epoch.to_be_bytes()]);
        parts.iter().for_each(|part| key.extend_from_slice(part));
        key
    }

    pub(crate) fn get(&self, key: &[u8]) -> Result<Option<Vec<u8>>> {
        match (self.pending.rows.get(key), &self.disk) {
            (Some(value), _) => Ok(value.clone()),
            (None, Some(disk)) => disk.get(key),
            (None, None) => Ok(None),
        }
    }

    pub(crate) fn put(&mut self, key: Vec<u8>, value: Vec<u8>) {
        self.unsynced = true;
        self.pending.rows.insert(key, Some(value));
    }

    pub(crate) fn delete(&mut self, key: Vec<u8>) {
        self.unsynced = true;
        match self.disk {
            Some(_) => self.pending.rows.insert(key, None),
            None => self.pending.rows.remove(&key),
        };
    }

    /// Deletes a range that is not read again before the next commit.
    pub(crate) fn clear(&mut self, start: Vec<u8>, end: Vec<u8>) {
        self.unsynced = true;
        self.pending
            .rows
            .retain(|key, _| *key < start || *key >= end);
        self.pending
            .cleared
            .extend(self.disk.is_some().then_some((start, end)));
    }

    /// Commits first, so call it only between whole changes.
    pub(crate) fn scan(&mut self, start: &[u8], end: &[u8], visit: Visitor) -> Result<()> {
        self.commit()?;
        if let Some(disk) = &self.disk {
            return disk.scan(start, end, visit);
        }
        let mut rows = self
            .pending
            .rows
            .range::<[u8], _>((Bound::Included(start), Bound::Excluded(end)));
        let _ = rows.try_for_each(|(key, value)| visit(key, value.as_deref().unwrap_or_default()));
        Ok(())
    }

    fn read<T: Message + Default>(&self, key: &[u8]) -> Result<Option<T>> {
        self.get(key)?.map(|value| decode(key, &value)).transpose()
    }

    fn read_all<T: Message + Default>(&mut self, table: Table) -> Result<Vec<(u64, T)>> {
        let prefix = table.key(&[]);
        let mut rows = Vec::new();
        self.scan(&prefix, &after(&prefix), &mut |key, value| {
            rows.push(decode_numbered(key, value));
            ControlFlow::Continue(())
        })?;
        rows.into_iter().collect()
    }
}

pub(crate) fn unreadable(key: &[u8]) -> Error {
    Error::Damaged(format!("the row \"{}\" cannot be read", key.escape_ascii()))
}

fn decode<T: Message + Default>(key: &[u8], value: &[u8]) -> Result<T> {
    T::decode(value).map_err(|_| unreadable(key))
}

/// A row whose key ends in a number.
fn decode_numbered<T: Message + Default>(key: &[u8], value: &[u8]) -> Result<(u64, T)> {
    let id = key.last_chunk().ok_or_else(|| unreadable(key))?;
    Ok((u64::from_be_bytes(*id), decode(key, value)?))
}
