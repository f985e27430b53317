//! Finds the commit that is being built, for `--version`, manifests and receipts.
//!
//! A build from sources that have no `.git` takes it from the variable `SPROUTS_COMMIT`.

use std::env::var;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=SPROUTS_COMMIT");
    let given = var("SPROUTS_COMMIT").ok().filter(|text| !text.is_empty());
    let commit = given.or_else(checked_out).unwrap_or("unknown".into());
    println!("cargo::rustc-env=COMMIT={commit}");
}

fn checked_out() -> Option<String> {
    let commit =
        git(&["rev-parse", "--short=12", "HEAD"]).filter(|_| Path::new("../.git").exists())?;
    // Following HEAD would rebuild half of the workspace after every commit.
    if var("PROFILE").is_ok_and(|profile| profile == "debug") {
        return Some(format!("{commit} or later, debug build"));
    }
    for name in ["HEAD", "logs/HEAD"] {
        let path = git(&["rev-parse", "--git-path", name])?;
        if Path::new(&path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    Some(commit)
}

fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git").args(args).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().into())
}
