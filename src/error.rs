//! Every way in which a command can fail.

use std::io;
use std::path::PathBuf;

use fsmooth_ir::abi::Status;
use fsmooth_ir::{Location, RunFailure};
use fsmooth_syntax::{Diagnostic, SourceMap, Span};

use crate::report;

#[derive(Debug)]
pub enum Error {
    /// The program is not F~.
    Refused(Vec<Diagnostic>),
    /// The program ran, and failed at this place.
    Failed(RunFailure, Location),
    File {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    /// The system cannot do what was asked, through no fault of the program.
    System(io::Error),
}

impl Error {
    /// Writes to standard error.
    pub fn print(&self, sources: &SourceMap) {
        match self {
            Error::Refused(diagnostics) => report::print(sources, diagnostics),
            Error::Failed(failure, location) => match find(sources, location) {
                Some(span) => {
                    report::print(sources, &[Diagnostic::error(code(failure.status), span, &failure.message)])
                }
                None => report::print_plain(&failure.message),
            },
            Error::File { action, path, cause } => {
                report::print_plain(format_args!("cannot {action} `{}`: {cause}", path.display()));
            }
            Error::System(cause) => report::print_plain(cause),
        }
    }
}

impl From<Vec<Diagnostic>> for Error {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Error::Refused(diagnostics)
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Error::System(cause)
    }
}

impl From<fsmooth_codegen::Error> for Error {
    fn from(cause: fsmooth_codegen::Error) -> Self {
        Error::System(io::Error::other(cause))
    }
}

/// The REPL may hold several versions of a file, of which the newest that fits is taken.
fn find(sources: &SourceMap, location: &Location) -> Option<Span> {
    let named = sources.files().rev().filter(|&file| sources.name(file) == &*location.file);
    named.map(|file| Span { file, start: location.bytes.start, end: location.bytes.end }).find(|&span| {
        sources.text(span.file).get(span.range()).is_some() && sources.location(span).line == location.line
    })
}

fn code(status: Status) -> &'static str {
    match status {
        Status::OutOfBounds => "out-of-bounds",
        Status::ShapeMismatch => "shape-mismatch",
        Status::DivideByZero => "divide-by-zero",
        Status::OutOfMemory => "out-of-memory",
        Status::TooDeep => "too-deep",
        Status::Ok | Status::Failed | Status::Overlap | Status::BadArgument => "failed",
    }
}
