//! The checker's own moves, reductions and test of sameness.

use sprouts_verify::{children, same_position};

use crate::oracle::Oracle;
use crate::support::{SPROUTS, assert_rejected, data};

fn same(first: &str, second: &str) -> bool {
    same_position(SPROUTS, first, second).unwrap()
}

#[test]
fn the_numbers_of_distinct_game_trees_are_those_of_oeis_a164951() {
    for (start, trees) in [("0*2", 10), ("0*3", 55), ("0*4", 713)] {
        let mut oracle = Oracle::new(SPROUTS);
        oracle.nimber(start);
        assert_eq!(oracle.trees(), trees, "{start}");
    }
}

#[test]
fn plain_search_over_its_moves_agrees_with_a_separate_solver() {
    let table = std::fs::read_to_string(data().join("values.tsv")).unwrap();
    let (mut sprouts, mut black_white) = (Oracle::new(SPROUTS), Oracle::new("black-white normal"));
    let letter = |wins| if wins { "W" } else { "L" }.to_string();
    let rows: Vec<Vec<_>> = table
        .lines()
        .skip(3)
        .map(|row| row.split('\t').collect())
        .collect();
    assert!(rows.len() > 50);
    for row in rows {
        let found = [&mut sprouts, &mut black_white].map(|oracle| {
            [
                oracle.nimber(row[0]).to_string(),
                letter(oracle.wins_misere(row[0])),
            ]
        });
        assert_eq!(found.concat(), row[1..5], "{}", row[0]);
    }
}

#[test]
fn brussels_has_its_known_values() {
    let (mut plain, mut optional) = (
        Oracle::new("brussels normal"),
        Oracle::new("brussels-optional normal"),
    );
    assert_eq!(["0", "0*2"].map(|start| plain.nimber(start)), [1, 0]);
    assert_eq!(["0", "0*2"].map(|start| optional.nimber(start)), [3, 0]);
}

#[test]
fn renaming_rotating_reordering_and_mirroring_a_region_keep_a_position() {
    let position = "0*2.1222A.12B.1a2a|2A|1B";
    for other in [
        "0*2.1222Z(40).12C.1m(99)2m(99)|2Z(40)|1C",
        "0*2.22A12.B12.a1a2|A2|B1",
        "1B|12B.0.1a2a.1222A.0|2A",
        "0*2.A2221.B21.a2a1|2A|1B",
    ] {
        assert!(same(position, other), "{other}");
    }
}

#[test]
fn mirroring_one_boundary_or_rewiring_letters_makes_another_position() {
    assert!(!same("1222A.12B|2A|2B", "1222A.B21|2A|2B"));
    assert!(!same("1222A.12B|2A|1B", "1222A.12B|1A|2B"));
    // Every region and every letter looks alike here, so the hash cannot tell these apart.
    assert!(!same("ABCD|ABCD", "ABCD|ACBD"));
    assert!(!same("0*2.2", "0*3.2"));
}

#[test]
fn each_reduction_is_made() {
    for (position, reduced) in [
        ("22|2", "22"),
        ("1A|A", "12"),
        ("1aa", "12"),
        ("a11a", "112"),
        ("1.2", "12"),
    ] {
        assert!(same(position, reduced), "{position}");
    }
    assert!(!same("1.1", "11"));
    assert!(!same_position("brussels normal", "x1.x1", "x2").unwrap());
}

#[test]
fn the_curves_left_out_for_symmetry_lose_no_child() {
    // Three twins: one join, and splits that enclose none, one or both of the others.
    assert_eq!(children(SPROUTS, "22.22.22").unwrap().len(), 3);
    // `A` and `B` read alike, but lead to different regions, so they are not twins.
    let found = children(SPROUTS, "0.A.B|2A|1B").unwrap();
    assert!(found.iter().any(|child| same(child, "A.CD|B.CD|2A|1B")));
    assert!(found.iter().any(|child| same(child, "12.B|1B")));
    assert!(found.iter().any(|child| same(child, "12.A|2A+1")));
}

#[test]
fn ill_formed_text_is_refused_with_the_reason() {
    for (text, reason) in [
        ("0.A", "only once"),
        ("A|A|A.0", "three times"),
        ("1a.1a", "only once on its boundary"),
        ("1a1b1a1b", "cross"),
        ("1A.1A", "twice in one region"),
        ("01", "a boundary of its own"),
        ("0.4", "not a spot"),
        ("0*", "not a number"),
        ("0..0", "empty"),
        ("2Z(3", "`(` is not a spot"),
    ] {
        assert_rejected(children(SPROUTS, text), reason);
    }
}

#[test]
fn a_position_past_a_limit_is_refused_without_blame() {
    let chain: String = (1..200).map(|at| format!("Z({at})|2Z({at})")).collect();
    let many_boundaries: String = (1..40).map(|at| format!(".Z({at})")).collect();
    let their_regions: String = (1..40).map(|at| format!("|2Z({at})")).collect();
    let many_splits = format!("0{many_boundaries}{their_regions}");
    for text in [
        "0*999999999".into(),
        "2".repeat(300),
        format!("2{chain}"),
        many_splits,
    ] {
        let error = children(SPROUTS, &text).unwrap_err();
        assert!(
            !error.is_rejection() && error.to_string().contains("limit"),
            "{error}"
        );
    }
}

#[test]
fn children_with_more_letters_than_the_alphabet_read_back() {
    let chain: String = (1..30).map(|at| format!("Z({at})|2Z({at})")).collect();
    let found = children(SPROUTS, &format!("2{chain}")).unwrap();
    assert!(found.iter().any(|child| child.contains("Z(27)")));
    assert!(found.iter().all(|child| same(child, child)));
}
