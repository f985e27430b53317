//! One thing that a snapshot says of one land.

use sprouts_game::{Nimber, Rules};
use sprouts_proto::facts::{EstimateRef, FactRef};
use sprouts_search::{Sharing, key_size};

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
    /// wins one of them at once, so it counts for more than the same work in a won couple.
    pub fn worth(&self) -> u8 {
        match self.said {
            Said::Is(cost) => {
                Sharing::worth(cost, key_size(self.rules, &self.key)).saturating_add(3)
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
