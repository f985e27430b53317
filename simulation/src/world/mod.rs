//! A coordinator, some workers, and the calendar of what happens between them.

mod workers;

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use sprouts_coordinator::{Machine, Output, Receipt, SessionId};
use sprouts_proto::ending::Result as Said;
use sprouts_proto::{Checked, News, Report, Up, facts};
use sprouts_store::Store;
use sprouts_worker::Checker;

use self::workers::Process;
use crate::disk::MemoryDisk;
use crate::setup::{Setup, config};

const SYNC_INTERVAL: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(1);
const MESSAGES_PER_STEP: usize = 32;

enum Event {
    Arrive(SessionId, Up),
    Deliver(SessionId, Output),
    Step,
    BeginSync,
    /// With the number of the coordinator's life that began it, and how many batches it covers.
    EndSync(u64, Receipt, usize),
    /// The referee has checked a fragment, in that life.
    Ruled(u64, u64, Result<Checked, String>),
    Resume(usize, usize),
    Heartbeat(usize),
}

/// A fleet. Workers are named by their place in the order in which they started.
pub struct World {
    /// The simulated time.
    pub now: Duration,
    /// The coordinator's disk.
    pub disk: Arc<MemoryDisk>,
    /// The coordinator, unless it is down.
    pub machine: Option<Machine>,
    /// The time that the coordinator has been busy.
    pub coordinator_time: Duration,
    /// Each report that its worker has heard acknowledged, with the worker's instance.
    pub acknowledged: Vec<(u64, Report)>,
    setup: Setup,
    random: fastrand::Rng,
    calendar: BTreeMap<(Duration, u64), Event>,
    serial: u64,
    processes: Vec<Option<Process>>,
    connections: BTreeMap<SessionId, usize>,
    inbox: VecDeque<(SessionId, Up)>,
    lives: u64,
    free_at: Duration,
    /// The calendar's entry for the coordinator's next step.
    next_step: Option<(Duration, u64)>,
}

impl World {
    /// A world with a running coordinator and no workers.
    pub fn new(setup: Setup) -> Self {
        let mut world = Self {
            now: Duration::ZERO,
            disk: Arc::default(),
            machine: None,
            coordinator_time: Duration::ZERO,
            acknowledged: Vec::new(),
            setup,
            random: fastrand::Rng::with_seed(setup.seed),
            calendar: BTreeMap::new(),
            serial: 0,
            processes: Vec::new(),
            connections: BTreeMap::new(),
            inbox: VecDeque::new(),
            lives: 0,
            free_at: Duration::ZERO,
            next_step: None,
        };
        world.start_coordinator();
        world.schedule(SYNC_INTERVAL, Event::BeginSync);
        world
    }

    /// Starts the coordinator on what its disk holds.
    pub fn start_coordinator(&mut self) {
        let mut store = Store::open(self.disk.clone()).expect("the disk works");
        store.note_boot(self.lives);
        let config = config(self.random.u64(..), self.setup.tuning);
        self.machine = Some(Machine::open(config, store, self.now).expect("the database opens"));
        self.step_by(self.now);
    }

    /// Cuts the coordinator's power.
    pub fn crash_coordinator(&mut self) {
        self.machine = None;
        self.lives += 1;
        self.disk.lose_power();
        self.inbox.clear();
        (0..self.processes.len()).for_each(|place| self.cut(place, false));
    }

    /// Runs until `end`, or until `done` says so after one of the coordinator's steps. Returns which.
    pub fn run_until(&mut self, end: Duration, mut done: impl FnMut(&mut Machine) -> bool) -> bool {
        self.step_by(self.now);
        while let Some(entry) = self
            .calendar
            .first_entry()
            .filter(|entry| entry.key().0 <= end)
        {
            let ((time, _), event) = entry.remove_entry();
            self.now = time;
            let stepped = matches!(event, Event::Step);
            self.happen(event);
            if stepped && self.machine.as_mut().is_some_and(&mut done) {
                return true;
            }
        }
        self.now = end;
        false
    }

    fn schedule(&mut self, time: Duration, event: Event) -> (Duration, u64) {
        self.serial += 1;
        self.calendar.insert((time, self.serial), event);
        (time, self.serial)
    }

    fn happen(&mut self, event: Event) {
        match event {
            Event::Arrive(session, message) if self.connections.contains_key(&session) => {
                self.inbox.push_back((session, message));
                self.step_by(self.now);
            }
            Event::Arrive(..) => {}
            Event::Deliver(session, output) => self.deliver(session, output),
            Event::Step => self.step(),
            Event::BeginSync => self.begin_sync(),
            Event::EndSync(life, receipt, batches) => {
                if let Some(machine) = self.machine.as_mut().filter(|_| life == self.lives) {
                    self.disk.sync_first(batches);
                    machine.finish_sync(receipt);
                    self.step_by(self.now);
                }
            }
            Event::Ruled(life, id, ruling) => {
                if let Some(machine) = self.machine.as_mut().filter(|_| life == self.lives) {
                    machine.rule(id, ruling).expect("the disk works");
                    self.step_by(self.now);
                }
            }
            Event::Resume(place, slot) => self.resume(place, slot),
            Event::Heartbeat(place) => {
                let Some(process) = &self.processes[place] else {
                    return;
                };
                process.worker.heartbeat();
                self.attend_to(place);
                self.schedule(self.now + HEARTBEAT, Event::Heartbeat(place));
            }
        }
    }

    fn begin_sync(&mut self) {
        let (ends, again) = (
            self.now + self.setup.costs.sync,
            self.now + self.setup.costs.sync + SYNC_INTERVAL,
        );
        if let Some(receipt) = self
            .machine
            .as_mut()
            .and_then(|machine| machine.begin_sync().expect("the disk works"))
        {
            self.schedule(
                ends,
                Event::EndSync(self.lives, receipt, self.disk.unsynced()),
            );
        }
        self.schedule(again, Event::BeginSync);
    }

    /// Has the coordinator step at `time`, or as soon after as it is free, unless it steps sooner.
    fn step_by(&mut self, time: Duration) {
        let time = time.max(self.free_at).max(self.now);
        if self.next_step.is_none_or(|(planned, _)| time < planned) {
            self.next_step
                .and_then(|entry| self.calendar.remove(&entry));
            self.next_step = Some(self.schedule(time, Event::Step));
        }
    }

    fn step(&mut self) {
        self.next_step = None;
        let (Some(machine), costs) = (&mut self.machine, self.setup.costs) else {
            return;
        };
        machine.set_time(self.now);
        let mut time = self.now;
        for (session, message) in self.inbox.drain(..self.inbox.len().min(MESSAGES_PER_STEP)) {
            time += costs.message_in + costs.pass * facts_in(&message) as u32;
            machine
                .receive(session, self.setup.trusted, message)
                .expect("the disk works");
        }
        let outputs = machine.step().expect("the disk works");
        let referrals = machine.referrals().expect("the disk works");
        time += costs.row * self.disk.take_touched();
        let next = if self.inbox.is_empty() {
            machine.next_step()
        } else {
            self.now
        };
        for (session, output) in outputs {
            let bytes = if let Output::Send(message) = &output {
                message.encoded_len()
            } else {
                0
            };
            time += costs.message_out + Duration::from_nanos(bytes as u64);
            if let Some(&place) = self.connections.get(&session) {
                self.transmit(place, time, Event::Deliver(session, output));
            }
        }
        for referral in referrals {
            let mut work = 0;
            let ruling = Checker::default().check(referral.rules, &referral.check, &mut |so_far| {
                work = so_far;
                ControlFlow::Continue(())
            });
            let ruled = Event::Ruled(self.lives, referral.id, ruling);
            self.schedule(time + costs.child * work as u32, ruled);
        }
        self.coordinator_time += time - self.now;
        self.free_at = time;
        self.step_by(next);
    }
}

impl Drop for World {
    fn drop(&mut self) {
        (0..self.processes.len()).for_each(|place| self.kill(place, false));
    }
}

/// How many facts and estimates there are in some news.
fn items_in(news: &News) -> usize {
    let facts = [&news.affirmed, &news.denied, &news.promised].map(|it| facts::unpack(it).count());
    facts.iter().sum::<usize>() + facts::unpack_estimates(&news.open).count()
}

/// How many facts a message makes the coordinator look at. Those of a fragment count thrice, since
/// each is looked for among the wanted ones.
fn facts_in(message: &Up) -> usize {
    let Up::Report(report) = message else {
        return 0;
    };
    let count = |packed: &[u8]| facts::unpack(packed).count();
    let fragment = match report.ending.as_ref().and_then(|it| it.result.as_ref()) {
        Some(Said::Certified(certified)) => certified.fragment.as_ref(),
        _ => None,
    };
    let in_news = report.news.iter().map(|news| count(&news.affirmed));
    in_news.sum::<usize>() + fragment.map_or(0, |it| 3 * (count(&it.proves) + count(&it.assumes)))
}
