//! Databases hold keys, so a change to any of these needs a new `KEY_VERSION`.

use sprouts_game::{Nimber, Position};
use sprouts_search::{KEY_VERSION, Task, key_size};

use crate::support::all_rules;

/// For each rule set, the task of each position of one game.
fn tasks() -> String {
    let mut text = format!("key version {KEY_VERSION}\n");
    for rules in all_rules() {
        for line in include_str!("data/keys.tsv").lines() {
            let Some(position) = line.strip_prefix(&format!("{rules}\t")) else {
                continue;
            };
            let position = position.split('\t').next().unwrap();
            let task = Task::root(
                rules,
                &Position::parse_abstract(position, rules).unwrap(),
                Nimber(0),
            );
            let hex: String = task.0.iter().map(|byte| format!("{byte:02x}")).collect();
            text += &format!("{rules}\t{position}\t{hex}\n");
        }
    }
    text
}

#[test]
fn keys_are_those_that_databases_hold() {
    assert!(tasks().lines().count() > 100);
    assert_eq!(tasks(), include_str!("data/keys.tsv"));
}

#[test]
fn bytes_that_are_no_key_have_some_size() {
    let mut random = fastrand::Rng::with_seed(1);
    for rules in all_rules() {
        for _ in 0..2000 {
            let bytes: Vec<u8> = (0..random.usize(..40))
                .map(|_| random.u8(..) >> random.u32(..8))
                .collect();
            assert!(key_size(rules, &bytes) < u32::MAX);
        }
    }
}
