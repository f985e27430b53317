//! How long the present stage of a target is likely to go on. `docs/time-left.md` has the method.

use std::time::Duration;

use sprouts_store::TargetRecord;

/// The pace is that of the last one or two spans of this length.
const WINDOW: Duration = Duration::from_secs(20);
/// Nothing is said before a target has had this many CPU seconds, or below this many busy cores.
const LEAST_SECONDS: f64 = 0.5;
const LEAST_CORES: f64 = 0.01;
/// The range runs between these quantiles.
const CHANCES: [f64; 2] = [0.1, 0.9];
/// What a proof and its check usually cost, as a share of the search.
const PROOF_SHARE: f64 = 0.6;
/// How fast the chance of a longer stage falls with its length.
const SEARCH_TAIL: f64 = 1.0;
const PROOF_TAIL: f64 = 1.3;

/// How much CPU time a target has had of late, and how old its search is.
#[derive(Default)]
pub struct Forecast {
    /// An earlier and a later moment, each with the microseconds spent by then.
    marks: Option<[(Duration, u64); 2]>,
    cores: f64,
    /// The work behind its search, which is more than it was charged if that began elsewhere.
    known_work: u64,
}

impl Forecast {
    pub fn note(&mut self, now: Duration, micros: u64) {
        let [earlier, later] = self.marks.get_or_insert([(now, micros); 2]);
        // The wait for its turn says nothing of its pace.
        if micros == earlier.1 {
            (*earlier, *later) = ((now, micros), (now, micros));
        } else if now >= later.0 + WINDOW {
            *earlier = std::mem::replace(later, (now, micros));
        }
        let span = now.saturating_sub(earlier.0).as_micros().max(1);
        self.cores = micros.saturating_sub(earlier.1) as f64 / span as f64;
    }

    pub fn note_work(&mut self, known_work: u64) {
        self.known_work = self.known_work.max(known_work);
    }

    /// The least and the most seconds that its search, or else its proof, is likely to take still.
    pub fn seconds_left(&self, record: &TargetRecord) -> Option<[f64; 2]> {
        let [all, search] = [record.micros, record.search_micros].map(|it| it as f64 / 1e6);
        // Work that was done elsewhere is taken to have gone at the same pace.
        let unpaid = self.known_work.saturating_sub(record.work) as f64;
        let elsewhere = all * unpaid / record.work.max(1) as f64;
        let (spent, usual, tail) = match record.won {
            None => (all + elsewhere, 0.0, SEARCH_TAIL),
            Some(_) => {
                let usual = PROOF_SHARE * (search + elsewhere);
                ((all - search).max(0.0), usual, PROOF_TAIL)
            }
        };
        // The chance that a stage costs over x is taken to be 1 / (1 + (x / usual)^tail).
        let total = |chance: f64| {
            let power = (usual.powf(tail) * chance + spent.powf(tail)) / (1.0 - chance);
            power.powf(tail.recip())
        };
        let is_known = all >= LEAST_SECONDS && self.cores >= LEAST_CORES;
        is_known.then(|| CHANCES.map(|chance| (total(chance) - spent) / self.cores))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A search that waits for an hour, has two cores for 90 seconds, and then has none for a while.
    fn seconds_left_after(idle: u64) -> Option<[f64; 2]> {
        let (mut forecast, mut record) = (Forecast::default(), TargetRecord::default());
        for second in 0..=3690 + idle {
            record.micros = 2_000_000 * second.saturating_sub(3600).min(90);
            forecast.note(Duration::from_secs(second), record.micros);
        }
        forecast.seconds_left(&record)
    }

    #[test]
    fn a_search_has_from_a_ninth_to_nine_times_its_own_time_left() {
        assert_eq!(
            seconds_left_after(0).unwrap().map(f64::round),
            [10.0, 810.0]
        );
    }

    #[test]
    fn nothing_is_said_of_a_target_that_no_worker_has() {
        assert_eq!(seconds_left_after(60), None);
    }
}
