//! `fsc FILE… --emit KIND`: compiles functions to be called from C, or shows a stage on the way there.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap::error::ErrorKind;
use fsmooth_ir::{CpuLevel, Program};
use fsmooth_specialise::Selection;

use super::arguments::{Arguments, Compile, Emit};
use super::output;
use crate::{Error, Session, lower, optimise, pass_destinations, report};

pub fn emit(session: &mut Session, options: &Compile) -> Result<(), Error> {
    if options.main && options.emit == Emit::Obj {
        Arguments::command()
            .error(ErrorKind::ArgumentConflict, "`--main` needs `--emit ir`, `dps`, `clif` or `asm`")
            .exit();
    }
    let program = select(session, options)?;
    let program = if options.unoptimised { program } else { optimise(program) };
    let levels = match options.cpu {
        Some(cpu) => vec![cpu.level()],
        None if cfg!(target_arch = "x86_64") => vec![CpuLevel::Baseline, CpuLevel::V3, CpuLevel::V4],
        None => vec![CpuLevel::Baseline],
    };
    let listing = match options.emit {
        Emit::Obj => return write_object(session, options, &lower(program, &levels)),
        Emit::Ir => program.to_string(),
        Emit::Dps => pass_destinations(program).to_string(),
        Emit::Clif => fsmooth_codegen::clif(&lower(program, &levels))?,
        Emit::Asm => fsmooth_codegen::assembly(&lower(program, &levels))?,
    };
    match &options.output {
        Some(path) => output::replace(session, &[(path, listing.as_bytes())]),
        None => Ok(io::stdout().write_all(listing.as_bytes())?),
    }
}

fn select(session: &mut Session, options: &Compile) -> Result<Program, Error> {
    let unit = session.add_files(&options.files)?.pop().expect("there is at least one file");
    if options.main {
        return session.executable();
    }
    let selection =
        Selection { unit, names: options.export.clone(), prefix: options.prefix.clone().unwrap_or_default() };
    let (program, notes) = session.exports(&selection)?;
    report::print(session.sources(), &notes);
    Ok(program)
}

fn write_object(session: &Session, options: &Compile, program: &Program) -> Result<(), Error> {
    let source = options.files.last().and_then(|path| path.file_name()).unwrap_or_default();
    let object = options.output.clone().unwrap_or_else(|| Path::new(source).with_extension("o"));
    let header = object.with_extension("h");
    let code = fsmooth_codegen::object(program)?;
    if output::is_device(&object) {
        return output::replace(session, &[(&object, &code)]);
    }
    if header == object {
        let cause = io::Error::other("the header goes there; give `-o` the path of the object");
        return Err(Error::File { action: "write", path: object, cause });
    }
    let module = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
    let module = format!("{}{module}", options.prefix.as_deref().unwrap_or_default());
    let declarations = fsmooth_codegen::header(program, &module);
    output::replace(session, &[(&object, &code), (&header, declarations.as_bytes())])
}
