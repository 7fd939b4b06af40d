//! A chain such as `a + b + …` needs no nesting, yet makes a tree as deep as it is long. Bounding it here lets every
//! later stage recurse over trees.

use crate::Diagnostic;
use crate::token::{Kind, Token};

/// In tokens. A sequence of statements or elements counts as its longest item.
const LONGEST_EXPRESSION: usize = 250_000;

#[derive(Default)]
struct Sequence {
    current: usize,
    longest: usize,
}

pub(super) fn check(tokens: &[Token]) -> Result<(), Diagnostic> {
    let mut enclosing = Vec::new();
    let mut sequence = Sequence::default();
    for token in tokens {
        let kind = token.kind;
        if kind.closer().is_some() || matches!(kind, Kind::OpenBlock | Kind::OpenModule) {
            enclosing.push(std::mem::take(&mut sequence));
        } else if kind.is_closer() || matches!(kind, Kind::CloseBlock | Kind::CloseModule) {
            let inner = std::mem::replace(&mut sequence, enclosing.pop().unwrap_or_default());
            sequence.current += inner.longest;
        } else if matches!(kind, Kind::Semicolon | Kind::NextDeclaration) {
            sequence.current = 0;
        }
        sequence.current += 1;
        sequence.longest = sequence.longest.max(sequence.current);
        if sequence.longest > LONGEST_EXPRESSION {
            let message = format!("this expression has more than {LONGEST_EXPRESSION} tokens");
            return Err(Diagnostic::error("too-long", token.span, message).with_help("name some parts with `let`"));
        }
    }
    Ok(())
}
