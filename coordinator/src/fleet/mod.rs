//! Who is connected, and what is on its way to them.

mod meter;
mod pace;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use sprouts_proto::{Down, Hello, Model, PROTOCOL, Pace, Report, Tables, facts};
use sprouts_search::KEY_VERSION;
use sprouts_store::{Result, Store};
use tonic::Status;

use crate::basics::{OURSELVES, SessionId, SourceId, tidy};
use crate::config::Config;
use meter::Meter;
pub use sources::{MAX_NAME, Sources};

const MAX_SLOTS: u32 = 1024;
const MAX_SESSIONS: usize = 20_000;

/// Something for one worker.
#[derive(Debug)]
pub enum Output {
    /// A message.
    Send(Down),
    /// The end of its connection, and why.
    Close(Status),
}

/// The reports that a sync in progress will make durable.
#[derive(Debug)]
pub struct Receipt(pub(crate) Vec<(SessionId, u64)>);

/// One connection of one worker.
pub struct Session {
    pub name: String,
    pub version: String,
    pub source: SourceId,
    instance: u64,
    pub slots: u32,
    pub is_leaving: bool,
    /// It failed or stalled, and gets no work before this time. Each rest in a row is twice as long.
    resting_until: Option<Duration>,
    rests: u32,
    pub last_contact: Duration,
    /// The last report that was taken, and whether it has yet to be acknowledged.
    last_report: u64,
    is_owed: bool,
    pub meter: Meter,
    pub facts: u64,
}

impl Session {
    pub fn is_trusted(&self) -> bool {
        self.source == OURSELVES
    }

    fn takes_work(&self) -> bool {
        !self.is_leaving && self.resting_until.is_none()
    }
}

pub struct Fleet {
    pub sources: Sources,
    pub meter: Meter,
    sessions: BTreeMap<SessionId, Session>,
    outputs: Vec<(SessionId, Output)>,
    /// Connections that have ended, each with whether its worker was lost.
    departed: Vec<(SessionId, bool)>,
    /// How many threads take work.
    slots: usize,
    pace: Pace,
    model: Model,
    /// The rule sets that workers hold tables for.
    rule_sets: Vec<u32>,
    timeout: Duration,
    store_from: u8,
}

impl Fleet {
    pub fn load(store: &mut Store, config: &Config) -> Result<Self> {
        Ok(Self {
            sources: Sources::load(store)?,
            meter: Meter::default(),
            sessions: BTreeMap::new(),
            outputs: Vec::new(),
            departed: Vec::new(),
            slots: 0,
            pace: Pace::default(),
            model: config.model.clone(),
            rule_sets: Vec::new(),
            timeout: config.lease_timeout,
            store_from: config.tuning.store_from,
        })
    }

    pub fn sessions(&self) -> &BTreeMap<SessionId, Session> {
        &self.sessions
    }

    /// The workers that take work.
    pub fn available(&self) -> impl DoubleEndedIterator<Item = (SessionId, &Session)> {
        let all = self.sessions.iter().map(|(&id, session)| (id, session));
        all.filter(|(_, session)| session.takes_work())
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// The cost from which nimbers get rows of their own.
    pub fn rows_from(&self) -> u8 {
        pace::rows_from(self.slots, self.store_from)
    }

    /// Whether a worker of another source than this could take a job.
    pub fn has_other_source(&self, source: SourceId) -> bool {
        self.available()
            .any(|(_, session)| session.source != source)
    }

    pub fn send(&mut self, id: SessionId, message: Down) {
        self.outputs.push((id, Output::Send(message)));
    }

    pub fn broadcast(&mut self, message: &Down) {
        let to_each = |&id| (id, Output::Send(message.clone()));
        self.outputs.extend(self.sessions.keys().map(to_each));
    }

    pub fn take_outputs(&mut self) -> Vec<(SessionId, Output)> {
        std::mem::take(&mut self.outputs)
    }

    pub fn take_departed(&mut self) -> Vec<(SessionId, bool)> {
        std::mem::take(&mut self.departed)
    }

    /// Lets a worker in, or turns it away. A `trusted` worker is one inside this process.
    pub fn greet(
        &mut self,
        store: &mut Store,
        (id, trusted): (SessionId, bool),
        hello: &Hello,
        now: Duration,
    ) -> Result<()> {
        let name = tidy(hello.name.trim(), MAX_NAME);
        if let Some(refusal) = self.refusal(hello, &name).filter(|_| !trusted) {
            tracing::warn!(worker = name, "turned away: {}", refusal.message());
            self.close(id, refusal);
            return Ok(());
        }
        // The process may have given up a connection that still looks alive from here.
        self.remove(id, false);
        for old in self.sessions_where(|session| session.instance == hello.instance) {
            self.close(old, Status::unavailable("replaced by a newer connection"));
        }
        tracing::info!(worker = name, slots = hello.slots, "worker joined");
        let session = Session {
            source: match trusted {
                true => OURSELVES,
                false => self.sources.named(store, &name),
            },
            name,
            version: tidy(&hello.version, MAX_NAME),
            instance: hello.instance,
            slots: hello.slots,
            is_leaving: false,
            resting_until: None,
            rests: 0,
            last_contact: now,
            last_report: store.last_report(hello.instance)?,
            is_owed: false,
            meter: Meter::default(),
            facts: 0,
        };
        self.sessions.insert(id, session);
        self.recount();
        self.send(id, Down::Pace(self.pace));
        self.send(id, Down::Model(self.model.clone()));
        if self.has_tables() {
            self.send(id, self.tables(store, false));
        }
        Ok(())
    }

    fn refusal(&self, hello: &Hello, name: &str) -> Option<Status> {
        let differs = |what, theirs, ours| {
            let version = env!("CARGO_PKG_VERSION");
            Status::failed_precondition(format!(
                "its {what} is version {theirs} and the coordinator's is {ours}; run the coordinator's build ({version})"
            ))
        };
        let blocked = || self.sources.why_blocked(self.sources.find(name)?);
        if hello.protocol != PROTOCOL {
            Some(differs("protocol", hello.protocol, PROTOCOL))
        } else if hello.key_version != KEY_VERSION {
            Some(differs("key format", hello.key_version, KEY_VERSION))
        } else if name.is_empty() || !(1..=MAX_SLOTS).contains(&hello.slots) {
            Some(Status::failed_precondition(format!(
                "it needs a name, and 1 to {MAX_SLOTS} threads"
            )))
        } else if let Some(why) = blocked() {
            Some(blocked_status(name, why))
        } else {
            (self.sessions.len() >= MAX_SESSIONS)
                .then(|| Status::resource_exhausted("too many workers"))
        }
    }

    /// Notes that a worker was heard from. Returns whether it is connected.
    pub fn hear(&mut self, id: SessionId, now: Duration) -> bool {
        let session = self.sessions.get_mut(&id);
        session.map(|session| session.last_contact = now).is_some()
    }

    /// Notes a report's arrival. Returns its source, unless it has been taken before.
    pub fn count_once(
        &mut self,
        store: &mut Store,
        id: SessionId,
        report: &Report,
    ) -> Option<SourceId> {
        let session = self.sessions.get_mut(&id)?;
        if report.sequence != 0 {
            session.is_owed = true;
            if report.sequence <= session.last_report {
                return None;
            }
            session.last_report = report.sequence;
            store.put_last_report(session.instance, report.sequence);
        }
        for effort in report.efforts.iter().filter(|effort| effort.work > 0) {
            session.meter.add(effort.work);
            self.meter.add(effort.work);
            session.rests = 0;
        }
        let found = report
            .news
            .iter()
            .map(|news| facts::unpack(&news.affirmed).count());
        session.facts += found.sum::<usize>() as u64;
        Some(session.source)
    }

    /// The reports that have yet to be acknowledged.
    pub fn take_owed(&mut self) -> Receipt {
        let owed = |(&id, session): (&SessionId, &mut Session)| {
            std::mem::take(&mut session.is_owed).then_some((id, session.last_report))
        };
        Receipt(self.sessions.iter_mut().filter_map(owed).collect())
    }

    /// Blocks a source for a reason, or with `None` lets it in again.
    pub fn set_blocked(&mut self, store: &mut Store, source: SourceId, why: Option<String>) {
        let status = (why.as_ref()).map(|why| blocked_status(self.sources.name_of(source), why));
        self.sources.set_blocked(store, source, why);
        if let Some(status) = status {
            for id in self.sessions_where(|session| session.source == source) {
                self.close(id, status.clone());
            }
        }
    }

    /// Notes that a connection has ended.
    pub fn disconnect(&mut self, id: SessionId) {
        if let Some(session) = self.sessions.get(&id) {
            let orderly = session.is_leaving;
            tracing::info!(worker = session.name, orderly, "worker left");
            self.remove(id, !orderly);
        }
    }

    /// Gives a worker no more work.
    pub fn retire(&mut self, id: SessionId) {
        (self.sessions.entry(id)).and_modify(|session| session.is_leaving = true);
        self.recount();
    }

    /// Gives a worker no work for a while, so that the others get their chance.
    pub fn rest(&mut self, id: SessionId, now: Duration) {
        let session = self.sessions.get_mut(&id);
        if let Some(session) = session.filter(|session| !session.is_trusted()) {
            session.resting_until = Some(now + self.timeout / 6 * (1 << session.rests.min(8)));
            session.rests += 1;
            self.recount();
        }
    }

    /// Drops workers that have been silent for too long, and wakes those that have rested.
    pub fn tick(&mut self, now: Duration) {
        let deadline = now.saturating_sub(self.timeout);
        let is_silent =
            |session: &Session| !session.is_trusted() && session.last_contact < deadline;
        for id in self.sessions_where(is_silent) {
            self.disconnect(id);
            self.close(id, Status::unavailable("nothing was heard for too long"));
        }
        self.meter.sample(now);
        for session in self.sessions.values_mut() {
            session.meter.sample(now);
            session.resting_until.take_if(|until| *until <= now);
        }
        self.recount();
    }

    pub fn set_model(&mut self, model: Model) {
        self.broadcast(&Down::Model(model.clone()));
        self.model = model;
    }

    /// Whether workers are told of tables, and with those of the stamp that their results must bear.
    /// Until a rule set is in play they are not, so that they keep what they hold through a restart.
    pub fn has_tables(&self) -> bool {
        !self.rule_sets.is_empty()
    }

    pub fn tables(&self, store: &Store, flush: bool) -> Down {
        Down::Tables(Tables {
            stamp: store.meta.stamp,
            rule_sets: self.rule_sets.clone(),
            flush,
        })
    }

    /// Has workers divide their memory anew when a rule set comes into play.
    pub fn need_rule_sets(&mut self, store: &Store, needed: impl Iterator<Item = u32> + Clone) {
        if !needed.clone().all(|code| self.rule_sets.contains(&code)) {
            self.rule_sets = needed.collect::<BTreeSet<_>>().into_iter().collect();
            self.broadcast(&self.tables(store, false));
        }
    }

    fn close(&mut self, id: SessionId, why: Status) {
        self.remove(id, false);
        self.outputs.push((id, Output::Close(why)));
    }

    fn remove(&mut self, id: SessionId, is_lost: bool) {
        if self.sessions.remove(&id).is_some() {
            self.departed.push((id, is_lost));
            self.recount();
        }
    }

    fn sessions_where(&self, test: impl Fn(&Session) -> bool) -> Vec<SessionId> {
        let found = self.sessions.iter().filter(|(_, session)| test(session));
        found.map(|(&id, _)| id).collect()
    }

    fn recount(&mut self) {
        self.slots = self
            .available()
            .map(|(_, session)| session.slots as usize)
            .sum();
        let (workers, slots) = (self.sessions.len() as u64, self.slots as u64);
        let pace = pace::pace_for(workers, slots, self.store_from, self.timeout);
        if std::mem::replace(&mut self.pace, pace) != pace {
            self.broadcast(&Down::Pace(pace));
        }
    }
}

fn blocked_status(name: &str, why: &str) -> Status {
    Status::permission_denied(format!("the name {name:?} is blocked: {why}"))
}
