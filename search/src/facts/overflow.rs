//! Facts that wait for their full bucket to be split.

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::knowledge::Knowledge;
use crate::key::Key;

/// By bucket. Only a thread that has locked a bucket changes its list.
#[derive(Default)]
pub(super) struct Overflow(RwLock<FxHashMap<usize, Vec<(Key, Knowledge)>>>);

impl Overflow {
    #[cold]
    pub fn get(&self, bucket: usize, key: &[u64]) -> Knowledge {
        let lists = self.0.read();
        let mut list = lists.get(&bucket).into_iter().flatten();
        let found = list.find(|(held, _)| held[..] == *key);
        found.map_or(Knowledge::NONE, |&(_, knowledge)| knowledge)
    }

    /// Adds to the entry of a key, if there is one. `Err` holds what the news contradicts.
    #[cold]
    pub fn update(
        &self,
        bucket: usize,
        key: &[u64],
        news: Knowledge,
    ) -> Option<Result<(), Knowledge>> {
        let mut lists = self.0.write();
        let list = lists.get_mut(&bucket)?;
        let (_, held) = list.iter_mut().find(|(held, _)| held[..] == *key)?;
        Some(held.merge(news).ok_or(*held).map(|merged| *held = merged))
    }

    pub fn push(&self, bucket: usize, fact: (Key, Knowledge)) {
        self.0.write().entry(bucket).or_default().push(fact);
    }

    pub fn take(&self, bucket: usize) -> Vec<(Key, Knowledge)> {
        self.0.write().remove(&bucket).unwrap_or_default()
    }

    pub fn for_each(&self, mut each: impl FnMut(&[u64], Knowledge)) {
        for (key, knowledge) in self.0.read().values().flatten() {
            each(key, *knowledge);
        }
    }
}
