//! The table of what lands' nimbers are, and are not. It stays within its memory by forgetting.

mod bucket;
mod knowledge;
mod overflow;
mod short;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use bucket::MAX_KEY_WORDS;
pub(crate) use knowledge::{Knowledge, NOTED_VALUES, bit, cost_of};
use short::ShortFacts;

pub(crate) struct Facts {
    short: ShortFacts,
    long: Mutex<LongFacts>,
}

/// Facts whose keys do not fit a bucket.
struct LongFacts {
    facts: FxHashMap<Box<[u64]>, Knowledge>,
    bytes: usize,
    limit: usize,
}

impl LongFacts {
    fn add(&mut self, key: &[u64], news: Knowledge) -> Result<(), Knowledge> {
        if let Some(held) = self.facts.get_mut(key) {
            *held = held.merge(news).ok_or(*held)?;
            return Ok(());
        }
        let bytes_of = |key: &[u64]| 8 * key.len() + 80;
        let mut least = 0;
        while self.bytes > self.limit >> least.min(1) {
            least += 1;
            self.facts.retain(|_, knowledge| knowledge.worth() >= least);
            self.bytes = self.facts.keys().map(|key| bytes_of(key)).sum();
        }
        self.bytes += bytes_of(key);
        self.facts.insert(key.into(), news);
        Ok(())
    }
}

impl Facts {
    /// An empty table, which takes its memory only as it fills.
    pub fn new(bytes: usize) -> std::io::Result<Self> {
        Ok(Self {
            short: ShortFacts::new(bytes / 24 * 23)?,
            long: Mutex::new(LongFacts {
                facts: FxHashMap::default(),
                bytes: 0,
                limit: bytes / 24,
            }),
        })
    }

    /// The memory that it takes now.
    pub fn bytes(&self) -> usize {
        self.short.bytes() + self.long.lock().bytes
    }

    /// Visits every land but those with very long keys.
    pub fn for_each(&self, each: impl FnMut(&[u64], Knowledge)) {
        self.short.for_each(each);
    }

    #[inline]
    pub fn get(&self, key: &[u64], hash: u64) -> Knowledge {
        if key.len() <= MAX_KEY_WORDS {
            self.short.get(key, hash)
        } else {
            self.get_long(key)
        }
    }

    #[cold]
    fn get_long(&self, key: &[u64]) -> Knowledge {
        let long = self.long.lock();
        long.facts.get(key).copied().unwrap_or(Knowledge::NONE)
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        self.short.prefetch(hash);
    }

    /// Adds to what is known of a key. `Err` holds what the news contradicts, which is kept.
    #[inline]
    pub fn add(&self, key: &[u64], hash: u64, news: Knowledge) -> Result<(), Knowledge> {
        if key.len() <= MAX_KEY_WORDS {
            self.short.add(key, hash, news)
        } else {
            self.long.lock().add(key, news)
        }
    }
}
