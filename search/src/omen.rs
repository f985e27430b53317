//! What a couple's miniature says of it.
//!
//! A *miniature* is the same position with sixes taken from its large piles of isolated spots. In
//! misère Sprouts it nearly always has the same outcome, and takes a small part of the work. Solving it
//! first keeps the search out of options that look lost and are won. It only weighs a couple's
//! numbers, and decides nothing.

use sprouts_game::{Outcome, Position};

use crate::key::Key;

const PERIOD: u16 = 6;
/// What is left of a pile. With fewer than this the outcome is often another.
const LEAST_PILE: u16 = 6;
/// No land with fewer lives has a pile that can be cut.
pub(crate) const LEAST_LIVES: u32 = 3 * (LEAST_PILE + PERIOD) as u32;
/// What a couple's disproof number is multiplied by, if its miniature is won or lost.
const IF_WON: f32 = 300.0;
const IF_LOST: f32 = 0.2;
/// A couple that takes less work than this is solved without its miniature.
const FIRST_TURN: u64 = 500;

/// Cuts each large pile down by sixes, if there is one.
pub(crate) fn miniature_of(mut position: Position) -> Option<Position> {
    let regions = position.lands.iter_mut().flat_map(|land| &mut land.regions);
    let mut is_cut = false;
    for region in regions.filter(|region| region.isolated >= LEAST_PILE + PERIOD) {
        region.isolated = LEAST_PILE + (region.isolated - LEAST_PILE) % PERIOD;
        is_cut = true;
    }
    is_cut.then_some(position)
}

pub(crate) enum Omen {
    /// The couple has no miniature.
    None,
    Awaited(Box<Miniature>),
    Seen(Outcome),
}

/// One that is still open.
pub(crate) struct Miniature {
    pub key: Key,
    /// The couple's work at which it has its next turn.
    turn: u64,
}

impl Omen {
    pub fn awaiting(key: Key) -> Self {
        Self::Awaited(Box::new(Miniature {
            key,
            turn: FIRST_TURN,
        }))
    }

    /// What the couple's disproof number is multiplied by.
    #[inline]
    pub fn weight(&self) -> f32 {
        match self {
            Self::Seen(Outcome::Win) => IF_WON,
            Self::Seen(Outcome::Loss) => IF_LOST,
            Self::None | Self::Awaited(_) => 1.0,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Awaited(miniature) => size_of::<Miniature>() + 8 * miniature.key.len(),
            Self::None | Self::Seen(_) => 0,
        }
    }

    /// The couple's work at which its miniature is searched next.
    #[inline]
    pub fn turn(&self) -> u64 {
        match self {
            Self::Awaited(miniature) => miniature.turn,
            Self::None | Self::Seen(_) => u64::MAX,
        }
    }
}

impl Miniature {
    /// The couple's work at which a turn that begins at `work` ends.
    pub fn end_of_turn(work: u64) -> u64 {
        2 * work
    }

    /// Leaves the couple to its own options for a while.
    pub fn wait(&mut self, work: u64) {
        self.turn = work + work / 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_large_pile_is_cut_to_between_six_and_eleven() {
        let cut = |text: &str| miniature_of(text.parse().unwrap()).map(|it| it.to_string());
        assert_eq!(cut("0*11.A|0*5.A"), None);
        assert_eq!(cut("0*12.A|0*5.A").unwrap(), "0*6.A|0*5.A");
        assert_eq!(cut("0*23+0*13.2").unwrap(), "0*11+0*7.2");
    }
}
