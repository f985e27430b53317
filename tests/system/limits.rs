//! Each command that can run long is given work that it cannot finish, and must stop.

use std::process::Stdio;

use crate::support::{Finished, Scratch};

/// A land whose first region has 24 different boundaries, and so millions of moves.
fn wide_land() -> String {
    let letters = || ('A'..='X').map(String::from);
    let others: Vec<_> = letters().map(|letter| format!("1{letter}")).collect();
    format!(
        "{}|{}",
        letters().collect::<Vec<_>>().join("."),
        others.join("|")
    )
}

#[test]
fn walks_obey_the_limits_and_their_variables() {
    let (scratch, wide) = (Scratch::new(), wide_land());
    let same = format!("same {wide} 2.{wide} --json");
    for words in ["count 255", "count 255 --graphviz -", &same] {
        let output = scratch
            .command(words)
            .env("SPROUTS_TIME_LIMIT", "50ms")
            .output();
        Finished::from(output.unwrap())
            .expect(3)
            .says("raise --time-limit");
    }
    let output = scratch
        .command(&same)
        .env("SPROUTS_MEMORY", "1MiB")
        .output();
    let rows = Finished::from(output.unwrap())
        .expect(3)
        .says("raise --memory")
        .json();
    assert!(rows[0]["same_tree"].is_null());
}

#[test]
fn drawing_obeys_the_time_limit_and_leaves_no_file() {
    let scratch = Scratch::new();
    let loops: String = (1..=100).map(|n| format!(" {n}({}){n}", n + 100)).collect();
    scratch
        .run(&format!("draw 100+{loops} --time-limit 1ms --out big.svg"))
        .expect(3);
    assert!(!scratch.path("big.svg").exists());
}

#[test]
fn a_pipe_that_never_ends_does_not_outlast_the_time_limit() {
    let scratch = Scratch::new();
    for words in [
        "eval --file -",
        "import -",
        "import - --check",
        "replay --file -",
        "draw --file -",
    ] {
        let mut command = scratch.command(&format!("{words} --time-limit 100ms"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let _open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{words}");
    }
}

#[test]
fn a_long_file_is_not_read_past_the_time_limit() {
    let scratch = Scratch::new();
    scratch.write("long", "22,1\n".repeat(100_000));
    let ended = scratch.run("eval --file long --time-limit 0s").expect(3);
    assert!(ended.says("was not read from line").stdout.lines().count() <= 4096);
    scratch.run("import long --time-limit 0s").expect(3);
}
