//! Reporting work, and knowing when to come out of it.

use std::ops::ControlFlow;

use crate::key::BadKey;
use crate::news::News;
use crate::numbers::Numbers;

/// Work between two pulses: about half a millisecond.
const PULSE_WORK: u64 = 256;

/// A report from work in progress. It covers the time since the last.
#[derive(Clone, Debug)]
pub struct Pulse {
    /// Children made.
    pub work: u64,
    /// Options looked up because of other threads, which is work that makes no child.
    pub looks: u64,
    /// The numbers of the outermost couple, as of the last time that the search came back to it.
    pub numbers: Option<Numbers>,
    /// All the work that is known to have gone into that couple, whoever did it and whenever.
    pub known_work: u64,
    /// What was found.
    pub news: News,
    /// Names for the larger couples that the thread is inside now.
    pub path: Vec<u32>,
}

/// Called about every half millisecond, and once more at the end. `Break` stops the work.
pub(crate) type Report<'a> = &'a mut dyn FnMut(Pulse) -> ControlFlow<()>;

/// Why a thread is on its way out of couples that are within their limits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unwinding {
    /// The couple at this depth needs another look.
    To(usize),
    /// Going on would waste this much, so the parent should choose again.
    Crowded(f32),
    /// The call is over.
    Stopped,
}

/// The state of one call to a searcher.
pub(crate) struct Watch<'a> {
    report: Report<'a>,
    /// The searcher's count of work at the last pulse, and at the end.
    last_pulse: u64,
    end: u64,
    /// Whether the thread must find its answer itself, however many others are in the way.
    pub(super) is_insistent: bool,
    pub(super) unwinding: Option<Unwinding>,
    /// The latest land whose moves were too many to list.
    pub(super) obstacle: Option<String>,
    pub error: Option<BadKey>,
}

impl<'a> Watch<'a> {
    pub fn new(now: u64, work: u64, report: Report<'a>) -> Self {
        Self {
            report,
            last_pulse: now,
            end: now.saturating_add(work),
            is_insistent: true,
            unwinding: None,
            obstacle: None,
            error: None,
        }
    }

    #[inline]
    pub(super) fn is_due(&self, now: u64) -> bool {
        now >= self.end.min(self.last_pulse + PULSE_WORK) && !self.is_stopped()
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.unwinding == Some(Unwinding::Stopped)
    }

    /// Sends the thread back to the couple at a depth, unless it is going further already. There is none at 0.
    pub(super) fn unwind_to(&mut self, depth: usize) {
        match self.unwinding {
            Some(Unwinding::Stopped) => {}
            Some(Unwinding::To(other)) if other < depth => {}
            _ if depth == 0 => {}
            _ => self.unwinding = Some(Unwinding::To(depth)),
        }
    }

    /// Starts the next stretch, and returns the work of the last.
    pub(super) fn lap(&mut self, now: u64) -> u64 {
        now - std::mem::replace(&mut self.last_pulse, now)
    }

    pub(super) fn send(&mut self, pulse: Pulse) {
        if (self.report)(pulse).is_break() || self.last_pulse >= self.end {
            self.unwinding = Some(Unwinding::Stopped);
        }
    }

    pub fn fail(&mut self, error: BadKey) {
        self.error = Some(error);
        self.unwinding = Some(Unwinding::Stopped);
    }

    /// Fails if a search that had to end in an outcome was stuck.
    pub(super) fn check(&mut self, numbers: Numbers) -> Numbers {
        if numbers.is_stuck() {
            let land = self.obstacle.take().unwrap_or_else(|| "a land".into());
            self.fail(BadKey::TooManyMoves(land));
        }
        numbers
    }
}
