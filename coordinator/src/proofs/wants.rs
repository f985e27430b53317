//! Nimbers that fragments have assumed and that nobody has proved yet.

use std::collections::BTreeMap;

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

/// Goals for one job.
pub struct Batch {
    pub goals: Vec<Goal>,
    pub floor: u32,
}

/// Those of one rule set.
#[derive(Default)]
pub struct Wants {
    wants: FxHashMap<Goal, Want>,
    /// By size: all that no job has, and perhaps some that are no longer wanted.
    layers: BTreeMap<u32, Vec<Goal>>,
    /// About how much work is in the layers.
    weight: u64,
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
}
