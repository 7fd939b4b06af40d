//! Every `.fs` file under this folder is a test, run by both the interpreter and the JIT.
//!
//! | folder | the program must |
//! |---|---|
//! | `run` | print `NAME.out` |
//! | `fail` | print `NAME.out`, then fail at the line marked `// fails: WORD`, with `WORD` in the message |
//! | `reject` | be refused at the line marked `// rejected: WORD`, with `WORD` in the message |
//! | `either` | print `NAME.out`, or be refused |
//!
//! Fractions may differ in the last digit printed. `cargo test --test cases -- jit::run/core_` runs some of them.

mod compare;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use support::Outcome;

/// The name of each way to run a program, and its command.
const ENGINES: [(&str, &[&str]); 2] = [("interpreter", &["run", "--interpret"]), ("jit", &["run"])];

type Rule = fn(&Case, &Outcome) -> Result<(), Failed>;

fn main() {
    let mut trials = Vec::new();
    for (engine, command) in ENGINES {
        trials.extend(folder("run", engine, command, Case::succeeds));
        trials.extend(folder("fail", engine, command, Case::fails));
        trials.extend(folder("either", engine, command, Case::succeeds_or_is_refused));
    }
    trials.extend(folder("reject", "check", &["check"], Case::is_reported));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn folder(name: &str, engine: &str, command: &'static [&str], rule: Rule) -> Vec<Trial> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "fs"));
    paths.sort();
    let trial = |path: PathBuf| {
        let title = format!("{engine}::{name}/{}", path.file_stem().unwrap().display());
        let case = Case { path };
        Trial::test(title, move || rule(&case, &case.run(command)))
    };
    paths.into_iter().map(trial).collect()
}

struct Case {
    path: PathBuf,
}

impl Case {
    fn succeeds(&self, outcome: &Outcome) -> Result<(), Failed> {
        has_status(outcome, 0)?;
        self.prints_expected(outcome)
    }

    fn fails(&self, outcome: &Outcome) -> Result<(), Failed> {
        self.is_reported(outcome)?;
        self.prints_expected(outcome)
    }

    fn succeeds_or_is_refused(&self, outcome: &Outcome) -> Result<(), Failed> {
        let checked = self.run(&["check"]);
        let is_refused = checked.status == Some(1) && checked.stderr.contains(&format!("{}:", self.name()));
        if is_refused { has_status(outcome, 1) } else { self.succeeds(outcome) }
    }

    fn is_reported(&self, outcome: &Outcome) -> Result<(), Failed> {
        has_status(outcome, 1)?;
        let source = fs::read_to_string(&self.path)?;
        let marked = (1..).zip(source.lines()).find_map(|(number, line)| {
            Some((number, line.split_once("// fails: ").or(line.split_once("// rejected: "))?.1.trim()))
        });
        let (number, word) = marked.ok_or("no line is marked")?;
        // Neither a quoted line of the source nor the file's name may supply the word.
        let quotable = source.lines().map(str::trim).filter(|line| line.chars().count() > 12);
        let message = quotable.fold(outcome.stderr.clone(), |message, line| message.replace(line, ""));
        if !message.contains(&format!("{}:{number}:", self.name())) {
            return Err(format!("the message does not point at line {number}:\n{}", outcome.stderr).into());
        }
        if !message.replace(self.name(), "").to_lowercase().contains(&word.to_lowercase()) {
            return Err(format!("the message lacks {word:?}:\n{}", outcome.stderr).into());
        }
        Ok(())
    }

    fn prints_expected(&self, outcome: &Outcome) -> Result<(), Failed> {
        Ok(compare::outputs(&outcome.stdout, &fs::read_to_string(self.path.with_extension("out"))?)?)
    }

    fn run(&self, command: &[&str]) -> Outcome {
        support::fsc(self.path.parent().unwrap(), &[command, &[self.name()]].concat(), "")
    }

    fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }
}

fn has_status(outcome: &Outcome, status: i32) -> Result<(), Failed> {
    if outcome.status != Some(status) {
        return Err(format!("the exit status is {:?}, not {status}:\n{}", outcome.status, outcome.stderr).into());
    }
    Ok(())
}
