//! Making a couple's children, best first and no more of them than is needed.
//!
//! Most couples are won by one of their first few moves, and then no more are made. Moves that are
//! probably repeats, and those that score far below the best, are put off until the others have had
//! a try.

use sprouts_game::Outcome;
use sprouts_game::packed::Sum;

use super::appraiser::Appraiser;
use super::ranking::Ranking;
use crate::accounts::Accounts;
use crate::couple::{Couple, Couples};
use crate::facts::bit;
use crate::game::Game;
use crate::numbers::Numbers;
use crate::open::{Edge, Node, Step};
use crate::vector::exp2;

/// One thread's accounts, and buffers that last from one expansion to the next.
#[derive(Default)]
pub(crate) struct Expander {
    pub accounts: Accounts,
    scores: Vec<f32>,
    ranking: Ranking,
    tried: Vec<u32>,
    /// Moves that scored exactly as the one before them did.
    twins: Vec<u32>,
    edges: Vec<Edge>,
    /// A hash of each edge's first couple, to find repeated children.
    digests: Vec<u32>,
    sum: Sum,
    option: Couples,
    /// The nimbers of the children so far, which their parent cannot have.
    excluded: u16,
    /// The score of the first move that the game has a hunch will win cheaply.
    sure_win: Option<f32>,
}

/// A couple that has a child which is known to be lost.
pub(crate) struct Won {
    pub step: Step,
    /// Other values that its land was seen not to have.
    pub excluded: u16,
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

/// How a batch with no known win ended.
#[derive(PartialEq, Eq)]
enum Batch {
    Open,
    /// The rest of the ranking is held back.
    Held,
}

/// The most children that are made at once.
const BATCH: usize = 4096;
/// Past a move that a hunch says will win, those that score within this of it are still made: one of
/// them may lead to a loss that is proved already.
const SURE_WIN_MARGIN: f32 = 2.5;
/// A hunch that takes more effort than this to prove competes with the unknown options.
const CHEAP: f32 = 300.0;
/// The doubt of a move that a hunch says will win, in doublings for each point below the best.
const SURE_DOUBT: f32 = 0.14;
/// No doubt is worth more doublings than this, which keeps it from passing for a result.
const MOST_DOUBT: f32 = 12.0;
/// Nothing is held back from a node with fewer open options than this.
const LEAST_OPTIONS: usize = 3;

impl Expander {
    /// Makes a couple's first children.
    pub fn expand<G: Game>(
        &mut self,
        judge: &mut Appraiser<G>,
        (key, hash, heap): (&[u64], u64, u8),
    ) -> Result<Box<Node>, Won> {
        let is_complete = self.list(&mut judge.game, key, heap);
        let hunch = judge.recall(key).filter(|hunch| hunch.nimber == heap);
        self.ranking.reset(&self.scores);
        let batch = self.make_batch(judge, heap, hunch.map_or(Spare::Unlikely, |_| Spare::None))?;
        self.accounts.opened += 1;
        let estimate = judge.estimate(key, heap).open();
        let edges = self.edges.len() + usize::from(heap);
        let mut node = Node::new((key, hash, heap), edges, judge.work_weights(estimate));
        node.is_complete = is_complete;
        node.hunch = hunch;
        node.omen = judge.omen(key, heap);
        if batch == Batch::Held {
            let moves = self.ranking.rest().count() as f32;
            node.held = moves * judge.tuning.held_weight * estimate.proof;
        }
        self.finish_batch(judge, &mut node);
        if heap > 0 {
            self.add_heap_moves(judge, &mut node);
        }
        Ok(node)
    }

    fn add_heap_moves<G: Game>(&mut self, judge: &mut Appraiser<G>, node: &mut Node) {
        let won = judge.shared.facts.get(&node.key, node.hash).excluded() | self.excluded;
        for smaller in (0..node.heap).filter(|&smaller| won & bit(smaller) == 0) {
            let option: Couples = Couple::new([&node.key[..]], smaller).into();
            let numbers = judge.numbers_of_option(&option);
            let is_sure_win = judge.sure_effort(&option).is_some();
            let edge = Edge::new(Step::Heap(smaller), option, numbers, is_sure_win);
            node.edges.push(edge);
        }
    }

    /// Makes children that were put off.
    pub fn widen<G: Game>(&mut self, judge: &mut Appraiser<G>, node: &mut Node) -> Result<(), Won> {
        self.list(&mut judge.game, &node.key, node.heap);
        self.ranking.resume(&self.scores, &node.unmade);
        let spare = match std::mem::take(&mut node.held) > 0.0 {
            true => Spare::Needless,
            false => Spare::None,
        };
        self.make_batch(judge, node.heap, spare)?;
        self.finish_batch(judge, node);
        Ok(())
    }

    /// Makes moves in the order of the ranking.
    #[inline]
    fn make_batch<G: Game>(
        &mut self,
        judge: &mut Appraiser<G>,
        heap: u8,
        spare: Spare,
    ) -> Result<Batch, Won> {
        let may_put_off = spare >= Spare::Needless;
        let (mut previous, mut top) = (f32::NAN, f32::MIN);
        while let Some(index) = self.ranking.peek().filter(|_| self.tried.len() < BATCH) {
            let score = self.scores[index as usize];
            let is_far_behind = |sure| score < sure - SURE_WIN_MARGIN;
            if may_put_off && self.sure_win.is_some_and(is_far_behind) {
                break;
            }
            top = top.max(score);
            if spare == Spare::Unlikely
                && score < top - judge.tuning.hold_below
                && self.edges.len() >= LEAST_OPTIONS
            {
                return Ok(Batch::Held);
            }
            if may_put_off && G::TIES_ARE_TWINS && score == previous {
                self.twins.push(index);
            } else if self.try_move(judge, index, heap) {
                judge.game.reward(index, &self.tried);
                return Err(Won {
                    step: Step::Move(index),
                    excluded: self.excluded,
                });
            }
            self.ranking.advance();
            previous = score;
        }
        Ok(Batch::Open)
    }

    /// Tells the game which move won a node in the end.
    pub(super) fn teach(&mut self, game: &mut impl Game, node: &Node, winner: u32) {
        if !game.habits().is_empty() {
            self.list(game, &node.key, node.heap);
            let Self { scores, tried, .. } = self;
            tried.extend(
                (0..)
                    .zip(&*scores)
                    .filter(|&(_, &score)| score > scores[winner as usize])
                    .map(|(index, _)| index),
            );
            game.reward(winner, tried);
        }
    }

    fn list(&mut self, game: &mut impl Game, key: &[u64], heap: u8) -> bool {
        self.scores.clear();
        self.tried.clear();
        self.twins.clear();
        self.edges.clear();
        self.digests.clear();
        self.excluded = 0;
        self.sure_win = None;
        let is_complete = game.list(key, heap, &mut self.scores);
        self.accounts.listed += 1;
        self.accounts.scored += self.scores.len() as u64;
        is_complete
    }

    /// Makes a child, and keeps it if it is open and new. Returns whether it is known to be lost.
    #[inline]
    fn try_move<G: Game>(&mut self, judge: &mut Appraiser<G>, index: u32, heap: u8) -> bool {
        match self.make(judge, index, heap) {
            Some(Outcome::Loss) => return true,
            Some(Outcome::Win) => {}
            None => self.keep_child(judge, index),
        }
        self.tried.push(index);
        false
    }

    #[inline]
    fn make<G: Game>(&mut self, judge: &mut Appraiser<G>, index: u32, heap: u8) -> Option<Outcome> {
        self.accounts.children += 1;
        self.sum.clear();
        judge.game.make(index, 0, &mut self.sum);
        let first = &mut self.option.first;
        let last = first.fold(&judge.shared.facts, self.sum.keys(), self.sum.heap ^ heap);
        let outcome = first.outcome(last);
        if !G::PAIRED {
            self.excluded |= if first.is_empty() {
                bit(first.heap ^ heap)
            } else {
                0
            };
            return outcome;
        }
        if outcome == Some(Outcome::Win) {
            return outcome;
        }
        self.accounts.children += 1;
        self.sum.clear();
        judge.game.make(index, 1, &mut self.sum);
        self.option.second = Some(Box::new(Couple::of(&self.sum, heap)));
        self.option.refold(&judge.shared.facts)
    }

    #[inline]
    fn keep_child<G: Game>(&mut self, judge: &Appraiser<G>, index: u32) {
        let digest = self.option.first.digest();
        let is_repeat = |edge: &Edge| edge.option == self.option;
        if self.digests.contains(&digest) && self.edges.iter().any(is_repeat) {
            return;
        }
        let effort = judge.sure_effort(&self.option);
        let is_cheap = effort.is_some_and(|it| it < CHEAP);
        self.sure_win = self
            .sure_win
            .or(is_cheap.then_some(self.scores[index as usize]));
        self.digests.push(digest);
        let (step, option) = (Step::Move(index), std::mem::take(&mut self.option));
        let edge = Edge::new(step, option, Numbers::UNLIMITED, effort.is_some());
        self.edges.push(edge);
    }

    /// Gives the children that were kept their numbers, and moves them into their node.
    fn finish_batch<G: Game>(&mut self, judge: &mut Appraiser<G>, node: &mut Node) {
        let top = self.scores.iter().copied().fold(f32::MIN, f32::max);
        let first = node.edges.len();
        node.edges.reserve_exact(self.edges.len());
        node.edges.append(&mut self.edges);
        for edge in &mut node.edges[first..] {
            let Couples { first, second } = &mut edge.option;
            for couple in std::iter::once(first).chain(second.as_deref_mut()) {
                couple.sort(|key| judge.game.size(key));
                judge.put_hardest_last(couple);
            }
            edge.numbers = match edge.step {
                Step::Move(index) if edge.is_sure_win || self.sure_win.is_none() => {
                    let numbers = judge.numbers_of_option(&edge.option);
                    let tuning = &judge.tuning;
                    let below = (top - self.scores[index as usize]).min(tuning.most_below);
                    let doubt = |rate: f32| exp2((rate * below).clamp(0.0, MOST_DOUBT));
                    edge.doubt = doubt(tuning.lasting_doubt);
                    let rate = match edge.is_sure_win {
                        true => SURE_DOUBT,
                        false => tuning.first_doubt,
                    };
                    Numbers {
                        disproof: numbers.disproof * doubt(rate),
                        ..numbers
                    }
                    .open()
                }
                // Beside a sure win the other options hardly matter.
                _ => Numbers::surely_won(1.0),
            };
        }
        node.unmade = (self.twins.iter().copied().chain(self.ranking.rest())).collect();
    }
}
