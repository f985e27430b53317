//! Ordinary Sprouts in normal play.

mod habits;
mod parts;

use std::sync::Arc;

use sprouts_game::packed::{Generator, Move, Outline, Sum, lives, unpack};
use sprouts_game::{Position, Rules};

use crate::bulk::Bulk;
use crate::game::Game;
use crate::guide::{Guide, Hunch, Model, Policy, features};
use crate::vector::vectorised;
use habits::Habits;
use parts::Parts;

pub(crate) struct Normal {
    /// Holds the land of the latest list.
    generator: Generator,
    moves: Vec<Move>,
    judge: Judge,
    parts: Parts,
}

enum Judge {
    Trained(Arc<Model>),
    Untrained(Habits),
}

impl Game for Normal {
    const TIES_ARE_TWINS: bool = true;
    const HAS_PRECEDENTS: bool = true;

    fn new(_: Rules, guide: &Guide) -> Self {
        let judge = guide
            .model
            .clone()
            .map_or_else(|| Judge::Untrained(Habits::new()), Judge::Trained);
        Self {
            generator: Generator::replacing(),
            moves: Vec::new(),
            judge,
            parts: Parts::default(),
        }
    }

    fn pack(&mut self, position: &Position, _: usize, sum: &mut Sum) {
        self.generator.pack(position, sum);
    }

    fn unpack(&mut self, key: &[u64]) -> Option<Position> {
        Some(Position {
            lands: vec![unpack(key)?],
        })
    }

    fn list(&mut self, key: &[u64], heap: u8, scores: &mut Vec<f32>) -> bool {
        let Self {
            generator,
            moves,
            judge,
            ..
        } = self;
        moves.clear();
        vectorised(
            #[inline(always)]
            || {
                generator.load(key);
                match judge {
                    Judge::Untrained(habits) => habits.list(generator, heap, moves, scores),
                    Judge::Trained(model) => {
                        features::of_moves(
                            generator,
                            heap,
                            &model.policy(),
                            #[inline(always)]
                            |mv, sum, look| {
                                moves.push(mv);
                                // The last term parts moves that differ, so that a tie means a twin.
                                scores.push(Policy::score(sum) + f32::from(look as u16) * 1e-7);
                            },
                        )
                    }
                }
            },
        )
    }

    fn make(&mut self, index: u32, _: usize, sum: &mut Sum) {
        vectorised(
            #[inline(always)]
            || self.generator.make(self.moves[index as usize], sum),
        );
    }

    fn habits(&mut self) -> &mut [f32] {
        match &mut self.judge {
            Judge::Untrained(habits) => habits.weights(),
            Judge::Trained(_) => &mut [],
        }
    }

    fn reward(&mut self, winner: u32, tried: &[u32]) {
        if let Judge::Untrained(habits) = &mut self.judge {
            habits.reward(winner, tried);
        }
    }

    fn size(&mut self, key: &[u64]) -> u32 {
        lives(key)
    }

    fn bulk(&mut self, key: &[u64]) -> Bulk {
        Outline::of(key).into()
    }

    fn recall(&self, key: &[u64]) -> Option<Hunch> {
        match &self.judge {
            Judge::Trained(model) => model.recall(key),
            Judge::Untrained(_) => None,
        }
    }

    fn write_hint(&mut self, index: u32, text: &mut String) {
        self.generator.write_hint(self.moves[index as usize], text);
    }

    fn note_parts(&mut self, wanted: bool) {
        self.parts.extend(self.generator.note_replacements(wanted));
    }

    fn take_parts(&mut self) -> String {
        std::mem::take(&mut self.parts).into_text()
    }
}
