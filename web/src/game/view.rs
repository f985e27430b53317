//! What the page shows of a game.

use std::time::Duration;

use serde::Serialize;
use sprouts_board::{Board, Drawing, Phase, Player, Point, svg};
use sprouts_engine::analysis::{Budget, Lengths, lengths};
use sprouts_engine::play::Level;

use super::advice::Hint;
use super::session::Session;

/// How long the exact lengths are looked for before bounds are shown.
const TIME_FOR_LENGTHS: Duration = Duration::from_millis(25);

/// One stage of a change.
#[derive(Serialize)]
struct Frame {
    svg: String,
    /// Whether a curve first appears in it.
    new_curve: bool,
}

/// The stages of a change.
#[derive(Default)]
pub struct Film {
    frames: Vec<Frame>,
    curves: usize,
}

impl Film {
    pub fn after(board: &Board) -> Self {
        let (frames, curves) = (Vec::new(), board.curves_drawn());
        Self { frames, curves }
    }

    pub fn shoot(&mut self, drawing: &Drawing) {
        let curves = drawing.board().curves_drawn();
        let new_curve = std::mem::replace(&mut self.curves, curves) != curves;
        let svg = svg::elements(drawing);
        self.frames.push(Frame { svg, new_curve });
    }
}

pub fn moves_left(board: &Board) -> Lengths {
    let mut budget = Budget::default().time(TIME_FOR_LENGTHS);
    lengths(&board.canonical(), board.rules(), &mut budget)
}

/// A spot or a free end at which a curve can start.
#[derive(Serialize)]
struct End {
    vertex: usize,
    name: String,
    at: Point,
    /// The vertices at which such a curve can end.
    partners: Vec<usize>,
}

/// What a person may do now.
#[derive(Serialize)]
struct Allowed {
    draw: bool,
    spot: bool,
    bare: bool,
    undo: bool,
    redo: bool,
}

#[derive(Serialize)]
pub struct View {
    id: String,
    version: u64,
    variant: &'static str,
    misere: bool,
    max_degree: u8,
    crosses: bool,
    computer: Option<Player>,
    level: Level,
    to_act: Player,
    /// How many turns are finished.
    turns: usize,
    mid_turn: bool,
    computers_turn: bool,
    winner: Option<Player>,
    guessed: bool,
    may: Allowed,
    ends: Vec<End>,
    lengths: Lengths,
    record: String,
    moves: Vec<String>,
    position: String,
    spot_radius: f64,
    svg: String,
    frames: Vec<Frame>,
    hint: Option<Hint>,
    /// In a review, the path data of the curve that was played next.
    played: Option<String>,
}

impl View {
    pub fn of(session: &Session, film: Film, hint: Option<Hint>) -> Self {
        let (game, board) = (&session.game, session.game.board());
        let (rules, position) = (board.rules(), board.canonical());
        let is_persons = !session.is_computers_turn() && board.phase() != Phase::Over;
        let record = game.record();
        let next = session.kept.as_ref().and_then(|_| game.with_next_curve());
        Self {
            id: session.id.clone(),
            version: session.version,
            variant: rules.variant.name(),
            misere: rules.misere,
            max_degree: rules.max_degree,
            crosses: board.has_crosses(),
            computer: session.players.computer,
            level: session.players.level,
            to_act: board.to_act(),
            turns: board.curves_drawn() - usize::from(board.is_mid_turn()),
            mid_turn: board.is_mid_turn(),
            computers_turn: session.is_computers_turn(),
            winner: board.winner(),
            guessed: session.guessed,
            may: Allowed {
                draw: is_persons && session.may_draw(),
                spot: is_persons && board.can_settle(true),
                bare: is_persons && session.may_leave_bare(),
                undo: game.can_undo(session.is_resting_place()),
                redo: game.can_redo(),
            },
            ends: ends(game.drawing()),
            lengths: moves_left(board),
            record: record.to_string(),
            moves: record.moves.iter().map(ToString::to_string).collect(),
            position: position.to_string(),
            spot_radius: game.drawing().spot_radius(),
            svg: svg::elements(game.drawing()),
            frames: film.frames,
            hint,
            played: next.map(|drawing| svg::latest_curve(&drawing)),
        }
    }
}

fn ends(drawing: &Drawing) -> Vec<End> {
    let (board, map) = (drawing.board(), drawing.board().map());
    let live: Vec<usize> = (0..map.vertices())
        .filter(|&v| board.lives(v) > 0)
        .collect();
    let can_join = |a, b| {
        map.sites(a)
            .any(|from| map.sites(b).any(|to| board.can_join(from, to)))
    };
    let end = |&vertex: &usize| End {
        vertex,
        name: board.role(vertex).to_string(),
        at: drawing.sketch().vertices[vertex],
        partners: live
            .iter()
            .copied()
            .filter(|&other| can_join(vertex, other))
            .collect(),
    };
    live.iter()
        .map(end)
        .filter(|end| !end.partners.is_empty())
        .collect()
}
