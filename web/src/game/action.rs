//! What the page can ask of a game.

use serde::Deserialize;
use sprouts_board::Point;

use super::setup::Players;

#[derive(Deserialize)]
pub struct Stroke {
    pub trail: Vec<[f64; 2]>,
    pub reach: f64,
}

/// A move by its ends, one of the ways between them, and the anchors of what it encloses.
#[derive(Deserialize)]
pub struct Pick {
    pub from: usize,
    pub to: usize,
    pub way: usize,
    pub enclosed: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Action {
    /// With `middle`, a spot that must be made is put in the middle at once.
    Stroke {
        stroke: Stroke,
        middle: bool,
    },
    Pick {
        pick: Pick,
        middle: bool,
    },
    Spot {
        at: Option<Point>,
    },
    Bare,
    Undo,
    Redo,
    Players(Players),
    Computer,
    /// Finds a hint, and makes room for it.
    Hint,
    /// Plays the hint that is showing.
    Follow,
    /// Lets the drawing relax further.
    Spread,
    /// Keeps the game so far to come back to, and stops the computer.
    Keep,
    /// Returns to the kept game, after this many turns.
    Revisit {
        turns: usize,
    },
}

impl Action {
    /// The others mean the same whatever is showing, and so may overtake a hint or a reply.
    pub fn depends_on_picture(&self) -> bool {
        !matches!(self, Self::Players(_) | Self::Keep | Self::Revisit { .. })
    }
}
