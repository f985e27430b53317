//! The scheduler on made-up games.

use std::collections::VecDeque;

use sprouts_scheduler::{
    BadExpansion, Change, Demand, Graph, LeaseId, NodeId, Numbers, Outcome, Shape, SlotId, by_turn,
};

fn expand(graph: &mut Graph, id: NodeId, shape: Shape, keys: &[u8]) -> Result<(), BadExpansion> {
    let parts: Vec<_> = keys
        .chunks(1)
        .map(|key| (key, Numbers::new(1.0, key[0].into())))
        .collect();
    graph.expand(id, shape, &parts)
}

fn demand(index: u32) -> Demand {
    Demand {
        slot: SlotId { worker: 1, index },
        free_slots: 1,
        small_effort: 3.0,
    }
}

/// A game on positions below 200, each of which leads only to smaller ones.
fn parts(seed: u64, position: u8) -> (Shape, Vec<u8>) {
    let mut random = fastrand::Rng::with_seed(seed << 8 | u64::from(position));
    let (shape, count) = match random.u8(..10) {
        _ if position == 0 => (Shape::Options, 0),
        0 => (Shape::Same, 1),
        1 | 2 => (Shape::Branch, 3),
        _ => (Shape::Options, random.usize(1..6)),
    };
    (
        shape,
        (0..count)
            .map(|_| random.u8(position.saturating_sub(30)..position))
            .collect(),
    )
}

fn outcomes(seed: u64) -> Vec<Outcome> {
    let mut known: Vec<Outcome> = Vec::new();
    for position in 0..200 {
        let (shape, parts) = parts(seed, position);
        let of = |index: usize| known[usize::from(parts[index])];
        known.push(match shape {
            Shape::Same => of(0),
            Shape::Branch => of(if of(0) == Outcome::Lost { 1 } else { 2 }),
            _ if (0..parts.len()).any(|index| of(index) == Outcome::Lost) => Outcome::Won,
            _ => Outcome::Lost,
        });
    }
    known
}

#[test]
fn any_mix_of_splits_and_results_gives_the_true_outcome_and_no_leaf_is_leased_twice() {
    for seed in 0..200 {
        let (truth, mut random, mut graph) = (
            outcomes(seed),
            fastrand::Rng::with_seed(seed),
            Graph::default(),
        );
        let (root, mut held) = (graph.pin(&[199]), VecDeque::new());
        while graph[root].outcome().is_none() {
            while let Some(choice) = graph
                .choose(root, demand(random.u32(..4)))
                .filter(|_| held.len() < 6)
            {
                for leaf in choice.leaves {
                    assert_eq!((graph[leaf].shape, graph[leaf].lease), (Shape::Leaf, None));
                    graph.lease(leaf, LeaseId(1));
                    held.push_back(leaf);
                }
            }
            let leaf = held
                .swap_remove_back(random.usize(..held.len()))
                .expect("an open root has work");
            graph.release(leaf, false);
            let Some(position) = graph.get(leaf).map(|node| node.key[0]) else {
                continue;
            };
            let (shape, parts) = parts(seed, position);
            if position < 150 && random.bool() {
                graph.solve(leaf, truth[usize::from(position)]);
            } else {
                expand(&mut graph, leaf, shape, &parts).unwrap();
            }
        }
        assert_eq!(graph[root].outcome(), Some(truth[199]), "seed {seed}");
        graph.unpin(root);
        assert!(graph.is_empty());
    }
}

#[test]
fn a_lost_option_wins_its_parent_and_frees_the_leases_on_the_others() {
    let mut graph = Graph::default();
    let root = graph.pin(&[9]);
    expand(&mut graph, root, Shape::Options, &[1, 2]).unwrap();
    graph.lease(graph.find(&[2]).unwrap(), LeaseId(5));
    graph.solve(graph.find(&[1]).unwrap(), Outcome::Lost);
    assert_eq!(graph[root].outcome(), Some(Outcome::Won));
    assert!(
        std::iter::from_fn(|| graph.next_change())
            .any(|change| change == Change::Unneeded(LeaseId(5)))
    );
}

#[test]
fn a_leased_root_is_split_once_for_a_slot_with_nothing_to_do() {
    let mut graph = Graph::default();
    let root = graph.pin(&[9]);
    graph.lease(root, LeaseId(5));
    assert_eq!(graph.choose(root, demand(1)), None);
    assert_eq!(
        [graph.choose_split(root, 0.0), graph.choose_split(root, 0.0)],
        [Some(LeaseId(5)), None]
    );
}

#[test]
fn a_circular_expansion_is_refused() {
    let mut graph = Graph::default();
    let root = graph.pin(&[9]);
    expand(&mut graph, root, Shape::Options, &[1]).unwrap();
    let child = graph.find(&[1]).unwrap();
    assert_eq!(
        expand(&mut graph, child, Shape::Options, &[3, 9]),
        Err(BadExpansion)
    );
}

#[test]
fn the_first_target_has_everything_then_most_and_in_the_end_about_half() {
    let mut work = [0; 12];
    let mut share_after = |turns: u64| {
        for _ in 0..turns {
            work[by_turn(&work, 100)[0]] += 1;
        }
        (100 * work[0] / work.iter().sum::<u64>(), work[11])
    };
    assert_eq!(share_after(100), (100, 0));
    assert!(matches!(share_after(2000), (85..90, 1..)));
    assert!(matches!(share_after(100_000), (48..53, _)));
}

#[test]
fn an_option_that_has_taken_much_work_gives_way_to_one_that_looked_worse() {
    let mut graph = Graph::default();
    let root = graph.pin(&[9]);
    expand(&mut graph, root, Shape::Options, &[2, 8]).unwrap();
    let [first, second] = [2, 8].map(|key| graph.find(&[key]).unwrap());
    assert_eq!(graph.choose(root, demand(1)).unwrap().leaves[0], first);
    graph.weigh(first, Numbers::new(0.1, 0.5));
    graph.charge(first, 100, None);
    assert_eq!(graph.choose(root, demand(1)).unwrap().leaves[0], second);
}
