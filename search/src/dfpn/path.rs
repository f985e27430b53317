//! The couples that one thread is inside, and what it tells the others of them.

use std::sync::Arc;

use sprouts_game::Nimber;

use crate::key::{Key, key_bytes};
use crate::news::Estimate;
use crate::numbers::Numbers;
use crate::open::{Node, NodeId, Progress};
use crate::shared::{Census, Shared};

/// Others hear of a couple each time that its work has grown by this part.
const TELLINGS: u64 = 32;
/// A thread in a crowd chooses again when the option's work has grown by this part, but stays for
/// at least `LEAST_TURN` children. Among other solvers alone it stays longer, since moving is dear.
const TURNS: u64 = 8;
const LEAST_TURN: u64 = 2000;
const LEAST_REMOTE_TURN: u64 = 40_000;
/// Nodes with fewer moves than this take too little memory to count while a thread is inside them.
const MANY_MOVES: usize = 2048;
const LEAST_BYTES: usize = 1 << 20;
/// A couple's [grace](Frame::grace) lasts until its work has grown by one part in this many.
const GRACE: u64 = 4;

/// A couple that the thread is inside. Counts of work are the thread's own.
pub(super) struct Frame {
    id: NodeId,
    key: Key,
    hash: u64,
    heap: u8,
    pub numbers: Option<Numbers>,
    /// Its disproof number when the thread came in, if it had one and no other solver was at work.
    former_disproof: Option<f32>,
    /// Everybody's work in it, as of the count `counted`.
    work: u64,
    counted: u64,
    /// The part of that which other solvers did.
    pub foreign: u64,
    /// The count at which the thread last chose one of its options.
    pub chosen: u64,
    /// The work past which it should make more of its moves, or give up its hunch.
    pub deadline: u64,
    /// The other threads in it: this solver's, and other solvers'.
    pub local: u32,
    pub remote: u32,
    /// What the choices that led here have wasted. See [`Crowd`](super::crowd::Crowd).
    pub waste: f32,
    /// The memory of its node, if that is a large one.
    bytes: usize,
}

impl Frame {
    #[inline]
    pub fn work(&self, now: u64) -> u64 {
        self.work + (now - self.counted)
    }

    /// A couple that an earlier solver searched has lost its cheap facts. Until those are found again,
    /// options that were won look open, and a loss that was near looks far. So for a while it keeps the
    /// disproof number that it had. Returns that, if `disproof` is larger, and the work at which this ends.
    #[inline]
    pub fn grace(&self, work: u64, disproof: f32) -> Option<(f32, u64)> {
        let end = self.foreign + self.foreign / GRACE;
        let former = self
            .former_disproof
            .filter(|&it| work < end && it < disproof)?;
        Some((former, end))
    }

    #[inline]
    pub fn others(&self) -> u32 {
        self.local + self.remote
    }

    #[inline]
    fn progress(&self, now: u64, least: u64) -> Progress {
        let parts = TELLINGS * u64::from(1 + self.remote);
        Progress {
            numbers: self.numbers,
            added: now - self.counted,
            tell_from: least.max(self.work / parts),
        }
    }

    fn estimate(&self, now: u64, added: Option<u64>) -> Option<Estimate> {
        let (added, numbers) = (added?, self.numbers?);
        Some(Estimate {
            key: key_bytes(&self.key),
            heap: Nimber(self.heap),
            numbers,
            work: self.work(now),
            added,
        })
    }
}

/// Outermost first.
pub(super) struct Path {
    shared: Arc<Shared>,
    frames: Vec<Frame>,
    pub census: Arc<Census>,
    /// The least work in a couple that is worth telling of.
    pub tell_from: u64,
    pub estimates: Vec<Estimate>,
}

impl Path {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            frames: Vec::new(),
            census: Arc::default(),
            tell_from: u64::MAX,
            estimates: Vec::new(),
        }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    #[inline]
    pub fn last(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the thread is in a couple")
    }

    pub fn outermost(&self) -> Option<&Frame> {
        self.frames.first()
    }

    /// Whether any other thread may be at work on these tables.
    #[inline]
    pub fn has_company(&self) -> bool {
        self.shared.threads > 1 || !self.census.is_empty()
    }

    #[inline]
    pub fn remote_in(&self, id: NodeId) -> u32 {
        self.census.get(&id.short()).copied().unwrap_or(0)
    }

    /// Goes into a couple, and takes its node if one is free.
    #[inline]
    pub fn enter(
        &mut self,
        (key, hash, heap): (&[u64], u64, u8),
        now: u64,
        waste: f32,
    ) -> Option<Box<Node>> {
        let id = NodeId::new(hash, heap);
        let (standing, node) = self.shared.open.enter(id, key, heap);
        let former = standing.numbers.filter(|_| self.census.is_empty());
        self.frames.push(Frame {
            id,
            key: key.into(),
            hash,
            heap,
            numbers: None,
            former_disproof: former.map(|numbers| numbers.disproof),
            work: standing.work,
            counted: now,
            foreign: standing.foreign,
            chosen: now,
            deadline: u64::MAX,
            local: standing.inside - 1,
            remote: self.remote_in(id),
            waste,
            bytes: 0,
        });
        node
    }

    /// Counts the memory of the last couple's node. Returns whether the thread's share holds them all.
    #[inline]
    pub fn has_room_for(&mut self, node: &Node) -> bool {
        if node.edges.len() + node.unmade.len() < MANY_MOVES {
            return true;
        }
        self.last().bytes = node.measure();
        let bytes: usize = self.frames.iter().map(|frame| frame.bytes).sum();
        bytes <= self.shared.thread_bytes.max(LEAST_BYTES)
    }

    /// Comes out of a couple that is still open.
    #[inline]
    pub fn leave(&mut self, node: Box<Node>, numbers: Numbers, now: u64) {
        let mut frame = self.frames.pop().expect("the thread is in a couple");
        frame.numbers = Some(numbers);
        let progress = frame.progress(now, self.tell_from);
        let added = self.shared.open.leave(node, progress);
        self.estimates.extend(frame.estimate(now, added));
    }

    /// Comes out of a couple that is solved and recorded.
    #[inline]
    pub fn finish(&mut self) {
        let frame = self.frames.pop().expect("the thread is in a couple");
        self.shared.open.forget(frame.id);
    }

    /// Adds the thread's work to each couple, and sees who else is there now.
    pub fn catch_up(&mut self, now: u64) {
        self.census = self.shared.census.lock().clone();
        for frame in &mut self.frames {
            let progress = frame.progress(now, self.tell_from);
            frame.remote = self.census.get(&frame.id.short()).copied().unwrap_or(0);
            if let Some((standing, added)) = self.shared.open.advance(frame.id, progress) {
                (frame.work, frame.counted, frame.foreign) = (standing.work, now, standing.foreign);
                frame.local = standing.inside.saturating_sub(1);
                self.estimates.extend(frame.estimate(now, added));
            }
        }
    }

    /// The depth of the outermost couple that somebody else has solved.
    pub fn first_solved(&self) -> Option<usize> {
        let is_solved = |frame: &Frame| {
            let known = self.shared.facts.get(&frame.key, frame.hash);
            known.outcome(frame.heap).is_some()
        };
        Some(self.frames.iter().position(is_solved)? + 1)
    }

    /// The depth of the outermost couple that one of its options has kept past its deadline.
    pub fn first_overdue(&self, now: u64) -> Option<usize> {
        let is_overdue = |frame: &Frame| frame.work(now) > frame.deadline;
        Some(self.frames.iter().position(is_overdue)? + 1)
    }

    /// The depth of the outermost couple in which the thread should choose again, because others
    /// have changed the numbers that it chose by.
    pub fn first_due(&self, now: u64) -> Option<usize> {
        let is_due = |pair: &[Frame]| {
            let (parent, child) = (&pair[0], &pair[1]);
            let share = child.work / (TURNS * u64::from(1 + child.others()));
            let least = if parent.local > 0 {
                LEAST_TURN
            } else {
                LEAST_REMOTE_TURN
            };
            parent.others() > 0 && now - parent.chosen > share.max(least)
        };
        Some(self.frames.windows(2).position(is_due)? + 1)
    }

    /// The names of the couples that have taken at least `work`.
    pub fn names(&self, work: u64) -> Vec<u32> {
        let large = self.frames.iter().filter(|frame| frame.work >= work);
        large.map(|frame| frame.id.short()).collect()
    }
}
