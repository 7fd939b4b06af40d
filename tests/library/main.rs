//! What the case files cannot show about the library: exact digits, error in ulps, files, and every kind of failure.

mod accuracy;
mod failures;
mod formatting;
#[path = "../support/link.rs"]
mod link;
mod reading;
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use support::Outcome;

/// Runs `source` beside a file `data.txt`, in the interpreter and natively. The two must agree.
fn run(source: &str, data: &[u8]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.fs"), source).unwrap();
    fs::write(folder.path().join("data.txt"), data).unwrap();
    let interpreted = support::fsc(folder.path(), &["run", "--interpret", "main.fs"], "");
    let native = support::fsc(folder.path(), &["run", "main.fs"], "");
    let observed = |outcome: &Outcome| (outcome.status, outcome.stdout.clone(), outcome.stderr.clone());
    assert_eq!(observed(&interpreted), observed(&native), "{source}");
    native
}

#[track_caller]
fn assert_fails(outcome: &Outcome, cause: &str) {
    assert_eq!(outcome.status, Some(1), "expected {cause:?}, and got {outcome:?}");
    assert!(outcome.stderr.contains("main.fs:1:") && outcome.stderr.contains(cause), "{cause:?} in {}", outcome.stderr);
}
