//! What a worker has been asked to do, and which of its threads does what.
//!
//! Jobs come first, and any thread takes one. The other threads search the agenda.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Condvar, Mutex};
use sprouts_proto::{Explore, Job, Search};

/// What a thread does next.
pub enum Errand {
    Job(Job),
    /// With the number of the agenda that it came from.
    Search(Search, u64),
    Explore(Explore),
    /// Let go of tables that have been flushed.
    Forget,
}

pub struct Desk {
    state: Mutex<State>,
    changed: Condvar,
    /// For each thread, whether it should end its errand. Read at each pulse of the search.
    stops: Box<[AtomicBool]>,
}

#[derive(Default)]
struct State {
    threads: Vec<Thread>,
    jobs: VecDeque<Job>,
    explores: VecDeque<Explore>,
    agenda: Vec<Search>,
    agendas: u64,
    /// Rule sets whose work has to wait for stored facts.
    cold: BTreeSet<u32>,
    closed: bool,
}

#[derive(Clone, Default)]
struct Thread {
    doing: Doing,
    must_forget: bool,
}

#[derive(Clone, Default, PartialEq)]
enum Doing {
    #[default]
    Nothing,
    /// A lease, or 0 for an errand that has none.
    Job(u64),
    /// A target and its task.
    Search(u64, Vec<u8>),
    /// It has been told to end a search, and will then take whatever waits.
    Leaving,
}

impl Doing {
    fn is(&self, search: &Search) -> bool {
        matches!(self, Self::Search(target, task) if *target == search.target && *task == search.task)
    }
}

impl Desk {
    pub fn new(threads: usize) -> Self {
        Self {
            state: Mutex::new(State {
                threads: vec![Thread::default(); threads],
                ..State::default()
            }),
            changed: Condvar::new(),
            stops: (0..threads).map(|_| AtomicBool::new(false)).collect(),
        }
    }

    pub fn add_job(&self, job: Job) {
        self.change(|state| state.jobs.push_back(job));
    }

    pub fn add_explore(&self, explore: Explore) {
        self.change(|state| state.explores.push_back(explore));
    }

    pub fn set_agenda(&self, agenda: Vec<Search>) {
        self.change(|state| (state.agenda, state.agendas) = (agenda, state.agendas + 1));
    }

    /// Takes a search that has ended off the agenda, unless a later one asks for it again.
    pub fn end_search(&self, search: &Search, agenda: u64) {
        self.change(|state| {
            if state.agendas == agenda {
                state.agenda.retain(|other| other != search);
            }
        });
    }

    /// Ends one job, or with `None` all of them.
    pub fn cancel(&self, lease: Option<u64>) {
        let is_meant = |other: u64| lease.is_none_or(|lease| lease == other);
        self.change(|state| {
            state.jobs.retain(|job| !is_meant(job.lease));
            for (thread, stop) in state.threads.iter().zip(&self.stops) {
                if matches!(thread.doing, Doing::Job(other) if is_meant(other)) {
                    stop.store(true, Ordering::Relaxed);
                }
            }
        });
    }

    /// Has every search begin again, and so take up new settings.
    pub fn restart_searches(&self) {
        self.change(|state| self.end_searches(state, usize::MAX, |_| true));
    }

    /// Notes that there are new tables, whose rule sets are all cold.
    pub fn forget(&self, rule_sets: &[u32]) {
        self.change(|state| {
            state.cold = rule_sets.iter().copied().collect();
            (state.threads.iter_mut()).for_each(|thread| thread.must_forget = true);
            self.end_searches(state, usize::MAX, |_| true);
        });
    }

    /// Lets work under these rules start.
    pub fn warm(&self, rules: u32) {
        self.change(|state| _ = state.cold.remove(&rules));
    }

    /// Ends every errand, and gives no more.
    pub fn close(&self) {
        self.change(|state| state.closed = true);
        self.set_agenda(Vec::new());
        self.cancel(None);
    }

    /// A thread's next errand, if there is one now.
    pub fn take(&self, thread: usize) -> Option<Errand> {
        let state = &mut *self.state.lock();
        let (errand, doing) = if std::mem::take(&mut state.threads[thread].must_forget) {
            (Errand::Forget, Doing::Leaving)
        } else if let Some(explore) = state.explores.pop_front() {
            (Errand::Explore(explore), Doing::Job(0))
        } else if let Some(job) = state.next_job().and_then(|at| state.jobs.remove(at)) {
            let doing = Doing::Job(job.lease);
            (Errand::Job(job), doing)
        } else {
            let search = state.next_search()?.clone();
            let doing = Doing::Search(search.target, search.task.clone());
            (Errand::Search(search, state.agendas), doing)
        };
        state.threads[thread].doing = doing;
        self.stops[thread].store(state.closed, Ordering::Relaxed);
        Some(errand)
    }

    pub fn finished(&self, thread: usize) {
        self.state.lock().threads[thread].doing = Doing::Nothing;
    }

    #[inline]
    pub fn must_stop(&self, thread: usize) -> bool {
        self.stops[thread].load(Ordering::Relaxed)
    }

    /// Waits for an errand. Returns false once the desk is closed.
    pub fn wait(&self, thread: usize) -> bool {
        let mut state = self.state.lock();
        let is_idle = |state: &mut State| !state.closed && !state.has_errand(thread);
        self.changed.wait_while(&mut state, is_idle);
        !state.closed
    }

    pub fn has_errand(&self, thread: usize) -> bool {
        let state = self.state.lock();
        !state.closed && state.has_errand(thread)
    }

    pub fn is_busy(&self) -> bool {
        let state = self.state.lock();
        let is_at_work = |thread: &Thread| thread.doing != Doing::Nothing;
        state.threads.iter().any(is_at_work) || !state.jobs.is_empty() || !state.agenda.is_empty()
    }

    /// Makes a change, and then frees threads from searches that are over, have too many, or must
    /// give way to jobs.
    fn change(&self, change: impl FnOnce(&mut State)) {
        let state = &mut *self.state.lock();
        change(state);
        let agenda = std::mem::take(&mut state.agenda);
        self.end_searches(state, usize::MAX, |doing| {
            !agenda.iter().any(|search| doing.is(search))
        });
        for search in &agenda {
            let excess = state
                .threads_on(search)
                .saturating_sub(search.threads as usize);
            self.end_searches(state, excess, |doing| doing.is(search));
        }
        state.agenda = agenda;
        let is_free = |thread: &&Thread| matches!(thread.doing, Doing::Nothing | Doing::Leaving);
        let ready = state
            .jobs
            .iter()
            .filter(|job| !state.cold.contains(&job.rules));
        let waiting = ready.count() + state.explores.len();
        let needed = waiting.saturating_sub(state.threads.iter().filter(is_free).count());
        self.end_searches(state, needed, |_| true);
        self.changed.notify_all();
    }

    fn end_searches(&self, state: &mut State, most: usize, is_meant: impl Fn(&Doing) -> bool) {
        let threads = state.threads.iter_mut().zip(&self.stops).rev();
        let meant = threads.filter(|(thread, _)| {
            matches!(thread.doing, Doing::Search(..)) && is_meant(&thread.doing)
        });
        for (thread, stop) in meant.take(most) {
            thread.doing = Doing::Leaving;
            stop.store(true, Ordering::Relaxed);
        }
    }
}

impl State {
    fn threads_on(&self, search: &Search) -> usize {
        let threads = self.threads.iter();
        threads.filter(|thread| thread.doing.is(search)).count()
    }

    fn next_job(&self) -> Option<usize> {
        self.jobs
            .iter()
            .position(|job| !self.cold.contains(&job.rules))
    }

    fn next_search(&self) -> Option<&Search> {
        self.agenda.iter().find(|search| {
            !self.cold.contains(&search.rules) && self.threads_on(search) < search.threads as usize
        })
    }

    fn has_errand(&self, thread: usize) -> bool {
        self.threads[thread].must_forget
            || !self.explores.is_empty()
            || self.next_job().is_some()
            || self.next_search().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn search(target: u64, threads: u32) -> Search {
        Search {
            target,
            threads,
            ..Search::default()
        }
    }

    fn stopped(desk: &Desk) -> Vec<usize> {
        (0..3).filter(|&thread| desk.must_stop(thread)).collect()
    }

    fn searching_desk() -> Desk {
        let desk = Desk::new(3);
        desk.set_agenda(vec![search(1, 3)]);
        (0..3).for_each(|thread| assert!(desk.take(thread).is_some()));
        desk
    }

    #[test]
    fn a_job_takes_one_thread_from_the_search_and_gives_it_back() {
        let desk = searching_desk();
        desk.add_job(Job::default());
        desk.warm(0);
        assert_eq!(stopped(&desk), [2]);
        desk.finished(2);
        assert!(matches!(desk.take(2), Some(Errand::Job(_))));
        desk.finished(2);
        assert!(matches!(desk.take(2), Some(Errand::Search(..))));
    }

    #[test]
    fn a_new_agenda_moves_only_the_threads_that_it_must() {
        let desk = searching_desk();
        desk.set_agenda(vec![search(1, 2), search(2, 1)]);
        assert_eq!(stopped(&desk), [2]);
        desk.finished(2);
        assert!(matches!(desk.take(2), Some(Errand::Search(search, _)) if search.target == 2));
    }
}
