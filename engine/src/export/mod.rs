//! Writing verified results as a folder that a stranger can check.
//!
//! Everything is first written to a hidden folder inside the destination, and checked there.
//! Only then are the files renamed into place, the manifest last.

mod abridge;
mod certificates;
mod destination;
mod earlier;
mod nimbers;
mod options;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use sprouts_game::Rules;
use sprouts_proto::Nothing;
use sprouts_verify::{FolderReport, Options, check_folder};

use self::certificates::Certificates;
use self::destination::{Destination, MANIFEST, digest};
use self::earlier::Earlier;
pub use self::options::ExportOptions;
pub use self::tables::TableFormat;
use self::tables::{Row, verified_rows};
use crate::{Engine, Error, Result, Status};

const TABLES: [&str; 4] = [
    "outcomes.csv",
    "outcomes.json",
    "outcomes.md",
    nimbers::FILE,
];

/// What an export wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The rows of its tables.
    pub rows: usize,
    /// How many of their certificates were left out.
    pub left_out: usize,
    /// The lines of `nimbers.spr`.
    pub nimbers: usize,
}

impl Engine {
    /// Adds every verified target's row and proof to a folder, and checks all that it then holds.
    /// If that check fails, nothing is written and the coordinator looks for the cause.
    pub fn export(&self, folder: &Path) -> Result<Exported> {
        self.write_folder(folder, &ExportOptions::default())
            .map_err(|error| cannot_write(folder, error))
    }

    /// As [`export`](Self::export), with settings. `None` means that it was stopped, and that the
    /// folder is as it was.
    pub fn export_with(&self, folder: &Path, options: &ExportOptions) -> Result<Option<Exported>> {
        match self.write_folder(folder, options) {
            Ok(exported) => Ok(Some(exported)),
            Err(_) if options.check.is_stopped() => Ok(None),
            Err(error) => Err(cannot_write(folder, error)),
        }
    }

    /// One of an export's tables, without the columns about certificates filled in.
    pub fn table(&self, format: TableFormat) -> Result<String> {
        Ok(format.render(&verified_rows(&self.status(Rules::NORMAL)?)))
    }

    /// A verified target's certificate, compressed with zstd.
    pub fn certificate(&self, target: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let written = certificates::write(self, target, &mut bytes, |id, out| {
            out.write_all(&certificates::stored_text(self, id)?)
        });
        written.map_err(|error| {
            error
                .downcast()
                .unwrap_or_else(|error| Error::Failed(error.to_string()))
        })?;
        Ok(bytes)
    }

    /// The engine's own errors travel inside the I/O error.
    fn write_folder(&self, folder: &Path, options: &ExportOptions) -> io::Result<Exported> {
        let destination = Destination::open(folder)?;
        for name in TABLES {
            destination.require_ours(name)?;
        }
        let mut earlier = Earlier::read(&destination, !options.replaces_costs)?;
        let status = self.status(Rules::NORMAL).map_err(io::Error::other)?;
        let mut rows = verified_rows(&status);
        let staged = destination.stage()?;
        let staging = staged.path();
        fs::create_dir(staging.join(certificates::FOLDER))?;
        let mut verdicts = earlier.add_to(&mut rows, folder, staging)?;
        let mut certificates = Certificates::new(self, staging, &options.check)?;
        rows.iter_mut().try_for_each(|row| certificates.add(row))?;
        drop(certificates);
        let has_gaps = !verdicts.is_empty();
        let mut nimbers = self.write_tables(staging, &rows, &status)?;
        let whole = self
            .check(staging, options.check.clone().allow_missing(has_gaps))
            .map_err(io::Error::other)?;
        if abridge::keep_smallest(&mut rows, options.max_size.unwrap_or(u64::MAX), staging)? {
            verdicts.splice(..0, whole.text().lines().take(1).map(String::from));
            abridge::write_note(&rows, &verdicts, staging)?;
            let all = fs::read_to_string(staging.join(nimbers::FILE))?;
            abridge::write_nimbers(&[&all, &earlier.nimbers], staging)?;
            nimbers = self.write_tables(staging, &rows, &status)?;
            self.check(staging, options.check.clone().allow_missing(true))
                .map_err(io::Error::other)?;
        }
        destination.publish(staged)?;
        Ok(Exported {
            rows: rows.len(),
            left_out: rows.iter().filter(|row| row.is_left_out()).count(),
            nimbers,
        })
    }

    /// Writes all but the certificates. Returns how many lines `nimbers.spr` has.
    fn write_tables(&self, staging: &Path, rows: &[Row], status: &Status) -> io::Result<usize> {
        let nimbers = nimbers::write(self, rows, staging)?;
        for format in [TableFormat::Csv, TableFormat::Json, TableFormat::Markdown] {
            fs::write(staging.join(format.file_name()), format.render(rows))?;
        }
        fs::write(staging.join(MANIFEST), manifest(staging, rows, status)?)?;
        Ok(nimbers)
    }

    fn check(&self, staging: &Path, options: Options) -> Result<FolderReport> {
        match check_folder(staging, &options) {
            Ok(report) => Ok(report),
            Err(error) if error.is_rejection() => {
                self.client.recheck(Nothing {})?;
                Err(Error::Rejected(format!(
                    "nothing was exported, and the coordinator is checking its proofs again: {error}"
                )))
            }
            Err(error) => Err(Error::Failed(format!(
                "nothing was exported, because it could not be checked: {error}"
            ))),
        }
    }
}

fn cannot_write(folder: &Path, error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| {
        Error::Failed(format!("cannot write to {}: {error}", folder.display()))
    })
}

fn refuse(why: String) -> io::Error {
    io::Error::other(Error::Invalid(format!("nothing was exported: {why}")))
}

fn manifest(staging: &Path, rows: &[Row], status: &Status) -> io::Result<String> {
    let mut files: BTreeMap<_, _> = rows
        .iter()
        .filter(|row| !row.is_left_out())
        .filter_map(|row| row.certificate.clone().zip(row.sha256.clone()))
        .collect();
    let extras = abridge::FILES
        .into_iter()
        .filter(|name| staging.join(name).exists());
    for name in TABLES.into_iter().chain(extras) {
        files.insert(name.into(), digest(&staging.join(name))?);
    }
    let carried = || rows.iter().filter(|row| row.target.is_none());
    let manifest = serde_json::json!({
        "format": "sprouts-export 1",
        "program": concat!("sprouts ", env!("CARGO_PKG_VERSION")),
        "certificate_format": 1,
        "key_version": sprouts_search::KEY_VERSION,
        "created": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        "core_hours": (status.cpu_seconds + carried().map(|row| row.cpu_seconds).sum::<f64>()) / 3600.0,
        "work": carried().fold(status.work, |work, row| work.saturating_add(row.work)),
        "rows": rows.len(),
        "files": files,
    });
    Ok(format!("{manifest:#}\n"))
}
