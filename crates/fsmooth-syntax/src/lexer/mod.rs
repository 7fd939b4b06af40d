//! From text to tokens. Logos finds the plain ones; what nests (comments, and the holes of
//! interpolated strings) is followed by hand.

mod spacing;
mod strings;

use std::collections::HashMap;
use std::ops::Range;

use logos::Logos;

use crate::errors::Errors;
use crate::token::{Kind, Token};
use crate::{Diagnostic, FileId, Span};
use strings::Hole;

pub struct Lexed {
    /// The last is [`Kind::EndOfFile`].
    pub tokens: Vec<Token>,
    pub docs: Docs,
}

/// The text of `///` comments, by the offset of the token that follows them.
pub type Docs = HashMap<u32, String>;

pub fn lex(source: &str, file: FileId, errors: &mut Errors) -> Lexed {
    let mut lexer = Lexer {
        source,
        file,
        errors,
        position: 0,
        measured: (0, 0),
        holes: Vec::new(),
        tokens: Vec::new(),
        doc_lines: Vec::new(),
        docs: Docs::new(),
        has_reported_space: false,
    };
    while let Some((kind, range)) = lexer.peek() {
        lexer.position = range.end;
        lexer.take(kind, range);
    }
    lexer.abandon_holes();
    lexer.push(Kind::EndOfFile, source.len()..source.len());
    Lexed { tokens: spacing::apply(&lexer.tokens, source), docs: lexer.docs }
}

struct Lexer<'s> {
    source: &'s str,
    file: FileId,
    errors: &'s mut Errors,
    position: usize,
    /// An offset and its column, from which the next column is counted.
    measured: (usize, u32),
    /// The holes that are open here, innermost last.
    holes: Vec<Hole>,
    tokens: Vec<Token>,
    doc_lines: Vec<&'s str>,
    docs: Docs,
    has_reported_space: bool,
}

impl Lexer<'_> {
    fn peek(&self) -> Option<(Kind, Range<usize>)> {
        let (kind, range) = Kind::lexer(&self.source[self.position..]).spanned().next()?;
        Some((kind.unwrap_or(Kind::Invalid), self.position + range.start..self.position + range.end))
    }

    fn take(&mut self, kind: Kind, range: Range<usize>) {
        let text = &self.source[range.clone()];
        let Range { start, end } = range;
        match kind {
            _ if self.ends_hole(kind) => self.close_hole(start),
            Kind::String => self.string(range),
            Kind::BlockComment => self.block_comment(start),
            Kind::LineComment => {
                if let Some(line) = text.strip_prefix("///").filter(|line| !line.starts_with('/')) {
                    self.doc_lines.push(line.strip_prefix(' ').unwrap_or(line));
                }
            }
            Kind::WrongSpace => self.wrong_space(range),
            // The dot of `1..2` does not belong to the number.
            Kind::Number if text.ends_with('.') && self.source[end..].starts_with('.') => {
                self.push(kind, start..end - 1);
            }
            Kind::Operator if text.starts_with("..") => self.push(Kind::DotDot, start..start + 2),
            Kind::Operator => self.push(Kind::of_operator(text), range),
            Kind::Invalid => {
                let character = text.chars().next().unwrap_or_default();
                let range = start..start + character.len_utf8();
                let message = format!("the character {character:?} has no meaning here");
                let error = Diagnostic::error("unknown-character", self.span(range.clone()), message);
                self.errors.push(error.with_help("remove it, or put it in a string or a comment"));
                self.push(kind, range);
            }
            _ => self.push(kind, range),
        }
    }

    /// Adds a token and goes on from its end.
    fn push(&mut self, kind: Kind, range: Range<usize>) {
        let (offset, column) = self.measured;
        let width = |text: &str| text.encode_utf16().count() as u32;
        let column = match self.source[offset..range.start].rsplit_once('\n') {
            Some((_, line)) => width(line),
            None => column + width(&self.source[offset..range.start]),
        };
        let gap = self.tokens.last().map(|last| &self.source[last.span.end as usize..range.start]);
        let starts_line = gap.is_none_or(|gap| gap.contains('\n'));
        if !self.doc_lines.is_empty() {
            self.docs.insert(range.start as u32, std::mem::take(&mut self.doc_lines).join("\n"));
        }
        self.measured = (range.start, column);
        self.position = range.end;
        self.tokens.push(Token { kind, span: self.span(range), column, starts_line });
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.file, start: range.start as u32, end: range.end as u32 }
    }

    /// A file with one has many, so only the first is reported.
    fn wrong_space(&mut self, range: Range<usize>) {
        let (message, help) = match &self.source[range.clone()] {
            "\t" => ("tabs are not allowed, as in F#", "layout depends on columns: replace every tab with spaces"),
            "\r" => ("a carriage return alone does not end a line", "save the file with LF or CRLF line endings"),
            _ => ("this is a no-break space", "replace each with a plain space"),
        };
        if !std::mem::replace(&mut self.has_reported_space, true) {
            self.errors.push(Diagnostic::error("wrong-space", self.span(range), message).with_help(help));
        }
    }

    /// Comments nest, and as in F# a string inside one hides any `*)` that it holds.
    fn block_comment(&mut self, start: usize) {
        let mut depth = 1;
        while depth > 0 {
            self.position += match &self.source.as_bytes()[self.position..] {
                [] => return self.never_closed("comment", start..start + 2, "*)"),
                [b'(', b'*', b')', ..] | [b'\'', b'"', b'\'', ..] => 3,
                [b'(', b'*', ..] => {
                    depth += 1;
                    2
                }
                [b'*', b')', ..] => {
                    depth -= 1;
                    2
                }
                [b'"', ..] | [b'@', b'"', ..] => match strings::length(&self.source[self.position..]) {
                    Some(length) => length,
                    None => return self.never_closed("string in a comment", self.position..self.position + 1, "\""),
                },
                _ => 1,
            };
        }
    }

    /// Gives up on the rest of the file.
    fn never_closed(&mut self, what: &str, opener: Range<usize>, closer: &str) {
        let error = Diagnostic::error("unclosed", self.span(opener), format!("this {what} is never closed"));
        self.errors.push_unfinished(error.with_help(format!("end it with `{closer}`")));
        self.holes.clear();
        self.push(Kind::Invalid, self.source.len()..self.source.len());
    }
}
