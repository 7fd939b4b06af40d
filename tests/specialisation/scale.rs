//! Programs that would never finish compiling if a cost were exponential, or the square of their length.

use fsmooth::Session;
use fsmooth_ir::Program;

fn compile(source: &str) -> Result<Program, Vec<&'static str>> {
    fsmooth::with_large_stack(|_| super::compile(&mut Session::default(), source)).unwrap()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

#[test]
fn a_function_that_is_called_twice_is_specialised_once() {
    let chain = lines(40, |n| format!("let f{n} a b = f{0} a b; f{0} b a", n - 1));
    let source = format!("let f0 (a: int[]) (b: int[]) = a[0] <- b[1]\n{chain}let m = [| [| 1; 2 |] |]\nf40 m[0] m[0]");
    assert_eq!(compile(&source).unwrap().functions.len(), 42);
}

#[test]
fn loops_nest_deeply() {
    let indent = |depth: usize| " ".repeat(depth);
    let heads = lines(40, |n| format!("{0}let mutable s{n} = 0\n{0}for _ in 1 .. 1 do", indent(n)));
    let tails = lines(39, |n| format!("{}s{} <- s{} + 1", indent(41 - n), 40 - n, 41 - n));
    let source = format!("let count () =\n{heads}{}s40 <- 1\n{tails} s1\nprintf \"%d\" (count ())", indent(41));
    assert_eq!(super::output_of(&compile(&source).unwrap()), "40");
}

#[test]
fn each_version_of_an_array_may_be_the_one_before() {
    let versions = lines(5000, |n| format!("    let x{n} = if c = {n} then Array.rev x{0} else x{0}", n - 1));
    let source = format!("let last c (x0: int[]) =\n{versions}    x5000\nprintf \"%A\" (last 7 [| 1; 2 |])");
    assert_eq!(super::output_of(&compile(&source).unwrap()), "[|2; 1|]");
}

#[test]
fn a_composition_that_doubles_is_refused() {
    let doublings = lines(40, |n| format!("let f{n} = f{0} >> f{0}", n - 1));
    assert_eq!(compile(&format!("let f0 = (+) 1\n{doublings}printf \"%d\" (f40 0)")).unwrap_err(), ["too-large"]);
}
