//! Moves that score alike need not be alike, and either may be the only win within reach.

use std::ops::ControlFlow;

use sprouts_game::packed::{Generator, Sum, unpack};
use sprouts_game::{Nimber, Outcome, Position, Rules};
use sprouts_search::{Answer, Assignment, Claim, Fact, Goal, Limits, Task, fact_of};

use crate::support::{Lab, position};

/// Far too large to solve. Its pile can be split in ways that look the same modulo six.
const LAND: &str = "0*60.1a1a";
const WORK: u64 = 50_000;

/// For each move that leaves one land, a solver that has been told only that this move wins.
fn told_of_each_move() -> impl Iterator<Item = (Position, Lab)> {
    let (mut generator, mut sum) = (Generator::replacing(), Sum::default());
    generator.pack(&position(LAND), &mut sum);
    generator.load(sum.keys().next().unwrap());
    let moves = generator.moves().unwrap();
    moves.into_iter().step_by(5).filter_map(move |mv| {
        let sum = generator.child(mv);
        let child = Position {
            lands: sum.keys().map(|key| unpack(key).unwrap()).collect(),
        };
        let fact = fact_of(Rules::NORMAL, &child, Nimber(sum.heap))?;
        let lab = Lab::new(Rules::NORMAL);
        let proved = true;
        lab.solver.learn(&Fact { proved, ..fact }).unwrap();
        Some((child, lab))
    })
}

#[test]
fn the_search_soon_finds_a_known_win_whichever_move_it_is() {
    let task = Task::root(Rules::NORMAL, &position(LAND), Nimber(0));
    let limits = Limits {
        work: WORK,
        ..Limits::NONE
    };
    assert!(told_of_each_move().count() > 50);
    for (child, mut lab) in told_of_each_move() {
        let answer = lab
            .searcher
            .search(&task, limits, &mut |_| ControlFlow::Continue(()));
        assert_eq!(answer, Ok(Answer::Solved(Outcome::Win)), "{child}");
    }
}

#[test]
fn the_prover_uses_a_known_win_without_searching() {
    let job = Assignment {
        goals: vec![Goal::claim(&position(LAND), Claim::Win)],
        floor: 0,
        work: u64::MAX,
    };
    for (child, mut lab) in told_of_each_move() {
        let certified = lab.searcher.certify(&job, &mut |_| ControlFlow::Break(()));
        assert_eq!(certified.unwrap().done, 1, "{child}");
    }
}
