//! Flags, variables, and the files that flags name.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Finished, REMOTE, Scratch};

#[test]
fn a_flag_beats_a_variable_that_names_another_place() {
    let scratch = Scratch::new();
    scratch.json("solve 1..2 --db stopped");
    let _coordinator = scratch.coordinator("--solve 1..3 --threads 1");
    scratch.await_status(|status| status["frontier"] == 3);
    let (url, nowhere) = (scratch.read("address"), "no such place");
    let typed_url = format!("--coordinator {url}");
    for (variable, value, flags, frontier) in [
        ("SPROUTS_COORDINATOR", url.trim(), "--db stopped", 2),
        ("SPROUTS_ADDRESS_FILE", "address", "--db stopped", 2),
        ("SPROUTS_COORDINATOR", nowhere, REMOTE, 3),
        ("SPROUTS_ADDRESS_FILE", nowhere, &typed_url, 3),
        ("SPROUTS_DB", "stopped", REMOTE, 3),
        ("SPROUTS_COORDINATOR", url.trim(), "", 3),
    ] {
        let output = scratch
            .command(&format!("status --json {flags}"))
            .env(variable, value)
            .output();
        let status = Finished::from(output.unwrap()).expect(0).json();
        assert_eq!(status[0]["frontier"], frontier, "{variable} {flags}");
    }
    let mut worker = scratch.command(&format!("worker {REMOTE} --threads 1 --time-limit 0s"));
    Finished::from(worker.env("SPROUTS_COORDINATOR", nowhere).output().unwrap()).expect(0);
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let scratch = Scratch::new();
    scratch.write("thesis", "years of work");
    for command in [
        "train 3 --out thesis",
        "coordinator --listen 127.0.0.1:0 --time-limit 0s --address-file thesis",
        &format!("costs {}/results --svg thesis", env!("CARGO_MANIFEST_DIR")),
    ] {
        scratch.run(command).expect(2).says("thesis exists");
        assert_eq!(scratch.read("thesis"), "years of work");
    }
}

#[test]
fn an_output_replaces_its_own_kind_behind_a_link_and_keeps_it_private() {
    let scratch = Scratch::new();
    scratch.write("real", "http://127.0.0.1:1\n");
    fs::set_permissions(scratch.path("real"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("real", scratch.path("address")).unwrap();
    let _coordinator = scratch.coordinator("");
    assert_ne!(scratch.read("real"), "http://127.0.0.1:1\n");
    assert!(scratch.path("address").is_symlink());
    assert_eq!(
        fs::metadata(scratch.path("real"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn a_plot_is_replaced_by_a_plot_and_is_never_given_another_extension() {
    let scratch = Scratch::new();
    let costs = format!("costs {}/results --svg", env!("CARGO_MANIFEST_DIR"));
    for _ in 0..2 {
        scratch.run(&format!("{costs} plot.svg")).expect(0);
    }
    scratch
        .run(&format!("{costs} plot.pdf"))
        .expect(2)
        .says(".svg");
    assert!(!scratch.path("plot.pdf").exists());
}
