//! `fsc run` and `fsc check`.

use crate::Project;

const RUN: [&str; 2] = ["run", "run --interpret"];

#[test]
fn an_entry_point_gets_the_arguments_and_gives_the_status() {
    let source =
        "printfn \"first\"\n[<EntryPoint>]\nlet main argv =\n  for a in argv do printfn \"%s\" a\n  int argv[0]";
    let project = Project::new(&[("main.fs", source)]);
    for run in RUN {
        let outcome = project.fsc(&format!("{run} main.fs -- 7 --emit é"));
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(7), "first\n7\n--emit\né\n"));
    }
}

#[test]
fn a_file_is_loaded_once_and_relative_to_its_loader() {
    let project = Project::new(&[
        ("lib/units.fs", "printfn \"units\"\nlet foot = 0.3048"),
        ("lib/shapes.fs", "module Geometry\n#load \"units.fs\"\nlet yard = 3.0 * Units.foot"),
        ("main.fs", "#load \"lib/shapes.fs\" \"./lib/units.fs\"\nprintfn \"%f\" Geometry.yard"),
    ]);
    for files in ["main.fs", "lib/units.fs lib/shapes.fs main.fs"] {
        assert_eq!(project.output(&format!("run {files}")), "units\n0.914400\n");
    }
}

#[test]
fn files_that_cannot_be_read_are_named() {
    let project = Project::new(&[("a.fs", "#load \"b.fs\""), ("b.fs", "#load \"a.fs\""), ("c.fs", "\n#load \"d.fs\"")]);
    std::fs::write(project.0.path().join("latin1.fs"), b"let caf\xe9 = 1").unwrap();
    assert!(project.errors("check a.fs").contains("load each other"));
    assert!(project.errors("check c.fs").contains("c.fs:2:7"));
    assert!(project.errors("check d.fs").contains("cannot read `d.fs`"));
    assert!(project.errors("check latin1.fs").contains("UTF-8"));
}

#[test]
fn check_runs_nothing_and_writes_nothing() {
    let project = Project::new(&[("a.fs", "printfn \"ran\"\nlet f x = x + 1\nfailwith \"ran\""), ("empty.fs", "")]);
    assert_eq!(project.output("check a.fs empty.fs"), "");
    assert_eq!(project.files(), ["a.fs", "empty.fs"]);
}

#[test]
fn recursion_goes_deep_and_an_endless_one_is_a_failure() {
    let source = "let rec depth n = if n = 0.0 then 0.0 else sqrt (depth (n - 1.0) + n)\n\
                  [<EntryPoint>]\nlet main argv = printfn \"%.0f\" (depth (float argv[0])); 0";
    let project = Project::new(&[("deep.fs", source)]);
    for run in RUN {
        assert_eq!(project.output(&format!("{run} deep.fs -- 100000")), "317\n");
        assert!(project.errors(&format!("{run} deep.fs -- 0.5")).contains("too deep"));
    }
}

#[test]
fn a_wrong_command_line_has_status_2() {
    let project = Project::new(&[("a.fs", "")]);
    for line in ["run", "check", "--emit ir", "a.fs --emit pdf", "a.fs --cpu z80", "a.fs --prefix 1-", "a.fs --main"] {
        assert_eq!(project.fsc(line).status, Some(2), "{line}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn sse_code_compares_vectors_at_unaligned_addresses() {
    let source = "[<DontInline>]
let above (v: float[]) = Array.init (v.Length - 1) (fun i -> if float i <= v[i + 1] then 1.0 else 0.0)
[<DontInline>]
let below (v: float[]) = Array.init (v.Length - 1) (fun i -> if float i >= v[i + 1] then 1.0 else 0.0)
let v = Array.create 41 9.5
printfn \"%.0f %.0f\" (Array.sum (above v)) (Array.sum (below v))";
    assert_eq!(Project::new(&[("a.fs", source)]).fsc("run --cpu x86-64-v2 a.fs").stdout, "10 30\n");
}
