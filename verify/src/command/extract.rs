//! `--extract`: writing the proof of some rows as a certificate of its own.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use sprouts_verify_core::error::{Error, Result};

use crate::{Claim, Draft, FolderReport, Options, Row};

/// Fails at once, rather than after a long check.
pub fn require_possible(out: &Path, reads_standard_input: bool) -> Result {
    let why = if reads_standard_input {
        "it reads the certificate twice, so it needs a file and not `-`"
    } else if out.symlink_metadata().is_ok() {
        "there is a file of this name, and it was left alone"
    } else if !folder_of(out).is_dir() {
        "there is no such folder"
    } else {
        return Ok(());
    };
    Err(Error::undecided(why).at(format_args!("--extract {}", out.display())))
}

/// Writes the proof of the rows that were checked.
pub fn from_folder(folder: &Path, report: &FolderReport, out: &Path, options: &Options) -> Result {
    let mut rules = report
        .rows
        .iter()
        .map(Row::rules_line)
        .collect::<Result<BTreeSet<_>>>()?;
    let (Some(rules), None) = (rules.pop_first(), rules.first()) else {
        return Err(Error::undecided(
            "a certificate has one rule set; choose rows for --extract with --n, --rules or --misere",
        ));
    };
    let sources: BTreeSet<_> = report
        .rows
        .iter()
        .map(|row| folder.join(row.get("certificate")))
        .collect();
    write(&rules, sources, &report.claims, out, options)
}

/// Writes the proof of some claims that these certificates make. It is compressed if its name says so.
pub fn write(
    rules: &str,
    sources: impl IntoIterator<Item = PathBuf>,
    claims: &[Claim],
    out: &Path,
    options: &Options,
) -> Result {
    let mut draft = Draft::new(rules, options);
    for source in sources {
        draft.add(File::open(source).map_err(Error::undecided)?)?;
    }
    // The claims have passed, so a failure here is no fault of theirs.
    let trimmed = draft.trim(claims);
    let trimmed =
        trimmed.map_err(|error| Error::undecided(error.at("its proof could not be trimmed")))?;
    let all: Vec<_> = (0..claims.len()).collect();
    let save = || {
        let file =
            tempfile::Builder::new().make_in(folder_of(out), |path| fs::File::create_new(path))?;
        match out.extension().is_some_and(|extension| extension == "zst") {
            true => trimmed.write_compressed(&all, &file)?,
            false => trimmed.write(&all, BufWriter::new(&file))?,
        }
        file.persist_noclobber(out)
            .map(drop)
            .map_err(|error| error.error)
    };
    save().map_err(|error| Error::undecided(error).at(out.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."))
}
