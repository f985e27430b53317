//! Working up to a start from the proof of the start with six spots fewer.
//!
//! A land with a large pile of isolated spots nearly always keeps its nimber when six are added.
//! So each such land of the smaller proof gives a rung: a task that is probably lost, and that the
//! larger proof can probably use. Solved rungs steer the search from the root toward them, and
//! decide nothing else: each is searched like any other task, whatever was guessed.
//!
//! Rungs are tried in rounds, smallest first, with ten times the work in each round. A ladder is
//! not stored. After a restart it is built again, without the rungs that were solved.

use std::collections::{BTreeSet, VecDeque};

use sprouts_game::{Nimber, Rules};
use sprouts_proto as proto;
use sprouts_proto::{Couple, facts, job};
use sprouts_search::{Task, lift};

use super::leases::{Offer, Purpose};
use super::{Machine, Result};

/// How many spots larger a rung is than the land that suggests it.
const PERIOD: u16 = 6;
/// Each round allows a rung this many times the work of the round before.
const GROWTH: u64 = 10;
/// No ladder is built for a target that is solved within this many of the shortest leases.
const CHEAP_LEASES: u64 = 64;
/// No round allows a rung more than this many of the longest leases, since a rung is never split.
const LONGEST_RUNG: u64 = 8;

/// The open rungs of one target.
pub struct Ladder {
    /// The work that a rung is allowed in this round.
    allowance: u64,
    /// The round begins when the target has used this much: half of the most that it can cost.
    /// That keeps a ladder from costing an easy target much more than its own search.
    begins_at: u64,
    waiting: VecDeque<Task>,
    tried: Vec<Task>,
}

impl Ladder {
    fn new(rungs: Vec<Task>, allowance: u64) -> Self {
        Self {
            allowance,
            begins_at: match rungs.len() as u64 {
                0 => u64::MAX,
                count => count.saturating_mul(allowance) / 2,
            },
            waiting: rungs.into(),
            tried: Vec::new(),
        }
    }
}

impl Machine {
    /// The next rung of a target that is being searched, if a round is under way.
    pub(super) fn offer_rung(&mut self, target: u64) -> Result<Option<Offer>> {
        while self.work_before_rungs(target) == 0 {
            let Some(ladder) = self.ladders.get_mut(&target) else {
                let rungs = self.rungs_of(target)?;
                self.begin_round(target, rungs, self.config.tuning.least_work)?;
                continue;
            };
            let work = ladder.allowance;
            let Some(task) = ladder.waiting.pop_front() else {
                let rungs = std::mem::take(&mut ladder.tried);
                self.begin_round(target, rungs, work.saturating_mul(GROWTH))?;
                continue;
            };
            ladder.tried.push(task.clone());
            if self.known_outcome(Rules::NORMAL, &task.0)?.is_none() {
                return Ok(Some(rung_offer(target, task, work)));
            }
        }
        Ok(None)
    }

    /// How much more a target may use before it has rungs to offer.
    pub(super) fn work_before_rungs(&self, target: u64) -> u64 {
        let begins_at = match self.ladders.get(&target) {
            Some(ladder) => ladder.begins_at,
            None if self.smaller_proof(target).is_some() => {
                CHEAP_LEASES * self.config.tuning.least_work
            }
            None => u64::MAX,
        };
        match begins_at {
            u64::MAX => u64::MAX,
            _ => begins_at.saturating_sub(self.targets[&target].record.work),
        }
    }

    /// Forgets a target's ladder, and takes back the rungs that are being tried.
    pub(super) fn drop_ladder(&mut self, target: u64) {
        if self.ladders.remove(&target).is_none() {
            return;
        }
        let leases = self.leases.iter();
        let rungs: Vec<_> = leases
            .filter(|(_, lease)| lease.target == target && matches!(lease.purpose, Purpose::Rung))
            .map(|(&id, _)| id)
            .collect();
        rungs.into_iter().for_each(|id| self.cancel_lease(id));
    }

    fn begin_round(&mut self, target: u64, rungs: Vec<Task>, allowance: u64) -> Result<()> {
        let mut open = Vec::new();
        if allowance <= self.config.tuning.most_work.saturating_mul(LONGEST_RUNG) {
            for task in rungs {
                if self.known_outcome(Rules::NORMAL, &task.0)?.is_none() {
                    open.push(task);
                }
            }
        }
        let spots = self.targets[&target].record.spots;
        tracing::debug!(spots, rungs = open.len(), allowance, "next round of rungs");
        self.ladders.insert(target, Ladder::new(open, allowance));
        Ok(())
    }

    /// The last fragment of the proof that a target's ladder is made from.
    fn smaller_proof(&self, target: u64) -> Option<u64> {
        let target = Some(&self.targets[&target]).filter(|target| target.rules == Rules::NORMAL)?;
        let spots = target.record.spots.checked_sub(PERIOD.into())?;
        [true, false].into_iter().find_map(|ask_nimber| {
            let question = (target.record.rules, spots, String::new(), ask_nimber);
            self.targets[self.by_question.get(&question)?]
                .record
                .fragment
        })
    }

    /// A target's rungs, smallest first.
    fn rungs_of(&self, target: u64) -> Result<Vec<Task>> {
        let lives = self.targets[&target].position.lives();
        let least_pile = self.config.tuning.least_pile;
        let proof = self.smaller_proof(target);
        let mut rungs = BTreeSet::new();
        for id in proof.map_or(Vec::new(), |last| self.fragments.closure(last)) {
            let body = self.store.body::<proto::Fragment>(id)?;
            let lifted = facts::unpack(&body.proves).filter_map(|fact| {
                let nimber = Nimber(fact.nimber);
                lift(Rules::NORMAL, fact.key, nimber, least_pile, PERIOD)
            });
            rungs.extend(lifted.filter(|rung| rung.lives < lives));
        }
        Ok(rungs.into_iter().map(|rung| rung.task).collect())
    }
}

fn rung_offer(target: u64, task: Task, work: u64) -> Offer {
    let search = proto::Search {
        couples: vec![Couple {
            task: task.0,
            proof: 1.0,
            disproof: 1.0,
        }],
        work,
        least_work: work,
        disproof_limit: f32::INFINITY,
        split: false,
    };
    Offer {
        target,
        rules: Rules::NORMAL,
        purpose: Purpose::Rung,
        kind: job::Kind::Search(search),
    }
}
