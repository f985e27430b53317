//! Nimbers that fragments have assumed and that nobody has proved yet.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use sprouts_search::Goal;

/// Past this many, the smallest are proved from the bottom up, which adds no more.
const MOST_WANTS: usize = 1 << 20;

struct Want {
    size: u32,
    /// The fragments that assume it.
    waiters: Vec<u64>,
    failures: u32,
}

impl Want {
    fn is_for(&self, fragments: &BTreeSet<u64>) -> bool {
        self.waiters.iter().any(|id| fragments.contains(id))
    }
}

/// Goals for one job.
pub struct Batch {
    pub goals: Vec<Goal>,
    pub floor: u32,
}

/// Those of one rule set.
#[derive(Default)]
pub struct Wants {
    wants: FxHashMap<Goal, Want>,
    /// By size: all that are not shelved or in a job, and perhaps some that are no longer wanted.
    layers: BTreeMap<u32, Vec<Goal>>,
    /// About how much work is in the layers.
    weight: u64,
    /// Those that no active target needed at the last review, and the last fragments of those targets.
    shelved: Vec<Goal>,
    reviewed_for: Vec<u64>,
}

/// About how many children one land's share of a proof takes.
fn weight_of(size: u32) -> u64 {
    1 + u64::from(size).pow(2) / 2
}

impl Wants {
    pub fn size_of(&self, goal: &Goal) -> Option<u32> {
        self.wants.get(goal).map(|want| want.size)
    }

    /// Returns whether nobody wanted it before.
    pub fn add(&mut self, goal: Goal, size: u32, waiter: u64) -> bool {
        if let Some(want) = self.wants.get_mut(&goal) {
            want.waiters.push(waiter);
            return false;
        }
        let want = Want {
            size,
            waiters: vec![waiter],
            failures: 0,
        };
        self.wants.insert(goal.clone(), want);
        self.queue(goal, size);
        true
    }

    fn queue(&mut self, goal: Goal, size: u32) {
        self.layers.entry(size).or_default().push(goal);
        self.weight += weight_of(size);
    }

    /// Offers a proof to each fragment that waits for a goal. Those that `take` it wait no more.
    pub fn supply(&mut self, goal: &Goal, mut take: impl FnMut(u64) -> bool) {
        if let Some(want) = self.wants.get_mut(goal) {
            want.waiters.retain(|&waiter| !take(waiter));
            if want.waiters.is_empty() {
                self.wants.remove(goal);
            }
        }
    }

    /// Takes back a job's goals. Returns the most failures that one of them has had.
    pub fn release(&mut self, goals: Vec<Goal>, has_failed: bool) -> u32 {
        let mut most = 0;
        for goal in goals {
            if let Some(want) = self.wants.get_mut(&goal) {
                want.failures += u32::from(has_failed);
                let size = want.size;
                most = most.max(want.failures);
                self.queue(goal, size);
            }
        }
        most
    }

    /// Whether the shelf may be wrong for the proofs that end in `awaited`. One of them can come to
    /// rest on a shelved want at any time, which shows when nothing else is left to do.
    pub fn needs_review(&self, awaited: &[u64], has_jobs: impl FnOnce() -> bool) -> bool {
        let mut queued = self.layers.values().flatten();
        let may_be_stuck = !awaited.is_empty() && !self.shelved.is_empty();
        awaited != self.reviewed_for
            || (may_be_stuck && !queued.any(|goal| self.wants.contains_key(goal)) && !has_jobs())
    }

    pub fn forget_review(&mut self) {
        self.reviewed_for.clear();
    }

    /// Whether only fragments other than the `needed` ones wait for a goal.
    pub fn is_needless(&self, goal: &Goal, needed: &BTreeSet<u64>) -> bool {
        self.wants.get(goal).is_some_and(|it| !it.is_for(needed))
    }

    /// Queues the wants of the fragments that are `needed` by those `awaited`, and shelves the rest.
    pub fn review(&mut self, awaited: Vec<u64>, needed: &BTreeSet<u64>) {
        let queued = std::mem::take(&mut self.layers).into_values().flatten();
        (self.weight, self.reviewed_for) = (0, awaited);
        for goal in queued.chain(std::mem::take(&mut self.shelved)) {
            match self.wants.get(&goal) {
                Some(want) if want.is_for(needed) => self.queue(goal, want.size),
                Some(_) => self.shelved.push(goal),
                None => {}
            }
        }
    }

    /// One thread's share of the largest lands, from `least` to `most` work. They differ in size by
    /// at most one, so none of them needs another.
    pub fn next_batch(&mut self, slots: usize, least: u64, most: u64) -> Option<Batch> {
        let is_full = self.wants.len() > MOST_WANTS;
        let mut room = (self.weight / slots.max(1) as u64).clamp(least, most.max(least));
        let (mut goals, mut sizes) = (Vec::new(), None::<(u32, u32)>);
        while room > 0 {
            let layer = if is_full {
                self.layers.first_entry()
            } else {
                self.layers.last_entry()
            };
            let is_near = |size: &u32| sizes.is_none_or(|(first, _)| first.abs_diff(*size) <= 1);
            let Some(mut layer) = layer.filter(|layer| is_near(layer.key())) else {
                break;
            };
            let size = *layer.key();
            let Some(goal) = layer.get_mut().pop() else {
                layer.remove();
                continue;
            };
            self.weight -= weight_of(size);
            if let Some(want) = self.wants.get(&goal) {
                room = room.saturating_sub(weight_of(size) << (2 * want.failures.min(8)));
                sizes = Some((sizes.map_or(size, |(first, _)| first), size));
                goals.push(goal);
            }
        }
        let floor = if is_full { 0 } else { sizes?.1 };
        (!goals.is_empty()).then_some(Batch { goals, floor })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_holds_the_largest_lands_and_none_that_could_need_another() {
        let mut wants = Wants::default();
        for (name, size) in [(0, 20), (1, 30), (2, 29), (3, 28), (4, 30)] {
            assert!(wants.add(Goal(vec![name]), size, 1));
        }
        assert!(!wants.add(Goal(vec![4]), 30, 2));
        wants.supply(&Goal(vec![1]), |_| true);
        wants.supply(&Goal(vec![4]), |waiter| waiter == 1);
        let batch = wants.next_batch(1, 10_000, 10_000).unwrap();
        assert_eq!(batch.goals, [Goal(vec![4]), Goal(vec![2])]);
        assert_eq!(batch.floor, 29);
        assert_eq!(wants.next_batch(1, 1, 1).unwrap().floor, 28);
    }

    #[test]
    fn a_shelved_want_is_taken_up_when_an_awaited_proof_has_nothing_else_left() {
        let (mut wants, needed) = (Wants::default(), BTreeSet::from([2]));
        wants.add(Goal(vec![0]), 30, 1);
        wants.add(Goal(vec![1]), 20, 2);
        assert!(wants.needs_review(&[2], || true));
        wants.review(vec![2], &needed);
        wants.add(Goal(vec![0]), 30, 2);
        assert!(!wants.needs_review(&[2], || false));
        assert_eq!(wants.next_batch(1, 1, 1).unwrap().goals, [Goal(vec![1])]);
        assert!(wants.next_batch(1, 1, 1).is_none());
        assert!(!wants.needs_review(&[2], || true) && wants.needs_review(&[2], || false));
        wants.review(vec![2], &needed);
        assert_eq!(wants.next_batch(1, 1, 1).unwrap().goals, [Goal(vec![0])]);
    }
}
