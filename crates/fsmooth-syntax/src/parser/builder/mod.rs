//! What the grammar's actions call to make nodes. Places are indices of tokens.

mod declarations;
mod expressions;
mod patterns;

use std::convert::Infallible;
use std::ops::Range;

use bumpalo::Bump;
use lalrpop_util::ParseError;

use super::{explain, literal};
use crate::ast::{Literal, Name, Type, TypeKind};
use crate::errors::Errors;
use crate::lexer::Docs;
use crate::token::{Kind, Token};
use crate::{Diagnostic, Span};
pub use declarations::{Item, Modifier};
pub use expressions::Suffix;

pub struct Builder<'a, 's> {
    pub arena: &'a Bump,
    pub source: &'a str,
    pub tokens: &'s [Token],
    pub docs: &'s Docs,
    pub errors: &'s mut Errors,
    /// The token at which the latest fault was found.
    pub last_stop: Option<Span>,
}

impl<'a> Builder<'a, '_> {
    pub fn alloc<T>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub fn slice<T: Copy>(&self, nodes: Vec<T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&nodes)
    }

    pub fn prepend<T: Copy>(&self, first: T, mut rest: Vec<T>) -> &'a [T] {
        rest.insert(0, first);
        self.slice(rest)
    }

    pub fn span(&self, tokens: Range<usize>) -> Span {
        self.tokens[tokens.start].span.to(self.tokens[tokens.end - 1].span)
    }

    pub fn name(&self, at: usize) -> Name<'a> {
        let text = self.token_text(at);
        let text = match text.strip_prefix('(') {
            Some(operator) => operator.trim_end_matches(')').trim(),
            None => text.trim_matches('`'),
        };
        Name { text, span: self.tokens[at].span }
    }

    pub fn type_variable(&self, at: usize) -> Name<'a> {
        Name { text: &self.token_text(at)[1..], span: self.tokens[at].span }
    }

    pub fn number(&mut self, at: usize) -> Literal<'a> {
        literal::number(self.token_text(at), self.tokens[at].span).unwrap_or_else(|error| {
            self.errors.push(error);
            Literal::Unit
        })
    }

    pub fn string(&self, at: usize) -> &'a str {
        self.arena.alloc_str(&literal::string(self.token_text(at)))
    }

    pub fn function_type(&self, parameter: Type<'a>, result: Type<'a>) -> Type<'a> {
        Type {
            kind: TypeKind::Function(self.alloc(parameter), self.alloc(result)),
            span: parameter.span.to(result.span),
        }
    }

    pub fn tuple_type(&self, parts: Vec<Type<'a>>) -> Type<'a> {
        match parts[..] {
            [first, .., last] => Type { kind: TypeKind::Tuple(self.slice(parts)), span: first.span.to(last.span) },
            _ => parts[0],
        }
    }

    pub fn syntax_error(&mut self, error: ParseError<usize, Kind, Infallible>) {
        let (at, expected) = match error {
            ParseError::UnrecognizedToken { token: (at, ..), expected } => (at, expected),
            // Any other error is past the last token.
            _ => (self.tokens.len() - 1, Vec::new()),
        };
        if let Some(error) = explain::unexpected(self.source, self.tokens, at, &expected) {
            self.report(error, at);
        }
    }

    /// Reports a fault that was found on reaching a token. A line that is wrongly indented also cuts short the block
    /// above it, and only the indentation is worth reporting.
    fn report(&mut self, error: Diagnostic, at: usize) {
        let stop = explain::next_written(self.tokens, at);
        if self.last_stop.replace(stop.span) == Some(stop.span) && error.code == "indentation" {
            self.errors.retract();
        }
        match stop.kind {
            Kind::EndOfFile => self.errors.push_unfinished(error),
            _ => self.errors.push(error),
        }
    }

    /// Reports that something should have followed `span`.
    fn report_missing_after(&mut self, span: Span, error: Diagnostic) {
        self.report(error, self.tokens.partition_point(|token| token.span.start < span.end));
    }

    fn token_text(&self, at: usize) -> &'a str {
        self.tokens[at].text(self.source)
    }
}
