//! A coordinator obeys SIGTERM whatever it is doing.

use std::fs::{self, File};
use std::process::Command;

use crate::support::Scratch;

/// Stands for a file on storage that has stopped answering.
fn make_pipe(scratch: &Scratch, name: &str) {
    fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(scratch.path(name))
            .status()
            .unwrap()
            .success()
    );
}

/// Returns once the program is reading the pipe, which then keeps it waiting.
fn hold(scratch: &Scratch, name: &str) -> File {
    File::options()
        .write(true)
        .open(scratch.path(name))
        .unwrap()
}

#[test]
fn a_signal_during_an_export_brings_a_checkpoint_and_a_stop() {
    let scratch = Scratch::new();
    make_pipe(&scratch, "tables/manifest.json");
    let coordinator = scratch.coordinator(
        "--solve 1..5 --threads 1 --export tables --exit-when-done --checkpoint-dir shared",
    );
    let _held = hold(&scratch, "tables/manifest.json");
    coordinator.signal("TERM");
    coordinator.finish().expect(3).says("wrote a checkpoint");
    scratch.run("restore --from shared --db again").expect(0);
    assert_eq!(scratch.json("status --db again")[0]["frontier"], 5);
}

#[test]
fn a_signal_during_a_restore_stops_it() {
    let scratch = Scratch::new();
    make_pipe(&scratch, "shared/checkpoint-000001/SPROUTS");
    let coordinator = scratch.spawn("coordinator --listen 127.0.0.1:0 --checkpoint-dir shared");
    let _held = hold(&scratch, "shared/checkpoint-000001/SPROUTS");
    coordinator.signal("TERM");
    coordinator.finish().expect(3);
}
