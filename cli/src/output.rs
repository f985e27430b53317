//! Writing a file that the user named, without destroying what is there.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

use crate::exit::bad_input;

/// A path that may be written: it is new, empty, or holds an earlier output of the same kind.
pub struct Output(PathBuf);

impl Output {
    /// Call it before the work, so that a wrong path costs no time. `is_ours` is shown the first
    /// 4 KiB of a file that would be replaced, and `kind` names what it accepts.
    pub fn new(path: &Path, kind: &str, is_ours: impl Fn(&[u8]) -> bool) -> anyhow::Result<Self> {
        let name = path.display();
        let unwritable = |error| bad_input(format!("cannot write {name}: {error}"));
        let output = Self(path.into());
        if output.is_stream() {
            return Ok(output);
        }
        let mut head = Vec::new();
        if path.exists() {
            let file = File::options().read(true).write(true).open(path);
            file.and_then(|file| file.take(4096).read_to_end(&mut head))
                .map_err(unwritable)?;
        }
        if !head.is_empty() && !is_ours(&head) {
            return Err(bad_input(format!(
                "{name} exists and is not {kind}; move it, or name another file"
            )));
        }
        output.draft().map_err(unwritable)?;
        Ok(output)
    }

    /// Refuses a name whose extension promises another format. It may have none.
    pub fn named(self, extensions: &[&str]) -> anyhow::Result<Self> {
        match self.0.extension() {
            Some(found) if !extensions.iter().any(|own| found.eq_ignore_ascii_case(own)) => {
                Err(bad_input(format!(
                    "{} would not be a .{} file; give it a name that ends in .{}",
                    self.0.display(),
                    found.display(),
                    extensions.join(" or .")
                )))
            }
            _ => Ok(self),
        }
    }

    /// Afterwards the file holds all of `bytes`, or else what it held before.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let write = || {
            if self.is_stream() {
                return File::options()
                    .append(true)
                    .open(&self.0)?
                    .write_all(bytes.as_ref());
            }
            let (mut draft, place) = self.draft()?;
            draft.write_all(bytes.as_ref())?;
            draft.as_file().sync_all()?;
            draft.persist(place).map(drop).map_err(io::Error::from)
        };
        write().with_context(|| format!("cannot write {}", self.0.display()))
    }

    /// A device or a pipe is written through, and so is whatever standard output leads to.
    fn is_stream(&self) -> bool {
        self.0 == Path::new("/dev/stdout")
            || fs::metadata(&self.0).is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    /// A new file beside the one that the path leads to, and that one's own path.
    fn draft(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        let place = fs::canonicalize(&self.0).or_else(|_| std::path::absolute(&self.0))?;
        let mode =
            fs::metadata(&place).map_or(Permissions::from_mode(0o666), |old| old.permissions());
        let draft = tempfile::Builder::new()
            .permissions(mode)
            .tempfile_in(place.parent().unwrap_or(&place))?;
        Ok((draft, place))
    }
}
