//! Keeping the items that are worth most, out of any number, in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sprouts_game::Rules;

use super::item::{Item, Said};

pub struct Selection {
    /// By land.
    items: BTreeMap<(Rules, Vec<u8>), Vec<Item>>,
    count: usize,
    most: usize,
    /// Nothing that is worth less has a chance any more.
    least_worth: u8,
}

/// Whether one item about a land leaves nothing for another to say.
fn covers(one: &Item, other: &Item) -> bool {
    match (one.said, other.said) {
        (Said::Is(_), _) => true,
        _ if one.value != other.value => false,
        (Said::Not(_), Said::Not(_) | Said::Open(..)) => true,
        (Said::Open(work, _), Said::Open(other, _)) => work >= other,
        _ => false,
    }
}

impl Selection {
    pub fn new(most: usize) -> Self {
        Self {
            items: BTreeMap::new(),
            count: 0,
            most,
            least_worth: 0,
        }
    }

    pub fn offer(&mut self, item: Item) {
        if item.worth() < self.least_worth {
            return;
        }
        let items = self
            .items
            .entry((item.rules, item.key.clone()))
            .or_default();
        if !items.iter().any(|other| covers(other, &item)) {
            self.count -= items.extract_if(.., |other| covers(&item, other)).count();
            items.reserve_exact(1);
            items.push(item);
            self.count += 1;
        }
        if self.count > self.most + self.most / 2 {
            let best = std::mem::replace(self, Self::new(self.most)).finish();
            self.least_worth = best.last().map_or(0, Item::worth);
            best.into_iter().for_each(|item| self.offer(item));
        }
    }

    /// The best items, best first.
    pub fn finish(self) -> Vec<Item> {
        let mut items: Vec<_> = self.items.into_values().flatten().collect();
        items.sort_by_cached_key(|item| Reverse(item.worth()));
        items.truncate(self.most);
        items
    }
}
