//! Turning nimbers into examples: which moves win which couples, and how cheaply.
//!
//! The facts hold many proofs of most lands, and a land's cost is that of the cheapest. The branches
//! of a proof share most of their work, so their costs add as the sides of a right triangle do.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use sprouts_game::packed::{Generator, Sum, lives};

use crate::key::Key;
use crate::vector::vectorised;

/// Past this many, more searches that find a land say nothing new.
const MOST_FINDERS: u32 = 128;

/// A land whose nimber is a fact.
pub(super) struct Solved {
    pub key: Key,
    pub nimber: u8,
    /// How many searches found it.
    pub finders: u32,
    /// About how many children proving it makes.
    pub cost: f32,
}

/// A couple that is won by a move to solved lands.
pub(super) struct Won {
    pub key: Key,
    pub heap: u8,
    pub winners: SmallVec<[Winner; 1]>,
}

/// A winning move, and the cost of proving the nimbers that it leads to.
pub(super) struct Winner {
    pub index: u32,
    /// How many searches found the rarest of those nimbers.
    pub finders: u32,
    pub cost: f32,
}

impl Won {
    pub fn cost(&self) -> f32 {
        self.winners
            .iter()
            .map(|winner| winner.cost)
            .fold(f32::INFINITY, f32::min)
    }
}

/// The proofs that some facts hold.
pub(super) struct Lessons {
    /// Smaller lands first, so that each comes after all that it needs.
    pub solved: Vec<Solved>,
    pub won: Vec<Won>,
    places: FxHashMap<Key, usize>,
    /// The cost of each couple that has been looked at, if a known move wins it.
    win_costs: FxHashMap<(Key, u8), Option<f32>>,
    generator: Generator,
}

impl Lessons {
    pub fn new(facts: &FxHashMap<Key, (u8, u32)>) -> Self {
        let mut solved: Vec<Solved> = facts
            .iter()
            .map(|(key, &(nimber, finders))| Solved {
                key: key.clone(),
                nimber,
                finders,
                cost: 0.0,
            })
            .collect();
        solved.sort_by_cached_key(|land| (lives(&land.key), land.key.clone()));
        let places = solved
            .iter()
            .enumerate()
            .map(|(place, land)| (land.key.clone(), place))
            .collect();
        let mut lessons = Self {
            solved,
            won: Vec::new(),
            places,
            win_costs: FxHashMap::default(),
            generator: Generator::replacing(),
        };
        for place in 0..lessons.solved.len() {
            lessons.solved[place].cost = lessons.loss_cost(place);
        }
        lessons
    }

    fn loss_cost(&mut self, place: usize) -> f32 {
        let (key, nimber) = (self.solved[place].key.clone(), self.solved[place].nimber);
        let mut children = Vec::new();
        for_each_child(&mut self.generator, &key, |_, child| {
            children.push(child.clone())
        });
        let moves = children.len() as f32;
        children.sort_unstable();
        children.dedup();
        let mut costs: Vec<f32> = (0..nimber)
            .filter_map(|smaller| self.win_cost(&key, smaller))
            .collect();
        costs.extend(
            children
                .iter()
                .filter_map(|child| self.option_cost(child, nimber)),
        );
        1.0 + moves + costs.iter().map(|cost| cost * cost).sum::<f32>().sqrt()
    }

    /// The cost of showing that a child is won beside a heap: the nimbers of all its lands but the
    /// largest, and a win there.
    fn option_cost(&mut self, child: &Sum, heap: u8) -> Option<f32> {
        let mut lands: SmallVec<[_; 4]> = child
            .keys()
            .map(|key| (self.places.get(key).copied(), key))
            .collect();
        lands.sort_by_key(|&(place, _)| place.unwrap_or(usize::MAX));
        let (place, last) = lands.pop()?;
        let (mut heap, mut cost) = (heap ^ child.heap, 0.0);
        for (place, _) in lands {
            (heap, cost) = (
                heap ^ self.solved[place?].nimber,
                cost + self.solved[place?].cost,
            );
        }
        let whole = place.map(|place| self.solved[place].cost);
        Some(
            cost + self
                .win_cost(last, heap)
                .into_iter()
                .chain(whole)
                .reduce(f32::min)?,
        )
    }

    fn win_cost(&mut self, key: &[u64], heap: u8) -> Option<f32> {
        *self.win_costs.entry((key.into(), heap)).or_insert_with(|| {
            let mut winners = SmallVec::new();
            for_each_child(&mut self.generator, key, |index, child| {
                let total = child.keys().try_fold(
                    (child.heap, 1.0, MOST_FINDERS),
                    |(nimber, cost, finders), key| {
                        let land = &self.solved[*self.places.get(key)?];
                        Some((
                            nimber ^ land.nimber,
                            cost + land.cost,
                            finders.min(land.finders),
                        ))
                    },
                );
                winners.extend(total.filter(|&(nimber, ..)| nimber == heap).map(
                    |(_, cost, finders)| Winner {
                        index,
                        finders,
                        cost,
                    },
                ));
            });
            let won = Some(Won {
                key: key.into(),
                heap,
                winners,
            })
            .filter(|won| !won.winners.is_empty())?;
            let cost = won.cost();
            self.won.push(won);
            Some(cost)
        })
    }
}

/// Shows `each` every child of a land, with the index of its move.
fn for_each_child(generator: &mut Generator, key: &[u64], mut each: impl FnMut(u32, &Sum)) {
    generator.load(key);
    let mut child = Sum::default();
    for (index, mv) in (0..).zip(generator.moves().unwrap_or_default()) {
        child.clear();
        vectorised(
            #[inline(always)]
            || generator.make(mv, &mut child),
        );
        each(index, &child);
    }
}
