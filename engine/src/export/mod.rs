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
mod stored;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use sprouts_game::Rules;
use sprouts_proto::Nothing;
use sprouts_verify::{Options, check_folder};

use self::certificates::Certificates;
use self::destination::{Destination, MANIFEST, digest};
pub(crate) use self::nimbers::NimberFile;
pub use self::options::ExportOptions;
pub use self::tables::TableFormat;
use self::tables::{Row, verified_rows};
use crate::{Engine, Error, Result, Status};

const FORMAT: &str = "sprouts-export 2";
const TABLES: [TableFormat; 3] = [TableFormat::Csv, TableFormat::Json, TableFormat::Markdown];

/// What an export wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The rows of its tables.
    pub rows: usize,
    /// How many of their proofs were left out.
    pub left_out: usize,
    /// How many have a certificate that the folder had already, which was not checked again.
    pub unchanged: usize,
    /// The lines of `nimbers.spr`.
    pub nimbers: usize,
}

impl Engine {
    /// Adds every verified target's row and proof to a folder, and checks each certificate that it writes.
    /// If that check fails, nothing is written and the coordinator looks for the cause.
    pub fn export(&self, folder: &Path) -> Result<Exported> {
        self.write_folder(folder, &ExportOptions::default())
            .map_err(|error| cannot_write(folder, error))
    }

    /// As [`export`](Self::export), with settings. `None` means that it was stopped, and that the
    /// folder is as it was.
    pub fn export_with(&self, folder: &Path, options: &ExportOptions) -> Result<Option<Exported>> {
        let written = self.write_folder(folder, options);
        options.check.clear_progress();
        match written {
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
        let options = ExportOptions::default().threads(1).check;
        certificates::of_target(self, target, &options).map_err(|error| {
            error
                .downcast()
                .unwrap_or_else(|error| Error::Failed(error.to_string()))
        })
    }

    /// The engine's own errors travel inside the I/O error.
    fn write_folder(&self, folder: &Path, options: &ExportOptions) -> io::Result<Exported> {
        let destination = Destination::open(folder)?;
        let file = match options.compresses || destination.lists(NimberFile::Compressed.name()) {
            true => NimberFile::Compressed,
            false => NimberFile::Plain,
        };
        for name in table_names(file) {
            destination.require_ours(name)?;
        }
        let mut status = self.status(Rules::NORMAL).map_err(io::Error::other)?;
        if options.takes_starts_only {
            status.targets.retain(|target| target.n.is_some());
        }
        let mut rows =
            earlier::merged(&destination, verified_rows(&status), options.replaces_costs)?;
        let staged = destination.stage()?;
        let (staging, check) = (staged.path(), &options.check);
        fs::create_dir(staging.join(certificates::FOLDER))?;
        let certificates = Certificates {
            engine: self,
            staging,
            options: check,
        };
        let mut unchanged = Vec::new();
        for table in rows.chunk_by_mut(|a, b| a.rule_set.shared() == b.rule_set.shared()) {
            unchanged.extend(certificates.write(table, destination.has_format(FORMAT))?);
        }
        let check = check.clone().trust(unchanged.clone());
        let earlier = earlier::left_out_nimbers(&destination)?;
        let mut nimbers = self.finish(staging, file, &rows, &status, &[&earlier], &check)?;
        if let Some(bytes) = options.max_size
            && abridge::keep_smallest(&mut rows, bytes, &certificates)?
        {
            let all = file.read(staging)?;
            nimbers = self.finish(staging, file, &rows, &status, &[&earlier, &all], &check)?;
        }
        destination.publish(staged)?;
        let is_unchanged = |row: &&Row| {
            row.certificate
                .as_ref()
                .is_some_and(|name| unchanged.contains(name))
        };
        Ok(Exported {
            rows: rows.len(),
            left_out: rows.iter().filter(|row| row.is_left_out()).count(),
            unchanged: rows.iter().filter(is_unchanged).count(),
            nimbers,
        })
    }

    /// Writes all but the certificates, and checks the folder. `left_out` has the `.spr` texts that
    /// help to prove absent rows again. Returns how many lines `nimbers.spr` has.
    fn finish(
        &self,
        staging: &Path,
        file: NimberFile,
        rows: &[Row],
        status: &Status,
        left_out: &[&str],
        options: &Options,
    ) -> io::Result<usize> {
        let has_gaps = rows.iter().any(Row::is_left_out);
        if has_gaps {
            abridge::write_note(rows, staging)?;
            abridge::write_nimbers(left_out, staging)?;
        }
        options.announce("writing the tables");
        let nimbers = file.write(rows, staging, options)?;
        for format in TABLES {
            fs::write(staging.join(format.file_name()), format.render(rows))?;
        }
        fs::write(
            staging.join(MANIFEST),
            manifest(staging, file, rows, status)?,
        )?;
        self.check(staging, options.clone().allow_missing(has_gaps))
            .map_err(io::Error::other)?;
        Ok(nimbers)
    }

    fn check(&self, staging: &Path, options: Options) -> Result<()> {
        match check_folder(staging, &options) {
            Ok(_) => Ok(()),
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

fn table_names(file: NimberFile) -> impl Iterator<Item = &'static str> {
    let tables = TABLES.into_iter().map(TableFormat::file_name);
    tables.chain([file.name()])
}

fn manifest(staging: &Path, file: NimberFile, rows: &[Row], status: &Status) -> io::Result<String> {
    let mut files: BTreeMap<_, _> = rows
        .iter()
        .filter(|row| !row.is_left_out())
        .filter_map(|row| row.certificate.clone().zip(row.sha256.clone()))
        .collect();
    let extras = abridge::FILES
        .into_iter()
        .filter(|name| staging.join(name).exists());
    for name in table_names(file).chain(extras) {
        files.insert(name.into(), digest(&staging.join(name))?);
    }
    // The costs of the rows, and whatever the database spent on targets that have none.
    let own = verified_rows(status);
    let extra = |cost: fn(&Row) -> f64| {
        rows.iter().map(cost).sum::<f64>() - own.iter().map(cost).sum::<f64>()
    };
    let manifest = serde_json::json!({
        "format": FORMAT,
        "program": concat!("sprouts ", env!("CARGO_PKG_VERSION")),
        "commit": sprouts_verify::COMMIT,
        "certificate_format": 2,
        "key_version": sprouts_search::KEY_VERSION,
        "created": humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        "core_hours": (status.cpu_seconds + extra(|row| row.cpu_seconds)) / 3600.0,
        "work": status.work.saturating_add_signed(extra(|row| row.work as f64) as i64),
        "rows": rows.len(),
        "files": files,
    });
    Ok(format!("{manifest:#}\n"))
}
