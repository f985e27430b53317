//! Looking values up in an export's table, and in a file of nimbers.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;
use sprouts_files::Lines;
use sprouts_game::{Nimber, Outcome, Position, Rules};

use super::{Known, subject};
use crate::export::NimberFile;
use crate::{Answer, Error, Result};

pub const TABLE: &str = "outcomes.json";
/// The most that unpacking a file of nimbers may hold.
const WINDOW_BYTES: usize = 128 << 20;

#[derive(Deserialize)]
struct Row {
    rules: String,
    misere: bool,
    max_degree: u8,
    surface: Option<String>,
    n: Option<u16>,
    position: Option<String>,
    outcome: String,
    nimber: Option<u8>,
    verified: bool,
}

fn unreadable(path: &Path, why: impl Display) -> Error {
    Error::Invalid(format!("cannot read {}: {why}", path.display()))
}

pub fn read_table(folder: &Path, known: &mut Known) -> Result<()> {
    let (path, rules) = (folder.join(TABLE), known.rules);
    let file = File::open(&path).map_err(|error| unreadable(&path, error))?;
    let rows: Vec<Row> =
        serde_json::from_reader(BufReader::new(file)).map_err(|error| unreadable(&path, error))?;
    let wanted = (rules.variant.name(), rules.misere, rules.max_degree);
    for row in rows
        .iter()
        .filter(|row| (&*row.rules, row.misere, row.max_degree) == wanted)
    {
        let surface = row.surface.as_deref().unwrap_or("sphere").parse();
        let surface = surface.map_err(|error| unreadable(&path, error))?;
        let asked = Rules { surface, ..rules };
        if asked.shared() != rules {
            continue;
        }
        let text = row.position.as_deref().unwrap_or_default();
        let position = subject(asked, row.n.unwrap_or(0), text);
        let position = position
            .ok_or_else(|| unreadable(&path, format_args!("{text:?} is not a position")))?;
        let answer = Answer {
            least_nimber: None,
            outcome: [Outcome::Win, Outcome::Loss]
                .into_iter()
                .find(|outcome| outcome.to_string() == row.outcome),
            nimber: row.nimber.map(Nimber),
            verified: row.verified,
        };
        known.add(position, answer);
    }
    Ok(())
}

/// An export's own nimbers are those that its certificates prove. Any other file's are claims.
pub fn read_nimbers(source: &Path, wanted: &[Position], known: &mut Known) -> Result<()> {
    let is_export = source.is_dir();
    if is_export && known.rules != Rules::NORMAL {
        return Ok(());
    }
    let compressed = source.join(NimberFile::Compressed.name());
    let path = match is_export {
        true if compressed.exists() => compressed,
        true => source.join(NimberFile::Plain.name()),
        false => source.into(),
    };
    let file = File::open(&path).map_err(|error| unreadable(&path, error))?;
    // The canonical form is dear, and this much of it is not.
    let outline = |position: &Position| {
        let regions = position.lands.iter().map(|land| land.regions.len());
        (position.lives(), regions.sum::<usize>())
    };
    let outlines: HashSet<_> = wanted.iter().map(outline).collect();
    let wanted: HashSet<_> = wanted.iter().collect();
    for claim in sprouts_files::claims(Lines::new(file, WINDOW_BYTES), Nimber(u8::MAX)) {
        let claim = claim.map_err(|fault| unreadable(&path, fault))?;
        if claim.rules == known.rules && outlines.contains(&outline(&claim.position)) {
            let land = claim.position.canonical();
            if wanted.contains(&land) {
                known.add(land.clone(), known.of_value(&land, claim.nimber, is_export));
            }
        }
    }
    Ok(())
}
