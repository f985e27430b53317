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
fn an_export_of_starts_adds_no_other_position_and_keeps_the_folders() {
    let scratch = Scratch::new();
    scratch.json("solve --position 0*2.AB|0.AB --db other");
    scratch.json("export --out tables --db other");
    scratch.json("solve 3 --position 0*4.A|0.A");
    scratch.json("export --out tables --starts-only");
    assert_eq!(scratch.json("verify tables")[0]["rows"], 2);
    let table = scratch.read("tables/outcomes.csv");
    assert!(table.contains(",3,,win,") && table.contains("0*2.AB|0.AB"));
    assert_eq!(scratch.json("export --out tables")[0]["rows"], 3);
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
fn a_folder_keeps_its_nimbers_compressed_once_it_is_asked_to() {
    let scratch = Scratch::new();
    scratch.json("solve 6");
    scratch.json("export --out tables");
    let nimbers = scratch.read("tables/nimbers.spr");
    let (land, _) = nimbers.lines().nth(1).unwrap().split_once(' ').unwrap();
    for (n, flags) in [(7, "--compress"), (8, ""), (9, "--max-size 1B")] {
        scratch.json(&format!("solve {n}"));
        let exported = scratch.json(&format!("export --out tables {flags}"));
        assert!(!scratch.path("tables/nimbers.spr").exists());
        let packed = std::fs::read(scratch.path("tables/nimbers.spr.zst")).unwrap();
        assert!(packed.starts_with(&[0x28, 0xb5, 0x2f, 0xfd]));
        let report = scratch.json("verify tables --allow-missing");
        assert_eq!(report[0]["nimbers"], exported[0]["nimbers"]);
        let found = scratch.json(&format!("lookup {land} --from tables"));
        assert_eq!(found[0]["verified"], true);
    }
}

#[test]
fn an_export_within_a_size_keeps_the_smallest_proofs_and_marks_the_rest() {
    let scratch = Scratch::new();
    scratch.json("solve 1..3,9");
    scratch.json("solve 7 --misere");
    let exported = scratch
        .json("export --out tables --max-size 300B")
        .remove(0);
    assert_eq!(
        (&exported["rows"], &exported["left_out"]),
        (&5.into(), &2.into())
    );

    scratch.run("verify tables").expect(1);
    let report = scratch.json("verify tables --allow-missing").remove(0);
    assert_eq!(report["missing"].as_array().unwrap().len(), 2);
    assert_eq!(report["unchecked_nimbers"], 0);
    let table = scratch.read("tables/outcomes.csv");
    assert_eq!(table.matches(",false,sphere\n").count(), 2, "{table}");
    let note = scratch.read("tables/left-out.md");
    assert!(
        note.contains("sprouts solve 9\nsprouts solve 7 --misere\n"),
        "{note}"
    );

    let added = |file| scratch.json(&format!("import tables/{file} --db new"))[0]["added"].as_u64();
    assert!(added("nimbers.spr") < Some(20) && added("left-out.spr.zst") > Some(30));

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
    scratch.json("export --db first --out tables --max-size 500B --merge");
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
    assert!(note.contains("sprouts solve 9 --nimber\n"), "{note}");
    let imported = scratch.json("import tables/left-out.spr.zst --db new");
    assert!(imported[0]["added"].as_u64() > Some(30));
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
    let cost = |n| {
        row(n)
            .split(',')
            .skip(10)
            .take(3)
            .collect::<Vec<_>>()
            .join(",")
    };
    scratch.json("solve 4,12 --db first");
    scratch.json("export --db first --out tables");
    let first = cost(12);
    scratch.json("import tables/nimbers.spr");
    scratch.json("solve 12,13");
    scratch.json("solve 4 --nimber");

    scratch.json("export --out tables --extend");
    assert_eq!(cost(12), first);
    assert!(row(4).contains(",win,1,"), "{}", row(4));
    assert!(row(13).contains(",loss,"), "{}", row(13));
    scratch.json("verify tables");

    scratch.json("export --out tables --merge");
    assert_ne!(cost(12), first);
}

#[test]
fn a_row_that_was_left_out_gets_its_proof_and_keeps_its_cost() {
    let scratch = Scratch::new();
    let row =
        || serde_json::from_str::<Value>(&scratch.read("tables/outcomes.json")).unwrap()[0].take();
    scratch.json("solve 12 --db first");
    scratch.json("export --db first --out tables --max-size 1B");
    let before = row();
    scratch.json("import tables/left-out.spr.zst");
    scratch.json("solve 12");
    assert_eq!(scratch.json("export --out tables")[0]["left_out"], 0);
    assert_eq!(row()["work"], before["work"]);
    assert_eq!(scratch.json("verify tables")[0]["verdict"], "verified");
}

#[test]
fn the_rows_of_a_rule_set_share_one_certificate_and_each_can_be_taken_out_of_it() {
    let scratch = Scratch::new();
    scratch.json("solve 1..11");
    scratch.json("solve 1..7 --rules sprouts99 --misere");
    scratch.json("export --out tables");
    assert_eq!(
        fs::read_dir(scratch.path("tables/certificates"))
            .unwrap()
            .count(),
        2
    );
    let facts = |words| scratch.json(words)[0]["facts"].as_u64().unwrap();
    assert!(facts("verify tables --n 3") * 10 < facts("verify tables --n 11"));

    scratch.json("verify tables --n 3 --rules sprouts99 --misere --extract three.cert");
    let three = scratch.read("three.cert");
    assert!(
        three.starts_with("sprouts-certificate 2\nrules sprouts99 misere\n")
            && three.ends_with("claim 0*3 not 0\nend\n"),
        "{three}"
    );
    assert_eq!(scratch.json("verify three.cert")[0]["outcome"], "win");

    scratch.json("solve 8 --rules sprouts99 --misere");
    assert_eq!(scratch.json("export --out tables")[0]["unchanged"], 11);
    assert_eq!(scratch.json("verify tables")[0]["rows"], 19);
}

#[test]
fn proofs_whose_parts_do_not_mix_are_kept_apart() {
    let scratch = Scratch::new();
    scratch.json("solve 1 --misere --db first");
    scratch.json("export --db first --out tables");
    // The solver replaces `22` by the heap. With this part first, its lemmas no longer fit.
    let other = "sprouts-certificate 2\nrules sprouts misere\npart 22 22 0\nlost AB|AB\nclaim 0 not 0\nend\n";
    let name = "tables/certificates/sprouts-misere.cert.zst";
    let digest = || {
        format!(
            "{:x}",
            Sha256::digest(fs::read(scratch.path(name)).unwrap())
        )
    };
    let old = digest();
    scratch.write(name, zstd::encode_all(other.as_bytes(), 1).unwrap());
    let mut manifest = scratch
        .read("tables/manifest.json")
        .replace(&old, &digest());
    for table in ["tables/outcomes.csv", "tables/outcomes.json"] {
        let before = scratch.read(table);
        let after = before.replace(&old, &digest());
        let [from, to] = [&before, &after].map(|text| format!("{:x}", Sha256::digest(text)));
        manifest = manifest.replace(&from, &to);
        scratch.write(table, after);
    }
    scratch.write("tables/manifest.json", manifest);

    scratch.json("solve 6..7 --misere");
    scratch.json("export --out tables");
    assert_eq!(scratch.json("verify tables")[0]["rows"], 3);
    assert_eq!(
        fs::read_dir(scratch.path("tables/certificates"))
            .unwrap()
            .count(),
        2
    );
}

#[test]
fn the_version_and_the_manifest_name_the_commit() {
    let scratch = Scratch::new();
    scratch.json("solve 1");
    scratch.json("export --out tables");
    let manifest: Value = serde_json::from_str(&scratch.read("tables/manifest.json")).unwrap();
    let commit = format!("(commit {})", manifest["commit"].as_str().unwrap());
    scratch.run("--version").expect(0).says(&commit);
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
    scratch.json("solve 1..3 --surface torus");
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
