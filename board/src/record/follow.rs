//! Playing through a record, letting later moves decide what earlier ones meant.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::reading::{Illegal, readings, settle};
use super::write::Played;
use super::{Record, RecordError, Written};
use crate::board::Board;
use crate::map::{Curve, Side};

/// How many boards one search for a consistent reading may try.
const PATIENCE: usize = 20_000;

/// A record played as far as it goes.
#[derive(Clone, Debug)]
pub struct Followed {
    /// The board before the first move.
    pub start: Board,
    /// The same with any pending spot settled.
    opening: Board,
    /// The moves that could be played.
    pub steps: Vec<Step>,
    /// Why the next one could not, if there is one.
    pub stop: Option<Stop>,
}

/// One move of a record, understood.
#[derive(Clone, Debug)]
pub struct Step {
    /// The curve, on the board that the previous step left.
    pub curve: Curve,
    /// The side of it that the record lists as shut off.
    pub listed: Side,
    /// The board with the curve drawn.
    pub drawn: Board,
    /// The board with the curve settled as the record says.
    pub settled: Board,
}

/// Why a record stops short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// What is wrong with the next move.
    pub reason: Illegal,
    /// Whether every reading of the earlier moves was tried. They can be too many.
    pub certain: bool,
}

/// The other meanings of a record's moves.
#[derive(Clone, Debug)]
pub struct Readings {
    /// For each move that was followed and is ambiguous, the different positions that fit it and
    /// the rest of the record: a plain spelling, and the board that it hands over. The one that
    /// was followed comes first.
    pub by_move: Vec<Vec<(Written, Board)>>,
    /// Whether every one was tried. They can be too many.
    pub are_complete: bool,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.reason)?;
        match self.certain {
            true => Ok(()),
            false => write!(
                f,
                " (in the first {PATIENCE} readings of the earlier moves)"
            ),
        }
    }
}

impl Step {
    /// The board when the turn passes to the other player.
    pub fn handed_over(&self) -> &Board {
        match self.drawn.opponent_settles() {
            true => &self.drawn,
            false => &self.settled,
        }
    }
}

impl Followed {
    /// The board on which the move at `index` is drawn, or the last board.
    pub fn before(&self, index: usize) -> &Board {
        let previous = self.steps[..index].last();
        previous.map_or(&self.opening, |step| &step.settled)
    }
}

impl Record {
    /// Plays the record. Of the readings that get furthest, this takes the most conventional.
    pub fn follow(&self) -> Result<Followed, RecordError> {
        let start = self.start.board(self.rules)?;
        if self.adds_first && !start.can_settle(true) {
            let reason = "(+) adds the position's pending spot, but there is none to add";
            return Err(RecordError::new(1, reason));
        }
        let opening = start.settled(self.adds_first);
        let mut search = Search::new(self, self.moves.len(), &|| false);
        let finished = search.finishes(&opening, 0);
        let certain = search.patience > 0;
        let (steps, reason) = search.furthest.unwrap_or_default();
        let stop = reason.filter(|_| !finished);
        let stop = stop.map(|reason| Stop { reason, certain });
        Ok(Followed {
            start,
            opening,
            steps,
            stop,
        })
    }

    /// Looks for the other meanings of each move, until `is_time_up`.
    pub fn readings(&self, followed: &Followed, is_time_up: &dyn Fn() -> bool) -> Readings {
        let mut search = Search::new(self, followed.steps.len(), is_time_up);
        let steps = followed.steps.iter().enumerate();
        let others = steps.map(|(index, step)| search.rivals(followed.before(index), index, step));
        Readings {
            by_move: others.collect(),
            are_complete: search.patience > 0,
        }
    }
}

struct Search<'a> {
    record: &'a Record,
    /// How many moves must be played.
    length: usize,
    /// By 128 bits of a hash of the move's index and the board's shape, which is kilobytes long.
    finishes: HashMap<[u64; 2], bool>,
    hashers: [RandomState; 2],
    path: Vec<Step>,
    furthest: Option<(Vec<Step>, Option<Illegal>)>,
    patience: usize,
    is_time_up: &'a dyn Fn() -> bool,
}

impl<'a> Search<'a> {
    fn new(record: &'a Record, length: usize, is_time_up: &'a dyn Fn() -> bool) -> Self {
        Self {
            record,
            length,
            finishes: HashMap::new(),
            path: Vec::new(),
            furthest: None,
            patience: PATIENCE,
            hashers: Default::default(),
            is_time_up,
        }
    }

    fn gives_up(&mut self) -> bool {
        if (self.is_time_up)() {
            self.patience = 0;
        }
        self.patience == 0
    }

    /// The steps that fit a move, each with whether it goes against a written `!`.
    fn steps(&self, board: &Board, index: usize) -> Result<Vec<(Step, bool)>, Illegal> {
        let written = &self.record.moves[index];
        let is_last = index + 1 == self.record.moves.len();
        let mut refusal = None;
        let mut steps = Vec::new();
        for reading in readings(board, written)? {
            let (defies, listed, curve) = (reading.defies(written), reading.listed, reading.curve);
            let drawn = board.drawn(&curve);
            match settle(&drawn, written.made, is_last) {
                Ok(settled) => steps.push((
                    Step {
                        curve,
                        listed,
                        drawn,
                        settled,
                    },
                    defies,
                )),
                Err(reason) => refusal = Some(reason),
            }
        }
        refusal.filter(|_| steps.is_empty()).map_or(Ok(steps), Err)
    }

    /// Whether the moves from `index` on can all be played.
    fn finishes(&mut self, board: &Board, index: usize) -> bool {
        if index == self.length {
            self.reach(None);
            return true;
        }
        let state = (index, board.shape());
        let key = self
            .hashers
            .each_ref()
            .map(|hasher| hasher.hash_one(&state));
        if let Some(&known) = self.finishes.get(&key) {
            return known;
        }
        if self.gives_up() {
            return false;
        }
        self.patience -= 1;
        let steps = self.steps(board, index).unwrap_or_else(|reason| {
            self.reach(Some(reason));
            Vec::new()
        });
        let finishes = steps.into_iter().any(|(step, _)| {
            let next = step.settled.clone();
            self.path.push(step);
            let finishes = self.finishes(&next, index + 1);
            self.path.pop();
            finishes
        });
        self.finishes.insert(key, finishes);
        finishes
    }

    fn reach(&mut self, reason: Option<Illegal>) {
        let best = self.furthest.as_ref();
        if best.is_none_or(|(steps, _)| steps.len() < self.path.len()) {
            self.furthest = Some((self.path.clone(), reason));
        }
    }

    fn rivals(&mut self, board: &Board, index: usize, chosen: &Step) -> Vec<(Written, Board)> {
        if self.gives_up() {
            return Vec::new();
        }
        let mut seen = vec![chosen.handed_over().canonical()];
        let made = self.record.moves[index].made;
        let named = |step: &Step| {
            let written = Played::new(board, &step.curve, made).name();
            (written, step.handed_over().clone())
        };
        let mut rivals = Vec::new();
        for (step, defies) in self.steps(board, index).unwrap_or_default() {
            let position = step.handed_over().canonical();
            if !defies && !seen.contains(&position) && self.finishes(&step.settled, index + 1) {
                seen.push(position);
                rivals.push(named(&step));
            }
        }
        if !rivals.is_empty() {
            rivals.insert(0, named(chosen));
        }
        rivals
    }
}
