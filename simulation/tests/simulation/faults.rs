//! One fault at a time.

use std::time::Duration;

use sprouts_coordinator::{Machine, Output, Tuning};
use sprouts_proto::report::Result as Said;
use sprouts_proto::target::State;
use sprouts_proto::{Down, Hello, Job, PROTOCOL, Report, Status, Up, job};
use sprouts_search::KEY_VERSION;
use sprouts_simulation::chaos::{certificate, request, setup};
use sprouts_simulation::{Lie, Setup, World, config};
use sprouts_store::Store;

const DAY: Duration = Duration::from_secs(24 * 3600);

pub fn join(world: &mut World, name: &str, lie: Option<Lie>) -> usize {
    let place = world.start_worker(name, lie.map(|lie| (lie, 1.0)));
    world.connect(place);
    place
}

pub fn machine(world: &mut World) -> &mut Machine {
    world.machine.as_mut().unwrap()
}

/// Solves for the nimber, which has to be 1, and checks the certificate.
pub fn solve(world: &mut World, spots: u32) -> Status {
    let id = machine(world).add_targets(&request(&[spots])).unwrap()[0];
    assert!(world.run_until(world.now + DAY, |machine| !machine.is_active(id)));
    let text = certificate(machine(world), id).unwrap();
    let checked = sprouts_verify::check_certificate(&text[..], &Default::default()).unwrap();
    assert_eq!(checked.claim.to_string(), format!("0*{spots} is 1"));
    machine(world).status()
}

#[test]
fn each_kind_of_liar_is_blocked_and_the_workers_that_believed_it_are_not() {
    for lie in Lie::ALL {
        // A liar may be lucky, and never be given the job that it would lie about.
        let caught = (0..6).any(|seed| {
            let mut world = World::new(setup(seed));
            for (name, lie) in [("a", None), ("liar", Some(lie)), ("b", None)] {
                join(&mut world, name, lie);
            }
            let status = solve(&mut world, 9);
            assert!(
                status.blocked.is_empty() || status.blocked == ["liar"],
                "{lie:?}: {:#?}",
                status.alarms
            );
            !status.blocked.is_empty() && status.epoch > 0
        });
        assert!(caught, "{lie:?}");
    }
}

#[test]
fn a_forger_that_passes_its_own_fragments_is_caught_by_the_recheck_before_an_export() {
    let mut world = World::new(setup(0));
    join(&mut world, "forger", Some(Lie::Forgery));
    let id = machine(&mut world).add_targets(&request(&[9])).unwrap()[0];
    world.run_until(DAY, |machine| !machine.is_active(id));
    let forged = certificate(machine(&mut world), id).unwrap();
    assert!(sprouts_verify::check_certificate(&forged[..], &Default::default()).is_err());

    machine(&mut world).recheck();
    assert!(world.run_until(world.now + DAY, |machine| machine.is_active(id)));
    join(&mut world, "honest", None);
    assert_eq!(solve(&mut world, 9).blocked, ["forger"]);
}

#[test]
fn a_worker_that_hangs_but_sends_heartbeats_loses_its_lease() {
    let mut world = World::new(setup(0));
    let hung = join(&mut world, "hung", None);
    world.hang(hung, 2 * DAY);
    machine(&mut world).add_targets(&request(&[9])).unwrap();
    world.run_until(Duration::from_secs(5), |_| false);
    join(&mut world, "other", None);
    let status = solve(&mut world, 9);
    assert_eq!(
        (status.workers.len(), status.alarms[0].kind.as_str()),
        (2, "stalled")
    );
}

#[test]
fn results_from_ten_minutes_without_a_coordinator_are_kept_and_count_once() {
    let mut world = World::new(Setup {
        duplicates: 1.0,
        ..setup(0)
    });
    let worker = join(&mut world, "patient", None);
    let id = machine(&mut world).add_targets(&request(&[9])).unwrap()[0];
    world.run_until(Duration::from_secs(3), |_| false);
    assert!(!machine(&mut world).is_claimed(id));
    world.crash_coordinator();
    world.run_until(world.now + Duration::from_secs(600), |_| false);
    world.start_coordinator();
    world.connect(worker);
    solve(&mut world, 9);
    world.run_until(world.now + Duration::from_secs(10), |_| false);
    let done: u64 = world
        .acknowledged
        .iter()
        .map(|(_, report)| report.work)
        .sum();
    assert_eq!(machine(&mut world).status().work, done);
}

#[test]
fn a_proof_is_certified_from_evicting_tables_after_its_finders_are_gone() {
    let tuning = Tuning {
        store_from: 8,
        ..setup(0).tuning
    };
    let mut world = World::new(Setup {
        // Room for about 2,000 facts and a dozen open couples.
        memory: 64 << 10,
        tuning,
        ..setup(0)
    });
    let finders = [join(&mut world, "a", None), join(&mut world, "b", None)];
    let id = machine(&mut world).add_targets(&request(&[11])).unwrap()[0];
    assert!(world.run_until(DAY, |machine| machine.is_claimed(id)));
    finders
        .into_iter()
        .for_each(|place| world.kill(place, true));
    join(&mut world, "newcomer", None);
    assert_eq!(solve(&mut world, 11).epoch, 0);
}

#[test]
fn a_hard_target_does_not_hold_up_a_cheap_one() {
    let mut world = World::new(Setup {
        tuning: Tuning {
            patience: 5000,
            ..setup(0).tuning
        },
        ..setup(0)
    });
    join(&mut world, "only", None);
    machine(&mut world).add_targets(&request(&[63])).unwrap();
    assert_eq!(solve(&mut world, 5).targets[0].state(), State::Running);
}

#[test]
fn a_database_of_an_older_key_format_keeps_its_certificates_and_its_nimbers() {
    let mut world = World::new(setup(0));
    let worker = join(&mut world, "a", None);
    let before = solve(&mut world, 9);
    machine(&mut world).store().meta.key_version = KEY_VERSION - 1;
    world.run_until(world.now + Duration::from_secs(5), |_| false);
    machine(&mut world).begin_sync().unwrap();
    sprouts_store::Disk::sync(&*world.disk).unwrap();
    world.crash_coordinator();
    world.start_coordinator();
    world.connect(worker);
    let after = solve(&mut world, 9);
    assert!(after.epoch == 1 && after.work == before.work && after.nimbers > 0);
    solve(&mut world, 10);
}

pub fn hello(instance: u64) -> Hello {
    Hello {
        protocol: PROTOCOL,
        key_version: KEY_VERSION,
        name: "w".into(),
        instance,
        slots: 1,
        version: String::new(),
    }
}

fn bare_machine() -> Machine {
    Machine::open(
        config(0, Tuning::default()),
        Store::default(),
        Duration::ZERO,
    )
    .unwrap()
}

pub fn jobs(machine: &mut Machine) -> Vec<Job> {
    let job = |(_, output)| {
        if let Output::Send(Down::Job(job)) = output {
            Some(job)
        } else {
            None
        }
    };
    machine
        .step()
        .unwrap()
        .into_iter()
        .filter_map(job)
        .collect()
}

#[test]
fn a_worker_of_another_protocol_or_key_format_is_turned_away() {
    let strangers = [
        (
            "protocol",
            Hello {
                protocol: PROTOCOL + 1,
                ..hello(1)
            },
        ),
        (
            "key format",
            Hello {
                key_version: 0,
                ..hello(1)
            },
        ),
    ];
    for (what, hello) in strangers {
        let mut machine = bare_machine();
        machine.receive(1, false, Up::Hello(hello)).unwrap();
        let outputs = machine.step().unwrap();
        let fatal = |why: &tonic::Status| {
            why.code() == tonic::Code::FailedPrecondition && why.message().contains(what)
        };
        assert!(
            matches!(&outputs[..], [(1, Output::Close(why))] if fatal(why)),
            "{outputs:?}"
        );
    }
}

#[test]
fn a_job_that_kills_each_worker_is_split_and_at_last_reported() {
    let mut machine = bare_machine();
    machine.add_targets(&request(&[9])).unwrap();
    let mut asked_to_split = Vec::new();
    for session in 1..20 {
        machine
            .receive(session, false, Up::Hello(hello(session)))
            .unwrap();
        asked_to_split.extend(
            jobs(&mut machine)
                .into_iter()
                .map(|job| matches!(job.kind, Some(job::Kind::Search(search)) if search.split)),
        );
        machine.disconnect(session);
    }
    assert_eq!(
        asked_to_split,
        [false, false, true, true, true, true, true, true]
    );
    let status = machine.status();
    assert_eq!(
        (status.targets[0].state(), status.alarms[0].kind.as_str()),
        (State::Failed, "target-failed")
    );
}

#[test]
fn work_that_is_no_longer_needed_is_cancelled() {
    let mut machine = bare_machine();
    machine.add_targets(&request(&[9])).unwrap();
    machine.receive(1, false, Up::Hello(hello(1))).unwrap();
    let lease = jobs(&mut machine)[0].lease;
    machine.cancel_targets(&sprouts_proto::CancelRequest {
        questions: request(&[9]).questions,
        ..Default::default()
    });
    assert!(
        matches!(machine.step().unwrap()[..], [(1, Output::Send(Down::Cancel(cancelled)))] if cancelled == lease)
    );
}

#[test]
fn reports_of_nonsense_are_harmless() {
    let mut machine = bare_machine();
    machine.add_targets(&request(&[9])).unwrap();
    machine.receive(1, false, Up::Hello(hello(1))).unwrap();
    let (stamp, lease) = (machine.store().meta.stamp, jobs(&mut machine)[0].lease);
    let results = [
        Said::Checked(Default::default()),
        Said::Certified(Default::default()),
        Said::Audited(Default::default()),
    ];
    for (result, slot) in results.into_iter().zip([0, 7, u32::MAX]) {
        let facts = vec![0xff; 9].into();
        let report = Report {
            stamp,
            lease,
            slot,
            work: u64::MAX,
            proof: f32::NAN,
            facts,
            result: Some(result),
            ..Report::default()
        };
        machine.receive(1, false, Up::Report(report)).unwrap();
        machine.step().unwrap();
    }
    let status = machine.status();
    assert_eq!((status.nimbers, status.targets[0].active), (0, true));
}
