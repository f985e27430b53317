//! A total of work, and its recent rate.

use std::time::Duration;

/// A rate is mostly the average over this long.
const RATE_SPAN: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Meter {
    pub total: u64,
    pub rate: f64,
    /// The time and the total at the last sample, and the time of the first.
    sampled: Option<(Duration, u64, Duration)>,
}

impl Meter {
    pub fn add(&mut self, work: u64) {
        self.total = self.total.saturating_add(work);
    }

    pub fn sample(&mut self, now: Duration) {
        let (then, total, first) = self.sampled.unwrap_or((now, self.total, now));
        if now > then {
            let span = (now - first).min(RATE_SPAN).max(now - then).as_secs_f64();
            self.rate +=
                ((self.total - total) as f64 - self.rate * (now - then).as_secs_f64()) / span;
        }
        self.sampled = Some((now, self.total, first));
    }
}
