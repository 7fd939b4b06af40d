//! Machine code from the IR's machine stage: in this process, in an object file, or as text; and the C header.
//!
//! Each function is [legalised](legalise) into a [low-level IR](lir), which one of two emitters turns into
//! [code](code): a small [x86 selector](x86) for AVX2 and AVX-512 loop nests, and [Cranelift](cranelift) for the rest.
//! [`link`] then places the code, for the JIT and for objects alike. [C source](c) is written straight from the IR.
//!
//! This crate knows nothing of F~, of arrays or of why a check can fail, and it moves no computation.

mod c;
mod code;
mod compile;
mod cranelift;
mod header;
mod jit;
mod legalise;
mod link;
mod lir;
mod listing;
mod object;
mod x86;

use std::fmt;

pub use c::{Versions, c_source, launcher};
pub use header::header;
pub use jit::{Executable, Region, Signature, host_levels};
pub use listing::{assembly, clif};
pub use object::object;

/// The system refused memory, or a program is past one of Cranelift's limits.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    fn new(cause: impl fmt::Display) -> Error {
        Error(cause.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "cannot generate code: {}", self.0)
    }
}

impl std::error::Error for Error {}
