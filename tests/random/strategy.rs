//! Programs as a proptest strategy. Shrinking works on the tree of code, one part at a time.

use std::fmt;

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::code::Code;
use crate::generate;
use crate::inputs::{self, INPUTS};

#[derive(Debug)]
pub struct Programs;

pub struct Case {
    pub source: String,
    /// Shrinking may remove a definition that is still used, so a shrunk program is allowed not to compile.
    pub is_shrunk: bool,
}

pub struct Shrinker {
    /// The smallest program that is known to disagree.
    smallest: Code,
    /// A simplification of it that is on trial.
    candidate: Option<Code>,
    /// Which simplification to try next.
    next: usize,
    /// The sweep over the simplifications has found one, so that another sweep may find more.
    has_shrunk: bool,
}

impl Strategy for Programs {
    type Tree = Shrinker;
    type Value = Case;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Shrinker { smallest: generate::program(runner.rng()), candidate: None, next: 0, has_shrunk: false })
    }
}

impl ValueTree for Shrinker {
    type Value = Case;

    fn current(&self) -> Case {
        let source = format!("{}\n", self.candidate.as_ref().unwrap_or(&self.smallest));
        Case { source, is_shrunk: self.candidate.is_some() }
    }

    /// The current program disagrees.
    fn simplify(&mut self) -> bool {
        if let Some(smaller) = self.candidate.take() {
            self.smallest = smaller;
            self.has_shrunk = true;
        }
        self.propose()
    }

    /// The current program does not disagree.
    fn complicate(&mut self) -> bool {
        self.next += 1;
        self.propose()
    }
}

impl Shrinker {
    fn propose(&mut self) -> bool {
        self.candidate = self.smallest.simplifications().nth(self.next);
        if self.candidate.is_none() && std::mem::take(&mut self.has_shrunk) {
            self.next = 0;
            return self.propose();
        }
        self.candidate.is_some()
    }
}

impl Case {
    /// A file for `fsc run`, which defines the inputs and prints the results.
    pub fn standalone(&self) -> String {
        let words: Vec<_> = self.source.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        let inputs = inputs::definitions(INPUTS.iter().filter(|input| words.contains(&input.name.as_str())));
        let results = words.windows(2).filter(|pair| pair[0] == "let" && pair[1].starts_with("result"));
        let prints: String = results.map(|pair| format!("printfn \"%A\" {}\n", pair[1])).collect();
        format!("{inputs}\n{}\n{prints}", self.source)
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{}", self.standalone())
    }
}
