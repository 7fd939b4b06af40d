//! From source text to a syntax tree: tokens, the offside rule, then the grammar.
//!
//! This crate also holds what every later stage shares: [`Span`], [`SourceMap`] and [`Diagnostic`].
//! It knows nothing of what names mean or of types, and it does no I/O.

pub mod ast;
mod diagnostic;
mod errors;
mod layout;
mod lexer;
mod parser;
mod source;
mod token;

use bumpalo::Bump;

pub use diagnostic::{Diagnostic, Label, Severity};
pub use errors::SyntaxErrors;
pub use source::{FileId, Location, SourceMap, Span};

/// Parses one file of `sources`. The tree borrows only from `arena`.
///
/// After a fault the parser goes on at the next declaration, so that one run reports several.
pub fn parse<'a>(arena: &'a Bump, sources: &SourceMap, file: FileId) -> Result<ast::File<'a>, SyntaxErrors> {
    let source = arena.alloc_str(sources.text(file));
    let mut errors = errors::Errors::default();
    let lexed = lexer::lex(source, file, &mut errors);
    let tokens = layout::insert_blocks(&lexed.tokens, source, &mut errors);
    let tree = tokens.and_then(|tokens| parser::parse(arena, source, &tokens, &lexed.docs, &mut errors));
    errors.finish(tree)
}
