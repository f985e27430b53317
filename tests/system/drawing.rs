//! `replay`, `draw`, and the flags of `play`.

use serde_json::json;

use crate::support::{Scratch, list};

#[test]
fn replay_gives_each_position_and_marks_the_move_that_threw_away_a_win() {
    let scratch = Scratch::new();
    let game = scratch
        .json("replay 2+ 1(3)2 1(4)3 --time-limit 10m")
        .remove(0);
    assert_eq!(
        (&game["spots"], &game["misere"]),
        (&json!(2), &json!(false))
    );
    assert_eq!(
        game["start"],
        json!({"position": "0*2", "outcome": "loss", "nimber": 0})
    );
    let slips: Vec<_> = list(&game, "moves")
        .iter()
        .map(|m| &m["threw_away_win"])
        .collect();
    assert_eq!(slips, [false, true]);
    scratch
        .run("replay 2+ 1(3)2 1(4)3 --time-limit 10m")
        .expect(0)
        .says("1(4)3 ??");
    assert!(!scratch.path("db").exists(), "replay only reads a database");
}

#[test]
fn values_that_the_time_limit_cuts_off_are_unknown_and_no_error() {
    let game = Scratch::new()
        .json("replay 63+ 1(64)2 --time-limit 200ms")
        .remove(0);
    assert_eq!(game["start"]["outcome"], "unknown");
    assert_eq!(game["moves"][0]["threw_away_win"], json!(null));
}

#[test]
fn a_file_as_people_save_it_is_replayed_past_a_game_with_an_illegal_move() {
    let scratch = Scratch::new();
    let text =
        "\u{feff}# two games\r\n\r\n3+ 1(4)1[2] 2(5)3\r\n \"2- (A - B) 1(3)2\" \r\n1(4)2\r\nII\r\n";
    scratch.write(
        "games",
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    let ended = scratch.run("replay --file games --json").expect(2);
    let games = ended
        .says("line 3: move 2, 2(5)3, is illegal: spots 2 and 3 share no region")
        .json();
    let lengths: Vec<usize> = games.iter().map(|game| list(game, "moves").len()).collect();
    assert_eq!(lengths, [1, 2]);
    assert_eq!(games[1]["recorded_winner"], "second");
}

#[test]
fn an_ambiguous_move_lists_its_readings() {
    let ended = Scratch::new().run("replay 4+ 1(5)1[2] 1(6)5").expect(0);
    ended.says("ambiguous").says("1(6@2)5").says("as 1(6)5");
}

#[test]
fn replay_reads_stored_proofs_even_from_a_database_in_use() {
    let scratch = Scratch::new();
    scratch.json("solve 11 --threads 1");
    assert_eq!(
        scratch.json("replay 11+ --time-limit 0s")[0]["start"]["outcome"],
        "win"
    );
    assert_eq!(
        scratch.json("replay 11+ --time-limit 0s --db none")[0]["start"]["outcome"],
        "unknown"
    );
    let _coordinator = scratch.coordinator("");
    let game = scratch.json("replay 11+ --time-limit 0s").remove(0);
    assert_eq!(game["start"]["outcome"], "win");
}

#[test]
fn draw_writes_one_dot_for_each_spot_and_leaves_no_file_for_bad_input() {
    let scratch = Scratch::new();
    let spots = |words| {
        scratch
            .run(words)
            .expect(0)
            .stdout
            .matches("class=\"spot live\"")
            .count()
    };
    assert_eq!([spots("draw 3+ 1(4)2"), spots("draw 0*2.AB|0.AB")], [4, 5]);
    scratch.run("draw 1a1b1a1b --out bad.svg").expect(2);
    scratch
        .run("draw 2+ 1(3)9 --out bad.svg")
        .expect(2)
        .says("there is no spot 9");
    assert!(!scratch.path("bad.svg").exists());
}

#[test]
fn a_position_is_drawn_with_its_own_letters_and_no_numbers() {
    let labels = |words| {
        let document = Scratch::new().run(words).expect(0).stdout;
        let texts = document
            .split("</text>")
            .filter_map(|part| part.rsplit_once('>'));
        let mut labels: Vec<_> = texts.map(|(_, text)| text.trim().to_owned()).collect();
        labels.sort();
        labels.concat()
    };
    assert_eq!(labels("draw 0.1k1k.XQ|2QX"), "QXk");
    assert_eq!(labels("draw 2+ 1(3)2"), "123");
}

#[test]
fn a_file_holds_what_its_extension_says_and_replaces_only_its_own_kind() {
    let scratch = Scratch::new();
    for (name, start) in [
        ("f.PDF", "%PDF-"),
        ("f.svg", "<svg"),
        ("f.tikz", "% A figure"),
    ] {
        for _ in 0..2 {
            scratch.run(&format!("draw 0.AB|AB --out {name}")).expect(0);
        }
        assert!(
            std::fs::read(scratch.path(name))
                .unwrap()
                .starts_with(start.as_bytes())
        );
    }
    scratch.write("paper.tex", "my paper");
    scratch.write("mine.dot", "digraph mine {}");
    for words in [
        "draw 0 --out f.png",
        "count 2 --graphviz g.svg",
        "draw 0 --out paper.tex",
        "count 2 --graphviz mine.dot",
    ] {
        scratch.run(words).expect(2);
    }
    assert!(!scratch.path("f.png").exists() && !scratch.path("g.svg").exists());
    assert_eq!(scratch.read("paper.tex"), "my paper");
}

#[test]
fn play_serves_beyond_loopback_only_when_told_to() {
    Scratch::new()
        .run("play --listen 0.0.0.0:0")
        .expect(2)
        .says("--insecure");
}
