//! Specialisation: the write rule, what exports compute, and how the cost grows with the program.

mod aliasing;
mod exports;
mod scale;

use std::io;

use fsmooth::Session;
use fsmooth_ir::{Datum, Program, interpret};

/// The results of the program's `main`, and what it prints.
fn interpret(program: &Program, arguments: &[Datum]) -> (Vec<Datum>, String) {
    let mut output = Vec::new();
    let results = interpret::run(program, arguments, &mut output, &mut io::sink()).unwrap();
    (results, String::from_utf8(output).unwrap())
}

/// The whole of a session's program with one more input, or the codes of its refusals. The session is left as it was.
fn compile(session: &mut Session, source: &str) -> Result<Program, Vec<&'static str>> {
    let before = session.checker.checkpoint();
    assert!(session.add_input("test.fs", source).is_ok(), "this is not well-typed:\n{source}");
    let program = fsmooth_specialise::executable(session.checker.program(), session.sources());
    session.checker.roll_back(before);
    program.map_err(|refusals| refusals.iter().map(|refusal| refusal.code).collect())
}

fn output_of(program: &Program) -> String {
    let no_arguments = Datum { shape: vec![0], elements: fsmooth_ir::Elements::Texts(Vec::new()) };
    interpret(program, &[no_arguments]).1
}
