//! One thing that a snapshot says of one land.

use sprouts_game::{Nimber, Rules};
use sprouts_proto::facts::{EstimateRef, FactRef};
use sprouts_search::key_size;

/// A nimber is worth twice as much for each so many lives of its land, up to `MOST_LIVES`. With no such
/// limit the many cheap nimbers of a large start would crowd out the dear ones of small lands.
const LIVES_PER_DOUBLING: u32 = 16;
const MOST_LIVES: u32 = 96;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Said {
    /// It has the value, which took work whose binary logarithm is this.
    Is(u8),
    /// It has another value.
    Not(u8),
    /// Beside the value as a heap it is open, with this work and these numbers.
    Open(u64, [f32; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub rules: Rules,
    pub key: Vec<u8>,
    pub value: Nimber,
    pub said: Said,
}

impl Item {
    pub fn of_fact(rules: Rules, fact: FactRef, said: fn(u8) -> Said) -> Self {
        Self {
            rules,
            key: fact.key.into(),
            value: Nimber(fact.nimber),
            said: said(fact.cost),
        }
    }

    pub fn of_estimate(rules: Rules, estimate: EstimateRef) -> Self {
        Self {
            rules,
            key: estimate.key.into(),
            value: Nimber(estimate.heap),
            said: Said::Open(estimate.work, estimate.numbers),
        }
    }

    /// The binary logarithm of what it would cost to do without. A nimber serves many parents, and
    /// wins one of them at once, so it counts for more than the same work in a won couple. That of a
    /// large land may have been cheap only because of facts that are not kept.
    pub fn worth(&self) -> u8 {
        match self.said {
            // In misère play that is only a won couple.
            Said::Is(cost) if self.rules.misere && self.value != Nimber(0) => cost,
            Said::Is(cost) => {
                let lives = key_size(self.rules, &self.key).min(MOST_LIVES);
                cost.saturating_add(1 + (lives / LIVES_PER_DOUBLING) as u8)
            }
            Said::Not(cost) => cost,
            Said::Open(work, _) => work.max(1).ilog2() as u8,
        }
    }

    /// Appends it to the list of its kind: nimbers, won couples, or open ones.
    pub fn pack_into(&self, [affirmed, denied, open]: [&mut Vec<u8>; 3]) {
        let (key, value) = (&self.key[..], self.value.0);
        let fact = |cost| FactRef {
            key,
            nimber: value,
            cost,
            proved: false,
        };
        match self.said {
            Said::Is(cost) => fact(cost).pack_into(affirmed),
            Said::Not(cost) => fact(cost).pack_into(denied),
            Said::Open(work, numbers) => {
                let estimate = EstimateRef {
                    key,
                    heap: value,
                    numbers,
                    work,
                    added: 0,
                };
                estimate.pack_into(open);
            }
        }
    }
}
