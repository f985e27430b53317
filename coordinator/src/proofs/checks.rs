//! Who checks which fragment.
//!
//! A worker never checks its own. What no other worker can check, and what a worker rejects, goes to
//! the referee: the checker in this process.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::basics::{MAX_ATTEMPTS, OURSELVES, SourceId};

#[derive(Default)]
pub struct Checks {
    /// By author: those that nobody has passed or is checking, and since when.
    waiting: BTreeMap<SourceId, BTreeMap<u64, Duration>>,
    failures: BTreeMap<u64, u32>,
    /// Those that the referee must look at, and those that it is looking at.
    for_referee: BTreeSet<u64>,
    at_referee: BTreeSet<u64>,
    /// Workers that have rejected a fragment, and why.
    accusers: BTreeMap<u64, (SourceId, String)>,
}

impl Checks {
    pub fn add(&mut self, id: u64, author: SourceId, now: Duration) {
        self.waiting.entry(author).or_default().insert(id, now);
    }

    /// Takes back a check that was not finished.
    pub fn release(&mut self, id: u64, author: SourceId, has_failed: bool, now: Duration) {
        let failures = self.failures.entry(id).or_default();
        *failures += u32::from(has_failed);
        match *failures {
            MAX_ATTEMPTS.. => self.refer(id),
            _ => self.add(id, author, now),
        }
    }

    pub fn remove(&mut self, id: u64, author: SourceId) {
        self.waiting
            .entry(author)
            .and_modify(|ids| _ = ids.remove(&id));
        self.waiting.retain(|_, ids| !ids.is_empty());
        self.failures.remove(&id);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// A fragment that this source may check.
    pub fn next_for(&mut self, source: SourceId) -> Option<u64> {
        self.take(|author, _| author != source || source == OURSELVES)
    }

    fn take(&mut self, suits: impl Fn(SourceId, Duration) -> bool) -> Option<u64> {
        let oldest = self.waiting.iter().filter_map(|(&author, ids)| {
            let (&id, &since) = ids.first_key_value()?;
            suits(author, since).then_some((id, author))
        });
        let (id, author) = oldest.min()?;
        let ids = self.waiting.remove(&author)?.split_off(&(id + 1));
        self.waiting
            .extend((!ids.is_empty()).then_some((author, ids)));
        Some(id)
    }

    pub fn refer(&mut self, id: u64) {
        if !self.at_referee.contains(&id) {
            self.for_referee.insert(id);
        }
    }

    pub fn accuse(&mut self, id: u64, accuser: SourceId, fault: String) {
        self.accusers.insert(id, (accuser, fault));
        self.refer(id);
    }

    /// The referee's next fragment, if it has fewer than `most`. It also takes one that `is_stranded`,
    /// given its author and since when it has waited.
    pub fn next_for_referee(
        &mut self,
        most: usize,
        is_stranded: impl Fn(SourceId, Duration) -> bool,
    ) -> Option<u64> {
        if self.at_referee.len() >= most {
            return None;
        }
        let id = self
            .for_referee
            .pop_first()
            .or_else(|| self.take(is_stranded))?;
        self.at_referee.insert(id);
        Some(id)
    }

    /// Notes that the referee is done with a fragment. Returns who had rejected it, and why.
    pub fn ruled(&mut self, id: u64) -> Option<(SourceId, String)> {
        self.at_referee.remove(&id);
        self.accusers.remove(&id)
    }

    /// The fragments that the referee has yet to finish.
    pub fn referred(&self) -> impl Iterator<Item = u64> {
        self.for_referee.iter().chain(&self.at_referee).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worker_never_gets_its_own_fragment() {
        let mut checks = Checks::default();
        checks.add(10, 1, Duration::ZERO);
        checks.add(11, 1, Duration::ZERO);
        assert_eq!((checks.next_for(1), checks.next_for(2)), (None, Some(10)));
        assert_eq!(checks.next_for_referee(1, |_, _| false), None);
        assert_eq!(checks.next_for_referee(1, |_, _| true), Some(11));
        assert!(checks.is_empty());
    }
}
