//! Variants in normal play, where the values of lands add by xor.
//!
//! In Sprouts99 (`PAIRED`) a curve has two results, since the opponent chooses whether it gets its
//! spot. A land's value is then the mex over the curves whose two results have one value.

use sprouts_game::packed::Sum;
use sprouts_game::{Position, Rules};

use super::lands::Lands;
use super::learner::{Context, Learner};
use crate::bulk::Bulk;
use crate::game::Game;
use crate::guide::Guide;

pub(super) struct Additive<L, const PAIRED: bool> {
    lands: L,
    learner: Learner,
}

impl<L: Lands, const PAIRED: bool> Game for Additive<L, PAIRED> {
    const PAIRED: bool = PAIRED;
    const TIES_ARE_TWINS: bool = true;

    fn new(rules: Rules, _: &Guide) -> Self {
        Self {
            lands: L::new(rules),
            learner: Learner::default(),
        }
    }

    fn pack(&mut self, position: &Position, result: usize, sum: &mut Sum) {
        self.lands
            .pack(&position.with_pending_spot(result == 0), sum);
    }

    fn unpack(&mut self, key: &[u64]) -> Option<Position> {
        L::unpack(key).map(Position::from)
    }

    fn list(&mut self, key: &[u64], heap: u8, scores: &mut Vec<f32>) -> bool {
        self.learner.clear();
        let context = Context {
            value: heap.into(),
            detail: 0,
        };
        let add = &mut |sketch| self.learner.add(sketch, context);
        let is_complete = self.lands.list(key, add);
        self.learner.score(scores);
        is_complete
    }

    fn make(&mut self, index: u32, result: usize, sum: &mut Sum) {
        self.lands.make(index, result, sum);
    }

    fn habits(&mut self) -> &mut [f32] {
        self.learner.weights()
    }

    fn reward(&mut self, winner: u32, tried: &[u32]) {
        self.learner.reward(winner, tried);
    }

    fn size(&mut self, key: &[u64]) -> u32 {
        L::lives(key)
    }

    fn bulk(&mut self, key: &[u64]) -> Bulk {
        self.lands.bulk(key)
    }

    fn write_hint(&mut self, index: u32, text: &mut String) {
        self.lands.write_hint(index, text);
    }
}
