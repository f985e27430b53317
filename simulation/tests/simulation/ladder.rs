//! Tasks that the proof of a smaller start suggests.

use std::time::Duration;

use sprouts_coordinator::{Machine, Output, Tuning};
use sprouts_game::{Nimber, Position, Rules};
use sprouts_proto::ending::Result as Said;
use sprouts_proto::{Down, Effort, Ending, Report, Up, job};
use sprouts_search::Task;
use sprouts_simulation::chaos::{certificate, request, setup};
use sprouts_simulation::{Setup, World};

use crate::faults::{hello, join, machine, solve};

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

/// The rungs that a worker is given for a start, each with its allowance, if it solves none.
fn fruitless_rungs(machine: &mut Machine, spots: u32) -> Vec<(u64, Task)> {
    machine
        .receive(SESSION, false, Up::Hello(hello(SESSION)))
        .unwrap();
    let target = machine.add_targets(&request(&[spots])).unwrap()[0];
    let mut rungs = Vec::new();
    for _ in 0..500 {
        let mut report = Report {
            stamp: machine.store().meta.stamp,
            efforts: vec![Effort {
                target,
                work: 600,
                ..Effort::default()
            }],
            ..Report::default()
        };
        for (_, output) in machine.step().unwrap() {
            if let Output::Send(Down::Job(job)) = output
                && let Some(job::Kind::Rungs(given)) = job.kind
            {
                rungs.extend(given.tasks.into_iter().map(|task| (given.work, Task(task))));
                report.ending = Some(Ending {
                    lease: job.lease,
                    target,
                    rules: job.rules,
                    result: Some(Said::Climbed(Default::default())),
                });
            }
        }
        machine.receive(SESSION, false, Up::Report(report)).unwrap();
    }
    rungs
}

fn world_without_workers() -> World {
    let (mut world, worker) = world_with_a_proof();
    world.kill(worker, true);
    world.run_until(world.now + Duration::from_secs(60), |_| false);
    world
}

#[test]
fn each_rung_is_a_land_of_the_smaller_proof_with_six_more_spots_beside_its_nimber() {
    let mut world = world_without_workers();
    let nine = machine(&mut world).status().targets[0].id;
    let proof = String::from_utf8(certificate(machine(&mut world), nine).unwrap()).unwrap();
    let lift = |line: &str| {
        let (land, nimber) = line.strip_prefix("nimber ")?.split_once(' ')?;
        let mut land = Position::parse_abstract(land, Rules::NORMAL).ok()?;
        let regions = land.lands.iter_mut().flat_map(|land| &mut land.regions);
        *regions
            .map(|it| &mut it.isolated)
            .max()
            .filter(|pile| **pile >= LEAST_PILE)? += 6;
        Some(Task::root(
            Rules::NORMAL,
            &land,
            Nimber(nimber.parse().ok()?),
        ))
    };
    let expected: Vec<_> = proof.lines().filter_map(lift).collect();

    let rungs = fruitless_rungs(machine(&mut world), 15);
    let (first, second) = rungs.split_at(rungs.len() / 2);
    assert!(first.len() > 5);
    for ((work, rung), again) in first.iter().zip(second) {
        assert!(expected.contains(rung));
        assert_eq!((*work, again), (60, &(600, rung.clone())));
    }
}

#[test]
fn a_start_whose_smaller_start_has_no_proof_has_no_rungs() {
    assert_eq!(
        fruitless_rungs(machine(&mut world_without_workers()), 16),
        []
    );
}

#[test]
fn a_start_that_is_solved_with_rungs_has_a_valid_certificate() {
    let (mut world, _) = world_with_a_proof();
    join(&mut world, "b", None);
    let status = solve(&mut world, 15);
    assert!(status.epoch == 0 && status.alarms.is_empty());
}
