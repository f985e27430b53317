//! Running the program in a scratch folder.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a hang takes this long, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(600);

/// Reaches the coordinator that [`Scratch::coordinator`] starts.
pub const REMOTE: &str = "--address-file address";

pub struct Scratch {
    folder: tempfile::TempDir,
    started: AtomicUsize,
}

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A process that is killed when it is dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Scratch {
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            started: AtomicUsize::new(0),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn copy(&self, from: &str, to: &str) {
        let mut copy = Command::new("cp");
        assert!(
            copy.args(["-R", from, to])
                .current_dir(&self.folder)
                .status()
                .unwrap()
                .success()
        );
    }

    /// Every file under a folder, with its contents.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap() {
            let path = entry.unwrap().path();
            match path.is_dir() {
                true => files.extend(self.files(path.to_str().unwrap())),
                false => files.extend([(path.clone(), fs::read(path).unwrap())]),
            }
        }
        files
    }

    /// The program with these words as arguments, and `db` as its database.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_sprouts"));
        command.args(words.split_whitespace());
        command
    }

    /// Any program, in this folder and with none of the user's settings.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("SPROUTS_")) {
            command.env_remove(name);
        }
        command
            .current_dir(self.folder.path())
            .env("SPROUTS_DB", "db")
            .env("XDG_DATA_HOME", self.path("home"))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, words: &str) -> Finished {
        self.command(words).output().unwrap().into()
    }

    /// The objects that a successful command prints with `--json`.
    pub fn json(&self, words: &str) -> Vec<Value> {
        self.run(&format!("{words} --json")).expect(0).json()
    }

    pub fn spawn(&self, words: &str) -> Process {
        let log = self.path(&format!(
            "{}.log",
            self.started.fetch_add(1, Ordering::Relaxed)
        ));
        let file = File::create(&log).unwrap();
        let child = self
            .command(words)
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .spawn()
            .unwrap();
        Process { child, log }
    }

    /// A coordinator on a new port, once it listens.
    pub fn coordinator(&self, words: &str) -> Process {
        let mut process = self.spawn(&format!(
            "coordinator --listen 127.0.0.1:0 {REMOTE} {words}"
        ));
        process.await_log("listening");
        process
    }

    pub fn worker(&self, words: &str) -> Process {
        self.spawn(&format!("worker {REMOTE} --threads 1 {words}"))
    }

    pub fn status(&self) -> Value {
        self.json(&format!("status {REMOTE}")).remove(0)
    }

    /// The first status that passes a test.
    pub fn await_status(&self, test: impl Fn(&Value) -> bool) -> Value {
        eventually(|| Some(self.status()).filter(&test))
    }
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

impl Process {
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    pub fn await_log(&mut self, words: &str) {
        eventually(|| {
            let exited = self.child.try_wait().unwrap().is_some();
            let found = self.log().contains(words);
            assert!(
                found || !exited,
                "it exited without saying {words:?}: {}",
                self.log()
            );
            found.then_some(())
        });
    }

    /// Waits for it to exit.
    pub fn finish(mut self) -> Finished {
        let status = eventually(|| self.child.try_wait().unwrap());
        Finished {
            code: status.code().unwrap_or(-1),
            stdout: self.log(),
            stderr: String::new(),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(40));
    }
}

pub fn list<'a>(value: &'a Value, field: &str) -> &'a [Value] {
    value[field].as_array().unwrap()
}

/// The cells of a table, without its comments and header.
pub fn rows(table: &str) -> Vec<Vec<&str>> {
    table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .skip(1)
        .map(|line| line.split('\t').collect())
        .collect()
}

/// Asserts that rows of `solve` are verified, and agree with the published outcomes.
pub fn assert_published(solved: &[Value]) {
    let published = rows(include_str!("data/published.tsv"));
    for row in solved {
        let known = &published[row["n"].as_u64().unwrap() as usize - 1];
        let letter = known[if row["misere"] == true { 2 } else { 1 }];
        assert_eq!(
            row["outcome"],
            if letter == "W" { "win" } else { "loss" },
            "{row}"
        );
        assert_eq!(row["verified"], true, "{row}");
    }
}
