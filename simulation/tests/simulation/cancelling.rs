//! Cancelling a target whose proof is half written.

use std::time::Duration;

use sprouts_coordinator::{Machine, Output};
use sprouts_proto::Down;
use sprouts_simulation::World;
use sprouts_simulation::chaos::{request, setup};

use crate::faults::{cancel, join, machine, solve};

const SPOTS: u32 = 15;

/// A world whose two workers were proving the wants of a target when it was cancelled.
fn cancelled() -> World {
    let mut world = World::new(setup(0));
    join(&mut world, "a", None);
    join(&mut world, "b", None);
    machine(&mut world).add_targets(&request(&[SPOTS])).unwrap();
    let is_under_way = |machine: &mut Machine| machine.status().unchecked_fragments >= 6;
    assert!(world.run_until(Duration::from_secs(24 * 3600), is_under_way));
    cancel(machine(&mut world), SPOTS);
    world
}

#[test]
fn its_jobs_are_stopped() {
    let outputs = machine(&mut cancelled()).step().unwrap();
    let is_stop = |(_, output): &(_, Output)| matches!(output, Output::Send(Down::Cancel(_)));
    assert!(outputs.iter().any(is_stop));
}

#[test]
fn another_target_does_not_finish_its_proof() {
    let mut world = cancelled();
    let other = solve(&mut world, 11).fragments;
    let all = solve(&mut world, SPOTS).fragments;
    assert!(all > other, "{other} of {all} fragments");
}

#[test]
fn its_proof_goes_on_when_it_is_asked_for_again() {
    let mut world = cancelled();
    world.run_until(world.now + Duration::from_secs(60), |_| false);
    assert!(solve(&mut world, SPOTS).alarms.is_empty());
}
