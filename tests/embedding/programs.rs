//! Whole programs, through `--emit exe` and `--emit c --main`.
//!
//! A sample of `tests/cases/run` goes through each. `FSC_ALL_CASES=1` takes them all.

use std::fs;

use fsmooth_ir::CpuLevel;

use crate::{FSC, Folder, STRICT, compare, in_package, outcome_of, output_of};

const SAMPLE_STEP: usize = 24;

const PROGRAM: &str = r#"let rec depth n = if n = 0 then 0.0 else sqrt (1.0 + depth (n - 1))
[<EntryPoint>]
let main argv =
    printfn "%d arguments" argv.Length
    match argv[0] with
    | "deep" -> int (10.0 * depth (int argv[1]))
    | "fail" -> failwithf "bad %s" argv[1]
    | status -> int status
"#;

/// `build` makes the program `case` from a source file, given the file's place in the sample.
fn check_cases(first: usize, build: impl Fn(&Folder, &str, usize)) {
    let folder = Folder::copy_of("tests/cases/run");
    let names = fs::read_dir(in_package("tests/cases/run")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> =
        names.map(|name| name.into_string().unwrap()).filter(|name| name.ends_with(".fs")).collect();
    names.sort();
    let (first, step) = if std::env::var_os("FSC_ALL_CASES").is_some() { (0, 1) } else { (first, SAMPLE_STEP) };
    for (position, name) in names.iter().skip(first).step_by(step).enumerate() {
        build(&folder, name, position);
        let expected = fs::read_to_string(folder.path(name).with_extension("out")).unwrap();
        compare::outputs(&folder.run("./case"), &expected).unwrap_or_else(|fault| panic!("{name}: {fault}"));
    }
}

#[test]
fn cases_run_as_executables() {
    check_cases(0, |folder, name, _| folder.fsc(&format!("{name} --emit exe -o case")));
}

/// The options that choose each version of the C that this machine can run.
fn versions() -> Vec<&'static str> {
    let options = fsmooth_codegen::host_levels().into_iter().map(|level| match level {
        CpuLevel::Baseline => "",
        CpuLevel::V2 => "-march=x86-64-v2",
        CpuLevel::V3 => "-march=x86-64-v3",
        CpuLevel::V4 => "-march=x86-64-v4",
    });
    options.chain(["-DFS_VECTOR_BITS=0"]).collect()
}

#[test]
fn cases_run_as_c_without_warnings_or_undefined_behaviour() {
    let versions = versions();
    check_cases(SAMPLE_STEP / 2, |folder, name, position| {
        let version = versions[position % versions.len()];
        let sanitisers = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all";
        folder.fsc(&format!("{name} --emit c --main -o case.c"));
        folder.run(&format!("gcc -std=c99 {STRICT} {sanitisers} {version} case.c -pthread -lm -o case"));
    });
}

#[test]
fn every_version_of_the_c_agrees_with_the_interpreter() {
    let folder = Folder::new();
    folder.write("lanes.fs", include_str!("lanes.fs"));
    let expected = output_of(folder.command(FSC).args(["run", "--interpret", "lanes.fs"]));
    folder.fsc("lanes.fs --emit c --main");
    for version in versions().into_iter().filter(|version| !version.ends_with("v2")) {
        folder.run(&format!("gcc -std=c99 {STRICT} {version} lanes.c -pthread -lm"));
        assert_eq!(folder.run("./a.out"), expected, "{version}");
    }
}

#[test]
fn a_program_takes_arguments_recurses_and_fails_as_under_fsc_run() {
    let folder = Folder::new();
    folder.write("main.fs", PROGRAM);
    folder.fsc("main.fs --emit exe");
    folder.fsc("main.fs --emit c --main");
    assert!(!folder.path("main.h").exists());
    folder.run("gcc -O1 main.c -pthread -lm -o from_c");
    for program in ["./main", "./from_c"] {
        let run = |arguments: &[&str]| outcome_of(folder.command(program).args(arguments).env_clear());
        assert_eq!(run(&["7"]), (Some(7), "1 arguments\n".into(), String::new()));
        assert_eq!(run(&["deep", "2000000"]), (Some(16), "2 arguments\n".into(), String::new()));
        assert_eq!(run(&["fail", "luck"]), (Some(1), "2 arguments\n".into(), "main.fs:7:17: bad luck\n".into()));
        for (arguments, words) in [(&[][..], "index 0 is out of bounds"), (&["deep", "-1"], "too deep")] {
            let (status, _, message) = run(arguments);
            assert!(status == Some(1) && message.starts_with("main.fs:") && message.contains(words), "{message}");
        }
    }
}

#[test]
fn without_a_c_compiler_the_message_says_what_to_install() {
    let folder = Folder::new();
    folder.write("main.fs", "let f (x: int) = x");
    folder.write("old", "old");
    for kind in ["exe", "shared"] {
        let mut fsc = folder.command(FSC);
        let (status, _, message) =
            outcome_of(fsc.args(["main.fs", "--emit", kind, "-o", "old"]).env("PATH", folder.path("")));
        assert!(status == Some(1) && message.contains("`cc`") && message.contains("apt install"), "{message}");
        assert_eq!(fs::read_to_string(folder.path("old")).unwrap(), "old");
    }
}

#[test]
fn odd_names_stay_text_and_sources_stay_whole() {
    let (folder, source) = (Folder::new(), "printfn \"ran\"");
    for name in ["-o $HOME; 'a' \"b\" ??", "@options"] {
        folder.write(&format!("{name}.fs"), source);
        output_of(folder.command(FSC).args(["--emit", "exe", "--", &format!("{name}.fs")]));
        assert_eq!(output_of(&mut folder.command(&format!("./{name}"))), "ran\n");
    }
    folder.write("script", source);
    let (status, _, message) = outcome_of(folder.command(FSC).args(["script", "--emit", "exe"]));
    assert!(status == Some(1) && message.contains("source file"), "{message}");
    assert_eq!(fs::read_to_string(folder.path("script")).unwrap(), source);
}

#[test]
fn options_that_contradict_each_other_are_a_wrong_command_line() {
    let arm = "--target aarch64-unknown-linux-gnu";
    for options in ["--emit shared --main", "--emit exe --export f", &format!("{arm} --cpu x86-64-v3"), "--target vax"]
    {
        let (status, _, message) = outcome_of(Folder::new().command(FSC).arg("main.fs").args(options.split(' ')));
        assert_eq!(status, Some(2), "{options}: {message}");
    }
}
