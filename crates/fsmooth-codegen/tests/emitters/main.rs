//! Runs hand-built machine-stage functions through both emitters, at every level that the host has.

mod arithmetic;
mod control;
mod formula;
mod harness;
mod jit;
mod memory;
mod object;
