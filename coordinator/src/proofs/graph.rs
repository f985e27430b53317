//! Which fragments rest on which.
//!
//! A fragment is *settled* once everything that it assumes is proved by settled fragments. It is
//! *verified* once it is settled and has passed its check, and all that it needs is verified.

use std::collections::{BTreeMap, BTreeSet};

use sprouts_store::FragmentRecord;

struct Entry {
    record: FragmentRecord,
    /// How many of its assumptions no fragment proves yet.
    missing: usize,
    is_verified: bool,
}

#[derive(Default)]
pub struct Graph {
    entries: BTreeMap<u64, Entry>,
    /// For a fragment, those that cannot get further until it does. Each waits on one at a time.
    waiters: BTreeMap<u64, BTreeSet<u64>>,
    unverified: usize,
}

impl Graph {
    pub fn get(&self, id: u64) -> Option<&FragmentRecord> {
        self.entries.get(&id).map(|entry| &entry.record)
    }

    pub fn records(&self) -> impl Iterator<Item = (u64, &FragmentRecord)> {
        self.entries.iter().map(|(&id, entry)| (id, &entry.record))
    }

    pub fn is_settled(&self, id: u64) -> bool {
        self.get(id).is_some_and(|record| record.floor == 0)
    }

    pub fn is_verified(&self, id: u64) -> bool {
        self.entries.get(&id).is_some_and(|entry| entry.is_verified)
    }

    /// How many there are, and how many of them are not verified.
    pub fn counts(&self) -> (usize, usize) {
        (self.entries.len(), self.unverified)
    }

    /// Whether a fragment with this floor may rest on `provider`. Floors fall along every chain of
    /// unsettled fragments, so no chain comes back to where it began.
    pub fn may_rest_on(&self, floor: u32, provider: u64) -> bool {
        self.get(provider)
            .is_some_and(|it| it.floor == 0 || it.floor < floor)
    }

    /// Adds a fragment, which then has to be [advanced](Self::advance).
    pub fn insert(&mut self, id: u64, record: FragmentRecord, missing: usize) {
        let entry = Entry {
            record,
            missing,
            is_verified: false,
        };
        self.unverified += usize::from(self.entries.insert(id, entry).is_none());
    }

    /// Notes that `provider` proves one of a fragment's missing assumptions, if it may rest on that.
    pub fn provide(&mut self, id: u64, provider: u64) -> bool {
        let is_fit = self
            .get(id)
            .is_some_and(|it| self.may_rest_on(it.floor, provider));
        if let Some(entry) = self.entries.get_mut(&id).filter(|_| is_fit) {
            if let Err(place) = entry.record.needs.binary_search(&provider) {
                entry.record.needs.insert(place, provider);
            }
            entry.missing -= 1;
        }
        is_fit
    }

    pub fn set_checker(&mut self, id: u64, checker: u64) {
        (self.entries.entry(id)).and_modify(|entry| entry.record.checker = Some(checker));
    }

    /// Takes some fragments, and all that wait on them, as far as they can go. Returns those that
    /// have become settled.
    pub fn advance(&mut self, mut pending: Vec<u64>) -> Vec<u64> {
        let mut settled = Vec::new();
        while let Some(id) = pending.pop() {
            let entry = self.entries.get(&id);
            let Some(Entry { record, .. }) = entry.filter(|it| it.missing == 0 && !it.is_verified)
            else {
                continue;
            };
            let is_settling = record.floor > 0;
            if !is_settling && record.checker.is_none() {
                continue;
            }
            let is_behind = |need: &&u64| match is_settling {
                true => !self.is_settled(**need),
                false => !self.is_verified(**need),
            };
            if let Some(&need) = record.needs.iter().find(is_behind) {
                self.waiters.entry(need).or_default().insert(id);
                continue;
            }
            let entry = self.entries.get_mut(&id).expect("it was just read");
            if is_settling {
                entry.record.floor = 0;
                settled.push(id);
                pending.push(id);
            } else {
                entry.is_verified = true;
                self.unverified -= 1;
            }
            pending.extend(self.waiters.remove(&id).into_iter().flatten());
        }
        settled
    }

    /// A fragment and all that it needs, each after its own needs, as a certificate must have them.
    pub fn closure(&self, id: u64) -> Vec<u64> {
        let (mut order, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![(id, false)]);
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                order.push(id);
            } else if seen.insert(id) {
                pending.push((id, true));
                let needs = self.get(id).into_iter().flat_map(|record| &record.needs);
                pending.extend(needs.rev().map(|&need| (need, false)));
            }
        }
        order
    }

    /// Removes some fragments, and all that need them.
    pub fn remove(&mut self, mut pending: Vec<u64>) -> Vec<(u64, FragmentRecord)> {
        let mut dependents = BTreeMap::<u64, Vec<u64>>::new();
        for (id, record) in self.records() {
            (record.needs.iter()).for_each(|&need| dependents.entry(need).or_default().push(id));
        }
        let mut removed = Vec::new();
        while let Some(id) = pending.pop() {
            if let Some(entry) = self.entries.remove(&id) {
                self.unverified -= usize::from(!entry.is_verified);
                self.waiters.remove(&id);
                pending.extend(dependents.remove(&id).into_iter().flatten());
                removed.push((id, entry.record));
            }
        }
        removed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A root that assumes two things, and two layers that were written after it.
    fn layers() -> Graph {
        let mut graph = Graph::default();
        for (id, floor, missing) in [(1, 30, 2), (2, 20, 1), (3, 10, 0)] {
            let record = FragmentRecord {
                floor,
                checker: (id != 3).then_some(9),
                ..FragmentRecord::default()
            };
            graph.insert(id, record, missing);
        }
        graph
    }

    #[test]
    fn layers_settle_from_the_bottom_and_are_verified_only_when_all_have_passed() {
        let mut graph = layers();
        assert!(graph.provide(1, 2) && graph.provide(1, 3));
        assert_eq!(graph.advance(vec![1, 2, 3]), [3]);
        assert!(graph.provide(2, 3));
        assert_eq!(graph.advance(vec![2]), [2, 1]);
        assert!(!graph.is_verified(1));
        graph.set_checker(3, 9);
        graph.advance(vec![3]);
        assert_eq!((graph.counts(), graph.closure(1)), ((3, 0), vec![3, 2, 1]));
        assert_eq!(graph.remove(vec![2]).len(), 2);
    }

    #[test]
    fn no_fragment_may_rest_on_itself_or_on_an_unsettled_one_above_it() {
        let mut graph = layers();
        assert!(!graph.provide(2, 2) && !graph.provide(2, 1));
        assert!(graph.advance(vec![1, 2]).is_empty());
    }
}
