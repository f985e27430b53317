//! Databases that are damaged, absent, in use, or on a full disk.

use std::fs;
use std::path::PathBuf;

use crate::support::{Finished, Scratch, assert_published};

fn log(scratch: &Scratch) -> (PathBuf, Vec<u8>) {
    let mut files = scratch.files("db").into_iter();
    files
        .find(|(path, _)| path.extension().is_some_and(|end| end == "log"))
        .unwrap()
}

fn assert_refused_and_untouched(scratch: &Scratch, words: &str) {
    let before = scratch.files("db");
    scratch.run("solve 4").expect(1).says(words);
    assert!(scratch.files("db") == before, "the database was changed");
}

fn solved() -> Scratch {
    let scratch = Scratch::new();
    scratch.json("solve 1..6");
    scratch
}

#[test]
fn a_database_in_use_can_be_solved_from_but_not_written() {
    let scratch = Scratch::new();
    scratch.json("solve 11 --threads 1");
    let _coordinator = scratch.coordinator("");
    let stored = scratch.json("solve 11 --time-limit 0s --model none");
    assert_eq!(stored[0]["verified"], true);
    for words in ["solve 4", "eval 0*4.2"] {
        scratch
            .run(words)
            .expect(0)
            .says("verified")
            .says("stores nothing");
    }
    scratch
        .run("solve 63 --time-limit 50ms")
        .expect(3)
        .says("is not kept");
    scratch.write("values", "0*2 0");
    scratch
        .run("import values")
        .expect(1)
        .says("in use by another process");
}

#[test]
fn a_newer_database_is_refused_and_untouched() {
    let scratch = solved();
    scratch.write("db/SPROUTS", "sprouts-database 99\n");
    assert_refused_and_untouched(&scratch, "use a newer sprouts");
}

#[test]
fn a_database_that_lacks_a_file_is_refused_and_untouched() {
    let scratch = solved();
    fs::remove_file(scratch.path("db/CURRENT")).unwrap();
    assert_refused_and_untouched(&scratch, "damaged");
}

#[test]
fn a_database_with_a_damaged_log_is_refused_and_untouched() {
    // The first record's length, and its contents.
    for place in [5, 20] {
        let scratch = solved();
        let (file, mut bytes) = log(&scratch);
        bytes[place] ^= 0x7f;
        fs::write(file, bytes).unwrap();
        assert_refused_and_untouched(&scratch, "damaged");
    }
}

#[test]
fn a_database_with_a_torn_log_opens_without_the_torn_record() {
    let tears: [fn(&mut Vec<u8>); 4] = [
        |log| log.iter_mut().rev().take(8).for_each(|byte| *byte = 0),
        |log| log.iter_mut().rev().take(300).for_each(|byte| *byte = 0xa5),
        |log| log.truncate(log.len() - 3),
        |log| log.extend([0; 40_000]),
    ];
    for tear in tears {
        let scratch = Scratch::new();
        // One at a time, so that each is written before the next begins.
        let coordinator = scratch.coordinator("--threads 1");
        for n in 1..=6 {
            scratch.json(&format!("solve {n} {}", crate::support::REMOTE));
        }
        drop(coordinator);
        let (file, mut bytes) = log(&scratch);
        tear(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert!(scratch.json("status")[0]["frontier"].as_u64() >= Some(5));
        assert_published(&scratch.json("solve 1..7"));
        assert_eq!(scratch.json("export --out tables")[0]["rows"], 7);
    }
}

/// Runs a command for which no file can grow past this many blocks of 512 bytes.
fn with_room(scratch: &Scratch, blocks: u32, words: &str) -> Finished {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {words}");
    let mut shell = scratch.program("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_sprouts")])
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_full_disk_stops_the_work_but_loses_nothing_and_can_still_be_read() {
    let scratch = solved();
    for blocks in [0, 1, 40] {
        with_room(&scratch, blocks, "solve 1..20")
            .expect(1)
            .says("cannot be read or written");
        let status = with_room(&scratch, 0, "status --json").expect(0).json();
        assert!(status[0]["frontier"].as_u64() >= Some(6));
    }
    with_room(&scratch, 1, "backup --out copy").expect(1);
    assert!(!scratch.path("copy").exists());
    scratch.run("restore --from db --db roomier").expect(0);
    assert!(scratch.json("status --db roomier")[0]["frontier"].as_u64() >= Some(6));
    assert_published(&scratch.json("solve 1..12"));
}

#[test]
fn a_database_whose_making_met_a_full_disk_is_made_later() {
    let scratch = Scratch::new();
    for blocks in [0, 1] {
        with_room(&scratch, blocks, "solve 1..12").expect(1);
    }
    assert_published(&scratch.json("solve 1..12"));
}

#[test]
fn commands_that_search_nothing_never_make_a_database() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("empty")).unwrap();
    for command in [
        "status",
        "backup --out b",
        "export --out e",
        "block somebody",
        "train --out m",
    ] {
        for db in ["typo", "empty"] {
            scratch
                .run(&format!("{command} --db {db}"))
                .expect(2)
                .says("no database at");
        }
    }
    scratch
        .run("restore --from typo")
        .expect(2)
        .says("no backup at");
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 1);
    assert!(scratch.files("empty").is_empty());
}

#[test]
fn a_folder_of_other_files_is_refused_and_untouched() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("db")).unwrap();
    scratch.write("db/thesis.tex", "years of work");
    assert_refused_and_untouched(&scratch, "not a sprouts database");
}
