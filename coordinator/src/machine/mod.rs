//! The coordinator's decisions: messages and the time go in, and messages come out.
//!
//! One struct holds the state, and each file here is one of its concerns. Whoever drives it
//! passes in what has arrived, calls [`Machine::step`], and sends what that returns. An error
//! from the store spoils the machine, which is then opened afresh, as after a crash.

mod alarms;
mod audit;
mod claims;
mod fragments;
mod goals;
mod ladder;
mod leases;
mod migrate;
mod relay;
mod reports;
mod requests;
mod searches;
mod sessions;
mod status;
mod targets;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::time::Duration;

use sprouts_game::Rules;
use sprouts_proto::{Down, Pace, Up};
use sprouts_scheduler::{Graph, LeaseId, SlotId};
use sprouts_store::{AlarmRecord, SourceRecord, Store};

use self::alarms::Upheaval;
use self::audit::Audit;
use self::fragments::Fragments;
use self::goals::Goals;
use self::ladder::Ladder;
use self::leases::Lease;
use self::relay::Relay;
use self::sessions::Session;
use self::status::Meter;
pub use self::status::frontier;
use self::targets::{QuestionKey, Target};
use crate::config::Config;

/// Names one connection of one worker.
pub type SessionId = u64;

/// The source that stands for this process: its own slots, its referee, and what it derives.
const OURSELVES: u64 = 0;

/// How often timeouts are looked for.
const TICK: Duration = Duration::from_millis(250);

/// Something for one worker.
#[derive(Debug)]
pub enum Output {
    /// A message.
    Send(Down),
    /// The end of its connection, and why.
    Close(tonic::Status),
}

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database failed.
    #[error(transparent)]
    Store(#[from] sprouts_store::Error),
    /// The request was wrong.
    #[error("{0}")]
    Invalid(String),
}

type Result<T> = sprouts_store::Result<T>;

/// The reports that a sync in progress will make durable.
#[derive(Debug)]
pub struct Receipt(Vec<(SessionId, u64)>);

/// All that a coordinator knows.
pub struct Machine {
    config: Config,
    store: Store,
    /// The time since the Unix epoch.
    now: Duration,
    next_tick: Duration,
    random: fastrand::Rng,
    outputs: Vec<(SessionId, Output)>,

    sessions: BTreeMap<SessionId, Session>,
    sources: BTreeMap<u64, SourceRecord>,
    /// How many slots take jobs, and those that have none, the most recently freed last.
    slots: usize,
    idle: Vec<SlotId>,
    leases: BTreeMap<LeaseId, Lease>,
    last_lease: u64,
    pace: Pace,
    /// The rule sets that workers hold tables for.
    rule_sets: Vec<u32>,
    relay: Relay,
    meter: Meter,

    targets: BTreeMap<u64, Target>,
    by_question: HashMap<QuestionKey, u64>,
    /// The targets being worked toward, in the operator's order.
    active: Vec<u64>,
    graphs: BTreeMap<Rules, Graph>,
    /// By target.
    ladders: BTreeMap<u64, Ladder>,
    goals: Goals,
    fragments: Fragments,

    alarms: VecDeque<(u64, AlarmRecord)>,
    upheaval: Option<Upheaval>,
    audit: Option<Audit>,
    /// How many epochs were raised with nobody else to blame.
    own_faults: u32,
}

impl Machine {
    /// Takes up where a database left off.
    pub fn open(config: Config, mut store: Store, now: Duration) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(config.seed ^ now.as_nanos() as u64);
        let mut machine = Self {
            sources: store.sources()?.into_iter().collect(),
            alarms: store.alarms()?.into(),
            fragments: Fragments::new(store.fragments()?, now),
            audit: store.meta.auditing.map(Audit::new),
            // A report on a lease from before a restart must not be taken for one on a new lease.
            last_lease: random.u64(..1 << 62),
            config,
            store,
            now,
            next_tick: now,
            random,
            outputs: Vec::new(),
            sessions: BTreeMap::new(),
            slots: 0,
            idle: Vec::new(),
            leases: BTreeMap::new(),
            pace: Pace::default(),
            rule_sets: Vec::new(),
            relay: Relay::default(),
            meter: Meter::default(),
            targets: BTreeMap::new(),
            by_question: HashMap::new(),
            active: Vec::new(),
            graphs: BTreeMap::new(),
            ladders: BTreeMap::new(),
            goals: Goals::default(),
            upheaval: None,
            own_faults: 0,
        };
        machine.match_key_version()?;
        machine.load_targets()?;
        Ok(machine)
    }

    /// Moves its clock forward.
    pub fn set_time(&mut self, now: Duration) {
        self.now = self.now.max(now);
    }

    /// Takes a worker's message. A `trusted` worker is one inside this process.
    pub fn receive(&mut self, id: SessionId, trusted: bool, message: Up) -> Result<()> {
        if let Up::Hello(hello) = message {
            return self.greet(id, trusted, hello);
        }
        let Some(session) = self.sessions.get_mut(&id) else {
            return Ok(());
        };
        session.last_contact = self.now;
        match message {
            Up::Report(report) => self.take_report(id, report)?,
            Up::Fetch(fetch) => self.relay.want_page(id, fetch),
            Up::Leaving(_) => self.retire(id),
            Up::Hello(_) | Up::Heartbeat(_) => {}
        }
        Ok(())
    }

    /// Acts on all that has arrived. What it returns was written before it is said.
    pub fn step(&mut self) -> Result<Vec<(SessionId, Output)>> {
        if self.now >= self.next_tick {
            self.next_tick = self.now + TICK;
            self.expire_sessions();
            self.expire_leases();
            self.tend_targets();
            self.sample_rates();
        }
        self.recheck_one()?;
        self.advance_audit()?;
        loop {
            self.settle_upheaval()?;
            self.advance_targets()?;
            if self.upheaval.is_none() {
                break;
            }
        }
        self.announce_rule_sets();
        self.pass_facts_on();
        self.serve_page()?;
        self.dispatch()?;
        self.store.commit()?;
        Ok(std::mem::take(&mut self.outputs))
    }

    /// When [`step`](Self::step) should next be called, if nothing arrives before.
    pub fn next_step(&self) -> Duration {
        if self.relay.has_pages_to_serve()
            || self.fragments.is_rechecking()
            || self.upheaval.is_some()
        {
            return self.now;
        }
        self.relay
            .due()
            .map_or(self.next_tick, |due| due.min(self.next_tick))
    }

    /// Writes everything, ready for a sync. Returns `None` if no sync is needed.
    pub fn begin_sync(&mut self) -> Result<Option<Receipt>> {
        self.save_costs();
        self.store.commit()?;
        let sessions = self.sessions.iter_mut();
        let owed: Vec<_> = sessions
            .filter_map(|(&id, session)| Some((id, session.take_owed()?)))
            .collect();
        Ok((self.store.take_unsynced() || !owed.is_empty()).then_some(Receipt(owed)))
    }

    /// Acknowledges the reports that a finished sync has made durable.
    pub fn finish_sync(&mut self, receipt: Receipt) {
        receipt
            .0
            .into_iter()
            .for_each(|(id, sequence)| self.send(id, Down::Acknowledged(sequence)));
    }

    /// Its database.
    pub fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    fn send(&mut self, id: SessionId, message: Down) {
        self.outputs.push((id, Output::Send(message)));
    }

    /// Sends a message to every worker.
    pub fn broadcast(&mut self, message: &Down) {
        self.outputs.extend(
            self.sessions
                .keys()
                .map(|&id| (id, Output::Send(message.clone()))),
        );
    }
}

fn rules_of(code: u32) -> Option<Rules> {
    Rules::from_byte(code.try_into().ok()?)
}

fn code_of(rules: Rules) -> u32 {
    rules.to_byte().into()
}

/// Text from outside, made fit for one line of a log or a table.
fn tidy(text: &str, limit: usize) -> String {
    text.chars()
        .take(limit)
        .map(|c| if c.is_control() { '\u{fffd}' } else { c })
        .collect()
}
