//! The solver's answers as the page shows them: who is winning and why, a hint, and mistakes.

use std::time::Duration;

use serde::Serialize;
use sprouts_board::record::Written;
use sprouts_board::{Board, Drawing, Game, Player, Point, Rehearsal, svg};
use sprouts_engine::Outcome;
use sprouts_engine::play::{self, Grade, Odds, Play, Standing};

use super::GameOptions;
use super::view::moves_left;
use crate::refusal::Refusal;

/// The lands' values may take one part in this many of the time. The answer does not need them.
const PARTS: u32 = 6;

/// Who wins from the start of a turn, with the facts that explain it.
#[derive(Serialize)]
pub struct Explanation {
    /// Unless the time ran out.
    winner: Option<Player>,
    /// The nimber of each land, where it has one and there was time.
    values: Vec<Option<u8>>,
    /// The lands as markup.
    lands: String,
    /// Whether the last curve may still get a spot, which the lands leave out.
    pending: bool,
    /// The number of moves left, if it is known to be the same whatever is played.
    length: Option<usize>,
    position: String,
}

impl Explanation {
    pub fn of(drawing: &Drawing, options: &GameOptions) -> Self {
        Self::within(drawing, options, options.think)
    }

    fn within(drawing: &Drawing, options: &GameOptions, time: Duration) -> Self {
        let board = drawing.board();
        let Standing { winner, lands } =
            Standing::of(&options.thinker, board, time, options.think / PARTS);
        let values = lands.iter().map(|(_, value)| value.map(|value| value.0));
        let values = values.collect();
        let labelled = lands.into_iter().map(|(land, value)| {
            let label = value.map(|value| format!("★{value}"));
            (land, label)
        });
        let lengths = moves_left(board);
        Self {
            winner,
            values,
            lands: svg::lands(drawing, &labelled.collect::<Vec<_>>()),
            pending: board.can_settle(true),
            length: (lengths.min_moves == lengths.max_moves).then_some(lengths.max_moves),
            position: board.canonical().to_string(),
        }
    }
}

/// What the player to act should do, drawn and explained.
#[derive(Serialize)]
pub struct Hint {
    /// Whether it wins, unless the time ran out.
    wins: Option<bool>,
    /// Whether the curve that is already there should get a spot, where that is open.
    spot_before: Option<bool>,
    curve: Option<NamedCurve>,
    /// Whether that curve should get a spot, where the player may choose.
    spot_after: Option<bool>,
    /// Where the new spots go.
    spots: Vec<Point>,
    /// If it loses: how many replies there are, and how many of them win.
    replies: Option<Odds>,
    /// What it leaves.
    after: Explanation,
}

#[derive(Serialize)]
struct NamedCurve {
    /// As the record will have it.
    text: String,
    ends: [String; 2],
    enclosed: Vec<usize>,
    path: String,
}

impl NamedCurve {
    fn of(written: Written, drawing: &Drawing) -> Self {
        Self {
            text: written.to_string(),
            ends: [written.from, written.to].map(|end| end.to_string()),
            enclosed: written.enclosed,
            path: svg::latest_curve(drawing),
        }
    }
}

impl Hint {
    /// Finds a hint, and makes room for it in the game's drawing. Also returns the game after it.
    pub fn rehearse(
        game: &mut Game,
        options: &GameOptions,
        watch: &mut dyn FnMut(&Drawing),
    ) -> Result<(Self, Game), Refusal> {
        let board = game.board().clone();
        let hint = play::Hint::on(&options.thinker, &board, options.think);
        let hint = hint.ok_or(Refusal::bad("The game is over."))?;
        let (ahead, curve, spot_before, spot_after) = match hint.play {
            Play::Settle(spot) => {
                let rehearsal = Rehearsal::of_spot(game, spot, watch);
                (rehearsal.into_game(), None, spot, None)
            }
            Play::Turn(turn) => {
                let rehearsal = Rehearsal::of(game, &turn, watch).map_err(Refusal::broken)?;
                let curve = NamedCurve::of(rehearsal.written(), rehearsal.drawing());
                let mover_chooses = board.spots_are_optional() && !board.opponent_settles();
                let spot_after = mover_chooses.then_some(turn.spot_after);
                (
                    rehearsal.into_game(),
                    Some(curve),
                    turn.spot_before,
                    spot_after,
                )
            }
        };
        let time = options.think / PARTS;
        let hint = Self {
            wins: hint.outcome.map(|outcome| outcome == Outcome::Win),
            spot_before: board.can_settle(true).then_some(spot_before),
            curve,
            spot_after,
            spots: svg::new_spots(game.drawing(), ahead.drawing()),
            replies: hint.replies,
            after: Explanation::within(ahead.drawing(), options, time),
        };
        Ok((hint, ahead))
    }
}

/// A position as a puzzle.
#[derive(Serialize)]
pub struct Rating {
    #[serde(flatten)]
    odds: Odds,
    /// Unless no move wins.
    grade: Option<Grade>,
}

impl Rating {
    pub fn of(board: &Board, options: &GameOptions) -> Result<Self, Refusal> {
        let odds = Odds::of(
            &options.thinker,
            board.rules(),
            board.position(),
            options.think,
        );
        let odds = odds.ok_or(Refusal::bad(
            "The time ran out before every move was solved.",
        ))?;
        let grade = Grade::of(odds);
        Ok(Self { odds, grade })
    }
}

/// A game's whole turns, and who wins with best play before each and at the end.
#[derive(Serialize)]
pub struct Review {
    moves: Vec<String>,
    winners: Vec<Option<Player>>,
}

impl Review {
    pub fn of(game: &Game, options: &GameOptions) -> Self {
        let boards: Vec<Board> = game.boards().cloned().collect();
        let written = game.record().moves.into_iter().take(boards.len() - 1);
        Self {
            moves: written.map(|written| written.to_string()).collect(),
            winners: Standing::winners(&options.thinker, &boards, options.think),
        }
    }
}
