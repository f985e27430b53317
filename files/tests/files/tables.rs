use std::io::Write;

use sprouts_game::text::MAX_LINE_BYTES;

use crate::support::{assert_starts, claimed, listed};

const CLEAN: &str = "[Positions+Nimber]\n0*2 0\n0.AB|AB 2\n22 1\n";

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) {
    let text = String::from_utf8_lossy(bytes.as_ref());
    assert_eq!(claimed(&bytes), ["0*2 0", "0.AB|AB 2", "22 1"], "{text}");
    assert_eq!(listed(&bytes), ["0*2", "0.AB|AB", "22"], "{text}");
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn packed(text: &[u8], window_log: u32) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(window_log).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn encodings_line_ends_and_comments_change_nothing() {
    let marked = format!("\u{feff}{CLEAN}");
    assert_clean(&marked);
    assert_clean(utf16(&marked, u16::to_le_bytes));
    assert_clean(utf16(&marked, u16::to_be_bytes));
    assert_clean([b"# caf\xe9\n", CLEAN.as_bytes()].concat());
    for end in ["\r\n", "\r", "  # a note, \"quoted\n\n "] {
        assert_clean(CLEAN.replace('\n', end));
    }
    assert_clean(CLEAN.replace(' ', " \t "));
    assert_clean(format!(
        "```\n{CLEAN}{}\n```",
        sprouts_game::spr::NIMBER_HEADER
    ));
}

#[test]
fn a_table_from_a_spreadsheet_reads_like_a_clean_file() {
    for table in [
        "position,nimber\n0*2,0\n0.AB|AB,2\n22,1",
        "Small positions\n\nPosition ,Nimber \n0*2, 0\n0.AB|AB, 2\n22, 1",
        "\"position\",\"nimber\"\n\"0*2\",\"0\"\n\"0.AB|AB\",\"2\"\n\"22\",\"1\"",
        "position,nimber,\n0*2,0,\n,,\n0.AB|AB,2,\n22,1,\n,,",
        "sep=;\nposition;nimber\n0*2;0,0\n0.AB|AB;2,0\n=\"22\";1,0",
        "\tnimber\tposition\n0\t0.0\t0*2\n\t2.00E+00\t0.AB|AB\n2\t1.0\t'22",
        "#,note,position,value\n1,\"a, b\",0*2,0\n2,\"two\nlines\",0.AB|AB,2\n3,no #3,22!,1",
        "n,position,nimber\n2,,0\n,0.AB|AB,2\n,22,1",
        "position nimber\n0*2 0\n0.AB|AB 2\n22 1",
        "0*2,0,first\n0.AB|AB;2\n\"22\"\t1.0",
        "[Positions+Nimber],\n0*2 0,\n\"0.AB|AB\" \"2\"\n22,1",
        "0.0.}]! 0\n0.AB.}AB.}] 2\n22.} 1",
    ] {
        assert_clean(table);
    }
}

#[test]
fn what_zstd_packs_is_read_with_any_window_and_after_skippable_frames() {
    let (first, second) = CLEAN.as_bytes().split_at(25);
    let skippable = b"\x50\x2a\x4d\x18\x04\0\0\0size".to_vec();
    assert_clean(
        [
            skippable.clone(),
            packed(first, 20),
            skippable,
            packed(second, 20),
        ]
        .concat(),
    );
    assert_clean(packed(CLEAN.as_bytes(), 30));
    assert_clean(packed(format!("\u{feff}{CLEAN}").as_bytes(), 20));
}

#[test]
fn a_packed_file_that_is_cut_off_or_needs_too_much_memory_says_so() {
    let whole = packed(CLEAN.as_bytes(), 20);
    assert!(
        claimed(&whole[..whole.len() - 3])
            .last()
            .unwrap()
            .contains("cut off")
    );
    let long = ("#".repeat(999) + "\n").repeat(2000) + "22";
    assert_eq!(listed(packed(long.as_bytes(), 17)), ["22"]);
    assert!(listed(packed(long.as_bytes(), 24))[0].contains("raise --memory"));
}

#[test]
fn each_kind_of_glop_file_is_read_or_refused_by_name() {
    let file = "[WinLoss:Losing_Position]\n0.0.}]!\n[WinLoss_Misere:Losing_Position]\n0*3\n";
    assert_eq!(claimed(file), ["0*2 0", "0*3 misere"]);
    let other = claimed("[Misere_Complex:Losing_Position+Rcts]\n0*3 0 1\n0*4\n");
    assert_starts(
        &other,
        &["line 1: GLOP's \"[Misere_Complex:Losing_Position+Rcts]\""],
    );
}

#[test]
fn each_bad_line_is_named_and_hides_no_other() {
    let long = "1".repeat(MAX_LINE_BYTES + 1);
    let lines = format!("0*2\r\n0*2 + 1\n0.A 1\n0 200\n0 1.5\n{long}\n0\0 1\n#REF!,1\n");
    let file = [
        b"[Positions+Nimber]\r\n\r\n",
        lines.as_bytes(),
        b"0\xd72 0\n0 0",
    ]
    .concat();
    let expected = [
        "line 3: there is no nimber",
        "line 4: there is no nimber",
        "line 5: cannot use \"0.A\": at character 3",
        "line 6: nimber \"200\" is past the checker's limit of 63",
        "line 7: \"1.5\" is not a nimber",
        "line 8: it is longer than",
        "line 9: it holds binary data",
        "line 10: cannot use \"#REF!\"",
        "line 11: it is in another encoding",
        "0 0",
    ];
    assert_starts(&claimed(file), &expected);
    let stray = listed("position,note\n\"0*2,a\n\"0*3\",b\n0*4,\"c\n0*5,d");
    assert_starts(
        &stray,
        &["line 2: a quote", "0*3", "line 4: a quote", "0*5"],
    );
}

#[test]
fn a_line_that_can_be_read_in_two_ways_is_refused() {
    let file = "0*3 + 1\n0*3+ 1\n0*3 1\n1,0*3\n0*2,0*3\n0,22";
    let expected = [
        "0*3+1",
        "line 2: the last 1 could be a value",
        "line 3: cannot use",
        "line 4: \"0*3\" reads as a position too",
        "line 5: \"0*3\" reads",
        "line 6: \"22\" reads",
    ];
    assert_starts(&listed(file), &expected);
    let table =
        "rules,misere,position,nimber\nbrussels,false,0,1\nsprouts,TRUE,0,1\nsprouts,false,1,1";
    assert_starts(
        &claimed(table),
        &["line 2: the row is about other", "line 3: the row", "1 1"],
    );
}

#[test]
fn a_file_that_is_empty_or_no_text_is_refused_once() {
    assert_starts(&claimed("# nothing\n"), &["line 1: the file is empty"]);
    assert_starts(
        &claimed(b"\x1f\x8b\x08\0\0\n\0\n\0"),
        &["line 1: it holds binary"],
    );
    let unmarked = claimed(utf16(CLEAN, u16::to_le_bytes));
    assert!(unmarked.len() == 1 && unmarked[0].contains("byte-order mark"));
}
