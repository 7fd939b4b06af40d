//! The F~ compiler as a library, and the `fsc` command built on it.
//!
//! A [`Session`] takes source files through parsing, inference and specialisation to the IR. [`optimise`],
//! [`pass_destinations`] and [`lower`] take that down to what a code generator accepts, and an [`Engine`] runs it.
//!
//! This crate joins the stages and does all their I/O. It must never know how a stage does its work.

pub mod cli;
mod engine;
mod error;
mod library;
mod load;
mod repl;
mod report;
mod session;
mod stack;

use fsmooth_codegen::Versions;
use fsmooth_ir::{CpuLevel, Program};

pub use engine::Engine;
pub use error::Error;
pub use session::{Added, Session};
pub use stack::{Stack, with_large_stack};

/// Inlines, fuses and simplifies. The result is still a functional program, which the interpreter can run.
pub fn optimise(mut program: Program) -> Program {
    fsmooth_opt::optimise(&mut program);
    program
}

/// Makes storage explicit: each function gives the size of its result, and fills a buffer of its caller's.
pub fn pass_destinations(program: Program) -> Program {
    fsmooth_dps::pass_destinations(program)
}

/// From the functional IR to the machine stage, with loops vectorised for each of `levels`.
pub fn lower(program: Program, levels: &[CpuLevel]) -> Program {
    fsmooth_dps::to_machine(pass_destinations(program), levels)
}

/// As [`lower`], for C source: a program with no vectors, and one for each of `levels`.
pub fn lower_for_c(program: Program, levels: &[CpuLevel]) -> Versions {
    let program = pass_destinations(program);
    let vectorised = levels.iter().map(|&level| (level, fsmooth_dps::to_machine(program.clone(), &[level]))).collect();
    Versions { plain: fsmooth_dps::to_scalar_machine(program), vectorised }
}
