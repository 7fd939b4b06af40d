//! The `fsc` command.

mod arguments;
mod emit;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod output;
mod toolchain;

use std::ffi::{CString, OsString};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use fsmooth_ir::{Datum, Elements};

use crate::{Engine, Error, Session, Stack, repl, report, with_large_stack};
use arguments::{Arguments, Command, Cpu};

pub fn main() -> ExitCode {
    // Rust ignores this signal, but a command should end quietly when the reader of its output has gone.
    // SAFETY: the default action is no handler of ours, so there is nothing that it could interrupt unsafely.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };

    let arguments = Arguments::parse();
    let status = with_large_stack(|stack| {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        heap::prefer_huge_pages();
        let mut session = Session::default();
        let status = obey(&arguments, &mut session, stack).unwrap_or_else(|error| {
            error.print(session.sources());
            ExitCode::FAILURE
        });
        // Freeing every node, just before the process ends, would only take time.
        std::mem::forget(session);
        status
    });
    status.unwrap_or_else(|cause| {
        report::print_plain(format_args!("cannot start a thread: {cause}"));
        ExitCode::FAILURE
    })
}

fn obey(arguments: &Arguments, session: &mut Session, stack: Stack) -> Result<ExitCode, Error> {
    match &arguments.command {
        Some(Command::Run { files, interpret, cpu, arguments }) => {
            let engine = if *interpret { Engine::Interpreter } else { Engine::native(cpu.map(Cpu::level), stack)? };
            return run(session, engine, files, arguments);
        }
        Some(Command::Check { files }) => {
            session.add_files(files)?;
            session.executable()?;
        }
        Some(Command::Repl { files }) => repl::run(session, Engine::native(None, stack)?, files)?,
        None if arguments.compile.files.is_empty() => repl::run(session, Engine::native(None, stack)?, &[])?,
        None => emit::emit(session, &arguments.compile)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn run(
    session: &mut Session,
    mut engine: Engine,
    files: &[PathBuf],
    arguments: &[OsString],
) -> Result<ExitCode, Error> {
    session.add_files(files)?;
    let text = |argument: &OsString| CString::new(argument.as_encoded_bytes()).expect("an argument has no NUL");
    let argv = Datum { shape: vec![arguments.len()], elements: Elements::Texts(arguments.iter().map(text).collect()) };
    let results = engine.run(session.executable()?, &[argv])?;
    let status = results[0].numbers().next().expect("`main` gives a status");
    // As in C, only the low byte reaches the parent.
    Ok(ExitCode::from(status.bits() as u8))
}
