//! A hash table of facts that grows in place up to a limit, and then forgets the cheapest.
//!
//! It grows by linear hashing: one bucket at a time is split into a new one at the end. The memory
//! is reserved at once but touched only as the table grows, so a short search starts quickly. A
//! reader that races with a split may miss a fact, which is always safe; it never gets a wrong one.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use memmap2::{MmapMut, MmapOptions};
use parking_lot::Mutex;

use super::bucket::{Bucket, Locked};
use super::knowledge::Knowledge;
use super::overflow::Overflow;
use crate::key::{Key, hash_key};

const FIRST_BUCKETS: usize = 1 << 10;
/// How many buckets are added when one is full. A fact is pushed out each time, so this trades a
/// fuller table against a more complete one.
const GROWTH: usize = 64;
/// While the table can grow, a fact of this worth is not lost but waits in the overflow. A search
/// nearly always has a cheaper one to lose, but a table that is filled from a database has none.
const LEAST_KEPT: u32 = 11;
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct ShortFacts {
    memory: MmapMut,
    /// Where in `memory` the buckets start, and how many there is room for.
    offset: usize,
    capacity: usize,
    in_use: AtomicUsize,
    growing: Mutex<()>,
    overflow: Overflow,
}

impl ShortFacts {
    pub fn new(bytes: usize) -> std::io::Result<Self> {
        let capacity = (bytes / size_of::<Bucket>()).max(16);
        let memory = MmapOptions::new()
            .len(capacity * size_of::<Bucket>() + HUGE_PAGE)
            .no_reserve_swap()
            .map_anon()?;
        // Random probes would otherwise miss the TLB. It is only advice, so it may fail.
        #[cfg(target_os = "linux")]
        if bytes >= 4 * HUGE_PAGE {
            _ = memory.advise(memmap2::Advice::HugePage);
        }
        let offset = memory.as_ptr().align_offset(HUGE_PAGE);
        Ok(Self {
            memory,
            offset,
            capacity,
            in_use: capacity.min(FIRST_BUCKETS).into(),
            growing: Mutex::new(()),
            overflow: Overflow::default(),
        })
    }

    #[inline]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is private, zeroed and lives as long as `self`; `offset` aligns it and
        // leaves room for `capacity` buckets; a bucket is all atomics, for which zeros are valid; and
        // the bytes are reached in no other way. A `Vec` would touch every page at start-up.
        unsafe {
            std::slice::from_raw_parts(self.memory.as_ptr().add(self.offset).cast(), self.capacity)
        }
    }

    #[inline]
    fn index(&self, hash: u64) -> usize {
        index_among(hash, self.in_use.load(Acquire))
    }

    #[inline]
    pub fn get(&self, key: &[u64], hash: u64) -> Knowledge {
        let index = self.index(hash);
        let found = self.buckets()[index].get(key, hash);
        found.unwrap_or_else(|| self.overflow.get(index, key))
    }

    /// Starts loading the bucket of a hash into the cache.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        #[cfg(target_arch = "x86_64")]
        for line in [0, 64] {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            let address = self
                .buckets()
                .as_ptr()
                .wrapping_add(self.index(hash))
                .cast::<i8>()
                .wrapping_add(line);
            // SAFETY: every x86-64 has SSE, and a prefetch reads nothing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = hash;
    }

    /// Adds to what is known of a key. `Err` holds what the news contradicts, which is kept.
    #[inline]
    pub fn add(&self, key: &[u64], hash: u64, news: Knowledge) -> Result<(), Knowledge> {
        let (index, mut bucket) = self.lock(hash);
        if let Some(result) = bucket.update(key, hash, news) {
            return result;
        }
        if bucket.has_overflowed()
            && let Some(result) = self.overflow.update(index, key, news)
        {
            return result;
        }
        if !bucket.append(key, hash, news) {
            let can_grow = self.in_use.load(Acquire) < self.capacity;
            let least = if can_grow { LEAST_KEPT } else { u32::MAX };
            while !bucket.append(key, hash, news) {
                if let Some(fact) = bucket.evict(least) {
                    self.set_aside(index, &mut bucket, fact);
                }
            }
            drop(bucket);
            if can_grow {
                self.grow();
            }
        }
        Ok(())
    }

    fn set_aside(&self, index: usize, bucket: &mut Locked, fact: (Key, Knowledge)) {
        self.overflow.push(index, fact);
        bucket.set_overflowed(true);
    }

    #[inline]
    fn lock(&self, hash: u64) -> (usize, Locked<'_>) {
        loop {
            let index = self.index(hash);
            let bucket = self.buckets()[index].lock();
            if index == self.index(hash) {
                return (index, bucket);
            }
        }
    }

    fn grow(&self) {
        let Some(_alone) = self.growing.try_lock() else {
            return;
        };
        let first = self.in_use.load(Acquire);
        for index in first..self.capacity.min(first + GROWTH) {
            let source = index - (1 << index.ilog2());
            let (mut old, mut new) = (self.buckets()[source].lock(), self.buckets()[index].lock());
            old.retain(|key, knowledge| {
                let hash = hash_key(key);
                !(index_among(hash, index + 1) == index && new.append(key, hash, knowledge))
            });
            if old.has_overflowed() {
                old.set_overflowed(false);
                for (key, knowledge) in self.overflow.take(source) {
                    let hash = hash_key(&key);
                    let place = index_among(hash, index + 1);
                    let bucket = if place == index { &mut new } else { &mut old };
                    if !bucket.append(&key, hash, knowledge) {
                        self.set_aside(place, bucket, (key, knowledge));
                    }
                }
            }
            self.in_use.store(index + 1, Release);
        }
    }

    pub fn for_each(&self, mut each: impl FnMut(&[u64], Knowledge)) {
        for bucket in &self.buckets()[..self.in_use.load(Acquire)] {
            bucket.lock().retain(|key, knowledge| {
                each(key, knowledge);
                true
            });
        }
        self.overflow.for_each(each);
    }

    pub fn bytes(&self) -> usize {
        self.in_use.load(Acquire) * size_of::<Bucket>()
    }
}

#[inline]
fn index_among(hash: u64, buckets: usize) -> usize {
    let half = 1 << buckets.ilog2();
    let index = hash as usize & (2 * half - 1);
    std::hint::select_unpredictable(index < buckets, index, index.wrapping_sub(half))
}
