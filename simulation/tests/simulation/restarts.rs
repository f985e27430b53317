//! What a restart, and a larger fleet, add to the work. Simulated work is the same on every run.

use std::time::Duration;

use sprouts_coordinator::{Machine, Tuning};
use sprouts_proto::SolveRequest;
use sprouts_simulation::chaos::{request, setup};
use sprouts_simulation::{Costs, Setup, World};

use crate::faults::{cancel, join, machine, solve};

const SPOTS: u32 = 17;

fn world(threads: usize) -> World {
    World::new(Setup {
        costs: Costs {
            child: Duration::from_micros(100),
            ..Costs::default()
        },
        tuning: Tuning {
            certify_work: 5000,
            ..Tuning::default()
        },
        threads,
        memory: 64 << 20,
        trusted: true,
        duplicates: 0.0,
        ..setup(0)
    })
}

/// The time and the work of a run that nothing disturbs.
fn undisturbed(threads: usize) -> (Duration, u64) {
    let mut world = world(threads);
    join(&mut world, "a", None);
    let work = solve(&mut world, SPOTS).work;
    (world.now, work)
}

/// Kills the worker and the coordinator, and starts both again.
fn restart(world: &mut World, worker: usize) -> usize {
    world.kill(worker, false);
    world.crash_coordinator();
    world.start_coordinator();
    join(world, "a", None)
}

#[test]
fn a_proof_in_a_later_process_costs_little_more() {
    let mut world = world(1);
    let worker = join(&mut world, "a", None);
    let unverified = SolveRequest {
        no_verify: true,
        ..request(&[SPOTS])
    };
    let id = machine(&mut world).add_targets(&unverified).unwrap()[0];
    assert!(world.run_until(Duration::MAX, |machine| !machine.is_active(id)));
    world.run_until(world.now + Duration::from_secs(1), |_| false);
    restart(&mut world, worker);
    let (work, least) = (solve(&mut world, SPOTS).work, undisturbed(1).1);
    // Without a model the new process has to learn its move order again.
    assert!(work < least * 14 / 10, "{work} against {least}");
}

#[test]
fn a_run_that_is_killed_again_and_again_goes_on_from_where_it_was() {
    for threads in [1, 2] {
        let ((time, least), mut world) = (undisturbed(threads), world(threads));
        let mut worker = join(&mut world, "a", None);
        for _ in 0..10 {
            machine(&mut world).add_targets(&request(&[SPOTS])).unwrap();
            world.run_until(world.now + time / 11, |_| false);
            worker = restart(&mut world, worker);
        }
        // Without a model each new process has to learn its move order again.
        let work = solve(&mut world, SPOTS).work;
        assert!(work < 3 * least, "{work} against {least}");
    }
}

#[test]
fn a_stored_fragment_is_checked_though_the_worker_comes_before_any_target() {
    let mut world = world(1);
    let worker = join(&mut world, "a", None);
    machine(&mut world).add_targets(&request(&[SPOTS])).unwrap();
    let has_fragment = |machine: &mut Machine| machine.status().unchecked_fragments > 0;
    assert!(world.run_until(Duration::MAX, has_fragment));
    world.kill(worker, false);
    cancel(machine(&mut world), SPOTS);
    world.run_until(world.now + Duration::from_secs(1), |_| false);
    restart(&mut world, worker);
    assert!(has_fragment(machine(&mut world)));
    world.run_until(world.now + Duration::from_secs(1), |_| false);
    solve(&mut world, SPOTS);
}

#[test]
fn four_threads_are_more_than_twice_as_fast_as_one() {
    let (one, four) = (undisturbed(1).0, undisturbed(4).0);
    assert!(2 * four < one, "{four:?} against {one:?}");
}
