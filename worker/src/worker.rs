//! A worker, and what it does with the coordinator's messages.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use sprouts_proto::{
    Bulletin, Down, Ending, Hello, Model, News, Nothing, PROTOCOL, Page, Report, Tables, Up, ending,
};
use sprouts_search::{Config, Guide, KEY_VERSION, STACK_BYTES};

use crate::clock::WallClock;
use crate::desk::Desk;
use crate::outbox::Link;
use crate::progress::Progress;
use crate::slot::Slot;
use crate::solvers::Solvers;
use crate::stint::Common;
use crate::wire;

/// What a worker is made with.
pub struct Options {
    /// The source of its claims.
    pub name: String,
    /// Tells this process from others of the same name.
    pub instance: u64,
    /// How many threads it has.
    pub threads: usize,
    /// Bytes for its solvers.
    pub memory: usize,
    /// A guide to use in place of the coordinator's.
    pub guide: Option<Guide>,
}

/// Some threads that share a solver for each rule set.
pub struct Worker {
    options: Options,
    common: Arc<Common>,
    leaving: AtomicBool,
}

impl Worker {
    /// A worker with no connection, whose threads have not started.
    pub fn new(options: Options) -> Arc<Self> {
        let config = Config {
            memory: options.memory,
            threads: options.threads,
            guide: options.guide.clone().unwrap_or_else(Guide::builtin),
            seed: options.instance,
        };
        let common = Common {
            desk: Desk::new(options.threads),
            solvers: Mutex::new(Solvers::new(config)),
            progress: Mutex::new(Progress::new(options.threads)),
            outbox: Mutex::default(),
        };
        Arc::new(Self {
            options,
            common: Arc::new(common),
            leaving: AtomicBool::new(false),
        })
    }

    /// One thread's state, for a caller that runs the threads itself.
    pub fn slot(&self, index: usize) -> Slot {
        Slot::new(self.common.clone(), index)
    }

    /// Starts the threads. They end after [`close`](Self::close).
    pub fn spawn_slots(&self) -> io::Result<Vec<JoinHandle<()>>> {
        let clock = WallClock::default();
        let spawn = |index| {
            let common = self.common.clone();
            let thread = std::thread::Builder::new().name(format!("slot-{index}"));
            thread.stack_size(STACK_BYTES).spawn(move || {
                let mut slot = Slot::new(common.clone(), index);
                while common.desk.wait(index) {
                    slot.step(&clock);
                }
            })
        };
        (0..self.options.threads).map(spawn).collect()
    }

    /// Greets a coordinator, and sends it every report that has not been acknowledged.
    pub fn connect(&self, link: Link) {
        // Leases end with their connection. What has been found so far is still reported.
        self.stop_jobs();
        let hello = Hello {
            protocol: PROTOCOL,
            key_version: KEY_VERSION,
            name: self.options.name.clone(),
            instance: self.options.instance,
            slots: self.options.threads as u32,
            version: env!("CARGO_PKG_VERSION").into(),
        };
        self.common.outbox.lock().connect(link, hello);
        if self.leaving.load(Ordering::Relaxed) {
            self.leave();
        }
    }

    /// Notes that the connection has broken. Work goes on for a while, and its reports are kept.
    pub fn disconnect(&self) {
        self.common.outbox.lock().disconnect();
    }

    /// Acts on a message, without blocking for long. Call it from one thread at a time.
    pub fn receive(&self, message: Down) {
        let Common { desk, .. } = &*self.common;
        match message {
            Down::Tables(tables) => self.set_tables(&tables),
            Down::Agenda(_) if self.leaving.load(Ordering::Relaxed) => {}
            Down::Agenda(agenda) => desk.set_agenda(agenda.searches),
            Down::Job(job) => desk.add_job(job),
            Down::Cancel(lease) => desk.cancel(Some(lease)),
            Down::Explore(explore) => desk.add_explore(explore),
            Down::Bulletin(bulletin) => self.read_bulletin(&bulletin),
            Down::Page(page) => self.read_page(page),
            Down::Acknowledged(sequence) => self.common.outbox.lock().acknowledge(sequence),
            Down::Pace(pace) => {
                self.common.progress.lock().pace = pace;
                desk.restart_searches();
            }
            Down::Model(model) => self.set_model(model),
            Down::Done(_) => {}
        }
    }

    /// Tells the coordinator that the process is alive.
    pub fn heartbeat(&self) {
        self.common.outbox.lock().send(Up::Heartbeat(Nothing {}));
    }

    /// How often the coordinator wants to hear that.
    pub fn heartbeat_interval(&self) -> Duration {
        Duration::from_micros(self.common.progress.lock().pace.heartbeat_micros)
    }

    /// Ends its searches, and asks for no more jobs.
    pub fn leave(&self) {
        self.leaving.store(true, Ordering::Relaxed);
        self.common.outbox.lock().send(Up::Leaving(Nothing {}));
        self.common.desk.set_agenda(Vec::new());
    }

    /// Ends every job and search at its next pulse. Each reports how far it got.
    pub fn stop_jobs(&self) {
        self.common.desk.set_agenda(Vec::new());
        self.common.desk.cancel(None);
    }

    /// Ends every job and search, and then the threads.
    pub fn close(&self) {
        self.common.desk.close();
    }

    /// Whether it has a job or a search.
    pub fn is_busy(&self) -> bool {
        self.common.desk.is_busy()
    }

    /// Whether [`Slot::step`] has something to do for this thread.
    pub fn has_errand(&self, slot: usize) -> bool {
        self.common.desk.has_errand(slot)
    }

    /// How many reports are not yet known to be on the coordinator's disk.
    pub fn unacknowledged(&self) -> usize {
        self.common.outbox.lock().unacknowledged()
    }

    fn set_tables(&self, wanted: &Tables) {
        let mut solvers = self.common.solvers.lock();
        if !solvers.are(wanted) {
            solvers.reset(wanted);
            self.common.progress.lock().set_stamp(wanted.stamp);
            self.common.desk.forget(&wanted.rule_sets);
        }
        let outbox = self.common.outbox.lock();
        (solvers.fetches()).for_each(|fetch| outbox.send(Up::Fetch(fetch)));
    }

    fn read_bulletin(&self, bulletin: &Bulletin) {
        (bulletin.news.iter()).for_each(|news| self.learn(bulletin.stamp, news, true));
        if let Some(census) = &bulletin.census {
            let others = Arc::new(wire::others_in(census));
            let solvers = self.common.solvers.lock();
            solvers
                .all()
                .for_each(|solver| solver.set_census(others.clone()));
        }
    }

    fn learn(&self, stamp: u64, news: &News, live: bool) {
        let solver = {
            let solvers = self.common.solvers.lock();
            solvers
                .get(news.rules)
                .ok()
                .filter(|_| solvers.stamp == stamp)
        };
        if let Some(Err(held)) = solver.map(|solver| wire::learn(&solver, news, live)) {
            let ending = Ending {
                rules: news.rules,
                result: Some(ending::Result::Conflict(*held)),
                ..Ending::default()
            };
            self.common.outbox.lock().report(Report {
                stamp,
                ending: Some(ending),
                ..Report::default()
            });
        }
    }

    fn read_page(&self, page: Page) {
        let facts = News {
            rules: page.rules,
            affirmed: page.facts.clone(),
            ..News::default()
        };
        let all = std::iter::once(&facts).chain(&page.news);
        all.for_each(|news| self.learn(page.stamp, news, false));
        let mut solvers = self.common.solvers.lock();
        if solvers.stamp != page.stamp {
            return;
        }
        let (rules, enough) = (page.rules, page.enough);
        let next = solvers.turn_page(page);
        if enough || next.is_none() {
            self.common.desk.warm(rules);
        }
        if let Some(fetch) = next {
            self.common.outbox.lock().send(Up::Fetch(fetch));
        }
    }

    fn set_model(&self, model: Model) {
        if self.options.guide.is_some() {
            return;
        }
        let guide = match model.weights.as_deref() {
            None => Ok(Guide::builtin()),
            Some([]) => Ok(Guide::none()),
            Some(weights) => Guide::from_bytes(weights),
        };
        match guide {
            Ok(guide) => self.common.solvers.lock().set_guide(guide),
            Err(error) => tracing::warn!(%error, "cannot use the coordinator's model"),
        }
        self.common.desk.restart_searches();
    }
}
