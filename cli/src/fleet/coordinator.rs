//! `coordinator`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::builder::BoolishValueParser;
use signal_hook::consts::{SIGINT, SIGTERM};
use sprouts_coordinator::checkpoint::Checkpoints;
use sprouts_coordinator::{Handle, service};
use sprouts_engine::{Access, Engine, Query, Rules, State, Status};
use sprouts_worker::flags::{LogFormat, MemoryFlags};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use super::exporter::Exporter;
use super::listening::{ListenFlags, Listeners};
use super::status::name_of;
use crate::exit::{STOPPED, bad_input};
use crate::flags::{DatabaseFlags, ModelFlags, RuleFlags, idle};
use crate::output::Output;
use crate::quantity::quantity;
use crate::spots::Spots;

/// How often the main thread looks for a reason to stop.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const LOG_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseFlags,
    /// Numbers of spots to solve: 12, 1..20, 12,15, or 1.. to keep pushing the frontier
    #[arg(long, value_name = "SPOTS", env = "SPROUTS_SOLVE", num_args = 1..)]
    solve: Vec<String>,
    /// Find their nimbers too
    #[arg(long, env = "SPROUTS_NIMBER", value_parser = BoolishValueParser::new())]
    nimber: bool,
    /// Neither write nor check their proofs
    #[arg(long, env = "SPROUTS_NO_VERIFY", value_parser = BoolishValueParser::new())]
    no_verify: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    model: ModelFlags,
    /// Fit the model to the stored nimbers this often, such as 1h, and hand it to the workers
    #[arg(long, value_name = "TIME", env = "SPROUTS_REFIT_EVERY", value_parser = humantime::parse_duration)]
    refit_every: Option<Duration>,
    /// Threads that search in this process
    #[arg(long, value_name = "N", default_value_t = 0, env = "SPROUTS_THREADS", value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    #[command(flatten)]
    memory: MemoryFlags,
    /// Stop after this long, such as 10m, keeping the progress
    #[arg(long, value_name = "TIME", env = "SPROUTS_TIME_LIMIT", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Exit when no target is left
    #[arg(long, env = "SPROUTS_EXIT_WHEN_DONE", value_parser = BoolishValueParser::new())]
    exit_when_done: bool,
    /// Export to this folder whenever no target is left
    #[arg(long, value_name = "DIR", env = "SPROUTS_EXPORT")]
    export: Option<PathBuf>,
    /// Keep checkpoints here, and start from the newest whole one if --db is missing or behind it
    #[arg(long, value_name = "DIR", env = "SPROUTS_CHECKPOINT_DIR")]
    checkpoint_dir: Option<PathBuf>,
    /// The time between checkpoints; one is also written at exit
    #[arg(long, value_name = "TIME", env = "SPROUTS_CHECKPOINT_EVERY", default_value = "10m", value_parser = humantime::parse_duration)]
    checkpoint_every: Duration,
    /// Take work back from a worker that is silent, or makes no progress, for this long
    #[arg(long, value_name = "TIME", env = "SPROUTS_LEASE_TIMEOUT", default_value = "60s", value_parser = humantime::parse_duration)]
    lease_timeout: Duration,
    /// How to write logs
    #[arg(
        long,
        value_name = "FORMAT",
        env = "SPROUTS_LOG_FORMAT",
        default_value = "text"
    )]
    log_format: LogFormat,
    #[command(flatten)]
    network: ListenFlags,
}

/// A coordinator that is serving.
struct Service<'a> {
    args: &'a Args,
    rules: Rules,
    engine: Engine,
    handle: Handle,
    checkpoints: Option<Checkpoints>,
    exporter: Option<Exporter>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.log_format.install("info");
    let (rules, spots, access) = (
        args.rules.rules()?,
        Spots::parse(&args.solve)?,
        args.network.access()?,
    );
    if args.lease_timeout < Duration::from_secs(1) {
        return Err(bad_input("--lease-timeout must be at least 1s"));
    }
    let address_file = args.network.address_file()?;
    // Restoring and opening may take long, are safe to cut short, and leave nothing to store.
    let (starting, stop) = (
        Arc::new(AtomicBool::new(true)),
        Arc::new(AtomicBool::new(false)),
    );
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, STOPPED.into(), starting.clone())?;
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let mut service = Service::open(args, rules)?;
    starting.store(false, Ordering::Relaxed);
    let listeners = args.network.bind()?;
    service.add_targets(&spots)?;
    if let Some(interval) = args.refit_every {
        super::refit::spawn(service.engine.clone(), args.model.guide()?, interval)?;
    }

    let runtime = tokio::runtime::Runtime::new()?;
    let mut servers =
        runtime.block_on(async { service.serve(&access, listeners, address_file) })?;
    let deadline = args
        .time_limit
        .and_then(|limit| Instant::now().checked_add(limit));
    let ended = service.watch(|| match servers.try_join_next() {
        Some(ended) => ended?.and_then(|()| bail!("a server stopped")),
        None => Ok(stop.load(Ordering::Relaxed) || deadline.is_some_and(|at| Instant::now() >= at)),
    });
    service.exporter.iter().for_each(Exporter::stop);
    let closed = service.engine.close();
    let checkpointed = service.last_checkpoint();
    // The last messages to workers are still on their way out.
    std::thread::sleep(Duration::from_millis(50));
    runtime.shutdown_background();
    let code = ended?;
    closed?;
    // Whoever sees success may delete the database, trusting in the checkpoint.
    checkpointed.map(|()| code)
}

impl<'a> Service<'a> {
    fn open(args: &'a Args, rules: Rules) -> anyhow::Result<Self> {
        let database = args.database.path()?;
        let builder = Engine::builder()
            .database(&database)
            .threads(args.threads.into())
            .memory(args.memory.bytes());
        let builder = args.model.apply(builder.service(args.lease_timeout))?;
        let folder = args.checkpoint_dir.as_deref();
        let mut checkpoints = folder.map(|folder| Checkpoints::new(folder, &database));
        checkpoints.iter_mut().try_for_each(Checkpoints::resume)?;
        let engine = builder.open()?;
        let handle = engine
            .coordinator()
            .context("the engine has no coordinator")?
            .clone();
        Ok(Self {
            args,
            rules,
            exporter: args
                .export
                .clone()
                .map(|folder| Exporter::new(engine.clone(), folder, args.memory.bytes() / 2)),
            engine,
            handle,
            checkpoints,
        })
    }

    fn add_targets(&self, spots: &Spots) -> anyhow::Result<()> {
        let start = |n| {
            Query::start(self.rules, n)
                .nimber(self.args.nimber)
                .verify(!self.args.no_verify)
        };
        self.engine.submit(
            &spots.listed.iter().copied().map(start).collect::<Vec<_>>(),
            Duration::ZERO,
        )?;
        Ok(spots
            .onward
            .map_or(Ok(()), |n| self.engine.submit_onward(&start(n)))?)
    }

    /// Starts the servers, and says where they are.
    fn serve(
        &self,
        access: &Access,
        listeners: Listeners,
        address_file: Option<Output>,
    ) -> anyhow::Result<JoinSet<anyhow::Result<()>>> {
        let mut servers = JoinSet::new();
        let url = self.args.network.url(listeners.grpc.local_addr()?);
        let grpc = service::grpc(&self.handle, access, TcpListener::from_std(listeners.grpc)?)
            .map_err(bad_input)?;
        servers.spawn(async { grpc.await.map_err(anyhow::Error::msg) });
        if let Some(listener) = listeners.metrics {
            tracing::info!(
                url = format!("http://{}/metrics", listener.local_addr()?),
                "serving metrics"
            );
            let metrics =
                sprouts_web::serve(service::monitoring(self.handle.clone()), listener, None);
            servers.spawn(async { Ok(metrics.await?) });
        }
        if let Some(listener) = listeners.http {
            let token_file = self.args.network.operator_token_file();
            tracing::info!(
                url = self.args.network.url(listener.local_addr()?),
                token_file = token_file.map(|file| file.display().to_string()),
                "serving the dashboard"
            );
            let dashboard =
                sprouts_web::serve_dashboard(self.engine.clone(), access.clone(), listener);
            servers.spawn(async { Ok(dashboard.await?) });
        }
        address_file.map_or(Ok(()), |file| file.write(format!("{url}\n")))?;
        tracing::info!(url, "listening");
        Ok(servers)
    }

    /// Does the periodic chores until the targets are done or `should_stop` says so.
    fn watch(
        &mut self,
        mut should_stop: impl FnMut() -> anyhow::Result<bool>,
    ) -> anyhow::Result<ExitCode> {
        let (mut checkpointed, mut logged) = (Instant::now(), Instant::now());
        loop {
            let status = self.engine.status(self.rules)?;
            let busy =
                status.targets.iter().any(|target| target.active) || status.storage_fault.is_some();
            let done = !busy && self.is_exported(&status)?;
            if done && self.args.exit_when_done {
                self.handle.announce_done();
                return match status
                    .targets
                    .iter()
                    .find(|target| target.state == State::Failed)
                {
                    Some(failed) => bail!(
                        "no answer for {}: {}",
                        name_of(failed),
                        failed.failure.as_deref().unwrap_or_default()
                    ),
                    None => Ok(ExitCode::SUCCESS),
                };
            }
            if should_stop()? {
                tracing::info!(targets_left = busy, "stopping; the progress is kept");
                return Ok(ExitCode::from(if done { 0 } else { STOPPED }));
            }
            if checkpointed.elapsed() >= self.args.checkpoint_every {
                // One that fails is no reason to stop the work.
                self.checkpoint()
                    .unwrap_or_else(|error| tracing::error!("{error:#}"));
                checkpointed = Instant::now();
            }
            if busy && logged.elapsed() >= LOG_INTERVAL {
                let Status {
                    frontier,
                    claimed_frontier,
                    nimbers,
                    ..
                } = status;
                let (workers, children_per_second) =
                    (status.workers.len(), quantity(status.work_rate));
                tracing::info!(
                    frontier,
                    claimed_frontier,
                    nimbers,
                    workers,
                    children_per_second,
                    "progress"
                );
                logged = Instant::now();
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
    }

    /// A failed export ends only a run that exists for it.
    fn is_exported(&mut self, status: &Status) -> anyhow::Result<bool> {
        match self
            .exporter
            .as_mut()
            .map_or(Ok(true), |exporter| exporter.poll(status))
        {
            Err(error) if !self.args.exit_when_done => {
                tracing::error!("{error}");
                Ok(true)
            }
            exported => exported,
        }
    }

    /// It is taken from the closed database, so that it holds all that workers were told was stored.
    fn last_checkpoint(&mut self) -> anyhow::Result<()> {
        if self.checkpoints.is_some() {
            self.engine = idle().database(self.args.database.path()?).open()?;
            self.checkpoint()?;
        }
        Ok(self.engine.close()?)
    }

    fn checkpoint(&mut self) -> anyhow::Result<()> {
        if let Some(checkpoints) = &mut self.checkpoints {
            let written = checkpoints.write(|path| self.engine.backup(path));
            let path = written.context("no checkpoint was written")?;
            tracing::info!(checkpoint = %path.display(), "wrote a checkpoint");
        }
        Ok(())
    }
}
