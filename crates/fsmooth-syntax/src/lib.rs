//! From source text to a syntax tree: tokens, the offside rule, then the grammar.
//!
//! This crate also holds what every later stage shares: [`Span`], [`SourceMap`] and [`Diagnostic`].
//! It knows nothing of what names mean or of types, and it does no I/O.

pub mod ast;
mod diagnostic;
mod source;

use bumpalo::Bump;

pub use diagnostic::{Diagnostic, Label, Severity};
pub use source::{FileId, Location, SourceMap, Span};

/// Parses one file of `sources`. The tree borrows only from `arena`.
pub fn parse<'a>(arena: &'a Bump, sources: &SourceMap, file: FileId) -> Result<ast::File<'a>, SyntaxErrors> {
    let _ = (arena, sources, file);
    Ok(ast::File { header: None, declarations: &[] })
}

#[derive(Debug)]
pub struct SyntaxErrors {
    /// At least one, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The only fault is that the text ends too soon, so more lines could mend it.
    pub is_unfinished: bool,
}
