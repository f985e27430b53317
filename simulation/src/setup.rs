//! What a simulated fleet is made with.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use sprouts_coordinator::{Config, Tuning};
use sprouts_proto::Model;
use sprouts_worker::Checker;

/// What takes simulated time.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// A worker makes one child.
    pub child: Duration,
    /// A thread looks up an option because of other threads.
    pub look: Duration,
    /// A worker takes in a message, and learns one fact of it.
    pub receive: Duration,
    /// See `receive`.
    pub learn: Duration,
    /// A message crosses the network, plus up to `jitter`.
    pub latency: Duration,
    /// See `latency`.
    pub jitter: Duration,
    /// The coordinator takes in a message.
    pub message_in: Duration,
    /// The coordinator sends one, plus a nanosecond for each byte.
    pub message_out: Duration,
    /// The coordinator reads or writes a row.
    pub row: Duration,
    /// The coordinator takes in one fact of a report, or of a fragment's lists.
    pub pass: Duration,
    /// The disk syncs.
    pub sync: Duration,
}

impl Default for Costs {
    fn default() -> Self {
        let micros = Duration::from_micros;
        Self {
            child: Duration::from_nanos(2200),
            look: Duration::from_nanos(100),
            receive: micros(15),
            learn: Duration::from_nanos(150),
            latency: micros(100),
            jitter: Duration::ZERO,
            message_in: micros(40),
            message_out: micros(5),
            row: Duration::from_nanos(1500),
            pass: Duration::from_nanos(100),
            sync: micros(5000),
        }
    }
}

/// What a world is made with.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Decides everything that is random.
    pub seed: u64,
    /// What takes time.
    pub costs: Costs,
    /// The sizes of jobs.
    pub tuning: Tuning,
    /// The threads of each worker.
    pub threads: usize,
    /// The bytes of each worker's private tables.
    pub memory: usize,
    /// Whether workers use the built-in model. It remembers small proofs, and leaves nothing in
    /// them to search for.
    pub guided: bool,
    /// Whether workers are inside the coordinator's process, as that of `solve` is.
    pub trusted: bool,
    /// The share of reports that arrive twice.
    pub duplicates: f64,
}

/// The settings of a coordinator service in a test.
pub fn config(seed: u64, tuning: Tuning) -> Config {
    let referee = |rules, check: &_| {
        Checker::default().check(rules, check, &mut |_| ControlFlow::Continue(()))
    };
    Config {
        service: true,
        lease_timeout: Duration::from_secs(30),
        model: Model {
            weights: Some(Default::default()),
        },
        referee: Arc::new(referee),
        referees: 1,
        tuning,
        seed,
    }
}
