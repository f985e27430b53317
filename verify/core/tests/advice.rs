//! An advisor decides how long a check takes, and nothing else.

use sprouts_verify_core::game::play::Move;
use sprouts_verify_core::game::region::Region;
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::{Advisor, Checker, Proof};

/// Tries every move, and does not stop at a success; or tries none.
struct Careless(bool);

impl Advisor for Careless {
    fn search(
        &mut self,
        _: &[&[Region]],
        _: u32,
        moves: &[Move],
        attempt: &mut dyn FnMut(usize) -> bool,
    ) {
        (0..moves.len())
            .filter(|_| self.0)
            .for_each(|index| _ = attempt(index));
    }
}

fn passes(certificate: &str, advisor: &mut Careless) -> bool {
    let mut lines = certificate
        .lines()
        .filter(|line| !line.starts_with('#') && *line != "end")
        .skip(1);
    let mut proof = Proof::new(Rules::parse(&lines.next().unwrap()["rules ".len()..]).unwrap());
    lines.for_each(|line| _ = proof.add(line).unwrap());
    let mut checker = Checker::new(&proof, 1 << 20);
    (0..proof.count()).all(|line| checker.check(line, advisor).is_ok())
}

#[test]
fn a_true_proof_passes_with_the_plainest_advice_and_a_false_one_with_none() {
    for text in [
        include_str!("../../conformance/accept/sprouts-normal-9.cert"),
        include_str!("../../conformance/accept/sprouts-misere-6.cert"),
    ] {
        assert!(passes(text, &mut Careless(true)));
        assert!(!passes(text, &mut Careless(false)));
        let false_claim = text
            .replace("claim 0*9", "claim 0*8")
            .replace("claim 0*6", "claim 0*7");
        assert!(
            [true, false]
                .iter()
                .all(|&tries| !passes(&false_claim, &mut Careless(tries)))
        );
    }
}
