//! One question, and how far its answer has got.

use std::time::Duration;

use sprouts_game::{MAX_SPOTS, Nimber, Position, Rules, Surface};
use sprouts_proto::Question;
use sprouts_search::{Claim, Goal, Numbers, Task};
use sprouts_store::TargetRecord;

use super::forecast::Forecast;
use crate::proofs::Graph;

/// No cost from elsewhere is taken to be more, so that sums of costs do not overflow.
const MOST_SPENT: u64 = 1 << 56;

/// What a question is about, however it is spelt: the rules, and the spots or else the position.
pub type Topic = (Rules, u32, String);

pub struct Target {
    pub record: TargetRecord,
    /// The rules that it is searched and proved under, which name no one surface.
    pub rules: Rules,
    pub position: Position,
    pub topic: Topic,
    pub stage: Stage,
    /// When it was last asked for, if it is not to be stored.
    pub transient: Option<Duration>,
    /// Why work on it ended without an answer, and when.
    pub failure: Option<(String, Duration)>,
    /// How many attempts at its present stage have failed in a row.
    pub failures: u32,
    pub forecast: Forecast,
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
        task: Task,
        numbers: Option<Numbers>,
    },
    /// Its claim has no fragment yet.
    Proving {
        is_leased: bool,
        /// How many jobs it has had.
        rounds: u32,
    },
}

impl Target {
    pub fn new(record: TargetRecord) -> Result<Self, String> {
        let rules = Rules::from_code(record.rules).ok_or("no such rule set")?;
        let position = match record.spots as usize {
            0 => Position::parse_abstract(&record.position, rules)
                .map_err(|error| error.to_string())?,
            _ if rules.surface == Surface::Any => {
                return Err("a game starts on one surface, such as torus, and not on `any`".into());
            }
            spots @ ..=MAX_SPOTS if record.position.is_empty() => rules.start(spots as u16),
            _ => return Err(format!("a target is a position, or 1 to {MAX_SPOTS} spots")),
        };
        if record.ask_nimber && !position.has_nimber(rules) {
            return Err(format!("{position} has no nimber under the rules {rules}"));
        }
        let spelling = (record.spots == 0).then(|| position.canonical().to_string());
        Ok(Self {
            topic: (rules, record.spots, spelling.unwrap_or_default()),
            record,
            rules: rules.shared(),
            position,
            stage: Stage::Inactive,
            transient: None,
            failure: None,
            failures: 0,
            forecast: Forecast::default(),
        })
    }

    /// Allows for a search that was begun elsewhere. Hearing of it twice changes nothing.
    pub fn raise_costs(&mut self, work: u64, micros: u64) {
        let record = &mut self.record;
        if micros > record.micros {
            // Its pace would seem to leap.
            self.forecast = Forecast::default();
        }
        record.work = record.work.max(work);
        record.micros = record.micros.max(micros);
        record.search_micros = record.search_micros.max(micros);
    }

    pub fn is_active(&self) -> bool {
        self.stage != Stage::Inactive
    }

    /// Whether work on it goes on, or may be taken up again: after a failure, or from a progress file.
    pub fn is_wanted(&self, graph: &Graph) -> bool {
        let is_shelved = || !self.record.cancelled && !self.is_verified(graph);
        self.is_active() || (self.transient.is_none() && is_shelved())
    }

    pub fn is_verified(&self, graph: &Graph) -> bool {
        self.record.fragment.is_some_and(|id| graph.is_verified(id))
    }

    pub fn is_answered(&self, graph: &Graph) -> bool {
        match self.record.verify {
            true => self.is_verified(graph),
            false => self.record.won.is_some(),
        }
    }

    /// Whether its proof is being written.
    pub fn is_unsettled(&self, graph: &Graph) -> bool {
        self.awaited(graph).is_some() || matches!(self.stage, Stage::Proving { .. })
    }

    /// The last fragment of its proof, while that waits for wants.
    pub fn awaited(&self, graph: &Graph) -> Option<u64> {
        self.record.fragment.filter(|&id| !graph.is_settled(id))
    }

    /// What is being searched for it.
    pub fn task(&self) -> Option<&Task> {
        match &self.stage {
            Stage::Searching { task, .. } => Some(task),
            _ => None,
        }
    }

    /// The least that its nimber can be, once it is known to be won and until the nimber is found.
    pub fn least_nimber(&self) -> Option<u8> {
        match self.stage {
            Stage::Searching { heap, .. } => Some(heap).filter(|&heap| heap > 0),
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

    pub fn goal(&self) -> Option<Goal> {
        Some(Goal::claim(&self.position, self.claim()?))
    }

    pub fn search(&mut self, heap: u8) {
        self.failures = 0;
        self.stage = Stage::Searching {
            heap,
            task: Task::root(self.rules, &self.position, Nimber(heap)),
            numbers: None,
        };
    }

    /// Takes the outcome of its task, which is a claim or else leads to the next heap.
    pub fn decide(&mut self, is_lost: bool) {
        let Stage::Searching { heap, .. } = self.stage else {
            return;
        };
        // Some heap is lost, so after the last one a verdict must have been false, and it starts again.
        if !is_lost && self.record.ask_nimber {
            return self.search(heap.wrapping_add(1));
        }
        self.record.won = Some(!is_lost || heap > 0);
        let has_nimber = is_lost && self.position.has_nimber(self.rules);
        self.record.nimber = has_nimber.then_some(heap.into());
        (self.stage, self.failures) = (Stage::Queued, 0);
    }
}

pub fn record_of(question: &Question) -> TargetRecord {
    let spent = question.spent.unwrap_or_default();
    TargetRecord {
        work: spent.work.min(MOST_SPENT),
        micros: spent.cpu_micros.min(MOST_SPENT),
        rules: question.rules,
        spots: question.spots,
        position: question.position.clone(),
        ask_nimber: question.nimber,
        ..TargetRecord::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_about_a_nimber_is_never_answered_without_one() {
        let question = Question {
            rules: Rules::NORMAL.to_byte().into(),
            spots: 4,
            nimber: true,
            ..Question::default()
        };
        let mut target = Target::new(record_of(&question)).unwrap();
        target.search(0);
        (0..257).for_each(|_| target.decide(false));
        assert_eq!(target.claim(), None);
        target.decide(true);
        assert_eq!(target.claim(), Some(Claim::Nimber(Nimber(1))));
    }
}
