//! The inline elementary functions are within 2 ulp. `cargo test --test library accuracy -- --nocapture` shows by how much.

fn assert_within_two_ulp(fsc_options: &[&str]) {
    let report = crate::link::run("tests/library/elementary.fs", fsc_options, &["tests/library/measure_ulps.c"]);
    println!("{fsc_options:?}\n{report}");
    assert_eq!(report.lines().count(), 13, "{report}");
    for line in report.lines() {
        let error: f64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        assert!(error <= 2.0, "{line}");
    }
}

#[test]
fn on_this_processor() {
    assert_within_two_ulp(&[]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn without_fused_multiply_add() {
    assert_within_two_ulp(&["--cpu", "x86-64-v2"]);
}
