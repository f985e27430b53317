//! `import`.

use serde_json::json;

use crate::support::{Scratch, assert_published};

/// The lines of a `.spr` file that proves n = 10.
fn true_lines() -> Vec<String> {
    let scratch = Scratch::new();
    scratch.json("solve 10 --nimber --threads 1 --model none");
    scratch.json("export --out tables");
    scratch
        .read("tables/nimbers.spr")
        .lines()
        .map(String::from)
        .collect()
}

fn falsify(line: &str) -> String {
    let (position, nimber) = line.rsplit_once(' ').unwrap();
    format!("{position} {}", nimber.parse::<u8>().unwrap() ^ 1)
}

#[test]
fn imported_claims_make_a_search_cheaper() {
    let work = |lines: &[String]| {
        let scratch = Scratch::new();
        scratch.write("values.spr", lines.join("\n"));
        scratch.json("import values.spr");
        assert_eq!(
            scratch.json("solve 10 --no-verify --threads 1 --model none")[0]["outcome"],
            "win"
        );
        scratch.json("status")[0]["work"].as_u64().unwrap()
    };
    let lines = true_lines();
    assert!(work(&lines[..lines.len() - 1]) * 2 < work(&lines[..1]));
}

#[test]
fn a_false_line_changes_no_answer_and_check_names_it() {
    let lines = true_lines();
    for index in [lines.len() - 1, lines.len() - 2, lines.len() / 2, 3] {
        let (scratch, mut lines) = (Scratch::new(), lines.clone());
        lines[index] = falsify(&lines[index]);
        scratch.write("values.spr", lines.join("\n"));
        scratch.json("import values.spr");
        assert_published(&scratch.json("solve 10 --nimber"));
        let checked = scratch
            .run("import values.spr --check --json")
            .expect(1)
            .json();
        assert_eq!(checked[0]["false_lines"], json!([index + 1]));
    }
}

#[test]
fn a_false_root_is_traced_to_its_file() {
    let scratch = Scratch::new();
    scratch.write("wrong.spr", "[Positions+Nimber]\n0*8 1\n");
    scratch.json("import wrong.spr");
    assert_published(&scratch.json("solve 8"));
    let status = &scratch.json("status")[0];
    assert_eq!(
        (&status["epoch"], &status["blocked"]),
        (&json!(1), &json!(["import:wrong.spr"]))
    );
}

#[test]
fn a_bad_line_is_named_and_nothing_is_imported() {
    let scratch = Scratch::new();
    scratch.write("values.spr", "[Positions+Nimber]\n0*8 0\n0.A 1\n");
    scratch.run("import values.spr").expect(2).says("line 3");
    scratch.run("status").expect(2).says("no database");
}
