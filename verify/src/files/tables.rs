//! The three tables of outcomes: that they say the same, and what a row claims.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde_json::Value;

use crate::error::{Error, Result, quoted, require};
use crate::position::notation::{isolated_spots, number};
use crate::proof::line::Claim;

/// The columns that every table has.
const STATED: [&str; 5] = ["rules", "misere", "n", "outcome", "nimber"];

/// One row of a table of outcomes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row(BTreeMap<String, String>);

impl Row {
    /// The text in a column, which is empty if there is none.
    pub fn get(&self, column: &str) -> &str {
        self.0.get(column).map_or("", String::as_str)
    }

    fn new<'a>(
        columns: impl IntoIterator<Item = &'a str>,
        cells: impl IntoIterator<Item = String>,
    ) -> Result<Self> {
        let mut row = BTreeMap::new();
        for (column, cell) in columns.into_iter().zip(cells) {
            let cell = match cell.strip_suffix('!') {
                Some(position) if column == "position" && !position.is_empty() => position.into(),
                _ => cell,
            };
            require!(
                row.insert(column.into(), cell).is_none(),
                "two columns are called {}",
                quoted(column)
            );
        }
        for column in STATED {
            require!(row.contains_key(column), "a row has no column `{column}`");
        }
        Ok(Self(row))
    }

    /// The `rules` line that its certificate must have.
    fn rules_line(&self) -> Result<String> {
        let play = match self.get("misere") {
            "true" => "misere",
            "false" => "normal",
            _ => return Err(Error::rejected("`misere` is neither `true` nor `false`")),
        };
        Ok(match self.get("max_degree") {
            "" | "3" => format!("{} {play}", self.get("rules")),
            degree => format!("{} {play} max-degree {degree}", self.get("rules")),
        })
    }

    /// Fails unless all that the row says follows from this claim under these rules.
    pub(super) fn require_follows_from(&self, rules: &str, claim: &Claim) -> Result {
        require!(
            self.rules_line()? == rules,
            "its certificate is for the rules `{rules}`"
        );
        let (n, position) = (self.get("n"), self.get("position"));
        let is_start =
            number(n.as_bytes()).is_ok_and(|n| starting_spots(&claim.position) == Some(n));
        let is_subject = match (n, position) {
            ("", _) => position == claim.position,
            (_, "") => is_start,
            _ => is_start && position == claim.position,
        };
        let outcome = match (claim.is, claim.value) {
            (true, 0) => Some("loss"),
            (true, _) | (false, 0) => Some("win"),
            (false, _) => None,
        };
        let has_nimber = claim.is && self.get("misere") == "false";
        let nimber = self.get("nimber");
        require!(
            is_subject
                && Some(self.get("outcome")) == outcome
                && (nimber.is_empty() || (has_nimber && nimber == claim.value.to_string())),
            "its certificate proves {}, which is not what the row says",
            quoted(&claim.to_string())
        );
        require!(self.get("verified") == "true", "`verified` is not `true`");
        Ok(())
    }
}

impl Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rules = self
            .rules_line()
            .unwrap_or_else(|_| self.get("rules").into());
        let text = match self.get("n") {
            "" => format!("{rules}, position {}", quoted(self.get("position"))),
            n => format!("{rules}, n = {n}"),
        };
        out.write_str(&text.replace(char::is_control, "?"))
    }
}

/// How many spots a position has, if it is a starting position.
fn starting_spots(position: &str) -> Option<usize> {
    if position == "!" {
        return Some(0);
    }
    let count = |boundary: &str| isolated_spots(boundary.as_bytes()).ok()?;
    position.split('.').map(count).sum()
}

pub(super) fn read_csv(text: &str) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let columns = reader.headers().map_err(Error::rejected)?.clone();
    require!(
        columns.iter().any(|column| column == "certificate"),
        "there is no column `certificate`"
    );
    let read = |record: csv::Result<csv::StringRecord>| {
        Row::new(
            &columns,
            record.map_err(Error::rejected)?.iter().map(String::from),
        )
    };
    reader.records().map(read).collect()
}

pub(super) fn read_json(text: &str) -> Result<Vec<Row>> {
    let objects: Vec<BTreeMap<String, Value>> =
        serde_json::from_str(text).map_err(Error::rejected)?;
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let read = |object: &BTreeMap<String, Value>| {
        Row::new(object.keys().map(String::as_str), object.values().map(cell))
    };
    objects.iter().map(read).collect()
}

/// The rows of all the pipe tables in a page.
pub(super) fn read_markdown(text: &str) -> Result<Vec<Row>> {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut rows = Vec::new();
    for table in lines.split(|line| !line.contains('|')) {
        // Prose may hold a bar too, but has no rule of dashes under it.
        let is_rule = |line: &&str| line.chars().all(|c| "|-: ".contains(c));
        let Some(rule) = table.iter().skip(1).position(is_rule) else {
            continue;
        };
        let columns = markdown_cells(table[rule]);
        for line in &table[rule + 2..] {
            rows.push(Row::new(
                columns.iter().map(String::as_str),
                markdown_cells(line),
            )?);
        }
    }
    Ok(rows)
}

fn markdown_cells(line: &str) -> Vec<String> {
    let line = line.replace("\\|", "\0").replace('`', "");
    let line = line.strip_prefix('|').unwrap_or(&line);
    line.split_terminator('|')
        .map(|cell| cell.trim().replace('\0', "|"))
        .collect()
}

/// Fails unless a copy of the table has the same rows, and agrees in every column that it shares.
pub(super) fn require_agreement(rows: &[Row], copy: &[Row]) -> Result {
    require!(
        rows.len() == copy.len(),
        "it has {} rows, and outcomes.csv has {}",
        copy.len(),
        rows.len()
    );
    for (row, copy) in rows.iter().zip(copy) {
        for (column, cell) in &copy.0 {
            let original = row.0.get(column).map(String::as_str);
            // These two say what a row is about, so a copy may not add them.
            let original = original.or(["position", "max_degree"]
                .contains(&column.as_str())
                .then_some(""));
            require!(
                original.is_none_or(|original| same_cell(column, original, cell)),
                "{row}: its `{column}` is {}, but outcomes.csv has {}",
                quoted(cell),
                quoted(row.get(column))
            );
        }
    }
    Ok(())
}

/// Equal text, or one measurement written in two ways, as `1` and `1.0`.
fn same_cell(column: &str, a: &str, b: &str) -> bool {
    let as_number = |cell: &str| cell.parse::<f64>().ok();
    let is_measured = !STATED.contains(&column) && column != "position";
    a == b || (is_measured && as_number(a).is_some_and(|a| Some(a) == as_number(b)))
}
