//! Checking an exported folder: every row and every nimber must be backed by a certificate.

mod nimbers;
mod tables;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};
use sprouts_verify_core::error::{Error, Result, quoted, within};
use sprouts_verify_core::require;

use self::nimbers::Proved;
pub use self::tables::Row;
use self::tables::{Claims, read_csv, read_json, read_markdown, require_agreement};
use crate::certificate::Certificate;
use crate::format1::{Pool, with_pool};
use crate::{Claim, Options};

const MAX_TABLE: usize = 64 << 20;
const FORMATS: [&str; 2] = ["sprouts-export 1", "sprouts-export 2"];
const NIMBERS: &str = "nimbers.spr";
const COMPRESSED_NIMBERS: &str = "nimbers.spr.zst";
/// The rules that `nimbers.spr` is about.
const SPROUTS: &str = "sprouts normal";

/// What a valid folder shows.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct FolderReport {
    /// The rows that were checked.
    pub rows: Vec<Row>,
    /// The claim that each of them follows from.
    pub claims: Vec<Claim>,
    /// The rows whose certificates are absent, if that was allowed.
    pub missing: Vec<Row>,
    /// How many lines of `nimbers.spr` were checked.
    pub nimbers: u64,
    /// How many were not, and may rest on the absent certificates.
    pub unchecked_nimbers: u64,
    /// How many distinct fragments its certificates of format 1 have.
    pub fragments: u64,
    /// How many facts were checked.
    pub facts: u64,
    /// How many children the check made.
    pub children: u64,
}

#[derive(Deserialize)]
struct Manifest {
    format: String,
    files: BTreeMap<String, String>,
}

/// Checks a folder that `sprouts export` wrote.
pub fn check_folder(folder: &Path, options: &Options) -> Result<FolderReport> {
    let folder = Folder(folder);
    let manifest = folder.parse("manifest.json", read_manifest)?;
    let rows = folder.parse("outcomes.csv", read_csv)?;
    folder.parse("outcomes.json", |text| {
        require_agreement(&rows, &read_json(text)?)
    })?;
    folder.parse("outcomes.md", |text| {
        require_agreement(&rows, &read_markdown(text)?)
    })?;

    let (rows, missing): (Vec<_>, Vec<_>) = chosen(rows, options)?
        .into_iter()
        .partition(|row| folder.has(row.get("certificate")));
    if let Some(row) = missing.first().filter(|_| !options.allow_missing) {
        return Err(Error::undecided(format_args!(
            "{row}: its certificate {} is not in the folder (--allow-missing checks the other rows)",
            quoted(row.get("certificate"))
        )));
    }
    let mut by_certificate = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        by_certificate
            .entry(row.get("certificate").to_owned())
            .or_default()
            .push(row);
    }
    let (mut report, mut proved) = (
        FolderReport {
            missing,
            ..Default::default()
        },
        Proved::default(),
    );
    let ((), totals) = with_pool(options, true, |pool| {
        by_certificate.into_iter().try_for_each(|(name, mut rows)| {
            report
                .claims
                .extend(folder.check_certificate(&name, &rows, &mut proved, pool)?);
            report.rows.append(&mut rows);
            Ok(())
        })
    })?;
    (report.fragments, report.facts, report.children) =
        (totals.fragments, totals.facts, totals.children);
    if options.selection.is_none() {
        let is_sprouts = |row: &Row| row.rules_line().is_ok_and(|rules| rules == SPROUTS);
        let has_gaps = report.missing.iter().any(is_sprouts);
        options.announce("comparing nimbers.spr with the certificates");
        for name in folder.nimber_files() {
            let counts = folder
                .open(name)
                .and_then(|file| proved.compare(file, has_gaps, options));
            (report.nimbers, report.unchecked_nimbers) = counts.map_err(|error| error.at(name))?;
        }
    }
    // Digests come last: a fault in the reasoning says more than a changed file does.
    folder.check_digests(&manifest, &report, options.selection.is_none())?;
    Ok(report)
}

/// The rows that are to be checked.
fn chosen(mut rows: Vec<Row>, options: &Options) -> Result<Vec<Row>> {
    if let Some(selection) = &options.selection {
        rows.retain(|row| {
            row.rules_line()
                .is_ok_and(|rules| selection.takes(SPROUTS, &rules, &row.subject()))
        });
        if rows.is_empty() {
            return Err(Error::undecided("it has no row for what was asked"));
        }
    }
    Ok(rows)
}

fn read_manifest(text: &str) -> Result<Manifest> {
    let manifest: Manifest = serde_json::from_str(text).map_err(Error::undecided)?;
    if !FORMATS.contains(&manifest.format.as_str()) {
        let format = quoted(&manifest.format);
        return Err(Error::undecided(format_args!(
            "the format is {format}, and this checker reads `sprouts-export` 1 and 2"
        )));
    }
    Ok(manifest)
}

struct Folder<'a>(&'a Path);

impl Folder<'_> {
    /// Checks a certificate and the rows that name it, and gives the claim that backs each.
    fn check_certificate(
        &self,
        name: &str,
        rows: &[Row],
        proved: &mut Proved,
        pool: &mut Pool,
    ) -> Result<Vec<Claim>> {
        let options = pool.options;
        options.announce("reading a certificate");
        let certificate = self
            .open(name)
            .and_then(|file| Certificate::open(file, options));
        let certificate = certificate.map_err(|error| error.at(name))?;
        let mut claims = Claims::new();
        for claim in &certificate.claims {
            claims.entry(&claim.position).or_default().push(claim);
        }
        let backing = |row: &Row| {
            options.go_on()?;
            let claim = row.backing(&certificate.rules, &claims).cloned();
            claim.map_err(|error| error.at(format_args!("outcomes.csv: {row}")))
        };
        let backings = rows.iter().map(backing).collect::<Result<Vec<_>>>()?;
        let only = options.selection.as_ref().map(|_| &backings[..]);
        let backs_nimbers = certificate.rules == SPROUTS && only.is_none();
        let mut on_lemma = |land: &str, k| match backs_nimbers {
            true => proved.add(land, k, options),
            false => Ok(()),
        };
        let checked = certificate.check(name, only, pool, &mut on_lemma);
        checked.map(|()| backings).map_err(|error| error.at(name))
    }

    /// A reader may take either form of the nimbers, so each that is there is checked. One must be.
    fn nimber_files(&self) -> &'static [&'static str] {
        match (self.has(NIMBERS), self.has(COMPRESSED_NIMBERS)) {
            (true, true) => &[NIMBERS, COMPRESSED_NIMBERS],
            (false, true) => &[COMPRESSED_NIMBERS],
            (_, false) => &[NIMBERS],
        }
    }

    /// Compares the digests of the rows' certificates, and of all that the manifest lists if the
    /// whole folder is being checked.
    fn check_digests(&self, manifest: &Manifest, report: &FolderReport, is_whole: bool) -> Result {
        let is_missing = |name: &str| {
            report
                .missing
                .iter()
                .any(|row| row.get("certificate") == name)
        };
        let listed = manifest
            .files
            .iter()
            .filter(|(name, _)| is_whole && !is_missing(name));
        let listed = listed.map(|(name, digest)| (name.as_str(), digest.as_str(), "manifest.json"));
        let in_rows = report
            .rows
            .iter()
            .map(|row| (row.get("certificate"), row.get("sha256"), "outcomes.csv"));
        let mut digests = BTreeMap::new();
        for (name, stated, table) in listed.chain(in_rows) {
            if !digests.contains_key(name) {
                digests.insert(name, self.digest(name)?);
            }
            require!(
                digests[name] == stated,
                "{name}: its SHA-256 is not the one in {table}"
            );
        }
        Ok(())
    }

    fn digest(&self, name: &str) -> Result<String> {
        let mut hasher = Sha256::new();
        let copied = self
            .open(name)
            .and_then(|mut file| io::copy(&mut file, &mut hasher).map_err(Error::undecided));
        copied.map_err(|error| error.at(name))?;
        Ok(format!("{:x}", hasher.finalize()))
    }

    /// Reads a small text file with `read`.
    fn parse<T>(&self, name: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let parsed = self.open(name).and_then(|file| {
            let mut text = String::new();
            file.take(MAX_TABLE as u64 + 1)
                .read_to_string(&mut text)
                .map_err(Error::undecided)?;
            within(text.len(), MAX_TABLE, "bytes in a table")?;
            read(text.trim_start_matches('\u{feff}'))
        });
        parsed.map_err(|error| error.at(name))
    }

    /// Where a file is, unless its name leads out of the folder.
    fn path(&self, name: &str) -> Option<PathBuf> {
        let is_inside = Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        is_inside.then(|| self.0.join(name))
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).is_some_and(|path| path.is_file())
    }

    fn open(&self, name: &str) -> Result<File> {
        let path = self.path(name).filter(|path| path.is_file());
        let path = path.ok_or_else(|| Error::undecided("the folder has no such file"))?;
        File::open(path).map_err(Error::undecided)
    }
}
