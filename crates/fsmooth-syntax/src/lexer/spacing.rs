//! What spaces decide: `f -x` against `f - x`, `f(x)` and `a[i]` against `f (x)` and `f [i]`, and
//! `f<int>` against `a < b`.

use crate::Span;
use crate::token::{Kind, Token};

/// Type arguments longer than this many tokens are taken for comparisons.
const LONGEST_TYPE_ARGUMENTS: usize = 256;

pub(super) fn apply(tokens: &[Token], source: &str) -> Vec<Token> {
    let mut spacing = Spacing { source, output: Vec::with_capacity(tokens.len()), open_type_arguments: 0 };
    let mut rest = tokens;
    while !rest.is_empty() {
        rest = &rest[spacing.take(rest)..];
    }
    spacing.output
}

struct Spacing<'s> {
    source: &'s str,
    output: Vec<Token>,
    open_type_arguments: usize,
}

impl Spacing<'_> {
    /// Gives the number of tokens used.
    fn take(&mut self, tokens: &[Token]) -> usize {
        let token = tokens[0];
        if self.open_type_arguments > 0 && token.text(self.source).starts_with('>') {
            self.close_type_arguments(token);
            return 1;
        }
        let (kind, count) = self.classify(tokens);
        self.open_type_arguments += usize::from(kind == Kind::OpenTypeArguments);
        self.output.push(Token { kind, span: token.span.to(tokens[count - 1].span), ..token });
        count
    }

    /// The kind of the first token, and how many tokens merge into it.
    fn classify(&self, tokens: &[Token]) -> (Kind, usize) {
        use Kind::*;
        let [token, next, ..] = *tokens else { return (tokens[0].kind, 1) };
        let text = token.text(self.source);
        let previous = self.output.last().copied();
        let touched = previous.filter(|previous| previous.touches(token));
        let follows_value = touched.is_some_and(|previous| ends_value(previous.kind));
        let follows_name = touched.is_some_and(|previous| match previous.kind {
            Name => !previous.text(self.source).ends_with(')'),
            kind => kind == CloseTypeArguments,
        });
        let takes_types = touched.is_some_and(|previous| matches!(previous.kind, Name | Number));
        let is_prefix = token.touches(next) && !follows_value;
        let is_operator = |kind: Kind| kind.is_infix() || kind == PrefixOperator;
        match token.kind {
            OpenParen if is_operator(next.kind) && tokens[2].kind == CloseParen => (Name, 3),
            OpenParen if follows_name => (OpenCall, 1),
            OpenBracket if follows_name || previous.is_some_and(|previous| previous.kind == Dot) => (OpenIndex, 1),
            OpenBracket if follows_value => (OpenResultIndex, 1),
            AddOperator if is_prefix && next.kind == Number && matches!(text, "-" | "+") => (Number, 2),
            AddOperator if is_prefix && matches!(text, "-" | "+" | "-." | "+.") => (Sign, 1),
            ConcatOperator if is_prefix && text == "^" && next.kind == Name && self.awaits_type() => (TypeVariable, 2),
            CompareOperator if text == "<" && takes_types && self.are_type_arguments(&tokens[1..]) => {
                (OpenTypeArguments, 1)
            }
            Else if next.kind == If && !next.starts_line => (Elif, 2),
            kind => (kind, 1),
        }
    }

    fn awaits_type(&self) -> bool {
        self.output.last().is_some_and(|previous| !ends_value(previous.kind))
    }

    /// Whether the tokens after a `<` could all be parts of types, up to a matching `>`.
    fn are_type_arguments(&self, tokens: &[Token]) -> bool {
        use Kind::*;
        let (mut angles, mut brackets) = (1, 0);
        for token in tokens.iter().take(LONGEST_TYPE_ARGUMENTS) {
            let text = token.text(self.source);
            match token.kind {
                Name | TypeVariable | Number | Underscore | Dot | Comma | Star | Arrow | Colon | When | And => {}
                OpenParen | OpenBracket => brackets += 1,
                CloseParen | CloseBracket if brackets > 0 => brackets -= 1,
                _ if matches!(text, "^" | "/") => {}
                _ if text == "<" => angles += 1,
                _ => {
                    let rest = text.trim_start_matches('>');
                    let closed = text.len() - rest.len();
                    if closed == 0 || !matches!(rest, "" | "." | "]") {
                        return false;
                    }
                    if closed >= angles {
                        return brackets == 0 && closed <= angles + self.open_type_arguments;
                    }
                    angles -= closed;
                }
            }
        }
        false
    }

    /// Splits the `>>` of `array<array<float>>`, and likewise `>.` and `>]`.
    fn close_type_arguments(&mut self, token: Token) {
        for (offset, symbol) in (0..).zip(token.text(self.source).chars()) {
            let kind = match symbol {
                '>' if self.open_type_arguments > 0 => Kind::CloseTypeArguments,
                '.' => Kind::Dot,
                ']' => Kind::CloseBracket,
                _ => Kind::CompareOperator,
            };
            self.open_type_arguments -= usize::from(kind == Kind::CloseTypeArguments);
            let span = Span { start: token.span.start + offset, end: token.span.start + offset + 1, ..token.span };
            let starts_line = token.starts_line && offset == 0;
            self.output.push(Token { kind, span, column: token.column + offset, starts_line });
        }
    }
}

fn ends_value(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Name | TypeVariable | Number | String | True | False | Underscore)
        || kind.is_closer() && kind != CloseAttributes
}
