//! A snapshot as text. Positions are in the standard notation, so it outlasts a change of keys.

use std::fmt::Write;

use sprouts_files::Lines;
use sprouts_game::{MAX_SPOTS, Nimber, Position, Rules};
use sprouts_proto::Spent;
use sprouts_search::{fact_of, key_text};

use super::Unfinished;
use super::item::{Item, Said};
use crate::query::Query;

const FORMAT: &str = "sprouts-progress";
const VERSION: &str = "1";
/// Far more than a snapshot of any sensible size has.
const MAX_LINES: usize = 20_000_000;

pub fn write(targets: &[Unfinished], items: &[Item]) -> String {
    let mut text = format!("{FORMAT} {VERSION}\n");
    let mut rule_sets: Vec<_> = targets
        .iter()
        .flat_map(|target| [target.rules, target.rules.shared()])
        .collect();
    rule_sets.sort_unstable();
    rule_sets.dedup();
    for rules in rule_sets {
        _ = writeln!(text, "rules {rules}");
        for Unfinished { query, spent, .. } in targets.iter().filter(|it| it.rules == rules) {
            let asked = if query.question.nimber {
                "nimber"
            } else {
                "outcome"
            };
            _ = match query.position() {
                Some(position) => writeln!(text, "position {position} {asked}"),
                None => writeln!(text, "start {} {asked}", query.question.spots),
            };
            _ = writeln!(text, "spent {} {}", spent.work, spent.cpu_micros);
        }
        // Sorted lines share their beginnings, and so compress to about half.
        let mut lines: Vec<_> = items
            .iter()
            .filter(|it| it.rules == rules)
            .filter_map(line_of)
            .collect();
        lines.sort_unstable();
        text.extend(lines);
    }
    text + "end\n"
}

fn line_of(item: &Item) -> Option<String> {
    let (land, value) = (key_text(item.rules, &item.key).ok()?, item.value.0);
    Some(match item.said {
        Said::Is(cost) => format!("is {land} {value} {cost}\n"),
        Said::Not(cost) => format!("not {land} {value} {cost}\n"),
        Said::Open(work, [proof, disproof]) => {
            format!("open {land} {value} {work} {proof:.2e} {disproof:.2e}\n")
        }
    })
}

/// Reads a whole snapshot, or says on which line and why it cannot.
pub fn read(mut lines: Lines) -> Result<(Vec<Unfinished>, Vec<Item>), String> {
    let (mut targets, mut items, mut rules, mut has_begun) = (Vec::new(), Vec::new(), None, false);
    while let Some(line) = lines.next_line() {
        let line = line.map_err(|fault| fault.to_string())?;
        let at = |why: String| format!("line {}: {why}", line.number);
        match (&line.text.split_whitespace().collect::<Vec<_>>()[..], rules) {
            _ if line.number > MAX_LINES => {
                return Err(format!("it has more than {MAX_LINES} lines"));
            }
            ([], _) => {}
            ([FORMAT, VERSION], _) if !has_begun => has_begun = true,
            ([FORMAT, version], _) if !has_begun => {
                return Err(format!(
                    "it is of format {version}; use the sprouts that wrote it"
                ));
            }
            _ if !has_begun => break,
            (["end"], _) => return ended(lines).map(|()| (targets, items)),
            (["rules", name @ ..], _) => rules = Some(rules_named(&name.join(" ")).map_err(at)?),
            (_, None) => return Err(at("a `rules` line must come first".into())),
            (
                [
                    kind @ ("start" | "position"),
                    what,
                    asked @ ("outcome" | "nimber"),
                ],
                Some(rules),
            ) => {
                let query = query_of(rules, kind, what).map_err(at)?;
                targets.push(Unfinished {
                    rules,
                    query: query.nimber(*asked == "nimber"),
                    spent: Spent::default(),
                });
            }
            (["spent", work, micros], _) => {
                let no_target = || at("a `start` or `position` line must come first".into());
                targets.last_mut().ok_or_else(no_target)?.spent = Spent {
                    work: number(work).map_err(at)?,
                    cpu_micros: number(micros).map_err(at)?,
                };
            }
            (words, Some(rules)) => items.extend(item_of(rules.shared(), words).map_err(at)?),
        }
    }
    Err(match has_begun {
        true => "it is cut short: its `end` line is missing".into(),
        false => "it is not a progress file; `sprouts snapshot` writes one".into(),
    })
}

fn ended(mut lines: Lines) -> Result<(), String> {
    while let Some(line) = lines.next_line() {
        let line = line.map_err(|fault| fault.to_string())?;
        if !line.text.trim().is_empty() {
            return Err(format!(
                "line {}: it goes on after `end`; name each file by itself",
                line.number
            ));
        }
    }
    Ok(())
}

fn rules_named(name: &str) -> Result<Rules, String> {
    let mut all = (0..=u16::MAX.into()).filter_map(Rules::from_code);
    all.find(|rules| rules.to_string() == name)
        .ok_or_else(|| format!("there are no rules {name:?}"))
}

fn query_of(rules: Rules, kind: &str, what: &str) -> Result<Query, String> {
    if kind == "position" {
        return Ok(Query::new(rules, position(rules, what)?).keep(true));
    }
    let spots = what
        .parse()
        .ok()
        .filter(|&it: &u16| usize::from(it) <= MAX_SPOTS);
    let spots =
        spots.ok_or_else(|| format!("{what:?} is not a number of spots up to {MAX_SPOTS}"))?;
    Ok(Query::start(rules, spots))
}

/// `None` if this version of the search has no use for the land.
fn item_of(rules: Rules, words: &[&str]) -> Result<Option<Item>, String> {
    let (land, value, said) = match *words {
        ["is", land, value, cost] => (land, value, Said::Is(number(cost)?)),
        ["not", land, value, cost] => (land, value, Said::Not(number(cost)?)),
        ["open", land, value, work, proof, disproof] => {
            let numbers = [number(proof)?, number(disproof)?];
            (land, value, Said::Open(number(work)?, numbers))
        }
        _ => {
            return Err(
                "it is not a `start`, `position`, `spent`, `is`, `not` or `open` line".into(),
            );
        }
    };
    let fact = fact_of(rules, &position(rules, land)?, Nimber(number(value)?));
    Ok(fact.map(|fact| Item {
        rules,
        key: fact.key,
        value: fact.nimber,
        said,
    }))
}

fn position(rules: Rules, text: &str) -> Result<Position, String> {
    Position::parse_abstract(text, rules).map_err(|error| error.to_string())
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, String> {
    word.parse()
        .map_err(|_| format!("{word:?} is not a number that fits here"))
}
