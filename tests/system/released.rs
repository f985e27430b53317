//! What version 0.1.0 stored opens whole.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, assert_published, list};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/system/data/released");

fn released() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&format!("{FIXTURES}/."), ".");
    scratch
}

fn sorted_columns(rows: &[Value], columns: &[&str]) -> Vec<String> {
    let question = [
        "rules",
        "misere",
        "max_degree",
        "n",
        "outcome",
        "nimber",
        "verified",
    ];
    let cells = |row: &Value| {
        json!(Vec::from_iter(
            question.iter().chain(columns).map(|name| &row[name])
        ))
    };
    let mut rows: Vec<_> = rows.iter().map(|row| cells(row).to_string()).collect();
    rows.sort();
    rows
}

fn table(scratch: &Scratch, folder: &str) -> Vec<String> {
    let rows: Vec<Value> =
        serde_json::from_str(&scratch.read(&format!("{folder}/outcomes.json"))).unwrap();
    sorted_columns(&rows, &["work"])
}

fn assert_has_the_proofs(scratch: &Scratch, db: &str) {
    scratch.json(&format!("export --db {db} --out again"));
    scratch.run("verify again").expect(0);
    assert_eq!(table(scratch, "again"), table(scratch, "export"));
}

/// It has every target, answer, cost, nimber and proof, and its unfinished work goes on.
fn assert_whole(scratch: &Scratch, db: &str) {
    let then: Value = serde_json::from_str(&scratch.read("status.json")).unwrap();
    let now = &scratch.json(&format!("status --db {db}"))[0];
    let targets = |status| sorted_columns(list(status, "targets"), &["state", "work"]);
    assert_eq!(targets(now), targets(&then));
    for field in ["frontier", "nimbers", "work"] {
        assert_eq!(now[field], then[field], "{field}");
    }
    assert_has_the_proofs(scratch, db);

    scratch
        .coordinator(&format!("--db {db} --threads 1 --exit-when-done"))
        .finish()
        .expect(0);
    let now = &scratch.json(&format!("status --db {db}"))[0];
    let resumed = list(now, "targets").iter().find(|target| target["n"] == 15);
    assert_published(&[resumed.unwrap().clone()]);
    assert_published(&scratch.json(&format!("solve 9 --db {db}")));
}

#[test]
fn a_database_with_an_unfinished_target_opens_whole() {
    assert_whole(&released(), "database");
}

#[test]
fn a_backup_is_restored_whole() {
    let scratch = released();
    scratch.run("restore --from backup").expect(0);
    assert_whole(&scratch, "db");
}

#[test]
fn a_backup_that_lacks_a_part_is_refused() {
    for (name, kept) in [
        ("000074.sst", 0),
        ("000090.sst", 900),
        ("MANIFEST-000092", 200),
    ] {
        let scratch = released();
        let file = scratch.path("backup").join(name);
        fs::write(&file, &fs::read(&file).unwrap()[..kept]).unwrap();
        scratch
            .run("restore --from backup")
            .expect(1)
            .says("damaged");
        assert!(!scratch.path("db").exists());
    }
}

#[test]
fn a_coordinator_goes_on_from_a_checkpoint_with_or_without_its_database() {
    for db in ["database", "elsewhere"] {
        let scratch = released();
        let words = format!("--db {db} --checkpoint-dir checkpoints --time-limit 0s");
        scratch.coordinator(&words).finish().expect(3);
        scratch
            .run("restore --from checkpoints")
            .expect(0)
            .says("checkpoint-000002");
        // The database went a little further after its checkpoint.
        match db {
            "database" => assert_whole(&scratch, "db"),
            _ => assert_has_the_proofs(&scratch, "db"),
        }
    }
}

#[test]
fn a_certificate_of_each_rule_set_is_verified() {
    let scratch = released();
    let files = Vec::from_iter(fs::read_dir(scratch.path("export/certificates")).unwrap());
    assert_eq!(files.len(), 17);
    for file in files {
        let name = file.unwrap().file_name();
        scratch
            .run(&format!("verify export/certificates/{}", name.display()))
            .expect(0);
    }
}

#[test]
fn an_export_is_verified_and_keeps_its_rows_in_a_merge() {
    let scratch = released();
    scratch.run("verify export").expect(0).says("17 rows");
    let before = table(&scratch, "export");
    scratch.json("solve 7");
    assert_eq!(scratch.json("export --merge --out export")[0]["rows"], 18);
    scratch.run("verify export").expect(0);
    let after = table(&scratch, "export");
    assert!(before.iter().all(|row| after.contains(row)), "{after:?}");
}

#[test]
fn a_model_orders_a_search_and_can_be_tuned() {
    let scratch = released();
    scratch.write(
        "model",
        zstd::decode_all(&fs::read(scratch.path("model.zst")).unwrap()[..]).unwrap(),
    );
    assert_published(&scratch.json("solve 1..8 --model model"));
    scratch.json("train 1..4 --base model --out tuned");
}
