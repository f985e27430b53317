//! Reaching a coordinator: its address, a token, and TLS.

use std::error::Error;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tonic::metadata::{Ascii, MetadataValue};
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity, Uri};

use crate::{Role, Token, neighbour, pem};

/// For looking up the host, connecting, and the TLS handshake together. A channel that connects
/// again by itself has this long for each.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A silent peer is pinged after this long, and given up after as long again.
pub const KEEPALIVE: Duration = Duration::from_secs(10);

/// A connection that sends its token with each call.
pub type Connection = InterceptedService<Channel, Bearer>;

/// Where a coordinator is.
#[derive(Clone, Debug)]
pub enum Address {
    /// At this URL.
    Url(String),
    /// At the URL in this file, which is read again for each connection.
    File(PathBuf),
}

/// Everything needed to reach a coordinator.
#[derive(Clone, Debug)]
pub struct Dial {
    /// Where it is.
    pub address: Address,
    /// The token to show. With none, this user's coordinator on loopback is shown their own.
    pub token: Option<Token>,
    /// A PEM file of the authority that signed the coordinator's certificate.
    pub authority: Option<PathBuf>,
    /// PEM files of our own certificate and key, for mutual TLS.
    pub identity: Option<(PathBuf, PathBuf)>,
}

/// Why there is no connection.
#[derive(Debug, thiserror::Error)]
pub enum DialError {
    /// Trying again cannot help.
    #[error("{0}")]
    Settings(String),
    /// The coordinator may be there later.
    #[error("{0}")]
    Unreachable(String),
}

impl Dial {
    /// Connects, to act in a role.
    pub async fn connect(&self, role: Role) -> Result<Connection, DialError> {
        let tls = self.authority.as_deref().map(|file| self.tls(file));
        let tls = tls.transpose().map_err(DialError::Settings)?;
        let url = self.url()?;
        let endpoint = self.endpoint(&url, tls)?;
        let unreachable =
            |why| DialError::Unreachable(format!("cannot reach a coordinator at {url}: {why}"));
        let channel = tokio::time::timeout(CONNECT_TIMEOUT, endpoint.connect())
            .await
            .map_err(|_| unreachable(format!("no answer in {CONNECT_TIMEOUT:?}")))?
            .map_err(|error| unreachable(root_cause(&error)))?;
        // A user's first coordinator makes the token before it listens, so it is there by now.
        let token = match &self.token {
            None if is_ours(endpoint.uri()) => {
                Token::own(role).map_err(|error| DialError::Settings(error.to_string()))?
            }
            given => given.clone(),
        };
        let header = token.and_then(|token| token.header().parse().ok());
        Ok(InterceptedService::new(channel, Bearer(header)))
    }

    fn url(&self) -> Result<String, DialError> {
        let text = match &self.address {
            Address::Url(url) => url.clone(),
            Address::File(path) => std::fs::read_to_string(path).map_err(|error| {
                DialError::Unreachable(format!("cannot read {}: {error}", path.display()))
            })?,
        };
        let text = text.trim_start_matches('\u{feff}').trim();
        let scheme = if self.authority.is_some() {
            "https"
        } else {
            "http"
        };
        Ok(if text.contains("://") {
            text.into()
        } else {
            format!("{scheme}://{text}")
        })
    }

    fn endpoint(&self, url: &str, tls: Option<ClientTlsConfig>) -> Result<Endpoint, DialError> {
        // An address file may be caught half written, or be put right later.
        let bad_url = |why: &str| {
            let message = format!("{url:?} is not a coordinator's address: {why}");
            match self.address {
                Address::Url(_) => DialError::Settings(message),
                Address::File(_) => DialError::Unreachable(message),
            }
        };
        let endpoint = Endpoint::from_shared(url.to_owned())
            .map_err(|_| bad_url("write it like http://127.0.0.1:7070"))?
            .connect_timeout(CONNECT_TIMEOUT)
            .tcp_nodelay(true)
            .http2_keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE)
            .keep_alive_while_idle(true);
        match (endpoint.uri().scheme_str(), tls) {
            (Some("http"), None) => Ok(endpoint),
            (Some("http"), Some(_)) => Err(bad_url("--tls-ca needs https://")),
            (Some("https"), None) => Err(bad_url("https:// needs --tls-ca")),
            (Some("https"), Some(tls)) => endpoint.tls_config(tls).map_err(|error| {
                DialError::Settings(format!("cannot set up TLS: {}", root_cause(&error)))
            }),
            _ => Err(bad_url("it must start with http:// or https://")),
        }
    }

    fn tls(&self, authority: &Path) -> Result<ClientTlsConfig, String> {
        let tls = ClientTlsConfig::new()
            .timeout(CONNECT_TIMEOUT)
            .ca_certificate(Certificate::from_pem(pem::certificates(authority)?));
        Ok(match &self.identity {
            Some((certificate, key)) => tls.identity(Identity::from_pem(
                pem::certificates(certificate)?,
                pem::key(key)?,
            )),
            None => tls,
        })
    }
}

/// Whether a URL leads to this machine, and not to a port that another of its users has taken.
fn is_ours(url: &Uri) -> bool {
    let usual_port = if url.scheme_str() == Some("https") {
        443
    } else {
        80
    };
    url.host().is_some_and(is_loopback)
        && !neighbour::is_anothers(url.port_u16().unwrap_or(usual_port), 0)
}

/// Whether the host of a URL is this machine.
fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// The innermost cause of an error: transport errors say little on the outside.
pub fn root_cause(mut error: &(dyn Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}

/// Adds the token to each call.
#[derive(Clone)]
pub struct Bearer(Option<MetadataValue<Ascii>>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: tonic::Request<()>) -> tonic::Result<tonic::Request<()>> {
        if let Some(mut header) = self.0.clone() {
            header.set_sensitive(true);
            request.metadata_mut().insert("authorization", header);
        }
        Ok(request)
    }
}

#[cfg(test)]
mod tests {
    use super::is_loopback;

    #[test]
    fn only_this_machine_is_shown_the_users_own_token() {
        for host in ["localhost", "127.0.0.1", "127.0.1.1", "[::1]"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in [
            "192.0.2.1",
            "localhost.example",
            "127.0.0.1.example",
            "[::]",
        ] {
            assert!(!is_loopback(host), "{host}");
        }
    }
}
