//! Files and positions as they reach each command. The readers have tests of their own.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Finished, Scratch};

fn column(rows: &[Value], field: &str) -> Value {
    rows.iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_value_after_a_position_is_never_read_as_a_land() {
    let scratch = Scratch::new();
    scratch.write("list", "0.0.0.}] 1\n0.0.AB/AB%0\n");
    let rows = scratch.json("eval --file list");
    assert_eq!(column(&rows, "nimber"), json!([1, 2]));
    assert_eq!(column(&rows, "input"), json!(["0.0.0.}]", "0.0.AB/AB%0"]));
    for words in ["eval", "solve --position", "same 0", "draw"] {
        let output = scratch.command(words).arg("0.0.0.}] 1").output().unwrap();
        Finished::from(output).expect(2).says("a number follows");
    }
}

#[test]
fn a_bad_line_is_named_and_the_others_are_answered() {
    let scratch = Scratch::new();
    scratch.write(
        "table",
        "\u{feff}Mine\r\nposition;nimber\r\n0*3;1.0\r\n0.A;0\r\n\"0*2\";0\r\n;\r\n",
    );
    let ended = scratch
        .run("eval --file table --json")
        .expect(2)
        .says("table, line 4");
    assert_eq!(column(&ended.json(), "position"), json!(["0*3", "0*2"]));
    let ended = scratch.run("import table --check").expect(2);
    ended.says("table, line 4").says("2 lines: 2 proved");
    scratch
        .run("bench --file table")
        .expect(2)
        .says("table, line 4");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_annotated() {
    let scratch = Scratch::new();
    scratch.write(
        "games",
        "3+ (Robot #2 - Ann (club)) 1(4)2 I\n3+ 1(4\n6+ 1(7)1[2,\n4-6] 2(8)2\n",
    );
    let ended = scratch.run("replay --file games --json").expect(2);
    let games = ended.says("games, line 2: column 7").json();
    assert_eq!(column(&games, "spots"), json!([3, 6]));
    assert_eq!(games[1]["moves"][1]["move"], "2(8)2");
}

#[test]
fn import_reads_a_pipe_and_glops_losing_positions() {
    let scratch = Scratch::new();
    let mut import = scratch.command("import - --json");
    let mut child = import
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let file = b"[WinLoss:Losing_Position]\n0*13.}]!\n0*2+0\n";
    child.stdin.take().unwrap().write_all(file).unwrap();
    let report = Finished::from(child.wait_with_output().unwrap())
        .expect(0)
        .json();
    assert_eq!([&report[0]["lines"], &report[0]["added"]], [2, 1]);
}

#[test]
fn what_is_past_the_checkers_limits_is_refused_in_a_line() {
    let scratch = Scratch::new();
    let wide = vec!["2"; 765].join(".");
    for words in ["eval", "solve --position"] {
        let ended = scratch
            .run(&format!("{words} {wide}"))
            .expect(2)
            .says("checker's limit");
        assert_eq!(ended.stderr.lines().count(), 1);
    }
    assert!(!scratch.path("db").exists());
    scratch.write("values", format!("position,nimber\n0*8,200\n{wide},0\n"));
    scratch
        .run("eval --file values")
        .expect(2)
        .says("line 3: the position is past");
    let ended = scratch.run("import values").expect(2);
    ended
        .says("line 2: nimber \"200\" is past")
        .says("line 3: the position is past");
}
