//! Spreading one check over several processes.
//!
//! The work comes in *batches*: a fragment of format 1, or a run of facts of format 2. Each shard
//! checks every K-th batch and leaves a receipt with their digests. The last step reads the whole
//! input again, and passes a batch only if a receipt lists it. It cannot tell whether a receipt is
//! true, so its verdict is one on trust.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;

use sprouts_verify_core::error::{Error, Result};

use crate::VERSION;

const KIND: &str = "sprouts-receipt";
const FORMAT: u32 = 2;

/// Shard `index` of `count`, numbered from 1.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| Some((index.parse().ok()?, count.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/K with I from 1 to K, such as 3/16"),
        }
    }
}

impl Shard {
    fn receipt(self, folder: &Path) -> PathBuf {
        folder.join(format!("shard-{}-of-{}.txt", self.index, self.count))
    }

    /// How its receipt starts, up to the name of the checker.
    fn heading(self) -> String {
        format!(
            "{KIND} {FORMAT}\nshard {}/{}\nchecker ",
            self.index, self.count
        )
    }
}

/// The batches that a shard has met, and a receipt's line for each that it took.
#[derive(Debug, Default)]
pub struct Taken {
    met: u64,
    lines: String,
}

/// Which batches this process checks.
#[derive(Debug, Default)]
pub enum Share {
    /// All of them.
    #[default]
    Everything,
    /// Those of one shard.
    Shard(Shard, Mutex<Taken>),
    /// None: each must have one of these digests, which these checkers are said to have passed.
    Receipts {
        digests: HashSet<String>,
        checkers: BTreeSet<String>,
    },
}

impl Share {
    /// Reads the receipts of all `count` shards.
    pub fn from_receipts(folder: &Path, count: u32) -> Result<Self> {
        let (mut digests, mut checkers) = (HashSet::new(), BTreeSet::new());
        for shard in (1..=count).map(|index| Shard { index, count }) {
            let path = shard.receipt(folder);
            let lacks = |why: &dyn std::fmt::Display| {
                let (index, path) = (shard.index, path.display());
                Error::undecided(format!(
                    "shard {index}/{count} has not passed: {path}: {why}"
                ))
            };
            let text = fs::read_to_string(&path).map_err(|error| lacks(&error))?;
            let rest = text.strip_prefix(&shard.heading());
            let mut lines = rest
                .ok_or_else(|| lacks(&"this is not its receipt of format 2"))?
                .lines();
            checkers.extend(lines.next().map(|name| name.replace(char::is_control, "?")));
            digests.extend(lines.filter_map(|line| Some(line.split_once(' ')?.0.into())));
        }
        Ok(Self::Receipts { digests, checkers })
    }

    pub fn is_everything(&self) -> bool {
        matches!(self, Self::Everything)
    }

    /// Whether this process is to check the next batch. `what` describes it to a reader.
    pub fn takes(&self, digest: &str, what: &str) -> Result<bool> {
        match self {
            Self::Everything => Ok(true),
            Self::Shard(shard, taken) => {
                let mut taken = taken.lock().map_err(Error::undecided)?;
                let is_ours = taken.met % u64::from(shard.count) + 1 == u64::from(shard.index);
                taken.met += 1;
                if is_ours {
                    taken.lines.extend([digest, " ", what, "\n"]);
                }
                Ok(is_ours)
            }
            Self::Receipts { digests, .. } if digests.contains(digest) => Ok(false),
            Self::Receipts { .. } => Err(Error::undecided(format!("no shard has passed {what}"))),
        }
    }

    /// Writes the receipt, whole or not at all, if this is a shard. Call it once all has passed.
    pub fn write_receipt(&self, folder: &Path) -> Result {
        let Self::Shard(shard, taken) = self else {
            return Ok(());
        };
        let (taken, path) = (
            taken.lock().map_err(Error::undecided)?,
            shard.receipt(folder),
        );
        if path.exists() && !fs::read_to_string(&path).is_ok_and(|old| old.starts_with(KIND)) {
            return Err(
                Error::undecided("it is not a receipt, and was left alone").at(path.display())
            );
        }
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            write!(
                file,
                "{}sprouts-verify {VERSION}\n{}",
                shard.heading(),
                taken.lines
            )?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| Error::undecided(error).at(path.display()))
    }
}
