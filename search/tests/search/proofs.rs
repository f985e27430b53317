use std::ops::ControlFlow;

use sprouts_game::{Nimber, Position, Rules};
use sprouts_search::{
    Assignment, CERTIFICATE_END, Claim, Goal, Guide, certificate_header, fact_of, key_size,
};

use crate::support::{Lab, all_rules, is_accepted, known_nimbers, position};

#[test]
fn the_checker_accepts_a_proof_of_each_known_nimber() {
    for (position, nimber) in known_nimbers().step_by(12) {
        let certificate =
            Lab::new(Rules::NORMAL).certificate(&position, Claim::Nimber(nimber), u64::MAX);
        assert_eq!(is_accepted(&certificate.unwrap()), Ok(()), "{position}");
    }
}

#[test]
fn a_proof_comes_in_fragments_from_tables_that_keep_evicting() {
    let lab = Lab::with(Rules::NORMAL, 128 << 10, Guide::none());
    let certificate = lab
        .certificate(&Position::start(11), Claim::Win, 1000)
        .unwrap();
    assert!(certificate.matches("end-fragment").count() > 3 && certificate.contains("\nassume "));
    assert_eq!(is_accepted(&certificate), Ok(()));
}

#[test]
fn a_sum_is_proved_without_the_dear_nimber_of_its_smaller_land() {
    let (sum, mut work) = (position("0*17.12+0*20"), 0);
    let mut lab = Lab::new(Rules::NORMAL);
    let certificate = (lab.searcher).certificate(&sum, Claim::Win, u64::MAX, &mut |pulse| {
        work += pulse.work;
        match work < 2_000_000 {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    });
    assert_eq!(is_accepted(&certificate.unwrap().unwrap().text), Ok(()));
}

#[test]
fn a_false_claim_is_refuted() {
    for (spots, claim) in [
        (7, Claim::Win),
        (9, Claim::Loss),
        (5, Claim::Nimber(Nimber(2))),
    ] {
        assert_eq!(
            Lab::new(Rules::NORMAL).certificate(&Position::start(spots), claim, u64::MAX),
            None
        );
    }
}

#[test]
fn a_false_fact_in_the_tables_is_never_proved() {
    for text in ["0*7", "0*4.AB|0*2.AB", "0*3.1a1a"] {
        let truth = Lab::new(Rules::NORMAL).nimber(&position(text));
        for lie in (0..4).map(Nimber).filter(|&lie| lie != truth) {
            let fact = fact_of(Rules::NORMAL, &position(text), lie).unwrap();
            let mut lab = Lab::new(Rules::NORMAL);
            lab.solver.learn(&fact).unwrap();
            let job = Assignment {
                goals: vec![Goal::fact(&fact.key, fact.nimber)],
                floor: 0,
                work: u64::MAX,
            };
            let certified = lab
                .searcher
                .certify(&job, &mut |_| ControlFlow::Continue(()));
            assert!(certified.unwrap().is_refuted, "{text} as {lie:?}");
        }
    }
}

#[test]
fn a_piece_is_replaced_alike_whichever_port_comes_first() {
    // Its children hold one piece in both orders, and two replacements of one size fit that piece.
    let position = position("AB.1a1a|ACB|DC|DEFG|2E|GF2");
    let certificate = Lab::new(Rules::NORMAL).certificate(&position, Claim::Loss, u64::MAX);
    assert_eq!(is_accepted(&certificate.unwrap()), Ok(()));
}

#[test]
fn layers_written_from_the_top_down_make_a_certificate_under_every_rule_set() {
    for rules in all_rules() {
        let (mut lab, start) = (Lab::new(rules), Position::start(6));
        let claim = match lab.outcome(&start) {
            sprouts_game::Outcome::Win => Claim::Win,
            sprouts_game::Outcome::Loss => Claim::Loss,
        };
        let mut layers =
            std::collections::BTreeMap::from([(u32::MAX, vec![Goal::claim(&start, claim)])]);
        let mut text = CERTIFICATE_END.to_owned();
        while let Some((floor, mut goals)) = layers.pop_last() {
            goals.sort();
            goals.dedup();
            let job = Assignment {
                goals,
                floor,
                work: u64::MAX,
            };
            let certified = lab
                .searcher
                .certify(&job, &mut |_| ControlFlow::Continue(()))
                .unwrap();
            assert_eq!(certified.done, job.goals.len());
            let fragment = certified.fragment.unwrap();
            for fact in &fragment.assumes {
                let size = key_size(rules, &fact.key);
                assert!(size < floor);
                layers
                    .entry(size)
                    .or_default()
                    .push(Goal::fact(&fact.key, fact.nimber));
            }
            text.insert_str(0, &fragment.text);
        }
        let certificate = certificate_header(rules, &start, claim) + &text;
        assert_eq!(is_accepted(&certificate), Ok(()), "{rules}");
    }
}
