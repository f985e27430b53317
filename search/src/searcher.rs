//! One thread's way in to the search, whatever the rules.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sprouts_game::{Outcome, Position, Rules};

use crate::accounts::Accounts;
use crate::codec::with_game;
use crate::couple::{Couple, Couples};
use crate::dfpn::{Dfpn, Report, Watch};
use crate::facts::Knowledge;
use crate::game::{Game, WithGame};
use crate::guide::Guide;
use crate::key::{BadKey, hash_key, key_words};
use crate::news::Sharing;
use crate::numbers::{Limits, Numbers};
use crate::proof::{self, Assignment, CERTIFICATE_END, Certified, Claim, Goal, certificate_header};
use crate::shared::Shared;
use crate::task::Task;

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// The task is settled.
    Solved(Outcome),
    /// A limit was reached, or the caller stopped it.
    Open(Numbers),
}

impl From<Numbers> for Answer {
    fn from(numbers: Numbers) -> Self {
        numbers.outcome().map_or(Self::Open(numbers), Self::Solved)
    }
}

/// How a task stands, as far as that can be seen without a search.
#[derive(Clone, Debug)]
pub struct View {
    /// The task.
    pub task: Task,
    /// Its outcome or its numbers.
    pub answer: Answer,
    /// The work that has gone into it, or in a sum into the land that is searched first.
    pub work: u64,
    /// Whether any thread is there now.
    pub is_running: bool,
}

/// A whole certificate, and how much of a search it holds.
#[derive(Clone, Debug)]
pub struct Certificate {
    /// From its header to its end.
    pub text: String,
    /// How many nimbers it proves.
    pub nimbers: usize,
    /// How many children they rest on.
    pub children: u64,
}

/// One thread of a [`Solver`](crate::Solver).
pub struct Searcher {
    search: Box<dyn AnySearch>,
    shared: Arc<Shared>,
    guide: Guide,
}

impl Searcher {
    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        let guide = shared.guide.lock().clone();
        let search = with_game(shared.rules, NewSearch(shared.clone(), &guide));
        Self {
            search: search.expect("a solver exists only for rules that have a game"),
            shared,
            guide,
        }
    }

    /// A searcher for another solver under the same rules and model, which keeps this one's game with
    /// all that it has worked out.
    pub(crate) fn moved_to(self, shared: Arc<Shared>) -> Self {
        let guide = shared.guide.lock().clone();
        Self {
            search: self.search.moved_to(shared.clone(), &guide),
            shared,
            guide,
        }
    }

    /// Sets what its pulses tell. At first they tell nothing.
    pub fn set_sharing(&mut self, sharing: Sharing) {
        self.search.set_sharing(sharing);
    }

    /// The children that this searcher has made in all.
    pub fn work(&self) -> u64 {
        self.accounts().children
    }

    /// Where its work has gone.
    pub fn accounts(&self) -> Accounts {
        self.search.accounts()
    }

    /// The weights of the move order that it learns as it searches, if it learns one.
    pub(crate) fn habits(&mut self) -> &mut [f32] {
        self.search.habits()
    }

    /// Searches a task, with whoever else does, until it is solved, a limit is reached, or `report`
    /// breaks. That is called about every half millisecond, and once more at the end.
    pub fn search(
        &mut self,
        task: &Task,
        limits: Limits,
        report: Report,
    ) -> Result<Answer, BadKey> {
        let mut root = self.accept(task)?;
        let limit = Numbers {
            proof: limits.proof,
            disproof: limits.disproof,
        };
        let search = |search: &mut dyn AnySearch, watch: &mut Watch| {
            search.take_part(watch, &mut root, limit).into()
        };
        self.watched(limits.work, report, search)
    }

    /// How a task stands.
    pub fn view(&mut self, task: &Task) -> Result<View, BadKey> {
        let couples = self.accept(task)?;
        Ok(self.search.view(couples))
    }

    /// How the open parts of a task stand: a land's options, or the lands of a sum.
    pub fn view_parts(&mut self, task: &Task) -> Result<Vec<View>, BadKey> {
        let couples = self.accept(task)?;
        let parts = self.search.parts(couples).into_iter();
        Ok(parts.map(|part| self.search.view(part)).collect())
    }

    /// Proves goals, searching again where the tables fall short.
    pub fn certify(&mut self, job: &Assignment, report: Report) -> Result<Certified, BadKey> {
        self.take_up_guide();
        self.watched(u64::MAX, report, |search, watch| search.certify(watch, job))?
    }

    /// Proves a claim in fragments of about `work` children each, unless it is false or `report` breaks.
    /// The solver must hold nothing as proved yet, and afterwards holds this certificate's facts so.
    pub fn certificate(
        &mut self,
        position: &Position,
        claim: Claim,
        work: u64,
        report: Report,
    ) -> Result<Option<Certificate>, BadKey> {
        let job = Assignment {
            goals: vec![Goal::claim(position, claim)],
            floor: 0,
            work,
        };
        let mut whole = Certificate {
            text: certificate_header(self.shared.rules, position, claim),
            nimbers: 0,
            children: 0,
        };
        loop {
            let mut is_stopped = false;
            let certified = self.certify(&job, &mut |pulse| {
                let flow = report(pulse);
                is_stopped |= flow.is_break();
                flow
            })?;
            let Some(fragment) = certified.fragment.filter(|_| !is_stopped) else {
                return Ok(None);
            };
            whole.text += &fragment.text;
            whole.nimbers += fragment.proves.len();
            whole.children += fragment.children;
            for fact in fragment.proves {
                let key = key_words(&fact.key)?;
                let proved = Knowledge::solved(fact.nimber.0, fact.cost, true);
                if self.shared.facts.add(&key, hash_key(&key), proved).is_err() {
                    return Ok(None);
                }
            }
            if certified.done == 1 {
                whole.text += CERTIFICATE_END;
                return Ok(Some(whole));
            }
        }
    }

    fn accept(&mut self, task: &Task) -> Result<Couples, BadKey> {
        self.take_up_guide();
        let couples = task.decode()?;
        let is_valid = self.search.accepts(&couples);
        is_valid.then_some(couples).ok_or(BadKey::Malformed)
    }

    fn take_up_guide(&mut self) {
        let guide = self.shared.guide.lock().clone();
        if !guide.is(&self.guide) {
            self.search.set_guide(&guide);
            self.guide = guide;
        }
    }

    fn watched<T>(
        &mut self,
        work: u64,
        report: Report,
        job: impl FnOnce(&mut dyn AnySearch, &mut Watch) -> T,
    ) -> Result<T, BadKey> {
        let mut watch = Watch::new(self.work(), work, report);
        let output = job(&mut *self.search, &mut watch);
        self.search.pulse(&mut watch);
        watch.error.map_or(Ok(output), Err)
    }
}

struct NewSearch<'a>(Arc<Shared>, &'a Guide);

impl WithGame for NewSearch<'_> {
    type Output = Box<dyn AnySearch>;

    fn run<G: Game>(self, rules: Rules) -> Self::Output {
        Box::new(Dfpn::new(
            G::new(rules, self.1),
            self.1.tuning(rules),
            self.0,
        ))
    }
}

/// A [`Dfpn`] of any game.
trait AnySearch: Send {
    fn accepts(&mut self, couples: &Couples) -> bool;
    fn take_part(&mut self, watch: &mut Watch, root: &mut Couples, limit: Numbers) -> Numbers;
    fn certify(&mut self, watch: &mut Watch, job: &Assignment) -> Result<Certified, BadKey>;
    fn pulse(&mut self, watch: &mut Watch);
    fn view(&mut self, couples: Couples) -> View;
    fn parts(&mut self, couples: Couples) -> Vec<Couples>;
    fn moved_to(self: Box<Self>, shared: Arc<Shared>, guide: &Guide) -> Box<dyn AnySearch>;
    fn accounts(&self) -> Accounts;
    fn habits(&mut self) -> &mut [f32];
    fn set_sharing(&mut self, sharing: Sharing);
    fn set_guide(&mut self, guide: &Guide);
}

impl<G: Game> AnySearch for Dfpn<G> {
    fn accepts(&mut self, couples: &Couples) -> bool {
        let fits = |couple: &Couple| {
            !G::OUTCOME_ONLY || couple.is_empty() || (couple.single().is_some() && couple.heap == 0)
        };
        let game = &mut self.judge.game;
        (G::PAIRED || couples.second.is_none())
            && (couples.couples())
                .all(|couple| fits(couple) && couple.keys().all(|key| game.unpack(key).is_some()))
    }

    fn take_part(&mut self, watch: &mut Watch, root: &mut Couples, limit: Numbers) -> Numbers {
        Dfpn::take_part(self, watch, root, limit)
    }

    fn certify(&mut self, watch: &mut Watch, job: &Assignment) -> Result<Certified, BadKey> {
        proof::certify(self, watch, job)
    }

    fn pulse(&mut self, watch: &mut Watch) {
        Dfpn::pulse(self, watch);
    }

    fn view(&mut self, mut couples: Couples) -> View {
        let (task, shared) = (Task::encode(&couples), self.judge.shared.clone());
        let outcome = couples.refold(&shared.facts);
        let first = self
            .judge
            .first_node(&couples)
            .filter(|_| outcome.is_none());
        let standing = first.map(|id| shared.open.standing(id)).unwrap_or_default();
        let is_remote = first.is_some_and(|id| shared.census.lock().contains_key(&id.short()));
        View {
            task,
            answer: outcome.map_or_else(
                || Answer::Open(self.judge.numbers_of_option(&couples)),
                Answer::Solved,
            ),
            work: standing.work,
            is_running: standing.inside > 0 || is_remote,
        }
    }

    fn parts(&mut self, mut couples: Couples) -> Vec<Couples> {
        if couples.refold(&self.judge.shared.facts).is_some() {
            return Vec::new();
        }
        if couples.second.is_some() {
            return couples.couples().cloned().map(Couples::from).collect();
        }
        let Some(key) = couples.first.single() else {
            let lands = couples.first.keys();
            return lands.map(|key| self.judge.next_try(key).into()).collect();
        };
        let couple = (key, hash_key(key), couples.first.heap);
        let Ok(mut node) = self.expander.expand(&mut self.judge, couple) else {
            return Vec::new();
        };
        // A long search makes the moves that scored low, and then those that seemed needless.
        for _ in 0..2 {
            _ = self.expander.widen(&mut self.judge, &mut node);
        }
        // Many of those repeat an earlier option.
        let mut seen = FxHashSet::default();
        let options = node.edges.drain(..).map(|edge| edge.option);
        options.filter(|it| seen.insert(it.clone())).collect()
    }

    fn moved_to(self: Box<Self>, shared: Arc<Shared>, guide: &Guide) -> Box<dyn AnySearch> {
        let tuning = guide.tuning(shared.rules);
        Box::new(Dfpn::new(self.judge.game, tuning, shared))
    }

    fn accounts(&self) -> Accounts {
        self.expander.accounts
    }

    fn habits(&mut self) -> &mut [f32] {
        self.judge.game.habits()
    }

    fn set_sharing(&mut self, sharing: Sharing) {
        Dfpn::set_sharing(self, sharing);
    }

    fn set_guide(&mut self, guide: &Guide) {
        let rules = self.judge.shared.rules;
        self.replace_game(G::new(rules, guide), guide.tuning(rules));
    }
}
