//! A worker's life over gRPC: staying connected, and leaving in good order.

use std::cell::Cell;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use sprouts_proto::dial::{Dial, DialError};
use sprouts_proto::work_client::WorkClient;
use sprouts_proto::{Down, FromWorker, MAX_MESSAGE_BYTES, Role};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Code;

use crate::worker::Worker;

const FIRST_RETRY: Duration = Duration::from_millis(100);
/// The jitter, which may double a pause, spreads a fleet's return so that it swamps nobody.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(FIRST_RETRY)
    .with_max_delay(Duration::from_secs(10))
    .with_factor(1.5)
    .with_jitter()
    .without_max_times();
/// After a connection that lasted this long, retries are quick again.
const STEADY: Duration = Duration::from_secs(20);
/// How long a coordinator may take to accept a session.
const GREETING: Duration = Duration::from_secs(30);
/// How long a draining worker lets its jobs run on.
const DRAIN: Duration = Duration::from_secs(10);
/// How long a leaving worker waits for its last reports to be acknowledged.
const FAREWELL: Duration = Duration::from_secs(5);

/// Why a worker gives up.
pub enum Refusal {
    /// Its own flags are wrong.
    Settings(String),
    /// The coordinator will not have it, or the machine will not run it.
    Fatal(String),
}

/// When a worker leaves of its own accord.
pub struct Patience {
    pub time_limit: Option<Duration>,
    pub idle: Option<Duration>,
}

/// Why a connection ended.
enum Broken {
    ForGood(Refusal),
    ForNow(String),
}

struct Life<'a> {
    worker: &'a Worker,
    dial: &'a Dial,
    last_busy: Cell<Instant>,
    coordinator_done: Notify,
}

/// Works until a signal, the end of its patience, or a refusal.
pub async fn serve(worker: &Worker, dial: &Dial, patience: Patience) -> Result<(), Refusal> {
    let listen = |kind| {
        signal(kind).map_err(|error| Refusal::Fatal(format!("cannot watch for signals: {error}")))
    };
    let signals = [
        listen(SignalKind::interrupt())?,
        listen(SignalKind::terminate())?,
    ];
    let life = Life {
        worker,
        dial,
        last_busy: Cell::new(Instant::now()),
        coordinator_done: Notify::new(),
    };
    tokio::select! {
        refusal = life.stay_connected() => Err(refusal),
        () = life.leave_when_due(patience, signals) => Ok(()),
    }
}

impl Life<'_> {
    async fn stay_connected(&self) -> Refusal {
        let mut pauses = RETRIES.build();
        loop {
            let began = Instant::now();
            let Err(broken) = self.session().await;
            self.worker.disconnect();
            let why = match broken {
                Broken::ForGood(refusal) => return refusal,
                Broken::ForNow(why) => why,
            };
            if began.elapsed() > STEADY {
                pauses = RETRIES.build();
            }
            let pause = pauses.next().unwrap_or_default();
            tracing::warn!(
                kept_reports = self.worker.unacknowledged(),
                "{why}; trying again in {pause:.1?}"
            );
            sleep(pause).await;
        }
    }

    async fn session(&self) -> Result<std::convert::Infallible, Broken> {
        let mut client = WorkClient::new(self.dial.connect(Role::Worker).await?)
            .max_decoding_message_size(MAX_MESSAGE_BYTES);
        // The outbox bounds this queue: it holds little more than what is unacknowledged.
        let (sender, receiver) = tokio::sync::mpsc::unbounded_channel();
        self.worker.connect(Box::new(move |message| {
            drop(sender.send(FromWorker {
                message: Some(message),
            }))
        }));
        let session = client.session(UnboundedReceiverStream::new(receiver));
        let mut messages = timeout(GREETING, session)
            .await
            .map_err(|_| Broken::ForNow("the coordinator did not answer".into()))??
            .into_inner();
        tracing::info!("connected to the coordinator");
        let heartbeat = sleep(Duration::ZERO);
        tokio::pin!(heartbeat);
        loop {
            tokio::select! {
                message = messages.message() => {
                    let message = message?.ok_or_else(|| Broken::ForNow("the coordinator closed the connection".into()))?;
                    message.message.into_iter().for_each(|message| self.receive(message));
                }
                () = &mut heartbeat => {
                    self.worker.heartbeat();
                    let interval = self.worker.heartbeat_interval();
                    heartbeat.as_mut().reset(Instant::now() + interval.max(FIRST_RETRY));
                }
            }
        }
    }

    fn receive(&self, message: Down) {
        match message {
            Down::Job(_) | Down::Agenda(_) => self.last_busy.set(Instant::now()),
            Down::Done(_) => self.coordinator_done.notify_waiters(),
            _ => {}
        }
        self.worker.receive(message);
    }

    async fn leave_when_due(&self, patience: Patience, mut signals: [Signal; 2]) {
        let time_limit = patience.time_limit.unwrap_or(Duration::MAX);
        let drain = tokio::select! {
            () = any_of(&mut signals) => true,
            () = sleep(time_limit) => false,
            () = self.idle_for(patience.idle.unwrap_or(Duration::MAX)), if patience.idle.is_some() => false,
            () = self.coordinator_done.notified(), if patience.idle.is_some() => {
                return tracing::info!("the coordinator's targets are done");
            }
        };
        self.worker.leave();
        if drain {
            tracing::info!("draining: finishing the running jobs; signal again to hand them back");
            tokio::select! {
                _ = timeout(DRAIN, until(|| !self.worker.is_busy())) => {}
                () = any_of(&mut signals) => {}
            }
        }
        self.worker.close();
        tokio::select! {
            _ = timeout(FAREWELL, until(|| !self.worker.is_busy() && self.worker.unacknowledged() == 0)) => {}
            () = any_of(&mut signals) => {}
        }
        tracing::info!(
            unacknowledged = self.worker.unacknowledged(),
            "work handed back; exiting"
        );
    }

    async fn idle_for(&self, limit: Duration) {
        while self.last_busy.get().elapsed() < limit {
            sleep((limit / 10).clamp(Duration::from_millis(10), Duration::from_secs(1))).await;
            if self.worker.is_busy() {
                self.last_busy.set(Instant::now());
            }
        }
    }
}

async fn any_of([interrupt, terminate]: &mut [Signal; 2]) {
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
}

async fn until(done: impl Fn() -> bool) {
    while !done() {
        sleep(Duration::from_millis(10)).await;
    }
}

impl From<DialError> for Broken {
    fn from(error: DialError) -> Self {
        match error {
            DialError::Settings(why) => Self::ForGood(Refusal::Settings(why)),
            DialError::Unreachable(why) => Self::ForNow(why),
        }
    }
}

impl From<tonic::Status> for Broken {
    fn from(status: tonic::Status) -> Self {
        let why = status.message();
        match status.code() {
            Code::Unauthenticated
            | Code::PermissionDenied
            | Code::FailedPrecondition
            | Code::Unimplemented => Self::ForGood(Refusal::Fatal(format!(
                "the coordinator turned this worker away: {why}"
            ))),
            _ => Self::ForNow(format!("lost the coordinator: {why}")),
        }
    }
}
