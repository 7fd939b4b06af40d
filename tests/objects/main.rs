//! An object built with default flags is safe at the edges of its arrays, and on processors older than this one.

#[path = "../support/link.rs"]
mod link;
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

const KERNELS: &str = "tests/objects/edges.fs";
const HOST: [&str; 1] = ["tests/objects/edges.c"];

#[test]
fn arrays_may_touch_an_unmapped_page_at_every_length() {
    let level = fsmooth_codegen::host_levels().pop().unwrap() as i32;
    assert_eq!(link::run(KERNELS, &[], &HOST), format!("safe up to level {level}\n"));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn older_processors_meet_no_illegal_instruction() {
    if Command::new("qemu-x86_64").arg("--version").output().is_err() {
        return eprintln!("skipped: qemu-x86_64 is not installed");
    }
    for (cpu, level) in [("Opteron_G1", 1), ("Nehalem", 2), ("Haswell", 3)] {
        // QEMU 7.2 faults on the masked lanes of an AVX2 load, which no processor does. The test above covers those.
        let host = [HOST[0], "-DGUARD_ACCESS=PROT_READ"];
        let output = link::run_under(&["qemu-x86_64", "-cpu", cpu], KERNELS, &[], &host);
        assert_eq!(output, format!("safe up to level {level}\n"), "{cpu}");
    }
}
