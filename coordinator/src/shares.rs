//! Sharing the fleet's threads among the targets that are being searched.
//!
//! The coordinator says only how many threads of each worker search which target. Where they go
//! within it is the search's own business. A worker keeps the targets that it has, and so stays warm.

use std::collections::BTreeMap;
use std::time::Duration;

use sprouts_proto::{Agenda, Down, Search};

use crate::basics::SessionId;
use crate::config::Tuning;
use crate::fleet::Fleet;

/// Past its patience the first target has this many times the share of all the others together,
/// until it has used `LONG` times its patience.
const FAVOUR: u64 = 7;
const LONG: u64 = 32;
/// A turn lasts until each thread has done this part of the patience.
const TURNS: u64 = 128;

/// How many threads each target should have, in order of priority. The targets come in the
/// operator's order, each with the work that it has taken.
///
/// The first has everything that it can use until it has used its patience, because solving it often
/// makes the next ones nearly free. From then on the others have turns for a small part of the time,
/// and in the end about half, so that one hard target does not hold up cheap ones.
pub fn divide(targets: Vec<(Search, u64)>, slots: usize, tuning: &Tuning) -> Vec<Search> {
    let (patience, turn) = (
        tuning.patience,
        (tuning.patience / TURNS).max(1) * slots.max(1) as u64,
    );
    let is_patient = targets.first().is_none_or(|&(_, work)| work <= patience);
    let mut targets: Vec<_> = (0_u128..).zip(targets).collect();
    targets.sort_by_key(|&(place, (_, work))| match (place, work - work % turn) {
        _ if is_patient => 0,
        (0, work) => {
            let overdue = work.saturating_sub(patience.saturating_mul(LONG));
            u128::from(overdue.max(work.saturating_sub(patience) / FAVOUR))
        }
        (_, work) => u128::from(work) * (2 * place + 2) + 1,
    });
    let (mut left, mut shares) = (slots as u64, Vec::new());
    for (_, (search, work)) in targets {
        let threads = left.min(1 << (1 + work / tuning.thread_work).ilog2()) as u32;
        left -= u64::from(threads);
        shares.extend((threads > 0).then_some(Search { threads, ..search }));
    }
    if let Some(first) = shares.first_mut() {
        first.threads += left as u32;
    }
    shares
}

#[derive(Default)]
struct Holding {
    searches: Vec<Search>,
    /// When it last reported work, or had none to do.
    advanced: Duration,
}

#[derive(Default)]
pub struct Shares {
    held: BTreeMap<SessionId, Holding>,
    /// What was last arranged, and on how many threads.
    arranged: Option<(Vec<Search>, usize)>,
}

impl Shares {
    pub fn threads_of(&self, session: SessionId) -> u32 {
        let searches = self
            .held
            .get(&session)
            .into_iter()
            .flat_map(|it| &it.searches);
        searches.map(|search| search.threads).sum()
    }

    /// The workers that search a target.
    pub fn holders(&self, target: u64) -> impl Iterator<Item = SessionId> {
        let holds = move |holding: &Holding| holding.searches.iter().any(|it| it.target == target);
        (self.held.iter()).filter_map(move |(&id, holding)| holds(holding).then_some(id))
    }

    pub fn advance(&mut self, session: SessionId, now: Duration) {
        (self.held.entry(session)).and_modify(|holding| holding.advanced = now);
    }

    /// The workers that have had something to search, and have reported no work since `time`.
    pub fn idle_since(&self, time: Duration) -> Vec<SessionId> {
        let idle = self
            .held
            .iter()
            .filter(|(_, holding)| holding.advanced < time);
        idle.map(|(&id, _)| id).collect()
    }

    /// Notes that a worker has ended a search by itself. Returns whether it had a share in it.
    pub fn ended(&mut self, session: SessionId, target: u64) -> bool {
        let searches = self.held.get_mut(&session).map(|it| &mut it.searches);
        let had_share =
            searches.is_some_and(|all| all.extract_if(.., |it| it.target == target).count() > 0);
        self.arranged.take_if(|_| had_share);
        had_share
    }

    /// Takes a worker's shares away. Returns the targets that nobody else searches.
    pub fn take_back(&mut self, fleet: &mut Fleet, session: SessionId) -> Vec<u64> {
        self.arranged = None;
        let Some(holding) = self.held.remove(&session) else {
            return Vec::new();
        };
        fleet.send(session, Down::Agenda(Agenda::default()));
        let targets = holding.searches.iter().map(|search| search.target);
        targets
            .filter(|&target| self.holders(target).next().is_none())
            .collect()
    }

    /// Has the next arrangement send every agenda again.
    pub fn forget(&mut self, fleet: &mut Fleet) {
        for session in std::mem::take(self).held.into_keys() {
            fleet.send(session, Down::Agenda(Agenda::default()));
        }
    }

    /// Gives each search its threads, moving as few as it can, and tells the workers.
    pub fn arrange(&mut self, fleet: &mut Fleet, wanted: Vec<Search>, now: Duration) {
        let arranged = Some((wanted.clone(), fleet.slots()));
        if self.arranged == arranged {
            return;
        }
        self.arranged = arranged;
        let mut plans = self.plan(fleet, wanted);
        for &session in self.held.keys() {
            plans.entry(session).or_default();
        }
        for (session, searches) in plans {
            let mut holding = self.held.remove(&session).unwrap_or(Holding {
                searches: Vec::new(),
                advanced: now,
            });
            if holding.searches != searches {
                holding.searches.clone_from(&searches);
                fleet.send(session, Down::Agenda(Agenda { searches }));
            }
            self.held
                .extend((!holding.searches.is_empty()).then_some((session, holding)));
        }
    }

    fn plan(&self, fleet: &Fleet, mut wanted: Vec<Search>) -> BTreeMap<SessionId, Vec<Search>> {
        let places: BTreeMap<_, _> = (wanted.iter().zip(0..))
            .map(|(it, at)| (it.target, at))
            .collect();
        // For each worker: its free threads, and its threads by their search's place.
        let mut workers: Vec<(SessionId, u32, BTreeMap<usize, u32>)> = Vec::new();
        for (id, session) in fleet.available() {
            let (mut free, mut threads) = (session.slots, BTreeMap::new());
            for old in self.held.get(&id).into_iter().flat_map(|it| &it.searches) {
                if let Some(&place) = places.get(&old.target) {
                    let kept = old.threads.min(wanted[place].threads);
                    (free, wanted[place].threads) = (free - kept, wanted[place].threads - kept);
                    threads.extend((kept > 0).then_some((place, kept)));
                }
            }
            workers.push((id, free, threads));
        }
        // Threads of one process work together best, so a search grows where it already is.
        for is_anywhere in [false, true] {
            for (_, free, threads) in workers.iter_mut().filter(|(_, free, _)| *free > 0) {
                for (place, search) in wanted.iter_mut().enumerate() {
                    let more = search.threads.min(*free);
                    if more > 0 && (is_anywhere || threads.contains_key(&place)) {
                        (*free, search.threads) = (*free - more, search.threads - more);
                        *threads.entry(place).or_default() += more;
                    }
                }
            }
        }
        let search = |(place, threads): (usize, u32)| Search {
            threads,
            ..wanted[place].clone()
        };
        let plans = workers.into_iter();
        plans
            .map(|(id, _, threads)| (id, threads.into_iter().map(search).collect()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threads(work: &[u64], slots: usize) -> Vec<(u64, u32)> {
        let target = |(target, &work)| {
            let search = Search {
                target,
                ..Search::default()
            };
            (search, work)
        };
        let shares = divide(
            (0..).zip(work).map(target).collect(),
            slots,
            &Tuning::default(),
        );
        shares.iter().map(|it| (it.target, it.threads)).collect()
    }

    #[test]
    fn new_targets_get_a_thread_each_and_the_first_gets_the_rest() {
        assert_eq!(threads(&[0, 0, 0], 8), [(0, 6), (1, 1), (2, 1)]);
        assert_eq!(threads(&[0, 0, 0], 2), [(0, 1), (1, 1)]);
    }

    #[test]
    fn the_first_target_takes_all_threads_until_its_patience_is_spent() {
        assert_eq!(threads(&[1 << 20, 0], 8), [(0, 8)]);
        assert_eq!(threads(&[1 << 26, 1 << 18], 8), [(1, 8)]);
        assert_eq!(threads(&[1 << 26, 1 << 23], 8), [(0, 8)]);
    }
}
