//! What the threads of one solver have in common.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sprouts_game::Rules;

use crate::codec::with_codec;
use crate::facts::Facts;
use crate::guide::Guide;
use crate::open::Open;

/// What the allocator keeps, of freed nodes, for each further thread.
const ALLOCATOR_BYTES: usize = 8 << 20;

/// How many threads of other solvers are inside each couple, by the names of [`Pulse::path`](crate::Pulse::path).
pub type Census = FxHashMap<u32, u32>;

/// What a solver may use, and how it searches.
#[derive(Clone, Debug)]
pub struct Config {
    /// Bytes for its tables and all its searchers.
    pub memory: usize,
    /// How many searchers will share that.
    pub threads: usize,
    /// What orders the search.
    pub guide: Guide,
    /// Differs between solvers that work together, so that they do not all choose alike.
    pub seed: u64,
}

impl Config {
    /// For one thread that works alone.
    pub fn alone(memory: usize, guide: Guide) -> Self {
        Self {
            memory,
            threads: 1,
            guide,
            seed: 0,
        }
    }
}

/// A solver that cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum Unsupported {
    /// No game plays these rules.
    #[error("the rules {0} cannot be searched")]
    Rules(Rules),
    /// The system would not reserve the memory.
    #[error("cannot reserve {0} bytes for the tables ({1}); ask for less memory")]
    Memory(usize, std::io::Error),
}

pub(crate) struct Shared {
    pub rules: Rules,
    pub facts: Facts,
    pub open: Open,
    pub guide: Mutex<Guide>,
    pub census: Mutex<Arc<Census>>,
    pub threads: usize,
    pub seed: u64,
    /// The memory for open couples, from which the threads' games take theirs.
    pub open_bytes: usize,
    /// The most for one thread's game, or for the couples that it is inside.
    pub thread_bytes: usize,
    /// How many searchers have been made.
    pub searchers: AtomicU32,
}

impl Shared {
    pub fn new(rules: Rules, config: Config) -> Result<Self, Unsupported> {
        if rules != Rules::NORMAL {
            with_codec(rules, |_| ()).ok_or(Unsupported::Rules(rules))?;
        }
        let (memory, threads) = (config.memory, config.threads.max(1));
        // A search fills the open table twenty times as fast as the table of facts. A fifteenth of
        // the memory is left for the gaps between nodes.
        let slack = ALLOCATOR_BYTES * (threads - 1);
        let open_bytes = (memory / 5 * 3).saturating_sub(slack).max(memory / 4);
        Ok(Self {
            rules,
            facts: Facts::new(memory / 3).map_err(|error| Unsupported::Memory(memory, error))?,
            open: Open::new(open_bytes, threads),
            guide: Mutex::new(config.guide),
            census: Mutex::default(),
            threads,
            seed: config.seed,
            open_bytes,
            thread_bytes: memory / 4 / threads,
            searchers: AtomicU32::new(0),
        })
    }
}
