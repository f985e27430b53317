//! Workers' streams, joined to the coordinator's thread through bounded queues.

use std::sync::Arc;
use std::time::Duration;

use sprouts_proto::work_server::Work;
use sprouts_proto::{Down, FromWorker, Message, ToWorker, Up};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};

use crate::driver::{Event, Peer};
use crate::{Handle, SessionId};

/// The coordinator's queue holds this many bytes, and a message counts as at least `LEAST_CHARGE`.
/// A short queue keeps `status` quick; the rest wait in their connections, and take turns.
const QUEUE_BYTES: usize = 32 << 20;
const LEAST_CHARGE: usize = 256 << 10;
/// One worker is read at no more than this many messages in each `RATE_WINDOW`.
const RATE_LIMIT: u32 = 1000;
const RATE_WINDOW: Duration = Duration::from_millis(100);
/// A worker that is this many messages behind is dropped. Before that, it just misses facts.
const MAX_BEHIND: usize = 4096;
const MISSES_FACTS: usize = 64;
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);

pub struct WorkService {
    handle: Handle,
    queue: Arc<Semaphore>,
}

impl WorkService {
    pub fn new(handle: Handle) -> Self {
        Self {
            handle,
            queue: Arc::new(Semaphore::new(QUEUE_BYTES)),
        }
    }
}

#[tonic::async_trait]
impl Work for WorkService {
    type SessionStream = ReceiverStream<tonic::Result<ToWorker>>;

    async fn session(
        &self,
        request: Request<Streaming<FromWorker>>,
    ) -> tonic::Result<Response<Self::SessionStream>> {
        let mut incoming = request.into_inner();
        let first = timeout(HELLO_TIMEOUT, incoming.message())
            .await
            .map_err(|_| Status::deadline_exceeded("no hello came"))??;
        let Some(hello @ Up::Hello(_)) = first.and_then(|first| first.message) else {
            return Err(Status::failed_precondition(
                "it speaks another protocol; run the coordinator's build",
            ));
        };
        let (outgoing, stream) = mpsc::channel(MAX_BEHIND);
        let (handle, queue, id) = (
            self.handle.clone(),
            self.queue.clone(),
            self.handle.new_session(),
        );
        handle.connect(id, Box::new(Remote(outgoing)));
        handle.deliver(id, hello);
        tokio::spawn(async move {
            read(id, incoming, &handle, queue).await;
            handle.post(Event::Disconnect(id));
        });
        Ok(Response::new(ReceiverStream::new(stream)))
    }
}

async fn read(
    id: SessionId,
    mut incoming: Streaming<FromWorker>,
    handle: &Handle,
    queue: Arc<Semaphore>,
) {
    loop {
        let window_ends = Instant::now() + RATE_WINDOW;
        for _ in 0..RATE_LIMIT {
            let Ok(Some(received)) = incoming.message().await else {
                return;
            };
            let charge = received.encoded_len().clamp(LEAST_CHARGE, QUEUE_BYTES) as u32;
            let Ok(permit) = queue.clone().acquire_many_owned(charge).await else {
                return;
            };
            if let Some(message) = received.message {
                handle.post(Event::Message(id, message, Some(permit)));
            }
        }
        sleep_until(window_ends).await;
    }
}

struct Remote(mpsc::Sender<tonic::Result<ToWorker>>);

impl Peer for Remote {
    fn send(&self, message: Down) -> bool {
        let lagging = MAX_BEHIND - self.0.capacity() > MISSES_FACTS;
        (lagging && matches!(message, Down::Bulletin(_)))
            || self
                .0
                .try_send(Ok(ToWorker {
                    message: Some(message),
                }))
                .is_ok()
    }

    fn close(&self, why: Status) {
        // If there is no room to say why, the stream still ends when this is dropped.
        let _ = self.0.try_send(Err(why));
    }
}
