//! Measures how much faster a fleet is than one thread, on a simulated clock.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use sprouts_coordinator::Tuning;
use sprouts_game::Rules;
use sprouts_proto::target::State;
use sprouts_proto::{Question, SolveRequest};
use sprouts_simulation::{Costs, Setup, World};

const FOREVER: Duration = Duration::from_secs(1 << 20);

/// Solves with the real solver, workers and coordinator, and reads a simulated clock.
#[derive(Parser)]
struct Args {
    /// Numbers of spots, or positions; ratios are geometric means over them
    #[arg(required = true)]
    targets: Vec<String>,
    /// The fleets to try, as WORKERSxTHREADS. One worker is inside the coordinator's process
    #[arg(long, value_delimiter = ',', default_value = "1x2,2x1,1x16,16x1", value_parser = parse_fleet)]
    fleets: Vec<(usize, usize)>,
    /// The memory of all workers together, in MiB
    #[arg(long, default_value_t = 8192)]
    memory: usize,
    /// Search with no model. The built-in one has seen the starts to 32
    #[arg(long)]
    unguided: bool,
    /// One thread's children to a verified result for each target, from an earlier run
    #[arg(long, value_delimiter = ',')]
    baseline: Vec<u64>,
    /// Decides all that is random
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn parse_fleet(text: &str) -> Result<(usize, usize)> {
    let (workers, threads) = text
        .split_once('x')
        .context("a fleet is written like 4x16")?;
    let fleet = (workers.parse()?, threads.parse()?);
    ensure!(
        fleet.0 > 0 && fleet.1 > 0,
        "a fleet needs a worker and a thread"
    );
    Ok(fleet)
}

/// One target, from an empty table to a verified result.
struct Run {
    seconds: f64,
    work: f64,
    /// The parts of that time which came before the claim, and in which the coordinator was busy.
    searching: f64,
    coordinating: f64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let measure_all = |fleet| {
        let runs = args
            .targets
            .iter()
            .map(|target| measure(&args, target, fleet));
        runs.collect::<Result<Vec<_>>>()
    };
    let mut baseline: Vec<_> = args.baseline.iter().map(|&work| work as f64).collect();
    if baseline.is_empty() {
        baseline = measure_all((1, 1))?.iter().map(|run| run.work).collect();
    }
    ensure!(
        baseline.len() == args.targets.len(),
        "give one baseline for each target"
    );
    // One thread is taken to spend no time on anything but its children.
    let child = Costs::default().child.as_secs_f64();
    println!("Simulated.\n   fleet  speed-up   work  searching  coordinator busy");
    for &(workers, threads) in &args.fleets {
        let runs = measure_all((workers, threads))?;
        let mean = |ratio: &dyn Fn(f64, &Run) -> f64| {
            let logarithms = baseline
                .iter()
                .zip(&runs)
                .map(|(&one, many)| ratio(one, many).ln());
            (logarithms.sum::<f64>() / runs.len() as f64).exp()
        };
        println!(
            "{:>8}  {:8.2}  {:5.2}  {:8.0}%  {:15.0}%",
            format!("{workers}x{threads}"),
            mean(&|one, many| one * child / many.seconds),
            mean(&|one, many| many.work / one),
            mean(&|_, many| 100.0 * many.searching),
            mean(&|_, many| 100.0 * many.coordinating),
        );
    }
    Ok(())
}

fn measure(args: &Args, target: &str, (workers, threads): (usize, usize)) -> Result<Run> {
    let costs = match workers {
        1 => Costs {
            latency: Duration::from_micros(10),
            message_in: Duration::from_micros(10),
            ..Costs::default()
        },
        _ => Costs::default(),
    };
    let mut world = World::new(Setup {
        seed: args.seed,
        costs,
        tuning: Tuning::default(),
        threads,
        memory: (args.memory << 20) / workers,
        guided: !args.unguided,
        trusted: workers == 1,
        duplicates: 0.0,
    });
    for index in 0..workers {
        let place = world.start_worker(&format!("worker-{index}"), None);
        world.connect(place);
    }
    world.run_until(Duration::from_millis(500), |_| false);

    let (start, before) = (world.now, world.coordinator_time);
    let (spots, position) = target
        .parse()
        .map_or((0, target.to_owned()), |spots| (spots, String::new()));
    let request = SolveRequest {
        questions: vec![Question {
            rules: Rules::NORMAL.to_byte().into(),
            spots,
            position,
            ..Question::default()
        }],
        ..SolveRequest::default()
    };
    let id = world
        .machine
        .as_mut()
        .context("no coordinator")?
        .add_targets(&request)?[0];
    world.run_until(FOREVER, |machine| {
        machine.is_claimed(id) || !machine.is_active(id)
    });
    let claimed = (world.now - start).as_secs_f64();
    let searched = world
        .machine
        .as_ref()
        .context("no coordinator")?
        .status()
        .work;
    world.run_until(FOREVER, |machine| !machine.is_active(id));
    let status = world.machine.as_ref().context("no coordinator")?.status();
    let failure = &status.targets[0].failure;
    ensure!(
        status.targets[0].state() == State::Verified,
        "{target} failed: {failure}"
    );
    let seconds = (world.now - start).as_secs_f64();
    eprintln!(
        "{target} on {workers}x{threads}: claimed at {claimed:.3} s and {searched} children, \
         verified at {seconds:.3} s and {} children, in {} fragments",
        status.work, status.fragments
    );
    Ok(Run {
        seconds,
        work: status.work as f64,
        searching: claimed / seconds,
        coordinating: (world.coordinator_time - before).as_secs_f64() / seconds,
    })
}
