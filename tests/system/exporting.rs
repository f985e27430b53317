//! `export`, and `verify` on what it writes.

use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::Scratch;

#[test]
fn an_export_holds_only_what_is_verified_and_passes_the_checker() {
    let scratch = Scratch::new();
    scratch.json("solve 1..6 --position 0*2.AB|0.AB");
    scratch.json("solve 3 --nimber");
    scratch.json("solve 1..2 --rules sprouts99 --max-degree 2");
    scratch.json("solve 7 --no-verify");
    scratch.json("eval 0*4.A|0.A");
    assert_eq!(scratch.json("export --out tables")[0]["rows"], 9);
    scratch.run("verify tables").expect(0);

    let table = scratch.read("tables/outcomes.csv");
    assert!(
        table.contains("sprouts,false,3,,win,1,true,") && !table.contains("sprouts,false,7,"),
        "{table}"
    );
    scratch.write(
        "tables/outcomes.csv",
        table.replace("false,4,,win", "false,4,,loss"),
    );
    scratch.run("verify tables").expect(1);
}

#[test]
fn a_second_export_keeps_the_rows_of_the_first_and_leaves_other_files_alone() {
    let scratch = Scratch::new();
    scratch.json("solve 1..3");
    scratch.json("export --out tables");
    fs::create_dir(scratch.path("tables/.partial-export-notes")).unwrap();
    let others = ["README.md", "certificates/a", ".partial-export-notes/a"];
    for name in others {
        scratch.write(&format!("tables/{name}"), "mine");
    }
    scratch.json("solve 2,4 --db other");
    scratch.json("export --out tables --db other");
    assert_eq!(scratch.json("verify tables")[0]["rows"], 4);
    for name in others {
        assert_eq!(scratch.read(&format!("tables/{name}")), "mine");
    }
}

#[test]
fn a_file_that_no_export_wrote_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.json("solve 1");
    scratch.json("export --out model");
    let manifest: Value = serde_json::from_str(&scratch.read("model/manifest.json")).unwrap();
    let names = manifest["files"].as_object().unwrap().keys();
    for (index, name) in names.chain([&"manifest.json".into()]).enumerate() {
        fs::create_dir_all(scratch.path(&format!("{index}/certificates"))).unwrap();
        let path = format!("{index}/{name}");
        scratch.write(&path, "{}");
        let refused = scratch.run(&format!("export --out {index}"));
        refused.expect(2).says(&path);
        assert_eq!(scratch.read(&path), "{}");
        let entries = fs::read_dir(scratch.path(&index.to_string())).unwrap();
        assert!(entries.count() <= 2, "{name}");
    }
}

#[test]
fn a_table_that_was_edited_is_not_overwritten() {
    let scratch = Scratch::new();
    scratch.json("solve 1");
    scratch.json("export --out tables");
    let edited = scratch.read("tables/outcomes.md") + "My notes.\n";
    scratch.write("tables/outcomes.md", &edited);
    let refused = scratch.run("export --out tables");
    refused.expect(2).says("outcomes.md has changed");
    assert_eq!(scratch.read("tables/outcomes.md"), edited);
}

#[test]
fn an_export_that_died_while_moving_its_files_is_finished_by_the_next() {
    let scratch = Scratch::new();
    scratch.json("solve 1");
    scratch.json("export --out tables");
    scratch.json("solve 2");
    scratch.json("export --out new");
    let rename = |from, to| fs::rename(scratch.path(from), scratch.path(to)).unwrap();
    rename("new/outcomes.csv", "tables/outcomes.csv");
    scratch.write("new/made-by-sprouts-export", "");
    rename("new", "tables/.finished-export");

    scratch.json("solve 3 --db other");
    scratch.json("export --out tables --db other");
    assert_eq!(scratch.json("verify tables")[0]["rows"], 3);
    assert!(!scratch.path("tables/.finished-export").exists());
}

#[test]
fn an_export_stops_at_its_time_limit_and_leaves_the_folder_as_it_was() {
    let scratch = Scratch::new();
    scratch.json("solve 1");
    scratch.json("export --out tables --threads 1 --memory 256MiB");
    let before = scratch.read("tables/manifest.json");
    scratch.json("solve 9");
    scratch
        .run("export --out tables --time-limit 1ns")
        .expect(3);
    assert_eq!(scratch.read("tables/manifest.json"), before);
    assert_eq!(fs::read_dir(scratch.path("tables")).unwrap().count(), 6);
}

#[test]
fn a_position_that_looks_like_a_number_stays_text_in_the_csv() {
    let scratch = Scratch::new();
    scratch.json("solve --position 22 --position 0.12");
    scratch.json("export --out tables");
    let table = scratch.read("tables/outcomes.csv");
    assert!(
        table.contains(",22!,") && table.contains(",0.12!,"),
        "{table}"
    );
    scratch.run("verify tables").expect(0);
}

#[test]
fn an_export_within_a_size_keeps_the_smallest_certificates_and_marks_the_rest() {
    let scratch = Scratch::new();
    scratch.json("solve 1..3,9");
    scratch.json("solve 7 --misere");
    let exported = scratch.json("export --out tables --max-size 1kB").remove(0);
    assert_eq!(
        (&exported["rows"], &exported["left_out"]),
        (&5.into(), &2.into())
    );

    scratch.run("verify tables").expect(1);
    let report = scratch.json("verify tables --allow-missing").remove(0);
    assert_eq!(report["missing"].as_array().unwrap().len(), 2);
    assert_eq!(report["unchecked_nimbers"], 0);
    let table = scratch.read("tables/outcomes.csv");
    assert_eq!(table.matches(",false\n").count(), 2, "{table}");
    let note = scratch.read("tables/left-out.md");
    assert!(note.contains("verified: 5 rows"), "{note}");
    assert!(
        note.contains("sprouts solve 9\nsprouts solve 7 --misere\n"),
        "{note}"
    );

    let added = |file| scratch.json(&format!("import tables/{file} --db new"))[0]["added"].as_u64();
    assert!(added("nimbers.spr") < Some(20) && added("left-out.spr.zst") > Some(50));

    scratch.json("export --out tables");
    scratch.run("verify tables").expect(0);
    assert!(!scratch.path("tables/left-out.md").exists());
    assert!(!scratch.path("tables/left-out.spr.zst").exists());
}

#[test]
fn a_merged_export_keeps_the_rows_of_another_database() {
    let scratch = Scratch::new();
    scratch.json("solve 2,4,9 --nimber --db first");
    scratch.json("solve 2 --misere --db first");
    scratch.json("export --db first --out tables --max-size 2kB --merge");
    scratch.json("solve 1..4");
    let exported = scratch.json("export --out tables --merge").remove(0);
    assert_eq!(
        (&exported["rows"], &exported["left_out"]),
        (&6.into(), &1.into())
    );

    let report = scratch.json("verify tables --allow-missing").remove(0);
    assert_eq!(report["missing"][0]["n"], 9);
    assert_eq!(report["unchecked_nimbers"], 0);
    let table = scratch.read("tables/outcomes.csv");
    assert!(table.contains("sprouts,false,4,,win,1,"), "{table}");
    let note = scratch.read("tables/left-out.md");
    assert!(note.contains("verified: 4 rows"), "{note}");
    assert!(note.contains("verified: 5 rows"), "{note}");
    let imported = scratch.json("import tables/left-out.spr.zst --db new");
    assert!(imported[0]["added"].as_u64() > Some(50));
}

#[test]
fn an_extended_export_keeps_the_first_cost_of_a_start_that_was_proved_again() {
    let scratch = Scratch::new();
    let row = |n: u32| {
        let table = scratch.read("tables/outcomes.csv");
        let start = format!("sprouts,false,{n},");
        let found = table.lines().find(|line| line.starts_with(&start));
        found.expect("a row").to_owned()
    };
    scratch.json("solve 4,12 --db first");
    scratch.json("export --db first --out tables");
    let first = row(12);
    scratch.json("import tables/nimbers.spr");
    scratch.json("solve 12,13");
    scratch.json("solve 4 --nimber");

    scratch.json("export --out tables --extend");
    assert_eq!(row(12), first);
    assert!(row(4).contains(",win,1,"), "{}", row(4));
    assert!(row(13).contains(",loss,"), "{}", row(13));
    scratch.json("verify tables");

    scratch.json("export --out tables --merge");
    assert_ne!(row(12), first);
}

#[test]
fn a_folder_that_is_wrong_is_not_merged() {
    let scratch = Scratch::new();
    scratch.json("solve 1,3 --db first");
    scratch.json("export --db first --out tables");
    scratch.json("solve 1");
    let table = scratch.read("tables/outcomes.json");
    let manifest = scratch.read("tables/manifest.json");
    let digest = |text: &str| format!("{:x}", Sha256::digest(text));
    for (text, code, cause) in [
        (table.replace("loss", "win"), 2, "disagree about"),
        (table.replace("win", "loss"), 1, "not what the row says"),
        (table[..40].to_owned(), 2, "outcomes.json"),
    ] {
        scratch.write("tables/outcomes.json", &text);
        let relisted = manifest.replace(&digest(&table), &digest(&text));
        scratch.write("tables/manifest.json", relisted);
        scratch.run("export --out tables").expect(code).says(cause);
        assert_eq!(scratch.read("tables/outcomes.json"), text);
    }
}

#[test]
fn costs_are_extrapolated_from_an_export_and_plotted() {
    let scratch = Scratch::new();
    scratch.json("solve 1..15");
    scratch.json("export --out tables");
    let forecast = scratch
        .json("costs tables --target 21 --svg plot.svg")
        .remove(0);
    assert_eq!(forecast["based_on"].as_array().unwrap().last().unwrap(), 15);
    assert!(forecast["growth"]["least"].as_f64().unwrap() >= 1.0);
    assert!(
        scratch
            .read("plot.svg")
            .contains("every n to 21, estimated")
    );
    scratch
        .run("costs tables --target 8")
        .expect(2)
        .says("needs two smaller n");
    scratch.run("costs nowhere").expect(2).says("cannot read");
}
