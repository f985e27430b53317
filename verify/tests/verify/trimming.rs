//! Turning certificates into one of format 2.

use sprouts_verify::{Draft, Options};

use crate::support::{SPROUTS, TWO_FRAGMENTS, assert_rejected, check, sample, samples, trimmed};

#[test]
fn a_trimmed_proof_has_the_same_claim_under_every_rule_set() {
    for (name, text) in samples() {
        let (before, after) = (check(&text).unwrap(), check(trimmed(&text)).unwrap());
        assert_eq!(
            (before.rules, before.claims),
            (after.rules, after.claims),
            "{name}"
        );
    }
}

#[test]
fn lines_that_the_claim_does_not_need_are_dropped() {
    let padded = TWO_FRAGMENTS
        .replace("assume", "part 0.A 2A 0\nassume")
        .replace("sum", "nimber 0*63 7\nsum");
    let expected = "sprouts-certificate 2\nrules sprouts normal\nnimber 22 1\nnimber AB|AB 1\nnimber 0 0\nclaim 0+22 is 1\nend\n";
    assert_eq!(trimmed(&padded), expected);
}

#[test]
fn joined_proofs_share_their_lemmas_and_an_earlier_claim_needs_no_later_line() {
    let (options, mut text) = (Options::default(), Vec::new());
    let (mut draft, mut claims) = (Draft::new(SPROUTS, &options), Vec::new());
    for name in ["sprouts-normal-3", "sprouts-normal-6", "sprouts-normal-9"] {
        draft.add(sample(name).as_bytes()).unwrap();
        claims.push(check(sample(name)).unwrap().claim);
    }
    let joined = draft.trim(&claims).unwrap();
    joined.write(&[0, 1, 2], &mut text).unwrap();
    let whole = check(&text).unwrap();
    assert_eq!(
        (&whole.claims, whole.facts),
        (&claims, joined.size(&[0, 1, 2]).facts)
    );
    assert!(whole.facts < (0..3).map(|index| joined.size(&[index]).facts).sum());

    let text = String::from_utf8(text).unwrap();
    let start = text.split_inclusive("claim 0*6 is 0\n").next().unwrap();
    assert_eq!(check(format!("{start}end")).unwrap().claims, claims[..2]);
}

#[test]
fn a_false_lemma_that_the_claim_needs_fails_the_trimming() {
    let forged = TWO_FRAGMENTS
        .replace("nimber 22 1", "nimber 22 2")
        .replace("is 1", "is 2");
    let result = Draft::trim_one(forged.as_bytes(), &Options::default()).map(drop);
    assert_rejected(result, "`nimber 22 2`");
}
