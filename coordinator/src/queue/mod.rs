//! The targets, their order, and each one's way from open to claimed to verified.

mod forecast;
mod target;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use sprouts_game::{MAX_SPOTS, Rules};
use sprouts_proto::{CancelRequest, Effort, Question, SolveRequest};
use sprouts_search::Numbers;
use sprouts_store::{Result, Store, TargetRecord};

use crate::basics::Error;
use crate::proofs::Graph;
use forecast::Forecast;
pub use target::{Stage, Target};
use target::{Topic, record_of};

/// How many targets are searched at a time, unless there are more threads than that.
const WINDOW: usize = 12;
const MAX_QUESTIONS: usize = 4096;
const MAX_TARGETS: usize = 1 << 20;
/// A transient target is dropped when nobody has asked for it for this long, or when it is finished
/// and this many later ones are kept.
const TRANSIENT_LIFE: Duration = Duration::from_secs(60);
const KEPT_TRANSIENTS: usize = 2 * MAX_QUESTIONS;
/// Once the search for a nimber has taken this much work, the win is proved without waiting for it.
const LONG_NIMBER_WORK: u64 = 50_000;
/// A service tries a failed target again after this long: the fault may have been a worker's.
const RETRY_FAILED: Duration = Duration::from_secs(3600);

/// What the queue needs to see of the rest.
pub struct Context<'a> {
    pub store: &'a mut Store,
    pub graph: &'a Graph,
    pub now: Duration,
}

pub struct Queue {
    /// Whether it takes up stored targets by itself.
    is_service: bool,
    targets: BTreeMap<u64, Target>,
    /// By topic, and whether the nimber is asked for.
    by_question: HashMap<(Topic, bool), u64>,
    /// The targets being worked toward, in the operator's order.
    active: Vec<u64>,
    /// Each after the time at which it was last asked for.
    transients: BTreeSet<(Duration, u64)>,
    /// Those whose costs have changed since they were stored.
    charged: BTreeSet<u64>,
}

impl Queue {
    pub fn load(context: &mut Context, is_service: bool) -> Result<Self> {
        let mut queue = Self {
            is_service,
            targets: BTreeMap::new(),
            by_question: HashMap::new(),
            active: Vec::new(),
            transients: BTreeSet::new(),
            charged: BTreeSet::new(),
        };
        for (id, record) in context.store.targets()? {
            let unreadable = |why| sprouts_store::Error::Damaged(format!("target {id}: {why}"));
            queue.insert(id, Target::new(record).map_err(unreadable)?);
        }
        queue.resume(context);
        Ok(queue)
    }

    fn insert(&mut self, id: u64, target: Target) {
        let question = (target.topic.clone(), target.record.ask_nimber);
        self.by_question.insert(question, id);
        self.targets.insert(id, target);
    }

    pub fn get(&self, id: u64) -> Option<&Target> {
        self.targets.get(&id)
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Target> {
        self.targets.get_mut(&id)
    }

    fn target(&mut self, id: u64) -> &mut Target {
        self.get_mut(id)
            .expect("ids come from the table of targets")
    }

    pub fn all(&self) -> impl Iterator<Item = (u64, &Target)> {
        self.targets.iter().map(|(&id, target)| (id, target))
    }

    /// The targets being worked toward, in the operator's order.
    pub fn active(&self) -> impl Iterator<Item = (u64, &Target)> + Clone {
        self.active.iter().map(|&id| (id, &self.targets[&id]))
    }

    /// The target that asks for the nimber of a topic, or for its outcome alone.
    pub fn find(&self, topic: &Topic, ask_nimber: bool) -> Option<(u64, &Target)> {
        let &id = self.by_question.get(&(topic.clone(), ask_nimber))?;
        Some((id, &self.targets[&id]))
    }

    fn ids_where(&self, test: impl Fn(&Target) -> bool) -> Vec<u64> {
        let found = self.all().filter(|(_, target)| test(target));
        found.map(|(id, _)| id).collect()
    }

    pub fn save(&self, store: &mut Store, id: u64) {
        if let Some(target) = self.get(id).filter(|target| target.transient.is_none()) {
            store.put_target(id, &target.record);
        }
    }

    /// Adds the targets that are new, and returns the ids of all.
    pub fn add(
        &mut self,
        context: &mut Context,
        request: &SolveRequest,
    ) -> std::result::Result<Vec<u64>, Error> {
        let record = |question| TargetRecord {
            verify: !request.no_verify,
            ..record_of(question)
        };
        if request.questions.len() + request.onward.len() > MAX_QUESTIONS {
            return Err(Error::Invalid(format!(
                "ask at most {MAX_QUESTIONS} questions at a time"
            )));
        }
        self.drop_transients(context.now);
        let ask = |question| self.ask(context, record(question), request.transient);
        let ids: Vec<_> = request
            .questions
            .iter()
            .map(ask)
            .collect::<std::result::Result<_, _>>()?;
        for range in request.onward.iter().map(record) {
            Target::new(range.clone()).map_err(Error::Invalid)?;
            if range.spots == 0 || !self.is_service {
                return Err(Error::Invalid(
                    "an open range needs a number of spots, and a running coordinator".into(),
                ));
            }
            let question = |it: &TargetRecord| (it.rules, it.spots, it.ask_nimber);
            let is_same = |old: &TargetRecord| question(old) == question(&range);
            // A restart asks for its ranges again, which must not undo what was cancelled in them.
            if !context.store.meta.onward.iter().any(is_same) {
                self.uncancel(context.store, &range);
            }
            let onward = &mut context.store.meta.onward;
            onward.retain(|old| !is_same(old));
            onward.push(range);
            self.push_frontiers(context);
        }
        if request.first {
            self.put_first(context.store, &ids);
        }
        Ok(ids)
    }

    /// Makes a target of a question unless there is one, and queues it unless it is answered.
    fn ask(
        &mut self,
        context: &mut Context,
        record: TargetRecord,
        transient: bool,
    ) -> std::result::Result<u64, Error> {
        let (verify, work, micros) = (record.verify, record.work, record.micros);
        let asked = Target::new(record).map_err(Error::Invalid)?;
        // A verified nimber answers for the outcome too.
        let answers = |(_, target): &(u64, &Target)| target.is_verified(context.graph);
        let known = (self
            .find(&asked.topic, asked.record.ask_nimber)
            .filter(answers))
        .or_else(|| self.find(&asked.topic, true).filter(answers))
        .or_else(|| self.find(&asked.topic, asked.record.ask_nimber));
        let id = match known {
            Some((id, _)) => id,
            None if self.targets.len() >= MAX_TARGETS => {
                let why = format!("a coordinator holds at most {MAX_TARGETS} targets");
                return Err(Error::Invalid(why));
            }
            None => {
                let (id, transient) = (context.store.next_serial(), Some(context.now));
                self.insert(id, Target { transient, ..asked });
                id
            }
        };
        let last_rank = self
            .active
            .last()
            .map_or(0, |last| self.targets[last].record.rank);
        let target = self.targets.get_mut(&id).expect("it was just found");
        let before = (target.record.clone(), target.transient);
        target.transient = target.transient.and(transient.then_some(context.now));
        before
            .1
            .inspect(|&asked| _ = self.transients.remove(&(asked, id)));
        self.transients
            .extend(target.transient.map(|asked| (asked, id)));
        // An earlier wish for a proof lapses with the work toward it.
        target.record.verify = verify || (target.record.verify && target.is_active());
        target.record.resume |= self.is_service && !transient;
        target.record.cancelled &= transient;
        if !target.is_verified(context.graph) {
            target.raise_costs(work, micros);
        }
        if !target.is_active() && !target.is_answered(context.graph) {
            target.record.rank = last_rank + 1;
            self.activate(id);
        }
        if before != (self.targets[&id].record.clone(), None) {
            self.save(context.store, id);
        }
        Ok(id)
    }

    fn put_first(&mut self, store: &mut Store, ids: &[u64]) {
        let is_active = |id: &u64| self.get(*id).is_some_and(Target::is_active);
        let ids: Vec<_> = ids.iter().copied().filter(is_active).collect();
        if self.active.starts_with(&ids) {
            return;
        }
        let first_rank = self.targets[&self.active[0]].record.rank;
        for (before, &id) in (1..).zip(ids.iter().rev()) {
            self.target(id).record.rank = first_rank - before;
            self.save(store, id);
        }
        self.active.sort_by_key(|id| self.targets[id].record.rank);
    }

    /// Ends the wish for targets, whether they ask for the outcome or the nimber. Returns their ids.
    pub fn cancel(&mut self, context: &mut Context, request: &CancelRequest) -> Vec<u64> {
        let topic = |question| {
            Target::new(TargetRecord {
                ask_nimber: false,
                ..record_of(question)
            })
        };
        let topics = request.questions.iter().flat_map(topic);
        let topics: BTreeSet<_> = topics.map(|target| target.topic).collect();
        let is_meant = |target: &Target| {
            let record = &target.record;
            let within = |q: &Question| q.rules == record.rules && q.spots.max(1) <= record.spots;
            let is_in_range =
                || request.onward.iter().any(within) && !target.is_answered(context.graph);
            (target.transient.is_some() || !request.transient)
                && target.is_wanted(context.graph)
                && (topics.contains(&target.topic) || is_in_range())
        };
        let ids = self.ids_where(is_meant);
        for &id in &ids {
            let was_active = self.targets[&id].is_active();
            let why = was_active.then(|| ("it was cancelled".into(), context.now));
            self.deactivate(id, why);
            let record = &mut self.target(id).record;
            (record.resume, record.cancelled) = (false, true);
            self.save(context.store, id);
        }
        let goes_on =
            |range: &TargetRecord| request.onward.iter().all(|it| it.rules != range.rules);
        context.store.meta.onward.retain(goes_on);
        self.push_frontiers(context);
        ids
    }

    /// Lets a new open range take up the starts in it that were cancelled.
    fn uncancel(&mut self, store: &mut Store, range: &TargetRecord) {
        let is_meant = |Target { record, .. }: &Target| {
            record.cancelled
                && (record.rules, record.ask_nimber) == (range.rules, range.ask_nimber)
                && record.spots >= range.spots
        };
        for id in self.ids_where(is_meant) {
            let target = self.target(id);
            (target.record.cancelled, target.failure) = (false, None);
            self.save(store, id);
        }
    }

    /// In a service, takes up every stored target that lacks its answer.
    fn resume(&mut self, context: &mut Context) {
        let is_due = |target: &Target| {
            target.record.resume && target.failure.is_none() && !target.is_answered(context.graph)
        };
        if self.is_service {
            self.ids_where(is_due)
                .into_iter()
                .for_each(|id| self.activate(id));
            self.active.sort_by_key(|id| self.targets[id].record.rank);
            self.push_frontiers(context);
        }
    }

    /// Puts a target at the end of the queue, unless it is in it.
    fn activate(&mut self, id: u64) {
        let target = self.target(id);
        if !target.is_active() {
            (target.stage, target.failure, target.failures) = (Stage::Queued, None, 0);
            target.forecast = Forecast::default();
            self.active.push(id);
        }
    }

    /// Takes a target out of the queue, perhaps with why it has no answer.
    pub fn deactivate(&mut self, id: u64, failure: Option<(String, Duration)>) {
        self.active.retain(|&other| other != id);
        let target = self.target(id);
        (target.stage, target.failure) = (Stage::Inactive, failure);
    }

    pub fn charge(&mut self, effort: &Effort) {
        let Some(Target {
            record,
            stage,
            failures,
            forecast,
            ..
        }) = self.targets.get_mut(&effort.target)
        else {
            return;
        };
        record.work = record.work.saturating_add(effort.work);
        record.micros = record.micros.saturating_add(effort.cpu_micros);
        if record.won.is_none() {
            record.search_micros = record.search_micros.saturating_add(effort.cpu_micros);
        }
        let Effort {
            proof, disproof, ..
        } = *effort;
        if let Stage::Searching { numbers, .. } = stage
            && proof.is_normal()
            && disproof.is_normal()
        {
            (*numbers, *failures) = (Some(Numbers { proof, disproof }), 0);
            forecast.note_work(effort.known_work);
        }
        self.charged.insert(effort.target);
    }

    pub fn save_costs(&mut self, store: &mut Store) {
        std::mem::take(&mut self.charged)
            .into_iter()
            .for_each(|id| self.save(store, id));
    }

    /// Moves every active target on as far as it can go, when there are `slots` threads.
    pub fn advance(&mut self, context: &mut Context, slots: usize) -> Result<()> {
        self.ask_outcomes(context);
        let (mut index, mut searching) = (0, 0);
        // A start's proof often contains most of a smaller one's, which should be written only once.
        let mut least_unsettled = BTreeMap::<Rules, u32>::new();
        while let Some(&id) = self.active.get(index) {
            let target = self.targets.get_mut(&id).expect("an active target exists");
            let (rules, spots) = (target.rules, target.record.spots);
            let must_wait = least_unsettled
                .get(&rules)
                .is_some_and(|&least| least < spots);
            match (&target.stage, target.record.won) {
                _ if target.is_answered(context.graph) => {
                    self.finish(context, id);
                    continue;
                }
                (Stage::Queued, None) if searching < WINDOW.max(slots) => {
                    target.search(0);
                    self.look_up(context.store, id)?;
                    continue;
                }
                (Stage::Queued, Some(_)) if target.record.fragment.is_none() && !must_wait => {
                    target.stage = Stage::Proving {
                        is_leased: false,
                        rounds: 0,
                    };
                }
                _ => {}
            }
            if spots > 0 && target.is_unsettled(context.graph) {
                let least = least_unsettled.entry(rules).or_insert(spots);
                *least = spots.min(*least);
            }
            searching += usize::from(target.task().is_some());
            index += 1;
        }
        Ok(())
    }

    /// Asks who wins, ahead of each long search for a nimber that has shown it.
    fn ask_outcomes(&mut self, context: &mut Context) {
        let is_in_hand = |(_, twin): (u64, &Target)| {
            let has_failed = twin.failure.is_some() && !twin.record.cancelled;
            twin.is_active() || twin.is_verified(context.graph) || has_failed
        };
        let is_due = |(_, target): &(u64, &Target)| {
            target.least_nimber().is_some()
                && target.record.verify
                && target.record.work >= LONG_NIMBER_WORK
                && !self.find(&target.topic, false).is_some_and(is_in_hand)
        };
        let due: Vec<_> = self.active().filter(is_due).map(|(id, _)| id).collect();
        for id in due {
            let TargetRecord {
                rules,
                spots,
                position,
                ..
            } = self.targets[&id].record.clone();
            let record = TargetRecord {
                rules,
                spots,
                position,
                verify: true,
                ..TargetRecord::default()
            };
            // It fails only when the table of targets is full, and then the nimber brings the outcome.
            if let Ok(twin) = self.ask(context, record, true) {
                self.put_first(context.store, &[twin]);
            }
        }
    }

    /// Whether a target's outcome has a checked proof, its own or that of the same question without the nimber.
    pub fn has_verified_outcome(&self, target: &Target, graph: &Graph) -> bool {
        let is_proved_won =
            |twin: &Target| twin.is_verified(graph) && twin.record.won == Some(true);
        let twin = || self.find(&target.topic, false).map(|(_, twin)| twin);
        target.is_verified(graph)
            || (target.least_nimber().is_some() && twin().is_some_and(is_proved_won))
    }

    /// Decides a target's tasks for as long as a row answers them.
    pub fn look_up(&mut self, store: &mut Store, id: u64) -> Result<()> {
        let target = self.target(id);
        while let Some((key, heap)) = target.task().and_then(|task| task.fact_key())
            && let Some(row) = store.fact(target.rules.to_byte(), &key)?
        {
            target.decide(row.nimber == heap.0);
        }
        if target.record.won.is_some() {
            self.save(store, id);
        }
        Ok(())
    }

    fn finish(&mut self, context: &mut Context, id: u64) {
        let target = &self.targets[&id];
        if target.transient.is_none() {
            let (won, verified) = (target.record.won, target.is_verified(context.graph));
            tracing::info!(position = %target.position, rules = %target.rules, won, verified, "solved");
        }
        self.deactivate(id, None);
        self.push_frontiers(context);
    }

    /// Starts every active target afresh, and forgets the answers that have no stored proof. One that
    /// has stays, since the check of that proof will decide.
    pub fn forget_claims(&mut self, context: &mut Context) {
        for id in self.active.clone() {
            self.target(id).stage = Stage::Queued;
        }
        let is_bare = |target: &Target| {
            let fragment = target.record.fragment.and_then(|id| context.graph.get(id));
            target.record.won.is_some() && fragment.is_none()
        };
        for id in self.ids_where(is_bare) {
            let record = &mut self.target(id).record;
            (record.won, record.nimber, record.fragment) = (None, None, None);
            self.save(context.store, id);
        }
        self.resume(context);
    }

    /// Forgets the proofs that a migration has dropped.
    pub fn forget_lost_proofs(&mut self, graph: &Graph) {
        for target in self.targets.values_mut() {
            target
                .record
                .fragment
                .take_if(|id| graph.get(*id).is_none());
        }
    }

    /// Keeps a window of unanswered starts active in each open range.
    fn push_frontiers(&mut self, context: &mut Context) {
        let ranges = context.store.meta.onward.clone();
        for range in ranges
            .into_iter()
            .filter(|_| self.is_service)
            .collect::<Vec<_>>()
        {
            let mut open = 0;
            for spots in range.spots..=MAX_SPOTS as u32 {
                let record = TargetRecord {
                    spots,
                    ..range.clone()
                };
                let topic = Target::new(record.clone()).map(|target| target.topic);
                let known = topic
                    .ok()
                    .and_then(|topic| self.find(&topic, range.ask_nimber));
                if known.is_some_and(|(_, it)| it.record.cancelled || it.failure.is_some()) {
                    continue;
                }
                let id = self.ask(context, record, false).ok();
                open += usize::from(id.is_some_and(|id| self.targets[&id].is_active()));
                if open == WINDOW {
                    break;
                }
            }
        }
    }

    /// Drops transient targets that nobody waits for, notes the pace of active ones, and retries
    /// failed ones.
    pub fn tend(&mut self, now: Duration) {
        self.drop_transients(now);
        for id in &self.active {
            let target = self.targets.get_mut(id).expect("an active target exists");
            target.forecast.note(now, target.record.micros);
        }
        let is_due = |target: &Target| {
            let failure = target.failure.as_ref();
            target.record.resume && failure.is_some_and(|(_, at)| *at + RETRY_FAILED < now)
        };
        self.ids_where(is_due)
            .into_iter()
            .for_each(|id| self.activate(id));
    }

    fn drop_transients(&mut self, now: Duration) {
        let excess = self.transients.len().saturating_sub(KEPT_TRANSIENTS);
        let is_old = |asked: Duration| asked + TRANSIENT_LIFE < now;
        let is_awaited = |target: &Target| {
            let twin = self
                .find(&target.topic, true)
                .filter(|_| !target.record.ask_nimber);
            twin.is_some_and(|(_, twin)| twin.least_nimber().is_some())
        };
        let oldest = self.transients.iter().copied().enumerate();
        let dropped: Vec<_> = oldest
            .take_while(|&(place, (asked, _))| place < excess || is_old(asked))
            .filter(|&(_, (asked, id))| is_old(asked) || !self.targets[&id].is_active())
            .filter(|(_, (_, id))| !is_awaited(&self.targets[id]))
            .collect();
        for (_, (asked, id)) in dropped {
            self.transients.remove(&(asked, id));
            let target = self.targets.remove(&id).expect("a transient target exists");
            if target.is_active() {
                self.active.retain(|&other| other != id);
            }
            self.by_question
                .remove(&(target.topic, target.record.ask_nimber));
        }
    }
}
