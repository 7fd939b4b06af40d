//! Errors as they are drawn.

use insta::assert_snapshot;

use crate::Project;

fn errors(command: &str, source: &str) -> String {
    Project::new(&[("test.fs", source)]).errors(&format!("{command} test.fs"))
}

#[test]
fn several_syntax_errors() {
    assert_snapshot!(errors("check", "let a = f (1 + 2\nlet b = [ 1; 2 ]\nlet c x =\n    let y = x\n  y\n"));
}

#[test]
fn several_type_errors() {
    assert_snapshot!(errors(
        "check",
        "let mean (v: float[]) = Array.sum v / v.Length\nlet m = Array.averag [| 1.0 |]\n"
    ));
}

#[test]
fn a_write_that_is_refused() {
    assert_snapshot!(errors("check", "let xs = [| 1.0 |]\nlet clear () =\n    xs[0] <- 0.0\n"));
}

#[test]
fn a_failure_in_the_library_is_shown_at_the_call() {
    assert_snapshot!(errors("run", "let xs = [| 1.0 |]\nprintfn \"%f\" (Array.max xs[1..])\n"));
}

#[test]
fn columns_count_characters_after_a_byte_order_mark() {
    assert_snapshot!(errors("check", "\u{feff}let μ, σ = 1.0, ζ\r\n"));
}

#[test]
fn only_the_first_errors_are_drawn() {
    let message = errors("check", &"let x = )\n".repeat(1000));
    assert!(message.ends_with("and 975 more\n") && !message.contains('\u{1b}'), "{message}");
}
