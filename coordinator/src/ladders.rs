//! Making each hard start's [`Ladder`] from the stored proof of the start with six spots fewer.
//!
//! A ladder is not stored. After a restart it is built again, and workers pass quickly over the
//! rungs that are solved or have had their allowance.

use std::collections::{BTreeMap, BTreeSet, btree_map};

use sprouts_game::{Nimber, Rules};
use sprouts_proto::{Fragment, Rungs, facts, job};
use sprouts_search::{Ladder, Rung, Task};
use sprouts_store::{Result, Store};

use crate::config::Tuning;
use crate::leases::{Offer, Purpose};
use crate::proofs::Graph;
use crate::queue::{Queue, Target};

/// No ladder is built for a target that is solved within this many of the shortest jobs.
const CHEAP_JOBS: u64 = 64;
/// A job's rungs may together take this many of the shortest jobs.
const JOBS_WORTH: u64 = 16;

/// By target.
#[derive(Default)]
pub struct Ladders(BTreeMap<u64, Ladder>);

impl Ladders {
    /// The next rungs of a target that is being searched, if a round is under way.
    pub fn offer(
        &mut self,
        (store, graph, queue): (&Store, &Graph, &Queue),
        id: u64,
        tuning: &Tuning,
    ) -> Result<Option<Offer>> {
        let is_hard = |target: &&Target| target.record.work >= CHEAP_JOBS * tuning.least_work;
        let Some(target) = queue.get(id).filter(is_hard) else {
            return Ok(None);
        };
        let ladder = match self.0.entry(id) {
            btree_map::Entry::Occupied(ladder) => ladder.into_mut(),
            btree_map::Entry::Vacant(place) => {
                let Some(last) = smaller_proof(queue, target).filter(|&id| graph.is_settled(id))
                else {
                    return Ok(None);
                };
                let rungs = rungs_of(store, &graph.closure(last), target, tuning.least_pile)?;
                place.insert(Ladder::new(rungs, tuning.least_work, tuning.rung_work))
            }
        };
        let next = ladder.next_rungs(target.record.work, JOBS_WORTH * tuning.least_work);
        Ok(next.map(|(rungs, work)| Offer {
            target: id,
            rules: Rules::NORMAL,
            kind: job::Kind::Rungs(Rungs {
                tasks: rungs.iter().map(|task| task.0.clone()).collect(),
                work,
            }),
            purpose: Purpose::Rungs(rungs),
        }))
    }

    pub fn solved(&mut self, target: u64, rung: Task) {
        self.0
            .entry(target)
            .and_modify(|ladder| ladder.solved(rung));
    }

    /// Forgets the ladders of targets that are no longer searched.
    pub fn prune(&mut self, queue: &Queue) {
        self.0
            .retain(|&id, _| queue.get(id).is_some_and(|target| target.task().is_some()));
    }
}

/// The last fragment of the proof that a target's ladder is made from.
fn smaller_proof(queue: &Queue, target: &Target) -> Option<u64> {
    let spots = target.record.spots.checked_sub(Rung::PERIOD.into())?;
    let topic =
        Some((Rules::NORMAL, spots, String::new())).filter(|_| target.rules == Rules::NORMAL)?;
    let proof = |ask_nimber| queue.find(&topic, ask_nimber)?.1.record.fragment;
    proof(true).or_else(|| proof(false))
}

fn rungs_of(
    store: &Store,
    proof: &[u64],
    target: &Target,
    least_pile: u16,
) -> Result<BTreeSet<Rung>> {
    let (lives, mut rungs) = (target.position.lives(), BTreeSet::new());
    for &id in proof {
        let body = store.body::<Fragment>(id)?;
        let above = |fact: facts::FactRef| Rung::above(fact.key, Nimber(fact.nimber), least_pile);
        let lifted = facts::unpack(&body.proves).filter_map(above);
        rungs.extend(lifted.filter(|rung| rung.lives < lives));
    }
    Ok(rungs)
}
