//! A coordinator on the network: gRPC for workers and operators, and HTTP for monitors.

mod access;
mod metrics;
mod work;

use std::time::Duration;

use sprouts_proto::control_server::ControlServer;
use sprouts_proto::dial::{KEEPALIVE, root_cause};
use sprouts_proto::work_server::WorkServer;
use sprouts_proto::{DESCRIPTORS, MAX_MESSAGE_BYTES};
use tokio::net::TcpListener;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Certificate, Identity, Server, ServerTlsConfig};

pub use self::access::{Access, Tls};
pub use self::metrics::monitoring;
use self::work::WorkService;
use crate::Handle;

const STREAMS_PER_CONNECTION: u32 = 64;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// Readies the gRPC services. They run until the future is dropped.
pub fn grpc(
    handle: &Handle,
    access: &Access,
    listener: TcpListener,
) -> Result<impl Future<Output = Result<(), String>> + use<>, String> {
    let mut server = Server::builder()
        .http2_keepalive_interval(Some(KEEPALIVE))
        .http2_keepalive_timeout(Some(KEEPALIVE))
        .max_concurrent_streams(STREAMS_PER_CONNECTION);
    if let Some(tls) = &access.tls {
        server = server
            .tls_config(tls_config(tls))
            .map_err(|error| format!("cannot set up TLS: {}", root_cause(&error)))?;
    }
    let work = WorkServer::new(WorkService::new(handle.clone()))
        .max_decoding_message_size(MAX_MESSAGE_BYTES);
    let control = ControlServer::new(handle.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES);
    let (health_reporter, health) = tonic_health::server::health_reporter();
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let router = server
        .add_service(InterceptedService::new(work, access.worker_gate()))
        .add_service(InterceptedService::new(control, access.operator_gate()))
        .add_service(health)
        .add_service(reflection().build_v1().map_err(|error| error.to_string())?)
        .add_service(
            reflection()
                .build_v1alpha()
                .map_err(|error| error.to_string())?,
        );
    // `serve_with_incoming` ignores the builder's own settings for sockets.
    let incoming = TcpIncoming::from(listener)
        .with_nodelay(Some(true))
        .with_keepalive(Some(KEEPALIVE));
    let handle = handle.clone();
    Ok(async move {
        tokio::select! {
            served = router.serve_with_incoming(incoming) => served.map_err(|error| root_cause(&error)),
            never = metrics::report_health(handle, health_reporter) => match never {},
        }
    })
}

fn tls_config(tls: &Tls) -> ServerTlsConfig {
    let config = ServerTlsConfig::new()
        .identity(Identity::from_pem(&tls.certificate, &tls.key))
        .timeout(HANDSHAKE_TIMEOUT);
    match &tls.client_authority {
        Some(authority) => config.client_ca_root(Certificate::from_pem(authority)),
        None => config,
    }
}
