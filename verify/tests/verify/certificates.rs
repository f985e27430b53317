//! What is accepted and rejected in one certificate of format 1.

use std::ops::ControlFlow;

use sprouts_verify::{FragmentChecker, Lemma};

use crate::support::{SPROUTS, TWO_FRAGMENTS, assert_rejected, check, compressed, sample, samples};

fn fragment(rules: &str, text: &str) -> Result<sprouts_verify::Summary, sprouts_verify::Error> {
    FragmentChecker::new(rules)?.check(text)
}

/// The certificate once for each line that starts with `kind`, with that line changed.
fn with_each_changed(text: &str, kind: &str, change: impl Fn(&str) -> String) -> Vec<String> {
    let lines: Vec<_> = text.lines().collect();
    let chosen = (0..lines.len()).filter(|&at| lines[at].starts_with(kind));
    let changed = |at: usize| {
        [&lines[..at], &[&change(lines[at])], &lines[at + 1..]]
            .concat()
            .join("\n")
    };
    chosen.map(changed).collect()
}

#[test]
fn the_sample_of_every_rule_set_passes_plain_and_compressed() {
    for (name, text) in samples() {
        let certified = check(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(text.contains(&format!(
            "rules {}\nclaim {}\n",
            certified.rules, certified.claim
        )));
        assert_eq!(check(compressed(&text)).unwrap().facts, certified.facts);
    }
}

#[test]
fn a_bom_crlf_comments_and_stray_spaces_change_nothing() {
    let untidy = format!(
        "\u{feff}# A note\r\n\r\n{}",
        TWO_FRAGMENTS
            .replace(' ', " \t")
            .replace('\n', " # why\r\n\r\n ")
    );
    assert_eq!(
        check(untidy).unwrap().facts,
        check(TWO_FRAGMENTS).unwrap().facts
    );
}

#[test]
fn any_changed_nimber_is_rejected() {
    let flip = |line: &str| {
        let (start, nimber) = line.rsplit_once(' ').unwrap();
        format!("{start} {}", nimber.parse::<u32>().unwrap() ^ 1)
    };
    for (name, text) in samples().iter().filter(|(_, text)| text.len() < 4000) {
        for changed in with_each_changed(text, "nimber ", flip) {
            assert!(
                check(&changed).is_err_and(|error| error.is_rejection()),
                "{name}: {changed}"
            );
        }
    }
}

#[test]
fn a_needed_fact_removed_is_rejected() {
    let changed = ["nimber ", "not ", "assume "]
        .map(|kind| with_each_changed(TWO_FRAGMENTS, kind, |_| String::new()));
    let real = with_each_changed(&sample("sprouts-normal-3"), "nimber ", |_| String::new());
    for text in changed.concat().iter().chain(&real) {
        assert!(
            check(text).is_err_and(|error| error.is_rejection()),
            "{text}"
        );
    }
}

#[test]
fn a_circular_argument_is_rejected() {
    let header = "sprouts-certificate 1\nrules sprouts normal\nclaim 0 is 5\n";
    let assumes_itself = "fragment\nassume 0 5\nnimber 0 5\nsum 0 is 5\nend-fragment\n";
    fragment(SPROUTS, assumes_itself).expect("on its own the fragment is valid");
    for fragments in [assumes_itself.to_string(), assumes_itself.repeat(2)] {
        assert_rejected(
            check(format!("{header}{fragments}end\n")),
            "no earlier fragment proves this",
        );
    }
}

#[test]
fn a_fact_cannot_use_a_later_line_or_another_fragments_facts() {
    assert_rejected(
        fragment(SPROUTS, "nimber 0 0\nnot AB|AB 0 0-1\nnimber AB|AB 1"),
        "not known to differ from 0",
    );
    let mut checker = FragmentChecker::new(SPROUTS).unwrap();
    checker.check("assume AB|AB 1\nnimber 0 0").unwrap();
    assert_rejected(checker.check("nimber 0 0"), "leads to `AB|AB`");
}

#[test]
fn a_hint_that_is_not_a_legal_move_is_rejected() {
    for (land, hint, reason) in [
        ("22", "0-0", "one life"),
        ("1a1a", "1-3", "one life"),
        ("2A|2A", "0-2", "different regions"),
        ("22", "0-2", "no corner 2"),
        ("22", "1-0", "lower corner"),
        ("0*2", "0-0[0*2]", "more isolated spots"),
        ("0*3", "0-0[0*1,0*2]", "more isolated spots"),
        ("0*3", "0-1[0*1]", "encloses nothing"),
        ("22.22", "0-1[0]", "other boundaries"),
        ("22.22", "0-1[3]", "first corners"),
        ("22.2A|2A", "0-1[4]", "its region"),
        ("22", "0~1", "no such kind of move"),
        ("22", "first", "`i-j`"),
    ] {
        assert_rejected(fragment(SPROUTS, &format!("not {land} 0 {hint}")), reason);
    }
}

#[test]
fn a_legal_hint_to_another_nimber_is_rejected() {
    assert_rejected(
        fragment(SPROUTS, "not 22 1 0-1"),
        "not known to have nimber 1",
    );
}

#[test]
fn a_different_root_is_rejected() {
    let text = sample("sprouts-normal-6");
    assert_rejected(
        check(text.replace("claim 0*6", "claim 0*7")),
        "no fragment reaches the claim",
    );
    assert_rejected(check(text.replace("0*6 is", "0*7 is")), "does not follow");
    assert_rejected(check(text.replace("0*6 is", "0*6 not")), "does not follow");
    assert!(check(text.replace("rules sprouts normal", "rules black-white normal")).is_err());
}

#[test]
fn the_opposite_claim_is_rejected_under_every_rule_set() {
    for (_, text) in samples() {
        let opposite = match text.contains(" is ") {
            true => text.replace(" is ", " not "),
            false => text.replace(" not ", " is "),
        };
        assert_rejected(check(opposite), "does not follow");
    }
}

#[test]
fn a_sum_of_two_lands_without_nimbers_is_not_known() {
    fragment(SPROUTS, "not 22 0 0-1\nsum 22 not 0").unwrap();
    assert_rejected(
        fragment(SPROUTS, "not 22 0 0-1\nsum 22+22 not 0"),
        "does not follow",
    );
}

#[test]
fn a_cut_off_end_is_rejected_wherever_the_cut_is() {
    let whole = TWO_FRAGMENTS.trim_end();
    for bytes in [whole.as_bytes().to_vec(), compressed(whole)] {
        for length in 0..bytes.len() {
            assert!(check(&bytes[..length]).is_err(), "{length} bytes");
        }
    }
    assert_rejected(check(whole.strip_suffix("end").unwrap()), "cut off");
    assert_rejected(check(TWO_FRAGMENTS.repeat(2)), "text after `end`");
}

#[test]
fn a_newer_format_or_unknown_rules_are_named_without_blame() {
    for (old, new, named) in [
        ("certificate 1", "certificate 3", "format `3`"),
        ("sprouts normal", "chess normal", "chess"),
    ] {
        let error = check(TWO_FRAGMENTS.replace(old, new)).unwrap_err();
        assert!(
            !error.is_rejection() && error.to_string().contains(named),
            "{error}"
        );
    }
}

#[test]
fn an_endless_line_is_refused_quickly() {
    let error =
        sprouts_verify::check_certificate(std::io::repeat(b'2'), &Default::default()).unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");
}

#[test]
fn a_rejection_names_its_line() {
    assert_rejected(
        check(TWO_FRAGMENTS.replace("nimber 22 1", "nimber 22 2")),
        "line 12, `nimber 22 2`",
    );
}

#[test]
fn a_fragments_summary_repeats_its_own_lines() {
    let summary = fragment(
        SPROUTS,
        "fragment\nassume BA|AB 1\nnimber 0 0\nsum 0 not 3\nend-fragment\n",
    )
    .unwrap();
    let lemma = |position: &str, value| Lemma {
        position: position.into(),
        value,
    };
    assert_eq!(summary.assumes, [lemma("BA|AB", 1)]);
    assert_eq!(summary.proves, [lemma("0", 0)]);
    assert_eq!(summary.sums, ["0 not 3".parse().unwrap()]);
}

#[test]
fn a_watcher_can_stop_a_check_without_blame() {
    let mut checker = FragmentChecker::new(SPROUTS).unwrap();
    let error = checker
        .check_watched("not 22 0 0-1", &mut |_| ControlFlow::Break(()))
        .unwrap_err();
    assert!(!error.is_rejection());
}
