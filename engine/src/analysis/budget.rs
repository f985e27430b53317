//! Limits on an analysis.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use sprouts_game::explore::{Progress, Stopped, Watcher};

/// The time and memory that an analysis may use. By default, any time and 4 GiB.
pub struct Budget {
    deadline: Option<Instant>,
    memory: usize,
    on_progress: Box<dyn FnMut(u64) + Send>,
}

/// Which limit of a [`Budget`] was reached before the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Exhausted {
    /// The time ran out.
    #[error("the time limit was reached before the answer")]
    Time,
    /// More memory was needed.
    #[error("the memory limit was reached before the answer")]
    Memory,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            deadline: None,
            memory: 4 << 30,
            on_progress: Box::new(|_| {}),
        }
    }
}

impl Budget {
    /// Stops this long from now.
    #[must_use]
    pub fn time(self, limit: Duration) -> Self {
        Self {
            deadline: Instant::now().checked_add(limit),
            ..self
        }
    }

    /// Stops at about this many bytes.
    #[must_use]
    pub fn memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Calls `report` every few moves with the number of moves made so far.
    #[must_use]
    pub fn on_progress(self, report: impl FnMut(u64) + Send + 'static) -> Self {
        Self {
            on_progress: Box::new(report),
            ..self
        }
    }

    pub(super) fn check(&mut self, progress: Progress) -> Result<(), Exhausted> {
        (self.on_progress)(progress.moves);
        if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(Exhausted::Time)
        } else if progress.memory > self.memory {
            Err(Exhausted::Memory)
        } else {
            Ok(())
        }
    }

    /// Runs a walk under these limits.
    pub(super) fn run<T>(
        &mut self,
        walk: impl FnOnce(Watcher) -> Result<T, Stopped>,
    ) -> Result<T, Exhausted> {
        let mut reason = Exhausted::Time;
        let result = walk(&mut |progress| match self.check(progress) {
            Ok(()) => ControlFlow::Continue(()),
            Err(exhausted) => {
                reason = exhausted;
                ControlFlow::Break(())
            }
        });
        result.map_err(|Stopped| reason)
    }
}
