//! What `fsc` writes, built and run with real C and C++ compilers.

mod cmake;
#[path = "../cases/compare.rs"]
mod compare;
mod hosts;
mod programs;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const FSC: &str = env!("CARGO_BIN_EXE_fsc");
const STRICT: &str = "-pedantic -Wall -Wextra -Werror";

/// A temporary folder to build in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// With a copy of each file in a folder of this package.
    fn copy_of(original: &str) -> Folder {
        let folder = Folder::new();
        for entry in fs::read_dir(in_package(original)).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.path(entry.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// It must succeed.
    #[track_caller]
    fn fsc(&self, command_line: &str) {
        let outcome = support::fsc(self.0.path(), &command_line.split_whitespace().collect::<Vec<_>>(), "");
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(0), ""), "{}", outcome.stderr);
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(if program.starts_with("./") { self.path(program) } else { program.into() });
        command.current_dir(self.0.path());
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn run(&self, command_line: &str) -> String {
        let mut words = command_line.split_whitespace();
        output_of(self.command(words.next().unwrap()).args(words))
    }
}

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let (status, stdout, stderr) = outcome_of(command);
    assert_eq!(status, Some(0), "{command:?}:\n{stdout}{stderr}");
    stdout
}

/// The exit status, standard output and standard error.
#[track_caller]
fn outcome_of(command: &mut Command) -> (Option<i32>, String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    (status.code(), String::from_utf8_lossy(&stdout).into(), String::from_utf8_lossy(&stderr).into())
}

/// The text of the first block in that language, in a Markdown file of this package.
fn block_of(page: &str, language: &str) -> String {
    let page = fs::read_to_string(in_package(page)).unwrap();
    page.split("```")
        .skip(1)
        .step_by(2)
        .find_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .unwrap()
        .into()
}
