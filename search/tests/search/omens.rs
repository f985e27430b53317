//! Miniatures in misère play: they weigh a couple's numbers, and decide nothing.

use std::ops::ControlFlow;

use sprouts_game::{Nimber, Outcome, Position, Rules, Variant};
use sprouts_search::{Answer, Limits, Task, fact_of};

use crate::support::Lab;

const MISERE: Rules = Rules {
    misere: true,
    ..Rules::NORMAL
};

fn start(rules: Rules, spots: u16) -> Task {
    Task::root(rules, &Position::start(spots), Nimber(0))
}

/// By what factor solving one start changes the disproof number of another.
fn effect(rules: Rules, solved: u16, other: u16) -> f32 {
    let disproof = |lab: &mut Lab| match lab.searcher.view(&start(rules, other)).unwrap().answer {
        Answer::Open(numbers) => numbers.disproof,
        answer => panic!("{answer:?}"),
    };
    let mut lab = Lab::new(rules);
    let before = disproof(&mut lab);
    lab.outcome(&Position::start(solved));
    disproof(&mut lab) / before
}

#[test]
fn a_couple_looks_more_like_its_miniature_once_that_is_solved() {
    assert!(effect(MISERE, 6, 18) > 10.0);
    assert!(effect(MISERE, 7, 19) < 0.5);
    assert_eq!(effect(MISERE, 6, 19), 1.0);
}

#[test]
fn other_rule_sets_pay_no_heed_to_miniatures() {
    let sprouts99 = Rules {
        variant: Variant::Sprouts99,
        ..MISERE
    };
    assert_eq!(effect(sprouts99, 6, 18), 1.0);
}

#[test]
fn a_long_search_solves_its_miniature_on_the_way() {
    let mut lab = Lab::new(MISERE);
    let limits = Limits {
        work: 20_000,
        ..Limits::NONE
    };
    let report = &mut |_| ControlFlow::Continue(());
    let answer = lab.searcher.search(&start(MISERE, 61), limits, report);
    assert!(matches!(answer, Ok(Answer::Open(_))));
    let miniature = lab.searcher.view(&start(MISERE, 7)).unwrap();
    assert_eq!(miniature.answer, Answer::Solved(Outcome::Loss));
}

#[test]
fn a_false_omen_does_not_change_the_outcome() {
    let mut lab = Lab::new(MISERE);
    let won = fact_of(MISERE, &Position::start(7), Nimber(1)).unwrap();
    lab.solver.learn(&won).unwrap();
    assert_eq!(lab.outcome(&Position::start(13)), Outcome::Loss);
}
