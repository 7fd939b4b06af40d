//! Puts the token at which the grammar stopped into the user's terms. Tokens that layout inserted are
//! never shown: they mean that something is missing, or wrongly indented.

use super::unsupported;
use crate::Diagnostic;
use crate::token::{Kind, Token};

/// `expected` holds the grammar's names for what could have come at `at`. Gives `None` for a fault that
/// has been reported already.
pub fn unexpected(source: &str, tokens: &[Token], at: usize, expected: &[String]) -> Option<Diagnostic> {
    let found = next_written(tokens, at);
    if tokens[at].kind == Kind::Invalid || found.kind == Kind::Invalid {
        return None;
    }
    let start = tokens[..at].iter().rposition(|token| token.kind == Kind::NextDeclaration).map_or(0, |index| index + 1);
    let before = &tokens[start..at];
    let fault = Fault { source, before, found, expected };
    Some(if is_written(tokens[at]) && found.kind != Kind::EndOfFile {
        unsupported::recognise(source, before, found).unwrap_or_else(|| fault.out_of_place())
    } else {
        fault.cut_short()
    })
}

/// The first token from `at` on that is in the source, or else the end of the file.
pub fn next_written(tokens: &[Token], at: usize) -> Token {
    let written = tokens.iter().skip(at).find(|token| is_written(**token) || token.kind == Kind::Invalid);
    *written.unwrap_or(&tokens[tokens.len() - 1])
}

fn is_written(token: Token) -> bool {
    !token.span.range().is_empty()
}

struct Fault<'s> {
    source: &'s str,
    /// The tokens of the declaration, up to the fault.
    before: &'s [Token],
    found: Token,
    expected: &'s [String],
}

impl Fault<'_> {
    /// A construct ended before it was complete.
    fn cut_short(&self) -> Diagnostic {
        let last = self.before.iter().rev().copied().find(|token| is_written(*token)).unwrap_or(self.found);
        let wanted = self.wanted().unwrap_or("more");
        let error = Diagnostic::error("syntax", last.span, format!("expected {wanted} after {}", self.quote(last)));
        if !self.found.starts_line || self.found.kind == Kind::EndOfFile || wanted.starts_with('`') {
            return error.with_help(self.form().map_or(format!("add {wanted}"), str::to_owned));
        }
        error
            .with_label(self.found.span, "this is too far left to continue it")
            .with_help(format!("add {wanted}, or indent the line that follows"))
    }

    fn out_of_place(&self) -> Diagnostic {
        let found = self.quote(self.found);
        let error = |code, message: String| Diagnostic::error(code, self.found.span, message);
        let ended_block = self
            .before
            .last()
            .is_some_and(|last| matches!(last.kind, Kind::CloseBlock | Kind::CloseArms | Kind::CloseModule));
        match self.found.kind {
            kind if kind.is_closer() && !self.is_open(kind) => error("syntax", format!("this {found} closes nothing"))
                .with_help("remove it, or add the opening bracket"),
            Kind::Then | Kind::Elif | Kind::Else if ended_block || self.wanted().is_none() => {
                error("indentation", format!("this {found} belongs to no `if`"))
                    .with_help("put it under its `if`, and indent the lines between them further")
            }
            _ if ended_block && self.found.starts_line => {
                error("indentation", "the indentation of this line matches no line above it".to_owned())
                    .with_help("line it up with the other lines of its block")
            }
            Kind::Let | Kind::Type | Kind::Open | Kind::Module if self.found.starts_line && self.wanted().is_none() => {
                error("indentation", format!("this {found} is indented as if it continued the line above"))
                    .with_help("line it up with the other lines of its block")
            }
            _ if ended_block && !self.found.kind.is_closer() && self.wanted().is_none() => {
                error("indentation", format!("{found} is left of the expression that it continues"))
                    .with_help("start that expression on a line of its own, just after the `=` or `->` before it")
            }
            _ => {
                let message = match self.wanted() {
                    Some(wanted) => format!("expected {wanted}, but found {found}"),
                    None => format!("{found} cannot come here"),
                };
                let help = self.habit().or(self.form());
                error("syntax", message).with_help(help.unwrap_or("remove it, or look for what is missing before it"))
            }
        }
    }

    /// The most telling of the things that could have come next.
    fn wanted(&self) -> Option<&'static str> {
        let allows = |terminal: &str| self.expected.iter().any(|name| name.trim_matches('"') == terminal);
        let is_complete = allows("close block") || allows("next declaration");
        [
            ("open", "a declaration"),
            ("fun", "an expression"),
            ("then", "`then`"),
            ("to", "`to`"),
            ("do", "`do`"),
            ("in", "`in`"),
            (")", "`)`"),
            ("|]", "`|]`"),
            ("}", "`}`"),
            ("]", "`]`"),
            ("=", "`=`"),
            ("->", "`->`"),
            ("with", "`with`"),
            ("number", "a pattern"),
            ("type variable", "a type"),
            ("name", "a name"),
            ("string", "a string"),
            (":", "`:`"),
            ("let", "a definition"),
        ]
        .into_iter()
        .filter(|_| !is_complete || allows("fun"))
        // Any expression may go on with `=`, so there it tells nothing.
        .filter(|&(terminal, _)| terminal != "=" || !allows("||"))
        .find_map(|(terminal, words)| allows(terminal).then_some(words))
    }

    /// A habit of other languages, or a keyword used as a name.
    fn habit(&self) -> Option<&'static str> {
        match self.found.text(self.source) {
            "=>" => Some("write `->`"),
            text if text.starts_with(['=', '<', '>']) && text.len() > 2 || text == "=-" => {
                Some("symbols that touch are one operator: put spaces between them")
            }
            text if text.starts_with(char::is_alphabetic) && self.found.kind != Kind::Name => {
                self.wanted().filter(|wanted| matches!(*wanted, "a name" | "a pattern"))?;
                Some("this is a keyword: choose another name")
            }
            _ => None,
        }
    }

    /// How the innermost unfinished construct is written.
    fn form(&self) -> Option<&'static str> {
        let mut closed = 0;
        self.before.iter().rev().find_map(|token| {
            let is_opener = token.kind.closer().is_some() || token.kind == Kind::OpenBlock;
            if token.kind.is_closer() || token.kind == Kind::CloseBlock {
                closed += 1;
            } else if is_opener && closed > 0 {
                closed -= 1;
                return None;
            }
            Some(match token.kind {
                _ if closed > 0 => return None,
                Kind::OpenBlock => None,
                Kind::Let => Some("a definition is written `let name = value` or `let f x y = result`"),
                Kind::If | Kind::Elif => Some("a choice is written `if condition then a else b`"),
                Kind::For => Some("a loop is written `for i in first .. last do …` or `for x in xs do …`"),
                Kind::While => Some("a loop is written `while condition do …`"),
                Kind::Fun => Some("a function is written `fun x y -> result`"),
                Kind::Match | Kind::Function => Some("a match is written `match value with | pattern -> result`"),
                Kind::OpenBrace => Some("a record type is written `{ X: float }`, and a record `{ X = 1.0; Y = 2.0 }`"),
                Kind::OpenArray => Some("an array is written `[| 1.0; 2.0 |]` or `[| for i in 1 .. n -> f i |]`"),
                Kind::OpenIndex | Kind::OpenResultIndex => Some("an index is written `a[i]`, `a[i..j]` or `m[i, j]`"),
                Kind::Type => Some("a type is written `type P = { X: float }` or `type S = A | B of float`"),
                Kind::Member => Some("a member is written `member p.Norm = …` or `static member Zero = …`"),
                _ => return None,
            })
        })?
    }

    fn is_open(&self, closer: Kind) -> bool {
        let opened = self.before.iter().filter(|token| token.kind.closer() == Some(closer)).count();
        opened > self.before.iter().filter(|token| token.kind == closer).count()
    }

    fn quote(&self, token: Token) -> String {
        match token.kind {
            Kind::String | Kind::OpenInterpolation | Kind::CloseInterpolation => "a string".to_owned(),
            _ => format!("`{}`", token.text(self.source)),
        }
    }
}
