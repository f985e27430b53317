//! One game in a browser: who plays, and what they may do.

use std::sync::Mutex;

use axum::http::StatusCode;
use sprouts_board::{Board, Drawing, Foul, Game, Path, Phase, Point, Way};
use sprouts_engine::play::Choice;

use super::action::{Action, Pick, Stroke};
use super::advice::Hint;
use super::setup::{Players, Setup};
use super::{GameOptions, lock};
use crate::refusal::Refusal;

const MAX_TRAIL: usize = 5000;
/// The furthest that an end of a curve may snap, in the drawing's units.
const MAX_REACH: f64 = 70.0;

pub struct Session {
    pub id: String,
    pub game: Game,
    pub players: Players,
    /// Counts changes, so that an action on an outdated picture is refused.
    pub version: u64,
    /// Whether the last change was a move that the computer made without a proof.
    pub guessed: bool,
    /// The game that is being reviewed, or the puzzle, from which `game` may have strayed.
    pub kept: Option<Game>,
    /// The game after the hint that is showing.
    hinted: Option<Game>,
}

/// Does what the page asks, and shows the stages of the change to `watch`.
pub fn act(
    session: &Mutex<Session>,
    version: u64,
    action: &Action,
    options: &GameOptions,
    watch: &mut dyn FnMut(&Drawing),
) -> Result<Option<Hint>, Refusal> {
    // The game is not locked during a search, so that a move can be taken back meanwhile.
    let (mut choice, mut hint) = (None, None);
    match action {
        Action::Computer => choice = think(session, version, options)?,
        Action::Hint => {
            let mut game = lock(session).game.clone();
            hint = Some((Hint::rehearse(&mut game, options, watch)?, game));
        }
        _ => {}
    }
    let mut session = lock(session);
    if action.depends_on_picture() {
        session.expect(version)?;
    }
    session.apply(action, choice.as_ref(), watch)?;
    session.guessed = choice.is_some_and(|choice| choice.is_guess);
    session.version += 1;
    session.hinted = None;
    Ok(hint.map(|((hint, ahead), roomier)| {
        (session.game, session.hinted) = (roomier, Some(ahead));
        hint
    }))
}

fn think(
    session: &Mutex<Session>,
    version: u64,
    options: &GameOptions,
) -> Result<Option<Choice>, Refusal> {
    let (board, level) = {
        let session = lock(session);
        session.expect(version)?;
        if !session.is_computers_turn() {
            return Err(Refusal::bad("It is not the computer's turn."));
        }
        (session.game.board().clone(), session.players.level)
    };
    Ok(level.choose(
        &options.thinker,
        &board,
        options.think,
        &mut fastrand::Rng::new(),
    ))
}

impl Session {
    pub fn new(setup: &Setup, options: &GameOptions) -> Result<Self, Refusal> {
        let halves = [getrandom::u64(), getrandom::u64()].map(|half| half.map_err(Refusal::broken));
        let [high, low] = halves;
        Ok(Self {
            id: format!("{:016x}{:016x}", high?, low?),
            game: setup.game(options)?,
            players: setup.players,
            version: 0,
            guessed: false,
            kept: None,
            hinted: None,
        })
    }

    fn expect(&self, version: u64) -> Result<(), Refusal> {
        match version == self.version {
            true => Ok(()),
            false => Err(Refusal::new(StatusCode::CONFLICT, "The game has moved on.")),
        }
    }

    /// The computer plays whole turns. One that a person began is theirs to finish.
    pub fn is_computers_turn(&self) -> bool {
        let board = self.game.board();
        self.players.computer == Some(board.to_act())
            && board.phase() != Phase::Over
            && !board.is_mid_turn()
    }

    pub fn is_worth_pondering(&self) -> bool {
        self.players.computer.is_some()
            && !self.is_computers_turn()
            && self.players.level.searches(self.game.board())
    }

    /// Whether undo and redo stop at a board: a person is about to start a turn there.
    pub fn is_resting_place(&self) -> impl Fn(&Board) -> bool + use<> {
        let computer = self.players.computer;
        move |board| computer != Some(board.to_act()) && !board.is_mid_turn()
    }

    fn expect_person(&self, is_allowed: bool) -> Result<(), Refusal> {
        let reason = match self.game.board().phase() {
            _ if self.is_computers_turn() => "It is the computer's turn.",
            _ if is_allowed => return Ok(()),
            Phase::Over => "The game is over.",
            Phase::Curve => "A curve comes next.",
            Phase::Spot => "The last curve needs its spot first.",
            Phase::Choice if self.game.board().opponent_settles() => {
                "To decline the spot, draw a curve."
            }
            Phase::Choice => "First decide whether the last curve gets a spot.",
        };
        Err(Refusal::bad(reason))
    }

    /// A copy of the drawing, for a question that has no answer in the middle of a turn.
    pub fn between_turns(&self) -> Result<Drawing, Refusal> {
        match self.game.board().is_mid_turn() {
            true => Err(Refusal::bad("First decide on the last curve's spot.")),
            false => Ok(self.game.drawing().clone()),
        }
    }

    pub fn may_draw(&self) -> bool {
        !self.game.board().is_mid_turn() && self.game.board().can_draw()
    }

    pub fn may_leave_bare(&self) -> bool {
        self.game.board().is_mid_turn() && self.game.board().can_settle(false)
    }

    pub fn trace(&self, stroke: &Stroke) -> Result<Result<Path, Foul>, Refusal> {
        self.expect_person(self.may_draw())?;
        if stroke.trail.len() > MAX_TRAIL {
            return Err(Refusal::bad("The curve is too long."));
        }
        let trail: Vec<Point> = stroke
            .trail
            .iter()
            .map(|&[x, y]| Point::new(x, y))
            .collect();
        Ok(self
            .game
            .drawing()
            .trace(&trail, stroke.reach.min(MAX_REACH)))
    }

    pub fn route(&self, pick: &Pick) -> Result<(Vec<Way>, Path), Refusal> {
        self.expect_person(self.may_draw())?;
        let ways = self.game.drawing().ways(pick.from, pick.to);
        let way = ways
            .get(pick.way)
            .ok_or(Refusal::bad("No curve can join those ends."))?;
        let path = self.game.drawing().route_way(way, &pick.enclosed);
        Ok((ways, path.map_err(Refusal::broken)?))
    }

    fn apply(
        &mut self,
        action: &Action,
        choice: Option<&Choice>,
        watch: &mut dyn FnMut(&Drawing),
    ) -> Result<(), Refusal> {
        match action {
            Action::Stroke { stroke, .. } => {
                let path = self.trace(stroke)?.map_err(Refusal::bad)?;
                self.game.add_traced(path, watch);
            }
            Action::Pick { pick, .. } => self.game.add_routed(self.route(pick)?.1, watch),
            Action::Spot { at } => {
                self.expect_person(self.game.board().can_settle(true))?;
                self.game.add_spot(*at, watch);
            }
            Action::Bare => {
                self.expect_person(self.may_leave_bare())?;
                self.game.leave_bare(watch);
            }
            Action::Undo => self.game.undo(self.is_resting_place()),
            Action::Redo => self.game.redo(self.is_resting_place()),
            Action::Players(players) => (self.players, self.kept) = (*players, None),
            Action::Hint => {}
            Action::Follow => {
                self.expect_person(true)?;
                self.game = self
                    .hinted
                    .take()
                    .ok_or(Refusal::bad("There is no hint to play."))?;
                watch(self.game.drawing());
            }
            Action::Spread => self.game.spread(watch),
            Action::Keep => (self.players.computer, self.kept) = (None, Some(self.game.clone())),
            Action::Revisit { turns } => {
                self.game = self
                    .kept
                    .clone()
                    .ok_or(Refusal::bad("No game is being reviewed."))?;
                self.game.revisit(*turns);
            }
            Action::Computer => {
                let choice = choice.ok_or(Refusal::bad("The game is over."))?;
                self.game
                    .play(&choice.turn, watch)
                    .map_err(Refusal::broken)?;
            }
        }
        if let Action::Stroke { middle: true, .. } | Action::Pick { middle: true, .. } = action
            && !self.game.board().spots_are_optional()
        {
            self.game.add_spot(None, watch);
        }
        Ok(())
    }
}
