//! Passing on what workers find, and where they are, without taking it apart.
//!
//! Each worker gets one bulletin at intervals, since a message costs more than what it carries.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rustc_hash::FxHashMap;
use sprouts_proto::{Bulletin, Bytes, Census, Down, Fetch, Message, News, Page, facts};
use sprouts_store::{Result, Store};

use crate::basics::SessionId;
use crate::fleet::Fleet;
use crate::ledger;

/// A new worker's search waits for at most this many pages, less one for each worker in the queue.
const PAGES_BEFORE_WORK: usize = 32;
const BULLETIN_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Relay {
    /// Each with the worker that has it already.
    news: Vec<(Option<SessionId>, News)>,
    bytes: usize,
    presence: BTreeMap<SessionId, Bytes>,
    has_moved: bool,
    not_before: Duration,
    fetches: VecDeque<(SessionId, Fetch)>,
}

impl Relay {
    /// Queues news for every worker but its author.
    pub fn share(&mut self, fleet: &Fleet, author: Option<SessionId>, news: News) {
        let News {
            affirmed,
            denied,
            open,
            promised,
            ..
        } = &news;
        let is_empty = [affirmed, denied, open, promised]
            .iter()
            .all(|it| it.is_empty());
        if !is_empty && fleet.sessions().len() > usize::from(author.is_some()) {
            self.bytes += news.encoded_len();
            self.news.push((author, news));
        }
    }

    /// Notes where a worker's threads are.
    pub fn locate(&mut self, session: SessionId, presence: Bytes) {
        let old = match presence.is_empty() {
            true => self.presence.remove(&session),
            false => self.presence.insert(session, presence.clone()),
        };
        self.has_moved |= old.unwrap_or_default() != presence;
    }

    /// Drops all that belongs to an epoch that has ended.
    pub fn clear(&mut self) {
        (self.bytes, self.has_moved) = (0, true);
        self.news.clear();
        self.presence.clear();
    }

    pub fn want_page(&mut self, session: SessionId, fetch: Fetch) {
        self.fetches
            .retain(|(other, old)| (*other, old.rules) != (session, fetch.rules));
        if u8::try_from(fetch.rules).is_ok() {
            self.fetches.push_back((session, fetch));
        }
    }

    /// When it next has something to send.
    pub fn due(&self) -> Option<Duration> {
        match self.fetches.is_empty() {
            true => (!self.news.is_empty() || self.has_moved).then_some(self.not_before),
            false => Some(Duration::ZERO),
        }
    }

    /// Sends the bulletins, if they are due.
    pub fn publish(&mut self, fleet: &mut Fleet, stamp: u64, now: Duration) {
        let has_any = !self.news.is_empty() || self.has_moved;
        if !has_any || (now < self.not_before && self.bytes < BULLETIN_BYTES) {
            return;
        }
        let everyone = std::mem::take(&mut self.has_moved).then(|| self.count_presence());
        for id in fleet.sessions().keys().copied().collect::<Vec<_>>() {
            let others = self.news.iter().filter(|(author, _)| *author != Some(id));
            let news: Vec<_> = others.map(|(_, news)| news.clone()).collect();
            let census = everyone.clone().map(|everyone| Census {
                everyone,
                own: self.presence.get(&id).cloned().unwrap_or_default(),
            });
            if !news.is_empty() || census.is_some() {
                fleet.send(
                    id,
                    Down::Bulletin(Bulletin {
                        stamp,
                        news,
                        census,
                    }),
                );
            }
        }
        self.news.clear();
        self.bytes = 0;
        let pace = fleet.pace();
        let interval = if pace.has_company {
            pace.report_micros / 2
        } else {
            0
        };
        self.not_before = now + Duration::from_micros(interval);
    }

    fn count_presence(&self) -> Bytes {
        let mut counts = FxHashMap::<u32, u32>::default();
        for (name, count) in self
            .presence
            .values()
            .flat_map(|it| facts::unpack_census(it))
        {
            let total = counts.entry(name).or_default();
            *total = total.saturating_add(count);
        }
        facts::pack_census(counts).into()
    }

    /// Serves one page, so that many workers warming at once do not hold up everything else.
    pub fn serve_page(
        &mut self,
        fleet: &mut Fleet,
        store: &mut Store,
        is_settled: impl Fn(u64) -> bool,
    ) -> Result<()> {
        let Some((id, fetch)) = self.fetches.pop_front() else {
            return Ok(());
        };
        if fetch.stamp == store.meta.stamp && fleet.sessions().contains_key(&id) {
            let page = Page {
                enough: fetch.pages_so_far as usize + self.fetches.len() >= PAGES_BEFORE_WORK,
                ..ledger::page(store, &fetch, is_settled)?
            };
            fleet.send(id, Down::Page(page));
        }
        Ok(())
    }
}
