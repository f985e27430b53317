//! Writing moves so that their conventional reading is the move that was made.

use sprouts_game::Rules;

use super::reading::{numbers, only_on, readings, witnesses};
use super::{End, Made, Record, Start, Written};
use crate::board::{Board, Role};
use crate::map::{Curve, Side, Site};

/// A move that is to be written down.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    /// The board that it was drawn on.
    pub board: &'a Board,
    /// The curve.
    pub curve: &'a Curve,
    /// What the curve got.
    pub made: Made,
    /// The side to list, where the drawing makes one the inside. Otherwise the shorter list is used.
    pub inside: Option<Side>,
}

impl<'a> Played<'a> {
    /// A move with no drawing.
    pub fn new(board: &'a Board, curve: &'a Curve, made: Made) -> Self {
        Self {
            board,
            curve,
            made,
            inside: None,
        }
    }

    /// How it is written on its own.
    pub fn name(self) -> Written {
        name(self, self.board).0
    }
}

impl Record {
    /// A record with no moves yet.
    pub fn new(rules: Rules, start: Start) -> Self {
        Self {
            rules,
            start,
            players: None,
            adds_first: false,
            moves: Vec::new(),
            winner: None,
        }
    }

    /// Writes down all the moves of a game.
    pub fn write<'a>(&mut self, moves: impl IntoIterator<Item = Played<'a>>) {
        // A reader's board has the same live spots in the same places, but may differ in what is
        // dead or mirrored. The marks depend on that, so they are chosen for the reader's board.
        let mut readers: Option<Board> = None;
        for played in moves {
            let (written, next) = name(played, readers.as_ref().unwrap_or(played.board));
            self.moves.push(written);
            readers = Some(next);
        }
    }
}

/// The plainest text for a move, and what one who has the board `readers` makes of it.
fn name(played: Played, readers: &Board) -> (Written, Board) {
    let Played {
        board, curve, made, ..
    } = played;
    let spot = made != Made::Bare;
    // In Sprouts99 it matters where the spot could have gone, even if it was declined.
    let shape = |drawn: &Board| drawn.settled(spot || drawn.opponent_settles()).shape();
    let wanted = shape(&board.drawn(curve));
    let understood = spellings(played).find_map(|written| {
        let first = readings(readers, &written).ok()?.swap_remove(0);
        let drawn = readers.drawn(&first.curve);
        (shape(&drawn) == wanted).then(|| (written, drawn.settled(spot)))
    });
    understood.expect("the marks can single out any curve")
}

/// Ways to write a curve, those with the fewest marks first.
fn spellings(played: Played) -> impl Iterator<Item = Written> {
    let Played {
        board,
        curve,
        made,
        inside,
    } = played;
    let mut lists = [Side::Left, Side::Right].map(|side| enclosed(board, curve, side));
    match inside {
        Some(side) => lists.rotate_left(side as usize),
        None => lists.sort_by_key(Vec::len),
    }
    let region = board.map().boundaries(board.map().region_at(curve.from));
    let mut nears = witnesses(board, &region, curve.from, curve.to);
    nears.sort_by_key(|&vertex| (board.map().rotation(vertex).len() > 1, vertex));
    let nears = nears
        .into_iter()
        .map(|vertex| Some(end(board, vertex, false)));
    let nears: Vec<Option<End>> = std::iter::once(None).chain(nears.take(4)).collect();
    let plain: Vec<_> = lists
        .iter()
        .flat_map(|list| nears.iter().map(move |&near| (list.clone(), near)))
        .collect();
    [0, 1, 2, 4, 3, 5, 6, 7].into_iter().flat_map(move |marks| {
        let spell = move |(enclosed, near)| Written {
            from: end(board, curve.from.vertex, marks & 1 != 0),
            to: end(board, curve.to.vertex, marks & 2 != 0),
            made,
            near,
            unusual_side: marks & 4 != 0,
            enclosed,
        };
        plain.clone().into_iter().map(spell)
    })
}

fn end(board: &Board, vertex: usize, unusual: bool) -> End {
    let (number, arm) = match board.role(vertex) {
        Role::Arm(number, arm) => (number, Some(arm)),
        role => (role.number().expect("a live vertex has a number"), None),
    };
    End {
        number,
        arm,
        unusual,
    }
}

/// The live spots that a curve leaves on one side only.
fn enclosed(board: &Board, curve: &Curve, side: Side) -> Vec<usize> {
    let Curve { from, to, left } = curve;
    let own = board.map().boundary_at(*from);
    if !own.sites.contains(to) {
        return Vec::new();
    }
    let mut others = board.separable(*from, *to);
    others.retain(|other| left.contains(&other.anchor()) == (side == Side::Left));
    let sites: Vec<Site> = others.iter().flat_map(|b| board.live_sites(b)).collect();
    let on_arc = only_on(board, &own, *from, *to, side, true);
    on_arc.union(&numbers(board, &sites)).copied().collect()
}
