//! Seeded fuzzing of the parsers. `SPROUTS_FUZZ_CASES` sets the length of a run, and
//! `SPROUTS_FUZZ_SEED` its first seed.

use fastrand::Rng;
use sprouts_board::Record;
use sprouts_files::Games;
use sprouts_game::{Position, Rules, spr};

use crate::support::{claimed, lines, listed};

const POSITIONS: &[&str] = &[
    "12.AB.}AB.}]0.2ABC.}0.1ab1bc2ca.ACB.}]!",
    "0*6.AB|0*4.AB.CD|0*4.EF|0.GH|CD.EF.GH",
    "1222A.12B/2A/2B % 0.1m(13)1m(13) + Z(26)2|2Z(26)",
    "0.1?|1?",
    "0*2.x6|x3.x1",
];
const RECORDS: &[&str] = &[
    "8+ (Ann (club) #2 - Bo) 1(9)2 1(10)1[3,4] 3(11)10 5(12)6![7-8] I",
    "4- 1(5)1[2]\n1!(6@2)5 3(7)4 3(8)3 # note\n2+ black-white 1()2 1(3)2",
    "{0.1?|1?}+ sprouts99 (+) 1(5)2 1(?)3",
    "2+ brussels-optional 1a(3)2c 1b()1d 3a(4)2a",
];
const TABLES: &[&str] = &[
    "[Positions+Nimber]\n0*2 0\n0.AB.}AB.}]! 2\n22,1.0 # note\n",
    "[WinLoss_Misere:Losing_Position]\r\n0*3\r\n[WinLoss:Losing_Position]\r\n12",
    "Title\n\nn;position;nimber;note\n2;;0;\"a\nb\"\n;=\"22\";1,0;\n;;;",
];
const PIECES: &[&str] = &[
    "0",
    "1",
    "2",
    "9",
    "255",
    "99999999999999999999",
    "A",
    "B",
    "a",
    "b",
    "x",
    "m(",
    "n(1)",
    ".",
    "|",
    "+",
    "}",
    "]",
    "!",
    "*",
    "?",
    "(",
    ")",
    "[",
    "{",
    "@",
    "-",
    ",",
    ";",
    "\t",
    " ",
    "\"",
    "'",
    "#",
    "\n",
    "\r",
    "\0",
    "é",
    "–",
    "\u{feff}",
    "I",
];

/// Gives `test` many damaged copies of the samples.
fn fuzz(samples: &[&str], test: fn(&[u8], Rules)) {
    let setting = |name, usual: u64| std::env::var(name).map_or(usual, |v| v.parse().unwrap());
    let (first, cases) = (
        setting("SPROUTS_FUZZ_SEED", 0),
        setting("SPROUTS_FUZZ_CASES", 3000),
    );
    let all_rules: Vec<Rules> = (0..=u8::MAX).filter_map(Rules::from_byte).collect();
    for seed in first..first + cases {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = rng.choice(samples).unwrap().as_bytes().to_vec();
        (0..rng.usize(1..4)).for_each(|_| damage(&mut bytes, &mut rng));
        let rules = if rng.bool() {
            Rules::NORMAL
        } else {
            *rng.choice(&all_rules).unwrap()
        };
        let passed = std::panic::catch_unwind(|| test(&bytes, rules)).is_ok();
        assert!(passed, "seed {seed}, {rules}: {}", bytes.escape_ascii());
    }
}

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=bytes.len());
    let end = bytes.len().min(at + rng.usize(..3));
    let from = rng.usize(..=bytes.len());
    let new = match rng.u8(..8) {
        0 => Vec::new(),
        1 => vec![rng.u8(..)],
        2 | 3 => bytes[from..]
            .iter()
            .take(rng.usize(..12))
            .copied()
            .collect(),
        _ => rng.choice(PIECES).unwrap().as_bytes().to_vec(),
    };
    bytes.splice(at..end, new);
}

#[test]
fn a_position_that_is_read_prints_as_itself_and_has_one_canonical_form() {
    fuzz(POSITIONS, |bytes, rules| {
        let text = String::from_utf8_lossy(bytes);
        match Position::parse(&text, rules) {
            Err(error) => assert!((1..=text.chars().count() + 1).contains(&error.column)),
            Ok(position) => {
                let again =
                    |position: &Position| Position::parse(&position.to_string(), rules).unwrap();
                assert_eq!(again(&position).to_string(), position.to_string());
                let canonical = position.canonical();
                assert_eq!(again(&canonical).canonical(), canonical);
            }
        }
    });
}

#[test]
fn a_record_that_is_read_prints_as_itself_and_can_be_followed() {
    fuzz(RECORDS, |bytes, rules| {
        for game in Games::new(lines(bytes)).flatten() {
            match Record::parse(&game.text, rules) {
                Err(error) => assert!(game.locate(error.column).0 >= game.line()),
                Ok(record) => {
                    let again = Record::parse(&record.to_string(), Rules::NORMAL).unwrap();
                    assert_eq!(again.to_string(), record.to_string());
                    if let Ok(followed) = record.follow() {
                        assert_eq!(
                            followed.stop.is_none(),
                            followed.steps.len() == record.moves.len()
                        );
                        record.readings(&followed, &|| false);
                    }
                }
            }
        }
    });
}

#[test]
fn damage_to_a_table_never_hides_the_table_after_it() {
    fuzz(TABLES, |bytes, _| {
        let file = [bytes, b"\n", spr::NIMBER_HEADER.as_bytes(), b"\n0*7 0\n"].concat();
        for (found, wanted) in [(claimed(&file), "0*7 0"), (listed(&file), "0*7")] {
            let last = found.last().unwrap();
            let is_refused_whole = last.contains("GLOP's") || last.contains("binary data");
            assert!(last == wanted || is_refused_whole, "{found:?}");
        }
    });
}
