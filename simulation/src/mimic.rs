//! A make-believe worker for the load test: all of the traffic, and none of the searching.

use std::time::Duration;

use anyhow::{Context, Result};
use sprouts_proto::dial::Connection;
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::work_client::WorkClient;
use sprouts_proto::{
    Down, Effort, Fetch, FromWorker, Hello, News, PROTOCOL, Pace, Report, Search, Up,
};
use sprouts_search::KEY_VERSION;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until};
use tokio_stream::wrappers::UnboundedReceiverStream;

/// The length of a made-up key, which is typical of real ones.
pub const KEY_BYTES: usize = 16;
/// How many large couples a thread is inside, and how many of them are its alone.
const DEPTH: u32 = 12;
const DEPTH_ALONE: u32 = 2;

/// One worker with one thread.
pub struct Mimic {
    link: UnboundedSender<FromWorker>,
    pace: Pace,
    stamp: u64,
    sequence: u64,
    reported: Instant,
    search: Option<Search>,
}

impl Mimic {
    /// Works until the connection ends.
    pub async fn work(index: u64, connection: Connection) -> Result<()> {
        let (link, said) = unbounded_channel();
        let mut mimic = Self {
            link,
            pace: Pace {
                report_micros: 1_000_000,
                ..Pace::default()
            },
            stamp: 0,
            sequence: 0,
            reported: Instant::now(),
            search: None,
        };
        mimic.say(Up::Hello(Hello {
            protocol: PROTOCOL,
            key_version: KEY_VERSION,
            name: format!("load-{index}"),
            instance: fastrand::u64(..),
            slots: 1,
            version: "load".into(),
        }))?;
        let mut heard = WorkClient::new(connection)
            .session(UnboundedReceiverStream::new(said))
            .await?
            .into_inner();
        loop {
            tokio::select! {
                message = heard.message() => mimic.receive(message?.and_then(|message| message.message).context("the stream ended")?)?,
                () = sleep_until(mimic.reported + Duration::from_micros(mimic.pace.report_micros)) => mimic.report()?,
            }
        }
    }

    fn say(&self, message: Up) -> Result<()> {
        Ok(self.link.send(FromWorker {
            message: Some(message),
        })?)
    }

    fn receive(&mut self, message: Down) -> Result<()> {
        match message {
            Down::Pace(pace) => self.pace = pace,
            Down::Agenda(agenda) => self.search = agenda.searches.into_iter().next(),
            Down::Tables(tables) => {
                self.stamp = tables.stamp;
                self.say(Up::Fetch(Fetch {
                    stamp: tables.stamp,
                    rules: tables.rule_sets.first().copied().unwrap_or_default(),
                    ..Fetch::default()
                }))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn report(&mut self) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.reported, Instant::now()).elapsed();
        let Some(search) = &self.search else {
            return Ok(());
        };
        // A busy machine makes reports late. If they grew to match, they would be later still.
        let cpu_micros = (elapsed.as_micros() as u64).min(2 * self.pace.report_micros);
        let work = cpu_micros / 2;
        let news = News {
            rules: search.rules,
            affirmed: made_up(work / 2, self.pace.nimbers_from.max(6)).into(),
            denied: made_up(work, self.pace.wins_from).into(),
            ..News::default()
        };
        let name = |depth: u32| {
            fastrand::u32(
                ..if depth < DEPTH - DEPTH_ALONE {
                    2_u32 << depth
                } else {
                    u32::MAX
                },
            )
        };
        self.sequence += 1;
        self.say(Up::Report(Report {
            sequence: self.sequence,
            stamp: self.stamp,
            efforts: vec![Effort {
                target: search.target,
                work,
                cpu_micros,
                ..Effort::default()
            }],
            news: vec![news],
            presence: facts::pack_census((0..DEPTH).map(|depth| (name(depth), 1))).into(),
            ending: None,
        }))
    }
}

/// As many facts of this cost as fit in some work.
fn made_up(work: u64, cost: u32) -> Vec<u8> {
    let mut packed = Vec::new();
    for _ in 0..(work + fastrand::u64(..1 << cost)) >> cost {
        let fact = FactRef {
            key: &fastrand::u128(..).to_le_bytes(),
            nimber: 0,
            cost: cost as u8,
            proved: false,
        };
        fact.pack_into(&mut packed);
    }
    packed
}
