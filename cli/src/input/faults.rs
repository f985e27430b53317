//! Naming the lines of a file that cannot be used.

use std::fmt::Display;
use std::path::Path;

use crate::exit::bad_input;

/// Past this many, the file is most likely of another kind.
const MOST_SHOWN: usize = 100;

/// Prints each fault of one file as it is met, and counts them.
pub struct Faults {
    /// What goes before each message.
    place: String,
    count: usize,
}

impl Faults {
    pub fn new(path: &Path) -> Self {
        let place = match path.to_str() {
            Some("-") => "standard input".to_owned(),
            _ => path.display().to_string(),
        };
        Self { place, count: 0 }
    }

    /// The entry, unless it is a fault, whose text starts with its line.
    pub fn pass<T>(&mut self, entry: Result<T, impl Display>) -> Option<T> {
        let report = |fault| {
            self.count += 1;
            if self.count <= MOST_SHOWN {
                eprintln!("error: {}, {fault}", self.place);
            }
        };
        entry.map_err(report).ok()
    }

    /// Fails if there was any.
    pub fn finish(self) -> anyhow::Result<()> {
        let place = self.place;
        match self.count {
            0 => Ok(()),
            1 => Err(bad_input(format!("1 line of {place} cannot be used"))),
            count => Err(bad_input(format!(
                "{count} lines of {place} cannot be used"
            ))),
        }
    }
}
