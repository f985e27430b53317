//! Taking a worker's report.

use sprouts_game::{Nimber, Rules};
use sprouts_proto::ending::Result as Said;
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::{Audited, Bulletin, Certified, Down, Effort, Ending, News, Report, Verdict};
use sprouts_search::{Claim, Goal, Sharing, Task, key_size};
use sprouts_store::Result;

use crate::basics::{Incident, SessionId, SourceId, code_of, rules_of, tidy};
use crate::leases::{Lease, Purpose};
use crate::ledger::{self, Testimony, land_text};
use crate::parts::Parts;
use crate::proofs::{Admission, Draft, as_proved};
use crate::queue::{Stage, Target};

/// One report on its way in.
struct Intake<'a> {
    parts: &'a mut Parts,
    session: SessionId,
    source: SourceId,
}

pub fn take_report(parts: &mut Parts, session: SessionId, report: Report) -> Result<()> {
    let Some(source) = parts.fleet.count_once(&mut parts.store, session, &report) else {
        return Ok(());
    };
    let mut intake = Intake {
        parts,
        session,
        source,
    };
    report
        .efforts
        .iter()
        .for_each(|effort| intake.take_effort(effort));
    // A report outlives its lease, as after a restart, but not its epoch.
    if report.stamp != intake.parts.store.meta.stamp {
        return Ok(());
    }
    // During an audit no new claim is taken, so that the liar cannot spoil it.
    if intake.parts.trust.audit.is_none() {
        intake.parts.relay.locate(session, report.presence);
        report
            .news
            .into_iter()
            .try_for_each(|news| intake.take_news(news))?;
    }
    report
        .ending
        .map_or(Ok(()), |ending| intake.take_ending(ending))
}

/// Passes on facts that are proved or promised, as far as the fleet's pace allows.
pub fn share_facts(
    parts: &mut Parts,
    author: Option<SessionId>,
    rules: Rules,
    proved: &[u8],
    promised: &[u8],
) {
    let least = parts.fleet.pace().nimbers_from;
    let is_worthy = |fact: &FactRef| {
        least == 0 || u32::from(Sharing::worth(fact.cost, key_size(rules, fact.key))) >= least
    };
    let news = News {
        rules: code_of(rules),
        affirmed: facts::pack(facts::unpack(proved).filter(is_worthy)).into(),
        promised: facts::pack(facts::unpack(promised).filter(is_worthy)).into(),
        ..News::default()
    };
    parts.relay.share(&parts.fleet, author, news);
}

impl Intake<'_> {
    fn take_effort(&mut self, effort: &Effort) {
        let Parts {
            store,
            queue,
            leases,
            shares,
            trust,
            now,
            ..
        } = self.parts;
        store.meta.work = store.meta.work.saturating_add(effort.work);
        store.meta.micros = store.meta.micros.saturating_add(effort.cpu_micros);
        queue.charge(effort);
        if effort.work > 0 {
            leases.advance(self.session, effort.lease, *now);
            shares.advance(self.session, *now);
        }
        if let Some(audit) = trust.audit.as_mut().filter(|_| effort.target == 0) {
            audit.work = audit.work.saturating_add(effort.work);
        }
    }

    fn take_news(&mut self, news: News) -> Result<()> {
        let Some(rules) = rules_of(news.rules) else {
            return Ok(());
        };
        let mut testimony = Testimony::new(self.source, Some(self.session), rules);
        self.record(&mut testimony, ledger::vetted(news))?;
        self.close(testimony);
        Ok(())
    }

    /// Stores news, and passes it on.
    fn record(&mut self, testimony: &mut Testimony, news: News) -> Result<()> {
        let Parts {
            store,
            fleet,
            relay,
            ..
        } = self.parts;
        testimony.take_news((store, &fleet.sources), &news, fleet.rows_from())?;
        relay.share(fleet, testimony.session, news);
        Ok(())
    }

    fn close(&mut self, testimony: Testimony) {
        let incidents = testimony.close(&mut self.parts.store);
        self.parts.handle(incidents);
    }

    fn take_ending(&mut self, ending: Ending) -> Result<()> {
        let (Some(said), Some(rules)) = (ending.result, rules_of(ending.rules)) else {
            return Ok(());
        };
        let lease = self.parts.leases.finish(self.session, ending.lease);
        let is_search = ending.lease == 0 && self.parts.shares.ended(self.session, ending.target);
        let mut testimony = Testimony::new(self.source, Some(self.session), rules);
        let (is_auditing, mut failure) = (self.parts.trust.audit.is_some(), None);
        let purpose = lease
            .as_ref()
            .filter(|it| it.rules == rules)
            .map(|it| &it.purpose);
        match (said, purpose) {
            (Said::Failed(why), _) if is_search || lease.is_some() => {
                failure = Some(tidy(&why, 300))
            }
            (Said::Impossible(why), _) if is_search || lease.is_some() => {
                let target = lease.as_ref().map_or(ending.target, |lease| lease.target);
                self.parts
                    .handle([Incident::TargetFailed(target, tidy(&why, 300))]);
                failure = is_auditing.then(|| tidy(&why, 300));
            }
            (Said::Checked(checked), Some(&Purpose::Check(id))) => {
                let Parts { proofs, store, .. } = self.parts;
                let incidents = proofs.take_check(store, (id, self.source), checked)?;
                self.parts.handle(incidents);
                return Ok(());
            }
            (Said::Audited(audited), Some(&Purpose::Audit(serial))) => {
                self.take_audited(serial, audited)?
            }
            (Said::Certified(certified), Some(&Purpose::Audit(serial))) => {
                self.take_disproof(&mut testimony, serial, certified)?
            }
            _ if is_auditing => {}
            (Said::Verdict(verdict), _) => {
                self.take_verdict(&mut testimony, ending.target, verdict)?
            }
            (Said::Conflict(held), _) => testimony.take_conflict(&held),
            (Said::Climbed(climbed), Some(Purpose::Rungs(rungs))) => {
                for rung in climbed
                    .solved
                    .iter()
                    .filter_map(|&place| rungs.get(place as usize))
                {
                    self.parts.ladders.solved(ending.target, rung.clone());
                }
            }
            (Said::Certified(certified), _) => {
                let lease = lease.as_ref().filter(|it| it.rules == rules);
                failure = self.take_certified(&mut testimony, ending.target, lease, certified)?;
            }
            _ => {}
        }
        self.close(testimony);
        if let Some(lease) = lease {
            self.parts.release(lease, failure.as_deref());
        }
        if let Some(why) = failure {
            let worker = self.parts.fleet.sources.name_of(self.source);
            tracing::warn!(worker, "a job failed: {why}");
            if is_search {
                self.parts.count_failure(ending.target, &why);
            }
            self.parts.fleet.rest(self.session, self.parts.now);
        }
        Ok(())
    }

    /// Decides a target's task, unless that contradicts a row.
    fn take_verdict(&mut self, testimony: &mut Testimony, id: u64, verdict: Verdict) -> Result<()> {
        let Parts {
            store,
            queue,
            fleet,
            ..
        } = self.parts;
        let (rules, task) = (testimony.rules, Task(verdict.task));
        let is_asked = |target: &&mut Target| target.rules == rules && target.task() == Some(&task);
        let Some(target) = queue.get_mut(id).filter(is_asked) else {
            return Ok(());
        };
        let claims = &mut testimony.claims;
        let said = if verdict.is_lost {
            &mut claims.lost
        } else {
            &mut claims.won
        };
        said.push(task.0.clone());
        if let Some((key, heap)) = task.fact_key() {
            let row = store.fact(rules.to_byte(), &key)?;
            if row.is_some_and(|row| (row.nimber == heap.0) != verdict.is_lost) {
                let land = land_text(rules, &key);
                testimony.dispute(format!(
                    "contradicts the known outcome of {land} with a heap of {}",
                    heap.0
                ));
                return Ok(());
            }
            let fact = FactRef {
                key: &key,
                nimber: heap.0,
                cost: target.record.work.max(1).ilog2() as u8,
                proved: false,
            };
            let news = News {
                affirmed: facts::pack(verdict.is_lost.then_some(fact)).into(),
                ..News::default()
            };
            testimony.take_news((store, &fleet.sources), &news, 0)?;
        }
        target.decide(verdict.is_lost);
        queue.look_up(store, id)
    }

    /// Returns why the job counts as a failure, if it does.
    fn take_certified(
        &mut self,
        testimony: &mut Testimony,
        target: u64,
        lease: Option<&Lease>,
        certified: Certified,
    ) -> Result<Option<String>> {
        let goals = match lease.map(|lease| &lease.purpose) {
            Some(Purpose::Claim(goal)) => std::slice::from_ref(goal),
            Some(Purpose::Wants(goals)) => goals,
            _ => &[],
        };
        let (done, rest) = goals.split_at(goals.len().min(certified.done as usize));
        if certified.is_refuted {
            rest.first()
                .inspect(|goal| self.take_refutation(testimony, target, goal));
            return Ok(None);
        }
        let (claim, has_fragment) = (
            done.iter().find_map(Goal::claim_text),
            certified.fragment.is_some(),
        );
        let fragment = self.admit(testimony, target, claim, certified)?;
        let Parts {
            store,
            queue,
            proofs,
            fleet,
            ..
        } = self.parts;
        let is_its_claim = |it: &&mut Target| claim.is_some() && it.goal().as_ref() == done.first();
        if let Some(proved) = queue.get_mut(target).filter(is_its_claim)
            && let (Stage::Proving { .. }, Some(_)) = (&proved.stage, fragment)
        {
            (proved.record.fragment, proved.stage) = (fragment, Stage::Queued);
            queue.save(store, target);
        }
        // A job that was taken back hands in what it has, and nothing may need its wants.
        if fragment.is_some() && lease.is_none() {
            proofs.wants(testimony.rules).forget_review();
        }
        if fragment.is_some() {
            queue
                .get_mut(target)
                .into_iter()
                .for_each(|it| it.failures = 0);
        }
        let is_empty_handed =
            fragment.is_some() == has_fragment && proofs.confirm(store, testimony.rules, done)?;
        if is_empty_handed {
            fleet.send(self.session, fleet.tables(store, true));
        }
        Ok(is_empty_handed.then(|| "it did not prove what it said it had".into()))
    }

    /// Stores a job's fragment, and tells the fleet. Returns its id.
    fn admit(
        &mut self,
        testimony: &mut Testimony,
        target: u64,
        claim: Option<&str>,
        Certified {
            fragment, floor, ..
        }: Certified,
    ) -> Result<Option<u64>> {
        let Parts {
            store,
            fleet,
            proofs,
            now,
            ..
        } = self.parts;
        let Some(body) = fragment else {
            return Ok(None);
        };
        let proved = if floor == 0 {
            as_proved(&body.proves)
        } else {
            Vec::new()
        };
        let draft = Draft {
            target,
            claim: claim.unwrap_or_default().into(),
            floor,
            body,
        };
        let (id, wanted) = match proofs.admit((store, &fleet.sources), testimony, draft, *now)? {
            Admission::Stored(id, wanted) => (id, wanted),
            Admission::Disputed => return Ok(None),
            Admission::Unfounded => {
                fleet.send(self.session, fleet.tables(store, true));
                return Ok(None);
            }
        };
        // Its author must hear at once of every fact, to go on from there.
        if !proved.is_empty() {
            let news = News {
                rules: code_of(testimony.rules),
                affirmed: proved.clone().into(),
                ..News::default()
            };
            let bulletin = Bulletin {
                stamp: store.meta.stamp,
                news: vec![news],
                census: None,
            };
            fleet.send(self.session, Down::Bulletin(bulletin));
        }
        share_facts(
            self.parts,
            Some(self.session),
            testimony.rules,
            &proved,
            &wanted,
        );
        Ok(Some(id))
    }

    /// A worker could not prove a goal, because it finds it false.
    fn take_refutation(&self, testimony: &mut Testimony, target: u64, goal: &Goal) {
        let (rules, claims) = (testimony.rules, &mut testimony.claims);
        let target = self
            .parts
            .queue
            .get(target)
            .filter(|it| it.goal().as_ref() == Some(goal));
        let what = if let Some((key, nimber)) = goal.fact_key() {
            let fact = FactRef {
                key: &key,
                nimber: nimber.0,
                cost: 0,
                proved: false,
            };
            fact.pack_into(&mut claims.denied);
            format!("{} is {}", land_text(rules, &key), nimber.0)
        } else if let Some((target, claim)) = target.and_then(|it| Some((it, it.claim()?))) {
            let root = |heap| Task::root(rules, &target.position, heap).0;
            match claim {
                Claim::Nimber(heap) => claims.won.push(root(heap)),
                Claim::NotNimber(heap) => claims.lost.push(root(heap)),
                Claim::Loss => claims.won.push(root(Nimber(0))),
                Claim::Win => claims.lost.push(root(Nimber(0))),
            }
            goal.claim_text().unwrap_or_default().into()
        } else {
            return;
        };
        testimony.dispute(format!("refutes the claim \"{what}\""));
    }

    /// Claims that an audit confirms return to the table, as their first source's.
    fn take_audited(&mut self, serial: u64, audited: Audited) -> Result<()> {
        let Some(audit) = &mut self.parts.trust.audit else {
            return Ok(());
        };
        match audit.take_audited(serial, (self.session, self.source), audited) {
            Ok(Some(claims)) => {
                let rules = rules_of(claims.rules).expect("an audit holds only known rules");
                let mut testimony = Testimony::new(claims.source, None, rules);
                self.record(&mut testimony, ledger::news_of(claims))?;
                self.close(testimony);
            }
            Ok(None) => {}
            Err(incident) => self.parts.handle([incident]),
        }
        Ok(())
    }

    fn take_disproof(
        &mut self,
        testimony: &mut Testimony,
        serial: u64,
        certified: Certified,
    ) -> Result<()> {
        let audit = self.parts.trust.audit.as_ref();
        let Some(truth) = audit.and_then(|audit| audit.accusation(serial)).cloned() else {
            return Ok(());
        };
        let (is_done, is_refuted) = (certified.done > 0, certified.is_refuted);
        let claim = truth.claim_text().filter(|_| is_done);
        let fragment = self.admit(
            testimony,
            0,
            claim,
            Certified {
                floor: 0,
                ..certified
            },
        )?;
        if let Some(audit) = self
            .parts
            .trust
            .audit
            .as_mut()
            .filter(|_| is_done || is_refuted)
        {
            audit.take_disproof(serial, fragment.filter(|_| is_done));
            self.parts.proofs.recheck(|_| true);
        }
        Ok(())
    }
}
