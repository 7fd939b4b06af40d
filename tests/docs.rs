//! Runs the examples of the language and library references.
//!
//! A block of `fsharp` must print the block of `text` that follows it or, if one of its lines is marked
//! `// fails: WORDS` or `// rejected: WORDS`, be reported at that line with those words.

mod support;

use std::fs;

#[test]
fn the_language_reference_holds() {
    check_page(include_str!("../docs/language.md"));
}

#[test]
fn the_library_reference_holds() {
    check_page(include_str!("../docs/library.md"));
}

#[test]
fn the_page_on_mutation_holds() {
    check_page(include_str!("../docs/mutation.md"));
}

fn check_page(page: &str) {
    let blocks: Vec<_> = page.split("```").skip(1).step_by(2).collect();
    assert!(blocks.iter().any(|block| block.starts_with("fsharp\n")));
    for (index, block) in blocks.iter().enumerate() {
        if let Some(source) = block.strip_prefix("fsharp\n") {
            check_example(source, blocks.get(index + 1).and_then(|next| next.strip_prefix("text\n")));
        }
    }
}

fn check_example(source: &str, output: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str, source: &str| {
        fs::write(folder.path().join("example.fs"), source).unwrap();
        support::fsc(folder.path(), &[command, "example.fs"], "")
    };
    let marks = [("// fails: ", "run"), ("// rejected: ", "check")];
    match marks.iter().find_map(|(mark, command)| Some((source.split_once(mark)?, command))) {
        None => {
            let outcome = run("run", source);
            assert_eq!(
                (outcome.status, Some(outcome.stdout.as_str())),
                (Some(0), output),
                "{source}{}",
                outcome.stderr
            );
        }
        Some(((before, after), command)) => {
            // The mark is left out, so that a quotation of the source cannot supply its words.
            let (words, rest) = after.split_once('\n').unwrap();
            let outcome = run(command, &format!("{before}\n{rest}"));
            let place = format!("example.fs:{}:", before.lines().count());
            assert_eq!(outcome.status, Some(1), "{source}");
            assert!(outcome.stderr.contains(&place) && outcome.stderr.contains(words), "{source}{}", outcome.stderr);
        }
    }
}
