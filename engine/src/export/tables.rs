//! The table of outcomes, in its three forms.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sprouts_game::Rules;

use super::certificates::FOLDER;
use crate::status::hex;
use crate::{Status, Target};

const COLUMNS: [&str; 16] = [
    "rules",
    "misere",
    "n",
    "position",
    "outcome",
    "nimber",
    "verified",
    "certificate",
    "sha256",
    "max_degree",
    "cpu_seconds",
    "search_seconds",
    "work",
    "proof_nimbers",
    "certificate_bytes",
    "certificate_included",
];

/// A form of the table of outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// `outcomes.csv`.
    Csv,
    /// `outcomes.json`.
    Json,
    /// `outcomes.md`.
    Markdown,
}

/// One verified result. Its fields are in the order of `COLUMNS`.
#[derive(Clone, Deserialize, Serialize)]
pub struct Row {
    /// A row of an earlier export has none.
    #[serde(skip)]
    pub target: Option<u64>,
    #[serde(skip)]
    pub rule_set: Rules,
    rules: String,
    misere: bool,
    n: Option<u32>,
    position: Option<String>,
    outcome: String,
    pub nimber: Option<u32>,
    verified: bool,
    pub certificate: Option<String>,
    pub sha256: Option<String>,
    max_degree: u8,
    pub cpu_seconds: f64,
    search_seconds: f64,
    pub work: u64,
    pub proof_nimbers: Option<u64>,
    pub certificate_bytes: Option<u64>,
    pub certificate_included: Option<bool>,
}

/// One row for each verified position, in order of subject. If both its outcome and its nimber were
/// asked for, the row has the nimber's certificate and the cost of both.
pub fn verified_rows(status: &Status) -> Vec<Row> {
    let mut by_position = BTreeMap::<_, Vec<&Target>>::new();
    for target in &status.targets {
        by_position
            .entry((target.rules, &target.position, target.n))
            .or_default()
            .push(target);
    }
    by_position
        .values()
        .filter_map(|targets| Row::new(targets))
        .collect()
}

impl Row {
    fn new(targets: &[&Target]) -> Option<Self> {
        let best = targets
            .iter()
            .filter(|target| target.verified)
            .max_by_key(|target| target.nimber)?;
        let total = |seconds: fn(&Target) -> f64| {
            (targets.iter().map(|target| seconds(target)).sum::<f64>() * 1e3).round() / 1e3
        };
        Some(Self {
            target: Some(best.id),
            rule_set: best.rules,
            rules: best.rules.variant.name().into(),
            misere: best.rules.misere,
            n: best.n,
            position: best.position.clone(),
            outcome: best.answer().outcome_word().into(),
            nimber: best.nimber,
            verified: true,
            certificate: None,
            sha256: None,
            max_degree: best.rules.max_degree,
            cpu_seconds: total(|target| target.cpu_seconds),
            search_seconds: total(|target| target.search_seconds),
            work: targets.iter().map(|target| target.work).sum(),
            proof_nimbers: None,
            certificate_bytes: None,
            certificate_included: None,
        })
    }

    /// The rows of an `outcomes.json`.
    pub fn read_all(json: &str) -> Result<Vec<Self>, Box<dyn std::error::Error>> {
        let mut rows: Vec<Self> = serde_json::from_str(json)?;
        for row in &mut rows {
            row.rule_set =
                Rules::new(row.rules.parse()?, row.misere).with_max_degree(row.max_degree)?;
            // The table may name any path, and only an export's own are used.
            row.certificate = Some(row.certificate_name());
        }
        Ok(rows)
    }

    /// What it is about.
    pub fn subject(&self) -> (Rules, &Option<String>, Option<u32>) {
        (self.rule_set, &self.position, self.n)
    }

    /// Whether two rows about one subject cannot both be true.
    pub fn contradicts(&self, other: &Self) -> bool {
        self.outcome != other.outcome || self.nimber.zip(other.nimber).is_some_and(|(a, b)| a != b)
    }

    pub fn is_left_out(&self) -> bool {
        self.certificate_included == Some(false)
    }

    /// The command that proves it from nothing.
    pub fn command(&self) -> String {
        let mut command = match (self.n, &self.position) {
            (Some(n), _) => format!("sprouts solve {n}"),
            (None, position) => format!(
                "sprouts solve --position '{}'",
                position.as_deref().unwrap_or_default()
            ),
        };
        let normal = Rules::NORMAL;
        if self.rule_set.variant != normal.variant {
            command += &format!(" --rules {}", self.rules);
        }
        if self.max_degree != normal.max_degree {
            command += &format!(" --max-degree {}", self.max_degree);
        }
        if self.misere {
            command += " --misere";
        }
        if self.nimber.is_some_and(|nimber| nimber > 0) {
            command += " --nimber";
        }
        command
    }

    /// Where its certificate lies in the folder.
    pub fn certificate_name(&self) -> String {
        format!("{FOLDER}/{}.cert.zst", self.file_stem())
    }

    fn file_stem(&self) -> String {
        let rules = self
            .rule_set
            .to_string()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        match (self.n, &self.position) {
            (Some(n), _) => format!("{rules}-{n:03}"),
            (None, position) => format!(
                "{rules}-position-{}",
                hex(&Sha256::digest(position.as_deref().unwrap_or_default())[..10])
            ),
        }
    }
}

impl TableFormat {
    /// The name of its file in an export.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Csv => "outcomes.csv",
            Self::Json => "outcomes.json",
            Self::Markdown => "outcomes.md",
        }
    }

    pub(super) fn render(self, rows: &[Row]) -> String {
        let written = match self {
            Self::Csv => csv(rows),
            Self::Json => serde_json::to_string_pretty(rows)
                .map(|json| json + "\n")
                .map_err(Into::into),
            Self::Markdown => markdown(rows),
        };
        written.expect("plain rows can be written to memory")
    }
}

type Written = Result<String, Box<dyn std::error::Error>>;

fn csv(rows: &[Row]) -> Written {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(Vec::new());
    writer.write_record(COLUMNS)?;
    for row in rows {
        let position = row.position.as_deref().map(spreadsheet_text);
        writer.serialize(Row {
            position,
            ..row.clone()
        })?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet would take `22` for a number and `1.2.2` for a date. The older spelling's final `!`
/// makes such a cell text, and leaves it the same position for any program that reads it.
fn spreadsheet_text(position: &str) -> String {
    match position.chars().all(|c| c.is_ascii_digit() || c == '.') {
        true => format!("{position}!"),
        false => position.into(),
    }
}

fn markdown(rows: &[Row]) -> Written {
    let shown = |column: &&str| match *column {
        "position" => rows.iter().any(|row| row.position.is_some()),
        "max_degree" => rows
            .iter()
            .any(|row| row.max_degree != Rules::NORMAL.max_degree),
        "certificate_included" => rows.iter().any(Row::is_left_out),
        other => ![
            "verified",
            "certificate",
            "sha256",
            "search_seconds",
            "work",
        ]
        .contains(&other),
    };
    let columns: Vec<_> = COLUMNS.into_iter().filter(shown).collect();
    let mut text = String::from(
        "# Verified outcomes\n\nOutcomes are for the player to move. `sprouts-verify` checks this folder.\n\n",
    );
    writeln!(
        text,
        "| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    )?;
    for row in rows {
        let fields = serde_json::to_value(row)?;
        let cell = |column: &&str| match &fields[column] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(position) if *column == "position" => {
                format!("`{}`", position.replace('|', "\\|"))
            }
            serde_json::Value::String(word) => word.clone(),
            other => other.to_string(),
        };
        writeln!(
            text,
            "| {} |",
            columns.iter().map(cell).collect::<Vec<_>>().join(" | ")
        )?;
    }
    Ok(text)
}
