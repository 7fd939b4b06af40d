//! From tokens to the tree: the grammar, the builder that its actions call, and its errors.

mod builder;
mod explain;
mod literal;
mod unsupported;

lalrpop_util::lalrpop_mod!(
    #[expect(clippy::all, reason = "generated code")]
    grammar,
    "/parser/grammar.rs"
);

use bumpalo::Bump;

use crate::ast::File;
use crate::errors::Errors;
use crate::lexer::Docs;
use crate::token::{Kind, Token};
use builder::Builder;

pub fn parse<'a>(
    arena: &'a Bump,
    source: &'a str,
    tokens: &[Token],
    docs: &Docs,
    errors: &mut Errors,
) -> Option<File<'a>> {
    let mut builder = Builder { arena, source, tokens, docs, errors, last_stop: None };
    let numbered = tokens.iter().enumerate().map(|(index, token)| {
        // Recovery can skip only tokens that the grammar declares.
        let is_declared = !matches!(token.kind, Kind::Unsupported | Kind::Done);
        (index, if is_declared { token.kind } else { Kind::Invalid }, index + 1)
    });
    grammar::FileParser::new().parse(&mut builder, numbered).map_err(|error| builder.syntax_error(error)).ok()
}
