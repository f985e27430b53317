//! Questions that are answered by walking a whole game, rather than by proving who wins it.

mod atlas;
mod bounds;
mod census;
mod drawing;
mod lengths;
mod plays;

use std::ops::ControlFlow;

pub use bounds::length_bounds;
pub use census::{Census, NodeId};
pub use lengths::{Lengths, lengths};
pub use plays::{MAX_SPOTS_FOR_PLAYS, Plays, Surface, plays};

/// How far a walk has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The moves made so far.
    pub moves: u64,
    /// About how many bytes it holds.
    pub memory: usize,
}

/// Called every few moves during a walk, which it may stop.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The watcher stopped the walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped before the answer")]
pub struct Stopped;

/// Counts the work of a walk, and reports it to the watcher.
struct Meter<'a> {
    progress: Progress,
    watcher: Watcher<'a>,
}

impl<'a> Meter<'a> {
    const MOVES_PER_REPORT: u64 = 16;
    /// What an entry of a table costs beyond its contents.
    const ENTRY_BYTES: usize = 128;

    fn new(watcher: Watcher<'a>) -> Self {
        Self {
            progress: Progress::default(),
            watcher,
        }
    }

    fn count_move(&mut self) -> Result<(), Stopped> {
        self.progress.moves += 1;
        let due = self.progress.moves.is_multiple_of(Self::MOVES_PER_REPORT);
        match due && (self.watcher)(self.progress).is_break() {
            true => Err(Stopped),
            false => Ok(()),
        }
    }

    /// Counts a new entry of a table, with its usual overhead.
    fn count_entry(&mut self, bytes: usize) {
        self.progress.memory += bytes + Self::ENTRY_BYTES;
    }
}
