//! A record with the value after each move.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};
use sprouts_board::record::{Readings, RecordError, Start};
use sprouts_board::{Player, Record};
use sprouts_game::{Outcome, Position};

use super::Thinker;
use super::oracle::{Clock, Oracle};

/// What a move means matters more than its value, so its readings get at least this long.
const TIME_FOR_READINGS: Duration = Duration::from_millis(250);

/// With no time left a stored value can still be found, but a look at a wide position is slow.
const TIME_FOR_STORED_VALUES: Duration = Duration::from_millis(50);

/// A game, played through and judged.
#[derive(Clone, Debug, Serialize)]
pub struct Review {
    /// The variant's name.
    pub rules: &'static str,
    /// Whether the last player to move loses.
    pub misere: bool,
    /// The number of spots at the start, unless the game began with a position.
    pub spots: Option<usize>,
    /// The position before the first move.
    pub start: Value,
    /// The moves that could be played.
    pub moves: Vec<ReviewedMove>,
    /// False if the readings of the moves were too many, so that more moves may be ambiguous.
    pub all_readings_tried: bool,
    /// The first that could not.
    pub illegal: Option<Halt>,
    /// Who won, if the game was played to its end.
    pub winner: Option<Player>,
    /// Who the record says won.
    pub recorded_winner: Option<Player>,
}

/// A position, and what is known of it.
#[derive(Clone, Debug, Serialize)]
pub struct Value {
    /// Its canonical text.
    pub position: String,
    /// The result for the player to move.
    #[serde(serialize_with = "outcome_or_unknown")]
    pub outcome: Option<Outcome>,
    /// Its nimber, if it has one and there was time.
    pub nimber: Option<u8>,
}

/// One move of a [`Review`].
#[derive(Clone, Debug, Serialize)]
pub struct ReviewedMove {
    /// Its place in the game, from 1.
    pub number: usize,
    /// Who made it.
    pub player: Player,
    /// As it is written.
    #[serde(rename = "move")]
    pub text: String,
    /// What it left to the other player.
    #[serde(flatten)]
    pub value: Value,
    /// Whether it turned a won position into a lost one, if that is known.
    pub threw_away_win: Option<bool>,
    /// If the move is ambiguous, each position that it can mean. The first is the one followed.
    pub readings: Vec<Reading>,
}

/// One meaning of an ambiguous move.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    /// A spelling whose conventional reading this is.
    #[serde(rename = "move")]
    pub text: String,
    /// The position that it leaves.
    pub position: String,
}

/// An illegal move.
#[derive(Clone, Debug, Serialize)]
pub struct Halt {
    /// Its place in the game, from 1.
    pub number: usize,
    /// As it is written.
    #[serde(rename = "move")]
    pub text: String,
    /// Why it cannot be played.
    pub reason: String,
}

fn outcome_or_unknown<S: Serializer>(outcome: &Option<Outcome>, to: S) -> Result<S::Ok, S::Error> {
    match outcome {
        Some(outcome) => to.collect_str(outcome),
        None => to.serialize_str("unknown"),
    }
}

impl Thinker {
    /// Plays through a record, and finds as many of its values as `time` allows. The search also
    /// gives up while `is_short_of_memory`.
    pub fn review(
        &self,
        record: &Record,
        time: Duration,
        is_short_of_memory: impl Fn() -> bool + Send + 'static,
    ) -> Result<Review, RecordError> {
        let (started, followed) = (Instant::now(), record.follow()?);
        let is_time_up = || started.elapsed() > TIME_FOR_READINGS.max(time / 2);
        let readings = record.readings(&followed, &is_time_up);
        let handed_over = followed.steps.iter().map(|step| step.handed_over());
        let boards = std::iter::once(&followed.start).chain(handed_over);
        let positions: Vec<Position> = boards.map(|board| board.canonical()).collect();
        let asked = positions.clone();
        let time = time.saturating_sub(started.elapsed());
        let values = self.ask(record.rules, time, move |oracle, clock| {
            let interrupted = &is_short_of_memory;
            values(
                oracle,
                &asked,
                Clock {
                    interrupted,
                    ..clock
                },
            )
        });
        let values = values.unwrap_or_else(|| positions.iter().map(Value::unknown).collect());
        let played = followed.steps.len();
        Ok(Review {
            rules: record.rules.variant.name(),
            misere: record.rules.misere,
            spots: match record.start {
                Start::Spots(spots) => Some(spots),
                Start::Position(_) => None,
            },
            start: values[0].clone(),
            all_readings_tried: readings.are_complete,
            moves: moves(record, readings, &values),
            illegal: followed.stop.as_ref().map(|stop| Halt {
                number: played + 1,
                text: record.moves[played].to_string(),
                reason: stop.to_string(),
            }),
            winner: followed
                .before(played)
                .winner()
                .filter(|_| followed.stop.is_none()),
            recorded_winner: record.winner,
        })
    }
}

impl Value {
    fn unknown(position: &Position) -> Self {
        Self {
            position: position.to_string(),
            outcome: None,
            nimber: None,
        }
    }
}

/// Works back from the end, where values are cheap and help with the earlier ones. Outcomes come
/// before nimbers, since they say who erred.
fn values(oracle: &mut Oracle, positions: &[Position], clock: Clock) -> Vec<Value> {
    let mut values: Vec<Value> = positions.iter().map(Value::unknown).collect();
    let cutoff = clock.deadline.max(Instant::now()) + TIME_FOR_STORED_VALUES;
    for (value, position) in values.iter_mut().zip(positions).rev() {
        value.outcome = oracle.outcome(position, clock);
        if Instant::now() > cutoff {
            return values;
        }
    }
    for (value, position) in values.iter_mut().zip(positions).rev() {
        let nimber = value.outcome.and_then(|_| oracle.nimber(position, clock));
        value.nimber = nimber.map(|nimber| nimber.0);
    }
    values
}

fn moves(record: &Record, readings: Readings, values: &[Value]) -> Vec<ReviewedMove> {
    let readings = readings.by_move.into_iter().enumerate();
    let reviewed = readings.map(|(index, readings)| {
        let readings = readings.into_iter().map(|(written, board)| Reading {
            text: written.to_string(),
            position: board.canonical().to_string(),
        });
        ReviewedMove {
            number: index + 1,
            player: [Player::First, Player::Second][index % 2],
            text: record.moves[index].to_string(),
            value: values[index + 1].clone(),
            threw_away_win: match (values[index].outcome, values[index + 1].outcome) {
                (Some(Outcome::Loss), _) | (_, Some(Outcome::Loss)) => Some(false),
                (Some(Outcome::Win), Some(Outcome::Win)) => Some(true),
                _ => None,
            },
            readings: readings.collect(),
        }
    });
    reviewed.collect()
}
