//! Where records and stored facts come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytesize::ByteSize;
use clap::Args;
use sprouts_engine::play::{Resources, Thinker};
use sprouts_engine::{Engine, Rules};
use sprouts_game::text::unquote;
use sprouts_search::Fact;
use sprouts_worker::flags::{OVERHEAD_BYTES, default_memory};

use crate::flags::DatabaseFlags;

/// The least that the tables and the stored facts get together.
const LEAST_BYTES: usize = 8 << 20;

/// Text from the command line or from a file.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct TextFlags {
    /// Such as '3+ 1(4)2 3(5)3[1,2,4]'. Several words are read as one text
    #[arg(value_name = "RECORD")]
    words: Vec<String>,
    /// Read from this file, or from standard input for -
    #[arg(long, value_name = "F")]
    pub file: Option<PathBuf>,
}

impl TextFlags {
    /// The text on the command line, which is empty if a file is named.
    pub fn typed(&self) -> String {
        unquote(&self.words.join(" ")).to_owned()
    }
}

/// What the search for values and moves may use.
#[derive(Args)]
#[command(mut_arg("db", |db| db.help("Start from the proofs in this database, if it exists [default: sprouts/db in your data folder]")))]
pub struct ThinkerFlags {
    /// The most memory to use [default: 1GiB, or three quarters of the machine's if less]
    #[arg(long, value_name = "SIZE", env = "SPROUTS_MEMORY")]
    memory: Option<ByteSize>,
    #[command(flatten)]
    database: DatabaseFlags,
    /// Accepted as for other commands. This search uses one thread
    #[arg(long, value_name = "N", hide = true)]
    threads: Option<usize>,
}

impl ThinkerFlags {
    pub fn memory(&self) -> usize {
        let usual = || default_memory().min(1 << 30);
        self.memory
            .map_or_else(usual, |memory| memory.as_u64() as usize)
    }

    pub fn start(&self) -> anyhow::Result<Thinker> {
        let usable = self
            .memory()
            .saturating_sub(OVERHEAD_BYTES)
            .max(LEAST_BYTES);
        let (memory, folder) = (usable / 8 * 5, self.database.path().ok());
        let seeds = Arc::new(move |rules| {
            let stored = folder.as_deref().filter(|folder| folder.exists());
            stored.map_or(Vec::new(), |folder| proved_facts(folder, rules, usable / 8))
        });
        Ok(Thinker::start(
            Resources { memory, seeds },
            fastrand::u64(..),
        )?)
    }
}

/// It takes no lock, so `solve` can run beside a game.
fn proved_facts(folder: &Path, rules: Rules, memory: usize) -> Vec<Fact> {
    const MAX_FACTS: usize = 2 << 20;
    const FACT_BYTES: usize = 192;
    let most = MAX_FACTS.min(memory / FACT_BYTES);
    let engine = Engine::builder()
        .database(folder)
        .read_only()
        .threads(0)
        .memory(memory.min(256 << 20))
        .open();
    match engine.and_then(|engine| engine.stored_facts(rules, most)) {
        Ok(facts) => facts.into_iter().filter(|fact| fact.proved).collect(),
        Err(error) => {
            eprintln!("warning: going on without stored proofs: {error}");
            Vec::new()
        }
    }
}
