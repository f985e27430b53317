//! Positions in which few moves win, found by playing at random and counting.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sprouts_board::{Board, Turn};
use sprouts_game::{Outcome, Rules, Variant};

use super::odds::distinct_turns;
use super::oracle::{Clock, Oracle};
use super::{Odds, Thinker};

/// A puzzle has at least this many moves to choose from.
const FEWEST_MOVES: usize = 5;

/// How rare the winning moves are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// More than one in 4.
    Easy,
    /// At most one in 4.
    Medium,
    /// At most one in 8.
    Hard,
    /// At most one in 16.
    Fiendish,
}

impl Grade {
    /// The grade of a position with these odds, if it has a winning move.
    pub fn of(odds: Odds) -> Option<Self> {
        let rarity = odds.moves.checked_div(odds.winning)?;
        let mut harder = [Self::Fiendish, Self::Hard, Self::Medium].into_iter();
        let grade = harder.find(|grade| rarity >= grade.least_rarity());
        Some(grade.unwrap_or(Self::Easy))
    }

    /// In a puzzle of this grade, at most one move in this many wins.
    fn least_rarity(self) -> usize {
        2 << self as usize
    }

    /// The games in which such positions are common, and quick to solve.
    fn spots(self, rules: Rules) -> RangeInclusive<usize> {
        let fewest = match self {
            Self::Easy | Self::Medium => 3,
            Self::Hard => 4,
            Self::Fiendish => 5,
        };
        match rules.variant {
            Variant::Sprouts if !rules.misere => fewest..=fewest + 1,
            _ => fewest - 1..=fewest,
        }
    }
}

/// Why there is no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoPuzzle {
    /// The length of a game is fixed from its start.
    #[error("under these rules every move is as good as any other, so there are no puzzles")]
    NoChoice,
    /// The search ended first.
    #[error("the time ran out before a puzzle of this grade was found")]
    OutOfTime,
}

/// The opening of a game, after which the player to move can win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The spots at the start.
    pub spots: usize,
    /// The turns from there.
    pub turns: Vec<Turn>,
}

impl Puzzle {
    /// A puzzle of a grade. `seed` alone decides which.
    pub fn make(
        thinker: &Thinker,
        rules: Rules,
        grade: Grade,
        seed: u64,
        time: Duration,
    ) -> Result<Self, NoPuzzle> {
        if rules.variant == Variant::Brussels || rules.max_degree < 3 {
            return Err(NoPuzzle::NoChoice);
        }
        let found = thinker.ask(rules, time, move |oracle, clock| {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut games = std::iter::repeat(()).take_while(|()| !clock.is_up());
            games.find_map(|()| Self::in_random_game(oracle, grade, &mut random, clock))
        });
        found.flatten().ok_or(NoPuzzle::OutOfTime)
    }

    /// Goes back through one game, so that the puzzle is as small as it can be. Winning moves are
    /// rarest just after a lost position, so each move from each of those is tried.
    fn in_random_game(
        oracle: &mut Oracle,
        grade: Grade,
        random: &mut fastrand::Rng,
        clock: Clock,
    ) -> Option<Self> {
        let spots = random.usize(grade.spots(oracle.rules));
        let (mut boards, mut turns) = (vec![Board::start(oracle.rules, spots)], Vec::new());
        while let Some(turn) = boards[turns.len()].random_turn(random) {
            boards.push(boards[turns.len()].after(&turn));
            turns.push(turn);
        }
        let fits = |odds: Odds| {
            Grade::of(odds) == Some(grade) && odds.moves >= FEWEST_MOVES.max(2 * odds.winning)
        };
        let too_easy = Some(Odds {
            winning: 1,
            moves: grade.least_rarity() - 1,
        });
        // The first moves are by far the dearest to solve.
        for (played, board) in boards.iter().enumerate().skip(spots / 2).rev() {
            if oracle.outcome(&board.position(), clock)? == Outcome::Win {
                continue;
            }
            let mut options = distinct_turns(board, clock);
            random.shuffle(&mut options);
            for (turn, left) in options {
                if Odds::count(oracle, &left, too_easy, clock).is_some_and(fits) {
                    turns.truncate(played);
                    turns.push(turn);
                    return Some(Self { spots, turns });
                }
            }
        }
        None
    }
}
