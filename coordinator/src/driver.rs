//! The thread that runs a [`Machine`]: its queue, its clock, its syncs, and faults of its disk.
//!
//! Writes go to the log at once, which is quick. Syncs run beside the machine, one at a time,
//! and each acknowledges everything that came before it.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use sprouts_proto::{Checked, Down, Up};
use sprouts_search::STACK_BYTES;
use sprouts_store::{Disk, Error as StoreError, Folder, Store};
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use crate::basics::{Error, SessionId};
use crate::config::Config;
use crate::dispatch::Referral;
use crate::fleet::{Output, Receipt};
use crate::machine::Machine;

/// Reports wait at most this long for a sync to begin. Operators do not wait at all.
const SYNC_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_DISK: Duration = Duration::from_secs(2);
/// The most claims that the journal of a database in memory keeps.
const JOURNAL_IN_MEMORY: u64 = 1 << 17;
/// The machine steps at least once for this many events.
const EVENTS_PER_STEP: usize = 32;

/// Where a coordinator keeps what it knows.
#[derive(Clone)]
pub enum Storage {
    /// Nowhere that outlasts it.
    Memory,
    /// In RocksDB, which may use this many bytes of memory.
    Folder(Folder, usize),
    /// On whatever this opens.
    Custom(Arc<dyn Fn() -> Result<Arc<dyn Disk>, StoreError> + Send + Sync>),
}

/// The way to one worker. Nothing here may block.
pub trait Peer: Send {
    /// Passes a message on. Returns false if the worker is gone or too far behind.
    fn send(&self, message: Down) -> bool;
    /// Ends the connection.
    fn close(&self, why: Status);
    /// Whether the worker is inside this process.
    fn is_trusted(&self) -> bool {
        false
    }
    /// Has a trusted worker greet the coordinator again.
    fn restart(&self) {}
}

pub type Reply<T> = flume::Sender<Result<T, Status>>;
/// Sends an answer, or in its place a fault of the disk.
type Pending = Box<dyn FnOnce(Option<Status>) + Send>;

#[allow(
    clippy::large_enum_variant,
    reason = "nearly every event is of the large kind"
)]
pub enum Event {
    Connect(SessionId, Box<dyn Peer>),
    /// The permit bounds the queue, and is given back when the message has been dealt with.
    Message(SessionId, Up, Option<OwnedSemaphorePermit>),
    Disconnect(SessionId),
    Call(Box<dyn FnOnce(&mut Driver) + Send>),
    Created(Result<Arc<dyn Disk>, StoreError>),
    /// The referee's word on a fragment, with how many faults of the disk there had been when it began.
    Ruled(u32, u64, Result<Checked, String>),
    Synced(Result<(), StoreError>),
    Stop,
}

/// Gives an answer if there is one, and must once it is told that time is up.
type Poll = Box<dyn FnMut(&mut Machine, bool) -> Option<Pending> + Send>;

/// An operator who waits for something to happen.
struct Waiter {
    until: Duration,
    poll: Poll,
}

struct Fault {
    error: StoreError,
    last_status: sprouts_proto::Status,
    retry_at: Duration,
}

pub struct Driver {
    config: Config,
    storage: Storage,
    machine: Result<Machine, Box<Fault>>,
    /// Whether a new database's files are still being made.
    creating: bool,
    faults: u32,
    events: flume::Sender<Event>,
    peers: HashMap<SessionId, Box<dyn Peer>>,
    waiters: Vec<Waiter>,
    /// Answers that wait for the next sync, and for the running one.
    unsynced: Vec<Pending>,
    syncing: Option<(Receipt, Vec<Pending>)>,
    next_sync: Duration,
    /// The time since the Unix epoch, at an instant.
    origin: (Duration, Instant),
}

impl Driver {
    /// Opens the database. A new one is made in the background, while work already begins.
    pub fn open(
        mut config: Config,
        storage: Storage,
        events: flume::Sender<Event>,
    ) -> Result<Self, StoreError> {
        let origin = (
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            Instant::now(),
        );
        if matches!(storage, Storage::Memory) {
            config.tuning.journal_limit = config.tuning.journal_limit.min(JOURNAL_IN_MEMORY);
        }
        let creating =
            !config.service && matches!(&storage, Storage::Folder(folder, _) if folder.is_new());
        let store = match storage.clone() {
            Storage::Folder(folder, memory) if creating => {
                let events = events.clone();
                std::thread::spawn(move || events.send(Event::Created(folder.open(memory))).ok());
                Store::default()
            }
            storage => open_store(&storage)?,
        };
        Ok(Self {
            machine: Ok(Machine::open(config.clone(), store, origin.0)?),
            config,
            storage,
            creating,
            faults: 0,
            events,
            peers: HashMap::new(),
            waiters: Vec::new(),
            unsynced: Vec::new(),
            syncing: None,
            next_sync: origin.0 + SYNC_INTERVAL,
            origin,
        })
    }

    /// Runs until told to stop, and then makes everything durable.
    pub fn run(mut self, queue: &flume::Receiver<Event>) -> Result<(), StoreError> {
        let mut stopping = false;
        while !stopping || self.creating || self.syncing.is_some() {
            let first = queue
                .recv_timeout(self.next_wake().saturating_sub(self.now()))
                .ok();
            let now = self.now();
            self.machine
                .iter_mut()
                .for_each(|machine| machine.set_time(now));
            for event in first
                .into_iter()
                .chain(queue.try_iter())
                .take(EVENTS_PER_STEP)
            {
                stopping |= matches!(event, Event::Stop);
                self.take(event).unwrap_or_else(|error| self.fail(error));
            }
            self.step(stopping).unwrap_or_else(|error| self.fail(error));
        }
        self.peers
            .values()
            .for_each(|peer| peer.close(Status::unavailable("the coordinator is stopping")));
        let mut machine = self.machine.map_err(|fault| fault.error)?;
        if machine.begin_sync()?.is_some() {
            machine.store().disk().map_or(Ok(()), |disk| disk.sync())?;
        }
        Ok(())
    }

    fn now(&self) -> Duration {
        self.origin.0 + self.origin.1.elapsed()
    }

    fn next_wake(&self) -> Duration {
        let own = match &self.machine {
            Ok(machine) if self.syncing.is_some() || self.creating => machine.next_step(),
            Ok(machine) => machine.next_step().min(self.next_sync),
            Err(fault) => fault.retry_at,
        };
        self.waiters
            .iter()
            .map(|waiter| waiter.until)
            .fold(own, Duration::min)
    }

    fn take(&mut self, event: Event) -> Result<(), StoreError> {
        match (event, &mut self.machine) {
            (Event::Call(call), _) => call(self),
            (Event::Connect(_, peer), Err(fault)) if !peer.is_trusted() => {
                peer.close(fault.status())
            }
            (Event::Connect(id, peer), _) => drop(self.peers.insert(id, peer)),
            (Event::Message(id, message, _permit), Ok(machine)) => {
                if let Some(peer) = self.peers.get(&id) {
                    machine.receive(id, peer.is_trusted(), message)?;
                }
            }
            (Event::Disconnect(id), machine) => {
                self.peers.remove(&id);
                machine
                    .iter_mut()
                    .for_each(|machine| machine.disconnect(id));
            }
            (Event::Created(disk), machine) => {
                self.creating = false;
                let disk = disk?;
                machine
                    .iter_mut()
                    .for_each(|machine| machine.store().attach(disk.clone()));
            }
            (Event::Synced(result), _) => self.finish_sync(result)?,
            (Event::Ruled(faults, id, ruling), Ok(machine)) if faults == self.faults => {
                machine.rule(id, ruling)?
            }
            (Event::Message(..) | Event::Ruled(..) | Event::Stop, _) => {}
        }
        Ok(())
    }

    fn step(&mut self, stopping: bool) -> Result<(), StoreError> {
        let now = self.now();
        let Ok(machine) = &mut self.machine else {
            self.retry_disk();
            return Ok(());
        };
        for (id, output) in machine.step()? {
            match output {
                Output::Send(message) => {
                    if self.peers.get(&id).is_some_and(|peer| !peer.send(message)) {
                        self.peers.remove(&id);
                        machine.disconnect(id);
                    }
                }
                Output::Close(why) => self
                    .peers
                    .remove(&id)
                    .into_iter()
                    .for_each(|peer| peer.close(why.clone())),
            }
        }
        self.waiters.retain_mut(|waiter| {
            let answer = (waiter.poll)(machine, waiter.until <= now);
            answer.map(|answer| self.unsynced.push(answer)).is_none()
        });
        for referral in machine.referrals()? {
            self.refer(referral)?;
        }
        let due = !self.unsynced.is_empty() || (now >= self.next_sync && !stopping);
        if due && self.syncing.is_none() && !self.creating {
            self.begin_sync()
        } else {
            Ok(())
        }
    }

    /// Has the referee check a fragment, on a thread of its own.
    fn refer(&self, Referral { id, rules, check }: Referral) -> Result<(), StoreError> {
        let (referee, events, faults) = (
            self.config.referee.clone(),
            self.events.clone(),
            self.faults,
        );
        let rule = move || {
            let ruling = catch_unwind(AssertUnwindSafe(|| referee(rules, &check)));
            let ruling = ruling.unwrap_or_else(|_| Err("the checker panicked".into()));
            events.send(Event::Ruled(faults, id, ruling)).ok()
        };
        let thread = std::thread::Builder::new().name("referee".into());
        let spawned = thread.stack_size(STACK_BYTES).spawn(rule);
        spawned
            .map(drop)
            .map_err(|error| StoreError::Io(error.to_string()))
    }

    fn begin_sync(&mut self) -> Result<(), StoreError> {
        self.next_sync = self.now() + SYNC_INTERVAL;
        let Ok(machine) = &mut self.machine else {
            return Ok(());
        };
        let Some(receipt) = machine.begin_sync()? else {
            self.unsynced.drain(..).for_each(|answer| answer(None));
            return Ok(());
        };
        self.syncing = Some((receipt, std::mem::take(&mut self.unsynced)));
        let Some(disk) = machine.store().disk().cloned() else {
            return self.finish_sync(Ok(()));
        };
        let events = self.events.clone();
        std::thread::spawn(move || {
            let result = disk.sync();
            drop(disk);
            events.send(Event::Synced(result)).ok()
        });
        Ok(())
    }

    fn finish_sync(&mut self, result: Result<(), StoreError>) -> Result<(), StoreError> {
        let Some((receipt, answers)) = self.syncing.take() else {
            return result;
        };
        let fault = result.as_ref().err().map(fault_status);
        answers.into_iter().for_each(|answer| answer(fault.clone()));
        result?;
        self.machine
            .as_mut()
            .map(|machine| machine.finish_sync(receipt))
            .ok();
        Ok(())
    }

    /// Stops acknowledging. Workers keep their reports, and send them again when they return.
    fn fail(&mut self, error: StoreError) {
        let Ok(machine) = &mut self.machine else {
            return;
        };
        if self.config.service {
            tracing::error!("{error}; nothing is acknowledged until that is put right");
        }
        let storage_fault = error.to_string();
        let last_status = sprouts_proto::Status {
            storage_fault,
            workers: Vec::new(),
            work_rate: 0.0,
            ..machine.status()
        };
        let status = fault_status(&error);
        let answers = self
            .waiters
            .drain(..)
            .filter_map(|mut it| (it.poll)(machine, true));
        self.unsynced.extend(answers);
        self.faults += 1;
        self.machine = Err(Box::new(Fault {
            error,
            last_status,
            retry_at: self.now() + RETRY_DISK,
        }));
        self.peers
            .values()
            .for_each(|peer| peer.close(status.clone()));
        self.peers.retain(|_, peer| peer.is_trusted());
        self.unsynced
            .drain(..)
            .for_each(|answer| answer(Some(status.clone())));
    }

    fn retry_disk(&mut self) {
        let now = self.now();
        let Some(fault) = self
            .machine
            .as_mut()
            .err()
            .filter(|fault| fault.retry_at <= now)
        else {
            return;
        };
        fault.retry_at = now + RETRY_DISK;
        if !self.config.service || self.syncing.is_some() {
            return;
        }
        if let Ok(machine) = open_store(&self.storage)
            .and_then(|store| Machine::open(self.config.clone(), store, now))
        {
            tracing::info!("the database can be written again");
            self.machine = Ok(machine);
            self.peers.values().for_each(|peer| peer.restart());
        }
    }

    /// Asks the machine something.
    pub fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Machine) -> Result<T, Error>,
    ) -> Result<T, Status> {
        match question(self.machine.as_mut().map_err(|fault| fault.status())?) {
            Ok(answer) => Ok(answer),
            Err(Error::Invalid(why)) => Err(Status::invalid_argument(why)),
            Err(Error::Store(error)) => {
                let status = fault_status(&error);
                self.fail(error);
                Err(status)
            }
        }
    }

    /// Answers once everything so far is durable.
    pub fn reply_after_sync<T: Send + 'static>(
        &mut self,
        reply: Reply<T>,
        answer: Result<T, Status>,
    ) {
        match answer {
            Ok(answer) => self.unsynced.push(pending(reply, Ok(answer))),
            Err(status) => drop(reply.send(Err(status))),
        }
    }

    /// Asks `answer` after each step until it has one. After `wait` it is told that it must.
    pub fn await_answer<T: Send + 'static>(
        &mut self,
        wait: Duration,
        reply: Reply<T>,
        mut answer: impl FnMut(&mut Machine, bool) -> Option<Result<T, Status>> + Send + 'static,
    ) {
        let poll = move |machine: &mut Machine, is_late| {
            Some(pending(reply.clone(), answer(machine, is_late)?))
        };
        self.waiters.push(Waiter {
            until: self.now() + wait,
            poll: Box::new(poll),
        });
    }

    /// How everything stands, or stood when the disk failed.
    pub fn status(&mut self) -> sprouts_proto::Status {
        match &mut self.machine {
            Ok(machine) => machine.status(),
            Err(fault) => fault.last_status.clone(),
        }
    }
}

impl Fault {
    fn status(&self) -> Status {
        fault_status(&self.error)
    }
}

fn fault_status(error: &StoreError) -> Status {
    Status::unavailable(error.to_string())
}

fn pending<T: Send + 'static>(reply: Reply<T>, answer: Result<T, Status>) -> Pending {
    Box::new(move |fault| drop(reply.send(fault.map_or(answer, Err))))
}

fn open_store(storage: &Storage) -> Result<Store, StoreError> {
    match storage {
        Storage::Memory => Ok(Store::default()),
        Storage::Custom(open) => Store::open(open()?),
        Storage::Folder(folder, memory) => {
            let mut store = Store::open(folder.open(*memory)?)?;
            // Workers may have heard claims that were made after the backup.
            store.meta.journal_has_gap |= folder.take_restored();
            this_boot().inspect(|&boot| store.note_boot(boot));
            Ok(store)
        }
    }
}

fn this_boot() -> Option<u64> {
    let id = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    u64::from_str_radix(id.replace('-', "").get(..16)?, 16).ok()
}
