//! Tests of the game's routes, and of the opponent behind them. tests/browser/ tests the pages.

mod coaching;
mod opponent;
mod routes;

use std::time::Duration;

use sprouts_engine::play::{Resources, Thinker};
use sprouts_engine::{Rules, Variant};

/// More than any search here needs, however busy the machine.
const AMPLE: Duration = Duration::from_secs(600);
const MEMORY: usize = 32 << 20;

fn all_rules() -> impl Iterator<Item = Rules> {
    let both = |variant| [false, true].map(|misere| Rules::new(variant, misere));
    Variant::ALL.into_iter().flat_map(both)
}

fn thinker() -> Thinker {
    Thinker::start(Resources::unseeded(MEMORY), 0).unwrap()
}
