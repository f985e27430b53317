//! The moves that win.

use std::collections::HashSet;

use serde::Serialize;
use sprouts_game::{Outcome, Position, Rules};

/// A move that a person can draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedMove {
    /// The move in words, which name the regions and boundaries of the position as it prints.
    #[serde(rename = "move")]
    pub words: String,
    /// The canonical position that it leads to.
    pub result: String,
}

/// One move for each distinct position that the opponent would lose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WinningMoves {
    /// The moves.
    pub winning_moves: Vec<NamedMove>,
    /// False if the search was cut off, so that there may be more.
    pub all_moves_tried: bool,
}

impl WinningMoves {
    /// Those of a position that is lost.
    pub fn none() -> Self {
        Self {
            winning_moves: Vec::new(),
            all_moves_tried: true,
        }
    }
}

/// Lists the winning moves. `solve` tells who wins each child, or gives `None` to stop.
pub fn winning_moves<E>(
    position: &Position,
    rules: Rules,
    mut solve: impl FnMut(&Position) -> Result<Option<Outcome>, E>,
) -> Result<WinningMoves, E> {
    let mut found = WinningMoves::default();
    let mut seen = HashSet::new();
    for played in position.moves(rules) {
        let child = position.play(&played, rules).canonical();
        if !seen.insert(child.to_string()) {
            continue;
        }
        match solve(&child)? {
            None => return Ok(found),
            Some(Outcome::Win) => {}
            Some(Outcome::Loss) => {
                found.winning_moves.push(NamedMove {
                    words: position.describe(&played, rules),
                    result: child.to_string(),
                });
            }
        }
    }
    Ok(WinningMoves {
        all_moves_tried: true,
        ..found
    })
}
