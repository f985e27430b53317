//! What a worker's threads have done since its last report.

use std::collections::BTreeMap;
use std::time::Duration;

use sprouts_proto::{Effort, Ending, Pace, Report, facts};
use sprouts_search::{Census, News, Sharing};

use crate::wire::Packed;

/// News is reported at once when this many bytes of it are waiting.
const NEWS_BYTES: usize = 256 << 10;

pub struct Progress {
    pub pace: Pace,
    stamp: u64,
    efforts: Vec<Effort>,
    /// By rules.
    news: BTreeMap<u32, Packed>,
    /// By thread.
    paths: Vec<Vec<u32>>,
    reported_at: Duration,
}

impl Progress {
    pub fn new(threads: usize) -> Self {
        Self {
            pace: Pace::default(),
            stamp: 0,
            efforts: Vec::new(),
            news: BTreeMap::new(),
            paths: vec![Vec::new(); threads],
            reported_at: Duration::ZERO,
        }
    }

    pub fn sharing(&self) -> Sharing {
        let cost = |cost: u32| cost.try_into().unwrap_or(u8::MAX);
        Sharing {
            nimbers: cost(self.pace.nimbers_from),
            wins: cost(self.pace.wins_from),
            open: cost(self.pace.open_from),
        }
    }

    /// Drops what was found under an earlier stamp.
    pub fn set_stamp(&mut self, stamp: u64) {
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            self.news.clear();
        }
    }

    pub fn is_current(&self, stamp: u64) -> bool {
        self.stamp == stamp
    }

    pub fn add_effort(&mut self, effort: Effort) {
        let is_same =
            |other: &&mut Effort| (other.lease, other.target) == (effort.lease, effort.target);
        let Some(sum) = self.efforts.iter_mut().find(is_same) else {
            return self.efforts.push(effort);
        };
        sum.work += effort.work;
        sum.cpu_micros += effort.cpu_micros;
        sum.known_work = sum.known_work.max(effort.known_work);
        if effort.proof > 0.0 {
            (sum.proof, sum.disproof) = (effort.proof, effort.disproof);
        }
    }

    pub fn add_news(&mut self, rules: u32, news: &News) {
        self.news.entry(rules).or_default().add(news);
    }

    pub fn set_path(&mut self, thread: usize, path: Vec<u32>) {
        self.paths[thread] = path;
    }

    pub fn is_empty(&self) -> bool {
        self.efforts.is_empty()
    }

    pub fn is_due(&self, now: Duration) -> bool {
        now >= self.reported_at + Duration::from_micros(self.pace.report_micros)
            || self.news.values().map(Packed::bytes).sum::<usize>() >= NEWS_BYTES
    }

    /// A report of it all, after which it starts afresh.
    pub fn take(&mut self, now: Duration, ending: Option<Ending>) -> Report {
        self.reported_at = now;
        let mut presence = Census::default();
        if self.pace.has_company {
            let names = self.paths.iter().flatten();
            names.for_each(|&name| *presence.entry(name).or_default() += 1);
        }
        let news = std::mem::take(&mut self.news).into_iter();
        let news = news.filter(|(_, packed)| packed.bytes() > 0);
        Report {
            sequence: 0,
            stamp: self.stamp,
            efforts: std::mem::take(&mut self.efforts),
            news: news.map(|(rules, packed)| packed.finish(rules)).collect(),
            presence: facts::pack_census(presence).into(),
            ending,
        }
    }
}
