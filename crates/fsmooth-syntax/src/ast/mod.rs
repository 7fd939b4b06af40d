//! The syntax tree. Every node is `Copy` and lives in the arena given to [`parse`](crate::parse).
//!
//! Layout and parentheses leave no trace. Sequences (statements, arguments, elements) are flat
//! slices, so a long function is not a deep tree.

mod declaration;
mod expression;
mod pattern;
mod types;

pub use declaration::*;
pub use expression::*;
pub use pattern::*;
pub use types::*;

use crate::Span;

/// An identifier, or an operator by its symbols: `+`, `|>`. A prefix operator is spelt as it is
/// defined: `~-`, `~+`, `~~~`, `!`.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// One or more names joined by dots.
pub type Path<'a> = &'a [Name<'a>];

/// A constant. A minus sign that touches a number is part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    Unit,
    Bool(bool),
    /// The value is within the range of its type: `0xFFFFFFFF` is -1.
    Integer(i128, IntegerType),
    Float(f64),
    Float32(f32),
    /// With its escapes replaced.
    String(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerType {
    Byte,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
}
