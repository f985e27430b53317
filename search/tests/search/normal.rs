use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use sprouts_game::packed::{Generator, Sum, lives, unpack};
use sprouts_game::{Land, Nimber, Outcome, Position, Rules};
use sprouts_search::{Answer, BadKey, Claim, Fact, Guide, Limits, Searcher, Task, fact_of};

use crate::support::{Lab, known_nimbers, position};

fn untrained(memory: usize) -> Lab {
    Lab::with(Rules::NORMAL, memory, Guide::none())
}

#[test]
fn every_nimber_that_another_solver_found_is_found_with_and_without_a_model() {
    for mut lab in [Lab::new(Rules::NORMAL), untrained(64 << 20)] {
        for (position, nimber) in known_nimbers() {
            assert_eq!(lab.nimber(&position), nimber, "{position}");
        }
    }
}

#[test]
fn starting_positions_have_their_published_nimbers() {
    let mut lab = Lab::new(Rules::NORMAL);
    let nimbers: Vec<u8> = (1..=14)
        .map(|spots| lab.nimber(&Position::start(spots)).0)
        .collect();
    assert_eq!(nimbers, [0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 0]);
}

/// The nimber of a sum by plain search over a generator's children.
fn plain_nimber(generator: &mut Generator, sum: &Sum, known: &mut HashMap<Vec<u64>, u8>) -> u8 {
    sum.keys().fold(sum.heap, |total, key| {
        if !known.contains_key(key) {
            generator.load(key);
            let children: Vec<Sum> = generator
                .moves()
                .unwrap()
                .into_iter()
                .map(|mv| generator.child(mv))
                .collect();
            let nimbers: BTreeSet<u8> = children
                .iter()
                .map(|child| plain_nimber(generator, child, known))
                .collect();
            known.insert(
                key.to_vec(),
                (0..).find(|value| !nimbers.contains(value)).unwrap(),
            );
        }
        total ^ known[key]
    })
}

#[test]
fn replacing_pieces_keeps_the_nimber_of_every_land_of_five_spots() {
    let (mut exact, mut start, mut nimbers) = (Generator::exact(), Sum::default(), HashMap::new());
    exact.pack(&Position::start(5), &mut start);
    plain_nimber(&mut exact, &start, &mut nimbers);
    let (mut replacing, mut replaced) = (Generator::replacing(), HashMap::new());
    let mut changed = 0;
    for (key, &nimber) in &nimbers {
        let mut sum = Sum::default();
        replacing.pack_land(&unpack(key).unwrap(), &mut sum);
        changed += usize::from(sum.keys().map(lives).sum::<u32>() < lives(key));
        assert_eq!(plain_nimber(&mut replacing, &sum, &mut replaced), nimber);
    }
    assert!(changed > 1000, "only {changed} lands had a piece replaced");
}

/// The checker follows each replacement from its own spelling of a land, so it must not matter.
#[test]
fn pieces_are_replaced_alike_however_a_land_is_written() {
    let (mut exact, mut replacing, mut random) = (
        Generator::exact(),
        Generator::replacing(),
        fastrand::Rng::with_seed(3),
    );
    let mut replaced = |land: &Land| {
        let mut sum = Sum::default();
        replacing.pack_land(land, &mut sum);
        (
            Position {
                lands: sum.keys().filter_map(unpack).collect(),
            }
            .canonical(),
            sum.heap,
        )
    };
    let mut lands = position("ABC|a1aA|BDC|ED|EFGH|2F|HG2").reduced().lands;
    for _ in 0..1500 {
        let mut sum = Sum::default();
        exact.pack(&Position::start(random.u16(5..10)), &mut sum);
        while let Some(key) = sum.keys().max_by_key(|key| key.len()).map(<[u64]>::to_vec) {
            lands.extend(unpack(&key));
            exact.load(&key);
            let moves = exact.moves().unwrap();
            sum = exact.child(random.choice(moves).unwrap());
        }
    }
    for land in lands {
        let mut turned = land.clone();
        turned.regions.reverse();
        turned
            .regions
            .iter_mut()
            .flat_map(|region| &mut region.boundaries)
            .for_each(|boundary| boundary.reverse());
        assert_eq!(replaced(&land), replaced(&turned), "{land:?}");
    }
}

#[test]
fn tables_that_keep_evicting_give_the_same_answers() {
    let mut lab = untrained(48 << 10);
    assert_eq!(lab.outcome(&Position::start(12)), Outcome::Loss);
    for (position, nimber) in known_nimbers().step_by(8) {
        assert_eq!(lab.nimber(&position), nimber, "{position}");
    }
    assert!(lab.solver.bytes() <= 48 << 10);
}

/// A change to these counts is a change to the search, and should be meant.
#[test]
fn one_thread_makes_just_so_many_children() {
    let work = |mut lab: Lab, spots| {
        lab.outcome(&Position::start(spots));
        lab.searcher.work()
    };
    assert_eq!(work(untrained(4 << 30), 12), 58_655);
    assert_eq!(
        work(Lab::with(Rules::NORMAL, 4 << 30, Guide::builtin()), 21),
        503_558
    );
}

fn search(searcher: &mut Searcher, task: &Task, work: u64) -> Result<Answer, BadKey> {
    searcher.search(
        task,
        Limits {
            work,
            ..Limits::NONE
        },
        &mut |_| ControlFlow::Continue(()),
    )
}

#[test]
fn a_search_that_is_stopped_again_and_again_still_ends() {
    let mut lab = untrained(64 << 20);
    let task = Task::root(Rules::NORMAL, &Position::start(11), Nimber(0));
    let answers = std::iter::repeat_with(|| search(&mut lab.searcher, &task, 200).unwrap());
    let (slices, answer) = answers
        .enumerate()
        .find(|(_, answer)| matches!(answer, Answer::Solved(_)))
        .unwrap();
    assert_eq!(answer, Answer::Solved(Outcome::Win));
    assert!(slices > 5);
}

#[test]
fn the_largest_start_can_be_searched() {
    let task = Task::root(Rules::NORMAL, &Position::start(255), Nimber(0));
    let answer = search(&mut Lab::new(Rules::NORMAL).searcher, &task, 20_000);
    assert!(matches!(answer, Ok(Answer::Open(_))), "{answer:?}");
}

/// A land of one region with twenty different boundaries.
fn crowded_land() -> String {
    let boundaries: Vec<String> = (1..=20).map(|length| "2".repeat(length)).collect();
    boundaries.join(".")
}

#[test]
fn a_land_with_too_many_moves_to_list_can_be_won_and_is_never_proved_lost() {
    let (land, mut lab) = (position(&crowded_land()), untrained(1 << 30));
    let never = &mut |_| ControlFlow::Continue(());
    let fact = fact_of(Rules::NORMAL, &land, Nimber(0)).unwrap();
    lab.solver.learn(&fact).unwrap();
    let proof = lab
        .searcher
        .certificate(&land, Claim::Loss, u64::MAX, never);
    assert!(matches!(proof, Err(BadKey::TooManyMoves(_))), "{proof:?}");

    let (task, mut lab) = (
        Task::root(Rules::NORMAL, &land, Nimber(0)),
        untrained(1 << 30),
    );
    let options = lab.searcher.view_parts(&task).unwrap();
    let (key, nimber) = options
        .iter()
        .find_map(|view| view.task.fact_key())
        .unwrap();
    lab.solver
        .learn(&Fact {
            key,
            nimber,
            ..fact
        })
        .unwrap();
    let answer = search(&mut lab.searcher, &task, 100_000);
    assert_eq!(answer, Ok(Answer::Solved(Outcome::Win)));
}

#[test]
fn lands_whose_moves_do_not_fit_in_memory_are_refused_soon() {
    let task = Task::root(Rules::NORMAL, &position(&crowded_land()), Nimber(0));
    let answer = search(&mut untrained(2 << 20).searcher, &task, 50_000);
    assert!(
        matches!(answer, Err(BadKey::TooLittleMemory(_))),
        "{answer:?}"
    );
}
