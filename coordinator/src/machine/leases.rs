//! Giving out leases, and taking them back.

use std::time::Duration;

use sprouts_game::Rules;
use sprouts_proto::{Down, Job, job};
use sprouts_scheduler::{LeaseId, NodeId, SlotId};

use super::goals::GoalKey;
use super::sessions::SlotState;
use super::{Machine, Result, code_of};

/// After this many failures in a row, a job is given up and reported.
pub const MAX_ATTEMPTS: u32 = 8;

/// A job that a slot has been given.
pub struct Lease {
    pub slot: SlotId,
    pub target: u64,
    pub rules: Rules,
    pub purpose: Purpose,
    /// When it last reported any work.
    pub advanced: Duration,
}

#[derive(Clone)]
pub enum Purpose {
    Search(Vec<NodeId>),
    /// A task of a ladder, which is in no graph.
    Rung,
    Certify(GoalKey),
    /// A fragment.
    Check(u64),
    /// An entry of the journal.
    Audit(u64),
}

/// A job that has yet to be given to a slot.
pub struct Offer {
    pub target: u64,
    pub rules: Rules,
    pub purpose: Purpose,
    pub kind: job::Kind,
}

#[derive(Clone)]
pub enum Ending {
    /// With a result, or through no fault of the job.
    Withdrawn,
    /// Perhaps through the job's fault, for this reason.
    Failed(String),
}

impl Machine {
    /// Finds work for idle slots. The last to be freed goes first, since it is warm.
    pub(super) fn dispatch(&mut self) -> Result<()> {
        let mut passed_over = Vec::new();
        while let Some(slot) = self.idle.pop() {
            let id = LeaseId(self.last_lease + 1);
            let Some(offer) = self.offer(slot, id)? else {
                passed_over.push(slot);
                // Only checks and audits can suit one slot and not another.
                if self.audit.is_none() && !self.fragments.has_waiting() {
                    break;
                }
                continue;
            };
            self.last_lease = id.0;
            self.grant(slot, id, offer);
        }
        self.idle.extend(passed_over.into_iter().rev());
        Ok(())
    }

    /// Finishing what is claimed comes before claiming more, and an audit holds up both.
    fn offer(&mut self, slot: SlotId, lease: LeaseId) -> Result<Option<Offer>> {
        if let Some(offer) = self.offer_check(slot)? {
            return Ok(Some(offer));
        }
        if self.audit.is_some() {
            return Ok(self.offer_audit(slot));
        }
        match self.offer_goal(slot, lease) {
            None => self.offer_search(slot, lease),
            offer => Ok(offer),
        }
    }

    fn grant(&mut self, slot: SlotId, id: LeaseId, offer: Offer) {
        let Offer {
            target,
            rules,
            purpose,
            kind,
        } = offer;
        self.leases.insert(
            id,
            Lease {
                slot,
                target,
                rules,
                purpose,
                advanced: self.now,
            },
        );
        self.set_slot(slot, SlotState::Leased(id));
        let job = Job {
            lease: id.0,
            slot: slot.index,
            target,
            rules: code_of(rules),
            kind: Some(kind),
        };
        self.send(slot.worker, Down::Job(job));
    }

    pub(super) fn set_slot(&mut self, slot: SlotId, state: SlotState) {
        let Some(session) = self.sessions.get_mut(&slot.worker) else {
            return;
        };
        session.slots[slot.index as usize] = state;
        if state == SlotState::Idle && !session.leaving {
            self.idle.push(slot);
        }
    }

    /// Ends a lease and frees its slot.
    pub(super) fn finish_lease(&mut self, id: LeaseId) -> Option<Lease> {
        let lease = self.end_lease(id, Ending::Withdrawn)?;
        self.set_slot(lease.slot, SlotState::Idle);
        Some(lease)
    }

    /// Ends a lease that nothing needs any more.
    pub(super) fn cancel_lease(&mut self, id: LeaseId) {
        if let Some(lease) = self.finish_lease(id) {
            self.send(lease.slot.worker, Down::Cancel(id.0));
        }
    }

    /// Makes a lease's work available again. What becomes of its slot is the caller's business.
    pub(super) fn end_lease(&mut self, id: LeaseId, ending: Ending) -> Option<Lease> {
        let lease = self.leases.remove(&id)?;
        let failed = matches!(ending, Ending::Failed(_));
        let failures = match &lease.purpose {
            Purpose::Search(nodes) => self.release_nodes(lease.rules, nodes, id, failed),
            // It waits for the next round.
            Purpose::Rung => 0,
            Purpose::Certify(goal) => self.goals.release(goal, id, failed),
            Purpose::Check(fragment) => self.fragments.release(*fragment, failed, self.now),
            Purpose::Audit(entry) => self
                .audit
                .as_mut()
                .map_or(0, |audit| audit.release(*entry, failed)),
        };
        if let (Ending::Failed(why), MAX_ATTEMPTS..) = (ending, failures) {
            self.give_up(&lease, &why);
        }
        Some(lease)
    }

    fn give_up(&mut self, lease: &Lease, why: &str) {
        let message = format!("a job failed {MAX_ATTEMPTS} times in a row; the last time, {why}");
        match lease.purpose {
            Purpose::Search(_) | Purpose::Rung | Purpose::Certify(_) => {
                return self.fail_target(lease.target, message);
            }
            Purpose::Check(_) => self.fragments.begin_recheck(),
            Purpose::Audit(_) => self.audit.iter_mut().for_each(|audit| audit.abandon()),
        }
        self.alarm("job-failed", message);
    }

    /// Has every search report early, so that its slot can be given something more pressing.
    pub(super) fn interrupt_searches(&mut self) {
        let searches = self
            .leases
            .iter()
            .filter(|(_, lease)| matches!(lease.purpose, Purpose::Search(_) | Purpose::Rung));
        for (id, worker) in searches
            .map(|(id, lease)| (id.0, lease.slot.worker))
            .collect::<Vec<_>>()
        {
            self.send(worker, Down::Cancel(id));
        }
    }

    /// Takes back the leases that have stopped making progress, whatever their workers say.
    pub(super) fn expire_leases(&mut self) {
        let deadline = self.now.saturating_sub(self.config.lease_timeout);
        let stalled = |lease: &Lease| {
            lease.advanced < deadline && !self.sessions[&lease.slot.worker].is_trusted()
        };
        let stalled: Vec<_> = self
            .leases
            .iter()
            .filter(|(_, lease)| stalled(lease))
            .map(|(&id, _)| id)
            .collect();
        for id in stalled {
            let Some(lease) = self.end_lease(id, Ending::Failed("it made no progress".into()))
            else {
                continue;
            };
            self.set_slot(lease.slot, SlotState::Stuck);
            self.send(lease.slot.worker, Down::Cancel(id.0));
            let name = &self.sessions[&lease.slot.worker].name;
            self.alarm(
                "stalled",
                format!("took back a lease from {name}, which made no progress"),
            );
        }
    }
}
