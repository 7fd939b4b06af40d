//! Damaged programs are accepted or refused, and never panic the compiler.
//!
//! `MUTATIONS=20000 cargo test --test mutations` runs longer.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fsmooth::{Error, Session, with_large_stack};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use regex::Regex;

/// What the programs themselves seldom hold.
const STRANGERS: &[&str] = &[
    "\n", "\n  ", "\t", "\r", "\"", "$\"{", "\"\"\"", "@\"", "(*", "*)", "'", "``", "\\", "é", "😀", ";;", "[<", ">]",
    "<", ">>", "#load", "begin", "end", "done", "in", "with", "and", "yield", "_", "()", "[||]", "..", "0x", "rec",
];

#[test]
fn no_damaged_program_panics() {
    let count = std::env::var("MUTATIONS").map_or(600, |count| count.parse().unwrap());
    let piece = Regex::new(r"//.*|[\w'.]+|\s+|\[\||\|\]|[-<>|&=+*]+|.").unwrap();
    let programs = programs();
    let faults = with_large_stack(|_| {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let mut session = Session::default();
        let library = session.checker.clone();
        let mut faults = Vec::new();
        for program in programs.iter().cycle().take(count) {
            let damaged = damage(piece.find_iter(program).map(|piece| piece.as_str()).collect(), &mut random);
            if catch_unwind(AssertUnwindSafe(|| check(&mut session, &damaged))).is_err() {
                faults.push(damaged);
                session.checker = library.clone();
            }
        }
        faults
    });
    let faults = faults.unwrap();
    assert!(faults.is_empty(), "these programs panic:\n----\n{}", faults.join("\n----\n"));
}

fn programs() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/run");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "fs"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn damage(mut pieces: Vec<&str>, random: &mut TestRng) -> String {
    let mut below = |bound: usize| random.next_u32() as usize % bound;
    let (here, there) = (below(pieces.len()), below(pieces.len()));
    match below(8) {
        0 => pieces.truncate(here),
        1 => drop(pieces.drain(here..pieces.len().min(here + 1 + below(4)))),
        2 => pieces.insert(here, STRANGERS[below(STRANGERS.len())]),
        3 => pieces.swap(here, there),
        // One name or number for another gets past the parser.
        _ => {
            let is_word = |piece: &str| piece.starts_with(char::is_alphanumeric);
            let words: Vec<_> = (0..pieces.len()).filter(|&index| is_word(pieces[index])).collect();
            let word = below(words.len());
            pieces[words[word]] = pieces[words[word.saturating_sub(1 + below(12))]];
        }
    }
    pieces.concat()
}

fn check(session: &mut Session, text: &str) {
    let start = session.checker.checkpoint();
    match session.add_input("damaged.fs", text).and_then(|_| session.executable()) {
        Ok(program) => assert!(fsmooth_ir::verify(&program).is_ok(), "the IR is not valid"),
        Err(Error::Refused(diagnostics)) => {
            assert!(!diagnostics.is_empty());
            for span in
                diagnostics.iter().flat_map(|error| error.labels.iter().map(|label| label.span).chain([error.span]))
            {
                assert!(session.sources().text(span.file).get(span.range()).is_some(), "{span:?} cannot be drawn");
            }
        }
        Err(other) => panic!("{other:?}"),
    }
    session.checker.roll_back(start);
}
