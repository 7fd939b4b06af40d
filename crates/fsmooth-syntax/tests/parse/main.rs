//! Each file of `samples/` holds small programs, with `----` between them. Its snapshot shows each beside its tree
//! or its errors.

mod show;

use bumpalo::Bump;
use fsmooth_syntax::{SourceMap, SyntaxErrors, parse};

macro_rules! samples {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let samples = include_str!(concat!("samples/", stringify!($name), ".txt")).split("----\n");
            let shown: Vec<_> = samples.map(|sample| format!("{sample}==>\n{}\n", outcome(sample))).collect();
            insta::assert_snapshot!(shown.join("\n"));
        }
    )*};
}

samples!(declarations, expressions, layout, literals, mistakes, unsupported);

#[test]
fn byte_order_marks_and_carriage_returns_change_nothing() {
    let plain = "/// Doubles.\nlet f x =\n    let y = x // half\n    y + y\nf 1\n";
    assert_eq!(outcome(&format!("\u{feff}{}", plain.replace('\n', "\r\n"))), outcome(plain));
}

#[test]
fn tabs_are_refused_once_and_only_in_code() {
    assert!(tree("let s = \"\t\" //\t\n(*\t*)").is_ok());
    let errors = tree("let f x =\n\tlet y = x\n\ty").unwrap_err();
    assert_eq!(errors.diagnostics.iter().map(|error| error.code).collect::<Vec<_>>(), ["wrong-space"]);
}

#[test]
fn unfinished_input_is_told_from_wrong_input() {
    for text in ["let f x =", "let f x =\n  let y = 1", "1 +", "f (1,", "[| 1", "(* a", "\"a", "if a then", "type T ="]
    {
        assert!(tree(text).unwrap_err().is_unfinished, "{text}");
    }
    for text in ["match x with", "module M =", "[<Literal>]", "f (fun x ->\n  x", "for i in 1..2 do"] {
        assert!(tree(text).unwrap_err().is_unfinished, "{text}");
    }
    for text in ["let f x =;;", "1 + )", "let = 1\nlet g x =", "(1;;", "[ 1 ]"] {
        assert!(!tree(text).unwrap_err().is_unfinished, "{text}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let errors = tree(&format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000))).unwrap_err();
    assert_eq!(errors.diagnostics[0].code, "too-deep");
    assert_eq!(tree(&format!("{}1", "1 + ".repeat(200_000))).unwrap_err().diagnostics[0].code, "too-long");
}

#[test]
fn long_sequences_are_not_nested() {
    assert!(tree(&format!("[|\n{}|]", "  1.0,\n  2.0\n".repeat(50_000))).is_ok());
    assert!(tree(&format!("let f x =\n{}  x", "  let x = x + 1\n".repeat(50_000))).is_ok());
}

/// The printed tree.
fn tree(text: &str) -> Result<String, SyntaxErrors> {
    let mut sources = SourceMap::default();
    let file = sources.add("", text);
    parse(&Bump::new(), &sources, file).map(|tree| show::file(&tree))
}

fn outcome(text: &str) -> String {
    tree(text).unwrap_or_else(|errors| {
        let lines = errors.diagnostics.into_iter().map(|error| {
            let line = 1 + text[..error.span.start as usize].matches('\n').count();
            let help = error.help.expect("every error offers a way out");
            format!("line {line}, at `{}`: {}\n  help: {help}", &text[error.span.range()], error.message)
        });
        lines.collect::<Vec<_>>().join("\n")
    })
}
