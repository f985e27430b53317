//! Writing verified results as a folder that a stranger can check.
//!
//! Everything is first written to a hidden folder inside the destination, and checked there.
//! Only then are the files renamed into place, the manifest last.

mod abridge;
mod certificates;
mod earlier;
mod nimbers;
mod tables;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use sprouts_game::Rules;
use sprouts_proto::Nothing;
use sprouts_verify::{FolderReport, Options, check_folder};

use self::certificates::Certificates;
use self::earlier::Earlier;
pub use self::tables::TableFormat;
use self::tables::{Row, verified_rows};
use crate::status::hex;
use crate::{Engine, Error, Result, Status};

const MANIFEST: &str = "manifest.json";
const STAGING_PREFIX: &str = ".partial-export-";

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
    /// Writes every verified target's row and certificate, and checks all that it wrote.
    /// If that check fails, nothing is written and the coordinator looks for the cause.
    pub fn export(&self, folder: &Path) -> Result<Exported> {
        self.export_within(folder, u64::MAX)
    }

    /// As [`export`](Self::export), but once all is checked keeps only the smallest certificates,
    /// of at most `bytes` in all. The other rows are marked, and listed in `left-out.md`.
    pub fn export_within(&self, folder: &Path, bytes: u64) -> Result<Exported> {
        self.write_folder(folder, bytes, Earlier::default())
            .map_err(|error| cannot_write(folder, error))
    }

    /// As [`export_within`](Self::export_within), but keeps the rows of the folder's present export
    /// that this database lacks. Those that have their certificates are checked again.
    pub fn export_merging(&self, folder: &Path, bytes: u64) -> Result<Exported> {
        Earlier::read(folder)
            .and_then(|earlier| self.write_folder(folder, bytes, earlier))
            .map_err(|error| cannot_write(folder, error))
    }

    /// As [`export_merging`](Self::export_merging), but a row that both have stays as the folder has
    /// it, unless this database adds a nimber. So a start that was proved again keeps its first cost.
    pub fn export_extending(&self, folder: &Path, bytes: u64) -> Result<Exported> {
        Earlier::read(folder)
            .and_then(|earlier| self.write_folder(folder, bytes, earlier.winning_ties()))
            .map_err(|error| cannot_write(folder, error))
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
    fn write_folder(
        &self,
        folder: &Path,
        bytes: u64,
        mut earlier: Earlier,
    ) -> io::Result<Exported> {
        let status = self.status(Rules::NORMAL).map_err(io::Error::other)?;
        let mut rows = verified_rows(&status);
        let staging = stage(folder)?;
        let staging = staging.path();
        fs::create_dir(staging.join(certificates::FOLDER))?;
        let mut verdicts = earlier.add_to(&mut rows, folder, staging)?;
        let mut certificates = Certificates::new(self, staging)?;
        rows.iter_mut().try_for_each(|row| certificates.add(row))?;
        let has_gaps = !verdicts.is_empty();
        let mut nimbers = self.write_tables(staging, &rows, &status)?;
        let whole = self.check(staging, has_gaps).map_err(io::Error::other)?;
        if abridge::keep_smallest(&mut rows, bytes, staging)? {
            verdicts.splice(..0, whole.text().lines().take(1).map(String::from));
            abridge::write_note(&rows, &verdicts, staging)?;
            let all = fs::read_to_string(staging.join(nimbers::FILE))?;
            abridge::write_nimbers(&[&all, &earlier.nimbers], staging)?;
            nimbers = self.write_tables(staging, &rows, &status)?;
            self.check(staging, true).map_err(io::Error::other)?;
        }
        publish(staging, folder)?;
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

    fn check(&self, staging: &Path, allow_missing: bool) -> Result<FolderReport> {
        let options = Options::default().allow_missing(allow_missing);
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

/// Makes the staging folder, and deletes any that a killed export left a day or more ago.
fn stage(folder: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder)?.flatten() {
        let age = entry.metadata()?.modified()?.elapsed().unwrap_or_default();
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(STAGING_PREFIX)
            && age.as_secs() > 24 * 3600
        {
            fs::remove_dir_all(entry.path())?;
        }
    }
    tempfile::Builder::new()
        .prefix(STAGING_PREFIX)
        .tempdir_in(folder)
}

fn manifest(staging: &Path, rows: &[Row], status: &Status) -> io::Result<String> {
    let mut files: BTreeMap<_, _> = rows
        .iter()
        .filter_map(|row| row.certificate.clone().zip(row.sha256.clone()))
        .collect();
    let tables = ["outcomes.csv", "outcomes.json", "outcomes.md"];
    let extras = abridge::FILES
        .into_iter()
        .filter(|name| staging.join(name).exists());
    for name in tables.into_iter().chain([nimbers::FILE]).chain(extras) {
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

fn digest(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hex(&hasher.finalize()))
}

/// The files that a folder's manifest lists. A folder without one has none.
fn listed_files(folder: &Path) -> Vec<String> {
    let manifest: Option<serde_json::Value> = fs::read(folder.join(MANIFEST))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let files = manifest
        .as_ref()
        .and_then(|manifest| manifest["files"].as_object());
    files
        .into_iter()
        .flat_map(|files| files.keys().cloned())
        .collect()
}

/// Moves the files into place, and deletes those of an earlier export that are left over.
fn publish(staging: &Path, folder: &Path) -> io::Result<()> {
    let (old, mut new) = (listed_files(folder), listed_files(staging));
    new.retain(|name| staging.join(name).exists());
    fs::create_dir_all(folder.join(certificates::FOLDER))?;
    for name in new.iter().map(String::as_str).chain([MANIFEST]) {
        File::open(staging.join(name))?.sync_all()?;
        fs::rename(staging.join(name), folder.join(name))?;
    }
    // The old manifest may name any path, so only what an export can have written is deleted.
    let present = fs::read_dir(folder.join(certificates::FOLDER))?.flatten();
    let names = present.map(|entry| {
        let name = entry.file_name();
        format!("{}/{}", certificates::FOLDER, name.to_string_lossy())
    });
    for name in names.chain(abridge::FILES.map(String::from)) {
        if old.contains(&name) && !new.contains(&name) && folder.join(&name).exists() {
            fs::remove_file(folder.join(name))?;
        }
    }
    File::open(folder)?.sync_all()
}
