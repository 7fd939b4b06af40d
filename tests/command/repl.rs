//! The REPL, on a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::Project;
use crate::support::Outcome;

fn repl(input: &str) -> Outcome {
    let outcome = Project::new(&[]).fsc_with_input("", input);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome
}

#[test]
fn definitions_are_kept_and_results_have_their_types() {
    let outcome = repl("let xs = [| 1.0; 2.0 |]\nlet scale k = Array.map ((*) k) xs\nscale 3.0\nit[1], \"a\";;\n");
    insta::assert_snapshot!(outcome.stdout, @r#"
    val xs: float[] = [|1.0; 2.0|]
    val scale: float -> float[]
    val it: float[] = [|3.0; 6.0|]
    val it: float * string = (6.0, "a")
    "#);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_value_is_computed_once() {
    assert_eq!(repl("let x = printfn \"work\"; 1\nx + x\n").stdout, "work\nval x: int = 1\nval it: int = 2\n");
}

#[test]
fn a_redefinition_shadows() {
    let outcome = repl("let n = 1\nlet get () = n\nlet n = 2.0\nget (), n\n");
    assert!(outcome.stdout.ends_with("val it: int * float = (1, 2.0)\n"), "{}", outcome.stdout);
}

#[test]
fn inputs_may_span_lines() {
    let input = "\
type Shape =
| Square of float
| Dot
[<DontInline>]
let rec area shape =
    let none = 0.0

    match shape with
    | Square side -> square side
    | Dot -> none
and square x = x * x
// A comment between inputs.
[| Square 2.0
   Dot |]
|> Array.sumBy area
if it > 0.0 then 1
else 2
module M =
    let it = 5
:quit
3
";
    insta::assert_snapshot!(repl(input).stdout, @r"
    val area: Shape -> float
    val square: float -> float
    val it: float = 4.0
    val it: int = 1
    ");
}

#[test]
fn errors_and_failures_leave_every_definition() {
    let outcome = repl(
        "let a = [| 1 |]\nlet a = b\nlet a = (1 +\nlet a = a[3]\n\
         let rec f x = if x = 0 then 0.0 else sqrt (f x)\nf 1\na\n",
    );
    assert!(outcome.stdout.ends_with("val it: int[] = [|1|]\n"), "{}", outcome.stdout);
    for cause in ["input2:1:9", "never closed", "out of bounds", "too deep"] {
        assert!(outcome.stderr.contains(cause), "{cause} in {}", outcome.stderr);
    }
}

#[test]
fn files_are_loaded_first_or_later() {
    let project = Project::new(&[("a.fs", "module Lib\nlet n = 20"), ("b.fs", "let succ x = x + 1")]);
    assert_eq!(project.fsc_with_input("repl a.fs", "#load \"b.fs\"\nB.succ n\n").stdout, "val it: int = 21\n");
}

#[test]
fn a_line_is_answered_before_the_next_is_sent() {
    let mut child =
        Command::new(env!("CARGO_BIN_EXE_fsc")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, answer) in [("1 + 1\n", "val it: int = 2"), ("let y =\n  it * 2\n\n", "val y: int = 4")] {
        child.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}
