//! The time limit, and the signals that ask for a stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::STOPPED;

/// Says when the user has had enough.
#[derive(Clone)]
pub struct Stop {
    deadline: Option<Instant>,
    interrupted: Arc<AtomicBool>,
}

impl Stop {
    /// Starts the clock, and takes over Ctrl-C and SIGTERM.
    pub fn install(limit: Option<Duration>) -> std::io::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // The first signal asks for an orderly stop, and the second does not wait for it.
            signal_hook::flag::register_conditional_shutdown(
                signal,
                STOPPED.into(),
                interrupted.clone(),
            )?;
            signal_hook::flag::register(signal, interrupted.clone())?;
        }
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Ok(Self {
            deadline,
            interrupted,
        })
    }

    /// How long the work may go on, if it has a limit.
    pub fn time_left(&self) -> Option<Duration> {
        match self.interrupted.load(Ordering::Relaxed) {
            true => Some(Duration::ZERO),
            false => Some(self.deadline?.saturating_duration_since(Instant::now())),
        }
    }

    pub fn is_due(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }
}
