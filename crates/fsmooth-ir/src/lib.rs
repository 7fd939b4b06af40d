//! The intermediate representation: first-order, monomorphic, in SSA form with nested blocks.
//!
//! One structure serves three [`Stage`]s, which share their scalar operations and control flow, and so one
//! builder, printer, verifier and simplifier. They differ in how they speak of data: immutable arrays, then explicit
//! memory, then nothing that a processor cannot do.
//!
//! This crate knows nothing of F~'s syntax or types, nor of any code generator.

pub mod abi;
mod builder;
mod constant;
mod datum;
mod effect;
mod foreign;
mod function;
pub mod interpret;
mod op;
mod print;
mod program;
mod types;
mod verify;

pub use builder::{Builder, Carried, Definition, Gathered, LoopResults, OpenLoop};
pub use constant::Constant;
pub use datum::{Datum, Elements, RunFailure};
pub use effect::{Effect, Effects};
pub use foreign::{Foreign, Libm};
pub use function::{Block, Function, Inlining, Linkage, Stmt, Value, ValueTable, Values};
pub use op::{Access, BinaryOp, Callee, CompareOp, Failure, Gather, Loop, Op, Order, TILE_COLUMNS, UnaryOp};
pub use program::{
    CpuLevel, Export, FuncId, Location, Origin, Parameter, Program, Remark, RemarkKind, SizeFunction, Sizing, Stage,
};
pub use types::{Kind, Scalar, Type};
pub use verify::{VerifyError, verify};
