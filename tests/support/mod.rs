//! Runs the `fsc` that Cargo has built.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(240);

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Files stand in for pipes, so that nothing blocks while the time limit is watched.
pub fn fsc(folder: &Path, arguments: &[&str], input: &str) -> Outcome {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_fsc"))
        .current_dir(folder)
        .args(arguments)
        .stdin(stdin)
        .stdout(stdout.try_clone().unwrap())
        .stderr(stderr.try_clone().unwrap())
        .spawn()
        .unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < TIME_LIMIT {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap().code();
    assert!(start.elapsed() < TIME_LIMIT, "`fsc {}` did not end in {TIME_LIMIT:?}", arguments.join(" "));
    Outcome { status, stdout: contents(stdout), stderr: contents(stderr) }
}

fn contents(mut file: File) -> String {
    let mut text = String::new();
    file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
    text
}
