//! Reading, following and writing records.

use sprouts_board::record::{Made, Played, Record, Start};
use sprouts_board::{Board, Player};
use sprouts_game::{Rules, Variant};

use crate::all_rules;

fn parse(text: &str) -> Record {
    Record::parse(text, Rules::NORMAL).unwrap()
}

fn last_position(text: &str) -> String {
    let followed = parse(text).follow().unwrap();
    assert_eq!(followed.stop, None);
    followed
        .before(followed.steps.len())
        .canonical()
        .to_string()
}

fn canonical(text: &str) -> String {
    let position: sprouts_game::Position = text.parse().unwrap();
    position.canonical().to_string()
}

/// A random game's record, and the board at the end of each turn.
fn random_game(rules: Rules, spots: usize, seed: u64) -> (Record, Vec<Board>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut board = Board::start(rules, spots);
    let (mut moves, mut boards) = (Vec::<(Board, _, Made)>::new(), Vec::new());
    while let Some(turn) = board.random_turn(&mut random) {
        if let Some(previous) = moves.last_mut().filter(|_| turn.spot_before) {
            previous.2 = Made::Spot(board.next_number());
        }
        let before = board.settled(turn.spot_before);
        let made = if turn.spot_after {
            Made::Spot(before.next_number())
        } else {
            Made::Bare
        };
        board = board.after(&turn);
        moves.push((before, turn.curve, made));
        boards.push(board.clone());
    }
    let mut record = Record::new(rules, Start::Spots(spots));
    record.write(
        moves
            .iter()
            .map(|(board, curve, made)| Played::new(board, curve, *made)),
    );
    (record, boards)
}

#[test]
fn a_written_game_reads_back_move_for_move_under_every_rule_set() {
    let all = all_rules();
    for seed in 0..600 {
        let (record, boards) = random_game(all[seed % all.len()], 1 + seed % 7, seed as u64);
        let text = record.to_string();
        assert_eq!(parse(&text), record);
        let followed = record.follow().unwrap();
        assert_eq!(
            (followed.steps.len(), &followed.stop),
            (boards.len(), &None),
            "{text}"
        );
        for (step, board) in followed.steps.iter().zip(&boards) {
            assert_eq!(step.handed_over().shape(), board.shape(), "{text}");
        }
    }
}

#[test]
fn the_parts_of_a_record_survive_printing() {
    for text in [
        "8+ (Ann - Bo) 1(9)2 1(10)1[3,4,6-8] 3!(11@4)!10![5] II",
        "2- black-white 1()2 1(@2)1 1(?)2",
        "3+ sprouts99/2 1()2",
        "2+ brussels 1a(3)2c 3b(4)1d[2] I",
        "{0.1?|1?}+ sprouts99 (+) 1(?)2",
    ] {
        assert_eq!(parse(text).to_string(), text);
    }
    assert_eq!(parse("3+ 1(4)2 II").winner, Some(Player::Second));
}

#[test]
fn a_record_as_people_type_it_reads_like_a_clean_one() {
    let clean = parse("5- 1(6)1[2-4] 2(7)3");
    for text in [
        "\u{feff}\"5− 1(6)1[2–4], 2(7)3\"\r\n",
        " 5-1 (6) 1 [ 2, 3, 4 ];\n2(7)3 ",
    ] {
        assert_eq!(parse(text), clean);
    }
}

#[test]
fn the_rules_given_hold_only_where_the_record_names_none() {
    let given = Rules::new(Variant::BlackWhite, false);
    let rules = |text| Record::parse(text, given).unwrap().rules;
    assert_eq!(rules("2-"), Rules::new(Variant::BlackWhite, true));
    assert_eq!(rules("2+ sprouts"), Rules::NORMAL);
}

#[test]
fn text_that_is_no_record_is_refused_with_its_column() {
    for (text, message) in [
        ("", "column 1: a record starts with 1 to 255 spots"),
        ("300+", "column 1: a record starts with 1 to 255 spots"),
        ("3 1(4)2", "column 3: expected + for normal play"),
        ("3+ 1(4", "column 7: expected ')', but the record ends"),
        ("3+ 1(4)1[3-2]", "the range 3-2 runs backwards"),
        (
            "3+ 1(4)1[2-99999999999999999999]",
            "column 12: spots are numbered from 1",
        ),
        ("3+ chess", "column 4: there are no rules called"),
        ("3+ 1(4)2 I 1(5)2", "column 12: expected a move"),
    ] {
        let error = Record::parse(text, Rules::NORMAL).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn an_illegal_move_is_named_with_its_reason() {
    for (text, reason) in [
        ("2+ 1(3)7", "there is no spot 7"),
        ("2+ 1(4)2", "the new spot is number 3"),
        ("2+ 1(3)1 1(4)2 1(5)2", "spot 1 has no life left"),
        (
            "2+ 1(3)2 3(4)3",
            "a loop needs two lives, and spot 3 has one",
        ),
        ("3+ 1(4)1[2] 2(5)3", "spots 2 and 3 share no region"),
        ("3+ 1(4)2[3]", "so the curve encloses nothing"),
        ("4+ 1(5)1[2] 2(6)2[3]", "spot 3 is not in the region"),
        ("3+ 1(4)1[2] 2(5@3)2", "spot 3 touches no region"),
        ("2+ 1()2", "every curve gets a spot"),
        ("2+ black-white 1(?)2 1()2", "only the last move"),
        (
            "1+ brussels 1a(2)1c 1b(3)1d",
            "spots 1b and 1d share no region",
        ),
    ] {
        let stop = parse(text).follow().unwrap().stop.unwrap().to_string();
        assert!(stop.contains(reason), "{text}: {stop}");
    }
}

#[test]
fn lists_and_at_signs_choose_the_region() {
    assert_eq!(last_position("4+ 1(5)1[2]"), canonical("0.AB|0*2.AB"));
    assert_eq!(last_position("4+ 1(5)1[2] 1(6@2)5"), canonical("0.2+0*2"));
    assert_eq!(last_position("4+ 1(5)1[2] 1(6@3)5"), canonical("0+0*2.2"));
    assert_eq!(
        last_position("4+ 1(5)1[2] 1(6)5[3]"),
        canonical("0+0.A|0.A")
    );
}

#[test]
fn later_moves_decide_an_ambiguous_one_and_otherwise_its_readings_are_listed() {
    let others = |text| {
        let record = parse(text);
        let readings = record.readings(&record.follow().unwrap(), &|| false);
        readings.by_move.iter().map(Vec::len).collect::<Vec<_>>()
    };
    assert_eq!(others("4+ 1(5)1[2] 1(6)5"), [0, 2]);
    assert_eq!(others("4+ 1(5)1[2] 1(6)5 6(7)2"), [0, 0, 0]);
    assert_eq!(others("4+ 1(5)1[2] 1(6)5 6(7)3"), [0, 0, 0]);
}

#[test]
fn records_and_positions_are_told_apart() {
    for text in ["8+", "12- 1(13)2", "{0*2}+", "2+ sprouts99"] {
        assert!(Record::is_likely(text), "{text}");
    }
    for text in ["12", "12+22", "0*3", "0.AB|AB+2A|2A", "!"] {
        assert!(!Record::is_likely(text), "{text}");
    }
}
