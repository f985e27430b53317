//! One thread of a worker: it runs one errand at a time.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use sprouts_proto::ending::Result as Said;
use sprouts_proto::{Explore, Explored, Job, Up, job};
use sprouts_search::{Searcher, Solver, Task};

use crate::audit::audit;
use crate::check::Checker;
use crate::clock::Clock;
use crate::desk::Errand;
use crate::jobs::{self, Failure};
use crate::stint::{Account, Common, Stint};
use crate::wire::rules_of;

/// One thread's state. The thread needs the search's stack.
pub struct Slot {
    common: Arc<Common>,
    index: usize,
    /// By rules.
    searchers: BTreeMap<u32, (Solver, Searcher)>,
    checker: Checker,
}

type Solving = Result<Solver, String>;

impl Slot {
    pub(crate) fn new(common: Arc<Common>, index: usize) -> Self {
        Self {
            common,
            index,
            searchers: BTreeMap::new(),
            checker: Checker::default(),
        }
    }

    /// Runs its next errand, if it has one.
    pub fn step(&mut self, clock: &dyn Clock) {
        let common = self.common.clone();
        match common.desk.take(self.index) {
            Some(Errand::Job(mut job)) => {
                let (kind, purpose) = (job.kind.take(), (job.rules, job.lease, job.target));
                self.run(purpose, clock, |slot, solver, stint| {
                    let kind =
                        kind.ok_or("this worker does not know the kind of job".to_owned())?;
                    slot.do_job(&job, kind, solver, stint).map(Some)
                });
            }
            Some(Errand::Search(search, agenda)) => {
                let has_ended = self.run(
                    (search.rules, 0, search.target),
                    clock,
                    |slot, solver, stint| {
                        jobs::search(slot.searcher(search.rules, solver?), &search.task, stint)
                    },
                );
                if has_ended {
                    common.desk.end_search(&search, agenda);
                }
            }
            Some(Errand::Explore(explore)) => self.explore(explore),
            Some(Errand::Forget) => self.searchers.clear(),
            None => {}
        }
        common.desk.finished(self.index);
    }

    /// Runs and reports an errand. Returns whether it had a result.
    fn run(
        &mut self,
        (rules, lease, target): (u32, u64, u64),
        clock: &dyn Clock,
        errand: impl FnOnce(&mut Self, Solving, &mut Stint) -> Result<Option<Said>, Failure>,
    ) -> bool {
        let common = self.common.clone();
        let (stamp, solver) = {
            let solvers = common.solvers.lock();
            (solvers.stamp, solvers.get(rules))
        };
        let account = Account {
            stamp,
            rules,
            lease,
            target,
        };
        let mut stint = Stint::new(&common, clock, self.index, account);
        let result = catch_unwind(AssertUnwindSafe(|| errand(self, solver, &mut stint)));
        let said = match result {
            Ok(Ok(said)) => said,
            Ok(Err(Failure::Here(why))) => Some(Said::Failed(why)),
            Ok(Err(Failure::Anywhere(why))) => Some(Said::Impossible(why)),
            Err(_) => {
                *self = Self::new(common.clone(), self.index);
                Some(Said::Failed("the job panicked".into()))
            }
        };
        let has_result = said.is_some();
        stint.end(said);
        has_result
    }

    fn do_job(
        &mut self,
        &Job { rules, .. }: &Job,
        kind: job::Kind,
        solver: Solving,
        stint: &mut Stint,
    ) -> Result<Said, Failure> {
        match kind {
            job::Kind::Rungs(rungs) => Ok(jobs::climb(self.searcher(rules, solver?), rungs, stint)),
            job::Kind::Certify(job) => jobs::certify(self.searcher(rules, solver?), job, stint),
            job::Kind::Check(check) => jobs::check(&mut self.checker, rules, &check, stint),
            job::Kind::Audit(job) => {
                let searcher = self.searcher(rules, solver?);
                Ok(audit(searcher, rules_of(rules)?, &job, stint))
            }
        }
    }

    fn explore(&mut self, Explore { id, rules, task }: Explore) {
        let solver = self.common.solvers.lock().get(rules).ok();
        let explore = |solver| jobs::explore(self.searcher(rules, solver), &Task(task)).ok();
        let views = solver.and_then(explore).unwrap_or_default();
        let outbox = self.common.outbox.lock();
        outbox.send(Up::Explored(Explored { id, views }));
    }

    fn searcher(&mut self, rules: u32, solver: Solver) -> &mut Searcher {
        self.searchers
            .retain(|&other, (old, _)| other != rules || old.is(&solver));
        let entry = self.searchers.entry(rules);
        let (_, searcher) = entry.or_insert_with(|| (solver.clone(), solver.searcher()));
        searcher.set_sharing(self.common.progress.lock().sharing());
        searcher
    }
}
