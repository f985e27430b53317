//! HTTPS with the coordinator's own keys.

use std::error::Error;
use std::io;
use std::sync::Arc;

use axum_server::tls_rustls::RustlsConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, crypto};
use sprouts_engine::Tls;

pub fn acceptor(tls: &Tls) -> io::Result<RustlsConfig> {
    let config = config(tls).map_err(|error| io::Error::other(format!("the TLS keys: {error}")))?;
    Ok(RustlsConfig::from_config(Arc::new(config)))
}

fn config(tls: &Tls) -> Result<ServerConfig, Box<dyn Error>> {
    #[allow(
        deprecated,
        reason = "the coordinator's gRPC port uses this provider, and needs no CMake"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let clients = match &tls.client_authority {
        None => WebPkiClientVerifier::no_client_auth(),
        Some(authority) => {
            let mut roots = RootCertStore::empty();
            for certificate in CertificateDer::pem_slice_iter(authority) {
                roots.add(certificate?)?;
            }
            WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build()?
        }
    };
    let chain = CertificateDer::pem_slice_iter(&tls.certificate).collect::<Result<_, _>>()?;
    let builder =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = builder.with_client_cert_verifier(clients);
    Ok(builder.with_single_cert(chain, PrivateKeyDer::from_pem_slice(&tls.key)?)?)
}
