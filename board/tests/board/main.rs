//! Tests of boards, records and drawings.

mod audit;
mod drawn_games;
mod fingers;
mod positions;
mod records;
mod strokes;

use sprouts_board::Board;
use sprouts_game::{Rules, Variant};

/// Every rule set, normal and misère.
fn all_rules() -> Vec<Rules> {
    let mut all = Vec::new();
    for misere in [false, true] {
        all.extend(Variant::ALL.map(|variant| Rules::new(variant, misere)));
    }
    let sprouts99 = Rules::new(Variant::Sprouts99, false);
    all.extend([1, 2].map(|degree| sprouts99.with_max_degree(degree).unwrap()));
    all
}

/// The boards at the start of each turn of a random game, and at its end.
fn random_boards(rules: Rules, spots: usize, seed: u64) -> Vec<Board> {
    let mut random = fastrand::Rng::with_seed(seed);
    let next = |board: &Board| Some(board.after(&board.random_turn(&mut random)?));
    std::iter::successors(Some(Board::start(rules, spots)), next).collect()
}
