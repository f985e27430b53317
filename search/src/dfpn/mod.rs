//! Depth-first proof-number search over couples.

mod expand;
mod open;
mod ranking;
mod split;
mod sums;
mod watch;

use std::sync::Arc;

use sprouts_game::packed::Sum;
use sprouts_game::{Nimber, Outcome};

use crate::fact::key_bytes;
use crate::game::Game;
use crate::tables::{Knowledge, bit, cost_of, hash_key};
use crate::{BadKey, Fact, Numbers, Tables};
pub(crate) use open::Step;
use open::{Node, Open};
pub(crate) use ranking::Ranking;
pub(crate) use watch::Watch;

/// A node looks its options up again once this many children have been made since it last did.
const REFRESH_WORK: u64 = 40;
/// Moves that were held back are made once a node has taken this many children for each of them.
const PATIENCE: f32 = 1.5;
/// The same for all other unmade moves. A probable repeat may be none, and the only cheap win.
const LAST_PATIENCE: f32 = 3.0;

/// One thread's search.
pub(crate) struct Dfpn<G> {
    pub game: G,
    pub tables: Arc<Tables>,
    open: Open,
    /// Children made since this thread began.
    pub work: u64,
    /// The least cost of a fact that is reported.
    pub share_from: u8,
    /// What won the couple that was last found to be won.
    winner: Step,
    scratch: expand::Scratch,
    sum: Sum,
}

/// Where a node's effort should go next.
struct Choice {
    numbers: Numbers,
    best: usize,
    runner_up: f32,
}

impl<G: Game> Dfpn<G> {
    pub fn new(mut game: G, tables: Arc<Tables>) -> Self {
        let open = Open::new(game.take_memory(tables.searcher_bytes()));
        Self {
            game,
            tables,
            open,
            work: 0,
            share_from: 0,
            winner: Step::Heap(0),
            scratch: expand::Scratch::default(),
            sum: Sum::default(),
        }
    }

    /// Swaps the game for one under the same rules, and keeps the open couples.
    pub fn replace_game(&mut self, mut game: G) {
        game.take_memory(self.tables.searcher_bytes());
        self.game = game;
    }

    fn search_couple(
        &mut self,
        watch: &mut Watch,
        key: &[u64],
        heap: u8,
        limit: Numbers,
    ) -> Numbers {
        let hash = hash_key(key);
        match self.tables.get(key, hash).outcome(heap) {
            Some(outcome) => {
                self.open.take(key, hash, heap);
                Numbers::solved(outcome)
            }
            None => self.search_options(watch, (key, hash, heap), limit, true),
        }
    }

    /// Solves a couple from its options, whatever the tables say of the couple itself. Returns the
    /// step that wins it, or `Some(None)` if it is lost.
    pub fn find_winner(
        &mut self,
        watch: &mut Watch,
        key: &[u64],
        heap: u8,
    ) -> Option<Option<Step>> {
        let outcome = self
            .search_options(watch, (key, hash_key(key), heap), Numbers::UNLIMITED, false)
            .outcome()?;
        Some((outcome == Outcome::Win).then_some(self.winner))
    }

    fn search_options(
        &mut self,
        watch: &mut Watch,
        (key, hash, heap): (&[u64], u64, u8),
        limit: Numbers,
        trusting: bool,
    ) -> Numbers {
        let Some(mut node) = self.open_node(watch, key, hash, heap) else {
            return Numbers::WON;
        };
        watch.depth += 1;
        let numbers = self.drive(watch, &mut node, limit, trusting);
        watch.depth -= 1;
        match numbers.outcome() {
            Some(outcome) => self.record(watch, (key, hash, heap), outcome, 0, node.work),
            None => {
                node.numbers = numbers;
                self.open.put(node, self.work);
            }
        }
        numbers
    }

    /// Takes a couple's node from among the open ones, or makes it. A couple that is won at once has none.
    #[inline]
    fn open_node(
        &mut self,
        watch: &mut Watch,
        key: &[u64],
        hash: u64,
        heap: u8,
    ) -> Option<Box<Node>> {
        self.open
            .take(key, hash, heap)
            .or_else(|| self.expand(watch, key, hash, heap))
    }

    /// Searches a node's most promising option, again and again.
    fn drive(
        &mut self,
        watch: &mut Watch,
        node: &mut Node,
        limit: Numbers,
        trusting: bool,
    ) -> Numbers {
        // A couple that is surely lost is proved in one go, and so is each of its options.
        let limit = if node.hunch.is_some() {
            Numbers::UNLIMITED
        } else {
            limit
        };
        loop {
            if self.work - node.refreshed > REFRESH_WORK {
                if let Some(outcome) = self
                    .tables
                    .get(&node.key, node.hash)
                    .outcome(node.heap)
                    .filter(|_| trusting)
                {
                    return Numbers::solved(outcome);
                }
                if self.refresh(node) {
                    return Numbers::WON;
                }
            }
            let Some(Choice {
                numbers,
                best,
                runner_up,
            }) = choose(node).filter(|_| !is_overdue(node))
            else {
                if node.unmade.is_empty() {
                    return if node.is_complete {
                        Numbers::LOST
                    } else {
                        self.give_up(watch, node)
                    };
                }
                if self.widen(node) {
                    return Numbers::WON;
                }
                continue;
            };
            if watch.depth == 1 {
                watch.numbers = numbers;
            }
            if numbers.exceed(limit) || watch.must_stop(self.work) {
                return numbers;
            }
            let (edge, before) = (&mut node.edges[best], self.work);
            let child_limit = if node.hunch.is_some() || edge.is_sure_win {
                Numbers::UNLIMITED
            } else {
                let proof = limit.disproof - numbers.disproof + edge.numbers.proof;
                let disproof = limit.proof - node.weights.proof * node.work as f32;
                edge.numbers
                    .with_room(proof, disproof.min(runner_up_limit(runner_up)))
            };
            let found = self.search(watch, &mut edge.question, child_limit);
            edge.numbers = found;
            node.work += self.work - before;
            match found.outcome() {
                Some(Outcome::Loss) => return self.win_by(node, best),
                Some(Outcome::Win) => drop(node.edges.swap_remove(best)),
                None => {}
            }
        }
    }

    /// Stops the search at a node that has moves which were never listed.
    fn give_up(&mut self, watch: &mut Watch, node: &Node) -> Numbers {
        let mut text = String::new();
        self.game.write_key(&node.key, &mut text);
        watch.fail(BadKey::TooManyMoves(text));
        Numbers::UNLIMITED.open()
    }

    fn win_by(&mut self, node: &Node, edge: usize) -> Numbers {
        self.winner = node.edges[edge].step;
        if let Step::Move(index) = self.winner {
            self.teach(node, index);
        }
        Numbers::WON
    }

    /// Brings a node's edges up to date with what was found elsewhere. Returns whether one wins.
    fn refresh(&mut self, node: &mut Node) -> bool {
        node.refreshed = self.work;
        for key in node
            .edges
            .iter()
            .filter_map(|edge| edge.question.first.single())
        {
            self.tables.prefetch(hash_key(key));
        }
        for index in (0..node.edges.len()).rev() {
            let edge = &mut node.edges[index];
            let was_sum = edge.question.first.single().is_none();
            match edge.question.refold(&self.tables) {
                Some(Outcome::Loss) => {
                    self.win_by(node, index);
                    return true;
                }
                Some(Outcome::Win) => drop(node.edges.swap_remove(index)),
                None => match edge
                    .question
                    .first
                    .single()
                    .filter(|_| edge.question.second.is_none())
                {
                    Some(_) if was_sum => edge.numbers = self.numbers_of(&edge.question.first),
                    Some(key) => {
                        if let Some(child) =
                            self.open.get(key, hash_key(key), edge.question.first.heap)
                        {
                            edge.numbers = child.numbers;
                        }
                    }
                    None => {}
                },
            }
        }
        false
    }

    /// Notes a couple's outcome, and other values that its land was seen not to have.
    fn record(
        &mut self,
        watch: &mut Watch,
        (key, hash, heap): (&[u64], u64, u8),
        outcome: Outcome,
        also_excluded: u16,
        work: u64,
    ) {
        let cost = cost_of(work);
        let news = match outcome {
            Outcome::Loss => Knowledge::solved(heap, cost, false),
            Outcome::Win if G::OUTCOME_ONLY => Knowledge::solved(1, cost, false),
            Outcome::Win => Knowledge::excluding(bit(heap) | also_excluded, cost),
        };
        // A contradiction means that the tables were told something false. The nimber is reported
        // whatever it cost, so that whoever holds the other value sees the conflict.
        let is_conflict = self.tables.add(key, hash, news).is_err();
        if let Some(nimber) = news
            .nimber()
            .filter(|_| cost >= self.share_from || is_conflict)
        {
            watch.found.push(Fact {
                key: key_bytes(key),
                nimber: Nimber(nimber),
                cost,
                proved: false,
            });
        }
    }
}

/// Whether a node has taken so long that its unmade moves are cheap beside that.
#[inline]
fn is_overdue(node: &Node) -> bool {
    let patience = if node.held > 0.0 {
        PATIENCE
    } else {
        LAST_PATIENCE
    };
    !node.unmade.is_empty() && node.work as f32 > patience * node.unmade.len() as f32
}

/// How far the best option's disproof number may grow before the second best gets a turn. A little
/// more than the second's own saves switching to and fro.
#[inline]
fn runner_up_limit(runner_up: f32) -> f32 {
    runner_up * 1.06
}

/// A node's numbers and its most promising option, or `None` if it has no option left.
#[inline]
fn choose(node: &Node) -> Option<Choice> {
    let (mut best, mut least, mut runner_up, mut total) = (None, f32::INFINITY, f32::INFINITY, 0.0);
    for (index, numbers) in node.edges.iter().map(|edge| edge.numbers).enumerate() {
        total += numbers.proof;
        best = std::hint::select_unpredictable(numbers.disproof < least, Some(index), best);
        runner_up = runner_up.min(least.max(numbers.disproof));
        least = least.min(numbers.disproof);
    }
    let estimate = Numbers {
        proof: least,
        disproof: total + node.held,
    };
    let estimate = node.hunch.map_or(estimate.open(), Numbers::surely_lost);
    let numbers = Numbers {
        proof: estimate.proof + node.weights.proof * node.work as f32,
        disproof: estimate.disproof + node.weights.disproof * node.work as f32,
    };
    Some(Choice {
        numbers,
        best: best?,
        runner_up,
    })
}
