//! The reduced trees of small lands, found by brute force.

use rustc_hash::FxHashMap;
use sprouts_game::packed::Sum;

use super::forest::{Forest, Tree};
use crate::key::Key;
use crate::variants::lands::Lands;

#[derive(Clone)]
pub struct Trees {
    forest: Forest,
    of_land: FxHashMap<Key, Option<Tree>>,
}

impl Trees {
    pub fn new() -> Self {
        Self {
            forest: Forest::new(),
            of_land: FxHashMap::default(),
        }
    }

    /// How many things it remembers.
    pub fn len(&self) -> usize {
        self.forest.len() + self.of_land.len()
    }

    /// What [`Self::of_land`] gave, if it has been asked.
    #[inline]
    pub fn known(&self, key: &[u64]) -> Option<Option<Tree>> {
        self.of_land.get(key).copied()
    }

    /// The tree of a land, unless it or a land that it can reach is not `wanted`.
    pub fn of_land(
        &mut self,
        key: &[u64],
        lands: &mut impl Lands,
        wanted: &impl Fn(&[u64], Tree) -> bool,
    ) -> Option<Tree> {
        if let Some(known) = self.known(key) {
            return known;
        }
        let children = lands.children(key);
        let options: Option<Vec<Tree>> = children
            .iter()
            .map(|child| self.of_sum(child, lands, wanted))
            .collect();
        let tree = options
            .map(|options| self.forest.tree(options))
            .filter(|&tree| wanted(key, tree));
        self.of_land.insert(key.into(), tree);
        tree
    }

    fn of_sum(
        &mut self,
        sum: &Sum,
        lands: &mut impl Lands,
        wanted: &impl Fn(&[u64], Tree) -> bool,
    ) -> Option<Tree> {
        sum.keys().try_fold(Tree::EMPTY, |total, key| {
            let tree = self.of_land(key, lands, wanted)?;
            Some(self.forest.sum(total, tree))
        })
    }

    /// The tree of a sum, whatever that costs.
    pub fn of_any(&mut self, sum: &Sum, lands: &mut impl Lands) -> Tree {
        self.of_sum(sum, lands, &|_, _| true)
            .expect("every tree is wanted")
    }
}
