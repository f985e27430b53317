//! The table of open couples, which all threads of a solver share.
//!
//! An entry has a couple's numbers, the work that has gone into it, and how many threads are inside
//! it. These only order the search, so a hash is enough to name them. It also keeps the couple's
//! [`Node`]. A thread takes that out while it is inside, and so works on it without a lock; one that
//! finds it gone makes a copy of its own. Only the few couples that draw a crowd have several.

mod node;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use hashbrown::HashTable;
use parking_lot::{Mutex, MutexGuard};

use crate::facts::cost_of;
use crate::numbers::Numbers;
pub(crate) use node::{Edge, Node, Step};

/// About what an entry takes, with the room that its table keeps free.
const ENTRY_BYTES: usize = 2 * size_of::<Entry>();
/// An entry outlasts its node until it is worth this many halvings less. It is a tenth of the size, and
/// its numbers save searching the couple again just to learn that it is hard.
const ENTRY_GRACE: usize = 6;
/// No shard is made smaller than this, so that each has a fair choice of what to forget.
const LEAST_SHARD_BYTES: usize = 256 << 10;

/// Names a couple of one land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(u64);

impl NodeId {
    #[inline]
    pub fn new(key_hash: u64, heap: u8) -> Self {
        Self(key_hash.wrapping_add(u64::from(heap).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// The name that other solvers know it by.
    #[inline]
    pub fn short(self) -> u32 {
        self.0 as u32
    }
}

/// How the search of a couple stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standing {
    pub numbers: Option<Numbers>,
    pub work: u64,
    /// The part of that work which other solvers did.
    pub foreign: u64,
    /// This solver's threads.
    pub inside: u32,
}

/// What a thread has done in a couple.
pub(crate) struct Progress {
    pub numbers: Option<Numbers>,
    pub added: u64,
    /// Work is handed back to be told once there is this much of it.
    pub tell_from: u64,
}

struct Entry {
    id: NodeId,
    standing: Standing,
    untold: u64,
    /// The table's clock when it was last changed.
    touched: u64,
    node: Option<Box<Node>>,
}

impl Entry {
    fn node_bytes(&self) -> usize {
        let copies = std::iter::successors(self.node.as_deref(), |node| node.next.as_deref());
        copies.map(|node| node.bytes).sum()
    }

    /// Returns the work that is to be told, if there is enough.
    #[inline]
    fn advance(&mut self, progress: Progress) -> Option<u64> {
        self.standing.numbers = progress.numbers.or(self.standing.numbers);
        self.standing.work += progress.added;
        self.untold += progress.added;
        (self.untold >= progress.tell_from).then(|| std::mem::take(&mut self.untold))
    }
}

#[derive(Default)]
struct Shard {
    entries: HashTable<Entry>,
    node_bytes: usize,
}

impl Shard {
    #[inline]
    fn find(&mut self, id: NodeId) -> Option<&mut Entry> {
        self.entries.find_mut(id.0, |entry| entry.id == id)
    }

    #[inline]
    fn find_or_add(&mut self, id: NodeId) -> &mut Entry {
        let found = self
            .entries
            .entry(id.0, |entry| entry.id == id, |entry| entry.id.0);
        let new = || Entry {
            id,
            standing: Standing::default(),
            untold: 0,
            touched: 0,
            node: None,
        };
        found.or_insert_with(new).into_mut()
    }

    #[inline]
    fn bytes(&self) -> usize {
        self.entries.allocation_size() + self.node_bytes
    }

    /// Frees a third of the memory, from the couples that saw the least work for how long they have lain idle.
    #[cold]
    fn shed(&mut self, limit: usize, now: u64) {
        let worth = |entry: &Entry| {
            let idle = cost_of(now.saturating_sub(entry.touched));
            usize::from(64 + cost_of(entry.standing.work) - idle)
        };
        let mut bytes_by_worth = [0; 128 + ENTRY_GRACE];
        for entry in self.entries.iter() {
            if entry.standing.inside == 0 {
                bytes_by_worth[worth(entry)] += entry.node_bytes();
                bytes_by_worth[worth(entry) + ENTRY_GRACE] += ENTRY_BYTES;
            }
        }
        let (mut left, mut cut) = (self.node_bytes + ENTRY_BYTES * self.entries.len(), 0);
        while left > limit / 3 * 2 && cut < bytes_by_worth.len() {
            left -= bytes_by_worth[cut];
            cut += 1;
        }
        self.entries.retain(|entry| {
            let is_idle = entry.standing.inside == 0;
            if is_idle && worth(entry) < cut {
                self.node_bytes -= entry.node_bytes();
                entry.node = None;
            }
            !is_idle || worth(entry) + ENTRY_GRACE >= cut
        });
        self.entries.shrink_to_fit(|entry| entry.id.0);
    }
}

/// Keeps two shards' locks off one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Padded<T>(T);

pub(crate) struct Open {
    shards: Box<[Padded<Mutex<Shard>>]>,
    shard_limit: AtomicUsize,
    /// The work of all threads, as of their last pulses.
    clock: Padded<AtomicU64>,
}

impl Open {
    pub fn new(bytes: usize, threads: usize) -> Self {
        let wanted = if threads == 1 { 16 } else { 256 * threads };
        let count = wanted.min(bytes / LEAST_SHARD_BYTES).max(1);
        Self {
            shards: (0..1 << count.ilog2()).map(|_| Padded::default()).collect(),
            shard_limit: (bytes >> count.ilog2()).into(),
            clock: Padded::default(),
        }
    }

    pub fn set_limit(&self, bytes: usize) {
        self.shard_limit.store(bytes / self.shards.len(), Relaxed);
    }

    /// The most bytes that it holds.
    #[inline]
    pub fn limit(&self) -> usize {
        self.shard_limit.load(Relaxed) * self.shards.len()
    }

    pub fn tick(&self, work: u64) {
        self.clock.0.fetch_add(work, Relaxed);
    }

    #[inline]
    fn shard(&self, id: NodeId) -> MutexGuard<'_, Shard> {
        let index = (id.0 >> 32) as usize & (self.shards.len() - 1);
        self.shards[index].0.lock()
    }

    /// A shard that is about to grow.
    #[inline]
    fn roomy_shard(&self, id: NodeId) -> MutexGuard<'_, Shard> {
        let (mut shard, limit) = (self.shard(id), self.shard_limit.load(Relaxed));
        if shard.bytes() > limit {
            shard.shed(limit, self.clock.0.load(Relaxed));
        }
        shard
    }

    #[inline]
    pub fn standing(&self, id: NodeId) -> Standing {
        let found = self.shard(id).find(id).map(|entry| entry.standing);
        found.unwrap_or_default()
    }

    /// Counts a thread in, and gives it the couple's node if one is free.
    #[inline]
    pub fn enter(&self, id: NodeId, key: &[u64], heap: u8) -> (Standing, Option<Box<Node>>) {
        let mut shard = self.shard(id);
        let entry = shard.find_or_add(id);
        entry.standing.inside += 1;
        let (standing, mut node) = (entry.standing, entry.node.take());
        if let Some(node) = &mut node {
            entry.node = node.next.take();
            shard.node_bytes -= node.bytes;
        }
        let is_right = |node: &Node| node.heap == heap && node.key[..] == *key;
        (standing, node.filter(|node| is_right(node)))
    }

    /// Notes the progress of a thread that stays inside. Returns `None` if the couple is solved.
    pub fn advance(&self, id: NodeId, progress: Progress) -> Option<(Standing, Option<u64>)> {
        let mut shard = self.shard(id);
        let entry = shard.find(id)?;
        let to_tell = entry.advance(progress);
        Some((entry.standing, to_tell))
    }

    /// Counts a thread out of a couple that it leaves open. Returns the work that is to be told.
    #[inline]
    pub fn leave(&self, mut node: Box<Node>, progress: Progress) -> Option<u64> {
        let (id, bytes) = (NodeId::new(node.hash, node.heap), node.measure());
        let mut shard = self.roomy_shard(id);
        let entry = shard.find(id)?;
        entry.standing.inside = entry.standing.inside.saturating_sub(1);
        entry.touched = self.clock.0.load(Relaxed);
        (node.bytes, node.next) = (bytes, entry.node.take());
        entry.node = Some(node);
        let to_tell = entry.advance(progress);
        shard.node_bytes += bytes;
        to_tell
    }

    /// Drops a couple that is solved.
    #[inline]
    pub fn forget(&self, id: NodeId) {
        let mut shard = self.shard(id);
        if let Ok(found) = shard.entries.find_entry(id.0, |entry| entry.id == id) {
            let (entry, _) = found.remove();
            shard.node_bytes -= entry.node_bytes();
            // Its nodes are freed without the lock.
            drop(shard);
        }
    }

    /// Takes in how a couple stands elsewhere: `added` is new work, and `work` all that they know of.
    pub fn learn(&self, id: NodeId, numbers: Numbers, work: u64, added: u64) {
        let mut shard = self.roomy_shard(id);
        let entry = shard.find_or_add(id);
        if added > 0 || work > entry.standing.work {
            entry.standing.numbers = Some(numbers.open());
            let Standing {
                work: total,
                foreign,
                ..
            } = &mut entry.standing;
            let grown = work.max(*total + added).min(1 << 60).saturating_sub(*total);
            (*total, *foreign) = (*total + grown, *foreign + grown);
        }
        entry.touched = self.clock.0.load(Relaxed);
    }
}
