//! The `worker` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use sprouts_proto::dial::Dial;
use sprouts_proto::{Role, Token};

use crate::flags::{self, AddressFlags, LogFormat, MemoryFlags};
use crate::remote::{self, Patience, Refusal};
use crate::worker::{Options, Worker};

/// The flags of a worker.
#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    address: AddressFlags,
    /// A file that holds the worker token [default: the variable SPROUTS_WORKER_TOKEN, or on loopback your own]
    #[arg(long, value_name = "FILE", env = "SPROUTS_WORKER_TOKEN_FILE")]
    worker_token_file: Option<PathBuf>,
    /// The name that its claims are recorded and blocked under [default: HOST-PID]
    #[arg(long, env = "SPROUTS_NAME")]
    name: Option<String>,
    /// Threads that search [default: one for each core]
    #[arg(long, value_name = "N", env = "SPROUTS_THREADS", value_parser = flags::parse_threads)]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    memory: MemoryFlags,
    /// Hand the work back and exit after this long, such as 10m
    #[arg(long, value_name = "TIME", env = "SPROUTS_TIME_LIMIT", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Exit after this long without a job, or when the coordinator exits with its targets done
    #[arg(long, value_name = "TIME", env = "SPROUTS_EXIT_WHEN_IDLE", value_parser = humantime::parse_duration,
          num_args = 0..=1, default_missing_value = "1m")]
    exit_when_idle: Option<Duration>,
    /// The model that orders the search, or `none` [default: the coordinator's]
    #[arg(long, value_name = "FILE", env = "SPROUTS_MODEL")]
    model: Option<PathBuf>,
    /// How to write logs
    #[arg(
        long,
        value_name = "FORMAT",
        env = "SPROUTS_LOG_FORMAT",
        default_value = "text"
    )]
    log_format: LogFormat,
}

/// Works until stopped.
pub fn run(args: Args) -> ExitCode {
    args.log_format.install("info");
    let (message, code) = match work(&args) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Refusal::Settings(message)) => (message, 2),
        Err(Refusal::Fatal(message)) => (message, 1),
    };
    match args.log_format {
        LogFormat::Text => eprintln!("error: {message}"),
        LogFormat::Json => tracing::error!("{message}"),
    }
    ExitCode::from(code)
}

fn work(args: &Args) -> Result<(), Refusal> {
    let dial = args.dial().map_err(Refusal::Settings)?;
    let worker = Worker::new(args.options().map_err(Refusal::Settings)?);
    let broken = |error: std::io::Error| Refusal::Fatal(format!("cannot start: {error}"));
    // The threads are not joined: one that hangs must not keep the process from exiting.
    worker.spawn_slots().map_err(broken)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(broken)?;
    let patience = Patience {
        time_limit: args.time_limit,
        idle: args.exit_when_idle,
    };
    let result = runtime.block_on(remote::serve(&worker, &dial, patience));
    runtime.shutdown_background();
    result
}

impl Args {
    fn dial(&self) -> Result<Dial, String> {
        let token = Token::given(Role::Worker, self.worker_token_file.as_deref());
        let dial = self.address.dial(token.map_err(|error| error.to_string())?);
        dial.ok_or_else(|| {
            "name a coordinator with --coordinator URL or --address-file FILE".into()
        })
    }

    fn options(&self) -> Result<Options, String> {
        let default_name = || format!("{}-{}", flags::host_name(), std::process::id());
        let cores = || std::thread::available_parallelism().ok();
        Ok(Options {
            name: self.name.clone().unwrap_or_else(default_name),
            instance: std::hash::BuildHasher::hash_one(
                &std::hash::RandomState::new(),
                std::process::id(),
            ),
            threads: self
                .threads
                .or_else(cores)
                .map_or(1, NonZeroUsize::get)
                .min(flags::MAX_THREADS),
            memory: self.memory.bytes() - flags::OVERHEAD_BYTES,
            guide: self
                .model
                .as_deref()
                .map(flags::read_model)
                .transpose()?
                .map(|(guide, _)| guide),
        })
    }
}
