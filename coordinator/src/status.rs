//! What the operator can read.

use std::collections::HashSet;

use sprouts_game::Rules;
use sprouts_proto as proto;
use sprouts_proto::target::State;
use sprouts_proto::{Outcome, ProofNode, Question, Status, View};
use sprouts_search::Task;

use crate::parts::Parts;
use crate::proofs::Graph;
use crate::queue::{Queue, Stage, Target};

/// How everything stands. Active targets come first, in their order.
pub fn status(parts: &Parts) -> Status {
    let Parts {
        store,
        fleet,
        proofs,
        trust,
        ..
    } = parts;
    let (fragments, unverified) = proofs.graph.counts();
    let rechecked = proofs
        .checks
        .referred()
        .filter(|&id| proofs.graph.is_verified(id));
    let alarms = trust.alarms().map(|alarm| proto::Alarm {
        unix_time: alarm.unix_time,
        kind: alarm.kind.clone(),
        message: alarm.message.clone(),
    });
    Status {
        epoch: store.meta.epoch,
        nimbers: store.meta.claims + store.meta.proved,
        fragments: fragments as u64,
        unchecked_fragments: (unverified + rechecked.count()) as u64,
        work: store.meta.work,
        work_rate: fleet.meter.rate.round(),
        cpu_seconds: seconds(store.meta.micros),
        targets: targets(parts),
        workers: workers(parts),
        alarms: alarms.collect(),
        blocked: fleet.sources.blocked_names(),
        storage_fault: String::new(),
        auditing: trust.audit.is_some(),
    }
}

/// A position's outcome and its nimber may have been asked for apart. They share a row, and its
/// costs, if the answer about the nimber says all that the other does.
fn targets(Parts { queue, proofs, .. }: &Parts) -> Vec<proto::Target> {
    let graph = &proofs.graph;
    let twin = |target: &Target| {
        let (_, twin) = queue.find(&target.topic, !target.record.ask_nimber)?;
        let (outcome, nimber) = if twin.record.ask_nimber {
            (target, twin)
        } else {
            (twin, target)
        };
        let says_all = nimber.is_verified(graph)
            || (nimber.record.won.is_some() && !outcome.is_verified(graph));
        let are_stored = twin.transient.is_none() && target.transient.is_none();
        (says_all && are_stored && !outcome.is_active()).then_some(twin.record.clone())
    };
    let stored = queue
        .all()
        .filter(|(_, it)| it.transient.is_none() && !it.is_active());
    let rows = queue.active().chain(stored).filter_map(|(id, target)| {
        let mut row = describe(id, target, queue, graph);
        if let Some(twin) = twin(target) {
            row.work += (!twin.ask_nimber).then_some(twin.work)?;
            row.cpu_seconds += seconds(twin.micros);
            row.search_seconds += seconds(twin.search_micros);
        }
        Some(row)
    });
    rows.collect()
}

fn workers(
    Parts {
        fleet,
        leases,
        shares,
        now,
        ..
    }: &Parts,
) -> Vec<proto::Worker> {
    let workers = fleet.sessions().iter().map(|(&id, session)| proto::Worker {
        id,
        name: session.name.clone(),
        slots: session.slots,
        busy: session
            .slots
            .min(leases.count_of(id) + shares.threads_of(id)),
        work: session.meter.total,
        work_rate: session.meter.rate.round(),
        facts: session.facts,
        last_contact_seconds: (*now - session.last_contact).as_secs_f64(),
        version: session.version.clone(),
    });
    workers.collect()
}

pub fn describe(id: u64, target: &Target, queue: &Queue, graph: &Graph) -> proto::Target {
    let record = &target.record;
    let numbers = match target.stage {
        Stage::Searching { numbers, .. } => numbers,
        _ => None,
    };
    let state = match record.won {
        _ if target.is_verified(graph) => State::Verified,
        _ if target.failure.is_some() && !record.cancelled => State::Failed,
        Some(_) => State::Claimed,
        None if target.task().is_some() && record.work > 0 => State::Running,
        None => State::Open,
    };
    let outcome = match record.won {
        Some(true) => Outcome::Win,
        Some(false) => Outcome::Loss,
        None if target.least_nimber().is_some() => Outcome::Win,
        None => Outcome::Unknown,
    };
    let failure = target
        .failure
        .as_ref()
        .filter(|_| !target.is_answered(graph));
    let left = (target.forecast.seconds_left(record)).filter(|_| target.is_active());
    proto::Target {
        id,
        question: Some(Question {
            rules: record.rules,
            spots: record.spots,
            position: record.position.clone(),
            nimber: record.ask_nimber,
            spent: None,
        }),
        state: state.into(),
        active: target.is_active(),
        cancelled: record.cancelled,
        outcome: outcome.into(),
        nimber: record.nimber,
        least_nimber: target.least_nimber().map(u32::from),
        outcome_verified: queue.has_verified_outcome(target, graph),
        proof: numbers.map(|numbers| numbers.proof),
        disproof: numbers.map(|numbers| numbers.disproof),
        work: record.work,
        cpu_seconds: seconds(record.micros),
        search_seconds: seconds(record.search_micros),
        least_seconds_left: left.map(|[least, _]| least),
        most_seconds_left: left.map(|[_, most]| most),
        failure: failure.map(|(why, _)| why.clone()).unwrap_or_default(),
    }
}

/// The first of some views, with the others as its children.
pub fn proof_node(rules: Rules, views: Vec<View>) -> Option<ProofNode> {
    let mut nodes = views.into_iter().filter_map(|view| {
        let (position, heap) = Task(view.couple.as_ref()?.task.clone())
            .describe(rules)
            .ok()?;
        Some(ProofNode {
            couple: view.couple,
            position,
            heap: heap.0.into(),
            outcome: view.outcome,
            work: view.work,
            running: view.running,
            children: Vec::new(),
        })
    });
    let first = nodes.next()?;
    Some(ProofNode {
        children: nodes.collect(),
        ..first
    })
}

/// The largest n for which every start up to n is verified, or, if not `verified`, is claimed.
pub fn frontier(targets: &[proto::Target], rules: Rules, verified: bool) -> u32 {
    let counts = |target: &&proto::Target| match verified {
        true => target.state() == State::Verified,
        false => target.outcome() != Outcome::Unknown,
    };
    let questions = targets
        .iter()
        .filter(counts)
        .filter_map(|target| target.question.as_ref());
    let done: HashSet<_> = questions
        .filter(|q| q.rules == rules.to_code())
        .map(|q| q.spots)
        .collect();
    (1..).take_while(|spots| done.contains(spots)).count() as u32
}

fn seconds(micros: u64) -> f64 {
    micros as f64 / 1e6
}
