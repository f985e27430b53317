//! Choosing among winning moves so that the proof stays small, and seeing which facts it will need.

use sprouts_game::Nimber;

use super::{Goal, Halt, Prover};
use crate::dfpn::Step;
use crate::fact::key_bytes;
use crate::game::Game;
use crate::question::{Couple, Question};
use crate::tables::hash_key;

/// The least cost of a fact that is worth a job of its own, and how many such are named.
pub(super) const WANTED_COST: u8 = 16;
pub(super) const MAX_WANTED: usize = 64;

impl<G: Game> Prover<'_, '_, G> {
    /// The way to win a couple that adds least to the proof. Leaves the land's moves listed.
    pub(super) fn cheapest_step(&mut self, key: &[u64], heap: u8) -> Result<Step, Halt> {
        let known = self.search.tables.get(key, hash_key(key));
        // Proving a larger nimber would itself need this couple to be won.
        let smaller = known
            .nimber()
            .filter(|&nimber| nimber < heap)
            .map(|nimber| (1 << known.cost(), Step::Heap(nimber)));
        let by_move = self
            .known_reply(key, heap)
            .map(|(price, index, _)| (price, Step::Move(index)));
        if let Some((_, step)) = by_move
            .into_iter()
            .chain(smaller)
            .min_by_key(|&(price, _)| price)
        {
            return Ok(step);
        }
        let winner = self
            .search
            .find_winner(self.watch, key, heap)
            .ok_or(Halt::Stopped)?;
        self.list(key, heap);
        winner.ok_or(Halt::Refuted)
    }

    /// The move to an option that the tables have as lost, whose lands cost least to prove.
    fn known_reply(&mut self, key: &[u64], heap: u8) -> Option<(u64, u32, Question)> {
        self.list(key, heap);
        self.ranking.reset(&self.scores);
        let mut best: Option<(u64, u32, Question)> = None;
        let mut previous = f32::NAN;
        while let Some(index) = self.ranking.peek() {
            self.ranking.advance();
            let score = std::mem::replace(&mut previous, self.scores[index as usize]);
            // A probable repeat may still be the only known win, and a search would cost far more.
            if G::TIES_ARE_TWINS && score == previous && best.is_some() {
                continue;
            }
            let option = self.make(index, heap);
            let price = option
                .couples()
                .map(|couple| self.price_if_lost(couple))
                .sum::<Option<u64>>();
            match price {
                Some(0) => return Some((0, index, option)),
                Some(price) if best.as_ref().is_none_or(|best| price < best.0) => {
                    best = Some((price, index, option))
                }
                _ => {}
            }
        }
        best
    }

    /// If a couple is known to be lost, the work that its unproved nimbers took to find.
    fn price_if_lost(&self, couple: &Couple) -> Option<u64> {
        let (mut heap, mut price) = (couple.heap, 0);
        for key in couple.keys() {
            let knowledge = self.search.tables.get(key, hash_key(key));
            let nimber = knowledge.nimber()?;
            heap ^= nimber;
            price += if self.draft.peek(key, knowledge).is_some() {
                0
            } else {
                1 << knowledge.cost()
            };
        }
        (heap == 0).then_some(price)
    }

    /// Notes the costly nimbers that winning these options will rest on.
    pub(super) fn want(&mut self, options: &[Question]) {
        for option in options {
            let mut couple = option.first.clone();
            couple.refold(&self.search.tables);
            let reply = couple
                .single()
                .and_then(|key| self.known_reply(key, couple.heap));
            let replies = reply.iter().flat_map(|(_, _, reply)| reply.couples());
            for key in replies
                .chain(
                    [&option.first]
                        .into_iter()
                        .filter(|first| first.single().is_none()),
                )
                .flat_map(Couple::keys)
            {
                let knowledge = self.search.tables.get(key, hash_key(key));
                let is_wanted =
                    knowledge.cost() >= WANTED_COST && self.draft.peek(key, knowledge).is_none();
                let goal = knowledge
                    .nimber()
                    .filter(|_| is_wanted)
                    .map(|nimber| Goal::fact(&key_bytes(key), Nimber(nimber)));
                self.wanted
                    .extend(goal.filter(|goal| !self.wanted.contains(goal)));
            }
        }
    }
}
