//! What the check of one fact may use, and what it has used.

use crate::error::Result;
use crate::game::play::Move;
use crate::game::region::Region;
use crate::game::rules::Middle;

/// A fact, by its place among a proof's facts.
pub type Line = u32;

/// Chooses the order in which moves are tried. It is not trusted: bad advice can slow a check, or
/// fail it, but cannot pass it.
pub trait Advisor {
    /// Calls `attempt` with indices into `moves` until it returns true. `goal` tells apart the
    /// questions that can be asked of the same lands.
    fn search(
        &mut self,
        lands: &[&[Region]],
        goal: u32,
        moves: &[Move],
        attempt: &mut dyn FnMut(usize) -> bool,
    );
}

/// The check of the fact at `line`.
#[derive(Default)]
pub(crate) struct Scope {
    pub line: Line,
    /// The facts that it rests on so far.
    pub used: Vec<Line>,
    pub children: u64,
}

impl Scope {
    /// Whether a lemma may be used, which rules out circles. If so, it now has been.
    pub fn cite(&mut self, lemma: Line) -> bool {
        self.used.extend((lemma < self.line).then_some(lemma));
        lemma < self.line
    }

    pub fn play(&mut self, land: &[Region], step: &Move, middle: Middle) -> Result<Vec<Region>> {
        self.children += 1;
        step.play(land, middle)
    }

    /// Whether some item passes a test. What the failed tests used is forgotten.
    pub fn any<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool>,
    ) -> Result<bool> {
        let kept = self.used.len();
        for item in items {
            if test(self, item)? {
                return Ok(true);
            }
            self.used.truncate(kept);
        }
        Ok(false)
    }

    /// Whether every item passes a test.
    pub fn all<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Result<bool>,
    ) -> Result<bool> {
        for item in items {
            if !test(self, item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As [`any`](Self::any), on the moves that the advisor picks.
    pub fn any_move(
        &mut self,
        advisor: &mut dyn Advisor,
        (lands, goal, moves): (&[&[Region]], u32, &[Move]),
        mut test: impl FnMut(&mut Self, &Move) -> Result<bool>,
    ) -> Result<bool> {
        let mut found = Ok(false);
        advisor.search(lands, goal, moves, &mut |index| {
            if matches!(found, Ok(false)) {
                found = self.any([&moves[index]], &mut test);
            }
            !matches!(found, Ok(false))
        });
        found
    }
}
