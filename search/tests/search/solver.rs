use std::collections::BTreeSet;
use std::ops::ControlFlow;

use sprouts_game::{Nimber, Outcome, Position, Rules};
use sprouts_search::{
    Answer, Census, Config, Estimate, Fact, Guide, Limits, Numbers, Sharing, Solver, Task, fact_of,
};

use crate::support::{Lab, all_rules, known_nimbers, position};

fn fact(number: u32, length: usize, cost: u8) -> Fact {
    let key = number
        .to_le_bytes()
        .into_iter()
        .chain(std::iter::repeat_n(1, length))
        .collect();
    Fact {
        key,
        nimber: Nimber(number as u8 % 7),
        cost,
        proved: false,
    }
}

#[test]
fn another_value_for_a_known_land_is_a_conflict_however_long_its_key() {
    let solver = Lab::new(Rules::NORMAL).solver;
    for length in [1, 20, 200] {
        let truth = fact(3, length, 0);
        assert_eq!(solver.learn(&truth), Ok(()));
        let conflict = solver
            .learn(&Fact {
                nimber: Nimber(4),
                ..truth.clone()
            })
            .unwrap_err();
        assert_eq!(conflict.held, Some(Nimber(3)));
        assert!(solver.exclude(&truth).is_err());
        assert_eq!(solver.learn(&truth), Ok(()));
    }
}

#[test]
fn full_tables_keep_the_costly_facts_in_under_32_bytes_each() {
    const FOR_FACTS: usize = 768 << 10;
    let solver = Lab::with(Rules::NORMAL, 3 * FOR_FACTS, Guide::none()).solver;
    for number in 0..200_000 {
        solver
            .learn(&fact(
                number,
                6 + number as usize % 9,
                if number / 2000 == 25 { 20 } else { 3 },
            ))
            .unwrap();
    }
    let kept = solver.nimbers();
    assert_eq!(kept.iter().filter(|fact| fact.cost == 20).count(), 2000);
    assert!(kept.iter().all(|fact| fact.nimber.0 == fact.key[0] % 7));
    assert!(solver.bytes() <= 1 << 20 && solver.bytes() < 32 * kept.len());
}

#[test]
fn tables_with_room_to_grow_lose_no_costly_fact() {
    let solver = Lab::with(Rules::NORMAL, 256 << 20, Guide::none()).solver;
    let facts = || (0..50_000).map(|number| fact(number, 6 + number as usize % 30, 8));
    facts().for_each(|fact| solver.learn(&fact).unwrap());
    assert!(facts().all(|fact| solver.exclude(&fact).is_err()));
    assert_eq!(solver.nimbers().len(), facts().count());
}

#[test]
fn a_search_sees_every_costly_fact_that_it_was_told() {
    let mut lab = Lab::new(Rules::NORMAL);
    let lands = || {
        let piles = (0..8000).map(|it| [it % 20, it / 20 % 20, it / 400].map(|pile| pile + 10));
        piles.map(|[a, b, c]| position(&format!("0*{a}.AB|0*{b}.AB.C|0*{c}.C")))
    };
    for land in lands() {
        let fact = fact_of(Rules::NORMAL, &land, Nimber(0)).unwrap();
        lab.solver.learn(&Fact { cost: 8, ..fact }).unwrap();
    }
    for land in lands() {
        let view = (lab.searcher).view(&Task::root(Rules::NORMAL, &land, Nimber(0)));
        assert_eq!(
            view.unwrap().answer,
            Answer::Solved(Outcome::Loss),
            "{land}"
        );
    }
}

#[test]
fn a_view_shows_each_option_once() {
    for misere in [false, true] {
        let rules = Rules {
            misere,
            ..Rules::NORMAL
        };
        let task = Task::root(rules, &"0*20.1a1a".parse().unwrap(), Nimber(0));
        let options = Lab::new(rules).searcher.view_parts(&task).unwrap();
        let distinct: BTreeSet<_> = options.iter().map(|view| &view.task).collect();
        assert!(options.len() > 1);
        assert_eq!(distinct.len(), options.len());
    }
}

#[test]
fn a_view_shows_the_same_options_whatever_the_model_thinks_of_them() {
    let task = Task::root(Rules::NORMAL, &"0*49.1a1a".parse().unwrap(), Nimber(0));
    let [guided, unguided] = [Guide::builtin(), Guide::none()].map(|guide| {
        let mut lab = Lab::with(Rules::NORMAL, 64 << 20, guide);
        lab.searcher.view_parts(&task).unwrap().len()
    });
    assert_eq!(guided, unguided);
}

fn solve_together(rules: Rules, memory: usize, task: &Task) -> Answer {
    let config = Config {
        threads: 4,
        ..Config::alone(memory, Guide::none())
    };
    let solver = Solver::new(rules, config).unwrap();
    solver.solve(task, &|_| ControlFlow::Continue(())).unwrap()
}

#[test]
fn threads_that_share_small_tables_find_the_right_outcomes() {
    let starts = [(11, 1), (12, 0)].map(|(spots, nimber)| (Position::start(spots), Nimber(nimber)));
    for (position, nimber) in known_nimbers().step_by(20).chain(starts) {
        for (heap, outcome) in [(nimber.0, Outcome::Loss), (nimber.0 ^ 1, Outcome::Win)] {
            let task = Task::root(Rules::NORMAL, &position, Nimber(heap));
            let answer = solve_together(Rules::NORMAL, 512 << 10, &task);
            assert_eq!(answer, Answer::Solved(outcome), "{position} beside {heap}");
        }
    }
}

#[test]
fn several_threads_agree_with_one_under_every_rule_set() {
    for rules in all_rules() {
        let position = Position::start(7);
        let task = Task::root(rules, &position, Nimber(0));
        let alone = Answer::Solved(Lab::new(rules).outcome(&position));
        assert_eq!(solve_together(rules, 16 << 20, &task), alone, "{rules}");
    }
}

#[test]
fn a_couple_from_an_earlier_run_keeps_its_disproof_number_for_a_quarter_of_its_work() {
    let task = Task::root(Rules::NORMAL, &Position::start(60), Nimber(0));
    let (key, heap) = task.fact_key().unwrap();
    let numbers = Numbers {
        proof: 10.0,
        disproof: 10.0,
    };
    let limits = Limits {
        work: 100_000,
        disproof: 20.0,
        ..Limits::NONE
    };
    let work_beside = |others: Census| {
        let mut lab = Lab::with(Rules::NORMAL, 64 << 20, Guide::none());
        lab.solver.set_census(others.into());
        lab.solver.estimate(&Estimate {
            key: key.clone(),
            heap,
            numbers,
            work: 80_000,
            added: 0,
        });
        let report = &mut |_| ControlFlow::Continue(());
        let answer = lab.searcher.search(&task, limits, report);
        assert!(matches!(answer, Ok(Answer::Open(it)) if it.disproof > limits.disproof));
        lab.searcher.work()
    };
    assert!((20_000..25_000).contains(&work_beside(Census::default())));
    assert!(work_beside(Census::from_iter([(1, 1)])) < 1000);
}

#[test]
fn a_solver_that_hears_the_news_of_half_a_search_does_little_of_it_again() {
    let task = Task::root(Rules::NORMAL, &Position::start(17), Nimber(0));
    let lab = || Lab::with(Rules::NORMAL, 64 << 20, Guide::none());
    let (mut whole, mut first, mut second) = (lab(), lab(), lab());
    whole.outcome(&Position::start(17));
    let half = Limits {
        work: whole.searcher.work() * 3 / 4,
        ..Limits::NONE
    };
    first.searcher.set_sharing(Sharing {
        nimbers: 0,
        wins: 6,
        open: 8,
    });
    let answer = first.searcher.search(&task, half, &mut |pulse| {
        let (news, solver) = (pulse.news, &second.solver);
        news.affirmed
            .iter()
            .for_each(|it| solver.learn(it).unwrap());
        news.denied
            .iter()
            .for_each(|it| solver.exclude(it).unwrap());
        news.open.iter().for_each(|it| solver.estimate(it));
        ControlFlow::Continue(())
    });
    assert!(matches!(answer, Ok(Answer::Open(_))));
    assert!(second.searcher.view(&task).unwrap().work > half.work * 3 / 4);
    assert_eq!(second.outcome(&Position::start(17)), Outcome::Win);
    assert!(second.searcher.work() < whole.searcher.work());
}
