//! Carrying over the rows of an earlier export, which may have come from another database.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::abridge::{NIMBERS, NOTE};
use super::destination::Destination;
use super::refuse;
use super::tables::{Row, TableFormat};

/// What a folder's export holds.
#[derive(Default)]
pub struct Earlier {
    rows: Vec<Row>,
    /// What the checker said before its certificates were left out.
    verdicts: Vec<String>,
    /// The nimbers that it had until then, as a `.spr` text.
    pub nimbers: String,
    /// Whether a row stays when the database has one that says just as much.
    wins_ties: bool,
}

impl Earlier {
    /// A folder with no export holds nothing.
    pub fn read(folder: &Destination, wins_ties: bool) -> io::Result<Self> {
        if !folder.has_export() {
            return Ok(Self::default());
        }
        let path = folder.path(TableFormat::Json.file_name());
        let table = fs::read_to_string(&path)
            .map_err(|why| refuse(format!("{}: {why}", path.display())))?;
        let rows = Row::read_all(table.trim_start_matches('\u{feff}'))
            .map_err(|why| refuse(format!("{}: {why}", path.display())))?;
        let note = fs::read_to_string(folder.path(NOTE)).unwrap_or_default();
        let verdicts = note.lines().filter(|line| line.starts_with("verified: "));
        let nimbers = match fs::File::open(folder.path(NIMBERS)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            file => file
                .and_then(zstd::Decoder::new)
                .and_then(io::read_to_string),
        };
        Ok(Self {
            rows,
            nimbers: nimbers.map_err(|error| refuse(format!("{NIMBERS}: {error}")))?,
            verdicts: verdicts.map(String::from).collect(),
            wins_ties,
        })
    }

    /// Adds the rows that `rows` do not replace, and copies their certificates to `staging`.
    /// Returns the verdicts that those without a certificate rest on.
    pub fn add_to(
        &mut self,
        rows: &mut Vec<Row>,
        folder: &Path,
        staging: &Path,
    ) -> io::Result<Vec<String>> {
        for old in self.rows.drain(..) {
            match rows.binary_search_by(|row| row.subject().cmp(&old.subject())) {
                Ok(at) if rows[at].contradicts(&old) => {
                    let command = old.command();
                    return Err(refuse(format!(
                        "the folder and the database disagree about `{command}`"
                    )));
                }
                Ok(at) if rows[at].nimber > old.nimber => {}
                Ok(at) if rows[at].nimber == old.nimber && old.is_left_out() => {}
                Ok(at) if rows[at].nimber == old.nimber && !self.wins_ties => {}
                Ok(at) => rows[at] = old,
                Err(at) => rows.insert(at, old),
            }
        }
        let mut verdicts = Vec::new();
        for row in rows.iter().filter(|row| row.target.is_none()) {
            let name = row.certificate_name();
            if !row.is_left_out() {
                fs::copy(folder.join(&name), staging.join(&name))
                    .map_err(|error| refuse(format!("{name}: {error}")))?;
            } else if self.verdicts.is_empty() {
                return Err(refuse(format!(
                    "{name} is left out, and {NOTE} has no verdict"
                )));
            } else {
                verdicts.clone_from(&self.verdicts);
            }
        }
        Ok(verdicts)
    }
}
