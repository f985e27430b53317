//! Carrying over the rows of an earlier export, which may have come from another database.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};

use super::abridge::NIMBERS;
use super::destination::Destination;
use super::tables::{Row, Source, TableFormat};
use super::{certificates, refuse};

/// The rows of a folder's export and of the database together, in order of subject. A row that
/// both have keeps the folder's proof, and its costs too unless the database `replaces_costs`.
pub fn merged(folder: &Destination, new: Vec<Row>, replaces_costs: bool) -> io::Result<Vec<Row>> {
    let mut rows = BTreeMap::<_, Row>::new();
    for row in read_rows(folder)?.into_iter().chain(new) {
        let Some(old) = rows.get_mut(&row.subject()) else {
            rows.insert(row.subject(), row);
            continue;
        };
        if old.contradicts(&row) {
            let command = old.command();
            return Err(refuse(format!(
                "the folder and the database disagree about `{command}`"
            )));
        } else if row.nimber > old.nimber {
            *old = row;
        } else if row.nimber == old.nimber {
            if replaces_costs {
                old.take_costs(&row);
            }
            if !matches!(&old.source, Source::File(path) if path.exists()) {
                old.source = row.source;
            }
        }
    }
    let is_absent = |row: &&Row| matches!(&row.source, Source::File(path) if !path.exists());
    match rows.values().find(is_absent) {
        Some(row) => Err(refuse(format!(
            "the folder lacks {}, and the database has no proof for `{}`",
            row.certificate.as_deref().unwrap_or_default(),
            row.command()
        ))),
        None => Ok(rows.into_values().collect()),
    }
}

/// A folder with no export has none.
fn read_rows(folder: &Destination) -> io::Result<Vec<Row>> {
    if !folder.has_export() {
        return Ok(Vec::new());
    }
    let path = folder.path(TableFormat::Json.file_name());
    let bad = |why: &dyn std::fmt::Display| refuse(format!("{}: {why}", path.display()));
    let table = fs::read_to_string(&path).map_err(|why| bad(&why))?;
    let mut rows = Row::read_all(table.trim_start_matches('\u{feff}')).map_err(|why| bad(&why))?;
    for row in rows
        .iter_mut()
        .filter(|row| row.certificate_included != Some(false))
    {
        // The table may name any path, and only an export's own are used.
        let name = row.certificate.as_deref().filter(|name| folder.lists(name));
        let name = name.ok_or_else(|| bad(&"a row's certificate is not in the manifest"))?;
        row.source = Source::File(folder.path(name));
    }
    certificates::names(&rows)
        .iter()
        .try_for_each(|name| folder.require_ours(name))?;
    Ok(rows)
}

/// The nimbers of the proofs that the folder leaves out, as a `.spr` text.
pub fn left_out_nimbers(folder: &Destination) -> io::Result<String> {
    let nimbers = match fs::File::open(folder.path(NIMBERS)) {
        _ if !folder.lists(NIMBERS) => Ok(String::new()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        file => file
            .and_then(zstd::Decoder::new)
            .and_then(io::read_to_string),
    };
    nimbers.map_err(|error| refuse(format!("{NIMBERS}: {error}")))
}
