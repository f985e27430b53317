//! One fault at a time.

use std::time::Duration;

use sprouts_coordinator::{Machine, Output, Tuning};
use sprouts_game::{Nimber, Position, Rules};
use sprouts_proto::ending::Result as Said;
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::target::State;
use sprouts_proto::{
    Down, Effort, Ending, Hello, ImportRequest, News, PROTOCOL, Report, Search, Status, Up,
};
use sprouts_search::{KEY_VERSION, fact_of};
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

pub fn cancel(machine: &mut Machine, spots: u32) {
    machine.cancel_targets(&sprouts_proto::CancelRequest {
        questions: request(&[spots]).questions,
        ..Default::default()
    });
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
fn a_lone_forger_cannot_pass_its_own_fragments() {
    let mut world = World::new(setup(0));
    join(&mut world, "forger", Some(Lie::Forgery));
    let id = machine(&mut world).add_targets(&request(&[9])).unwrap()[0];
    assert!(!world.run_until(Duration::from_secs(3600), |machine| !machine.is_active(id)));
    join(&mut world, "honest", None);
    assert_eq!(solve(&mut world, 9).blocked, ["forger"]);
}

#[test]
fn forgers_that_pass_each_other_are_caught_by_the_recheck_before_an_export() {
    let mut world = World::new(setup(0));
    join(&mut world, "forger", Some(Lie::Forgery));
    join(&mut world, "friend", Some(Lie::Forgery));
    let id = machine(&mut world).add_targets(&request(&[9])).unwrap()[0];
    world.run_until(DAY, |machine| !machine.is_active(id));
    let forged = certificate(machine(&mut world), id).unwrap();
    assert!(sprouts_verify::check_certificate(&forged[..], &Default::default()).is_err());

    machine(&mut world).recheck();
    assert!(world.run_until(world.now + DAY, |machine| machine.is_active(id)));
    join(&mut world, "honest", None);
    assert_eq!(solve(&mut world, 9).blocked.len(), 2);
}

#[test]
fn an_audit_passes_over_a_claim_that_is_too_hard_to_decide() {
    let mut world = World::new(Setup {
        tuning: Tuning {
            audit_work: 5000,
            ..setup(0).tuning
        },
        ..setup(0)
    });
    for (source, nimber) in [("one", 1), ("other", 2)] {
        let hard = fact_of(Rules::NORMAL, &Position::start(63), Nimber(0)).unwrap();
        let fact = FactRef {
            key: &hard.key,
            nimber,
            cost: 30,
            proved: false,
        };
        let request = ImportRequest {
            rules: Rules::NORMAL.to_byte().into(),
            source: source.into(),
            facts: facts::pack([fact]),
            key_version: KEY_VERSION,
            ..ImportRequest::default()
        };
        machine(&mut world).import(request).unwrap();
    }
    join(&mut world, "a", None);
    let status = solve(&mut world, 9);
    let kinds: Vec<_> = status.alarms.iter().map(|alarm| &alarm.kind).collect();
    assert_eq!(kinds, ["conflict", "audit"]);
    assert!(status.blocked.is_empty() && status.work - status.targets[0].work < 30_000);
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
        .flat_map(|(_, report)| &report.efforts)
        .map(|effort| effort.work)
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

/// Rewrites every fact of the database as an older release might have keyed it.
fn spoil_keys(store: &mut Store) {
    let (rules, mut rows) = (Rules::NORMAL.to_byte(), Vec::new());
    let mut keep = |key: &[u8], row| rows.push((key.to_vec(), row));
    store.page(rules, &[], usize::MAX, &mut keep).unwrap();
    rows.iter()
        .for_each(|(key, row)| store.remove_fact(rules, key, *row));
    // Each land takes the key of the next, so a row that is kept gives some land a false value.
    for ((_, row), (key, _)) in rows.iter().zip(rows.iter().cycle().skip(1)) {
        store.add_fact(rules, key, *row);
    }
    store.meta.key_version = KEY_VERSION - 1;
}

#[test]
fn a_database_whose_keys_have_changed_keeps_its_certificates_and_its_nimbers() {
    let mut world = World::new(setup(0));
    let worker = join(&mut world, "a", None);
    solve(&mut world, 9);
    world.run_until(world.now + Duration::from_secs(5), |_| false);
    let before = machine(&mut world).status();
    spoil_keys(machine(&mut world).store());
    machine(&mut world).begin_sync().unwrap();
    sprouts_store::Disk::sync(&*world.disk).unwrap();
    world.crash_coordinator();
    world.start_coordinator();
    world.connect(worker);
    let after = solve(&mut world, 9);
    assert!(after.epoch == 1 && after.work == before.work);
    let text = certificate(machine(&mut world), after.targets[0].id).unwrap();
    let text = String::from_utf8(text).unwrap();
    let lines: Vec<_> = text
        .lines()
        .filter_map(|it| it.strip_prefix("nimber "))
        .collect();
    assert!(lines.len() > 20);
    for (land, nimber) in lines.iter().map(|line| line.split_once(' ').unwrap()) {
        let land = Position::parse_abstract(land, Rules::NORMAL).unwrap();
        let fact = fact_of(Rules::NORMAL, &land, Nimber(nimber.parse().unwrap())).unwrap();
        let row = machine(&mut world)
            .store()
            .fact(Rules::NORMAL.to_byte(), &fact.key);
        assert_eq!(row.unwrap().unwrap().nimber, fact.nimber.0, "{land}");
    }
    assert_eq!(solve(&mut world, 10).epoch, 1);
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

/// The agendas that one step sends.
fn agendas(machine: &mut Machine) -> Vec<Vec<Search>> {
    let agenda = |(_, output)| match output {
        Output::Send(Down::Agenda(agenda)) => Some(agenda.searches),
        _ => None,
    };
    machine
        .step()
        .unwrap()
        .into_iter()
        .filter_map(agenda)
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

/// A machine whose target has killed each worker that took it, and how many those were.
fn failed_machine() -> (Machine, usize) {
    let mut machine = bare_machine();
    machine.add_targets(&request(&[9])).unwrap();
    let mut attempts = 0;
    for session in 1..20 {
        machine
            .receive(session, false, Up::Hello(hello(session)))
            .unwrap();
        attempts += agendas(&mut machine).concat().len();
        machine.disconnect(session);
    }
    (machine, attempts)
}

#[test]
fn a_failed_target_is_tried_again_unless_it_is_cancelled() {
    for is_cancelled in [false, true] {
        let (mut machine, _) = failed_machine();
        if is_cancelled {
            cancel(&mut machine, 9);
        }
        machine.set_time(DAY);
        machine.step().unwrap();
        assert_eq!(machine.status().targets[0].active, !is_cancelled);
    }
}

#[test]
fn a_search_that_kills_each_worker_is_at_last_reported() {
    let (machine, attempts) = failed_machine();
    let status = machine.status();
    assert_eq!(
        (
            attempts,
            status.targets[0].state(),
            status.alarms[0].kind.as_str()
        ),
        (8, State::Failed, "target-failed")
    );
}

#[test]
fn a_whole_fleet_that_is_lost_at_once_fails_no_target() {
    let mut machine = bare_machine();
    machine.add_targets(&request(&[9])).unwrap();
    (1..20).for_each(|id| machine.receive(id, false, Up::Hello(hello(id))).unwrap());
    assert_eq!(agendas(&mut machine).concat().len(), 19);
    (1..20).for_each(|id| machine.disconnect(id));
    machine.step().unwrap();
    assert!(machine.status().targets[0].active);
}

#[test]
fn work_that_is_no_longer_needed_is_cancelled() {
    let mut machine = bare_machine();
    machine.add_targets(&request(&[9])).unwrap();
    machine.receive(1, false, Up::Hello(hello(1))).unwrap();
    assert_eq!(agendas(&mut machine).concat().len(), 1);
    cancel(&mut machine, 9);
    assert_eq!(agendas(&mut machine), [[]]);
}

#[test]
fn reports_of_nonsense_are_harmless() {
    let mut machine = bare_machine();
    let target = machine.add_targets(&request(&[9])).unwrap()[0];
    machine.receive(1, false, Up::Hello(hello(1))).unwrap();
    machine.step().unwrap();
    let (stamp, rules) = (machine.store().meta.stamp, Rules::NORMAL.to_byte().into());
    let results = [
        Said::Checked(Default::default()),
        Said::Certified(Default::default()),
        Said::Audited(Default::default()),
        Said::Verdict(Default::default()),
        Said::Conflict(Default::default()),
    ];
    for (result, lease) in results
        .into_iter()
        .zip([0, 7, u64::MAX].into_iter().cycle())
    {
        let nonsense = || vec![0xff; 9].into();
        let report = Report {
            sequence: 0,
            stamp,
            efforts: vec![Effort {
                target,
                work: u64::MAX,
                proof: f32::NAN,
                ..Effort::default()
            }],
            news: vec![News {
                rules,
                affirmed: nonsense(),
                denied: nonsense(),
                open: nonsense(),
                promised: nonsense(),
            }],
            presence: nonsense(),
            ending: Some(Ending {
                lease,
                target,
                rules,
                result: Some(result),
            }),
        };
        machine.receive(1, false, Up::Report(report)).unwrap();
        machine.step().unwrap();
    }
    let status = machine.status();
    assert_eq!((status.nimbers, status.targets[0].active), (0, true));
}
