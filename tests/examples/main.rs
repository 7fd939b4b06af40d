//! The programs under `examples/` do what their READMEs say.

#[path = "../support/link.rs"]
mod link;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

/// The outputs are those of the same sources under F#.
const VADD_OUTPUT: &str = "[11.000000, 22.000000, 33.000000, 40.000000, 50.000000]\n78.204859\n";
const GMM_OUTPUT: &str = "1000 points, 5 components, 4 dimensions: log posterior -4647.920208\n";

fn fsc(command_line: &str) -> String {
    let arguments: Vec<_> = command_line.split(' ').collect();
    let outcome = support::fsc(Path::new(env!("CARGO_MANIFEST_DIR")), &arguments, "");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn vadd_runs_from_fsmooth_and_from_c() {
    assert_eq!(fsc("run examples/vadd/vadd.fs examples/vadd/main.fs"), VADD_OUTPUT);
    assert_eq!(link::run("examples/vadd/vadd.fs", &[], &["examples/vadd/main.c"]), VADD_OUTPUT);
}

#[test]
fn the_size_of_vadd_needs_no_loop() {
    let listing = fsc("examples/vadd/vadd.fs --emit dps");
    let function = |name: &str| {
        let is_named = |text: &&str| text.lines().next().is_some_and(|head| head.contains(&format!(" {name}(")));
        listing.split("\n\n").find(is_named).unwrap_or_else(|| panic!("no {name} in\n{listing}"))
    };
    let has_loop = |text: &str| text.split_whitespace().any(|word| word == "for" || word == "while");
    assert!(has_loop(function("vadd_dps")), "{listing}");
    assert!(!has_loop(function("vadd_size")) && function("vadd_size").contains("max"), "{listing}");
    assert!(["vadd_size(", "vadd_dps("].iter().all(|call| function("normOfSum").contains(call)), "{listing}");
}

#[test]
fn the_mixture_runs_on_a_generated_instance() {
    assert_eq!(fsc("run examples/gmm/gmm.fs examples/gmm/main.fs"), GMM_OUTPUT);
}

#[test]
fn the_mixture_reads_an_instance() {
    let output = fsc("run examples/gmm/gmm.fs examples/gmm/main.fs -- examples/gmm/small.txt");
    assert_eq!(output, "4 points, 2 components, 2 dimensions: log posterior -18.058863\n");
}

#[test]
fn the_mixture_runs_from_c() {
    assert_eq!(link::run("examples/gmm/gmm.fs", &[], &["examples/gmm/main.c"]), GMM_OUTPUT);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn the_call_from_c_makes_no_heap_allocation() {
    let sources = ["examples/gmm/main.c", "tests/examples/count_allocations.c", "-Wl,--wrap=gmm_dps"];
    let output = link::run("examples/gmm/gmm.fs", &[], &sources);
    assert_eq!(output, format!("allocations: 1 in a control, 0 in gmm_dps\n{GMM_OUTPUT}"));
}
