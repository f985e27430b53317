use sprouts_game::{Nimber, spr};

use crate::support::position;

/// Lands as SPOTS wrote them while it solved twelve spots, each of which its sorting leaves alone.
const SPOTS_SPELLINGS: [&str; 10] = [
    "0*2.AB|AB.CD|CD.EF|EF",
    "0*3.1aAa|ABC|BC",
    "0*3.1aAa|0*3.1aBa|0*2.A.B",
    "0.AB|aCaDE|ABC|DE",
    "0.1aAa|0.B|AB",
    "AB.CD|AB|CD",
    "2AB.CD|2CD|AB",
    "0.AB|1aCa.AB|CDE|DE",
    "0.AB.C|0.AB|2abCba",
    "1ab1bAa|1A",
];

#[test]
fn a_land_is_spelt_as_spots_spells_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    for text in SPOTS_SPELLINGS {
        let disguised = crate::support::disguise(&position(text), &mut rng);
        assert_eq!(disguised.canonical().to_string(), text);
        assert_eq!(
            spr::line(&disguised, Nimber(1)),
            Some(format!("{text} 1\n"))
        );
    }
}

#[test]
fn past_the_last_letter_all_are_numbered_and_read_back() {
    let letters: String = ('A'..='Y')
        .map(String::from)
        .chain(["Z(26)".into()])
        .collect();
    let land = position(&format!("0.{letters}|{letters}"));
    let line = spr::line(&land, Nimber(0)).unwrap();
    assert!(
        line.starts_with("0.n(1)n(2)") && line.ends_with("n(26) 0\n"),
        "{line}"
    );
    assert_eq!(
        position(line.trim_end_matches(" 0\n")).canonical(),
        land.canonical()
    );
}

#[test]
fn what_they_never_look_up_has_no_line() {
    for text in ["0*2+1", "2aAa|2A", "!"] {
        assert_eq!(spr::line(&position(text), Nimber(0)), None, "{text}");
    }
}
