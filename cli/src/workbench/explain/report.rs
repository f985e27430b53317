//! An explanation in words, and as JSON.

use serde::Serialize;
use sprouts_engine::analysis::{Choice, Explanation};
use sprouts_engine::{Answer, Outcome, Position, Rules};

use crate::solving::run::{Fields, in_words as value_in_words};

pub fn in_words(explanation: &Explanation) -> String {
    let Explanation {
        position,
        answer,
        lands,
        options,
        ..
    } = explanation;
    let mut lines = vec![format!("{position}  {}", value_in_words(*answer))];
    for (land, answer) in lands {
        lines.push(format!("  land {land}  {}", value_in_words(*answer)));
    }
    let nimbers: Option<Vec<_>> = lands
        .iter()
        .map(|(_, land)| Some(land.nimber?.to_string()))
        .collect();
    if let Some((nimbers, sum)) = nimbers.filter(|_| !lands.is_empty()).zip(answer.nimber) {
        lines.push(format!("  {} = {sum}", nimbers.join(" xor ")));
    }
    lines.push(summary(explanation));
    for Choice {
        step,
        answer,
        reply,
        ..
    } in options
    {
        lines.push(format!("  {}  {}", step.position, value_in_words(*answer)));
        let verdict = if answer.outcome == Some(Outcome::Loss) {
            "wins"
        } else {
            "move"
        };
        lines.push(format!("    {verdict}: {}", step.words));
        lines.extend(
            reply
                .iter()
                .map(|reply| format!("    reply: {}, leaving {}", reply.words, reply.position)),
        );
    }
    lines.join("\n")
}

fn summary(explanation: &Explanation) -> String {
    let count = |outcome| {
        explanation
            .options
            .iter()
            .filter(|o| o.answer.outcome == outcome)
            .count()
    };
    let (all, winning) = (explanation.options.len(), count(Some(Outcome::Loss)));
    let unknown = match count(None) {
        _ if all == 0 => return "No move is left.".into(),
        0 => String::new(),
        unknown => format!(", and {unknown} not known"),
    };
    format!("Options: {all}, with {winning} winning{unknown}. Their values are for the opponent.")
}

#[derive(Serialize)]
struct Report<'a> {
    position: String,
    input: &'a str,
    #[serde(flatten)]
    fields: Fields,
    lands: Vec<Value>,
    options: Vec<Alternative<'a>>,
}

#[derive(Serialize)]
struct Value {
    position: String,
    outcome: &'static str,
    nimber: Option<u8>,
    verified: bool,
}

#[derive(Serialize)]
struct Alternative<'a> {
    #[serde(flatten)]
    value: Value,
    #[serde(rename = "move")]
    words: &'a str,
    reply: Option<String>,
    reply_move: Option<&'a str>,
}

pub fn json<'a>(
    input: &'a str,
    rules: Rules,
    explanation: &'a Explanation,
) -> serde_json::Result<String> {
    let value = |position: &Position, answer: &Answer| Value {
        position: position.to_string(),
        outcome: answer.outcome_word(),
        nimber: answer.nimber.map(|nimber| nimber.0),
        verified: answer.verified,
    };
    let option = |choice: &'a Choice| Alternative {
        value: value(&choice.step.position, &choice.answer),
        words: &choice.step.words,
        reply: choice
            .reply
            .as_ref()
            .map(|reply| reply.position.to_string()),
        reply_move: choice.reply.as_ref().map(|reply| reply.words.as_str()),
    };
    serde_json::to_string(&Report {
        position: explanation.position.to_string(),
        input,
        fields: Fields::new(rules, explanation.answer),
        lands: explanation
            .lands
            .iter()
            .map(|(land, answer)| value(land, answer))
            .collect(),
        options: explanation.options.iter().map(option).collect(),
    })
}
