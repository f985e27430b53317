use std::ops::ControlFlow;

use sprouts_game::explore::{Census, Lengths, Progress, Surface, length_bounds, lengths, plays};
use sprouts_game::{Outcome, Position, Rules, Variant};

use crate::support::{carry_on, normal_rules, position, rows};

#[test]
fn the_counts_of_game_trees_are_those_of_oeis_a164951() {
    for (spots, trees, glop_positions) in
        [(2, 10, 18), (3, 55, 157), (4, 713, 1796), (5, 10461, 24784)]
    {
        let mut watcher = carry_on;
        let mut census = Census::quick(Rules::NORMAL, &mut watcher);
        census.add(&Position::start(spots)).unwrap();
        assert_eq!(census.trees(), trees);
        assert!(
            census.positions() <= glop_positions,
            "{}",
            census.positions()
        );
    }
}

#[test]
fn the_plain_and_the_packed_generator_reach_as_many_positions_and_trees() {
    for rules in normal_rules().filter(|rules| !rules.variant.has_crosses()) {
        let (mut first, mut second) = (carry_on, carry_on);
        let counts = [
            Census::new(rules, &mut first),
            Census::quick(rules, &mut second),
        ]
        .map(|mut census| {
            census.add(&Position::start(4)).unwrap();
            (census.positions(), census.trees())
        });
        assert_eq!(counts[0], counts[1], "{rules}");
    }
}

#[test]
fn plain_search_gives_each_column_of_the_table_of_variants() {
    let columns = [
        (Variant::Sprouts, false),
        (Variant::Sprouts, true),
        (Variant::BlackWhite, false),
        (Variant::BlackWhite, true),
        (Variant::Sprouts99, false),
    ];
    for (column, (variant, misere)) in (1..).zip(columns) {
        let mut watcher = carry_on;
        let mut census = Census::new(Rules::new(variant, misere), &mut watcher);
        for row in
            rows(include_str!("data/variants.tsv")).filter(|row| position(row[0]).lives() <= 9)
        {
            let node = census.add(&position(row[0])).unwrap();
            let found = match (row[column], census.outcome(node)) {
                ("W" | "L", Outcome::Win) => "W".to_owned(),
                ("W" | "L", Outcome::Loss) => "L".to_owned(),
                _ => census.nimber(node).to_string(),
            };
            assert_eq!(found, row[column], "{} in column {column}", row[0]);
        }
    }
}

fn exactly(fewest: usize, most: usize) -> Lengths {
    Lengths {
        fewest: fewest..=fewest,
        most: most..=most,
    }
}

#[test]
fn games_last_as_long_as_theory_says() {
    let sprouts99 = Rules::new(Variant::Sprouts99, false);
    let of = |spots: usize, rules| lengths(&Position::start(spots as u16), rules, &mut carry_on);
    for n in 1..=5 {
        assert_eq!(of(n, Rules::NORMAL), exactly(2 * n, 3 * n - 1));
        assert_eq!(
            of(n, Rules::new(Variant::Brussels, false)),
            exactly(5 * n - 2, 5 * n - 2)
        );
        assert_eq!(
            of(n, sprouts99.with_max_degree(1).unwrap()),
            exactly(n / 2, n / 2)
        );
        assert_eq!(of(n, sprouts99.with_max_degree(2).unwrap()), exactly(n, n));
    }
    for n in 1..=8 {
        assert_eq!(of(n, sprouts99), exactly((5 * n).div_ceil(4), 3 * n - 1));
    }
}

#[test]
fn bounds_and_lengths_agree_with_a_walk_over_every_play() {
    for rules in normal_rules() {
        let mut watcher = carry_on;
        let mut census = Census::new(rules, &mut watcher);
        census
            .add(&Position::start(if rules == Rules::NORMAL { 4 } else { 3 }))
            .unwrap();
        let mut walked: Vec<(usize, usize)> = Vec::new();
        for node in 0..census.positions() {
            let children = census.children(node).unwrap();
            let fewest = children
                .iter()
                .map(|&child| walked[child].0 + 1)
                .min()
                .unwrap_or(0);
            let most = children
                .iter()
                .map(|&child| walked[child].1 + 1)
                .max()
                .unwrap_or(0);
            walked.push((fewest, most));

            let position = census.position(node);
            let bounds = length_bounds(&position, rules);
            assert!(
                bounds.contains(&fewest) && bounds.contains(&most),
                "{rules}: {position}"
            );
            if node % 8 == 0 {
                assert_eq!(
                    lengths(&position, rules, &mut carry_on),
                    exactly(fewest, most),
                    "{rules}: {position}"
                );
            }
        }
    }
}

#[test]
fn a_stopped_search_for_lengths_still_gives_true_bounds() {
    let found = lengths(&Position::start(40), Rules::NORMAL, &mut |_: Progress| {
        ControlFlow::Break(())
    });
    assert_eq!((*found.fewest.start(), *found.most.end()), (80, 119));
    assert!(found.fewest.end() > found.fewest.start());
}

#[test]
fn two_spots_of_sprouts99_have_98_plays_on_the_sphere_and_423_on_the_plane() {
    for (surface, total) in [(Surface::Sphere, 98), (Surface::Plane, 423)] {
        let [normal, misere] = [false, true].map(|misere| {
            plays(
                2,
                Rules::new(Variant::Sprouts99, misere),
                surface,
                &mut carry_on,
            )
            .unwrap()
        });
        assert_eq!(normal.won + normal.lost, total);
        assert_eq!((misere.won, misere.lost), (normal.lost, normal.won));
        assert!((normal.chance + misere.chance - 1.0).abs() < 1e-12);
    }
}

#[test]
fn one_spot_has_one_play_on_the_sphere_and_two_on_the_plane() {
    for (surface, lost) in [(Surface::Sphere, 1), (Surface::Plane, 2)] {
        let found = plays(1, Rules::NORMAL, surface, &mut carry_on).unwrap();
        assert_eq!((found.won, found.lost, found.chance), (0, lost, 0.0));
    }
}

#[test]
fn the_first_player_wins_every_play_from_one_cross() {
    let found = plays(
        1,
        Rules::new(Variant::Brussels, false),
        Surface::Plane,
        &mut carry_on,
    )
    .unwrap();
    assert!(found.won > 0);
    assert_eq!((found.lost, found.chance), (0, 1.0));
}
