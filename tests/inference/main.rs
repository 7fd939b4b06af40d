//! Each file of `samples/` holds small programs, with `----` between them and `====` between the files of one. Its
//! snapshot shows each beside the types of its top-level names, or its errors.

use fsmooth::{Error, Session};
use fsmooth_infer::tree::{PatternKind, Program, Statement};
use itertools::Itertools;

macro_rules! samples {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let samples = include_str!(concat!("samples/", stringify!($name), ".txt")).split("----\n");
            let shown = samples.map(|sample| format!("{sample}==>\n{}\n", outcome(sample))).join("\n");
            insta::assert_snapshot!(shown);
        }
    )*};
}

samples!(types, members, modules, mistakes, outside_subset);

#[test]
fn types_that_double_are_refused() {
    let functions = chain("let f0 x = (x, x)", 40, |new, old| format!("let f{new} x = f{old} (f{old} x)"));
    let values = chain("let a0 = 1", 40, |new, old| format!("let a{new} = (a{old}, a{old})"));
    let records = chain("type T0 = { A: int }", 40, |new, old| format!("type T{new} = {{ A: T{old}; B: T{old} }}"));
    for source in [functions, values, records] {
        assert_eq!(outcome(&source).matches("[type-too-large]").count(), 1);
    }
}

#[test]
fn requirements_of_inline_functions_do_not_double() {
    let source = chain("let inline f0 x = x * x", 60, |new, old| format!("let inline f{new} x = f{old} (f{old} x)"));
    assert!(outcome(&format!("{source}\nlet y = f60 2.0")).ends_with("y: float"));
}

#[test]
fn a_long_function_can_wait_for_its_first_use() {
    let body = chain("let f x =\n    let a0 = x", 5000, |new, old| format!("    let a{new} = a{old} * x + x"));
    assert_eq!(outcome(&format!("{body}\n    a5000\nlet y = f 2L")), "f: int64 -> int64\ny: int64");
}

/// `first`, and then lines that each build on the one before.
fn chain(first: &str, count: usize, line: impl Fn(usize, usize) -> String) -> String {
    format!("{first}\n{}", (1..=count).map(|new| line(new, new - 1)).join("\n"))
}

fn outcome(sample: &str) -> String {
    let check = |_| {
        let mut session = Session::default();
        sample.split("====\n").flat_map(|file| add(&mut session, file)).join("\n")
    };
    fsmooth::with_large_stack(check).unwrap()
}

fn add(session: &mut Session, file: &str) -> Vec<String> {
    match session.add_input("", file) {
        Ok(added) => {
            let program = session.checker.program();
            program[added.units[0]].statements.iter().flat_map(|statement| signatures(program, statement)).collect()
        }
        Err(Error::Refused(errors)) => {
            let lines = errors.into_iter().map(|error| {
                let place = session.sources().location(error.span);
                let help = error.help.map_or(String::new(), |help| format!("\n    {help}"));
                format!("{}:{} [{}] {}{help}", place.line, place.column, error.code, error.message)
            });
            lines.collect()
        }
        Err(other) => panic!("{other:?}"),
    }
}

fn signatures(program: &Program, statement: &Statement) -> Vec<String> {
    let signature = |name: &str, ty| format!("{name}: {}", program.types.display(ty));
    match statement {
        Statement::Functions(group) => {
            let functions = group.iter().map(|&function| &program[function]);
            functions.map(|function| signature(&function.declaration.as_ref().unwrap().name, function.ty)).collect()
        }
        Statement::Let { pattern, .. } if let PatternKind::Variable(variable) = program[*pattern].kind => {
            vec![signature(&program[variable].name, program[variable].ty)]
        }
        _ => Vec::new(),
    }
}
