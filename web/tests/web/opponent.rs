//! Levels, perfect play, and the judging of records.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use sprouts_board::{Board, Game, Record};
use sprouts_engine::play::{Level, Resources, Thinker};
use sprouts_engine::{Nimber, Outcome, Position, Rules};
use sprouts_game::explore::Census;

use crate::{AMPLE, MEMORY, all_rules, thinker};

#[test]
fn advice_agrees_with_plain_search_and_its_turn_wins_under_every_rule_set() {
    let (thinker, mut random) = (thinker(), fastrand::Rng::with_seed(1));
    for rules in all_rules() {
        let mut watcher = |_| ControlFlow::Continue(());
        let mut census = Census::new(rules, &mut watcher);
        let mut outcome = |board: &Board| {
            let node = census.add(&board.position()).unwrap();
            census.outcome(node)
        };
        for _ in 0..4 {
            let mut board = Board::start(rules, 3);
            while let Some(turn) = board.random_turn(&mut random) {
                let advice = thinker.advise(&board, AMPLE);
                assert_eq!(advice.outcome, Some(outcome(&board)), "{rules}");
                let leaves_a_loss = outcome(&board.after(&advice.turn.unwrap())) == Outcome::Loss;
                assert_eq!(advice.wins, leaves_a_loss, "{rules}");
                assert_eq!(advice.wins, advice.outcome == Some(Outcome::Win), "{rules}");
                board = board.after(&turn);
            }
        }
    }
}

#[test]
fn perfect_play_wins_drawn_games_from_the_winning_side() {
    let thinker = thinker();
    let games = all_rules().map(|rules| (rules, 4));
    for (seed, (rules, spots)) in (0..).zip(games.chain([(Rules::NORMAL, 8), (Rules::NORMAL, 11)]))
    {
        let side = thinker.winning_side(rules, spots, AMPLE).unwrap();
        let trial = thinker
            .trial(Game::new(rules, spots), side, AMPLE, seed)
            .unwrap();
        assert_eq!(
            (trial.won, trial.guesses),
            (true, 0),
            "{rules}, {spots} spots"
        );
    }
}

#[test]
fn a_higher_level_starts_to_search_earlier() {
    let levels = [
        Level::Random,
        Level::Easy,
        Level::Medium,
        Level::Hard,
        Level::Perfect,
    ];
    let searchers = |spots| {
        let board = Board::start(Rules::NORMAL, spots);
        levels.iter().filter(|level| level.searches(&board)).count()
    };
    assert_eq!([1, 3, 5, 20].map(searchers), [4, 3, 2, 1]);
}

#[test]
fn with_no_time_the_computer_still_moves_and_says_that_it_guessed() {
    let board = Board::start(Rules::NORMAL, 33);
    let choice = Level::Perfect.choose(
        &thinker(),
        &board,
        Duration::ZERO,
        &mut fastrand::Rng::new(),
    );
    assert!(choice.unwrap().is_guess);
}

#[test]
fn a_stored_fact_answers_what_is_too_hard_to_search() {
    let fact = sprouts_search::fact_of(Rules::NORMAL, &Position::start(60), Nimber(0)).unwrap();
    let (memory, seeds) = (MEMORY, Arc::new(move |_| vec![fact.clone()]));
    let thinker = Thinker::start(Resources { memory, seeds }, 0).unwrap();
    let advice = thinker.advise(&Board::start(Rules::NORMAL, 60), Duration::from_secs(30));
    assert_eq!(advice.outcome, Some(Outcome::Loss));
}

#[test]
fn pondering_on_a_hard_position_gives_way_to_a_question() {
    let thinker = thinker();
    thinker.ponder(&Board::start(Rules::NORMAL, 63));
    // Pondering lasts a minute when left alone, and would use up all of this time.
    let advice = thinker.advise(&Board::start(Rules::NORMAL, 9), Duration::from_secs(55));
    assert!(advice.wins);
}

#[test]
fn a_review_marks_the_move_that_threw_away_a_win() {
    let review = |text| {
        let record = Record::parse(text, Rules::NORMAL).unwrap();
        let moves = thinker().review(&record, AMPLE, || false).unwrap().moves;
        moves
            .iter()
            .map(|played| played.threw_away_win.unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(review("2+ 1(3)2 1(4)2"), [false, false]);
    assert_eq!(review("2+ 1(3)2 1(4)3"), [false, true]);
}
