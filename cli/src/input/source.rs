//! A file that a user names, or standard input.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::path::Path;

use sprouts_files::Lines;

use crate::exit::bad_input;

pub struct Source {
    file: File,
    /// Gets a copy of all that is read.
    copy: Option<File>,
}

/// The means to read a source again, once it has been read to its end.
pub struct Rewind {
    file: File,
    start: u64,
}

impl Source {
    /// `-` is standard input.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let file = match path.to_str() {
            Some("-") => io::stdin().as_fd().try_clone_to_owned().map(File::from),
            _ if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            _ => File::open(path),
        };
        let unreadable = |error| bad_input(format!("cannot read {}: {error}", path.display()));
        let file = file.map_err(unreadable)?;
        Ok(Self { file, copy: None })
    }

    /// Prepares to read it twice. What comes through a pipe is kept in a temporary file.
    pub fn remember(&mut self) -> io::Result<Rewind> {
        let mut file = match self.file.metadata()?.is_file() {
            true => self.file.try_clone()?,
            false => self.copy.insert(tempfile::tempfile()?).try_clone()?,
        };
        let start = file.stream_position()?;
        Ok(Rewind { file, start })
    }

    /// Its lines. Unpacking them may take `memory` bytes.
    pub fn lines(self, memory: usize) -> Lines<'static> {
        Lines::new(self, memory)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.write_all(&buffer[..length])?;
        }
        Ok(length)
    }
}

impl Rewind {
    pub fn source(self) -> io::Result<Source> {
        let Self { mut file, start } = self;
        file.seek(io::SeekFrom::Start(start))?;
        Ok(Source { file, copy: None })
    }
}
