use std::ops::Range;

use super::Builder;
use crate::ast::{Name, Pattern, PatternKind, Type};

impl<'a> Builder<'a, '_> {
    pub fn pattern(&self, kind: PatternKind<'a>, tokens: Range<usize>) -> Pattern<'a> {
        Pattern { kind, span: self.span(tokens) }
    }

    pub fn tuple_pattern(&self, parts: Vec<Pattern<'a>>) -> Pattern<'a> {
        match parts[..] {
            [first, .., last] => {
                Pattern { kind: PatternKind::Tuple(self.slice(parts)), span: first.span.to(last.span) }
            }
            _ => parts[0],
        }
    }

    pub fn or_pattern(&self, left: Pattern<'a>, right: Pattern<'a>) -> Pattern<'a> {
        Pattern { kind: PatternKind::Or(self.alloc(left), self.alloc(right)), span: left.span.to(right.span) }
    }

    pub fn as_pattern(&self, pattern: Pattern<'a>, name: Name<'a>) -> Pattern<'a> {
        Pattern { kind: PatternKind::As(self.alloc(pattern), name), span: pattern.span.to(name.span) }
    }

    pub fn annotated_pattern(&self, pattern: Pattern<'a>, ty: Type<'a>) -> Pattern<'a> {
        Pattern { kind: PatternKind::Annotated(self.alloc(pattern), self.alloc(ty)), span: pattern.span.to(ty.span) }
    }
}
