//! Reports on their way to the coordinator. Each is kept until it is acknowledged.

use std::collections::VecDeque;

use sprouts_proto::{Hello, Message, Report, Up};

/// Past this, reports of mere progress are no longer kept. Results always are, and there are
/// few of them, since no new leases come while the coordinator is silent.
const MAX_KEPT_BYTES: usize = 16 << 20;

/// Sends a message to the coordinator without blocking. It may lose them once it has broken.
pub type Link = Box<dyn Fn(Up) + Send>;

#[derive(Default)]
pub struct Outbox {
    link: Option<Link>,
    sequence: u64,
    kept: VecDeque<Report>,
    kept_bytes: usize,
}

impl Outbox {
    pub fn connect(&mut self, link: Link, hello: Hello) {
        link(Up::Hello(hello));
        self.kept
            .iter()
            .for_each(|report| link(Up::Report(report.clone())));
        self.link = Some(link);
    }

    pub fn disconnect(&mut self) {
        self.link = None;
    }

    pub fn is_connected(&self) -> bool {
        self.link.is_some()
    }

    /// Sends a message that means nothing to a later connection.
    pub fn send(&self, message: Up) {
        if let Some(link) = &self.link {
            link(message);
        }
    }

    pub fn report(&mut self, mut report: Report) {
        if self.kept_bytes > MAX_KEPT_BYTES && report.ending.is_none() {
            report.news.clear();
            return self.send(Up::Report(report));
        }
        self.sequence += 1;
        report.sequence = self.sequence;
        self.kept_bytes += report.encoded_len();
        self.send(Up::Report(report.clone()));
        self.kept.push_back(report);
    }

    pub fn acknowledge(&mut self, sequence: u64) {
        let done = self
            .kept
            .partition_point(|report| report.sequence <= sequence);
        self.kept_bytes -= self
            .kept
            .drain(..done)
            .map(|report| report.encoded_len())
            .sum::<usize>();
    }

    pub fn unacknowledged(&self) -> usize {
        self.kept.len()
    }
}
