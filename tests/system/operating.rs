//! Looking after a running coordinator.

use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::support::{REMOTE, Scratch, assert_published, list};

fn queue(scratch: &Scratch) -> Vec<u64> {
    let status = scratch.status();
    list(&status, "targets")
        .iter()
        .filter(|target| target["active"] == true)
        .map(|target| target["n"].as_u64().unwrap())
        .collect()
}

#[test]
fn targets_are_added_reordered_and_cancelled_and_the_queue_survives_a_kill() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--solve 40,41");
    for change in ["add 42..43", "first 43,41", "cancel 40"] {
        scratch.json(&format!("target {change} {REMOTE}"));
    }
    assert_eq!(queue(&scratch), [43, 41, 42]);
    drop(coordinator);
    let _coordinator = scratch.coordinator("");
    assert_eq!(queue(&scratch), [43, 41, 42]);
}

#[test]
fn an_open_range_that_is_asked_for_again_skips_only_what_was_cancelled_while_it_ran() {
    let scratch = Scratch::new();
    let coordinator = scratch.coordinator("--solve 40..");
    scratch.json(&format!("target cancel 41 {REMOTE}"));
    drop(coordinator);
    let _coordinator = scratch.coordinator("--solve 40..");
    assert_eq!(queue(&scratch)[..2], [40, 42]);
    scratch.json(&format!("target cancel 40.. {REMOTE}"));
    assert!(queue(&scratch).is_empty());
    scratch.json(&format!("target add 40.. {REMOTE}"));
    assert_eq!(queue(&scratch)[..3], [40, 41, 42]);
}

#[test]
fn a_blocked_worker_exits_and_is_kept_out_until_it_is_let_in() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("");
    let worker = scratch.worker("--name flaky");
    scratch.await_status(|status| list(status, "workers").len() == 1);
    scratch.run(&format!("block flakey {REMOTE}")).expect(2);
    scratch.run(&format!("block flaky {REMOTE}")).expect(0);
    worker.finish().expect(1).says("is blocked");
    scratch
        .worker("--name flaky")
        .finish()
        .expect(1)
        .says("is blocked");
    scratch
        .run(&format!("block flaky --undo {REMOTE}"))
        .expect(0);
    let _worker = scratch.worker("--name flaky");
    assert_published(&scratch.json(&format!("solve 3 {REMOTE}")));
}

#[test]
fn a_live_backup_is_restored_but_never_over_a_database() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator("--solve 1..7 --threads 1");
    scratch.await_status(|status| status["frontier"] == 7);
    scratch
        .run(&format!("backup --out copy {REMOTE}"))
        .expect(0);
    scratch
        .run(&format!("backup --out copy {REMOTE}"))
        .expect(1)
        .says("already exists");
    scratch.run("restore --from copy --db again").expect(0);
    assert_eq!(scratch.json("export --db again --out tables")[0]["rows"], 7);
    scratch
        .run("restore --from copy --db again")
        .expect(1)
        .says("already holds a database");
}

#[test]
fn a_coordinator_that_moves_between_machines_goes_on_from_the_newest_checkpoint() {
    let scratch = Scratch::new();
    for (node, spots) in [("a", "1..3"), ("b", "4..5"), ("a", "6")] {
        let words = format!(
            "--db {node} --solve {spots} --threads 1 --checkpoint-dir shared --exit-when-done"
        );
        scratch.coordinator(&words).finish().expect(0);
    }
    assert_eq!(scratch.json("status --db a")[0]["frontier"], 6);
    assert_eq!(
        std::fs::read_dir(scratch.path("shared")).unwrap().count(),
        2
    );
}

#[test]
fn logs_are_json_lines_and_metrics_and_health_are_served() {
    let scratch = Scratch::new();
    let coordinator =
        scratch.coordinator("--solve 1..2 --threads 1 --metrics 127.0.0.1:0 --log-format json");
    scratch.await_status(|status| status["frontier"] == 2);
    let lines: Vec<Value> = coordinator
        .log()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let url = &lines
        .iter()
        .find(|line| line["message"] == json!("serving metrics"))
        .unwrap()["url"];
    let get = |path| {
        let mut stream =
            std::net::TcpStream::connect(url.as_str().unwrap().split('/').nth(2).unwrap()).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    assert!(get("/healthz").contains("200 OK"));
    assert!(
        get("/metrics").contains("sprouts_frontier{rules=\"sprouts normal\"} 2"),
        "{}",
        get("/metrics")
    );
}
