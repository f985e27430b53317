use sprouts_board::Record;
use sprouts_files::Games;
use sprouts_game::Rules;

use crate::support::{assert_starts, lines};

/// Each game as it would be written, or the line and the cause.
fn games(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let show = |game: Result<sprouts_files::GameText, sprouts_files::Fault>| match game {
        Err(fault) => fault.to_string(),
        Ok(game) => match Record::parse(&game.text, Rules::NORMAL) {
            Ok(record) => record.to_string(),
            Err(error) => format!("{:?}: {}", game.locate(error.column), error.reason),
        },
    };
    Games::new(lines(bytes.as_ref())).map(show).collect()
}

#[test]
fn a_record_may_be_broken_anywhere_but_within_its_head_a_number_or_a_word() {
    let record = "8+ (Ann Lee - Bo) 1(9)1![2,4-6] 2!(10@4)!2 7(11)8 II";
    let in_word = |at: usize| {
        record.as_bytes()[at - 1..=at]
            .iter()
            .all(u8::is_ascii_alphanumeric)
    };
    for at in (2..record.len()).filter(|&at| !in_word(at)) {
        let (before, after) = record.split_at(at);
        let found = games(format!("{before}\n{after}\n2- 1(3)2"));
        assert_eq!(found, [record, "2- 1(3)2"], "{before}⏎{after}");
    }
}

#[test]
fn a_name_is_text() {
    for name in ["Robot #2 - Bo", "Ann (club) - Bo", "Zoë – \"Bo\""] {
        let record = format!("3+ ({name}) 1(4)2 I");
        assert_eq!(games(format!("{record} # a comment (")), [record]);
    }
}

#[test]
fn a_bad_game_is_named_and_hides_no_other() {
    let file = b"Round one\n3+ 1(4\n2+ 1(3)1[2,\n2- 1(3)2\n3 1(4)2\n4+ 1(5)2\n\n1(6)x\n\
                 5+ (Zo\xeb - Bo)\n5+\n1(6)1[2\x964]\n1+ # caf\xe9";
    let expected = [
        "(1, 1): a record starts with",
        "(2, 7): expected ')'",
        "(3, 12): expected a number",
        "2- 1(3)2",
        "(5, 3): expected + for normal play",
        "(8, 5): expected a number",
        "line 9: it is in another encoding",
        "line 11: it is in another encoding",
        "1+",
    ];
    assert_starts(&games(file), &expected);
}
