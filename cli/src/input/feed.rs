//! Reading a file a little ahead, on a thread of its own, so that a slow pipe cannot hold up a stop.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

const BATCH: usize = 256;
/// How long to wait for the first entry of a batch.
const POLL: Duration = Duration::from_millis(100);
/// How long to wait for each of the others. What is typed is answered line by line.
const LINGER: Duration = Duration::from_millis(5);

/// The entries of a file, in batches.
pub struct Feed<T> {
    entries: Receiver<T>,
    reader: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Feed<T> {
    pub fn start<I: Iterator<Item = T>>(read: impl FnOnce() -> I + Send + 'static) -> Self {
        let (sender, entries) = mpsc::sync_channel(BATCH);
        let send_all = move || _ = read().try_for_each(|entry| sender.send(entry));
        let reader = Some(std::thread::spawn(send_all));
        Self { entries, reader }
    }
}

impl<T> Iterator for Feed<T> {
    /// Empty if nothing has come for a while.
    type Item = Vec<T>;

    fn next(&mut self) -> Option<Vec<T>> {
        match self.entries.recv_timeout(POLL) {
            Ok(first) => {
                let rest = std::iter::from_fn(|| self.entries.recv_timeout(LINGER).ok());
                Some(std::iter::once(first).chain(rest).take(BATCH).collect())
            }
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            // A reader that has broken must not pass for the end of the file.
            Err(RecvTimeoutError::Disconnected) => match self.reader.take()?.join() {
                Ok(()) => None,
                Err(panic) => std::panic::resume_unwind(panic),
            },
        }
    }
}
