//! Random programs that share arrays and write to them must print what F# would, or be refused under the write rule.
//!
//! `FSC_ALIASING_PROGRAMS` says how many to try. The reference is a tree walker in which arrays are references.

mod generate;
mod reference;
mod tree;

use fsmooth::Session;

#[test]
fn writes_show_wherever_they_would_in_fsharp() {
    let count: u64 = std::env::var("FSC_ALIASING_PROGRAMS").map_or(300, |count| count.parse().unwrap());
    let count_accepted = |_| {
        let mut session = Session::default();
        (0..count).filter(|&seed| is_accepted(&mut session, seed)).count() as u64
    };
    let accepted = fsmooth::with_large_stack(count_accepted).unwrap();
    println!("{accepted} of {count} programs were accepted");
    assert!((count / 2..count * 9 / 10).contains(&accepted), "both outcomes should be common");
}

fn is_accepted(session: &mut Session, seed: u64) -> bool {
    let body = generate::program(seed);
    let source = format!("let main () =\n{}    ()\nmain ()\n", tree::block(&body, 1));
    match super::compile(session, &source) {
        Ok(program) => assert_eq!(super::output_of(&program), reference::output_of(&body), "in\n{source}"),
        Err(codes) => {
            assert!(codes.iter().all(|code| code.starts_with("write-")), "{codes:?} in\n{source}");
            return false;
        }
    }
    true
}
