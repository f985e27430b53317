//! Exported folders. Each is tampered with first and has its digests worked out afterwards.

use std::fs;

use sprouts_verify::{Error, FolderReport, Options, check_folder};

use crate::support::{Export, TWO_FRAGMENTS, assert_rejected, assert_undecided, trimmed};

fn check_after(tamper: impl FnOnce(&mut Export)) -> Result<FolderReport, Error> {
    let mut export = Export::new();
    tamper(&mut export);
    check_folder(export.write().path(), &Options::default())
}

#[track_caller]
fn change(text: &mut String, old: &str, new: &str) {
    assert!(text.contains(old), "{old} is not in {text}");
    *text = text.replacen(old, new, 1);
}

/// Changes one cell of the first row, in all three tables.
fn change_first_row(export: &mut Export, column: &str, old: &str, new: &str) {
    let (header, rows) = export.csv.split_once('\n').unwrap();
    export.csv = format!("{header}\n{}", rows.replacen(old, new, 1));
    change(
        &mut export.markdown,
        &format!("| {old} |"),
        &format!("| {new} |"),
    );
    let mut json: serde_json::Value = serde_json::from_str(&export.json).unwrap();
    json[0][column] = new.into();
    export.json = json.to_string();
}

#[test]
fn a_true_export_passes() {
    let report = check_after(|_| {}).unwrap();
    assert_eq!(
        (report.rows.len(), report.missing.len(), report.nimbers),
        (2, 0, 2)
    );
}

#[test]
fn tables_that_agree_with_each_other_but_not_with_a_certificate_are_rejected() {
    for (column, old, new, reason) in [
        ("outcome", "loss", "win", "not what the row says"),
        ("nimber", "0", "1", "not what the row says"),
        ("n", "6", "63", "not what the row says"),
        ("misere", "false", "true", "for the rules `sprouts normal`"),
        (
            "rules",
            "sprouts",
            "brussels",
            "for the rules `sprouts normal`",
        ),
    ] {
        assert_rejected(
            check_after(|export| change_first_row(export, column, old, new)),
            reason,
        );
    }
}

#[test]
fn a_nimber_needs_a_certificate_of_the_nimber_and_not_just_of_the_win() {
    let result =
        check_after(|export| export.certificates[1] = TWO_FRAGMENTS.replace("is 1", "not 0"));
    assert_rejected(result, "not what the row says");
}

#[test]
fn one_table_that_differs_from_the_others_is_rejected() {
    assert_rejected(
        check_after(|e| change(&mut e.json, "loss", "win")),
        "outcomes.json",
    );
    assert_rejected(
        check_after(|e| change(&mut e.markdown, "loss", "win")),
        "outcomes.md",
    );
    assert_rejected(
        check_after(|e| e.markdown += "| sprouts | false | 63 | | win | 1 |\n"),
        "3 rows",
    );
}

#[test]
fn a_false_or_unproved_line_of_the_nimber_file_is_rejected() {
    assert_rejected(
        check_after(|e| change(&mut e.nimbers, "0*6 0", "0*6 1")),
        "another nimber",
    );
    assert_rejected(
        check_after(|e| e.nimbers += "0*63 1\n"),
        "line 4, `0*63 1`: no certificate",
    );
    assert_rejected(
        check_after(|e| e.nimbers += "0*63\n"),
        "nimbers.spr: line 4",
    );
}

#[test]
fn a_false_line_is_rejected_in_either_form_of_the_nimber_file_and_one_form_must_be_there() {
    let folder = Export::new().write();
    let check = || check_folder(folder.path(), &Options::default());
    let [plain, packed] = ["nimbers.spr", "nimbers.spr.zst"].map(|name| folder.path().join(name));
    let (right, wrong) = (fs::read(&plain).unwrap(), b"[Positions+Nimber]\n0*6 1\n");
    fs::write(&packed, zstd::encode_all(&wrong[..], 0).unwrap()).unwrap();
    assert_rejected(check(), "nimbers.spr.zst: line 2");
    fs::remove_file(&plain).unwrap();
    assert_rejected(check(), "nimbers.spr.zst: line 2");
    fs::write(&packed, zstd::encode_all(&right[..], 0).unwrap()).unwrap();
    fs::write(&plain, wrong).unwrap();
    assert_rejected(check(), "nimbers.spr: line 2");
    fs::remove_file(&plain).unwrap();
    fs::remove_file(&packed).unwrap();
    assert_undecided(check(), "nimbers.spr: the folder has no such file");
}

#[test]
fn positions_are_compared_as_positions_in_either_format() {
    for convert in [|text: &str| text.to_owned(), trimmed] {
        let check_after = |tamper: fn(&mut Export)| {
            check_after(|export| {
                export.certificates[0] = convert(&export.certificates[0]);
                tamper(export);
            })
        };
        let respelt = check_after(|e| {
            e.nimbers += "0.0 0\nn(30)B|Bn(30)+2.2 0\n";
            change(&mut e.csv, "0+22", "2.2+0");
            change(&mut e.markdown, "0+22", "22+0*1");
        });
        assert_eq!(respelt.unwrap().nimbers, 4);
        assert_rejected(check_after(|e| e.nimbers += "0.0 5\n"), "another nimber, 0");
        assert_rejected(
            check_after(|e| change(&mut e.markdown, "0+22", "0+222")),
            "outcomes.md",
        );
    }
}

#[test]
fn a_false_nimber_in_another_spelling_fails_even_when_a_certificate_is_missing() {
    let mut export = Export::new();
    export.nimbers += "0.0 5\n";
    let folder = export.write();
    fs::remove_file(folder.path().join(Export::CERTIFICATES[1])).unwrap();
    let result = check_folder(folder.path(), &Options::default().allow_missing(true));
    assert_rejected(result, "another nimber");
}

#[test]
fn a_false_certificate_is_rejected_by_name() {
    let result = check_after(|e| change(&mut e.certificates[1], "not 22 0 0-1", "not 22 0 0-0"));
    assert_rejected(result, "certificates/sum.cert.zst: line 11");
}

#[test]
fn a_fragment_that_two_certificates_share_is_checked_once() {
    let alone = check_after(|_| {}).unwrap();
    let first = TWO_FRAGMENTS
        .split_inclusive('\n')
        .skip(3)
        .take(4)
        .collect::<String>();
    let shared = check_after(|e| {
        change(
            &mut e.certificates[0],
            "fragment\n",
            &format!("{first}fragment\n"),
        )
    })
    .unwrap();
    assert_eq!(
        (shared.fragments, shared.facts),
        (alone.fragments, alone.facts)
    );
}

#[test]
fn a_missing_certificate_fails_unless_allowed_and_is_then_listed() {
    let folder = Export::new().write();
    fs::remove_file(folder.path().join(Export::CERTIFICATES[0])).unwrap();
    assert_undecided(
        check_folder(folder.path(), &Options::default()),
        "n = 6: its certificate",
    );
    let report = check_folder(folder.path(), &Options::default().allow_missing(true)).unwrap();
    assert_eq!(
        report
            .missing
            .iter()
            .map(|row| row.get("n"))
            .collect::<Vec<_>>(),
        ["6"]
    );
    assert_eq!(
        (report.rows.len(), report.nimbers, report.unchecked_nimbers),
        (1, 1, 1)
    );
}

#[test]
fn a_file_changed_after_the_export_is_noticed_by_its_digest() {
    let folder = Export::new().write();
    fs::write(folder.path().join("nimbers.spr"), "[Positions+Nimber]\n").unwrap();
    assert_rejected(
        check_folder(folder.path(), &Options::default()),
        "nimbers.spr: its SHA-256",
    );
    assert_rejected(
        check_after(|e| change(&mut e.csv, "DIGEST0", "00")),
        "not the one in outcomes.csv",
    );
}

#[test]
fn a_certificate_outside_the_folder_is_not_read() {
    let elsewhere = Export::new().write();
    let path = elsewhere.path().join(Export::CERTIFICATES[0]);
    let result =
        check_after(|e| change(&mut e.csv, Export::CERTIFICATES[0], path.to_str().unwrap()));
    assert_undecided(result, "is not in the folder");
}

#[test]
fn tables_saved_with_a_bom_and_crlf_read_the_same() {
    let report = check_after(|export| {
        for text in [
            &mut export.csv,
            &mut export.json,
            &mut export.markdown,
            &mut export.nimbers,
        ] {
            *text = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        }
    });
    assert_eq!(report.unwrap().rows.len(), 2);
}
