//! Runs a program's `main` in this process.

use std::io::{self, BufWriter, Write};

use fsmooth_codegen::{Executable, Region, Signature};
use fsmooth_ir::{CpuLevel, Datum, Program, interpret};

use crate::{Error, Stack};

pub enum Engine {
    /// The reference interpreter, on the program as it is.
    Interpreter,
    /// The optimiser and the JIT.
    Native { level: CpuLevel, region: Region, stack: Stack },
}

impl Engine {
    /// Without a level, it uses the best that this machine has.
    pub fn native(level: Option<CpuLevel>, stack: Stack) -> Result<Engine, Error> {
        let level = level.unwrap_or(host_level());
        if level > host_level() {
            return Err(io::Error::other("this machine cannot run code for that `--cpu`; choose a lower one").into());
        }
        Ok(Engine::Native { level, region: Region::reserve()?, stack })
    }

    /// What the program prints goes to this process's standard output and error.
    pub fn run(&mut self, program: Program, arguments: &[Datum]) -> Result<Vec<Datum>, Error> {
        let (outcome, program) = match self {
            Engine::Interpreter => {
                let mut output = BufWriter::new(io::stdout().lock());
                let outcome = interpret::run(&program, arguments, &mut output, &mut io::stderr());
                output.flush()?;
                (outcome, program)
            }
            Engine::Native { level, region, stack } => {
                let signature = Signature::of_main(&program);
                let program = crate::lower(crate::optimise(program), &[*level]);
                let executable = Executable::compile(&program, signature)?;
                (executable.call(region, stack.recursion_budget(), arguments), program)
            }
        };
        outcome.map_err(|failure| {
            let location = program.locations.get(failure.origin).cloned().unwrap_or_default();
            Error::Failed(failure, location)
        })
    }
}

/// The best level that this machine can run.
pub(crate) fn host_level() -> CpuLevel {
    fsmooth_codegen::host_levels().pop().unwrap_or_default()
}
