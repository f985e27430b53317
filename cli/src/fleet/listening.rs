//! A coordinator's addresses, and who may use them.

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::builder::BoolishValueParser;
use sprouts_engine::{Access, Tls};
use sprouts_proto::{Role, Token, pem};
use sprouts_worker::flags::host_name;

use crate::exit::bad_input;
use crate::output::Output;

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
pub struct ListenFlags {
    /// The address for workers and operators; any but loopback needs both tokens to be given
    #[arg(long, value_name = "ADDR", env = "SPROUTS_LISTEN", default_value = "127.0.0.1:7070", value_parser = parse_address)]
    listen: SocketAddr,
    /// Serve the dashboard here, under the same access rules
    #[arg(long, value_name = "ADDR", env = "SPROUTS_HTTP", value_parser = parse_address)]
    http: Option<SocketAddr>,
    /// Serve /metrics and /healthz here, to anyone
    #[arg(long, value_name = "ADDR", env = "SPROUTS_METRICS", value_parser = parse_address)]
    metrics: Option<SocketAddr>,
    /// Write the coordinator's URL to this file
    #[arg(long, value_name = "FILE", env = "SPROUTS_ADDRESS_FILE")]
    address_file: Option<PathBuf>,
    /// The host in that URL [default: that of --listen, or this machine's name]
    #[arg(long, value_name = "HOST", env = "SPROUTS_ADVERTISE")]
    advertise: Option<String>,
    /// A file that holds the worker token [default: the variable SPROUTS_WORKER_TOKEN, or on loopback your own]
    #[arg(long, value_name = "FILE", env = "SPROUTS_WORKER_TOKEN_FILE")]
    worker_token_file: Option<PathBuf>,
    /// A file that holds the operator token [default: the variable SPROUTS_OPERATOR_TOKEN, or on loopback your own]
    #[arg(long, value_name = "FILE", env = "SPROUTS_OPERATOR_TOKEN_FILE")]
    operator_token_file: Option<PathBuf>,
    /// Do without tokens: anyone who can reach it is an operator
    #[arg(long, env = "SPROUTS_INSECURE", value_parser = BoolishValueParser::new())]
    insecure: bool,
    /// Use TLS, with the certificate in this PEM file
    #[arg(
        long,
        value_name = "FILE",
        env = "SPROUTS_TLS_CERT",
        requires = "tls_key"
    )]
    tls_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(
        long,
        value_name = "FILE",
        env = "SPROUTS_TLS_KEY",
        requires = "tls_cert"
    )]
    tls_key: Option<PathBuf>,
    /// Admit only clients whose certificates the authority in this PEM file has signed
    #[arg(
        long,
        value_name = "FILE",
        env = "SPROUTS_TLS_CLIENT_CA",
        requires = "tls_cert"
    )]
    tls_client_ca: Option<PathBuf>,
}

/// Sockets that are bound, and not yet served.
pub struct Listeners {
    pub grpc: TcpListener,
    pub http: Option<TcpListener>,
    pub metrics: Option<TcpListener>,
}

impl ListenFlags {
    /// The access rules, if they are fit for the addresses.
    pub fn access(&self) -> anyhow::Result<Access> {
        let given = |role, file: &Option<PathBuf>| Token::given(role, file.as_deref());
        let mut access = Access {
            worker_token: given(Role::Worker, &self.worker_token_file).map_err(bad_input)?,
            operator_token: given(Role::Operator, &self.operator_token_file).map_err(bad_input)?,
            insecure: self.insecure,
            tls: self.tls().map_err(bad_input)?,
        };
        self.http
            .into_iter()
            .chain([self.listen])
            .try_for_each(|address| access.check_address(address))
            .map_err(bad_input)?;
        access.close().map_err(bad_input)?;
        Ok(access)
    }

    fn tls(&self) -> Result<Option<Tls>, String> {
        let (Some(certificate), Some(key)) = (&self.tls_cert, &self.tls_key) else {
            return Ok(None);
        };
        let client_authority = self.tls_client_ca.as_deref().map(pem::certificates);
        Ok(Some(Tls {
            certificate: pem::certificates(certificate)?,
            key: pem::key(key)?,
            client_authority: client_authority.transpose()?,
        }))
    }

    /// The file that holds the operator token, if one does.
    pub fn operator_token_file(&self) -> Option<PathBuf> {
        let is_own = !self.insecure && matches!(Token::given(Role::Operator, None), Ok(None));
        let own = || Role::Operator.own_file().filter(|_| is_own);
        self.operator_token_file.clone().or_else(own)
    }

    /// Where the URL is to be written.
    pub fn address_file(&self) -> anyhow::Result<Option<Output>> {
        let output = |path: &Path| Output::new(path, "an address file", is_an_address);
        self.address_file.as_deref().map(output).transpose()
    }

    pub fn bind(&self) -> anyhow::Result<Listeners> {
        Ok(Listeners {
            grpc: bind(self.listen)?,
            http: self.http.map(bind).transpose()?,
            metrics: self.metrics.map(bind).transpose()?,
        })
    }

    /// The URL by which others reach a socket.
    pub fn url(&self, bound: SocketAddr) -> String {
        let scheme = if self.tls_cert.is_some() {
            "https"
        } else {
            "http"
        };
        match self
            .advertise
            .clone()
            .or_else(|| bound.ip().is_unspecified().then(host_name))
        {
            Some(host) if host.parse::<std::net::Ipv6Addr>().is_ok() => {
                format!("{scheme}://[{host}]:{}", bound.port())
            }
            Some(host) => format!("{scheme}://{host}:{}", bound.port()),
            None => format!("{scheme}://{bound}"),
        }
    }
}

fn is_an_address(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes.trim_ascii());
    let port = text.trim_end_matches('/').rsplit_once(':');
    !text.contains(char::is_whitespace) && port.is_some_and(|(_, port)| port.parse::<u16>().is_ok())
}

fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let listener =
        TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let address = text
        .trim()
        .to_socket_addrs()
        .ok()
        .and_then(|mut addresses| addresses.next());
    address.ok_or_else(|| "write a host and a port, like 127.0.0.1:7070".into())
}
