//! What one thread alone would do in a node.

use crate::burden::Burden;
use crate::numbers::Numbers;
use crate::open::Node;
use crate::tuning::Tuning;
use crate::vector::{exp2, log2};

/// Work weighs at most this many times more for being long, so that no number becomes infinite.
const MOST_SURCHARGE: f32 = 1000.0;
/// The lead is at least the share of the open table that a node's work would fill at this many bytes a
/// child, up to `MOST_LEAD`.
const LEAD_BYTES: f32 = 2.0;
const MOST_LEAD: f32 = 0.5;
/// The outlook counts a node's options in doublings from this many.
const USUAL_OPTIONS: f32 = 32.0;
/// It believes no ratio of two numbers beyond this.
const MOST_RATIO: f32 = 4096.0;
/// The doublings that it can give. Discounts multiply along a line, and deeper ones would hold the
/// search in a loss that is likely but very dear.
const LEAST_OUTLOOK: f32 = -1.3;
const MOST_OUTLOOK: f32 = 12.0;
/// Beside a heap of 0 or 1 losses are common, so their cost matters more and the outlook less.
const SMALL_HEAP_BELIEF: f32 = 0.7;

/// A node's numbers, and its most promising option.
pub(super) struct Choice {
    pub numbers: Numbers,
    pub burden: Burden,
    pub best: usize,
    /// The prices of the best option, and of the next.
    pub least: f32,
    pub runner_up: f32,
    /// The part of its proof number that is due to its work.
    spent: f32,
    /// What its disproof number was multiplied by.
    weight: f32,
}

/// The choice in a node that has taken `work`, or `None` if it needs more options first, as it does
/// past its `deadline`.
#[inline]
pub(super) fn choose(node: &Node, work: u64, deadline: u64, tuning: &Tuning) -> Option<Choice> {
    let (mut best, mut least, mut runner_up, mut total) = (None, f32::INFINITY, f32::INFINITY, 0.0);
    for (index, edge) in node.edges.iter().enumerate() {
        let price = edge.price();
        total += edge.numbers.proof;
        best = std::hint::select_unpredictable(price < least, Some(index), best);
        runner_up = runner_up.min(least.max(price));
        least = least.min(price);
    }
    let is_useful = least < Numbers::STUCK.disproof && work <= deadline;
    let best = best.filter(|_| is_useful)?;
    let options = node.edges.iter().map(|edge| edge.burden);
    let burden = Burden::of(work, node.edges[best].burden, options);
    let [proof_toil, disproof_toil] = burden.counted(work).map(|work| toil(work, tuning));
    let (total, wasted) = (total + node.held, node.weights.disproof * disproof_toil);
    let weight = match node.hunch {
        Some(_) => 1.0,
        None => node.omen.weight() * outlook(node, (total + wasted) / least, work, tuning),
    };
    let estimate = Numbers {
        proof: least,
        disproof: total * weight,
    };
    let estimate = (node.hunch).map_or(estimate.open(), |hunch| Numbers::surely_lost(hunch.effort));
    let spent = node.weights.proof * proof_toil;
    let numbers = Numbers {
        proof: estimate.proof + spent,
        disproof: estimate.disproof + wasted * weight,
    };
    Some(Choice {
        numbers,
        burden,
        best,
        least,
        runner_up,
        spent,
        weight,
    })
}

/// What a node's disproof number is multiplied by, for what its search has shown. `ratio` is that
/// number over the price of its best option.
///
/// The number alone says what a loss would cost, and not how likely one is. A loss is near where few
/// options are left and none of them looks lost. That counts for more as the node's work grows.
#[inline]
fn outlook(node: &Node, ratio: f32, work: u64, tuning: &Tuning) -> f32 {
    let options = (node.edges.len() + 1) as f32 / USUAL_OPTIONS;
    let doublings = tuning.outlook_base
        + tuning.outlook_per_option * log2(options)
        + tuning.outlook_per_ratio * log2(ratio.clamp(1.0 / MOST_RATIO, MOST_RATIO));
    let most_belief = match node.heap {
        0 | 1 => SMALL_HEAP_BELIEF,
        _ => 1.0,
    };
    let belief = work as f32 / (work as f32 + 1e3 * tuning.outlook_work) * most_belief;
    exp2(belief * doublings.clamp(LEAST_OUTLOOK, MOST_OUTLOOK))
}

/// What so many children count for.
#[inline]
fn toil(work: u64, tuning: &Tuning) -> f32 {
    let surcharge = tuning.work_surcharge * work as f32 / 1e6;
    work as f32 * (1.0 + surcharge.clamp(0.0, MOST_SURCHARGE))
}

/// The work past which a node's unmade moves are cheap beside what it has taken. Other solvers' work,
/// `foreign`, does not count, or a brief visit after theirs would make every move again.
#[inline]
pub(super) fn deadline(node: &Node, foreign: u64, tuning: &Tuning) -> u64 {
    let patience = if node.held > 0.0 {
        tuning.patience
    } else {
        tuning.last_patience
    };
    match node.unmade.len() {
        0 => u64::MAX,
        moves => foreign + (patience * moves as f32) as u64,
    }
}

/// By what part an option's price may pass the next one's, in a node that has taken `work`. That is
/// more where the open table is too small to keep one option while the search is in another.
#[inline]
pub(super) fn lead(work: u64, table_bytes: usize, tuning: &Tuning) -> f32 {
    let forced = LEAD_BYTES * work as f32 / table_bytes as f32;
    tuning.lead.max(forced.min(MOST_LEAD))
}

impl Choice {
    /// How far an option may be searched before its node, which has `limit`, must choose again. That
    /// is at the latest when its price passes `most`.
    #[inline]
    pub fn limit_of(&self, node: &Node, edge: usize, most: f32, limit: Numbers) -> Numbers {
        let edge = &node.edges[edge];
        // A couple that is surely lost is proved in one go, and so is each of its options.
        if node.hunch.is_some() || edge.is_sure_win {
            return Numbers::UNLIMITED;
        }
        let room = (limit.disproof - self.numbers.disproof) / self.weight;
        let proof = room + edge.numbers.proof;
        // An option that is not the best has as much room, for its size, as the best would.
        let disproof = (limit.proof - self.spent) * (edge.numbers.disproof / self.least);
        edge.numbers
            .with_room(proof, disproof.min(most / edge.doubt))
    }
}

#[cfg(test)]
mod tests {
    use sprouts_game::Rules;

    use super::*;
    use crate::couple::Couples;
    use crate::open::{Edge, Step};

    const LONG: u64 = 1_000_000;

    fn node(options: u32, proof: f32, disproof: f32) -> Box<Node> {
        let free = Numbers {
            proof: 0.0,
            disproof: 0.0,
        };
        let mut node = Node::new((&[0], 0, 2), 0, free);
        let numbers = Numbers { proof, disproof };
        let edge = |index| Edge::new(Step::Move(index), Couples::default(), numbers, false);
        node.edges.extend((0..options).map(edge));
        node
    }

    fn choice(node: &Node, work: u64) -> Choice {
        choose(node, work, u64::MAX, &Tuning::builtin(Rules::NORMAL, true)).unwrap()
    }

    #[test]
    fn of_two_losses_that_cost_the_same_the_likelier_is_preferred_once_they_are_searched() {
        let likely = node(2, 5e3, 1e6);
        for unlikely in [node(100, 1e2, 1e6), node(2, 5e3, 1.0)] {
            let disproofs = |work| [&likely, &unlikely].map(|it| choice(it, work).numbers.disproof);
            assert_eq!(disproofs(0), [1e4, 1e4]);
            let [likely, unlikely] = disproofs(LONG);
            assert!(2.0 * likely < unlikely, "{likely} and {unlikely}");
        }
    }

    #[test]
    fn a_dear_option_weighs_on_a_win_only_while_it_is_the_best_and_on_a_loss_always() {
        let dear = choice(&node(1, 1.0, 1.0), 1 << 30).burden;
        let mut node = node(2, 1.0, 1.0);
        node.weights = Numbers {
            proof: 1.0,
            disproof: 1.0,
        };
        node.edges[1].numbers.disproof = 2.0;
        let mut is_heavy = |burdens: [Burden; 2]| {
            [node.edges[0].burden, node.edges[1].burden] = burdens;
            let numbers = choice(&node, 0).numbers;
            [numbers.proof, numbers.disproof].map(|number| number > 1e9)
        };
        let light = Burden::default();
        assert_eq!(is_heavy([light, light]), [false, false]);
        assert_eq!(is_heavy([light, dear]), [false, true]);
        assert_eq!(is_heavy([dear, light]), [true, true]);
    }

    #[test]
    fn an_option_that_passes_its_limit_takes_its_node_past_its_own() {
        for mut node in [node(2, 5e3, 1e6), node(100, 1e2, 1e3)] {
            let before = choice(&node, LONG);
            let limit = Numbers {
                proof: f32::INFINITY,
                disproof: 1.1 * before.numbers.disproof,
            };
            node.edges[0].numbers.proof = before.limit_of(&node, 0, f32::INFINITY, limit).proof;
            let excess = choice(&node, LONG).numbers.disproof / limit.disproof;
            assert!((1.0..1.05).contains(&excess), "{excess}");
        }
    }
}
