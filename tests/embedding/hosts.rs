//! The C and C++ programs in `hosts/` call `kernel.fs`, both as an object and as C source.

use std::sync::LazyLock;

use crate::{Folder, STRICT, block_of};

/// The C source is optimised in GCC's default dialect and for this machine, where it would fuse products if allowed.
static BUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::copy_of("tests/embedding/hosts");
    folder.fsc("kernel.fs");
    folder.fsc("kernel.fs --emit c -o source.c");
    folder.run(&format!("gcc -O2 -march=native {STRICT} -c source.c"));
    folder
});

/// Links the host with each form of the kernel in turn, and runs it.
fn check(host: &str, options: &str) {
    let compiler = if host.ends_with(".cpp") { "g++ -std=c++11" } else { "gcc -std=c99" };
    let program = format!("./{host}{}.out", options.replace(' ', ""));
    for kernel in ["kernel.o", "source.o"] {
        BUILT.run(&format!("{compiler} {STRICT} {host} {kernel} {options} -lm -o {program}"));
        BUILT.run(&program);
    }
}

#[test]
fn results_and_failures_reach_the_host() {
    check("results.c", "");
}

#[test]
fn a_kernel_runs_in_a_static_constructor() {
    check("constructor.cpp", "");
}

#[test]
fn a_kernel_runs_in_a_static_executable() {
    check("results.c", "-static");
}

#[test]
fn a_kernel_runs_on_many_threads() {
    check("threads.c", "-pthread");
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "the C library allows no stack so small")]
fn a_kernel_runs_on_a_small_stack() {
    check("small_stack.c", "-pthread");
}

#[test]
fn arguments_are_checked_on_entry() {
    check("entry_checks.c", "");
}

#[test]
fn a_region_that_is_too_small_is_not_overrun() {
    check("small_region.c", "-O1");
}

#[test]
fn two_modules_share_a_program() {
    BUILT.fsc("kernel.fs --export square --prefix other_ -o other.o");
    check("two_modules.c", "other.o");
}

#[test]
fn a_shared_library_is_opened_or_linked() {
    let folder = Folder::copy_of("tests/embedding/hosts");
    folder.fsc("kernel.fs --emit shared");
    for host in ["dlopen.c -ldl", "results.c ./kernel.so"] {
        folder.run(&format!("gcc -std=c99 {STRICT} {host}"));
        folder.run("./a.out");
    }
}

#[test]
fn a_kernel_is_built_for_aarch64() {
    let folder = Folder::copy_of("tests/embedding/hosts");
    if ["aarch64-linux-gnu-gcc", "qemu-aarch64"]
        .iter()
        .any(|tool| folder.command(tool).arg("--version").output().is_err())
    {
        return eprintln!("skipped: this needs gcc-aarch64-linux-gnu and qemu-user");
    }
    folder.fsc("kernel.fs --target aarch64-unknown-linux-gnu");
    folder.run(&format!("aarch64-linux-gnu-gcc {STRICT} -static results.c kernel.o -lm"));
    folder.run("qemu-aarch64 a.out");

    folder.write("sum.fs", "printfn \"%d\" (Array.sum (Array.init 1000 (fun i -> i * i)))");
    folder.fsc("sum.fs --emit exe --target aarch64-unknown-linux-gnu");
    assert_eq!(folder.run("qemu-aarch64 -L /usr/aarch64-linux-gnu sum"), "332833500\n");
}

#[test]
fn the_first_screen_of_the_guide_works() {
    let folder = Folder::new();
    folder.write("stats.fs", &block_of("docs/embedding.md", "fsharp"));
    folder.write("main.c", &block_of("docs/embedding.md", "c"));
    folder.fsc("stats.fs");
    folder.run(&format!("cc {STRICT} main.c stats.o -lm"));
    assert_eq!(folder.run("./a.out"), "-2 -1 3\n");
}
