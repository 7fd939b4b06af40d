//! Formatted numbers match the output of F#, to the last digit.

fn assert_prints(source: &str, expected: &str) {
    let outcome = crate::run(source, b"");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    assert_eq!(outcome.stdout.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn ties_signs_and_padding() {
    assert_prints(include_str!("format_edges.fs"), include_str!("format_edges.out"));
}

#[test]
fn floats_from_the_whole_range() {
    assert_prints(include_str!("format_random_floats.fs"), include_str!("format_random_floats.out"));
}
