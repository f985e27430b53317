//! Serving HTTP, with bounds on how many connections there are and how long each may be silent.

use std::future::{Ready, ready};
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use axum_server::accept::Accept;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;
use tower::Layer;

const MAX_CONNECTIONS: usize = 128;
/// For a request's head, and for a connection to stay idle.
const HEAD_TIME: Duration = Duration::from_secs(10);
/// For a client to take any more of an answer.
const WRITE_TIME: Duration = Duration::from_secs(60);

/// Who made a request.
#[derive(Clone, Copy)]
pub struct Caller {
    pub from: SocketAddr,
    pub port: u16,
}

/// Serves until it is dropped.
pub async fn serve(
    router: Router,
    listener: TcpListener,
    tls: Option<RustlsConfig>,
) -> io::Result<()> {
    let (places, port) = (
        Arc::new(Semaphore::new(MAX_CONNECTIONS)),
        listener.local_addr()?.port(),
    );
    // A connection keeps its place for as long as its service lasts.
    let services = tower::service_fn(move |from| {
        let (places, router) = (places.clone(), router.clone());
        async move {
            let place = Arc::new(places.acquire_owned().await);
            io::Result::Ok(Extension(place).layer(Extension(Caller { from, port }).layer(router)))
        }
    });
    listener.set_nonblocking(true)?;
    let mut server = axum_server::from_tcp(listener)?.http1_only();
    server
        .http_builder()
        .http1()
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(64 << 10);
    match tls {
        Some(tls) => {
            server
                .acceptor(RustlsAcceptor::new(tls).acceptor(Impatient))
                .serve(services)
                .await
        }
        None => server.acceptor(Impatient).serve(services).await,
    }
}

#[derive(Clone)]
struct Impatient;

impl<S> Accept<TcpStream, S> for Impatient {
    type Stream = Pin<Box<TimeoutWriter<TcpStream>>>;
    type Service = S;
    type Future = Ready<io::Result<(Self::Stream, S)>>;

    fn accept(&self, stream: TcpStream, service: S) -> Self::Future {
        let nodelay = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(WRITE_TIME));
        ready(nodelay.map(|()| (Box::pin(stream), service)))
    }
}
