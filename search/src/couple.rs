//! What a move leads to.

use smallvec::SmallVec;
use sprouts_game::Outcome;
use sprouts_game::packed::Sum;

use crate::facts::{Facts, Knowledge};
use crate::key::hash_key;

/// Lands whose nimbers were not known when last looked up, and a heap that holds the others'.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Couple {
    /// Each key's length and then its words.
    words: SmallVec<[u64; 4]>,
    pub heap: u8,
}

impl Couple {
    pub fn new<'a>(keys: impl IntoIterator<Item = &'a [u64]>, heap: u8) -> Self {
        let mut couple = Self {
            words: SmallVec::new(),
            heap,
        };
        keys.into_iter().for_each(|key| couple.push(key));
        couple
    }

    pub fn of(sum: &Sum, heap: u8) -> Self {
        Self::new(sum.keys(), sum.heap ^ heap)
    }

    #[inline]
    pub fn push(&mut self, key: &[u64]) {
        self.words.push(key.len() as u64);
        key.iter().for_each(|&word| self.words.push(word));
    }

    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = &[u64]> {
        Sum::keys_in(&self.words)
    }

    /// The key, if there is exactly one.
    #[inline]
    pub fn single(&self) -> Option<&[u64]> {
        let (&len, key) = self.words.split_first()?;
        (key.len() as u64 == len).then_some(key)
    }

    /// Takes out the first key.
    pub fn remove_first(&mut self) {
        let len = self.words[0] as usize;
        self.words.drain(..=len);
    }

    /// Puts the smaller lands first.
    pub fn sort(&mut self, mut size: impl FnMut(&[u64]) -> u32) {
        if self.single().is_none() {
            let mut keys: SmallVec<[_; 4]> = self.keys().map(|key| (size(key), key)).collect();
            keys.sort_unstable();
            let sorted = Self::new(keys.iter().map(|&(_, key)| key), self.heap);
            drop(keys);
            *self = sorted;
        }
    }

    /// Makes this `keys` plus `heap`, with the nimbers that are known moved into the heap.
    /// Returns what is known of the last land that is left.
    #[inline]
    pub fn fold<'a>(
        &mut self,
        facts: &Facts,
        keys: impl Iterator<Item = &'a [u64]>,
        heap: u8,
    ) -> Knowledge {
        self.words.clear();
        self.heap = heap;
        let mut last = Knowledge::NONE;
        for key in keys {
            let knowledge = facts.get(key, hash_key(key));
            match knowledge.nimber() {
                Some(nimber) => self.heap ^= nimber,
                None => {
                    self.push(key);
                    last = knowledge;
                }
            }
        }
        last
    }

    /// Folds in what has been learnt since this was made.
    #[inline]
    pub fn refold(&mut self, facts: &Facts) -> Knowledge {
        if let Some(key) = self.single() {
            let knowledge = facts.get(key, hash_key(key));
            if knowledge.nimber().is_none() {
                return knowledge;
            }
        }
        let old = std::mem::take(self);
        self.fold(facts, old.keys(), old.heap)
    }

    /// The outcome, if it follows from `last`, which folding returned.
    #[inline]
    pub fn outcome(&self, last: Knowledge) -> Option<Outcome> {
        if self.words.is_empty() {
            return Some(if self.heap == 0 {
                Outcome::Loss
            } else {
                Outcome::Win
            });
        }
        (last.excludes(self.heap) && self.single().is_some()).then_some(Outcome::Win)
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    pub fn digest(&self) -> u32 {
        (hash_key(&self.words) as u32).wrapping_add(self.heap.into())
    }
}

/// A couple, or in a paired game two: it is lost if both are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Couples {
    pub first: Couple,
    pub second: Option<Box<Couple>>,
}

impl Couples {
    pub fn new(mut couples: impl Iterator<Item = Couple>) -> Self {
        let first = couples.next().unwrap_or_default();
        let second = couples
            .next()
            .filter(|second| *second != first)
            .map(Box::new);
        Self { first, second }
    }

    pub fn couples(&self) -> impl Iterator<Item = &Couple> {
        std::iter::once(&self.first).chain(self.second.as_deref())
    }

    /// The memory that it takes outside itself, with what the allocator adds.
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        let spilled = |couple: &Couple| {
            usize::from(couple.words.spilled()) * (8 * couple.words.capacity() + 16)
        };
        let boxed = |second: &Couple| size_of::<Couple>() + 16 + spilled(second);
        spilled(&self.first) + self.second.as_deref().map_or(0, boxed)
    }

    /// Folds in what has been learnt, and drops a couple that is lost.
    #[inline]
    pub fn refold(&mut self, facts: &Facts) -> Option<Outcome> {
        let last = self.first.refold(facts);
        let first = self.first.outcome(last);
        let Some(mut second) = self.second.take() else {
            return first;
        };
        let last = second.refold(facts);
        match (first, second.outcome(last)) {
            (Some(Outcome::Win), _) | (_, Some(Outcome::Loss)) => first,
            (Some(Outcome::Loss), outcome) | (_, outcome @ Some(Outcome::Win)) => {
                self.first = *second;
                outcome
            }
            (None, None) => {
                self.second = Some(second);
                None
            }
        }
    }
}

impl From<Couple> for Couples {
    fn from(first: Couple) -> Self {
        Self {
            first,
            second: None,
        }
    }
}
