//! Deciding what each worker, and the referee, does next.

use sprouts_game::Rules;
use sprouts_proto::{Certify, Check, Search, job};
use sprouts_search::Goal;
use sprouts_store::Result;

use crate::basics::{SessionId, code_of};
use crate::intake::share_facts;
use crate::leases::{Lease, Offer, Purpose};
use crate::parts::Parts;
use crate::queue::{Queue, Stage};
use crate::shares::divide;

/// A claim that is not proved within this many of the shortest jobs is proved in layers.
const SHORT_PROOF: u64 = 4;
/// How many bytes of settled facts are passed on in one step.
const PUBLISHED_BYTES: usize = 64 << 10;

/// A fragment for the referee to check.
pub struct Referral {
    /// The fragment's id, for [`Machine::rule`](crate::Machine::rule).
    pub id: u64,
    /// Its rules.
    pub rules: Rules,
    /// The check.
    pub check: Check,
}

/// Tells workers of some facts that have become proved.
pub fn publish_settled(parts: &mut Parts) -> Result<()> {
    let mut bytes = 0;
    while bytes < PUBLISHED_BYTES
        && let Some((rules, proved)) = parts.proofs.next_settled(&mut parts.store)?
    {
        bytes += proved.len();
        share_facts(parts, None, rules, &proved, &[]);
    }
    Ok(())
}

/// Takes back the jobs that nothing needs, hands out new ones, and divides the other threads.
pub fn dispatch(parts: &mut Parts) -> Result<()> {
    for rules in parts.proofs.wanting_rules() {
        review_wants(parts, rules);
    }
    let queue = &parts.queue;
    parts
        .leases
        .cancel(&mut parts.fleet, |lease| is_needless(queue, lease));
    parts.ladders.prune(queue);
    let is_auditing = parts.trust.audit.is_some();
    let searches = parts.queue.active().filter_map(|(id, target)| {
        let search = Search {
            target: id,
            rules: code_of(target.rules),
            task: target.task().filter(|_| !is_auditing)?.0.clone(),
            threads: 0,
        };
        Some((search, target.record.work))
    });
    let mut shares = divide(
        searches.collect(),
        parts.fleet.slots(),
        &parts.config.tuning,
    );
    hand_out_jobs(parts, shares.first().map(|search| search.target))?;
    // A lone thread would otherwise search for a moment between jobs, and never do the same twice.
    if parts.fleet.slots() == 1 && !parts.leases.is_empty() {
        shares.clear();
    }
    parts.shares.arrange(&mut parts.fleet, shares, parts.now);
    Ok(())
}

/// Stops work on the wants that no active target needs. One of them can take hours.
fn review_wants(parts: &mut Parts, rules: Rules) {
    let Parts {
        queue,
        proofs,
        leases,
        fleet,
        ..
    } = parts;
    let targets = queue.active().filter(|(_, it)| it.rules == rules);
    let awaited: Vec<_> = targets
        .filter_map(|(_, it)| it.awaited(&proofs.graph))
        .collect();
    if !(proofs.wants(rules)).needs_review(&awaited, || leases.has_wants(rules)) {
        return;
    }
    let closures = awaited.iter().flat_map(|&id| proofs.graph.closure(id));
    let needed = closures.collect();
    let wants = proofs.wants(rules);
    let is_needless = |goal: &Goal| wants.is_needless(goal, &needed);
    for lease in leases.cancel(fleet, |it| it.wants(rules).iter().any(is_needless)) {
        parts.release(lease, None);
    }
    parts.proofs.wants(rules).review(awaited, &needed);
}

fn is_needless(queue: &Queue, lease: &Lease) -> bool {
    let stage = queue.get(lease.target).map(|target| &target.stage);
    match lease.purpose {
        Purpose::Rungs(_) => !matches!(stage, Some(Stage::Searching { .. })),
        Purpose::Claim(_) => !matches!(
            stage,
            Some(Stage::Proving {
                is_leased: true,
                ..
            })
        ),
        Purpose::Wants(_) | Purpose::Check(_) | Purpose::Audit(_) => false,
    }
}

/// Gives out one job to each worker in turn, so that few jobs are spread over many workers.
fn hand_out_jobs(parts: &mut Parts, first_target: Option<u64>) -> Result<()> {
    // A result without the stamp would be dropped, and its lease would never end.
    if !parts.fleet.has_tables() {
        return Ok(());
    }
    let free = parts
        .fleet
        .available()
        .map(|(id, session)| (id, session.slots));
    let mut workers: Vec<_> = free
        .filter(|&(id, slots)| parts.leases.count_of(id) < slots)
        .collect();
    workers.sort_by_key(|&(id, _)| parts.leases.count_of(id));
    // Only checks and audits can suit one worker and not another.
    let mut has_work_for_any = parts.trust.audit.is_none();
    while !workers.is_empty() {
        for (session, slots) in std::mem::take(&mut workers) {
            let mut offer = offer_to(parts, session)?;
            if offer.is_none() && has_work_for_any {
                offer = offer_to_any(parts, first_target)?;
                has_work_for_any = offer.is_some();
            }
            if let Some(offer) = offer {
                parts
                    .leases
                    .grant(&mut parts.fleet, session, offer, parts.now);
                workers
                    .extend((parts.leases.count_of(session) < slots).then_some((session, slots)));
            } else if parts.proofs.checks.is_empty() && parts.trust.audit.is_none() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn offer_to(parts: &mut Parts, session: SessionId) -> Result<Option<Offer>> {
    let Parts {
        store,
        fleet,
        proofs,
        trust,
        config,
        now,
        ..
    } = parts;
    while let Some(id) = proofs.checks.next_for(fleet.sessions()[&session].source) {
        if let Some((record, (rules, check))) =
            proofs.graph.get(id).zip(proofs.check_of(store, id)?)
        {
            return Ok(Some(Offer {
                target: record.target,
                rules,
                purpose: Purpose::Check(id),
                kind: job::Kind::Check(check),
            }));
        }
    }
    Ok(trust
        .audit
        .as_mut()
        .and_then(|audit| audit.offer(fleet, session, config, *now)))
}

/// Finishing what is claimed comes before claiming more.
fn offer_to_any(parts: &mut Parts, first_target: Option<u64>) -> Result<Option<Offer>> {
    if let Some(offer) = offer_claim(parts).or_else(|| offer_wants(parts)) {
        return Ok(Some(offer));
    }
    let Parts {
        store,
        proofs,
        queue,
        ladders,
        config,
        ..
    } = parts;
    first_target.map_or(Ok(None), |id| {
        ladders.offer((store, &proofs.graph, queue), id, &config.tuning)
    })
}

/// One thread proves a claim from the bottom up. Several try that briefly, and then go down in layers.
fn offer_claim(parts: &mut Parts) -> Option<Offer> {
    let mut active = parts
        .queue
        .active()
        .filter(|_| !parts.proofs.has_unpublished());
    let (id, _) = active.find(|(_, it)| {
        matches!(
            it.stage,
            Stage::Proving {
                is_leased: false,
                ..
            }
        )
    })?;
    drop(active);
    let (target, tuning) = (parts.queue.get_mut(id)?, &parts.config.tuning);
    let goal = target.goal()?;
    let Stage::Proving { is_leased, rounds } = &mut target.stage else {
        return None;
    };
    let (work, floor) = match (parts.fleet.slots(), *rounds) {
        (1, _) => (tuning.certify_work >> (2 * target.failures), 0),
        (_, 0) => (SHORT_PROOF * tuning.least_work, 0),
        _ => (tuning.certify_work, u32::MAX),
    };
    (*is_leased, *rounds) = (true, *rounds + 1);
    Some(Offer {
        target: id,
        rules: target.rules,
        kind: job::Kind::Certify(Certify {
            goals: vec![goal.0.clone()],
            work: work.max(tuning.least_work),
            floor,
        }),
        purpose: Purpose::Claim(goal),
    })
}

/// The wants of a rule set are proved while any target under it waits for some.
fn offer_wants(parts: &mut Parts) -> Option<Offer> {
    let Parts {
        queue,
        proofs,
        fleet,
        config,
        ..
    } = parts;
    queue.active().find_map(|(id, target)| {
        target.awaited(&proofs.graph)?;
        let (least, most) = (config.tuning.least_work, config.tuning.certify_work);
        let batch = proofs
            .wants(target.rules)
            .next_batch(fleet.slots(), least, most)?;
        Some(Offer {
            target: id,
            rules: target.rules,
            kind: job::Kind::Certify(Certify {
                goals: batch.goals.iter().map(|goal| goal.0.clone()).collect(),
                work: most,
                floor: batch.floor,
            }),
            purpose: Purpose::Wants(batch.goals),
        })
    })
}

/// The referee's next fragments: those that it must look at, and those that no other worker takes.
pub fn referrals(parts: &mut Parts) -> Result<Vec<Referral>> {
    let Parts {
        store,
        fleet,
        proofs,
        queue,
        config,
        now,
        ..
    } = parts;
    let is_awaited = queue.active().next().is_some();
    let is_stranded = |author, since| {
        let is_neglected = since + config.lease_timeout / 2 < *now;
        let has_checker = fleet
            .available()
            .any(|(_, it)| it.source != author || it.is_trusted());
        is_awaited && (is_neglected || !has_checker)
    };
    let mut referrals = Vec::new();
    while let Some(id) = proofs.checks.next_for_referee(config.referees, is_stranded) {
        match proofs.check_of(store, id)? {
            Some((rules, check)) => referrals.push(Referral { id, rules, check }),
            None => _ = proofs.checks.ruled(id),
        }
    }
    Ok(referrals)
}
