//! Numbered backups on shared storage, for a coordinator whose database is on local scratch.
//!
//! A database notes the label of the last checkpoint that it wrote or came from. If the newest has
//! another, some other copy wrote that, and the two are compared before either is used.

use std::fs;
use std::path::{Path, PathBuf};

use sprouts_store::{Backup, Contents, Error, Folder, Result};

const NOTE: &str = "CHECKPOINT";

/// The checkpoints of one database.
#[derive(Debug)]
pub struct Checkpoints {
    folder: PathBuf,
    database: PathBuf,
    /// The numbers of those that were there at the start, or were written since, in order.
    known: Vec<u64>,
    /// The newest that is known to be whole.
    whole: u64,
}

impl Checkpoints {
    /// The checkpoints that are in `folder` now.
    pub fn new(folder: &Path, database: &Path) -> Self {
        Self {
            folder: folder.into(),
            database: database.into(),
            known: numbers(folder),
            whole: 0,
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Makes the database, which must not exist, from the newest whole checkpoint, and returns that.
    pub fn restore(&mut self) -> Result<Option<PathBuf>> {
        self.try_from_newest(|this, backup, _| backup.restore(&this.database))?;
        Ok((!self.is_empty()).then(|| self.path(self.whole)))
    }

    /// Has the database be the further of itself and the newest whole checkpoint.
    pub fn resume(&mut self) -> Result<()> {
        let same =
            std::path::absolute(&self.folder).ok() == std::path::absolute(&self.database).ok();
        if same || Folder::is_marked(&self.folder) {
            return Err(self.misused("is itself a database or a backup"));
        }
        if Folder::has_database(&self.database) {
            let _lock = Folder::lock(&self.database)?;
            return self.try_from_newest(Self::catch_up);
        }
        if let Some(used) = self.restore()? {
            tracing::info!(checkpoint = %used.display(), "restored the database");
            self.note(self.whole);
        }
        Ok(())
    }

    /// Only damage is a reason to go on to an older one: a full disk is not.
    fn try_from_newest(
        &mut self,
        use_one: impl Fn(&Self, &Backup, u64) -> Result<()>,
    ) -> Result<()> {
        for &number in self.known.iter().rev() {
            let path = self.path(number);
            let backup = match Folder::is_marked(&path) {
                true => Backup::at(&path),
                false => Err(Error::Damaged("it has no marker".into())),
            };
            match backup.and_then(|backup| use_one(self, &backup, number)) {
                Err(Error::Damaged(why)) => {
                    tracing::warn!("{} is damaged, and is passed over: {why}", path.display())
                }
                done => return done.map(|()| self.whole = number),
            }
        }
        let folder = self.folder.display();
        match self.is_empty() {
            true => Ok(()),
            false => Err(Error::Io(format!(
                "no checkpoint in {folder} is whole; move them away to go on without them"
            ))),
        }
    }

    fn catch_up(&self, backup: &Backup, number: u64) -> Result<()> {
        if backup.label.is_some()
            && backup.label == fs::read_to_string(self.database.join(NOTE)).ok()
        {
            return Ok(());
        }
        let database = fs::canonicalize(&self.database).map_err(failed("find", &self.database))?;
        let ours = Contents::of(&database).map_err(|error| Error::Io(error.to_string()))?;
        let copy = Backup::draft_in(database.parent().unwrap_or(&database))?;
        backup.restore(copy.path())?;
        let theirs = Contents::of(copy.path())?;
        let name = self.database.display();
        if !ours.is_related(&theirs) {
            return Err(self.misused(&format!(
                "holds checkpoints of another database than {name}"
            )));
        }
        match (ours.covers(&theirs), theirs.covers(&ours)) {
            (false, false) => {
                Err(self.misused(&format!("and {name} each hold work that the other lacks")))
            }
            (true, also) if !also || ours.writes >= theirs.writes => Ok(()),
            _ => {
                let aside = PathBuf::from(format!("{}.before-{number}", database.display()));
                fs::rename(&database, &aside)
                    .map_err(failed("move the older database to", &aside))?;
                fs::rename(copy.path(), &database).map_err(failed("write", &database))?;
                let checkpoint = self.path(number);
                tracing::info!(checkpoint = %checkpoint.display(), older = %aside.display(), "restored the database");
                self.note(number);
                Ok(())
            }
        }
    }

    /// Has `backup` write the next checkpoint, and deletes those before the last whole one.
    pub fn write<E: From<Error>>(
        &mut self,
        backup: impl FnOnce(&Path) -> std::result::Result<(), E>,
    ) -> std::result::Result<PathBuf, E> {
        if numbers(&self.folder)
            .iter()
            .any(|number| !self.known.contains(number))
        {
            return Err(self
                .misused("is being written by another coordinator")
                .into());
        }
        Backup::remove_drafts(&self.folder);
        let next = self.known.last().map_or(1, |last| last + 1);
        backup(&self.path(next))?;
        self.known.push(next);
        let spare = std::mem::replace(&mut self.whole, next);
        self.note(next);
        for old in numbers(&self.folder).into_iter().filter(|&old| old < spare) {
            let old = self.path(old);
            if Folder::is_marked(&old)
                && let Err(error) = fs::remove_dir_all(&old)
            {
                tracing::warn!("cannot delete {}: {error}", old.display());
            }
        }
        Ok(self.path(next))
    }

    /// A note that is missing or wrong costs only a comparison.
    fn note(&self, number: u64) {
        if let Ok(Some(label)) = Backup::at(&self.path(number)).map(|backup| backup.label) {
            let _ = fs::write(self.database.join(NOTE), label);
        }
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(name(number))
    }

    fn misused(&self, how: &str) -> Error {
        Error::Misused(format!(
            "{} {how}, and nothing was changed; name another --checkpoint-dir or another --db",
            self.folder.display()
        ))
    }
}

fn name(number: u64) -> String {
    format!("checkpoint-{number:06}")
}

fn numbers(folder: &Path) -> Vec<u64> {
    let number = |entry: fs::DirEntry| {
        let found = entry.file_name().into_string().ok()?;
        let number = found.rsplit('-').next()?.parse().ok()?;
        (found == name(number)).then_some(number)
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut numbers: Vec<u64> = entries.filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

fn failed(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Error + use<> {
    let path = path.to_owned();
    move |error| Error::Io(format!("cannot {action} {}: {error}", path.display()))
}
