//! How much workers should say, given how many there are.

use std::time::Duration;

use sprouts_proto::Pace;

/// Everything that one worker says goes to every other, so traffic goes as threads times workers.
/// Up to this product every nimber is passed on, which comes to about 200 MB a second.
const FULL_TRAFFIC: u64 = 4096;
/// A won couple of less cost is found again in less time than passing it on takes.
const LEAST_WIN: u32 = 3;
/// The coordinator takes a report in about 40 µs, and this keeps reports to a third of its time.
const MICROS_PER_WORKER: u64 = 120;
const LEAST_INTERVAL_MICROS: u64 = 3000;
/// A lone worker reports only for the record.
const LONE_INTERVAL_MICROS: u64 = 20_000;

/// The pace of a fleet. `store_from` is the cost from which nimbers get rows of their own.
pub fn pace_for(workers: u64, slots: u64, store_from: u8, lease_timeout: Duration) -> Pace {
    let heartbeat = (lease_timeout / 6).as_micros() as u64;
    let base = u32::from(store_from);
    if workers <= 1 {
        return Pace {
            nimbers_from: 0,
            wins_from: base,
            open_from: base + 3,
            report_micros: LONE_INTERVAL_MICROS.min(heartbeat),
            heartbeat_micros: heartbeat.min(500_000),
            has_company: false,
        };
    }
    let (workers, slots) = (workers.next_power_of_two(), slots.next_power_of_two());
    // Each step up in cost halves what is said, so the traffic stays level as the fleet grows.
    let traffic = (workers * slots).ilog2();
    let excess = traffic.saturating_sub(FULL_TRAFFIC.ilog2());
    let interval = (workers * MICROS_PER_WORKER)
        .max(LEAST_INTERVAL_MICROS)
        .min(heartbeat);
    Pace {
        nimbers_from: if excess == 0 {
            0
        } else {
            base.saturating_sub(3) + excess
        },
        wins_from: (base + traffic).saturating_sub(12).max(LEAST_WIN),
        open_from: (base + traffic).saturating_sub(9).max(base),
        report_micros: interval,
        heartbeat_micros: (4 * interval).max(500_000).min(heartbeat),
        has_company: true,
    }
}

/// The cost from which nimbers get rows of their own, which rises to keep their rate level.
pub fn rows_from(slots: usize, store_from: u8) -> u8 {
    store_from + (slots / 16).max(1).ilog2() as u8
}
