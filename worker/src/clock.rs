//! Time, as a worker's thread sees it.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// A source of time. A simulation supplies one in which only work makes time pass.
pub trait Clock {
    /// The time since some fixed moment, which is the same for all of a worker's threads.
    fn now(&self) -> Duration;
    /// The CPU time that this thread has used.
    fn cpu(&self) -> Duration;
    /// Told of each stretch of work as it ends: children made, and options looked up.
    fn worked(&self, _work: u64, _looks: u64) {}
}

/// Real time.
#[derive(Clone, Copy)]
pub struct WallClock(Instant);

impl Default for WallClock {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Clock for WallClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn cpu(&self) -> Duration {
        ThreadTime::now().as_duration()
    }
}
