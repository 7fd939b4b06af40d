//! Exports, run by the interpreter.

use fsmooth::Session;
use fsmooth_ir::{Constant, Datum, Program, Scalar};
use fsmooth_specialise::Selection;

/// The program, and the message of each note.
fn exports(source: &str) -> (Program, Vec<String>) {
    let mut session = Session::default();
    let Ok(added) = session.add_input("test.fs", source) else { panic!("the source is not well-typed") };
    let selection = Selection { unit: added.units[0], names: None, prefix: String::new() };
    let (program, notes) =
        fsmooth_specialise::exports(session.checker.program(), session.sources(), &selection).unwrap();
    (program, notes.into_iter().map(|note| note.labels[0].message.clone()).collect())
}

fn call_first(source: &str, arguments: &[Datum]) -> (Vec<Datum>, String) {
    let (program, _) = exports(source);
    super::interpret(&Program { main: Some(program.exports[0].function), ..program }, arguments)
}

#[test]
fn a_call_computes_the_top_level_values_that_it_needs_and_no_others() {
    let source = "
let squares = Array.zeroCreate 4
let alias = squares
let unrelated = printf \"unrelated\"; [| 0 |]
for i in 0 .. 3 do alias[i] <- i * i
unrelated[0] <- squares[1]
let mutable offset = 1
let look i = squares[i] + offset
offset <- offset + 100
";
    assert_eq!(call_first(source, &[Constant::from(3).into()]), (vec![Constant::from(110).into()], String::new()));
}

#[test]
fn a_grid_with_no_rows_keeps_its_width() {
    let none = Datum::from_numbers(Scalar::F64, vec![0, 5], []);
    let (results, _) =
        call_first("let negate (m: float[,]) = Array2D.map (fun x -> -x) m", std::slice::from_ref(&none));
    assert_eq!(results, [none]);
}

#[test]
fn names_are_legal_and_distinct() {
    let source = "
let f' (x: int, (y, z): float * float) (Card n) = x + n
let f_prime (σ: float) = σ
let σ = (+) 1.0
let private hidden = (+) 2.0
let (+.) (a: int) b = a + b
module Inner =
    let f () = 0
";
    let (program, _) = exports(source);
    let names: Vec<_> = program.exports.iter().map(|export| &export.name).collect();
    assert_eq!(names, ["f_prime", "f_prime_2", "u03c3", "op_PlusDot", "Inner_f"]);
    let parameters: Vec<_> = program.exports[0].params.iter().map(|parameter| &parameter.name).collect();
    assert_eq!(parameters, ["x", "y", "z", "n"]);
}

#[test]
fn a_function_with_no_c_form_is_skipped_with_its_reason() {
    let (program, notes) = exports("let same x = x\nlet clear (a: int[]) = a[0] <- 0\nlet wrap (x: int) = Some x");
    assert!(program.exports.is_empty());
    let reasons = ["generic", "writes", "`int option`"];
    assert!(notes.len() == 3 && notes.iter().zip(reasons).all(|(note, reason)| note.contains(reason)), "{notes:?}");
}
