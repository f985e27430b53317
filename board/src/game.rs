//! A drawn game with its history.

use sprouts_game::{ParseError, Position, Rules};

use crate::board::Board;
use crate::drawing::Drawing;
use crate::geometry::{NoRoute, Path, Point};
use crate::map::{Curve, Side};
use crate::moves::Turn;
use crate::record::{Made, Played, Record, RecordError, Start, Stop};

/// The most lives that a game may start with and still be drawn: those of 110 spots.
const MAX_LIVES: usize = 330;
/// The most moves that are drawn from a record. Each takes longer than the last.
const MAX_MOVES: usize = 200;

/// Why text could not be turned into a drawn game.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum LoadError {
    #[error("the record cannot be read: {0}")]
    Record(#[from] RecordError),
    #[error("the position cannot be read: {0}")]
    Position(#[from] ParseError),
    #[error("move {number}, {text}, is illegal: {stop}")]
    Illegal {
        number: usize,
        text: String,
        stop: Stop,
    },
    #[error("at most {} spots, or {MAX_LIVES} lives, and {MAX_MOVES} moves can be drawn", MAX_LIVES / 3)]
    TooLarge,
    #[error(transparent)]
    NoRoute(#[from] NoRoute),
}

/// What led from one drawing to the next.
#[derive(Clone, Debug)]
enum Deed {
    Start,
    Curve(Curve),
    Spot,
    Bare,
}

/// The drawings of one game, one for each curve and each decision on a spot, with undo and redo.
///
/// Methods that change the drawing show each stage of the change to `watch`.
#[derive(Clone, Debug)]
pub struct Game {
    start: Start,
    history: Vec<(Deed, Drawing)>,
    now: usize,
}

impl Game {
    /// A new game.
    pub fn new(rules: Rules, spots: usize) -> Self {
        Self::begin(Start::Spots(spots), Drawing::start(rules, spots))
    }

    /// A new game with the spots at given points.
    pub fn with_spots(rules: Rules, spots: &[Point]) -> Self {
        Self::begin(Start::Spots(spots.len()), Drawing::with_spots(rules, spots))
    }

    fn begin(start: Start, drawing: Drawing) -> Self {
        let history = vec![(Deed::Start, drawing)];
        Self {
            start,
            history,
            now: 0,
        }
    }

    /// Draws a record or a position. `rules` hold where the text names none.
    pub fn load(text: &str, rules: Rules) -> Result<Self, LoadError> {
        if Record::is_likely(text) {
            return Self::from_record(&Record::parse(text, rules)?);
        }
        let position = Position::parse(text, rules)?;
        let spots = position.lives() / 3;
        let start = match spots > 0 && position == Position::start(spots as u16) {
            true => Start::Spots(spots),
            false => Start::Position(position),
        };
        Self::from_record(&Record::new(rules, start))
    }

    /// Draws a record, move by move.
    pub fn from_record(record: &Record) -> Result<Self, LoadError> {
        let lives = match &record.start {
            Start::Spots(spots) => 3 * spots,
            Start::Position(position) => position.lives(),
        };
        if lives > MAX_LIVES || record.moves.len() > MAX_MOVES {
            return Err(LoadError::TooLarge);
        }
        let followed = record.follow()?;
        if let Some(stop) = followed.stop {
            let number = followed.steps.len() + 1;
            let text = record.moves[number - 1].to_string();
            return Err(LoadError::Illegal { number, text, stop });
        }
        let mut game = match record.start {
            Start::Spots(spots) => Self::new(record.rules, spots),
            Start::Position(_) => Self::begin(record.start.clone(), Drawing::of(followed.start)?),
        };
        if record.adds_first {
            game.add_spot(None, &mut |_| {});
        }
        for (step, written) in followed.steps.iter().zip(&record.moves) {
            game.draw_as_numbered(&step.curve, Some(step.listed.opposite()))?;
            match written.made {
                Made::Spot(_) => game.add_spot(None, &mut |_| {}),
                Made::Bare if !step.drawn.opponent_settles() => game.leave_bare(&mut |_| {}),
                Made::Bare | Made::Pending => {}
            }
        }
        Ok(game)
    }

    /// Draws turns that were played on a board from its start.
    pub fn from_turns(rules: Rules, spots: usize, turns: &[Turn]) -> Result<Self, NoRoute> {
        let mut game = Self::new(rules, spots);
        for turn in turns {
            if turn.spot_before {
                game.add_spot(None, &mut |_| {});
            }
            game.draw_as_numbered(&turn.curve, None)?;
            game.finish(turn, &mut |_| {});
        }
        Ok(game)
    }

    /// A record fixes the numbers of its spots but not their places, so untouched spots change
    /// places, from the start of the game on, to make the curve short.
    fn draw_as_numbered(&mut self, curve: &Curve, outside: Option<Side>) -> Result<(), NoRoute> {
        let (_, exchange) = self.drawing().handiest(curve, outside)?;
        for (_, drawing) in &mut self.history {
            drawing.exchange(&exchange);
        }
        let path = self.drawing().route(curve, outside)?;
        self.add_routed(path, &mut |_| {});
        Ok(())
    }

    /// The present drawing.
    pub fn drawing(&self) -> &Drawing {
        &self.history[self.now].1
    }

    pub(crate) fn drawing_mut(&mut self) -> &mut Drawing {
        &mut self.history[self.now].1
    }

    /// Lets the present drawing relax further.
    pub fn spread(&mut self, watch: &mut dyn FnMut(&Drawing)) {
        self.drawing_mut().spread(watch);
    }

    /// The present board.
    pub fn board(&self) -> &Board {
        self.drawing().board()
    }

    fn push(&mut self, deed: Deed, mut drawing: Drawing, watch: &mut dyn FnMut(&Drawing)) {
        watch(&drawing);
        // The drawing holds still while the player who made a curve decides on its spot.
        if !drawing.board().is_mid_turn() {
            drawing.relax(watch);
        }
        self.now += 1;
        self.history.truncate(self.now);
        self.history.push((deed, drawing));
    }

    /// Adds a curve that was traced on the present drawing.
    pub fn add_traced(&mut self, path: Path, watch: &mut dyn FnMut(&Drawing)) {
        let (deed, mut drawing) = (Deed::Curve(path.curve.clone()), self.drawing().clone());
        drawing.add(path);
        self.push(deed, drawing, watch);
    }

    /// Adds a curve that was routed on the present drawing, and rounds it off first.
    pub fn add_routed(&mut self, path: Path, watch: &mut dyn FnMut(&Drawing)) {
        let deed = Deed::Curve(path.curve.clone());
        self.push(deed, self.drawing().with_routed(path), watch);
    }

    /// Gives the pending curve its spot: near a point, or else in the middle.
    pub fn add_spot(&mut self, near: Option<Point>, watch: &mut dyn FnMut(&Drawing)) {
        if self.board().pending().is_some() {
            let mut drawing = self.drawing().clone();
            drawing.add_spot(near);
            self.push(Deed::Spot, drawing, watch);
        }
    }

    /// Leaves the pending curve without a spot.
    pub fn leave_bare(&mut self, watch: &mut dyn FnMut(&Drawing)) {
        if self.board().pending().is_some() {
            let mut drawing = self.drawing().clone();
            drawing.leave_bare();
            self.push(Deed::Bare, drawing, watch);
        }
    }

    /// Draws a whole turn, or one that differs only in which untouched spots it uses.
    pub fn play(&mut self, turn: &Turn, watch: &mut dyn FnMut(&Drawing)) -> Result<(), NoRoute> {
        if turn.spot_before {
            self.add_spot(None, watch);
        }
        let path = self.drawing().route_handily(&turn.curve)?;
        self.add_routed(path, watch);
        self.finish(turn, watch);
        Ok(())
    }

    fn finish(&mut self, turn: &Turn, watch: &mut dyn FnMut(&Drawing)) {
        if turn.spot_after {
            self.add_spot(None, watch);
        } else if !self.board().opponent_settles() {
            self.leave_bare(watch);
        }
    }

    /// Goes back to the latest earlier board that `stop_at` accepts, if there is one.
    pub fn undo(&mut self, stop_at: impl Fn(&Board) -> bool) {
        self.now = self.earlier(stop_at).unwrap_or(self.now);
    }

    /// Whether [`Self::undo`] would do anything.
    pub fn can_undo(&self, stop_at: impl Fn(&Board) -> bool) -> bool {
        self.earlier(stop_at).is_some()
    }

    fn earlier(&self, stop_at: impl Fn(&Board) -> bool) -> Option<usize> {
        (0..self.now).rfind(|&index| stop_at(self.history[index].1.board()))
    }

    /// Goes forward to the next board that `stop_at` accepts, or to the last.
    pub fn redo(&mut self, stop_at: impl Fn(&Board) -> bool) {
        let last = self.history.len() - 1;
        let next = (self.now + 1..last).find(|&index| stop_at(self.history[index].1.board()));
        self.now = next.unwrap_or(last);
    }

    /// Whether anything has been undone.
    pub fn can_redo(&self) -> bool {
        self.now + 1 < self.history.len()
    }

    /// The place in the history at which a number of whole turns had been played.
    fn after_turns(&self, turns: usize) -> Option<usize> {
        let mut boards = self.history.iter().map(|(_, drawing)| drawing.board());
        boards.position(|board| board.curves_drawn() == turns && !board.is_mid_turn())
    }

    /// The board at the start, and after each whole turn so far.
    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        let places = (0..).map_while(|turns| self.after_turns(turns));
        let places = places.take_while(|&place| place <= self.now);
        places.map(|place| self.history[place].1.board())
    }

    /// Goes back to where `turns` turns had been played, if that is in the past.
    pub fn revisit(&mut self, turns: usize) {
        self.now = self.after_turns(turns).unwrap_or(self.now).min(self.now);
    }

    /// The present drawing with the next curve that was played, if that has been undone.
    pub fn with_next_curve(&self) -> Option<Drawing> {
        let mut drawing = self.drawing().clone();
        for (deed, then) in &self.history[self.now + 1..] {
            if let Deed::Curve(curve) = deed {
                let outside = Some(then.inside_of_latest().opposite());
                return Some(drawing.with_routed(drawing.route(curve, outside).ok()?));
            }
            if matches!(deed, Deed::Spot) {
                drawing.add_spot(None);
            }
        }
        None
    }

    /// The game so far.
    pub fn record(&self) -> Record {
        let played = &self.history[..=self.now];
        let moves = (1..played.len()).filter_map(|index| {
            let (Deed::Curve(curve), drawn) = &played[index] else {
                return None;
            };
            let made = match played.get(index + 1) {
                Some((Deed::Spot, _)) => Made::Spot(drawn.board().next_number()),
                None if drawn.board().pending().is_some() => Made::Pending,
                _ => Made::Bare,
            };
            let (board, inside) = (played[index - 1].1.board(), Some(drawn.inside_of_latest()));
            Some(Played {
                board,
                curve,
                made,
                inside,
            })
        });
        let mut record = Record::new(self.board().rules(), self.start.clone());
        record.adds_first = matches!(played.get(1), Some((Deed::Spot, _)));
        record.write(moves);
        record.winner = self.board().winner();
        record
    }
}
