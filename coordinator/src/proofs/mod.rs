//! Fragments: admitting them, having them checked, and revoking those that fail.

mod checks;
mod graph;
mod wants;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use sprouts_game::{Nimber, Rules};
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::{Check, Checked, Fragment};
use sprouts_search::{Goal, key_size};
use sprouts_store::{Error, FactRow, FragmentRecord, Result, Standing, Store};

use crate::basics::{Incident, OURSELVES, SourceId, code_of, rules_of, tidy};
use crate::fleet::Sources;
use crate::ledger::Testimony;
use checks::Checks;
pub use graph::Graph;
use wants::Wants;

/// A fragment, as its author hands it in.
pub struct Draft {
    pub target: u64,
    /// A claim that it proves, or empty.
    pub claim: String,
    pub floor: u32,
    pub body: Fragment,
}

/// What became of a draft.
pub enum Admission {
    /// It is stored under this id, and these packed facts are wanted that were not before.
    Stored(u64, Vec<u8>),
    /// It assumes something that it may not. An honest worker can remember more than a restored
    /// database does.
    Unfounded,
    /// It contradicts a row.
    Disputed,
}

/// What a fragment's assumptions rest on.
#[derive(Default)]
struct Footing<'a> {
    needs: BTreeSet<u64>,
    /// With their sizes.
    missing: Vec<(FactRef<'a>, u32)>,
    clash: Option<(FactRef<'a>, FactRow)>,
}

#[derive(Default)]
pub struct Proofs {
    pub graph: Graph,
    pub checks: Checks,
    wants: BTreeMap<Rules, Wants>,
    /// Fragments that have settled, and whose facts workers have not yet been told are proved.
    unpublished: VecDeque<u64>,
}

fn goal_of(fact: FactRef) -> Goal {
    Goal::fact(fact.key, Nimber(fact.nimber))
}

fn rules_in(record: &FragmentRecord) -> Result<Rules> {
    rules_of(record.rules).ok_or_else(|| Error::Damaged("a fragment has unknown rules".into()))
}

impl Proofs {
    /// Reads the stored fragments, which then have to be [linked](Self::link).
    pub fn load(store: &mut Store, now: Duration) -> Result<Self> {
        let (mut proofs, mut settled) = (Self::default(), Vec::new());
        for (id, record) in store.fragments()? {
            if record.checker.is_none() {
                proofs.checks.add(id, record.author, now);
            }
            settled.extend((record.floor == 0).then_some(id));
            proofs.graph.insert(id, record, 0);
        }
        settled.reverse();
        proofs.graph.advance(settled);
        Ok(proofs)
    }

    /// Works out again what the unsettled fragments need, and what they still want.
    pub fn link(&mut self, store: &mut Store) -> Result<()> {
        let unsettled = self.unsettled();
        for &id in &unsettled {
            let mut record = self.graph.get(id).expect("it was just listed").clone();
            let (rules, body) = (rules_in(&record)?, store.body::<Fragment>(id)?);
            let footing = self.footing(store, rules, record.floor, &body)?;
            record.needs = footing.needs.into_iter().collect();
            self.graph.insert(id, record, footing.missing.len());
            for (fact, size) in footing.missing {
                self.wants(rules).add(goal_of(fact), size, id);
            }
        }
        self.advance(store, unsettled);
        Ok(())
    }

    pub fn wants(&mut self, rules: Rules) -> &mut Wants {
        self.wants.entry(rules).or_default()
    }

    /// The rule sets that have had wants.
    pub fn wanting_rules(&self) -> Vec<Rules> {
        self.wants.keys().copied().collect()
    }

    fn unsettled(&self) -> Vec<u64> {
        let unsettled = self.graph.records().filter(|(_, record)| record.floor > 0);
        unsettled.map(|(id, _)| id).collect()
    }

    fn footing<'a>(
        &self,
        store: &Store,
        rules: Rules,
        floor: u32,
        body: &'a Fragment,
    ) -> Result<Footing<'a>> {
        let (mut footing, wants) = (Footing::default(), self.wants.get(&rules));
        for fact in facts::unpack(&body.assumes) {
            let wanted = wants
                .filter(|_| floor > 0)
                .and_then(|it| it.size_of(&goal_of(fact)));
            if let Some(size) = wanted.filter(|&size| size < floor) {
                footing.missing.push((fact, size));
                continue;
            }
            match store.fact(rules.to_byte(), fact.key)? {
                Some(row) if row.nimber != fact.nimber => footing.clash = Some((fact, row)),
                Some(FactRow {
                    standing: Standing::Proved(id),
                    ..
                }) if self.graph.may_rest_on(floor, id) => {
                    footing.needs.insert(id);
                    continue;
                }
                _ => {}
            }
            footing.missing.push((fact, key_size(rules, fact.key)));
        }
        Ok(footing)
    }

    /// Stores a fragment and its facts, if it may assume all that it does.
    pub fn admit(
        &mut self,
        (store, sources): (&mut Store, &Sources),
        testimony: &mut Testimony,
        Draft {
            target,
            claim,
            floor,
            body,
        }: Draft,
        now: Duration,
    ) -> Result<Admission> {
        let (rules, author) = (testimony.rules, testimony.source());
        let footing = self.footing(store, rules, floor, &body)?;
        if footing.missing.iter().any(|&(_, size)| size >= floor) {
            return Ok(Admission::Unfounded);
        }
        let with_row = |fact: FactRef<'_>| store.fact(rules.to_byte(), fact.key);
        let rows = facts::unpack(&body.proves)
            .map(with_row)
            .collect::<Result<Vec<_>>>()?;
        let proves = || facts::unpack(&body.proves).zip(&rows);
        let clash = proves()
            .find_map(|(fact, row)| Some((fact, row.filter(|it| it.nimber != fact.nimber)?)));
        if let Some((fact, row)) = footing.clash.or(clash) {
            claim_fact(testimony, fact);
            testimony.contradict(sources, fact, row);
            return Ok(Admission::Disputed);
        }

        let id = store.next_serial();
        let record = FragmentRecord {
            rules: code_of(rules),
            author,
            checker: None,
            needs: footing.needs.into_iter().collect(),
            claim,
            target,
            floor,
        };
        save(store, id, &record);
        store.put_body(id, &body);
        self.graph.insert(id, record, footing.missing.len());
        self.checks.add(id, author, now);
        let mut changed = vec![id];
        for (fact, &row) in proves() {
            // A layer may be revoked unchecked, so only the journal could show who said this.
            if floor > 0 && row.is_none() && self.wants(rules).size_of(&goal_of(fact)).is_none() {
                claim_fact(testimony, fact);
            }
            self.point_row(store, rules, fact, row, id);
            changed.extend(self.supply(rules, &goal_of(fact), id));
        }
        let mut wanted = Vec::new();
        for (fact, size) in footing.missing {
            if self.wants(rules).add(goal_of(fact), size, id) {
                // Wanting a fact is claiming it.
                claim_fact(testimony, fact);
                FactRef {
                    proved: false,
                    ..fact
                }
                .pack_into(&mut wanted);
            }
        }
        changed.sort_unstable();
        changed.dedup();
        self.advance(store, changed);
        Ok(Admission::Stored(id, wanted))
    }

    /// Makes a fact's row name this fragment, unless it names one that more others may rest on.
    fn point_row(
        &self,
        store: &mut Store,
        rules: Rules,
        fact: FactRef,
        old: Option<FactRow>,
        id: u64,
    ) {
        let floor = |id| self.graph.get(id).map_or(u32::MAX, |record| record.floor);
        let standing = old.map(|old| old.standing);
        if matches!(standing, Some(Standing::Proved(other)) if floor(other) <= floor(id)) {
            return;
        }
        old.inspect(|&old| store.remove_fact(rules.to_byte(), fact.key, old));
        let row = FactRow {
            nimber: fact.nimber,
            cost: old.map_or(0, |old| old.cost).max(fact.cost),
            standing: Standing::Proved(id),
        };
        store.add_fact(rules.to_byte(), fact.key, row);
    }

    /// Offers a fragment's proof of a goal to those that wait for it. Returns those that take it.
    fn supply(&mut self, rules: Rules, goal: &Goal, provider: u64) -> Vec<u64> {
        let mut takers = Vec::new();
        if let Some(wants) = self.wants.get_mut(&rules) {
            wants.supply(goal, |waiter| {
                let is_taken = self.graph.provide(waiter, provider);
                takers.extend(is_taken.then_some(waiter));
                is_taken
            });
        }
        takers
    }

    /// A worker says that these goals are proved. Returns whether any is still wanted all the same.
    pub fn confirm(&mut self, store: &mut Store, rules: Rules, goals: &[Goal]) -> Result<bool> {
        let mut is_any_left = false;
        for goal in goals {
            let wanted = self.wants(rules).size_of(goal).and(goal.fact_key());
            let Some((key, nimber)) = wanted else {
                continue;
            };
            let row = store.fact(rules.to_byte(), &key)?;
            let standing = row
                .filter(|row| row.nimber == nimber.0)
                .map(|row| row.standing);
            if let Some(Standing::Proved(provider)) = standing {
                let takers = self.supply(rules, goal, provider);
                self.advance(store, takers);
            }
            is_any_left |= self.wants(rules).size_of(goal).is_some();
        }
        Ok(is_any_left)
    }

    fn advance(&mut self, store: &mut Store, changed: Vec<u64>) {
        for id in self.graph.advance(changed) {
            self.graph.get(id).inspect(|record| save(store, id, record));
            self.unpublished.push_back(id);
        }
    }

    pub fn has_unpublished(&self) -> bool {
        !self.unpublished.is_empty()
    }

    /// The packed facts of a fragment that has settled, which any other may now assume.
    pub fn next_settled(&mut self, store: &mut Store) -> Result<Option<(Rules, Vec<u8>)>> {
        let mut ids = std::iter::from_fn(|| self.unpublished.pop_front());
        let Some((id, record)) = ids.find_map(|id| Some((id, self.graph.get(id)?))) else {
            return Ok(None);
        };
        let (rules, body) = (rules_in(record)?, store.body::<Fragment>(id)?);
        for fact in facts::unpack(&body.proves) {
            let row = store.fact(rules.to_byte(), fact.key)?;
            self.point_row(store, rules, fact, row, id);
        }
        Ok(Some((rules, as_proved(&body.proves))))
    }

    /// The job of checking a fragment, if it is still there.
    pub fn check_of(&self, store: &Store, id: u64) -> Result<Option<(Rules, Check)>> {
        let Some(record) = self.graph.get(id) else {
            return Ok(None);
        };
        let check = Check {
            fragment: Some(store.body(id)?),
            claim: record.claim.clone(),
        };
        Ok(Some((rules_in(record)?, check)))
    }

    /// Takes a worker's check, or with `OURSELVES` one that was made in this process.
    pub fn take_check(
        &mut self,
        store: &mut Store,
        (id, checker): (u64, SourceId),
        checked: Checked,
    ) -> Result<Vec<Incident>> {
        let Some(record) = self
            .graph
            .get(id)
            .filter(|it| it.checker != Some(OURSELVES))
        else {
            return Ok(Vec::new());
        };
        let (author, passed_by) = (record.author, record.checker);
        let Some(fault) = checked.fault.map(|fault| tidy(&fault, 200)) else {
            self.pass(store, id, checker);
            return Ok(Vec::new());
        };
        if checker != OURSELVES {
            // One of the two is wrong, and the referee says which.
            self.checks.accuse(id, checker, fault);
            return Ok(Vec::new());
        }
        self.revoke(store, vec![id])?;
        let mut guilty = vec![Incident::Guilt(
            author,
            format!("its fragment is invalid: {fault}"),
        )];
        let accomplice = passed_by.filter(|&checker| checker != author);
        guilty.extend(
            accomplice.map(|it| Incident::Guilt(it, "it passed an invalid fragment".into())),
        );
        Ok(guilty)
    }

    /// Takes the referee's word on a fragment, or why it has none.
    pub fn take_ruling(
        &mut self,
        store: &mut Store,
        id: u64,
        ruling: std::result::Result<Checked, String>,
    ) -> Result<Vec<Incident>> {
        let (accuser, Some(record)) = (self.checks.ruled(id), self.graph.get(id)) else {
            return Ok(Vec::new());
        };
        match ruling {
            Ok(checked) => {
                let mut incidents = self.take_check(store, (id, OURSELVES), checked)?;
                let slanderer = accuser.filter(|_| self.graph.get(id).is_some());
                incidents.extend(slanderer.map(|(source, fault)| {
                    Incident::Guilt(source, format!("it rejected a valid fragment: {fault}"))
                }));
                Ok(incidents)
            }
            Err(why) => {
                let why = format!("its proof cannot be checked: {}", tidy(&why, 200));
                let failure = Incident::TargetFailed(record.target, why);
                self.revoke(store, vec![id])?;
                Ok(vec![failure, Incident::Revoked])
            }
        }
    }

    pub fn pass(&mut self, store: &mut Store, id: u64, checker: SourceId) {
        self.graph.set_checker(id, checker);
        if let Some(record) = self.graph.get(id) {
            save(store, id, record);
            self.checks.remove(id, record.author);
            self.advance(store, vec![id]);
        }
    }

    /// Queues for the referee every fragment that it has not passed itself and that `is_meant`.
    pub fn recheck(&mut self, is_meant: impl Fn(&FragmentRecord) -> bool) {
        for (id, record) in self.graph.records() {
            if record.checker != Some(OURSELVES) && is_meant(record) {
                self.checks.remove(id, record.author);
                self.checks.refer(id);
            }
        }
    }

    /// Revokes the fragments that rest on mere claims, for when those are set aside.
    pub fn drop_unsettled(&mut self, store: &mut Store) -> Result<()> {
        self.wants.clear();
        self.revoke(store, self.unsettled())
    }

    /// Deletes some fragments, all that need them, and their facts. The epoch must be raised next.
    pub fn revoke(&mut self, store: &mut Store, ids: Vec<u64>) -> Result<()> {
        for (id, record) in self.graph.remove(ids) {
            let body: Fragment = store.body(id)?;
            for fact in facts::unpack(&body.proves) {
                let row = store.fact(record.rules as u8, fact.key)?;
                if let Some(row) = row.filter(|row| row.standing == Standing::Proved(id)) {
                    store.remove_fact(record.rules as u8, fact.key, row);
                }
            }
            store.delete_fragment(id);
            self.checks.remove(id, record.author);
        }
        Ok(())
    }
}

/// What an unsettled fragment needs is worked out again on opening. Until then it needs one that
/// does not exist, so that no reader can take it for verified.
fn save(store: &mut Store, id: u64, record: &FragmentRecord) {
    let mut record = record.clone();
    if record.floor > 0 {
        record.needs = vec![0];
    }
    store.put_fragment(id, &record);
}

fn claim_fact(testimony: &mut Testimony, fact: FactRef) {
    FactRef {
        proved: false,
        ..fact
    }
    .pack_into(&mut testimony.claims.affirmed);
}

/// Packed facts, marked as proved.
pub fn as_proved(packed: &[u8]) -> Vec<u8> {
    facts::pack(facts::unpack(packed).map(|fact| FactRef {
        proved: true,
        ..fact
    }))
}
