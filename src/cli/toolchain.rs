//! Runs a C compiler, to link or to compile for another processor.
//!
//! It works in a temporary folder, on files with fixed names. No shell is involved, and no name of the user's is on
//! its command line, so none can be taken for an option.

use std::fs;
use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};

use super::arguments::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Object,
    SharedLibrary,
    Executable,
}

pub enum Input {
    Object(Vec<u8>),
    Source(String),
}

/// The bytes of the product. `target` is `None` for this machine.
pub fn build(product: Product, inputs: &[Input], target: Option<Target>) -> io::Result<Vec<u8>> {
    let (compiler, package) = match target {
        None => ("cc", "build-essential"),
        Some(Target::Aarch64) => ("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu"),
        Some(Target::X86_64) => ("x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu"),
    };
    let folder = tempfile::tempdir()
        .map_err(|cause| io::Error::other(format!("cannot make a temporary folder; check `TMPDIR`: {cause}")))?;
    let output = folder.path().join("output");
    let mut command = Command::new(compiler);
    command.args(["-O2", "-fPIC", "-fno-math-errno", "-o"]).arg(&output);
    for input in inputs {
        let (path, contents) = match input {
            Input::Object(bytes) => (folder.path().join("code.o"), &bytes[..]),
            Input::Source(text) => (folder.path().join("source.c"), text.as_bytes()),
        };
        fs::write(&path, contents)?;
        command.arg(path);
    }
    command.args(match product {
        Product::Object => &["-c"][..],
        Product::SharedLibrary => &["-shared", "-lm"],
        Product::Executable => &["-pthread", "-lm"],
    });

    let ran = command.stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => io::Error::other(format!(
            "cannot find the C compiler `{compiler}` on the PATH; install one, on Debian or Ubuntu with `apt install {package}`"
        )),
        _ => io::Error::other(format!("cannot run `{compiler}`: {cause}")),
    })?;
    if !ran.status.success() {
        let said = String::from_utf8_lossy(&ran.stderr);
        return Err(io::Error::other(format!("`{compiler}` failed ({})\n{}", ran.status, said.trim_end())));
    }
    fs::read(output).map_err(|cause| io::Error::other(format!("`{compiler}` wrote nothing: {cause}")))
}
