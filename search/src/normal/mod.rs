//! Ordinary Sprouts in normal play.

mod habits;
mod parts;

use std::sync::Arc;

use sprouts_game::packed::{Generator, Move, Outline, Sum, lives, unpack};
use sprouts_game::{Position, Rules};

use crate::game::Game;
use crate::guide::{Guide, Hunch, Model, Policy, features};
use crate::numbers::Numbers;
use crate::vector::{exp2, log2, vectorised};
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

/// What a heap adds to a land's size. A large one is seldom matched by a move, so winning beside it
/// takes the exact nimbers of most of what the land can reach.
const HEAP_SIZES: [f32; 5] = [0.0, 0.06, 1.2, 2.0, 4.5];

/// Numbers that grow with a land's size, counted in doublings of effort from about a thousand
/// children. The weights were tuned by simultaneous perturbation on random positions; only their
/// effect on the search gives them meaning.
fn leaf_numbers(land: Outline, heap: u8) -> Numbers {
    let terms = [
        (0.38, land.isolated),
        (0.16, land.isolated - land.pile),
        (0.22, land.piles),
        (0.26, land.even_piles),
        (0.16, land.corners),
        (0.16, land.ones),
        (-0.28, land.inner),
        (0.1, land.longest),
        (0.14, land.boundaries),
        (-0.06, land.regions),
    ];
    let breadth = log2(land.moves) - 5.0;
    let size = terms
        .iter()
        .fold(1.33 * breadth - 5.0, |size, &(weight, count)| {
            size + weight * f32::from(count)
        });
    let heap = HEAP_SIZES[usize::from(heap.min(4))] * (1.0 + 0.065 * size).max(0.0);
    Numbers {
        proof: exp2(0.76 * size + 0.95 * heap + 0.25 * breadth + 6.2),
        disproof: exp2(0.96 * size + heap + 10.25),
    }
}

impl Game for Normal {
    const TIES_ARE_TWINS: bool = true;
    const SUM_WEIGHTS: Numbers = Numbers {
        proof: 1.2,
        disproof: 12.0,
    };
    const HOLD_BELOW: f32 = 6.0;

    fn new(_: Rules, guide: &Guide) -> Self {
        let judge = guide
            .0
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

    fn learns(&self) -> bool {
        matches!(self.judge, Judge::Untrained(_))
    }

    fn reward(&mut self, winner: u32, tried: &[u32]) {
        if let Judge::Untrained(habits) = &mut self.judge {
            habits.reward(winner, tried);
        }
    }

    fn size(&mut self, key: &[u64]) -> u32 {
        lives(key)
    }

    fn estimate(&mut self, key: &[u64], heap: u8) -> Numbers {
        leaf_numbers(Outline::of(key), heap)
    }

    /// The estimates of large lands run far ahead of the children that they take, and work would
    /// count for nothing beside them if its weight did not grow too.
    fn work_weights(&mut self, key: &[u64], heap: u8) -> Numbers {
        let excess = log2(self.estimate(key, heap).disproof / 1e5).max(0.0);
        let rate = exp2(0.8 * excess);
        Numbers {
            proof: 0.1 * rate,
            disproof: 0.5 * rate,
        }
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
