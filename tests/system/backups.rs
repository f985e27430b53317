//! Backups and checkpoints.

use std::fs;
use std::path::PathBuf;

use crate::support::{Finished, Scratch};

/// Runs a coordinator to its end, with checkpoints in `shared`.
fn coordinate(scratch: &Scratch, db: &str, spots: &str) -> Finished {
    scratch.run(&format!(
        "coordinator --listen 127.0.0.1:0 --db {db} --solve {spots} --threads 1 --checkpoint-dir shared --exit-when-done"
    ))
}

fn frontier(scratch: &Scratch, db: &str) -> u64 {
    scratch.json(&format!("status --db {db}"))[0]["frontier"]
        .as_u64()
        .unwrap()
}

/// The largest file of rows in a folder.
fn rows_in(scratch: &Scratch, folder: &str) -> PathBuf {
    let files = scratch.files(folder).into_iter();
    let of_rows = files.filter(|(path, _)| {
        path.extension()
            .is_some_and(|end| end == "sst" || end == "log")
    });
    of_rows.max_by_key(|(_, bytes)| bytes.len()).unwrap().0
}

fn flip_a_bit(file: PathBuf) {
    let mut bytes = fs::read(&file).unwrap();
    bytes[100] ^= 1;
    fs::write(file, bytes).unwrap();
}

#[test]
fn a_backup_leaves_its_neighbours_alone() {
    let scratch = Scratch::new();
    scratch.json("solve 1..5");
    fs::create_dir_all(scratch.path("copies/b.tmp")).unwrap();
    scratch.write("copies/b.tmp/thesis.tex", "years of work");
    scratch.run("backup --out copies/b").expect(0);
    assert_eq!(scratch.read("copies/b.tmp/thesis.tex"), "years of work");
    assert_eq!(fs::read_dir(scratch.path("copies")).unwrap().count(), 2);
    scratch
        .run("solve 3 --db copies/b")
        .expect(2)
        .says("is a backup");
    scratch.run("restore --from copies/b --db again").expect(0);
    assert_eq!(frontier(&scratch, "again"), 5);
}

#[test]
fn a_damaged_backup_is_not_restored() {
    for damage in [flip_a_bit, |file| fs::remove_file(file).unwrap()] {
        let scratch = Scratch::new();
        scratch.json("solve 1..5");
        scratch.run("backup --out copy").expect(0);
        damage(rows_in(&scratch, "copy"));
        scratch
            .run("restore --from copy --db again")
            .expect(1)
            .says("copy is damaged");
        assert!(!scratch.path("again").exists());
    }
}

#[test]
fn a_damaged_database_is_not_backed_up() {
    let scratch = Scratch::new();
    scratch.json("solve 1..8");
    scratch.json("solve 1");
    flip_a_bit(rows_in(&scratch, "db"));
    scratch.run("backup --out copy").expect(1).says("damaged");
    assert!(!scratch.path("copy").exists());
}

#[test]
fn a_restore_that_was_cut_short_is_no_database_and_can_be_run_again() {
    let scratch = Scratch::new();
    scratch.json("solve 1..5 --db old");
    scratch.run("backup --db old --out copy").expect(0);
    scratch.json("solve 1..2");
    scratch.write("db/RESTORING", "");
    scratch.run("solve 3").expect(1).says("cut short");
    scratch.run("restore --from copy").expect(0);
    assert_eq!(frontier(&scratch, "db"), 5);
}

#[test]
fn the_newest_whole_checkpoint_is_used_and_named() {
    let scratch = Scratch::new();
    coordinate(&scratch, "a", "1..3").expect(0);
    coordinate(&scratch, "a", "4..5").expect(0);
    fs::remove_file(rows_in(&scratch, "shared/checkpoint-000002")).unwrap();
    let restored = scratch.run("restore --from shared --db b").expect(0);
    restored
        .says("checkpoint-000002 is damaged")
        .says("restored shared/checkpoint-000001");
    assert_eq!(frontier(&scratch, "b"), 3);

    coordinate(&scratch, "c", "4")
        .expect(0)
        .says("checkpoint-000002 is damaged");
    assert_eq!(frontier(&scratch, "c"), 4);
    assert!(
        scratch.path("shared/checkpoint-000001").exists(),
        "the whole one is the spare"
    );
}

#[test]
fn a_coordinator_does_not_start_afresh_when_no_checkpoint_is_whole() {
    let scratch = Scratch::new();
    coordinate(&scratch, "a", "1..3").expect(0);
    flip_a_bit(rows_in(&scratch, "shared"));
    let before = scratch.files("shared");
    coordinate(&scratch, "b", "1")
        .expect(1)
        .says("no checkpoint in shared is whole");
    assert!(scratch.files("shared") == before);
}

#[track_caller]
fn assert_refused_and_untouched(scratch: &Scratch, db: &str, why: &str) {
    let before = [scratch.files(db), scratch.files("shared")];
    coordinate(scratch, db, "1").expect(2).says(why);
    assert!([scratch.files(db), scratch.files("shared")] == before);
}

#[test]
fn the_checkpoints_of_another_database_are_refused() {
    let scratch = Scratch::new();
    coordinate(&scratch, "a", "1..3").expect(0);
    for (db, spots) in [("larger", "1..10"), ("smaller", "1")] {
        scratch.json(&format!("solve {spots} --db {db}"));
        assert_refused_and_untouched(&scratch, db, "another database");
    }
}

#[test]
fn a_database_is_no_folder_for_checkpoints() {
    let scratch = Scratch::new();
    scratch.json("solve 1..3 --db shared");
    scratch.json("solve 1");
    assert_refused_and_untouched(&scratch, "db", "is itself a database");
}

#[test]
fn a_database_that_went_further_than_a_later_checkpoint_is_kept() {
    let scratch = Scratch::new();
    coordinate(&scratch, "a", "1..2").expect(0);
    coordinate(&scratch, "b", "3").expect(0);
    scratch.json("solve 1..10 --db a");
    coordinate(&scratch, "a", "1").expect(0);
    scratch.run("restore --from shared --db newest").expect(0);
    assert_eq!(
        [frontier(&scratch, "a"), frontier(&scratch, "newest")],
        [10, 10]
    );
}

#[test]
fn two_copies_that_each_have_results_of_their_own_are_both_left_alone() {
    let scratch = Scratch::new();
    coordinate(&scratch, "a", "1..2").expect(0);
    coordinate(&scratch, "b", "7").expect(0);
    scratch.json("solve 8 --db a");
    assert_refused_and_untouched(&scratch, "a", "work that the other lacks");
}

#[test]
fn only_its_own_checkpoints_are_ever_deleted() {
    let scratch = Scratch::new();
    let theirs =
        ["partial", "partial.tmp", "checkpoint-1"].map(|name| format!("shared/{name}/notes"));
    for file in &theirs {
        fs::create_dir_all(scratch.path(file).parent().unwrap()).unwrap();
        scratch.write(file, "mine");
    }
    for spots in ["1", "2", "3"] {
        coordinate(&scratch, "a", spots).expect(0);
    }
    assert!(theirs.iter().all(|file| scratch.read(file) == "mine"));
    assert!(!scratch.path("shared/checkpoint-000001").exists());
}

#[test]
fn a_coordinator_whose_folder_another_has_taken_over_writes_nothing_there_and_fails() {
    let scratch = Scratch::new();
    let first = scratch.coordinator("--checkpoint-dir shared");
    coordinate(&scratch, "other", "1..3").expect(0);
    let before = scratch.files("shared");
    first.signal("TERM");
    first.finish().expect(2).says("another coordinator");
    assert!(scratch.files("shared") == before);
}

#[test]
fn the_last_checkpoint_holds_all_the_work() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--solve 63 --threads 1 --checkpoint-dir shared");
    scratch.await_status(|status| status["work"] != 0);
    coordinator.signal("TERM");
    coordinator.finish().expect(3);
    scratch.run("restore --from shared --db again").expect(0);
    assert_eq!(
        scratch.json("status --db again")[0]["work"],
        scratch.json("status")[0]["work"]
    );
}
