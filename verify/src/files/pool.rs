//! Checking fragments on several threads while the file is still being read.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use sha2::{Digest, Sha256};

use super::shard::Share;
use crate::error::{Error, Result};
use crate::proof::fragment::FragmentChecker;

const MAX_THREADS: usize = 1024;
/// What a thread needs for a large fragment.
const BYTES_PER_THREAD: usize = 128 << 20;
const STACK_BYTES: usize = 16 << 20;

/// How to run a check.
#[derive(Debug, Clone, Default)]
pub struct Options {
    threads: usize,
    memory: Option<usize>,
    stop: Option<Stop>,
    pub(crate) allow_missing: bool,
    pub(crate) share: Arc<Share>,
    pub(crate) progress: Option<fn(Totals)>,
}

#[derive(Clone)]
struct Stop(Arc<dyn Fn() -> bool + Send + Sync>);

impl std::fmt::Debug for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Stop")
    }
}

impl Options {
    /// The most memory to use, in bytes.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Gives up, with no verdict, once this says so.
    pub fn stop_when(mut self, is_stopped: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.stop = Some(Stop(Arc::new(is_stopped)));
        self
    }

    /// Whether the caller has asked for a stop.
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.0())
    }

    /// How many threads check fragments. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether a folder may have rows whose certificates are absent.
    pub fn allow_missing(self, allow_missing: bool) -> Self {
        Self {
            allow_missing,
            ..self
        }
    }

    fn thread_count(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        NonZero::new(self.threads)
            .map_or_else(cores, NonZero::get)
            .min(
                self.memory
                    .map_or(MAX_THREADS, |bytes| bytes / BYTES_PER_THREAD),
            )
            .clamp(1, MAX_THREADS)
    }
}

/// How much was checked. A fragment that several certificates share counts once.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    pub fragments: u64,
    pub facts: u64,
    pub children: u64,
}

struct Job {
    rules: String,
    name: String,
    first_line: u64,
    text: String,
}

/// What the threads tell the reader.
#[derive(Default)]
struct Verdicts {
    failure: OnceLock<Error>,
    children: AtomicU64,
}

/// Takes fragments to check.
pub struct Pool<'a> {
    options: &'a Options,
    jobs: SyncSender<Job>,
    verdicts: &'a Verdicts,
    /// The digests of the fragments seen so far, if repeats are to be expected.
    seen: Option<HashSet<String>>,
    totals: Totals,
}

/// Runs `read`, and succeeds only if every fragment that it submitted is valid.
pub fn with_pool<T>(
    options: &Options,
    expect_repeats: bool,
    read: impl FnOnce(&mut Pool) -> Result<T>,
) -> Result<(T, Totals)> {
    let verdicts = &Verdicts::default();
    let (jobs, queue) = sync_channel(options.thread_count());
    let queue = Arc::new(Mutex::new(queue));
    // The scope waits for the threads, and passes on a panic, before anything is reported.
    let (outcome, mut totals) = thread::scope(|scope| {
        for queue in std::iter::repeat_n(queue, options.thread_count()) {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread
                .spawn_scoped(scope, move || work(&queue, verdicts, options))
                .map_err(Error::undecided)?;
        }
        let seen = (expect_repeats || !options.share.is_everything()).then(HashSet::new);
        let totals = Totals::default();
        let mut pool = Pool {
            options,
            jobs,
            verdicts,
            seen,
            totals,
        };
        Ok((read(&mut pool), pool.totals))
    })?;
    if let Some(failure) = verdicts.failure.get() {
        return Err(failure.clone());
    }
    totals.children = verdicts.children.load(Relaxed);
    Ok((outcome?, totals))
}

impl Pool<'_> {
    /// Has a fragment checked, unless it is a repeat or another shard's.
    pub fn submit(
        &mut self,
        rules: &str,
        name: &str,
        first_line: u64,
        text: String,
        facts: u64,
    ) -> Result {
        if let Some(failure) = self.verdicts.failure.get() {
            return Err(failure.clone());
        }
        let mut is_ours = true;
        if let Some(seen) = &mut self.seen {
            let digest = Sha256::new()
                .chain_update(rules)
                .chain_update("\n")
                .chain_update(&text);
            let digest = format!("{:x}", digest.finalize());
            if !seen.insert(digest.clone()) {
                return Ok(());
            }
            let taken = self.options.share.takes(self.totals.fragments, digest);
            is_ours = taken.map_err(|error| error.at(format_args!("line {first_line}")))?;
        }
        self.totals.fragments += 1;
        self.totals.facts += facts;
        if is_ours {
            let job = Job {
                rules: rules.into(),
                name: name.into(),
                first_line,
                text,
            };
            self.jobs
                .send(job)
                .map_err(|_| Error::undecided("the checking threads have stopped"))?;
        }
        if let Some(progress) = self.options.progress {
            progress(self.totals);
        }
        Ok(())
    }
}

fn work(queue: &Mutex<Receiver<Job>>, verdicts: &Verdicts, options: &Options) {
    let mut checkers = HashMap::new();
    while let Some(job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
        match check(&job, &mut checkers, verdicts, options) {
            Ok(children) => _ = verdicts.children.fetch_add(children, Relaxed),
            Err(error) if job.name.is_empty() => _ = verdicts.failure.set(error),
            Err(error) => _ = verdicts.failure.set(error.at(&job.name)),
        }
    }
}

fn check(
    job: &Job,
    checkers: &mut HashMap<String, FragmentChecker>,
    verdicts: &Verdicts,
    options: &Options,
) -> Result<u64> {
    let checker = match checkers.entry(job.rules.clone()) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(FragmentChecker::new(&job.rules)?),
    };
    let mut stop_after_failure = |_| match verdicts.failure.get().is_some() || options.is_stopped()
    {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    checker.walk(&job.text, job.first_line, &mut stop_after_failure, |_| {})
}
