//! Runs a C program against an object that `fsc` has written.

use std::path::Path;
use std::process::Command;

use crate::support;

/// The program's output. Paths are relative to the package, and the C compiler must have no warning.
pub fn run(kernel: &str, fsc_options: &[&str], cc_arguments: &[&str]) -> String {
    run_under(&[], kernel, fsc_options, cc_arguments)
}

/// As [`run`], with the words of an emulator's command before the program.
pub fn run_under(emulator: &[&str], kernel: &str, fsc_options: &[&str], cc_arguments: &[&str]) -> String {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = tempfile::tempdir().unwrap();
    let kernel = package.join(kernel);
    let compiled = support::fsc(folder.path(), &[&[kernel.to_str().unwrap()], fsc_options].concat(), "");
    assert_eq!((compiled.status, compiled.stdout.as_str()), (Some(0), ""), "{}", compiled.stderr);

    let object = folder.path().join(kernel.file_name().unwrap()).with_extension("o");
    let program = folder.path().join("program");
    let mut cc = Command::new("cc");
    cc.current_dir(package).args(["-std=c99", "-O1", "-Wall", "-Wextra", "-Werror", "-I"]).arg(folder.path());
    output_of(cc.args(cc_arguments).arg(object).args(["-lm", "-o"]).arg(&program));
    let words = [emulator, &[program.to_str().unwrap()]].concat();
    output_of(Command::new(words[0]).args(&words[1..]))
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
