//! Where strings end, and the parts of interpolated ones. Escapes are replaced later, by the parser.

use std::ops::Range;

use super::Lexer;
use crate::Diagnostic;
use crate::token::{Kind, Quotes};

/// An open `{` of an interpolated string.
pub(super) struct Hole {
    start: usize,
    string: Range<usize>,
    /// How many brackets are open inside it.
    depth: u32,
}

impl Lexer<'_> {
    pub(super) fn string(&mut self, opener: Range<usize>) {
        let start = opener.start;
        if self.source[opener.clone()].contains('$') {
            self.push(Kind::OpenInterpolation, opener.clone());
            return self.interpolated_text(opener);
        }
        match length(&self.source[start..]) {
            Some(length) => self.push(Kind::String, start..start + length),
            None => self.never_closed("string", opener.clone(), Quotes::opening(&self.source[opener]).closer()),
        }
    }

    /// Reads on to the next hole or the end of the string that `opener` began.
    fn interpolated_text(&mut self, opener: Range<usize>) {
        let quotes = Quotes::opening(&self.source[opener.clone()]);
        let Some(length) = quotes.text_length(&self.source[self.position..], true) else {
            return self.never_closed("string", opener, quotes.closer());
        };
        let end = self.position + length;
        self.push(Kind::Text(quotes), self.position..end);
        if self.source[end..].starts_with('{') {
            self.push(Kind::OpenHole, end..end + 1);
            self.holes.push(Hole { start: end, string: opener, depth: 0 });
        } else {
            self.push(Kind::CloseInterpolation, end..end + quotes.closer().len());
        }
    }

    /// Follows the brackets of the innermost hole, and tells whether its expression ends at this token.
    pub(super) fn ends_hole(&mut self, kind: Kind) -> bool {
        let Some(hole) = self.holes.last_mut() else { return false };
        if hole.depth == 0 && matches!(kind, Kind::CloseBrace | Kind::Colon | Kind::Comma) {
            return true;
        }
        hole.depth = (hole.depth + u32::from(kind.closer().is_some())).saturating_sub(u32::from(kind.is_closer()));
        false
    }

    pub(super) fn close_hole(&mut self, start: usize) {
        let Some(length) = self.source[start..].find('}') else { return self.abandon_holes() };
        self.push(Kind::CloseHole, start..start + length + 1);
        if let Some(hole) = self.holes.pop() {
            self.interpolated_text(hole.string);
        }
    }

    pub(super) fn abandon_holes(&mut self) {
        let Some(hole) = self.holes.first() else { return };
        let error = Diagnostic::error("unclosed", self.span(hole.start..hole.start + 1), "this `{` is never closed");
        self.errors.push(error.with_help("end the hole with `}`, or write `{{` for a brace in the text"));
        self.holes.clear();
        self.push(Kind::Invalid, self.source.len()..self.source.len());
    }
}

/// The length, with its quotes, of the string without holes that starts `text`.
pub(super) fn length(text: &str) -> Option<usize> {
    let quotes = Quotes::opening(text);
    let opener = quotes.opener().len();
    Some(opener + quotes.text_length(&text[opener..], false)? + quotes.closer().len())
}

impl Quotes {
    /// How far it is to the closing quotes, or to a hole.
    fn text_length(self, text: &str, has_holes: bool) -> Option<usize> {
        let mut length = 0;
        loop {
            length += match (self, &text.as_bytes()[length..]) {
                (_, []) => return None,
                (Quotes::Plain, [b'\\', b'\\' | b'"', ..]) | (Quotes::Verbatim, [b'"', b'"', ..]) => 2,
                (_, [b'{', b'{', ..]) => 2,
                (_, [b'{', ..]) if has_holes => return Some(length),
                (_, rest) if rest.starts_with(self.closer().as_bytes()) => return Some(length),
                _ => 1,
            };
        }
    }
}
