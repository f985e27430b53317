//! Speaking to a running coordinator from other threads.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use sprouts_proto as proto;
use sprouts_proto::control_server::Control;
use sprouts_proto::{Down, Nothing, Up};
use sprouts_search::STACK_BYTES;
use sprouts_store::Error as StoreError;
use tonic::{Request, Response, Status};

use crate::basics::{Error, SessionId};
use crate::config::Config;
use crate::driver::{Driver, Event, Peer, Reply, Storage};
use crate::machine::Machine;

const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// How long a worker has to show a part of a proof.
const EXPLORE_WAIT: Duration = Duration::from_secs(5);

/// A coordinator on a thread of its own.
pub struct Running {
    /// The way to it.
    pub handle: Handle,
    thread: JoinHandle<Result<(), StoreError>>,
}

impl Running {
    /// Opens the database and starts the thread.
    pub fn start(config: Config, storage: Storage) -> Result<Self, StoreError> {
        // Remote workers are held back by permits, and callers wait for their answers.
        let (events, queue) = flume::unbounded();
        let driver = Driver::open(config, storage, events.clone())?;
        let thread = std::thread::Builder::new()
            .name("coordinator".into())
            .stack_size(STACK_BYTES);
        let run = move || {
            let _ending = Drain(queue.clone());
            driver.run(&queue)
        };
        let thread = thread
            .spawn(run)
            .map_err(|error| StoreError::Io(error.to_string()))?;
        Ok(Self {
            handle: Handle {
                events,
                last_session: Arc::default(),
            },
            thread,
        })
    }

    /// Makes everything durable and closes the database.
    pub fn stop(self) -> Result<(), StoreError> {
        self.handle.post(Event::Stop);
        self.thread
            .join()
            .unwrap_or_else(|_| Err(StoreError::Io("the coordinator panicked".into())))
    }
}

/// Empties the queue when the thread ends, however it ends, so that no caller waits for ever.
struct Drain(flume::Receiver<Event>);

impl Drop for Drain {
    fn drop(&mut self) {
        self.0.drain().for_each(drop);
    }
}

/// The way to a running coordinator. Its [`Control`] methods need no async runtime.
#[derive(Clone)]
pub struct Handle {
    events: flume::Sender<Event>,
    last_session: Arc<AtomicU64>,
}

impl Handle {
    /// A name for a new connection.
    pub fn new_session(&self) -> SessionId {
        self.last_session.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Opens a connection.
    pub fn connect(&self, id: SessionId, peer: Box<dyn Peer>) {
        self.post(Event::Connect(id, peer));
    }

    /// Passes on what a worker inside this process says.
    pub fn deliver(&self, id: SessionId, message: Up) {
        self.post(Event::Message(id, message, None));
    }

    /// Tells the workers that there will be no more work.
    pub fn announce_done(&self) {
        self.tell(|machine| machine.broadcast(&Down::Done(Nothing {})));
    }

    /// Hands a new guide to every worker.
    pub fn set_model(&self, model: proto::Model) {
        self.tell(|machine| machine.set_model(model));
    }

    /// Whether the referee has fragments left to look at. This blocks for the answer.
    pub fn is_rechecking(&self) -> bool {
        let (reply, answer) = flume::bounded(1);
        self.tell(move |machine| reply.send(machine.is_rechecking()).unwrap_or_default());
        answer.recv().unwrap_or(false)
    }

    pub(crate) fn post(&self, event: Event) {
        // If the thread has ended, whoever waits for an answer finds that out.
        let _ = self.events.send(event);
    }

    fn tell(&self, change: impl FnOnce(&mut Machine) + Send + 'static) {
        let change = |machine: &mut Machine| {
            change(machine);
            Ok(())
        };
        self.post(Event::Call(Box::new(|driver| drop(driver.ask(change)))));
    }

    async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(&mut Driver, Reply<T>) + Send + 'static,
    ) -> tonic::Result<Response<T>> {
        let (reply, answer) = flume::bounded(1);
        self.post(Event::Call(Box::new(|driver| call(driver, reply))));
        let answer = answer
            .into_recv_async()
            .await
            .map_err(|_| Status::unavailable("the coordinator has stopped"));
        answer?.map(Response::new)
    }

    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&mut Machine) -> Result<T, Error> + Send + 'static,
    ) -> tonic::Result<Response<T>> {
        self.call(|driver, reply| drop(reply.send(driver.ask(read))))
            .await
    }

    async fn write<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Machine) -> Result<T, Error> + Send + 'static,
    ) -> tonic::Result<Response<T>> {
        let write = |driver: &mut Driver, reply| {
            let answer = driver.ask(write);
            driver.reply_after_sync(reply, answer);
        };
        self.call(write).await
    }
}

type Answer<T> = tonic::Result<Response<T>>;

#[tonic::async_trait]
impl Control for Handle {
    async fn get_status(&self, _: Request<Nothing>) -> Answer<proto::Status> {
        self.call(|driver, reply| drop(reply.send(Ok(driver.status()))))
            .await
    }

    async fn solve(&self, request: Request<proto::SolveRequest>) -> Answer<proto::Targets> {
        let request = request.into_inner();
        let wait = Duration::from_millis(request.wait_millis.into()).min(LONGEST_WAIT);
        let solve = move |driver: &mut Driver, reply| match driver
            .ask(|machine| machine.add_targets(&request))
        {
            Ok(ids) => driver.await_answer(wait, reply, move |machine, is_late| {
                let is_over = is_late || ids.first().is_none_or(|&id| !machine.is_active(id));
                is_over.then(|| Ok(machine.describe_targets(&ids)))
            }),
            Err(status) => drop(reply.send(Err(status))),
        };
        self.call(solve).await
    }

    async fn cancel(&self, request: Request<proto::CancelRequest>) -> Answer<proto::Targets> {
        self.write(move |machine| Ok(machine.cancel_targets(request.get_ref())))
            .await
    }

    async fn block(&self, request: Request<proto::BlockRequest>) -> Answer<Nothing> {
        self.write(move |machine| machine.block(request.get_ref()).map(|()| Nothing {}))
            .await
    }

    async fn backup(&self, request: Request<proto::BackupRequest>) -> Answer<Nothing> {
        let path = PathBuf::from(request.into_inner().path);
        // Waiting for a sync first means that a new database has its files.
        self.write(|_| Ok(())).await?;
        let no_disk = || Error::Invalid("a database in memory has no backup".into());
        let disk = self
            .read(move |machine| machine.store().disk().cloned().ok_or_else(no_disk))
            .await?
            .into_inner();
        let backup = move |_: &mut Driver, reply: Reply<Nothing>| {
            std::thread::spawn(move || {
                let done = disk
                    .backup(&path)
                    .map_err(|error| Status::aborted(format!("no backup was made: {error}")));
                drop(disk);
                reply.send(done.map(|()| Nothing {})).ok()
            });
        };
        self.call(backup).await
    }

    async fn import(&self, request: Request<proto::ImportRequest>) -> Answer<proto::Imported> {
        self.write(|machine| machine.import(request.into_inner()))
            .await
    }

    async fn get_facts(&self, request: Request<proto::Fetch>) -> Answer<proto::Page> {
        self.read(move |machine| Ok(machine.page(request.get_ref())?))
            .await
    }

    async fn get_proof(&self, request: Request<proto::TargetId>) -> Answer<proto::Proof> {
        self.read(move |machine| machine.proof(request.get_ref().id))
            .await
    }

    async fn get_fragment(&self, request: Request<proto::FragmentId>) -> Answer<proto::Fragment> {
        self.read(move |machine| machine.fragment(request.get_ref().id))
            .await
    }

    async fn recheck(&self, _: Request<Nothing>) -> Answer<Nothing> {
        let recheck = |machine: &mut Machine| {
            machine.recheck();
            Ok(Nothing {})
        };
        self.read(recheck).await
    }

    async fn explore(&self, request: Request<proto::ExploreRequest>) -> Answer<proto::ProofNode> {
        let explore = move |driver: &mut Driver, reply| match driver
            .ask(|machine| machine.explore(request.into_inner()))
        {
            Ok(id) => driver.await_answer(EXPLORE_WAIT, reply, move |machine, is_late| {
                let answer = machine.explored(id, is_late)?;
                Some(answer.map_err(|why| Status::invalid_argument(why.to_string())))
            }),
            Err(status) => drop(reply.send(Err(status))),
        };
        self.call(explore).await
    }
}
