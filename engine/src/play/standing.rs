//! Who wins a board, and the values of its lands that say why.

use std::time::Duration;

use sprouts_board::{Board, Player, Territory};
use sprouts_game::{Nimber, Outcome};

use super::Thinker;

/// What is known of a board at the start of a turn.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// Who wins with best play, unless the time ran out.
    pub winner: Option<Player>,
    /// The lands, each with its nimber if it has one and there was time.
    pub lands: Vec<(Territory, Option<Nimber>)>,
}

impl Standing {
    /// Finds the winner within `time`, and the lands' values in up to `more` after that.
    pub fn of(thinker: &Thinker, board: &Board, time: Duration, more: Duration) -> Self {
        let winner = Self::winners(thinker, std::slice::from_ref(board), time)[0];
        let mut lands = board.lands();
        // A large land must not use up the time of the small ones.
        lands.sort_by_key(|land| land.position.lives());
        let lands = thinker.ask(board.rules(), more, move |oracle, clock| {
            let valued = lands.into_iter().map(|land| {
                let value = oracle.nimber(&land.position, clock);
                (land, value)
            });
            valued.collect()
        });
        let lands = lands.unwrap_or_default();
        Self { winner, lands }
    }

    /// Who wins each board of one game. The last, which are cheap and help with the rest, go first.
    pub fn winners(thinker: &Thinker, boards: &[Board], time: Duration) -> Vec<Option<Player>> {
        let asked = boards.to_vec();
        let found = boards.first().and_then(|first| {
            thinker.ask(first.rules(), time, move |oracle, clock| {
                let winner = |board: &Board| {
                    Some(match oracle.outcome(&board.position(), clock)? {
                        Outcome::Win => board.to_act(),
                        Outcome::Loss => board.to_act().opponent(),
                    })
                };
                let mut winners: Vec<_> = asked.iter().rev().map(winner).collect();
                winners.reverse();
                winners
            })
        });
        found.unwrap_or_else(|| vec![None; boards.len()])
    }
}
