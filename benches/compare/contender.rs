//! Builds one version of a kernel, with a timing loop in C, and loads it.

use std::ffi::{CString, OsStr, c_void};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::cases::Case;

pub struct Contender {
    pub name: String,
    pub author: Author,
    timed: Timed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    StrictC,
    FastC,
    Fsc,
}

/// The seconds that one call takes, or a negative number if it fails.
type Timed = unsafe extern "C" fn(repetitions: i64, views: *const *const usize) -> f64;

const NATIVE: [&str; 6] = ["-O3", "-march=native", "-mprefer-vector-width=512", "-fno-math-errno", "-fPIC", "-c"];

impl Contender {
    /// The C builds and then fsc's, for the kernel of this case.
    pub fn all(case: &Case, fsc_flags: &[String]) -> Result<Vec<Contender>> {
        let work = tempfile::tempdir()?;
        let kernels = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/kernels");
        let source = |extension| kernels.join(case.kernel).with_extension(extension);
        let clang =
            (14..=30).rev().map(|version| format!("clang-{version}")).chain(["clang".into()]).find(is_installed);

        let mut contenders = Vec::new();
        for compiler in Some("gcc".to_owned()).filter(is_installed).into_iter().chain(clang) {
            let fast: &[&str] = if compiler == "gcc" { &["-ffast-math"] } else { &["-ffast-math", "-fveclib=libmvec"] };
            for (author, flags) in [(Author::StrictC, &[][..]), (Author::FastC, fast)] {
                let name = compiler.clone() + &flags.concat();
                let object = work.path().join(format!("{}.o", contenders.len()));
                run(Command::new(&compiler).args(NATIVE).args(flags).arg(source("c")).arg("-o").arg(&object))?;
                contenders.push(Contender {
                    name,
                    author,
                    timed: load(case, &object, kernels.join("baseline.h"), true)?,
                });
            }
        }
        let object = work.path().join(case.kernel).with_extension("o");
        run(Command::new(env!("CARGO_BIN_EXE_fsc")).arg(source("fs")).arg("-o").arg(&object).args(fsc_flags))?;
        let timed = load(case, &object, object.with_extension("h"), false)?;
        contenders.push(Contender { name: "fsc".into(), author: Author::Fsc, timed });
        Ok(contenders)
    }

    /// The seconds that one call takes, on average.
    pub fn time(&self, case: &mut Case, repetitions: i64) -> Result<f64> {
        let views: Vec<_> =
            [&mut case.result].into_iter().chain(&mut case.arguments).map(|array| array.view()).collect();
        let addresses: Vec<_> = views.iter().map(|view| view.as_ptr()).collect();
        // SAFETY: all cases of a kernel have the types that its timer was built for, and shapes that suit it.
        let seconds = unsafe { (self.timed)(repetitions, addresses.as_ptr()) };
        if seconds < 0.0 { Err(format!("{} failed on {}", self.name, case.label).into()) } else { Ok(seconds) }
    }
}

/// Links the object with a timer. The library stays loaded until the process ends.
fn load(case: &Case, object: &Path, header: PathBuf, needs_prototype: bool) -> Result<Timed> {
    let arguments =
        (1..).zip(&case.arguments).map(|(position, array)| array.passed_from(&format!("views[{position}]")));
    let arguments: Vec<_> = [case.result.filled_from("views[0]")].into_iter().chain(arguments).collect();
    let types: Vec<_> = case.arguments.iter().map(|array| array.c_type()).collect();
    let prototype = format!("fs_status {}_dps(fs_context *, void *, {});", case.kernel, types.join(", "));
    let (timer, library) = (object.with_extension("c"), object.with_extension("so"));
    let source = format!(
        "#include {header:?}\n{}\n#define CALL {}_dps(&cx, {})\n{}",
        if needs_prototype { &prototype } else { "" },
        case.kernel,
        arguments.join(", "),
        include_str!("timer.c"),
    );
    fs::write(&timer, source)?;
    run(Command::new("cc").args(["-O2", "-shared", "-fPIC", "-o"]).args([&library, &timer, object]).arg("-lm"))?;

    let path = CString::new(library.into_os_string().into_encoded_bytes())?;
    // SAFETY: the library was just built, runs nothing as it loads, and defines `timed` with this type.
    let timed = unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
        let timed = if library.is_null() { library } else { libc::dlsym(library, c"timed".as_ptr()) };
        std::mem::transmute::<*mut c_void, Option<Timed>>(timed)
    };
    timed.ok_or_else(|| format!("cannot load {path:?}").into())
}

fn is_installed(program: &impl AsRef<OsStr>) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!("{} failed: {}", command.get_program().display(), String::from_utf8_lossy(&output.stderr).trim())
        .into())
}
