//! The different moves of a position, and how many of them win.

use std::collections::HashSet;
use std::time::Duration;

use serde::Serialize;
use sprouts_board::{Board, Turn};
use sprouts_game::{Outcome, Position, Rules};

use super::Thinker;
use super::oracle::{Clock, MAX_TURNS, Oracle};

/// A count of moves, in which those that leave the same position are one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Odds {
    /// Those that win.
    pub winning: usize,
    /// All of them.
    pub moves: usize,
}

impl Odds {
    /// Counts the moves of a position, unless that takes longer than `time`.
    pub fn of(thinker: &Thinker, rules: Rules, position: Position, time: Duration) -> Option<Self> {
        thinker.ask(rules, time, move |oracle, clock| {
            Self::count(oracle, &position, None, clock)
        })?
    }

    /// Gives up when the time does, or as soon as the odds cannot be longer than `rival`.
    pub(super) fn count(
        oracle: &mut Oracle,
        position: &Position,
        rival: Option<Self>,
        clock: Clock,
    ) -> Option<Self> {
        let rules = oracle.rules;
        let (mut children, mut seen) = (Vec::new(), HashSet::new());
        for played in position.moves(rules) {
            let child = position.play(&played, rules).canonical();
            if clock.is_up() {
                return None;
            }
            if seen.insert(child.clone()) {
                children.push(child);
            }
        }
        let mut odds = Self {
            winning: 0,
            moves: children.len(),
        };
        for child in &children {
            odds.winning += usize::from(oracle.outcome(child, clock)? == Outcome::Loss);
            if clock.is_up() || rival.is_some_and(|rival| !odds.are_longer_than(rival)) {
                return None;
            }
        }
        Some(odds)
    }

    /// Whether a smaller share of the moves wins.
    pub fn are_longer_than(self, other: Self) -> bool {
        self.winning * other.moves < other.winning * self.moves
    }
}

/// One turn for each position that can be handed over, as far as there is time to list them.
pub(super) fn distinct_turns(board: &Board, clock: Clock) -> Vec<(Turn, Position)> {
    let mut seen = HashSet::new();
    let turns = board.turns().take(MAX_TURNS).take_while(|_| !clock.is_up());
    let options = turns.map(|turn| {
        let left = board.after(&turn).canonical();
        (turn, left)
    });
    options
        .filter(|(_, left)| seen.insert(left.clone()))
        .collect()
}
