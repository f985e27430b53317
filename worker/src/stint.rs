//! A running errand's line to the outside: progress goes out, and the word to stop comes in.

use std::ops::ControlFlow;
use std::time::Duration;

use parking_lot::Mutex;
use sprouts_proto::{Effort, Ending, ending};
use sprouts_search::{News, Pulse};

use crate::clock::Clock;
use crate::desk::Desk;
use crate::outbox::Outbox;
use crate::progress::Progress;
use crate::solvers::Solvers;

/// How long a search goes on with no coordinator to hear of it.
const SEARCH_ALONE: Duration = Duration::from_secs(10);

/// What a worker's threads have in common. Locks are taken in the order of the fields.
pub struct Common {
    pub desk: Desk,
    pub solvers: Mutex<Solvers>,
    pub progress: Mutex<Progress>,
    pub outbox: Mutex<Outbox>,
}

/// What an errand is for.
#[derive(Clone, Copy)]
pub struct Account {
    pub stamp: u64,
    pub rules: u32,
    /// 0 for a search.
    pub lease: u64,
    pub target: u64,
}

pub struct Stint<'a> {
    common: &'a Common,
    clock: &'a dyn Clock,
    thread: usize,
    account: Account,
    /// The thread's CPU time when it was last counted.
    cpu: Duration,
    /// When a report was last seen to have somewhere to go.
    connected_at: Duration,
    /// The errand's work so far.
    pub work: u64,
}

impl<'a> Stint<'a> {
    pub fn new(common: &'a Common, clock: &'a dyn Clock, thread: usize, account: Account) -> Self {
        Self {
            common,
            clock,
            thread,
            account,
            cpu: clock.cpu(),
            connected_at: clock.now(),
            work: 0,
        }
    }

    pub fn must_stop(&self) -> bool {
        self.common.desk.must_stop(self.thread)
    }

    /// Takes a pulse of the search. Breaks if the errand should stop.
    pub fn pulse(&mut self, pulse: Pulse) -> ControlFlow<()> {
        self.work += pulse.work;
        self.clock.worked(pulse.work, pulse.looks);
        let (now, effort) = (self.clock.now(), self.effort(&pulse));
        let mut progress = self.common.progress.lock();
        progress.add_effort(effort);
        progress.set_path(self.thread, pulse.path);
        if progress.is_current(self.account.stamp) {
            progress.add_news(self.account.rules, &pulse.news);
        }
        let mut outbox = self.common.outbox.lock();
        if progress.is_due(now) {
            outbox.report(progress.take(now, None));
        }
        if outbox.is_connected() {
            self.connected_at = now;
        }
        drop((progress, outbox));
        if now > self.connected_at + SEARCH_ALONE {
            self.common.desk.set_agenda(Vec::new());
        }
        match self.must_stop() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    /// Notes the work so far of an errand that does not search.
    pub fn reached(&mut self, work: u64) -> ControlFlow<()> {
        self.pulse(Pulse {
            work: work.saturating_sub(self.work),
            looks: 0,
            numbers: None,
            known_work: 0,
            news: News::default(),
            path: Vec::new(),
        })
    }

    fn effort(&mut self, pulse: &Pulse) -> Effort {
        let cpu_micros = self.clock.cpu().saturating_sub(self.cpu).as_micros() as u64;
        self.cpu += Duration::from_micros(cpu_micros);
        let Account { lease, target, .. } = self.account;
        let numbers = pulse.numbers.filter(|_| lease == 0);
        Effort {
            lease,
            target,
            work: pulse.work,
            cpu_micros,
            proof: numbers.map_or(0.0, |numbers| numbers.proof),
            disproof: numbers.map_or(0.0, |numbers| numbers.disproof),
            known_work: numbers.map_or(0, |_| pulse.known_work),
        }
    }

    /// Reports a result at once. Progress alone may wait, unless this thread has nothing more to do.
    pub fn end(mut self, result: Option<ending::Result>) {
        _ = self.reached(0);
        let is_idle = !self.common.desk.has_errand(self.thread);
        let mut progress = self.common.progress.lock();
        let result = result.filter(|_| progress.is_current(self.account.stamp));
        let ending = result.map(|result| Ending {
            lease: self.account.lease,
            target: self.account.target,
            rules: self.account.rules,
            result: Some(result),
        });
        if ending.is_some() || (is_idle && !progress.is_empty()) {
            let report = progress.take(self.clock.now(), ending);
            self.common.outbox.lock().report(report);
        }
    }
}
