//! Game records in Conway notation.

mod follow;
mod parse;
mod reading;
mod write;

use std::fmt;

use sprouts_game::{Position, Rules, Variant};

use crate::board::{Board, Player, Role};

pub use follow::{Followed, Readings, Step, Stop};
pub use parse::{MAX_RECORD_BYTES, RecordError};
pub use reading::Illegal;
pub use write::Played;

/// A game as it is written down. Its moves are well formed, but need not be legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The rule set.
    pub rules: Rules,
    /// What the game began with.
    pub start: Start,
    /// The text in parentheses after the head.
    pub players: Option<String>,
    /// Whether the pending spot of the starting position is added. Written `(+)`.
    pub adds_first: bool,
    /// One entry for each curve.
    pub moves: Vec<Written>,
    /// Who is said to have won, perhaps by resignation.
    pub winner: Option<Player>,
}

/// What a game begins with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// This many spots or crosses.
    Spots(usize),
    /// Any position, with its live spots numbered in written order.
    Position(Position),
}

/// One move as it is written: `f(g@i)h[list]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// Where the curve starts.
    pub from: End,
    /// Where it ends.
    pub to: End,
    /// What is put on it.
    pub made: Made,
    /// A spot that touches the region in which it is drawn.
    pub near: Option<End>,
    /// Whether the listed spots lie on the less usual side of the curve.
    pub unusual_side: bool,
    /// The spots that it shuts off from the rest, in rising order.
    pub enclosed: Vec<usize>,
}

/// A written end of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    /// The number of the spot or cross.
    pub number: usize,
    /// Which arm of the cross.
    pub arm: Option<u8>,
    /// Whether the curve meets the spot on its less usual side.
    pub unusual: bool,
}

/// What a written curve carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Made {
    /// The spot or stroke with this number.
    Spot(usize),
    /// Nothing.
    Bare,
    /// It is not decided yet.
    Pending,
}

impl Start {
    /// The board before the first move, or why the position cannot be laid out.
    pub fn board(&self, rules: Rules) -> Result<Board, RecordError> {
        match self {
            Self::Spots(spots) => Ok(Board::start(rules, *spots)),
            Self::Position(position) => Board::from_position(rules, position)
                .map_err(|error| RecordError::new(1, error.to_string())),
        }
    }
}

impl End {
    fn names(self, role: Role) -> bool {
        match role {
            Role::Spot(number) => number == self.number && self.arm.is_none(),
            Role::Arm(number, arm) => number == self.number && self.arm.is_none_or(|a| a == arm),
            Role::Cross(_) | Role::Knot => false,
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.arm {
            Some(arm) => Role::Arm(self.number, arm).fmt(f),
            None => self.number.fmt(f),
        }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |unusual| if unusual { "!" } else { "" };
        write!(f, "{}{}(", self.from, mark(self.from.unusual))?;
        match self.made {
            Made::Spot(number) => write!(f, "{number}")?,
            Made::Bare => {}
            Made::Pending => f.write_str("?")?,
        }
        if let Some(near) = self.near {
            write!(f, "@{near}")?;
        }
        write!(f, "){}{}", mark(self.to.unusual), self.to)?;
        if self.unusual_side || !self.enclosed.is_empty() {
            write!(f, "{}[{}]", mark(self.unusual_side), list(&self.enclosed))?;
        }
        Ok(())
    }
}

/// Rising numbers, with runs of three or more as ranges.
fn list(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        [first, last] => format!("{first},{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Spots(spots) => write!(f, "{spots}")?,
            Start::Position(position) => write!(f, "{{{position}}}")?,
        }
        f.write_str(if self.rules.misere { "-" } else { "+" })?;
        if self.rules.variant != Variant::Sprouts {
            write!(f, " {}", self.rules.variant)?;
        }
        if self.rules.max_degree != Rules::NORMAL.max_degree {
            write!(f, "/{}", self.rules.max_degree)?;
        }
        if self.adds_first {
            f.write_str(" (+)")?;
        }
        if let Some(players) = &self.players {
            write!(f, " ({players})")?;
        }
        for written in &self.moves {
            write!(f, " {written}")?;
        }
        f.write_str(match self.winner {
            Some(Player::First) => " I",
            Some(Player::Second) => " II",
            None => "",
        })
    }
}
