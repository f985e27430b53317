//! Working up to a start from the proof of the start with six spots fewer.
//!
//! A land with a large pile of isolated spots nearly always keeps its nimber when six are added.
//! So each such land of the smaller proof gives a rung: a task that is probably lost, and that the
//! larger proof can probably use. Solved rungs steer the search from the root toward them, and
//! decide nothing else: each is searched like any other task, whatever was guessed.
//!
//! Rungs are tried in rounds, smallest first, with ten times the work in each round.

use std::collections::{BTreeSet, VecDeque};

use sprouts_game::{Nimber, Rules};

use crate::codec::with_codec;
use crate::key::key_words;
use crate::task::Task;

/// Each round allows a rung this many times the work of the round before.
const GROWTH: u64 = 10;

/// A land of normal Sprouts with more isolated spots than one whose nimber is known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rung {
    /// The lives of the larger land.
    pub lives: usize,
    /// Lost if the larger land has the same nimber, which only a search can tell.
    pub task: Task,
}

impl Rung {
    /// How many spots larger a rung is than the land that suggests it.
    pub const PERIOD: u16 = 6;
    /// A smaller pile than this often gives another nimber when it grows by a period.
    pub const LEAST_PILE: u16 = 9;

    /// Adds spots to a land's largest pile of isolated spots, if that has `least_pile` or more.
    pub fn above(key: &[u8], nimber: Nimber, least_pile: u16) -> Option<Self> {
        let key = key_words(key).ok()?;
        let mut position = with_codec(Rules::NORMAL, |codec| codec.position(&key)).flatten()?;
        let regions = position.lands.iter_mut().flat_map(|land| &mut land.regions);
        let pile = regions
            .map(|region| &mut region.isolated)
            .max()
            .filter(|pile| **pile >= least_pile)?;
        *pile = pile.checked_add(Self::PERIOD)?;
        Some(Self {
            lives: position.lives(),
            task: Task::root(Rules::NORMAL, &position, nimber),
        })
    }
}

/// The open rungs of one start.
pub struct Ladder {
    /// The work that a rung may have taken by the end of this round, and of the last round.
    allowance: u64,
    most: u64,
    waiting: VecDeque<Task>,
    /// Those that were handed out in this round.
    tried: Vec<Task>,
    solved: BTreeSet<Task>,
}

impl Ladder {
    /// A ladder whose rounds allow each rung from `least` up to `most` work.
    pub fn new(rungs: BTreeSet<Rung>, least: u64, most: u64) -> Self {
        Self {
            allowance: least,
            most,
            waiting: rungs.into_iter().map(|rung| rung.task).collect(),
            tried: Vec::new(),
            solved: BTreeSet::new(),
        }
    }

    /// Rungs that may take about `work` together, and what each is allowed, if a round is under way
    /// for a start that has `spent` so much.
    pub fn next_rungs(&mut self, spent: u64, work: u64) -> Option<(Vec<Task>, u64)> {
        if self.waiting.is_empty() && self.allowance.saturating_mul(GROWTH) <= self.most {
            self.allowance *= GROWTH;
            self.waiting.extend(self.tried.drain(..));
        }
        if !self.solved.is_empty() && self.tried.is_empty() {
            let solved = std::mem::take(&mut self.solved);
            self.waiting.retain(|task| !solved.contains(task));
        }
        // A round begins when the start has used half of the most that the round can cost. That keeps
        // a ladder from costing an easy start much more than its own search.
        let most = (self.waiting.len() as u64).saturating_mul(self.allowance);
        if self.waiting.is_empty() || (self.tried.is_empty() && spent < most / 2) {
            return None;
        }
        let count = ((work / self.allowance) as usize).clamp(1, self.waiting.len());
        let rungs: Vec<_> = self.waiting.drain(..count).collect();
        self.tried.extend(rungs.iter().cloned());
        Some((rungs, self.allowance))
    }

    /// Notes that a rung is solved, either way.
    pub fn solved(&mut self, task: Task) {
        self.solved.insert(task);
    }
}
