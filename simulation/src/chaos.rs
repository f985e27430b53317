//! One seeded run through crashes, partitions, delays, duplicates, hangs and lies.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sprouts_coordinator::{Machine, Tuning};
use sprouts_game::Rules;
use sprouts_proto::{Question, SolveRequest, Status, facts};
use sprouts_search::CERTIFICATE_END;

use crate::liar::Lie;
use crate::setup::{Costs, Setup};
use crate::world::World;

/// Faults come until this time. A run that has not ended by the limit never will.
const STORM: Duration = Duration::from_secs(120);
const LIMIT: Duration = Duration::from_secs(4 * 3600);

/// The nimbers of 1 to 10 spots, from Lemoine and Viennot, arXiv 1008.2320.
const PUBLISHED: [u32; 10] = [0, 0, 1, 1, 1, 0, 0, 0, 1, 1];

/// Small jobs on a slow clock, so that a search of milliseconds has many leases and takes a minute.
pub fn setup(seed: u64) -> Setup {
    let millis = Duration::from_millis;
    Setup {
        seed,
        costs: Costs {
            child: millis(4),
            look: Duration::from_micros(200),
            latency: millis(5),
            jitter: millis(400),
            sync: millis(100),
            ..Costs::default()
        },
        tuning: Tuning {
            least_work: 60,
            thread_work: 300,
            rung_work: 4800,
            certify_work: 1500,
            store_from: 3,
            ..Tuning::default()
        },
        threads: 1 + seed as usize % 2,
        memory: 8 << 20,
        guided: false,
        trusted: false,
        duplicates: 0.1,
    }
}

/// Asks for the nimbers of some starts.
pub fn request(spots: &[u32]) -> SolveRequest {
    let question = |&spots| Question {
        rules: Rules::NORMAL.to_byte().into(),
        spots,
        nimber: true,
        ..Question::default()
    };
    SolveRequest {
        questions: spots.iter().map(question).collect(),
        ..SolveRequest::default()
    }
}

/// A worker that is started again whenever it dies.
struct Member {
    name: String,
    lie: Option<(Lie, f64)>,
    place: usize,
    away_until: Duration,
}

struct Storm {
    world: World,
    random: fastrand::Rng,
    members: Vec<Member>,
    coordinator_back: Duration,
}

/// Runs one seed to its end, and returns the last status. An error names what was broken.
pub fn run(seed: u64) -> Result<Status> {
    let mut storm = Storm::new(seed);
    let request = request(&[storm.random.u32(4..=7), storm.random.u32(8..=10)]);
    loop {
        storm.mend()?;
        let world = &mut storm.world;
        // An operator who has heard no answer asks again.
        let ids = world
            .machine
            .as_mut()
            .map(|machine| machine.add_targets(&request))
            .transpose()?
            .unwrap_or_default();
        let pause = Duration::from_secs_f64(if world.now < STORM {
            0.2 + 4.0 * storm.random.f64()
        } else {
            10.0
        });
        let finished = world.run_until(world.now + pause, |machine| {
            ids.iter().all(|&id| !machine.is_active(id))
        });
        if finished && storm.can_export(&ids)? {
            return storm.judge(&ids);
        }
        ensure!(
            storm.world.now < LIMIT,
            "the run does not end: {:#?}",
            storm.world.machine.as_ref().map(Machine::status)
        );
        if storm.world.now < STORM {
            storm.strike();
        }
    }
}

impl Storm {
    fn new(seed: u64) -> Self {
        let (mut world, mut random) = (World::new(setup(seed)), fastrand::Rng::with_seed(!seed));
        // Two of the honest workers share a name.
        let mut cast: Vec<_> = (0..random.usize(2..=4))
            .map(|index| (format!("honest-{}", index % 3), None))
            .collect();
        if let Some(&lie) = Lie::ALL.get(random.usize(..Lie::ALL.len() + 2)) {
            cast.push((
                "liar".into(),
                Some((lie, if random.bool() { 1.0 } else { 0.2 })),
            ));
            cast.extend((lie == Lie::Forgery).then(|| ("accomplice".into(), Some((lie, 1.0)))));
        }
        random.shuffle(&mut cast);
        let member = |(name, lie): (String, _)| Member {
            place: world.start_worker(&name, lie),
            name,
            lie,
            away_until: Duration::ZERO,
        };
        let members = cast.into_iter().map(member).collect();
        Self {
            world,
            random,
            members,
            coordinator_back: Duration::ZERO,
        }
    }

    fn strike(&mut self) {
        let Self {
            world,
            random,
            members,
            ..
        } = self;
        let chosen = random.usize(..members.len());
        let member = &mut members[chosen];
        let time = Duration::from_secs_f64(60.0 * random.f64().powi(3));
        match random.u32(..10) {
            0 | 1 => {
                world.kill(member.place, random.bool());
                (member.place, member.away_until) = (
                    world.start_worker(&member.name, member.lie),
                    world.now + time,
                );
            }
            2 | 3 => {
                world.cut(member.place, random.bool());
                member.away_until = world.now + time;
            }
            4 => world.hang(member.place, time * 2),
            5 | 6 if world.machine.is_some() => {
                world.crash_coordinator();
                self.coordinator_back = world.now
                    + if random.u32(..20) == 0 {
                        Duration::from_secs(600)
                    } else {
                        time / 10
                    };
            }
            _ => {}
        }
    }

    fn mend(&mut self) -> Result<()> {
        if self.world.machine.is_none() && self.world.now >= self.coordinator_back {
            self.world.start_coordinator();
            self.check_nothing_lost()?;
        }
        let now = self.world.now;
        self.members
            .iter()
            .filter(|member| member.away_until <= now)
            .for_each(|member| self.world.connect(member.place));
        Ok(())
    }

    fn check_nothing_lost(&mut self) -> Result<()> {
        let store = self
            .world
            .machine
            .as_mut()
            .context("the coordinator is up")?
            .store();
        for (instance, report) in &self.world.acknowledged {
            ensure!(
                store.last_report(*instance)? >= report.sequence,
                "an acknowledged report was lost"
            );
            // Only a new epoch may set claims aside, and an audit takes none.
            let stands = report.stamp == store.meta.stamp && store.meta.auditing.is_none();
            let found = report
                .news
                .iter()
                .flat_map(|news| facts::unpack(&news.affirmed));
            for fact in found.filter(|fact| stands && fact.cost >= setup(0).tuning.store_from) {
                let stored = store.fact(Rules::NORMAL.to_byte(), fact.key)?;
                ensure!(stored.is_some(), "an acknowledged fact was lost");
            }
        }
        Ok(())
    }

    /// Does as `export` does: checks each certificate, and on a failure asks for a recheck.
    fn can_export(&mut self, ids: &[u64]) -> Result<bool> {
        let machine = self
            .world
            .machine
            .as_mut()
            .context("the coordinator is up")?;
        for target in machine.describe_targets(ids).targets {
            // A worker that dies under a job eight times running is bad luck, and the operator asks again.
            let Ok(certificate) = certificate(machine, target.id) else {
                return Ok(false);
            };
            if sprouts_verify::check_certificate(
                &certificate[..],
                &sprouts_verify::Options::default().threads(1),
            )
            .is_err()
            {
                ensure!(
                    self.members
                        .iter()
                        .any(|member| member.name == "accomplice"),
                    "an invalid proof was verified"
                );
                machine.recheck();
                let end = self.world.now + Duration::from_secs(10);
                self.world
                    .run_until(end, |machine| !machine.is_rechecking());
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn judge(mut self, ids: &[u64]) -> Result<Status> {
        self.check_nothing_lost()?;
        let machine = self
            .world
            .machine
            .as_mut()
            .context("the coordinator is up")?;
        for target in machine.describe_targets(ids).targets {
            let spots = target.question.context("a target has a question")?.spots;
            ensure!(
                target.nimber == Some(PUBLISHED[spots as usize - 1]),
                "the answer for {spots} spots is wrong"
            );
        }
        let status = machine.status();
        ensure!(
            !status.blocked.iter().any(|name| name.starts_with("honest")),
            "an honest worker was blamed: {:#?}",
            status.alarms
        );
        let all_honest = self.members.iter().all(|member| member.lie.is_none());
        ensure!(
            status.epoch == 0 || !all_honest,
            "honest workers raised the epoch: {:#?}",
            status.alarms
        );
        Ok(status)
    }
}

/// A verified target's certificate, as plain text.
pub fn certificate(machine: &Machine, target: u64) -> Result<Vec<u8>> {
    let proof = machine.proof(target)?;
    let mut text = proof.header.into_bytes();
    for id in proof.fragments {
        text.extend(zstd::decode_all(&machine.fragment(id)?.text[..])?);
    }
    text.extend(CERTIFICATE_END.bytes());
    Ok(text)
}
