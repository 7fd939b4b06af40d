//! `fsc FILE… --emit KIND`: compiles functions to be called from C or a whole program, or shows a stage on the way.

use std::io::{self, Write};
use std::path::{Path, PathBuf, absolute};

use clap::CommandFactory;
use clap::error::ErrorKind;
use fsmooth_codegen::{c_source, header, launcher, object};
use fsmooth_ir::{CpuLevel, Program};
use fsmooth_specialise::Selection;
use itertools::Itertools;

use super::arguments::{Arguments, Compile, Emit, Target};
use super::output::{self, Mode};
use super::toolchain::{self, Input, Product};
use crate::load::identity;
use crate::{Error, Session, lower, lower_for_c, optimise, pass_destinations, report};

pub fn emit(session: &mut Session, options: &Compile) -> Result<(), Error> {
    if let Some(conflict) = conflict(options) {
        Arguments::command().error(ErrorKind::ArgumentConflict, conflict).exit();
    }
    let program = select(session, options)?;
    let program = if options.unoptimised { program } else { optimise(program) };
    let listing = match options.emit {
        Emit::Obj => return write(session, options, build(Product::Object, program, options)?, "o"),
        Emit::Shared => return write(session, options, build(Product::SharedLibrary, program, options)?, "so"),
        Emit::Exe => return write(session, options, build(Product::Executable, program, options)?, ""),
        Emit::C => {
            let (source, program) = translate(program, options);
            return write(session, options, Built { code: source.into(), mode: Mode::Data, program }, "c");
        }
        Emit::Ir => program.to_string(),
        Emit::Dps => pass_destinations(program).to_string(),
        Emit::Clif => fsmooth_codegen::clif(&lower(program, &native_levels(options)))?,
        Emit::Asm => fsmooth_codegen::assembly(&lower(program, &native_levels(options)))?,
    };
    match &options.output {
        Some(path) => output::replace(session, &[(path, listing.as_bytes(), Mode::Data)]),
        None => Ok(io::stdout().write_all(listing.as_bytes())?),
    }
}

/// What is wrong with a command line whose options are each right.
fn conflict(options: &Compile) -> Option<&'static str> {
    match options.emit {
        Emit::Obj | Emit::Shared if options.main => {
            Some("`--main` needs `--emit c`, `ir`, `dps`, `clif` or `asm`; for a program use `--emit exe`")
        }
        Emit::Exe if options.export.is_some() || options.prefix.is_some() => {
            Some("a program exports nothing, so `--emit exe` takes neither `--export` nor `--prefix`")
        }
        Emit::Ir | Emit::Dps | Emit::Clif | Emit::Asm if options.depfile.is_some() => {
            Some("`--depfile` needs `--emit obj`, `shared`, `c` or `exe`")
        }
        _ if options.cpu.is_some() && options.target == Some(Target::Aarch64) => {
            Some("`--cpu` names a level of x86-64, which is not the target")
        }
        Emit::Clif | Emit::Asm if foreign_target(options).is_some() => {
            Some("code for another target comes from its C compiler; use `--emit c` to see the source")
        }
        _ => None,
    }
}

fn select(session: &mut Session, options: &Compile) -> Result<Program, Error> {
    let unit = session.add_files(&options.files)?.pop().expect("there is at least one file");
    if options.main || options.emit == Emit::Exe {
        return session.executable();
    }
    let selection =
        Selection { unit, names: options.export.clone(), prefix: options.prefix.clone().unwrap_or_default() };
    let (program, notes) = session.exports(&selection)?;
    report::print(session.sources(), &notes);
    Ok(program)
}

/// The contents of an output file, and the program in it, at the machine stage.
struct Built {
    code: Vec<u8>,
    mode: Mode,
    program: Program,
}

fn build(product: Product, program: Program, options: &Compile) -> Result<Built, Error> {
    let mode = if product == Product::Object { Mode::Data } else { Mode::Executable };
    if let Some(target) = foreign_target(options) {
        let (source, program) = translate(program, options);
        return Ok(Built { code: toolchain::build(product, &[Input::Source(source)], Some(target))?, mode, program });
    }
    let program = lower(program, &native_levels(options));
    let object = object(&program)?;
    let code = match product {
        Product::Object => object,
        Product::SharedLibrary => toolchain::build(product, &[Input::Object(object)], None)?,
        Product::Executable => {
            toolchain::build(product, &[Input::Source(launcher(&program)), Input::Object(object)], None)?
        }
    };
    Ok(Built { code, mode, program })
}

/// Gives C source, and the program at the machine stage.
fn translate(program: Program, options: &Compile) -> (String, Program) {
    let widest = match (options.cpu, options.target) {
        (Some(cpu), _) => cpu.level(),
        (None, Some(Target::Aarch64)) => CpuLevel::Baseline,
        (None, _) => CpuLevel::V4,
    };
    let levels: Vec<_> = LEVEL_OF_EACH_WIDTH.into_iter().filter(|&level| level <= widest).collect();
    let versions = lower_for_c(program, &levels);
    (c_source(&versions, &module_name(options)), versions.plain)
}

const LEVEL_OF_EACH_WIDTH: [CpuLevel; 3] = [CpuLevel::Baseline, CpuLevel::V3, CpuLevel::V4];

fn native_levels(options: &Compile) -> Vec<CpuLevel> {
    match options.cpu {
        Some(cpu) => vec![cpu.level()],
        None if cfg!(target_arch = "x86_64") => LEVEL_OF_EACH_WIDTH.into(),
        None => vec![CpuLevel::Baseline],
    }
}

fn foreign_target(options: &Compile) -> Option<Target> {
    options.target.filter(|target| !target.is_host())
}

/// Writes the code and, unless it is a whole program, its header beside it.
fn write(session: &Session, options: &Compile, built: Built, extension: &str) -> Result<(), Error> {
    let path = options.output.clone().unwrap_or_else(|| last_file_name(options).with_extension(extension));
    let mut files = vec![(path.clone(), built.code, built.mode)];
    if built.program.main.is_none() && !output::is_device(&path) {
        files.push((path.with_extension("h"), header(&built.program, &module_name(options)).into(), Mode::Data));
    }
    files.extend(options.depfile.clone().map(|depfile| (depfile, make_rule(session, &path).into(), Mode::Data)));
    if let Some((shared, ..)) = files.iter().duplicates_by(|(path, ..)| absolute(identity(path)).ok()).next() {
        let cause = io::Error::other("two of the outputs would go there; choose another path");
        return Err(Error::File { action: "write", path: shared.clone(), cause });
    }
    output::replace(session, &files.iter().map(|(path, bytes, mode)| (&**path, &bytes[..], *mode)).collect_vec())
}

/// Says that the output depends on every file that was read.
fn make_rule(session: &Session, output: &Path) -> String {
    let escape = |path: &Path| path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    format!("{}: {}\n", escape(output), session.paths().iter().sorted().map(|path| escape(path)).format(" "))
}

fn module_name(options: &Compile) -> String {
    format!("{}{}", options.prefix.as_deref().unwrap_or_default(), last_file_name(options).with_extension("").display())
}

fn last_file_name(options: &Compile) -> PathBuf {
    options.files.last().map(PathBuf::as_path).and_then(Path::file_name).unwrap_or_default().into()
}
