//! The `sprouts-verify` program: exit codes, JSON and shards.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Export, TWO_FRAGMENTS, compressed, sample, trimmed};

/// Runs the program in a folder, and returns its exit code and its JSON.
fn verify(folder: &Path, args: &str) -> (i32, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprouts-verify"));
    let output = command
        .current_dir(folder)
        .args(args.split(' '))
        .arg("--json")
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap_or_default(),
    )
}

/// What the program prints without `--json`.
fn words(folder: &Path, args: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sprouts-verify"));
    let output = command
        .current_dir(folder)
        .args(args.split(' '))
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[track_caller]
fn assert_verdict(folder: &Path, args: &str, code: i32, verdict: &str, start: &str) {
    let (found, report) = verify(folder, args);
    assert_eq!(
        (found, report["verdict"].as_str()),
        (code, Some(verdict)),
        "{report}"
    );
    assert_eq!(report["verified"], verdict == "verified");
    let said = words(folder, args);
    assert!(
        said.starts_with(start) && said.contains("verified") == (verdict == "verified"),
        "{said}"
    );
}

#[test]
fn a_wrong_proof_is_told_from_one_that_could_not_be_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, proof) = (folder.path(), trimmed(TWO_FRAGMENTS));
    let packed = compressed(&proof);
    let many_claims: String = (0..70_000)
        .map(|n| format!("claim 2Z({n})|Z({n}) not 0\n"))
        .collect();
    for (bytes, code, verdict, start) in [
        (
            proof.clone().into_bytes(),
            0,
            "verified",
            "verified: sprouts normal, 0+22 is 1",
        ),
        (
            proof.replace("22 1", "22 0").into(),
            1,
            "rejected",
            "rejected: proof: line",
        ),
        (
            proof.replace("certificate 2", "certificate 3").into(),
            1,
            "unreadable",
            "cannot check",
        ),
        (
            packed[..packed.len() - 2].to_vec(),
            1,
            "unreadable",
            "cannot check",
        ),
        (
            "Dear reader".into(),
            1,
            "unreadable",
            "cannot check: proof: this is not a certificate",
        ),
        (
            proof.replace("end", &(many_claims + "end")).into(),
            1,
            "unreadable",
            "cannot check: proof: out of memory",
        ),
    ] {
        fs::write(folder.join("proof"), bytes).unwrap();
        assert_verdict(folder, "proof --memory 64MiB", code, verdict, start);
    }
    assert_verdict(
        folder,
        "proof --time-limit 1ns",
        3,
        "incomplete",
        "incomplete: stopped",
    );
    assert_verdict(folder, "absent", 2, "unreadable", "cannot check");
}

#[test]
fn a_folder_with_proofs_missing_or_with_no_rows_is_not_called_verified() {
    let folder = Export::new().write();
    let folder = folder.path();
    for (name, start) in Export::CERTIFICATES
        .into_iter()
        .zip(["incomplete: 1 of 2", "incomplete: no row"])
    {
        fs::remove_file(folder.join(name)).unwrap();
        assert_verdict(folder, ".", 1, "unreadable", "cannot check");
        assert_verdict(folder, ". --allow-missing", 0, "incomplete", start);
    }
    let mut empty = Export::new();
    empty.csv.truncate(empty.csv.find('\n').unwrap());
    (empty.json, empty.markdown, empty.nimbers) =
        ("[]".into(), "".into(), "[Positions+Nimber]".into());
    assert_verdict(
        empty.write().path(),
        ".",
        0,
        "incomplete",
        "incomplete: the tables have no rows",
    );
}

#[test]
fn one_row_is_checked_with_just_what_it_rests_on() {
    let mut export = Export::new();
    export.certificates[0] = trimmed(&export.certificates[0]).replace("end", "nimber 0*63 7\nend");
    export.certificates[1] = trimmed(TWO_FRAGMENTS)
        .replace("nimber 0 0", "nimber 0 3")
        .replace("is 1", "is 2");
    for table in [&mut export.csv, &mut export.json, &mut export.markdown] {
        *table = table
            .replace("win,1", "win,2")
            .replace("\"nimber\":1", "\"nimber\":2")
            .replace("win | 1", "win | 2");
    }
    let folder = export.write();
    let folder = folder.path();
    assert_verdict(folder, ".", 1, "rejected", "rejected");
    assert_verdict(
        folder,
        ". --n 6",
        0,
        "verified",
        "verified: sprouts normal, 0*6 is 0",
    );
    assert_verdict(folder, ". --position 22+0", 1, "rejected", "rejected");
    assert_verdict(
        folder,
        ". --n 6 --misere",
        1,
        "unreadable",
        "cannot check: .: it has no row",
    );

    assert_eq!(verify(folder, ". --n 6 --extract six.zst").0, 0);
    assert_verdict(
        folder,
        "six.zst",
        0,
        "verified",
        "verified: sprouts normal, 0*6 is 0",
    );
    assert_verdict(
        folder,
        ". --n 6 --extract outcomes.csv",
        2,
        "unreadable",
        "cannot check",
    );
    assert!(
        fs::read_to_string(folder.join("outcomes.csv"))
            .unwrap()
            .starts_with("rules,")
    );
}

#[test]
fn every_fact_of_format_2_falls_to_one_shard_and_a_receipt_covers_one_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let run_shards =
        || ["1/2", "2/2"].map(|shard| verify(folder, &format!("proof --shard {shard}")).0);
    let padding = "claim 22 is 1\n".repeat(1500);
    let proof = trimmed(&sample("sprouts-normal-6")).replace("end", &(padding + "end"));
    for (text, codes) in [
        (proof.replace("0*6 0", "0*6 0\nnimber 0*7 5"), [1, 0]),
        (proof.replace("end", "claim 22 is 0\nend"), [0, 1]),
        (proof.clone(), [0, 0]),
    ] {
        fs::write(folder.join("proof"), text).unwrap();
        assert_eq!(run_shards(), codes);
    }
    assert_verdict(
        folder,
        "proof --confirm-shards 2",
        0,
        "incomplete",
        "passed on trust",
    );
    fs::write(folder.join("proof"), proof.replace("0*6 ", "0*7 ")).unwrap();
    assert_verdict(
        folder,
        "proof --confirm-shards 2",
        1,
        "unreadable",
        "cannot check: proof: no shard has passed",
    );
}

#[test]
fn the_exit_code_tells_a_pass_from_a_rejection_and_from_bad_usage() {
    let folder = Export::new().write();
    let folder = folder.path();
    let (code, report) = verify(folder, Export::CERTIFICATES[0]);
    assert_eq!(
        (code, &report["outcome"], &report["verified"]),
        (0, &"loss".into(), &true.into())
    );
    assert_eq!(verify(folder, ".").1["rows"], 2);

    let (code, report) = verify(folder, "outcomes.csv");
    assert_eq!((code, &report["verified"]), (1, &false.into()));
    for bad_usage in ["absent", ". --shard 0/2", ". --shard 3/2", ". --threads 0"] {
        assert_eq!(verify(folder, bad_usage).0, 2, "{bad_usage}");
    }
}

#[test]
fn shards_verify_nothing_until_all_are_confirmed() {
    let folder = Export::new().write();
    let folder = folder.path();
    let (code, report) = verify(folder, ". --shard 1/2");
    assert_eq!((code, &report["verified"]), (0, &false.into()));
    let (code, report) = verify(folder, ". --confirm-shards 2");
    assert!(
        code == 1
            && report["error"]
                .to_string()
                .contains("shard 2/2 has not passed")
    );

    assert_eq!(verify(folder, ". --shard 2/2").0, 0);
    let (code, report) = verify(folder, ". --confirm-shards 2");
    assert_eq!(
        (code, &report["verified"], &report["children"]),
        (0, &false.into(), &0.into())
    );
    assert_eq!(report["verdict"], "incomplete");
    let checker = format!("sprouts-verify {}", sprouts_verify::VERSION);
    assert_eq!(report["receipts"]["checkers"][0], checker);
    let said = words(folder, ". --confirm-shards 2");
    assert!(
        said.starts_with("passed on trust: 2 rows")
            && said.contains("rests on the receipts")
            && !said.contains("verified"),
        "{said}"
    );
}

#[test]
fn a_false_fragment_fails_its_shard_and_old_receipts_do_not_cover_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let run_shards =
        || ["1/2", "2/2"].map(|shard| verify(folder, &format!("proof --shard {shard}")).0);
    fs::write(folder.join("proof"), TWO_FRAGMENTS).unwrap();
    assert_eq!(run_shards(), [0, 0]);

    fs::write(
        folder.join("proof"),
        TWO_FRAGMENTS.replace("nimber 0 0", "nimber 0 0\nnimber 0*63 1"),
    )
    .unwrap();
    assert_eq!(run_shards(), [0, 1]);
    let (code, report) = verify(folder, "proof --confirm-shards 2");
    assert!(code == 1 && report["error"].to_string().contains("no shard has passed"));
}
