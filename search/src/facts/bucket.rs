//! Two cache lines of facts, which threads read without writing to them.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use super::knowledge::Knowledge;
use crate::key::Key;

const ENTRIES: usize = 7;
const WORDS: usize = 12;
/// The longest key that a bucket holds.
pub(super) const MAX_KEY_WORDS: usize = 7;
/// The bit of a bucket's version which says that some of its facts are in the overflow.
const OVERFLOWED: u32 = 2;
const VERSION_STEP: u32 = 4;

/// Eight bits of a key's hash, its length in words, and its [`Knowledge`]. Zero is no entry.
#[derive(Clone, Copy, Default)]
struct Head(u32);

impl Head {
    #[inline]
    fn new(label: u32, knowledge: Knowledge) -> Self {
        Self(label << Knowledge::BITS | knowledge.0)
    }

    #[inline]
    fn label(self) -> u32 {
        self.0 >> Knowledge::BITS
    }

    #[inline]
    fn len(self) -> usize {
        self.label() as usize % 8
    }

    #[inline]
    fn knowledge(self) -> Knowledge {
        Knowledge(self.0 % (1 << Knowledge::BITS))
    }
}

#[inline]
fn label(key: &[u64], hash: u64) -> u32 {
    ((hash >> 56) as u32) << 3 | key.len() as u32
}

/// Entries lie without gaps from the start, and their keys end to end in the same order. All zeros
/// is an empty bucket. `version` is odd while a thread writes, so a reader can tell a torn read.
#[repr(C, align(128))]
pub(super) struct Bucket {
    version: AtomicU32,
    heads: [AtomicU32; ENTRIES],
    words: [AtomicU64; WORDS],
}

impl Bucket {
    /// Returns `None` if the key may be in the overflow.
    #[inline]
    pub fn get(&self, key: &[u64], hash: u64) -> Option<Knowledge> {
        loop {
            let version = self.version.load(Acquire);
            let found = self.find(key, hash);
            fence(Acquire);
            if version.is_multiple_of(2) && self.version.load(Relaxed) == version {
                let absent = (version & OVERFLOWED == 0).then_some(Knowledge::NONE);
                return found.map(|(_, head)| head.knowledge()).or(absent);
            }
            std::thread::yield_now();
        }
    }

    #[inline]
    fn find(&self, key: &[u64], hash: u64) -> Option<(usize, Head)> {
        let label = label(key, hash);
        let mut start = 0;
        for (index, head) in self.heads.iter().enumerate() {
            let head = Head(head.load(Relaxed));
            if head.label() == label {
                let words = self.words.get(start..start + key.len())?;
                if words
                    .iter()
                    .zip(key)
                    .all(|(word, &wanted)| word.load(Relaxed) == wanted)
                {
                    return Some((index, head));
                }
            }
            start += head.len();
        }
        None
    }

    #[inline]
    pub fn lock(&self) -> Locked<'_> {
        loop {
            let version = self.version.load(Relaxed) & !1;
            if self
                .version
                .compare_exchange(version, version + 1, Acquire, Relaxed)
                .is_ok()
            {
                fence(Release);
                return Locked {
                    bucket: self,
                    version,
                };
            }
            std::thread::yield_now();
        }
    }
}

/// A bucket that this thread alone may write.
pub(super) struct Locked<'a> {
    bucket: &'a Bucket,
    version: u32,
}

impl Drop for Locked<'_> {
    #[inline]
    fn drop(&mut self) {
        self.bucket
            .version
            .store(self.version.wrapping_add(VERSION_STEP), Release);
    }
}

impl Locked<'_> {
    #[inline]
    pub fn has_overflowed(&self) -> bool {
        self.version & OVERFLOWED != 0
    }

    pub fn set_overflowed(&mut self, has_overflowed: bool) {
        self.version = self.version & !OVERFLOWED | if has_overflowed { OVERFLOWED } else { 0 };
    }

    /// Adds to the entry of a key, if there is one. `Err` holds what the news contradicts.
    #[inline]
    pub fn update(&self, key: &[u64], hash: u64, news: Knowledge) -> Option<Result<(), Knowledge>> {
        let (index, head) = self.bucket.find(key, hash)?;
        let merged = head.knowledge().merge(news).ok_or(head.knowledge());
        Some(merged.map(|merged| {
            self.bucket.heads[index].store(Head::new(head.label(), merged).0, Relaxed)
        }))
    }

    /// Adds an entry for a new key, if there is room.
    #[inline]
    pub fn append(&self, key: &[u64], hash: u64, knowledge: Knowledge) -> bool {
        let (count, start) = self.heads().iter().fold((0, 0), |(count, start), head| {
            (count + usize::from(head.0 != 0), start + head.len())
        });
        let has_room = count < ENTRIES && start + key.len() <= WORDS;
        if has_room {
            self.bucket.heads[count].store(Head::new(label(key, hash), knowledge).0, Relaxed);
            self.bucket.words[start..]
                .iter()
                .zip(key)
                .for_each(|(word, &value)| word.store(value, Relaxed));
        }
        has_room
    }

    #[inline]
    fn heads(&self) -> [Head; ENTRIES] {
        std::array::from_fn(|index| Head(self.bucket.heads[index].load(Relaxed)))
    }

    /// Drops the entry that is worth least, and of those the oldest. Returns it if it is worth `least`.
    pub fn evict(&self, least: u32) -> Option<(Key, Knowledge)> {
        let worths = self.heads().map(|head| {
            if head.0 == 0 {
                u32::MAX
            } else {
                head.knowledge().worth()
            }
        });
        let victim = (0..ENTRIES).min_by_key(|&index| worths[index]);
        let (mut index, mut evicted) = (0, None);
        self.retain(|key, knowledge| {
            let is_victim = Some(index) == victim;
            if is_victim && knowledge.worth() >= least {
                evicted = Some((key.into(), knowledge));
            }
            index += 1;
            !is_victim
        });
        evicted
    }

    /// Shows `keep` each entry in order, and drops those that it refuses.
    pub fn retain(&self, mut keep: impl FnMut(&[u64], Knowledge) -> bool) {
        let words: [u64; WORDS] =
            std::array::from_fn(|index| self.bucket.words[index].load(Relaxed));
        let (mut start, mut kept, mut end) = (0, 0, 0);
        for head in self.heads().into_iter().take_while(|head| head.0 != 0) {
            let key = &words[start..start + head.len()];
            start += key.len();
            if keep(key, head.knowledge()) {
                self.bucket.heads[kept].store(head.0, Relaxed);
                self.bucket.words[end..]
                    .iter()
                    .zip(key)
                    .for_each(|(word, &value)| word.store(value, Relaxed));
                (kept, end) = (kept + 1, end + key.len());
            }
        }
        self.bucket.heads[kept..]
            .iter()
            .for_each(|head| head.store(0, Relaxed));
    }
}
