//! Carrying an unfinished run to another database in a progress file.

use serde_json::Value;

use crate::support::{REMOTE, Scratch, assert_published, list};

fn work(status: &Value) -> u64 {
    status["work"].as_u64().unwrap()
}

#[test]
fn a_claimed_start_is_proved_elsewhere_without_being_searched_again() {
    let (here, there) = (Scratch::new(), Scratch::new());
    here.json("solve 17 --no-verify --threads 1 --model none");
    here.run("snapshot --out run.progress").expect(0);
    std::fs::copy(here.path("run.progress"), there.path("run.progress")).unwrap();
    let solved = there.json("resume run.progress run.progress --threads 1 --model none");
    assert_published(&solved);
    assert_eq!(
        (solved.len(), &solved[0]["verified"]),
        (1, &Value::Bool(true))
    );
    here.json("solve 17 --threads 1 --model none");
    assert!(work(&there.json("status")[0]) < work(&here.json("status")[0]) * 3 / 4);
    there
        .run("snapshot --out again.progress")
        .expect(2)
        .says("no target is unfinished");
}

#[test]
fn a_target_takes_its_cost_along_and_is_charged_for_it_once() {
    let (here, there) = (Scratch::new(), Scratch::new());
    let costs = |scratch: &Scratch| {
        let target = &scratch.json("status")[0]["targets"][0];
        (work(target), target["cpu_seconds"].as_f64().unwrap())
    };
    here.json("solve 12 --no-verify --threads 1 --model none");
    here.run("snapshot --out run.progress").expect(0);
    std::fs::copy(here.path("run.progress"), there.path("run.progress")).unwrap();
    (0..2).for_each(|_| _ = there.run("resume run.progress --no-wait").expect(0));
    there.json("resume run.progress run.progress --threads 1 --model none");
    let (before, after) = (costs(&here), costs(&there));
    let proving = work(&there.json("status")[0]);
    assert!(proving < before.0, "else the next check could not fail");
    assert!((before.0 + 1..=before.0 + proving).contains(&after.0));
    assert!(after.1 >= before.1, "{before:?} {after:?}");

    let lines = "start 12 outcome\nspent 1000000000000 1000000000000\nend\n";
    there.write(
        "late.progress",
        format!("sprouts-progress 1\nrules sprouts normal\n{lines}"),
    );
    there.json("resume late.progress");
    assert_eq!(costs(&there), after);
}

#[test]
fn a_running_fleet_gives_a_snapshot_of_the_size_asked_for_with_its_open_top() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    let (_coordinator, _worker) = (scratch.coordinator("--solve 63,69"), scratch.worker(""));
    scratch.run(&format!("target cancel 69 {REMOTE}")).expect(0);
    scratch.await_status(|status| work(status) > 100_000);
    let take = format!("snapshot --out run.progress --max-size 3kB {REMOTE}");
    (0..2).for_each(|_| _ = scratch.run(&take).expect(0));
    let bytes = std::fs::read(scratch.path("run.progress")).unwrap();
    assert!((2900..=3000).contains(&bytes.len()), "{}", bytes.len());
    let text = String::from_utf8(zstd::decode_all(&bytes[..]).unwrap()).unwrap();
    assert!(
        text.contains("\nstart 63 outcome\n") && text.contains("\nopen 0*63 0 "),
        "{text}"
    );
    assert!(!text.contains("start 69"), "{text}");

    // Unpacked, and saved again with other line ends, it reads the same.
    elsewhere.write("run.txt", text.replace('\n', "\r\n"));
    let _coordinator = elsewhere.coordinator("");
    elsewhere
        .run(&format!("resume run.txt --no-wait {REMOTE}"))
        .expect(0);
    assert_eq!(list(&elsewhere.status(), "targets")[0]["n"], 63);
    elsewhere
        .run(&format!("status {REMOTE}"))
        .expect(0)
        .says("targets but no workers");
}

/// The lines of a progress file about lands with a nimber.
fn nimbers_in(scratch: &Scratch, file: &str) -> Vec<String> {
    let bytes = std::fs::read(scratch.path(file)).unwrap();
    let text = String::from_utf8(zstd::decode_all(&bytes[..]).unwrap()).unwrap();
    let lines = text.lines().filter(|line| line.starts_with("is "));
    lines.map(String::from).collect()
}

fn resume_with(scratch: &Scratch, play: &str, lines: &str) {
    let head = format!("sprouts-progress 1\nrules sprouts {play}\nstart 63 outcome\n");
    scratch.write("old.progress", format!("{head}{lines}end\n"));
    scratch.run("resume old.progress --no-wait").expect(0);
}

/// A snapshot with room for only a part of the `crowd` keeps the line `dear`.
fn assert_not_crowded_out(play: &str, dear: &str, crowd: impl Iterator<Item = String>) {
    let scratch = Scratch::new();
    let lines = format!("{}{dear}\n", String::from_iter(crowd));
    resume_with(&scratch, play, &lines);
    let take = "snapshot --out run.progress --max-size 300B";
    scratch.run(take).expect(0);
    let kept = nimbers_in(&scratch, "run.progress");
    assert!(kept.contains(&dear.into()), "{kept:?}");
    assert!((2..400).contains(&kept.len()));
}

#[test]
fn cheap_nimbers_of_large_lands_do_not_crowd_out_a_dear_one_of_a_small_land() {
    let cheap = (0..400).map(|at| format!("is 0*{}.A|0*{}.A 0 7\n", 40 + at / 20, 10 + at % 20));
    assert_not_crowded_out("normal", "is 0*10.12 4 16", cheap);
}

#[test]
fn misere_wins_do_not_crowd_out_the_losses_that_they_follow_from() {
    let wins = (0..400).map(|at| format!("is 0*{}.A|0*{}.A 1 14\n", 30 + at / 20, 10 + at % 20));
    assert_not_crowded_out("misere", "is 0*19 0 13", wins);
}

#[test]
fn a_snapshot_leaves_out_the_lands_of_a_file_of_nimbers_however_they_are_spelt() {
    let scratch = Scratch::new();
    resume_with(&scratch, "normal", "is 0*10.12 4 16\nis 0*11.12 4 16\n");
    scratch.write("known.spr", "[Positions+Nimber]\n21.0*9.0 4\n");
    let take = "snapshot --out run.progress --without known.spr";
    scratch.run(take).expect(0);
    let kept = nimbers_in(&scratch, "run.progress");
    let has = |land: &str| kept.contains(&format!("is {land} 4 16"));
    assert!(has("0*11.12") && !has("0*10.12"), "{kept:?}");
    scratch.write("known.spr", "[Positions+Nimber]\n0*11.12\n");
    scratch.run(take).expect(2).says("known.spr: line 2");
    assert_eq!(nimbers_in(&scratch, "run.progress"), kept);
}

#[test]
fn a_cancelled_target_stays_behind_when_the_database_is_stopped() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--solve 63,69");
    scratch.run(&format!("target cancel 69 {REMOTE}")).expect(0);
    drop(coordinator);
    scratch.run("snapshot --out run.progress").expect(0);
    let bytes = std::fs::read(scratch.path("run.progress")).unwrap();
    let text = String::from_utf8(zstd::decode_all(&bytes[..]).unwrap()).unwrap();
    let starts: Vec<_> = text.lines().filter(|it| it.starts_with("start")).collect();
    assert_eq!(starts, ["start 63 outcome"]);
}

#[test]
fn a_claimed_or_stopped_target_can_be_cancelled_and_a_verified_one_is_left_alone() {
    let scratch = Scratch::new();
    scratch.json("solve 5");
    scratch.json("solve 9 --no-verify");
    resume_with(&scratch, "normal", "");
    let _coordinator = scratch.coordinator("");
    let cancel = format!("target cancel 5,9,63 {REMOTE}");
    let cancelled = scratch.json(&cancel);
    let starts: Vec<_> = cancelled.iter().map(|target| &target["n"]).collect();
    assert_eq!(starts, [9, 63]);
    assert_eq!(cancelled[0]["outcome"], "win");
    scratch.run(&cancel).expect(0).says("none of those");
    scratch
        .run(&format!("snapshot --out run.progress {REMOTE}"))
        .expect(2)
        .says("no target is unfinished");
}

#[test]
fn the_time_left_allows_for_the_work_that_a_progress_file_brings() {
    let scratch = Scratch::new();
    let lines = "start 63 outcome\nopen 0*63 0 1000000000000 1e9 1e9\nend\n";
    let text = format!("sprouts-progress 1\nrules sprouts normal\n{lines}");
    scratch.write("old.progress", text);
    scratch.run("resume old.progress --no-wait").expect(0);
    let _coordinator = scratch.coordinator("--solve 63 --threads 1");
    let least = |status: &Value| status["targets"][0]["seconds_left"][0].as_f64();
    scratch.await_status(|status| least(status).is_some_and(|seconds| seconds > 3600.0));
}

#[test]
fn a_false_line_in_a_progress_file_never_becomes_a_result() {
    let scratch = Scratch::new();
    let text = "sprouts-progress 1\nrules sprouts normal\nstart 8 outcome\nnot 0*8 0 20\nend\n";
    scratch.write("false.progress", text);
    assert_published(&scratch.json("resume false.progress"));
    assert_eq!(scratch.json("status")[0]["epoch"], 1);
}

#[test]
fn a_file_that_is_no_whole_progress_file_is_refused_with_the_cause_and_left_alone() {
    let scratch = Scratch::new();
    let head = "sprouts-progress 1\nrules sprouts normal\n";
    for (text, cause) in [
        ("my notes\n".to_owned(), "not a progress file"),
        ("sprouts-progress 2\n".to_owned(), "format 2"),
        (format!("{head}start 9 outcome\n"), "cut short"),
        (format!("{head}is 0.A 1 9\nend\n"), "line 3"),
        (format!("{head}end\n{head}end\n"), "line 4"),
    ] {
        scratch.write("mine.progress", &text);
        scratch.run("resume mine.progress").expect(2).says(cause);
        scratch
            .run("snapshot --out mine.progress")
            .expect(2)
            .says("not a progress file");
        assert_eq!(scratch.read("mine.progress"), text);
    }
}
