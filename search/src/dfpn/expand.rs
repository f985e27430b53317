//! Making a couple's children, best first and no more of them than is needed.
//!
//! Most couples are won by one of their first few moves, and then no more are made. Moves that are
//! probably repeats, and those that score far below the best, are put off until the others have had
//! a try.

use sprouts_game::Outcome;

use super::open::{Edge, Node, Step};
use super::{Dfpn, Ranking, Watch};
use crate::Numbers;
use crate::game::Game;
use crate::question::{Couple, Question};
use crate::tables::bit;
use crate::vector::exp2;

/// Buffers that last from one expansion to the next.
#[derive(Default)]
pub(super) struct Scratch {
    scores: Vec<f32>,
    ranking: Ranking,
    tried: Vec<u32>,
    /// Moves that scored exactly as the one before them did.
    twins: Vec<u32>,
    edges: Vec<Edge>,
    /// A hash of each edge's first couple, to find repeated children.
    digests: Vec<u32>,
    question: Question,
    /// The nimbers of the children so far, which their parent cannot have.
    excluded: u16,
    /// The score of the first move that the game has a hunch will win cheaply.
    sure_win: Option<f32>,
}

/// Which moves a batch may leave for later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spare {
    None,
    /// Probable repeats, and those far behind a sure win.
    Needless,
    /// Those, and any that score far below the best.
    Unlikely,
}

/// How a batch ended.
#[derive(PartialEq, Eq)]
enum Batch {
    /// A child is known to be lost.
    Won,
    Open,
    /// It is open, and the rest of the ranking is held back.
    Held,
}

/// The most children that are made at once.
const BATCH: usize = 4096;
/// Past a move that a hunch says will win, those that score within this of it are still made: one of
/// them may lead to a loss that is proved already.
const SURE_WIN_MARGIN: f32 = 2.5;
/// A hunch that takes more effort than this to prove competes with the unknown options.
const CHEAP: f32 = 300.0;
/// A new option's disproof number doubles for each `1 / DOUBT` that its move scored below the best,
/// down to `MOST_BELOW`.
const DOUBT: f32 = 0.37;
const SURE_DOUBT: f32 = 0.14;
const MOST_BELOW: f32 = 12.0;
/// Nothing is held back from a node with fewer open options than this.
const LEAST_OPTIONS: usize = 3;
/// A move that is held back counts for this much of its parent's proof number.
const HELD_WEIGHT: f32 = 0.8;

impl<G: Game> Dfpn<G> {
    /// Makes a couple's children. If one is known to be lost, records the win and returns no node.
    pub(super) fn expand(
        &mut self,
        watch: &mut Watch,
        key: &[u64],
        hash: u64,
        heap: u8,
    ) -> Option<Box<Node>> {
        let start = self.work;
        let is_complete = self.list(key, heap);
        let hunch = self.game.recall(key).filter(|hunch| hunch.nimber == heap);
        self.scratch.ranking.reset(&self.scratch.scores);
        let batch = self.make_batch(heap, hunch.map_or(Spare::Unlikely, |_| Spare::None));
        if batch == Batch::Won {
            self.record(
                watch,
                (key, hash, heap),
                Outcome::Win,
                self.scratch.excluded,
                self.work - start,
            );
            return None;
        }
        let mut node = Box::new(Node {
            key: key.into(),
            heap,
            hash,
            edges: Vec::with_capacity(self.scratch.edges.len() + usize::from(heap)),
            unmade: Vec::new(),
            held: 0.0,
            is_complete,
            hunch: hunch.map(|hunch| hunch.effort),
            numbers: Numbers::UNLIMITED,
            weights: self.game.work_weights(key, heap),
            work: self.work - start,
            refreshed: self.work,
            bytes: 0,
        });
        if batch == Batch::Held {
            let moves = self.scratch.ranking.rest().count() as f32;
            node.held = moves * HELD_WEIGHT * self.game.estimate(key, heap).open().proof;
        }
        self.finish_batch(&mut node);
        if heap > 0 {
            self.add_heap_moves(&mut node);
        }
        Some(node)
    }

    fn add_heap_moves(&mut self, node: &mut Node) {
        let won = self.tables.get(&node.key, node.hash).excluded() | self.scratch.excluded;
        for smaller in (0..node.heap).filter(|&smaller| won & bit(smaller) == 0) {
            let question: Question = Couple::new([&node.key[..]], smaller).into();
            let (numbers, is_sure_win) = (
                self.numbers_of_question(&question),
                self.sure_effort(&question).is_some(),
            );
            node.edges.push(Edge {
                question,
                numbers,
                is_sure_win,
                step: Step::Heap(smaller),
            });
        }
    }

    /// Makes children that were put off. Returns whether one is known to be lost.
    pub(super) fn widen(&mut self, node: &mut Node) -> bool {
        self.list(&node.key, node.heap);
        self.scratch
            .ranking
            .resume(&self.scratch.scores, &node.unmade);
        let was_held = std::mem::take(&mut node.held) > 0.0;
        let (spare, start) = (
            if was_held {
                Spare::Needless
            } else {
                Spare::None
            },
            self.work,
        );
        let is_won = self.make_batch(node.heap, spare) == Batch::Won;
        node.work += self.work - start;
        if !is_won {
            self.finish_batch(node);
        }
        is_won
    }

    /// Makes moves in the order of the ranking.
    #[inline]
    fn make_batch(&mut self, heap: u8, spare: Spare) -> Batch {
        let may_put_off = spare >= Spare::Needless;
        let (mut previous, mut top) = (f32::NAN, f32::MIN);
        while let Some(index) = self
            .scratch
            .ranking
            .peek()
            .filter(|_| self.scratch.tried.len() < BATCH)
        {
            let score = self.scratch.scores[index as usize];
            if may_put_off
                && self
                    .scratch
                    .sure_win
                    .is_some_and(|sure| score < sure - SURE_WIN_MARGIN)
            {
                break;
            }
            top = top.max(score);
            if spare == Spare::Unlikely
                && score < top - G::HOLD_BELOW
                && self.scratch.edges.len() >= LEAST_OPTIONS
            {
                return Batch::Held;
            }
            if may_put_off && G::TIES_ARE_TWINS && score == previous {
                self.scratch.twins.push(index);
            } else if self.try_move(index, heap) {
                self.game.reward(index, &self.scratch.tried);
                return Batch::Won;
            }
            self.scratch.ranking.advance();
            previous = score;
        }
        Batch::Open
    }

    /// Tells the game which move won a node in the end.
    pub(super) fn teach(&mut self, node: &Node, winner: u32) {
        if self.game.learns() {
            self.list(&node.key, node.heap);
            let Scratch { scores, tried, .. } = &mut self.scratch;
            tried.extend(
                (0..)
                    .zip(&*scores)
                    .filter(|&(_, &score)| score > scores[winner as usize])
                    .map(|(index, _)| index),
            );
            self.game.reward(winner, tried);
        }
    }

    fn list(&mut self, key: &[u64], heap: u8) -> bool {
        let scratch = &mut self.scratch;
        scratch.scores.clear();
        scratch.tried.clear();
        scratch.twins.clear();
        scratch.edges.clear();
        scratch.digests.clear();
        scratch.excluded = 0;
        scratch.sure_win = None;
        self.game.list(key, heap, &mut scratch.scores)
    }

    /// Makes a child, and keeps it if it is open and new. Returns whether it is known to be lost.
    #[inline]
    fn try_move(&mut self, index: u32, heap: u8) -> bool {
        match self.make(index, heap) {
            Some(Outcome::Loss) => {
                self.winner = Step::Move(index);
                return true;
            }
            Some(Outcome::Win) => {}
            None => self.keep_child(index),
        }
        self.scratch.tried.push(index);
        false
    }

    #[inline]
    fn make(&mut self, index: u32, heap: u8) -> Option<Outcome> {
        self.work += 1;
        self.sum.clear();
        self.game.make(index, 0, &mut self.sum);
        let question = &mut self.scratch.question;
        let last = question
            .first
            .fold(&self.tables, self.sum.keys(), self.sum.heap ^ heap);
        let outcome = question.first.outcome(last);
        if !G::PAIRED {
            self.scratch.excluded |= if question.first.is_empty() {
                bit(question.first.heap ^ heap)
            } else {
                0
            };
            return outcome;
        }
        if outcome == Some(Outcome::Win) {
            return outcome;
        }
        self.work += 1;
        self.sum.clear();
        self.game.make(index, 1, &mut self.sum);
        question.second = Some(Box::new(Couple::of(&self.sum, heap)));
        question.refold(&self.tables)
    }

    /// If the game has a hunch that an option is lost, the effort of proving that.
    #[inline]
    fn sure_effort(&self, option: &Question) -> Option<f32> {
        let effort = |couple| match self.expected(couple)? {
            (Outcome::Loss, effort) => Some(effort),
            (Outcome::Win, _) => None,
        };
        option.couples().map(effort).sum()
    }

    #[inline]
    fn keep_child(&mut self, index: u32) {
        let Scratch {
            question,
            digests,
            edges,
            ..
        } = &self.scratch;
        let digest = question.first.digest();
        if digests.contains(&digest) && edges.iter().any(|edge| edge.question == *question) {
            return;
        }
        let effort = self.sure_effort(question);
        let (is_sure_win, is_cheap) = (effort.is_some(), effort.is_some_and(|it| it < CHEAP));
        let scratch = &mut self.scratch;
        scratch.sure_win = scratch
            .sure_win
            .or(is_cheap.then_some(scratch.scores[index as usize]));
        scratch.digests.push(digest);
        let question = std::mem::take(&mut scratch.question);
        scratch.edges.push(Edge {
            question,
            numbers: Numbers::UNLIMITED,
            is_sure_win,
            step: Step::Move(index),
        });
    }

    /// Gives the children that were kept their numbers, and moves them into their node.
    fn finish_batch(&mut self, node: &mut Node) {
        let top = self.scratch.scores.iter().copied().fold(f32::MIN, f32::max);
        let first = node.edges.len();
        node.edges.append(&mut self.scratch.edges);
        for edge in &mut node.edges[first..] {
            let Question { first, second } = &mut edge.question;
            for couple in std::iter::once(first).chain(second.as_deref_mut()) {
                couple.sort(|key| self.game.size(key));
                self.put_hardest_last(couple);
            }
            edge.numbers = match edge.step {
                Step::Move(index) if edge.is_sure_win || self.scratch.sure_win.is_none() => {
                    let numbers = self.numbers_of_question(&edge.question);
                    let below = (top - self.scratch.scores[index as usize]).min(MOST_BELOW);
                    Numbers {
                        disproof: numbers.disproof
                            * exp2(if edge.is_sure_win { SURE_DOUBT } else { DOUBT } * below),
                        ..numbers
                    }
                    .open()
                }
                // Beside a sure win the other options hardly matter.
                _ => Numbers::surely_won(1.0),
            };
        }
        node.unmade.clear();
        node.unmade.extend(
            self.scratch
                .twins
                .iter()
                .copied()
                .chain(self.scratch.ranking.rest()),
        );
    }
}
