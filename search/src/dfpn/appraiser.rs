//! Saying how hard a couple looks, without searching it.

use std::sync::Arc;

use hashbrown::HashSet;
use sprouts_game::Outcome;
use sprouts_game::packed::Sum;

use crate::couple::{Couple, Couples};
use crate::game::Game;
use crate::guide::Hunch;
use crate::key::hash_key;
use crate::numbers::Numbers;
use crate::omen::Omen;
use crate::open::{Edge, NodeId};
use crate::precedent::precedents_of;
use crate::shared::Shared;
use crate::tuning::Tuning;
use crate::vector::{exp2, log2};

/// A sum's last land stays last until another looks this much harder.
const INERTIA: f32 = 2.0;
/// A remembered nimber is proved without search, and the proofs that used it did without the others'.
const HUNCH_DISCOUNT: f32 = 0.01;
/// Work weighs more in a couple whose estimate is larger than this.
const LARGE: f32 = 1e5;
/// It weighs at most this many doublings more, so that no work makes a number infinite.
const MOST_DOUBLINGS: f32 = 40.0;

/// One thread's game, and the tables that it judges by.
pub(crate) struct Appraiser<G> {
    pub game: G,
    pub tuning: Tuning,
    pub shared: Arc<Shared>,
    /// The hashes of the lands whose hunches were false, or have outrun their credit.
    discredited: HashSet<u64>,
}

/// A land's next possible nimber, and the effort of finding the true one.
pub(super) struct Guess {
    pub nimber: u8,
    pub if_right: f32,
    pub if_wrong: f32,
}

impl<G: Game> Appraiser<G> {
    pub(super) fn new(game: G, tuning: Tuning, shared: Arc<Shared>) -> Self {
        Self {
            game,
            tuning,
            shared,
            discredited: HashSet::new(),
        }
    }

    /// The game's hunch about a land, unless that has been given up.
    #[inline]
    pub(super) fn recall(&self, key: &[u64]) -> Option<Hunch> {
        let hunch = self.game.recall(key)?;
        (self.discredited.is_empty() || !self.discredited.contains(&hash_key(key))).then_some(hunch)
    }

    /// Gives up the hunch about a land.
    pub(super) fn discredit(&mut self, key: &[u64]) {
        self.discredited.insert(hash_key(key));
    }

    /// Whether an edge was taken for a sure win by a hunch that has been given up since.
    #[inline]
    pub(super) fn has_misled(&self, edge: &Edge) -> bool {
        let is_discredited = |key| self.discredited.contains(&hash_key(key));
        let mut keys = edge.option.couples().flat_map(Couple::keys);
        edge.is_sure_win && !self.discredited.is_empty() && keys.any(is_discredited)
    }

    /// The numbers of a couple that has not been expanded.
    #[inline]
    pub(super) fn estimate(&mut self, key: &[u64], heap: u8) -> Numbers {
        self.game.bulk(key).numbers(heap, &self.tuning)
    }

    /// What a couple's miniature says, as far as the tables know.
    #[inline]
    pub(super) fn omen(&mut self, key: &[u64], heap: u8) -> Omen {
        let Some(key) = self.game.miniature(key) else {
            return Omen::None;
        };
        let known = self.shared.facts.get(&key, hash_key(&key)).outcome(heap);
        known.map_or_else(|| Omen::awaiting(key), Omen::Seen)
    }

    /// Whether a couple is one land, and one of its precedents is known to be lost beside its heap.
    #[cold]
    pub(super) fn has_precedent(&mut self, couple: &Couple) -> bool {
        let land = couple.single().and_then(|key| self.game.unpack(key));
        land.iter().flat_map(precedents_of).any(|position| {
            let mut sum = Sum::default();
            self.game.pack(&position, 0, &mut sum);
            let mut precedent = Couples::from(Couple::of(&sum, couple.heap));
            precedent.refold(&self.shared.facts) == Some(Outcome::Loss)
        })
    }

    /// What each child that is made under a couple with this estimate adds to its numbers.
    pub(super) fn work_weights(&self, estimate: Numbers) -> Numbers {
        let rate = rate_at(estimate, self.tuning.work_growth);
        Numbers {
            proof: self.tuning.work_proof * rate,
            disproof: self.tuning.work_disproof * rate,
        }
    }

    /// How many times its own effort the nimber of another land costs a sum with this last land.
    pub(super) fn sum_rate(&mut self, last: &[u64]) -> f32 {
        if self.tuning.sum_growth == 0.0 {
            return 1.0;
        }
        rate_at(self.estimate(last, 0), self.tuning.sum_growth)
    }

    /// A couple's numbers, if a search has been in it.
    #[inline]
    pub(super) fn searched(&self, key_hash: u64, heap: u8) -> Option<Numbers> {
        let id = NodeId::new(key_hash, heap);
        self.shared.open.standing(id).numbers
    }

    /// Orders a sum by the effort of finding each land's nimber, since the last one's is not needed.
    /// That changes as the search goes on: a small land is dear once its low values are ruled out.
    pub(super) fn put_hardest_last(&mut self, couple: &mut Couple) {
        let mut after = couple.keys().count();
        couple.sort(|key| {
            after -= 1;
            let guess = self.guess(key);
            let sure = self.recall(key).map_or(1.0, |_| HUNCH_DISCOUNT);
            let inertia = if after == 0 { INERTIA } else { 1.0 };
            // Positive floats order as their bits do.
            (guess.if_right.min(guess.if_wrong) * sure * inertia).to_bits()
        });
    }

    /// Trying values from 0 up wastes nothing, since showing that a land is lost beside a heap
    /// includes showing that it is won beside the smaller ones.
    pub(super) fn guess(&mut self, key: &[u64]) -> Guess {
        if let Some(hunch) = self.recall(key) {
            return Guess {
                nimber: hunch.nimber,
                if_right: hunch.effort,
                if_wrong: f32::INFINITY,
            };
        }
        let hash = hash_key(key);
        let excluded = self.shared.facts.get(key, hash).excluded();
        let nimber = excluded.trailing_ones() as u8;
        let fresh = self.estimate(key, nimber).open().disproof;
        match self.searched(hash, nimber) {
            Some(numbers) => Guess {
                nimber,
                if_right: numbers.disproof,
                if_wrong: numbers.proof + fresh,
            },
            None => Guess {
                nimber,
                if_right: fresh,
                if_wrong: f32::INFINITY,
            },
        }
    }

    /// Brings an edge up to date with what was found elsewhere, which may decide it.
    #[inline]
    pub(super) fn refresh(&mut self, edge: &mut Edge) -> Option<Outcome> {
        let was_sum = edge.option.first.single().is_none();
        edge.refusal = 0.0;
        let outcome = edge.option.refold(&self.shared.facts);
        let Couples { first, second } = &edge.option;
        match first.single() {
            _ if outcome.is_some() || second.is_some() => {}
            Some(_) if was_sum => edge.numbers = self.numbers_of(first),
            Some(key) => {
                let searched = self.searched(hash_key(key), first.heap);
                edge.numbers = searched.unwrap_or(edge.numbers);
            }
            None => {}
        }
        outcome
    }

    /// The couple that is searched next when a land's nimber is wanted.
    pub fn next_try(&mut self, key: &[u64]) -> Couple {
        Couple::new([key], self.guess(key).nimber)
    }

    /// The node that a search of an option would enter first.
    pub fn first_node(&mut self, option: &Couples) -> Option<NodeId> {
        let key = option.first.keys().next()?;
        let heap = match option.first.single() {
            Some(_) => option.first.heap,
            None => self.guess(key).nimber,
        };
        Some(NodeId::new(hash_key(key), heap))
    }

    /// The best numbers that can be given for an option.
    #[inline]
    pub fn numbers_of_option(&mut self, option: &Couples) -> Numbers {
        let first = self.numbers_of(&option.first);
        option
            .second
            .as_ref()
            .map_or(first, |second| both_lost([first, self.numbers_of(second)]))
    }

    pub(super) fn numbers_of(&mut self, couple: &Couple) -> Numbers {
        let (mut heap, mut effort) = (couple.heap, 0.0);
        let mut keys = couple.keys();
        let Some(mut key) = keys.next() else {
            return Numbers::solved(lost_if(heap == 0));
        };
        for larger in keys {
            let guess = self.guess(key);
            (heap, effort, key) = (
                heap ^ guess.nimber,
                effort + guess.if_right.min(guess.if_wrong),
                larger,
            );
        }
        if effort > 0.0 {
            effort *= self.sum_rate(key);
        }
        let known = self.searched(hash_key(key), heap);
        let mut numbers = known.unwrap_or_else(|| {
            let mut fresh = self.estimate(key, heap);
            fresh.disproof *= self.omen(key, heap).weight();
            fresh
        });
        match self.expected(couple) {
            Some((Outcome::Loss, effort)) => return Numbers::surely_lost(effort),
            Some((Outcome::Win, effort)) => {
                numbers = Numbers::surely_won(numbers.proof.min(effort))
            }
            None => {}
        }
        Numbers {
            proof: numbers.proof + effort * self.tuning.sum_proof,
            disproof: numbers.disproof + effort * self.tuning.sum_disproof,
        }
        .open()
    }

    /// If the game has a hunch that an option is lost, the effort of proving that.
    #[inline]
    pub(super) fn sure_effort(&self, option: &Couples) -> Option<f32> {
        let effort = |couple| match self.expected(couple)? {
            (Outcome::Loss, effort) => Some(effort),
            (Outcome::Win, _) => None,
        };
        option.couples().map(effort).sum()
    }

    /// A couple's outcome and the effort of proving its nimbers, if the game has a hunch about each land.
    #[inline]
    fn expected(&self, couple: &Couple) -> Option<(Outcome, f32)> {
        let (mut heap, mut effort) = (couple.heap, 0.0);
        for key in couple.keys() {
            let hunch = self.recall(key)?;
            (heap, effort) = (heap ^ hunch.nimber, effort + hunch.effort);
        }
        Some((lost_if(heap == 0), effort))
    }
}

fn rate_at(estimate: Numbers, power: f32) -> f32 {
    let excess = log2(estimate.disproof / LARGE).max(0.0);
    exp2((power * excess).clamp(0.0, MOST_DOUBLINGS))
}

fn lost_if(is_lost: bool) -> Outcome {
    if is_lost { Outcome::Loss } else { Outcome::Win }
}

/// The numbers of an option that is lost only if two couples are.
pub(super) fn both_lost([a, b]: [Numbers; 2]) -> Numbers {
    Numbers {
        proof: a.proof.min(b.proof),
        disproof: a.disproof + b.disproof,
    }
}
