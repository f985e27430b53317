//! A target's way from open to claimed to verified.

use std::time::Duration;

use sprouts_game::{MAX_SPOTS, Nimber, Position, Rules};
use sprouts_proto::Report;
use sprouts_scheduler::{NodeId, Outcome};
use sprouts_search::{Claim, Task};
use sprouts_store::TargetRecord;

use super::goals::{GoalKey, Statement};
use super::{Machine, Result, rules_of};

/// How many targets are searched at a time, unless there are more slots than that.
const WINDOW: usize = 12;
/// A transient target is dropped when nobody has asked for it for this long.
const TRANSIENT_LIFE: Duration = Duration::from_secs(60);
/// A service tries a failed target again after this long: the fault may have been a worker's.
const RETRY_FAILED: Duration = Duration::from_secs(3600);

/// Rules, spots, position, and whether the nimber is asked for.
pub type QuestionKey = (u32, u32, String, bool);

pub struct Target {
    pub record: TargetRecord,
    pub rules: Rules,
    pub position: Position,
    pub stage: Stage,
    /// When it was last asked for, if it is not to be stored.
    pub transient: Option<Duration>,
    /// Why work on it ended without an answer, and when.
    pub failure: Option<(String, Duration)>,
    /// Whether its costs have changed since they were stored.
    charged: bool,
}

#[derive(Clone, PartialEq)]
pub enum Stage {
    /// Nobody is working toward it.
    Inactive,
    /// Its next stage follows from its record.
    Queued,
    /// Is the position with this heap lost?
    Searching {
        heap: u8,
        root: NodeId,
    },
    Certifying(GoalKey),
}

impl Target {
    pub fn new(record: TargetRecord) -> std::result::Result<Self, String> {
        let rules = rules_of(record.rules).ok_or("no such rule set")?;
        let position = match record.spots as usize {
            0 => Position::parse_abstract(&record.position, rules)
                .map_err(|error| error.to_string())?,
            spots @ ..=MAX_SPOTS if record.position.is_empty() => Position::start(spots as u16),
            _ => return Err(format!("a target is a position, or 1 to {MAX_SPOTS} spots")),
        };
        if record.ask_nimber && !position.has_nimber(rules) {
            return Err(format!("{position} has no nimber under the rules {rules}"));
        }
        Ok(Self {
            record,
            rules,
            position,
            stage: Stage::Inactive,
            transient: None,
            failure: None,
            charged: false,
        })
    }

    pub fn root(&self) -> Option<NodeId> {
        match self.stage {
            Stage::Searching { root, .. } => Some(root),
            _ => None,
        }
    }

    /// What is claimed of it.
    pub fn claim(&self) -> Option<Claim> {
        Some(match (self.record.nimber, self.record.won?) {
            (Some(nimber), _) => Claim::Nimber(Nimber(nimber as u8)),
            (None, true) => Claim::Win,
            (None, false) => Claim::Loss,
        })
    }
}

/// A record keeps the spelling that its proof has, so it is found by its canonical one.
pub fn key_of(record: &TargetRecord) -> QuestionKey {
    let read = |rules| Position::parse_abstract(&record.position, rules).ok();
    let position = rules_of(record.rules).and_then(read);
    (
        record.rules,
        record.spots,
        position.map_or_else(
            || record.position.clone(),
            |read| read.canonical().to_string(),
        ),
        record.ask_nimber,
    )
}

impl Machine {
    pub(super) fn load_targets(&mut self) -> Result<()> {
        for (id, record) in self.store.targets()? {
            self.by_question.insert(key_of(&record), id);
            let unreadable = |why| sprouts_store::Error::Damaged(format!("target {id}: {why}"));
            self.targets
                .insert(id, Target::new(record).map_err(unreadable)?);
        }
        self.resume_targets();
        Ok(())
    }

    /// In a service, takes up every stored target that lacks its answer.
    pub(super) fn resume_targets(&mut self) {
        if !self.config.service {
            return;
        }
        let due = |target: &Target| {
            target.record.resume && target.failure.is_none() && !self.is_answered(target)
        };
        for id in self.targets_where(due) {
            self.activate(id);
        }
        self.active.sort_by_key(|id| self.targets[id].record.rank);
        self.push_frontiers();
    }

    pub(super) fn targets_where(&self, test: impl Fn(&Target) -> bool) -> Vec<u64> {
        self.targets
            .iter()
            .filter(|(_, target)| test(target))
            .map(|(&id, _)| id)
            .collect()
    }

    pub(super) fn target(&mut self, id: u64) -> &mut Target {
        self.targets
            .get_mut(&id)
            .expect("ids come from the table of targets")
    }

    pub(super) fn is_verified(&self, target: &Target) -> bool {
        target
            .record
            .fragment
            .is_some_and(|fragment| self.fragments.is_verified(fragment))
    }

    pub(super) fn is_answered(&self, target: &Target) -> bool {
        if target.record.verify {
            self.is_verified(target)
        } else {
            target.record.won.is_some()
        }
    }

    /// Puts a target at the end of the queue, unless it is in it.
    pub(super) fn activate(&mut self, id: u64) {
        let target = self.target(id);
        if target.stage == Stage::Inactive {
            (target.stage, target.failure) = (Stage::Queued, None);
            self.active.push(id);
        }
    }

    /// Lets go of a target's root or goal.
    pub(super) fn set_stage(&mut self, id: u64, stage: Stage) {
        if stage == Stage::Inactive {
            self.active.retain(|&other| other != id);
        }
        let rules = self.target(id).rules;
        match std::mem::replace(&mut self.target(id).stage, stage) {
            Stage::Searching { root, .. } => {
                self.graph(rules).unpin(root);
                self.drop_ladder(id);
            }
            Stage::Certifying(goal) => self.drop_goal(&goal, id),
            Stage::Inactive | Stage::Queued => {}
        }
    }

    pub(super) fn save_target(&mut self, id: u64) {
        let target = &self.targets[&id];
        if target.transient.is_none() {
            self.store.put_target(id, &target.record);
        }
    }

    pub(super) fn fail_target(&mut self, id: u64, why: String) {
        let Some(target) = self
            .targets
            .get_mut(&id)
            .filter(|target| target.stage != Stage::Inactive)
        else {
            return;
        };
        let message = format!("gave up on {} ({}): {why}", target.position, target.rules);
        target.failure = Some((why, self.now));
        self.set_stage(id, Stage::Inactive);
        self.alarm("target-failed", message);
    }

    pub(super) fn charge_target(&mut self, report: &Report) {
        let Some(Target {
            record, charged, ..
        }) = self.targets.get_mut(&report.target)
        else {
            return;
        };
        record.work = record.work.saturating_add(report.work);
        record.micros = record.micros.saturating_add(report.micros);
        if record.won.is_none() {
            record.search_micros = record.search_micros.saturating_add(report.micros);
        }
        *charged = true;
    }

    pub(super) fn save_costs(&mut self) {
        for id in self.targets_where(|target| target.charged) {
            self.target(id).charged = false;
            self.save_target(id);
        }
    }

    /// Moves every active target on as far as it can go.
    pub(super) fn advance_targets(&mut self) -> Result<()> {
        self.follow_graphs()?;
        let (mut index, mut searching) = (0, 0);
        while let Some(&id) = self.active.get(index) {
            if self.advance(id, searching < WINDOW.max(self.slots))? {
                continue;
            }
            searching += usize::from(self.targets[&id].root().is_some());
            index += 1;
        }
        self.follow_graphs()
    }

    fn follow_graphs(&mut self) -> Result<()> {
        self.graphs
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|rules| self.follow_graph(rules))
    }

    /// Takes one step, if it can.
    fn advance(&mut self, id: u64, may_search: bool) -> Result<bool> {
        let target = &self.targets[&id];
        match (&target.stage, target.claim()) {
            _ if self.is_answered(target) => self.finish_target(id),
            (Stage::Queued, None) if may_search => self.search_heap(id, 0)?,
            (&Stage::Searching { heap, root }, _) => {
                match self.graphs[&target.rules][root].outcome() {
                    Some(Outcome::Won) if target.record.ask_nimber && heap < u8::MAX => {
                        self.search_heap(id, heap + 1)?
                    }
                    Some(outcome) => self.claim_target(id, heap, outcome),
                    None => return Ok(false),
                }
            }
            (Stage::Queued, Some(claim))
                if target.record.fragment.is_none() && !self.awaits_smaller(target) =>
            {
                let goal = self.add_root_goal(
                    id,
                    Statement::new(target.rules, &target.position, claim),
                    claim,
                );
                self.set_stage(id, Stage::Certifying(goal));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// A start's proof often contains most of a smaller one's, which should be written only once.
    fn awaits_smaller(&self, target: &Target) -> bool {
        self.active.iter().map(|id| &self.targets[id]).any(|other| {
            let smaller = other.rules == target.rules
                && (1..target.record.spots).contains(&other.record.spots);
            smaller && matches!(other.stage, Stage::Certifying(_))
        })
    }

    fn search_heap(&mut self, id: u64, heap: u8) -> Result<()> {
        let Target {
            rules,
            ref position,
            ..
        } = self.targets[&id];
        let task = Task::root(rules, position, Nimber(heap));
        let root = self.graph(rules).pin(&task.0);
        self.set_stage(id, Stage::Searching { heap, root });
        self.follow_graph(rules)
    }

    fn claim_target(&mut self, id: u64, heap: u8, outcome: Outcome) {
        let Target {
            record,
            rules,
            position,
            ..
        } = self.target(id);
        let lost = outcome == Outcome::Lost;
        record.won = Some(!lost || heap > 0);
        record.nimber = (lost && position.has_nimber(*rules)).then_some(heap.into());
        self.set_stage(id, Stage::Queued);
        self.save_target(id);
    }

    fn finish_target(&mut self, id: u64) {
        let target = &self.targets[&id];
        if target.transient.is_none() {
            let (won, verified) = (target.record.won, self.is_verified(target));
            tracing::info!(position = %target.position, rules = %target.rules, won, verified, "solved");
        }
        self.set_stage(id, Stage::Inactive);
        self.push_frontiers();
    }

    /// Keeps a window of unanswered starts active in each open range.
    pub(super) fn push_frontiers(&mut self) {
        if !self.config.service {
            return;
        }
        for range in self.store.meta.onward.clone() {
            let mut open = 0;
            for spots in range.spots..=MAX_SPOTS as u32 {
                let record = TargetRecord {
                    spots,
                    ..range.clone()
                };
                let known = self
                    .by_question
                    .get(&key_of(&record))
                    .map(|id| &self.targets[id]);
                if known.is_some_and(|target| target.record.cancelled || target.failure.is_some()) {
                    continue;
                }
                let id = self.ask(record, false).ok();
                open +=
                    usize::from(id.is_some_and(|id| self.targets[&id].stage != Stage::Inactive));
                if open == WINDOW {
                    break;
                }
            }
        }
    }

    /// Drops transient targets that nobody waits for, and retries failed ones.
    pub(super) fn tend_targets(&mut self) {
        let now = self.now;
        for id in self.targets_where(|target| {
            target
                .transient
                .is_some_and(|asked| asked + TRANSIENT_LIFE < now)
        }) {
            self.set_stage(id, Stage::Inactive);
            self.targets
                .remove(&id)
                .map(|target| self.by_question.remove(&key_of(&target.record)));
        }
        let failed_long_ago = |target: &Target| {
            target
                .failure
                .as_ref()
                .is_some_and(|(_, at)| *at + RETRY_FAILED < now)
        };
        for id in self.targets_where(|target| target.record.resume && failed_long_ago(target)) {
            self.activate(id);
        }
    }
}
