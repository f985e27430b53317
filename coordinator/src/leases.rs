//! The jobs that workers have been given.

use std::collections::BTreeMap;
use std::time::Duration;

use sprouts_game::Rules;
use sprouts_proto::{Down, Job, job};
use sprouts_search::{Goal, Task};

use crate::basics::{SessionId, code_of};
use crate::fleet::Fleet;

/// What a job is for.
#[derive(Clone, Debug)]
pub enum Purpose {
    /// Tasks of the target's ladder.
    Rungs(Vec<Task>),
    /// The target's own claim.
    Claim(Goal),
    /// Nimbers that fragments have assumed.
    Wants(Vec<Goal>),
    /// A fragment.
    Check(u64),
    /// An entry of the journal.
    Audit(u64),
}

/// A job that has yet to be given to a worker.
pub struct Offer {
    pub target: u64,
    pub rules: Rules,
    pub purpose: Purpose,
    pub kind: job::Kind,
}

pub struct Lease {
    pub session: SessionId,
    pub target: u64,
    pub rules: Rules,
    pub purpose: Purpose,
    /// When it last reported any work.
    advanced: Duration,
}

impl Lease {
    /// The wants under these rules that it is to prove.
    pub fn wants(&self, rules: Rules) -> &[Goal] {
        match &self.purpose {
            Purpose::Wants(goals) if self.rules == rules => goals,
            _ => &[],
        }
    }
}

pub struct Leases {
    leases: BTreeMap<u64, Lease>,
    counts: BTreeMap<SessionId, u32>,
    last_id: u64,
}

impl Leases {
    /// A report on a lease from before a restart must not be taken for one on a new lease, so the
    /// numbering starts somewhere new each time.
    pub fn after(last_id: u64) -> Self {
        Self {
            leases: BTreeMap::new(),
            counts: BTreeMap::new(),
            last_id,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.leases.is_empty()
    }

    pub fn has_wants(&self, rules: Rules) -> bool {
        self.leases.values().any(|it| !it.wants(rules).is_empty())
    }

    pub fn count_of(&self, session: SessionId) -> u32 {
        self.counts.get(&session).copied().unwrap_or(0)
    }

    pub fn grant(&mut self, fleet: &mut Fleet, session: SessionId, offer: Offer, now: Duration) {
        self.last_id += 1;
        let job = Job {
            lease: self.last_id,
            target: offer.target,
            rules: code_of(offer.rules),
            kind: Some(offer.kind),
        };
        fleet.send(session, Down::Job(job));
        let lease = Lease {
            session,
            target: offer.target,
            rules: offer.rules,
            purpose: offer.purpose,
            advanced: now,
        };
        self.leases.insert(self.last_id, lease);
        *self.counts.entry(session).or_default() += 1;
    }

    /// Keeps a lease alive, if this worker holds it.
    pub fn advance(&mut self, session: SessionId, id: u64, now: Duration) {
        let lease = self.leases.get_mut(&id);
        if let Some(lease) = lease.filter(|lease| lease.session == session) {
            lease.advanced = now;
        }
    }

    /// Ends a lease, if this worker holds it.
    pub fn finish(&mut self, session: SessionId, id: u64) -> Option<Lease> {
        self.leases.get(&id).filter(|it| it.session == session)?;
        let count = self.counts.remove(&session).unwrap_or(1) - 1;
        self.counts.extend((count > 0).then_some((session, count)));
        self.leases.remove(&id)
    }

    /// Ends some leases, and tells their workers.
    pub fn cancel(&mut self, fleet: &mut Fleet, is_meant: impl Fn(&Lease) -> bool) -> Vec<Lease> {
        let meant = self.leases.iter().filter(|(_, lease)| is_meant(lease));
        let meant: Vec<_> = meant.map(|(&id, lease)| (lease.session, id)).collect();
        let cancel = |(session, id)| {
            fleet.send(session, Down::Cancel(id));
            self.finish(session, id)
        };
        meant.into_iter().filter_map(cancel).collect()
    }

    /// The workers that have a job which has reported no work since `time`.
    pub fn idle_since(&self, time: Duration) -> impl Iterator<Item = SessionId> {
        let idle = self
            .leases
            .values()
            .filter(move |lease| lease.advanced < time);
        idle.map(|lease| lease.session)
    }
}
