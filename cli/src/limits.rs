//! Holding to `--time-limit` and `--memory` in commands that store nothing.

use std::io::Write;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sprouts_engine::analysis::{Budget, Exhausted};
use sprouts_worker::flags::default_memory;

use crate::exit::STOPPED;

/// The least that `--memory` can hold a process to.
pub const LEAST_MEMORY: usize = 64 << 20;

/// How much of the machine a command may use.
#[derive(Args)]
pub struct LimitFlags {
    /// The most memory to use [default: 4GiB, or three quarters of the machine's if less]
    #[arg(long, value_name = "SIZE", env = "SPROUTS_MEMORY")]
    memory: Option<ByteSize>,
    /// Stop after this long, such as 10m
    #[arg(long, value_name = "TIME", env = "SPROUTS_TIME_LIMIT", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Accepted as for the other commands; this one runs on one thread
    #[arg(long, hide = true)]
    threads: Option<usize>,
}

impl LimitFlags {
    pub fn memory(&self) -> usize {
        self.memory
            .map_or_else(default_memory, |memory| memory.as_u64() as usize)
    }

    /// A budget that shows its progress on a terminal until it is dropped.
    pub fn budget(&self) -> Budget {
        let style = ProgressStyle::with_template("{spinner} {elapsed}: {human_pos} moves made");
        let line = ProgressBar::new_spinner()
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        Budget::default()
            .memory(self.memory())
            .time(self.time_limit.unwrap_or(Duration::MAX))
            .on_progress(move |moves| line.set_position(moves))
    }

    pub fn watchdog(&self, last_words: Option<String>) -> Watchdog {
        // It stops a little short, for what is taken between two looks.
        let memory = self.memory().max(LEAST_MEMORY) / 8 * 7;
        Watchdog::start(self.time_limit, memory, last_words)
    }
}

/// Ends the process at a limit, whatever it is doing, until it is dropped. Work that looks at the
/// clock only between steps can overrun, since one step on a large position has no bound.
pub struct Watchdog(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Watchdog {
    const PACE: Duration = Duration::from_millis(4);

    /// `last_words` go to standard output if it has to stop the process.
    pub fn start(time: Option<Duration>, memory: usize, last_words: Option<String>) -> Self {
        let (started, (dismiss, dismissed)) = (Instant::now(), mpsc::channel());
        let exhausted = move || {
            let is_late = time.is_some_and(|time| started.elapsed() > time);
            let is_full = holds_more_than(memory);
            (is_late.then_some(Exhausted::Time)).or(is_full.then_some(Exhausted::Memory))
        };
        let thread = std::thread::spawn(move || {
            while dismissed.recv_timeout(Self::PACE) == Err(RecvTimeoutError::Timeout) {
                if let Some(reason) = exhausted() {
                    // Holding the lock keeps a line from being cut in two.
                    let mut out = std::io::stdout().lock();
                    _ = last_words
                        .iter()
                        .try_for_each(|line| writeln!(out, "{line}"));
                    stopped(reason);
                    signal_hook::low_level::exit(STOPPED.into());
                }
            }
        });
        Self(Some((dismiss, thread)))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((dismiss, thread)) = self.0.take() {
            drop(dismiss);
            _ = thread.join();
        }
    }
}

/// Whether the process has more than this many bytes in memory.
pub fn holds_more_than(bytes: usize) -> bool {
    memory_stats::memory_stats().is_some_and(|now| now.physical_mem > bytes)
}

/// Says which limit ended the work.
pub fn stopped(reason: Exhausted) -> ExitCode {
    let flag = match reason {
        Exhausted::Memory => "--memory",
        _ => "--time-limit",
    };
    eprintln!("stopped: {reason}; raise {flag}");
    ExitCode::from(STOPPED)
}
