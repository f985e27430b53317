//! The operator's changes to the queue of targets and to the fleet.

use sprouts_proto::{BlockRequest, CancelRequest, Question, SolveRequest, Targets};
use sprouts_store::TargetRecord;

use super::sessions::MAX_NAME;
use super::targets::{Stage, Target, key_of};
use super::{Error, Machine, tidy};

const MAX_QUESTIONS: usize = 4096;
const MAX_TARGETS: usize = 1 << 20;

impl Machine {
    /// Adds the targets that are new, and returns the ids of all.
    pub fn add_targets(&mut self, request: &SolveRequest) -> Result<Vec<u64>, Error> {
        let record = |question| TargetRecord {
            verify: !request.no_verify,
            ..record_of(question)
        };
        if request.questions.len() + request.onward.len() > MAX_QUESTIONS {
            return Err(Error::Invalid(format!(
                "ask at most {MAX_QUESTIONS} questions at a time"
            )));
        }
        let queue_before = self.active.first().copied();
        let ids = request
            .questions
            .iter()
            .map(|question| self.ask(record(question), request.transient));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;
        for range in request.onward.iter().map(record) {
            Target::new(range.clone()).map_err(Error::Invalid)?;
            if range.spots == 0 || !self.config.service {
                return Err(Error::Invalid(
                    "an open range needs a number of spots, and a running coordinator".into(),
                ));
            }
            self.store
                .meta
                .onward
                .retain(|old| key_of(old) != key_of(&range));
            self.store.meta.onward.push(range);
            self.push_frontiers();
        }
        if request.first {
            self.put_first(&ids);
        }
        if queue_before.is_some_and(|first| Some(&first) != self.active.first()) {
            self.interrupt_searches();
        }
        Ok(ids)
    }

    /// Makes a target of a question unless there is one, and queues it unless it is answered.
    pub(super) fn ask(&mut self, record: TargetRecord, transient: bool) -> Result<u64, Error> {
        let verify = record.verify;
        let id = match self.by_question.get(&key_of(&record)) {
            Some(&id) => id,
            None => self.new_target(record)?,
        };
        let (now, service) = (self.now, self.config.service);
        let last_rank = self
            .active
            .last()
            .map_or(0, |last| self.targets[last].record.rank);
        let target = self.target(id);
        let before = (target.record.clone(), target.transient.is_some());
        target.transient = target.transient.and(transient.then_some(now));
        // An earlier wish for a proof lapses with the work toward it.
        target.record.verify = verify || (target.record.verify && target.stage != Stage::Inactive);
        target.record.resume |= service && !transient;
        target.record.cancelled &= transient;
        if self.targets[&id].stage == Stage::Inactive && !self.is_answered(&self.targets[&id]) {
            self.target(id).record.rank = last_rank + 1;
            self.activate(id);
        }
        if before != (self.targets[&id].record.clone(), transient) {
            self.save_target(id);
        }
        Ok(id)
    }

    fn new_target(&mut self, record: TargetRecord) -> Result<u64, Error> {
        if self.targets.len() >= MAX_TARGETS {
            return Err(Error::Invalid(format!(
                "a coordinator holds at most {MAX_TARGETS} targets"
            )));
        }
        let mut target = Target::new(record).map_err(Error::Invalid)?;
        target.transient = Some(self.now);
        let id = self.store.next_serial();
        self.by_question.insert(key_of(&target.record), id);
        self.targets.insert(id, target);
        Ok(id)
    }

    fn put_first(&mut self, ids: &[u64]) {
        let ids: Vec<_> = ids
            .iter()
            .copied()
            .filter(|id| self.is_active(*id))
            .collect();
        if self.active.starts_with(&ids) {
            return;
        }
        let first_rank = self.targets[&self.active[0]].record.rank;
        for (before, &id) in (1..).zip(ids.iter().rev()) {
            self.target(id).record.rank = first_rank - before;
            self.save_target(id);
        }
        self.active.sort_by_key(|id| self.targets[id].record.rank);
    }

    /// Whether work toward a target goes on.
    pub fn is_active(&self, id: u64) -> bool {
        self.targets
            .get(&id)
            .is_some_and(|target| target.stage != Stage::Inactive)
    }

    /// Whether a target has a value, checked or not.
    pub fn is_claimed(&self, id: u64) -> bool {
        self.targets
            .get(&id)
            .is_some_and(|target| target.record.won.is_some())
    }

    /// Stops work on targets, whether they ask for the outcome or the nimber.
    pub fn cancel_targets(&mut self, request: &CancelRequest) -> Targets {
        let subject = |record: &TargetRecord| {
            let (rules, spots, position, _) = key_of(record);
            (rules, spots, position)
        };
        let asked: Vec<_> = request
            .questions
            .iter()
            .map(|q| subject(&record_of(q)))
            .collect();
        let named = |record: &TargetRecord| {
            let within = |q: &Question| q.rules == record.rules && q.spots.max(1) <= record.spots;
            asked.contains(&subject(record)) || request.onward.iter().any(within)
        };
        let meant = |target: &Target| target.transient.is_some() || !request.transient;
        let ids = self.targets_where(|target| {
            target.stage != Stage::Inactive && meant(target) && named(&target.record)
        });
        for &id in &ids {
            self.set_stage(id, Stage::Inactive);
            let now = self.now;
            let target = self.target(id);
            (target.record.resume, target.record.cancelled) = (false, true);
            target.failure = Some(("it was cancelled".into(), now));
            self.save_target(id);
        }
        self.store.meta.onward.retain(|range| {
            request
                .onward
                .iter()
                .all(|ended| ended.rules != range.rules)
        });
        self.push_frontiers();
        self.describe_targets(&ids)
    }

    /// Blocks a name, or lets it in again. What it has claimed stands until a proof says otherwise.
    pub fn block(&mut self, request: &BlockRequest) -> Result<(), Error> {
        let name = tidy(request.name.trim(), MAX_NAME);
        if !self.sources.values().any(|source| source.name == name) {
            return Err(Error::Invalid(format!(
                "no worker has had the name {name:?}; `status` lists the workers"
            )));
        }
        let source = self.source_named(&name);
        self.set_blocked(
            source,
            (!request.undo).then(|| "the operator said so".into()),
        );
        Ok(())
    }
}

fn record_of(question: &Question) -> TargetRecord {
    let Question {
        rules,
        spots,
        position,
        nimber,
    } = question.clone();
    TargetRecord {
        rules,
        spots,
        position,
        ask_nimber: nimber,
        ..TargetRecord::default()
    }
}
