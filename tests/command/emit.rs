//! `fsc FILE --emit KIND`.

use crate::Project;

const KERNEL: &str = "\
/// Scales a vector.
let scale (k: float) (v: float[]) = Array.map (fun x -> k * x) v
let total (v: float[]) = Array.sum v
let private hidden (x: float) = x
let twice f x = f (f x)
";

#[test]
fn the_object_and_header_are_named_after_the_last_file() {
    let project = Project::new(&[("src/first.fs", "let other (x: int) = x"), ("src/kernel.fs", KERNEL)]);
    let outcome = project.fsc("src/first.fs src/kernel.fs");
    assert_eq!(outcome.status, Some(0));
    assert!(outcome.stderr.contains("twice"), "a function with no C form is skipped with a note");
    assert_eq!(project.files(), ["kernel.h", "kernel.o", "src"]);
    let header = project.read("kernel.h");
    for declared in ["Scales a vector.", "scale_size(", "scale_dps(", "total_dps("] {
        assert!(header.contains(declared), "{declared}");
    }
    assert!(!header.contains("hidden_dps") && !header.contains("other_dps"));
}

#[test]
fn exports_are_chosen_and_prefixed() {
    let project = Project::new(&[("kernel.fs", KERNEL)]);
    project.output("kernel.fs --export total --prefix my_ --cpu x86-64-v2 -o out.o");
    assert!(project.read("out.o").contains("my_total_dps"));
    assert!(project.read("out.h").contains("my_total_dps(") && !project.read("out.h").contains("scale_dps"));
    assert!(project.errors("kernel.fs --export twice").contains("twice"));
    assert!(project.errors("kernel.fs --export missing").contains("missing"));
}

#[test]
fn each_stage_is_printed_or_saved() {
    let project = Project::new(&[("kernel.fs", KERNEL)]);
    for kind in ["ir", "ir --unoptimised", "dps", "clif", "asm"] {
        let listing = project.output(&format!("kernel.fs --emit {kind}"));
        assert!(listing.contains("scale"), "{kind}");
        project.output(&format!("kernel.fs --emit {kind} -o listing"));
        assert_eq!(project.read("listing"), listing);
    }
}

#[test]
fn a_source_file_is_never_overwritten() {
    let project = Project::new(&[("main.fs", "#load \"lib.h\"\nlet f (x: int) = x"), ("lib.h", "let g = 1")]);
    for output in ["main.fs", "./main.fs --emit ir", "lib.o"] {
        assert!(project.errors(&format!("main.fs -o {output}")).contains("source file"), "{output}");
    }
    assert_eq!(project.files(), ["lib.h", "main.fs"]);
    assert_eq!(project.read("lib.h"), "let g = 1");
}

#[test]
fn a_failed_build_leaves_the_old_outputs() {
    let project =
        Project::new(&[("a.fs", "let f x = y"), ("a.o", "old"), ("b.fs", KERNEL), ("b.o", "old"), ("b.h/x", "")]);
    project.errors("a.fs");
    assert!(project.errors("b.fs").contains("cannot write `b.h`"));
    assert_eq!([project.read("a.o"), project.read("b.o")], ["old", "old"]);
    assert_eq!(project.files(), ["a.fs", "a.o", "b.fs", "b.h", "b.o"]);
}
