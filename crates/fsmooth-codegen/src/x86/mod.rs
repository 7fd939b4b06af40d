//! The emitter for wide nests, at AVX2 and AVX-512, where Cranelift stops at 128 bits.
//!
//! [`select`] picks instructions over virtual registers, regalloc2 allocates them, and [`emit`] lays the blocks out
//! around a [`frame`] and hands each instruction to the [`assembler`].

mod assembler;
mod detect;
mod emit;
mod frame;
mod jumps;
mod moves;
mod registers;
mod select;
mod vcode;

use fsmooth_ir::CpuLevel;

pub use detect::detect_cpu;

use crate::code::{Code, Placement};
use crate::{Error, lir};

pub fn emit(function: &lir::Function, placement: Placement) -> Result<Code, Error> {
    let has_avx512 = function.level == CpuLevel::V4;
    let vcode = select::select(function, has_avx512, placement);
    let options = regalloc2::RegallocOptions { validate_ssa: cfg!(debug_assertions), ..Default::default() };
    let mut allocation = regalloc2::run(&vcode, &registers::environment(has_avx512), &options).map_err(Error::new)?;
    moves::drop_redundant_moves(&vcode, &mut allocation);
    Ok(emit::emit(&vcode, &allocation, &frame::Frame::new(function, &vcode, &allocation), has_avx512))
}
