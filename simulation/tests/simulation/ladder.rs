//! Tasks that the proof of a smaller start suggests.

use sprouts_coordinator::{Machine, Tuning};
use sprouts_game::{Position, Rules};
use sprouts_proto::report::Result as Said;
use sprouts_proto::{Job, Report, Search, Up, job};
use sprouts_search::Task;
use sprouts_simulation::chaos::{request, setup};
use sprouts_simulation::{Setup, World};

use crate::faults::{hello, jobs, join, machine, solve};

const SESSION: u64 = 1 << 40;
const LEAST_PILE: u16 = 2;

/// A world that has proved n = 9, and the place of its one worker.
fn world_with_a_proof() -> (World, usize) {
    let mut world = World::new(Setup {
        tuning: Tuning {
            least_pile: LEAST_PILE,
            ..setup(0).tuning
        },
        ..setup(0)
    });
    let worker = join(&mut world, "a", None);
    solve(&mut world, 9);
    (world, worker)
}

/// The searches that one slot is given for a start, if it uses all its work and solves nothing.
fn fruitless_searches(machine: &mut Machine, spots: u32, count: usize) -> Vec<Search> {
    machine
        .receive(SESSION, false, Up::Hello(hello(SESSION)))
        .unwrap();
    machine.add_targets(&request(&[spots])).unwrap();
    let next = |_| {
        let [
            Job {
                lease,
                target,
                kind: Some(job::Kind::Search(search)),
                ..
            },
        ] = &jobs(machine)[..]
        else {
            panic!("the slot should get one search");
        };
        let report = Report {
            lease: *lease,
            target: *target,
            work: search.work,
            result: Some(Said::Searched(Default::default())),
            ..Report::default()
        };
        machine.receive(SESSION, false, Up::Report(report)).unwrap();
        search.clone()
    };
    (0..count).map(next).collect()
}

fn position_of(search: &Search) -> Position {
    let task = Task(search.couples[0].task.clone());
    let (text, _) = task.describe(Rules::NORMAL).unwrap();
    Position::parse_abstract(&text, Rules::NORMAL).unwrap()
}

#[test]
fn rungs_come_smallest_first_in_growing_rounds_and_then_give_way_to_the_root() {
    let (mut world, worker) = world_with_a_proof();
    world.kill(worker, true);
    world.run_until(world.now + std::time::Duration::from_secs(60), |_| false);
    let searches = fruitless_searches(machine(&mut world), 15, 500);
    let is_root = |search: &Search| position_of(search).lives() == 45;
    assert!(is_root(&searches[0]) && is_root(&searches[499]));

    let rungs: Vec<_> = searches.iter().filter(|search| !is_root(search)).collect();
    let round = |work| -> Vec<_> {
        let of_round = rungs.iter().filter(|search| search.work == work);
        of_round.map(|search| position_of(search)).collect()
    };
    let first = round(60);
    assert!(first.len() > 5 && first.is_sorted_by_key(Position::lives));
    assert_eq!(first, round(600));
    assert!(rungs.is_sorted_by_key(|search| search.work) && rungs.len() == 2 * first.len());
    for rung in first {
        let regions = rung.lands.iter().flat_map(|land| &land.regions);
        assert!(regions.map(|region| region.isolated).max() >= Some(LEAST_PILE + 6));
    }
}

#[test]
fn a_start_whose_smaller_start_has_no_proof_has_no_rungs() {
    let (mut world, worker) = world_with_a_proof();
    world.kill(worker, true);
    world.run_until(world.now + std::time::Duration::from_secs(60), |_| false);
    let searches = fruitless_searches(machine(&mut world), 16, 50);
    assert!(
        searches
            .iter()
            .all(|search| position_of(search).lives() == 48)
    );
}

#[test]
fn a_start_that_is_solved_with_rungs_has_a_valid_certificate() {
    let (mut world, _) = world_with_a_proof();
    join(&mut world, "b", None);
    let status = solve(&mut world, 15);
    assert!(status.epoch == 0 && status.alarms.is_empty());
}
