//! Flags that the worker shares with the other commands.

use std::io::{IsTerminal, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, StringValueParser};
use clap::{Args, ValueEnum};
use sprouts_proto::Token;
use sprouts_proto::dial::{Address, Dial};
use sprouts_search::Guide;
use tracing_subscriber::EnvFilter;

pub use crate::setting::{Setting, Sourced};
pub use sprouts_verify::{MemoryFlags, default_memory, parse_memory};

/// Memory for the program, its stacks and its messages, which the tables cannot have.
pub const OVERHEAD_BYTES: usize = 24 << 20;
/// The most threads in one process.
pub const MAX_THREADS: usize = 1024;
const MAX_MODEL_BYTES: u64 = 8 << 20;

/// Where a coordinator is.
#[derive(Args, Clone, Debug)]
pub struct AddressFlags {
    /// The coordinator, such as http://127.0.0.1:7070
    #[arg(long, value_name = "URL", env = "SPROUTS_COORDINATOR", value_parser = Sourced(StringValueParser::new()))]
    coordinator: Option<Setting<String>>,
    /// A file that holds the coordinator's URL, read again for each connection
    #[arg(long, value_name = "FILE", env = "SPROUTS_ADDRESS_FILE", value_parser = Sourced(PathBufValueParser::new()))]
    address_file: Option<Setting<PathBuf>>,
    /// Use TLS, trusting the authority in this PEM file
    #[arg(long, value_name = "FILE", env = "SPROUTS_TLS_CA")]
    pub tls_ca: Option<PathBuf>,
    /// Our own certificate, for mutual TLS
    #[arg(
        long,
        value_name = "FILE",
        env = "SPROUTS_TLS_CERT",
        requires = "tls_key"
    )]
    pub tls_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(
        long,
        value_name = "FILE",
        env = "SPROUTS_TLS_KEY",
        requires = "tls_cert"
    )]
    pub tls_key: Option<PathBuf>,
}

impl AddressFlags {
    /// Whether the command line itself names a coordinator.
    pub fn is_typed(&self) -> bool {
        Setting::is_typed(&self.coordinator) || Setting::is_typed(&self.address_file)
    }

    /// How to reach the coordinator, if one is named. A flag beats a variable, and then a URL
    /// beats a file.
    pub fn dial(&self, token: Option<Token>) -> Option<Dial> {
        let url = self.coordinator.clone();
        let url = url.filter(|url| {
            url.typed || !(url.value.is_empty() || Setting::is_typed(&self.address_file))
        });
        Some(Dial {
            address: match url {
                Some(url) => Address::Url(url.value),
                None => Address::File(self.address_file.clone()?.value),
            },
            token,
            authority: self.tls_ca.clone(),
            identity: self.tls_cert.clone().zip(self.tls_key.clone()),
        })
    }
}

/// How log lines are written.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    /// For people
    Text,
    /// One JSON object a line
    Json,
}

impl LogFormat {
    /// Sends logs to standard error, from `level` up unless `SPROUTS_LOG` says otherwise.
    pub fn install(self, level: &str) {
        let filter =
            EnvFilter::try_from_env("SPROUTS_LOG").unwrap_or_else(|_| EnvFilter::new(level));
        let logs = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(std::io::stderr)
            .with_target(false);
        // A program that embeds us may have its own subscriber, which then stays.
        let _ = match self {
            Self::Text => logs.with_ansi(std::io::stderr().is_terminal()).try_init(),
            Self::Json => logs.json().flatten_event(true).try_init(),
        };
    }
}

/// Reads `--threads`.
pub fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text
        .trim()
        .parse()
        .ok()
        .filter(|threads: &NonZeroUsize| threads.get() <= MAX_THREADS);
    threads.ok_or_else(|| format!("give a number from 1 to {MAX_THREADS}"))
}

/// Reads `--model`: the guide, and its weights, which are empty for `none`.
pub fn read_model(path: &Path) -> Result<(Guide, Vec<u8>), String> {
    if path == Path::new("none") {
        return Ok((Guide::none(), Vec::new()));
    }
    let refuse =
        |why: &dyn std::fmt::Display| format!("cannot use the model {}: {why}", path.display());
    let mut weights = Vec::new();
    let file = std::fs::File::open(path).map_err(|error| refuse(&error))?;
    file.take(MAX_MODEL_BYTES)
        .read_to_end(&mut weights)
        .map_err(|error| refuse(&error))?;
    if weights.len() as u64 == MAX_MODEL_BYTES {
        return Err(refuse(&"it is larger than 8 MiB"));
    }
    Ok((
        Guide::from_bytes(&weights).map_err(|error| refuse(&error))?,
        weights,
    ))
}

/// This machine's name.
pub fn host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}
