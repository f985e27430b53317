//! The operator's calls, made in the same way on a coordinator here or elsewhere.

use std::time::Duration;

use parking_lot::Mutex;
use sprouts_proto::control_client::ControlClient;
use sprouts_proto::control_server::Control;
use sprouts_proto::dial::{self, Dial};
use sprouts_proto::*;
use tokio::runtime::Runtime;

use crate::local::Local;
use crate::{Error, Result};

/// A status lists every target, so it can be larger than any other message.
const MAX_ANSWER_BYTES: usize = 256 << 20;
/// Pings find a coordinator that has gone. These end the wait for one that is there, but stuck.
const ANSWER_TIME: Duration = Duration::from_secs(5 * 60);
const BACKUP_TIME: Duration = Duration::from_secs(12 * 3600);

#[allow(
    clippy::large_enum_variant,
    reason = "an engine has one, behind an Arc"
)]
pub enum Client {
    Local(Local),
    Remote(Connection),
}

macro_rules! calls {
    ($($name:ident($request:ty) -> $answer:ty, $time:expr;)*) => {
        impl Client {$(
            pub fn $name(&self, request: $request) -> Result<$answer> {
                match self {
                    Self::Local(local) => {
                        let answer = pollster::block_on(local.handle.$name(tonic::Request::new(request)));
                        answer.map(tonic::Response::into_inner).map_err(|status| Error::of_status(&status, false))
                    }
                    Self::Remote(connection) => connection.call($time, |mut client| async move { client.$name(request).await }),
                }
            }
        )*}
    };
}

calls! {
    get_status(Nothing) -> Status, ANSWER_TIME;
    solve(SolveRequest) -> Targets, ANSWER_TIME;
    cancel(CancelRequest) -> Targets, ANSWER_TIME;
    block(BlockRequest) -> Nothing, ANSWER_TIME;
    backup(BackupRequest) -> Nothing, BACKUP_TIME;
    import(ImportRequest) -> Imported, ANSWER_TIME;
    get_facts(Fetch) -> Page, ANSWER_TIME;
    get_proof(TargetId) -> Proof, ANSWER_TIME;
    get_fragment(FragmentId) -> Fragment, ANSWER_TIME;
    recheck(Nothing) -> Nothing, ANSWER_TIME;
    explore(ExploreRequest) -> ProofNode, ANSWER_TIME;
}

pub struct Connection {
    dial: Dial,
    /// Absent only while it is being dropped.
    runtime: Option<Runtime>,
    /// Dropped when a call fails, since the coordinator may return at another address.
    client: Mutex<Option<ControlClient<dial::Connection>>>,
}

impl Connection {
    pub fn open(dial: Dial) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build();
        let runtime = runtime.map_err(|error| Error::Failed(format!("cannot start: {error}")))?;
        let connection = Self {
            dial,
            runtime: Some(runtime),
            client: Mutex::new(None),
        };
        connection.client()?;
        Ok(connection)
    }

    fn client(&self) -> Result<ControlClient<dial::Connection>> {
        if let Some(client) = self.client.lock().clone() {
            return Ok(client);
        }
        let dial = self.dial.clone();
        let connection = self
            .run(async move { dial.connect(Role::Operator).await })?
            .map_err(Error::of_dial)?;
        let client = ControlClient::new(connection).max_decoding_message_size(MAX_ANSWER_BYTES);
        Ok(self.client.lock().insert(client).clone())
    }

    fn call<T, F>(
        &self,
        time: Duration,
        call: impl FnOnce(ControlClient<dial::Connection>) -> F,
    ) -> Result<T>
    where
        T: Send + 'static,
        F: Future<Output = tonic::Result<tonic::Response<T>>> + Send + 'static,
    {
        let answer = call(self.client()?);
        self.run(async move { tokio::time::timeout(time, answer).await })?
            .unwrap_or_else(|_| Err(tonic::Status::unavailable("it took too long")))
            .map(tonic::Response::into_inner)
            .map_err(|status| {
                self.client.lock().take();
                Error::of_status(&status, true)
            })
    }

    /// Blocks without entering our runtime, so the caller may be inside another.
    fn run<T: Send + 'static>(
        &self,
        future: impl Future<Output = T> + Send + 'static,
    ) -> Result<T> {
        let task = self
            .runtime
            .as_ref()
            .expect("the runtime lasts until the drop")
            .spawn(future);
        pollster::block_on(task).map_err(|error| Error::Failed(error.to_string()))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.runtime
            .take()
            .into_iter()
            .for_each(Runtime::shutdown_background);
    }
}
