//! Hints, the values of lands, and puzzles, against plain search.

use std::ops::ControlFlow;

use sprouts_board::{Board, Game, Turn};
use sprouts_engine::play::{Grade, Hint, NoPuzzle, Odds, Play, Puzzle, Standing};
use sprouts_engine::{Outcome, Position, Rules, Variant};
use sprouts_game::explore::Census;

use crate::{AMPLE, all_rules, thinker};

fn outcome(census: &mut Census, position: &Position) -> Outcome {
    let node = census.add(position).unwrap();
    census.outcome(node)
}

fn odds(census: &mut Census, rules: Rules, position: &Position) -> Odds {
    let children = position.children(rules);
    let is_lost = |child: &&Position| outcome(census, child) == Outcome::Loss;
    Odds {
        winning: children.iter().filter(is_lost).count(),
        moves: children.len(),
    }
}

fn hinted_turn(hint: &Hint) -> &Turn {
    match &hint.play {
        Play::Turn(turn) => turn,
        Play::Settle(_) => panic!("a turn starts with a curve"),
    }
}

#[test]
fn a_hint_wins_or_else_leaves_the_smallest_share_of_winning_replies() {
    let (thinker, mut random) = (thinker(), fastrand::Rng::with_seed(2));
    let mut traps = 0;
    for rules in all_rules() {
        let mut watcher = |_| ControlFlow::Continue(());
        let census = &mut Census::new(rules, &mut watcher);
        let mut board = Board::start(rules, if rules.variant.has_crosses() { 2 } else { 3 });
        while let Some(hint) = Hint::on(&thinker, &board, AMPLE) {
            let (position, left) = (board.position(), board.after(hinted_turn(&hint)).position());
            assert_eq!(hint.outcome, Some(outcome(census, &position)), "{rules}");
            assert_ne!(hint.outcome, Some(outcome(census, &left)), "{rules}");
            if let Some(replies) = hint.replies {
                assert_eq!(replies, odds(census, rules, &left), "{rules}: {left}");
                for other in position.children(rules) {
                    assert!(
                        !odds(census, rules, &other).are_longer_than(replies),
                        "{other}"
                    );
                }
                traps += usize::from(replies.winning < replies.moves);
            }
            board = board.after(&board.random_turn(&mut random).unwrap());
        }
    }
    assert!(traps >= 5, "{traps}");
}

#[test]
fn in_the_middle_of_a_turn_the_hint_decides_on_the_spot() {
    let rules = Rules::new(Variant::BlackWhite, false);
    for (text, spot) in [
        ("1+ black-white 1(?)1", false),
        ("1- black-white 1(?)1", true),
    ] {
        let game = Game::load(text, rules).unwrap();
        let hint = Hint::on(&thinker(), game.board(), AMPLE).unwrap();
        assert!(matches!(hint.play, Play::Settle(chosen) if chosen == spot));
        assert_eq!(hint.outcome, Some(Outcome::Win));
    }
}

#[test]
fn the_lands_make_up_the_position_and_their_values_say_who_wins() {
    let (thinker, mut random) = (thinker(), fastrand::Rng::with_seed(3));
    let mut sums = 0;
    for rules in all_rules().filter(|rules| !rules.misere) {
        let mut board = Board::start(rules, if rules.variant.has_crosses() { 3 } else { 6 });
        while let Some(turn) = board.random_turn(&mut random) {
            let bare = board.settled(false);
            let Standing { winner, lands } = Standing::of(&thinker, &bare, AMPLE, AMPLE);
            assert!(lands.iter().all(|(land, _)| land.position.lands.len() == 1));
            let total = lands.iter().fold(0, |sum, land| sum ^ land.1.unwrap().0);
            assert_eq!(total != 0, winner == Some(bare.to_act()), "{rules}");
            sums += usize::from(lands.len() > 1);
            let lands = lands.into_iter().flat_map(|(land, _)| land.position.lands);
            let lands = lands.collect();
            assert_eq!(Position { lands }.canonical(), bare.canonical());
            board = board.after(&turn);
        }
    }
    assert!(sums >= 10, "{sums}");
}

#[test]
fn a_drawn_puzzle_has_its_grade_and_comes_from_its_seed_alone() {
    let thinker = thinker();
    let all = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Fiendish];
    for rules in all_rules().filter(|rules| rules.variant != Variant::Brussels) {
        for grade in all {
            let make = || Puzzle::make(&thinker, rules, grade, 1, AMPLE).unwrap();
            let puzzle = make();
            assert_eq!(puzzle, make());
            let game = Game::from_turns(rules, puzzle.spots, &puzzle.turns).unwrap();
            let counted = Odds::of(&thinker, rules, game.board().position(), AMPLE).unwrap();
            assert_eq!(Grade::of(counted), Some(grade), "{}", game.record());
            assert!(counted.moves >= 5 && counted.moves >= 2 * counted.winning);
        }
    }
}

#[test]
fn there_is_no_puzzle_where_no_move_matters() {
    let rules = Rules::new(Variant::Brussels, false);
    let made = Puzzle::make(&thinker(), rules, Grade::Easy, 0, AMPLE);
    assert_eq!(made, Err(NoPuzzle::NoChoice));
}
