//! A reviewed game as a table for the terminal.

use sprouts_board::{Player, Record};
use sprouts_engine::Outcome;
use sprouts_engine::play::{Review, Value};

pub fn table(record: &Record, review: &Review) -> String {
    let head = Record {
        moves: Vec::new(),
        winner: None,
        ..record.clone()
    };
    let width = review
        .moves
        .iter()
        .map(|played| played.text.len())
        .fold(5, usize::max);
    let row = |number: &str, text: &str, mark: &str, value: &str, position: &str| {
        format!("{number:>4}  {text:width$} {mark:2}  {value:18}  {position}")
    };
    let (start, position) = (
        value_in_words(&review.start, Player::First),
        &review.start.position,
    );
    let mut rows = vec![
        printable(&head.to_string()),
        row("", "start", "", &start, position),
    ];
    for played in &review.moves {
        let mark = if played.threw_away_win == Some(true) {
            "??"
        } else {
            ""
        };
        let value = value_in_words(&played.value, played.player.opponent());
        let number = played.number.to_string();
        rows.push(row(
            &number,
            &played.text,
            mark,
            &value,
            &played.value.position,
        ));
        for (index, reading) in played.readings.iter().enumerate() {
            let lead = if index == 0 {
                "ambiguous; read as"
            } else {
                "but it could be"
            };
            rows.push(format!(
                "{:8}{lead:18} {}  {}",
                "", reading.text, reading.position
            ));
        }
    }
    if !review.all_readings_tried {
        rows.push("The readings were too many to try, so more moves may be ambiguous.".into());
    }
    rows.push(ending(review));
    rows.join("\n")
}

/// Players' names must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

fn numeral(player: Player) -> &'static str {
    match player {
        Player::First => "I",
        Player::Second => "II",
    }
}

fn value_in_words(value: &Value, mover: Player) -> String {
    let winner = match value.outcome {
        Some(Outcome::Win) => numeral(mover),
        Some(Outcome::Loss) => numeral(mover.opponent()),
        None => return "unknown".to_owned(),
    };
    match value.nimber {
        Some(nimber) => format!("{winner} wins, nimber {nimber}"),
        None => format!("{winner} wins"),
    }
}

fn ending(review: &Review) -> String {
    let slips = review
        .moves
        .iter()
        .any(|played| played.threw_away_win == Some(true));
    let legend = if slips { "?? threw away a win. " } else { "" };
    let winners = [review.winner, review.recorded_winner].map(|winner| winner.map(numeral));
    let end = match (&review.illegal, winners) {
        (Some(halt), _) => format!(
            "Move {}, {}, is illegal: {}.",
            halt.number, halt.text, halt.reason
        ),
        (_, [Some(real), Some(said)]) if real != said => {
            format!("No move is left: {real} has won, though the record says {said}.")
        }
        (_, [Some(real), _]) => format!("No move is left: {real} has won."),
        (_, [None, Some(said)]) => format!("The record gives the game to {said}, with moves left."),
        (_, [None, None]) => "The game is not finished.".to_owned(),
    };
    format!("{legend}{end}")
}
