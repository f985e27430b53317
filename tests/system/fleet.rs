//! A coordinator and workers as separate processes.

use serde_json::{Value, json};

use crate::support::{REMOTE, Scratch, assert_published, list};

fn all_have_found_nimbers(status: &Value, workers: usize) -> bool {
    list(status, "workers")
        .iter()
        .filter(|worker| worker["facts"] != 0)
        .count()
        == workers
}

#[test]
fn three_workers_share_one_n_and_killing_them_or_the_coordinator_changes_nothing() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--model none");
    let mut workers: Vec<_> = (0..3)
        .map(|_| scratch.worker("--name twin --exit-when-idle 10m"))
        .collect();
    scratch.await_status(|status| list(status, "workers").len() == 3);
    // This one cannot end before each worker has had a share of it.
    scratch.json(&format!("target add 63 {REMOTE}"));
    let before = scratch.await_status(|status| all_have_found_nimbers(status, 3));
    // The workers stand still, so that the kills come before the answer however fast they are.
    workers.iter().for_each(|worker| worker.signal("STOP"));
    scratch.json(&format!("target add 17 {REMOTE}"));
    scratch.json(&format!("target cancel 63 {REMOTE}"));

    drop(workers.pop());
    scratch.await_status(|status| list(status, "workers").len() == 2);
    drop(coordinator);
    let coordinator = scratch.coordinator("--model none --exit-when-done --export tables");
    assert!(scratch.status()["nimbers"].as_u64() >= before["nimbers"].as_u64());
    workers.iter().for_each(|worker| worker.signal("CONT"));

    coordinator.finish().expect(0);
    scratch.run("verify tables").expect(0);
    let status = &scratch.json("status")[0];
    let solved = list(status, "targets")
        .iter()
        .find(|target| target["n"] == 17);
    assert_published(&[solved.unwrap().clone()]);
    assert_eq!(status["epoch"], 0);
}

#[test]
fn a_proof_is_certified_after_every_worker_that_found_it_is_gone() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--model none");
    let finders = [scratch.worker(""), scratch.worker("")];
    assert_eq!(
        scratch.json(&format!("solve 13 --no-verify {REMOTE}"))[0]["verified"],
        false
    );
    drop(finders);
    let _newcomer = scratch.worker("--memory 64MiB");
    assert_published(&scratch.json(&format!("solve 13 {REMOTE}")));
    scratch.json(&format!("export --out tables {REMOTE}"));
    scratch.run("verify tables").expect(0);
}

#[test]
fn a_frozen_worker_loses_its_leases_and_works_again_when_it_thaws() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--lease-timeout 3s");
    let frozen = scratch.worker("--name frozen");
    scratch.await_status(|status| list(status, "workers").len() == 1);
    frozen.signal("STOP");
    scratch.json(&format!("target add 1..8 {REMOTE}"));
    let other = scratch.worker("");
    scratch.await_status(|status| status["frontier"] == 8 && list(status, "workers").len() == 1);
    drop(other);
    frozen.signal("CONT");
    assert_published(&scratch.json(&format!("solve 9 {REMOTE}")));
}

#[test]
fn a_worker_hands_its_work_back_after_one_signal_or_two() {
    // A worker with no job drains at once, so it stands still until both signals are waiting. They
    // differ, since two of a kind would arrive as one.
    for signals in [&["TERM"][..], &["STOP", "TERM", "INT", "CONT"]] {
        let scratch = Scratch::new();
        let _coordinator = scratch.coordinator("--solve 63");
        let worker = scratch.worker("");
        scratch.await_status(|status| all_have_found_nimbers(status, 1));
        signals.iter().for_each(|name| worker.signal(name));
        let finished = worker.finish().expect(0);
        finished.says("draining").says("handed back");
        let status = scratch.await_status(|status| list(status, "workers").is_empty());
        assert_eq!(
            (&status["targets"][0]["active"], &status["alarms"]),
            (&json!(true), &json!([]))
        );
    }
}

#[test]
fn limits_on_time_and_on_idleness_free_the_machine() {
    let scratch = Scratch::new();
    scratch.worker("--exit-when-idle 200ms").finish().expect(0);
    let coordinator = scratch.coordinator("--solve 63 --time-limit 1s");
    scratch.worker("--time-limit 300ms").finish().expect(0);
    coordinator.finish().expect(3);
}

#[test]
fn one_coordinator_serves_several_rule_sets_and_an_open_range_keeps_going() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--solve 1..");
    let _worker = scratch.worker("");
    scratch.await_status(|status| status["frontier"].as_u64() > Some(13));
    scratch.json(&format!("target first 2 --rules brussels {REMOTE}"));
    let brussels = |target: &&Value| target["rules"] == "brussels" && target["verified"] == true;
    let status = scratch.await_status(|status| {
        list(status, "targets")
            .iter()
            .any(|target| brussels(&target))
    });
    assert_eq!(
        list(&status, "targets").iter().find(brussels).unwrap()["outcome"],
        "loss"
    );
}

#[test]
fn a_target_has_a_range_for_its_time_left_only_while_it_is_worked_on() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--solve 63");
    let range = |status: &Value| status["targets"][0]["seconds_left"].clone();
    assert!(range(&scratch.status()).is_null());
    let _worker = scratch.worker("");
    let left = range(&scratch.await_status(|status| !range(status).is_null()));
    assert!(Some(0.0) < left[0].as_f64() && left[0].as_f64() < left[1].as_f64());
    scratch
        .run(&format!("status {REMOTE}"))
        .expect(0)
        .says(" left");
    scratch.json(&format!("target cancel 63 {REMOTE}"));
    assert!(range(&scratch.status()).is_null());
}

#[test]
fn thirty_two_workers_solve_and_check_one_start_together() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--model none");
    let _workers: Vec<_> = (0..32).map(|_| scratch.worker("--memory 64MiB")).collect();
    scratch.await_status(|status| list(status, "workers").len() == 32);
    assert_published(&scratch.json(&format!("solve 13 {REMOTE}")));
    scratch.json(&format!("export --out tables {REMOTE}"));
    scratch.run("verify tables").expect(0);
    let status = scratch.status();
    let worked = list(&status, "workers").iter().filter(|it| it["work"] != 0);
    assert!(worked.count() > 8, "{status:#}");
    assert_eq!(
        (&status["epoch"], &status["alarms"]),
        (&json!(0), &json!([]))
    );
}

#[test]
fn a_coordinator_with_targets_and_no_workers_says_so() {
    let scratch = Scratch::new();
    scratch
        .coordinator("--solve 9")
        .await_log("targets but no workers");
}

#[test]
fn cpu_seconds_leave_out_the_time_that_a_worker_stands_still() {
    let scratch = Scratch::new();
    let (_coordinator, worker) = (scratch.coordinator("--solve 63"), scratch.worker(""));
    let cpu = |status: &Value| status["cpu_seconds"].as_f64().unwrap();
    scratch.await_status(|status| cpu(status) > 0.0);
    worker.signal("STOP");
    std::thread::sleep(std::time::Duration::from_secs(2));
    let before = scratch.status();
    let continued = std::time::Instant::now();
    worker.signal("CONT");
    let after = scratch.await_status(|status| status["work"] != before["work"]);
    assert!(cpu(&after) - cpu(&before) < continued.elapsed().as_secs_f64() + 1.0);
}
