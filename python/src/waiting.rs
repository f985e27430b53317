//! Running long work without the interpreter's lock, until it ends or Ctrl-C is pressed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How often Python gets to handle its signals.
const PACE: Duration = Duration::from_millis(50);

/// Tells work that nobody waits for it any longer, or that its time is up.
#[derive(Clone)]
pub struct Stop {
    is_abandoned: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    pub fn is_due(&self) -> bool {
        let is_late = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        is_late || self.is_abandoned.load(Ordering::Relaxed)
    }
}

/// Runs `work` on a thread of its own. A signal's exception is raised at once, and the work ends
/// when it next looks at its [`Stop`].
pub fn wait_for<T: Send + 'static>(
    py: Python<'_>,
    limit: Option<Duration>,
    work: impl FnOnce(Stop) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let is_abandoned = Arc::new(AtomicBool::new(false));
    let stop = Stop {
        is_abandoned: is_abandoned.clone(),
        deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
    };
    let (sender, mut result) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(sprouts_search::STACK_BYTES);
    thread.spawn(move || _ = sender.send(work(stop)))?;
    loop {
        let result = &mut result;
        match py.detach(move || result.recv_timeout(PACE)) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the solver broke"));
            }
            Err(RecvTimeoutError::Timeout) => py
                .check_signals()
                .inspect_err(|_| is_abandoned.store(true, Ordering::Relaxed))?,
        }
    }
}
