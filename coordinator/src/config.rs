//! A coordinator's settings.

use std::sync::Arc;
use std::time::Duration;

use sprouts_game::Rules;
use sprouts_proto::{Check, Checked, Model};
use sprouts_search::Rung;

/// Checks a fragment in this process, when no other worker can or their word is not enough.
/// An error means that the check could not be made.
pub type Referee = Arc<dyn Fn(Rules, &Check) -> Result<Checked, String> + Send + Sync>;

/// What a coordinator is made with.
#[derive(Clone)]
pub struct Config {
    /// Whether it takes up stored targets when it starts, and outlasts faults of its disk.
    pub service: bool,
    /// How long a worker may be silent, or a lease make no progress.
    pub lease_timeout: Duration,
    /// The guide that it hands to workers.
    pub model: Model,
    /// Its own checker.
    pub referee: Referee,
    /// How many fragments that may check at a time.
    pub referees: usize,
    /// The sizes of its jobs.
    pub tuning: Tuning,
    /// Seeds its stamps and lease numbers.
    pub seed: u64,
}

/// Sizes of jobs, in children: about half a million to the second.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Less than this is not worth a round trip.
    pub least_work: u64,
    /// A target can use one more thread for each this much that it has taken.
    pub thread_work: u64,
    /// The most for one rung of a ladder.
    pub rung_work: u64,
    /// The most for one fragment.
    pub certify_work: u64,
    /// The most for auditing one entry of the journal.
    pub audit_work: u64,
    /// How much the first target may use before the others get a share.
    pub patience: u64,
    /// A proved land with a pile of this many isolated spots suggests a task to a larger start.
    pub least_pile: u16,
    /// Nimbers of less cost are kept only in the journal.
    pub store_from: u8,
    /// How many claims of an epoch are kept, for an audit and for new workers.
    pub journal_limit: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            least_work: 3000,
            thread_work: 1 << 14,
            rung_work: 1 << 25,
            audit_work: 1 << 24,
            certify_work: 1 << 20,
            patience: 1 << 24,
            least_pile: Rung::LEAST_PILE,
            store_from: 8,
            journal_limit: 1 << 26,
        }
    }
}
