//! The coordinator's parts side by side, and the changes that touch several of them.

use std::time::Duration;

use sprouts_store::{Result, Store};

use crate::basics::{Incident, MAX_ATTEMPTS, SessionId};
use crate::config::Config;
use crate::fleet::Fleet;
use crate::ladders::Ladders;
use crate::leases::{Lease, Leases, Purpose};
use crate::migrate::migrate;
use crate::proofs::Proofs;
use crate::queue::{Context, Queue, Stage};
use crate::relay::Relay;
use crate::shares::Shares;
use crate::trust::{Cause, Trust};

pub struct Parts {
    pub config: Config,
    pub store: Store,
    /// The time since the Unix epoch.
    pub now: Duration,
    random: fastrand::Rng,
    pub fleet: Fleet,
    pub leases: Leases,
    pub shares: Shares,
    pub relay: Relay,
    pub queue: Queue,
    pub ladders: Ladders,
    pub proofs: Proofs,
    pub trust: Trust,
}

impl Parts {
    pub fn load(config: Config, mut store: Store, now: Duration) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(config.seed ^ now.as_nanos() as u64);
        let fleet = Fleet::load(&mut store, &config)?;
        let mut proofs = Proofs::load(&mut store, now)?;
        migrate(&mut store, &fleet.sources, &mut proofs, random.u64(1..))?;
        proofs.link(&mut store)?;
        if config.service {
            // The first release let a lone worker pass its own fragments.
            proofs.recheck(|record| record.checker == Some(record.author));
        }
        let mut context = Context {
            store: &mut store,
            graph: &proofs.graph,
            now,
        };
        let mut queue = Queue::load(&mut context, config.service)?;
        queue.forget_lost_proofs(&proofs.graph);
        Ok(Self {
            trust: Trust::load(&mut store)?,
            leases: Leases::after(random.u64(..1 << 62)),
            shares: Shares::default(),
            relay: Relay::default(),
            ladders: Ladders::default(),
            config,
            store,
            now,
            random,
            fleet,
            queue,
            proofs,
        })
    }

    /// The queue, with what it needs to see of the rest.
    pub fn queue(&mut self) -> (&mut Queue, Context<'_>) {
        let context = Context {
            store: &mut self.store,
            graph: &self.proofs.graph,
            now: self.now,
        };
        (&mut self.queue, context)
    }

    pub fn handle(&mut self, incidents: impl IntoIterator<Item = Incident>) {
        let Self {
            store,
            fleet,
            trust,
            queue,
            now,
            ..
        } = self;
        for incident in incidents {
            match incident {
                Incident::Dispute(source, says) => trust.dispute(
                    store,
                    format!("{} {says}", fleet.sources.name_of(source)),
                    *now,
                ),
                Incident::Guilt(source, why) => {
                    trust.cause = Some(Cause::Culprit);
                    trust.block(store, fleet, source, why, *now);
                }
                Incident::Revoked => trust.cause = Some(Cause::Culprit),
                Incident::Alarm(kind, message) => trust.alarm(store, kind, message, *now),
                Incident::TargetFailed(id, why) => {
                    if let Some(target) = queue.get(id).filter(|target| target.is_active()) {
                        let message =
                            format!("gave up on {} ({}): {why}", target.position, target.rules);
                        queue.deactivate(id, Some((why, *now)));
                        trust.alarm(store, "target-failed", message, *now);
                    }
                }
            }
        }
    }

    /// Makes the work of a job that has ended available again. `failure` says why, if the job itself
    /// may be at fault.
    pub fn release(&mut self, lease: Lease, failure: Option<&str>) {
        let has_failed = failure.is_some();
        match lease.purpose {
            // They wait for the next round.
            Purpose::Rungs(_) => {}
            Purpose::Claim(_) => {
                let stage = self.queue.get_mut(lease.target).map(|it| &mut it.stage);
                if let Some(Stage::Proving { is_leased, .. }) = stage {
                    *is_leased = false;
                }
                failure.inspect(|why| self.count_failure(lease.target, why));
            }
            Purpose::Wants(goals) => {
                let failures = self.proofs.wants(lease.rules).release(goals, has_failed);
                let last = failure.filter(|_| failures >= MAX_ATTEMPTS);
                self.handle(last.map(|why| gave_up(lease.target, why)));
            }
            Purpose::Check(id) => {
                if let Some(record) = self.proofs.graph.get(id).filter(|it| it.checker.is_none()) {
                    self.proofs
                        .checks
                        .release(id, record.author, has_failed, self.now);
                }
            }
            Purpose::Audit(serial) => {
                let audit = self.trust.audit.iter_mut();
                audit.for_each(|audit| audit.release(serial, has_failed));
            }
        }
    }

    /// Notes that an attempt on a target has failed, and gives up after too many in a row.
    pub fn count_failure(&mut self, id: u64, why: &str) {
        if let Some(target) = self.queue.get_mut(id) {
            target.failures += 1;
            let is_last = target.failures >= MAX_ATTEMPTS;
            self.handle(is_last.then(|| gave_up(id, why)));
        }
    }

    /// Takes back all that a worker was given.
    pub fn take_back(&mut self, session: SessionId, failure: Option<&str>) {
        for lease in self
            .leases
            .cancel(&mut self.fleet, |lease| lease.session == session)
        {
            self.release(lease, failure);
        }
        for target in self.shares.take_back(&mut self.fleet, session) {
            failure.inspect(|why| self.count_failure(target, why));
        }
        self.relay.locate(session, Default::default());
    }

    /// Takes back the work that has stopped making progress, whatever its workers say.
    pub fn expire(&mut self) {
        let deadline = self.now.saturating_sub(self.config.lease_timeout);
        let mut stalled = self.shares.idle_since(deadline);
        stalled.extend(self.leases.idle_since(deadline));
        stalled.sort_unstable();
        stalled.dedup();
        for id in stalled {
            let Some(session) = self.fleet.sessions().get(&id).filter(|it| !it.is_trusted()) else {
                continue;
            };
            let message = format!(
                "took back a lease from {}, which made no progress",
                session.name
            );
            self.handle([Incident::Alarm("stalled", message)]);
            self.take_back(id, Some("it made no progress"));
            self.fleet.rest(id, self.now);
        }
    }

    /// Raises the epoch if that is due, and moves an audit on.
    pub fn settle_trust(&mut self) -> Result<()> {
        if let Some(cause) = self.trust.cause.take() {
            self.trust.raise_epoch(&mut self.store, cause);
            self.proofs.drop_unsettled(&mut self.store)?;
            if cause == Cause::Dispute {
                self.proofs.recheck(|_| true);
            }
            self.flush_workers();
            let (queue, mut context) = self.queue();
            queue.forget_claims(&mut context);
            self.store.commit()?;
        }
        if let Some(audit) = &mut self.trust.audit
            && let Some(finding) = audit.advance(
                (&mut self.store, &self.fleet, &self.proofs),
                &self.config,
                self.now,
            )?
        {
            self.trust
                .end_audit(&mut self.store, &mut self.fleet, finding, self.now);
            self.flush_workers();
        }
        if self.trust.take_despair() {
            let why = "the search keeps contradicting itself or the checker; please report this";
            let failures = self
                .queue
                .active()
                .map(|(id, _)| Incident::TargetFailed(id, why.into()));
            self.handle(failures.collect::<Vec<_>>());
        }
        Ok(())
    }

    /// Ends every lease, and has every worker start on empty tables under a new stamp.
    fn flush_workers(&mut self) {
        for lease in self.leases.cancel(&mut self.fleet, |_| true) {
            self.release(lease, None);
        }
        self.shares.forget(&mut self.fleet);
        self.ladders = Ladders::default();
        self.relay.clear();
        self.store.meta.stamp = self.random.u64(1..);
        self.fleet.broadcast(&self.fleet.tables(&self.store, false));
    }
}

fn gave_up(target: u64, why: &str) -> Incident {
    let why = format!("a job failed {MAX_ATTEMPTS} times in a row; the last time, {why}");
    Incident::TargetFailed(target, why)
}
