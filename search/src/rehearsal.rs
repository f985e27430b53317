//! Choosing among a couple's options by what they cost with six fewer spots.
//!
//! In misère Sprouts a won couple often has dozens of winning moves, and the search keeps to the first that
//! looks lost. Another may be many times cheaper. A *rehearsal* solves an option with six spots taken from
//! its largest pile, on empty tables, and its work foretells that of the option. The forecast is rough, so
//! it is heeded only once the couple has taken a good part of it. It orders the search, and decides nothing.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use sprouts_game::{Outcome, Position};

use crate::key::{Key, hash_key};
use crate::omen::{LEAST_PILE, PERIOD};

/// A couple first rehearses its options after this much work.
const FIRST_LOOK: u64 = 1 << 23;
/// It looks again this many times while its work doubles.
const LOOKS_PER_DOUBLING: u64 = 4;
/// An option takes about this many times the work of its rehearsal.
const GROWTH: u64 = 200;
/// No option is favoured that needs more than this many times the work that its couple has taken.
const REACH: u64 = 2;
/// One that has outrun its forecast still needs one part in this many of what it has taken.
const OVERRUN: u64 = 4;
/// Nothing larger could be finished, and its rehearsal might not fit on the stack above its couple's search.
const MOST_LIVES: usize = 150;
const MOST_BYTES: usize = 256 << 20;
const MOST_REMEMBERED: usize = 1 << 14;

/// The memory for a rehearsal's tables, given a thread's.
pub(crate) fn table_bytes(thread_bytes: usize) -> usize {
    (thread_bytes / 4).min(MOST_BYTES)
}

/// How many looks a couple that has taken `work` is due, and the work at which it is due another.
#[inline]
pub(crate) fn looks_due(work: u64) -> (u8, u64) {
    let Some(doublings) = (work / FIRST_LOOK).checked_ilog2() else {
        return (0, FIRST_LOOK);
    };
    let step = (FIRST_LOOK << doublings) / LOOKS_PER_DOUBLING;
    let looks = LOOKS_PER_DOUBLING * u64::from(doublings) + work / step;
    (looks as u8, (work / step + 1).saturating_mul(step))
}

/// What is rehearsed for a position, if its largest pile keeps enough spots to play alike.
pub(crate) fn stand_in_for(mut position: Position) -> Option<Position> {
    let is_within_reach = position.lives() <= MOST_LIVES;
    let regions = position.lands.iter_mut().flat_map(|land| &mut land.regions);
    let pile = regions.map(|region| &mut region.isolated).max()?;
    *pile = pile.checked_sub(PERIOD).filter(|&it| it >= LEAST_PILE)?;
    is_within_reach.then_some(position)
}

/// An option that has a stand-in.
pub(crate) struct Candidate {
    pub edge: usize,
    pub stand_in: Key,
    /// The work that the option itself has taken.
    pub spent: u64,
}

/// How far a stand-in was searched.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rehearsal {
    pub work: u64,
    pub outcome: Option<Outcome>,
}

/// Those of all a solver's threads, by the hashes of their stand-ins.
#[derive(Default)]
pub(crate) struct Rehearsals(Mutex<FxHashMap<u64, Rehearsal>>);

impl Rehearsals {
    /// The edge that is likely to be lost soonest, under a couple that has taken `work`. `rehearse`
    /// searches a key for at most so much work, and gives `None` if the thread must stop.
    pub fn favourite(
        &self,
        candidates: &[Candidate],
        work: u64,
        mut rehearse: impl FnMut(&Key, u64) -> Option<Rehearsal>,
    ) -> Option<usize> {
        let (mut favourite, mut least) = (None, work.saturating_mul(REACH));
        for candidate in candidates {
            if candidate.spent / OVERRUN >= least {
                continue;
            }
            let most = least.saturating_add(candidate.spent) / GROWTH;
            let rehearsal = self.take(&candidate.stand_in, most, &mut rehearse)?;
            let left = (rehearsal.work.saturating_mul(GROWTH))
                .saturating_sub(candidate.spent)
                .max(candidate.spent / OVERRUN);
            if rehearsal.outcome == Some(Outcome::Loss) && left < least {
                (favourite, least) = (Some(candidate.edge), left);
            }
        }
        favourite
    }

    /// An unfinished rehearsal starts from nothing again, so only for twice the work.
    fn take(
        &self,
        key: &Key,
        most: u64,
        rehearse: impl FnOnce(&Key, u64) -> Option<Rehearsal>,
    ) -> Option<Rehearsal> {
        let hash = hash_key(key);
        {
            let mut all = self.0.lock();
            if all.len() >= MOST_REMEMBERED {
                all.clear();
            }
            let known = all.entry(hash).or_default();
            if known.outcome.is_some() || known.work >= most / 2 {
                return Some(*known);
            }
            // Other threads now take it for unfinished and go on to the next, as this one will if it is stopped.
            known.work = most;
        }
        let rehearsal = rehearse(key, most)?;
        self.0.lock().insert(hash, rehearsal);
        Some(rehearsal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The favourite among options with these outcomes, costs of rehearsal and work spent, and the
    /// work that it took to find.
    fn race(
        rehearsals: &Rehearsals,
        options: &[(Outcome, u64, u64)],
        work: u64,
    ) -> (Option<usize>, u64) {
        let candidate = |(edge, &(_, _, spent))| Candidate {
            edge,
            stand_in: Key::from_slice(&[edge as u64]),
            spent,
        };
        let candidates: Vec<_> = options.iter().enumerate().map(candidate).collect();
        let mut total = 0;
        let favourite = rehearsals.favourite(&candidates, work, |key, most| {
            let (outcome, cost, _) = options[key[0] as usize];
            total += cost.min(most);
            Some(Rehearsal {
                work: cost.min(most),
                outcome: (cost <= most).then_some(outcome),
            })
        });
        (favourite, total)
    }

    #[test]
    fn the_loss_with_least_work_left_is_favoured_once_it_is_within_reach() {
        use Outcome::{Loss, Win};
        let favourite = |spent, work| {
            let options = [(Loss, 3000, spent), (Win, 10, 0), (Loss, 1000, 0)];
            race(&Rehearsals::default(), &options, work).0
        };
        assert_eq!(favourite(0, 90_000), None);
        assert_eq!(favourite(0, 110_000), Some(2));
        assert_eq!(favourite(0, 1_000_000), Some(2));
        assert_eq!(favourite(500_000, 1_000_000), Some(0));
        assert_eq!(favourite(900_000, 1_000_000), Some(2));
    }

    #[test]
    fn a_rehearsal_is_repeated_only_if_it_was_unfinished_and_can_go_twice_as_far() {
        let rehearsals = Rehearsals::default();
        let options = [(Outcome::Win, 10, 0), (Outcome::Loss, 2000, 0)];
        assert_eq!(race(&rehearsals, &options, 100_000), (None, 1010));
        assert_eq!(race(&rehearsals, &options, 190_000), (None, 0));
        assert_eq!(race(&rehearsals, &options, 300_000), (Some(1), 2000));
        assert_eq!(race(&rehearsals, &options, 900_000), (Some(1), 0));
    }

    #[test]
    fn a_look_is_due_exactly_when_the_last_one_said() {
        let (mut looks, mut next) = looks_due(0);
        while next < u64::MAX {
            assert_eq!(looks_due(next - 1), (looks, next));
            let later = looks_due(next);
            assert!(later.0 > looks, "{next}");
            (looks, next) = later;
        }
    }

    #[test]
    fn only_the_largest_pile_is_cut_and_only_once() {
        let cut = |text: &str| stand_in_for(text.parse().unwrap()).map(|it| it.to_string());
        assert_eq!(cut("0*19.A|0*12.A").unwrap(), "0*13.A|0*12.A");
        assert_eq!(cut("0*11.A|0*11.A"), None);
        assert_eq!(cut("0*51"), None);
    }
}
