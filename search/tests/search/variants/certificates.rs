use fastrand::Rng;
use sprouts_game::{Outcome, Position, Rules, Variant};
use sprouts_search::Claim;

use crate::support::{Lab, all_rules, is_accepted};

fn true_and_false_claims(position: &Position, rules: Rules) -> [Claim; 2] {
    let mut lab = Lab::new(rules);
    match lab.outcome(position) {
        Outcome::Win if position.has_nimber(rules) => {
            [Claim::Nimber(lab.nimber(position)), Claim::Loss]
        }
        Outcome::Win => [Claim::Win, Claim::Loss],
        Outcome::Loss => [Claim::Loss, Claim::Win],
    }
}

#[test]
fn the_checker_accepts_proofs_of_a_whole_random_game_under_every_rule_set() {
    let mut rng = Rng::with_seed(2);
    for rules in all_rules() {
        let mut reached = Some(Position::start(if rules.max_degree < 3 { 14 } else { 5 }));
        while let Some(position) = reached {
            let [true_claim, false_claim] = true_and_false_claims(&position, rules);
            let certificate = Lab::new(rules)
                .certificate(&position, true_claim, 200)
                .unwrap();
            assert_eq!(is_accepted(&certificate), Ok(()), "{rules}: {position}");
            assert_eq!(
                Lab::new(rules).certificate(&position, false_claim, 200),
                None,
                "{rules}: {position}"
            );
            reached = rng.choice(position.children(rules));
        }
    }
}

#[test]
fn a_misere_proof_with_any_star_of_a_replacement_changed_is_rejected() {
    let rules = Rules::new(Variant::BlackWhite, true);
    let certificate = Lab::new(rules)
        .certificate(&Position::start(4), Claim::Loss, u64::MAX)
        .unwrap();
    assert_eq!(is_accepted(&certificate), Ok(()));
    let parts: Vec<&str> = certificate
        .lines()
        .filter(|line| line.starts_with("part "))
        .collect();
    assert!(parts.len() > 10);
    for part in parts {
        let (replacement, star) = part.rsplit_once(' ').unwrap();
        let changed = format!("{replacement} {}\n", if star == "0" { 1 } else { 0 });
        assert!(
            is_accepted(&certificate.replace(&format!("{part}\n"), &changed)).is_err(),
            "{changed}"
        );
    }
}
