//! Loads a real coordinator, on loopback, with many make-believe workers and a large table.
//!
//! The workers speak the real protocol at the pace that the coordinator sets. They split tasks
//! with the real search, but in place of searching they wait, and make up their facts.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use sprouts_game::Rules;
use sprouts_proto::Nothing;
use sprouts_proto::Role;
use sprouts_proto::control_client::ControlClient;
use sprouts_proto::dial::{Address, Connection, Dial};
use sprouts_simulation::mimic::{self, Mimic};
use sprouts_store::{FactRow, Folder, Standing, Store};
use tokio::time::sleep;

/// Measures a coordinator's `status` latency, memory and restart time under load.
#[derive(Parser)]
struct Args {
    /// The sprouts program to test
    #[arg(long)]
    sprouts: PathBuf,
    /// A scratch folder; a table that an earlier run left there is used again
    #[arg(long)]
    folder: PathBuf,
    /// How many nimbers the table starts with
    #[arg(long, default_value_t = 50_000_000)]
    nimbers: u64,
    /// How many workers connect
    #[arg(long, default_value_t = 1000)]
    workers: u64,
    /// For how many seconds to measure
    #[arg(long, default_value_t = 30)]
    seconds: u64,
    /// The coordinator's --memory
    #[arg(long, default_value = "1GiB")]
    memory: String,
}

/// A coordinator that gets `kill -9` when it is dropped.
struct Coordinator(Child);

fn main() -> Result<()> {
    let args = Args::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    fill(&args.folder.join("db"), args.nimbers)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    if args.workers > 0 {
        tokio::task::LocalSet::new().block_on(&runtime, measure(&args))
    } else {
        Ok(())
    }
}

/// Random keys cannot be compressed, so this table is larger than a real one.
fn fill(path: &Path, nimbers: u64) -> Result<()> {
    let mut store = Store::open(Folder::lock(path)?.open(256 << 20)?)?;
    let (mut random, step) = (
        fastrand::Rng::with_seed(store.meta.claims),
        u64::MAX / nimbers.max(1),
    );
    let mut key = [0; mimic::KEY_BYTES];
    for index in store.meta.claims..nimbers {
        // Rising keys spare RocksDB the work of sorting them.
        key[..8].copy_from_slice(&(index * step + random.u64(..step)).to_be_bytes());
        key[8..].copy_from_slice(&random.u64(..).to_be_bytes());
        let row = FactRow {
            nimber: random.u8(..4),
            cost: 8 + random.u32(1..).trailing_zeros() as u8,
            standing: Standing::Claimed(0),
        };
        store.add_fact(Rules::NORMAL.to_byte(), &key, row);
        if index % 4096 == 0 {
            store.commit()?;
        }
    }
    Ok(store.commit()?)
}

async fn measure(args: &Args) -> Result<()> {
    let dial = Dial {
        address: Address::File(args.folder.join("address")),
        token: None,
        authority: None,
        identity: None,
    };
    let (coordinator, mut control) = Coordinator::start(args, &dial).await?;
    let mut workers = tokio::task::JoinSet::new();
    // They start together, since a small fleet is asked for far more facts from each.
    let mut connections = Vec::new();
    for _ in 0..args.workers {
        connections.push(dial.connect(Role::Worker).await?);
    }
    for (index, connection) in (0..).zip(connections) {
        workers.spawn_local(Mimic::work(index, connection));
    }
    sleep(Duration::from_secs(10)).await;

    let (start, cpu_before) = (Instant::now(), coordinator.cpu_seconds()?);
    let first = control.get_status(Nothing {}).await?.into_inner();
    let (operator, time) = (dial.clone(), Duration::from_secs(args.seconds));
    let mut latencies = tokio::task::spawn_blocking(move || time_status(&operator, time)).await??;
    let last = control.get_status(Nothing {}).await?.into_inner();
    ensure!(
        last.workers.len() as u64 == args.workers,
        "only {} workers are connected",
        last.workers.len()
    );
    latencies.sort();
    let (percentile, seconds) = (
        |p: usize| latencies[(latencies.len() - 1) * p / 100],
        start.elapsed().as_secs_f64(),
    );
    let busy: u32 = last.workers.iter().map(|worker| worker.busy).sum();
    println!(
        "{} workers, {busy} with a lease; {} nimbers, {:.0} more a second",
        args.workers,
        last.nimbers,
        (last.nimbers - first.nimbers) as f64 / seconds
    );
    println!(
        "status: median {:.1?}, 99th percentile {:.1?}, worst {:.1?}, of {}",
        percentile(50),
        percentile(99),
        percentile(100),
        latencies.len()
    );
    println!(
        "coordinator: {:.0}% of a core, peak memory {}",
        100.0 * (coordinator.cpu_seconds()? - cpu_before) / seconds,
        coordinator.peak_memory()?
    );

    drop((coordinator, workers));
    let start = Instant::now();
    let _again = Coordinator::start(args, &dial).await?;
    println!("after kill -9, it answers again in {:.2?}", start.elapsed());
    Ok(())
}

/// Asks for the status again and again, on a thread of its own so that the workers do not delay it.
#[tokio::main(flavor = "current_thread")]
async fn time_status(dial: &Dial, time: Duration) -> Result<Vec<Duration>> {
    let mut control = ControlClient::new(dial.connect(Role::Operator).await?);
    let (start, mut latencies) = (Instant::now(), Vec::new());
    while start.elapsed() < time {
        let asked = Instant::now();
        control.get_status(Nothing {}).await?;
        latencies.push(asked.elapsed());
        sleep(Duration::from_millis(50)).await;
    }
    Ok(latencies)
}

impl Coordinator {
    async fn start(args: &Args, dial: &Dial) -> Result<(Self, ControlClient<Connection>)> {
        let address = args.folder.join("address");
        let _ = std::fs::remove_file(&address);
        let mut command = Command::new(&args.sprouts);
        command.args([
            "coordinator",
            "--listen",
            "127.0.0.1:0",
            "--solve",
            "63",
            "--time-limit",
            "1h",
            "--memory",
            &args.memory,
        ]);
        command
            .arg("--db")
            .arg(args.folder.join("db"))
            .arg("--address-file")
            .arg(&address)
            .env("SPROUTS_LOG", "warn");
        let mut coordinator = Self(command.stdin(Stdio::null()).spawn()?);
        while !address.exists() {
            ensure!(
                coordinator.0.try_wait()?.is_none(),
                "the coordinator exited"
            );
            sleep(Duration::from_millis(5)).await;
        }
        let mut control = ControlClient::new(dial.connect(Role::Operator).await?);
        control.get_status(Nothing {}).await?;
        Ok((coordinator, control))
    }

    fn cpu_seconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.0.id()))?;
        let ticks = stat
            .split(' ')
            .skip(13)
            .take(2)
            .map(str::parse::<f64>)
            .sum::<Result<f64, _>>()?;
        Ok(ticks / 100.0)
    }

    fn peak_memory(&self) -> Result<String> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        Ok(status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .context("no peak is recorded")?
            .trim()
            .into())
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
