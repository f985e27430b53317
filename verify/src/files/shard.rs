//! Spreading one check over several processes.
//!
//! Each shard checks every K-th fragment and leaves a receipt with their digests. The last step
//! reads the whole input again, and takes a fragment as valid only if a receipt lists it. A missing
//! shard or a changed file therefore fails, whatever the receipts are called.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;

use crate::error::{Error, Result, require};

const RECEIPT_HEADER: &str = "sprouts-receipt 1";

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
}

/// Which fragments this process checks.
#[derive(Debug, Default)]
pub enum Share {
    /// All of them.
    #[default]
    Everything,
    /// Those of one shard, whose digests are collected here.
    Shard(Shard, Mutex<Vec<String>>),
    /// None: each must have one of these digests, which shards have passed.
    Receipts(HashSet<String>),
}

impl Share {
    /// Reads the receipts of all `count` shards.
    pub fn from_receipts(folder: &Path, count: u32) -> Result<Self> {
        let mut digests = HashSet::new();
        for index in 1..=count {
            let path = Shard { index, count }.receipt(folder);
            let text = fs::read_to_string(&path).map_err(|error| {
                let path = path.display();
                Error::rejected(format_args!(
                    "shard {index}/{count} has not passed: {path}: {error}"
                ))
            })?;
            let mut lines = text.lines();
            require!(
                lines.next() == Some(RECEIPT_HEADER),
                "{} is not a receipt",
                path.display()
            );
            digests.extend(lines.map(String::from));
        }
        Ok(Self::Receipts(digests))
    }

    pub fn is_everything(&self) -> bool {
        matches!(self, Self::Everything)
    }

    /// Whether this process is to check the fragment with this place among the distinct ones.
    pub fn takes(&self, place: u64, digest: String) -> Result<bool> {
        match self {
            Self::Everything => Ok(true),
            Self::Shard(shard, digests) => {
                let is_ours = place % u64::from(shard.count) + 1 == u64::from(shard.index);
                digests
                    .lock()
                    .map_err(Error::undecided)?
                    .extend(is_ours.then_some(digest));
                Ok(is_ours)
            }
            Self::Receipts(digests) => {
                require!(
                    digests.contains(&digest),
                    "no shard has passed this fragment"
                );
                Ok(false)
            }
        }
    }

    /// Writes the receipt, whole or not at all, if this is a shard. Call it once all has passed.
    pub fn write_receipt(&self, folder: &Path) -> Result {
        let Self::Shard(shard, digests) = self else {
            return Ok(());
        };
        let digests = digests.lock().map_err(Error::undecided)?.join("\n");
        let path = shard.receipt(folder);
        if path.exists()
            && !fs::read_to_string(&path).is_ok_and(|old| old.starts_with(RECEIPT_HEADER))
        {
            return Err(
                Error::undecided("it is not a receipt, and was left alone").at(path.display())
            );
        }
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            write!(file, "{RECEIPT_HEADER}\n{digests}\n")?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| Error::undecided(error).at(path.display()))
    }
}
