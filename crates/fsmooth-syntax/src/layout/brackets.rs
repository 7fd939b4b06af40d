//! Finds unclosed brackets ahead of layout, which could not otherwise tell where to give up on one.

use std::collections::HashSet;

use crate::Diagnostic;
use crate::errors::Errors;
use crate::token::{Kind, Token};

/// How far down the stack of open brackets a closer looks for its opener.
const REACH: usize = 8;

/// Reports the brackets that are never closed, and gives their offsets.
pub(super) fn unclosed(tokens: &[Token], source: &str, errors: &mut Errors) -> HashSet<u32> {
    let mut open: Vec<Token> = Vec::new();
    let mut unclosed = HashSet::new();
    for &token in tokens {
        let kept = match token.kind {
            kind if kind.closer().is_some() => {
                open.push(token);
                continue;
            }
            Kind::EndOfFile | Kind::DoubleSemicolon => 0,
            Kind::Let | Kind::Type | Kind::Module | Kind::Open if token.column == 0 => 0,
            // An unclosed string or comment hides the rest of the file, closers and all.
            Kind::Invalid if token.span.range().is_empty() => break,
            kind => match open.iter().rev().take(REACH).position(|opener| opener.kind.closer() == Some(kind)) {
                Some(skipped) => open.len() - skipped,
                None => continue,
            },
        };
        unclosed.extend(open[kept..].iter().map(|opener| opener.span.start));
        if let Some(&innermost) = open[kept..].last() {
            report(innermost, token, source, errors);
        }
        open.truncate(kept.saturating_sub(1));
    }
    unclosed
}

fn report(opener: Token, found: Token, source: &str, errors: &mut Errors) {
    let text = opener.text(source);
    let closer = match text {
        "(" => ")",
        "[" => "]",
        "[|" => "|]",
        "[<" => ">]",
        "<" => ">",
        "begin" => "end",
        _ => "}",
    };
    let error = Diagnostic::error("unclosed", opener.span, format!("this `{text}` is never closed"))
        .with_label(opener.span, "opened here")
        .with_help(format!("add the missing `{closer}`"));
    match found.kind {
        Kind::EndOfFile => errors.push_unfinished(error),
        _ => errors.push(error.with_label(found.span, format!("expected `{closer}` before this"))),
    }
}
