//! How well the computer plays.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sprouts_board::{Board, Turn};
use sprouts_game::Outcome;
use sprouts_game::explore::length_bounds;

use super::{Thinker, hint};

/// How long the computer looks for the best way to go on with a lost game.
const TIME_FOR_TRAP: Duration = Duration::from_millis(300);

/// A level plays by chance until the end is near enough, and then as well as it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Never looks ahead.
    Random,
    /// Sees 4 moves from the end.
    Easy,
    /// Sees 9 moves from the end.
    Medium,
    /// Sees 16 moves from the end.
    Hard,
    /// Always searches.
    #[default]
    Perfect,
}

/// A turn that the computer has chosen.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The turn.
    pub turn: Turn,
    /// It looked for the best turn, but the time ran out before it had a proof.
    pub is_guess: bool,
}

impl Level {
    /// Whether this level searches a board.
    pub fn searches(self, board: &Board) -> bool {
        let horizon = match self {
            Self::Random => 0,
            Self::Easy => 4,
            Self::Medium => 9,
            Self::Hard => 16,
            Self::Perfect => return true,
        };
        *length_bounds(&board.position(), board.rules()).end() <= horizon
    }

    /// Chooses a turn within about `time`, unless the game is over.
    pub fn choose(
        self,
        thinker: &Thinker,
        board: &Board,
        time: Duration,
        random: &mut fastrand::Rng,
    ) -> Option<Choice> {
        let advice = self.searches(board).then(|| thinker.advise(board, time));
        let is_guess = advice
            .as_ref()
            .is_some_and(|a| !a.wins && a.outcome != Some(Outcome::Loss));
        let is_lost = advice.as_ref().and_then(|a| a.outcome) == Some(Outcome::Loss);
        let trap = is_lost.then(|| hint::trap(thinker, board, time.min(TIME_FOR_TRAP), random));
        let turn = trap
            .flatten()
            .or(advice.and_then(|advice| advice.turn))
            .or_else(|| board.random_turn(random))?;
        Some(Choice { turn, is_guess })
    }
}
