//! `export`, and `verify` on what it writes.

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
fn a_second_export_replaces_the_first_and_leaves_other_files_alone() {
    let scratch = Scratch::new();
    scratch.json("solve 1..3");
    scratch.json("export --out tables");
    scratch.write("tables/README.md", "mine");
    scratch.json("solve 2 --db other");
    scratch.json("export --out tables --db other");
    scratch.run("verify tables").expect(0);
    assert_eq!(
        std::fs::read_dir(scratch.path("tables/certificates"))
            .unwrap()
            .count(),
        1
    );
    assert_eq!(
        std::fs::read_dir(scratch.path("tables")).unwrap().count(),
        7
    );
    assert_eq!(scratch.read("tables/README.md"), "mine");
}

#[test]
fn an_export_within_a_size_keeps_the_smallest_certificates_and_marks_the_rest() {
    let scratch = Scratch::new();
    scratch.json("solve 1..3,9");
    scratch.json("solve 7 --misere");
    scratch.json("export --out tables");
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
    for (text, code, cause) in [
        (table.replace("loss", "win"), 2, "disagree about"),
        (table.replace("win", "loss"), 1, "not what the row says"),
        (table.replace("\"n\": 3", "\"n\": 4"), 2, "normal-004"),
        (table[..40].to_owned(), 2, "outcomes.json"),
    ] {
        scratch.write("tables/outcomes.json", &text);
        scratch
            .run("export --out tables --merge")
            .expect(code)
            .says(cause);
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
