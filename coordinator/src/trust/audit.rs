//! Finding who lied.
//!
//! Honest workers build on what they are told, so a false claim alone blames nobody. But the
//! *first* false claim of an epoch cannot have been built on another. So the epoch's journal is
//! searched again in order, each entry by another source than its own, on flushed tables that
//! hear only of confirmed claims. Whoever calls a claim false has to prove that, and the source
//! is blocked once this process has checked the proof. Confirmed claims return to the table.
//!
//! The work is bounded, for each entry and in all. An entry that takes too long is passed over, and
//! then a later false claim is not surely the first.

use std::collections::BTreeMap;
use std::time::Duration;

use sprouts_game::Rules;
use sprouts_proto as proto;
use sprouts_proto::facts::Assertion;
use sprouts_proto::{Audited, Certify, Claims, job};
use sprouts_search::{Goal, Subject, Task};
use sprouts_store::{Result, Store};

use crate::basics::{Incident, MAX_ATTEMPTS, OURSELVES, SessionId, SourceId, code_of, rules_of};
use crate::config::Config;
use crate::fleet::Fleet;
use crate::leases::{Offer, Purpose};
use crate::proofs::Proofs;

/// A whole audit may take this many times what one entry may.
const ENTRIES_WORTH: u64 = 64;

pub struct Audit {
    epoch: u32,
    /// The serial number of the last entry that was read.
    cursor: u64,
    /// The earliest entries that are not yet done with.
    window: BTreeMap<u64, Entry>,
    /// Whether every claim before the window was kept, and confirmed by another source.
    is_conclusive: bool,
    /// Whether claims were lost before the next entry, and whether any entry has been another's.
    has_gap: bool,
    has_others: bool,
    pub work: u64,
}

/// How an audit ended. A truth is a claim as a certificate writes it.
pub enum Finding {
    /// This process alone had made claims.
    NobodyElse,
    Nothing,
    /// This source made the first false claim.
    First(SourceId, String),
    /// This source made a false claim, which may not be the first.
    False(SourceId, String),
}

struct Entry {
    rules: Rules,
    claims: Claims,
    progress: Progress,
    is_leased: bool,
    since: Duration,
    failures: u32,
}

enum Progress {
    Open,
    /// Nothing false was found, and whether that is the word of another source on all of it.
    Passed {
        is_confirmed: bool,
    },
    Accused {
        accuser: SessionId,
        truth: Goal,
    },
    Disproved {
        fragment: u64,
        truth: Goal,
    },
}

impl Audit {
    pub fn new(epoch: u32) -> Self {
        Self {
            epoch,
            cursor: 0,
            window: BTreeMap::new(),
            is_conclusive: true,
            has_gap: false,
            has_others: false,
            work: 0,
        }
    }

    pub fn rule_sets(&self) -> impl Iterator<Item = u32> + Clone {
        self.window.values().map(|entry| code_of(entry.rules))
    }

    /// Frees an entry whose job has ended.
    pub fn release(&mut self, serial: u64, has_failed: bool) {
        if let Some(entry) = self.window.get_mut(&serial) {
            entry.is_leased = false;
            entry.failures += u32::from(has_failed);
        }
    }

    /// Moves past the entries that are done with. Returns what it has found, if it is over.
    pub fn advance(
        &mut self,
        (store, fleet, proofs): (&mut Store, &Fleet, &Proofs),
        config: &Config,
        now: Duration,
    ) -> Result<Option<Finding>> {
        loop {
            self.fill_window(store, 16 + 4 * fleet.slots(), now)?;
            let is_spent = self.work / ENTRIES_WORTH > config.tuning.audit_work;
            let Some(mut first) = self.window.first_entry().filter(|_| !is_spent) else {
                let found = if self.has_others {
                    Finding::Nothing
                } else {
                    Finding::NobodyElse
                };
                return Ok(Some(found));
            };
            let entry = first.get_mut();
            self.is_conclusive &= !entry.claims.after_gap;
            match &entry.progress {
                &Progress::Passed { is_confirmed } => self.is_conclusive &= is_confirmed,
                _ if entry.failures >= MAX_ATTEMPTS => self.is_conclusive = false,
                Progress::Disproved { fragment, truth }
                    if proofs.graph.is_verified(*fragment)
                        && proofs.checks.referred().next().is_none() =>
                {
                    let truth = truth.claim_text().unwrap_or_default().into();
                    let found = if self.is_conclusive {
                        Finding::First
                    } else {
                        Finding::False
                    };
                    return Ok(Some(found(entry.claims.source, truth)));
                }
                Progress::Accused { accuser, .. }
                    if fleet.sessions().get(accuser).is_none_or(|it| it.is_leaving) =>
                {
                    entry.progress = Progress::Open;
                    return Ok(None);
                }
                _ => return Ok(None),
            }
            first.remove();
        }
    }

    fn fill_window(&mut self, store: &mut Store, size: usize, now: Duration) -> Result<()> {
        while self.window.len() < size
            && let Some((serial, mut claims)) =
                store.journal_after::<Claims>(self.epoch, self.cursor)?
        {
            self.cursor = serial;
            self.has_gap |= claims.after_gap;
            (claims.after_gap, claims.open) = (self.has_gap, Vec::new());
            // A false claim from inside this process can only come of another's.
            let matters = claims.source != OURSELVES && claims.assertions().next().is_some();
            if let Some(rules) = rules_of(claims.rules).filter(|_| matters) {
                let entry = Entry {
                    rules,
                    claims,
                    progress: Progress::Open,
                    is_leased: false,
                    since: now,
                    failures: 0,
                };
                self.window.insert(serial, entry);
                self.has_others = true;
            }
        }
        Ok(())
    }

    /// A job for a worker. It gets an entry of its own source only if nobody else takes that.
    pub fn offer(
        &mut self,
        fleet: &Fleet,
        session: SessionId,
        config: &Config,
        now: Duration,
    ) -> Option<Offer> {
        let source = fleet.sessions()[&session].source;
        let patience = config.lease_timeout
            * if fleet.has_other_source(source) {
                10
            } else {
                1
            };
        let mut entries = self.window.iter_mut().enumerate();
        entries.find_map(|(place, (&serial, entry))| {
            let kind = match &entry.progress {
                _ if entry.is_leased => return None,
                Progress::Open if entry.claims.source != source || entry.since + patience < now => {
                    job::Kind::Audit(proto::Audit {
                        claims: Some(entry.claims.clone()),
                        work: config.tuning.audit_work,
                    })
                }
                Progress::Accused { accuser, truth } if place == 0 && *accuser == session => {
                    job::Kind::Certify(Certify {
                        goals: vec![truth.0.clone()],
                        work: config.tuning.certify_work,
                        floor: 0,
                    })
                }
                _ => return None,
            };
            entry.is_leased = true;
            Some(Offer {
                target: 0,
                rules: entry.rules,
                purpose: Purpose::Audit(serial),
                kind,
            })
        })
    }

    /// Takes an auditor's word on an entry. Returns the entry's claims if that confirms them.
    pub fn take_audited(
        &mut self,
        serial: u64,
        (accuser, auditor): (SessionId, SourceId),
        audited: Audited,
    ) -> std::result::Result<Option<Claims>, Incident> {
        let Some(entry) = self.window.get_mut(&serial) else {
            return Ok(None);
        };
        let Some(place) = audited.false_claim else {
            let is_confirmed = entry.claims.source != auditor && !audited.is_unfinished;
            entry.progress = Progress::Passed { is_confirmed };
            return Ok(is_confirmed.then(|| entry.claims.clone()));
        };
        let subject = match entry.claims.assertions().nth(place as usize) {
            Some(Assertion::Fact(fact, holds)) => {
                Subject::of_fact(entry.rules, fact.key, fact.nimber, holds)
            }
            Some(Assertion::Task(task, lost)) => {
                Subject::of_task(entry.rules, &Task(task.into()), lost)
            }
            None => None,
        };
        let baseless = || {
            Incident::Guilt(
                auditor,
                "it made an accusation that contradicts no claim".into(),
            )
        };
        let truth = subject.ok_or_else(baseless)?.refutation();
        entry.progress = Progress::Accused { accuser, truth };
        Ok(None)
    }

    /// What an entry's accuser has to prove.
    pub fn accusation(&self, serial: u64) -> Option<&Goal> {
        match &self.window.get(&serial)?.progress {
            Progress::Accused { truth, .. } => Some(truth),
            _ => None,
        }
    }

    /// Takes the fragment that ends the proof of an accusation, or `None` if its accuser now finds it
    /// false, so that another should look.
    pub fn take_disproof(&mut self, serial: u64, fragment: Option<u64>) {
        let truth = self.accusation(serial).cloned();
        if let Some((entry, truth)) = self.window.get_mut(&serial).zip(truth) {
            entry.failures += u32::from(fragment.is_none());
            let disproved = |fragment| Progress::Disproved { fragment, truth };
            entry.progress = fragment.map_or(Progress::Open, disproved);
        }
    }
}
