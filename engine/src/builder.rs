//! Making an engine: in this process, or as the client of a coordinator.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sprouts_coordinator::{Config, Folder, Running, Storage, Tuning};
use sprouts_proto::dial::{Address, Dial};
use sprouts_proto::{Model, Token};
use sprouts_search::Guide;
use sprouts_worker::flags::{MAX_THREADS, OVERHEAD_BYTES, default_memory};
use sprouts_worker::{Checker, Options};

use crate::client::{Client, Connection};
use crate::local::Local;
use crate::{Engine, Error, Result};

/// How many fragments a coordinator checks at a time. Each check has memory of its own.
const MOST_REFEREES: usize = 8;

/// The settings of an engine that runs in this process.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    database: Option<PathBuf>,
    opening: Opening,
    threads: Option<usize>,
    memory: Option<usize>,
    model: Option<Vec<u8>>,
    lease_timeout: Option<Duration>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Opening {
    #[default]
    Create,
    Existing,
    ReadOnly,
}

impl Engine {
    /// Settings for an engine in this process. For a cluster, see [`Remote`].
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Builder {
    /// Keeps results in this folder, which is made if it is absent. By default nothing is kept.
    pub fn database(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            database: Some(folder.into()),
            ..self
        }
    }

    /// Makes no database: one that is absent is an error.
    pub fn existing(self) -> Self {
        Self {
            opening: Opening::Existing,
            ..self
        }
    }

    /// Reads the database as it is when it is opened, even if another process is using it or its
    /// disk is full. No file is made or changed, so whatever this engine finds is not kept.
    pub fn read_only(self) -> Self {
        Self {
            opening: Opening::ReadOnly,
            ..self
        }
    }

    /// How many threads search. By default there is one for each core. With none, the engine
    /// can only read its database.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// The most memory to use, in bytes. By default it is 4 GiB, or three quarters of what the
    /// machine or the process's cgroup allows, if that is less.
    pub fn memory(self, bytes: usize) -> Self {
        Self {
            memory: Some(bytes),
            ..self
        }
    }

    /// Orders the search with these weights in place of the built-in ones. Empty means no model.
    pub fn model(self, weights: Vec<u8>) -> Self {
        Self {
            model: Some(weights),
            ..self
        }
    }

    /// Makes it the coordinator of a fleet, which takes up its stored targets.
    #[doc(hidden)]
    pub fn service(self, lease_timeout: Duration) -> Self {
        Self {
            lease_timeout: Some(lease_timeout),
            ..self
        }
    }

    /// Opens the database and starts the threads.
    pub fn open(self) -> Result<Engine> {
        if let Some(weights) = self.model.as_deref().filter(|weights| !weights.is_empty()) {
            Guide::from_bytes(weights).map_err(|error| Error::Invalid(error.to_string()))?;
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or_else(cores).min(MAX_THREADS);
        let memory = self
            .memory
            .unwrap_or_else(default_memory)
            .saturating_sub(OVERHEAD_BYTES)
            .max(8 << 20);
        let database_memory = if threads == 0 {
            memory / 2
        } else {
            memory / 16
        };
        let storage = match &self.database {
            Some(path) => self.opening.storage(path, database_memory)?,
            None => Storage::Memory,
        };
        let seed = RandomState::new().hash_one(std::process::id());
        let config = Config {
            service: self.lease_timeout.is_some(),
            lease_timeout: self.lease_timeout.unwrap_or(Duration::from_secs(60)),
            model: Model {
                weights: self.model.map(Into::into),
            },
            referee: referee(),
            referees: cores().min(MOST_REFEREES),
            tuning: Tuning::default(),
            seed,
        };
        let worker = Options {
            name: "local".into(),
            instance: seed,
            threads,
            memory: memory - database_memory,
            guide: None,
        };
        let local = Local::start(Running::start(config, storage)?, worker)?;
        Ok(Engine::new(Client::Local(local)))
    }
}

impl Opening {
    fn storage(self, path: &Path, memory: usize) -> Result<Storage> {
        match self {
            Self::Create => {}
            Self::Existing => Folder::check_exists(path)?,
            Self::ReadOnly => {
                let disk = Folder::read(path, memory)?;
                return Ok(Storage::Custom(Arc::new(move || Ok(disk.clone()))));
            }
        }
        Ok(Storage::Folder(Folder::lock(path)?, memory))
    }
}

/// Each check takes a checker that an earlier one has warmed, if one is free.
fn referee() -> sprouts_coordinator::Referee {
    let free = parking_lot::Mutex::new(Vec::<Checker>::new());
    Arc::new(move |rules, check| {
        let mut checker = free.lock().pop().unwrap_or_default();
        let checked = checker.check(rules, check, &mut |_| ControlFlow::Continue(()));
        free.lock().push(checker);
        checked
    })
}

/// The settings of an engine that hands its work to a coordinator.
#[derive(Clone, Debug)]
pub struct Remote(#[doc(hidden)] pub Dial);

impl Remote {
    /// The coordinator at a URL such as `http://127.0.0.1:7070`.
    pub fn new(url: impl Into<String>) -> Self {
        Self(Dial {
            address: Address::Url(url.into()),
            token: None,
            authority: None,
            identity: None,
        })
    }

    /// Shows this operator token. By default a coordinator on loopback is shown the user's own.
    pub fn token(self, token: &str) -> Result<Self> {
        let token = Token::new(token).map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Self(Dial {
            token: Some(token),
            ..self.0
        }))
    }

    /// Uses TLS, trusting the authority in this PEM file.
    pub fn authority(self, file: impl Into<PathBuf>) -> Self {
        Self(Dial {
            authority: Some(file.into()),
            ..self.0
        })
    }

    /// Shows the certificate and key in these PEM files, for mutual TLS.
    pub fn identity(self, certificate: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        Self(Dial {
            identity: Some((certificate.into(), key.into())),
            ..self.0
        })
    }

    /// Connects. The engine connects again by itself whenever it has to.
    pub fn connect(self) -> Result<Engine> {
        Ok(Engine::new(Client::Remote(Connection::open(self.0)?)))
    }
}
