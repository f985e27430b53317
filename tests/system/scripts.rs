//! The Slurm scripts, with stand-ins for Slurm and for the program. `tests/fleet/slurm` has real ones.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Finished, Scratch};

const SLURM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/slurm");

fn cluster() -> Scratch {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("bin")).unwrap();
    for (name, script) in [
        ("sbatch", "echo 7"),
        ("squeue", ""),
        ("scancel", "touch cancelled"),
        (
            "sprouts",
            r#"mkdir -p "$3"; echo "$3" >database; exit "$CODE""#,
        ),
    ] {
        let name = format!("bin/{name}");
        scratch.write(&name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(scratch.path(&name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    scratch
}

fn run(scratch: &Scratch, node: &str, code: i32, words: &str) -> Finished {
    let path = format!(
        "{}:{}",
        scratch.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut bash = scratch.program("bash");
    bash.args(["-c", &format!("\"$0\"/{words}"), SLURM])
        .envs([
            ("PATH", &*path),
            ("HOSTNAME", node),
            ("CODE", &code.to_string()),
        ])
        .env("SPROUTS_BIN", scratch.path("bin/sprouts"))
        .env("SPROUTS_SCRATCH", scratch.path("."));
    bash.output().unwrap().into()
}

/// Submits a run whose coordinator exits with `code`, and returns where its database was.
fn coordinate(scratch: &Scratch, node: &str, code: i32) -> String {
    run(
        scratch,
        node,
        code,
        r#"submit . 1 && bash "$0"/coordinator.sbatch"#,
    )
    .expect(code);
    scratch.read("database").trim().into()
}

#[test]
fn only_a_run_that_succeeded_is_finished_and_has_its_database_deleted() {
    let scratch = cluster();
    for (code, ending) in [
        (1, "failed"),
        (0, "finished"),
        (101, "failed"),
        (3, "stopped"),
        (2, "failed"),
    ] {
        let database = coordinate(&scratch, "a", code);
        for file in ["finished", "stopped", "failed"] {
            assert_eq!(scratch.path(file).exists(), file == ending, "{code} {file}");
        }
        assert_eq!(scratch.path(&database).exists(), code != 0);
        fs::remove_file(scratch.path("cancelled")).unwrap();
    }
}

#[test]
fn a_database_on_scratch_is_used_again_only_if_no_coordinator_ran_since() {
    let scratch = cluster();
    let [first, again, _, later] = ["a", "a", "b", "a"].map(|node| coordinate(&scratch, node, 3));
    assert_eq!(first, again);
    assert_ne!(first, later);
}

#[test]
fn submit_replaces_no_file_that_a_run_did_not_write() {
    for file in ["job.sh", "address", "finished"] {
        let scratch = cluster();
        scratch.write(file, "mine");
        run(&scratch, "a", 0, "submit . 1")
            .expect(2)
            .says("would be replaced");
        assert_eq!(scratch.read(file), "mine");
    }
}
