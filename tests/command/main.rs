//! The `fsc` command, as its users meet it.

mod diagnostics;
mod emit;
mod repl;
mod run;
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use support::Outcome;
use tempfile::TempDir;

/// A temporary folder of source files.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Project(folder)
    }

    fn fsc(&self, command_line: &str) -> Outcome {
        self.fsc_with_input(command_line, "")
    }

    fn fsc_with_input(&self, command_line: &str, input: &str) -> Outcome {
        support::fsc(self.0.path(), &command_line.split_whitespace().collect::<Vec<_>>(), input)
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn output(&self, command_line: &str) -> String {
        let outcome = self.fsc(command_line);
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        outcome.stdout
    }

    /// The standard error of a command that must end with status 1.
    #[track_caller]
    fn errors(&self, command_line: &str) -> String {
        let outcome = self.fsc(command_line);
        assert_eq!(outcome.status, Some(1), "{}", outcome.stderr);
        outcome.stderr
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
