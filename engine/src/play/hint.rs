//! The move to show a learner: the plainest win, or else the loss that is hardest to punish.

use std::time::Duration;

use sprouts_board::{Board, Turn};
use sprouts_game::{Land, Outcome, Position};

use super::odds::distinct_turns;
use super::oracle::{Clock, Oracle};
use super::{Odds, Thinker};

/// The share of a hint's time for which moves are compared, once it is known who wins.
const TO_COMPARE: f32 = 0.15;

/// What the player to act can do.
#[derive(Clone, Debug)]
pub enum Play {
    /// A whole turn.
    Turn(Turn),
    /// The end of a turn whose curve is drawn: whether it gets a spot.
    Settle(bool),
}

/// A recommendation.
#[derive(Clone, Debug)]
pub struct Hint {
    /// What to do.
    pub play: Play,
    /// The result for the player who does it, if that is proved.
    pub outcome: Option<Outcome>,
    /// If it loses, and there was time to count them: the opponent's replies.
    pub replies: Option<Odds>,
}

impl Hint {
    /// The hint for a board, unless the game is over. Given time, it is always the same one.
    pub fn on(thinker: &Thinker, board: &Board, time: Duration) -> Option<Self> {
        let board = board.clone();
        thinker.ask(board.rules(), time, move |oracle, clock| {
            match board.is_mid_turn() {
                true => Some(on_spot(oracle, &board, clock)),
                false => on_turn(oracle, &board, clock),
            }
        })?
    }

    fn hopeful(play: Play, is_proved: bool) -> Self {
        Self {
            play,
            outcome: is_proved.then_some(Outcome::Win),
            replies: None,
        }
    }

    fn lost(play: Play, replies: Option<Odds>) -> Self {
        Self {
            play,
            outcome: Some(Outcome::Loss),
            replies,
        }
    }
}

/// In a lost position, one of the turns that leave the smallest share of winning replies.
pub(super) fn trap(
    thinker: &Thinker,
    board: &Board,
    time: Duration,
    random: &mut fastrand::Rng,
) -> Option<Turn> {
    let (board, mut random) = (board.clone(), random.fork());
    thinker.ask(board.rules(), time, move |oracle, clock| {
        let mut candidates = distinct_turns(&board, clock.share(0.3));
        random.shuffle(&mut candidates);
        hardest_to_punish(oracle, &candidates, clock).map(|(turn, _)| turn)
    })?
}

fn on_turn(oracle: &mut Oracle, board: &Board, clock: Clock) -> Option<Hint> {
    let advice = oracle.advise(board, clock);
    let clock = clock.share(TO_COMPARE);
    let mut candidates = distinct_turns(board, clock.share(0.3));
    // Small lands are the easiest to understand, and a large one the easiest to go wrong in.
    candidates.sort_by_cached_key(|(_, left)| left.lands.iter().map(Land::lives).max());
    if advice.outcome == Some(Outcome::Loss) {
        candidates.reverse();
        let (turn, replies) = hardest_to_punish(oracle, &candidates, clock).unzip();
        return Some(Hint::lost(Play::Turn(turn.or(advice.turn)?), replies));
    }
    let plainest = first_win(oracle, &candidates, clock);
    let wins = advice.wins || plainest.is_some();
    Some(Hint::hopeful(Play::Turn(plainest.or(advice.turn)?), wins))
}

fn on_spot(oracle: &mut Oracle, board: &Board, clock: Clock) -> Hint {
    let allowed = [true, false].into_iter().filter(|&s| board.can_settle(s));
    let candidates = allowed.map(|spot| (spot, board.settled(spot).position()));
    let candidates: Vec<(bool, Position)> = candidates.collect();
    let win = first_win(oracle, &candidates, clock);
    let loses = |(_, left): &(bool, Position)| oracle.outcome(left, clock) == Some(Outcome::Win);
    if win.is_some() || !candidates.iter().all(loses) {
        return Hint::hopeful(Play::Settle(win.unwrap_or(true)), win.is_some());
    }
    let clock = clock.share(TO_COMPARE);
    let (spot, replies) = hardest_to_punish(oracle, &candidates, clock).unzip();
    Hint::lost(Play::Settle(spot.unwrap_or(true)), replies)
}

/// Each candidate comes with the position that it hands over.
fn first_win<T: Clone>(
    oracle: &mut Oracle,
    candidates: &[(T, Position)],
    clock: Clock,
) -> Option<T> {
    let mut timely = candidates.iter().take_while(|_| !clock.is_up());
    let (play, _) = timely.find(|(_, left)| oracle.outcome(left, clock) == Some(Outcome::Loss))?;
    Some(play.clone())
}

/// All the candidates must lose. One that ends the game leaves nothing to get wrong.
fn hardest_to_punish<T: Clone>(
    oracle: &mut Oracle,
    candidates: &[(T, Position)],
    clock: Clock,
) -> Option<(T, Odds)> {
    let mut best: Option<(&T, Odds)> = None;
    for (play, left) in candidates.iter().take_while(|_| !clock.is_up()) {
        let odds = Odds::count(oracle, left, best.map(|(_, odds)| odds), clock);
        if let Some(odds) = odds.filter(|odds| odds.moves > 0) {
            best = Some((play, odds));
        }
    }
    best.map(|(play, odds)| (play.clone(), odds))
}
