//! The files of TLS. A wrong one is refused here, since otherwise it shows only as failed handshakes.

use std::path::Path;

use rustls_pki_types::pem::PemObject;
use rustls_pki_types::{CertificateDer, PrivateKeyDer};

/// The contents of a PEM file of certificates.
pub fn certificates(path: &Path) -> Result<Vec<u8>, String> {
    read(path, "certificate", |pem| {
        CertificateDer::pem_slice_iter(pem)
            .flatten()
            .any(|certificate| webpki::anchor_from_trusted_cert(&certificate).is_ok())
    })
}

/// The contents of a PEM file with a private key.
pub fn key(path: &Path) -> Result<Vec<u8>, String> {
    read(path, "unencrypted private key", |pem| {
        PrivateKeyDer::from_pem_slice(pem).is_ok()
    })
}

fn read(path: &Path, what: &str, holds_one: fn(&[u8]) -> bool) -> Result<Vec<u8>, String> {
    let name = path.display();
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let pem = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    match holds_one(pem) {
        true => Ok(pem.into()),
        false => Err(format!("{name} holds no {what} in PEM form")),
    }
}
